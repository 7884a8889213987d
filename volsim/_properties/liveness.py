"""Whether pods start, go and keep their volumes, judged once nothing more can change."""

from collections.abc import Iterator, Sequence

from volsim._explain.chains import findings_for
from volsim._explain.findings import Finding, Rule
from volsim._explain.obstacles import manager_down
from volsim._observe.pods import PodHistory, PodLife
from volsim._properties.access import why_deleted, why_forbidden, why_unusable
from volsim_models.api.objects import Pod, Workload
from volsim_models.core.causes.base import Cause, Causes
from volsim_models.core.causes.pods import AccessFails, ContainerStartFails, RemountUnseen
from volsim_models.core.causes.symptoms import (
    CannotStart,
    CannotStartAgain,
    LacksPod,
    StuckTerminating,
    VolumeUnusable,
)
from volsim_models.core.goals import CreatePods
from volsim_models.kubelet.runtime import START_FAILED
from volsim_models.world.cluster import Cluster


class Liveness:
    def __init__(self, cluster: Cluster, pod_history: PodHistory) -> None:
        self._cluster, self._pod_history = cluster, pod_history

    def findings(self) -> list[Finding]:
        lives = [life for life in self._pod_history.lives.values() if life.gone is None]
        stuck = [finding for life in lives for finding in self.findings_of(life)]
        return [*stuck, *self._unmade_pods()]

    def _unmade_pods(self) -> Iterator[Finding]:
        for item in self._cluster.api.everything():
            if isinstance(item, Workload) and not item.owner:
                subject = f"{item.kind}/{item.name}"
                for causes in self._why_pods_are_lacking(item):
                    since = causes[-1].time or 0
                    yield Finding(
                        "stuck", Rule.PODS_START.value, subject, since, (LacksPod(subject), *causes)
                    )

    def _why_pods_are_lacking(self, workload: Workload) -> Sequence[Causes]:
        """Without the controller manager, no workload gets the pods that it lacks."""
        if manager := self._cluster.manager:
            return manager.waits.obstacles(CreatePods(workload.uid))
        api = self._cluster.api
        owned = api.owned_by(workload.uid)
        owned += [each for replica_set in owned for each in api.owned_by(replica_set.uid)]
        is_short = sum(isinstance(each, Pod) for each in owned) < workload.replicas
        return [(manager_down(self._cluster),)] if is_short else []

    def findings_of(self, life: PodLife) -> list[Finding]:
        """What holds one pod up, if nothing more were to change."""
        pod = life.pod

        def stuck(rule: Rule, since: int, *symptom: Cause) -> list[Finding]:
            subject = f"pod/{self._pod_history.name_of(pod)}"
            return findings_for(self._cluster, "stuck", rule, subject, since, *symptom)

        if life.deleted is not None:
            return stuck(Rule.PODS_TERMINATE, life.deleted, StuckTerminating(pod.uid))
        if causes := self._why_failed_to_start(pod):
            return stuck(Rule.PODS_START, life.created, CannotStart(pod.uid), *causes)
        is_rejected_for_good = pod.status.reason and not pod.owner
        if pod.status.finished and not is_rejected_for_good:
            return []
        if not self._runs(pod):
            symptom = CannotStart if life.started is None else CannotStartAgain
            since = life.running_until or life.started or life.created
            return stuck(Rule.PODS_START, since, symptom(pod.uid))
        for causes in self._unusable_volumes(pod):
            since = max(life.started or 0, *(each.time or 0 for each in causes))
            return stuck(Rule.VOLUMES_STAY_USABLE, since, *causes)
        return []

    def _why_failed_to_start(self, pod: Pod) -> Causes:
        """Says why runc refused a container that nothing will try again, here or in another pod."""
        host = self._cluster.hosts.get(pod.node)
        if not host or pod.spec.restart_policy != "Never":
            return ()
        for name, state in host.runtime.get_pod_status(pod.uid).containers.items():
            if state.exit_code == START_FAILED and state.why:
                successors = self._cluster.api.owned_by(pod.owner)
                if not successors or successors[-1].uid == pod.uid:
                    return ContainerStartFails(name, state.reason), *state.why
        return ()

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
                    access, *why = error.causes
                    symptom = [VolumeUnusable(pod.uid, mount.volume, mount.target), access]
                    mended = not why_unusable(cloud, host.kernel.init, mount.source)
                    is_denied = access == AccessFails("EACCES")  # which the host never is
                    if mended and not is_denied and mount.propagation in ("", "None"):
                        symptom.append(RemountUnseen())
                    yield *symptom, *why
                elif not error and (deleted := why_deleted(running.processes[0], mount.target)):
                    yield VolumeUnusable(pod.uid, mount.volume, mount.target), *deleted
                for path in self._pod_history.writes_of(pod, running.spec.name):
                    is_inside = path.startswith(f"{mount.target.rstrip('/')}/")
                    if is_inside and (denied := why_forbidden(running.processes[0], path)):
                        yield VolumeUnusable(pod.uid, mount.volume, mount.target), *denied
            for device, node in running.devices.items():
                if node.deletion:
                    symptom = [VolumeUnusable(pod.uid, device.volume, device.target)]
                    yield *symptom, AccessFails("EIO"), node.deletion
