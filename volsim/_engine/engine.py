"""Runs what is due, one event after another, and decides when nothing more can change."""

from collections.abc import Callable, Hashable
from itertools import count
from typing import NamedTuple, Protocol

from volsim._engine.actors import Actor, Entry
from volsim._engine.agenda import Agenda
from volsim._engine.choices import Chooser, Departure, Label
from volsim._engine.timers import LONG_WAIT, TaskKey, Timer
from volsim_models.core.protocol import MINUTE, Spread
from volsim_models.core.records import Record

FRUITLESS_ATTEMPTS = 2  # by every retrying task, before a state counts as final
STANDSTILL = 40 * MINUTE
LOOKS_IN_A_ROUND = 16  # how often a digest is taken while each retrying task makes one attempt

# A call that is due: its time, its actor, its timer if it can be cancelled, the function, and the
# task and the cause under which it was asked for.
Due = tuple[int, Actor, Timer | None, Callable[[], None], TaskKey, int | None]


class Delay(NamedTuple):
    duration: int
    times: int | None  # None for every visit


class Observer(Protocol):
    """It is told of what the models record even when no trace is kept."""

    def recorded(self, actor: Actor, record: Record) -> None: ...

    def stopped(self, actor: Actor) -> None: ...


class Engine:
    def __init__(self, chooser: Chooser, recording: bool, polling: bool = False) -> None:
        self.agenda: Agenda[Due] = Agenda()
        self.chooser, self.recording, self.polling = chooser, recording, polling
        self.now = 0
        self.events = self.faults = 0
        self.trace: list[Entry] = []
        self.departures: list[Departure] = []
        self.visits: dict[tuple[str, str, str], int] = {}
        # The typical run needs no labels, and notes only the sites that it comes to.
        self.is_typical = chooser.is_typical
        self.typical_sites: set[str] = set()
        self.slots = count()
        self.at_pause: Callable[[Actor, str, str], None] | None = None  # may make a fault strike
        self.delays: dict[str, Delay] = {}  # that steps have asked for, by site
        self.observer: Observer | None = None
        self.after_event: list[Callable[[], None]] = []  # called between events
        # Whose work is running, and the latest record in its chain of causes.
        self.task: TaskKey = ("", "")
        self.cause: int | None = None
        # The timers that are set, and each task's failed attempts since anything last changed.
        self.deadlines = self.long_deadlines = 0
        self.waiting: dict[TaskKey, int] = {}
        self.attempts: dict[TaskKey, int] = {}
        self.new_attempts = 0  # since the last digest
        self.failures: list[int] = []  # the time of each failed attempt in the whole run

    def actor(self, name: str) -> Actor:
        return Actor(self, name)

    def sites_visited(self) -> set[str]:
        return self.typical_sites | {site for _, _, site in self.visits}

    def run_until(self, done: Callable[[], bool], most_events: int) -> bool:
        """Runs events until `done`. False if the limit came first, or nothing was left to do."""
        agenda, listeners = self.agenda, self.after_event
        due = agenda[agenda.instant]
        while not done():
            if self.events >= most_events or not (self.deadlines or self.waiting):
                return False
            if not due:
                due = agenda.advance()
            time, actor, timer, callback, task, cause = due.popleft()
            if timer in actor.timers:
                timer.cancel()
            elif timer or not actor.alive:
                continue
            else:
                actor.scheduled -= 1
                self.deadlines -= 1
            self.now, self.task, self.cause = time, task, cause
            self.events += 1
            callback()
            for listener in listeners:
                listener()
        return True

    def settle(self, digest: Callable[[], Hashable], most_events: int, until: int) -> bool:
        """Runs until only retries remain and they change nothing. False if a limit came first."""
        rest = _Rest(self, digest)
        self.run_until(lambda: rest.has_come() or self.now >= until, most_events)
        return rest.is_final

    def count_failed_attempt(self) -> None:
        self.attempts[self.task] = self.attempts.get(self.task, 0) + 1
        self.new_attempts += 1
        self.failures.append(self.now)

    def choose(self, label: Label, spread: Spread) -> int:
        value = self.chooser.number(label, spread)
        if value != spread.typical:
            self.departures.append(Departure(self.now, label, value, spread))
        return value

    def take_delay(self, site: str) -> int:
        """Uses up one of the delays that a step has asked for at this site."""
        duration, times = self.delays[site]
        if times == 1:
            del self.delays[site]
        elif times:
            self.delays[site] = Delay(duration, times - 1)
        return duration


class _Rest:
    """Watches a run for the moment from which nothing more can change.

    Many slow retries may overlap so that one is always in flight, and retries may take the state
    round in a circle. The run is then over once no new state has come for longer than several
    rounds of the slowest take.
    """

    def __init__(self, engine: Engine, digest: Callable[[], Hashable]) -> None:
        self._engine, self._digest = engine, digest
        self._seen: set[int] = set()
        self._last: int | None = None
        self._new_at = self._looked_at = engine.now
        self.is_final = False

    def has_come(self) -> bool:
        engine = self._engine
        if not (engine.deadlines or engine.waiting):
            self.is_final = True
        elif engine.new_attempts and self._is_time_to_look():
            self.is_final = self._look()
        return self.is_final

    def _is_time_to_look(self) -> bool:
        engine = self._engine
        has_tried_enough = engine.new_attempts * LOOKS_IN_A_ROUND >= len(engine.waiting)
        is_overdue = engine.now - self._looked_at > LONG_WAIT
        return (has_tried_enough and not engine.deadlines) or is_overdue

    def _look(self) -> bool:
        """Takes a digest of the state, and says whether that state is the final one."""
        engine = self._engine
        engine.new_attempts, self._looked_at = 0, engine.now
        state = hash((self._digest(), engine.faults))  # a fault must play out too
        if state not in self._seen:
            self._seen.add(state)
            self._new_at = engine.now
        if engine.now - self._new_at >= STANDSTILL and not engine.long_deadlines:
            return True
        if state != self._last:
            self._last = state
            engine.attempts.clear()
            return False
        tried = (engine.attempts.get(key, 0) >= FRUITLESS_ATTEMPTS for key in engine.waiting)
        return not engine.deadlines and all(tried)
