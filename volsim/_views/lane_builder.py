"""Fills lanes of states and marks from the records of a trace."""

from volsim._observe.ground_truth import (
    AttachmentChange,
    HiddenMountsChange,
    InUseChange,
    MountChange,
    RegistrationChange,
    RequestChange,
    StorageChange,
)
from volsim._observe.pods import StatusChange
from volsim._scenario.steps.nodes import OpenStep, UnshareStep
from volsim._sim.result import Result
from volsim._views.labels import (
    PodLabels,
    component_label,
    mount_label,
    outage_words,
    storage_label,
)
from volsim._views.lanes import KINDS, Key, Lane, Mark, Tone
from volsim_models.core import layout
from volsim_models.core.causes.base import Causes, Thing, names_of
from volsim_models.core.causes.claims import (
    DiskDeleted,
    DiskLeaks,
    VolumeNotReclaimed,
    VolumeStuckTerminating,
)
from volsim_models.core.causes.kernel import UnmountRefused
from volsim_models.core.causes.registration import NotInCsiNode, Unregistered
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
from volsim_models.csi.requests import Method
from volsim_models.linux.errno import Errno
from volsim_models.world.components import ComponentName, OutageChange, Part

# Symptoms that are about a PersistentVolume or its disk, and not about its use on a node.
_OFF_THE_NODES = (DiskLeaks, VolumeNotReclaimed, VolumeStuckTerminating)
_WAITING = ("Pending", "ContainerCreating", "PodInitializing")
_ENDING = ("Terminating", "Completed", "Succeeded", "ContainerStatusUnknown")


