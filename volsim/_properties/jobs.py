"""Jobs that run out of time or restarts while their pods cannot start. The pods leave no trace."""

from volsim._explain.chains import findings_for
from volsim._explain.findings import Finding, Rule
from volsim._explain.obstacles import obstacles
from volsim._observe.pods import PodHistory
from volsim_models.api.objects import Job
from volsim_models.core.causes.symptoms import JobRanOutOfRestarts, JobRanOutOfTime, Unexplained
from volsim_models.core.goals import StartPod
from volsim_models.core.protocol import MINUTE
from volsim_models.world.cluster import Cluster

LONGEST_USUAL_START = MINUTE


class ExpiredJobs:
    def __init__(self, cluster: Cluster, pods: PodHistory) -> None:
        self._cluster, self._pods = cluster, pods
        self.findings: list[Finding] = []
        cluster.api.watch(Job, None, self._job_changed)

    def _job_changed(self, old: Job | None, new: Job | None) -> None:
        """When a Job expires, reports its pods that were held up, and not merely on their way."""
        if not (old and new and _has_expired(new) and not _has_expired(old)):
            return
        kind = JobRanOutOfRestarts if new.is_out_of_restarts else JobRanOutOfTime
        for pod in self._cluster.api.owned_by(new.uid):
            life = self._pods.lives.get(pod.uid)
            if life and life.started is None and obstacles(self._cluster, StartPod(pod.uid)):
                subject, symptom = f"pod/{self._pods.name_of(pod)}", kind(pod.uid)
                found = findings_for(
                    self._cluster, "stuck", Rule.PODS_START, subject, life.created, symptom
                )
                waited = self._cluster.actor.now - life.created
                is_late = new.is_out_of_restarts or waited >= LONGEST_USUAL_START
                self.findings += [
                    each
                    for each in found
                    if not isinstance(each.root(), Unexplained) and (is_late or each.root().mends)
                ]


def _has_expired(job: Job) -> bool:
    return job.is_past_deadline or job.is_out_of_restarts
