"""One machine's kernel."""

from collections.abc import Callable, Hashable
from itertools import count
from typing import Literal

from volsim_models.core.causes.base import Cause, Causes
from volsim_models.core.causes.kernel import CleanupCutShort
from volsim_models.core.causes.origins import MountedAsRoot, Origin
from volsim_models.core.protocol import Now, Signal
from volsim_models.linux.devices import Devices, Disk
from volsim_models.linux.inodes import Filesystem, Inode
from volsim_models.linux.mounts import Mount, Namespace, Place
from volsim_models.linux.process import OpenFile, Process
from volsim_models.linux.propagation import Propagator

Audited = Literal["mount", "umount", "delete"]


class Kernel:
    def __init__(self, name: str, disk: Inode, root_type: str = "ext4", now: Now = int) -> None:
        """`disk` is the root filesystem's content, which outlives a power cut."""
        self.name, self.disk, self._root_type = name, disk, root_type
        self.now = now
        self.propagator = Propagator()
        # Who deleted each path of the host that is not there now, and when.
        self.deletions: dict[str, Cause] = {}
        self.deleted_by_hand = False  # whether any of those was
        self.made_by_hand: dict[Inode, Cause] = {}
        self.made_as_mount_point: dict[Inode, Cause] = {}  # folders made before their mounts
        self.bound_while_empty: dict[Inode, Cause] = {}  # mount points that pods were given
        self.changed = Signal()  # a file, a mount or a reference came or went
        self.mounts_changed = Signal()  # not just a file
        self.mounts_changed.listeners.append(self.changed.fire)
        # Told of a new filesystem's mount just after it, and of the others just before.
        self.auditors: list[Callable[[Audited, Process, Place], None]] = []
        # Told just before mkfs overwrites a disk that is not blank, and why it does.
        self.format_observers: list[Callable[[Disk, Causes], None]] = []
        self.modules: set[str] = set()  # the network filesystems that it knows without a helper
        self.missing_helpers: set[str] = set()  # those for which the host lacks mount.TYPE
        self.processes: dict[int, Process] = {}
        self.open_files: list[OpenFile] = []
        self.pids = count(1)
        self._devices = count(1)
        self._nested: dict[Inode, Filesystem] = {}
        self.boot()

    @property
    def running(self) -> bool:
        return self.init.alive

    def boot(self) -> None:
        self.devices = Devices()
        root = self.new_filesystem(self._root_type, "root", self.disk)
        self.host = self.new_namespace("the host", root)
        self.init = Process(self, "init", self.host)

    def halt(self) -> None:
        """Every process ends, and so every mount goes."""
        for process in reversed(list(self.processes.values())):
            process.exit()

    def digest(self) -> Hashable:
        """What counts as a change here, for telling when a run has come to rest."""
        return (
            tuple(sorted(self.host.points.items())),
            tuple((mount.references, mount.filesystem.health) for mount in self.host.mounts),
            frozenset(inode.path() for inode in self.disk.walk()),
            len(self.processes),
        )

    def deletion_of(self, path: str) -> Cause | None:
        """Who deleted this path of the host, or the nearest directory above it."""
        while path and path not in self.deletions:
            path = path.rpartition("/")[0]
        return self.deletions.get(path)

    def explain_deletion(self, path: str, failure: Causes) -> None:
        """Adds to a path's deletion the failure that cut short the clean-up that deleted it."""
        if (deletion := self.deletions.get(path)) and failure and not deletion.origin:
            self.deletions[path] = deletion.after(CleanupCutShort().after(failure))

    def audit(self, action: Audited, process: Process, place: Place) -> None:
        for auditor in self.auditors:
            auditor(action, process, place)

    def new_filesystem(
        self, type: str, source: str = "", root: Inode | None = None, volume: str = ""
    ) -> Filesystem:
        """An overlay has its layers on two filesystems and xino off."""
        filesystem = Filesystem(type, source or type, next(self._devices), root or Inode(), volume)
        if type == "overlay":
            filesystem.file_device = next(self._devices)
        return filesystem

    def nested_filesystem(self, outer: Filesystem, source: str, root: Inode) -> Filesystem:
        """It has one superblock, and its server is the outer one's."""
        if not (root in self._nested and self._nested[root].mounts):
            self._nested[root] = inner = self.new_filesystem(outer.type, source, root, outer.volume)
            outer.changed.listeners.append(lambda: inner.follow_health_of(outer))
        return self._nested[root]

    def new_mount(self, filesystem: Filesystem, origin: Origin, root: Inode | None = None) -> Mount:
        id, made = next(self.propagator.mount_ids), origin.at(self.now())
        return Mount(id, filesystem, root or filesystem.root, made)

    def new_namespace(self, owner: str, root: Filesystem) -> Namespace:
        """A namespace that holds only its root, as a container's does after pivot_root."""
        namespace = Namespace(owner, self.now())
        namespace.root = self.new_mount(root, MountedAsRoot())
        namespace.root.enter(namespace)
        return namespace
