"""Creates and deletes volumes as external-provisioner does, with its default flags.

Where its versions differ, it is the one that came out with the cluster's release. It names a PV as
the model does, after its claim's name and not its UID.
"""

import time
from contextlib import suppress

from volsim._json import Json
from volsim._tools.confirm.lab import api, names, settings
from volsim._tools.confirm.lab.csi import csi_pb2 as csi
from volsim._tools.confirm.lab.journal import CallError
from volsim._tools.confirm.lab.sidecars import machinery, parameters, topology
from volsim._tools.confirm.lab.sidecars.client import NOT_FINAL, Client, Rpc, secrets
from volsim._tools.confirm.lab.sidecars.machinery import (
    FAILURES,
    LONGEST_RETRY,
    SyncError,
    WorkQueue,
    annotations,
    has_finalizer,
    is_deleting,
    set_finalizer,
)

WORKERS, RESYNC = 100, 900
_FINALIZER = "external-provisioner.volume.kubernetes.io/finalizer"
_ASKED = (
    "volume.kubernetes.io/storage-provisioner",
    "volume.beta.kubernetes.io/storage-provisioner",
)
_SELECTED_NODE = "volume.kubernetes.io/selected-node"
_PROVISIONED_BY = "pv.kubernetes.io/provisioned-by"
_DELETION_SECRET = "volume.kubernetes.io/provisioner-deletion-secret-"


