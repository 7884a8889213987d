"""Causes in the attach/detach controller, the attacher and the cloud's attachments."""

from volsim_models.core.causes.base import Cause, Fact, Link, Wait, kubectl
from volsim_models.core.causes.components import NODES, AttacherDown
from volsim_models.core.goals import (
    Attach,
    Detach,
    Goal,
    ReportUnused,
    SyncAttachment,
    TerminatePod,
)
from volsim_models.core.topics import NoteKey, Topic

STATUS = "get node NODE -o jsonpath='{.status.volumesAttached} {.status.volumesInUse}'"
NOT_LISTED = kubectl(STATUS, "only the second list has the volume, though the disk is attached")
WHERE_ATTACHED = kubectl(
    "get volumeattachments -o wide; kubectl get pods -A -o wide",
    "the volume is attached to the other node",
)


class NotListedAsAttached(Wait):
    kind = "not-listed-as-attached"
    sentence = "the node's status does not list it as attached"
    check = NOT_LISTED
    node: str
    disk: str

    @property
    def waits_for(self) -> Goal:
        return Attach(self.node, self.disk)


class NotAttached(Fact):
    kind = "not-attached"
    sentence = "{disk} is not attached to {node}"
    node: str
    disk: str

    @property
    def note(self) -> NoteKey:
        return Topic.NOT_ATTACHED, self.node, self.disk


class DeviceMissing(NotAttached):
    @property
    def waits_for(self) -> Goal:
        return Attach(self.node, self.disk)


class AttachmentNotReady(NotAttached):
    sentence = "the VolumeAttachment does not say that the volume is attached"

    @property
    def waits_for(self) -> Goal:
        return Attach(self.node, self.disk)


class AttachmentGoing(NotAttached):
    sentence = "its VolumeAttachment is being deleted"

    @property
    def waits_for(self) -> Goal:
        return SyncAttachment(self.node, self.disk)


class AttachmentUnanswered(Wait):
    kind = "attacher"
    sentence = "its VolumeAttachment gets no answer"
    check = AttacherDown.check
    node: str
    disk: str

    @property
    def waits_for(self) -> Goal:
        return SyncAttachment(self.node, self.disk)

    @property
    def note(self) -> NoteKey:
        return Topic.ATTACHER_FAILED, self.node, self.disk


class AttachmentFailed(AttachmentUnanswered):
    sentence = "its VolumeAttachment reports an error"


class AttachmentBeingDeleted(AttachmentUnanswered):
    sentence = "its VolumeAttachment is being deleted"


class VolumeDeleted(Cause):
    kind = "volume-deleted"
    sentence = "the PV {volume} is being deleted, and the attacher refuses to attach such a one"
    check = kubectl("get pv {volume}", "its STATUS is Terminating")
    volume: str


class NoLongerAttachable(Cause):
    kind = "attach-no-longer-required"
    sentence = "the CSIDriver of {disk} stopped requiring an attach after one had begun"
    check = kubectl("get csidrivers", "ATTACHREQUIRED is false, and it is younger than the pod")
    disk: str


class AttachRequiredUnseen(Cause):
    kind = "attach-required-unseen"
    sentence = "the CSIDriver of {disk} now requires an attach, which the kubelet has not noticed"
    check = kubectl("get csidrivers", "ATTACHREQUIRED is true, and it is younger than the pod")
    disk: str


class MultiAttach(Wait):
    kind = "multi-attach"
    sentence = "the volume attaches to one node at a time, and is attached to {node}"
    check = WHERE_ATTACHED
    node: str
    disk: str

    @property
    def waits_for(self) -> Goal:
        return Detach(self.node, self.disk)


class VolumesReadOnlyIgnored(Link):
    kind = "read-only-ignored"
    sentence = (
        "it is attached for writing, since only `readOnly` beside the pod's claimName counts, and "
        "not the PersistentVolume's"
    )
    happens = False


class AttachedElsewhere(Fact):
    kind = "attached-elsewhere"
    sentence = "the disk is attached to {node}"
    check = WHERE_ATTACHED
    node: str
    disk: str

    @property
    def waits_for(self) -> Goal:
        return Detach(self.node, self.disk)


class WantedElsewhere(Fact):
    kind = "wanted-elsewhere"
    sentence = "pod {pod} on {node} still wants it"
    check = WHERE_ATTACHED
    pod: str
    node: str

    @property
    def waits_for(self) -> Goal:
        return TerminatePod(self.pod)


class ReportedInUse(Wait):
    kind = "in-use"
    sentence = "{node} reports it in use"
    node: str
    volume: str

    @property
    def waits_for(self) -> Goal:
        return ReportUnused(self.node, self.volume)


class ForcedAfterTimeout(Cause):
    kind = "forced-detach"
    sentence = "the controller forced the detach without an unmount, as 6 minutes had passed"
    disk: str


class ForcedByTaint(ForcedAfterTimeout):
    sentence = (
        "the controller forced the detach without an unmount, as the node is tainted out-of-service"
    )


