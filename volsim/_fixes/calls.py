"""What the fixes and drivers of one run have executed."""

import sys
from collections import Counter
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from math import inf
from typing import NamedTuple

from attrs import Factory, define

from volsim._errors import InputError
from volsim_models.core.causes.symptoms import LimitReached, OverrideCalledWithoutEnd
from volsim_models.core.errors import RunawayError
from volsim_models.core.protocol import Now

MOST_CALLS = 300_000  # of one override in one run
MOST_TURNS = 100_000  # of a file's loops, while nothing else happens


class Override(NamedTuple):
    """One overriding method of a fix or a driver."""

    patch: str
    method: str


@define
class OverrideCalls:
    """The calls of overrides in one run, and the lines that they ran."""

    now: Now
    events: Callable[[], int]  # how many the engine has run
    lines: dict[str, Counter[int]]  # for each of the run's patches, by its name
    # For a replay without an override: after how many calls the model's own method takes over.
    limits: Mapping[Override, int] = Factory(dict)
    turns_left: float = inf  # of all the files' loops
    times: dict[Override, list[int]] = Factory(dict)
    last_line: tuple[str, int] | None = None  # with its file

    def admit(self, override: Override) -> bool:
        """Counts a call, unless the override is past its limit."""
        times = self.times.setdefault(override, [])
        if len(times) == self.limits.get(override):
            return False
        if len(times) == MOST_CALLS:
            raise RunawayError(OverrideCalledWithoutEnd(*override, MOST_CALLS))
        times.append(self.now())
        return True

    def count_turn(self) -> None:
        self.turns_left -= 1
        if self.turns_left < 0:
            raise RunawayError(LimitReached(self.events()))


CALLS: ContextVar[OverrideCalls] = ContextVar("calls")  # of the run at hand


class LineCounter:
    """Takes the reports of one instrumented file."""

    def __init__(self, name: str, file: str) -> None:
        self._name, self._file = name, file
        self._turns = 0
        self._turning_since: object = None

    def on_line(self, line: int) -> None:
        calls = CALLS.get(None)
        # The collector closes an earlier run's generators at any moment, and so runs `finally`.
        if calls and self._name in calls.lines and sys.exc_info()[0] is not GeneratorExit:
            calls.lines[self._name][line] += 1
            calls.last_line = self._file, abs(line)

    def on_loop(self, line: int) -> None:
        calls = CALLS.get(None)
        if (moment := calls and (calls.events, calls.events())) != self._turning_since:
            self._turning_since, self._turns = moment, 0
        self._turns += 1
        if calls:
            calls.count_turn()
        if self._turns > MOST_TURNS:
            raise InputError(
                f"{self._file}:{line}: this loop never ends, since nothing else runs until it "
                "waits; put `yield Sleep(SECOND)` in it"
            )
