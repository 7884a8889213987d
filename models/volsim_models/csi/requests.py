"""The methods, status codes and requests of the CSI specification."""

from collections.abc import Collection, Mapping, Sequence
from enum import StrEnum

from attrs import Factory, frozen

from volsim_models.api.specs import CsiSource, DriverSpec


class Method(StrEnum):
    """The calls of a volume's life, in their order. Each equals its name as a string."""

    CREATE_VOLUME = "CreateVolume"
    CONTROLLER_PUBLISH = "ControllerPublishVolume"
    NODE_STAGE = "NodeStageVolume"
    NODE_PUBLISH = "NodePublishVolume"
    NODE_UNPUBLISH = "NodeUnpublishVolume"
    NODE_UNSTAGE = "NodeUnstageVolume"
    CONTROLLER_UNPUBLISH = "ControllerUnpublishVolume"
    DELETE_VOLUME = "DeleteVolume"
    CONTROLLER_EXPAND = "ControllerExpandVolume"
    NODE_EXPAND = "NodeExpandVolume"
    NODE_GET_INFO = "NodeGetInfo"  # at registration; it can be injected, but is not recorded

    @property
    def undoes(self) -> "Method | None":
        return _UNDOES.get(self)

    @property
    def forward(self) -> "Method":
        """The call that this one undoes, or else itself."""
        return _UNDOES.get(self, self)

    @property
    def is_controller(self) -> bool:
        """Whether the controller service answers it, and not a node's."""
        return self.forward is Method.CONTROLLER_PUBLISH or self in _ABOUT_NO_NODE

    @property
    def has_node(self) -> bool:
        """Whether it is about a node."""
        return self not in _ABOUT_NO_NODE

    @property
    def is_mounting(self) -> bool:
        """Whether it attaches, stages or publishes, or undoes one of those."""
        return self.forward in FORWARD_METHODS

    def is_served_by(self, driver: DriverSpec) -> bool:
        """Whether Kubernetes ever makes this call to such a driver."""
        if self is Method.CONTROLLER_EXPAND:
            return driver.expansion not in ("node", "none")
        if self is Method.NODE_EXPAND:
            return driver.expands_on_node
        if self is Method.NODE_GET_INFO:
            return True
        if self.is_controller:
            return not self.has_node or (driver.attach and not driver.attach_is_no_op)
        return driver.stage or self.forward is Method.NODE_PUBLISH


_UNDOES = {
    Method.NODE_UNPUBLISH: Method.NODE_PUBLISH,
    Method.NODE_UNSTAGE: Method.NODE_STAGE,
    Method.CONTROLLER_UNPUBLISH: Method.CONTROLLER_PUBLISH,
    Method.DELETE_VOLUME: Method.CREATE_VOLUME,
}
_ABOUT_NO_NODE = (Method.CREATE_VOLUME, Method.DELETE_VOLUME, Method.CONTROLLER_EXPAND)
FORWARD_METHODS = (Method.CONTROLLER_PUBLISH, Method.NODE_STAGE, Method.NODE_PUBLISH)
# The calls that a volume meets once it has been made, as pods come and go.
MOUNTING_METHODS = tuple(each for each in Method if each.is_mounting)


class Code(StrEnum):
    """gRPC's status codes, as Go spells them. Each equals its name as a string."""

    CANCELED = "Canceled"
    DEADLINE_EXCEEDED = "DeadlineExceeded"
    UNAVAILABLE = "Unavailable"
    RESOURCE_EXHAUSTED = "ResourceExhausted"
    ABORTED = "Aborted"
    OK = "OK"
    UNKNOWN = "Unknown"
    INVALID_ARGUMENT = "InvalidArgument"
    NOT_FOUND = "NotFound"
    ALREADY_EXISTS = "AlreadyExists"
    PERMISSION_DENIED = "PermissionDenied"
    FAILED_PRECONDITION = "FailedPrecondition"
    OUT_OF_RANGE = "OutOfRange"
    UNIMPLEMENTED = "Unimplemented"
    INTERNAL = "Internal"
    DATA_LOSS = "DataLoss"
    UNAUTHENTICATED = "Unauthenticated"

    @classmethod
    def spelt(cls, text: str) -> "Code | None":
        """The code with that name, also as other languages spell it: FAILED_PRECONDITION."""
        plain = text.replace("_", "").lower().replace("cancelled", "canceled")
        return next((code for code in cls if code.lower() == plain), None)


