"""The attach/detach controller's reconciler, and the operations that it starts."""

from volsim_models.api.component import Component
from volsim_models.api.objects import Node, PersistentVolume, Pod, VolumeAttachment
from volsim_models.api.placement import OUT_OF_SERVICE
from volsim_models.api.server import ApiError, NotFoundError
from volsim_models.api.specs import CsiSource
from volsim_models.backend.cloud import Cloud
from volsim_models.controllers.attachdetach.cache import (
    Attachment,
    AttachmentKey,
    Attachments,
    Volume,
    VolumeToAttach,
)
from volsim_models.controllers.attachdetach.cloud_attacher import CloudDiskAttacher
from volsim_models.core.causes.attachments import (
    AttachmentNotRecovered,
    AttachmentPassedOver,
    DetachedAsUnused,
    DetachedFromDeletedNode,
    FailedAttachForgotten,
    ForcedAfterTimeout,
    ForcedByTaint,
    ListedAfterFailedDetach,
    ListedOnlyInCache,
    MultiAttach,
    NodeListDropped,
    NodeUpdateLost,
    NoLongerAttachable,
    NoSpecToVerify,
    ReportedInUse,
    TakenAsAttached,
    UnlistedInBackoff,
    UnlistedWithoutDetach,
    WantedElsewhere,
)
from volsim_models.core.causes.base import Cause, Causes
from volsim_models.core.causes.volume_manager import OperationFails
from volsim_models.core.errors import Failure
from volsim_models.core.extension import helper, overridable
from volsim_models.core.goals import Attach, Detach
from volsim_models.core.loops import Loop
from volsim_models.core.notes import Tracking
from volsim_models.core.protocol import (
    MILLISECOND,
    MINUTE,
    Pause,
    Purpose,
    Steps,
    whole_milliseconds,
)
from volsim_models.core.releases import Change
from volsim_models.core.topics import Topic
from volsim_models.volume.csi_attacher import CsiAttacher
from volsim_models.volume.pending_operations import Operation, OperationKey, PendingOperations

PERIOD = 100 * MILLISECOND
VERIFY_PERIOD = MINUTE
MAX_WAIT_FOR_UNMOUNT = 6 * MINUTE


