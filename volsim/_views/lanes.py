"""Lanes of states and marks, and how the records of a trace fill them."""

from enum import Enum
from typing import NamedTuple

from attrs import Factory, define

from volsim._observe.ground_truth import (
    AttachmentChange,
    InUseChange,
    MountChange,
    ReferencesChange,
    RequestChange,
)
from volsim._observe.pods import StatusChange
from volsim_models.core import layout
from volsim_models.core.causes.base import Cause, Causes, Thing, names_of
from volsim_models.core.goals import (
    Attach,
    Detach,
    Goal,
    NodeVolumeGoal,
    PodGoal,
    SetUp,
    StartPod,
    SyncAttachment,
    TearDown,
    Unstage,
)
from volsim_models.core.lifecycles import DEVICE_MOUNT, HOLDER, POD_MOUNT
from volsim_models.core.records import FailedAttempt, KubeletStopped, Record, Transition
from volsim_models.csi.calls import Call
from volsim_models.csi.drivers.fuse import FuseService
from volsim_models.csi.drivers.juicefs import JuiceFsService
from volsim_models.csi.requests import Method

KINDS = ("pod", "volume", "attachment", "mount", "references", "holder")  # in drawing order
_THINGS = {
    "pod": Thing.POD,
    "volume": Thing.VOLUME,
    "attachment": Thing.DISK,
    "mount": Thing.MOUNT,
    "holder": Thing.HOLDER,
}
_WAITING = ("Pending", "ContainerCreating", "PodInitializing")
_ENDING = ("Terminating", "Completed", "Succeeded", "ContainerStatusUnknown")


class Tone(Enum):
    """What sort of state a span is, which gives its colour. The value is the legend's word."""

    WAITING = "waiting"
    ACTIVE = "running, mounted, attached"
    HELD = "held busy"
    ENDING = "ending"
    UNSURE = "uncertain"
    BROKEN = "failing or dead"


class Span(NamedTuple):
    start: int
    end: int
    text: str
    tone: Tone
    references: int = 0  # on the lane of a mount, or of references


class Mark(NamedTuple):
    time: int
    text: str
    is_root: bool = False  # whether it is the first failure that the root cause explains


@define(eq=False)
class Lane:
    kind: str  # one of KINDS
    label: str
    spans: list[Span] = Factory(list)
    failures: list[Mark] = Factory(list)  # attempts that failed
    retries: list[Mark] = Factory(list)  # attempts that worked after a failure
    is_cause: bool = False  # whether it lies on the worst finding's chain of causes
    pod: str = ""  # the UID of the pod that it belongs to, if any

    def become(self, time: int, text: str = "", tone: Tone = Tone.ACTIVE, count: int = 0) -> None:
        """With no text, the lane is empty from here on. An open span ends at -1."""
        if self.spans and (last := self.spans[-1]).end < 0:
            if last[2:] == (text, tone, count):
                return
            self.spans[-1:] = [last._replace(end=time)] if time > last.start else []
        if text and self.spans and self.spans[-1][1:] == (time, text, tone, count):
            self.spans[-1] = self.spans[-1]._replace(end=-1)  # it was away for no time at all
        elif text:
            self.spans.append(Span(time, -1, text, tone, count))


class Key(NamedTuple):
    kind: str
    name: str
    node: str = ""

    def is_named_in(self, causes: Causes) -> bool:
        """Whether a chain of causes is about this lane's thing."""
        return self.kind in _THINGS and self.name in names_of(causes, _THINGS[self.kind])


