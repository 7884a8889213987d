"""The attach/detach controller's desired and actual state. Both live only in memory."""

from collections.abc import Callable, Hashable

from attrs import define, field

from volsim_models.api.component import Component
from volsim_models.api.csi_driver import CsiDriver, as_declared
from volsim_models.api.ephemeral import may_use
from volsim_models.api.migration import migrated, migrated_modes
from volsim_models.api.objects import Claim, Key, Node, PersistentVolume, Pod, is_pod_terminated
from volsim_models.api.specs import (
    AttachableSource,
    ClaimSource,
    CloudDiskSource,
    CsiSource,
    Source,
    name_for,
)
from volsim_models.backend.cloud import Cloud
from volsim_models.core.causes.attachments import TakenAsDetached
from volsim_models.core.lifecycles import ATTACHMENT, Machine
from volsim_models.core.notes import Tracking
from volsim_models.core.protocol import MINUTE, Timer, phase
from volsim_models.core.releases import Change, Release
from volsim_models.core.topics import Topic

POPULATOR_PERIOD = MINUTE

AttachmentKey = tuple[str, str]  # a node and a volume


@define(eq=False)
class Attachment:
    machine: Machine
    mounted_by_node: bool = True  # until the node's next status says otherwise
    detach_requested_at: int | None = None
    timer: Timer | None = None

    @property
    def confirmed(self) -> bool:
        return self.machine.state == "attached"

    def forget_detach_request(self) -> None:
        if self.timer:
            self.timer.cancel()
        self.detach_requested_at = self.timer = None


@define(eq=False)
class VolumeToAttach:
    """The pods that want one volume on one node."""

    read_only: bool
    pods: dict[str, Pod] = field(factory=dict)
    multi_attach_reported: bool = False


@define(eq=False)
class Volume:
    name: str
    source: AttachableSource
    multi_attach: bool = False
    has_spec: bool = True  # an actual entry that was rebuilt from a node's status has only a name
    desired: dict[str, VolumeToAttach] = field(factory=dict)  # by node
    actual: dict[str, Attachment] = field(factory=dict)  # attached or uncertain, by node

    @property
    def unique_name(self) -> str:
        return self.source.unique_name

    def describe(self, preposition: str, node: str) -> str:
        """An attach is "from" a node, and goes by the desired state. A detach is "on" it."""
        name = self.name if self.has_spec or preposition == "from" else "nil"
        names = f'"{name}" (UniqueName: "{self.unique_name}")'
        return f'for volume {names} {preposition} node "{node}"'


