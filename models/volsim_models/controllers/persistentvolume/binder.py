"""The persistent volume controller: binds claims to volumes, and releases them again."""

from collections.abc import Callable, Iterable

from volsim_models.api.component import Component
from volsim_models.api.objects import Claim, Key, PersistentVolume, StorageClass
from volsim_models.api.placement import matches
from volsim_models.api.server import ApiServer
from volsim_models.api.workqueue import WorkQueue
from volsim_models.core.errors import Cause, Failure
from volsim_models.core.protocol import SECOND, Steps

RESYNC = 15 * SECOND


class VolumeIndex:
    """A cache of volumes. Its owner's writes enter it at once, ahead of the watch."""

    def __init__(self, volumes: Iterable[PersistentVolume] = ()) -> None:
        self._by_name: dict[str, PersistentVolume] = {}
        self._by_claim: dict[Key | None, dict[str, PersistentVolume]] = {}
        for volume in volumes:
            self.remember(volume)

    def changed(self, old: PersistentVolume | None, new: PersistentVolume | None) -> None:
        if new:
            self.remember(new)
        elif old:
            self._drop(old.name)

    def remember(self, volume: PersistentVolume) -> None:
        """storeVolumeUpdate, which keeps the newer of two versions."""
        known = self._by_name.get(volume.name)
        if not known or known.version < volume.version:
            self._drop(volume.name)
            self._by_name[volume.name] = volume
            self._by_claim.setdefault(volume.claim, {})[volume.name] = volume

    def find(self, name: str) -> PersistentVolume | None:
        return self._by_name.get(name)

    def reserved_for(self, claim: Claim) -> PersistentVolume | None:
        candidates = self._by_claim.get(claim.key, {}).values()
        return next((each for each in candidates if each.claim_uid in ("", claim.uid)), None)

    def best_match(
        self, claim: Claim, usable: Callable[[PersistentVolume], bool] = lambda _: True
    ) -> PersistentVolume | None:
        """findBestMatchForClaim: one that it names or that names it, else the smallest fit."""
        reserved = self.reserved_for(claim)
        if claim.volume:
            named = self.find(claim.volume)
            return named if named and (named is reserved or _fits(named, claim)) else None
        if reserved:
            return reserved
        fitting = [
            each
            for each in self._by_claim.get(None, {}).values()
            if _fits(each, claim) and matches(claim.selector, each.labels) and usable(each)
        ]
        return min(fitting, key=lambda each: (len(each.access_modes), each.capacity), default=None)

    def _drop(self, name: str) -> None:
        if known := self._by_name.pop(name, None):
            del self._by_claim[known.claim][name]


def _fits(volume: PersistentVolume, claim: Claim) -> bool:
    return (
        volume.claim is None
        and not volume.deleting
        and volume.capacity >= claim.request
        and volume.storage_class == (claim.storage_class or "")
        and set(claim.access_modes) <= set(volume.access_modes)
    )


def class_of(api: ApiServer, claim: Claim) -> StorageClass | None:
    return api.find(StorageClass, ("", claim.storage_class or ""))


def waits_for_consumer(api: ApiServer, claim: Claim) -> bool:
    storage_class = class_of(api, claim)
    return bool(storage_class and storage_class.waits_for_consumer and not claim.volume)


def provisioning_class(api: ApiServer, claim: Claim) -> StorageClass:
    """The class whose provisioner would make this claim's volume."""
    storage_class = class_of(api, claim)
    for volume in () if storage_class and storage_class.provisioner else api.all(PersistentVolume):
        if volume.claim == claim.key and volume.claim_uid not in ("", claim.uid):
            text = f"{volume.name} is Released: its claimRef names an earlier claim of that name"
            raise Failure(text, Cause(text, "released-volume"))
    if claim.volume:
        text = f'the volume "{claim.volume}" that it names is missing, taken or does not fit it'
        raise Failure(text, Cause(text, "unbindable-claim"))
    if claim.storage_class and not storage_class:
        text = f'no volume fits it, and there is no storageclass "{claim.storage_class}"'
        raise Failure(text, Cause(text, "missing-storageclass"))
    if not storage_class or not storage_class.provisioner:
        text = "no volume fits it, and nothing provisions one"
        raise Failure(text, Cause(text, "unbindable-claim"))
    return storage_class


class Binder:
    def __init__(self, component: Component) -> None:
        self.component, client = component, component.client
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

    def sync_claim(self, key: Key) -> Steps[None]:
        """syncUnboundClaim. A claim that waits for a consumer takes only a reserved volume."""
        component, api = self.component, self.component.client.server
        claim, goal = api.find(Claim, key), ("bind", *key)
        if claim is None or claim.phase == "Bound":
            return
        delayed = waits_for_consumer(api, claim)
        volume = self.volumes.reserved_for(claim) if delayed else self.volumes.best_match(claim)
        if volume:
            yield from self.bind(volume, claim)
            component.waits.clear(goal)
        elif delayed and not claim.selected_node:
            text = "its class binds it only once the scheduler has picked a node for a pod"
            component.waits.block(goal, (Cause(text, "claim-awaits-scheduler"),))
        else:
            try:
                provisioner = provisioning_class(api, claim).provisioner
            except Failure as error:
                component.waits.block(goal, error.causes)
                self._unbindable[key] = None
                return
            if claim.provisioner != provisioner:
                yield from component.client.update(claim, provisioner=provisioner)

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
