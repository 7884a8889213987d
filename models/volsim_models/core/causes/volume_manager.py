"""Causes in the kubelet's volume manager: what it waits for, and what it has lost track of."""

from volsim_models.core.causes.base import Cause, Fact, Link, Routine, Wait, kubectl, on_node
from volsim_models.core.causes.components import KUBELET_STARTED
from volsim_models.core.causes.drivers import DRIVER_LOG, NOT_STAGED
from volsim_models.core.causes.kernel import MOUNTS, OTHER_NAMESPACES
from volsim_models.core.goals import (
    CloseDevice,
    Goal,
    ReportUnused,
    SetUp,
    StorageAnswers,
    TearDown,
    TerminatePod,
    Unmount,
    Unstage,
)
from volsim_models.core.layout import PODS
from volsim_models.core.topics import NoteKey, Topic

ORPHANS = on_node(
    f"uptime -s; find {PODS}/*/volumes -maxdepth 3 -name vol_data.json -ls",
    "a pod that has gone still has the file, from before the node or kubelet started",
)


class OperationFails(Link):
    kind = "operation-fails"
    sentence = "{operation} fails"
    operation: str


class UnmountCannotStart(Link):
    kind = "operation-fails"
    sentence = "UnmountVolume cannot start"


class OperationInFlight(Wait):
    kind = "call-in-flight"
    sentence = "{operation} has not returned"
    operation: str
    volume: str

    @property
    def waits_for(self) -> Goal:
        return StorageAnswers(self.volume)


class RetryInFlight(OperationInFlight):
    sentence = "{operation} has not returned, and its last attempt failed"


class OtherOperation(Wait):
    kind = "other-operation"
    sentence = "its {operation} must wait for the {other} of {subject}"
    operation: str
    other: str
    subject: str
    goal: Goal

    @property
    def waits_for(self) -> Goal:
        return self.goal


class NotReportedInUse(Fact):
    kind = "not-reported-in-use"
    sentence = "the kubelet mounts only after its next status report has marked the volume in use"


class VolumeNotMounted(Wait):
    kind = "not-mounted"
    sentence = "its volume {volume} is not mounted"
    volume: str


class AwaitsSetUp(VolumeNotMounted):
    pod: str

    @property
    def waits_for(self) -> Goal:
        return SetUp(self.pod, self.volume)


class VolumeNotDesired(Wait):
    kind = "not-desired"
    sentence = 'its volume "{name}" is not in the desired state'
    name: str


class ClaimNamedTwice(Fact):
    kind = "claim-named-twice"
    sentence = 'it names one volume twice, and the kubelet loses track of "{name}"'
    name: str


class SharedHandle(Fact):
    kind = "shared-handle"
    sentence = (
        '{volume} and {other} have the same volumeHandle, "{handle}", so the kubelet takes them '
        "for one and mounts only the second"
    )
    check = kubectl(
        "get pv -o custom-columns=NAME:.metadata.name,HANDLE:.spec.csi.volumeHandle",
        "two of the pod's volumes have one handle",
    )
    volume: str
    other: str
    handle: str


class VolumeStillMounted(Wait):
    kind = "still-mounted"
    sentence = "its volume {volume} is still mounted"
    pod: str
    volume: str

    @property
    def waits_for(self) -> Goal:
        return TearDown(self.pod, self.volume)


class MountedForPod(Wait):
    kind = "still-mounted"
    sentence = "the kubelet has it mounted for pod {pod}"
    pod: str
    volume: str

    @property
    def waits_for(self) -> Goal:
        return TearDown(self.pod, self.volume)


class UsedByPod(MountedForPod):
    sentence = "the kubelet has it mounted for pod {pod}, which still needs it"
    explains = True


class KeptForPod(MountedForPod):
    kind = "wanted-elsewhere"
    sentence = "pod {pod} has it"
    explains = True


class NotTornDown(MountedForPod):
    sentence = "the kubelet has not torn it down"


