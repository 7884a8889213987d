"""Searches the orderings of an answer, so that one which is safe only by luck does not pass."""

from collections.abc import Iterator
from typing import NamedTuple

from attrs import evolve

from volsim._scenario.scenario import Scenario
from volsim._scenario.steps.control import SleepStep
from volsim._search.explore import Budget, explore
from volsim._search.nearby import look_nearby
from volsim._sim.result import Result
from volsim._sim.runs import quiet_run, recorded
from volsim._views.story import story
from volsim._views.terminal.progress import progress
from volsim._views.timeline import clock_time
from volsim_models.core.protocol import MINUTE, SECOND

GAPS = (SECOND, 30 * SECOND, 10 * MINUTE)  # that a person may leave between two steps


class Unsafe(NamedTuple):
    """An ordering in which the answer does harm."""

    when: str  # completes "the run is unsafe ..."
    result: Result
    signature: str
    events: list[str]  # how it comes about, if `when` does not say


def find_unsafe(answer: Scenario, start: Scenario, added: range, runs: int) -> Unsafe | None:
    """Tries pauses between the added steps, and then searches delays.

    `start` is the exercise without an answer. What it shows too is not the answer's fault.
    """
    for found in _candidates(evolve(answer, most_faults=0, fault_kinds=()), added, runs):
        if not look_nearby(start, found.result, found.signature):
            return found
    return None


def _candidates(answer: Scenario, added: range, runs: int) -> Iterator[Unsafe]:
    steps = answer.steps or ()
    for gap in GAPS:
        for index in added[1:]:
            paused = evolve(answer, steps=(*steps[:index], SleepStep(gap), *steps[index:]))
            result = quiet_run(paused, {})
            between = f"between `{steps[index - 1].verb}` and `{steps[index].verb}`"
            for signature in _unsafe_in(result):
                yield Unsafe(f"if {clock_time(gap)} pass {between}", result, signature, [])
    with progress() as report:
        search = explore(answer, Budget(runs, report=report))
    if search.interrupted:
        raise KeyboardInterrupt
    for signature, result in search.found.items():
        if signature in _unsafe_in(result):
            events = story(recorded(result), signature)
            lines = [f"at {clock_time(time)}, {text}" for time, text in events[:-1]]
            yield Unsafe("with other delays", result, signature, lines)


def _unsafe_in(result: Result) -> list[str]:
    return [finding.signature() for finding in result.findings if finding.verdict == "unsafe"]
