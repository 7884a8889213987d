"""external-attacher: makes the controller calls that VolumeAttachments ask for."""

from collections.abc import Mapping

from volsim_models.api.component import Component
from volsim_models.api.objects import Key, PersistentVolume, Secret, VolumeAttachment
from volsim_models.api.server import ApiError, NotFoundError
from volsim_models.api.specs import DriverSpec
from volsim_models.api.workqueue import WorkQueue
from volsim_models.core.errors import Failure
from volsim_models.core.extension import overridable
from volsim_models.core.goals import SyncAttachment
from volsim_models.core.protocol import MINUTE, SECOND, Steps
from volsim_models.core.records import FailedAttempt
from volsim_models.core.topics import Topic
from volsim_models.csi.calls import Call, Server
from volsim_models.csi.requests import AccessMode, Method, Request, VolumeCapability

FIRST_RETRY, LONGEST_RETRY = SECOND, 5 * MINUTE


class Attacher:
    """external-attacher. The driver's controller service shares its pod, and so its fate."""

    def __init__(
        self, component: Component, drivers: Mapping[str, DriverSpec], server: Server
    ) -> None:
        self._component, self._drivers, self._server = component, drivers, server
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
        call = yield from self._call(attachment, Method.CONTROLLER_PUBLISH)
        context = tuple(call.publish_context.items())
        yield from client.patch(attachment, attached=True, attach_error="", publish_context=context)

    @overridable("syncDetach")
    def sync_detach(self, attachment: VolumeAttachment) -> Steps[None]:
        yield from self._call(attachment, Method.CONTROLLER_UNPUBLISH)
        yield from self._component.client.patch(attachment, attached=False, finalizers=())

    def _call(self, attachment: VolumeAttachment, method: Method) -> Steps[Call]:
        """Makes the call. If it fails, the error is written to the VolumeAttachment."""
        component, driver = self._component, self._drivers[attachment.source.driver]
        node, volume = attachment.node, attachment.volume
        goal = SyncAttachment(node, volume)
        try:
            request = yield from self._request(attachment, method)
            call = Call(method, driver.name, node, volume, request)
            yield from self._server.call(component, call, driver.attacher_timeout)
        except Failure as error:
            component.waits.fail(goal, error.causes)
            component.notes.write(Topic.ATTACHER_FAILED, node, volume, *error.causes)
            component.actor.record(FailedAttempt(method, goal, error.causes))
            field = "detach_error" if method.undoes else "attach_error"
            yield from component.client.patch(attachment, **{field: error.message})
            raise
        component.waits.clear(goal)
        return call

    def _request(self, attachment: VolumeAttachment, method: Method) -> Steps[Request]:
        client, source = self._component.client, attachment.source
        secrets: Mapping[str, str] = {}
        if key := source.secrets.controller_publish:
            try:
                secrets = (yield from client.get(Secret, key)).data
            except ApiError as error:
                raise error.within(f'failed to load secret "{"/".join(key)}"') from None
        if method.undoes:
            return Request(source.handle, secrets=secrets)
        volume = client.server.find(PersistentVolume, ("", attachment.volume))
        modes, flags = (volume.access_modes, volume.mount_options) if volume else ((), ())
        return Request(
            source.handle,
            volume_capability=VolumeCapability(
                AccessMode.for_controller(modes), source.fs_type, flags
            ),
            readonly=attachment.read_only,
            volume_context=dict(source.attributes),
            secrets=secrets,
        )
