"""What blocked guards say that they wait for: the edges of the wait-for graph."""

from collections.abc import Callable, Sequence

from volsim_models.core.causes.base import Causes, stamped
from volsim_models.core.goals import Goal
from volsim_models.core.protocol import Now

Guard = Callable[[], Sequence[Causes]]


class Waits:
    """For each goal, what one component's guard says: a chain of causes for each obstacle."""

    def __init__(self, now: Now) -> None:
        self._now = now
        self._guards: dict[Goal, Guard] = {}
        self._failures: dict[Goal, Causes] = {}

    def block(self, goal: Goal, *obstacles: Causes) -> None:
        """Says what stands in the goal's way now."""
        self._guards[goal] = lambda: obstacles

    def fail(self, goal: Goal, causes: Causes) -> None:
        """Says why an attempt has just failed. A repeated failure keeps its first times."""
        if self._failures.get(goal) != causes:
            self._failures[goal] = stamped(causes, self._now())
        self.block(goal, self._failures[goal])

    def guard(self, goal: Goal, guard: Guard) -> None:
        """Gives a function to ask, for a guard whose reasons change while it waits."""
        self._guards[goal] = guard

    def clear(self, goal: Goal) -> None:
        self._guards.pop(goal, None)
        self._failures.pop(goal, None)

    def last_failure(self, goal: Goal) -> Causes:
        """Why the last attempt failed, unless one has succeeded since."""
        return self._failures.get(goal, ())

    def obstacles(self, goal: Goal) -> Sequence[Causes]:
        return self._guards[goal]() if goal in self._guards else ()
