"""Why a claim does not get the size that it asks for."""

from volsim_models.core.causes.base import Cause, Fact, Mend, Routine, Wait, kubectl, on_node
from volsim_models.core.causes.symptoms import Symptom
from volsim_models.core.goals import ExpandFilesystem, Goal, ResizeClaim
from volsim_models.core.topics import NoteKey, Topic

_POD_EVENTS = kubectl(
    "get events -n NAMESPACE --field-selector reason=VolumeResizeFailed", "one gives this reason"
)
_SIZES = on_node("lsblk -o NAME,SIZE,FSSIZE,MOUNTPOINTS", "the disk's SIZE exceeds its FSSIZE")


# Symptoms


class ResizeNeverEnds(Symptom):
    kind = "resize-unfinished"
    sentence = "claim {claim} asks for {wanted}, and stays at {size}"
    namespace: str
    claim: str
    wanted: str
    size: str

    @property
    def waits_for(self) -> Goal:
        return ResizeClaim(self.namespace, self.claim)


class ExpansionRepeats(Symptom):
    kind = "expansion-repeats"
    sentence = "the kubelet keeps failing to expand {volume} for pod {pod}, whose claim is resized"
    pod: str
    volume: str

    @property
    def waits_for(self) -> Goal:
        return ExpandFilesystem(self.pod, self.volume)


class FilesystemNotGrown(Symptom):
    kind = "filesystem-not-grown"
    sentence = "claim {claim} shows {size}, but the filesystem of {volume} has not grown to that"
    claim: str
    size: str
    volume: str

    @property
    def note(self) -> NoteKey:
        return Topic.NOT_GROWN, "", self.volume


# In the control plane


class ResizerDown(Cause):
    kind = "resizer-down"
    sentence = "the resizer is not running"
    check = kubectl(
        "get pods -A -o custom-columns=POD:.metadata.name,CONTAINERS:.spec.containers[*].name",
        "the driver's controller pod is missing, or has no resizer container",
    )
    mends = (Mend.START_RESIZER,)


class NothingExpands(Fact):
    kind = "no-resizer"
    sentence = "{volume} is of no driver that can expand a volume, though its class allows that"
    check = kubectl("describe pvc -n NAMESPACE", "its only event is ExternalExpanding")
    volume: str


class OfflineExpansionOnly(Cause):
    kind = "offline-expansion"
    sentence = "the driver expands no volume that is in use, and pod {pod} uses it"
    check = _POD_EVENTS
    mends = (Mend.DELETE_POD,)
    pod: str


class DiskAttachedAtExpansion(Cause):
    kind = "offline-expansion"
    sentence = "the driver expands no disk that is attached, and {volume} is attached to {node}"
    check = _POD_EVENTS
    node: str
    volume: str


class ResizeForgotten(Cause):
    kind = "pending-resize-lost"
    sentence = (
        "its earlier claim was deleted while FileSystemResizePending, and the next was given the "
        "volume's whole capacity"
    )
    check = _SIZES


# On the node


class AwaitsNodeExpansion(Wait):
    kind = "awaits-node-expansion"
    sentence = "the disk has grown, and the kubelet of pod {pod} is to grow the filesystem"
    pod: str
    volume: str

    @property
    def waits_for(self) -> Goal:
        return ExpandFilesystem(self.pod, self.volume)


class OnlyReadOnlyUsers(Fact):
    kind = "read-only-resize"
    sentence = "pod {pod} uses the claim with readOnly, so its kubelet does not grow the filesystem"
    check = kubectl("get pods -n NAMESPACE -o yaml", "each pod names the claim with readOnly: true")
    pod: str


class NodeExpandsOnlyAtMount(Cause):
    kind = "node-expansion-refused"
    sentence = (
        "the driver answered NodeExpandVolume with FailedPrecondition, so the kubelet tries again "
        "only when it next mounts the volume"
    )
    check = on_node("journalctl -u kubelet | grep NodeExapndVolume", "it shows that code")


class EphemeralExpandsOnlyAtMount(Cause):
    kind = "ephemeral-resize"
    sentence = "this release's kubelet expands an ephemeral volume only when it mounts it"
    check = kubectl("get pvc -n NAMESPACE -o yaml", "the claim's owner is a pod")


class NodeExpansionUnsupported(Cause):
    kind = "no-node-expand-call"
    sentence = "the kubelet takes it for an error that {driver} has no NodeExpandVolume"
    check = _POD_EVENTS
    driver: str


class ReadOnlyWarnedNeedlessly(Routine):
    sentence = "this release says so of each read-only claim, though nothing asks it to grow"


class FinishedResizeIsError(Cause):
    kind = "finished-resize-is-error"
    sentence = "the kubelet takes it for an error that the resizer has left it nothing to do"
    check = _POD_EVENTS


class FalseExpand(Cause):
    kind = "false-expand"
    sentence = "the driver answered NodeExpandVolume with OK but did not grow it"
    check = _SIZES
