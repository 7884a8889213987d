"""Mounts, the namespaces that hold them, and the peer groups that tie them together."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from volsim_models.core.causes.origins import Origin
from volsim_models.linux.inodes import Filesystem, Inode

if TYPE_CHECKING:
    from volsim_models.linux.process import OpenFile


class PeerGroup:
    """Mounts that send each other their mounts and unmounts, and the slaves that only listen."""

    __slots__ = ("id", "members", "slaves")

    def __init__(self, id: int) -> None:
        self.id = id
        self.members: list[Mount] = []  # a ring, in the kernel's order
        self.slaves: list[Mount] = []


class Namespace:
    __slots__ = ("made_at", "mounts", "owner", "points", "processes", "root")

    root: "Mount"

    def __init__(self, owner: str, made_at: int) -> None:
        self.owner = owner  # completes "in ..."
        self.made_at = made_at
        self.mounts: dict[Mount, None] = {}
        self.points: dict[str, int] = {}  # how many lines of mountinfo have each mount point
        self.processes = 0

    def table(self) -> list["Mount"]:
        """In the order of /proc/self/mountinfo."""
        return sorted(self.mounts, key=lambda mount: mount.id)


class Mount:
    __slots__ = (
        "children",
        "filesystem",
        "group",
        "holders",
        "id",
        "master",
        "mountpoint",
        "namespace",
        "origin",
        "parent",
        "point",
        "propagated",
        "read_only",
        "root",
        "shrinkable",
    )

    def __init__(self, id: int, filesystem: Filesystem, root: Inode, origin: Origin) -> None:
        self.id, self.filesystem, self.root, self.origin = id, filesystem, root, origin
        self.parent: Mount | None = None
        self.mountpoint = root  # where in the parent it sits
        self.point = ""  # its path in its namespace
        self.children: dict[Inode, Mount] = {}
        self.namespace: Namespace | None = None
        self.group: PeerGroup | None = None
        self.master: PeerGroup | None = None
        self.holders: list[OpenFile] = []
        self.read_only = False
        self.propagated = False
        self.shrinkable = False  # an automount: unmounting its parent takes it along, if idle
        filesystem.mounts[self] = None

    @property
    def references(self) -> int:
        """What makes a plain unmount fail: open files, working directories and child mounts."""
        return len(self.holders) + len(self.children)

    @property
    def root_path(self) -> str:
        """mountinfo's root column."""
        return (self.root.path() or "/") + ("//deleted" if self.root.unlinked else "")

    def tree(self) -> Iterator["Mount"]:
        """This mount and all below it, parents first."""
        yield self
        for child in self.children.values():
            yield from child.tree()

    def top(self) -> "Mount":
        """The uppermost of the mounts stacked on this one."""
        mount = self
        while above := mount.children.get(mount.root):
            mount = above
        return mount

    def hang_on(self, parent: "Mount", mountpoint: Inode) -> None:
        self.parent, self.mountpoint = parent, mountpoint
        parent.children[mountpoint] = self
        mountpoint.mounts.append(self)

    def unhang(self) -> None:
        if self.parent:
            if self.parent.children.get(self.mountpoint) is self:
                del self.parent.children[self.mountpoint]
            self.mountpoint.mounts.remove(self)
            self.parent = None

    def enter(self, namespace: Namespace) -> None:
        """Make this tree part of a namespace."""
        for mount in self.tree():
            parent = mount.parent
            below = parent.point.rstrip("/") + mount.mountpoint.path(parent.root) if parent else ""
            mount.namespace, mount.point = namespace, below or "/"
            namespace.mounts[mount] = None
            namespace.points[mount.point] = namespace.points.get(mount.point, 0) + 1

    def leave(self) -> None:
        """Take this one mount out of its namespace and of all propagation."""
        if namespace := self.namespace:
            del namespace.mounts[self]
            namespace.points[self.point] -= 1
            if not namespace.points[self.point]:
                del namespace.points[self.point]
            self.namespace = None
        self.make_private()

    def release(self) -> None:
        """Drop the filesystem's reference if this mount is detached and nothing holds it."""
        if not (self.namespace or self.holders):
            self.filesystem.mounts.pop(self, None)

    def follow(self, master: PeerGroup | None) -> None:
        if self.master:
            self.master.slaves.remove(self)
        self.master = master
        if master:
            master.slaves.append(self)

    def make_slave(self) -> None:
        group, self.group = self.group, None
        if group:
            group.members.remove(self)
            if group.members:
                self.follow(group)
            else:
                for slave in list(group.slaves):
                    slave.follow(self.master)

    def make_private(self) -> None:
        self.make_slave()
        self.follow(None)


class Place(NamedTuple):
    """Where a path leads."""

    mount: Mount
    inode: Inode

    @property
    def path(self) -> str:
        return self.mount.point.rstrip("/") + self.inode.path(self.mount.root) or "/"
