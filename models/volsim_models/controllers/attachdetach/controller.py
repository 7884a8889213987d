"""The attach/detach controller's reconciler, and the operations that it starts."""

from volsim_models.api.component import Component
from volsim_models.api.objects import Node, PersistentVolume, Pod, VolumeAttachment
from volsim_models.api.placement import OUT_OF_SERVICE
from volsim_models.api.server import ApiError, NotFoundError
from volsim_models.api.specs import CsiSource
from volsim_models.backend.cloud import Cloud
from volsim_models.controllers.attachdetach.cache import Attachment, Attachments, Volume, Wish
from volsim_models.core.errors import Cause, Causes, Failure
from volsim_models.core.extension import helper, overridable
from volsim_models.core.loops import Loop
from volsim_models.core.protocol import MILLISECOND, MINUTE, Pause, Purpose, Steps
from volsim_models.core.releases import Change
from volsim_models.volume.cloud_disks import CloudDiskAttacher
from volsim_models.volume.csi_attacher import CsiAttacher
from volsim_models.volume.pending_operations import Operation, OperationKey, PendingOperations

PERIOD = 100 * MILLISECOND
VERIFY_PERIOD = MINUTE
MAX_WAIT_FOR_UNMOUNT = 6 * MINUTE


class AttachDetachController:
    """The attach/detach controller."""

    def __init__(self, component: Component, cloud: Cloud, forces_on_timeout: bool) -> None:
        self._component, self._release, self._cloud = component, component.release, cloud
        self._forces = forces_on_timeout or Change.FORCE_DETACH_OPTIONAL not in self._release
        self._csi, self._in_tree = CsiAttacher(component), CloudDiskAttacher(cloud)
        actor, client = component.actor, component.client
        self.state = state = Attachments(component, cloud, lambda name: self._loop.mark(name))
        self._loop: Loop[str] = Loop(actor, "reconciler", PERIOD, 60, state.volumes.keys)
        self._verify = Loop(actor, "syncStates", VERIFY_PERIOD, 55_000, state.volumes.keys)
        self._operations = self._release.patched(PendingOperations)(component, self._loop.mark)
        self._nodes = client.informer(Node)
        self._nodes.subscribe(self._node_changed)
        self.populate_actual_state_of_world()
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

    def _key(self, volume: Volume, node: str) -> OperationKey:
        by_node = (
            self.is_multi_attach_allowed(volume) and Change.OPERATIONS_BY_NODE in self._release
        )
        return OperationKey(volume.unique_name, "", node if by_node else "")

    def _update_node_status(self, node: str) -> Steps[bool]:
        """UpdateNodeStatusForNode. A missing node is told when it comes back."""
        state = self.state
        if node in state.stale_nodes:
            state.stale_nodes.remove(node)
            names = tuple(sorted(state.listed[node]))
            try:
                yield from self._component.client.patch(Node(name=node), volumes_attached=names)
            except NotFoundError:
                if Change.MISSING_NODE_TOLD_LATER not in self._release:
                    del state.listed[node]  # RemoveNodeFromAttachUpdates
                    state.stale_nodes.discard(node)
            except ApiError:
                state.stale_nodes.add(node)
                self._component.actor.after(0, self._loop.clock.poke, Purpose.RETRY)
                return False
        return True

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
                for node, attachment in list(volume.actual.items()) if volume.has_spec else ():
                    attacher = self._attacher(volume)
                    if attachment.confirmed and not attacher.is_attached(volume.source, node):
                        self.state.mark(volume, node, "detached")

    @overridable("reconcile")
    def detach_unwanted_volume(self, volume: Volume, node: str) -> Steps[None]:
        """The controller's half of the handshake: unlist the volume, then look at the node."""
        component = self._component
        key = self._key(volume, node)
        goal = ("detach", node, volume.name)
        if Change.BACKOFF_BEFORE_UNLISTING in self._release:
            if not self._operations.is_safe_to_retry(key, "DetachVolume"):
                return
        elif self._operations.is_operation_pending(key):
            return
        if not (attachment := volume.actual.get(node)):
            return
        expired = self._has_waited_for_unmount(volume, attachment) and self._forces
        status = self._nodes.find(("", node))
        tainted = bool(status and status.has_taint(OUT_OF_SERVICE))
        tainted &= Change.OUT_OF_SERVICE_TAINT in self._release
        spared = Change.FORCE_DETACH_ONLY_UNHEALTHY in self._release and self.node_is_healthy(node)
        in_use = _in_use(volume, node)
        if self.is_mounted_by_node(volume, node) and not (tainted or (expired and not spared)):
            component.waits.block(goal, (in_use,))
            return
        self.state.report(volume, node, False)
        if not (yield from self._update_node_status(node)):
            self.state.report(volume, node, attachment.confirmed)
            return
        why: Causes = ()
        if attachment.mounted_by_node and (tainted or expired):
            reason = "the node is tainted out-of-service" if tainted else "6 minutes had passed"
            text = f"the controller forced the detach without an unmount, as {reason}"
            why = (Cause(text, "forced-detach", ("attachment", volume.name)), in_use)
        verify = not (expired or tainted)
        detach = Operation(
            "DetachVolume", key, goal, volume.name, lambda: self._detach(volume, node, verify, why)
        )
        if node in volume.actual and self._operations.run(detach):
            text = f"attacherDetacher.DetachVolume started {volume.describe('on', node)}"
            if why and not tainted:
                unsafe = "This volume is not safe to detach, but maxWaitForUnmountDuration 6m0s"
                component.log.warning(f"{text} {unsafe} expired, force detaching", why)
            else:
                component.log.info(text)

    @overridable("attachDesiredVolumes")
    def attach_desired_volume(self, volume: Volume, node: str) -> None:
        """Only a confirmed attachment elsewhere stands in the way."""
        key = self._key(volume, node)
        attachment = volume.actual.get(node)
        wish = volume.desired[node]
        if self._operations.is_operation_pending(key):
            return
        if attachment and attachment.confirmed:
            attachment.forget_detach_request()
            waits = self._component.waits
            waits.guard(("detach", node, volume.name), lambda: _why_wanted(volume, node))
            waits.guard(("attach", node, volume.name), lambda: self._why_trusted(volume, node))
            return
        others = [name for name, each in volume.actual.items() if each.confirmed]
        if others and not self.is_multi_attach_allowed(volume):
            self._report_multi_attach_error(volume, node, wish, others)
            return
        goal, pods = ("attach", node, volume.name), list(wish.pods.values())
        attach = Operation(
            "AttachVolume", key, goal, volume.name, lambda: self._attach(volume, node, wish, pods)
        )
        if self._operations.run(attach):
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

    @helper
    def look_again(self, volume: Volume, after: int = 0) -> None:
        """A pass visits only the volumes that changed. A guard that waits for a time asks here."""
        self._component.actor.after(after, lambda: self._loop.mark(volume.unique_name))

    def _why_trusted(self, volume: Volume, node: str) -> list[Causes]:
        """Why a kubelet waits for a volume that the controller takes to be attached."""
        if not ((attachment := volume.actual.get(node)) and attachment.confirmed):
            return []
        about = "attachment", volume.name
        idle = Cause("the controller takes it to be attached, and so does nothing")
        if node not in self.state.listed:
            text = f"it found no object for {node}, and threw its list for that node away"
            return [(idle, Cause(text, "node-list-dropped", about))]
        if not self._is_listed(volume, node):
            text = "it had unlisted the volume again while a failed detach was backing off"
            return [(idle, Cause(text, "unlisted-in-backoff", about))]
        if volume.has_spec or self._attacher(volume).is_attached(volume.source, node):
            return []
        blind = Cause("it restarted while no pod wanted the volume, so it has no spec to verify")
        text = "the node's status still listed the volume after a failed detach, which later worked"
        return [(idle, blind, Cause(text, "detach-trusted", about))]

    def _report_multi_attach_error(
        self, volume: Volume, node: str, wish: Wish, others: list[str]
    ) -> None:
        """reportMultiAttachError, once for each volume and node."""
        text = f"the volume attaches to one node at a time, and is attached to {others[0]}"
        goal, log = ("detach", others[0], volume.name), self._component.log
        causes = (Cause(text, "multi-attach", ("attachment", volume.name), goal),)
        self._component.waits.block(("attach", node, volume.name), causes)
        if wish.multi_attach_reported:
            return
        wish.multi_attach_reported = True
        reworded = Change.WAITING_FOR_DETACH in self._release
        prefix = "Waiting for detach" if reworded else "Multi-Attach error"
        wishes = [volume.desired[other] for other in others if other in volume.desired]
        users = [pod for each in wishes for pod in each.pods.values()]
        for pod in wish.pods.values():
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

    def _attach(self, volume: Volume, node: str, wish: Wish, pods: list[Pod]) -> Steps[None]:
        """GenerateAttachVolumeFunc."""
        log, attacher = self._component.log, self._attacher(volume)
        try:
            yield from attacher.attach(volume.name, volume.source, node, wish.read_only)
        except Failure as error:
            volume.has_spec = True
            self.mark_volume_as_uncertain(volume, node)
            for pod in pods:
                text = f'AttachVolume.Attach failed for volume "{volume.name}" : {error}'
                log.warning_event(pod, "FailedAttachVolume", text, error.causes)
            text = f"AttachVolume.Attach failed {volume.describe('from', node)} "
            raise error.within(text, Cause("AttachVolume fails")) from None
        for pod in pods:
            text = f'AttachVolume.Attach succeeded for volume "{volume.name}" '
            log.event(pod, "SuccessfulAttachVolume", text)
        yield Pause("MarkVolumeAsAttached")
        volume.has_spec = True
        self.state.mark(volume, node, "attached")

    def _detach(self, volume: Volume, node: str, verify: bool, why: Causes) -> Steps[None]:
        """GenerateDetachVolumeFunc."""
        described = volume.describe("on", node)
        try:
            if verify:
                yield from self.verify_volume_is_safe_to_detach(volume, node)
            self._cloud.waits.block(("detaching", node, volume.name), why)
            yield from self._attacher(volume).detach(volume.name, volume.source, node)
        except Failure as error:
            if node not in volume.actual:
                pass
            elif Change.FAILED_DETACH_UNCERTAIN in self._release:
                self.state.mark(volume, node, "detach failed")
            else:
                self.state.report(volume, node, True)
            text = f"DetachVolume.Detach failed {described} "
            raise error.within(text, Cause("DetachVolume fails")) from None
        self._component.log.info(f"DetachVolume.Detach succeeded {described}")
        yield Pause("MarkVolumeAsDetached")
        self.state.mark(volume, node, "detached")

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
            raise Failure(failed, _in_use(volume, name))


def _in_use(volume: Volume, node: str) -> Cause:
    goal = "release", node, volume.name
    return Cause(f"{node} reports it in use", "in-use", ("volume", volume.name), goal)


def _why_wanted(volume: Volume, node: str) -> list[Causes]:
    """Why the controller does not even try to detach it."""
    obstacles: list[Causes] = []
    for pod in volume.desired[node].pods.values() if node in volume.desired else ():
        text = f"pod {pod.name} on {node} still wants it"
        obstacles.append((Cause(text, "wanted-elsewhere", ("pod", pod.uid), ("go", pod.uid)),))
    return obstacles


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
