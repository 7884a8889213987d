"""Describes what each record says has just happened, and why."""

import re
from collections.abc import Sequence
from textwrap import shorten
from typing import NamedTuple

from volsim._engine.actors import Entry
from volsim._observe.ground_truth import (
    AttachmentChange,
    CallEnded,
    CallSent,
    HiddenMountsChange,
    InUseChange,
    MountChange,
    PodChange,
    RegistrationChange,
    RequestChange,
    StorageChange,
)
from volsim._observe.pods import StatusChange
from volsim._scenario.steps.control import AssertStep, NoteStep
from volsim._sim.script import Performed
from volsim._views.happenings import happening
from volsim._views.html.machines import identify
from volsim._views.html.mount_tree import about_path
from volsim._views.html.rows import About
from volsim._views.html.wait_graph import about_goal
from volsim._views.labels import PodLabels, component_label, outage_words, short_paths, uid_in
from volsim_models.core import lifecycles
from volsim_models.core.causes.base import Causes
from volsim_models.core.causes.drivers import DriverError
from volsim_models.core.goals import Goal
from volsim_models.core.records import (
    Event,
    FailedAttempt,
    KubeletStopped,
    LogLine,
    OperationStarted,
    OperationSucceeded,
    Record,
    Transition,
)
from volsim_models.csi.calls import Call
from volsim_models.csi.requests import Code, Method
from volsim_models.world.components import OutageChange, Part

# Of several things in one step, the most important makes its sentence.
LOG, MINOR, STATE, MAJOR, FAILURE, SCENARIO_STEP, DEPARTURE, CAUSE, BOUNDARY = range(9)

_OperationRecord = OperationStarted | OperationSucceeded | FailedAttempt
# The state panel has a row for the outage of each of these, whose change is described.
_IN_STATE_PANEL = (Part.NODE, Part.KUBELET, Part.NETWORK, Part.CONTROLLER_MANAGER, Part.ATTACHER)
_DETAILS = re.compile(r' for volume |: | ?[("]')
_REMOUNT = "a repeat of MountVolume"
_STATUSES = {
    "Pending": "it exists, but no kubelet has reported on it",
    "ContainerCreating": "its kubelet has it, and mounts its volumes before any container starts",
    "Running": "its kubelet has reported that its containers run",
    "Terminating": "it was deleted, and its object stays until its kubelet has cleaned up",
    "Completed": "its containers have exited with 0",
    "Error": "a container has exited with an error",
    "CrashLoopBackOff": "a container keeps failing, and the kubelet waits before each new try",
    "CreateContainerConfigError": "the kubelet could not prepare a container's mounts",
    "Gone": "its object was removed from the API server",
}
_CALLS = {
    Method.CREATE_VOLUME: "a claim has no volume, and its class names this driver",
    Method.CONTROLLER_EXPAND: "a claim asks for more than its volume has",
    Method.NODE_EXPAND: "the disk has grown, and its filesystem has not",
    Method.DELETE_VOLUME: "its claim has gone, and its reclaim policy is Delete",
    Method.CONTROLLER_PUBLISH: "a VolumeAttachment asks for it on {node}",
    Method.CONTROLLER_UNPUBLISH: "its VolumeAttachment for {node} is being deleted",
    Method.NODE_STAGE: "a volume is mounted once on {node} before any pod gets it",
    Method.NODE_PUBLISH: "each pod gets the volume in a directory of its own",
    Method.NODE_UNPUBLISH: "the kubelet no longer wants it for that pod",
    Method.NODE_UNSTAGE: "the kubelet knows of no pod on {node} that uses it",
}
_MARKS = {
    "attached": "the attach has succeeded",
    "attach failed": "an attach that failed may still have taken effect",
    "detached": "the detach has succeeded",
    "detach failed": "a detach that failed may have got part of the way",
    "found": "it has restarted, and cannot vouch for what it found",
    "mounted": "the volume's plugin reports success",
    "outcome unknown": "the call ended with no final answer, and may yet take effect",
    "failed for good": "it takes a final error to mean that nothing is mounted",
    "unmounted": "the volume's plugin has torn it down",
    "unmount failed": "an unmount that failed may have got part of the way",
}
_BINDS = {
    "prepared": ("prepares a target for", "a container is about to start with it"),
    "reused": ("reuses", "it finds a mount there already"),
    "bound": (
        "bind-mounts",
        "a bind mount pins the path, so that it cannot be swapped for a symlink",
    ),
    "clean-up failed": ("fails to clean up", "it cannot unmount or remove the target"),
    "cleaned": ("cleans up", "subPaths go before their volume is unmounted"),
}
_WORKERS = {
    "told to stop": "the pod was deleted or has ended, and its containers must stop first",
    "found stopped": "nothing of the pod runs",
    "containers stopped": "its containers have stopped, so its volumes may now go",
    "volumes gone": "its volumes are unmounted, so its object may now go",
}
_OPERATIONS = {
    "AttachVolume": "it wants the volume on a node, and does not know it to be there",
    "DetachVolume": "it has the volume on record for a node, and no longer wants it there",
    "VerifyControllerAttachedVolume": "a volume that needs attaching must be attached first",
    "MountVolume": "it wants the volume mounted for that pod, and does not know it to be",
    "UnmountVolume": "it has the volume on record for that pod, and no longer wants it",
    "UnmountDevice": "no pod has the volume mounted, or wants it",
    _REMOUNT: "each sync of a pod sets some volumes up again, which refreshes Secrets and the like",
}
_EVENTS = {
    "Pulled": "its volumes are mounted, so the kubelet goes on to start a container",
    "Created": "the runtime has made a container, and starts it next",
    "Killing": "the kubelet has asked the runtime to stop a container",
    "SandboxChanged": "its sandbox has died, so its containers are made again",
    "TaintManagerEviction": "it no longer tolerates a NoExecute taint on its node",
}


