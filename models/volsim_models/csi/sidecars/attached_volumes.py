"""external-attacher's finalizer on a PersistentVolume, which it needs in order to detach."""

from contextlib import suppress

from volsim_models.api.component import Component
from volsim_models.api.finalizers import OF_AN_ATTACHER, attachers_finalizer
from volsim_models.api.objects import Key, PersistentVolume, VolumeAttachment
from volsim_models.api.server import NotFoundError
from volsim_models.api.workqueue import WorkQueue
from volsim_models.core.protocol import MINUTE, SECOND, Steps


class AttachedVolumeProtection:
    """Keeps a deleted volume until no VolumeAttachment names it (addPVFinalizer, syncPV).

    `Attacher.sync_attach` adds the finalizer, with no request. For a fix that replaces that method,
    it is added here along with the VolumeAttachment's own.
    """

    def __init__(self, component: Component) -> None:
        self._client = client = component.client
        self._queue = WorkQueue(component.actor, self._sync, SECOND, 5 * MINUTE)
        client.notice(VolumeAttachment, None, self._attachment_changed)
        client.notice(PersistentVolume, None, self._volume_changed)
        for volume in client.server.all(PersistentVolume):
            self._volume_changed(None, volume)

    def _attachment_changed(
        self, old: VolumeAttachment | None, new: VolumeAttachment | None
    ) -> None:
        if not old or (new and new.finalizers == old.finalizers):
            return
        api = self._client.server
        if volume := api.find(PersistentVolume, ("", old.volume)):
            if not new:
                self._volume_changed(volume, volume)
            elif (finalizer := attachers_finalizer(new.source.driver)) in new.finalizers:
                api.add_finalizer_unwatched(volume, finalizer)

    def _volume_changed(self, old: PersistentVolume | None, new: PersistentVolume | None) -> None:
        if new and new.deleting and _own_finalizers(new):
            self._queue.add(new.key)

    def _sync(self, key: Key) -> Steps[None]:
        api = self._client.server
        volume = api.find(PersistentVolume, key)
        if volume and volume.deleting and not api.attachments_of(volume.name):
            with suppress(NotFoundError):
                for finalizer in _own_finalizers(volume):
                    yield from self._client.set_finalizer(volume, finalizer, False)


def _own_finalizers(volume: PersistentVolume) -> list[str]:
    return [each for each in volume.finalizers if each.startswith(OF_AN_ATTACHER)]
