"""The attach/detach controller: its two caches, and the reconciler that compares them."""

from attrs import define, field

from volsim_models.component import Component
from volsim_models.control.api import ApiError
from volsim_models.control.csi_attacher import CsiAttacher
from volsim_models.errors import Cause, Causes, Failure
from volsim_models.lifecycles import ATTACHMENT, Machine
from volsim_models.loops import Loop
from volsim_models.objects import Claim, Key, Node, PersistentVolume, Pod, is_pod_terminated
from volsim_models.operations import Operation, OperationKey, PendingOperations
from volsim_models.protocol import MILLISECOND, MINUTE, Pause, Steps, Timer
from volsim_models.releases import Change
from volsim_models.specs import CsiSource, DriverSpec
from volsim_models.storage.driver import unique_name

PERIOD = 100 * MILLISECOND
MAX_WAIT_FOR_UNMOUNT = 6 * MINUTE


@define(eq=False)
class Attachment:
    machine: Machine
    mounted_by_node: bool = True  # until the node's next status says otherwise
    detach_requested_at: int | None = None
    timer: Timer | None = None

    def forget_detach_request(self) -> None:
        if self.timer:
            self.timer.cancel()
        self.detach_requested_at = self.timer = None


@define(eq=False)
class Volume:
    name: str
    unique_name: str
    source: CsiSource
    multi_attach: bool
    desired: dict[str, dict[str, Pod]] = field(factory=dict)  # by node, then UID
    actual: dict[str, Attachment] = field(factory=dict)  # attached or uncertain, by node

    def key(self, node: str) -> OperationKey:
        return OperationKey(self.unique_name, "", node if self.multi_attach else "")

    def describe(self, preposition: str, node: str) -> str:
        names = f'"{self.name}" (UniqueName: "{self.unique_name}")'
        return f'for volume {names} {preposition} node "{node}"'


