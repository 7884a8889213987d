"""Runs the models' generators on SimPy's event queue, and decides when nothing more can change.

SimPy's time is milliseconds times `SLOTS`, plus a slot. Each clock has a slot of its own, and all
other timers share the last. So within one millisecond, loops tick first and always in the same
order, whether or not their idle ticks were skipped.
"""

from collections.abc import Callable, Hashable, Sequence
from itertools import count
from typing import Any, NamedTuple, Protocol

import simpy
from simpy.events import NORMAL

from volsim._engine.choices import Chooser, Departure, Label
from volsim_models.core.protocol import MINUTE, Pause, Purpose, Sleep, Spread, Steps, Until
from volsim_models.core.records import Record

SLOTS = 1 << 24
_LAST_SLOT = SLOTS - 1
FRUITLESS_ATTEMPTS = 2  # by every retrying task, before a state counts as final
LONG_WAIT = 11 * MINUTE  # longer than any of upstream's own timeouts
STANDSTILL = 40 * MINUTE
LOOKS_IN_A_ROUND = 16  # how often a digest is taken while each retrying task makes one attempt

_new_tuple = tuple.__new__  # three times as quick as a NamedTuple's own constructor
TaskKey = tuple[str, str]  # actor and subject: a task and its later retries share one
_DEADLINE, _RETRY, _POLL, _REPEAT = Purpose.DEADLINE, Purpose.RETRY, Purpose.POLL, Purpose.REPEAT


class Entry(NamedTuple):
    """One record in a trace."""

    time: int
    actor: str
    record: Record
    cause: int | None  # the index of the entry that led to this one


class Delay(NamedTuple):
    duration: int
    times: int | None  # None for every visit


class Observer(Protocol):
    """It is told of what the models record even when no trace is kept."""

    def recorded(self, actor: "Actor", record: Record) -> None: ...

    def stopped(self, actor: "Actor") -> None: ...


class Engine:
    def __init__(self, chooser: Chooser, recording: bool, polling: bool = False) -> None:
        self.env = simpy.Environment()
        self.chooser, self.recording, self.polling = chooser, recording, polling
        self.now = 0
        self.instant = 0  # SimPy's time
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

    def actor(self, name: str) -> "Actor":
        return Actor(self, name)

    def sites_visited(self) -> set[str]:
        return self.typical_sites | {site for _, _, site in self.visits}

    def run_until(self, done: Callable[[], bool], most_events: int) -> bool:
        """Runs events until `done`. False if the limit came first, or nothing was left to do."""
        step = self._stepper()
        while not done():
            if self.events >= most_events or not (self.deadlines or self.waiting):
                return False
            step()
        return True

    def settle(self, digest: Callable[[], Hashable], most_events: int, until: int) -> bool:
        """Run until only retries remain and they change nothing. False if a limit came first.

        Many slow retries may overlap so that one is always in flight, and retries may take the
        state round in a circle. The run is then over once no new state has come for longer than
        several rounds of the slowest take.
        """
        step, last, new_at, looked_at = self._stepper(), None, self.now, self.now
        seen: set[int] = set()
        while self.deadlines or self.waiting:
            is_due = not self.deadlines and self.new_attempts * LOOKS_IN_A_ROUND >= len(
                self.waiting
            )
            if self.new_attempts and (is_due or self.now - looked_at > LONG_WAIT):
                self.new_attempts, looked_at = 0, self.now
                state = hash((digest(), self.faults))  # a fault must play out too
                if state not in seen:
                    seen.add(state)
                    new_at = self.now
                if self.now - new_at >= STANDSTILL and not self.long_deadlines:
                    break
                if state != last:
                    last = state
                    self.attempts.clear()
                elif self._has_each_task_failed_again():
                    break
            if self.events >= most_events or self.now >= until:
                return False
            step()
        return True

    def _stepper(self) -> Callable[[], None]:
        """The function that runs the next event. With no listeners it is SimPy's own, for speed."""

        def step_and_tell() -> None:
            self.env.step()
            for listener in self.after_event:
                listener()

        return step_and_tell if self.after_event else self.env.step

    def _has_each_task_failed_again(self) -> bool:
        tried = (self.attempts.get(key, 0) >= FRUITLESS_ATTEMPTS for key in self.waiting)
        return not self.deadlines and all(tried)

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

    def label(self, actor: str, subject: str, site: str) -> Label:
        place = actor, subject, site
        self.visits[place] = occurrence = self.visits.get(place, 0) + 1
        return _new_tuple(Label, (actor, subject, site, occurrence))


