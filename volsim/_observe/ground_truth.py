"""Puts the ground truth into the trace: mounts, attachments, calls, and writes to the API."""

from itertools import takewhile
from typing import Literal, NamedTuple

from volsim._engine.actors import Actor
from volsim._observe.state import volume_names
from volsim_models.api.expansion import claim_state, quantity
from volsim_models.api.objects import (
    ApiObject,
    Claim,
    Node,
    PersistentVolume,
    Pod,
    VolumeAttachment,
)
from volsim_models.backend.cloud import Store
from volsim_models.backend.inventory import Disk
from volsim_models.core.causes.base import Causes
from volsim_models.core.causes.origins import MountedByCall
from volsim_models.csi.calls import Call
from volsim_models.linux.inodes import Filesystem
from volsim_models.linux.mounts import Mount
from volsim_models.linux.propagation import busy_counterpart
from volsim_models.world.cluster import Cluster
from volsim_models.world.host import Host


class PodChange(NamedTuple):
    """A pod has been created, or bound to a node."""

    uid: str
    namespace: str
    name: str
    node: str


class StorageChange(NamedTuple):
    """A claim, a PersistentVolume or the disk behind it has another state."""

    kind: Literal["claim", "pv", "disk"]
    name: str
    state: str  # such as "Bound, 1Gi"; empty once it has gone
    volume: str  # empty for a claim that has none
    namespace: str = ""
    capacity: float = 0  # of a PersistentVolume
    is_initial: bool = False  # whether it is so from the start


class RegistrationChange(NamedTuple):
    """A driver has entered or left a node's CSINode."""

    node: str
    driver: str
    is_listed: bool


class MountChange(NamedTuple):
    """A mount point of a host has changed. The counts are those of its top layer."""

    node: str
    path: str
    layers: int  # 0 once nothing is mounted there
    references: int  # open files, working directories and mounts inside it
    health: str
    volume: str
    holders: int = 0  # those of its references that are open files and working directories
    is_copy_held: bool = False  # whether its unmount would propagate to a mount that is held


class HiddenMountsChange(NamedTuple):
    """So many mounts keep a volume's filesystem alive, though the host's table has none of it."""

    node: str
    volume: str
    mounts: int


class AttachmentChange(NamedTuple):
    node: str
    volume: str
    attached: bool


class RequestChange(NamedTuple):
    """What the VolumeAttachment asks for: "attach", "detach", or "" once it has gone."""

    node: str
    volume: str
    request: str
    writer: str  # the actor that wrote it


class AttachmentStatusChange(NamedTuple):
    """A VolumeAttachment's status.attached has changed."""

    node: str
    volume: str
    attached: bool
    writer: str


class InUseChange(NamedTuple):
    """A volume has entered or left a Node's status.volumesInUse."""

    node: str
    volume: str
    in_use: bool
    writer: str


class ListedChange(NamedTuple):
    """A volume has entered or left a Node's status.volumesAttached."""

    node: str
    volume: str
    listed: bool
    writer: str


class CallSent(NamedTuple):
    """This follows the record of a call, and says which actor made it."""

    call: Call
    caller: str


class CallEnded(NamedTuple):
    """A call has been answered, or has died with its driver."""

    call: Call


class GroundTruthRecorder:
    """It observes a cluster whose run is recorded, and changes nothing in it."""

    def __init__(self, cluster: Cluster) -> None:
        assert isinstance(cluster.actor, Actor)
        self._cluster, self._engine = cluster, cluster.actor.engine
        self._record = cluster.actor.record
        for host in cluster.hosts.values():
            _MountRecorder(host, cluster.actor)
        for node in cluster.api.all(Node):
            self._drivers_changed(node.name, (), node.unlisted_drivers)
        inventory = cluster.cloud.inventory
        for change in (
            *(_object_state(each, _state_of(each)) for each in cluster.api.all(Claim)),
            *(_object_state(each, _state_of(each)) for each in cluster.api.all(PersistentVolume)),
            *map(_disk_state, inventory.disks.values()),
        ):
            self._record(change._replace(is_initial=True))
        inventory.observers.append(lambda disk: self._record(_disk_state(disk)))
        cluster.cloud.observers.append(self._attachment_changed)
        cluster.api.observers.append(self._object_changed)
        cluster.journal.observers.append(self._call_changed)

    @property
    def _running_actor(self) -> str:
        return self._engine.task[0]

    def _attachment_changed(self, store: Store, node: str, attached: bool, why: Causes) -> None:
        self._record(AttachmentChange(node, store.name, attached))

    def _call_changed(self, call: Call) -> None:
        self._record(CallEnded(call) if call.over else CallSent(call, self._running_actor))

    def _object_changed(self, old: ApiObject | None, new: ApiObject | None) -> None:
        item = new or old
        if isinstance(new, Pod):
            if not isinstance(old, Pod) or old.node != new.node:
                self._record(PodChange(new.uid, new.namespace, new.name, new.node))
        elif isinstance(item, VolumeAttachment):
            node, volume, writer = item.node, item.volume, self._running_actor
            if not (old and new and old.deleting == new.deleting):
                request = "" if new is None else "detach" if new.deleting else "attach"
                self._record(RequestChange(node, volume, request, writer))
            elif isinstance(old, VolumeAttachment) and old.attached != item.attached:
                self._record(AttachmentStatusChange(node, volume, item.attached, writer))
        elif isinstance(item, Claim | PersistentVolume):
            if (state := _state_of(new)) != _state_of(old):
                self._record(_object_state(item, state))
        elif isinstance(old, Node) and isinstance(new, Node):
            self._drivers_changed(new.name, old.unlisted_drivers, new.unlisted_drivers)
            self._list_changed(InUseChange, new.name, old.volumes_in_use, new.volumes_in_use)
            self._list_changed(ListedChange, new.name, old.volumes_attached, new.volumes_attached)

    def _drivers_changed(self, node: str, before: tuple[str, ...], after: tuple[str, ...]) -> None:
        for driver in sorted({*before} ^ {*after}):
            self._record(RegistrationChange(node, driver, is_listed=driver in before))

    def _list_changed(
        self,
        record: type[InUseChange | ListedChange],
        node: str,
        before: tuple[str, ...],
        after: tuple[str, ...],
    ) -> None:
        if before == after:
            return
        for is_there, names in ((True, {*after} - {*before}), (False, {*before} - {*after})):
            for volume in volume_names(self._cluster, names):
                self._record(record(node, volume, is_there, self._running_actor))


