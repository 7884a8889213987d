"""syncLoop is one goroutine, so while its housekeeping hangs, no pod's worker gets any news."""

from collections.abc import Callable

from volsim_models.api.component import Component
from volsim_models.core.causes.base import Causes
from volsim_models.core.causes.pods import SyncLoopHangs
from volsim_models.core.goals import Goal
from volsim_models.core.protocol import Steps
from volsim_models.linux.files import while_hung
from volsim_models.linux.inodes import Filesystem


class SyncLoop:
    def __init__(self, component: Component) -> None:
        self._component = component
        self.why_hung: Causes = ()
        self._unread: list[tuple[Goal, Callable[[], None]]] = []

    def postpone(self, goal: Goal, handle: Callable[[], None]) -> None:
        """Keeps a pod's news until the loop goes on. Until then, that goal waits for the loop."""
        self._unread.append((goal, handle))
        self._component.waits.block(goal, self.why_hung)

    def hang_in(self, filesystem: Filesystem) -> Steps[None]:
        """Sleeps until the filesystem answers, and then handles the news that has come."""
        self.why_hung = (SyncLoopHangs(filesystem.volume).at(self._component.actor.now),)
        yield from while_hung(filesystem)
        unread, self._unread, self.why_hung = self._unread, [], ()
        for goal, _ in unread:
            self._component.waits.clear(goal)
        for _, handle in unread:
            handle()
