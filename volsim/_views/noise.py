"""The errors of a run that lie on no finding's chain of causes."""

import re
from typing import NamedTuple

from volsim._run.run import Result
from volsim_models.records import Event, LogLine

_WRAPPING = re.compile(r'^Operation for .*?\)\. Error: "?', re.DOTALL)


class Noise(NamedTuple):
    message: str  # of the first line like it
    times: int
    why: str


def noise(result: Result) -> list[Noise]:
    """One for each kind of root cause. An error that only echoes a finding is not noise."""
    relevant = {cause.text for finding in result.findings for cause in finding.causes}
    groups: dict[str, Noise] = {}
    for entry in result.trace:
        record = entry.record
        if isinstance(record, Event | LogLine) and record.causes:
            root = record.causes[-1]
            if root.text not in relevant:
                first = Noise(_WRAPPING.sub("", record.message), 0, root.text)
                known = groups.setdefault(root.kind or root.text, first)
                groups[root.kind or root.text] = known._replace(times=known.times + 1)
    return list(groups.values())