class Provisioner:
    """Turns claims into volumes."""

    def __init__(self, driver: settings.Driver, client: Client) -> None:
        self._driver, self._client = driver, client
        self._paths: dict[str, str] = {}  # of the claims, by UID
        self._in_progress: dict[str, Json] = {}  # the claims whose last call may still be going on
        self._infeasible: dict[str, tuple[float, str]] = {}  # since when, and with which class
        self._claims = WorkQueue(self._sync_claim, WORKERS)
        machinery.inform(api.CLAIMS, self._claim_changed, RESYNC)

    def _claim_changed(self, old: Json | None, new: Json | None) -> None:
        if new and self._driver.name in map(annotations(new).get, _ASKED):
            self._paths[new["metadata"]["uid"]] = api.claim_path(new)
            self._claims.add(new["metadata"]["uid"])

    def _sync_claim(self, uid: str) -> None:
        """Stands for syncClaim. A deleted claim is served for as long as it is in progress."""
        claim = api.find(self._paths[uid])
        if not claim or claim["metadata"]["uid"] != uid:
            claim = self._in_progress.get(uid)
        if not claim or claim["spec"].get("volumeName"):
            return
        class_name = annotations(claim).get("volume.beta.kubernetes.io/storage-class")
        class_name = class_name or claim["spec"]["storageClassName"]
        if not (storage_class := api.find(f"{api.CLASSES}/{class_name}")):
            raise SyncError(f'storageClass "{class_name}" not found')
        since, class_uid = self._infeasible.get(uid, (0, ""))
        if class_uid == storage_class["metadata"]["uid"] and time.time() < since + LONGEST_RETRY:
            raise SyncError("skipping volume provisioning, which previously was infeasible")
        waits = storage_class.get("volumeBindingMode") == "WaitForFirstConsumer"
        if waits and not annotations(claim).get(_SELECTED_NODE):
            return
        name = names.for_claim(claim["metadata"])
        if not api.find(f"{api.VOLUMES}/{name}"):
            self._provision(claim, storage_class, name)
        self._in_progress.pop(uid, None)

    def _provision(self, claim: Json, storage_class: Json, name: str) -> None:
        """Stands for provisionClaimOperation."""
        key = f"{claim['metadata']['namespace']}/{claim['metadata']['name']}"
        text = f'External provisioner is provisioning volume for claim "{key}"'
        _post(claim, "Normal", "Provisioning", text)
        try:
            volume = self._create(claim, storage_class, name)
        except FAILURES as error:
            if self._gives_back_to_scheduler(claim, storage_class, error):
                return
            raise
        api.create(volume)
        _post(claim, "Normal", "ProvisioningSucceeded", f"Successfully provisioned volume {name}")

    def _gives_back_to_scheduler(self, claim: Json, storage_class: Json, error: Exception) -> bool:
        """Reports a failure, remembers what it implies, and unselects a node that will not do."""
        uid, code, text = claim["metadata"]["uid"], getattr(error, "code", ""), str(error)
        is_gone = isinstance(error, topology.NodeGoneError)
        if not _is_version_6() and not is_gone:
            name = storage_class["metadata"]["name"]
            text = f'failed to provision volume with StorageClass "{name}": {text}'
        elif code == "InvalidArgument":
            self._infeasible[uid] = time.time(), storage_class["metadata"]["uid"]
            text = (
                f"Volume provisioning failed with infeasible error. Retries will be delayed. {text}"
            )
        _post(claim, "Warning", "ProvisioningFailed", text)
        if code in NOT_FINAL and code != "ResourceExhausted":
            self._in_progress[uid] = claim
        elif code:
            self._in_progress.pop(uid, None)
        is_full = code == "ResourceExhausted" and self._client.has_topology
        is_unfit = is_full or (is_gone and _is_version_3_5())
        if is_unfit and _SELECTED_NODE in annotations(claim):
            patch = {"metadata": {"annotations": {_SELECTED_NODE: None}}}
            api.request("PATCH", api.claim_path(claim), patch)
            return True
        return False

    def _create(self, claim: Json, storage_class: Json, name: str) -> Json:
        """Stands for Provision: it calls CreateVolume, and returns the PV to create."""
        client, spec, given = self._client, claim["spec"], storage_class.get("parameters") or {}
        if spec.get("selector"):
            raise SyncError("claim Selector is not supported")
        # Drivers of disks are deployed with --default-fstype=ext4.
        fs_type = parameters.fs_type(given) or ("ext4" if self._driver.kind == "disk" else "")
        flags, mode = storage_class.get("mountOptions") or [], spec.get("volumeMode")
        size, where = api.storage(spec["resources"]["requests"]), None
        if client.has_topology:
            allowed = storage_class.get("allowedTopologies") or []
            node = annotations(claim).get(_SELECTED_NODE, "")
            where = topology.requirement(
                self._driver.name, claim["metadata"]["name"], allowed, node
            )
        own_secret = parameters.secret_reference(given, "provisioner", name, claim)
        source = {
            field: parameters.secret_reference(given, purpose, name, claim)
            for purpose, field in parameters.SECRET_FIELDS.items()
        }
        request = csi.CreateVolumeRequest(
            name=name,
            capacity_range=csi.CapacityRange(required_bytes=size),
            volume_capabilities=[
                client.capability([each], mode, fs_type, flags) for each in spec["accessModes"]
            ],
            accessibility_requirements=where,
            secrets=secrets(own_secret),
            parameters=parameters.for_driver(given),
        )
        created = client.call(request, csi.CreateVolumeResponse).volume
        if 0 < created.capacity_bytes < size:
            with suppress(CallError):
                undo = csi.DeleteVolumeRequest(volume_id=created.volume_id, secrets=request.secrets)
                client.call(undo, csi.DeleteVolumeResponse)
            text = f"created volume capacity {created.capacity_bytes} less than requested capacity"
            raise SyncError(f"{text} {size}")
        notes = {
            f"{_DELETION_SECRET}{k}": (own_secret or {}).get(k, "") for k in ("name", "namespace")
        }
        reference = {key: claim["metadata"][key] for key in ("name", "namespace", "uid")}
        return {
            "apiVersion": "v1",
            "kind": "PersistentVolume",
            "metadata": {
                "name": name,
                "annotations": notes | {_PROVISIONED_BY: self._driver.name},
                "finalizers": [_FINALIZER] if _honours_reclaim_policy() else [],
            },
            "spec": {
                "accessModes": spec["accessModes"],
                "capacity": {"storage": api.quantity(created.capacity_bytes or size)},
                "claimRef": {"apiVersion": "v1", "kind": "PersistentVolumeClaim", **reference},
                "mountOptions": flags,
                "nodeAffinity": topology.node_affinity(created) if client.has_topology else None,
                "persistentVolumeReclaimPolicy": storage_class["reclaimPolicy"],
                "storageClassName": storage_class["metadata"]["name"],
                "volumeMode": mode,
                "csi": {
                    **source,
                    "driver": self._driver.name,
                    "volumeHandle": created.volume_id,
                    "volumeAttributes": dict(created.volume_context),
                    "fsType": "" if mode == "Block" else fs_type,
                },
            },
        }


