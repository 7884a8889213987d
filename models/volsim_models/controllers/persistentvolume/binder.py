"""The persistent volume controller: binds claims to volumes, and releases them again."""

from volsim_models.api.admission import default_class
from volsim_models.api.binding import (
    VolumeIndex,
    class_of,
    mismatch,
    provisioning_class,
    waits_for_consumer,
)
from volsim_models.api.component import Component
from volsim_models.api.finalizers import VOLUME_PROTECTION, without
from volsim_models.api.objects import Claim, Key, PersistentVolume, StorageClass
from volsim_models.api.specs import CLOUD_DISKS, CloudDiskSource, CsiSource, HostPathSource
from volsim_models.api.workqueue import WorkQueue
from volsim_models.core.causes.base import Cause, Causes
from volsim_models.core.causes.claims import (
    AwaitsProvisioner,
    ClaimLost,
    ClaimMisbound,
    NoDeleter,
    StaticVolumeFailed,
)
from volsim_models.core.causes.objects import ClaimAwaitsScheduler
from volsim_models.core.errors import Failure
from volsim_models.core.extension import overridable
from volsim_models.core.goals import BindClaim, ReclaimVolume
from volsim_models.core.protocol import SECOND, Steps
from volsim_models.core.releases import Change, Phrase

RESYNC = 15 * SECOND


