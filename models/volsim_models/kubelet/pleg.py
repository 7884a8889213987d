"""The pod lifecycle event generator: the kubelet learns of containers by listing them."""

from collections.abc import Callable

from volsim_models.core.loops import Loop
from volsim_models.core.protocol import SECOND, Actor, Sleep, Steps
from volsim_models.kubelet.runtime import NOTHING, Runtime, RuntimeStatus

RELIST_PERIOD = SECOND


class Pleg:
    def __init__(self, actor: Actor, runtime: Runtime, on_event: Callable[[str], None]) -> None:
        self._actor, self._runtime, self._on_event = actor, runtime, on_event
        self._cache = {uid: entry.status for uid, entry in runtime.pods.items()}
        self._loop = Loop(actor, "relist", RELIST_PERIOD, 200, runtime.pods.keys)
        runtime.subscribe(self._loop.mark)
        actor.start("relist", self._relist())

    def get_newer_than(self, uid: str, moment: int | None) -> Steps[RuntimeStatus]:
        """GetNewerThan: the pod's status from a relist made after that moment."""
        if moment is not None:
            wait = self._loop.clock.tick_after(moment) - self._actor.now
            if wait > 0:
                yield Sleep(wait)
        return self._cache.get(uid, NOTHING)

    def forget(self, uid: str) -> None:
        self._cache.pop(uid, None)

    def _relist(self) -> Steps[None]:
        """relist. A sandbox or a container that started or died is one event each."""
        while True:
            for uid in (yield from self._loop.next_pass()):
                old, new = self._cache.get(uid, NOTHING), self._runtime.get_pod_status(uid)
                if new is not NOTHING:
                    self._cache[uid] = new
                changed = [old.containers.get(name) != now for name, now in new.containers.items()]
                for _ in range(sum(changed) + (old.sandbox != new.sandbox)):
                    self._on_event(uid)
