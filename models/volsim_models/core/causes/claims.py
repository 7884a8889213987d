"""Why a claim gets no volume, a deleted claim or volume stays, or a disk is left behind."""

from volsim_models.core.causes.base import Cause, Fact, Link, Mend, Wait, kubectl
from volsim_models.core.causes.symptoms import Symptom
from volsim_models.core.goals import (
    BindClaim,
    Detach,
    Goal,
    ProvisionClaim,
    ReclaimVolume,
    RemoveClaim,
    RemoveVolume,
    TerminatePod,
)
from volsim_models.core.topics import NoteKey, Topic

CLAIM_EVENTS = kubectl("describe pvc -n NAMESPACE", "an event of the claim gives this reason")
CLAIM_USERS = kubectl("describe pvc -n NAMESPACE", "the pod is listed under Used By")
FINALIZERS = kubectl(
    "get pv,pvc -A -o custom-columns=NAME:.metadata.name,FINALIZERS:.metadata.finalizers",
    "the object has that finalizer",
)
NO_VOLUME = kubectl(
    "get pv -o custom-columns=NAME:.metadata.name,HANDLE:.spec.csi.volumeHandle",
    "the storage system has a disk whose ID is not listed",
)


# Symptoms


class ClaimStaysPending(Symptom):
    kind = "claim-pending"
    sentence = "claim {claim} stays Pending"
    namespace: str
    claim: str

    @property
    def waits_for(self) -> Goal:
        return BindClaim(self.namespace, self.claim)


class ClaimStuckTerminating(Symptom):
    kind = "claim-terminating"
    sentence = "claim {claim} is stuck Terminating"
    namespace: str
    claim: str

    @property
    def waits_for(self) -> Goal:
        return RemoveClaim(self.namespace, self.claim)


class VolumeStuckTerminating(Symptom):
    kind = "volume-terminating"
    sentence = "volume {volume} is stuck Terminating"
    volume: str

    @property
    def waits_for(self) -> Goal:
        return RemoveVolume(self.volume)


class VolumeNotReclaimed(Symptom):
    kind = "volume-leaks"
    sentence = "volume {volume} outlives its claim, though its reclaim policy is Delete"
    volume: str

    @property
    def waits_for(self) -> Goal:
        return ReclaimVolume(self.volume)


class DiskLeaks(Symptom):
    kind = "disk-leaks"
    sentence = "the disk of {volume} stays in the storage system, and no PersistentVolume names it"
    volume: str

    @property
    def note(self) -> NoteKey:
        return Topic.DISK_LEFT, "", self.volume


# Binding and provisioning


class AwaitsProvisioner(Wait):
    kind = "awaits-provisioner"
    sentence = "the provisioner has made no volume for it"
    namespace: str
    claim: str

    @property
    def waits_for(self) -> Goal:
        return ProvisionClaim(self.namespace, self.claim)


class ProvisionerDown(Cause):
    kind = "provisioner-down"
    sentence = "the provisioner is not running"
    check = kubectl(
        "get pods -A | grep -i -e csi -e provisioner",
        "the driver's controller pod is missing or not ready",
    )
    mends = (Mend.START_PROVISIONER,)


class TopologyNotAllowed(Fact):
    kind = "topology-not-allowed"
    sentence = '{node} is outside the allowedTopologies of the class "{name}"'
    check = kubectl(
        "get storageclasses -o yaml; kubectl get nodes --show-labels",
        "no node that the pod may use has the labels that the class allows",
    )
    node: str
    name: str


class MadeBeforeScheduling(Fact):
    kind = "immediate-binding"
    sentence = (
        'its class "{name}" has the volumeBindingMode Immediate, so it was made in {place} with no '
        "regard to any pod"
    )
    name: str
    place: str


class OtherNodeSelected(Wait):
    kind = "other-node-selected"
    sentence = 'the volume of its claim "{claim}" is to be made for {node}'
    namespace: str
    claim: str
    node: str

    @property
    def waits_for(self) -> Goal:
        return BindClaim(self.namespace, self.claim)


