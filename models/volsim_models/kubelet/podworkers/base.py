"""What both designs of pod worker share: one goroutine for each pod, and when it runs again."""

from functools import partial

from attrs import define, evolve, field, frozen

from volsim_models.api.component import Component
from volsim_models.api.klog import quote
from volsim_models.api.objects import Node, Pod, PodStatus
from volsim_models.api.placement import matches_node
from volsim_models.core.causes.base import Cause, Causes
from volsim_models.core.causes.pods import SyncInFlight
from volsim_models.core.causes.scheduling import (
    HostPortTaken,
    NodeSelectorMismatch,
    RejectedByKubelet,
)
from volsim_models.core.errors import Failure
from volsim_models.core.goals import StartPod
from volsim_models.core.protocol import SECOND, Clock, Pause, Purpose, Signal, Spread, Steps, Timer
from volsim_models.core.releases import Change, Phrase
from volsim_models.core.topics import Topic
from volsim_models.kubelet.pleg import Pleg
from volsim_models.kubelet.pod_directories import PodDirectories
from volsim_models.kubelet.pod_manager import PodManager
from volsim_models.kubelet.pod_status import generate_api_pod_status
from volsim_models.kubelet.runtime import Runtime, RuntimeStatus
from volsim_models.kubelet.runtime_manager import BackOffError, RuntimeManager
from volsim_models.kubelet.status_manager import StatusManager
from volsim_models.kubelet.sync_loop import SyncLoop
from volsim_models.kubelet.volumemanager.base import Volumes
from volsim_models.kubelet.volumemanager.manager import (
    AttachLimitExceededError,
    WaitInterruptedError,
)

RESYNC = Spread(75 * SECOND, 60 * SECOND, 91 * SECOND, "timing")
AFTER_ERROR = Spread(13 * SECOND, 10 * SECOND, 16 * SECOND, "timing")


@frozen
class KubeletParts:
    component: Component
    pods: PodManager
    runtime: Runtime
    pleg: Pleg
    containers: RuntimeManager
    volumes: Volumes
    directories: PodDirectories
    statuses: StatusManager
    disk_changed: Signal
    sync_loop: SyncLoop


@define(eq=False)
class Worker:
    pod: Pod
    resync: Clock
    updates: int = 0
    started: bool = False
    busy: bool = False
    last_sync: int | None = None
    retry: Timer | None = None
    outdated: bool = False  # whether something that a sync reads has changed since the last began
    cancelled: bool = False
    cancel: Signal = field(factory=Signal)


