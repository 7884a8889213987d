"""The engine as a component sees it, and the tasks that run the component's generators."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from volsim._engine.agenda import LAST_SLOT, SLOTS
from volsim._engine.choices import Departure, Label
from volsim._engine.timers import DEADLINE, LONG_WAIT, Clock, Timer
from volsim_models.core.protocol import Pause, Purpose, Signal, Sleep, Spread, Steps, Until
from volsim_models.core.records import Record

if TYPE_CHECKING:
    from volsim._engine.engine import Engine

_new_tuple = tuple.__new__  # three times as quick as a NamedTuple's own constructor


class Entry(NamedTuple):
    """One record in a trace."""

    time: int
    actor: str
    record: Record
    cause: int | None  # the index of the entry that led to this one


class Actor:
    """One life of one component: `volsim_models.core.protocol.Actor`."""

    __slots__ = ("alive", "engine", "name", "polling", "recording", "scheduled", "timers")

    def __init__(self, engine: "Engine", name: str) -> None:
        self.engine, self.name = engine, name
        self.recording, self.polling = engine.recording, engine.polling
        self.alive = True
        self.timers: set[Timer] = set()
        self.scheduled = 0  # how many calls are due that have no timer

    @property
    def now(self) -> int:
        return self.engine.now

    def spawn(self, name: str) -> "Actor":
        return Actor(self.engine, name)

    def stop(self) -> None:
        self.alive = False
        self.engine.deadlines -= self.scheduled
        self.scheduled = 0
        for timer in list(self.timers):
            timer.cancel()
        if self.engine.observer:
            self.engine.observer.stopped(self)

    def start(self, subject: str, body: Steps[None]) -> None:
        self.schedule(0, _Task(self, subject, body).resume)

    def start_at_once(self, subject: str, body: Steps[None]) -> None:
        """Starts a task from outside the simulation, before any other event that is due now."""
        _Task(self, subject, body).resume()

    def after(self, delay: int, callback: Callable[[], None], purpose: Purpose = DEADLINE) -> Timer:
        return Timer(self, self.engine.now + delay, LAST_SLOT, callback, purpose)

    def schedule(self, delay: int, callback: Callable[[], None]) -> None:
        if delay > LONG_WAIT:  # those are counted apart
            self.after(delay, callback)
        elif self.alive:
            engine = self.engine
            time = engine.now + delay
            self.scheduled += 1
            engine.deadlines += 1
            due = engine.agenda[time * SLOTS + LAST_SLOT]
            due.append((time, self, None, callback, engine.task, engine.cause))

    def clock(self, period: int, first: int) -> Clock:
        return Clock(self, period, first)

    def choose(self, subject: str, site: str, spread: Spread) -> int:
        engine = self.engine
        if engine.is_typical:
            engine.typical_sites.add(site)
            value = spread.typical
        else:
            value = engine.choose(self._label(subject, site), spread)
        if site in engine.delays and spread.kind == "delay":
            return max(value, engine.take_delay(site))
        return value

    def choose_fault(self, subject: str, site: str, kinds: Iterable[str]) -> str | None:
        engine = self.engine
        if engine.is_typical:
            engine.typical_sites.add(site)
            return None
        label = self._label(subject, site)
        if kind := engine.chooser.fault(label, kinds):
            engine.departures.append(Departure(engine.now, label, kind, None))
            engine.faults += 1
        return kind

    def allows_fault(self, kind: str) -> bool:
        return kind in self.engine.chooser.fault_kinds

    def record(self, record: Record) -> None:
        engine = self.engine
        if engine.observer:
            engine.observer.recorded(self, record)
        if self.recording:
            engine.trace.append(_new_tuple(Entry, (engine.now, self.name, record, engine.cause)))
            engine.cause = len(engine.trace) - 1

    def _label(self, subject: str, site: str) -> Label:
        visits, place = self.engine.visits, (self.name, subject, site)
        visits[place] = occurrence = visits.get(place, 0) + 1
        return _new_tuple(Label, (self.name, subject, site, occurrence))


class _Task:
    """One generator, and what it waits for."""

    __slots__ = ("_actor", "_body", "_key", "_signal", "_subject", "_timeout")
    _signal: Signal
    _timeout: Timer | None

    def __init__(self, actor: Actor, subject: str, body: Steps[None]) -> None:
        self._actor, self._subject, self._body = actor, subject, body
        self._key = actor.name, subject

    def resume(self, value: Any = None) -> None:
        actor = self._actor
        engine = actor.engine
        engine.task = self._key
        while actor.alive:
            try:
                wait = self._body.send(value)
            except StopIteration:
                return
            if isinstance(wait, Pause):
                subject = wait.subject or self._subject
                if engine.at_pause:
                    engine.at_pause(actor, subject, wait.site)
                if not (delay := actor.choose(subject, wait.site, wait.spread)):
                    value = None
                    continue
                actor.schedule(delay, self.resume)
            elif isinstance(wait, Clock):
                wait.wait(self.resume)
            elif isinstance(wait, Sleep):
                actor.after(wait.duration, self.resume, wait.purpose)
            else:
                assert isinstance(wait, Until)
                self._signal, timeout = wait
                self._timeout = None if timeout is None else actor.after(timeout, self._time_out)
                self._signal.listeners.append(self._wake)
            return

    def _wake(self) -> None:
        self._signal.listeners.remove(self._wake)
        if self._timeout:
            self._timeout.cancel()
        self._actor.schedule(0, partial(self.resume, True))

    def _time_out(self) -> None:
        self._signal.listeners.remove(self._wake)
        self.resume(False)
