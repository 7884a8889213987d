"""Causes in a CSI driver's answers."""

from volsim_models.core.causes.base import Cause, Fact, Link, Mend, kubectl, on_node
from volsim_models.core.causes.kernel import BLOCKED_PROCESSES, MOUNTS
from volsim_models.core.goals import Goal, ReportUnused, StorageAnswers
from volsim_models.core.topics import NoteKey, Topic

DRIVER_LOG = kubectl(
    "logs -n NAMESPACE DRIVER_POD --all-containers --since=1h", "the driver logs that failure"
)
NOT_STAGED = on_node("findmnt -l | grep globalmount", "the volume's staging path is not listed")


class DriverError(Cause):
    kind = "driver-error"
    sentence = "the driver answers {method} with {code}"
    check = DRIVER_LOG
    mends = (Mend.MEND_DRIVER,)
    method: str
    code: str
    volume: str


class DriverErrorAfterWork(DriverError):
    sentence = "the driver does its work but answers {method} with {code}"


class DriverTimeout(Cause):
    kind = "driver-timeout"
    sentence = "the driver does not answer {method} within {seconds} s"
    check = DRIVER_LOG
    mends = (Mend.MEND_DRIVER, Mend.RESTART_NODE_PLUGIN)
    method: str
    seconds: int
    volume: str

    @property
    def waits_for(self) -> Goal:
        return StorageAnswers(self.volume)

    @property
    def note(self) -> NoteKey:
        return Topic.HUNG, "", self.volume


class CallerStopped(Link):
    kind = "caller-stopped"
    sentence = "the kubelet was stopped {elapsed} into {method}"
    method: str
    elapsed: str


class DriverLock(Cause):
    kind = "driver-lock"
    sentence = "the driver's lock on {volume} is held by an earlier {method}"
    check = BLOCKED_PROCESSES
    mends = (Mend.RESTART_NODE_PLUGIN,)
    volume: str
    method: str

    @property
    def waits_for(self) -> Goal:
        return StorageAnswers(self.volume)

    @property
    def note(self) -> NoteKey:
        return Topic.HUNG, "", self.volume


class DriverLockLost(DriverLock):
    sentence = "the driver's lock on {volume} went to a {method} that came in the same instant"


class NotStaged(Cause):
    kind = "not-staged"
    sentence = "{volume} is not staged, though the kubelet takes it to be"
    check = NOT_STAGED
    node: str
    volume: str
    mount: str

    @property
    def note(self) -> NoteKey:
        return Topic.NOT_MOUNTED, self.node, self.mount


class MountedElsewhere(Fact):
    kind = "mounted-elsewhere"
    sentence = "{node} still has it mounted"
    node: str
    volume: str

    @property
    def waits_for(self) -> Goal:
        return ReportUnused(self.node, self.volume)


class StrayFiles(Fact):
    kind = "stray-files"
    sentence = "{path} has files in it, though nothing is mounted there"
    check = on_node("ls -A {path}", "it lists files")
    node: str
    path: str

    @property
    def note(self) -> NoteKey:
        return Topic.NOT_MOUNTED, self.node, self.path


class FalseMount(Cause):
    kind = "false-mount"
    sentence = "the driver answered {method} with OK but did not mount it"
    check = on_node(MOUNTS, "it lists nothing")
    method: str
    volume: str


class FalseUnmount(Cause):
    kind = "false-unmount"
    sentence = "the driver answered {method} with OK but did not unmount it"
    check = on_node(MOUNTS, "it lists the mount")
    method: str
    volume: str


class LateMount(Cause):
    kind = "late-mount"
    sentence = "the driver's {method} went on, and mounted it afterwards"
    check = DRIVER_LOG
    method: str
    volume: str


class LateDirectory(Link):
    kind = "late-mount"
    sentence = "a {method} went on after its caller had given up"
    method: str


class LateUnmount(Cause):
    kind = "late-unmount"
    sentence = "a {method} does its work after its caller has gone"
    method: str


class UnmountedByCall(Link):
    kind = "unmounted"
    sentence = "{method} unmounted {mount}"
    method: str
    mount: str


class BoundEmptyStaging(Link):
    kind = "bound-empty-staging"
    sentence = "NodePublishVolume bound {mount} while nothing was mounted there"
    mount: str


class StepSkipped(Cause):
    kind = "step-skipped"
    sentence = "the kubelet takes the {method} to have been done"
    check = NOT_STAGED
    method: str


class StepForgotten(Cause):
    kind = "step-forgotten"
    sentence = "the kubelet has lost track of that step"


class OverlappingCalls(Cause):
    kind = "overlapping-calls"
    sentence = "its caller still waits for the answer to that {method}"
    method: str


class LifecycleModeRefused(Fact):
    kind = "lifecycle-mode"
    sentence = "the CSIDriver of {driver} does not list {mode} among its volumeLifecycleModes"
    check = kubectl("get csidriver {driver}", "its MODES lack the one that the volume needs")
    driver: str
    mode: str
