"""The desired state of the world populator."""

from collections.abc import Callable

from volsim_models.api.objects import Pod
from volsim_models.core.causes.base import Cause, Causes, stamped
from volsim_models.core.causes.volume_manager import (
    DesiredThoughNeverMounted,
    NotPopulated,
    NotPopulatedYet,
    PodGoneAtStart,
    PodTakenAsStopped,
    StoppingPodSkipped,
)
from volsim_models.core.errors import Failure
from volsim_models.core.extension import helper, overridable
from volsim_models.core.goals import TearDown
from volsim_models.core.loops import Loop, map_order
from volsim_models.core.protocol import (
    MILLISECOND,
    SECOND,
    Pause,
    Purpose,
    Signal,
    Steps,
    whole_milliseconds,
)
from volsim_models.core.releases import Change
from volsim_models.core.topics import Topic
from volsim_models.kubelet.pod_manager import PodManager, PodStates
from volsim_models.kubelet.volumemanager.cache import (
    ActualState,
    DesiredState,
    PodVolume,
    for_mount,
)
from volsim_models.kubelet.volumemanager.plugins import Plugins
from volsim_models.volume.plugin import VolumeHost

PERIOD = 100 * MILLISECOND
RUNTIME_QUERY_PERIOD = 2 * SECOND


