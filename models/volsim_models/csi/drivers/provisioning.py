"""A CSI driver's CreateVolume and DeleteVolume. Both are idempotent."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from attrs import evolve

from volsim_models.api.migration import gce_pd_handle
from volsim_models.api.specs import AwsEbsSource, CsiSource, DriverSpec, GcePdSource
from volsim_models.backend.cloud import Cloud, Store
from volsim_models.backend.exports import CEPHFS_DRIVER, EFS_DRIVER, SHARE
from volsim_models.backend.servers import why_unauthorized
from volsim_models.core.causes.claims import VolumeStillAttached
from volsim_models.core.causes.objects import (
    AccessModeRefused,
    EmptyVolumeForReaders,
    StaticModeRefused,
)
from volsim_models.core.extension import helper, overridable
from volsim_models.core.protocol import Steps, T
from volsim_models.csi.calls import Call, Handler, RpcError
from volsim_models.csi.drivers.limits import Stage, Use, check_limits
from volsim_models.csi.requests import AccessMode, Code, CreatedVolume, CreateVolumeRequest, Request


class Refusal(NamedTuple):
    """The access modes for which a driver makes no filesystem volume, and how it says so."""

    modes: tuple[str, ...] = ()
    text: str = ""  # in which {} is CSI's name for the mode


ACCESS_MODES = "access modes"  # in `DriverSpec.waived`, if it serves a volume that it would refuse
_REFUSALS = {
    AwsEbsSource.driver: Refusal(
        ("ReadWriteMany", "ReadOnlyMany"), "Volume capabilities not supported"
    ),
    **dict.fromkeys(
        (GcePdSource.driver, GcePdSource.plugin),
        Refusal(
            ("ReadWriteMany",),
            "VolumeCapabilities is invalid: specified multi writer with mount access type",
        ),
    ),
    "disk.csi.azure.com": Refusal(
        ("ReadWriteMany", "ReadOnlyMany"), "mountVolume is not supported for access mode: {}"
    ),
    EFS_DRIVER: Refusal(
        ("ReadOnlyMany",),
        "Volume capabilities not supported: invalid access mode: MULTI_NODE_READER_ONLY",
    ),
    "rbd.csi.ceph.com": Refusal(
        ("ReadWriteMany",),
        "multi node access modes are only supported on rbd `block` type volumes",
    ),
}
# How a driver refuses a volume for readers alone that nothing would fill.
_NEEDS_A_SOURCE = {
    GcePdSource.driver: "VolumeContentSource must be provided when AccessMode is set to read only",
    **dict.fromkeys(
        ("rbd.csi.ceph.com", CEPHFS_DRIVER),
        "readOnly accessMode is supported only with content source",
    ),
}
_UNAUTHORIZED = {
    AwsEbsSource.driver: "UnauthorizedOperation: You are not authorized to perform this operation."
}


def refusal_of(provisioner: str) -> Refusal:
    """Returns what a real driver refuses."""
    return _entry_for(provisioner, _REFUSALS) or Refusal()


def _entry_for(driver: str, table: Mapping[str, T]) -> T | None:
    """Operators such as Rook put a prefix before a driver's own name."""
    return next((each for name, each in table.items() if f".{driver}".endswith(f".{name}")), None)


class ProvisioningService:
    """The part of a CSI driver's controller plugin that the provisioner calls."""

    def __init__(self, spec: DriverSpec, cloud: Cloud) -> None:
        self.spec, self._cloud = spec, cloud

    def _serve(self, call: Call) -> Steps[None]:
        """Hands a request to its method."""
        if isinstance(call.request, CreateVolumeRequest):
            call.created = yield from self.create_volume(call, call.request)
        else:
            check_authorized(call, store := self._cloud.store(call.source, call.volume))
            yield from self.delete_volume(call, store)

    @overridable("CreateVolume")
    def create_volume(self, call: Call, request: CreateVolumeRequest) -> Steps[CreatedVolume]:
        """Refuses what the real driver does, and makes the volume if it is not there."""
        check_request(self.spec, request)
        yield from ()
        return self.make_disk(request, usual_volume(request, self.spec))

    @overridable("DeleteVolume")
    def delete_volume(self, call: Call, store: Store) -> Steps[None]:
        """Deletes the volume. A disk that is attached is refused."""
        if store.needs_attachment and store.attached:
            node = min(store.attached)
            cause = VolumeStillAttached(node, store.name)
            raise RpcError(Code.FAILED_PRECONDITION, f"{store.handle} is attached to {node}", cause)
        yield from ()
        self._cloud.delete_disk(store)

    @helper
    def make_disk(self, request: CreateVolumeRequest, volume: CreatedVolume) -> CreatedVolume:
        """Makes the disk that `volume` describes, unless one has its ID, and returns the answer."""
        return make_disk(self._cloud, self.spec.name, request, volume)


