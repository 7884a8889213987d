"""The queue of events. SimPy keeps the clock, and orders the instants at which something is due.

SimPy's time is milliseconds times `SLOTS`, plus a slot. Each clock has a slot of its own, and all
other timers share the last. So within one millisecond, loops tick first and always in the same
order, whether or not their idle ticks were skipped.
"""

from collections import deque
from typing import TypeVar

import simpy

SLOTS = 1 << 24
LAST_SLOT = SLOTS - 1

T = TypeVar("T")


class Agenda(dict[int, deque[T]]):
    """What is due at each instant, in the order in which it was added.

    All that is due at one instant shares one SimPy event. A large cluster has ten times as many
    timers as instants.
    """

    __slots__ = ("_env", "instant")

    def __init__(self) -> None:
        self._env = simpy.Environment()
        self.instant = 0
        self[0] = deque()

    def __missing__(self, instant: int) -> deque[T]:
        simpy.Timeout(self._env, instant - self.instant)
        due = self[instant] = deque()
        return due

    def advance(self) -> deque[T]:
        """Goes on to the next instant, and returns what is due then."""
        del self[self.instant]
        self._env.step()
        self.instant = self._env.now  # type: ignore[assignment]
        return self[self.instant]