class _Timer(simpy.Event):
    """A timeout that can be cancelled. Like SimPy's own, it skips Event.__init__ for speed."""

    __slots__ = ("_actor", "_callback", "_cause", "_instant", "_long", "_purpose", "_task", "_time")
    _ok = True
    tasks: dict[TaskKey, None]  # those that wait for it, if it is a poll or a retry

    def __init__(
        self, actor: "Actor", time: int, slot: int, callback: Callable[[], None], purpose: Purpose
    ) -> None:
        self._actor = actor
        if not actor.alive:
            return
        engine = actor.engine
        self._time, self._callback, self._purpose = time, callback, purpose
        self._task, self._cause = engine.task, engine.cause
        actor.timers[self] = None
        if purpose is _DEADLINE:
            engine.deadlines += 1
            self._long = time - engine.now > LONG_WAIT
            if self._long:
                engine.long_deadlines += 1
        elif purpose is not _REPEAT:
            task = engine.task
            self.tasks = {task: None}
            engine.waiting[task] = engine.waiting.get(task, 0) + 1
            if purpose is _RETRY:
                engine.attempts[task] = engine.attempts.get(task, 0) + 1
                engine.new_attempts += 1
                engine.failures.append(engine.now)
        self.callbacks = _ON_EXPIRY
        self._instant = time * SLOTS + slot
        engine.env.schedule(self, NORMAL, self._instant - engine.instant)

    def cancel(self) -> None:
        timers, engine = self._actor.timers, self._actor.engine
        if self not in timers:
            return
        del timers[self]
        if self._purpose is _DEADLINE:
            engine.deadlines -= 1
            engine.long_deadlines -= self._long
        elif self._purpose is not _REPEAT:
            waiting = engine.waiting
            for task in self.tasks:
                if waiting[task] == 1:
                    del waiting[task]
                else:
                    waiting[task] -= 1

    def fire(self) -> None:
        timers, engine = self._actor.timers, self._actor.engine
        engine.instant = self._instant
        if self in timers:
            if self._purpose is _DEADLINE and not self._long:  # the commonest case of `cancel`
                del timers[self]
                engine.deadlines -= 1
            else:
                self.cancel()
            engine.now, engine.task, engine.cause = self._time, self._task, self._cause
            engine.events += 1
            self._callback()


_ON_EXPIRY: Any = (_Timer.fire,)  # SimPy passes each callback its event


class _Clock:
    """A tick that is due counts as part of the work of the tasks that poked it."""

    __slots__ = ("_actor", "_due", "_period", "_phase", "_poked", "_slot", "_waiter")

    def __init__(self, actor: "Actor", period: int, first: int) -> None:
        self._actor, self._period, self._phase = actor, period, actor.engine.now + first
        self._slot = next(actor.engine.slots) % _LAST_SLOT
        self._waiter: _Task | None = None
        self._due: _Timer | None = None
        self._poked = False
        if actor.engine.polling:
            self._poll()

    def poke(self) -> None:
        if due := self._due:
            engine = self._actor.engine
            if due in self._actor.timers and (task := engine.task) not in due.tasks:
                due.tasks[task] = None
                engine.waiting[task] = engine.waiting.get(task, 0) + 1
        elif self._waiter:
            self._due = _Timer(self._actor, self._next(), self._slot, self._tick, _POLL)
        else:
            self._poked = True

    def restart(self, period: int) -> None:
        self._period, self._phase = period, self._actor.now + period
        if due := self._due:
            due.cancel()
            self._due = None
            self.poke()
        if self._actor.engine.polling:
            self._poll()

    def tick_after(self, moment: int) -> int:
        if moment < self._phase:
            return self._phase
        return moment + self._period - (moment - self._phase) % self._period

    def wait(self, task: "_Task") -> None:
        self._waiter = task
        if self._poked:
            self._poked = False
            self.poke()

    def _next(self) -> int:
        engine = self._actor.engine
        slot_is_ahead = engine.now * SLOTS + self._slot > engine.instant
        return self.tick_after(engine.now - 1 if slot_is_ahead else engine.now)

    def _tick(self) -> None:
        if self._due and self._actor.polling:
            self._due.cancel()
        task, self._waiter, self._due = self._waiter, None, None
        if task:
            task.resume()

    def _poll(self) -> None:
        """Plain polling, which a test holds equal to skipping idle ticks."""
        phase = self._phase

        def tick() -> None:
            if phase == self._phase:
                self._poll()
                self._tick()

        _Timer(self._actor, self._next(), self._slot, tick, _REPEAT)


