"""Whether pods start, go and keep their volumes, judged once nothing more can change."""

from collections.abc import Iterator

from volsim._explain.chains import MANAGER_DOWN, findings_for
from volsim._explain.findings import Finding
from volsim._observe.pods import PodHistory, PodLife
from volsim._properties.access import why_unusable
from volsim_models.api.objects import Pod, Workload
from volsim_models.core.errors import Cause, Causes
from volsim_models.world.cluster import Cluster

_UNSEEN = Cause(
    "the node has a working mount there again, which only HostToContainer would let it see"
)


class Liveness:
    def __init__(self, cluster: Cluster, pod_history: PodHistory) -> None:
        self._cluster, self._pod_history = cluster, pod_history

    def findings(self) -> list[Finding]:
        lives = [life for life in self._pod_history.lives.values() if life.gone is None]
        stuck = [finding for life in lives for finding in self._pod_findings(life)]
        return [*stuck, *self._unmade_pods()]

    def _unmade_pods(self) -> Iterator[Finding]:
        """Without the controller manager, no workload gets the pods that it lacks."""
        api = self._cluster.api
        for item in () if self._cluster.manager else api.everything():
            if isinstance(item, Workload) and not item.owner:
                owned = api.owned_by(item.uid)
                owned += [each for replica_set in owned for each in api.owned_by(replica_set.uid)]
                if sum(isinstance(each, Pod) for each in owned) < item.replicas:
                    subject = f"{item.kind}/{item.name}"
                    causes = Cause(f"{subject} lacks a pod"), MANAGER_DOWN
                    yield Finding("stuck", "pods-start", subject, self._cluster.actor.now, causes)

    def _pod_findings(self, life: PodLife) -> list[Finding]:
        pod, subject, about = life.pod, f"pod/{life.pod.name}", ("pod", life.pod.uid)
        if life.deleted is not None:
            symptom = Cause(f"pod {pod.name} cannot go", "", about, ("go", pod.uid))
            return findings_for(
                self._cluster, "stuck", "pods-terminate", subject, life.deleted, symptom
            )
        if pod.status.finished:
            return []
        if not self._runs(pod):
            again = "" if life.started is None else " again"
            symptom = Cause(f"pod {pod.name} cannot start{again}", "", about, ("start", pod.uid))
            return findings_for(
                self._cluster,
                "stuck",
                "pods-start",
                subject,
                life.running_until or life.created,
                symptom,
            )
        for causes in self._unusable_volumes(pod):
            return [Finding("stuck", "volumes-stay-usable", subject, life.started or 0, causes)]
        return []

    def _runs(self, pod: Pod) -> bool:
        """Whether each container runs, or has ended and is not meant to run again."""
        host = self._cluster.hosts.get(pod.node)
        states = host.runtime.get_pod_status(pod.uid).containers if host else {}
        policy, powered = pod.spec.restart_policy, host and host.kernel.running
        return all(
            (state := states.get(each.name))
            and (
                state.running
                or (policy == "Never" and powered)
                or (policy == "OnFailure" and not state.exit_code)
            )
            for each in pod.spec.containers
        )

    def _unusable_volumes(self, pod: Pod) -> Iterator[Causes]:
        host, cloud = self._cluster.hosts[pod.node], self._cluster.cloud
        for running in host.runtime.pods[pod.uid].running.values():
            for mount in running.mounts:
                error = why_unusable(cloud, running.processes[0], mount.target)
                if error and error.causes:
                    text = f"running pod {pod.name} can never use {mount.volume} at {mount.target}"
                    mended = not why_unusable(cloud, host.kernel.init, mount.source)
                    unseen = [_UNSEEN] * (mended and mount.propagation in ("", "None"))
                    yield Cause(f"{text} again", "", ("pod", pod.uid)), *error.causes, *unseen