class Attachments:
    def __init__(
        self,
        component: Component,
        cloud: Cloud,
        tracking: Tracking[AttachmentKey],
        changed: Callable[[str], None],
    ) -> None:
        """`changed` is told the unique name of each volume that needs another look."""
        self._component, self._cloud, self._changed = component, cloud, changed
        self._tracking, self._started = tracking, component.actor.now
        self._has_driver_changed = False
        self._first_pass: int | None = None  # of the populator
        self.volumes: dict[str, Volume] = {}
        self.on_node: dict[str, dict[str, Volume]] = {}  # of the actual state
        self.listed: dict[str, set[str]] = {}  # what each node's volumesAttached should be
        self.stale_nodes: set[str] = set()  # where it may be something else
        self._of_pod: dict[str, dict[Volume, Key | None]] = {}  # each with its claim
        self._unresolved: dict[Key, dict[str, Pod]] = {}  # pods, by the claim that is not bound
        self._managed: set[str] = set()
        client = component.client
        self._claims, self._pvs = client.informer(Claim), client.informer(PersistentVolume)
        self._pods = client.informer(Pod)

    def digest(self) -> Hashable:
        """What counts as a change here, for telling when a run has come to rest."""
        volumes = self.volumes.values()
        return tuple(
            (v.name, node, a.machine.state) for v in volumes for node, a in v.actual.items()
        )

    def follow_pods(self) -> None:
        self._pods.subscribe(self._pod_changed)
        self._component.client.informer(CsiDriver).subscribe(self._driver_changed)
        self._claims.subscribe(lambda _, claim: self._resolve(claim.key if claim else None))
        self._pvs.subscribe(lambda _, volume: self._resolve(volume.claim if volume else None))

    def manage(self, node: str) -> None:
        """addNodeToDswp. A deleted node stays managed while pods want volumes on it."""
        if node not in self._managed:
            self._managed.add(node)
            for pod in self._pods.on_node(node):
                if self._is_followed(pod):
                    self._process_pod_volumes(pod)

    def volume_for(self, name: str, source: Source, modes: tuple[str, ...]) -> Volume | None:
        """The entry for a volume, unless it is of a kind that is not attached."""
        modes = migrated_modes(source, modes, self._component.release)
        source = migrated(source, self._component.release)
        if isinstance(source, CsiSource):
            if not self.is_attachable(source):
                return None
        elif not isinstance(source, CloudDiskSource):
            return None
        name = self._cloud.known_as(source, name)
        if not (volume := self.volumes.get(source.unique_name)):
            volume = self.volumes[source.unique_name] = Volume(name, source)
        volume.multi_attach = any(mode.endswith("Many") for mode in modes) or not modes
        return volume

    def is_attachable(self, source: Source) -> bool:
        """IsAttachableVolume, of a volume that the controller has or a CSI volume."""
        if not isinstance(source, CsiSource):
            return True
        api = self._component.client.server
        return not source.inline and as_declared(api, self._cloud.drivers[source.driver]).attach

    def volume_named(self, unique_name: str) -> Volume:
        """SplitUniqueName."""
        store = self._cloud.stores[unique_name]
        assert isinstance(store.source, AttachableSource)
        return self.volumes.setdefault(
            unique_name, Volume(store.name, store.source, has_spec=False)
        )

    # The desired state

    def _pod_changed(self, old: Pod | None, new: Pod | None) -> None:
        wanted = new if new and _wants_volumes(new) else None
        if old and not (wanted and wanted.uid == old.uid):
            self._remove_pod(old, keeps_unresolved=True)
            if old.uid in self._of_pod:
                self._at_next_pass(lambda: self._remove_unless_followed(old))
        # podUpdate looks again at each change, but finds more only if a CSIDriver has changed.
        if wanted and (wanted.uid not in self._of_pod or self._has_driver_changed):
            self._process_pod_volumes(wanted)

    def _driver_changed(self, old: CsiDriver | None, new: CsiDriver | None) -> None:
        if self._component.actor.now > self._started:
            self._has_driver_changed = True
            self._at_next_pass(self._populate_again)

    def _at_next_pass(self, work: Callable[[], None]) -> None:
        """Leaves work to the populator's loop. Before time 0, that may have begun at any time."""
        actor = self._component.actor
        if self._first_pass is None:
            spread = phase(0, POPULATOR_PERIOD)
            self._first_pass = self._started or actor.choose("populator", "phase", spread)
        actor.after(POPULATOR_PERIOD - (actor.now - self._first_pass) % POPULATOR_PERIOD, work)

    def _remove_unless_followed(self, pod: Pod) -> None:
        """findAndRemoveDeletedPods, which also drops a pod that has ended."""
        if not self._is_followed(pod):
            self._remove_pod(pod)

    def _populate_again(self) -> None:
        """The populator's loop, which follows a volume that is attachable no longer, or anew."""
        for pod in list(filter(self._is_followed, self._pods.all())):
            self._remove_pod(pod, keeps_unresolved=True)
            self._process_pod_volumes(pod)

    def _process_pod_volumes(self, pod: Pod) -> None:
        """ProcessPodVolumes."""
        volumes = self._of_pod.setdefault(pod.uid, {})
        if pod.node not in self._managed:
            return
        for name, source in pod.spec.all_volumes.items():
            read_only, key = getattr(source, "read_only", False), None
            if not isinstance(source, ClaimSource):
                volume = self.volume_for(name_for(source, name), source, ())
            elif pv := self._bound_volume(pod, key := (pod.namespace, source.claim)):
                volume = self.volume_for(pv.name, pv.source, pv.access_modes)
                read_only = _attaches_read_only(pv, read_only, self._component.release)
            else:
                self._unresolved.setdefault(key, {})[pod.uid] = pod
                continue
            if volume and volume not in volumes:
                volumes[volume] = key
                volume.desired.setdefault(pod.node, VolumeToAttach(read_only)).pods[pod.uid] = pod
                self._changed(volume.unique_name)

    def _bound_volume(self, pod: Pod, key: Key) -> PersistentVolume | None:
        claim = self._claims.find(key)
        is_usable = claim and claim.phase == "Bound" and may_use(pod, claim)
        return self._pvs.find(("", claim.volume)) if claim and is_usable else None

    def _resolve(self, claim: Key | None) -> None:
        if claim:
            for pod in self._unresolved.pop(claim, {}).values():
                if self._is_followed(pod):
                    self._process_pod_volumes(pod)

    def _is_followed(self, pod: Pod) -> bool:
        latest = self._pods.find(pod.key)
        is_live = latest and latest.uid == pod.uid and _wants_volumes(latest)
        return bool(is_live) and pod.uid in self._of_pod

    def _remove_pod(self, pod: Pod, keeps_unresolved: bool = False) -> None:
        """ProcessPodVolumes passes over a volume whose claim no longer leads to it."""
        for volume, claim in self._of_pod.pop(pod.uid, {}).items():
            if keeps_unresolved and claim and not self._bound_volume(pod, claim):
                self._of_pod.setdefault(pod.uid, {})[volume] = claim
                continue
            del volume.desired[pod.node].pods[pod.uid]
            if not volume.desired[pod.node].pods:
                del volume.desired[pod.node]
            self._changed(volume.unique_name)

    # The actual state

    def process_volumes_in_use(self, node: Node) -> None:
        """processVolumesInUse."""
        in_use = set(node.volumes_in_use)
        for name, volume in self.on_node.get(node.name, {}).items():
            attachment = volume.actual[node.name]
            if attachment.mounted_by_node != (name in in_use):
                attachment.mounted_by_node = name in in_use
                self._changed(name)

    def mark(self, volume: Volume, node: str, event: str) -> None:
        """MarkVolumeAsAttached, MarkVolumeAsUncertain and MarkVolumeAsDetached."""
        if node not in volume.actual:
            if event == "detached":
                return
            machine = Machine(self._component.actor, ATTACHMENT, node, volume.name)
            volume.actual[node] = Attachment(machine)
            self.on_node.setdefault(node, {})[volume.unique_name] = volume
        volume.actual[node].machine.fire(event)
        if event == "detached":
            volume.actual.pop(node).forget_detach_request()
            del self.on_node[node][volume.unique_name]
            self._tracking.drop((node, volume.name), TakenAsDetached(volume.name))
        else:
            self._tracking.adopt((node, volume.name))
        self.report(volume, node, event == "attached")
        self._changed(volume.unique_name)

    def report(self, volume: Volume, node: str, listed: bool) -> None:
        """AddVolumeToReportAsAttached and RemoveVolumeFromReportAsAttached."""
        names = self.listed.setdefault(node, set())
        if listed:
            self._component.notes.write(Topic.UNLISTED, node, volume.name)
        if listed != (volume.unique_name in names):
            names ^= {volume.unique_name}
            self.stale_nodes.add(node)
            self._changed(volume.unique_name)


def _wants_volumes(pod: Pod) -> bool:
    return bool(pod.node) and not is_pod_terminated(pod, pod.status)


def _attaches_read_only(volume: PersistentVolume, is_asked_by_pod: bool, release: Release) -> bool:
    """For CSI only the PV's own `readOnly` counts, which a provisioner sets for ReadOnlyMany.

    For an in-tree plugin only the pod's does (getVolumeSource).
    """
    is_for_readers = volume.access_modes == ("ReadOnlyMany",)
    if isinstance(volume.source, CsiSource):
        return volume.source.read_only or (is_for_readers and bool(volume.provisioned_by))
    if Change.CLOUD_DISKS_MIGRATED not in release:
        return is_asked_by_pod
    return is_asked_by_pod or is_for_readers or getattr(volume.source, "read_only", False)
