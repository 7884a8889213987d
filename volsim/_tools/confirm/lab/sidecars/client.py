"""A sidecar's connection to its driver's controller service, and the parts of its requests."""

import base64
import socket
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from google.protobuf.message import Message

from volsim._json import Json
from volsim._tools.confirm.lab import api, settings
from volsim._tools.confirm.lab.csi import csi_pb2 as csi
from volsim._tools.confirm.lab.csi.proxy import USERS_DRIVER, Backend, LabDriver, Proxy
from volsim._tools.confirm.lab.journal import CallError
from volsim._tools.confirm.lab.sidecars.machinery import SyncError

Response = TypeVar("Response", bound=Message)
Rpc = csi.ControllerServiceCapability.RPC
TIMEOUT = 10  # seconds: the provisioner's and the resizer's default
# After one of these codes, the work may still be going on.
NOT_FINAL = ("Canceled", "DeadlineExceeded", "Unavailable", "ResourceExhausted", "Aborted")
_Service, _Mode = csi.PluginCapability.Service, csi.VolumeCapability.AccessMode


class Client:
    """The lab's controller service runs in this process, and so ends with the sidecar."""

    def __init__(self, driver: settings.Driver) -> None:
        self._proxy, self._pool = Proxy(_backend(driver)), ThreadPoolExecutor(128)
        plugin = self.call(csi.GetPluginCapabilitiesRequest(), csi.GetPluginCapabilitiesResponse)
        services = {each.service.type for each in plugin.capabilities}
        self.has_topology = _Service.VOLUME_ACCESSIBILITY_CONSTRAINTS in services
        self.capabilities: set[int] = set()
        if _Service.CONTROLLER_SERVICE in services:
            request = csi.ControllerGetCapabilitiesRequest()
            listed = self.call(request, csi.ControllerGetCapabilitiesResponse).capabilities
            self.capabilities = {each.rpc.type for each in listed}

    def call(
        self, request: Message, response: type[Response], timeout: float = TIMEOUT, node: str = ""
    ) -> Response:
        """Makes the call that takes this request. `node` is the node's name, for the journal."""
        method, data = request.DESCRIPTOR.name.removesuffix("Request"), request.SerializeToString()
        answer = self._pool.submit(self._proxy.call, method, data, node, timeout, lambda: True)
        try:
            return response.FromString(answer.result(timeout))
        except TimeoutError:
            raise CallError("DeadlineExceeded", "context deadline exceeded") from None

    def capability(
        self, modes: Sequence[str], volume_mode: str | None, fs_type: str, flags: Sequence[str]
    ) -> csi.VolumeCapability:
        mode = _Mode(mode=self._access_mode(set(modes)))
        if volume_mode == "Block":
            return csi.VolumeCapability(access_mode=mode, block=csi.VolumeCapability.BlockVolume())
        mount = csi.VolumeCapability.MountVolume(fs_type=fs_type, mount_flags=flags)
        return csi.VolumeCapability(access_mode=mode, mount=mount)

    def capability_of(self, volume: Json) -> csi.VolumeCapability:
        spec = volume["spec"]
        fs_type, flags = spec["csi"].get("fsType", ""), spec.get("mountOptions", ())
        return self.capability(spec["accessModes"], spec.get("volumeMode"), fs_type, flags)

    def _access_mode(self, modes: set[str]) -> "csi.VolumeCapability.AccessMode.Mode.ValueType":
        """Stands for ToCSIAccessMode."""
        if "ReadWriteMany" in modes:
            return _Mode.MULTI_NODE_MULTI_WRITER
        if modes >= {"ReadOnlyMany", "ReadWriteOnce"}:
            raise SyncError(
                "CSI does not support ReadOnlyMany and ReadWriteOnce on the same PersistentVolume"
            )
        if "ReadOnlyMany" in modes:
            return _Mode.MULTI_NODE_READER_ONLY
        if Rpc.SINGLE_NODE_MULTI_WRITER not in self.capabilities:
            return _Mode.SINGLE_NODE_WRITER
        if "ReadWriteOncePod" in modes:
            return _Mode.SINGLE_NODE_SINGLE_WRITER
        return _Mode.SINGLE_NODE_MULTI_WRITER


def secrets(
    reference: Json | None, failure: str = "error getting secret {name} in namespace {namespace}"
) -> dict[str, str]:
    """Returns the values of the Secret, if there is a reference. `failure` words its absence."""
    if not reference:
        return {}
    path = f"{api.collection('Secret', 'v1', reference['namespace'])}/{reference['name']}"
    try:
        data = api.request("GET", path).get("data") or {}
    except api.ApiError as error:
        raise SyncError(f"{failure.format(**reference)}: {error}") from None
    return {key: base64.b64decode(value).decode() for key, value in data.items()}


def _backend(driver: settings.Driver) -> Backend:
    if not USERS_DRIVER.exists() or USERS_DRIVER.read_text() != driver.name:
        return LabDriver(driver, node="")
    from volsim._tools.confirm.lab.csi import transport  # gRPC is slow to load

    sockets = [transport.users_socket(node) for node in settings.current().topology]
    return transport.RemoteDriver(lambda: next(filter(_is_served, sockets), sockets[0]))


def _is_served(path: Path) -> bool:
    with socket.socket(socket.AF_UNIX) as probe:
        return probe.connect_ex(str(path)) == 0