class AttachDetachController:
    def __init__(self, component: Component, drivers: dict[str, DriverSpec]) -> None:
        self._component, self._drivers = component, drivers
        self._attacher = CsiAttacher(component)
        self.volumes: dict[str, Volume] = {}
        self._of_pod: dict[str, list[Volume]] = {}
        self._on_node: dict[str, dict[str, Volume]] = {}
        self._unresolved: dict[Key, dict[str, Pod]] = {}  # pods, by the claim that is not bound
        self._listed: dict[str, set[str]] = {}  # what each node's volumesAttached should be
        self._stale_nodes: set[str] = set()
        self._loop = Loop(component.actor, "reconciler", PERIOD, 60, self.volumes.keys)
        self._operations = PendingOperations(component, self._loop.mark)
        client = component.client
        self._claims, self._pvs = client.informer(Claim), client.informer(PersistentVolume)
        client.informer(Pod).subscribe(self._pod_changed)
        client.informer(Node).subscribe(self._process_volumes_in_use)
        self._claims.subscribe(lambda _, claim: self._resolve(claim.key if claim else None))
        self._pvs.subscribe(lambda _, volume: self._resolve(volume.claim if volume else None))
        component.actor.start("reconciler", self._reconcile())

    # The desired state

    def _pod_changed(self, old: Pod | None, new: Pod | None) -> None:
        wanted = new if new and new.node and not is_pod_terminated(new, new.status) else None
        if old and not (wanted and wanted.uid == old.uid):
            self._remove_pod(old)
        if wanted and wanted.uid not in self._of_pod:
            self._process_pod_volumes(wanted)

    def _process_pod_volumes(self, pod: Pod) -> None:
        """ProcessPodVolumes."""
        volumes = self._of_pod.setdefault(pod.uid, [])
        for name in pod.spec.claims:
            claim = self._claims.find((pod.namespace, name))
            pv = self._pvs.find(("", claim.volume)) if claim and claim.phase == "Bound" else None
            if pv is None:
                self._unresolved.setdefault((pod.namespace, name), {})[pod.uid] = pod
            elif (volume := self._attachable(pv)) and volume not in volumes:
                volumes.append(volume)
                volume.desired.setdefault(pod.node, {})[pod.uid] = pod
                self._loop.mark(volume.unique_name)

    def _attachable(self, pv: PersistentVolume) -> Volume | None:
        source = pv.source
        if not isinstance(source, CsiSource) or not self._drivers[source.driver].attach:
            return None
        name = unique_name(source)
        if name not in self.volumes:
            many = any(mode.endswith("Many") for mode in pv.access_modes) or not pv.access_modes
            self.volumes[name] = Volume(pv.name, name, source, many)
        return self.volumes[name]

    def _resolve(self, claim: Key | None) -> None:
        for pod in self._unresolved.pop(claim, {}).values() if claim else ():
            if pod.uid in self._of_pod:
                self._process_pod_volumes(pod)

    def _remove_pod(self, pod: Pod) -> None:
        for volume in self._of_pod.pop(pod.uid, ()):
            del volume.desired[pod.node][pod.uid]
            if not volume.desired[pod.node]:
                del volume.desired[pod.node]
            self._loop.mark(volume.unique_name)

    # The actual state

    def _process_volumes_in_use(self, old: Node | None, node: Node | None) -> None:
        """processVolumesInUse."""
        if node:
            in_use = set(node.volumes_in_use)
            for name, volume in self._on_node.get(node.name, {}).items():
                if volume.actual[node.name].mounted_by_node != (name in in_use):
                    volume.actual[node.name].mounted_by_node = name in in_use
                    self._loop.mark(name)

    def _mark(self, volume: Volume, node: str, event: str) -> None:
        if node not in volume.actual:
            machine = Machine(self._component.actor, ATTACHMENT, node, volume.name)
            volume.actual[node] = Attachment(machine)
            self._on_node.setdefault(node, {})[volume.unique_name] = volume
        volume.actual[node].machine.fire(event)
        if event == "detached":
            volume.actual.pop(node).forget_detach_request()
            del self._on_node[node][volume.unique_name]
        self._list(volume, node, event == "attached")

    def _list(self, volume: Volume, node: str, listed: bool) -> None:
        """AddVolumeToReportAsAttached and RemoveVolumeFromReportAsAttached."""
        names = self._listed.setdefault(node, set())
        if listed != (volume.unique_name in names):
            names ^= {volume.unique_name}
            self._stale_nodes.add(node)
            self._loop.mark(volume.unique_name)

    def _update_node_status(self, node: str) -> Steps[bool]:
        """UpdateNodeStatusForNode."""
        if node in self._stale_nodes:
            self._stale_nodes.remove(node)
            names = tuple(sorted(self._listed[node]))
            try:
                yield from self._component.client.patch(Node(name=node), volumes_attached=names)
            except ApiError:
                self._stale_nodes.add(node)
                return False
        return True

    # The reconciler

    def _reconcile(self) -> Steps[None]:
        """reconcile: detaches first, then attaches, then the nodes' statuses."""
        while True:
            volumes = [self.volumes[name] for name in (yield from self._loop.next_pass())]
            unwanted = [(v, node) for v in volumes for node in v.actual if node not in v.desired]
            for volume, node in unwanted:
                yield from self.detach_unwanted_volume(volume, node)
            for volume in volumes:
                for node in list(volume.desired):
                    self.attach_desired_volume(volume, node)
            for node in sorted(self._stale_nodes):
                yield from self._update_node_status(node)

    def detach_unwanted_volume(self, volume: Volume, node: str) -> Steps[None]:
        """The controller's half of the handshake: unlist the volume, then look at the node."""
        component, key, goal = self._component, volume.key(node), ("detach", node, volume.name)
        if Change.BACKOFF_BEFORE_UNLISTING in component.release:
            if not self._operations.is_safe_to_retry(key, "DetachVolume"):
                return
        elif self._operations.is_operation_pending(key):
            return
        if not (attachment := volume.actual.get(node)):
            return
        expired = self._has_waited_for_unmount(volume, attachment)
        forced = expired and Change.FORCE_DETACH_ONLY_UNHEALTHY not in component.release
        in_use = Cause(
            f"{node} reports it in use",
            "in-use",
            ("volume", volume.name),
            ("release", node, volume.name),
        )
        if attachment.mounted_by_node and not forced:
            component.waits.block(goal, (in_use,))
            return
        self._list(volume, node, False)
        if not (yield from self._update_node_status(node)):
            return
        why: Causes = ()
        if attachment.mounted_by_node:
            text = "the controller forced the detach, having waited 6 minutes for an unmount"
            why = (Cause(text, "forced-detach", ("attachment", volume.name)), in_use)
        detach = Operation(
            "DetachVolume",
            key,
            goal,
            volume.name,
            lambda: self._detach(volume, node, not expired, why),
        )
        if node in volume.actual and self._operations.run(detach):
            text = f"attacherDetacher.DetachVolume started {volume.describe('on', node)}"
            if why:
                unsafe = "This volume is not safe to detach, but maxWaitForUnmountDuration 6m0s"
                component.log.warning(f"{text} {unsafe} expired, force detaching", why)
            else:
                component.log.info(text)

    def attach_desired_volume(self, volume: Volume, node: str) -> None:
        """attachDesiredVolumes."""
        key, attachment = volume.key(node), volume.actual.get(node)
        if self._operations.is_operation_pending(key):
            return
        if attachment and attachment.machine.state == "attached":
            attachment.forget_detach_request()
            return
        goal, pods = ("attach", node, volume.name), list(volume.desired[node].values())
        attach = Operation(
            "AttachVolume", key, goal, volume.name, lambda: self._attach(volume, node, pods)
        )
        if self._operations.run(attach):
            described = volume.describe("from", node)
            self._component.log.info(f"attacherDetacher.AttachVolume started {described}")

    def _has_waited_for_unmount(self, volume: Volume, attachment: Attachment) -> bool:
        """SetDetachRequestTime."""
        actor = self._component.actor
        if attachment.detach_requested_at is None:
            attachment.detach_requested_at = actor.now
            look_again = self._loop.mark
            attachment.timer = actor.after(
                MAX_WAIT_FOR_UNMOUNT, lambda: look_again(volume.unique_name)
            )
        return actor.now - attachment.detach_requested_at > MAX_WAIT_FOR_UNMOUNT

    # The operations

    def _attach(self, volume: Volume, node: str, pods: list[Pod]) -> Steps[None]:
        """GenerateAttachVolumeFunc."""
        log = self._component.log
        try:
            yield from self._attacher.attach(volume.name, volume.source, node)
        except Failure as error:
            self._mark(volume, node, "attach failed")
            for pod in pods:
                text = f'AttachVolume.Attach failed for volume "{volume.name}" : {error}'
                log.warning_event(pod, "FailedAttachVolume", text, error.causes)
            text = f"AttachVolume.Attach failed {volume.describe('from', node)} "
            raise error.within(text, Cause("AttachVolume fails")) from None
        for pod in pods:
            text = f'AttachVolume.Attach succeeded for volume "{volume.name}" '
            log.event(pod, "SuccessfulAttachVolume", text)
        yield Pause("MarkVolumeAsAttached")
        self._mark(volume, node, "attached")

    def _detach(self, volume: Volume, node: str, verify: bool, why: Causes) -> Steps[None]:
        """GenerateDetachVolumeFunc."""
        described = volume.describe("on", node)
        try:
            if verify:
                yield from self.verify_volume_is_safe_to_detach(volume, node)
            self._component.waits.block(("detaching", node, volume.name), why)
            yield from self._attacher.detach(volume.name, volume.source, node)
        except Failure as error:
            if Change.FAILED_DETACH_UNCERTAIN in self._component.release:
                self._mark(volume, node, "detach failed")
            else:
                self._list(volume, node, True)
            text = f"DetachVolume.Detach failed {described} "
            raise error.within(text, Cause("DetachVolume fails")) from None
        self._component.log.info(f"DetachVolume.Detach succeeded {described}")
        yield Pause("MarkVolumeAsDetached")
        self._mark(volume, node, "detached")

    def verify_volume_is_safe_to_detach(self, volume: Volume, name: str) -> Steps[None]:
        """verifyVolumeIsSafeToDetach, which reads the node from the API server itself."""
        node = yield from self._component.client.get(Node, ("", name))
        if volume.unique_name in node.volumes_in_use:
            cause = Cause(f"{name} reports it in use", "in-use", (), ("release", name, volume.name))
            text = "volume is still in use by node, according to Node status"
            raise Failure(f"DetachVolume failed {volume.describe('on', name)} : {text}", cause)
