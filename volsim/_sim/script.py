"""Performs a scenario's steps, one after another, as a shell script would."""

from collections.abc import Iterable
from typing import Any

from attrs import define

from volsim._engine.actors import Actor
from volsim._engine.engine import Delay
from volsim._observe import state
from volsim._properties.access import why_unusable
from volsim._scenario.steps.base import Step
from volsim._scenario.steps.control import (
    AssertStep,
    CheckpointStep,
    NoteStep,
    ParallelStep,
    SleepStep,
    WaitStep,
)
from volsim._scenario.steps.timing import DelayStep
from volsim._sim.context import FalseAssertionError, StepContext
from volsim._sim.default_steps import default_steps
from volsim._sim.executors import execute
from volsim._text import did_you_mean
from volsim_models.core.errors import Failure
from volsim_models.core.protocol import Pause, Signal, Sleep, Steps, Until
from volsim_models.core.records import Event, LogLine


@define(eq=False)
class Performed:
    """A step that has begun. Its error is filled in when it ends."""

    step: Step
    time: int
    error: Failure | None = None


class Script:
    """It executes the steps that wait or look itself, and hands the others to their executors."""

    def __init__(self, context: StepContext, actor: Actor) -> None:
        self._context, self._actor = context, actor
        self._pods = context.pods
        self.performed: list[Performed] = []
        self.checkpoints: dict[str, Any] = {}
        self.done = False
        self.trace_length = 0  # when the last step ended
        self._last_began = 0  # the last step outside a `parallel`
        actor.start("steps", self._perform_to_the_end(context.scenario.steps))

    def go_on(self, steps: tuple[Step, ...]) -> None:
        """Starts more steps, once the earlier ones are done."""
        self.done = False
        self._actor.start_at_once("steps", self._perform_to_the_end(steps))

    def fail_delays_never_met(self) -> None:
        """Marks each `delay` whose site the run has never come to, since it may be misspelt."""
        delays = [each for each in self.performed if isinstance(each.step, DelayStep)]
        sites = self._actor.engine.sites_visited() if delays else ()
        for each in delays:
            assert isinstance(each.step, DelayStep)
            hint = did_you_mean(each.step.site, sorted(sites))
            never = Failure(f'the run never comes to "{each.step.site}"{hint}')
            each.error = None if each.step.site in sites else never

    def _perform_to_the_end(self, steps: tuple[Step, ...] | None) -> Steps[None]:
        if steps is None:
            yield from default_steps(self._context, self._perform)
        else:
            self._last_began = yield from self._perform(steps, self._last_began)
        if self._actor.recording:
            self._checkpoint("end")
        self.done, self.trace_length = True, len(self._actor.engine.trace)

    def _perform(self, steps: Iterable[Step], previous: int = 0) -> Steps[int]:
        """`previous` is when the step before them began. Returns when the last of them did."""
        for step in steps:
            self.performed.append(performed := Performed(step, self._actor.now))
            self._actor.record(performed)
            try:
                yield from self._execute(self._context.resolved(step), previous)
            except Failure as error:
                performed.error = error
            previous = performed.time
        return previous

    def _execute(self, step: Step, previous: int) -> Steps[None]:
        match step:
            case WaitStep():
                yield from self._wait(step, previous)
            case SleepStep():
                yield Sleep(step.duration)
            case CheckpointStep():
                self._checkpoint(step.name)
            case ParallelStep():
                yield from self._parallel(step.branches)
            case AssertStep():
                self._assert(step)
            case DelayStep():
                self._actor.engine.delays[step.site] = Delay(step.duration, step.times)
            case NoteStep():
                pass
            case _:
                yield from execute(step, self._context) or ()

    def _wait(self, step: WaitStep, since: int) -> Steps[None]:
        pods, journal = self._pods, self._context.cluster.journal

        def called() -> bool:
            return any(each.method is step.call and each.arrived >= since for each in journal.calls)

        def reached() -> bool:
            if not step.uid:
                return pods.status(step.pod) == step.status
            life = pods.lives[step.uid]
            return life.gone is not None or (step.status == "Running" and life.started is not None)

        if step.call:
            yield from self._context.until(called, journal.arrived, step.timeout)
        else:
            yield from self._context.until(reached, pods.changed, step.timeout)

    def _checkpoint(self, name: str) -> None:
        if self._actor.recording or self._context.scenario.is_audited:
            self.checkpoints[name] = state.checkpoint(self._context.cluster, self._pods)

    def _parallel(self, branches: tuple[tuple[Step, ...], ...]) -> Steps[None]:
        unfinished, finished = len(branches), Signal()

        def branch(steps: tuple[Step, ...]) -> Steps[None]:
            nonlocal unfinished
            yield Pause("parallel")
            yield from self._perform(steps)
            unfinished -= 1
            finished.fire()

        for number, steps in enumerate(branches, 1):
            self._actor.start(f"branch {number}", branch(steps))
        while unfinished:
            yield Until(finished)

    def _assert(self, step: AssertStep) -> None:
        if step.status and (status := self._pods.status(step.pod)) != step.status:
            raise FalseAssertionError(f"it is {status or 'not there'}")
        if step.can_use:
            self._assert_usable(step.pod, step.can_use)
        if not self._actor.recording:  # then there is no log to look at
            return
        records = [entry.record for entry in self._actor.engine.trace]
        events = (f"{each.reason}: {each.message}" for each in records if isinstance(each, Event))
        if step.event is not None and not any(step.event in each for each in events):
            raise FalseAssertionError("no event has said that")
        lines = (f": {each.message}" for each in records if isinstance(each, LogLine))
        if step.log is not None and not any(step.log in each for each in lines):
            raise FalseAssertionError("no log line has said that")

    def _assert_usable(self, pod: str, path: str) -> None:
        try:
            _, running = self._context.container(pod, "")
        except Failure as error:
            raise FalseAssertionError(error.message) from None
        if unusable := why_unusable(self._context.cluster.cloud, running.processes[0], path):
            raise FalseAssertionError(unusable.message)
