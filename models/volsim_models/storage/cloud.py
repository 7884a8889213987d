"""The storage back end: each volume's data, and the nodes that it is attached to."""

from collections.abc import Callable

from attrs import define, field

from volsim_models.errors import Causes
from volsim_models.linux.inodes import Filesystem, Health, Inode
from volsim_models.linux.kernel import Kernel
from volsim_models.waits import Waits


@define(eq=False)
class Store:
    """A disk or an export."""

    name: str  # the volume's, as users know it
    handle: str
    is_disk: bool
    data: Inode = field(factory=Inode)
    attached: list[str] = field(factory=list)
    filesystems: list[tuple[Kernel, Filesystem]] = field(factory=list)
    answering: bool = True

    def live_on(self, kernel: Kernel) -> list[Filesystem]:
        """Its filesystems that this kernel still holds a reference to."""
        return [each for owner, each in self.filesystems if owner is kernel and each.mounts]

    def new_filesystem(self, kernel: Kernel, type: str, source: str) -> Filesystem:
        filesystem = kernel.new_filesystem(type, source, self.data, self.name)
        self.filesystems = [pair for pair in self.filesystems if pair[1].mounts]
        self.filesystems.append((kernel, filesystem))
        if not self.answering:
            filesystem.health = Health.HUNG
        return filesystem

    def filesystem(self, kernel: Kernel, type: str, source: str) -> Filesystem:
        """Mounts of one device or export on one machine share a superblock."""
        live = self.live_on(kernel)
        return live[0] if live else self.new_filesystem(kernel, type, source)


class Cloud:
    def __init__(self, waits: Waits) -> None:
        self.stores: dict[str, Store] = {}
        # Told of the store, the node, whether it is now attached, and why if that is known.
        self.observers: list[Callable[[Store, str, bool, Causes], None]] = []
        self._waits = waits

    def store(self, id: str, name: str, handle: str = "", is_disk: bool = False) -> Store:
        if id not in self.stores:
            self.stores[id] = Store(name, handle or id, is_disk)
        return self.stores[id]

    def set_attached(self, store: Store, node: str, attached: bool, why: Causes = ()) -> None:
        if attached != (node in store.attached):
            store.attached = sorted({*store.attached} ^ {node})
            for observer in self.observers:
                observer(store, node, attached, why)

    def set_answering(self, store: Store, answering: bool) -> None:
        """While a server does not answer, all I/O on its filesystems hangs."""
        store.answering = answering
        before, after = (Health.HUNG, Health.OK) if answering else (Health.OK, Health.HUNG)
        for _, filesystem in store.filesystems:
            if filesystem.health is before:
                filesystem.set_health(after)
        if answering:
            self._waits.clear(("answer", store.name))
        else:
            self._waits.block(("answer", store.name), (Health.HUNG.trouble(store.name),))