class LaneBuilder:
    def __init__(self, name_nodes: bool, root_cause: Cause | None) -> None:
        self.lanes: dict[Key, Lane] = {}
        self.last_change = 0
        self._name_nodes = name_nodes
        self._unseen_root = root_cause
        self._facts: dict[Key, dict[str, object]] = {}
        self._failing: dict[Goal, str] = {}

    def add(self, time: int, record: Record) -> None:
        match record:
            case StatusChange(uid, _, status):
                self._status(time, uid, status)
            case MountChange():
                self._mount(time, record)
            case ReferencesChange(node, volume, count):
                lane = self._lane(Key("references", volume, node), f"references to {volume}")
                lane.become(time, str(count) if count else "", Tone.ACTIVE, count)
            case AttachmentChange(node, volume, attached):
                self._attachment(time, node, volume, attached=attached)
            case RequestChange(node, volume, request):
                self._attachment(time, node, volume, request=request)
            case InUseChange(node, volume, in_use):
                self._volume(time, node, volume, in_use=in_use)
            case KubeletStopped(node):
                for key in [k for k in self._facts if (k.kind, k.node) == ("volume", node)]:
                    self._volume(time, node, key.name, device="forgotten")
            case Call(method=Method.NODE_STAGE):
                self._volume(time, record.node, record.volume, stages=True)
            case Transition(DEVICE_MOUNT.name, (node, volume), _, event, state):
                self._volume(time, node, volume, device=state)
                if event == "unmounted":
                    self._reached(time, Unstage(node, volume))
            case Transition(POD_MOUNT.name, subject, _, "mounted" | "unmounted" as event):
                self._reached(time, SetUp(*subject) if event == "mounted" else TearDown(*subject))
            case Transition(HOLDER.name, (name,), _, _, state):
                lane = self._lane(Key("holder", name), f'process "{name}"')
                lane.become(time, "holding" if state == "holding" else "", Tone.HELD)
            case FailedAttempt():
                self._failed(time, record)
            case _:
                return
        self.last_change = time

    def _lane(self, key: Key, label: str, pod: str = "") -> Lane:
        if key not in self.lanes:
            where = f" on {key.node}" if self._name_nodes and key.node and not pod else ""
            self.lanes[key] = Lane(key.kind, label + where, pod=pod)
        return self.lanes[key]

    def _lane_of(self, goal: Goal) -> Lane:
        if isinstance(goal, PodGoal):
            return self._lane(Key("pod", goal.pod), f"pod {goal.pod[1:-1]}", goal.pod)
        assert isinstance(goal, NodeVolumeGoal)
        if isinstance(goal, Unstage):
            key, label = Key("volume", goal.volume, goal.node), f"kubelet's view of {goal.volume}"
            return self._lane(key, label)
        return self._lane(Key("attachment", goal.volume, goal.node), f"{goal.volume} attachment")

    def _failed(self, time: int, attempt: FailedAttempt) -> None:
        if is_root := self._unseen_root in attempt.causes:
            self._unseen_root = None
        self._failing[attempt.goal] = attempt.what
        self._lane_of(attempt.goal).failures.append(Mark(time, attempt.what, is_root))

    def _reached(self, time: int, *goals: Goal) -> None:
        """The goals share a lane, and so share one mark."""
        if failed := [self._failing.pop(goal) for goal in goals if goal in self._failing]:
            self._lane_of(goals[0]).retries.append(Mark(time, failed[0]))

    def _status(self, time: int, uid: str, status: str) -> None:
        lane = self._lane_of(StartPod(uid))
        lane.become(time, "" if status == "Gone" else status, _status_tone(status))
        if status == "Running":
            self._reached(time, StartPod(uid))

    def _learn(self, key: Key, news: dict[str, object]) -> dict[str, object]:
        facts = self._facts.setdefault(key, {})
        facts |= news
        return facts

    def _volume(self, time: int, node: str, volume: str, **news: object) -> None:
        facts = self._learn(Key("volume", volume, node), news)
        lane, device = self._lane_of(Unstage(node, volume)), facts.get("device")
        if device == "mounted":
            # The kubelet counts the device as mounted even if the driver has no staging step.
            lane.become(time, "staged" if facts.get("stages") else "ready, with nothing to stage")
        elif device == "uncertain":
            lane.become(time, "uncertain", Tone.UNSURE)
        elif device == "forgotten" and facts.get("in_use"):
            lane.become(time, "forgotten, but marked in use", Tone.UNSURE)
        else:
            lane.become(time, "in use, not staged" if facts.get("in_use") else "", Tone.WAITING)

    def _attachment(self, time: int, node: str, volume: str, **news: object) -> None:
        facts = self._learn(Key("attachment", volume, node), news)
        lane, request = self._lane_of(Attach(node, volume)), facts.get("request")
        if not facts.get("attached"):
            lane.become(time, "attaching" if request == "attach" else "", Tone.WAITING)
        elif request == "detach":
            lane.become(time, "detaching", Tone.ENDING)
        else:
            lane.become(time, "attached")
        if "attached" in news:
            goal = Attach(node, volume) if news["attached"] else Detach(node, volume)
            self._reached(time, goal, SyncAttachment(node, volume))

    def _mount(self, time: int, mount: MountChange) -> None:
        words = ["mounted" if mount.health == "ok" else mount.health]
        if mount.layers > 1:
            words.append(f"{mount.layers} layers")
        if mount.references > 0:
            words.append(f"{mount.references} ref" + ("s" if mount.references > 1 else ""))
        tone = (
            Tone.BROKEN if mount.health != "ok" else Tone.HELD if mount.references else Tone.ACTIVE
        )
        key = Key("mount", mount.path, mount.node)
        lane = self._lane(key, _mount_label(mount), layout.pod_of(mount.path))
        lane.become(time, ", ".join(words) if mount.layers else "", tone, mount.references)


def _status_tone(status: str) -> Tone:
    if status == "Running":
        return Tone.ACTIVE
    if status in _WAITING or (status.startswith("Init:") and "/" in status):
        return Tone.WAITING
    return Tone.ENDING if status in _ENDING else Tone.BROKEN


def _mount_label(mount: MountChange) -> str:
    for home in (f"{FuseService.home}/", f"{JuiceFsService.home}/"):
        if mount.path.startswith(home):
            _, *inside = mount.path.removeprefix(home).split("/")
            return "/".join([mount.volume, *inside]) + " FUSE mount"
    match mount.path.removeprefix(f"{layout.KUBELET}/").split("/"):
        case ["pods", uid, "volumes", plugin, name, *inside]:
            inside = inside[1:] if plugin.endswith("~csi") else inside
            return f"{uid[1:-1]}: {'/'.join([name, *inside])} mount"
        case ["pods", uid, "volume-subpaths", _, *rest]:
            return f"{uid[1:-1]}: subPath {'/'.join(rest)}"
        case ["plugins", _, "gce-pd", "mounts", _]:
            return f"{mount.volume} device mount"
        case ["plugins", *rest] if "globalmount" in rest:
            inside = rest[rest.index("globalmount") + 1 :]
            return "/".join([mount.volume, *inside]) + " staging mount"
    return mount.path
