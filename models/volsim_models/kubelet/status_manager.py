"""The status manager: writes pods' statuses, and deletes their objects when they may go."""

from volsim_models.api.component import Component
from volsim_models.api.objects import Key, Pod, PodStatus
from volsim_models.api.server import ApiError, NotFoundError
from volsim_models.api.workqueue import WorkQueue
from volsim_models.core.loops import Loop
from volsim_models.core.protocol import SECOND, Purpose, Steps
from volsim_models.core.releases import Change
from volsim_models.kubelet.pod_manager import PodManager, PodStates

SYNC_PERIOD = 10 * SECOND


class StatusManager:
    states: PodStates

    def __init__(self, component: Component, pods: PodManager) -> None:
        self._component, self._pods = component, pods
        self._statuses: dict[str, PodStatus] = {}
        self._unsent: set[str] = set()
        self._withheld: set[str] = set()  # the pods whose terminal phase is yet to be written
        self._deleting: set[str] = set()
        self._have_volumes_changed = False  # since the last batch
        actor = component.actor
        self._queue = WorkQueue(actor, self._sync_pod)
        self._batch = Loop(actor, "syncBatch", SYNC_PERIOD, 9300, self._statuses.keys)
        actor.start("syncBatch", self._sync_batch())
        pods.listeners.append(self._pod_touched)

    def get_pod_status(self, pod: Pod) -> PodStatus:
        return self._statuses.get(pod.uid, pod.status)

    def set_pod_status(self, pod: Pod, status: PodStatus) -> None:
        """SetPodStatus. A deleted pod's is sent even if it is the same."""
        if pod.deleting or pod.uid in self._withheld or status != self._statuses.get(pod.uid):
            self._statuses[pod.uid] = status
            self._unsent.add(pod.uid)
            self._queue.add(("", pod.uid))
            self._pods.touch(pod.uid)

    def reconcile(self, uid: str) -> None:
        """needsReconcile: someone else has written the pod's status."""
        if uid in self._statuses:
            self._unsent.add(uid)
            self._batch.mark(uid)

    def volumes_changed(self) -> None:
        if self._deleting:
            self._have_volumes_changed = True
            self._batch.clock.poke()

    def forget(self, uid: str) -> None:
        self._statuses.pop(uid, None)
        self._withheld.discard(uid)

    def _pod_touched(self, uid: str) -> None:
        pod = self._pods.by_uid.get(uid)
        if pod and pod.deleting:
            self._deleting.add(uid)
            self._batch.mark(uid)
        else:
            self._deleting.discard(uid)

    def _can_be_deleted(self, pod: Pod) -> bool:
        """canBeDeleted."""
        return pod.deleting and not self.states.why_not_deleted(pod, self.get_pod_status(pod))

    def _status_to_send(self, pod: Pod) -> PodStatus:
        """mergePodStatus. A terminal phase waits until the pod's worker has stopped it."""
        status = self.get_pod_status(pod)
        is_ending = status.finished and not pod.status.finished
        waits = Change.SYNC_ENDS_FINISHED_POD in self._component.release
        if is_ending and waits and self.states.could_have_running_containers(pod.uid):
            self._withheld.add(pod.uid)
            return status._replace(phase=pod.status.phase, reason=pod.status.reason)
        self._withheld.discard(pod.uid)
        return status

    def _sync_batch(self) -> Steps[None]:
        """syncBatch: failed writes, and pods that have become ready to go."""
        while True:
            uids = yield from self._batch.next_pass()
            if self._have_volumes_changed:
                self._have_volumes_changed = False
                uids = sorted(self._deleting.union(uids))
            for uid in uids:
                pod = self._pods.by_uid.get(uid)
                if pod and (uid in self._unsent or self._can_be_deleted(pod)):
                    self._queue.add(("", uid))

    def _sync_pod(self, key: Key) -> Steps[None]:
        """syncPod."""
        uid, client = key[1], self._component.client
        self._unsent.discard(uid)
        if not (known := self._pods.by_uid.get(uid)):
            return
        try:
            pod = yield from client.patch(known, status=self._status_to_send(known))
            if self._can_be_deleted(pod):
                yield from client.delete(pod, grace=0)
        except NotFoundError:
            pass
        except ApiError:
            self._unsent.add(uid)
            self._component.actor.after(0, lambda: self._batch.mark(uid), Purpose.RETRY)