class LaneBuilder:
    """Builds lanes from a result's records, each of which is added with its place on the axis."""

    def __init__(self, result: Result, pods: PodLabels) -> None:
        self.last_change = 0
        self._lanes: dict[Key, Lane] = {}
        self._result, self._pods = result, pods
        self._facts: dict[Key, dict[str, object]] = {}
        self._failing: dict[Goal, str] = {}
        self._powered_off: set[str] = set()
        self._eventful: set[Key] = set()  # the claims, PVs and disks that did more than bind
        records = (entry.record for entry in result.trace)
        failures = (each for each in records if isinstance(each, FailedAttempt))
        self._refused = {key for each in failures if (key := self._busy_mount(each))}

    def finish(self, end: int, causes: Causes) -> list[Lane]:
        """Closes the spans, marks the chain's lanes, and returns those that have anything."""
        named = {kind: set(names_of(causes, thing)) for kind, thing in KINDS.items() if thing}
        nodes = {*names_of(causes, Thing.NODE), *map(self._pods.node, named["pod"])} - {""}
        for key, lane in self._lanes.items():
            lane.become(end)
            is_elsewhere = nodes and key.node and key.node not in nodes and key.kind != "holder"
            lane.is_cause = not is_elsewhere and key.name in named.get(key.kind, ())
        unlisted = (each for each in causes if isinstance(each, NotInCsiNode | Unregistered))
        csi_nodes = [_csi_node_key(each.node, each.driver) for each in unlisted]
        for key in self._outages_among(causes) + csi_nodes:
            if key in self._lanes:
                self._lanes[key].is_cause = True
        self._sort_out_storage(causes)
        return [lane for lane in self._lanes.values() if lane.spans or lane.failures]

    def _sort_out_storage(self, causes: Causes) -> None:
        """Marks the claims, PVs and disks of the chain, and drops any other that only got bound."""
        links = [each for cause in causes for each in cause.with_origins()]
        claims = {getattr(each, "claim", "") for each in links}
        volumes = {
            each.volume for each in links if isinstance(each, (*_OFF_THE_NODES, DiskDeleted))
        }
        for key, lane in list(self._lanes.items()):
            if key.kind in ("claim", "pv", "disk"):
                name = key.name.partition("/")[2]
                lane.is_cause = name in (claims if key.kind == "claim" else volumes)
                if not (lane.is_cause or key in self._eventful):
                    del self._lanes[key]
            elif key.kind == "volume" and causes and isinstance(causes[0], _OFF_THE_NODES):
                lane.is_cause = False

    def add(self, time: int, record: Record) -> None:
        match record:
            case StatusChange(uid, _, status):
                self._status(time, uid, status)
            case StorageChange():
                self._storage(time, record)
            case RegistrationChange(node, driver, is_listed):
                lane = self._lane(_csi_node_key(node, driver), f"{driver} in CSINode")
                lane.become(time, "" if is_listed else "not listed", Tone.DOWN)
            case MountChange():
                self._mount(time, record)
            case HiddenMountsChange(node, volume, count):
                lane = self._lane(Key("filesystem", volume, node), f"{volume} filesystem")
                lane.volume = volume
                lane.become(
                    time, "in use, though unmounted on the host" if count else "", Tone.HELD
                )
            case AttachmentChange(node, volume, attached):
                self._attachment(time, node, volume, attached=attached)
            case RequestChange(node, volume, request):
                self._attachment(time, node, volume, request=request)
            case InUseChange(node, volume, in_use):
                self._volume(time, node, volume, in_use=in_use)
            case OutageChange(component, is_down):
                self._outage(time, component, is_down)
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
                lane = self._lane(Key("holder", name, self._node_of(name)), f'process "{name}"')
                lane.become(time, "holding" if state == "holding" else "", Tone.HELD)
            case FailedAttempt():
                self._failed(time, record)
            case _:
                return
        self.last_change = time

    def _lane(self, key: Key, label: str, uid: str = "", volume: str = "") -> Lane:
        if key not in self._lanes:
            self._lanes[key] = Lane(key, label, self._pods.name(uid), volume)
        return self._lanes[key]

    def _lane_of(self, goal: Goal) -> Lane:
        if isinstance(goal, PodGoal):
            key = Key("pod", goal.pod, self._pods.node(goal.pod))
            return self._lane(key, f"pod {self._pods.label(goal.pod)}", goal.pod)
        if not isinstance(goal, NodeVolumeGoal):
            return self._lane(Key("other", ""), "other operations")
        node, volume = goal.node, goal.volume
        if isinstance(goal, Attach | Detach | SyncAttachment):
            return self._lane(Key("attachment", volume, node), f"{volume} attachment", "", volume)
        return self._lane(Key("volume", volume, node), f"kubelet's view of {volume}", "", volume)

    def _node_of(self, holder: str) -> str:
        """Finds the node of a holder, from the step or the fault that started it."""
        steps = [each.step for each in self._result.steps]
        steps += [step for strike in self._result.strikes for step in strike.steps]
        for step in steps:
            if isinstance(step, OpenStep | UnshareStep) and step.name == holder:
                pods = self._pods.named(step.pod) if isinstance(step, OpenStep) else []
                nodes = {step.node, *map(self._pods.node, pods)} - {""}
                return nodes.pop() if len(nodes) == 1 else ""
        return ""

    def _busy_mount(self, attempt: FailedAttempt) -> Key | None:
        """Returns the mount whose unmount gave EBUSY in this attempt, if one did."""
        goal = attempt.goal
        node = self._pods.node(goal.pod) if isinstance(goal, PodGoal) else getattr(goal, "node", "")
        for cause in attempt.causes:
            if isinstance(cause, UnmountRefused) and cause.errno == Errno.EBUSY.name:
                return Key("mount", cause.mount, node)
        return None

    def _outages_among(self, causes: Causes) -> list[Key]:
        """Returns the outages that began at the very moment of one of these causes."""
        times = {each.time for cause in causes for each in cause.with_origins()}
        nodes = names_of(causes, Thing.NODE)
        return [
            _outage_key(record.component)
            for time, _, record, _ in self._result.trace
            if time in times and isinstance(record, OutageChange) and record.is_down
            if not nodes or record.component.node in ("", *nodes)
        ]

    def _failed(self, time: int, attempt: FailedAttempt) -> None:
        self._failing[attempt.goal] = attempt.what
        self._lane_of(attempt.goal).failures.append(Mark(time, attempt.what))
        if (key := self._busy_mount(attempt)) and key in self._lanes:
            self._lanes[key].failures.append(Mark(time, "umount"))

    def _reached(self, time: int, *goals: Goal) -> None:
        """Marks a retry that worked. The goals share a lane, and so share one mark."""
        if failed := [self._failing.pop(goal) for goal in goals if goal in self._failing]:
            self._lane_of(goals[0]).retries.append(Mark(time, failed[0]))

    def _status(self, time: int, uid: str, status: str) -> None:
        lane = self._lane_of(StartPod(uid))
        lane.become(time, "" if status == "Gone" else status, _status_tone(status))
        if status == "Running":
            self._reached(time, StartPod(uid))

    def _storage(self, time: int, change: StorageChange) -> None:
        key, state = Key(change.kind, f"{change.namespace}/{change.name}"), change.state
        lane = self._lane(key, storage_label(change))
        lane.volume = change.volume or lane.volume
        was_bound = bool(lane.spans) and lane.spans[-1].text.startswith("Bound")
        if was_bound or not state.startswith(("Pending", "Available", "Bound", "exists")):
            self._eventful.add(key)
        lane.become(time, state, _storage_tone(state))

    def _outage(self, time: int, component: ComponentName, is_down: bool) -> None:
        if component.part is Part.NODE and is_down:
            self._powered_off.add(component.node)
        elif component.part is Part.NODE:
            self._powered_off.discard(component.node)
        elif is_down and component.node in self._powered_off:
            return  # the node's own lane says so
        lane = self._lane(_outage_key(component), component_label(component), "", component.volume)
        lane.become(time, outage_words(component) if is_down else "", Tone.DOWN)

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
        key = Key("mount", mount.path, mount.node)
        if not (lane := self._lanes.get(key)):
            label, uid = mount_label(mount, self._pods), layout.pod_of(mount.path)
            lane = self._lane(key, label, uid, mount.volume or layout.volume_above(mount.path))
        lane.become(time, *_mount_state(mount, is_refused=key in self._refused))
        counted = key._replace(kind="references")
        if mount.references and counted not in self._lanes:
            self._lanes[counted] = Lane(
                counted, f"references to {lane.label}", lane.pod, lane.volume
            )
        if counts := self._lanes.get(counted):
            text = str(mount.references) if mount.references else ""
            counts.become(time, text, Tone.ACTIVE, mount.references)


