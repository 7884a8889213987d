"""The errors of a run that lie on no finding's chain of causes."""

import re
from typing import NamedTuple

from volsim._explain.findings import Finding
from volsim._sim.runs import Result
from volsim_models.core.errors import Causes, Goal
from volsim_models.core.records import Event, LogLine

_WRAPPING = re.compile(r'Operation for .*?\)\. Error: (?:"(.*)"|(.*))', re.DOTALL)


class Noise(NamedTuple):
    message: str  # of the first line like it
    times: int
    why: str


def noise(result: Result) -> list[Noise]:
    """One for each kind of root cause. An error that echoes or follows from a finding is none."""
    texts, goals = _links(result.findings)
    groups: dict[str, Noise] = {}
    for entry in result.trace:
        record = entry.record
        if isinstance(record, Event | LogLine) and record.causes:
            root = record.causes[-1]
            if root.text not in texts and root.waits_for not in goals:
                kind = root.text if root.kind in ("", "routine") else root.kind
                known = groups.get(kind) or Noise(_unwrapped(record.message), 0, root.text)
                groups[kind] = known._replace(times=known.times + 1)
    return list(groups.values())


def is_part_of(causes: Causes, findings: list[Finding]) -> bool:
    """Whether an error with these causes echoes one of the findings, or follows from it."""
    texts, goals = _links(findings)
    return causes[-1].text in texts or causes[-1].waits_for in goals


def _links(findings: list[Finding]) -> tuple[set[str], set[Goal]]:
    links = [cause for finding in findings for cause in finding.causes]
    return {cause.text for cause in links}, {each.waits_for for each in links if each.waits_for}


def _unwrapped(message: str) -> str:
    """An operation's error, without the back-off before it."""
    if not (found := _WRAPPING.fullmatch(message)):
        return message
    return found[2] or found[1].replace(r"\"", '"').replace(r"\n", "\n")
