"""The PVC protection controller: a deleted claim stays while a scheduled pod names it."""

from volsim_models.component import Component
from volsim_models.control.workqueue import WorkQueue
from volsim_models.objects import Claim, Key, Pod
from volsim_models.protocol import Steps


class ClaimProtection:
    def __init__(self, component: Component) -> None:
        self._client = client = component.client
        self._claims = client.informer(Claim)
        self._queue = WorkQueue(component.actor, self.process_pvc)
        self._claims.subscribe(self._claim_changed)
        client.informer(Pod).subscribe(self._pod_changed)

    def _claim_changed(self, old: Claim | None, new: Claim | None) -> None:
        if new and new.deleting:
            self._queue.add(new.key)

    def _pod_changed(self, old: Pod | None, new: Pod | None) -> None:
        if old and not new:
            for name in old.spec.claims:
                self._claim_changed(None, self._claims.find((old.namespace, name)))

    def process_pvc(self, key: Key) -> Steps[None]:
        """processPVC. It looks at pod objects, not at mounts."""
        claim = self._claims.find(key)
        pods = (pod for pod in self._client.server.all(Pod) if pod.node and pod.namespace == key[0])
        if claim and claim.deleting and not any(claim.name in pod.spec.claims for pod in pods):
            yield from self._client.update(claim, finalizers=())
