"""The Job controller."""

from volsim_models.api.component import Component
from volsim_models.api.objects import ApiObject, Job, Pod
from volsim_models.controllers.workloads.base import Controller, is_active
from volsim_models.core.protocol import MINUTE, SECOND, Steps

FIRST_BACKOFF, LONGEST_BACKOFF = 10 * SECOND, 10 * MINUTE


class JobController(Controller[Job]):
    def __init__(self, component: Component) -> None:
        self._lost: dict[str, set[str]] = {}  # each Job's pods that went before they succeeded
        self._not_before: dict[str, int] = {}
        super().__init__(component, Job)

    def dependent_changed(self, old: ApiObject | None, new: ApiObject | None) -> None:
        if isinstance(old, Pod) and old.owner in self.keys and not new:
            self._lost.setdefault(old.owner, set()).add(old.uid)
        super().dependent_changed(old, new)

    def sync(self, workload: Job) -> Steps[None]:
        """syncJob. A pod that is deleted before it finishes counts as failed."""
        actor, pods = self.component.actor, self.api.owned_by(workload.uid)
        done = {pod.uid for pod in pods if pod.status.phase == "Succeeded"}
        succeeded = workload.succeeded | (done - workload.failed)
        ended = {pod.uid for pod in pods if not is_active(pod)} | self._lost.get(
            workload.uid, set()
        )
        failed = workload.failed | (ended - succeeded)
        if failed != workload.failed:
            delay = min(FIRST_BACKOFF << (len(failed) - 1), LONGEST_BACKOFF)
            self._not_before[workload.uid] = actor.now + delay
            actor.after(delay, lambda: self.wake(workload.uid))
        if (succeeded, failed) != (workload.succeeded, workload.failed):
            yield from self.client.update(workload, succeeded=succeeded, failed=failed)
            return
        active = [pod for pod in pods if is_active(pod)]
        wanted = min(workload.replicas, workload.completions - len(succeeded))
        if len(failed) > workload.backoff_limit:
            wanted = 0
        for pod in active[max(wanted, 0) :]:
            yield from self.delete(pod)
        if actor.now >= self._not_before.get(workload.uid, 0):
            for _ in range(wanted - len(active)):
                name = self.next_name(workload, workload.name)
                yield from self.create_pod(workload, name, workload.template)
