"""The storage back end: each volume's data, and the nodes that it is attached to."""

from collections.abc import Callable, Hashable, Mapping
from typing import NamedTuple

from attrs import define, field

from volsim_models.api.specs import (
    AwsEbsSource,
    CloudDiskSource,
    Contents,
    CsiSource,
    DriverSpec,
    GcePdSource,
    GlusterfsSource,
    NfsSource,
    RemoteSource,
    Source,
)
from volsim_models.backend.exports import SHARE, export_of
from volsim_models.backend.inventory import Disk, Inventory
from volsim_models.backend.medium import Medium, Trouble
from volsim_models.core.causes.attachments import (
    AttachedElsewhere,
    DetachedByHand,
    DetachedUnderFilesystem,
)
from volsim_models.core.causes.base import Cause, Causes, stamped
from volsim_models.core.causes.claims import DiskDeleted
from volsim_models.core.causes.kernel import HungStorage
from volsim_models.core.causes.servers import ServerDown
from volsim_models.core.goals import StorageAnswers
from volsim_models.core.notes import Notes
from volsim_models.core.protocol import Now
from volsim_models.core.topics import Topic
from volsim_models.core.waits import Waits
from volsim_models.linux.devices import BLANK, BlockDevice
from volsim_models.linux.devices import Disk as BlockDisk
from volsim_models.linux.inodes import FILE, Filesystem, Inode
from volsim_models.linux.kernel import Kernel
from volsim_models.linux.permissions import Owner

DATA_FILE = ".data"  # stands for what a volume holds, so that a clean-up has something to delete
_LINK_PREFIXES = {GcePdSource: "google-", AwsEbsSource: "nvme-Amazon_Elastic_Block_Store_"}


class Attached(NamedTuple):
    """When a disk was attached to a node, and why if that was not as asked."""

    time: int
    why: Causes


@define(eq=False)
class Store:
    """What lies behind a volume."""

    name: str  # the volume's, as users know it
    handle: str
    source: RemoteSource
    medium: Medium
    root: Inode
    is_disk: bool  # whether only one node may write it
    needs_attachment: bool  # whether a detach cuts a node's filesystem off
    attached: dict[str, bool] = field(factory=dict)  # by node: whether read-only
    attached_by: dict[str, Attached] = field(factory=dict)  # by node, for explanations
    deletion: Cause | None = None  # when DeleteVolume deleted it, if it has
    needed_option: str = ""  # without which its server refuses a mount
    disk: BlockDisk | None = None  # what a block device of it shows, if it is a disk
    unplugged: dict[str, Cause] = field(factory=dict)  # the nodes that do not see it, and why
    # In bytes, what the disk and its filesystem have been expanded to. 0 until then.
    size: int = 0
    filesystem_size: int = 0

    @property
    def is_inline(self) -> bool:
        """Whether it is a CSI volume that is written in a pod, and so is never attached."""
        return isinstance(self.source, CsiSource) and self.source.inline

    def device_on(self, kernel: Kernel) -> BlockDevice | None:
        """Gives its device on a machine that has it attached or connected, unless that is gone."""
        if not self.disk or kernel.name in self.unplugged:
            return None
        return kernel.devices.present.get(self.disk) or kernel.devices.add(self.disk)

    def grow_filesystem(self) -> None:
        """Makes its filesystem as large as its disk, so that a full one has room again."""
        if self.size > self.filesystem_size and self.disk and self.disk.full:
            self.disk.full = None
            for kernel, filesystem in self.medium.filesystems:
                filesystem.changed.fire()
                kernel.mounts_changed.fire()
        self.filesystem_size = self.size

    def live_on(self, kernel: Kernel) -> list[Filesystem]:
        """Its filesystems that this kernel still holds a reference to."""
        return [each for owner, each in self.medium.filesystems if owner is kernel and each.mounts]

    def writers(self) -> list[Kernel]:
        """The machines that have it mounted for writing."""
        pairs = self.medium.filesystems
        return [kernel for kernel, each in pairs if any(not m.read_only for m in each.mounts)]

    def new_filesystem(self, kernel: Kernel, type: str, source: str) -> Filesystem:
        medium = self.medium
        filesystem = kernel.new_filesystem(type, source, medium.data, self.name)
        if medium.answering:  # else one with no mount yet may have a mount waiting on it
            medium.filesystems = [pair for pair in medium.filesystems if pair[1].mounts]
        medium.filesystems.append((kernel, filesystem))
        filesystem.latency = medium.latency
        if medium.troubles:
            medium.update_health(filesystem)
        return filesystem

    def filesystem(self, kernel: Kernel, type: str, source: str) -> Filesystem:
        """Mounts of one export on one machine share a superblock."""
        live = [each for each in self.live_on(kernel) if each.type == type]
        live = [each for each in live if each not in self.medium.forgotten]
        return live[0] if live else self.new_filesystem(kernel, type, source)

    def in_the_way(self, node: str, read_only: bool) -> str | None:
        """A node whose attachment rules this one out: a disk has one writer or many readers."""
        others = (each for each in self.attached if each != node)
        return next((each for each in others if not (read_only and self.attached[each])), None)

    def held_by(self, node: str) -> Cause:
        return AttachedElsewhere(node, self.name).at(self.attached_by[node].time)

    def why_hung(self) -> Cause:
        troubles = self.medium.troubles
        if Trouble.HUNG not in troubles and Trouble.DOWN in troubles:
            return ServerDown(self.name).at(troubles[Trouble.DOWN])
        return HungStorage(self.name).at(troubles.get(Trouble.HUNG))


