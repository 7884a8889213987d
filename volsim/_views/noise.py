"""The errors of a run that lie on no finding's chain of causes."""

import re
from typing import NamedTuple

from volsim._run.run import Result
from volsim_models.records import Event, LogLine

_WRAPPING = re.compile(r'Operation for .*?\)\. Error: (?:"(.*)"|(.*))', re.DOTALL)


class Noise(NamedTuple):
    message: str  # of the first line like it
    times: int
    why: str


def noise(result: Result) -> list[Noise]:
    """One for each kind of root cause. An error that echoes or follows from a finding is none."""
    links = [cause for finding in result.findings for cause in finding.causes]
    texts = {cause.text for cause in links}
    goals = {cause.waits_for for cause in links if cause.waits_for}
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


def _unwrapped(message: str) -> str:
    """An operation's error, without the back-off before it."""
    if not (found := _WRAPPING.fullmatch(message)):
        return message
    return found[2] or found[1].replace(r"\"", '"').replace(r"\n", "\n")