class Deleter:
    """Reclaims the driver's Released volumes whose policy is Delete."""

    def __init__(self, driver: settings.Driver, client: Client) -> None:
        self._driver, self._client = driver, client
        self._volumes = WorkQueue(self._sync_volume, WORKERS)
        machinery.inform(api.VOLUMES, self._volume_changed, RESYNC)

    def _volume_changed(self, old: Json | None, new: Json | None) -> None:
        if new and "csi" in new["spec"]:
            of_static = new["spec"]["csi"]["driver"] if _is_version_3_5() else None
            owner = annotations(new).get(_PROVISIONED_BY, of_static)
            if owner == self._driver.name:
                self._volumes.add(new["metadata"]["name"])

    def _sync_volume(self, name: str) -> None:
        """Stands for syncVolume, handleProtectionFinalizer and shouldDelete."""
        if not (volume := api.find(path := f"{api.VOLUMES}/{name}")):
            return
        deletes = volume["spec"]["persistentVolumeReclaimPolicy"] == "Delete"
        phase, protects = volume["status"]["phase"], deletes and _honours_reclaim_policy()
        if has_finalizer(volume, _FINALIZER):
            if not protects:
                volume = set_finalizer(path, _FINALIZER, present=False)
        elif protects and phase == "Bound" and not is_deleting(volume):
            volume = set_finalizer(path, _FINALIZER, present=True)
        is_protected = has_finalizer(volume, _FINALIZER)
        if deletes and phase == "Released" and (is_protected or not is_deleting(volume)):
            try:
                self._delete(volume)
            except FAILURES as error:
                machinery.post_event(
                    "PersistentVolume", volume, "Warning", "VolumeFailedDelete", str(error)
                )
                raise
            api.request("DELETE", path)
            if is_protected:
                set_finalizer(path, _FINALIZER, present=False)

    def _delete(self, volume: Json) -> None:
        """Stands for Delete and canDeleteVolume. A Secret that is missing does not stop it."""
        name, notes = volume["metadata"]["name"], annotations(volume)
        request = csi.DeleteVolumeRequest(volume_id=volume["spec"]["csi"]["volumeHandle"])
        secret = {key: notes.get(f"{_DELETION_SECRET}{key}") for key in ("name", "namespace")}
        with suppress(SyncError):
            request.secrets.update(secrets(secret if secret["name"] else None))
        if Rpc.PUBLISH_UNPUBLISH_VOLUME in self._client.capabilities:
            for attachment in machinery.attachments_of(name):
                node = attachment["spec"]["nodeName"]
                raise SyncError(f"persistentvolume {name} is still attached to node {node}")
        self._client.call(request, csi.DeleteVolumeResponse)


def _honours_reclaim_policy() -> bool:
    return settings.current().has_gate("HonorPVReclaimPolicy", default_from=31)


def _is_version_3_5() -> bool:
    """Says whether it deletes static volumes, and unselects a node that has gone."""
    return settings.current().minor >= 27


def _is_version_6() -> bool:
    """Says whether it posts bare errors, and retries an infeasible claim slowly."""
    return settings.current().minor >= 34


def _post(claim: Json, type: str, reason: str, message: str) -> None:
    machinery.post_event("PersistentVolumeClaim", claim, type, reason, message)


def start(driver: settings.Driver) -> None:
    if Rpc.CREATE_DELETE_VOLUME in (client := Client(driver)).capabilities:
        Provisioner(driver, client)
        Deleter(driver, client)


if __name__ == "__main__":
    machinery.serve_each_driver(start)