class Cloud:
    def __init__(
        self, drivers: dict[str, DriverSpec], contents: dict[str, Contents], now: Now, notes: Notes
    ) -> None:
        self.drivers, self.contents, self._now = drivers, contents, now
        self._notes = notes
        self.groups = {name: each.group for name, each in contents.items()}  # of their files
        self.stores: dict[str, Store] = {}  # those that attach go by their unique names
        self.disks: dict[Inode, Store] = {}  # by the root of their data
        self.cut_off: dict[Filesystem, Cause] = {}  # whose disks were detached under them
        self._filled: set[tuple[str, str]] = set()  # several names may stand for one store
        self._blank: set[str] = set()  # the unique names of the disks that were made empty
        self._media: dict[str, Medium] = {}
        self.inventory = Inventory()
        # Told of the store, the node, whether it is now attached, and why if that is known.
        self.observers: list[Callable[[Store, str, bool, Causes], None]] = []
        self.waits = Waits(now)  # what is known here outlives every component

    def store(self, source: RemoteSource, name: str) -> Store:
        if isinstance(source, NfsSource | GlusterfsSource):
            server = source.server if isinstance(source, NfsSource) else source.endpoints
            id = f"{server}:{source.path}"
        else:
            id = source.unique_name
        if id not in self.stores:
            self.stores[id] = store = self._new_store(id, source, name)
            if store.is_disk:
                self.disks[store.medium.data] = store
                store.disk = BlockDisk(name, store.root, _link_of(store), id, store.new_filesystem)
                if id in self._blank and name not in self.contents:
                    store.disk.format = BLANK
            self._explain_silence(store)
        if name in self.contents and (id, name) not in self._filled:
            self._filled.add((id, name))
            self.stores[id].needed_option = self.contents[name].needed_option
            self.stores[id].medium.forgets_handles |= self.contents[name].forgets_handles
            self.stores[id].medium.name_is_unknown |= self.contents[name].name_is_unknown
            if owner := self.given_owner(name):
                self.stores[id].root.owner = owner
            if disk := self.stores[id].disk:
                disk.format = self.contents[name].format
            for folder in self.contents[name].folders:
                self.stores[id].root.make_folders(folder)
            for folder, _, file in (p.rpartition("/") for p in self.contents[name].empty_files):
                Inode(FILE, self.stores[id].root.make_folders(folder), file)
        return self.stores[id]

    def given_owner(self, name: str) -> Owner | None:
        """The owner and the mode with which a volume's root starts, if the scenario says."""
        given = self.contents.get(name)
        if not given or given.mode is None:
            return None
        return Owner(given.user, given.group or 0, given.mode)

    def known_as(self, source: Source, name: str) -> str:
        """The name of a volume's store, or else its own."""
        return self.store(source, name).name if isinstance(source, RemoteSource) else name

    def add_static_disk(self, source: Source, name: str) -> None:
        """Notes the disk behind a PersistentVolume that no provisioner has made."""
        if isinstance(source, CsiSource) and source.unique_name not in self.inventory.disks:
            self.inventory.add(source.unique_name, Disk(name, {}, is_kept=True))

    def make_disk(
        self, source: CsiSource, name: str, topology: Mapping[str, str], is_blank: bool
    ) -> None:
        self.inventory.add(source.unique_name, Disk(name, topology, made_at=self._now()))
        if is_blank:
            self._blank.add(source.unique_name)
        if store := self.stores.get(source.unique_name):
            store.deletion = None

    def delete_disk(self, store: Store) -> None:
        assert isinstance(store.source, CsiSource)
        self.inventory.remove(store.source.unique_name)
        store.deletion = store.deletion or DiskDeleted(store.name).at(self._now())

    def copy(self, original: Store, clone: Store) -> None:
        """Fills a new volume with the files of another."""
        _copy_entries(original.root, clone.root)
        clone.root.owner = original.root.owner
        if original.disk and clone.disk and original.disk.format != BLANK:
            clone.disk.format, clone.disk.uuid = original.disk.format, original.disk.uuid
        self.groups.setdefault(clone.name, self.groups.get(original.name))
        if original.name in self.contents:
            files = self.contents[original.name].files
            self.contents = {clone.name: Contents(files)} | self.contents

    def attach(self, store: Store, node: str, read_only: bool = False, why: Causes = ()) -> None:
        if node not in store.attached:
            store.attached[node] = read_only
            store.attached_by[node] = Attached(self._now(), stamped(why, self._now()))
            self._announce(store, node, ())

    def detach(self, store: Store, node: str, why: Causes = ()) -> None:
        """`why` is given if the controller's own request is not the reason."""
        if store.attached.pop(node, None) is None:
            return
        why = stamped(why, self._now())
        if store.needs_attachment:
            begun = self._notes.read(Topic.DETACH_BEGUN, node, store.name)
            by_hand = begun if begun and isinstance(begun[0], DetachedByHand) else ()
            cut = DetachedUnderFilesystem(store.name).at(self._now()).after(why or by_hand)
            for kernel, filesystem in store.medium.filesystems:
                if kernel.name == node and filesystem.mounts:
                    self.cut_off.setdefault(filesystem, cut)
        self._announce(store, node, why)

    def set_trouble(self, medium: Medium, trouble: Trouble, has_it: bool) -> None:
        """While a server does not answer, all I/O on its filesystems hangs."""
        if has_it:
            medium.troubles.setdefault(trouble, self._now())
        elif medium.troubles.pop(trouble, None) is not None and trouble is Trouble.DOWN:
            medium.restarted(self._now())
        for kernel, filesystem in medium.filesystems:
            if medium.update_health(filesystem):
                kernel.mounts_changed.fire()
        medium.changed.fire()
        for store in self.stores.values():
            if store.medium is medium:
                self._explain_silence(store)

    def set_latency(self, medium: Medium, latency: int) -> None:
        """Makes each answer of a server take so long. With 0, it is quick again."""
        medium.latency, medium.slow_since = latency, self._now() if latency else None
        for kernel, filesystem in medium.filesystems:
            filesystem.latency = latency
            kernel.mounts_changed.fire()

    def digest(self) -> Hashable:
        """What counts as a change here, for telling when a run has come to rest."""
        stores = self.stores.values()
        states = ((s.medium.latency, *s.medium.troubles, *s.attached, *s.unplugged) for s in stores)
        return self.inventory.changes, *states

    def _announce(self, store: Store, node: str, why: Causes) -> None:
        for observer in self.observers:
            observer(store, node, node in store.attached, why)

    def _explain_silence(self, store: Store) -> None:
        if store.medium.answering:
            self.waits.clear(StorageAnswers(store.name))
            self._notes.write(Topic.HUNG, "", store.name)
        else:
            self.waits.block(StorageAnswers(store.name), (store.why_hung(),))
            self._notes.write(Topic.HUNG, "", store.name, store.why_hung())

    def _new_store(self, id: str, source: RemoteSource, name: str) -> Store:
        handle, server, path, is_disk, real_attach = id, id, "", False, False
        if isinstance(source, CsiSource):
            driver, handle = self.drivers[source.driver], source.handle
            server, path = export_of(driver, source) or (id, "")
            is_share = driver.shares_files and SHARE in source.attributes
            is_disk = driver.kind == "disk" and not is_share
            real_attach = not driver.attach_is_no_op
        elif isinstance(source, CloudDiskSource):
            handle, is_disk, real_attach = source.disk, True, True
        elif isinstance(source, NfsSource):
            server, path = source.server, source.path
        if server not in self._media:
            self._media[server] = Medium(server)
        root = self._media[server].data.make_folders(path)
        if DATA_FILE not in root.entries:
            Inode(FILE, root, DATA_FILE)
        for folder in self.contents.get(name, Contents()).automounts:
            root.make_folders(folder).nested = Inode()
        medium = self._media[server]
        return Store(name, handle, source, medium, root, is_disk, is_disk and real_attach)


def _link_of(store: Store) -> str:
    """Gives the link that udev makes for a disk."""
    name = store.handle
    if isinstance(store.source, CloudDiskSource):
        name = _LINK_PREFIXES[type(store.source)] + name.rpartition("/")[2]
    return f"/dev/disk/by-id/{name}"


def _copy_entries(original: Inode, folder: Inode) -> None:
    for name, entry in list(original.entries.items()):
        if name not in folder.entries and not folder.is_within(entry):
            _copy_entries(entry, Inode(entry.kind, folder, name, entry.data))