class Binder:
    """The persistent volume controller of 1.3 and later. It has `client`."""

    def __init__(self, component: Component) -> None:
        self.component = component
        self.client = client = component.client
        self._claims, self.volumes = client.informer(Claim), VolumeIndex()
        self.queue = WorkQueue(component.actor, self.sync_claim, RESYNC, RESYNC, workers=1)
        self._volume_queue = WorkQueue(component.actor, self.sync_volume, RESYNC, RESYNC)
        self._unbindable: dict[Key, None] = {}
        client.informer(PersistentVolume).subscribe(self._volume_changed)
        self._claims.subscribe(self.claim_changed)
        client.informer(StorageClass).subscribe(self._class_changed)

    def claim_changed(self, old: Claim | None, new: Claim | None) -> None:
        if old and new and old.uid == new.uid and new.request > old.request:
            text = self.component.release.says(Phrase.AWAITING_RESIZER)
            self.component.log.event(new, "ExternalExpanding", text)  # the expand controller's
        if new and (new.phase != "Bound" or not self._has_its_volume(new)):
            self.queue.add(new.key)
        if old and not (new and (new.uid, new.volume) == (old.uid, old.volume)):
            for volume in self.volumes.naming(old):
                if volume.claim_uid and not (
                    new and new.uid == old.uid and new.volume == volume.name
                ):
                    self._volume_queue.add(volume.key)

    def _has_its_volume(self, claim: Claim) -> bool:
        volume = self.volumes.find(claim.volume)
        return bool(volume and volume.claim_uid == claim.uid)

    def _volume_changed(self, old: PersistentVolume | None, new: PersistentVolume | None) -> None:
        self.volumes.changed(old, new)
        if old and old.claim and old.phase == "Bound" and not (new and new.claim_uid):
            self.queue.add(old.claim)
        if new is None:
            return
        claim = self._claims.find(new.claim) if new.claim else None
        if new.claim is None:
            self._retry_unbindable()
        elif claim and claim.phase != "Bound":
            self.queue.add(claim.key)
        if new.claim_uid:
            is_settled = claim and claim.uid == new.claim_uid and claim.volume in ("", new.name)
        else:
            is_settled = new.phase == "Available"
        if new.deleting or not is_settled:
            self._volume_queue.add(new.key)

    def _class_changed(self, old: StorageClass | None, new: StorageClass | None) -> None:
        """Stands for the next resync, at which a claim no longer waits for a consumer."""
        self._retry_unbindable()
        if old and not new:
            for claim in self._claims.all():
                if claim.phase == "Pending" and claim.storage_class == old.name:
                    self.queue.add(claim.key)

    def _retry_unbindable(self) -> None:
        keys, self._unbindable = self._unbindable, {}
        for key in keys:
            self.queue.add(key)

    @overridable("syncClaim")
    def sync_claim(self, key: Key) -> Steps[None]:
        """Binds a claim, or asks for its volume. One that waits for a consumer takes only a
        reserved volume. One that was bound is Lost while its volume is gone.
        """
        component, api = self.component, self.component.client.server
        claim, goal = api.find(Claim, key), BindClaim(*key)
        if claim is None:
            return
        if claim.phase != "Pending":
            yield from self._sync_bound_claim(claim)
            return
        delayed = waits_for_consumer(api, claim)
        volume = self.volumes.reserved_for(claim) if delayed else self.volumes.best_match(claim)
        if volume:
            yield from self.bind(volume, claim)
            component.waits.clear(goal)
        elif (
            claim.takes_default_class
            and Change.RETROACTIVE_DEFAULT_CLASS in component.release
            and not (claim.storage_class or claim.volume)
            and (default := default_class(api.all(StorageClass), api.history.created_at))
        ):  # assignDefaultStorageClass
            yield from self.client.update(claim, storage_class=default.name)
        elif delayed and not claim.selected_node:
            if not claim.provisioner:  # else the provisioner has given it back, and says why
                component.waits.block(goal, (ClaimAwaitsScheduler(),))
                text = "waiting for first consumer to be created before binding"
                component.log.event(claim, "WaitForFirstConsumer", text)
        else:
            self._unbindable[key] = None
            yield from self._provision_claim(claim)

    def _provision_claim(self, claim: Claim) -> Steps[None]:
        """provisionClaim: names the provisioner that is to make the claim's volume."""
        component, goal = self.component, BindClaim(*claim.key)
        try:
            provisioner = provisioning_class(self.client.server, claim).provisioner
        except Failure as error:
            component.waits.fail(goal, error.causes)
            self._report_unbindable(claim, error.causes)
            return
        component.waits.block(goal, (AwaitsProvisioner(*claim.key),))
        if claim.provisioner != provisioner:
            yield from self.client.update(claim, provisioner=provisioner)
            if provisioner in CLOUD_DISKS:
                if Change.CLOUD_DISKS_MIGRATED not in component.release:
                    return
                provisioner = CLOUD_DISKS[provisioner].driver
            text = component.release.says(Phrase.AWAITING_PROVISIONER).format(name=provisioner)
            component.log.event(claim, "ExternalProvisioning", text)

    def _report_unbindable(self, claim: Claim, causes: Causes) -> None:
        log, storage_class = self.component.log, class_of(self.client.server, claim)
        if claim.volume:
            if (volume := self.volumes.find(claim.volume)) and volume.claim:
                text = f'volume "{volume.name}" already bound to a different claim.'
                log.warning_event(claim, "FailedBinding", text, causes)
            elif volume:
                text = f'Cannot bind to requested volume "{volume.name}": {mismatch(volume, claim)}'
                log.warning_event(claim, "VolumeMismatch", text, causes)
        elif not claim.storage_class:
            text = "no persistent volumes available for this claim and no storage class is set"
            log.event(claim, "FailedBinding", text)
        elif not storage_class:
            text = f'storageclass.storage.k8s.io "{claim.storage_class}" not found'
            log.warning_event(claim, "ProvisioningFailed", text, causes)
        else:
            plugin = storage_class.absent_plugin or "kubernetes.io/no-provisioner"
            text = f"no volume plugin matched name: {plugin}"
            log.warning_event(claim, "ProvisioningFailed", text, causes)

    def _sync_bound_claim(self, claim: Claim) -> Steps[None]:
        """syncBoundClaim."""
        component, goal = self.component, BindClaim(*claim.key)
        volume = self.volumes.find(claim.volume)
        if volume and (not volume.claim or volume.claim_uid == claim.uid):
            if (claim.phase, volume.claim_uid) != ("Bound", claim.uid):
                yield from self.bind(volume, claim)
            component.waits.clear(goal)
        elif Change.BINDER_REWRITTEN in component.release:
            cause: Cause = ClaimMisbound(claim.volume)
            reason = "ClaimMisbound"
            text = "Two claims are bound to the same volume, this one is bound incorrectly"
            if not volume:
                removal = self.client.server.history.removal_of(
                    PersistentVolume, ("", claim.volume)
                )
                cause = ClaimLost(claim.volume).at(removal.time if removal else None)
                reason = "ClaimLost"
                text = "Bound claim has lost its PersistentVolume. Data on the volume is lost!"
            component.waits.fail(goal, (cause,))
            self._unbindable[claim.key] = None
            if claim.phase != "Lost":
                yield from self.client.update(claim, phase="Lost")
                component.log.warning_event(claim, reason, text, (cause,))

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
        capacity = volume.pre_resize_capacity or volume.capacity
        capacity = claim.capacity if claim.phase == "Bound" else capacity
        yield from client.update(claim, phase="Bound", capacity=capacity)

    @overridable("syncVolume")
    def sync_volume(self, key: Key) -> Steps[None]:
        """syncVolume, and the PV protection controller."""
        client = self.component.client
        if not (volume := client.server.find(PersistentVolume, key)):
            return
        claim = client.server.find(Claim, volume.claim) if volume.claim else None
        has_claim = bool(claim and claim.uid == volume.claim_uid)
        is_spare = bool(claim and has_claim and claim.volume not in ("", volume.name))
        if is_spare and not (volume.provisioned_by and volume.reclaim_policy == "Delete"):
            volume = yield from client.update(volume, claim=None, claim_uid="", phase="Available")
        elif not volume.claim_uid:
            if volume.phase != "Available":
                volume = yield from client.update(volume, phase="Available")
        elif is_spare or not has_claim:
            if volume.phase != "Failed":
                volume = yield from client.update(volume, phase="Released")
            volume = yield from self._reclaim(volume)
        if volume.deleting and volume.phase != "Bound" and VOLUME_PROTECTION in volume.finalizers:
            latest = client.server.find(PersistentVolume, key) or volume
            yield from client.update(
                volume, finalizers=without(latest.finalizers, VOLUME_PROTECTION)
            )

    def _reclaim(self, volume: PersistentVolume) -> Steps[PersistentVolume]:
        """reclaimVolume. The only in-tree deleter here is that of a hostPath below /tmp."""
        if volume.reclaim_policy != "Delete" or self.has_external_deleter(volume):
            return volume
        component, source = self.component, volume.source
        text = component.release.says(Phrase.NO_DELETER).format(name=volume.name)
        if isinstance(source, HostPathSource):
            if source.path.startswith("/tmp/"):
                if not volume.deleting:
                    yield from self.client.delete(volume)
                return volume
            text = f"host_path deleter only supports /tmp/.+ but received provided {source.path}"
        cause = (StaticVolumeFailed if isinstance(source, CsiSource) else NoDeleter)(volume.name)
        component.waits.fail(ReclaimVolume(volume.name), (cause,))
        if volume.phase != "Failed":
            volume = yield from self.client.update(volume, phase="Failed")
            component.log.warning_event(volume, "VolumeFailedDelete", text, (cause,))
        return volume

    @overridable("findDeletablePlugin")
    def has_external_deleter(self, volume: PersistentVolume) -> bool:
        """Says whether a released volume is left to a provisioner. If not, it is set to Failed."""
        if volume.provisioned_by or isinstance(volume.source, CloudDiskSource):
            return True
        is_left = Change.STATIC_VOLUME_STAYS_RELEASED in self.component.release
        return is_left and isinstance(volume.source, CsiSource)
