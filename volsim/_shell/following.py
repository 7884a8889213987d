"""Lets time pass while a command reports on the cluster, as `kubectl get -w` does."""

from collections.abc import Callable

from volsim._scenario.steps.control import SleepStep
from volsim._shell.live import LiveRun
from volsim._shell.narration import stamp
from volsim._shell.shell import Shell


def follow(
    shell: Shell,
    limit: int,
    report: Callable[[], bool],
    is_done: Callable[[], bool] = lambda: False,
) -> int | None:
    """Calls `report` after each change to an API object, until `is_done` or for `limit`.

    `report` returns whether it printed anything. It looks at a copy of the cluster that runs
    ahead. Returns when it last printed, which the caller may then let time pass to.
    """
    session, present = shell.session, shell.run
    ahead = LiveRun(present.scenario)
    changes: list[object] = []
    last: int | None = None

    def look() -> None:
        nonlocal last
        if changes and not is_done() and report():
            last = ahead.now
        changes.clear()

    ahead.cluster.api.observers.append(lambda old, new: changes.append(new))
    ahead.simulation.after_event.append(look)
    session.run = ahead
    try:
        ahead.simulation.perform(SleepStep(limit))
    finally:
        session.run = present
    return last


def pass_time_to(shell: Shell, time: int) -> None:
    """Lets time pass until all that is due at that time has happened."""
    shell.perform([{"sleep": stamp(time + 1 - shell.run.now)}])
