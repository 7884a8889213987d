"""Notes why a disk may be left without a PersistentVolume, which no one component can see."""

from volsim_models.api.finalizers import RECLAIM_PROTECTION
from volsim_models.api.migration import migrated
from volsim_models.api.objects import PersistentVolume
from volsim_models.api.specs import CsiSource
from volsim_models.backend.cloud import Cloud
from volsim_models.core.causes.base import Cause
from volsim_models.core.causes.claims import (
    FalseDelete,
    LateCreate,
    ReclaimFinalizerRemoved,
    VolumeDeletedFirst,
)
from volsim_models.core.notes import Notes
from volsim_models.core.releases import Release
from volsim_models.core.topics import Topic
from volsim_models.csi.calls import Call
from volsim_models.csi.requests import Code, Method


class DiskOutcomes:
    """It follows each PersistentVolume, and each CreateVolume and DeleteVolume as it ends."""

    def __init__(self, cloud: Cloud, notes: Notes, release: Release) -> None:
        self._cloud, self._notes, self._release = cloud, notes, release
        self._said_deleted: set[str] = set()  # unique names

    def volume_changed(self, old: PersistentVolume | None, new: PersistentVolume | None) -> None:
        volume = new or old
        assert volume
        source = migrated(volume.source, self._release)
        if not isinstance(source, CsiSource):
            return
        if not old:
            self._cloud.add_static_disk(source, volume.name)
            self._notes.write(Topic.DISK_LEFT, "", volume.name)
        if not (disk := self._cloud.inventory.find(source.unique_name)):
            return
        disk.is_kept = volume.reclaim_policy != "Delete" or not volume.claim_uid
        is_unprotected = not new or RECLAIM_PROTECTION not in new.finalizers
        if old and is_unprotected and source.unique_name not in self._said_deleted:
            if RECLAIM_PROTECTION in old.finalizers:
                self._note(disk.name, ReclaimFinalizerRemoved())
            elif not old.deleting and (not new or new.deleting):
                self._note(disk.name, VolumeDeletedFirst())

    def call_changed(self, call: Call) -> None:
        if call.method is Method.DELETE_VOLUME and call.code is Code.OK:
            self._said_deleted.add(unique_name := call.source.unique_name)
            if disk := self._cloud.inventory.find(unique_name):
                self._note(disk.name, FalseDelete())
        elif call.created and call.over and call.abandoned:
            source = CsiSource(call.driver, call.created.volume_id)
            disk = self._cloud.inventory.find(source.unique_name)
            if disk and disk.made_at == call.worked_at:
                self._note(disk.name, LateCreate().after(call.abandoned))

    def _note(self, name: str, cause: Cause) -> None:
        self._notes.write(Topic.DISK_LEFT, "", name, cause)