def _outage_key(component: ComponentName) -> Key:
    return Key("outage", str(component), component.node)


def _csi_node_key(node: str, driver: str) -> Key:
    return Key("outage", f"csinode/{driver}", node)


def _storage_tone(state: str) -> Tone:
    if state in ("Lost", "Failed") or state.endswith("Infeasible"):
        return Tone.BROKEN
    if state.startswith(("Bound", "exists")):
        return Tone.ACTIVE
    return Tone.ENDING if state in ("Terminating", "Released") else Tone.WAITING


def _status_tone(status: str) -> Tone:
    if status == "Running":
        return Tone.ACTIVE
    if status in _WAITING or (status.startswith("Init:") and "/" in status):
        return Tone.WAITING
    return Tone.ENDING if status in _ENDING else Tone.BROKEN


def _mount_state(mount: MountChange, is_refused: bool) -> tuple[str, Tone]:
    """Returns the text and the tone of a mount's span.

    A mount is held while a process holds it. One that `is_refused` an unmount with EBUSY at some
    time in the run is also held while it has any other reference.
    """
    if not mount.layers:
        return "", Tone.ACTIVE
    if mount.health != "ok":
        text, tone = mount.health, Tone.BROKEN
    elif mount.holders:
        text, tone = "held", Tone.HELD
    elif is_refused and mount.references:
        text, tone = "held by a mount inside it", Tone.HELD
    elif is_refused and mount.is_copy_held:
        text, tone = "held through a copy", Tone.HELD
    else:
        text, tone = "mounted", Tone.ACTIVE
    if mount.references:
        text += ", 1 reference" if mount.references == 1 else f", {mount.references} references"
    return (f"{text}, {mount.layers} layers" if mount.layers > 1 else text), tone
