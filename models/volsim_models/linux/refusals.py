"""Why a filesystem that answers may still refuse a process."""

from typing import TYPE_CHECKING

from volsim_models.core.causes.kernel import ReadOnlyMount
from volsim_models.core.causes.permissions import ModeRefuses
from volsim_models.linux.errno import Errno, SyscallError
from volsim_models.linux.inodes import DIRECTORY, Filesystem, Inode
from volsim_models.linux.mounts import Place

if TYPE_CHECKING:
    from volsim_models.linux.process import Process


def check_write(process: "Process", place: Place, call: str, path: str) -> None:
    """Raises unless the process may change this file or folder."""
    mount, inode = place
    if mount.read_only:
        raise SyscallError(Errno.EROFS, call, path, ReadOnlyMount(mount.point))
    if refusal := mount.filesystem.refusal:
        raise SyscallError(refusal[0], call, path, *refusal[1])
    if (owner := inode.owner) and not process.user.may_write(owner, inode.kind is DIRECTORY):
        user = f"{process.user.id}:{process.user.groups[0]}"
        cause = ModeRefuses(place.path, f"{owner.user}:{owner.group}", f"{owner.mode:o}", user)
        raise SyscallError(Errno.EACCES, call, path, cause)
    if process.level:
        check_label(process.level, place, call, path)


def check_space(filesystem: Filesystem, call: str, path: str) -> None:
    if filesystem.disk and filesystem.disk.full:
        raise SyscallError(Errno.ENOSPC, call, path, filesystem.disk.full)


def check_label(level: str, place: Place, call: str, path: str) -> None:
    """Raises if SELinux keeps a process with that level from the file."""
    label = place.mount.filesystem.context
    inode: Inode | None = place.inode
    while inode and not label:
        label, inode = inode.label, inode.parent
    if label and not label.admits(level):
        raise SyscallError(Errno.EACCES, call, path, label.given)
