"""A trace as lanes over time, which both the plot and the terminal draw."""

from enum import Enum
from typing import NamedTuple

from attrs import Factory, define, frozen

from volsim._run.census import StatusChange
from volsim._run.operator import Performed
from volsim._run.run import Result
from volsim._run.witness import (
    AttachmentChange,
    InUseChange,
    MountChange,
    ReferencesChange,
    RequestChange,
)
from volsim_models.errors import Goal
from volsim_models.lifecycles import DEVICE_MOUNT, HOLDER
from volsim_models.protocol import SECOND
from volsim_models.records import FailedAttempt, Transition
from volsim_models.storage import layout
from volsim_models.storage.calls import Call

KINDS = ("pod", "volume", "attachment", "mount", "references", "holder")  # in drawing order
_WAITING = ("Pending", "ContainerCreating", "PodInitializing")
_ENDING = ("Terminating", "Completed", "Succeeded", "ContainerStatusUnknown")
_PASSIVE_STEPS = ("wait", "sleep", "checkpoint", "assert", "parallel")


class Tone(Enum):
    """What sort of state a span is, which gives its colour. The value is the legend's word."""

    WAITING = "waiting"
    ACTIVE = "running, mounted or attached"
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


@define(eq=False)
class Lane:
    kind: str  # one of KINDS
    label: str
    spans: list[Span] = Factory(list)
    failures: list[Mark] = Factory(list)  # attempts that failed
    retries: list[Mark] = Factory(list)  # calls that worked after a failure
    is_cause: bool = False  # whether it lies on the worst finding's chain of causes

    def become(self, time: int, text: str = "", tone: Tone = Tone.ACTIVE, count: int = 0) -> None:
        """With no text, the lane is empty from here on. An open span ends at -1."""
        if self.spans and (last := self.spans[-1]).end < 0:
            if last[2:] == (text, tone, count):
                return
            self.spans[-1:] = [last._replace(end=time)] if time > last.start else []
        if text:
            self.spans.append(Span(time, -1, text, tone, count))


@frozen
class Timeline:
    """Times are milliseconds. Every text may come from the user's files."""

    title: str
    verdict: str
    lanes: list[Lane]
    steps: list[Mark]  # what the operator did, and the faults that a search added
    finding: Mark | None  # when the worst finding began, and its symptom
    causes: list[str]  # its chain, from the symptom to the root
    end: int

    def moments(self) -> list[int]:
        """Every time at which something is drawn to change, in order."""
        times = {0, self.end, *(mark.time for mark in self.steps)}
        times |= {self.finding.time} if self.finding else set()
        for lane in self.lanes:
            times |= {time for span in lane.spans for time in span[:2]}
            times |= {mark.time for mark in lane.failures + lane.retries}
        return sorted(times)


def clock_time(time: int) -> str:
    """Such as 0.25s, 16.1s or 6m20s."""
    if time < 100 * SECOND:
        return f"{round(time / SECOND, 2 if time < 10 * SECOND else 1):g}s"
    minutes, rest = divmod(round(time / SECOND), 60)
    return f"{minutes}m{rest:02}s" if minutes < 100 else f"{minutes // 60}h{minutes % 60:02}m"