class PathStillMounted(Wait):
    kind = "still-mounted"
    sentence = "{mount} is still mounted"
    node: str
    mount: str

    @property
    def waits_for(self) -> Goal:
        return Unmount(self.node, self.mount)


class StillStaged(Wait):
    kind = "still-staged"
    sentence = "the kubelet has not unstaged it"
    node: str
    volume: str

    @property
    def waits_for(self) -> Goal:
        return Unstage(self.node, self.volume)


class StagedForPods(StillStaged):
    @property
    def waits_for(self) -> Goal:
        return ReportUnused(self.node, self.volume)


class StillDesired(Wait):
    kind = "still-staged"
    sentence = "the kubelet keeps it in its desired state for pod {pod}"
    explains = True
    pod: str

    @property
    def waits_for(self) -> Goal:
        return TerminatePod(self.pod)


class OtherReference(Wait):
    kind = "other-reference"
    sentence = "the kubelet will not unstage while {mount} is mounted"
    node: str
    mount: str

    @property
    def waits_for(self) -> Goal:
        return Unmount(self.node, self.mount)


class DeviceOpen(Wait):
    kind = "device-open"
    sentence = "its device is still open"
    check = OTHER_NAMESPACES
    node: str
    volume: str

    @property
    def waits_for(self) -> Goal:
        return CloseDevice(self.node, self.volume)


class SinglePodMount(Fact):
    kind = "single-pod-volume"
    sentence = "it is ReadWriteOncePod, and mounted for pod {pod}"
    pod: str
    volume: str

    @property
    def waits_for(self) -> Goal:
        return TearDown(self.pod, self.volume)


class MountDropped(Cause):
    kind = "mount-dropped"
    sentence = "the kubelet dropped {volume} from its actual state without unmounting it"
    check = on_node(MOUNTS, "it lists the mount")
    volume: str


class DroppedDuringMount(MountDropped):
    sentence = "the kubelet dropped {volume} from its actual state while it was being mounted"


class VolumeLeftActualState(Link):
    kind = "not-in-actual-state"
    sentence = "the volume is no longer in the kubelet's actual state"


class MountNotRecorded(Link):
    kind = "mount-not-recorded"
    sentence = "the kubelet has no record of the mount, and so never unmounts {volume}"
    volume: str


class FailedMountForgotten(Cause):
    kind = "forgotten-mount"
    sentence = "the kubelet took the failure of {operation} to mean that nothing was mounted"
    check = DRIVER_LOG
    operation: str


class TakenAsUnmounted(Link):
    kind = "marked-unmounted"
    sentence = "the kubelet has marked {volume} unmounted"
    volume: str


class UnstageSkipped(Cause):
    kind = "mount-dropped"
    sentence = "the kubelet took it to be unstaged already, and never called NodeUnstageVolume"


class DeviceLeftForOthers(Cause):
    kind = "other-reference"
    sentence = "the kubelet left the device mounted, as {mount} was mounted too"
    mount: str


class UntrackedMount(Cause):
    kind = "untracked-mount"
    sentence = "the kubelet knows nothing of that mount"
    check = on_node(MOUNTS, "it lists the mount")
    mount: str


class StagingNotFound(Cause):
    kind = "staging-not-found"
    sentence = (
        "a starting kubelet finds a staged volume only through a pod's mount, and it recovered none"
    )
    check = KUBELET_STARTED


class VolumeFolderDeleted(Link):
    kind = "volume-folder-deleted"
    sentence = "someone had deleted the folder of pod {pod}'s mount by hand"
    pod: str


class SubPathNotFound(Cause):
    kind = "subpath-not-found"
    sentence = "a starting kubelet does not look for subPaths, and found no volume for this one"
    check = KUBELET_STARTED


class VolumeNotFound(Cause):
    kind = "volume-not-found"
    sentence = "the starting kubelet did not recover this volume from its pod's directory"
    check = KUBELET_STARTED


class FoundMountSkipped(Cause):
    kind = "found-mount-skipped"
    sentence = (
        "it left the mount that it found out of its actual state, and unmounts only what is there"
    )
    check = KUBELET_STARTED
    volume: str


