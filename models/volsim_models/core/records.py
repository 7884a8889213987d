"""What the models put in a trace."""

from attrs import frozen

from volsim_models.core.causes.base import Cause, Causes
from volsim_models.core.goals import Goal


class Record:
    """Something that happened. The engine adds when, and in which component."""

    __slots__ = ()


@frozen
class Transition(Record):
    """One thing has moved in its lifecycle."""

    lifecycle: str
    subject: tuple[str, ...]
    before: str
    event: str
    after: str


@frozen
class OperationStarted(Record):
    """Comes just before the transition that starts a pending operation."""

    name: str
    subject: str
    is_remount: bool
    goal: Goal


@frozen
class OperationSucceeded(Record):
    """A pending operation has ended well. One that fails gives a `FailedAttempt`."""

    name: str
    goal: Goal


@frozen
class Event(Record):
    """A Kubernetes event."""

    object: str
    type: str
    reason: str
    message: str
    causes: Causes
    uid: str = ""  # of the object


@frozen
class LogLine(Record):
    level: str  # klog's letter: I, W or E
    message: str
    causes: Causes


@frozen
class FailedAttempt(Record):
    """An operation or a container start failed."""

    what: str
    goal: Goal
    causes: Causes


@frozen
class KubeletStopped(Record):
    """A kubelet has died, and its memory with it."""

    node: str
    why: Cause