class _Task:
    __slots__ = ("_actor", "_body", "_key", "_subject")

    def __init__(self, actor: "Actor", subject: str, body: Steps[None]) -> None:
        self._actor, self._subject, self._body = actor, subject, body
        self._key = actor.name, subject

    def resume(self, value: Any = None) -> None:
        actor, body = self._actor, self._body
        engine = actor.engine
        engine.task = self._key
        while actor.alive:
            try:
                wait = body.send(value)
            except StopIteration:
                return
            value = None
            if type(wait) is _Clock:
                wait.wait(self)
            elif isinstance(wait, Pause):
                site, spread, subject = wait
                subject = subject or self._subject
                if engine.at_pause:
                    engine.at_pause(actor, subject, site)
                delay = actor.choose(subject, site, spread)
                if not delay:
                    continue
                _Timer(actor, engine.now + delay, _LAST_SLOT, self.resume, _DEADLINE)
            elif isinstance(wait, Sleep):
                actor.after(wait.duration, self.resume, wait.purpose)
            else:
                assert isinstance(wait, Until)
                self._wait_for(wait)
            return

    def _wait_for(self, wait: Until) -> None:
        def fired() -> None:
            wait.signal.listeners.remove(fired)
            if timer:
                timer.cancel()
            self._actor.after(0, lambda: self.resume(True))

        def expired() -> None:
            wait.signal.listeners.remove(fired)
            self.resume(False)

        timer = None if wait.timeout is None else self._actor.after(wait.timeout, expired)
        wait.signal.listeners.append(fired)


class Actor:
    """The engine as one component sees it: `volsim_models.core.protocol.Actor`."""

    __slots__ = ("alive", "engine", "name", "polling", "recording", "timers")

    def __init__(self, engine: Engine, name: str) -> None:
        self.engine, self.name = engine, name
        self.recording, self.polling = engine.recording, engine.polling
        self.alive = True
        self.timers: dict[_Timer, None] = {}

    @property
    def now(self) -> int:
        return self.engine.now

    def spawn(self, name: str) -> "Actor":
        return Actor(self.engine, name)

    def stop(self) -> None:
        self.alive = False
        for timer in list(self.timers):
            timer.cancel()
        if self.engine.observer:
            self.engine.observer.stopped(self)

    def start(self, subject: str, body: Steps[None]) -> None:
        _Timer(self, self.engine.now, _LAST_SLOT, _Task(self, subject, body).resume, _DEADLINE)

    def start_at_once(self, subject: str, body: Steps[None]) -> None:
        """Starts a task from outside the simulation, before any other event that is due now."""
        _Task(self, subject, body).resume()

    def after(
        self, delay: int, callback: Callable[[], None], purpose: Purpose = _DEADLINE
    ) -> _Timer:
        return _Timer(self, self.engine.now + delay, _LAST_SLOT, callback, purpose)

    def clock(self, period: int, first: int) -> _Clock:
        return _Clock(self, period, first)

    def choose(self, subject: str, site: str, spread: Spread) -> int:
        engine = self.engine
        if engine.is_typical:
            engine.typical_sites.add(site)
            value = spread.typical
        else:
            place = self.name, subject, site  # this does as `Engine.label`, without the call
            engine.visits[place] = occurrence = engine.visits.get(place, 0) + 1
            label = _new_tuple(Label, (self.name, subject, site, occurrence))
            value = engine.chooser.number(label, spread)
            if value != spread.typical:
                engine.departures.append(Departure(engine.now, label, value, spread))
        if engine.delays and site in engine.delays and spread.kind == "delay":
            return max(value, engine.take_delay(site))
        return value

    def choose_fault(self, subject: str, site: str, kinds: Sequence[str]) -> str | None:
        engine = self.engine
        if engine.is_typical:
            engine.typical_sites.add(site)
            return None
        label = engine.label(self.name, subject, site)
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
