"""The control plane of 1.2, as far as it differs: its node controller and its binder."""

from contextlib import suppress

from volsim_models.api.component import Component
from volsim_models.api.objects import Claim, Key, Node, PersistentVolume
from volsim_models.api.server import ApiError, NotFoundError
from volsim_models.api.workqueue import WorkQueue
from volsim_models.controllers.nodelifecycle.health import NodeLifecycleController
from volsim_models.controllers.persistentvolume.binder import Binder
from volsim_models.core.protocol import MINUTE, Sleep, Steps, Timer

POD_EVICTION_TIMEOUT = 5 * MINUTE


class EarlyNodeController(NodeLifecycleController):
    """It has no taints. It deletes a silent node's pods itself, and by force after their grace."""

    def __init__(self, component: Component) -> None:
        self._evictions: dict[str, Timer] = {}
        self._queue = WorkQueue(component.actor, self.delete_pods)
        super().__init__(component)

    def node_changed(self, old: Node | None, new: Node | None) -> None:
        super().node_changed(old, new)
        if old and not new:
            self._queue.add(old.key)

    def process_eviction(self, node: Node) -> Steps[None]:
        if node.ready and node.name in self._evictions:
            self._evictions.pop(node.name).cancel()
        elif not node.ready and node.name not in self._evictions:
            timer = self.actor.after(POD_EVICTION_TIMEOUT, lambda: self._queue.add(node.key))
            self._evictions[node.name] = timer
        yield from ()

    def delete_pods(self, key: Key) -> Steps[None]:
        """deletePods, then terminatePods."""
        pods = self.pods.on_node(key[1])
        for grace in (None, 0):
            for pod in pods:
                with suppress(NotFoundError):
                    yield from self.client.delete(pod, grace)
            if grace is None:
                yield Sleep(max((pod.spec.grace_period for pod in pods), default=0))


class EarlyBinder(Binder):
    """PersistentVolumeClaimBinder. It writes the claim first, and each event starts a sync at
    once, so its own write sets a second sync going on the same, by then outdated, volume.
    """

    def claim_changed(self, old: Claim | None, new: Claim | None) -> None:
        if old and new and not old.volume and new.volume and new.phase != "Bound":
            if volume := self.volumes.find(new.volume):
                self.component.actor.start(new.name, self._sync_again(volume, new))
        else:
            super().claim_changed(old, new)

    def bind(self, volume: PersistentVolume, claim: Claim) -> Steps[None]:
        """syncClaim."""
        client = self.component.client
        if claim.volume != volume.name:
            claim = yield from client.update(claim, volume=volume.name)
        try:
            if (volume.claim_uid, volume.phase) != (claim.uid, "Bound"):
                bound = {"claim": claim.key, "claim_uid": claim.uid, "phase": "Bound"}
                self.volumes.remember((yield from client.update(volume, **bound)))
        except ApiError as error:
            text = f"PVClaimBinder could not update claim {claim.name}: Error updating volume"
            self.component.log.error(f"{text}: {error}", error.causes)
            raise
        yield from client.update(claim, phase="Bound")

    def _sync_again(self, volume: PersistentVolume, claim: Claim) -> Steps[None]:
        try:
            yield from self.bind(volume, claim)
        except ApiError:
            self.queue.add(claim.key)
