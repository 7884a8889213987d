"""Expands volumes as external-resizer does, with its default flags.

It follows the feature gate RecoverVolumeExpansionFailure of the cluster, as the resizer of each
release did.
"""

import time
from collections.abc import Sequence

from volsim._json import Json
from volsim._tools.confirm.lab import api, settings
from volsim._tools.confirm.lab.csi import csi_pb2 as csi
from volsim._tools.confirm.lab.sidecars import machinery
from volsim._tools.confirm.lab.sidecars.client import NOT_FINAL, Client, Rpc, secrets
from volsim._tools.confirm.lab.sidecars.machinery import (
    FAILURES,
    LONGEST_RETRY,
    SyncError,
    WorkQueue,
    annotations,
)

WORKERS, RESYNC = 10, 600
_PRE_RESIZE = "volume.alpha.kubernetes.io/pre-resize-capacity"
_NOT_REQUIRED = "volume.kubernetes.io/node-expansion-not-required"
_INFEASIBLE_CODES = ("InvalidArgument", "OutOfRange", "NotFound")
_RESIZING, _PENDING = "Resizing", "FileSystemResizePending"
_CONDITIONS = (_RESIZING, _PENDING, "ControllerResizeError", "NodeResizeError")
_RESTART = "Waiting for user to (re-)start a pod to finish file system resize of volume on node."


class Claim:
    """A claim that is being expanded. Each write fails if another has come between."""

    def __init__(self, item: Json) -> None:
        self.item, self.path = item, api.claim_path(item)
        self.key = f"{item['metadata']['namespace']}/{item['metadata']['name']}"
        status = item["status"]
        self.requested = api.storage(item["spec"]["resources"]["requests"])
        self.capacity = api.storage(status.get("capacity"))
        self.allocated = api.storage(status.get("allocatedResources"))
        self.state: str = (status.get("allocatedResourceStatuses") or {}).get("storage", "")
        self.waits_for_node = any(each["type"] == _PENDING for each in status.get("conditions", ()))

    def mark(
        self, conditions: Sequence[tuple[str, str]], keep: bool, status: Json, notes: Json
    ) -> None:
        """Sets these conditions and fields. With `keep`, the other resize conditions stay."""
        replaced = dict(conditions) if keep else _CONDITIONS
        old = [c for c in self.item["status"].get("conditions", ()) if c["type"] not in replaced]
        new = [
            {"type": type, "status": "True", "lastTransitionTime": machinery.now(), "message": text}
            for type, text in conditions
        ]
        version = self.item["metadata"]["resourceVersion"]
        patch = {
            "metadata": {"resourceVersion": version, "annotations": notes},
            "status": status | {"conditions": old + new},
        }
        self.item = api.request("PATCH", f"{self.path}/status", patch)

    def post(self, type: str, reason: str, message: str) -> None:
        machinery.post_event("PersistentVolumeClaim", self.item, type, reason, message)


