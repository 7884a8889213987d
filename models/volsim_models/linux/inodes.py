"""Files and filesystems. There are no hard links, so an inode is also its directory entry."""

from collections.abc import Callable, Iterator
from contextvars import ContextVar
from enum import Enum
from typing import TYPE_CHECKING

from volsim_models.core.causes.base import Cause, Causes
from volsim_models.core.causes.devices import DiskFull, FilesystemMadeReadOnly, FilesystemShutDown
from volsim_models.core.causes.kernel import DeadFuse, HungStorage, StaleHandle
from volsim_models.core.protocol import Signal
from volsim_models.linux.errno import Errno, SyscallError, WouldBlock
from volsim_models.linux.permissions import Label, Owner

if TYPE_CHECKING:
    from volsim_models.linux.devices import Disk
    from volsim_models.linux.mounts import Mount


# A call on a slow filesystem sets this, and `files.patiently` then waits for its answer.
SLOW_FILESYSTEM: "ContextVar[Filesystem | None]" = ContextVar("slow filesystem", default=None)


class Kind(Enum):
    DIRECTORY = "directory"
    FILE = "file"
    SYMLINK = "symlink"
    SOCKET = "socket file"
    CHARACTER_DEVICE = "character device"
    BLOCK_DEVICE = "block device"


DIRECTORY, FILE, SYMLINK = Kind.DIRECTORY, Kind.FILE, Kind.SYMLINK


class Inode:
    __slots__ = (
        *("data", "deletion", "entries", "kind", "label", "mounts", "name", "nested", "owner"),
        "parent",
    )

    def __init__(
        self, kind: Kind = DIRECTORY, parent: "Inode | None" = None, name: str = "", data: str = ""
    ) -> None:
        self.kind, self.parent, self.name = kind, parent, name
        self.data = data  # a file's content or a symlink's target
        self.entries: dict[str, Inode] = {}
        self.mounts: list[Mount] = []  # those mounted on it, in any namespace
        self.deletion: Cause | None = None  # who unlinked it, and when
        self.nested: Inode | None = None  # the root of a filesystem that is mounted here on demand
        self.owner: Owner | None = None  # if it is not known, anyone may write
        self.label: Label | None = None  # if it has none, its folder's holds
        if parent:
            parent.entries[name] = self

    @property
    def unlinked(self) -> bool:
        return self.deletion is not None

    def path(self, top: "Inode | None" = None) -> str:
        """The path below `top` or the filesystem's root; empty for that directory itself."""
        path, inode = "", self
        while inode is not top and inode.parent:
            path, inode = f"/{inode.name}{path}", inode.parent
        return path

    def make_folders(self, path: str) -> "Inode":
        """Lays a disk out before anything uses it. Returns the last folder."""
        folder = self
        for name in filter(None, path.split("/")):
            folder = folder.entries.get(name) or Inode(parent=folder, name=name)
        return folder

    def is_within(self, top: "Inode") -> bool:
        inode: Inode | None = self
        while inode and inode is not top:
            inode = inode.parent
        return inode is top

    def walk(self) -> Iterator["Inode"]:
        yield self
        for entry in self.entries.values():
            yield from entry.walk()


class Health(Enum):
    OK = "ok"
    DEAD = "dead"  # its FUSE daemon has gone
    STALE = "stale"  # its server no longer knows the file handles
    HUNG = "hung"  # its server does not answer
    SHUT_DOWN = "shut down"  # an XFS that has met an error

    def trouble(self, volume: str) -> Cause:
        """The cause that stands for this state, which is not OK."""
        return CONDITIONS[self.value](volume)


HEALTHY = Health.OK  # looking a member up is slow, and every system call asks for this one
_ERRNOS = {Health.DEAD: Errno.ENOTCONN, Health.STALE: Errno.ESTALE, Health.SHUT_DOWN: Errno.EIO}
# Each word that `Filesystem.condition` has for a trouble, and its cause for a given volume.
CONDITIONS: dict[str, Callable[[str], Cause]] = {
    Health.DEAD.value: DeadFuse,
    Health.STALE.value: StaleHandle,
    Health.HUNG.value: HungStorage,
    Health.SHUT_DOWN.value: FilesystemShutDown,
    "read-only": FilesystemMadeReadOnly,
    "full": DiskFull,
}


class Filesystem:
    """A superblock. Several may show one tree of inodes, as NFS clients or FUSE daemons do."""

    __slots__ = (
        "changed",
        "context",
        "device",
        "disk",
        "file_device",
        "health",
        "latency",
        "mounts",
        "refusal",
        "root",
        "source",
        "trouble",
        "type",
        "volume",
    )

    def __init__(self, type: str, source: str, device: int, root: Inode, volume: str) -> None:
        self.type, self.source, self.device, self.root = type, source, device, root
        self.volume = volume  # the name of the volume that it holds, if any
        self.file_device = device  # overlayfs gives non-directories their layer's number
        self.health = Health.OK
        self.latency = 0  # of each answer, while its server is slow
        self.trouble: Causes = ()  # why its health is not OK
        self.disk: Disk | None = None  # that it lies on, if it is a volume's
        self.refusal: tuple[Errno, Causes] | None = None  # of every write, by an ext4 that failed
        self.context: Label | None = None  # of all its files, if it is mounted with one
        self.changed = Signal()
        self.mounts: dict[Mount, None] = {}  # its references: attached, or detached and held

    @property
    def condition(self) -> str:
        """Says in a word or two what is wrong with it, or `ok`."""
        if self.health is not Health.OK:
            return str(self.health.value)
        if self.refusal:
            return "read-only" if self.refusal[0] is Errno.EROFS else Health.SHUT_DOWN.value
        return "full" if self.disk and self.disk.full else "ok"

    def set_health(self, health: Health, since: int | None, *why: Cause) -> None:
        self.health, self.trouble = health, ()
        if health is not Health.OK:
            self.trouble = health.trouble(self.volume or self.source).at(since), *why
        self.changed.fire()

    def follow_health_of(self, other: "Filesystem") -> None:
        self.health, self.trouble = other.health, other.trouble
        self.changed.fire()

    def touch(self, inode: Inode, call: str, path: str) -> None:
        """Asks the filesystem about an inode, which fails or blocks unless it is healthy."""
        if self.health is HEALTHY:
            if inode.deletion and self.type == "nfs":
                stale = StaleHandle(self.volume or self.source).after(inode.deletion)
                raise SyscallError(Errno.ESTALE, call, path, stale)
            if inode.deletion and self.type.startswith(("fuse", "cifs")):  # these go by the path
                raise SyscallError(Errno.ENOENT, call, path)
            if self.latency:
                SLOW_FILESYSTEM.set(self)
        elif self.health is Health.HUNG:
            raise WouldBlock(self)
        else:
            raise SyscallError(_ERRNOS[self.health], call, path, *self.trouble)
