"""Which volume suits a claim. The binder, the scheduler and the provisioner all ask."""

from collections.abc import Callable, Iterable

from volsim_models.api.objects import Claim, Key, PersistentVolume, StorageClass
from volsim_models.api.placement import matches
from volsim_models.api.server import ApiServer
from volsim_models.core.causes.base import Cause
from volsim_models.core.causes.objects import (
    AccessModeRefused,
    MissingStorageClass,
    NamedVolumeMissing,
    NamedVolumeUnfit,
    NoProvisionerPlugin,
    NoVolumeFits,
    VolumeReleased,
)
from volsim_models.core.errors import Failure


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
        """Stores the volume, unless a newer version is known (storeVolumeUpdate)."""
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
        """Finds the volume tied to the claim, or the smallest fit (findBestMatchForClaim)."""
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


def can_provision(storage_class: StorageClass, claim: Claim) -> bool:
    return bool(storage_class.provisioner) and not _refused_mode(storage_class, claim)


def why_not_provisioned(storage_class: StorageClass, claim: Claim) -> Cause | None:
    """Says why a class that names a provisioner makes no volume for the claim."""
    if storage_class.absent_plugin:
        return NoProvisionerPlugin(storage_class.name, storage_class.absent_plugin)
    if mode := _refused_mode(storage_class, claim):
        return AccessModeRefused(storage_class.provisioner, mode)
    return None


def _refused_mode(storage_class: StorageClass, claim: Claim) -> str:
    modes = claim.access_modes if claim.volume_mode == "Filesystem" else ()
    return next((each for each in modes if each in storage_class.refused_modes), "")


def provisioning_class(api: ApiServer, claim: Claim) -> StorageClass:
    """Returns the class whose provisioner would make the claim's volume, or raises Failure."""
    storage_class = class_of(api, claim)
    if storage_class and not claim.volume and can_provision(storage_class, claim):
        return storage_class
    raise Failure(f"claim {claim.name} cannot be bound", _why_unbindable(api, claim))


def _why_unbindable(api: ApiServer, claim: Claim) -> Cause:
    storage_class, history = class_of(api, claim), api.history
    if not (storage_class and storage_class.provisioner):
        for volume in api.all(PersistentVolume):
            if volume.claim == claim.key and volume.claim_uid not in ("", claim.uid):
                return VolumeReleased(volume.name).at(history.deleted_at(volume.claim_uid))
    if claim.volume and api.find(PersistentVolume, ("", claim.volume)):
        return NamedVolumeUnfit(claim.volume)
    if claim.volume:
        removal = history.removal_of(PersistentVolume, ("", claim.volume))
        return NamedVolumeMissing(PersistentVolume.kind, "", claim.volume).after(removal)
    if claim.storage_class and not storage_class:
        removal = history.removal_of(StorageClass, ("", claim.storage_class))
        return MissingStorageClass(StorageClass.kind, "", claim.storage_class).after(removal)
    return (storage_class and why_not_provisioned(storage_class, claim)) or NoVolumeFits()
