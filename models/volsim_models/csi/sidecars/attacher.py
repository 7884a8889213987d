"""external-attacher: makes the controller calls that VolumeAttachments ask for."""

from collections.abc import Callable, Mapping
from contextlib import suppress

from volsim_models.api.component import Component
from volsim_models.api.migration import migrated_modes
from volsim_models.api.objects import Key, Node, PersistentVolume, Secret, VolumeAttachment
from volsim_models.api.server import ApiError, NotFoundError
from volsim_models.api.specs import BLOCK, DriverSpec
from volsim_models.api.workqueue import WorkQueue
from volsim_models.core.causes.attachments import VolumeDeleted
from volsim_models.core.causes.objects import AccessModesClash
from volsim_models.core.causes.registration import NotInCsiNode
from volsim_models.core.errors import Failure
from volsim_models.core.extension import overridable
from volsim_models.core.goals import SyncAttachment
from volsim_models.core.protocol import MINUTE, SECOND, Spread, Steps
from volsim_models.core.records import FailedAttempt
from volsim_models.core.topics import Topic
from volsim_models.csi.calls import Call, RpcError, Server
from volsim_models.csi.requests import AccessMode, Method, Request, VolumeCapability, modes_clash

FIRST_RETRY, LONGEST_RETRY = SECOND, 5 * MINUTE
RECONCILE_PERIOD = MINUTE
AT_ONCE = Spread(0, 0, 1, "order")


