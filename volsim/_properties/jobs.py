"""Jobs whose deadline passes while their pods cannot start. The pods go, and leave no trace."""

from volsim._explain.chains import findings_for
from volsim._explain.findings import Finding, Rule
from volsim._explain.obstacles import obstacles
from volsim._observe.pods import PodHistory
from volsim_models.api.objects import Job
from volsim_models.core.causes.symptoms import JobRanOutOfTime, Unexplained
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
        """A pod that is merely on its way gives no finding."""
        if not (old and new and new.is_past_deadline and not old.is_past_deadline):
            return
        for pod in self._cluster.api.owned_by(new.uid):
            life = self._pods.lives.get(pod.uid)
            if life and life.started is None and obstacles(self._cluster, StartPod(pod.uid)):
                subject, symptom = f"pod/{self._pods.name_of(pod)}", JobRanOutOfTime(pod.uid)
                found = findings_for(
                    self._cluster, "stuck", Rule.PODS_START, subject, life.created, symptom
                )
                is_late = self._cluster.actor.now - life.created >= LONGEST_USUAL_START
                self.findings += [
                    each
                    for each in found
                    if not isinstance(each.root(), Unexplained) and (is_late or each.root().mends)
                ]
