"""The persistent volume controller: binds claims, provisions volumes and reclaims them."""

from collections.abc import Iterable
from itertools import count

from volsim_models.component import Component
from volsim_models.control.api import ApiError, ApiServer
from volsim_models.control.workqueue import WorkQueue
from volsim_models.errors import Cause, Failure
from volsim_models.objects import Claim, Key, PersistentVolume, StorageClass
from volsim_models.protocol import SECOND, Steps
from volsim_models.specs import CsiSource

RESYNC = 15 * SECOND


def find_volume(
    api: ApiServer, claim: Claim, volumes: Iterable[PersistentVolume]
) -> PersistentVolume | None:
    """findBestMatchForClaim: one that it names or that names it, else the smallest that fits."""
    if claim.volume:
        named = api.find(PersistentVolume, ("", claim.volume))
        return named if named and (_is_reserved(named, claim) or _fits(named, claim)) else None
    volumes = list(volumes)
    if reserved := next((each for each in volumes if _is_reserved(each, claim)), None):
        return reserved
    selector = claim.selector.items()
    fitting = [each for each in volumes if _fits(each, claim) and selector <= each.labels.items()]
    return min(fitting, key=lambda each: (len(each.access_modes), each.capacity), default=None)


def _is_reserved(volume: PersistentVolume, claim: Claim) -> bool:
    return volume.claim == claim.key and volume.claim_uid in ("", claim.uid)


def _fits(volume: PersistentVolume, claim: Claim) -> bool:
    return (
        volume.claim is None
        and not volume.deleting
        and volume.capacity >= claim.request
        and volume.storage_class == (claim.storage_class or "")
        and set(claim.access_modes) <= set(volume.access_modes)
    )


def waits_for_consumer(api: ApiServer, claim: Claim) -> bool:
    storage_class = api.find(StorageClass, ("", claim.storage_class or ""))
    return bool(storage_class and storage_class.waits_for_consumer and not claim.volume)


def _new_volume(api: ApiServer, claim: Claim) -> PersistentVolume:
    """What the claim's provisioner would make."""
    storage_class = api.find(StorageClass, ("", claim.storage_class or ""))
    if claim.volume:
        text = f'the volume "{claim.volume}" that it names is missing, taken or does not fit it'
        raise Failure(text, Cause(text, "unbindable-claim"))
    if claim.storage_class and not storage_class:
        text = f'no volume fits it, and there is no storageclass "{claim.storage_class}"'
        raise Failure(text, Cause(text, "missing-storageclass"))
    if not storage_class or not storage_class.provisioner:
        text = "no volume fits it, and nothing provisions one"
        raise Failure(text, Cause(text, "unbindable-claim"))
    names = (f"pvc-{claim.name}" + f"-{number}" * (number > 1) for number in count(1))
    name = next(name for name in names if not api.find(PersistentVolume, ("", name)))
    return PersistentVolume(
        name=name,
        source=CsiSource(storage_class.provisioner, f"vol-{name}"),
        access_modes=claim.access_modes,
        capacity=claim.request,
        storage_class=storage_class.name,
        reclaim_policy=storage_class.reclaim_policy,
        claim=claim.key,
        claim_uid=claim.uid,
    )


def bind_at_once(api: ApiServer) -> None:
    """Bind what can be bound, as a cluster would have before time 0."""
    for claim in sorted(api.all(Claim), key=lambda each: not each.volume):
        if not waits_for_consumer(api, claim):
            try:
                volume = find_volume(api, claim, api.all(PersistentVolume))
                volume = volume or api.create(_new_volume(api, claim))
            except Failure:
                continue
            api.patch(volume, claim=claim.key, claim_uid=claim.uid, phase="Bound")
            api.patch(claim, volume=volume.name, phase="Bound")


class Binder:
    def __init__(self, component: Component) -> None:
        self._component, client = component, component.client
        self._claims = client.informer(Claim)
        self._queue = WorkQueue(component.actor, self.sync_claim, RESYNC, RESYNC)
        self._volume_queue = WorkQueue(component.actor, self.sync_volume, RESYNC, RESYNC)
        self._unbindable: dict[Key, None] = {}
        self._claims.subscribe(self._claim_changed)
        client.informer(PersistentVolume).subscribe(self._volume_changed)
        client.informer(StorageClass).subscribe(lambda *_: self._retry_unbindable())

    def _claim_changed(self, old: Claim | None, new: Claim | None) -> None:
        if new and new.phase != "Bound":
            self._queue.add(new.key)
        elif old and not new and old.volume:
            self._volume_queue.add(("", old.volume))

    def _volume_changed(self, old: PersistentVolume | None, new: PersistentVolume | None) -> None:
        if new and new.phase == "Available":
            self._retry_unbindable()
        if new and new.deleting:
            self._volume_queue.add(new.key)

    def _retry_unbindable(self) -> None:
        keys, self._unbindable = self._unbindable, {}
        for key in keys:
            self._queue.add(key)

    def sync_claim(self, key: Key) -> Steps[None]:
        """syncUnboundClaim."""
        component, api = self._component, self._component.client.server
        claim, goal = self._claims.find(key), ("bind", *key)
        if claim is None or claim.phase == "Bound":
            return
        if waits_for_consumer(api, claim) and not claim.selected_node:
            text = "its class binds it only once the scheduler has picked a node for a pod"
            component.waits.block(goal, (Cause(text, "claim-awaits-scheduler"),))
            return
        try:
            volume = find_volume(api, claim, api.all(PersistentVolume))
            volume = volume or (yield from component.client.create(_new_volume(api, claim)))
            yield from self.bind(volume, claim)
        except ApiError:
            raise
        except Failure as error:
            component.waits.block(goal, error.causes)
            self._unbindable[key] = None
        else:
            component.waits.clear(goal)

    def bind(self, volume: PersistentVolume, claim: Claim) -> Steps[None]:
        """bind: four writes, of which any may meet a conflict."""
        client = self._component.client
        if volume.claim_uid != claim.uid:
            volume = yield from client.update(volume, claim=claim.key, claim_uid=claim.uid)
        if volume.phase != "Bound":
            yield from client.update(volume, phase="Bound")
        if claim.volume != volume.name:
            claim = yield from client.update(claim, volume=volume.name)
        yield from client.update(claim, phase="Bound")

    def sync_volume(self, key: Key) -> Steps[None]:
        """syncVolume, and the PV protection controller."""
        client = self._component.client
        volume = client.server.find(PersistentVolume, key)
        if volume is None:
            return
        claim = client.server.find(Claim, volume.claim) if volume.claim else None
        if volume.phase == "Bound" and not (claim and claim.uid == volume.claim_uid):
            volume = yield from client.update(volume, phase="Released")
        if volume.deleting and volume.phase != "Bound":
            yield from client.update(volume, finalizers=())
        elif volume.phase == "Released" and volume.reclaim_policy == "Delete":
            yield from client.delete(volume)
