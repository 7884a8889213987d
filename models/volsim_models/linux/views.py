"""What /proc/self/mountinfo and lsof(8) show."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from volsim_models.linux.errno import Errno
from volsim_models.linux.inodes import DIRECTORY, Filesystem
from volsim_models.linux.kernel import Kernel
from volsim_models.linux.mounts import Mount, Namespace, Place
from volsim_models.linux.process import OpenFile, Process


def mountinfo(namespace: Namespace) -> list[str]:
    """One line for each mount, in the layout of proc_pid_mountinfo(5)."""
    return [_line(mount) for mount in namespace.table()]


def optional_fields(mount: Mount) -> list[str]:
    groups = {"shared": mount.group, "master": mount.master}
    return [f"{tag}:{group.id}" for tag, group in groups.items() if group]


def options(mount: Mount) -> str:
    """The mount's options with its superblock's, as /proc/mounts has them."""
    return ",".join(["ro" if mount.read_only else "rw", *_failure_options(mount.filesystem)])


def _failure_options(filesystem: Filesystem) -> list[str]:
    """An ext4 that has failed still says `rw`, and gains an option."""
    if not filesystem.refusal:
        return []
    return ["emergency_ro" if filesystem.refusal[0] is Errno.EROFS else "shutdown"]


def _line(mount: Mount) -> str:
    filesystem = mount.filesystem
    columns = [
        str(mount.id),
        str((mount.parent or mount).id),
        f"0:{filesystem.device}",
        mount.root_path,
        mount.point,
        "ro" if mount.read_only else "rw",
        *optional_fields(mount),
        "-",
        filesystem.type,
        filesystem.source,
        ",".join(["rw", *_failure_options(filesystem)]),
    ]
    return " ".join(column.replace(" ", r"\040") for column in columns)


class Listed(NamedTuple):
    """The columns of lsof that the model has."""

    command: str
    pid: int
    descriptor: str
    type: str
    device: str
    name: str


def open_files(kernel: Kernel, wanted: Callable[[Place], bool]) -> list[Listed]:
    return [
        _listed(file, number)
        for holder in kernel.processes.values()
        for number, file in enumerate(holder.files, 3)
        if wanted(file.place)
    ]


def _listed(file: OpenFile, number: int) -> Listed:
    mount, inode = file.place
    return Listed(
        file.process.name,
        file.process.pid,
        "cwd" if file.is_cwd else f"{number}r",
        "DIR" if inode.kind is DIRECTORY else "REG",
        f"0,{mount.filesystem.device}",
        file.place.path + (" (deleted)" if inode.unlinked else ""),
    )


def lsof_lists(asked: Place, held: Place) -> bool:
    """For a mount point it lists each open file on the device, through whichever mount."""
    mount, inode = asked
    return held.mount.filesystem is mount.filesystem and inode in (mount.root, held.inode)


def lsof(process: Process, path: str) -> list[str]:
    """One line for each open file that lsof lists for `path`."""
    listed = open_files(process.kernel, partial(lsof_lists, process.resolve(path)))
    return [" ".join(map(str, each)) for each in listed]
