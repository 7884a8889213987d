"""Timers that can be cancelled, and the clocks of polling loops."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from volsim._engine.agenda import LAST_SLOT, SLOTS
from volsim_models.core.protocol import MINUTE, Purpose

if TYPE_CHECKING:
    from volsim._engine.actors import Actor

LONG_WAIT = 11 * MINUTE  # longer than any of upstream's own timeouts

TaskKey = tuple[str, str]  # actor and subject: a task and its later retries share one
DEADLINE, RETRY, POLL, REPEAT = Purpose.DEADLINE, Purpose.RETRY, Purpose.POLL, Purpose.REPEAT


class Timer:
    """While it is set, the engine counts it by its purpose."""

    __slots__ = ("_actor", "_is_long", "_purpose", "tasks")
    tasks: set[TaskKey]  # those that wait for it, if it is a poll or a retry

    def __init__(
        self, actor: "Actor", time: int, slot: int, callback: Callable[[], None], purpose: Purpose
    ) -> None:
        self._actor, self._purpose = actor, purpose
        if not actor.alive:
            return
        engine = actor.engine
        task = engine.task
        actor.timers.add(self)
        if purpose is DEADLINE:
            self._is_long = time - engine.now > LONG_WAIT
            engine.deadlines += 1
            engine.long_deadlines += self._is_long
        elif purpose is not REPEAT:
            self.tasks = {task}
            engine.waiting[task] = engine.waiting.get(task, 0) + 1
            if purpose is RETRY:
                engine.count_failed_attempt()
        engine.agenda[time * SLOTS + slot].append((time, actor, self, callback, task, engine.cause))

    def cancel(self) -> None:
        timers, engine = self._actor.timers, self._actor.engine
        if self not in timers:
            return
        timers.remove(self)
        if self._purpose is DEADLINE:
            engine.deadlines -= 1
            engine.long_deadlines -= self._is_long
        elif self._purpose is not REPEAT:
            waiting = engine.waiting
            for task in self.tasks:
                if waiting[task] == 1:
                    del waiting[task]
                else:
                    waiting[task] -= 1


class Clock:
    """A tick that is due counts as part of the work of the tasks that poked it."""

    __slots__ = ("_actor", "_due", "_engine", "_period", "_phase", "_poked", "_resume", "_slot")

    def __init__(self, actor: "Actor", period: int, first: int) -> None:
        self._actor, self._engine = actor, actor.engine
        self._period, self._phase = period, actor.engine.now + first
        self._slot = next(actor.engine.slots) % LAST_SLOT
        self._resume: Callable[[], None] | None = None  # of the task that waits for a tick
        self._due: Timer | None = None
        self._poked = False
        if actor.polling:
            self._poll()

    def poke(self) -> None:
        if due := self._due:
            task = self._engine.task
            if self._actor.alive and task not in due.tasks:
                due.tasks.add(task)
                waiting = self._engine.waiting
                waiting[task] = waiting.get(task, 0) + 1
        elif self._resume:
            self._due = Timer(self._actor, self._next(), self._slot, self._tick, POLL)
        else:
            self._poked = True

    def restart(self, period: int) -> None:
        self._period, self._phase = period, self._engine.now + period
        if due := self._due:
            due.cancel()
            self._due = None
            self.poke()
        if self._actor.polling:
            self._poll()

    def tick_after(self, moment: int) -> int:
        if moment < self._phase:
            return self._phase
        return moment + self._period - (moment - self._phase) % self._period

    def wait(self, resume: Callable[[], None]) -> None:
        self._resume = resume
        if self._poked:
            self._poked = False
            self.poke()

    def _next(self) -> int:
        now = self._engine.now
        slot_is_ahead = now * SLOTS + self._slot > self._engine.agenda.instant
        return self.tick_after(now - 1 if slot_is_ahead else now)

    def _tick(self) -> None:
        resume, self._resume, self._due = self._resume, None, None
        if resume:
            resume()

    def _poll(self) -> None:
        """Plain polling, which a test holds equal to skipping idle ticks."""
        phase = self._phase

        def tick() -> None:
            if phase == self._phase:
                self._poll()
                if self._due:
                    self._due.cancel()
                self._tick()

        Timer(self._actor, self._next(), self._slot, tick, REPEAT)
