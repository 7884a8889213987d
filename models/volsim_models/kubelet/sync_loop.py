"""syncLoop is one goroutine, so while its housekeeping hangs, no pod's worker gets any news."""

from collections.abc import Callable
from functools import partial
from typing import ParamSpec

from volsim_models.api.component import Component
from volsim_models.core.causes.base import Causes
from volsim_models.core.causes.pods import SyncLoopHangs
from volsim_models.core.goals import Goal, RemovePodDirectory, StartPod, TerminatePod
from volsim_models.core.protocol import Steps
from volsim_models.linux.files import while_hung
from volsim_models.linux.inodes import Filesystem

P = ParamSpec("P")


class SyncLoop:
    def __init__(self, component: Component) -> None:
        self._component = component
        self._why_hung: Causes = ()
        self._unread: list[tuple[str, Callable[[], None]]] = []  # each with its pod's UID

    def handle(self, uid: str, handler: Callable[P, None], *news: P.args, **more: P.kwargs) -> None:
        """Hands on news of a pod: at once, or when the loop no longer hangs."""
        if self._why_hung:
            self._unread.append((uid, partial(handler, *news, **more)))
        else:
            handler(*news, **more)

    def hang_in(self, filesystem: Filesystem) -> Steps[None]:
        """Sleeps until the filesystem answers, and then handles the news that has come."""
        self._why_hung = (SyncLoopHangs(filesystem.volume).at(self._component.actor.now),)
        yield from while_hung(filesystem)
        unread, self._unread, self._why_hung = self._unread, [], ()
        for _, handler in unread:
            handler()

    def why_held_up(self, goal: Goal) -> Causes:
        """Gives the hang, if the goal needs unread news or a sweep that has not come."""
        match goal:
            case StartPod(pod) | TerminatePod(pod) if any(pod == uid for uid, _ in self._unread):
                return self._why_hung
            case RemovePodDirectory() if not self._component.waits.obstacles(goal):
                return self._why_hung
        return ()