class SelectedNodeGone(Cause):
    kind = "selected-node-gone"
    sentence = "its selected-node annotation names {node}, which has been deleted"
    check = kubectl(
        "get pvc -n NAMESPACE -o yaml | grep selected-node", "that node no longer exists"
    )
    mends = (Mend.UNSELECT_NODE,)
    namespace: str
    claim: str
    node: str


class SelectorRefused(Fact):
    kind = "selector-refused"
    sentence = "no volume matches its selector, and the provisioner serves no claim that has one"
    check = CLAIM_EVENTS


class NoNodeToProvisionOn(Fact):
    kind = "no-node-selected"
    sentence = 'the class "{name}" lacks WaitForFirstConsumer, without which {driver} gets no node'
    check = CLAIM_EVENTS
    name: str
    driver: str


class ParameterRefused(Fact):
    kind = "parameter-refused"
    sentence = 'the parameter {key} of the class "{name}" {reason}'
    check = CLAIM_EVENTS
    name: str
    key: str
    reason: str


class ParametersClash(Fact):
    kind = "parameter-refused"
    sentence = "its class has {parameters}, which {driver} refuses"
    check = CLAIM_EVENTS
    driver: str
    parameters: str


class NoVolumesMade(Fact):
    kind = "no-dynamic-provisioning"
    sentence = "no volume fits it, and {driver} has no provisioner to make one"
    check = kubectl("describe pvc -n NAMESPACE", "its only events say that it waits for a volume")
    driver: str


class EmptyAnswer(Cause):
    kind = "false-create"
    sentence = "the driver answered CreateVolume with OK but made no volume"
    check = CLAIM_EVENTS


class SourceUnbound(Wait):
    kind = "source-unbound"
    sentence = 'the claim "{claim}" that it is to copy is not bound'
    namespace: str
    claim: str

    @property
    def waits_for(self) -> Goal:
        return BindClaim(self.namespace, self.claim)


class SourceUnfit(Fact):
    kind = "source-unfit"
    sentence = 'the claim "{claim}" that it is to copy {reason}'
    check = CLAIM_EVENTS
    claim: str
    reason: str


class NoCopies(Fact):
    kind = "no-cloning"
    sentence = "it is to be a copy of another claim, and {driver} cannot clone a volume"
    check = CLAIM_EVENTS
    driver: str


class ReservedVolumeUnfit(Fact):
    kind = "unbindable-claim"
    sentence = "{volume} is reserved for it, but is passed over: {reason}"
    check = kubectl(
        "get pv {volume}", "its CAPACITY, ACCESS MODES or STATUS does not suit the claim"
    )
    volume: str
    reason: str


class ReservedWithoutNamespace(Fact):
    kind = "unbindable-claim"
    sentence = "the claimRef of {volume} has the claim's name but no namespace, so it is no match"
    check = kubectl("get pv {volume}", "its CLAIM begins with a slash")
    mends = (Mend.CLEAR_CLAIM_REF,)
    volume: str


class ClaimLost(Cause):
    kind = "claim-lost"
    sentence = "the claim is Lost, since its volume {volume} has been removed"
    check = kubectl("get pvc -n NAMESPACE", "its STATUS is Lost")
    mends = (Mend.CREATE_OBJECT,)
    volume: str


class ClaimMisbound(Cause):
    kind = "claim-lost"
    sentence = "the claim is Lost, since the claimRef of its volume {volume} does not have its UID"
    check = ClaimLost.check
    mends = (Mend.CLEAR_CLAIM_REF,)
    volume: str


class DiskDeleted(Cause):
    kind = "disk-deleted"
    sentence = "DeleteVolume has deleted the disk of {volume}"
    check = kubectl("get pv {volume} -o yaml", "the storage system has no disk with its handle")
    volume: str


# Finalizers


class ClaimInUse(Cause):
    kind = "claim-in-use"
    sentence = "it was deleted, but pod {pod} uses it, so kubernetes.io/pvc-protection keeps it"
    check = CLAIM_USERS
    mends = (Mend.DELETE_POD,)
    pod: str


class ClaimOfFinishedPod(ClaimInUse):
    sentence = (
        "it was deleted, but pod {pod}, which has finished, still names it, so "
        "kubernetes.io/pvc-protection keeps it"
    )


