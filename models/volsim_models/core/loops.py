"""Polling loops that cost nothing while idle."""

from collections.abc import Callable, Iterable, Sequence
from typing import Generic

from volsim_models.core.protocol import Actor, Purpose, Signal, Spread, Steps, T, phase


class Loop(Generic[T]):
    """A loop that upstream runs over all of its keys every period.

    Here it visits, on the same ticks, only the keys that were marked since its last pass.
    """

    def __init__(
        self, actor: Actor, name: str, period: int, first: int, keys: Callable[[], Iterable[T]]
    ) -> None:
        self.clock = actor.clock(period, actor.choose(name, "phase", phase(first, period)))
        self._actor = actor
        self._all_keys = keys if actor.polling else None
        self._marked: set[T] = set()

    def mark(self, key: T) -> None:
        self._marked.add(key)
        self.clock.poke()

    def mark_all(self, keys: Iterable[T]) -> None:
        self._marked.update(keys)
        self.clock.poke()

    def retry(self, key: T) -> None:
        """The visit failed, and upstream's next pass would simply try again."""
        self._actor.after(0, lambda: self.mark(key), Purpose.RETRY)

    def next_pass(self) -> Steps[list[T]]:
        yield self.clock
        keys, self._marked = self._marked, set()
        if self._all_keys:
            keys.update(self._all_keys())
        return sorted(keys)  # type: ignore[type-var]


def map_order(actor: Actor, subject: str, site: str, items: list[T]) -> list[T]:
    """The order of a `range` over a small Go map: it starts anywhere, and wraps around."""
    if len(items) < 2:
        return items
    first = actor.choose(subject, site, Spread(0, 0, len(items) - 1, "order")) % len(items)
    return items[first:] + items[:first]


def poll(
    actor: Actor,
    period: int,
    condition: Callable[[], bool],
    reads: Sequence[Signal],
    timeout: int | None = None,
) -> Steps[bool]:
    """wait.PollImmediate. `reads` fire whenever the condition may have changed."""
    if condition():
        return True
    began = actor.now
    clock = actor.clock(period, period)
    alarm = actor.after(timeout - 1, clock.poke, Purpose.POLL) if timeout else None
    for signal in reads:
        signal.listeners.append(clock.poke)
    met = False
    while not met and not (timeout and actor.now - began >= timeout):
        yield clock
        met = condition()
    for signal in reads:
        signal.listeners.remove(clock.poke)
    if alarm:
        alarm.cancel()
    return met