class Statement(NamedTuple):
    weight: int
    about: About
    what: str
    why: str = ""  # completes "because ..."
    causes: Causes = ()


class Narrator:
    """Describes the entries of one recorded run, by their indexes in its trace."""

    def __init__(self, trace: Sequence[Entry], labels: PodLabels) -> None:
        self._trace, self._labels = trace, labels
        self._remounts: set[Goal] = set()  # whose latest operation is one

    def about(self, index: int) -> About:
        """Returns what an entry concerns. This is much quicker than describing it."""
        labels, record = self._labels, self._trace[index].record
        match record:
            case Transition(lifecycle=lifecycles.OPERATION.name):
                return about_goal(self._operation_at(index, record).goal, labels)
            case Transition():
                return identify(record, labels)[0]
            case OperationStarted() | OperationSucceeded() | FailedAttempt():
                return about_goal(record.goal, labels)
            case MountChange():
                return about_path(record.path, labels, record.volume)
            case Event() | StatusChange() | PodChange():
                return About(labels.names.get(record.uid, ""))
            case LogLine():
                return About(labels.names.get(uid_in(record.message), ""))
            case (Call() as call) | CallSent(call) | CallEnded(call):
                return About(labels.names.get(uid_in(call.path), call.pod), call.volume)
        return About("", getattr(record, "volume", ""))

    def describe(self, index: int, about: About) -> Statement | None:
        _, actor, record, _ = self._trace[index]
        match record:
            case Transition(lifecycle=lifecycles.OPERATION.name):
                name = self._operation_name(self._operation_at(index, record))
                return _operation(_who(actor), record, name, about)
            case Transition():
                return _transition(record, about, identify(record, self._labels)[1])
        return _of_record(_who(actor), record, about, self._labels)

    def _operation_at(self, index: int, transition: Transition) -> _OperationRecord:
        """Finds the record just before an operation's start, or just after its end."""
        direction = -1 if transition.event == "started" else 1
        while not isinstance(record := self._trace[index].record, _OperationRecord):
            index += direction
        return record

    def _operation_name(self, record: _OperationRecord) -> str:
        if isinstance(record, OperationStarted) and record.is_remount:
            self._remounts.add(record.goal)
        elif isinstance(record, OperationStarted):
            self._remounts.discard(record.goal)
        name = record.what if isinstance(record, FailedAttempt) else record.name
        return _REMOUNT if record.goal in self._remounts else name