class Attacher:
    """external-attacher. The driver's controller service shares its pod, and so its fate.

    It has `client`.
    """

    def __init__(
        self,
        component: Component,
        drivers: Mapping[str, DriverSpec],
        server: Server,
        is_published: Callable[[VolumeAttachment], bool],
    ) -> None:
        """`is_published` gives what the driver's ListVolumes says of an attachment."""
        self._is_published, self._started = is_published, component.actor.now
        self._forced: set[Key] = set()
        self._component, self._drivers, self._server = component, drivers, server
        self.client = component.client
        self._subjects: dict[Key, str] = {}
        self._contexts: dict[Key, tuple[tuple[str, str], ...]] = {}
        subject = self._subjects.__getitem__
        self._queues = {  # each driver has an attacher of its own
            name: WorkQueue(
                component.actor,
                self._sync,
                FIRST_RETRY,
                LONGEST_RETRY,
                subject,
                each.attacher_workers,
            )
            for name, each in drivers.items()
        }
        self.client.informer(VolumeAttachment).subscribe(self._attachment_changed)
        self._reconcile()

    def disk_detached(self, driver: str) -> None:
        """The next comparison with the back end may find a difference."""
        if self._drivers[driver].lists_attachments:
            actor = self._component.actor
            elapsed = actor.now - self._started
            actor.after(RECONCILE_PERIOD - elapsed % RECONCILE_PERIOD, self._reconcile)

    def _reconcile(self) -> None:
        """ReconcileVA: what the back end no longer has attached is attached again."""
        for each in self.client.cached_list(VolumeAttachment):
            is_checked = each.attached and self._drivers[each.source.driver].lists_attachments
            if is_checked and not each.deleting and not self._is_published(each):
                self._forced.add(each.key)
                self._queues[each.source.driver].add(each.key)

    def _attachment_changed(
        self, old: VolumeAttachment | None, new: VolumeAttachment | None
    ) -> None:
        if new and (not old or old.uid != new.uid or self.should_enqueue(old, new)):
            self._subjects[new.key] = new.volume
            self._queues[new.source.driver].add(new.key)

    @overridable("shouldEnqueueVAChange")
    def should_enqueue(self, old: VolumeAttachment, new: VolumeAttachment) -> bool:
        """Says whether a change needs another sync. Those after its own writes are left out."""
        return old.deleting != new.deleting

    @overridable("vaLister.Get")
    def get_attachment(self, key: Key) -> Steps[VolumeAttachment | None]:
        """Gives the object that a sync works from, which here is never out of date."""
        try:
            return (yield from self.client.get(VolumeAttachment, key))
        except NotFoundError:
            return None

    def _sync(self, key: Key) -> Steps[None]:
        with suppress(NotFoundError):
            attachment = yield from self.get_attachment(key)
            if attachment and attachment.deleting:
                yield from self.sync_detach(attachment)
            elif attachment and (key in self._forced or not attachment.attached):
                self._forced.discard(key)
                try:
                    yield from self.sync_attach(attachment)
                except Failure:
                    if attachment.attached:  # its retry does nothing, but the next comparison will
                        self.disk_detached(attachment.source.driver)
                    raise

    @overridable("syncAttach")
    def sync_attach(self, attachment: VolumeAttachment) -> Steps[None]:
        """Adds the finalizer, calls ControllerPublishVolume, and writes the status.

        For a driver that lacks that call, it only writes the status.
        """
        if self._drivers[attachment.source.driver].attach_is_no_op:
            yield from self.mark_as_attached(attachment)
            return
        try:
            self._protect_volume(attachment)
            request = yield from self._request(attachment, Method.CONTROLLER_PUBLISH)
            self._check_csi_node(attachment)
            yield from self.add_finalizer(attachment)
            call = yield from self._call(attachment, Method.CONTROLLER_PUBLISH, request)
        except Failure as error:
            self._maybe_retry_at_once(attachment)
            yield from self._save_error(attachment, Method.CONTROLLER_PUBLISH, error)
            raise
        self._contexts[attachment.key] = tuple(call.publish_context.items())
        yield from self.mark_as_attached(attachment)

    @overridable("syncDetach")
    def sync_detach(self, attachment: VolumeAttachment) -> Steps[None]:
        """Calls ControllerUnpublishVolume, and lets the object go."""
        try:
            request = yield from self._request(attachment, Method.CONTROLLER_UNPUBLISH)
            yield from self._call(attachment, Method.CONTROLLER_UNPUBLISH, request)
        except Failure as error:
            yield from self._save_error(attachment, Method.CONTROLLER_UNPUBLISH, error)
            raise
        yield from self.mark_as_detached(attachment)

    @overridable("prepareVAFinalizer")
    def add_finalizer(self, attachment: VolumeAttachment) -> Steps[None]:
        """Makes the object outlast its deletion until the volume has been detached."""
        finalizers = dict.fromkeys((*attachment.finalizers, _finalizer(attachment)))
        yield from self.client.patch(attachment, finalizers=tuple(finalizers))

    @overridable("markAsAttached")
    def mark_as_attached(self, attachment: VolumeAttachment) -> Steps[None]:
        """Writes the status, with the publish context of the call that has just succeeded."""
        context = self._contexts.pop(attachment.key, ())
        yield from self.client.patch(
            attachment, attached=True, attach_error="", publish_context=context
        )

    @overridable("markAsDetached")
    def mark_as_detached(self, attachment: VolumeAttachment) -> Steps[None]:
        """Takes the finalizer off, and then writes the status if another keeps the object."""
        others = tuple(each for each in attachment.finalizers if each != _finalizer(attachment))
        yield from self.client.patch(attachment, finalizers=others)
        if others:
            yield from self.client.patch(attachment, attached=False, detach_error="")

    def _maybe_retry_at_once(self, attachment: VolumeAttachment) -> None:
        """Upstream's first retry comes at once, since its write of the finalizer wakes it.

        In the recordings it comes after the back-off. A default run follows those, and a search
        tries both.
        """
        is_first = not attachment.finalizers and not attachment.attach_error
        if is_first and self._component.actor.choose(attachment.volume, "first-retry", AT_ONCE):
            self._queues[attachment.source.driver].add(attachment.key)

    def _volume_of(self, attachment: VolumeAttachment) -> PersistentVolume | None:
        """Gives None for a disk that is written in a pod. It fails if the PV has been removed."""
        api, key = self.client.server, ("", attachment.volume)
        volume = api.find(PersistentVolume, key)
        if not volume and api.history.removal_of(PersistentVolume, key):
            cause = api.history.why_missing(PersistentVolume, key)
            raise Failure(f'persistentvolume "{attachment.volume}" not found', cause)
        return volume

    def _protect_volume(self, attachment: VolumeAttachment) -> None:
        """addPVFinalizer. It refuses to attach a PV that is being deleted."""
        volume = self._volume_of(attachment)
        if volume and volume.deleting:
            cause = VolumeDeleted(volume.name).at(self.client.server.history.deleted_at(volume.uid))
            raise Failure(f'PersistentVolume "{volume.name}" is marked for deletion', cause)
        if volume:
            self.client.server.add_finalizer_unwatched(volume, _finalizer(attachment))

    def _check_csi_node(self, attachment: VolumeAttachment) -> None:
        """getNodeID. A detach uses the ID that was saved."""
        node, driver = (
            self.client.server.find(Node, ("", attachment.node)),
            attachment.source.driver,
        )
        if node and driver in node.unlisted_drivers:
            text = f"CSINode {node.name} does not contain driver {driver}"
            raise Failure(text, NotInCsiNode(node.name, driver))

    def _call(self, attachment: VolumeAttachment, method: Method, request: Request) -> Steps[Call]:
        component, driver = self._component, self._drivers[attachment.source.driver]
        call = Call(method, driver.name, attachment.node, attachment.volume, request)
        yield from self._server.call(component, call, driver.attacher_timeout)
        component.waits.clear(SyncAttachment(attachment.node, attachment.volume))
        return call

    def _save_error(
        self, attachment: VolumeAttachment, method: Method, error: Failure
    ) -> Steps[None]:
        """saveAttachError and saveDetachError."""
        if isinstance(error, ApiError):
            return
        component, goal = self._component, SyncAttachment(attachment.node, attachment.volume)
        component.waits.fail(goal, error.causes)
        component.notes.write(Topic.ATTACHER_FAILED, goal.node, goal.volume, *error.causes)
        component.actor.record(FailedAttempt(method, goal, error.causes))
        if method.undoes:
            yield from self.client.patch(attachment, detach_error=error.message)
        else:
            code = error.code if isinstance(error, RpcError) else ""
            yield from self.client.patch(
                attachment, attach_error=error.message, attach_error_code=code
            )

    def _request(self, attachment: VolumeAttachment, method: Method) -> Steps[Request]:
        client, source, volume = self.client, attachment.source, self._volume_of(attachment)
        secrets: Mapping[str, str] = {}
        if key := source.secrets.controller_publish:
            try:
                secrets = (yield from client.get(Secret, key)).data
            except ApiError as error:
                text = f'failed to load secret "{"/".join(key)}": {error}'
                raise Failure(text, *error.causes) from None
        if method.undoes:
            return Request(source.handle, secrets=secrets)
        modes, flags = (self._modes_of(volume), volume.mount_options) if volume else ((), ())
        is_block = volume is not None and volume.volume_mode == BLOCK
        return Request(
            source.handle,
            volume_capability=VolumeCapability(
                AccessMode.for_controller(modes), source.fs_type, flags, is_block
            ),
            readonly=attachment.read_only,
            volume_context=dict(source.attributes),
            secrets=secrets,
        )

    def _modes_of(self, volume: PersistentVolume) -> tuple[str, ...]:
        """Gives its access modes, and fails if no mode of CSI stands for them (ToCSIAccessMode)."""
        modes = migrated_modes(volume.source, volume.access_modes, self._component.release)
        if modes_clash(modes):
            text = (
                "CSI does not support ReadOnlyMany and ReadWriteOnce on the same PersistentVolume"
            )
            raise Failure(text, AccessModesClash(volume.name))
        return modes


def _finalizer(attachment: VolumeAttachment) -> str:
    return f"external-attacher/{attachment.source.driver.replace('.', '-')}"
