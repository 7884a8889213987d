"""The steps that wait, look or narrate."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from attrs import frozen

from volsim._scenario.reading.document import Value
from volsim._scenario.steps import arguments as types
from volsim._scenario.steps.base import Step, argument
from volsim_models.core.protocol import MINUTE
from volsim_models.csi.requests import Method

if TYPE_CHECKING:
    from volsim._scenario.steps.reader import StepReader


@frozen
class WaitStep(Step):
    """Wait until a pod has that STATUS or is Gone, or until a driver receives that call."""

    verb = "wait"
    example = "{pod: a, status: Running, timeout: 2m}"
    needs_one_of = ("pod", "status"), ("call",)
    acts = False
    pod: str = argument(types.POD, "")
    status: str = argument(types.STATUS, "")
    call: Method | None = argument(types.METHOD, None)
    timeout: int = argument(types.DURATION, 2 * MINUTE)
    uid: str = ""  # if it waits for that very pod, and not for the newest with the name

    def checked(self, reader: "StepReader", value: Value) -> Step:
        if self.call:
            value.only("call", "timeout")
            if self.call is Method.NODE_GET_INFO:
                value["call"].fail(f"{self.call} is not recorded, so nothing can wait for it")
        else:
            value["pod"].required()
            value["status"].required()
        return self


@frozen
class SleepStep(Step):
    """Let time pass. The duration is written as Go writes it."""

    verb = "sleep"
    example = "30s"
    short = "duration"
    acts = False
    duration: int = argument(types.DURATION)


@frozen
class CheckpointStep(Step):
    """Record the observable state under a name."""

    verb = "checkpoint"
    example = "before"
    short = "name"
    acts = False
    name: str = argument(types.TEXT)

    def checked(self, reader: "StepReader", value: Value) -> Step:
        if self.name in reader.checkpoints:
            value.fail(f'there is already a checkpoint called "{self.name}"')
        reader.checkpoints.add(self.name)
        return self


@frozen
class ParallelStep(Step):
    """Run several lists of steps, which race."""

    verb = "parallel"
    short = "branches"
    acts = False
    example = "[[delete: pod/a], [restart: kubelet/node-1]]"
    branches: tuple[tuple[Step, ...], ...] = argument(types.BRANCHES)


@frozen
class AssertStep(Step):
    """Check a pod's STATUS, that it can use a path, or that an event or a log line has a text."""

    verb = "assert"
    example = "{pod: a, status: Running}"
    needs_one_of = ("pod", "status"), ("pod", "canUse"), ("event",), ("log",)
    acts = False
    pod: str = argument(types.POD, "")
    status: str = argument(types.STATUS, "")
    can_use: str = argument(types.PATH, "", "canUse")
    event: str | None = argument(types.FREE_TEXT, None)
    log: str | None = argument(types.FREE_TEXT, None)

    def checked(self, reader: "StepReader", value: Value) -> Step:
        given = {key for key, item in value.mapping().items() if item}
        if given not in map(set, self.needs_one_of):
            value.fail("expected {pod, status}, {pod, canUse}, {event} or {log}")
        return self


@frozen
class NoteStep(Step):
    """Narrate, for the timeline."""

    verb = "note"
    example = "the backup begins"
    short = "text"
    text: str = argument(types.FREE_TEXT)

    def brief(self) -> str:
        return self.text

    def __str__(self) -> str:
        return self.text


def flattened(steps: Iterable[Step]) -> Iterator[Step]:
    """Yields each step, and after a `parallel` the steps of its branches."""
    for step in steps:
        yield step
        if isinstance(step, ParallelStep):
            for branch in step.branches:
                yield from flattened(branch)
