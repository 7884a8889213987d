"""Serves VolumeAttachments as external-attacher does, with its default flags."""

import re
from contextlib import suppress

from volsim._json import Json
from volsim._tools.confirm.lab import api, settings
from volsim._tools.confirm.lab.csi import csi_pb2 as csi
from volsim._tools.confirm.lab.sidecars import machinery
from volsim._tools.confirm.lab.sidecars.client import Client, Rpc, secrets
from volsim._tools.confirm.lab.sidecars.machinery import (
    FAILURES,
    SyncError,
    WorkQueue,
    has_finalizer,
    is_deleting,
    set_finalizer,
)

WORKERS, RESYNC, RECONCILE = 10, 600, 60
_NODE_ID = "csi.alpha.kubernetes.io/node-id"
_NO_SECRET = 'failed to load secret "{namespace}/{name}"'


class Attacher:
    def __init__(self, driver: settings.Driver) -> None:
        self._driver, self._client = driver, Client(driver)
        self._finalizer = f"external-attacher/{re.sub('[^a-zA-Z0-9-]', '-', driver.name)}"
        self._forced: set[str] = set()  # the attachments to sync even if they seem to be done
        self._attachments = WorkQueue(self._sync_attachment, WORKERS)
        self._volumes = WorkQueue(self._sync_volume, WORKERS)
        machinery.inform(api.ATTACHMENTS, self._attachment_changed, RESYNC)
        machinery.inform(api.VOLUMES, self._volume_changed, RESYNC)
        if Rpc.LIST_VOLUMES_PUBLISHED_NODES in self._client.capabilities:
            machinery.every(RECONCILE, self._reconcile)

    def _attachment_changed(self, old: Json | None, new: Json | None) -> None:
        """Stands for shouldEnqueueVAChange: only the saving of an error does not wake it."""
        if new is None:
            if old and (volume := old["spec"]["source"].get("persistentVolumeName")):
                self._volumes.add(volume)
        elif new["spec"]["attacher"] == self._driver.name and not _only_saves_error(old, new):
            self._attachments.add(new["metadata"]["name"])

    def _volume_changed(self, old: Json | None, new: Json | None) -> None:
        if new and is_deleting(new) and has_finalizer(new, self._finalizer):
            self._volumes.add(new["metadata"]["name"])

    def _sync_volume(self, name: str) -> None:
        """Lets a PV that is being deleted go once no VolumeAttachment names it."""
        volume = api.find(path := f"{api.VOLUMES}/{name}")
        is_held = volume and is_deleting(volume) and has_finalizer(volume, self._finalizer)
        if is_held and not machinery.attachments_of(name):
            set_finalizer(path, self._finalizer, present=False)

    def _sync_attachment(self, name: str) -> None:
        if not (attachment := api.find(path := f"{api.ATTACHMENTS}/{name}")):
            return
        is_forced, is_attached = name in self._forced, attachment["status"]["attached"]
        self._forced.discard(name)
        try:
            if Rpc.PUBLISH_UNPUBLISH_VOLUME not in self._client.capabilities:  # trivialHandler
                if not is_attached:
                    _save_status(path, {"attached": True})
            elif is_deleting(attachment):
                if is_forced or has_finalizer(attachment, self._finalizer):
                    self._detach(path, attachment)
            elif is_forced or not is_attached:
                self._attach(path, attachment)
        except FAILURES as error:
            field = "detachError" if is_deleting(attachment) else "attachError"
            with suppress(api.ApiError):
                _save_status(path, {field: {"message": str(error), "time": machinery.now()}})
            raise

    def _attach(self, path: str, attachment: Json) -> None:
        """Stands for csiAttach and markAsAttached."""
        client, volume, node = self._client, _volume_of(attachment), attachment["spec"]["nodeName"]
        name, source = volume["metadata"]["name"], volume["spec"]["csi"]
        if is_deleting(volume):
            raise SyncError(f'PersistentVolume "{name}" is marked for deletion')
        if not has_finalizer(volume, self._finalizer):
            set_finalizer(f"{api.VOLUMES}/{name}", self._finalizer, present=True)
        request = csi.ControllerPublishVolumeRequest(
            volume_id=source["volumeHandle"],
            readonly=source.get("readOnly", False) and Rpc.PUBLISH_READONLY in client.capabilities,
            volume_capability=client.capability_of(volume),
            volume_context=source.get("volumeAttributes"),
            secrets=secrets(source.get("controllerPublishSecretRef"), _NO_SECRET),
            node_id=self._node_id(node),
        )
        if not has_finalizer(attachment, self._finalizer):
            metadata = {"finalizers": [self._finalizer], "annotations": {_NODE_ID: request.node_id}}
            api.request("PATCH", path, {"metadata": metadata}, api.STRATEGIC)
        timeout = self._driver.attacher_timeout
        reply = client.call(request, csi.ControllerPublishVolumeResponse, timeout, node)
        context = dict(reply.publish_context) or None
        _save_status(path, {"attached": True, "attachmentMetadata": context, "attachError": None})

    def _detach(self, path: str, attachment: Json) -> None:
        """Stands for csiDetach and markAsDetached."""
        source, node = _volume_of(attachment)["spec"]["csi"], attachment["spec"]["nodeName"]
        request = csi.ControllerUnpublishVolumeRequest(
            volume_id=source["volumeHandle"],
            secrets=secrets(source.get("controllerPublishSecretRef"), _NO_SECRET),
            node_id=self._node_id(node, attachment),
        )
        timeout = self._driver.attacher_timeout
        self._client.call(request, csi.ControllerUnpublishVolumeResponse, timeout, node)
        set_finalizer(path, self._finalizer, present=False)
        with suppress(api.ApiError):  # it has gone, unless it has another finalizer
            _save_status(path, {"attached": False, "attachmentMetadata": None, "detachError": None})

    def _node_id(self, node: str, attachment: Json | None = None) -> str:
        """Stands for getNodeID. A detach may use the ID that the attach has saved."""
        registered = api.find(f"{api.CSI_NODES}/{node}")
        for driver in (registered["spec"]["drivers"] or ()) if registered else ():
            if driver["name"] == self._driver.name:
                return str(driver["nodeID"])
        if attachment and (saved := machinery.annotations(attachment).get(_NODE_ID)):
            return saved
        if registered:
            raise SyncError(f"CSINode {node} does not contain driver {self._driver.name}")
        raise SyncError(f'csinode.storage.k8s.io "{node}" not found')

    def _reconcile(self) -> None:
        """Stands for ReconcileVA: it syncs again what the driver lists otherwise than the API."""
        with suppress(*FAILURES):
            published = self._published()
            for attachment in api.items(api.ATTACHMENTS):
                if attachment["spec"]["attacher"] == self._driver.name:
                    handle = _volume_of(attachment)["spec"]["csi"]["volumeHandle"]
                    node_id = self._node_id(attachment["spec"]["nodeName"], attachment)
                    if attachment["status"]["attached"] != ((handle, node_id) in published):
                        self._forced.add(attachment["metadata"]["name"])
                        self._attachments.add(attachment["metadata"]["name"])

    def _published(self, token: str = "") -> set[tuple[str, str]]:
        """Returns each handle and node ID that ListVolumes gives, from that page on."""
        request = csi.ListVolumesRequest(starting_token=token)
        page = self._client.call(request, csi.ListVolumesResponse, self._driver.attacher_timeout)
        pairs = {(e.volume.volume_id, n) for e in page.entries for n in e.status.published_node_ids}
        return pairs | self._published(page.next_token) if page.next_token else pairs


def _only_saves_error(old: Json | None, new: Json) -> bool:
    def apart_from_errors(attachment: Json) -> object:
        metadata, status = attachment["metadata"], attachment["status"]
        return metadata.get("finalizers"), is_deleting(attachment), status["attached"]

    return old is not None and old is not new and apart_from_errors(old) == apart_from_errors(new)


def _volume_of(attachment: Json) -> Json:
    name = attachment["spec"]["source"]["persistentVolumeName"]
    if volume := api.find(f"{api.VOLUMES}/{name}"):
        return volume
    raise SyncError(f'persistentvolume "{name}" not found')


def _save_status(path: str, status: Json) -> None:
    api.request("PATCH", f"{path}/status", {"status": status})


if __name__ == "__main__":
    machinery.serve_each_driver(Attacher)