class Workers:
    """A subclass says what an update does. It also implements `pods.PodStates`."""

    def __init__(self, parts: KubeletParts) -> None:
        self.parts, self.actor = parts, parts.component.actor
        self.workers: dict[str, Worker] = {}
        self._being_killed: set[str] = set()
        # Whether the kubelet watches a pod's Secrets and ConfigMaps only from its first sync.
        self.registers_pods = Change.REGISTERED_BY_SYNC in parts.component.release
        # An idle worker that does not merge has one update in its channel, and one undelivered.
        self._idle_backlog = 1 if Change.POD_UPDATES_MERGED in parts.component.release else 2

    def update_pod(self, pod: Pod) -> None:
        """The pod was added or changed, or is due for a sync."""
        raise NotImplementedError

    def remove_pod(self, pod: Pod) -> None:
        """Its object has gone."""
        raise NotImplementedError

    def clean_up(self) -> None:
        """The workers' part of HandlePodCleanups."""
        raise NotImplementedError

    def work(self, worker: Worker) -> Steps[None]:
        raise NotImplementedError

    def should_containers_be_terminating(self, pod: Pod) -> bool:
        raise NotImplementedError

    def should_runtime_be_removed(self, uid: str) -> bool:
        raise NotImplementedError

    def could_have_running_containers(self, uid: str) -> bool:
        return False

    def why_not_deleted(self, pod: Pod, status: PodStatus) -> list[Causes]:
        raise NotImplementedError

    def sync_again(self, uid: str) -> None:
        if pod := self.parts.pods.by_uid.get(uid):
            self.update_pod(pod)

    def resync_may_matter(self, uid: str) -> None:
        """Something has changed that only the pod's periodic sync would notice."""
        if worker := self.workers.get(uid):
            worker.outdated = True
            if not (worker.started or worker.retry):
                self._resync_when_due(worker)

    def worker_for(self, pod: Pod) -> Worker:
        if pod.uid not in self.workers:
            clock = self.actor.clock(RESYNC.typical, RESYNC.typical)
            self.workers[pod.uid] = worker = Worker(pod, clock)
            self.actor.start(pod.uid, self._resync(worker))
        return self.workers[pod.uid]

    def dispatch(self, worker: Worker) -> None:
        worker.updates = min(worker.updates + 1, 1 if worker.busy else self._idle_backlog)
        if not worker.started:
            worker.started = True
            self.actor.start(worker.pod.uid, self._pod_worker_loop(worker))

    def set_status(self, pod: Pod, runtime: RuntimeStatus, stopped: bool = False) -> PodStatus:
        reasons = self.parts.containers.reasons.get(pod.uid, {})
        status = generate_api_pod_status(pod, runtime, reasons, stopped)
        ending = status.finished and status.running  # its sidecars have yet to stop
        self.parts.statuses.set_pod_status(
            pod, status._replace(phase="Running") if ending else status
        )
        return status

    def kill_unmanaged(self, pod: Pod, grace: int | None = None) -> None:
        """podKiller: stop a pod that no worker looks after."""

        def kill() -> Steps[None]:
            yield from self.parts.containers.kill_pod(pod, grace)
            self._being_killed.remove(pod.uid)

        if self.parts.runtime.get_pod_status(pod.uid).sandbox and pod.uid not in self._being_killed:
            self._being_killed.add(pod.uid)
            self.actor.start(pod.uid, kill())

    def start_pod(self, worker: Worker, pod: Pod, runtime: RuntimeStatus) -> Steps[None]:
        """The latter half of SyncPod: directories, volumes, then containers."""
        parts = self.parts
        if self.registers_pods:
            parts.volumes.register_pod(pod)
        if not runtime.sandbox:
            yield Pause("EnsureExists")  # the pod's cgroup; its volumes may be mounted meanwhile
        elif worker.last_sync is None:
            yield Pause("makePodDataDirs")  # a new kubelet's populator may get to the pod first
        parts.directories.make_pod_data_dirs(pod.uid)
        try:
            wait = parts.volumes.wait_for_attach_and_mount
            yield from wait(pod, lambda: worker.cancelled, worker.cancel)
        except WaitInterruptedError:
            raise
        except AttachLimitExceededError as error:
            self._reject(pod, "VolumeAttachmentLimitExceeded", error)
            return
        except Failure as error:
            self.report_unmounted(pod, error)
            raise
        parts.component.waits.guard(StartPod(pod.uid), lambda: self._why_sync_hangs(pod))
        yield Pause("SyncPod")
        if parts.statuses.get_pod_status(pod).finished:
            yield from parts.containers.kill_pod(pod)  # only its sandbox can be left
        elif not worker.cancelled:
            yield from parts.containers.sync_pod(pod, runtime)

    def admit(self, pod: Pod) -> bool:
        """canAdmitPod, for node affinity and host ports. A new kubelet may refuse a running pod."""
        placement, name = pod.spec.placement, pod.node
        if pod.dumped_phase or pod.deleting or pod.status.finished:
            return True
        if not (node := self.parts.component.client.server.find(Node, ("", name))):
            return True
        cause: Cause | None
        if not matches_node(placement.node_terms, name, node.labels):
            reason, cause = "NodeAffinity", NodeSelectorMismatch(name)
            text = self.parts.component.release.says(Phrase.NODE_MISMATCH)
        elif cause := self._taken_port(pod, node):
            reason, text = "NodePorts", "didn't have free ports for the requested pod ports"
        else:
            return True
        self._reject(pod, reason, Failure(f"Predicate {reason} failed: node(s) {text}", cause))
        return False

    def _taken_port(self, pod: Pod, node: Node) -> Cause | None:
        """A node whose labels are not known stands for many, unless both pods name it."""
        if not pod.spec.placement.host_ports:
            return None
        for other in self.parts.pods.by_uid.values():
            is_shared = node.labels is not None or (pod.spec.node_name and other.spec.node_name)
            has_ended = self.parts.statuses.get_pod_status(other).finished
            port = pod.spec.placement.port_shared_with(other.spec.placement)
            if port and is_shared and other.uid != pod.uid and not has_ended:
                return HostPortTaken(other.uid, node.name, port)
        return None

    def _reject(self, pod: Pod, reason: str, error: Failure) -> None:
        """rejectPod."""
        component = self.parts.component
        causes = RejectedByKubelet(reason).at(self.actor.now), *error.causes
        component.log.warning_event(pod, reason, error.message, causes)
        component.waits.guard(StartPod(pod.uid), lambda: [causes])
        component.notes.write(Topic.POD_REJECTED, "", pod.owner, *causes)
        self.parts.statuses.set_pod_status(pod, failed := PodStatus("Failed", reason=reason))
        self.update_pod(evolve(pod, status=failed))

    def report_unmounted(self, pod: Pod, error: Failure) -> None:
        log, text = self.parts.component.log, "Unable to attach or mount volumes"
        log.warning_event(pod, "FailedMount", f"{text}: {error}", error.causes)
        plain = f"{text} for pod {quote(pod.described)}: {error}; skipping pod"
        log.error_s(plain, f"{text} for pod; skipping pod", error, pod=pod)

    def _why_sync_hangs(self, pod: Pod) -> list[Causes]:
        mounted = self.parts.volumes.get_mounted_volumes_for_pod(pod.uid).values()
        return [(SyncInFlight(use.spec.known_as),) for use in mounted]

    def _resync_when_due(self, worker: Worker) -> None:
        """It counts as a retry, since an error that each sync meets again asks for the next."""
        self.actor.after(0, worker.resync.poke, Purpose.RETRY)

    def _resync(self, worker: Worker) -> Steps[None]:
        while self.workers.get(worker.pod.uid) is worker:
            yield worker.resync
            if worker.started or worker.retry:
                continue
            self.parts.sync_loop.handle(worker.pod.uid, self.sync_again, worker.pod.uid)

    def _pod_worker_loop(self, worker: Worker) -> Steps[None]:
        """podWorkerLoop, and managePodLoop before it."""
        while worker.updates:
            worker.updates -= 1
            worker.busy, worker.outdated = True, False
            failure = None
            try:
                yield from self.work(worker)
            except Failure as error:
                failure = error
            self._complete_work(worker, failure)
        worker.started = worker.busy = False

    def _complete_work(self, worker: Worker, error: Failure | None) -> None:
        """completeWork."""
        pod, component = worker.pod, self.parts.component
        worker.last_sync = self.actor.now
        if worker.retry:
            worker.retry.cancel()
            worker.retry = None
        if error is None:
            worker.resync.restart(self.actor.choose(pod.uid, "resync", RESYNC))
            if worker.outdated:
                self._resync_when_due(worker)
            return
        plain = f"Error syncing pod {pod.uid} ({quote(pod.described)}), skipping: {error}"
        component.log.error_s(plain, "Error syncing pod, skipping", error, pod=pod, podUID=pod.uid)
        component.waits.fail(StartPod(pod.uid), error.causes)
        purpose = Purpose.POLL if isinstance(error, BackOffError) else Purpose.RETRY
        delay = self.actor.choose(pod.uid, "retry", AFTER_ERROR)
        retry = partial(self.parts.sync_loop.handle, pod.uid, self.retry, worker)
        worker.retry = self.actor.after(delay, retry, purpose)

    def retry(self, worker: Worker) -> None:
        self.sync_again(worker.pod.uid)
