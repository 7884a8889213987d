"""SafeFormatAndMount of k8s.io/mount-utils: blkid, then mkfs or fsck, and mount's refusals."""

from volsim_models.core.causes.base import Cause
from volsim_models.core.causes.devices import (
    BlankAndReadOnly,
    DeviceHeld,
    DuplicateUuid,
    MountOptionRefused,
    OtherFormat,
    TakenForBlank,
)
from volsim_models.core.errors import Failure
from volsim_models.core.protocol import SECOND, Pause, Spread, Steps
from volsim_models.linux.commands import mount_error
from volsim_models.linux.devices import BLANK, PARTITIONS, BlockDevice, Disk
from volsim_models.linux.inodes import Filesystem
from volsim_models.linux.kernel import Kernel
from volsim_models.linux.permissions import ROOTS_FOLDER

MKFS = Spread(SECOND, 0, 10 * SECOND)
_WRONG_TYPE = (
    "wrong fs type, bad option, bad superblock on {}, missing codepage or helper program, or "
    "other error"
)
_OF_SHARES = (
    *("dir_mode", "file_mode", "uid", "gid", "umask", "mfsymlinks", "nobrl", "noperm"),
    *("nosharesock", "actimeo", "vers", "nfsvers", "hard", "soft", "nolock", "timeo", "retrans"),
    *("rsize", "wsize", "noresvport", "nconnect"),
)
# Options of other filesystems that are often copied into a disk's class.
_UNKNOWN_OPTIONS = {
    "ext4": _OF_SHARES,
    "xfs": (*_OF_SHARES, "debug", "data", "commit", "errors", "user_xattr", "acl", "nodelalloc"),
}


class SafeFormat:
    """The commands before one mount of a device. Those on a healthy disk take no time."""

    def __init__(
        self, kernel: Kernel, path: str, target: str, type: str, options: tuple[str, ...]
    ) -> None:
        self._kernel, self._path = kernel, path
        self._target, self._type, self._options = target, type, options

    @property
    def _device(self) -> BlockDevice:
        """Gives the device that the path leads to now. Each command opens it anew."""
        if device := self._kernel.devices.at(self._path):
            return device
        raise self._mount_failed(f"special device {self._path} does not exist")

    @property
    def _disk(self) -> Disk:
        return self._device.disk

    def prepare(self, checks_options: bool = False) -> Steps[Filesystem]:
        """Gives the filesystem to mount, or raises Failure with mount-utils' message."""
        disk, is_read_only = self._disk, "ro" in self._options
        unreadable = self._device.loss or disk.unreadable
        if unreadable or disk.format == BLANK:
            if is_read_only:
                why = (
                    [TakenForBlank(), unreadable] if unreadable else [BlankAndReadOnly(disk.volume)]
                )
                text = f"cannot mount unformatted disk {self._path} as we are manipulating it"
                raise Failure(f"{text} in read-only mode", *why)
            if unreadable:
                yield Pause("mkfs", MKFS)
            self._mkfs(unreadable)
        elif disk.format is None:
            disk.format = self._type
        if disk.damage and not is_read_only:
            self._fsck(disk.damage)
        if refusal := (checks_options and self._unknown_option()) or self._why_unmountable():
            raise self._mount_failed(*refusal)
        return self._device.filesystem(self._kernel, self._type, self._path)

    def _mount_failed(self, words: str, *causes: Cause) -> Failure:
        options = ",".join((*self._options, "defaults"))
        arguments = f"-t {self._type} -o {options} {self._path} {self._target}"
        return Failure(
            "mount failed: exit status 32\nMounting command: mount\nMounting arguments: "
            f"{arguments}\nOutput: {mount_error(self._target, words)}\n",
            *causes,
        )

    def _why_held(self) -> Cause | None:
        claim = self._kernel.devices.holder_of(self._device)
        return DeviceHeld(claim.process.name, self._disk.volume).at(claim.since) if claim else None

    def _mkfs(self, unread: Cause | None) -> None:
        """`unread` is why blkid saw nothing on a disk that may not be blank."""
        device, disk, path = self._device, self._disk, self._path
        causes: tuple[Cause, ...] = (TakenForBlank(), unread) if unread else ()
        in_use = f"{path} is apparently in use by the system; will not make a filesystem here!"
        if self._type == "xfs":
            in_use = f"mkfs.xfs: cannot open {path}: Device or resource busy"
        if device.loss:
            output = f"The file {path} does not exist and no size was specified."
        elif disk.unreadable:
            output = f"mkfs.{self._type}: Input/output error while writing to {path}"
        elif held := self._why_held():
            output, causes = in_use, (held,)
        elif device.mounted:
            output = in_use
        else:
            if disk.format != BLANK:
                for observer in self._kernel.format_observers:
                    observer(disk, causes)
                disk.root.entries.clear()
            disk.format, disk.damage, disk.full = self._type, None, None
            disk.root.owner = ROOTS_FOLDER
            return
        raise Failure(
            f'format of disk "{path}" failed: type:("{self._type}") target:("{self._target}") '
            f'options:("{",".join((*self._options, "defaults"))}") errcode:(exit status 1) '
            f"output:({output}\n) ",
            *causes,
        )

    def _fsck(self, damage: Cause) -> None:
        """`fsck -a`. It checks no XFS, and its failure on a device in use is only logged."""
        path = self._path
        if self._disk.format not in ("xfs", PARTITIONS) and not (
            self._device.mounted or self._why_held()
        ):
            raise Failure(
                f"'fsck' found errors on device {path} but could not correct them: {path} contains "
                f"a file system with errors, check forced.\n{path}: UNEXPECTED INCONSISTENCY; RUN "
                "fsck MANUALLY.\n\t(i.e., without -a or -p options)\n",
                damage,
            )

    def _unknown_option(self) -> tuple[str, Cause] | None:
        for name in (each.partition("=")[0] for each in ",".join(self._options).split(",")):
            if name in _UNKNOWN_OPTIONS.get(self._type, ()):
                cause = MountOptionRefused(self._disk.volume, name, self._type)
                return _WRONG_TYPE.format(self._device.path), cause
        return None

    def _why_unmountable(self) -> tuple[str, Cause] | None:
        """mount(8) follows a link, and so names the device as the kernel does."""
        disk, path = self._disk, self._device.path
        if held := self._why_held():
            return f"{path} already mounted or mount point busy", held
        if not _can_mount(self._type, str(disk.format)):
            return _WRONG_TYPE.format(path), OtherFormat(disk.volume, str(disk.format), self._type)
        if disk.format != "xfs" or self._device.mounted:
            return None
        if disk.damage:
            return "mount(2) system call failed: Structure needs cleaning", disk.damage
        for other in () if "nouuid" in self._options else self._kernel.devices.all():
            if other.disk.uuid == disk.uuid and other.mounted:
                return _WRONG_TYPE.format(path), DuplicateUuid(other.disk.volume).after(other.loss)
        return None


def _can_mount(type: str, format: str) -> bool:
    """ext4 mounts its forerunners too."""
    return type == format or (type == "ext4" and format in ("ext2", "ext3"))
