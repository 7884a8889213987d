"""The controller plugin of a CSI driver, which attaches and detaches. Every call is idempotent."""

from collections.abc import Mapping

from volsim_models.api.specs import DriverSpec
from volsim_models.backend.cloud import Cloud, Store
from volsim_models.core.causes.attachments import LateAttach, LateDetach
from volsim_models.core.causes.registration import AttachRefusedAtLimit
from volsim_models.core.extension import overridable
from volsim_models.core.protocol import (
    Pause,
    Steps,
    lasting,
)
from volsim_models.csi.calls import Call, Handler, RpcError
from volsim_models.csi.drivers.provisioning import check_authorized, check_capability, check_exists
from volsim_models.csi.requests import Code, Method


class ControllerService:
    """A CSI driver's controller plugin."""

    def __init__(self, spec: DriverSpec, cloud: Cloud) -> None:
        self.spec, self._cloud = spec, cloud

    def _serve(self, call: Call) -> Steps[None]:
        """Hands a request to its method."""
        store = self._cloud.store(call.source, call.volume)
        if store.needs_attachment:
            check_authorized(call, store)
        if call.method is Method.CONTROLLER_UNPUBLISH:
            return self.controller_unpublish_volume(call, store)
        check_exists(store)
        check_capability(self.spec, call.request)
        if store.needs_attachment:
            call.publish_context = {"devicePath": store.disk.link if store.disk else ""}
        return self.controller_publish_volume(call, store, call.request.readonly)

    @overridable("ControllerPublishVolume")
    def controller_publish_volume(self, call: Call, store: Store, read_only: bool) -> Steps[None]:
        """A disk refuses a second node."""
        read_only &= self.spec.many_readers
        if call.node not in store.attached:
            self._check_free(call, store, read_only)
            yield Pause("attach", lasting(self.spec.attach_time))
            self._check_free(call, store, read_only)
            why = (LateAttach(store.name).after(call.abandoned),) if call.abandoned else ()
            self._cloud.attach(store, call.node, read_only, why)

    @overridable("ControllerUnpublishVolume")
    def controller_unpublish_volume(self, call: Call, store: Store) -> Steps[None]:
        yield Pause("detach", lasting(self.spec.detach_time if call.node in store.attached else 0))
        why = (LateDetach(store.name).after(call.abandoned),) if call.abandoned else ()
        self._cloud.detach(store, call.node, why)

    def _check_free(self, call: Call, store: Store, read_only: bool) -> None:
        is_exclusive = store.needs_attachment and not call.request.is_shared_block
        if is_exclusive and (other := store.in_the_way(call.node, read_only)):
            text = f"{store.handle} is attached to {other}"
            raise RpcError(Code.FAILED_PRECONDITION, text, store.held_by(other))
        if (most := self.spec.max_volumes) is not None:
            here = [each for each in self._cloud.stores.values() if call.node in each.attached]
            if sum(getattr(each.source, "driver", "") == self.spec.name for each in here) >= most:
                cause = AttachRefusedAtLimit(call.node, most, self.spec.name)
                raise RpcError(Code.RESOURCE_EXHAUSTED, "attachment limit exceeded", cause)


def controller_handler(services: Mapping[str, ControllerService]) -> Handler:
    """Serves each call with the controller service of its driver."""
    return lambda call: services[call.driver]._serve(call)
