"""The Deployment controller."""

from math import ceil, floor

from attrs import evolve

from volsim_models.api.component import Component
from volsim_models.api.objects import ApiObject, Deployment, ReplicaSet, Workload
from volsim_models.controllers.workloads.base import Controller, share_of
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
            self.wake(self._owners.get(item.owner, item.owner), new)

    def adopt(self, workload: Workload) -> None:
        """Makes the ReplicaSets that a dump's pods belong to."""
        assert isinstance(workload, Deployment)
        for each in workload.dumped_sets:
            if self.orphans_of(each) and not self.api.find(ReplicaSet, each.key):
                super().adopt(self.api.create(evolve(each, owner=workload.uid)))

    def sync(self, workload: Deployment) -> Steps[None]:
        sets: list[ReplicaSet] = self.api.owned_by(workload.uid)
        old = [each for each in sets if each.revision != workload.revision]
        new = next((each for each in sets if each.revision == workload.revision), None)
        family, active = self.families[workload.uid], [each for each in sets if each.replicas]
        earlier, family.last_synced = family.last_synced, workload
        is_rolling = len(active) > 1 and not workload.recreate
        is_one_old = len(active) == 1 and active[0] is not new
        if is_rolling and isinstance(earlier, Deployment) and _is_scaled(earlier, workload):
            yield from self._scale_in_proportion(workload, active, _most_pods(earlier))
            self.wake(workload.uid)
        elif is_one_old and isinstance(earlier, Deployment) and _is_scaled(earlier, workload):
            yield from self._scale(workload, active[0], workload.replicas)  # before any rollout
            self.wake(workload.uid)
        elif workload.paused:  # it still scales, where there is one set to scale
            if len(active := active or sets[-1:]) == 1:
                yield from self._scale(workload, active[0], workload.replicas)
        elif workload.recreate:
            yield from self._rollout_recreate(workload, old, new)
        else:
            yield from self._rollout_rolling(workload, old, new)

    def _scale_in_proportion(
        self, workload: Deployment, active: list[ReplicaSet], most_before: int
    ) -> Steps[None]:
        """scale: shares a change of size among a rollout's sets. The largest takes what is left."""
        most, total = _most_pods(workload), sum(each.replicas for each in active)
        left = most - total
        by_age = active[::-1] if left > 0 else active
        by_size = sorted(by_age, key=lambda each: -each.replicas)
        sizes = []
        nearest_to_zero = min if left > 0 else max
        for each in by_size:
            share = floor(each.replicas * most / (most_before or total) + 0.5) - each.replicas
            change = nearest_to_zero(share, left) if left else 0
            sizes.append(each.replicas + change)
            left -= change
        sizes[0] = max(0, sizes[0] + left)
        for each, size in zip(by_size, sizes, strict=True):
            yield from self._scale(workload, each, size)

    def _rollout_recreate(
        self, workload: Deployment, old: list[ReplicaSet], new: ReplicaSet | None
    ) -> Steps[None]:
        """Makes the new pods only when all the old have ended (rolloutRecreate)."""
        for each in old:
            yield from self._scale(workload, each, 0)
        families = (self.families[each.uid] for each in old)
        if all(len(family.finished) == len(family.pods) for family in families):
            yield from self._scale(workload, new, workload.replicas)

    def _rollout_rolling(
        self, workload: Deployment, old: list[ReplicaSet], new: ReplicaSet | None
    ) -> Steps[None]:
        """Replaces pods within the bounds of maxSurge and maxUnavailable (rolloutRolling)."""
        wanted = workload.replicas
        surge = ceil(share_of(workload.max_surge, wanted))
        unavailable = floor(share_of(workload.max_unavailable, wanted))
        if not surge and not unavailable:
            unavailable = 1
        old_total, have = sum(each.replicas for each in old), new.replicas if new else 0
        target = min(wanted, max(have, wanted + surge - old_total))
        if new is None or target != have:
            yield from self._scale(workload, new, target)
            return
        available = {each.uid: self._available(workload, each) for each in (*old, new)}
        spare = old_total + available[new.uid] - (wanted - unavailable)
        sizes = {}
        for each in old:  # first the pods that are not available anyway
            cut = max(0, min(spare, each.replicas - available[each.uid]))
            sizes[each.uid] = each.replicas - cut
            spare -= cut
        spare = min(spare, sum(available.values()) - (wanted - unavailable))
        for each in old:
            cut = max(0, min(spare, sizes[each.uid]))
            spare -= cut
            yield from self._scale(workload, each, sizes[each.uid] - cut)

    def _available(self, workload: Deployment, replica_set: ReplicaSet) -> int:
        available = self.families[replica_set.uid].available(workload.min_ready)
        return min(replica_set.replicas, available)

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


def _is_scaled(earlier: Deployment, later: Deployment) -> bool:
    """isScalingEvent. While it is paused, a change of maxSurge counts too."""
    has_other_room = later.paused and _most_pods(earlier) != _most_pods(later)
    return earlier.replicas != later.replicas or has_other_room


def _most_pods(deployment: Deployment) -> int:
    """Returns how many pods it may have during a rollout."""
    replicas = deployment.replicas
    return replicas + ceil(share_of(deployment.max_surge, replicas)) if replicas else 0
