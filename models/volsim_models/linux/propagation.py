"""Attaching and detaching mounts, with all that shared subtrees add to both.

The rules are those of Linux's Documentation/filesystems/sharedsubtree.rst and
propagate_umount.txt.
"""

from collections.abc import Iterable, Iterator
from itertools import count
from typing import Literal, NamedTuple

from volsim_models.linux.inodes import Inode
from volsim_models.linux.mounts import Mount, PeerGroup, Place

Propagation = Literal["shared", "slave", "private"]


class _Audience(NamedTuple):
    """A peer group or a lone slave that receives an event, and those that receive it from it."""

    mounts: list[Mount]
    downstream: list["_Audience"]

    def everyone(self) -> Iterator[Mount]:
        yield from self.mounts
        for audience in self.downstream:
            yield from audience.everyone()


def _audience(first: Mount) -> _Audience:
    group = first.group
    if not group:
        return _Audience([first], [])
    start = group.members.index(first)
    leaders: dict[object, Mount] = {}
    for slave in group.slaves:
        leaders.setdefault(slave.group or slave, slave)
    ring = group.members[start:] + group.members[:start]
    return _Audience(ring, [_audience(slave) for slave in leaders.values()])


def counterparts(mount: Mount) -> list[Mount]:
    """The mounts that an unmount of this one propagates to."""
    parent = mount.parent
    if not parent or not parent.group:
        return []
    found = (receiver.children.get(mount.mountpoint) for receiver in _audience(parent).everyone())
    return [other for other in found if other and other is not mount]


def busy_counterpart(mount: Mount) -> Mount | None:
    """propagate_mount_busy: a copy that would be unmounted along with this mount, but is held."""
    copies = counterparts(mount)
    candidates = dict.fromkeys([mount, *copies])
    return next(
        (each for each in copies if each.holders and _uncovers_nothing(each, candidates)), None
    )


class Propagator:
    """Numbers the mounts and peer groups of one kernel, and copies mounts where they must go."""

    def __init__(self) -> None:
        self.mount_ids = count(1)
        self._group_ids = count(1)

    def change(self, mounts: Iterable[Mount], propagation: Propagation) -> None:
        for mount in mounts:
            if propagation == "slave":
                mount.make_slave()
            elif propagation == "private":
                mount.make_private()
            elif not mount.group:
                mount.group = PeerGroup(next(self._group_ids))
                mount.group.members.append(mount)

    def clone(self, source: Place, recursive: bool = True, slave: bool = False) -> Mount:
        """A detached copy: a peer of the original, or with `slave` a slave of its group."""
        original, root = source
        copy = Mount(next(self.mount_ids), original.filesystem, root, original.origin)
        copy.read_only, copy.propagated = original.read_only, original.propagated
        copy.shrinkable = original.shrinkable
        copy.follow(original.group if slave else original.master)
        if original.group and not slave:
            copy.group = original.group
            copy.group.members.insert(copy.group.members.index(original) + 1, copy)
        if recursive:
            for mountpoint, child in original.children.items():
                if mountpoint.is_within(root):
                    self.clone(Place(child, child.root), slave=slave).hang_on(copy, mountpoint)
        return copy

    def receivers(self, target: Place) -> list[Mount]:
        """The mounts that would each get a new mount made at `target`."""
        return [m for m in _audience(target.mount).everyone() if _sees(m, target.inode)]

    def attach(self, tree: Mount, target: Place) -> None:
        """attach_recursive_mnt: put a detached tree at `target`, and copies on its receivers."""
        placed = [(tree, target.mount)]
        if target.mount.group:
            self.change(tree.tree(), "shared")
            peers = _audience(target.mount)
            del peers.mounts[0]
            placed += self._copies(tree, peers, target.inode, slave=False)
        for mount, parent in placed:
            covered = parent.children.get(target.inode)
            top = mount.top()
            mount.hang_on(parent, target.inode)
            assert parent.namespace
            mount.enter(parent.namespace)
            if covered:  # a propagated mount is tucked under one that is already there
                covered.unhang()
                covered.hang_on(top, top.root)

    def _copies(
        self, source: Mount, audience: _Audience, mountpoint: Inode, slave: bool
    ) -> Iterator[tuple[Mount, Mount]]:
        for receiver in audience.mounts:
            if _sees(receiver, mountpoint):
                source = self.clone(Place(source, source.root), slave=slave)
                source.propagated = True
                if slave and receiver.group:
                    self.change(source.tree(), "shared")
                slave = False
                yield source, receiver
        for downstream in audience.downstream:
            yield from self._copies(source, downstream, mountpoint, slave=True)


def _sees(receiver: Mount, mountpoint: Inode) -> bool:
    return receiver.namespace is not None and mountpoint.is_within(receiver.root)


def detach(top: Mount, propagate: bool) -> None:
    """umount_tree: take a tree out of its namespace. Held mounts live on, out of sight."""
    going = dict.fromkeys(top.tree())
    if propagate:
        candidates = going | {other: None for mount in going for other in counterparts(mount)}
        going = {mount: None for mount in candidates if _uncovers_nothing(mount, candidates)}
    survivors = [
        (above, _bottom(mount, going))
        for mount in going
        if (above := mount.children.get(mount.root)) and above not in going
    ]
    for mount in going:
        mount.leave()
        mount.unhang()
    for above, place in survivors:
        above.unhang()
        above.hang_on(*place)
    for mount in going:
        mount.release()


def _uncovers_nothing(mount: Mount, candidates: dict[Mount, None]) -> bool:
    """A copy goes only if all inside it goes too. A mount stacked on top of it may stay."""
    return all(
        below in candidates
        for mountpoint, child in mount.children.items()
        if mountpoint is not mount.root
        for below in child.tree()
    )


def _bottom(mount: Mount, going: dict[Mount, None]) -> Place:
    """Where the stack of departing mounts that ends in this one is attached."""
    while mount.parent in going:
        assert mount.parent
        mount = mount.parent
    assert mount.parent
    return Place(mount.parent, mount.mountpoint)