class DetachedFromDeletedNode(Cause):
    kind = "node-deleted"
    sentence = "the controller found no Node object for {node}, and so took the detach to be safe"
    check = NODES
    node: str


class DetachedAsUnused(Link):
    kind = "not-in-use"
    sentence = "the controller began the detach, as {node} did not report {disk} in use"
    node: str
    disk: str


class DetachedByHand(Cause):
    kind = "manual-detach"
    sentence = "someone detached it in the cloud's console"


class AttachmentDeletedByHand(DetachedByHand):
    sentence = "someone deleted its VolumeAttachment, so the attacher detached it"


class AttachmentFinalizerRemoved(Cause):
    kind = "attachment-finalizer-removed"
    sentence = "someone took the finalizer off its VolumeAttachment, so that went without a detach"
    check = WHERE_ATTACHED


class DetachedByDriver(Link):
    kind = "detached"
    sentence = "a ControllerUnpublishVolume detached it"


class LateDetach(Cause):
    kind = "late-detach"
    sentence = "a ControllerUnpublishVolume did its work after its caller had given up"
    disk: str


class LateAttach(Cause):
    kind = "late-attach"
    sentence = "a ControllerPublishVolume attached it after its caller had given up"
    check = WHERE_ATTACHED
    disk: str


class FalseDetach(Cause):
    kind = "false-detach"
    sentence = "the driver answered ControllerUnpublishVolume with OK but did not detach it"
    check = WHERE_ATTACHED
    disk: str


class FalseAttach(Cause):
    kind = "false-attach"
    sentence = "the driver answered ControllerPublishVolume with OK but did not attach it"
    disk: str


class TakenAsDetached(Link):
    kind = "marked-detached"
    sentence = "the controller has marked it detached"
    disk: str


class AttachmentNotRecovered(Cause):
    kind = "attachment-forgotten"
    sentence = "the new controller found no record of it, as no node's status lists the volume"
    check = WHERE_ATTACHED
    disk: str


class AttachmentPassedOver(AttachmentNotRecovered):
    sentence = "the new controller skips its VolumeAttachment, as the CSIDriver needs no attach"


class FailedAttachForgotten(AttachmentNotRecovered):
    sentence = "the controller kept no record of the failed attach"


class UnknownToController(Link):
    kind = "unknown-attachment"
    sentence = "the controller does not have it in its actual state"
    happens = False
    disk: str


class TakenAsAttached(Wait):
    kind = "marked-attached"
    sentence = "the controller takes it to be attached, and so does nothing"
    disk: str


class NodeListDropped(Cause):
    kind = "node-list-dropped"
    sentence = "the controller found no object for {node}, and threw its list for that node away"
    check = NOT_LISTED
    node: str


class NodeUpdateLost(Cause):
    kind = "node-update-lost"
    sentence = "a write of {failed}'s status failed, and the controller forgot that of {node}"
    check = NOT_LISTED
    node: str
    failed: str


class UnlistedInBackoff(Cause):
    kind = "unlisted-in-backoff"
    sentence = "the controller unlisted the volume again while a failed detach was backing off"
    check = NOT_LISTED
    disk: str


class UnlistedWithoutDetach(Cause):
    kind = "unlisted-without-detach"
    sentence = "the controller put off a detach after a failed write, and still unlisted the volume"
    check = NOT_LISTED
    disk: str


class ListedOnlyInCache(Cause):
    kind = "listed-only-in-cache"
    sentence = "its out-of-date copy of the Node still listed {disk}, so its patch was empty"
    check = NOT_LISTED
    disk: str


class NoSpecToVerify(Link):
    kind = "no-spec-to-verify"
    sentence = "it restarted while no pod wanted the volume, so it has no spec to verify it with"
    disk: str


class ListedAfterFailedDetach(Cause):
    kind = "detach-trusted"
    sentence = "the controller listed the volume in the node's status again after a failed detach"
    check = kubectl(
        f"{STATUS}; kubectl get volumeattachments -o wide",
        "the node lists it, but it has no VolumeAttachment",
    )
    disk: str


class AttachedTwice(Cause):
    kind = "attached-twice"
    sentence = (
        "the disk is attached to {node} already, and the kubelet attaches it again without checking"
    )
    check = kubectl("get pods -o wide", "a running pod on that node has the same disk")
    node: str
    disk: str


class CloudRefuses(Link):
    kind = "cloud-refuses"
    sentence = "the cloud refuses to attach the disk"


class OnlyKubeletDetaches(Wait):
    kind = "still-mounted"
    sentence = "only the kubelet on {node} detaches it, as it unmounts its last pod"
    node: str
    disk: str

    @property
    def waits_for(self) -> Goal:
        return ReportUnused(self.node, self.disk)


class NothingToUnmount(Cause):
    kind = "nothing-to-unmount"
    sentence = "nothing is left there to unmount, so it never does"
    disk: str


class DetachedUnderFilesystem(Cause):
    kind = "detached-disk"
    sentence = "its disk was detached under this filesystem"
    volume: str


class UnfencedDisk(Fact):
    kind = "unfenced-disk"
    sentence = "{driver} has no attach step that keeps a second node from this disk"
    driver: str