class Resizer:
    def __init__(self, driver: settings.Driver, client: Client) -> None:
        self._driver, self._client = driver, client
        self._calls_controller = Rpc.EXPAND_VOLUME in client.capabilities
        self._recovers = settings.current().has_gate("RecoverVolumeExpansionFailure", 32)
        self._infeasible = "Infeasible" if settings.current().minor >= 31 else "Failed"
        self._notes_old_size = settings.current().minor >= 37  # AnnotateFsResize
        self._errors: dict[str, str] = {}  # the code of each claim's last call, if that failed
        self._slow_since: dict[str, float] = {}
        self._claims = WorkQueue(self._sync_claim, WORKERS)
        machinery.inform(api.CLAIMS, self._claim_changed, RESYNC)

    def _claim_changed(self, old: Json | None, new: Json | None) -> None:
        """Stands for updatePVC: a change of the conditions alone does not wake it."""

        def sizes(item: Json) -> object:
            claim = Claim(item)
            return claim.requested, claim.capacity, claim.state

        if new and (old is None or old is new or sizes(old) != sizes(new)):
            self._claims.add(api.claim_path(new))

    def _sync_claim(self, path: str) -> None:
        """Stands for syncPVC."""
        if not (item := api.find(path)) or not (name := item["spec"].get("volumeName")):
            return
        claim, volume = Claim(item), api.request("GET", f"{api.VOLUMES}/{name}")
        spec = volume["spec"]
        is_own = spec.get("csi", {}).get("driver") == self._driver.name
        if not is_own or spec.get("claimRef", {}).get("uid") != item["metadata"]["uid"]:
            return
        size = api.storage(spec["capacity"])
        if claim.capacity >= size and _PRE_RESIZE in annotations(volume):
            _patch_volume(volume, {"metadata": {"annotations": {_PRE_RESIZE: None}}})
        if item["status"]["phase"] != "Bound" or claim.requested <= claim.capacity:
            return
        if self._recovers:
            self._expand_and_recover(claim, volume, size)
        elif size < claim.requested or not claim.waits_for_node:
            claim.mark([(_RESIZING, "")], keep=False, status={}, notes={})
            self._expand(claim, volume, claim.requested)

    def _expand_and_recover(self, claim: Claim, volume: Json, size: int) -> None:
        if claim.state == f"ControllerResize{self._infeasible}":
            self._slow_since.setdefault(claim.key, time.time())
        if not (wanted := self._size_to_try(claim, size)):
            return
        status: Json = {"allocatedResources": {"storage": api.quantity(wanted)}}
        if is_retry := wanted == claim.allocated:
            if (wait := self._slow_since.get(claim.key, 0) + LONGEST_RETRY - time.time()) > 0:
                self._claims.add_after(claim.path, wait)
                return
            self._slow_since.pop(claim.key, None)
        else:
            status |= _state("ControllerResizeInProgress")
        claim.mark([(_RESIZING, "")], is_retry, status, {_NOT_REQUIRED: None})
        self._expand(claim, volume, wanted)

    def _size_to_try(self, claim: Claim, size: int) -> int:
        """Chooses between the request and the allocated size. It gives 0 to wait for the node."""
        allocated = claim.allocated or claim.requested
        if claim.state in ("NodeResizePending", "NodeResizeInProgress"):
            return allocated if size < min(allocated, claim.requested) else 0
        if claim.state == f"NodeResize{self._infeasible}":
            return (
                allocated if size < claim.requested or self._calls_controller else claim.requested
            )
        if size >= claim.requested:
            is_old_resize = not claim.state and not claim.allocated and claim.waits_for_node
            return 0 if is_old_resize else allocated
        has_failed = self._errors.get(claim.key) not in (None, *NOT_FINAL)
        is_in_progress = claim.state == "ControllerResizeInProgress" and not has_failed
        return allocated if is_in_progress else claim.requested

    def _expand(self, claim: Claim, volume: Json, wanted: int) -> None:
        """Stands for the rest of resizePVC, and for callResizeOnPlugin."""
        name, driver = volume["metadata"]["name"], self._driver.name
        if self._errors.get(claim.key) == "FailedPrecondition" and _is_in_use(claim):
            reason = f"CSI driver {driver} only supports offline expansion"
            text = f"Unable to expand {claim.key} because {reason} and volume is currently in-use"
            claim.post("Warning", "VolumeResizeFailed", text)
            raise SyncError(text)
        claim.post("Normal", "Resizing", f"External resizer is resizing volume {name}")
        try:
            reply = self._call(volume, wanted)
        except FAILURES as error:
            self._note_failure(claim, error)
            text = f'resize volume "{name}" by resizer "{driver}" failed: {error}'
            claim.post("Warning", "VolumeResizeFailed", text)
            raise
        self._errors.pop(claim.key, None)
        self._slow_since.pop(claim.key, None)
        self._finish(claim, volume, reply)

    def _call(self, volume: Json, wanted: int) -> csi.ControllerExpandVolumeResponse:
        if not self._calls_controller:  # trivialResizer
            return csi.ControllerExpandVolumeResponse(
                capacity_bytes=wanted, node_expansion_required=True
            )
        source = volume["spec"]["csi"]
        request = csi.ControllerExpandVolumeRequest(
            volume_id=source["volumeHandle"],
            capacity_range=csi.CapacityRange(required_bytes=wanted),
            secrets=secrets(source.get("controllerExpandSecretRef")),
            volume_capability=self._client.capability_of(volume),
        )
        return self._client.call(request, csi.ControllerExpandVolumeResponse)

    def _note_failure(self, claim: Claim, error: Exception) -> None:
        """An error that is not gRPC's counts as one after which the work may be going on."""
        code = self._errors[claim.key] = getattr(error, "code", NOT_FINAL[0])
        if code not in _INFEASIBLE_CODES:
            self._slow_since.pop(claim.key, None)
        if self._recovers and code not in NOT_FINAL:
            is_infeasible = code in _INFEASIBLE_CODES
            status = _state(f"ControllerResize{self._infeasible}") if is_infeasible else {}
            condition = "ControllerResizeError", f"failed to expand pvc with {error}"
            claim.mark([condition], keep=True, status=status, notes={})

    def _finish(
        self, claim: Claim, volume: Json, reply: csi.ControllerExpandVolumeResponse
    ) -> None:
        """Writes the PV's capacity, and then hands the claim to the node or ends its resize."""
        capacity = {"capacity": {"storage": api.quantity(reply.capacity_bytes)}}
        if reply.node_expansion_required:
            before = annotations(volume).get(_PRE_RESIZE, api.quantity(claim.capacity))
            metadata = {"annotations": {_PRE_RESIZE: before} if self._notes_old_size else {}}
            _patch_volume(volume, {"metadata": metadata, "spec": capacity})
            status = _state("NodeResizePending") if self._recovers else {}
            claim.mark([(_PENDING, _RESTART)], self._recovers, status, {})
            text = "Require file system resize of volume on node"
            claim.post("Normal", "FileSystemResizeRequired", text)
        else:
            _patch_volume(volume, {"spec": capacity})
            notes = {_NOT_REQUIRED: "true"} if self._recovers else {}
            claim.mark(
                [], keep=False, status=capacity | {"allocatedResourceStatuses": None}, notes=notes
            )
            claim.post("Normal", "VolumeResizeSuccessful", "Resize volume succeeded")


def _state(name: str) -> Json:
    return {"allocatedResourceStatuses": {"storage": name}}


def _patch_volume(volume: Json, patch: Json) -> None:
    api.request("PATCH", f"{api.VOLUMES}/{volume['metadata']['name']}", patch)


def _is_in_use(claim: Claim) -> bool:
    """Says whether a pod that has a node, and has not ended, names the claim."""
    metadata = claim.item["metadata"]
    return any(
        volume.get("persistentVolumeClaim", {}).get("claimName") == metadata["name"]
        for pod in api.items(api.collection("Pod", "v1", metadata["namespace"]))
        if pod["spec"].get("nodeName") and pod["status"]["phase"] not in ("Succeeded", "Failed")
        for volume in pod["spec"].get("volumes", ())
    )


def start(driver: settings.Driver) -> None:
    client = Client(driver)
    node = client.call(csi.NodeGetCapabilitiesRequest(), csi.NodeGetCapabilitiesResponse)
    on_node = csi.NodeServiceCapability.RPC.EXPAND_VOLUME in (e.rpc.type for e in node.capabilities)
    if on_node or Rpc.EXPAND_VOLUME in client.capabilities:
        Resizer(driver, client)


if __name__ == "__main__":
    machinery.serve_each_driver(start)
