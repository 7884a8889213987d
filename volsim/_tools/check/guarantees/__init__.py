"""Scenarios of what a cluster must go on doing, and refusing, whatever a fix is for.

A `note` states a guarantee. The `assert` steps after it test that, and so does a `checkpoint`, at
which the API must show what it does on the scenario's own release. That is the newest, unless it
names the first that has its guarantees. Each scenario is `ok` there, so the properties and the
costs are compared too.
"""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from attrs import evolve

from volsim._observe.effort import Progress
from volsim._observe.state import seconds
from volsim._scenario.fix_files import read_overrides
from volsim._scenario.scenario import load
from volsim._scenario.steps.control import AssertStep, CheckpointStep, NoteStep
from volsim._scenario.steps.files import WriteStep
from volsim._sim.result import Result
from volsim._sim.runs import quiet_run
from volsim._sim.script import Performed
from volsim._tools.check.comparison import Difference, broken
from volsim_models.api.expansion import quantity
from volsim_models.core.causes.base import name_in
from volsim_models.core.releases import MINORS
from volsim_models.csi.requests import Method
from volsim_models.linux.errno import SyscallError

# A container that keeps failing shows these in turn.
_FAILING = ("CrashLoopBackOff", "CreateContainerConfigError", "CreateContainerError", "Error")
_NOT_STARTED = ("ContainerCreating", "CreateContainerConfigError", "CreateContainerError")
_MADE = "made"
_TOLD_WHY = "an event says why a pod cannot start"
_CAN_TRY_TO_WRITE = "a container is running in time, with its volume in reach"


def guarantees() -> list[Path]:
    return sorted(Path(__file__).parent.glob("*.yaml"))


def broken_guarantees(path: Path, before: Result, after: Result) -> dict[str, Difference]:
    """Gives the first that holds only without the fix, since later ones may build on it.

    A release may lack a guarantee.
    """
    found: list[Difference] = []
    guarantee = ""
    for old, new in zip(before.steps, after.steps, strict=False):
        step = new.step
        if isinstance(step, NoteStep):
            if found:
                break
            guarantee = step.text
        elif isinstance(step, AssertStep) and new.error and not old.error:
            if not _is_refused_in_another_way(step, new.time, after):
                details = f"for pod {step.pod}, {new.error.message}"
                found.append(broken(guarantee, details, before, after, new.time, new))
        elif isinstance(step, WriteStep) and step.pod and new.error and not old.error:
            details = f"pod {step.pod} cannot write: {new.error.message}"
            lost = guarantee if isinstance(new.error, SyscallError) else _CAN_TRY_TO_WRITE
            found.append(broken(lost, details, before, after, new.time))
        elif isinstance(step, CheckpointStep):
            what = f'the test of "{guarantee}" now shows something else'
            for details in _wrong_at(path, step.name, before, after):
                found.append(Difference(what, details, before, after, new.time))
        for pod in _pods_not_started(new, after):
            if _has_warning(pod, old.time, before) and not _has_warning(pod, new.time, after):
                details = f"pod {pod} has no Warning event"
                found.append(broken(_TOLD_WHY, details, before, after, new.time))
    return {each.what: each for each in reversed(found)}


def _pods_not_started(performed: Performed, result: Result) -> list[str]:
    """Names those that a true assertion or a checkpoint shows waiting or failing."""
    step = performed.step
    if isinstance(step, CheckpointStep):
        pods = result.checkpoints[step.name]["pods"]
        return [name for name, pod in pods.items() if pod["status"] in _NOT_STARTED]
    if isinstance(step, AssertStep) and step.status in _NOT_STARTED and not performed.error:
        return [step.pod]
    return []


def _has_warning(pod: str, time: int, result: Result) -> bool:
    warned = result.effort.warned.items()
    return any(name_in(uid) == pod and at <= time for (uid, _), at in warned)


def _is_refused_in_another_way(step: AssertStep, time: int, result: Result) -> bool:
    """Says whether a pod that should wait has not started, though it has another status."""
    started = [
        name_in(each.subject)
        for each, span in result.effort.spans.items()
        if each.progress is Progress.POD_STARTS and span.ended <= time
    ]
    return step.status == "ContainerCreating" and step.pod not in started


def _wrong_at(path: Path, checkpoint: str, before: Result, after: Result) -> Iterator[str]:
    """What some later release shows otherwise is not guaranteed."""
    old, new = (_shown(each, checkpoint) for each in (before, after))
    if old != new and _has_guarantee(before, _reference(path), checkpoint):
        minors = (each for each in MINORS if each > before.scenario.release.minor)
        later = [_shown(_reference(path, f"1.{each}"), checkpoint) for each in minors]
        for what in (each for each in old | new if old.get(each) != new.get(each)):
            if all(each.get(what) == old.get(what) for each in later):
                yield _describe_change(what, old.get(what), new.get(what))


def _describe_change(what: str, old: str | None, new: str | None) -> str:
    if _MADE in (old, new):
        return f"{what} is {'now' if new else 'no longer'} {_MADE}"
    had, has = (set((each or "").split(", ")) for each in (old, new))
    if had & has:  # two lists
        changes = ("also has", has - had), ("lacks", had - has)
        told = (f"{verb} {', '.join(sorted(names))}" for verb, names in changes if names)
        return f"{what} {' and '.join(told)}"
    return f"{what} is {_or_absent(new)}, and without the fix {_or_absent(old)}"


def _or_absent(shown: str | None) -> str:
    return "absent" if shown is None else shown or "empty"


def _has_guarantee(result: Result, reference: Result, checkpoint: str) -> bool:
    """An earlier release than the first that has it may show the same, but by chance."""
    first = reference.scenario.release.minor
    is_late_enough = first == MINORS[-1] or result.scenario.release.minor >= first
    return is_late_enough and _shown(result, checkpoint) == _shown(reference, checkpoint)


@cache
def _reference(path: Path, kubernetes: str | None = None) -> Result:
    scenario = load([str(path)], read_overrides(kubernetes))
    return quiet_run(evolve(scenario, is_audited=True), {})


def _shown(result: Result, name: str) -> dict[str, str]:
    """Gives what the API shows at a checkpoint and which nodes have expanded, each by a phrase."""
    checkpoint = result.checkpoints[name]
    shown = {
        f"the status of pod {name}": "failing" if pod["status"] in _FAILING else pod["status"]
        for name, pod in checkpoint["pods"].items()
    }
    for (method, call), handover in result.handovers.items():
        if method == Method.NODE_EXPAND and seconds(handover.time) <= checkpoint["t"]:
            shown[f"{method}, {call},"] = _MADE
    for name, claim in checkpoint["claims"].items():
        for field in ("phase", "volume", "conditions", "resizeStatus"):
            shown[f"{field} of claim {name}"] = claim[field]
        shown[f"capacity of claim {name}"] = claim["capacity"] and quantity(claim["capacity"])
    for name, volume in checkpoint["volumes"].items():
        shown[f"phase of volume {name}"] = volume["phase"]
    shown["the list of disks"] = checkpoint["disks"]
    for name, node in checkpoint["nodes"].items():
        for field in ("volumesInUse", "volumesAttached"):
            shown[f"{field} of {name}"] = node[field]
    for each in checkpoint["attachments"]:
        state = "attached" if each["attached"] else "not attached"
        shown[f"the VolumeAttachment of {each['volume']} to {each['node']}"] = state
    return {
        what: ", ".join(v) if isinstance(v, list) else str(v or "") for what, v in shown.items()
    }
