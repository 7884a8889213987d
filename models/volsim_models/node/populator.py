"""The desired state of the world populator."""

from collections.abc import Callable

from volsim_models.component import Component
from volsim_models.control.api import ApiError
from volsim_models.errors import Cause, Failure
from volsim_models.klog import quote
from volsim_models.loops import Loop, map_order
from volsim_models.node.caches import ActualState, DesiredState, PodVolume
from volsim_models.node.pods import PodManager, PodStates
from volsim_models.objects import Claim, PersistentVolume, Pod
from volsim_models.protocol import MILLISECOND, SECOND, Pause, Purpose, Steps
from volsim_models.releases import Change
from volsim_models.specs import ClaimSource, Source
from volsim_models.storage.plugin import VolumePlugin, VolumeSpec

PERIOD = 100 * MILLISECOND
RUNTIME_QUERY_PERIOD = 2 * SECOND


class Populator:
    states: PodStates

    def __init__(
        self,
        component: Component,
        pods: PodManager,
        caches: tuple[DesiredState, ActualState],
        find_plugin: Callable[[Source], VolumePlugin | None],
        on_error: Callable[[str], None],
    ) -> None:
        self._component, self._pods = component, pods
        self._desired, self._actual = caches
        self._find_plugin, self._on_error = find_plugin, on_error
        self._processed: set[str] = set()
        self._leaving: set[str] = set()
        self._next_runtime_query = 0
        self.loop = Loop(component.actor, "populator", PERIOD, 40, self._all_pods)
        pods.listeners.append(self.loop.mark)
        component.actor.start("populator", self._populator_loop())

    def reprocess_pod(self, uid: str) -> None:
        """ReprocessPod."""
        self._processed.discard(uid)
        self.loop.mark(uid)

    def _all_pods(self) -> list[str]:
        return [*self._pods.by_uid, *self._desired.by_pod]

    def _populator_loop(self) -> Steps[None]:
        while True:
            uids = yield from self.loop.next_pass()
            yield from self.find_and_add_new_pods(uids)
            yield from self.find_and_remove_deleted_pods(uids)

    def find_and_add_new_pods(self, uids: list[str]) -> Steps[None]:
        """findAndAddNewPods."""
        known = self._pods.by_uid
        new = [known[uid] for uid in uids if uid in known and uid not in self._processed]
        for pod in map_order(self._component.actor, "populator", "findAndAddNewPods", new):
            if pod.spec.volumes and not self.states.should_containers_be_terminating(pod):
                yield Pause("processPodVolumes", subject=pod.uid)
                yield from self.process_pod_volumes(pod)

    def process_pod_volumes(self, pod: Pod) -> Steps[None]:
        """processPodVolumes. After an error, the retry waits for the pod's next sync."""
        errors = {}
        for outer_name, source in pod.spec.volumes.items():
            try:
                use = yield from self._create_pod_volume(pod, outer_name, source)
            except Failure as error:
                errors[outer_name] = error
            else:
                self._desired.add_pod_to_volume(use)
        self._processed.add(pod.uid)
        if errors:
            self._desired.pod_errors[pod.uid] = errors
            self._on_error(pod.uid)
        else:
            self._desired.pod_errors.pop(pod.uid, None)
            self._actual.mark_remount_required(pod.uid)

    def find_and_remove_deleted_pods(self, uids: list[str]) -> Steps[None]:
        """findAndRemoveDeletedPods."""
        for uid in uids:
            pod = self._pods.by_uid.get(uid)
            if pod is None:
                self._desired.pod_errors.pop(uid, None)
                self._processed.discard(uid)
            stopping = pod is None or self.states.should_containers_be_terminating(pod)
            if stopping and uid in self._desired.by_pod:
                self._leaving.add(uid)
        if not self._leaving or not self._may_ask_about_containers():
            return
        for uid in sorted(self._leaving):
            if self.states.should_runtime_be_removed(uid):
                for use in list(self._desired.by_pod.get(uid, {}).values()):
                    if uid not in self._pods.by_uid or self._was_mounted(use):
                        yield Pause("DeletePodFromVolume", subject=uid)
                        self._desired.delete_pod_from_volume(use)
                        self._processed.discard(uid)
        self._leaving &= self._desired.by_pod.keys()

    def actual_state_changed(self) -> None:
        """A stopped pod's volume stays desired until its mount shows in the actual state."""
        for uid in self._leaving:
            self.loop.mark(uid)

    def _was_mounted(self, use: PodVolume) -> bool:
        mount = self._actual.find(use)
        counts_uncertain = Change.FAILED_UNMOUNT_UNCERTAIN in self._component.release
        return mount is not None and (mount.mounted or counts_uncertain)

    def _may_ask_about_containers(self) -> bool:
        """Without pod workers to ask, the populator asks the runtime, at most every 2 s."""
        actor = self._component.actor
        if Change.POD_WORKER_PHASES in self._component.release:
            return True
        if actor.now < self._next_runtime_query:
            return False
        self._next_runtime_query = actor.now + RUNTIME_QUERY_PERIOD
        actor.after(RUNTIME_QUERY_PERIOD - 1, self.actual_state_changed, Purpose.RETRY)
        return True

    def _create_pod_volume(
        self, pod: Pod, name: str, source: Source | ClaimSource
    ) -> Steps[PodVolume]:
        log = self._component.log
        try:
            spec = yield from self._create_volume_spec(pod, name, source)
        except Failure as error:
            plain = f"Error processing volume {quote(name)} for pod {quote(pod.described)}: {error}"
            log.error_s(plain, "Error processing volume", error, pod=pod, volumeName=name)
            raise
        if plugin := self._find_plugin(spec.source):
            return PodVolume(plugin.unique_name(spec, pod.uid), name, spec, plugin, pod)
        failure = Failure(
            f'failed to get Plugin from volumeSpec for volume "{spec.name}" '
            "err=no volume plugin matched",
            Cause(f"this release has no plugin for volumes like {spec.name}", "no-plugin"),
        )
        text = "Failed to add volume to desiredStateOfWorld"
        pairs = {"pod": pod, "volumeName": name, "volumeSpecName": spec.name}
        log.error_s(f"{text}: {failure}", text, failure, **pairs)
        raise failure

    def _create_volume_spec(
        self, pod: Pod, name: str, source: Source | ClaimSource
    ) -> Steps[VolumeSpec]:
        """createVolumeSpec: the claim, then its volume, both from the API server."""
        if not isinstance(source, ClaimSource):
            return VolumeSpec(name, source, getattr(source, "read_only", False))
        try:
            claim = yield from self._get_pvc_extract_pv(pod.namespace, source.claim)
            try:
                pv = yield from self._component.client.get(PersistentVolume, ("", claim.volume))
            except ApiError as error:
                raise error.within(f"failed to fetch PV {claim.volume} from API server") from None
        except Failure as error:
            raise error.within(f"error processing PVC {pod.namespace}/{source.claim}") from None
        read_only = source.read_only or getattr(pv.source, "read_only", False)
        return VolumeSpec(pv.name, pv.source, read_only, pv.access_modes, pv.mount_options)

    def _get_pvc_extract_pv(self, namespace: str, name: str) -> Steps[Claim]:
        try:
            claim = yield from self._component.client.get(Claim, (namespace, name))
        except ApiError as error:
            raise error.within("failed to fetch PVC from API server") from None
        if claim.deleting and Change.PROTECTED_CLAIM_USABLE not in self._component.release:
            cause = Cause(f'its claim "{name}" is being deleted', "claim-deleted")
            raise Failure("PVC is being deleted", cause)
        if claim.phase != "Bound":
            cause = Cause(
                f'its claim "{name}" is not bound', "unbound-claim", (), ("bind", *claim.key)
            )
            raise Failure("PVC is not bound", cause)
        return claim
