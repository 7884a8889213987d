"""Runs a driver's background loop, which may never end, so that a run can still come to rest."""

from contextlib import suppress

from volsim_models.core.errors import Failure
from volsim_models.core.protocol import MINUTE, SECOND, Actor, Purpose, Sleep, Steps, Timer
from volsim_models.csi.drivers.plain import NodeService

PATIENCE = 10 * MINUTE + 30 * SECOND  # for which a run waits for the loop after a mount has changed


def start_background_loop(service: NodeService, actor: Actor) -> None:
    """Starts the service's `run` in that life of its plugin, if it has one."""
    if type(service).run is NodeService.run:
        return
    changed = service.host.kernel.mounts_changed
    waiting: Timer | None = None

    def keep_run_going() -> None:
        nonlocal waiting
        if waiting:
            waiting.cancel()
        waiting = actor.after(PATIENCE, lambda: None)

    changed.listeners.append(keep_run_going)
    actor.start("background", _without_deadlines(service.run()))


def _without_deadlines(loop: Steps[None]) -> Steps[None]:
    """Passes the loop's waits on, with each Sleep as one that a run need not wait for."""
    answer = None
    with suppress(StopIteration, Failure):
        while True:
            wait = loop.send(answer)
            answer = (
                yield wait._replace(purpose=Purpose.REPEAT) if isinstance(wait, Sleep) else wait
            )
