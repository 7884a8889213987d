"""The StatefulSet controller."""

from contextlib import suppress

from attrs import evolve

from volsim_models.api.component import Component
from volsim_models.api.objects import Claim, Pod, StatefulSet
from volsim_models.api.server import AlreadyExistsError
from volsim_models.api.specs import ClaimSource
from volsim_models.controllers.workloads.base import Controller
from volsim_models.core.protocol import Steps


class StatefulSetController(Controller[StatefulSet]):
    def __init__(self, component: Component, kind: type[StatefulSet]) -> None:
        # For each StatefulSet: its pods by ordinal, and the ordinals that may need work.
        self._pods: dict[str, dict[int, Pod]] = {}
        self._unsettled: dict[str, set[int]] = {}
        self._spare: dict[str, set[int]] = {}  # the ordinals whose claims are to be deleted
        super().__init__(component, kind)

    def sync(self, workload: StatefulSet) -> Steps[None]:
        """updateStatefulSet. A pod is replaced only when its object has gone."""
        pods, unsettled = self._catch_up(workload)
        family, wanted = self.families[workload.uid], _ordinals(workload)
        if workload.drops_spare_claims:
            yield from self._delete_spare_claims(workload, pods)
        for ordinal in filter(wanted.__contains__, sorted(unsettled)):
            pod = pods.get(ordinal)
            if pod is None:
                yield from self._create_stateful_pod(workload, f"{workload.name}-{ordinal}")
            elif pod.status.finished and not pod.deleting:
                yield from self.delete(pod)
            if not workload.parallel and not (pod and family.is_available(pod, workload.min_ready)):
                return
            unsettled.remove(ordinal)
        for ordinal in sorted(unsettled, reverse=True):  # those that are left are not wanted
            if pod := pods.get(ordinal):
                if not pod.deleting:
                    yield from self.delete(pod)
                if not workload.parallel:
                    return
            unsettled.remove(ordinal)
        if family.has_outdated(workload.revision) and not workload.updates_on_delete:
            yield from self._rolling_update(workload, pods)

    def _catch_up(self, workload: StatefulSet) -> tuple[dict[int, Pod], set[int]]:
        family, uid = self.families[workload.uid], workload.uid
        if (changed := self.changed_pods(workload)) is None:
            self._pods[uid] = {_ordinal_of(pod): pod for pod in family.pods.values()}
            self._unsettled[uid] = {*self._pods[uid], *_ordinals(workload)}
            self._spare.pop(uid, None)
        for pod in changed or ():
            self._unsettled[uid].add(ordinal := _ordinal_of(pod))
            if pod.uid in family.pods:
                self._pods[uid][ordinal] = pod
            else:
                self._pods[uid].pop(ordinal, None)
        return self._pods[uid], self._unsettled[uid]

    def _rolling_update(self, workload: StatefulSet, pods: dict[int, Pod]) -> Steps[None]:
        family = self.families[workload.uid]
        for ordinal in reversed(_ordinals(workload)[workload.partition :]):
            pod = pods.get(ordinal)
            if pod and pod.revision != workload.revision and not pod.deleting:
                yield from self.delete(pod)
                return
            if not (pod and family.is_available(pod, workload.min_ready)):
                return

    def _delete_spare_claims(self, workload: StatefulSet, pods: dict[int, Pod]) -> Steps[None]:
        """Deletes the claims of pods that were scaled down. Upstream has those pods own them."""
        stems = [f"{each.name}-{workload.name}" for each in workload.claim_templates]
        if workload.uid not in self._spare:
            claims = (each for each in self.api.all(Claim) if each.namespace == workload.namespace)
            parts = (claim.name.rpartition("-") for claim in claims)
            used = {int(end) for stem, _, end in parts if stem in stems and end.isdigit()}
            self._spare[workload.uid] = used.difference(_ordinals(workload))
        spare = self._spare[workload.uid]
        for ordinal in sorted(spare.difference(pods)):
            for stem in stems:
                if claim := self.api.find(Claim, (workload.namespace, f"{stem}-{ordinal}")):
                    yield from self.delete(claim)
            spare.remove(ordinal)

    def _create_stateful_pod(self, workload: StatefulSet, name: str) -> Steps[None]:
        volumes, unmounted = dict(workload.template.volumes), dict(workload.template.unmounted)
        for template in workload.claim_templates:
            claim = evolve(
                template,
                name=f"{template.name}-{name}",
                namespace=workload.namespace,
                owner=workload.uid if workload.owns_claims else "",
            )
            if template.name in volumes:
                volumes[template.name] = ClaimSource(claim.name)
            else:
                unmounted[template.name] = ClaimSource(claim.name)
            if not self.api.find(Claim, claim.key):
                with suppress(AlreadyExistsError):
                    yield from self.client.create(claim)
        spec = evolve(workload.template, volumes=volumes, unmounted=unmounted)
        yield from self.create_pod(workload, name, spec)


def _ordinals(workload: StatefulSet) -> range:
    return range(workload.first_ordinal, workload.first_ordinal + workload.replicas)


def _ordinal_of(pod: Pod) -> int:
    return int(pod.name.rpartition("-")[2])