def _who(actor: str) -> str:
    kind, _, node = actor.partition("/")
    if kind == "kubelet":
        return f"the kubelet on {node}"
    return "the controller" if kind == "controller-manager" else f"the {kind}"


def _root_cause(causes: Causes, labels: PodLabels) -> str:
    """Returns the sentence of the last link, with its paths shortened."""
    return short_paths(causes[-1].worded(labels.names)) if causes else ""


def whose(about: About) -> str:
    return " of ".join(filter(None, (about.volume, about.pod and f"pod {about.pod}")))


def _of_record(who: str, record: Record, about: About, labels: PodLabels) -> Statement | None:
    match record:
        case Performed(step=NoteStep() as step):
            return Statement(SCENARIO_STEP, About(), str(step))
        case Performed(step=step) if step.acts or isinstance(step, AssertStep):
            return Statement(SCENARIO_STEP, About(), f"the scenario's next step is `{step}`")
        case StatusChange(_, _, status):
            pod = about.pod
            what = f"pod {pod} goes" if status == "Gone" else f"pod {pod} is now {status}"
            return Statement(MAJOR, about, what, _STATUSES.get(status, "its kubelet reports so"))
        case Call(method=method, node=node):
            what = f"the driver gets {method} for {whose(about)}"
            return Statement(MAJOR, about, what, _CALLS.get(method, "").format(node=node))
        case CallEnded(call):
            return _answer(call, about, labels)
        case AttachmentChange(node, volume, attached):
            what = f"disk {volume} is {'attached to' if attached else 'detached from'} {node}"
            return Statement(MAJOR, About("", volume), what, "the cloud has carried out a request")
        case RequestChange(node, volume, request):
            verb, why = {
                "attach": ("is created", "that is how the controller asks for an attach"),
                "detach": ("is deleted", "that is how the controller asks for a detach"),
                "": ("goes", "no finalizer holds it any longer"),
            }[request]
            what = f"the VolumeAttachment of {volume} on {node} {verb}"
            return Statement(MAJOR, About("", volume), what, why)
        case InUseChange(node, volume, True):
            why = "its kubelet must say so before it mounts, to keep the controller from detaching"
            return Statement(MAJOR, About("", volume), f"{node} reports {volume} in use", why)
        case InUseChange(node, volume, False):
            what = f"{node} stops reporting {volume} in use"
            return Statement(
                MAJOR,
                About("", volume),
                what,
                "its kubelet neither wants it nor knows of a mount, so it may be detached",
            )
        case HiddenMountsChange(node, volume, count) if count:
            what = f"the filesystem of {volume} is still in use on {node}, out of sight"
            why = "another namespace has it, or a process holds a mount that was detached lazily"
            return Statement(MINOR, About("", volume), what, why)
        case StorageChange(is_initial=False):
            return Statement(STATE, about, happening(record))
        case RegistrationChange(_, _, is_listed):
            why = f"the driver is {'' if is_listed else 'not '}registered with the kubelet there"
            return Statement(MAJOR, about, happening(record), why)
        case KubeletStopped(node):
            what = f"the kubelet on {node} stops, and loses its desired and actual state"
            return Statement(MAJOR, About(), what, "they live only in its memory")
        case OutageChange(component, is_down) if component.part not in _IN_STATE_PANEL:
            where = f" on {component.node}" if component.node else ""
            state = outage_words(component) if is_down else "back"
            return Statement(MAJOR, About(), f"the {component_label(component)}{where} is {state}")
        case FailedAttempt(what, _, causes):
            return Statement(
                FAILURE,
                about,
                f"{what} fails for {whose(about)}",
                _root_cause(causes, labels),
                causes,
            )
        case Event(subject, type, reason, message, causes):
            involved = f"pod/{about.pod}" if about.pod else subject
            what = f"{involved} gets the event {reason}"
            if causes:
                return Statement(STATE, about, what, _root_cause(causes, labels), causes)
            why = _EVENTS.get(reason, message.strip())
            return Statement(LOG if type == "Normal" else STATE, about, what, why)
        case LogLine(_, message, causes):
            gist = shorten(_DETAILS.split(message.lstrip('"'))[0], 70, placeholder=" …")
            return Statement(
                LOG, about, f'{who} logs "{gist}"', _root_cause(causes, labels), causes
            )
    return None


