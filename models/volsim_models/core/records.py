"""What the models put in a trace."""

from typing import NamedTuple

from volsim_models.core.errors import Causes, Goal


class Transition(NamedTuple):
    lifecycle: str
    subject: tuple[str, ...]
    before: str
    event: str
    after: str


class Event(NamedTuple):
    """A Kubernetes event."""

    object: str
    type: str
    reason: str
    message: str
    causes: Causes


class LogLine(NamedTuple):
    level: str  # klog's letter: I, W or E
    message: str
    causes: Causes


class FailedAttempt(NamedTuple):
    """An operation or a container start failed."""

    what: str
    goal: Goal
    causes: Causes


class KubeletStopped(NamedTuple):
    """It has died, and its memory with it."""

    node: str