# isFinalError: after one of these, the work may still be going on.
OPEN_ENDED = (
    Code.CANCELED,
    Code.DEADLINE_EXCEEDED,
    Code.UNAVAILABLE,
    Code.RESOURCE_EXHAUSTED,
    Code.ABORTED,
)
# isInfeasibleError: after one of these, an expansion to that size is not expected to succeed.
INFEASIBLE = Code.INVALID_ARGUMENT, Code.OUT_OF_RANGE, Code.NOT_FOUND


class AccessMode(StrEnum):
    SINGLE_NODE_WRITER = "SINGLE_NODE_WRITER"
    MULTI_NODE_READER_ONLY = "MULTI_NODE_READER_ONLY"
    MULTI_NODE_MULTI_WRITER = "MULTI_NODE_MULTI_WRITER"

    @classmethod
    def for_node(cls, access_modes: Sequence[str]) -> "AccessMode":
        """asCSIAccessModeV1. The kubelet looks at a volume's first access mode only."""
        return cls.for_controller(access_modes[:1])

    @classmethod
    def for_controller(cls, access_modes: Sequence[str]) -> "AccessMode":
        """ToCSIAccessMode, in the attacher."""
        if "ReadWriteMany" in access_modes:
            return cls.MULTI_NODE_MULTI_WRITER
        if "ReadOnlyMany" in access_modes:
            return cls.MULTI_NODE_READER_ONLY
        return cls.SINGLE_NODE_WRITER


@frozen
class VolumeCapability:
    """How a volume is to be used."""

    access_mode: AccessMode
    fs_type: str = ""
    mount_flags: tuple[str, ...] = ()
    is_block: bool = False  # whether it is wanted as a raw device, with no filesystem

    @property
    def is_shared_block(self) -> bool:
        return self.is_block and self.access_mode is AccessMode.MULTI_NODE_MULTI_WRITER


@frozen
class Request:
    """The fields of a CSI request. Those that its method lacks are empty."""

    volume_id: str
    staging_target_path: str = ""
    target_path: str = ""
    volume_capability: VolumeCapability | None = None
    readonly: bool = False
    publish_context: Mapping[str, str] = Factory(dict)
    volume_context: Mapping[str, str] = Factory(dict)
    secrets: Mapping[str, str] = Factory(dict)  # the keys, with digests in place of the values

    @property
    def is_for_readers(self) -> bool:
        mode = self.volume_capability.access_mode if self.volume_capability else None
        return mode is AccessMode.MULTI_NODE_READER_ONLY

    @property
    def is_block(self) -> bool:
        return bool(self.volume_capability and self.volume_capability.is_block)

    @property
    def is_shared_block(self) -> bool:
        """Whether several nodes are to write one raw device."""
        capability = self.volume_capability
        return capability is not None and capability.is_shared_block

    @property
    def mount_flags(self) -> tuple[str, ...]:
        return self.volume_capability.mount_flags if self.volume_capability else ()


@frozen(kw_only=True)
class CreateVolumeRequest(Request):
    """The request of CreateVolume. Its `volume_id` is empty, since the driver picks that."""

    name: str
    required_bytes: int
    volume_capabilities: tuple[VolumeCapability, ...]
    parameters: Mapping[str, str]
    preferred_topologies: tuple[Mapping[str, str], ...]  # all that are allowed, the best first
    source_volume: tuple[CsiSource, str] | None = None  # the volume to copy, and its name
    is_migrated_gce_pd: bool = False  # if so, its ID must be one that an in-tree source can have
    has_content_source: bool = False  # a volume to copy, a snapshot or the like


@frozen(kw_only=True)
class ExpandVolumeRequest(Request):
    """The request of ControllerExpandVolume, or with a path that of NodeExpandVolume."""

    required_bytes: int
    volume_path: str = ""


@frozen
class CreatedVolume:
    """The answer to CreateVolume."""

    volume_id: str
    volume_context: Mapping[str, str] = Factory(dict)
    topology: Mapping[str, str] = Factory(dict)  # the labels of the nodes that can reach it
    replicas: tuple[Mapping[str, str], ...] = ()  # the same for each other zone that it lies in


def modes_clash(modes: Collection[str]) -> bool:
    """Says whether no mode of CSI stands for a PersistentVolume's access modes."""
    return set(modes) == {"ReadWriteOnce", "ReadOnlyMany"}