def _answer(call: Call, about: About, labels: PodLabels) -> Statement:
    asked = f"{call.method} for {whose(about)}"
    if call.code is None:
        return Statement(MAJOR, about, f"{asked} is cut off", "the driver has died")
    late = ", too late for its caller" if call.abandoned else ""
    what = f"the driver answers {asked} with {call.code}{late}"
    if call.code is Code.OK:
        return Statement(MAJOR if late else MINOR, about, what, "its work is done")
    why = _root_cause(call.causes, labels)
    if call.causes and isinstance(call.causes[-1], DriverError):
        done = "" if call.worked_at is None else ", though the work is done"
        why = f"a fault was injected{done}"
    return Statement(FAILURE, about, what, why, call.causes)


def _operation(who: str, record: Transition, name: str, about: About) -> Statement:
    subject = whose(about)
    if record.event == "succeeded":
        return Statement(
            MINOR, about, f"{name} succeeds for {subject}", "the next operation on it may now start"
        )
    if record.event == "failed":
        return Statement(MINOR, about, f"{name} backs off for {subject}", "it has failed")
    if record.before == "backing off":
        return Statement(
            STATE,
            about,
            f"{who} retries {name} for {subject}",
            "the wait after its last failure is over",
        )
    why = _OPERATIONS.get(name, "what it wants differs from what it has on record")
    return Statement(STATE, about, f"{who} starts {name} for {subject}", why)


def _transition(record: Transition, about: About, name: str) -> Statement:
    event, after = record.event, record.after
    match record.lifecycle:
        case lifecycles.ATTACHMENT.name:
            return Statement(
                MAJOR, about, f"the controller marks {name} {after}", _MARKS.get(event, "")
            )
        case lifecycles.DEVICE_MOUNT.name | lifecycles.POD_MOUNT.name:
            thing = whose(about) if about.pod else f"the device of {name}"
            what = f"the kubelet marks {thing} {after}"
            return Statement(MAJOR, about, what, _MARKS.get(event, ""))
        case lifecycles.SUBPATH_BIND.name:
            verb, why = _BINDS[event]
            what = f"the kubelet {verb} subPath {name.partition(': ')[2]} of pod {about.pod}"
            return Statement(MAJOR, about, what, why)
        case lifecycles.POD_WORKER.name:
            return Statement(
                MAJOR, about, f"the worker of pod {name} is now {after}", _WORKERS[event]
            )
        case lifecycles.HOLDER.name if event == "opened":
            what = f'process "{name}" takes hold'
            why = "it has opened a file there, or entered a namespace that has it"
            return Statement(MAJOR, about, f"{what} of a mount", why)
        case lifecycles.HOLDER.name:
            return Statement(
                MAJOR, about, f'process "{name}" lets go of its mounts', "it has exited"
            )
    return Statement(STATE, about, f"the {record.lifecycle} of {name} is now {after}", event)