def timeline(result: Result) -> Timeline:
    builder = _Builder()
    for time, _, record, _ in result.trace:
        builder.add(time, record)
    worst = result.findings[0] if result.findings else None
    for cause in worst.causes if worst else ():
        if lane := builder.lanes.get(cause.about):
            lane.is_cause = True
    lanes = [lane for lane in builder.lanes.values() if lane.spans or lane.failures]
    faults = [
        Mark(d.time, f"fault: {d.value} on {d.label.site.partition('.')[0]}")
        for d in result.deviations
        if not d.spread
    ]
    last = max([builder.last_change, worst.since if worst else 0])
    end = last + max(SECOND, last // 10)
    for lane in lanes:
        lane.become(end)
    return Timeline(
        title=f"{result.scenario.name} on Kubernetes {result.scenario.release.name}",
        verdict=result.verdict,
        lanes=sorted(lanes, key=lambda lane: KINDS.index(lane.kind)),
        steps=sorted(builder.steps + faults, key=lambda mark: mark.time),
        finding=Mark(worst.since, worst.causes[0].text) if worst else None,
        causes=[cause.text for cause in worst.causes] if worst else [],
        end=end,
    )


class _Builder:
    def __init__(self) -> None:
        self.lanes: dict[tuple[str, ...], Lane] = {}  # by what causes call them
        self.steps: list[Mark] = []
        self.last_change = 0
        self._facts: dict[tuple[str, str], dict[str, object]] = {}
        self._failing: set[Lane] = set()

    def add(self, time: int, record: object) -> None:
        match record:
            case StatusChange(uid, _, status):
                self._pod(uid).become(
                    time, "" if status == "Gone" else status, _status_tone(status)
                )
            case MountChange():
                self._mount(time, record)
            case ReferencesChange(_, volume, count):
                lane = self._lane("references", volume, f"references to {volume}")
                lane.become(time, str(count) if count else "", Tone.ACTIVE, count)
            case AttachmentChange(_, volume, attached):
                self._attachment(time, volume, attached=attached)
            case RequestChange(_, volume, request):
                self._attachment(time, volume, request=request)
            case InUseChange(_, volume, in_use):
                self._volume(time, volume, in_use=in_use)
            case Transition(DEVICE_MOUNT.name, (_, volume), _, _, state):
                self._volume(time, volume, device=state)
            case Transition(HOLDER.name, (name,), _, _, state):
                lane = self._lane("holder", name, f'process "{name}"')
                lane.become(time, "holding" if state == "holding" else "", Tone.HELD)
            case FailedAttempt(what, goal, _):
                self._failing.add(lane := self._lane_of(goal))
                lane.failures.append(Mark(time, what))
            case Call(code="OK") if (lane := self._called(record)) in self._failing:
                self._failing.remove(lane)
                lane.retries.append(Mark(time, record.method))
            case Performed(step) if step.verb not in _PASSIVE_STEPS:
                self.steps.append(Mark(time, step.brief()))
            case _:
                return
        self.last_change = time

    def _lane(self, kind: str, name: str, label: str) -> Lane:
        return self.lanes.setdefault((kind, name), Lane(kind, label))

    def _pod(self, uid: str) -> Lane:
        return self._lane("pod", uid, f"pod {uid[1:-1]}")

    def _lane_of(self, goal: Goal) -> Lane:
        if goal[0] in ("start", "set up", "tear down"):
            return self._pod(goal[1])
        if goal[0] == "unstage":
            return self._lane("volume", goal[-1], f"{goal[-1]} to the kubelet")
        return self._lane("attachment", goal[-1], f"{goal[-1]} attachment")

    def _called(self, call: Call) -> Lane:
        if call.pod:
            return self._pod(layout.pod_of(call.path))
        return self._lane_of(("unstage" if call.path else "attach", call.volume))

    def _volume(self, time: int, volume: str, **news: object) -> None:
        facts = self._facts.setdefault(("volume", volume), {})
        facts |= news
        lane, device = self._lane_of(("unstage", volume)), facts.get("device")
        if device in ("mounted", "uncertain"):
            lane.become(
                time,
                *(("staged", Tone.ACTIVE) if device == "mounted" else ("uncertain", Tone.UNSURE)),
            )
        else:
            lane.become(time, "marked in use" if facts.get("in_use") else "", Tone.WAITING)

    def _attachment(self, time: int, volume: str, **news: object) -> None:
        facts = self._facts.setdefault(("attachment", volume), {})
        facts |= news
        lane, request = self._lane_of(("attach", volume)), facts.get("request")
        if facts.get("attached"):
            lane.become(
                time,
                *(("detaching", Tone.ENDING) if request == "detach" else ("attached", Tone.ACTIVE)),
            )
        else:
            lane.become(time, "attaching" if request == "attach" else "", Tone.WAITING)

    def _mount(self, time: int, mount: MountChange) -> None:
        words = ["mounted" if mount.health == "ok" else mount.health]
        words += [f"{mount.layers} layers"] * (mount.layers > 1)
        words += [f"{mount.references} ref" + "s" * (mount.references > 1)] * (mount.references > 0)
        tone = (
            Tone.BROKEN if mount.health != "ok" else Tone.HELD if mount.references else Tone.ACTIVE
        )
        lane = self._lane("mount", mount.path, _mount_label(mount))
        lane.become(time, ", ".join(words) if mount.layers else "", tone, mount.references)


def _status_tone(status: str) -> Tone:
    if status == "Running":
        return Tone.ACTIVE
    if status in _WAITING or (status.startswith("Init:") and "/" in status):
        return Tone.WAITING
    return Tone.ENDING if status in _ENDING else Tone.BROKEN


def _mount_label(mount: MountChange) -> str:
    match mount.path.removeprefix(f"{layout.KUBELET}/").split("/"):
        case ["pods", uid, "volumes", plugin, name, *inside]:
            inside = inside[1:] if plugin.endswith("~csi") else inside
            return f"{uid[1:-1]}: " + "/".join([name, *inside])
        case ["pods", uid, "volume-subpaths", _, *rest]:
            return f"{uid[1:-1]}: subPath {'/'.join(rest)}"
        case ["plugins", *_, "globalmount"]:
            return f"{mount.volume} staging mount"
    return f"{mount.volume} FUSE mount" if mount.path.startswith("/var/lib/fuse/") else mount.path
