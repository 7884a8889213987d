"""Pod workers before 1.22. No one owns a pod's end: each part judges by the pod's status."""

from volsim_models.api.objects import Pod, PodStatus, is_pod_terminated
from volsim_models.core.causes.base import Causes
from volsim_models.core.causes.pods import ContainersRunning, ContainersUncollected
from volsim_models.core.protocol import SECOND, Spread, Steps
from volsim_models.core.releases import Change
from volsim_models.kubelet.podworkers.base import KubeletParts, Worker, Workers

CONTAINER_GC_PERIOD = 60 * SECOND
RELIST_FIRST = Spread(0, 0, 1, "order")  # syncLoop selects between the first relist and its pods


class UnphasedPodWorkers(Workers):
    def __init__(self, parts: KubeletParts) -> None:
        super().__init__(parts)
        self._container_gc = self.actor.clock(CONTAINER_GC_PERIOD, CONTAINER_GC_PERIOD)

    def update_pod(self, pod: Pod) -> None:
        """dispatchWork."""
        statuses = self.parts.statuses
        if pod.deleting and self._has_lost_containers(pod):
            self._await_removal(pod)
        if not self.should_containers_be_terminating(pod):
            worker = self.worker_for(pod)
            worker.pod = pod
            self.dispatch(worker)
        elif pod.deleting:  # TerminatePod
            statuses.set_pod_status(pod, statuses.get_pod_status(pod))

    def remove_pod(self, pod: Pod) -> None:
        """deletePod. A sync that is under way goes on, and may yet start containers."""
        if worker := self.workers.pop(pod.uid, None):
            worker.updates = 0
        self.kill_unmanaged(pod)

    def clean_up(self) -> None:
        for uid, entry in self.parts.runtime.pods.items():
            pod = self.parts.pods.by_uid.get(uid)
            if pod is None or self.should_containers_be_terminating(pod):
                self.kill_unmanaged(entry.pod)

    def should_containers_be_terminating(self, pod: Pod) -> bool:
        """podIsTerminated."""
        return is_pod_terminated(pod, self.parts.statuses.get_pod_status(pod))

    def should_runtime_be_removed(self, uid: str) -> bool:
        """A container that is still being made does not count, but its sandbox may."""
        status, release = self.parts.runtime.get_pod_status(uid), self.parts.component.release
        return not (status.running or (status.sandbox and Change.SANDBOX_KEEPS_VOLUMES in release))

    def why_not_deleted(self, pod: Pod, status: PodStatus) -> list[Causes]:
        """PodResourcesAreReclaimed."""
        if status.running or self.parts.runtime.get_pod_status(pod.uid).running:
            return [(ContainersRunning(pod.uid),)]
        return self.why_leftovers_hold(pod)

    def why_leftovers_hold(self, pod: Pod) -> list[Causes]:
        """A stopped pod's object waits for its volumes and its dead containers to be removed."""
        if why := self.parts.directories.why_volumes_exist(pod.uid):
            return why
        return [(ContainersUncollected(),)] if self._has_lost_containers(pod) else []

    def _has_lost_containers(self, pod: Pod) -> bool:
        entry = self.parts.runtime.pods.get(pod.uid)
        return bool(entry and entry.has_lost_containers)

    def _await_removal(self, pod: Pod) -> None:
        """cleanUpContainersInPod removes them if the first relist finds the pod deleted.

        No later relist has an event for them, so otherwise they wait for the container GC.
        """
        parts, now = self.parts, self.actor.now
        entry = parts.runtime.pods[pod.uid]

        def remove() -> None:
            entry.has_lost_containers = False
            parts.pods.touch(pod.uid)

        is_late = parts.pods.ready or Change.PODS_AFTER_NODE_SYNC in parts.component.release
        if is_late or self.actor.choose(pod.uid, "first relist", RELIST_FIRST):
            self.actor.after(self._container_gc.tick_after(now) - now, remove)
        else:
            remove()

    def work(self, worker: Worker) -> Steps[None]:
        """syncPod."""
        pod = worker.pod
        runtime = yield from self.parts.pleg.get_newer_than(pod.uid, worker.last_sync)
        status = self.set_status(pod, runtime)
        if self.parts.pods.by_uid.get(pod.uid, pod).deleting and status.running:
            worker.resync.poke()  # the deletion may have been dropped while it looked terminated
        if pod.deleting or status.finished:
            yield from self.parts.containers.kill_pod(pod)
        else:
            yield from self.start_pod(worker, pod, runtime)
