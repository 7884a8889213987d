"""The StatefulSet controller."""

from contextlib import suppress

from attrs import evolve

from volsim_models.api.objects import Claim, Pod, StatefulSet
from volsim_models.api.server import AlreadyExistsError
from volsim_models.api.specs import ClaimSource
from volsim_models.controllers.workloads.base import Controller, is_available
from volsim_models.core.protocol import Steps


class StatefulSetController(Controller[StatefulSet]):
    def sync(self, workload: StatefulSet) -> Steps[None]:
        """updateStatefulSet. A pod is replaced only when its object has gone."""
        pods: dict[int, Pod] = {
            int(pod.name.rpartition("-")[2]): pod for pod in self.api.owned_by(workload.uid)
        }
        if workload.drops_spare_claims:
            yield from self._delete_spare_claims(workload, pods)
        for ordinal in range(workload.replicas):
            pod = pods.get(ordinal)
            if pod is None:
                yield from self._create_stateful_pod(workload, f"{workload.name}-{ordinal}")
            elif pod.status.finished and not pod.deleting:
                yield from self.delete(pod)
            if not workload.parallel and not (pod and is_available(pod)):
                return
        for ordinal in sorted((each for each in pods if each >= workload.replicas), reverse=True):
            if not pods[ordinal].deleting:
                yield from self.delete(pods[ordinal])
            if not workload.parallel:
                return
        updated = () if workload.updates_on_delete else range(workload.partition, workload.replicas)
        for ordinal in reversed(updated):
            pod = pods.get(ordinal)
            if pod and pod.revision != workload.revision and not pod.deleting:
                yield from self.delete(pod)
                return
            if not (pod and is_available(pod)):
                return

    def _delete_spare_claims(self, workload: StatefulSet, pods: dict[int, Pod]) -> Steps[None]:
        """Upstream has the condemned pod own them, which comes to the same."""
        stems = [f"{each.name}-{workload.name}" for each in workload.claim_templates]
        for claim in list(self.api.all(Claim)):
            stem, _, ordinal = claim.name.rpartition("-")
            ours = claim.namespace == workload.namespace and stem in stems and ordinal.isdigit()
            if ours and int(ordinal) >= workload.replicas and int(ordinal) not in pods:
                yield from self.delete(claim)

    def _create_stateful_pod(self, workload: StatefulSet, name: str) -> Steps[None]:
        volumes = dict(workload.template.volumes)
        for template in workload.claim_templates:
            claim = evolve(
                template,
                name=f"{template.name}-{name}",
                namespace=workload.namespace,
                owner=workload.uid if workload.owns_claims else "",
            )
            if template.name in volumes:
                volumes[template.name] = ClaimSource(claim.name)
            if not self.api.find(Claim, claim.key):
                with suppress(AlreadyExistsError):
                    yield from self.client.create(claim)
        yield from self.create_pod(workload, name, evolve(workload.template, volumes=volumes))