def check_request(driver: DriverSpec, request: CreateVolumeRequest) -> None:
    check_access_modes(driver.name, request)
    check_limits(driver, Stage.CREATE, Use(request.parameters, request.volume_capabilities))


def check_access_modes(provisioner: str, request: CreateVolumeRequest) -> None:
    refusal = refusal_of(provisioner)
    asked = [each.access_mode for each in request.volume_capabilities if not each.is_block]
    for mode in refusal.modes:
        if (refused := AccessMode.for_controller([mode])) in asked:
            said = refusal.text.format(refused)
            raise RpcError(Code.INVALID_ARGUMENT, said, AccessModeRefused(provisioner, mode))
    if (text := _entry_for(provisioner, _NEEDS_A_SOURCE)) and _is_empty_for_readers(request):
        cause = EmptyVolumeForReaders(provisioner, "ReadOnlyMany")
        raise RpcError(Code.INVALID_ARGUMENT, text, cause)


def _is_empty_for_readers(request: CreateVolumeRequest) -> bool:
    """GCE's Hyperdisk ML is made for that, and so does not count."""
    modes = {each.access_mode for each in request.volume_capabilities}
    return (
        modes == {AccessMode.for_controller(["ReadOnlyMany"])}
        and not request.has_content_source
        and request.parameters.get("type") != "hyperdisk-ml"
    )


def check_capability(driver: DriverSpec, request: Request) -> None:
    """A driver serves no filesystem volume with a mode for which it would make none."""
    capability = request.volume_capability
    if not capability or capability.is_block or ACCESS_MODES in driver.waived:
        return
    for mode in refusal_of(driver.name).modes:
        if capability.access_mode is AccessMode.for_controller([mode]):
            cause = StaticModeRefused(driver.name, mode)
            raise RpcError(Code.INVALID_ARGUMENT, "Volume capability not supported", cause)


def usual_volume(request: CreateVolumeRequest, driver: DriverSpec | None) -> CreatedVolume:
    """Describes the volume that a plain driver makes: in the topology that is preferred most."""
    handle = f"vol-{request.name}"
    if request.is_migrated_gce_pd:
        handle = gce_pd_handle(handle)
    topology = request.preferred_topologies[0] if request.preferred_topologies else {}
    context = {**request.parameters, "subdir": request.name}
    modes = (each.access_mode for each in request.volume_capabilities if not each.is_block)
    if driver and driver.shares_files and any(mode.startswith("MULTI_NODE") for mode in modes):
        return CreatedVolume(handle, context | dict([SHARE]), {})
    return CreatedVolume(
        handle, context, topology, request.preferred_topologies[1 : _zones(request)]
    )


def _zones(request: CreateVolumeRequest) -> int | None:
    """Says in how many zones a disk lies. Azure's zone-redundant ones are reached from all."""
    given = {key.lower(): value.lower() for key, value in request.parameters.items()}
    if given.get("skuname", given.get("storageaccounttype", "")).endswith("_zrs"):
        return None
    return 2 if given.get("replication-type") == "regional-pd" else 1


def make_disk(
    cloud: Cloud, driver: str, request: CreateVolumeRequest, volume: CreatedVolume
) -> CreatedVolume:
    source = CsiSource(driver, volume.volume_id, attributes=tuple(volume.volume_context.items()))
    if disk := cloud.inventory.find(source.unique_name):
        return evolve(volume, topology=disk.topology)
    # An assumed claim may hold anything already, and so may one whose source is not simulated.
    has_unknown_source = request.has_content_source and not request.source_volume
    is_blank = bool(request.required_bytes) and not has_unknown_source
    cloud.make_disk(source, request.name, volume.topology, is_blank)
    if original := request.source_volume:
        cloud.copy(cloud.store(*original), cloud.store(source, request.name))
    return volume


def check_exists(store: Store) -> None:
    """Answers NotFound for a volume that has been deleted."""
    if store.deletion:
        raise RpcError(Code.NOT_FOUND, f"{store.handle} does not exist", store.deletion)


def check_authorized(call: Call, store: Store) -> None:
    """Fails a controller's call with revoked credentials. A share's may be made without any."""
    secrets = call.request.secrets
    if (store.is_disk or secrets) and (cause := why_unauthorized(store, secrets)):
        text = _UNAUTHORIZED.get(call.driver, "not authorized")
        raise RpcError(Code.INTERNAL, f"{call.method} of {store.handle}: {text}", cause)


def provisioning_handler(service_of: Callable[[str], ProvisioningService]) -> Handler:
    """Serves each call with the service of its driver."""
    return lambda call: service_of(call.driver)._serve(call)