class Populator:
    """The desired state's populator. It has `desired`, `actual` and `client`."""

    states: PodStates
    check_size: Callable[[PodVolume], None]  # checkVolumeFSResize

    def __init__(
        self,
        host: VolumeHost,
        pods: PodManager,
        caches: tuple[DesiredState, ActualState],
        plugins: Plugins,
        on_error: Callable[[str], None],
    ) -> None:
        component = self._component = host.component
        self._pods, self._restart = pods, host.restart
        self._unwanted: dict[str, Causes] = {}  # by UID: why its volumes are not desired
        self.desired, self.actual = caches
        self.client = component.client
        self._plugins, self._on_error = plugins, on_error
        self.has_added_pods = False
        self.first_pass = Signal()
        self._processed: set[str] = set()
        self._asked_for: set[str] = set()  # podHasBeenSeenOnce, as a sync has waited for them
        self._leaving: set[str] = set()
        self._next_runtime_query = 0
        self.loop = Loop(component.actor, "populator", PERIOD, 40, self._all_pods)
        pods.listeners.append(self.loop.mark)
        component.actor.start("populator", self._populator_loop())

    @helper
    def reprocess_pod(self, uid: str) -> None:
        """ReprocessPod."""
        self._asked_for.add(uid)
        self._processed.discard(uid)
        self.loop.mark(uid)

    @helper
    def look_again(self, uid: str, after: int = 0) -> None:
        """A pass visits only the pods that changed. A guard that waits for a time asks here."""
        self._component.actor.after(whole_milliseconds(after), lambda: self.loop.mark(uid))

    def why_unwanted(self, uid: str) -> Causes:
        """Why a volume of this pod is not in the desired state."""
        if uid in self._unwanted:
            return self._unwanted[uid]
        if self._pods.ready and uid not in self._pods.by_uid:
            return *self._restart, PodGoneAtStart(uid).after(self._deletion_of(uid))
        return *self._restart, NotPopulatedYet(uid)

    def _note_unwanted(self, uid: str, *causes: Cause) -> None:
        self._unwanted[uid] = stamped(causes, self._component.actor.now)

    def _deletion_of(self, uid: str) -> Cause | None:
        return self.client.server.history.deletion_of(uid)

    def _all_pods(self) -> list[str]:
        return [*self._pods.by_uid, *self.desired.by_pod]

    def _populator_loop(self) -> Steps[None]:
        while True:
            uids = yield from self.loop.next_pass()
            sources_ready = self._pods.ready
            yield from self.find_and_add_new_pods(uids)
            yield from self.find_and_remove_deleted_pods(uids)
            if sources_ready and not self.has_added_pods:
                self.has_added_pods = True
                self.first_pass.fire()

    @overridable("findAndAddNewPods")
    def find_and_add_new_pods(self, uids: list[str]) -> Steps[None]:
        """`uids` are those of the pods that have changed since the last pass."""
        known = self._pods.by_uid
        new = [known[uid] for uid in uids if uid in known and uid not in self._processed]
        for pod in map_order(self._component.actor, "populator", "findAndAddNewPods", new):
            if pod.spec.volumes and not self._is_too_late_for(pod):
                yield Pause("processPodVolumes", subject=pod.uid)
                yield from self.process_pod_volumes(pod)
            elif pod.spec.volumes and pod.uid not in self._unwanted:
                skipped = StoppingPodSkipped(pod.uid).after(self._deletion_of(pod.uid))
                self._note_unwanted(pod.uid, *self._restart, skipped)

    @overridable("processPodVolumes")
    def process_pod_volumes(self, pod: Pod) -> Steps[None]:
        """After an error, the retry waits for the pod's next sync, if it has had a first."""
        errors, uses = {}, dict[str, PodVolume]()
        release = self._component.release
        keeps_every_name = Change.CLAIM_NAMED_TWICE in release
        for outer_name, source in pod.spec.volumes.items():
            try:
                use = yield from self._plugins.create_pod_volume(pod, outer_name, source)
                known = self.desired.by_pod.get(pod.uid, {}).get(use.name)
                if known and keeps_every_name:
                    names = *known.also_named, known.outer_name
                    use.also_named = tuple(each for each in names if each != outer_name)
                self.desired.add_pod_to_volume(use)
            except Failure as error:
                errors[outer_name] = error
            else:
                if not keeps_every_name:
                    use.hides = uses.get(use.name)
                    uses[use.name] = use
                self.check_size(use)
                volume = self.actual.volumes.get(use.name)
                if volume and volume.has_other_label(use.spec.selinux_label):
                    self.actual.look_again(use.name)  # upstream reports that on every pass
                if (
                    Change.FOUND_MOUNTS_SYNCED in release
                    and Change.NEW_RECONSTRUCTION not in release
                ):
                    self.actual.sync_reconstructed_volume(use)
        if errors and pod.uid not in self._asked_for:
            self.loop.retry(pod.uid)
        else:
            self._processed.add(pod.uid)
        if errors:
            self.desired.pod_errors[pod.uid] = errors
            causes = self.desired.last_errors[pod.uid] = next(iter(errors.values())).causes
            self._note_unwanted(pod.uid, *self._restart, NotPopulated(pod.uid), *causes)
            self._on_error(pod.uid)
        else:
            self.desired.pod_errors.pop(pod.uid, None)
            self.desired.last_errors.pop(pod.uid, None)
            self.actual.mark_remount_required(pod.uid)

    @overridable("findAndRemoveDeletedPods")
    def find_and_remove_deleted_pods(self, uids: list[str]) -> Steps[None]:
        for uid in uids:
            pod = self._pods.by_uid.get(uid)
            if pod is None:
                self.desired.pod_errors.pop(uid, None)
                self._processed.discard(uid)
                self._asked_for.discard(uid)
            stopping = pod is None or self.states.should_containers_be_terminating(pod)
            if stopping and uid in self.desired.by_pod:
                self._leaving.add(uid)
        if not self._leaving or not self._may_ask_about_containers():
            return
        for uid in sorted(self._leaving):
            if self.should_runtime_be_removed(uid):
                for use in list(self.desired.by_pod.get(uid, {}).values()):
                    if uid not in self._pods.by_uid or self._was_mounted(use):
                        yield Pause("DeletePodFromVolume", subject=uid)
                        self._delete_pod_from_volume(use)
                    elif self.actual.find(use):
                        failed = self._component.notes.read(Topic.MOUNT_FAILED, *use.key)
                        kept = DesiredThoughNeverMounted(uid).after(failed)
                        self._component.waits.block(TearDown(*use.key), (kept,))
        self._leaving &= self.desired.by_pod.keys()

    def _delete_pod_from_volume(self, use: PodVolume) -> None:
        uid = use.pod.uid
        self.desired.delete_pod_from_volume(use)
        self._note_unwanted(uid, PodTakenAsStopped(uid).after(self._deletion_of(uid)))
        self._processed.discard(uid)
        self._component.log.info(f"Removing volume from desired state {for_mount(use)}")

    @overridable("ShouldPodRuntimeBeRemoved")
    def should_runtime_be_removed(self, uid: str) -> bool:
        """Whether a pod's containers have stopped for good, so that its volumes may go."""
        return self.states.should_runtime_be_removed(uid)

    def actual_state_changed(self) -> None:
        """A stopped pod's volume stays desired until its mount shows in the actual state."""
        if self._leaving:
            self.loop.mark_all(self._leaving)

    def _is_too_late_for(self, pod: Pod) -> bool:
        """Skipping a pod that is stopping is safe only if its volumes are desired already."""
        if not self.has_added_pods and Change.TERMINATING_PODS_POPULATED in self._component.release:
            return self.states.should_runtime_be_removed(pod.uid)
        return self.states.should_containers_be_terminating(pod)

    def _was_mounted(self, use: PodVolume) -> bool:
        mount = self.actual.find(use)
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
