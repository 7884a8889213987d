"""external-provisioner: deletes the volumes that have been released, if their policy says so."""

from collections.abc import Mapping
from contextlib import suppress

from volsim_models.api.component import Component
from volsim_models.api.finalizers import RECLAIM_PROTECTION
from volsim_models.api.migration import migrated
from volsim_models.api.objects import Key, PersistentVolume
from volsim_models.api.server import NotFoundError
from volsim_models.api.specs import CloudDiskSource, CsiSource
from volsim_models.api.workqueue import WorkQueue
from volsim_models.backend.cloud import Cloud
from volsim_models.core.causes.claims import StaticVolumeIgnored, VolumeStillAttached
from volsim_models.core.errors import Failure
from volsim_models.core.extension import overridable
from volsim_models.core.goals import ReclaimVolume
from volsim_models.core.protocol import Steps
from volsim_models.core.releases import Change, Release
from volsim_models.csi.calls import Call, Server
from volsim_models.csi.requests import Method, Request
from volsim_models.csi.sidecars.provisioner import FIRST_RETRY, LONGEST_RETRY
from volsim_models.csi.sidecars.secrets import read_secret


def needs_finalizer(volume: PersistentVolume, release: Release) -> bool:
    """Says whether the provisioner keeps the volume until its disk has been deleted."""
    return (
        volume.reclaim_policy == "Delete"
        and Change.RECLAIM_POLICY_HONORED in release
        and isinstance(migrated(volume.source, release), CsiSource)
        and _is_provisioners(volume, release)
    )


def _is_provisioners(volume: PersistentVolume, release: Release) -> bool:
    if volume.provisioned_by or isinstance(volume.source, CloudDiskSource):
        return True
    return isinstance(volume.source, CsiSource) and Change.STATIC_VOLUMES_RECLAIMED in release


class Deleter:
    """external-provisioner's work on volumes. It has `client`."""

    def __init__(self, component: Component, server: Server, cloud: Cloud) -> None:
        self._component, self._server, self._cloud = component, server, cloud
        self.client = component.client
        self._deleted: set[str] = set()  # volumes' UIDs
        self.unfinished: set[str] = set()  # the names of those that it has begun to delete
        self._queue = WorkQueue(component.actor, self._sync, FIRST_RETRY, LONGEST_RETRY)
        self.client.informer(PersistentVolume).subscribe(self._volume_changed)

    def _volume_changed(self, old: PersistentVolume | None, new: PersistentVolume | None) -> None:
        if old and not new:
            self.unfinished.discard(old.name)
            self._component.waits.clear(ReclaimVolume(old.name))
        elif new and not _is_provisioners(new, self._component.release):
            if new.phase == "Released" and isinstance(new.source, CsiSource):
                cause = StaticVolumeIgnored(new.name)
                self._component.waits.block(ReclaimVolume(new.name), (cause,))
        elif new and (self._must_change_finalizer(new) or self.should_delete(new)):
            self._queue.add(new.key)

    def _must_change_finalizer(self, volume: PersistentVolume) -> bool:
        if RECLAIM_PROTECTION in volume.finalizers:
            return not self.needs_finalizer(volume)
        return volume.phase == "Bound" and not volume.deleting and self.needs_finalizer(volume)

    def _sync(self, key: Key) -> Steps[None]:
        """syncVolume."""
        volume = self.client.cached(PersistentVolume, key)
        if not volume or volume.uid in self._deleted:
            return
        with suppress(NotFoundError):
            if self._must_change_finalizer(volume):
                is_needed = self.needs_finalizer(volume)
                volume = yield from self.client.set_finalizer(volume, RECLAIM_PROTECTION, is_needed)
            if self.should_delete(volume):
                self.unfinished.add(volume.name)
                yield from self.delete_volume_operation(volume)
                self._deleted.add(volume.uid)

    @overridable("handleProtectionFinalizer")
    def needs_finalizer(self, volume: PersistentVolume) -> bool:
        """Says whether a Bound volume is to have the provisioner's finalizer."""
        return needs_finalizer(volume, self._component.release)

    @overridable("shouldDelete")
    def should_delete(self, volume: PersistentVolume) -> bool:
        """Says whether to delete the disk. For a deleted volume, that takes the finalizer."""
        is_due = volume.phase == "Released" and volume.reclaim_policy == "Delete"
        return is_due and (not volume.deleting or RECLAIM_PROTECTION in volume.finalizers)

    @overridable("deleteVolumeOperation")
    def delete_volume_operation(self, volume: PersistentVolume) -> Steps[None]:
        """Deletes the disk, then the PersistentVolume, and then takes the finalizer off."""
        component = self._component
        try:
            yield from self.delete(volume)
        except Failure as error:
            component.waits.fail(ReclaimVolume(volume.name), error.causes)
            component.log.warning_event(volume, "VolumeFailedDelete", error.message, error.causes)
            raise
        component.waits.clear(ReclaimVolume(volume.name))
        yield from self.client.delete(volume)
        if RECLAIM_PROTECTION in volume.finalizers:
            yield from self.client.set_finalizer(volume, RECLAIM_PROTECTION, False)

    @overridable("Delete")
    def delete(self, volume: PersistentVolume) -> Steps[None]:
        """Calls DeleteVolume. From 1.19 no VolumeAttachment may name it (canDeleteVolume)."""
        source, nodes = migrated(volume.source, self._component.release), []
        if isinstance(source, CloudDiskSource):  # the cloud itself refuses an in-tree plugin
            nodes = list(self._cloud.store(source, volume.name).attached)
        elif Change.DELETION_AWAITS_DETACH in self._component.release:
            nodes = [each.node for each in self.client.server.attachments_of(volume.name)]
        if nodes:
            text = f"persistentvolume {volume.name} is still attached to node {nodes[0]}"
            raise Failure(text, VolumeStillAttached(nodes[0], volume.name))
        if isinstance(source, CsiSource):
            # The driver finds a share's folder by its ID, and the model by these attributes.
            secrets = yield from self._read_secret(source)
            context = dict(source.attributes)
            request = Request(source.handle, volume_context=context, secrets=secrets)
            call = Call(Method.DELETE_VOLUME, source.driver, "", volume.name, request)
            timeout = self._cloud.drivers[source.driver].provisioner_timeout
            yield from self._server.call(self._component, call, timeout)

    def _read_secret(self, source: CsiSource) -> Steps[Mapping[str, str]]:
        """It goes on without a Secret that it cannot read, as that may have been deleted."""
        with suppress(Failure):
            return (yield from read_secret(self.client, source.secrets.provisioner))
        return {}
