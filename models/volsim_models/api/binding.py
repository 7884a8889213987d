"""Which volume suits a claim. The binder, the scheduler and the provisioner all ask."""

from collections.abc import Callable, Iterable

from volsim_models.api.objects import Claim, Key, PersistentVolume, StorageClass
from volsim_models.api.placement import matches
from volsim_models.api.server import ApiServer
from volsim_models.core.causes.base import Cause
from volsim_models.core.causes.claims import ReservedVolumeUnfit, ReservedWithoutNamespace
from volsim_models.core.causes.objects import (
    FittingVolumeTaken,
    MissingStorageClass,
    NamedVolumeMissing,
    NamedVolumeTaken,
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
            self._store(volume)

    def assume(self, volume: PersistentVolume) -> None:
        """Replaces the cache's copy of the same version, ahead of a write or after one failed."""
        known = self._by_name.get(volume.name)
        if known and known.version == volume.version:
            self._store(volume)

    def find(self, name: str) -> PersistentVolume | None:
        return self._by_name.get(name)

    def naming(self, claim: Claim) -> list[PersistentVolume]:
        """Returns the volumes whose claimRef has the claim's name, and its UID or none."""
        candidates = self._by_claim.get(claim.key, {}).values()
        return [each for each in candidates if each.claim_uid in ("", claim.uid)]

    def meant_for(self, claim: Claim) -> list[PersistentVolume]:
        """Returns those too whose claimRef has the claim's name and no namespace."""
        return [*self.naming(claim), *self._by_claim.get(("", claim.name), {}).values()]

    def reserved_for(self, claim: Claim) -> PersistentVolume | None:
        """Finds a volume that names the claim. Unless the claim names it too, it must be fit."""
        for volume in self.naming(claim):
            if volume.name == claim.volume or not (claim.volume or _why_unfit(volume, claim)):
                return volume
        return None

    def best_match(self, claim: Claim) -> PersistentVolume | None:
        """findBestMatchForClaim: the smallest of those with the fewest access modes."""
        fitting = self._candidates(claim, lambda _: True)
        return min(fitting, key=lambda each: (len(each.access_modes), each.capacity), default=None)

    def smallest(
        self, claim: Claim, usable: Callable[[PersistentVolume], bool]
    ) -> PersistentVolume | None:
        """FindMatchingVolume, as the scheduler calls it."""
        return min(self._candidates(claim, usable), key=lambda each: each.capacity, default=None)

    def _candidates(
        self, claim: Claim, usable: Callable[[PersistentVolume], bool]
    ) -> list[PersistentVolume]:
        """Gives the volume that is tied to the claim, or else all that are Available and fit it."""
        reserved = self.reserved_for(claim)
        if claim.volume:
            named = self.find(claim.volume)
            return [named] if named and (named is reserved or _fits(named, claim)) else []
        if reserved:
            return [reserved]
        return [
            each
            for each in self._by_claim.get(None, {}).values()
            if each.phase == "Available"
            and _fits(each, claim)
            and matches(claim.selector, each.labels)
            and usable(each)
        ]

    def _store(self, volume: PersistentVolume) -> None:
        self._drop(volume.name)
        self._by_name[volume.name] = volume
        self._by_claim.setdefault(volume.claim, {})[volume.name] = volume

    def _drop(self, name: str) -> None:
        if known := self._by_name.pop(name, None):
            del self._by_claim[known.claim][name]


def _fits(volume: PersistentVolume, claim: Claim) -> bool:
    is_of_its_class = volume.storage_class == (claim.storage_class or "")
    return volume.claim is None and is_of_its_class and not _why_unfit(volume, claim)


def _why_unfit(volume: PersistentVolume, claim: Claim) -> str:
    """Gives upstream's reason against a volume, of those that count even if it is reserved."""
    if volume.deleting:
        return f'the volume is marked for deletion "{volume.name}"'
    if volume.capacity < claim.request:
        return "requested PV is too small"
    if volume.volume_mode != claim.volume_mode:
        return "incompatible volumeMode"
    return "" if set(claim.access_modes) <= set(volume.access_modes) else "incompatible accessMode"


def mismatch(volume: PersistentVolume, claim: Claim) -> str:
    """Says why a free volume does not suit the claim that names it (checkVolumeSatisfyClaim)."""
    is_usable = not volume.deleting and volume.capacity >= claim.request
    if is_usable and volume.storage_class != (claim.storage_class or ""):
        return "storageClassName does not match"
    return _why_unfit(volume, claim)


def class_of(api: ApiServer, claim: Claim) -> StorageClass | None:
    return api.find(StorageClass, ("", claim.storage_class or ""))


def waits_for_consumer(api: ApiServer, claim: Claim) -> bool:
    storage_class = class_of(api, claim)
    return bool(storage_class and storage_class.waits_for_consumer and not claim.volume)


def provisioning_class(api: ApiServer, claim: Claim) -> StorageClass:
    """Returns the class whose provisioner would make the claim's volume, or raises Failure."""
    storage_class = class_of(api, claim)
    if storage_class and not claim.volume and storage_class.provisioner:
        return storage_class
    raise Failure(f"claim {claim.name} cannot be bound", _why_unbindable(api, claim))


def _why_unbindable(api: ApiServer, claim: Claim) -> Cause:
    storage_class, history = class_of(api, claim), api.history
    if not (storage_class and storage_class.provisioner):
        for volume in api.all(PersistentVolume):
            if volume.claim == claim.key and volume.claim_uid not in ("", claim.uid):
                return VolumeReleased(volume.name).at(history.deleted_at(volume.claim_uid))
    unfit = why_reserved_is_unfit(api.all(PersistentVolume), claim)
    lacks_class = claim.storage_class and not (storage_class or claim.volume)
    if unfit and not (lacks_class and isinstance(unfit, ReservedWithoutNamespace)):
        return unfit
    if named := api.find(PersistentVolume, ("", claim.volume)):
        return _why_named_is_refused(named, claim)
    if claim.volume:
        removal = history.removal_of(PersistentVolume, ("", claim.volume))
        return NamedVolumeMissing(PersistentVolume.kind, "", claim.volume).after(removal)
    if claim.storage_class and not storage_class:
        removal = history.removal_of(StorageClass, ("", claim.storage_class))
        return MissingStorageClass(StorageClass.kind, "", claim.storage_class).after(removal)
    if storage_class and storage_class.absent_plugin:
        return NoProvisionerPlugin(storage_class.name, storage_class.absent_plugin)
    return _taken_by_a_smaller_claim(api, claim) or NoVolumeFits()


def _taken_by_a_smaller_claim(api: ApiServer, claim: Claim) -> Cause | None:
    for volume in api.all(PersistentVolume):
        other = api.find(Claim, volume.claim) if volume.claim else None
        suits = not mismatch(volume, claim) and matches(claim.selector, volume.labels)
        if other and suits and other.volume == volume.name and other.request < claim.request:
            return FittingVolumeTaken(volume.name, other.name)
    return None


def _why_named_is_refused(volume: PersistentVolume, claim: Claim) -> Cause:
    if volume.claim:
        earlier = "an earlier claim of that name" if volume.claim == claim.key else ""
        return NamedVolumeTaken(volume.name, earlier or "/".join(volume.claim))
    return NamedVolumeUnfit(volume.name, mismatch(volume, claim))


def why_reserved_is_unfit(volumes: Iterable[PersistentVolume], claim: Claim) -> Cause | None:
    """Says why a volume whose claimRef has the claim's name is passed over, if one is."""
    for volume in volumes:
        if volume.claim == ("", claim.name) and claim.volume in ("", volume.name):
            return ReservedWithoutNamespace(volume.name)
        is_reserved = volume.claim == claim.key and volume.claim_uid in ("", claim.uid)
        if is_reserved and not claim.volume and (reason := _why_unfit(volume, claim)):
            return ReservedVolumeUnfit(volume.name, reason)
    return None