class AttachDetachController:
    """The attach/detach controller. It has `operations` and `client`."""

    def __init__(
        self,
        component: Component,
        cloud: Cloud,
        tracking: Tracking[AttachmentKey],
        forces_on_timeout: bool,
    ) -> None:
        self._component, self._release, self._notes = component, component.release, component.notes
        self._tracking, self._started = tracking, component.actor.now
        self._forces = forces_on_timeout or Change.FORCE_DETACH_OPTIONAL not in self._release
        self._read_only: dict[AttachmentKey, bool] = {}  # of the latest attach operation
        self._csi, self._in_tree = CsiAttacher(component), CloudDiskAttacher(cloud)
        actor, client = component.actor, component.client
        self.state = state = Attachments(
            component, cloud, tracking, lambda name: self._loop.mark(name)
        )
        self._loop: Loop[str] = Loop(actor, "reconciler", PERIOD, 60, state.volumes.keys)
        self._verify = Loop(actor, "syncStates", VERIFY_PERIOD, 55_000, state.volumes.keys)
        self.operations = self._release.patched(PendingOperations)(component, self._loop.mark)
        self.client, self._nodes = client, client.informer(Node)
        self._nodes.subscribe(self._node_changed)
        if actor.now:
            component.log.info("Starting attach detach controller")
        self.populate_actual_state_of_world()
        for key, stop in list(tracking.lost.items()):
            tracking.drop(key, stop, self._why_not_recovered(*key))
        state.follow_pods()
        for name, volume in state.volumes.items():  # populateDesiredStateOfWorld
            volume.has_spec |= any(node in volume.actual for node in volume.desired)
            self._verify.mark(name)
        client.informer(VolumeAttachment).subscribe(self._attachment_changed)
        actor.start("reconciler", self._reconcile())
        actor.start("syncStates", self._sync_states())

    @overridable("populateActualStateOfWorld")
    def populate_actual_state_of_world(self) -> None:
        """With processVolumeAttachments. Every clock starts over."""
        state, client = self.state, self._component.client
        for node in self._nodes.all():
            for name in node.volumes_attached:
                state.mark(state.volume_named(name), node.name, "attached")
            state.process_volumes_in_use(node)
        if Change.ATTACHMENTS_RECOVERED in self._release:
            for found in client.informer(VolumeAttachment).all():
                pv = client.informer(PersistentVolume).find(("", found.volume))
                volume = pv and state.volume_for(pv.name, pv.source, pv.access_modes)
                if volume and found.node not in volume.actual:
                    volume.has_spec = True
                    state.mark(volume, found.node, "found")

    def _why_not_recovered(self, node: str, volume: str) -> Cause:
        if Change.ATTACHMENTS_RECOVERED in self._release:
            for found in self.client.informer(VolumeAttachment).all():
                is_it = (found.node, found.volume) == (node, volume)
                if is_it and not self.state.is_attachable(found.source):
                    return AttachmentPassedOver(volume)
        return AttachmentNotRecovered(volume)

    def disk_changed(self, unique_name: str) -> None:
        """The next verification may get another answer for this volume."""
        if unique_name in self.state.volumes:
            self._verify.mark(unique_name)

    def _attachment_changed(
        self, old: VolumeAttachment | None, new: VolumeAttachment | None
    ) -> None:
        if old and old.attached and not (new and new.attached):
            volume = self.state.volumes.get(old.source.unique_name)
            if volume and (volume.desired or not old.deleting or self._is_listed(volume, old.node)):
                self.disk_changed(volume.unique_name)

    def _is_listed(self, volume: Volume, node: str) -> bool:
        return volume.unique_name in self.state.listed.get(node, ())

    def _node_changed(self, old: Node | None, new: Node | None) -> None:
        """nodeAdd, nodeUpdate and nodeDelete."""
        node, state = new or old, self.state
        assert node
        state.manage(node.name)
        state.process_volumes_in_use(node)
        if new and not old and node.name in state.listed:
            state.stale_nodes.add(node.name)
            self._loop.clock.poke()
        if not (old and new and (old.ready, old.taints) == (new.ready, new.taints)):
            for name in state.on_node.get(node.name, ()):
                self._loop.mark(name)

    def _attacher(self, volume: Volume) -> CsiAttacher | CloudDiskAttacher:
        return self._csi if isinstance(volume.source, CsiSource) else self._in_tree

    @helper
    def operation_key(self, volume: Volume, node: str) -> OperationKey:
        """Gives the key under which an attach or a detach is pending."""
        by_node = (
            self.is_multi_attach_allowed(volume) and Change.OPERATIONS_BY_NODE in self._release
        )
        return OperationKey(volume.unique_name, "", node if by_node else "")

    def _update_node_status(self, node: str) -> Steps[ApiError | None]:
        """UpdateNodeStatusForNode, and its error. A missing node is told when it comes back."""
        state = self.state
        if node in state.stale_nodes:
            state.stale_nodes.remove(node)
            at_risk = [] if Change.EVERY_NODE_TOLD in self._release else sorted(state.stale_nodes)
            try:
                yield from self._patch_node_status(node)
            except NotFoundError:
                if Change.MISSING_NODE_TOLD_LATER not in self._release:
                    self._forget_list_of(node)
            except ApiError as error:
                state.stale_nodes.add(node)
                for other in at_risk:
                    self._lose_update(other, NodeUpdateLost(other, node).after(error.causes))
                self._component.actor.after(0, self._loop.clock.poke, Purpose.RETRY)
                return error
        return None

    def _patch_node_status(self, node: str) -> Steps[None]:
        """PatchNodeStatus sends what differs from the cached Node, which may be out of date."""
        listed, cached = self.state.listed[node], self._nodes.find(("", node))
        if not cached or set(cached.volumes_attached) != listed:
            yield from self.client.patch(Node(name=node), volumes_attached=tuple(sorted(listed)))
            return
        stored = yield from self.client.patch(Node(name=node))
        for name in set(cached.volumes_attached).difference(stored.volumes_attached):
            volume = self.state.volumes[name].name
            cause = ListedOnlyInCache(volume).at(self._component.actor.now)
            self._notes.write(Topic.UNLISTED, node, volume, cause)

    def _lose_update(self, node: str, why: Cause) -> None:
        """UpdateNodeStatuses took every node as told, and stopped at the first write to fail."""
        self.state.stale_nodes.discard(node)
        cached = self._nodes.find(("", node))
        for name in self.state.listed[node].difference(cached.volumes_attached if cached else ()):
            self._notes.write(Topic.UNLISTED, node, self.state.volumes[name].name, why)

    def _forget_list_of(self, node: str) -> None:
        """RemoveNodeFromAttachUpdates."""
        removal = self._component.client.server.history.removal_of(Node, ("", node))
        for name in self.state.listed.pop(node):
            volume = self.state.volumes[name].name
            self._notes.write(Topic.UNLISTED, node, volume, NodeListDropped(node).after(removal))
        self.state.stale_nodes.discard(node)

    def _reconcile(self) -> Steps[None]:
        """reconcile: detaches first, then attaches, then the nodes' statuses."""
        while True:
            volumes = [self.state.volumes[name] for name in (yield from self._loop.next_pass())]
            unwanted = [(v, node) for v in volumes for node in v.actual if node not in v.desired]
            for volume, node in unwanted:
                yield from self.detach_unwanted_volume(volume, node)
            for volume in volumes:
                for node in list(volume.desired):
                    self.attach_desired_volume(volume, node)
            for node in sorted(self.state.stale_nodes):
                yield from self._update_node_status(node)

    def _sync_states(self) -> Steps[None]:
        """syncStates: an attachment that its plugin no longer sees is dropped, and made again."""
        while True:
            for name in (yield from self._verify.next_pass()):
                volume = self.state.volumes[name]
                if not volume.has_spec:
                    continue
                for node, attachment in list(volume.actual.items()):
                    if attachment.confirmed and not self.is_attached(volume, node):
                        self.mark_volume_as_detached(volume, node)

    @overridable("VolumesAreAttached")
    def is_attached(self, volume: Volume, node: str) -> bool:
        """Asks the plugin, which for CSI asks the VolumeAttachment and not the back end."""
        needs_none = not self.state.is_attachable(volume.source)
        return needs_none or self._attacher(volume).is_attached(volume.source, node)

    @overridable("reconcile")
    def detach_unwanted_volume(self, volume: Volume, node: str) -> Steps[None]:
        """The controller's half of the handshake: unlist the volume, then look at the node."""
        component = self._component
        key = self.operation_key(volume, node)
        goal = Detach(node, volume.name)
        if Change.BACKOFF_BEFORE_UNLISTING in self._release:
            if not self.operations.is_safe_to_retry(key, "DetachVolume"):
                return
        elif self.operations.is_operation_pending(key):
            return
        if not (attachment := volume.actual.get(node)):
            return
        expired = self._has_waited_for_unmount(volume, attachment) and self._forces
        status = self._nodes.find(("", node))
        tainted = bool(status and status.has_taint(OUT_OF_SERVICE))
        tainted &= Change.OUT_OF_SERVICE_TAINT in self._release
        spared = Change.FORCE_DETACH_ONLY_UNHEALTHY in self._release and self.node_is_healthy(node)
        in_use = ReportedInUse(node, volume.name)
        if self.is_mounted_by_node(volume, node) and not (tainted or (expired and not spared)):
            component.waits.block(goal, (in_use,))
            return
        self.state.report(volume, node, False)
        if error := (yield from self._update_node_status(node)):
            self._put_off_detach(volume, node, attachment, error)
            return
        why: Causes = ()
        if attachment.mounted_by_node and (tainted or expired):
            forced = (
                self._why_forced(volume, status) if tainted else ForcedAfterTimeout(volume.name)
            )
            why = forced, in_use
        verify = not (expired or tainted)
        detach = Operation(
            "DetachVolume", key, goal, volume.name, lambda: self._detach(volume, node, verify, why)
        )
        if node in volume.actual and self.operations.run(detach):
            text = f"attacherDetacher.DetachVolume started {volume.describe('on', node)}"
            if why and not tainted:
                unsafe = "This volume is not safe to detach, but maxWaitForUnmountDuration 6m0s"
                component.log.warning(f"{text} {unsafe} expired, force detaching", why)
            else:
                component.log.info(text)
        elif failure := component.waits.last_failure(goal):
            unlisted = UnlistedInBackoff(volume.name).after(failure)
            self._notes.write(Topic.UNLISTED, node, volume.name, unlisted)

    def _put_off_detach(
        self, volume: Volume, node: str, attachment: Attachment, error: ApiError
    ) -> None:
        """The node's status could not be written, so the detach is left to the next pass."""
        if Change.SKIPPED_DETACH_RELISTED in self._release:
            self.state.report(volume, node, attachment.confirmed)
        else:
            unlisted = UnlistedWithoutDetach(volume.name).after(error.causes)
            self._notes.write(Topic.UNLISTED, node, volume.name, unlisted)
            self._loop.mark(volume.unique_name)

    def _why_forced(self, volume: Volume, node: Node | None) -> Cause:
        """The detach is forced, since the node has the out-of-service taint."""
        assert node
        taint = next(each for each in node.taints if each.key == OUT_OF_SERVICE)
        since = self._component.client.server.history.tainted_at(node, taint)
        return ForcedByTaint(volume.name).at(since)

    @overridable("attachDesiredVolumes")
    def attach_desired_volume(self, volume: Volume, node: str) -> None:
        """Only a confirmed attachment elsewhere stands in the way."""
        key = self.operation_key(volume, node)
        attachment = volume.actual.get(node)
        wanted = volume.desired[node]
        if self.operations.is_operation_pending(key):
            return
        if attachment and attachment.confirmed:
            attachment.forget_detach_request()
            waits = self._component.waits
            waits.guard(Detach(node, volume.name), lambda: _why_wanted(volume, node))
            waits.guard(Attach(node, volume.name), lambda: self._why_trusted(volume, node))
            return
        others = [name for name, each in volume.actual.items() if each.confirmed]
        if others and not self.is_multi_attach_allowed(volume):
            self._report_multi_attach_error(volume, node, wanted, others)
            return
        goal, pods = Attach(node, volume.name), list(wanted.pods.values())
        attach = Operation(
            "AttachVolume", key, goal, volume.name, lambda: self._attach(volume, node, wanted, pods)
        )
        if self.operations.run(attach):
            described = volume.describe("from", node)
            self._component.log.info(f"attacherDetacher.AttachVolume started {described}")

    @overridable("MountedByNode")
    def is_mounted_by_node(self, volume: Volume, node: str) -> bool:
        """What the last status that the controller saw says of the volume's use."""
        return volume.actual[node].mounted_by_node

    @overridable("nodeIsHealthy")
    def node_is_healthy(self, node: str) -> bool:
        status = self._nodes.find(("", node))
        return bool(status and status.ready)

    @overridable("IsMultiAttachAllowed")
    def is_multi_attach_allowed(self, volume: Volume) -> bool:
        return volume.multi_attach

    @overridable("MarkVolumeAsUncertain")
    def mark_volume_as_uncertain(self, volume: Volume, node: str) -> None:
        """After a failed attach, which may have worked and so must be undone."""
        self.state.mark(volume, node, "attach failed")

    @overridable("MarkVolumeAsAttached")
    def mark_volume_as_attached(self, volume: Volume, node: str) -> None:
        """Enters the attachment into the actual state, and lists it in the node's status."""
        if self.attachment_state(volume, node) == "attached":
            self.state.report(volume, node, True)
        else:
            self.state.mark(volume, node, "attached")

    @overridable("MarkVolumeAsDetached")
    def mark_volume_as_detached(self, volume: Volume, node: str) -> None:
        """Takes the attachment out of the actual state, and out of the node's status."""
        self.state.mark(volume, node, "detached")

    @overridable("Attach")
    def attach(self, volume: Volume, node: str) -> Steps[None]:
        """Has the plugin attach it. For CSI that makes a VolumeAttachment, and waits."""
        read_only = self._read_only.get((node, volume.name), False)
        yield from self._attacher(volume).attach(volume.name, volume.source, node, read_only)

    @overridable("Detach")
    def detach(self, volume: Volume, node: str) -> Steps[None]:
        """Has the plugin detach it. For CSI that deletes the VolumeAttachment, and waits."""
        yield from self._attacher(volume).detach(volume.name, volume.source, node)

    @helper
    def attachment_state(self, volume: Volume, node: str) -> str:
        """GetAttachState: "attached", "uncertain" or "detached"."""
        return volume.actual[node].machine.state if node in volume.actual else "detached"

    @helper
    def is_desired(self, volume: Volume, node: str) -> bool:
        """Says whether a pod on that node wants the volume."""
        return node in volume.desired

    @helper
    def look_again(self, volume: Volume, after: int = 0) -> None:
        """A pass visits only the volumes that changed. A guard that waits for a time asks here."""
        delay = whole_milliseconds(after)
        self._component.actor.after(delay, lambda: self._loop.mark(volume.unique_name))

    def _why_trusted(self, volume: Volume, node: str) -> list[Causes]:
        """Why a kubelet waits for a volume that the controller takes to be attached."""
        if not ((attachment := volume.actual.get(node)) and attachment.confirmed):
            return []
        idle = TakenAsAttached(volume.name)
        if unlisted := self._notes.read(Topic.UNLISTED, node, volume.name):
            return [(idle, *unlisted)]
        if volume.has_spec or self._attacher(volume).is_attached(volume.source, node):
            return []
        why = self._notes.read(Topic.LISTED, node, volume.name)
        why = why or self._notes.read(Topic.NOT_ATTACHED, node, volume.name)
        return [(idle, NoSpecToVerify(volume.name).at(self._started), *why)]

    def _report_multi_attach_error(
        self, volume: Volume, node: str, wanted: VolumeToAttach, others: list[str]
    ) -> None:
        """reportMultiAttachError, once for each volume and node."""
        log, causes = self._component.log, (MultiAttach(others[0], volume.name),)
        self._component.waits.block(Attach(node, volume.name), causes)
        if wanted.multi_attach_reported:
            return
        wanted.multi_attach_reported = True
        reworded = Change.WAITING_FOR_DETACH in self._release
        prefix = "Waiting for detach" if reworded else "Multi-Attach error"
        elsewhere = [volume.desired[other] for other in others if other in volume.desired]
        users = [pod for each in elsewhere for pod in each.pods.values()]
        for pod in wanted.pods.values():
            text = f'{prefix} for volume "{volume.name}" {_holders(pod, users, reworded)}'
            log.warning_event(pod, "FailedAttachVolume", text, causes)
        held = f"exclusively attached to node {', '.join(others)} and can't be attached to another"
        if users:
            names = ", ".join(f"{pod.namespace}/{pod.name}" for pod in users)
            held = f"used by pods {names} on node {', '.join(others)}"
        log.warning(f"{prefix} {volume.describe('from', node)} Volume is already {held}", causes)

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

    def _attach(
        self, volume: Volume, node: str, wanted: VolumeToAttach, pods: list[Pod]
    ) -> Steps[None]:
        """GenerateAttachVolumeFunc."""
        log = self._component.log
        self._tracking.begin(key := (node, volume.name))
        self._read_only[key] = wanted.read_only
        self._notes.write(Topic.LISTED, *key)
        try:
            yield from self.attach(volume, node)
        except Failure as error:
            self._tracking.end(key)
            volume.has_spec = True
            self.mark_volume_as_uncertain(volume, node)
            if node not in volume.actual:
                forgotten = FailedAttachForgotten(volume.name).after(error.causes)
                self._tracking.drop(key, self._notes.with_origin(forgotten))
            for pod in pods:
                text = f'AttachVolume.Attach failed for volume "{volume.name}" : {error}'
                log.warning_event(pod, "FailedAttachVolume", text, error.causes)
            text = f"AttachVolume.Attach failed {volume.describe('from', node)} "
            raise error.within(text, OperationFails("AttachVolume")) from None
        for pod in pods:
            text = f'AttachVolume.Attach succeeded for volume "{volume.name}" '
            log.event(pod, "SuccessfulAttachVolume", text)
        yield Pause("MarkVolumeAsAttached")
        self._tracking.end(key)
        volume.has_spec = True
        if (
            not self.state.is_attachable(volume.source)
            and Change.ATTACHED_BY_NAME not in self._release
        ):
            cause = NoLongerAttachable(volume.name).at(self._component.actor.now)
            self._tracking.drop(key, cause)
            failed = f"AttachVolume.MarkVolumeAsAttached failed {volume.describe('from', node)} "
            text = f'failed to get AttachablePlugin from volumeSpec for volume "{volume.name}"'
            raise Failure(f"{failed}: {text} err=<nil>", cause)
        self.mark_volume_as_attached(volume, node)

    def _detach(self, volume: Volume, node: str, verify: bool, why: Causes) -> Steps[None]:
        """GenerateDetachVolumeFunc."""
        described = volume.describe("on", node)
        try:
            if verify:
                yield from self.verify_volume_is_safe_to_detach(volume, node)
                self._component.log.info(f"Verified volume is safe to detach {described}")
            self._notes.write(
                Topic.DETACH_BEGUN, node, volume.name, *(why or self._why_safe(volume, node))
            )
            yield from self.detach(volume, node)
        except Failure as error:
            if node not in volume.actual:
                pass
            elif Change.FAILED_DETACH_UNCERTAIN in self._release:
                self.state.mark(volume, node, "detach failed")
            else:
                self.state.report(volume, node, True)
                listed = ListedAfterFailedDetach(volume.name).after(error.causes)
                self._notes.write(Topic.LISTED, node, volume.name, listed)
            text = f"DetachVolume.Detach failed {described} "
            raise error.within(text, OperationFails("DetachVolume")) from None
        self._component.log.info(f"DetachVolume.Detach succeeded {described}")
        yield Pause("MarkVolumeAsDetached")
        self.mark_volume_as_detached(volume, node)

    def _why_safe(self, volume: Volume, node: str) -> Causes:
        """Why the controller takes a detach that it does not force to be safe."""
        api = self._component.client.server
        if api.find(Node, ("", node)):
            return (DetachedAsUnused(node, volume.name),)
        return (DetachedFromDeletedNode(node).after(api.history.removal_of(Node, ("", node))),)

    @overridable("verifyVolumeIsSafeToDetach")
    def verify_volume_is_safe_to_detach(self, volume: Volume, name: str) -> Steps[None]:
        """It reads the node from the API server itself."""
        try:
            node = yield from self._component.client.get(Node, ("", name))
        except NotFoundError:
            return
        if volume.unique_name in node.volumes_in_use:
            text = "volume is still in use by node, according to Node status"
            failed = f"DetachVolume failed {volume.describe('on', name)} : {text}"
            raise Failure(failed, ReportedInUse(name, volume.name))


def _why_wanted(volume: Volume, node: str) -> list[Causes]:
    """Why the controller does not even try to detach it."""
    pods = volume.desired[node].pods if node in volume.desired else {}
    return [(WantedElsewhere(uid, node),) for uid in pods]


def _holders(pod: Pod, users: list[Pod], reworded: bool) -> str:
    """A pod is told the names of pods in its own namespace only."""
    if not users:
        rest = (
            ", waiting on detach before it can be attached to another node"
            if reworded
            else " and can't be attached to another"
        )
        return f"Volume is already exclusively attached to one node{rest}"
    near = [each.name for each in users if each.namespace == pod.namespace]
    parts = [f"pod(s) {', '.join(near)}"] if near else []
    if far := len(users) - len(near):
        parts.append(f"{far} pod(s) in different namespaces")
    return f"Volume is already used by {' and '.join(parts)}"
