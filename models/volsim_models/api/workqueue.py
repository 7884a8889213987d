"""client-go's rate-limited work queue."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from volsim_models.api.objects import Key
from volsim_models.core.errors import Failure
from volsim_models.core.protocol import MILLISECOND, SECOND, Actor, Purpose, Steps, Timer


class _Retry(NamedTuple):
    delay: int  # the back-off, which doubles with each failure
    due: int
    timer: Timer


class WorkQueue:
    """Syncs each key that is added, never two at once for one key, and again after a failure."""

    def __init__(
        self,
        actor: Actor,
        sync: Callable[[Key], Steps[None]],
        first_retry: int = 5 * MILLISECOND,
        longest_retry: int = 1000 * SECOND,
        subject: Callable[[Key], str] = lambda key: key[1],
        workers: int | None = None,
    ) -> None:
        self._actor, self._sync, self._subject = actor, sync, subject
        self._first_retry, self._longest_retry = first_retry, longest_retry
        self._again: dict[Key, bool] = {}  # the keys in hand, and whether each was added since
        self._workers = workers
        self._line: deque[Key] = deque()  # those of them that wait for a worker
        self._retries: dict[Key, _Retry] = {}

    def add(self, key: Key) -> None:
        if key not in self._again:
            if self._workers and len(self._again) >= self._workers:
                self._line.append(key)
            else:
                self._actor.start(self._subject(key), self._work(key))
        self._again[key] = True

    def _work(self, key: Key) -> Steps[None]:
        while self._again[key]:
            self._again[key] = False
            began = self._actor.now
            if last := self._retries.pop(key, None):
                last.timer.cancel()
            try:
                yield from self._sync(key)
            except Failure:
                self._add_rate_limited(key, last, began)
        del self._again[key]
        if self._line:
            following = self._line.popleft()
            self._actor.start(self._subject(following), self._work(following))

    def _add_rate_limited(self, key: Key, last: _Retry | None, began: int) -> None:
        """AddRateLimited. A key that was synced before its retry was due keeps that time."""
        now = self._actor.now
        delay = min(2 * last.delay if last else self._first_retry, self._longest_retry)
        wait = min(delay, max(0, last.due - now)) if last and last.due > began else delay
        timer = self._actor.after(wait, lambda: self.add(key), Purpose.RETRY)
        self._retries[key] = _Retry(delay, now + wait, timer)