class FoundMountOverwritten(FoundMountSkipped):
    sentence = "the kubelet kept only one of the pods that it found with {volume}, not this one"


class FoundMountTrusted(Cause):
    kind = "found-mount-trusted"
    sentence = (
        "the new kubelet found this pod's folder for {volume} after that of a pod that had gone, "
        "and recorded both as mounted"
    )
    check = KUBELET_STARTED
    volume: str


class FoundMountMisnamed(Cause):
    kind = "found-mount-misnamed"
    sentence = 'the restarted kubelet knows its mounted volume "{outer}" only as {inner}'
    check = KUBELET_STARTED
    outer: str
    inner: str


class NotReconstructed(Cause):
    kind = "not-reconstructed"
    sentence = "the new kubelet could not reconstruct {volume}, and tried only once to clean it up"
    check = ORPHANS
    volume: str


class NothingMounted(Routine):
    sentence = "nothing is mounted at {mount}"
    mount: str


class CleansUnreconstructed(Routine):
    sentence = "the kubelet cleans up a volume that it could not reconstruct"


class OrphanedDirectory(Cause):
    kind = "orphaned-directory"
    sentence = "no operation removes {path}, and the orphan sweep will not"
    check = ORPHANS
    path: str


class MountNeverFinished(Link):
    kind = "mount-failed"
    sentence = "MountVolume made it, and then failed"


class SweptDuringMount(Cause):
    kind = "deleted"
    sentence = "the orphan sweep deleted it while the volume was still being mounted"
    pod: str
    volume: str

    @property
    def note(self) -> NoteKey:
        return Topic.MOUNT_FAILED, self.pod, self.volume


class PodVolumesExist(Wait):
    kind = "volumes-exist"
    sentence = "podVolumesExist says so"


class BelievedMounted(Cause):
    kind = "believed-mounted"
    sentence = "the kubelet takes the volume to be mounted, and never checks"
    check = NOT_STAGED
    volume: str


class UnreportedWhileStaging(Cause):
    kind = "unreported-while-staging"
    sentence = (
        "the kubelet stopped reporting it in use, as it was no longer wanted and not yet staged"
    )


class UnreportedAfterRestart(Cause):
    kind = "unreported-after-restart"
    sentence = (
        "the new kubelet does not report it in use, as the node's status did not list it as "
        "attached"
    )
    check = KUBELET_STARTED


class NotPopulated(Link):
    kind = "not-populated"
    sentence = "the kubelet could not put every volume of pod {pod} in its desired state"
    pod: str


class StoppingPodSkipped(Cause):
    kind = "restart-while-stopping"
    sentence = "pod {pod} was stopping when the kubelet started, so it did not want its volumes"
    check = KUBELET_STARTED
    pod: str


class PodGoneAtStart(StoppingPodSkipped):
    sentence = (
        "the object of pod {pod} had gone when the kubelet started, so it did not want its volumes"
    )


class DesiredThoughNeverMounted(Cause):
    kind = "finished-pod-keeps-volume"
    sentence = (
        "pod {pod} has ended, but the kubelet keeps a volume that it never mounted in its desired "
        "state until the pod is deleted"
    )
    check = on_node(
        "journalctl -u kubelet | grep 'skip removing volume from desired state'",
        "at verbosity 4, the line repeats for the pod",
    )
    pod: str


class NotPopulatedYet(Cause):
    kind = "not-populated-yet"
    sentence = "the kubelet had not yet put the volumes of pod {pod} in its desired state"
    check = KUBELET_STARTED
    pod: str


class PodTakenAsStopped(Cause):
    kind = "container-outlives-volumes"
    sentence = (
        "the kubelet took pod {pod} to have stopped, and dropped its volumes from the desired state"
    )
    pod: str


class InlineVolumeUnnamed(Cause):
    kind = "inline-volume-unnamed"
    sentence = "this release cannot name an inline CSI volume that it finds on disk"
