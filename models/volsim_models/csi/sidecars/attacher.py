"""external-attacher: makes the controller calls that VolumeAttachments ask for."""

from volsim_models.api.component import Component
from volsim_models.api.objects import Key, VolumeAttachment
from volsim_models.api.server import NotFoundError
from volsim_models.api.workqueue import WorkQueue
from volsim_models.backend.cloud import Cloud
from volsim_models.core.extension import overridable
from volsim_models.core.protocol import MINUTE, SECOND, Steps
from volsim_models.core.records import FailedAttempt
from volsim_models.csi.calls import Call, RpcError, Server
from volsim_models.csi.drivers.plain import ControllerService

FIRST_RETRY, LONGEST_RETRY = SECOND, 5 * MINUTE


class Attacher:
    """external-attacher. The driver's controller service shares its pod, and so its fate."""

    def __init__(self, component: Component, cloud: Cloud, server: Server) -> None:
        self._component, self._cloud, self._server = component, cloud, server
        self._drivers = {
            name: component.release.patched(ControllerService, name)(d, cloud)
            for name, d in cloud.drivers.items()
        }
        self._subjects: dict[Key, str] = {}
        self._queue = WorkQueue(
            component.actor, self._sync, FIRST_RETRY, LONGEST_RETRY, self._subjects.__getitem__
        )
        component.client.informer(VolumeAttachment).subscribe(self._attachment_changed)

    def _attachment_changed(
        self, old: VolumeAttachment | None, new: VolumeAttachment | None
    ) -> None:
        """Its own writes do not wake it."""
        if new and (not old or (old.uid, old.deleting) != (new.uid, new.deleting)):
            self._subjects[new.key] = new.volume
            self._queue.add(new.key)

    def _sync(self, key: Key) -> Steps[None]:
        try:
            attachment = yield from self._component.client.get(VolumeAttachment, key)
            if attachment.deleting:
                yield from self.sync_detach(attachment)
            elif not attachment.attached:
                yield from self.sync_attach(attachment)
        except NotFoundError:
            pass

    @overridable("syncAttach")
    def sync_attach(self, attachment: VolumeAttachment) -> Steps[None]:
        client = self._component.client
        finalizer = f"external-attacher/{attachment.source.driver.replace('.', '-')}"
        yield from client.patch(attachment, finalizers=(finalizer,))
        yield from self._call(attachment, "ControllerPublishVolume", "attach_error")
        yield from client.patch(attachment, attached=True, attach_error="")

    @overridable("syncDetach")
    def sync_detach(self, attachment: VolumeAttachment) -> Steps[None]:
        yield from self._call(attachment, "ControllerUnpublishVolume", "detach_error")
        yield from self._component.client.patch(attachment, attached=False, finalizers=())

    def _call(self, attachment: VolumeAttachment, method: str, error_field: str) -> Steps[None]:
        component, driver = self._component, self._drivers[attachment.source.driver]
        store = self._cloud.store(attachment.source, attachment.volume)
        call = Call(method, attachment.node, attachment.volume, handle=store.handle)
        call.store = attachment.source.unique_name
        goal = "attacher", attachment.node, attachment.volume

        def work() -> Steps[None]:
            if attachment.deleting:
                return driver.controller_unpublish_volume(call, store)
            return driver.controller_publish_volume(call, store, attachment.read_only)

        try:
            yield from self._server.call(component, call, work, driver.spec.attacher_timeout)
        except RpcError as error:
            component.waits.block(goal, error.causes)
            component.actor.record(FailedAttempt(method, goal, error.causes))
            yield from component.client.patch(attachment, **{error_field: error.message})
            raise
        component.waits.clear(goal)
