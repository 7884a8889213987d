"""How much of a symptom one finding of one run explains."""

import errno
import os
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import NamedTuple

from volsim._explain.findings import Finding, Rule
from volsim._explain.noise import Chains
from volsim._observe.pods import StatusChange
from volsim._sim.result import Result
from volsim._tools.diagnose.errors import Error
from volsim._tools.diagnose.records import Form, Record
from volsim._tools.diagnose.simulated.wording import likeness
from volsim._tools.diagnose.symptom import Line, Stage, line_of
from volsim_models.core.causes.pods import AccessFails
from volsim_models.core.causes.symptoms import SlowToStart, SlowToTerminate, StuckTerminating
from volsim_models.core.causes.volume_manager import FoundMountSkipped
from volsim_models.core.records import Event, LogLine

SAME_ERROR = 0.9  # the likeness of one documented error in other words

# kubectl's STATUS differs between `get` and `describe`, and over a back-off.
_WAITING = ("pending", "containercreating", "podinitializing", "init:")
_FAILING = ("crashloopbackoff", "runcontainererror", "starterror", "error")


class Evidence(NamedTuple):
    explained: dict[Line, float]  # how alike the run's message is
    noise: dict[Line, str]  # why the run has it, though it is harmless


def evidence(
    errors: list[Error], statuses: list[Line], result: Result, finding: Finding | None
) -> Evidence:
    """Returns the lines of the symptom that the finding explains, and those that are noise."""
    own, other = dict.fromkeys(_seen_in_pod(finding) if finding else ()), {}
    this, every = Chains([finding] if finding else []), Chains(result.findings)
    # A restarted kubelet skips a mount that it cannot set up again, so those errors belong to that.
    is_skipped = finding is not None and finding.root().kind == FoundMountSkipped.kind
    for _, _, record, _ in result.trace:
        if isinstance(record, Event | LogLine) and record.causes:
            if this.explain(record.causes) or (is_skipped and _is_of_mount(record.message)):
                own[record.message] = None
            elif not every.explain(record.causes):
                other[record.message] = record.causes[-1].text
    found, shown = Evidence({}, {}), _statuses(result, finding) if finding else []
    for error in errors:
        alike = partial(_likeness, error)
        if best := max(map(alike, own), default=0):
            found.explained[error.line] = best
        elif other and alike(nearest := max(other, key=alike)):
            found.noise[error.line] = other[nearest]
    for line in statuses:
        if any(_is_like(line.status, each) for each in shown):
            found.explained[line] = 1
    return found


def _likeness(error: Error, message: str) -> float:
    """Scores how alike an error and a message of a run are; 0 if they cannot be the same.

    A documented error must match the message too, in the wording of any release.
    """
    worded, line = likeness(error.line.text, message), _as_line(message)
    if {error.line.stage, line.stage} == {Stage.MOUNT, Stage.UNMOUNT}:
        return 0
    if not error.match:  # the controller's operations fail in much the same words as the kubelet's
        is_of_kubelet = line.stage in (Stage.MOUNT, Stage.UNMOUNT)
        return 0 if error.line.stage is Stage.ATTACH and is_of_kubelet else worded
    if not any(each.search(line.plain) for each in error.match.entry.patterns):
        return 0
    stages = {error.line.stage, line.stage} - {Stage.APP, Stage.OTHER}
    return 0 if len(stages) > 1 and not worded else max(worded, SAME_ERROR)


@lru_cache(maxsize=4096)
def _as_line(message: str) -> Line:
    return line_of(Record(Form.TEXT, " ".join(message.split())))


def _is_of_mount(message: str) -> bool:
    return _as_line(message).stage is Stage.MOUNT


def _seen_in_pod(finding: Finding) -> Iterator[str]:
    """What a program in the pod would print."""
    if finding.property == Rule.NO_DETACH_UNDER_FILESYSTEM:
        yield f"/path: {os.strerror(errno.EIO)}"
    for cause in finding.causes:
        if isinstance(cause, AccessFails):
            yield f"/path: {os.strerror(getattr(errno, cause.errno))}"


def _statuses(result: Result, finding: Finding) -> list[str]:
    """What kubectl says of the pod while it is held up."""
    symptom = finding.causes[0]
    if isinstance(symptom, StuckTerminating | SlowToTerminate):
        return ["terminating"]
    if finding.property != Rule.PODS_START:
        return ["pending"] if isinstance(symptom, SlowToStart) else []
    changes = (each.record for each in result.trace if isinstance(each.record, StatusChange))
    words = [each.status.lower() for each in changes if each.uid == finding.pod()]
    return words[-1:] + [each for each in words[-3:] if each.startswith("createcontainer")]


def _is_like(seen: str, status: str) -> bool:
    status = status.removeprefix("init:") if "/" not in status else status
    groups = (group for group in (_WAITING, _FAILING) if seen.startswith(group))
    unstarted = seen == "pending" and status.startswith("createcontainer")
    return seen == status or unstarted or any(map(status.startswith, groups))
