"""mount(8) and umount(8): what they print when they fail."""

from volsim_models.core.causes.base import Cause
from volsim_models.core.causes.kernel import MountRefused, UnmountRefused
from volsim_models.core.causes.origins import Origin
from volsim_models.core.causes.plugins import NoMountHelper, UnknownFilesystemType
from volsim_models.core.errors import Failure
from volsim_models.core.protocol import COMMAND, MINUTE, Pause, Steps, Until
from volsim_models.linux.errno import Errno, SyscallError, WouldBlock
from volsim_models.linux.files import patiently
from volsim_models.linux.inodes import DIRECTORY, Filesystem, Health
from volsim_models.linux.mounts import Mount, Place
from volsim_models.linux.process import Process

ATTRIBUTE_CACHE = MINUTE  # the NFS client's acdirmax
_SEE_DMESG = "\n       dmesg(1) may have more information after failed mount system call."
_NEEDS_HELPER = (
    "bad option; for several filesystems (e.g. nfs, cifs) you might need a /sbin/mount.<type> "
    "helper program"
)
_UMOUNT_WORDS = {
    Errno.EBUSY: "target is busy",
    Errno.EINVAL: "not mounted",
    Errno.ENOENT: "no mount point specified",
}


class CommandError(Failure):
    """Exit status 32. The message is the program's output."""

    not_mounted = False


def mount_error(target: str, words: str, *causes: Cause) -> CommandError:
    return CommandError(f"mount: {target}: {words}.{_SEE_DMESG}", *causes)


def bind(process: Process, source: str | Place, target: str, origin: Origin) -> Steps[Mount]:
    yield Pause("mount", COMMAND)
    try:
        return (yield from patiently(process.bind, source, target, origin))
    except SyscallError as error:
        words = f"mount(2) system call failed: {error.errno.in_libc}"
        if error.errno is Errno.ENOTDIR and _is_file(process, target):
            words = "mount point is not a directory"
        cause = MountRefused("mount --bind", error.errno.name, target)
        raise mount_error(target, words, cause, *error.causes) from None


def _is_file(process: Process, path: str) -> bool:
    try:
        return process.stat(path).kind is not DIRECTORY
    except (SyscallError, WouldBlock):
        return False


def check_helper(process: Process, type: str, target: str) -> None:
    """Fails as `mount -t TYPE` does on a host that lacks the helper for that type."""
    if type in process.kernel.missing_helpers:
        why = NoMountHelper(process.kernel.name, type)
        if type in process.kernel.modules:
            raise mount_error(target, _NEEDS_HELPER, why)
        text = f"unknown filesystem type '{type}'"
        raise mount_error(target, text, UnknownFilesystemType(type), why)


def hung_at(process: Process, path: str) -> Filesystem | None:
    """The filesystem that is mounted there, if it hangs."""
    mounts = process.namespace.mounts if path in process.namespace.points else ()
    top = next((mount.top() for mount in mounts if mount.point == path), None)
    return top.filesystem if top and top.filesystem.health is Health.HUNG else None


def hangs_but_answers_stat(process: Process, path: str) -> bool:
    """Whether the mount there has hung so lately that its root's attributes are still cached."""
    filesystem = hung_at(process, path)
    since = filesystem.trouble[0].time if filesystem else None
    return since is not None and process.kernel.now() - since < ATTRIBUTE_CACHE


def umount(
    process: Process, path: str, lazy: bool = False, force_after: int | None = None
) -> Steps[None]:
    """`force_after` forces only an unmount that hangs for that long."""
    force = False
    if force_after and (filesystem := hung_at(process, path)):
        force = not (yield Until(filesystem.changed, force_after))
    yield Pause("umount", COMMAND)
    yield from patiently(umount_now, process, path, lazy, force)


def umount_now(process: Process, path: str, lazy: bool = False, force: bool = False) -> None:
    try:
        process.umount(path, lazy, force)
    except SyscallError as error:
        words = _UMOUNT_WORDS.get(error.errno, error.errno.in_libc)
        cause = UnmountRefused(error.errno.name, words, path)
        failure = CommandError(f"umount: {path}: {words}.", cause, *error.causes)
        failure.not_mounted = error.errno is Errno.EINVAL
        raise failure from None
