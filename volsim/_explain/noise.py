"""The errors of a run that lie on no finding's chain of causes."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from volsim._engine.actors import Entry
from volsim._explain.findings import Finding
from volsim_models.core.causes.base import Cause, Causes, Routine
from volsim_models.core.records import Event, LogLine

_MESSAGES = Event, LogLine
_WRAPPING = re.compile(r'Operation for .*?\)\. Error: (?:"(.*)"|(.*))', re.DOTALL)


class Noise(NamedTuple):
    message: str  # of the first line like it
    times: int
    why: str


class Chains:
    """The links of some findings, for telling which errors belong to them."""

    def __init__(self, findings: Iterable[Finding]) -> None:
        links = [cause for finding in findings for cause in finding.causes]
        self._links = {each.after(None) for link in links for each in link.with_origins()}
        self._goals = {link.waits_for for link in links if link.waits_for}

    def __contains__(self, cause: Cause) -> bool:
        return cause.after(None) in self._links

    def explain(self, causes: Causes) -> bool:
        """Whether an error with these causes is part of a finding, or follows from one."""
        return causes[-1] in self or causes[-1].waits_for in self._goals


def noise(trace: Iterable[Entry], findings: Iterable[Finding]) -> list[Noise]:
    """One entry for each kind of root cause."""
    chains = Chains(findings)
    firsts: dict[object, Event | LogLine] = {}
    counts = Counter[object]()
    for entry in trace:
        record = entry.record
        if isinstance(record, _MESSAGES) and record.causes:
            if chains.explain(record.causes):
                continue
            root = record.causes[-1]
            kind = type(root) if isinstance(root, Routine) else root.kind
            firsts.setdefault(kind, record)
            counts[kind] += 1
    return [
        Noise(_unwrapped(first.message), counts[kind], first.causes[-1].text)
        for kind, first in firsts.items()
    ]


def _unwrapped(message: str) -> str:
    """An operation's error, without the back-off before it."""
    if not (found := _WRAPPING.fullmatch(message)):
        return message
    return found[2] or found[1].replace(r"\"", '"').replace(r"\n", "\n")
