"""The first link of each finding, and the ends of chains that have no recorded root."""

from volsim_models.core.causes.base import Cause, Fact, Link
from volsim_models.core.goals import (
    Detach,
    Goal,
    RemovePodDirectory,
    ReportUnused,
    StartPod,
    TerminatePod,
    Unmount,
)


class Symptom(Link):
    """What a property has found. Its time is the finding's."""


class StuckTerminating(Symptom):
    kind = "stuck-terminating"
    sentence = "pod {pod} is stuck Terminating"
    pod: str

    @property
    def waits_for(self) -> Goal:
        return TerminatePod(self.pod)


class CannotStart(Symptom):
    kind = "cannot-start"
    sentence = "pod {pod} cannot start"
    pod: str

    @property
    def waits_for(self) -> Goal:
        return StartPod(self.pod)


class CannotStartAgain(CannotStart):
    sentence = "pod {pod} cannot start again"


class WaitsToStart(CannotStart):
    sentence = "pod {pod} is {status}, and waits to start"
    status: str


class WaitsToTerminate(StuckTerminating):
    sentence = "pod {pod} is {status}, and waits to be removed"
    status: str


class JobRanOutOfTime(CannotStart):
    sentence = "pod {pod} had not started by its Job's activeDeadlineSeconds, so the Job has failed"


class JobRanOutOfRestarts(CannotStart):
    sentence = "pod {pod} had not started within its Job's backoffLimit, so the Job has failed"


class LacksPod(Symptom):
    kind = "lacks-pod"
    sentence = "{workload} lacks a pod"
    workload: str


class VolumeUnusable(Symptom):
    kind = "volume-unusable"
    sentence = "running pod {pod} can never use {volume} at {target} again"
    pod: str
    volume: str
    target: str


class VolumeUnusableNow(VolumeUnusable):
    sentence = "running pod {pod} cannot use {volume} at {target}"


class SlowToStart(Symptom):
    kind = "missed-deadline"
    sentence = "pod {pod} took {took} to start, and the deadline is {deadline}"
    pod: str
    took: str
    deadline: str


class SlowToTerminate(Symptom):
    kind = "missed-deadline"
    sentence = "pod {pod} took {took} to terminate, and the deadline is {deadline}"
    pod: str
    took: str
    deadline: str


class StartNotBlocked(Fact):
    kind = "slow-to-start"
    sentence = "at its deadline, no component said that it was waiting for anything"


class TerminationNotBlocked(StartNotBlocked):
    kind = "slow-to-go"


class MountLeaks(Symptom):
    kind = "mount-leaks"
    sentence = "the mount at {mount} outlives its last user"
    node: str
    mount: str

    @property
    def waits_for(self) -> Goal:
        return Unmount(self.node, self.mount)


class DirectoryLeaks(Symptom):
    kind = "directory-leaks"
    sentence = "the directory {path} outlives its last user"
    node: str
    pod: str
    path: str

    @property
    def waits_for(self) -> Goal:
        return RemovePodDirectory(self.pod)


class InUseMarkLeaks(Symptom):
    kind = "in-use-leaks"
    sentence = "{node} reports {volume} in use after its last user"
    node: str
    volume: str

    @property
    def waits_for(self) -> Goal:
        return ReportUnused(self.node, self.volume)


class AttachmentLeaks(Symptom):
    kind = "attachment-leaks"
    sentence = "the attachment of {disk} to {node} outlives its last user"
    node: str
    disk: str

    @property
    def waits_for(self) -> Goal:
        return Detach(self.node, self.disk)


class DetachedWhileMounted(Symptom):
    kind = "detached-while-mounted"
    sentence = "disk {disk} is detached from {node} under a live filesystem"
    disk: str
    node: str


class TwoWriters(Symptom):
    kind = "two-writers"
    sentence = "disk {volume} is mounted for writing on {node} and on {other}"
    volume: str
    node: str
    other: str


class TwoPods(Symptom):
    kind = "two-pods"
    sentence = "pods {pod} and {other} both run on {volume}, which is ReadWriteOncePod"
    volume: str
    pod: str
    other: str


class DataDeleted(Symptom):
    kind = "data-deleted"
    sentence = "the {process} deletes files of the volume {volume}"
    process: str
    volume: str


class DataFormatted(Symptom):
    kind = "data-formatted"
    sentence = "mkfs on {node} formats {volume}, which held data"
    node: str
    volume: str


class WrongDiskMounted(Symptom):
    kind = "wrong-disk"
    sentence = "{node} has mounted another volume's disk for {volume}"
    node: str
    volume: str


class VolumeTaken(Symptom):
    kind = "volume-taken"
    sentence = (
        'the {process} takes {volume} from under container "{container}" of pod {pod}, which '
        "still runs"
    )
    process: str
    volume: str
    container: str
    pod: str


class RunsOnEmptyDirectory(Symptom):
    kind = "empty-directory"
    sentence = "pod {pod} runs on an empty directory in place of {volume}"
    pod: str
    volume: str


class UndoneTooEarly(Symptom):
    kind = "call-out-of-order"
    sentence = "{method} is called for {volume} on {node}, though its {other} has not been undone"
    method: str
    volume: str
    node: str
    other: str


class CalledTooEarly(UndoneTooEarly):
    sentence = "{method} is called for {volume} on {node}, though no {other} is in force"


class CalledTwice(UndoneTooEarly):
    sentence = "{method} is called for {volume} on {node}, though a {other} is running"


class MountsStacked(Symptom):
    kind = "mounts-stacked"
    sentence = "{count} mounts are stacked at {mount}, and volsim stops there"
    count: int
    mount: str


class PropertyBroken(Cause):
    kind = "broken"
    sentence = "the property {name} is false"
    name: str


class PropertyNeverHolds(Cause):
    kind = "never-holds"
    sentence = "the property {name} is false when nothing more can change"
    name: str


class LimitReached(Cause):
    kind = "limit"
    sentence = "the run had not come to rest after {events:,} events"
    events: int


class ReplacedWithoutEnd(Cause):
    kind = "replaced-without-end"
    sentence = "{count} pods of {workload} were made and none became ready, and volsim stops there"
    workload: str
    count: int


class OverrideCalledWithoutEnd(Cause):
    kind = "limit"
    sentence = "the run had not come to rest after {calls:,} calls of {method} of {patch}"
    patch: str
    method: str
    calls: int


class NotModelled(Fact):
    kind = "not-modelled"
    sentence = "volsim does not model {what}"
    what: str


class IllegalTransition(Cause):
    kind = "illegal-transition"
    sentence = "it takes a step that its table lacks: {transition}"
    transition: str


class Deadlock(Fact):
    kind = "deadlock"
    sentence = "and so each of these waits for the next"


class Unexplained(Fact):
    kind = "unexplained"
    sentence = "unexplained: volsim has no record of why"


class OverrideDecided(Cause):
    kind = "override"
    sentence = (
        "{method} of the {role} {patch} decides this: a replay without that override does not "
        "show it"
    )
    role: str
    patch: str
    method: str


class OverrideRaised(OverrideDecided):
    sentence = '{method} of the {role} {patch} returns the error "{message}"'
    message: str
