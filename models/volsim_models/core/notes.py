"""Why things happened, written down at the moment, so that no explanation has to infer it.

Notes outlive the components that write them. They are kept with the trace off too, and nothing in
the model's behaviour depends on them.
"""

from collections.abc import Hashable
from typing import Generic, NamedTuple, TypeVar

from volsim_models.core.causes.base import Cause, Causes, stamped
from volsim_models.core.protocol import Now
from volsim_models.core.topics import NoteKey, Topic

K = TypeVar("K", bound=Hashable)


class Notes:
    """The latest note on each topic and resource."""

    def __init__(self, now: Now) -> None:
        self._now = now
        self._notes: dict[NoteKey, Causes] = {}

    def write(self, topic: Topic, owner: str, name: str, *causes: Cause) -> None:
        """Replaces the earlier note. With no causes, it only erases that."""
        if causes:
            *links, root = stamped(causes, self._now())
            self._notes[topic, owner, name] = *links, self.with_origin(root)
        else:
            self._notes.pop((topic, owner, name), None)

    def read(self, topic: Topic, owner: str, name: str) -> Causes:
        return self._notes.get((topic, owner, name), ())

    def with_origin(self, cause: Cause) -> Cause:
        """The cause, with what the notes now say has brought it about."""
        if cause.origin:
            return cause.after(self.with_origin(cause.origin))
        return cause.after(self.read(*cause.note)) if cause.note else cause


class Dropped(NamedTuple):
    time: int
    causes: Causes


class Tracking(Generic[K]):
    """The mounts or attachments that a component is going to undo, and why it dropped the others.

    One instance serves every life of the component.
    """

    def __init__(self, now: Now) -> None:
        self._now = now
        self._adopted: dict[K, None] = {}
        self._being_made: dict[K, None] = {}
        self._drops: dict[K, list[Dropped]] = {}
        self.lost: dict[K, Cause] = {}  # with a component's memory, and what stopped it

    def begin(self, key: K) -> None:
        """An operation that may make the resource has started."""
        self._being_made[key] = None

    def end(self, key: K) -> None:
        """That operation has ended."""
        self._being_made.pop(key, None)

    def adopt(self, key: K) -> None:
        """The resource is in the actual state, so earlier drops no longer matter."""
        self._adopted[key] = None
        self._drops.pop(key, None)
        self.lost.pop(key, None)

    def drop(self, key: K, *causes: Cause) -> None:
        """The resource has left the actual state, or has failed to enter it.

        A second note in the same instant is the more exact one, and replaces the first.
        """
        self._adopted.pop(key, None)
        self.lost.pop(key, None)
        now, drops = self._now(), self._drops.setdefault(key, [])
        if drops and drops[-1].time == now:
            drops.pop()
        drops.append(Dropped(now, stamped(causes, now)))

    def lose_memory(self, stop: Cause) -> None:
        """The component has stopped. Its next life adopts or drops each thing in `lost`."""
        self.lost |= dict.fromkeys((*self._adopted, *self._being_made), stop)
        self._adopted.clear()
        self._being_made.clear()

    def is_being_made(self, key: K) -> bool:
        return key in self._being_made

    def drop_that_left(self, key: K, made_at: int) -> Dropped | None:
        """The first drop since the resource was made, or else the last one before that."""
        drops = self._drops.get(key, [])
        later = (each for each in drops if each.time >= made_at)
        return next(later, self.last_drop(key))

    def drop_between(self, key: K, first: int, last: int) -> Dropped | None:
        drops = reversed(self._drops.get(key, []))
        return next((each for each in drops if first <= each.time < last), None)

    def last_drop(self, key: K) -> Dropped | None:
        return self._drops[key][-1] if key in self._drops else None
