"""The controllers that make and delete pods, and the garbage collector.

Each is woken by a late watch but then counts its pods afresh, which is what upstream's
expectations achieve.
"""

from collections import Counter
from contextlib import suppress
from math import ceil, floor
from typing import Generic, TypeVar

from attrs import evolve

from volsim_models.component import Component
from volsim_models.control.api import AlreadyExistsError, NotFoundError
from volsim_models.control.workqueue import WorkQueue
from volsim_models.objects import (
    ApiObject,
    Claim,
    Deployment,
    Key,
    Pod,
    ReplicaSet,
    StatefulSet,
    Workload,
)
from volsim_models.protocol import Steps
from volsim_models.specs import ClaimSource, PodSpec

W = TypeVar("W", bound=Workload)


def _is_active(pod: Pod) -> bool:
    """IsPodActive."""
    return not pod.deleting and not pod.status.finished


def _is_available(pod: Pod) -> bool:
    return _is_active(pod) and pod.status.ready


class _Controller(Generic[W]):
    kind: type[W]

    def __init__(self, component: Component) -> None:
        self.component, self.client, self.api = component, component.client, component.client.server
        self.queue = WorkQueue(component.actor, self._sync)
        self._keys: dict[str, Key] = {}
        self.client.informer(self.kind).subscribe(self._changed)
        self.client.informer(Pod).subscribe(self.dependent_changed)

    def sync(self, workload: W) -> Steps[None]:
        raise NotImplementedError

    def dependent_changed(self, old: ApiObject | None, new: ApiObject | None) -> None:
        if item := new or old:
            self.wake(item.owner)

    def wake(self, uid: str) -> None:
        if uid in self._keys:
            self.queue.add(self._keys[uid])

    def create_pod(self, workload: W, name: str, spec: PodSpec) -> Steps[None]:
        yield from self.client.create(
            Pod(
                name=name,
                namespace=workload.namespace,
                owner=workload.uid,
                spec=spec,
                node=spec.node_name,
                revision=workload.revision,
            )
        )
        self.component.log.event(workload, "SuccessfulCreate", f"Created pod: {name}")

    def delete(self, item: ApiObject) -> Steps[None]:
        with suppress(NotFoundError):
            yield from self.client.delete(item)

    def _changed(self, old: W | None, new: W | None) -> None:
        if item := new or old:
            self._keys[item.uid] = item.key
            self.queue.add(item.key)

    def _sync(self, key: Key) -> Steps[None]:
        workload = self.api.find(self.kind, key)
        for uid in [uid for uid, known in self._keys.items() if known == key]:
            if not workload or workload.uid != uid:  # the garbage collector's work
                for dependent in self.api.owned_by(uid):
                    yield from self.delete(dependent)
        if workload:
            yield from self.sync(workload)


class ReplicaSetController(_Controller[ReplicaSet]):
    kind = ReplicaSet

    def __init__(self, component: Component, made: Counter[Key]) -> None:
        """`made` counts each workload's pods, to number them."""
        self._made = made
        super().__init__(component)

    def sync(self, workload: ReplicaSet) -> Steps[None]:
        """manageReplicas. A pod that is being deleted no longer counts, so the two overlap."""
        active = [pod for pod in self.api.owned_by(workload.uid) if _is_active(pod)]
        for _ in range(workload.replicas - len(active)):
            family = workload.namespace, workload.pod_prefix
            self._made[family] += 1
            name = f"{workload.pod_prefix}-{self._made[family]}"
            yield from self.create_pod(workload, name, workload.template)
        active.reverse()  # among equals, the newest goes first
        by_worth = sorted(active, key=lambda pod: (bool(pod.node), pod.status.ready))
        for pod in by_worth[: max(0, len(active) - workload.replicas)]:
            yield from self.delete(pod)


class DeploymentController(_Controller[Deployment]):
    kind = Deployment

    def __init__(self, component: Component) -> None:
        self._owners: dict[str, str] = {}  # of replica sets
        super().__init__(component)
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
        if workload.recreate:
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
        return min(
            replica_set.replicas, sum(map(_is_available, self.api.owned_by(replica_set.uid)))
        )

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


class StatefulSetController(_Controller[StatefulSet]):
    kind = StatefulSet

    def sync(self, workload: StatefulSet) -> Steps[None]:
        """updateStatefulSet. A pod is replaced only when its object has gone."""
        pods: dict[int, Pod] = {
            int(pod.name.rpartition("-")[2]): pod for pod in self.api.owned_by(workload.uid)
        }
        for ordinal in range(workload.replicas):
            pod = pods.get(ordinal)
            if pod is None:
                yield from self._create_stateful_pod(workload, f"{workload.name}-{ordinal}")
            elif pod.status.finished and not pod.deleting:
                yield from self.delete(pod)
            if not workload.parallel and not (pod and _is_available(pod)):
                return
        for ordinal in sorted((each for each in pods if each >= workload.replicas), reverse=True):
            if not pods[ordinal].deleting:
                yield from self.delete(pods[ordinal])
            if not workload.parallel:
                return
        for ordinal in reversed(range(0 if workload.updates_on_delete else workload.replicas)):
            pod = pods.get(ordinal)
            if pod and pod.revision != workload.revision and not pod.deleting:
                yield from self.delete(pod)
                return
            if not (pod and _is_available(pod)):
                return

    def _create_stateful_pod(self, workload: StatefulSet, name: str) -> Steps[None]:
        volumes = dict(workload.template.volumes)
        for template in workload.claim_templates:
            claim = evolve(template, name=f"{template.name}-{name}", namespace=workload.namespace)
            if template.name in volumes:
                volumes[template.name] = ClaimSource(claim.name)
            if not self.api.find(Claim, claim.key):
                with suppress(AlreadyExistsError):
                    yield from self.client.create(claim)
        yield from self.create_pod(workload, name, evolve(workload.template, volumes=volumes))
