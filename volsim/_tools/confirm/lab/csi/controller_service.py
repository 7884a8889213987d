"""The identity and controller services of the lab's driver. Every call is idempotent."""

import time

from volsim._tools.confirm.lab import settings
from volsim._tools.confirm.lab.csi import csi_pb2 as csi
from volsim._tools.confirm.lab.journal import CallError
from volsim._tools.confirm.lab.storage import cloud, devices

_Service, _Rpc = csi.PluginCapability.Service, csi.ControllerServiceCapability.RPC
_READER_ONLY = csi.VolumeCapability.AccessMode.MULTI_NODE_READER_ONLY


def has_topology(driver: settings.Driver) -> bool:
    """Says whether the driver's volumes can be reached from only some nodes."""
    return driver.kind == "disk" and any(settings.current().topology.values())


class ControllerService:
    """Each public method serves the call that has its name."""

    def __init__(self, driver: settings.Driver) -> None:
        self._driver = driver

    def get_plugin_info(self, request: csi.GetPluginInfoRequest) -> csi.GetPluginInfoResponse:
        return csi.GetPluginInfoResponse(name=self._driver.name, vendor_version="lab")

    def probe(self, request: csi.ProbeRequest) -> csi.ProbeResponse:
        return csi.ProbeResponse()

    def get_plugin_capabilities(
        self, request: csi.GetPluginCapabilitiesRequest
    ) -> csi.GetPluginCapabilitiesResponse:
        types = [_Service.CONTROLLER_SERVICE]
        if has_topology(self._driver):
            types.append(_Service.VOLUME_ACCESSIBILITY_CONSTRAINTS)
        capabilities = [csi.PluginCapability(service=_Service(type=each)) for each in types]
        return csi.GetPluginCapabilitiesResponse(capabilities=capabilities)

    def controller_get_capabilities(
        self, request: csi.ControllerGetCapabilitiesRequest
    ) -> csi.ControllerGetCapabilitiesResponse:
        has = {
            _Rpc.CREATE_DELETE_VOLUME: True,
            _Rpc.PUBLISH_UNPUBLISH_VOLUME: True,  # the CSIDriver object decides whether it is used
            _Rpc.PUBLISH_READONLY: self._driver.many_readers,
            _Rpc.EXPAND_VOLUME: self._driver.expand not in ("node", "none"),
        }
        rpcs = (_Rpc(type=each) for each in has if has[each])
        capabilities = [csi.ControllerServiceCapability(rpc=each) for each in rpcs]
        return csi.ControllerGetCapabilitiesResponse(capabilities=capabilities)

    def create_volume(self, request: csi.CreateVolumeRequest) -> csi.CreateVolumeResponse:
        """Makes the volume in the topology that the provisioner prefers."""
        handle = f"vol-{request.name}"
        with cloud.editing(handle) as volume:
            volume.driver, volume.deleted = self._driver.name, False
            volume.capacity = volume.capacity or request.capacity_range.required_bytes
        created = csi.Volume(
            volume_id=handle,
            capacity_bytes=volume.capacity,
            accessible_topology=request.accessibility_requirements.preferred[:1],
        )
        return csi.CreateVolumeResponse(volume=created)

    def delete_volume(self, request: csi.DeleteVolumeRequest) -> csi.DeleteVolumeResponse:
        with cloud.editing(request.volume_id) as volume:
            self._refuse_if_attached(request.volume_id, volume)
            volume.deleted = True
        return csi.DeleteVolumeResponse()

    def controller_publish_volume(
        self, request: csi.ControllerPublishVolumeRequest
    ) -> csi.ControllerPublishVolumeResponse:
        """Attaches the volume. A disk has one writer or, if the driver allows it, many readers."""
        driver, handle, node = self._driver, request.volume_id, request.node_id
        only_reads = request.readonly or request.volume_capability.access_mode.mode == _READER_ONLY
        read_only = driver.many_readers and only_reads
        if node not in (volume := cloud.find(handle)).attached:
            self._check_free(handle, volume, node, read_only)
            self._check_limit(node)
            time.sleep(driver.attach_time)
            self._check_limit(node)
            with cloud.editing(handle) as volume:
                self._check_free(handle, volume, node, read_only)
                volume.driver, volume.attached[node] = driver.name, read_only
        if not cloud.has_devices(driver) or driver.attach_is_no_op:
            return csi.ControllerPublishVolumeResponse()
        if node not in volume.unplugged:
            devices.connect(handle, node, volume.capacity)
        path = devices.link_of(handle)
        return csi.ControllerPublishVolumeResponse(publish_context={"devicePath": path})

    def controller_unpublish_volume(
        self, request: csi.ControllerUnpublishVolumeRequest
    ) -> csi.ControllerUnpublishVolumeResponse:
        if request.node_id in cloud.find(request.volume_id).attached:
            time.sleep(self._driver.detach_time)
        cloud.detach(request.volume_id, request.node_id)
        return csi.ControllerUnpublishVolumeResponse()

    def controller_expand_volume(
        self, request: csi.ControllerExpandVolumeRequest
    ) -> csi.ControllerExpandVolumeResponse:
        with cloud.editing(request.volume_id) as volume:
            if self._driver.expand == "offline":
                self._refuse_if_attached(request.volume_id, volume)
            volume.capacity = max(volume.capacity, request.capacity_range.required_bytes)
        if cloud.has_devices(self._driver):
            devices.grow(request.volume_id, volume.capacity)
        return csi.ControllerExpandVolumeResponse(
            capacity_bytes=volume.capacity,
            node_expansion_required=self._driver.expand not in ("controller", "unneeded"),
        )

    def _refuse_if_attached(self, handle: str, volume: cloud.Volume) -> None:
        if volume.attached and not self._driver.attach_is_no_op:
            raise CallError("FailedPrecondition", f"{handle} is attached to {min(volume.attached)}")

    def _check_free(self, handle: str, volume: cloud.Volume, node: str, read_only: bool) -> None:
        if volume.deleted:
            raise CallError("NotFound", f"{handle} does not exist")
        if self._driver.kind == "disk" and not self._driver.attach_is_no_op:
            for other, other_only_reads in volume.attached.items():
                if other != node and not (read_only and other_only_reads):
                    raise CallError("FailedPrecondition", f"{handle} is attached to {other}")

    def _check_limit(self, node: str) -> None:
        if (most := self._driver.max_volumes) is not None:
            own = (each for each in cloud.volumes().values() if each.driver == self._driver.name)
            if sum(node in each.attached for each in own) >= most:
                raise CallError("ResourceExhausted", "attachment limit exceeded")
