"""The Job controller, and the controller that deletes a Job some time after it has finished."""

from volsim_models.api.component import Component
from volsim_models.api.objects import ApiObject, Job, Pod
from volsim_models.controllers.workloads.base import Controller
from volsim_models.controllers.workloads.owned_pods import is_active
from volsim_models.core.protocol import HOUR, MINUTE, SECOND, Steps, Timer

FIRST_BACKOFF, LONGEST_BACKOFF = 10 * SECOND, 10 * MINUTE
LONGEST_WAIT = 48 * HOUR  # a run does not last until a later deadline or time to live


class JobController(Controller[Job]):
    def __init__(self, component: Component) -> None:
        self._lost: dict[str, set[str]] = {}  # each Job's pods that went before they succeeded
        self._not_before: dict[str, int] = {}
        self._due: dict[tuple[str, str], int] = {}  # by UID, and by what is due
        self._timers: dict[str, Timer] = {}
        super().__init__(component, Job)
        self.client.informer(Job).subscribe(self._job_changed)

    def dependent_changed(self, old: ApiObject | None, new: ApiObject | None) -> None:
        if isinstance(old, Pod) and old.owner in self.keys and not new:
            self._lost.setdefault(old.owner, set()).add(old.uid)
        super().dependent_changed(old, new)

    def _job_changed(self, old: Job | None, new: Job | None) -> None:
        if old and not (new and new.uid == old.uid):
            self._cancel_timer(old)

    def sync(self, workload: Job) -> Steps[None]:
        """syncJob. A pod that another deletes before it finishes counts as failed."""
        if (yield from self._count_ended_pods(workload)):
            return
        family = self.families[workload.uid]
        has_failed = len(workload.failed) > workload.backoff_limit or workload.is_past_deadline
        lacking = 0 if has_failed else workload.completions - len(workload.succeeded)
        wanted = max(0, min(workload.replicas, lacking))
        if lacking <= 0 and not family.active:
            if self._is_due(workload, "time to live", workload.time_to_live):
                yield from self.delete(workload)
        elif wanted and self._is_due(workload, "deadline", workload.active_deadline):
            yield from self.client.update(workload, is_past_deadline=True)
            text = "Job was active longer than specified deadline"
            self.component.log.warning_event(workload, "DeadlineExceeded", text, ())
        elif family.active > wanted:
            for pod in [each for each in family.pods.values() if is_active(each)][wanted:]:
                family.untracked.add(pod.uid)
                yield from self.delete(pod)
        elif self.component.actor.now >= self._not_before.get(workload.uid, 0):
            unfinished = len(family.pods) - len(family.finished)
            present = family.active if workload.replaces_terminating else unfinished
            for _ in range(wanted - present):
                name = self.next_name(workload, workload.name)
                yield from self.create_pod(workload, name, workload.template)

    def _count_ended_pods(self, workload: Job) -> Steps[bool]:
        """Writes the pods that have ended into the Job's status. Says whether there were any."""
        actor, family = self.component.actor, self.families[workload.uid]
        succeeded = workload.succeeded | (family.succeeded - workload.failed - family.untracked)
        ended = family.inactive if workload.replaces_terminating else family.finished
        ended = (ended | self._lost.get(workload.uid, set())) - family.untracked
        failed = workload.failed | (ended - succeeded)
        if len(failed) > len(workload.failed):
            delay = min(FIRST_BACKOFF << (len(failed) - 1), LONGEST_BACKOFF)
            self._not_before[workload.uid] = actor.now + delay
            actor.after(delay, lambda: self.wake(workload.uid))
        elif len(succeeded) == len(workload.succeeded):
            return False
        yield from self.client.update(workload, succeeded=succeeded, failed=failed)
        return True

    def _is_due(self, workload: Job, what: str, delay: int | None) -> bool:
        """Says whether `delay` has passed since this was first asked. Wakes the Job when it has."""
        actor = self.component.actor
        self._cancel_timer(workload)
        if delay is None or delay > LONGEST_WAIT:
            return False
        left = self._due.setdefault((workload.uid, what), actor.now + delay) - actor.now
        if left > 0:
            self._timers[workload.uid] = actor.after(left, lambda: self.wake(workload.uid))
        return left <= 0

    def _cancel_timer(self, workload: Job) -> None:
        if timer := self._timers.pop(workload.uid, None):
            timer.cancel()