class ClaimOfTerminatingPod(Wait):
    kind = "claim-of-terminating-pod"
    sentence = "pod {pod}, which uses it, is still Terminating"
    pod: str

    @property
    def waits_for(self) -> Goal:
        return TerminatePod(self.pod)


class CloneUnfinished(Wait):
    kind = "clone-unfinished"
    sentence = 'the claim "{claim}" is being copied from it, and is still Pending'
    namespace: str
    claim: str

    @property
    def waits_for(self) -> Goal:
        return BindClaim(self.namespace, self.claim)


class VolumeStillBound(Cause):
    kind = "volume-bound"
    sentence = (
        'it was deleted, but is Bound to the claim "{claim}", so kubernetes.io/pv-protection '
        "keeps it"
    )
    check = kubectl("get pvc -n NAMESPACE", "the claim is there, and is not being deleted")
    mends = (Mend.DELETE_CLAIM,)
    namespace: str
    claim: str


class VolumeOfTerminatingClaim(Wait):
    kind = "volume-of-terminating-claim"
    sentence = 'its claim "{claim}" is still Terminating'
    namespace: str
    claim: str

    @property
    def waits_for(self) -> Goal:
        return RemoveClaim(self.namespace, self.claim)


class AwaitsReclaim(Wait):
    kind = "awaits-reclaim"
    sentence = "it keeps the provisioner's finalizer until its disk has been deleted"
    volume: str

    @property
    def waits_for(self) -> Goal:
        return ReclaimVolume(self.volume)


class VolumeStillAttached(Wait):
    kind = "still-attached"
    sentence = "{volume} is still attached to {node}"
    node: str
    volume: str

    @property
    def waits_for(self) -> Goal:
        return Detach(self.node, self.volume)


class UnknownFinalizer(Fact):
    kind = "unknown-finalizer"
    sentence = "nothing in this cluster removes its finalizer {name}"
    check = FINALIZERS
    name: str


# Reclaiming


class NoDeleter(Cause):
    kind = "no-deleter"
    sentence = "no provisioner made it and no plugin can delete it, so its phase is Failed"
    check = kubectl("describe pv {volume}", "it is Failed, with a VolumeFailedDelete event")
    volume: str


class StaticVolumeFailed(NoDeleter):
    kind = "failed-before-reclaim"
    sentence = (
        "the controller manager set it to Failed for want of an in-tree deleter, and the "
        "provisioner deletes only Released volumes"
    )


class StaticVolumeIgnored(Fact):
    kind = "static-volume-ignored"
    sentence = "the provisioner of this release deletes only the volumes that it made"
    check = kubectl("get pv {volume} -o yaml", "it has no provisioned-by annotation")
    volume: str


class VolumeDeletedFirst(Cause):
    kind = "deleted-before-its-disk"
    sentence = (
        "the PersistentVolume was deleted before its disk, and had no finalizer of the provisioner "
        "to keep it for DeleteVolume"
    )
    check = NO_VOLUME


class ReclaimFinalizerRemoved(Cause):
    kind = "finalizer-removed"
    sentence = "the provisioner's finalizer was taken off before DeleteVolume had succeeded"
    check = NO_VOLUME


class FalseDelete(Cause):
    kind = "false-delete"
    sentence = "the driver answered DeleteVolume with OK but did not delete it"
    check = NO_VOLUME


class CreationForgotten(Cause):
    kind = "creation-forgotten"
    sentence = (
        "the provisioner was stopped before it had saved the PersistentVolume, and only its memory "
        "knew of the CreateVolume"
    )
    check = NO_VOLUME


class CreationGivenUp(Cause):
    kind = "creation-given-up"
    sentence = "its claim was deleted, and the provisioner took the last failure to be final"
    check = NO_VOLUME


class CreationOvertaken(Cause):
    kind = "creation-overtaken"
    sentence = "its claim was bound to {name} before CreateVolume had succeeded"
    check = NO_VOLUME
    name: str


class CreationUnanswered(Link):
    kind = "creation-unanswered"
    sentence = "CreateVolume made it, but no call has succeeded"


class LateCreate(Cause):
    kind = "late-create"
    sentence = "a CreateVolume made it after its caller had given up"
    check = NO_VOLUME
