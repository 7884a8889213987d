"""The persistent volume controller: binds claims to volumes, and releases them again."""

from volsim_models.api.binding import VolumeIndex, provisioning_class, waits_for_consumer
from volsim_models.api.component import Component
from volsim_models.api.objects import Claim, Key, PersistentVolume, StorageClass
from volsim_models.api.workqueue import WorkQueue
from volsim_models.core.causes.objects import ClaimAwaitsScheduler
from volsim_models.core.errors import Failure
from volsim_models.core.extension import overridable
from volsim_models.core.goals import BindClaim
from volsim_models.core.protocol import SECOND, Steps

RESYNC = 15 * SECOND


class Binder:
    """The persistent volume controller of 1.3 and later. It has `client`."""

    def __init__(self, component: Component) -> None:
        self.component = component
        self.client = client = component.client
        self._claims, self.volumes = client.informer(Claim), VolumeIndex()
        self.queue = WorkQueue(component.actor, self.sync_claim, RESYNC, RESYNC, one_worker=True)
        self._volume_queue = WorkQueue(component.actor, self.sync_volume, RESYNC, RESYNC)
        self._unbindable: dict[Key, None] = {}
        client.informer(PersistentVolume).subscribe(self._volume_changed)
        self._claims.subscribe(self.claim_changed)
        client.informer(StorageClass).subscribe(lambda *_: self._retry_unbindable())

    def claim_changed(self, old: Claim | None, new: Claim | None) -> None:
        if new and new.phase != "Bound":
            self.queue.add(new.key)
        if old and old.volume and not (new and new.uid == old.uid):
            self._volume_queue.add(("", old.volume))

    def _volume_changed(self, old: PersistentVolume | None, new: PersistentVolume | None) -> None:
        self.volumes.changed(old, new)
        if new is None:
            return
        claim = self._claims.find(new.claim) if new.claim else None
        if new.claim is None:
            self._retry_unbindable()
        elif claim and claim.phase != "Bound":
            self.queue.add(claim.key)
        if new.deleting or (new.claim_uid and not (claim and claim.uid == new.claim_uid)):
            self._volume_queue.add(new.key)

    def _retry_unbindable(self) -> None:
        keys, self._unbindable = self._unbindable, {}
        for key in keys:
            self.queue.add(key)

    @overridable("syncClaim")
    def sync_claim(self, key: Key) -> Steps[None]:
        """syncUnboundClaim. A claim that waits for a consumer takes only a reserved volume."""
        component, api = self.component, self.component.client.server
        claim, goal = api.find(Claim, key), BindClaim(*key)
        if claim is None or claim.phase == "Bound":
            return
        delayed = waits_for_consumer(api, claim)
        volume = self.volumes.reserved_for(claim) if delayed else self.volumes.best_match(claim)
        if volume:
            yield from self.bind(volume, claim)
            component.waits.clear(goal)
        elif delayed and not claim.selected_node:
            component.waits.block(goal, (ClaimAwaitsScheduler(),))
        else:
            try:
                provisioner = provisioning_class(api, claim).provisioner
            except Failure as error:
                component.waits.fail(goal, error.causes)
                self._unbindable[key] = None
                return
            if claim.provisioner != provisioner:
                yield from component.client.update(claim, provisioner=provisioner)

    @overridable("bind")
    def bind(self, volume: PersistentVolume, claim: Claim) -> Steps[None]:
        """bind: four writes, of which any may meet a conflict. The next resync goes on."""
        client, remember = self.component.client, self.volumes.remember
        if volume.claim_uid != claim.uid:
            volume = yield from client.update(volume, claim=claim.key, claim_uid=claim.uid)
            remember(volume)
        if volume.phase != "Bound":
            remember((yield from client.update(volume, phase="Bound")))
        if claim.volume != volume.name:
            claim = yield from client.update(claim, volume=volume.name)
        yield from client.update(claim, phase="Bound")

    @overridable("syncVolume")
    def sync_volume(self, key: Key) -> Steps[None]:
        """syncVolume, and the PV protection controller."""
        client = self.component.client
        volume = client.server.find(PersistentVolume, key)
        if volume is None:
            return
        claim = client.server.find(Claim, volume.claim) if volume.claim else None
        if volume.claim_uid and not (claim and claim.uid == volume.claim_uid):
            volume = yield from client.update(volume, phase="Released")
        if volume.deleting and volume.phase != "Bound":
            yield from client.update(volume, finalizers=())
