"""The upstream reports that the shipped experiments reproduce, from their annotations."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import yaml

from volsim._scenario.reading.sources import experiments, read_file
from volsim_models.core.releases import BY_PR, Change

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


class Report(NamedTuple):
    experiment: str
    url: str
    fix: Change | None
    message: str  # that the cluster shows, if it shows any
    cause: str  # a kind that its chain has, if other bugs have its signature too


def report_of(name: str, path: Path) -> Report | None:
    notes = read_file(path)[0]["metadata"]["annotations"]
    if not (url := notes["volsim/upstream"].text("")):
        return None
    fixed_by = notes["volsim/fixed-by"].text("0")  # a pull request, or a change that has none
    fix = BY_PR.get(int(fixed_by)) if fixed_by.isdigit() else Change[fixed_by]
    return Report(name, url, fix, notes["volsim/message"].text(""), notes["volsim/cause"].text(""))


def reports_with(signature: str) -> list[Report]:
    """The reports whose experiments expect that signature."""
    found = [(name, path) for name, path in experiments().items() if signature in _expected(path)]
    return [report for each in found if (report := report_of(*each))]


@cache
def _expected(path: Path) -> list[str]:
    header = next(yaml.load_all(path.read_bytes(), _LOADER))
    expect = header["spec"].get("expect", {})
    return [each.get("signature") for each in (expect, expect.get("explore", {}))]
