"""The StatefulSet controller."""

from contextlib import suppress

from attrs import evolve

from volsim_models.api.component import Component
from volsim_models.api.objects import Claim, Pod, StatefulSet
from volsim_models.api.server import AlreadyExistsError, NotFoundError
from volsim_models.api.specs import ClaimSource
from volsim_models.controllers.workloads.base import Controller
from volsim_models.core.causes.objects import ClaimDeleted, StaleClaimAwaited
from volsim_models.core.errors import Failure
from volsim_models.core.goals import CreatePods
from volsim_models.core.protocol import Steps
from volsim_models.core.releases import Change


class StatefulSetController(Controller[StatefulSet]):
    def __init__(self, component: Component, kind: type[StatefulSet]) -> None:
        # For each StatefulSet: its pods by ordinal, and the ordinals that may need work.
        self._pods: dict[str, dict[int, Pod]] = {}
        self._unsettled: dict[str, set[int]] = {}
        self._stalled: dict[str, set[int]] = {}  # the ordinals whose claims were stale
        self._scaled_down: dict[str, int] = {}  # the version whose spare claims have their owners
        super().__init__(component, kind)
        self.client.informer(Claim).subscribe(self._claim_changed)

    def sync(self, workload: StatefulSet) -> Steps[None]:
        """updateStatefulSet. A pod is replaced only when its object has gone."""
        pods, unsettled = self._catch_up(workload)
        family, wanted = self.families[workload.uid], workload.ordinals
        self.component.waits.clear(CreatePods(workload.uid))
        is_rolled_out = not family.has_outdated(workload.revision)
        if not family.rolled_out or (is_rolled_out and family.available(0) >= workload.replicas):
            family.rolled_out = workload
        for ordinal in filter(wanted.__contains__, sorted(unsettled)):
            if not (yield from self._process_replica(workload, ordinal, pods.get(ordinal))):
                return
            unsettled.remove(ordinal)
        condemned = [pods[ordinal] for ordinal in sorted(unsettled) if ordinal in pods]
        if not (yield from self._scale_down(workload, condemned)):
            return
        unsettled.clear()
        if not (is_rolled_out or workload.updates_on_delete):
            yield from self._rolling_update(workload, pods)

    def _claim_changed(self, old: Claim | None, new: Claim | None) -> None:
        """Upstream hears of a lost claim when the scheduler next writes to its pending pod."""
        if old and not new:
            for pod in self.api.pods_naming(old.key):
                if pod.owner in self._unsettled:
                    self.families[pod.owner].changes.append(pod)
                    self.wake(pod.owner)

    def _catch_up(self, workload: StatefulSet) -> tuple[dict[int, Pod], set[int]]:
        family, uid = self.families[workload.uid], workload.uid
        if (changed := self.changed_pods(workload)) is None:
            self._pods[uid] = {_ordinal_of(pod): pod for pod in family.pods.values()}
            self._unsettled[uid] = {*self._pods[uid], *workload.ordinals}
        self._unsettled[uid] |= self._stalled.pop(uid, set())
        for pod in changed or ():
            self._unsettled[uid].add(ordinal := _ordinal_of(pod))
            if pod.uid in family.pods:
                self._pods[uid][ordinal] = pod
            else:
                self._pods[uid].pop(ordinal, None)
        return self._pods[uid], self._unsettled[uid]

    def _process_replica(self, workload: StatefulSet, ordinal: int, pod: Pod | None) -> Steps[bool]:
        """processReplica. Says whether the sync may go on to the next pod."""
        if pod is None:
            if not self._awaits_stale_claim(workload, ordinal):
                yield from self._create_stateful_pod(workload, ordinal)
            return workload.parallel
        if pod.status.finished:
            if not pod.deleting:
                yield from self.delete(pod)
            return workload.parallel
        recreates_claims = Change.PENDING_POD_CLAIMS_RECREATED in self.component.release
        if recreates_claims and pod.status.phase == "Pending":
            yield from self._create_claims(workload, ordinal)
            yield from self._apply_retention_policy(workload, pod)
        if not (workload.parallel or self._is_available(workload, pod)):
            return False
        yield from self._apply_retention_policy(workload, pod)
        return True

    def _awaits_stale_claim(self, workload: StatefulSet, ordinal: int) -> bool:
        """PodClaimIsStale. That is no error, and so nothing makes the controller look again."""
        if Change.CLAIM_RETENTION_POLICY not in self.component.release:
            return False
        for template in workload.claim_templates:
            key = workload.namespace, workload.claim_name(template.name, ordinal)
            claim = self.api.find(Claim, key) if workload.drops_spare_claims else None
            if claim and claim.owner in self.families[workload.uid].gone:
                cause = StaleClaimAwaited(claim.name).at(self.component.actor.now)
                self.component.waits.block(CreatePods(workload.uid), (cause,))
                self._stalled.setdefault(workload.uid, set()).add(ordinal)
                return True
        return False

    def _scale_down(self, workload: StatefulSet, condemned: list[Pod]) -> Steps[bool]:
        """processCondemned. Says whether the sync may go on to an update.

        In order, a pod that is unavailable is deleted only if all those below it are available.
        """
        if self._scaled_down.get(workload.uid) != workload.version:
            for pod in reversed(condemned):
                yield from self._apply_retention_policy(workload, pod)
            self._scaled_down[workload.uid] = workload.version
        if workload.parallel or not condemned:
            for pod in reversed(condemned):
                if not pod.deleting:
                    yield from self.delete(pod)
            return True
        *lower, last = condemned
        are_available = (self._is_available(workload, pod) for pod in lower)
        if not last.deleting and (self._is_available(workload, last) or all(are_available)):
            yield from self.delete(last)
        return False

    def _rolling_update(self, workload: StatefulSet, pods: dict[int, Pod]) -> Steps[None]:
        for ordinal in reversed(workload.ordinals[workload.partition :]):
            pod = pods.get(ordinal)
            if pod and pod.revision != workload.revision and not pod.deleting:
                yield from self.delete(pod)
                return
            if not (pod and self._is_available(workload, pod)):
                return

    def _is_available(self, workload: StatefulSet, pod: Pod) -> bool:
        return self.families[workload.uid].is_available(pod, workload.min_ready)

    def _create_stateful_pod(self, workload: StatefulSet, ordinal: int) -> Steps[None]:
        """CreateStatefulPod. A pod below the partition keeps the revision from before an update."""
        name, current = f"{workload.name}-{ordinal}", self.families[workload.uid].rolled_out
        is_held_back = ordinal < workload.first_ordinal + self._partition(workload)
        version = current if current and is_held_back else workload
        try:
            yield from self._create_claims(workload, ordinal)
        except Failure as error:
            text = f"create Pod {name} in StatefulSet {workload.name} failed error: {error}"
            self.component.log.warning_event(workload, "FailedCreate", text, error.causes)
            self.component.waits.fail(CreatePods(workload.uid), error.causes)
            raise
        volumes, unmounted = dict(version.template.volumes), dict(version.template.unmounted)
        for template in workload.claim_templates:
            among = volumes if template.name in volumes else unmounted
            among[template.name] = ClaimSource(workload.claim_name(template.name, ordinal))
        spec = evolve(version.template, volumes=volumes, unmounted=unmounted)
        pod = yield from self.create_pod(version, name, spec)
        yield from self._apply_retention_policy(workload, pod)

    def creation_text(self, workload: StatefulSet, name: str) -> str:
        return f"create Pod {name} in StatefulSet {workload.name} successful"

    def _partition(self, workload: StatefulSet) -> int:
        """newVersionedStatefulSetPod. With no `rollingUpdate`, status.currentReplicas serves."""
        family = self.families[workload.uid]
        current = (family.rolled_out or workload).revision
        if not workload.lacks_partition or current == workload.revision:
            return workload.partition
        ending = (family.pods[uid] for uid in family.inactive)
        return family.revisions[current] - sum(p.deleting and p.revision == current for p in ending)

    def _create_claims(self, workload: StatefulSet, ordinal: int) -> Steps[None]:
        """createPersistentVolumeClaims. A claim whose owner has gone is as good as deleted."""
        for new in workload.claims_for(ordinal):
            if not (claim := self.api.find(Claim, new.key)):
                with suppress(AlreadyExistsError):
                    yield from self.client.create(new)
            elif Change.CLAIM_DELETION_AWAITED in self.component.release and (
                claim.deleting or (claim.owner and claim.owner not in self.api.by_uid)
            ):
                cause = ClaimDeleted(claim.name).at(self.api.history.deleted_at(claim.uid))
                raise Failure(f"pvc {claim.name} is being deleted", cause)

    def _apply_retention_policy(self, workload: StatefulSet, pod: Pod) -> Steps[None]:
        """Gives the pod's claims the owner with which the garbage collector is to delete them.

        A claim that has another owner too outlasts both the pod and the set. One that the cache
        lacks is left for a later sync.
        """
        if Change.CLAIM_RETENTION_POLICY not in self.component.release:
            return
        owner = workload.uid if workload.owns_claims else ""
        if workload.drops_spare_claims and _ordinal_of(pod) not in workload.ordinals:
            owner = pod.uid
        for template in workload.claim_templates:
            key = workload.namespace, workload.claim_name(template.name, _ordinal_of(pod))
            claim = self.api.find(Claim, key)
            if not claim or claim.has_other_owner or not self.client.informer(Claim).find(key):
                continue
            if claim.owner != owner and claim.owner in ("", workload.uid, pod.uid):
                with suppress(NotFoundError):
                    yield from self.client.patch(claim, owner=owner)


def _ordinal_of(pod: Pod) -> int:
    return int(pod.name.rpartition("-")[2])
