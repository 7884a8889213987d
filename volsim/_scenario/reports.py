"""The upstream reports that the shipped experiments reproduce, from their annotations."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from volsim._scenario.reading.sources import experiments, read_file
from volsim_models.core.releases import BY_PR, Change


class Report(NamedTuple):
    experiment: str
    url: str
    fix: Change | None
    message: str  # that the cluster shows, if it shows any


def report_of(name: str, path: Path) -> Report | None:
    notes = read_file(path)[0]["metadata"]["annotations"]
    if not (url := notes["volsim/upstream"].text("")):
        return None
    fix = BY_PR.get(int(notes["volsim/fixed-by"].text("0")))
    return Report(name, url, fix, notes["volsim/message"].text(""))


@cache
def reports_with(signature: str) -> list[Report]:
    expecting = f"signature: {signature}}}".encode()  # far quicker than parsing them all
    found = [(name, path) for name, path in experiments().items() if expecting in path.read_bytes()]
    return [report for each in found if (report := report_of(*each))]
