"""Describes what each record says has just happened, and why."""

import re
from textwrap import shorten
from typing import NamedTuple

from attrs import frozen

from volsim._observe.ground_truth import (
    AttachmentChange,
    InUseChange,
    ReferencesChange,
    RequestChange,
)
from volsim._observe.pods import StatusChange
from volsim._scenario.steps.control import AssertStep, NoteStep
from volsim._sim.script import Performed
from volsim._views.html.machines import identify
from volsim._views.html.mount_tree import short_path
from volsim._views.html.rows import About
from volsim._views.html.wait_graph import describe
from volsim_models.core import lifecycles
from volsim_models.core.causes.base import Causes, name_in
from volsim_models.core.causes.drivers import DriverError
from volsim_models.core.records import (
    Event,
    FailedAttempt,
    KubeletStopped,
    LogLine,
    OperationStarted,
    Record,
    Transition,
)
from volsim_models.csi.calls import Call
from volsim_models.csi.requests import Code, Method

# Of several things in one step, the most important makes its sentence.
LOG, MINOR, STATE, MAJOR, FAILURE, SCENARIO_STEP, DEPARTURE, BOUNDARY = range(8)

_UID = re.compile(r"<[^<>\s]+>")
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


@frozen
class Answer(Record):
    """This stands for the end of a call, which has no record in the trace."""

    call: Call


class Narrator:
    def __init__(self) -> None:
        self._operations: dict[tuple[str, str], str] = {}  # the latest, by actor and subject

    def describe(self, actor: str, record: Record) -> Statement | None:
        if isinstance(record, OperationStarted):
            self._operations[actor, record.subject] = _REMOUNT if record.is_remount else record.name
            return None
        if isinstance(record, Transition) and record.lifecycle == lifecycles.OPERATION.name:
            key = actor, record.subject[0]
            return _operation(_who(actor), record, self._operations.get(key, "an operation"))
        return _of_record(_who(actor), record)


def _who(actor: str) -> str:
    kind, _, node = actor.partition("/")
    if kind == "kubelet":
        return f"the kubelet on {node}"
    return "the controller" if kind == "controller-manager" else f"the {kind}"


def root_cause(causes: Causes) -> str:
    """Returns the sentence of the last link, with its paths shortened."""
    return short_path(causes[-1].text) if causes else ""


def whose(about: About) -> str:
    return " of ".join(filter(None, (about.volume, about.pod and f"pod {about.pod}")))


def _of_record(who: str, record: Record) -> Statement | None:
    match record:
        case Performed(step=NoteStep() as step):
            return Statement(SCENARIO_STEP, About(), str(step))
        case Performed(step=step) if step.acts or isinstance(step, AssertStep):
            return Statement(SCENARIO_STEP, About(), f"the scenario's next step is `{step}`")
        case StatusChange(_, pod, status):
            what = f"pod {pod} goes" if status == "Gone" else f"pod {pod} is now {status}"
            return Statement(
                MAJOR, About(pod), what, _STATUSES.get(status, "its kubelet reports so")
            )
        case Call(method=method, node=node, pod=pod, volume=volume):
            what = f"the driver gets {method} for {whose(About(pod, volume))}"
            return Statement(MAJOR, About(pod, volume), what, _CALLS[method].format(node=node))
        case Answer(call):
            return _answer(call)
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
        case ReferencesChange(node, volume, count):
            what = f"the mounts that keep {volume} alive on {node} now number {count}"
            return Statement(MINOR, About("", volume), what)
        case KubeletStopped(node):
            what = f"the kubelet on {node} stops, and loses its desired and actual state"
            return Statement(MAJOR, About(), what, "they live only in its memory")
        case FailedAttempt(what, goal, causes):
            about = describe(goal)[0]
            return Statement(
                FAILURE, about, f"{what} fails for {whose(about)}", root_cause(causes), causes
            )
        case Transition():
            return _transition(record)
        case Event(subject, type, reason, message, causes):
            kind, _, name = subject.partition("/")
            what, about = f"{subject} gets the event {reason}", About(name if kind == "pod" else "")
            if causes:
                return Statement(STATE, about, what, root_cause(causes), causes)
            why = _EVENTS.get(reason, message.strip())
            return Statement(LOG if type == "Normal" else STATE, about, what, why)
        case LogLine(_, message, causes):
            uid = _UID.search(message)
            about = About(name_in(uid[0]) if uid else "")
            gist = shorten(_DETAILS.split(message.lstrip('"'))[0], 70, placeholder=" …")
            return Statement(LOG, about, f'{who} logs "{gist}"', root_cause(causes), causes)
    return None


def _answer(call: Call) -> Statement:
    about = About(call.pod, call.volume)
    asked = f"{call.method} for {whose(about)}"
    if call.code is None:
        return Statement(MAJOR, about, f"{asked} is cut off", "the driver has died")
    late = ", too late for its caller" if call.abandoned else ""
    what = f"the driver answers {asked} with {call.code}{late}"
    if call.code is Code.OK:
        return Statement(MAJOR if late else MINOR, about, what, "its work is done")
    why = root_cause(call.causes)
    if call.causes and isinstance(call.causes[-1], DriverError):
        done = "" if call.worked_at is None else ", though the work is done"
        why = f"a fault was injected{done}"
    return Statement(FAILURE, about, what, why, call.causes)


def _operation(who: str, record: Transition, name: str) -> Statement:
    subject = whose(about := identify(record)[0])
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


def _transition(record: Transition) -> Statement | None:
    (about, name), event, after = identify(record), record.event, record.after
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
    return None
