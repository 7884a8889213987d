"""A CSI driver's ControllerExpandVolume."""

from collections.abc import Callable

from volsim_models.api.specs import DriverSpec
from volsim_models.backend.cloud import Cloud, Store
from volsim_models.core.causes.resizes import DiskAttachedAtExpansion
from volsim_models.core.extension import overridable
from volsim_models.core.protocol import Steps
from volsim_models.csi.calls import Call, Handler, RpcError
from volsim_models.csi.drivers.provisioning import check_authorized, check_exists
from volsim_models.csi.requests import Code, ExpandVolumeRequest


class ExpansionService:
    """The part of a CSI driver's controller plugin that the resizer calls."""

    def __init__(self, spec: DriverSpec, cloud: Cloud) -> None:
        self.spec, self._cloud = spec, cloud

    def _serve(self, call: Call) -> Steps[None]:
        assert isinstance(call.request, ExpandVolumeRequest)
        check_exists(store := self._cloud.store(call.source, call.volume))
        check_authorized(call, store)
        size = call.request.required_bytes
        call.needs_node_expansion = yield from self.controller_expand_volume(call, store, size)

    @overridable("ControllerExpandVolume")
    def controller_expand_volume(self, call: Call, store: Store, size: int) -> Steps[bool]:
        """Grows the disk to so many bytes, and says whether a node must grow its filesystem."""
        if self.spec.expansion == "offline" and store.needs_attachment and store.attached:
            node = min(store.attached)
            cause = DiskAttachedAtExpansion(node, store.name)
            raise RpcError(Code.FAILED_PRECONDITION, f"{store.handle} is attached to {node}", cause)
        yield from ()
        if needs_node := self.spec.expansion in ("online", "offline"):
            store.size = max(store.size, size)
        return needs_node


def expansion_handler(service_of: Callable[[str], ExpansionService]) -> Handler:
    """Serves each call with the service of its driver."""
    return lambda call: service_of(call.driver)._serve(call)
