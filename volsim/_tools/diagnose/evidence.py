"""How much of a symptom one finding of one run explains."""

import errno
import os
from collections.abc import Iterator
from typing import NamedTuple

from volsim._explain.findings import Finding, Rule
from volsim._explain.noise import Chains
from volsim._observe.pods import StatusChange
from volsim._sim.result import Result
from volsim._tools.diagnose.symptom import Line
from volsim_models.core.causes.pods import AccessFails
from volsim_models.core.causes.symptoms import SlowToStart, SlowToTerminate, StuckTerminating
from volsim_models.core.records import Event, LogLine

# kubectl's STATUS differs between `get` and `describe`, and over a back-off.
_WAITING = ("pending", "containercreating", "podinitializing", "init:")
_FAILING = ("crashloopbackoff", "runcontainererror", "starterror", "error")


class Evidence(NamedTuple):
    explained: dict[Line, float]  # how alike the run's message is
    noise: dict[Line, str]  # why the run has it, though it is harmless


def evidence(lines: list[Line], result: Result, finding: Finding | None) -> Evidence:
    """With no finding, there is only noise."""
    own, other = dict.fromkeys(_seen_in_pod(finding) if finding else ()), {}
    this, every = Chains([finding] if finding else []), Chains(result.findings)
    for _, _, record, _ in result.trace:
        if isinstance(record, Event | LogLine) and record.causes:
            if this.explain(record.causes):
                own[record.message] = None
            elif not every.explain(record.causes):
                other[record.message] = record.causes[-1].text
    found, statuses = Evidence({}, {}), _statuses(result, finding) if finding else []
    for line in lines:
        if line.status and any(_is_like(line.status, each) for each in statuses):
            found.explained[line] = 1
        elif likeness := max(map(line.likeness, own), default=0):
            found.explained[line] = likeness
        elif other and line.likeness(nearest := max(other, key=line.likeness)):
            found.noise[line] = other[nearest]
    return found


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
