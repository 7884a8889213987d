"""The Job controller, and the controller that deletes a Job some time after it has finished."""

from volsim_models.api.component import Component
from volsim_models.api.objects import ApiObject, Job, Pod
from volsim_models.controllers.workloads.base import Controller
from volsim_models.controllers.workloads.owned_pods import is_active
from volsim_models.core.protocol import HOUR, MINUTE, SECOND, Steps, Timer
from volsim_models.core.releases import Change

FIRST_BACKOFF, LONGEST_BACKOFF = 10 * SECOND, 10 * MINUTE
BATCH_PERIOD = SECOND
LONGEST_WAIT = 48 * HOUR  # a run does not last until a later deadline or time to live


class JobController(Controller[Job]):
    def __init__(self, component: Component) -> None:
        self._not_before: dict[str, int] = {}
        self._failures: dict[str, int] = {}  # since each Job's last success
        self._batched: set[str] = set()  # those that are about to be synced for their pods
        self._timers: dict[str, Timer] = {}
        super().__init__(component, Job)
        self.client.informer(Job).subscribe(self._job_changed)

    def dependent_changed(self, old: ApiObject | None, new: ApiObject | None) -> None:
        """enqueueSyncJobBatched."""
        pod = new or old
        if Change.JOB_SYNCS_BATCHED not in self.component.release:
            super().dependent_changed(old, new)
        elif pod and pod.owner in self.keys and pod.owner not in self._batched:
            self._batched.add(pod.owner)
            self.component.actor.after(BATCH_PERIOD, lambda: self._end_batch(pod.owner))

    def _end_batch(self, uid: str) -> None:
        self._batched.remove(uid)
        self.wake(uid)

    def _job_changed(self, old: Job | None, new: Job | None) -> None:
        if old and not (new and new.uid == old.uid):
            self._cancel_timer(old)

    def sync(self, workload: Job) -> Steps[None]:
        """syncJob. A pod that another deletes before it finishes counts as failed."""
        if (yield from self._count_ended_pods(workload)):
            return
        family, now = self.families[workload.uid], self.component.actor.now
        if workload.is_suspended or family.started_at is None:
            family.started_at = None if workload.is_suspended else now
        wanted = self._pods_wanted(workload)
        if not (wanted or family.active) and (workload.has_failed or workload.has_enough):
            family.ended_at = now if family.ended_at is None else family.ended_at
            if self._is_due(workload, family.ended_at, workload.time_to_live):
                yield from self.delete(workload)
        elif wanted and sum(family.restarts.values()) >= max(1, workload.backoff_limit):
            yield from self.client.update(workload, is_out_of_restarts=True)
            text = "Job has reached the specified backoff limit"  # pastBackoffLimitOnFailure
            self.component.log.warning_event(workload, "BackoffLimitExceeded", text, ())
        elif wanted and self._is_due(workload, family.started_at, workload.active_deadline):
            yield from self.client.update(workload, is_past_deadline=True)
            text = "Job was active longer than specified deadline"
            self.component.log.warning_event(workload, "DeadlineExceeded", text, ())
        elif family.active > wanted:
            for pod in [each for each in family.pods.values() if is_active(each)][wanted:]:
                family.untracked.add(pod.uid)
                yield from self.delete(pod)
        elif now >= self._not_before.get(workload.uid, 0):
            unfinished = len(family.pods) - len(family.finished)
            present = family.active if workload.replaces_terminating else unfinished
            for _ in range(wanted - present):
                name = self.next_name(workload, workload.name)
                yield from self.create_pod(workload, name, workload.template)

    def _pods_wanted(self, workload: Job) -> int:
        """manageJob. A work queue lets its pods run on after a success, but gets no more."""
        if workload.has_failed:
            return 0
        if not workload.is_work_queue:
            return max(0, min(workload.replicas, workload.completions - len(workload.succeeded)))
        active = self.families[workload.uid].active
        return min(workload.replicas, active) if workload.has_enough else workload.replicas

    def _count_ended_pods(self, workload: Job) -> Steps[bool]:
        """Writes the pods that have ended into the Job's status. Says whether there were any."""
        family = self.families[workload.uid]
        succeeded = workload.succeeded | (family.succeeded - workload.failed - family.untracked)
        ended = family.inactive if workload.replaces_terminating else family.finished
        ended = ended | family.gone.keys() if self._tracks_pods() else family.finished
        failed = workload.failed | (ended - family.untracked - succeeded)
        if (succeeded, failed) == (workload.succeeded, workload.failed):
            return False
        if succeeded != workload.succeeded:
            self._failures[workload.uid] = self._not_before[workload.uid] = 0
        newly = failed - workload.failed
        if Change.JOB_BACKOFF_RECORDED not in self.component.release:
            newly &= family.finished
        if newly:
            self._back_off(workload, [family.pods.get(uid) or family.gone[uid] for uid in newly])
        yield from self.client.update(workload, succeeded=succeeded, failed=failed)
        return True

    def _back_off(self, workload: Job, failed: list[Pod]) -> None:
        """newBackoffRecord. It is kept in memory, so a restart loses it."""
        actor, uid = self.component.actor, workload.uid
        self._failures[uid] = count = self._failures.get(uid, 0) + len(failed)
        delay = min(FIRST_BACKOFF << (count - 1), LONGEST_BACKOFF)
        self._not_before[uid] = due = max(map(self._finished_at, failed)) + delay
        actor.after(max(0, due - actor.now), lambda: self.wake(uid))

    def _tracks_pods(self) -> bool:
        """JobTrackingWithFinalizers. Without it, only a pod that is there and Failed counts."""
        release = self.component.release
        is_off = Change.JOB_TRACKING_OFF in release and Change.JOB_TRACKING_BACK not in release
        return Change.JOB_PODS_TRACKED in release and not is_off

    def _finished_at(self, pod: Pod) -> int:
        """getFinishedTime. For a pod that never ran, that is when it was first not ready."""
        statuses = pod.status.init_containers + pod.status.containers
        if pod.node and not any(each.has_run for each in statuses):
            return self.api.history.created_at(pod.uid)
        return self.component.actor.now

    def _is_due(self, workload: Job, since: int | None, delay: int | None) -> bool:
        """Says whether `delay` has passed since then. If not, it wakes the Job when it has."""
        actor = self.component.actor
        self._cancel_timer(workload)
        if since is None or delay is None or delay > LONGEST_WAIT:
            return False
        if (left := since + delay - actor.now) > 0:
            self._timers[workload.uid] = actor.after(left, lambda: self.wake(workload.uid))
        return left <= 0

    def _cancel_timer(self, workload: Job) -> None:
        if timer := self._timers.pop(workload.uid, None):
            timer.cancel()
