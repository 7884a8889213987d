"""What /proc/self/mountinfo and lsof(8) show."""

from volsim_models.linux.inodes import DIRECTORY
from volsim_models.linux.mounts import Mount, Namespace
from volsim_models.linux.process import Process


def mountinfo(namespace: Namespace) -> list[str]:
    """One line for each mount, in the layout of proc_pid_mountinfo(5)."""
    return [_line(mount) for mount in namespace.table()]


def _line(mount: Mount) -> str:
    filesystem = mount.filesystem
    tags = [f"shared:{mount.group.id}"] if mount.group else []
    tags += [f"master:{mount.master.id}"] if mount.master else []
    columns = [
        str(mount.id),
        str((mount.parent or mount).id),
        f"0:{filesystem.device}",
        mount.root_path,
        mount.point,
        "ro" if mount.read_only else "rw",
        *tags,
        "-",
        filesystem.type,
        filesystem.source,
        "rw",
    ]
    return " ".join(column.replace(" ", r"\040") for column in columns)


def lsof(process: Process, path: str) -> list[str]:
    """COMMAND, PID, FD, TYPE, DEVICE and NAME of each open file that lsof lists for `path`.

    For a mount point that is every open file on the device, through whichever mount it was opened.
    """
    mount, inode = process.resolve(path)
    rows = []
    for holder in process.kernel.processes.values():
        for number, file in enumerate(holder.files, 3):
            filesystem, held = file.place.mount.filesystem, file.place.inode
            if filesystem is mount.filesystem and inode in (mount.root, held):
                descriptor = "cwd" if file.is_cwd else f"{number}r"
                kind = "DIR" if held.kind is DIRECTORY else "REG"
                name = file.place.path + (" (deleted)" if held.unlinked else "")
                device = f"0,{filesystem.device}"
                rows.append(f"{holder.name} {holder.pid} {descriptor} {kind} {device} {name}")
    return rows
