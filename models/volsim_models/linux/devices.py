"""A machine's block devices: the disks that it sees, and its loop devices."""

from collections.abc import Callable
from itertools import count
from string import ascii_lowercase
from typing import TYPE_CHECKING, NamedTuple

from attrs import define, field

from volsim_models.core.causes.base import Cause
from volsim_models.linux.inodes import Filesystem, Inode, Kind

if TYPE_CHECKING:
    from volsim_models.linux.kernel import Kernel
    from volsim_models.linux.process import OpenFile, Process

BLANK, PARTITIONS = "", "partitions"


@define(eq=False)
class Disk:
    """What a disk holds, and what is wrong with it. This goes with it from node to node."""

    volume: str
    root: Inode
    link: str  # its path under /dev/disk/by-id
    uuid: str
    new_filesystem: Callable[["Kernel", str, str], Filesystem]  # given its type and source
    format: str | None = None  # None is whichever filesystem its first mount asks for
    damage: Cause | None = None
    unreadable: Cause | None = None
    full: Cause | None = None


@define(eq=False)
class BlockDevice:
    """A disk as one kernel sees it. A disk that comes back is a new device."""

    path: str  # such as /dev/sdb
    disk: Disk
    filesystems: list[Filesystem] = field(factory=list)
    node: Filesystem | None = None  # the part of devtmpfs that is its node, once that is bound
    loss: Cause | None = None  # why it has gone, if it has

    @property
    def mounted(self) -> list[Filesystem]:
        """Its filesystems that are still referenced, in any namespace."""
        return [each for each in self.filesystems if each.mounts]

    @property
    def is_in_use(self) -> bool:
        return bool(self.mounted or (self.node and self.node.mounts))

    def filesystem(self, kernel: "Kernel", type: str, source: str) -> Filesystem:
        """Gives the superblock for a mount. All mounts of one device share it, dead or alive."""
        if not self.mounted:
            self.filesystems = [self.disk.new_filesystem(kernel, type, source)]
            self.filesystems[0].disk = self.disk
        return self.filesystems[0]

    def bound_node(self, kernel: "Kernel") -> tuple[Filesystem, Inode]:
        """Gives the filesystem and the inode that a bind of the device's node shows."""
        name = self.path.removeprefix("/dev/")
        if not self.node:
            self.node = kernel.new_filesystem("devtmpfs", "udev", volume=self.disk.volume)
            Inode(Kind.BLOCK_DEVICE, self.node.root, name)
        return self.node, self.node.root.entries[name]


class Claim(NamedTuple):
    """A process that opens a disk's device with O_EXCL whenever it can, as multipathd does."""

    process: "Process"
    since: int


class LoopDevice(NamedTuple):
    path: str
    file: "OpenFile"

    @property
    def backing_file(self) -> str:
        """Gives what /sys/block/loopN/loop/backing_file holds."""
        place = self.file.place
        return f"{place.path} (deleted)" if place.inode.unlinked else place.path


class Devices:
    def __init__(self) -> None:
        self.present: dict[Disk, BlockDevice] = {}
        self.claims: dict[Disk, Claim] = {}
        self.loops: list[LoopDevice] = []
        self._by_name: dict[str, BlockDevice] = {}  # the latest to have each kernel name
        self._by_link: dict[str, BlockDevice] = {}

    def add(self, disk: Disk) -> BlockDevice:
        """Gives the disk the first name that is free. A device that is still used keeps its own."""
        free = (name for name, each in self._by_name.items() if each.loss and not each.is_in_use)
        path = next(free, None) or _kernel_name(len(self._by_name) + 1)
        device = BlockDevice(path, disk)
        self.present[disk] = self._by_name[path] = self._by_link[disk.link] = device
        return device

    def remove(self, disk: Disk, why: Cause) -> BlockDevice | None:
        """Deletes the device's node. What has it mounted or open keeps it."""
        if device := self.present.pop(disk, None):
            device.loss = why
            if device.node:
                device.node.root.entries.popitem()[1].deletion = why
        return device

    def at(self, path: str) -> BlockDevice | None:
        """Gives the latest device to have this name or this link, though it may have gone."""
        return self._by_name.get(path) or self._by_link.get(path)

    def all(self) -> list[BlockDevice]:
        return list(self._by_name.values())

    def holder_of(self, device: BlockDevice) -> Claim | None:
        """Gives who has the device for itself. A mounted filesystem has got there first."""
        claim = self.claims.get(device.disk)
        return claim if claim and claim.process.alive and not device.mounted else None

    def attach_loop(self, init: "Process", path: str) -> None:
        """`losetup -f`. The kernel itself keeps the file open."""
        taken = {each.path for each in self.loops}
        name = next(f"/dev/loop{n}" for n in count() if f"/dev/loop{n}" not in taken)
        init.stat(path)
        self.loops.append(LoopDevice(name, init.spawn(name.removeprefix("/dev/")).open(path)))

    def detach_loop(self, loop: LoopDevice) -> None:
        """`losetup -d`."""
        self.loops.remove(loop)
        loop.file.process.exit()


def _kernel_name(index: int) -> str:
    """Counts /dev/sda, /dev/sdb and so on from 0, and after /dev/sdz goes on with /dev/sdaa."""
    earlier, last = divmod(index, len(ascii_lowercase))
    return (_kernel_name(earlier - 1) if earlier else "/dev/sd") + ascii_lowercase[last]
