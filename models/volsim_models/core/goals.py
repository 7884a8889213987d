"""Things that ought to happen: the nodes of the wait-for graph.

`pod` is a pod's UID, and `volume` is the name that users know the volume by.
"""

from typing import ClassVar

from attrs import frozen


class Goal:
    """`sentence` is formatted with the goal's fields."""

    __slots__ = ()
    sentence: ClassVar[str]


@frozen
class PodGoal(Goal):
    pod: str


class SchedulePod(PodGoal):
    sentence = "pod {pod} gets a node"


class StartPod(PodGoal):
    sentence = "pod {pod} starts"


class TerminatePod(PodGoal):
    sentence = "pod {pod} finishes terminating"


class RemovePodDirectory(PodGoal):
    sentence = "the directory of pod {pod} is removed"


@frozen
class PodVolumeGoal(PodGoal):
    volume: str


class SetUp(PodVolumeGoal):
    sentence = "{volume} is mounted for pod {pod}"


class TearDown(PodVolumeGoal):
    sentence = "{volume} is unmounted for pod {pod}"


class ExpandFilesystem(PodVolumeGoal):
    sentence = "the filesystem of {volume} is expanded for pod {pod}"


@frozen
class CreatePods(Goal):
    sentence = "{workload} gets the pods that it lacks"
    workload: str  # its UID


@frozen
class NodeVolumeGoal(Goal):
    node: str
    volume: str


class Unstage(NodeVolumeGoal):
    sentence = "{volume} is unstaged on {node}"


class CloseDevice(NodeVolumeGoal):
    sentence = "the last reference to {volume} on {node} is dropped"


class ReportUnused(NodeVolumeGoal):
    sentence = "the kubelet on {node} stops reporting {volume} in use"


class Attach(NodeVolumeGoal):
    sentence = "{volume} is attached to {node}"


class Detach(NodeVolumeGoal):
    sentence = "{volume} is detached from {node}"


class SyncAttachment(NodeVolumeGoal):
    sentence = "the attacher acts on {volume} for {node}"


@frozen
class NodeReady(Goal):
    sentence = "the kubelet on {node} reports again"
    node: str


@frozen
class RegisterDriver(Goal):
    sentence = "{driver} registers with the kubelet on {node}"
    node: str
    driver: str


@frozen
class ClaimGoal(Goal):
    namespace: str
    claim: str


class BindClaim(ClaimGoal):
    sentence = "claim {claim} is bound"


class ProvisionClaim(ClaimGoal):
    sentence = "a volume is made for claim {claim}"


class ResizeClaim(ClaimGoal):
    sentence = "claim {claim} gets the size that it asks for"


class RemoveClaim(ClaimGoal):
    sentence = "claim {claim} is removed"


@frozen
class VolumeGoal(Goal):
    volume: str


class ReclaimVolume(VolumeGoal):
    sentence = "the disk of {volume} is deleted"


class RemoveVolume(VolumeGoal):
    sentence = "volume {volume} is removed"


@frozen
class StorageAnswers(Goal):
    sentence = "the server of {volume} answers"
    volume: str


@frozen
class Unmount(Goal):
    sentence = "{mount} is unmounted on {node}"
    node: str
    mount: str
