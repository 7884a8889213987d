"""The Deployment controller."""

from math import ceil, floor

from volsim_models.api.component import Component
from volsim_models.api.objects import ApiObject, Deployment, ReplicaSet
from volsim_models.controllers.workloads.base import Controller, is_available
from volsim_models.core.protocol import Steps


class DeploymentController(Controller[Deployment]):
    def __init__(self, component: Component) -> None:
        self._owners: dict[str, str] = {}  # of replica sets
        super().__init__(component, Deployment)
        self.client.informer(ReplicaSet).subscribe(self.dependent_changed)

    def dependent_changed(self, old: ApiObject | None, new: ApiObject | None) -> None:
        if item := new or old:
            if isinstance(item, ReplicaSet):
                self._owners[item.uid] = item.owner
            self.wake(self._owners.get(item.owner, item.owner))

    def sync(self, workload: Deployment) -> Steps[None]:
        sets: list[ReplicaSet] = self.api.owned_by(workload.uid)
        old = [each for each in sets if each.revision != workload.revision]
        new = next((each for each in sets if each.revision == workload.revision), None)
        if workload.paused:  # it still scales, where there is one set to scale
            active = [each for each in sets if each.replicas] or sets[-1:]
            if len(active) == 1:
                yield from self._scale(workload, active[0], workload.replicas)
        elif workload.recreate:
            yield from self._rollout_recreate(workload, old, new)
        else:
            yield from self._rollout_rolling(workload, old, new)

    def _rollout_recreate(
        self, workload: Deployment, old: list[ReplicaSet], new: ReplicaSet | None
    ) -> Steps[None]:
        """rolloutRecreate."""
        for each in old:
            yield from self._scale(workload, each, 0)
        if all(pod.status.finished for each in old for pod in self.api.owned_by(each.uid)):
            yield from self._scale(workload, new, workload.replicas)

    def _rollout_rolling(
        self, workload: Deployment, old: list[ReplicaSet], new: ReplicaSet | None
    ) -> Steps[None]:
        """rolloutRolling."""
        wanted = workload.replicas
        surge = ceil(_share(workload.max_surge, wanted))
        unavailable = floor(_share(workload.max_unavailable, wanted)) or int(not surge)
        old_total, have = sum(each.replicas for each in old), new.replicas if new else 0
        target = min(wanted, max(have, wanted + surge - old_total))
        if new is None or target != have:
            yield from self._scale(workload, new, target)
            return
        available = {each.uid: self._available(each) for each in (*old, new)}
        spare = old_total + available[new.uid] - (wanted - unavailable)
        sizes = {}
        for each in old:  # first the pods that are not available anyway
            sizes[each.uid] = each.replicas - (
                cut := max(0, min(spare, each.replicas - available[each.uid]))
            )
            spare -= cut
        spare = min(spare, sum(available.values()) - (wanted - unavailable))
        for each in old:
            spare -= (cut := max(0, min(spare, sizes[each.uid])))
            yield from self._scale(workload, each, sizes[each.uid] - cut)

    def _available(self, replica_set: ReplicaSet) -> int:
        return min(replica_set.replicas, sum(map(is_available, self.api.owned_by(replica_set.uid))))

    def _scale(self, workload: Deployment, target: ReplicaSet | None, replicas: int) -> Steps[None]:
        if target is None:
            yield from self.client.create(
                ReplicaSet(
                    name=f"{workload.name}-{workload.revision}",
                    namespace=workload.namespace,
                    owner=workload.uid,
                    replicas=replicas,
                    template=workload.template,
                    revision=workload.revision,
                    pod_prefix=workload.name,
                )
            )
        elif target.replicas != replicas:
            yield from self.client.update(target, replicas=replicas)


def _share(amount: int | str, total: int) -> float:
    return amount if isinstance(amount, int) else int(amount.removesuffix("%")) * total / 100