def _state_of(item: ApiObject | None) -> str:
    if isinstance(item, Claim):
        return _with_size(claim_state(item), item.capacity)
    if isinstance(item, PersistentVolume):
        return "Terminating" if item.deleting else _with_size(item.phase, item.capacity)
    return ""


def _object_state(item: Claim | PersistentVolume, state: str) -> StorageChange:
    if isinstance(item, Claim):
        return StorageChange("claim", item.name, state, item.volume, item.namespace)
    return StorageChange("pv", item.name, state, item.name, capacity=item.capacity)


def _with_size(state: str, size: float) -> str:
    return f"{state}, {quantity(size)}" if state == "Bound" and size else state


def _disk_state(disk: Disk) -> StorageChange:
    return StorageChange("disk", disk.name, "exists" if disk.exists else "", disk.name)


class _Where(NamedTuple):
    """This is where a mount was put. The mount itself forgets its parent when it is unmounted."""

    point: str
    parent_point: str


class _MountRecorder:
    """It records the changes to one host's mounts, and looks only at those that may have any."""

    def __init__(self, host: Host, actor: Actor) -> None:
        self._node, self._kernel, self._record = host.name, host.kernel, actor.record
        self._known: dict[Mount, _Where] = {}
        self._layers: dict[str, list[Mount]] = {}  # by mount point
        self._recorded: dict[str, MountChange] = {}  # the latest for each point that has a mount
        self._held: list[str] = []  # the points that an open file may have made busy
        self._watched: set[Filesystem] = set()
        self._health_changed: list[Filesystem] = []
        self._hidden: dict[Filesystem, None] = {}
        self._hidden_counts: dict[str, int] = {}  # by volume
        host.kernel.mounts_changed.listeners.append(self._changed)

    def _changed(self) -> None:
        points = [*self._follow_table(), *self._held]
        self._held = self._held_points()
        while self._health_changed:
            points += (mount.point for mount in self._health_changed.pop().mounts)
        for point in dict.fromkeys(points + self._held):
            self._record_point(point)
        if self._hidden:
            self._record_hidden()

    def _follow_table(self) -> list[str]:
        """Notes the mounts that have come or gone, and returns their points and their parents'."""
        table, known = self._kernel.host.mounts, self._known
        added = list(takewhile(lambda mount: mount not in known, reversed(table)))[::-1]
        places = []
        if len(known) + len(added) != len(table):
            for mount in sorted(known.keys() - table.keys(), key=lambda mount: mount.id):
                places.append(where := known.pop(mount))
                self._layers[where.point].remove(mount)
                if mount.filesystem.volume:
                    self._hidden[mount.filesystem] = None
        for mount in added:
            known[mount] = _Where(mount.point, mount.parent.point if mount.parent else "")
            places.append(known[mount])
            self._layers.setdefault(mount.point, []).append(mount)
            self._watch(mount.filesystem)
        return [point for where in places for point in where]

    def _watch(self, filesystem: Filesystem) -> None:
        if filesystem not in self._watched:
            self._watched.add(filesystem)
            filesystem.changed.listeners.append(lambda: self._health_changed.append(filesystem))

    def _held_points(self) -> list[str]:
        """Returns the host's points that are held, or have a copy that is."""
        if not self._kernel.open_files:
            return []
        files = sorted(self._kernel.open_files, key=lambda file: file.process.pid)
        held = [file.place.mount for file in files if file.process.alive]
        copies = (copy for mount in held for copy in mount.mountpoint.mounts)
        return [mount.point for mount in copies if mount in self._known]

    def _record_point(self, point: str) -> None:
        layers, before = self._layers.get(point, ()), self._recorded.get(point)
        tops = [each for each in layers if each.parent and each.root not in each.children]
        if tops:
            top = tops[-1]
            change = MountChange(
                self._node,
                point,
                len(layers),
                top.references,
                top.filesystem.condition,
                _volume_of(top),
                len(top.holders),
                point in self._held and busy_counterpart(top) is not None,
            )
            if change != before:
                self._recorded[point] = change
                self._record(change)
        elif before:
            del self._recorded[point]
            self._record(MountChange(self._node, point, 0, 0, before.health, before.volume))

    def _record_hidden(self) -> None:
        counts: dict[str, int] = {}
        for filesystem in list(self._hidden):
            is_in_table = any(mount in self._known for mount in filesystem.mounts)
            count = 0 if is_in_table else len(filesystem.mounts)
            counts[filesystem.volume] = counts.get(filesystem.volume, 0) + count
            if not count:
                del self._hidden[filesystem]
        for volume, count in counts.items():
            if self._hidden_counts.get(volume, 0) != count:
                self._hidden_counts[volume] = count
                self._record(HiddenMountsChange(self._node, volume, count))


def _volume_of(mount: Mount) -> str:
    """Names the volume that it was mounted for. Two volumes for one share have one filesystem."""
    if isinstance(mount.origin, MountedByCall) and mount.filesystem.volume:
        return mount.origin.call.volume
    return mount.filesystem.volume
