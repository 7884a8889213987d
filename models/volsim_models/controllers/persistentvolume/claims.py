"""The controllers that tie claims to pods: PVC protection, and ephemeral volumes."""

from contextlib import suppress

from attrs import evolve

from volsim_models.api.component import Component
from volsim_models.api.ephemeral import check_is_for_pod, may_use
from volsim_models.api.finalizers import CLAIM_PROTECTION, without
from volsim_models.api.objects import Claim, Key, Pod
from volsim_models.api.server import AlreadyExistsError
from volsim_models.api.specs import ClaimSource
from volsim_models.api.workqueue import WorkQueue
from volsim_models.core.errors import Failure
from volsim_models.core.protocol import Steps


def protects(pod: Pod, claim: Claim) -> bool:
    """Says whether the pod keeps a deleted claim from going (podUsesPVC)."""
    return bool(pod.node) and pod.namespace == claim.namespace and may_use(pod, claim)


class ClaimController:
    def __init__(self, component: Component) -> None:
        self._client = client = component.client
        self._log = component.log
        self._claims, self._pods = client.informer(Claim), client.informer(Pod)
        self._users: dict[Key, dict[str, Pod]] = {}  # by claim, then UID
        self._queue = WorkQueue(component.actor, self._sync)
        self._pods.subscribe(self._pod_changed)
        self._claims.subscribe(self._claim_changed)

    def _claim_changed(self, old: Claim | None, new: Claim | None) -> None:
        if (claim := new or old) and (not new or new.deleting):
            self._queue.add(claim.key)

    def _pod_changed(self, old: Pod | None, new: Pod | None) -> None:
        if old and not (new and new.uid == old.uid):
            for key in {(old.namespace, name): None for name in old.spec.claims}:
                del self._users[key][old.uid]
                if (claim := self._claims.find(key)) and claim.deleting:
                    self._queue.add(key)
        if not new:
            return
        for name in new.spec.claims:
            users = self._users.setdefault(key := (new.namespace, name), {})
            if new.uid not in users:
                if claim := self._claims.find(key):
                    self._warn_unless_owner(new, claim)
                else:
                    self._queue.add(key)
            users[new.uid] = new

    def _warn_unless_owner(self, pod: Pod, claim: Claim) -> None:
        if pod.deleting:
            return
        for name, source in pod.spec.all_volumes.items():
            if isinstance(source, ClaimSource) and source.claim == claim.name and source.template:
                try:
                    check_is_for_pod(claim, pod)
                except Failure as error:
                    text = f"ephemeral volume {name}: {error.message}"
                    self._log.warning_event(pod, "FailedBinding", text, error.causes)

    def _sync(self, key: Key) -> Steps[None]:
        if claim := self._claims.find(key):
            yield from self.process_pvc(claim)
        else:
            for pod in list(self._users.get(key, {}).values()):
                yield from self.handle_volume(pod, key[1])

    def process_pvc(self, claim: Claim) -> Steps[None]:
        """processPVC: a deleted claim stays while a scheduled pod names it, mounted or not."""
        if claim.deleting and CLAIM_PROTECTION in claim.finalizers and not self._is_used(claim):
            remaining = without(claim.finalizers, CLAIM_PROTECTION)
            yield from self._client.update(claim, finalizers=remaining)

    def _is_used(self, claim: Claim) -> bool:
        """isBeingUsed: asks the informer, and then the API server for what that has yet to see."""
        if any(protects(pod, claim) for pod in self._users.get(claim.key, {}).values()):
            return True
        pods = self._client.server.pods_naming(claim.key)
        unseen = (pod for pod in pods if self._pods.find(pod.key) is not pod)
        return any(protects(pod, claim) for pod in unseen)

    def handle_volume(self, pod: Pod, name: str) -> Steps[None]:
        """handleVolume. The pod owns the claim, so the garbage collector deletes it afterwards."""
        for source in () if pod.deleting else pod.spec.all_volumes.values():
            if isinstance(source, ClaimSource) and source.claim == name and source.template:
                claim = evolve(source.template, name=name, namespace=pod.namespace, owner=pod.uid)
                with suppress(AlreadyExistsError):
                    yield from self._client.create(claim)
