"""Settings of Python's garbage collector. Its usual ones take a fifth of a run's time."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

THRESHOLD = 50_000  # new objects between two collections
IN_A_RUN = 500_000  # the same during a run, of whose objects most live to its end


def tune_collector() -> None:
    """Makes a process of volsim's own collect less often."""
    gc.set_threshold(THRESHOLD)


@contextmanager
def keeping_everything() -> Iterator[None]:
    """If many objects are made meanwhile, never looks at them. They should live to the exit."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if gc.get_count()[0] > THRESHOLD:
            gc.freeze()
        if was_enabled:
            gc.enable()


@contextmanager
def collecting_rarely() -> Iterator[None]:
    """Does the same for a while, so that a run's objects are looked at once, after it has ended."""
    usual = gc.get_threshold()
    gc.set_threshold(max(usual[0], IN_A_RUN) if usual[0] else 0)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
