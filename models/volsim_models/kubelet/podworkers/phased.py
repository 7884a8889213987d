"""Pod workers from 1.22: each takes its pod one way through three phases."""

from attrs import frozen

from volsim_models.api.objects import Pod, PodStatus
from volsim_models.core.causes.base import Causes
from volsim_models.core.causes.pods import ContainersRunning, WorkerUnfinished
from volsim_models.core.extension import overridable
from volsim_models.core.lifecycles import POD_WORKER, Machine
from volsim_models.core.loops import poll
from volsim_models.core.protocol import MILLISECOND, SECOND, Steps
from volsim_models.core.releases import Change
from volsim_models.kubelet.pod_status import terminated_status
from volsim_models.kubelet.podworkers.base import KubeletParts, Worker, Workers
from volsim_models.kubelet.runtime import RuntimeStatus
from volsim_models.kubelet.volumemanager.manager import VolumeManager

CLEANUP_POLL = 100 * MILLISECOND
ORPHAN_GRACE = SECOND


@frozen
class PodSync:
    """One turn of a pod's worker."""

    pod: Pod
    _worker: Worker
    _runtime: RuntimeStatus


class PodWorkers(Workers):
    """The pod workers of 1.22 and later. It has `desired`, `actual` and `client`."""

    def __init__(self, parts: KubeletParts) -> None:
        super().__init__(parts)
        self._release = parts.component.release
        self.desired, self.actual = parts.volumes.desired, parts.volumes.actual
        self.client = parts.component.client
        self._phases: dict[str, Machine] = {}

    def update_pod(self, pod: Pod) -> None:
        """UpdatePod."""
        self._update(pod, stop=pod.deleting or pod.status.finished)

    def remove_pod(self, pod: Pod) -> None:
        self._update(pod, stop=True)

    def retry(self, worker: Worker) -> None:
        self._update(worker.pod, stop=False)

    def clean_up(self) -> None:
        """SyncKnownPods. A pod that runs but was never heard of gets a second to stop."""
        for uid, entry in self.parts.runtime.pods.items():
            if uid not in self.workers:
                self.kill_unmanaged(entry.pod, ORPHAN_GRACE)
        for uid in [uid for uid in self.workers if uid not in self.parts.pods.by_uid]:
            if self._phases[uid].state == "finished":
                del self.workers[uid], self._phases[uid]

    @overridable("ShouldPodContainersBeTerminating")
    def should_containers_be_terminating(self, pod: Pod) -> bool:
        """Says whether the pod has been told to stop, so that it gets no more volumes."""
        return self._phase(pod.uid) != "syncing"

    def should_runtime_be_removed(self, uid: str) -> bool:
        """ShouldPodRuntimeBeRemoved."""
        return self._phase(uid) in ("terminated", "finished")

    def could_have_running_containers(self, uid: str) -> bool:
        """CouldHaveRunningContainers."""
        return self._phase(uid) in ("syncing", "terminating")

    def why_not_deleted(self, pod: Pod, status: PodStatus) -> list[Causes]:
        phase = self._phase(pod.uid)
        if phase in ("syncing", "terminating") or status.running:
            return [(ContainersRunning(pod.uid),)]
        if Change.TERMINAL_PHASE_FIRST not in self._release:
            return self.parts.directories.why_volumes_exist(pod.uid)
        if phase == "finished":
            return []
        return self.parts.directories.why_volumes_exist(pod.uid) or [(WorkerUnfinished(),)]

    def work(self, worker: Worker) -> Steps[None]:
        pod, phase = worker.pod, self._phase(worker.pod.uid)
        runtime = yield from self.parts.pleg.get_newer_than(pod.uid, worker.last_sync)
        sync = PodSync(pod, worker, runtime)
        if phase == "syncing":
            yield from self.sync_pod(sync)
        elif phase == "terminating":
            yield from self.sync_terminating_pod(sync)
            self._advance(worker, "containers stopped")
        elif phase == "terminated":
            yield from self.sync_terminated_pod(sync)

    @overridable("SyncPod")
    def sync_pod(self, sync: PodSync) -> Steps[None]:
        """Waits for the pod's volumes, and starts its containers."""
        pod, worker, runtime = sync.pod, sync._worker, sync._runtime
        if not self.set_status(pod, runtime).finished:
            yield from self.start_pod(worker, pod, runtime)
        elif Change.SYNC_ENDS_FINISHED_POD not in self._release:
            worker.outdated = True  # only a later update, with the API's phase, tells it to stop
            yield from self.start_pod(worker, pod, runtime)
        elif self._phase(pod.uid) == "syncing":
            self._advance(worker, "told to stop")

    @overridable("SyncTerminatingPod")
    def sync_terminating_pod(self, sync: PodSync) -> Steps[None]:
        """Stops the pod's containers."""
        pod = sync.pod
        self.set_status(pod, sync._runtime)
        yield from self.parts.containers.kill_pod(pod)
        if Change.TERMINAL_PHASE_FIRST in self._release:
            self.set_status(pod, self.parts.runtime.get_pod_status(pod.uid), stopped=True)

    @overridable("SyncTerminatedPod")
    def sync_terminated_pod(self, sync: PodSync) -> Steps[None]:
        """Waits for the pod's volumes to go. The wait for those on disk has no deadline."""
        pod, runtime = sync.pod, sync._runtime
        parts, terminal = self.parts, Change.TERMINAL_PHASE_FIRST in self._release
        status = self.set_status(pod, runtime, stopped=terminal)
        assert isinstance(parts.volumes, VolumeManager)
        yield from parts.volumes.wait_for_unmount(pod)
        if terminal:
            exist = parts.directories.why_volumes_exist
            reads = (parts.volumes.changed, parts.disk_changed)
            yield from poll(self.actor, CLEANUP_POLL, lambda: not exist(pod.uid), reads)
            status = terminated_status(status)
        parts.volumes.unregister_pod(pod.uid)
        self._phases[pod.uid].fire("volumes gone")
        parts.statuses.set_pod_status(self.workers[pod.uid].pod, status)
        parts.pods.touch(pod.uid)

    def _phase(self, uid: str) -> str:
        return self._phases[uid].state if uid in self._phases else "finished"

    def _update(self, pod: Pod, stop: bool) -> None:
        if pod.uid not in self._phases:
            self._phases[pod.uid] = Machine(self.actor, POD_WORKER, pod.uid)
            if pod.status.finished and not self.parts.runtime.get_pod_status(pod.uid).sandbox:
                self._phases[pod.uid].fire("found stopped")
        worker = self.worker_for(pod)
        worker.pod = pod
        if stop and self._phase(pod.uid) == "syncing":
            worker.cancelled = Change.WAIT_IS_CANCELLED in self._release
            worker.cancel.fire()
            self._advance(worker, "told to stop")
        elif self._phase(pod.uid) != "finished":
            self.dispatch(worker)

    def _advance(self, worker: Worker, event: str) -> None:
        self._phases[worker.pod.uid].fire(event)
        self.parts.pods.touch(worker.pod.uid)
        self.dispatch(worker)
