"""Pod workers before 1.22. No one owns a pod's end: each part judges by the pod's status."""

from volsim_models.api.objects import Pod, PodStatus, is_pod_terminated
from volsim_models.core.causes.base import Causes
from volsim_models.core.causes.pods import ContainersRunning
from volsim_models.core.protocol import Steps
from volsim_models.kubelet.podworkers.base import Worker, Workers


class UnphasedPodWorkers(Workers):
    def update_pod(self, pod: Pod) -> None:
        """dispatchWork."""
        statuses = self.parts.statuses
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
        return not self.parts.runtime.get_pod_status(uid).running

    def why_not_deleted(self, pod: Pod, status: PodStatus) -> list[Causes]:
        """PodResourcesAreReclaimed."""
        if status.running or self.parts.runtime.get_pod_status(pod.uid).running:
            return [(ContainersRunning(pod.uid),)]
        return self.why_volumes_hold(pod)

    def why_volumes_hold(self, pod: Pod) -> list[Causes]:
        return self.parts.directories.why_volumes_exist(pod.uid)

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
