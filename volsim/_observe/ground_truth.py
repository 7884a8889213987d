"""Puts the ground truth into the trace: mounts, references, attachments and in-use marks."""

from functools import partial

from attrs import frozen

from volsim._observe.state import volume_names
from volsim_models.api.objects import ApiObject, Node, VolumeAttachment
from volsim_models.backend.cloud import Store
from volsim_models.core.causes.base import Causes
from volsim_models.core.records import Record
from volsim_models.linux.inodes import Filesystem, Health
from volsim_models.world.cluster import Cluster
from volsim_models.world.host import Host


@frozen
class MountChange(Record):
    node: str
    path: str
    layers: int  # 0 once nothing is mounted there
    references: int  # to its top layer: open files, working directories and mounts inside it
    health: str
    volume: str


@frozen
class ReferencesChange(Record):
    """How many mounts, in all namespaces and in none, keep a volume's filesystems alive."""

    node: str
    volume: str
    references: int


@frozen
class AttachmentChange(Record):
    node: str
    volume: str
    attached: bool


@frozen
class RequestChange(Record):
    """What the VolumeAttachment asks for: "attach", "detach", or "" once it has gone."""

    node: str
    volume: str
    request: str


@frozen
class InUseChange(Record):
    node: str
    volume: str
    in_use: bool


class GroundTruthRecorder:
    def __init__(self, cluster: Cluster) -> None:
        self._cluster, self._record = cluster, cluster.actor.record
        self._tops: dict[str, dict[str, tuple[int, int, Filesystem, Health]]] = {}
        self._references: dict[str, dict[str, int]] = {}
        self._filesystems: dict[str, dict[Filesystem, None]] = {}
        for host in cluster.hosts.values():
            host.kernel.mounts_changed.listeners.append(partial(self._kernel_changed, host))
        cluster.cloud.observers.append(self._attachment_changed)
        cluster.api.observers.append(self._object_changed)

    def _kernel_changed(self, host: Host) -> None:
        node, namespace = host.name, host.kernel.host
        filesystems = self._filesystems.setdefault(node, {})
        layers = namespace.points
        tops = {
            each.point: (
                layers[each.point],
                each.references,
                each.filesystem,
                each.filesystem.health,
            )
            for each in namespace.mounts
            if each.parent and each.root not in each.children
        }
        before, self._tops[node] = self._tops.get(node, {}), tops
        gone = [(path, (0, 0, *old[2:])) for path, old in before.items() if path not in tops]
        changed = [(path, new) for path, new in tops.items() if before.get(path) != new]
        for path, (count, references, filesystem, health) in gone + changed:
            self._record(
                MountChange(node, path, count, references, health.value, filesystem.volume)
            )
            if filesystem.volume:
                filesystems[filesystem] = None
        self._count_references(node, filesystems)

    def _count_references(self, node: str, filesystems: dict[Filesystem, None]) -> None:
        counts: dict[str, int] = {}
        for filesystem in list(filesystems):
            counts[filesystem.volume] = counts.get(filesystem.volume, 0) + len(filesystem.mounts)
            if not filesystem.mounts:
                del filesystems[filesystem]
        before, self._references[node] = self._references.get(node, {}), counts
        for volume, count in counts.items():
            if before.get(volume) != count:
                self._record(ReferencesChange(node, volume, count))

    def _attachment_changed(self, store: Store, node: str, attached: bool, why: Causes) -> None:
        self._record(AttachmentChange(node, store.name, attached))

    def _object_changed(self, old: ApiObject | None, new: ApiObject | None) -> None:
        item = new or old
        if isinstance(item, VolumeAttachment) and not (
            old and new and old.deleting == new.deleting
        ):
            request = "" if new is None else "detach" if new.deleting else "attach"
            self._record(RequestChange(item.node, item.volume, request))
        elif isinstance(old, Node) and isinstance(new, Node):
            before, after = set(old.volumes_in_use), set(new.volumes_in_use)
            for in_use, names in ((True, after - before), (False, before - after)):
                for volume in volume_names(self._cluster, names) if names else ():
                    self._record(InUseChange(new.name, volume, in_use))
