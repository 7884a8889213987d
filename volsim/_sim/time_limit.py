"""A limit on the wall clock that ends a run part-way, for clusters whose one run takes long."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_DEADLINE = ContextVar[float | None]("deadline", default=None)  # on the monotonic clock


class OutOfTime(BaseException):
    """The limit has passed. Like KeyboardInterrupt, it is no error that a fix could catch."""


@contextmanager
def time_limit(deadline: float | None) -> Iterator[None]:
    """Makes runs raise OutOfTime after the deadline. None lifts any limit."""
    token = _DEADLINE.set(deadline)
    try:
        yield
    finally:
        _DEADLINE.reset(token)


def seconds_left() -> float | None:
    """Returns None if there is no limit."""
    deadline = _DEADLINE.get()
    return None if deadline is None else max(0, deadline - time.monotonic())


def check_time() -> None:
    if seconds_left() == 0:
        raise OutOfTime
