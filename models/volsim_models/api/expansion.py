"""What a claim's status says of a resize, and which resizes the API server admits."""

from enum import StrEnum
from functools import lru_cache

from volsim_models.api.binding import class_of
from volsim_models.api.objects import Claim
from volsim_models.api.server import ApiError, ApiServer
from volsim_models.core.releases import Change, Release


class ResizeStatus(StrEnum):
    """`status.allocatedResourceStatuses.storage`. Each equals its name in the API."""

    CONTROLLER_IN_PROGRESS = "ControllerResizeInProgress"
    CONTROLLER_INFEASIBLE = "ControllerResizeInfeasible"
    NODE_PENDING = "NodeResizePending"
    NODE_IN_PROGRESS = "NodeResizeInProgress"
    NODE_INFEASIBLE = "NodeResizeInfeasible"


ON_THE_NODE = ResizeStatus.NODE_PENDING, ResizeStatus.NODE_IN_PROGRESS
# The types of a claim's conditions.
RESIZING, FILESYSTEM_PENDING = "Resizing", "FileSystemResizePending"
CONTROLLER_ERROR, NODE_ERROR = "ControllerResizeError", "NodeResizeError"


def with_condition(claim: Claim, condition: str) -> tuple[str, ...]:
    return tuple(sorted({*claim.conditions, condition}))


@lru_cache(maxsize=256)
def quantity(size: float) -> str:
    """Writes a number of bytes as kubectl shows it, such as 2Gi."""
    for power, prefix in reversed(list(enumerate("KMGTP", start=1))):
        for base, unit in ((1024, f"{prefix}i"), (1000, prefix.replace("K", "k"))):
            if size and not size % base**power:
                return f"{size / base**power:.0f}{unit}"
    return f"{size:.0f}"


def admit_request(api: ApiServer, release: Release, claim: Claim, request: float) -> None:
    """Raises ApiError unless the claim may ask for this size in place of its own."""
    invalid = f'PersistentVolumeClaim "{claim.name}" is invalid'
    if claim.phase != "Bound":
        raise ApiError(f"{invalid}: spec: Forbidden: spec is immutable after creation")
    if request > claim.request:
        storage_class = class_of(api, claim)
        forbidden = f'persistentvolumeclaims "{claim.name}" is forbidden'
        if not (storage_class and storage_class.allows_expansion):
            raise ApiError(
                f"{forbidden}: only dynamically provisioned pvc can be resized and the "
                "storageclass that provisions the pvc must support resize"
            )
    elif request < claim.request:
        too_small = "spec.resources.requests.storage: Forbidden: field can not be less than"
        if Change.RESIZE_RECOVERY not in release:
            raise ApiError(f"{invalid}: {too_small} previous value")
        if request <= claim.capacity:
            raise ApiError(f"{invalid}: {too_small} status.capacity")


def claim_state(claim: Claim) -> str:
    """Words a claim's phase, with its deletion or its resize if one is under way."""
    if claim.deleting:
        return "Terminating"
    if claim.phase != "Bound" or not 0 < claim.capacity < claim.request:
        return claim.phase
    stage = claim.resize_status or ", ".join(claim.conditions) or "waiting for the resizer"
    return f"{quantity(claim.capacity)} of {quantity(claim.request)}: {stage}"
