"""What the models put in a trace."""

from typing import NamedTuple, TypeAlias

from volsim_models.core.causes.base import Cause, Causes
from volsim_models.core.goals import Goal

# Something that happened, such as one of these. The engine adds when, and in which component.
Record: TypeAlias = object


class Transition(NamedTuple):
    """One thing has moved in its lifecycle."""

    lifecycle: str
    subject: tuple[str, ...]
    before: str
    event: str
    after: str


class OperationStarted(NamedTuple):
    """Comes just before the transition that starts a pending operation."""

    name: str
    subject: str
    is_remount: bool
    goal: Goal


class OperationSucceeded(NamedTuple):
    """A pending operation has ended well. One that fails gives a `FailedAttempt`."""

    name: str
    goal: Goal


class Event(NamedTuple):
    """A Kubernetes event."""

    object: str
    type: str
    reason: str
    message: str
    causes: Causes
    uid: str = ""  # of the object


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
    """A kubelet has died, and its memory with it."""

    node: str
    why: Cause
