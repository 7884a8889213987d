"""One run of a search, and as much of its result as the search needs."""

from collections import Counter
from typing import NamedTuple

from attrs import Factory, define

from volsim._engine.choices import Plan
from volsim._observe.coverage import EDGES, Edge
from volsim._scenario.scenario import Scenario
from volsim._search.schedule import RandomChooser, Schedule
from volsim._sim.result import Result
from volsim._sim.runs import run


class Outcome(NamedTuple):
    plan: Plan
    signatures: list[str]
    numbers: int  # how many numeric choices came up
    started: int
    calls: Counter[str]
    states: set[int]
    edges: set[Edge]
    lines: dict[str, Counter[int]]


def outcome_of(result: Result, numbers: int) -> Outcome:
    counts = numbers, result.started, result.calls
    return Outcome(result.plan, result.signatures, *counts, *result.coverage, result.lines)


def trial(scenario: Scenario, schedule: Schedule) -> Outcome:
    result = run(scenario, chooser := RandomChooser(schedule), recording=False)
    return outcome_of(result, chooser.numbers)


@define
class Tally:
    """What some runs have covered."""

    runs: int = 0
    started: int = 0  # the runs in which a pod came to run
    calls: Counter[str] = Factory(Counter)  # the runs in which each fix or driver was called
    states: set[int] = Factory(set)
    edges: set[Edge] = Factory(set)
    lines: set[tuple[str, int]] = Factory(set)  # of fixes and drivers, with their names

    @property
    def unreached(self) -> list[Edge]:
        return [edge for edge in EDGES if edge not in self.edges]

    def add(self, outcome: Outcome) -> None:
        started, calls = bool(outcome.started), Counter(outcome.calls.keys())
        lines = {(name, line) for name, counts in outcome.lines.items() for line in counts}
        self.merge(Tally(1, started, calls, outcome.states, outcome.edges, lines))

    def merge(self, other: "Tally") -> None:
        self.runs += other.runs
        self.started += other.started
        self.calls.update(other.calls)
        self.states |= other.states
        self.edges |= other.edges
        self.lines |= other.lines
