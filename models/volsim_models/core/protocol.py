"""How the models reach the engine: wait, start a task, choose and record.

Each goroutine is a generator. It yields one of four waits, and only there can others cut in:

- `Pause`: a named point that takes a typical time, which a search may stretch;
- `Sleep`: a fixed time;
- `Until`: a `Signal`, or a timeout;
- a `Clock`: the next tick of a polling loop on which there is something new to see.

Times are whole milliseconds, so that ticks line up exactly.
"""

from collections.abc import Callable, Generator, Iterable
from enum import Enum
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol, TypeAlias, TypeVar

if TYPE_CHECKING:
    from volsim_models.core.records import Record

T = TypeVar("T")
Now: TypeAlias = Callable[[], int]  # gives the simulated time

MILLISECOND = 1
SECOND = 1000 * MILLISECOND
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE


class Spread(NamedTuple):
    """The values that a numeric choice may take. A default run takes `typical`."""

    typical: int
    least: int
    most: int
    kind: Literal["delay", "timing", "order", "target", "outage"] = "delay"


GOROUTINE = Spread(0, 0, 3 * SECOND)
COMMAND = Spread(5, 5, 3 * SECOND)  # a program such as mount(8)
REQUEST = Spread(4, 4, 10 * SECOND)  # to the API server
WATCH = Spread(4, 4, 30 * SECOND)


def phase(typical: int, period: int) -> Spread:
    """When a loop first ticks."""
    return Spread(typical, 0, period - 1, "timing")


def lasting(typical: int) -> Spread:
    """How long a driver's work on a disk takes."""
    return Spread(typical, typical, max(3 * SECOND, 6 * typical))


class Purpose(Enum):
    """Why a timer is set, which decides whether a run may end before it fires."""

    DEADLINE = "something new happens when it fires, so the run goes on"
    RETRY = "an attempt has just failed, and will be made again"
    POLL = "the wait within or between attempts, which is no attempt itself"
    REPEAT = "it only repeats what an earlier deadline does"


class Signal:
    """Tells its listeners that something they read may have changed."""

    __slots__ = ("listeners",)

    def __init__(self) -> None:
        self.listeners: list[Callable[[], None]] = []

    def fire(self) -> None:
        if self.listeners:
            for listener in tuple(self.listeners):
                listener()


class Pause(NamedTuple):
    site: str
    spread: Spread = GOROUTINE
    subject: str = ""  # if not the task's own


class Sleep(NamedTuple):
    duration: int
    purpose: Purpose = Purpose.DEADLINE


class Until(NamedTuple):
    """Resumes with True when the signal fires, or with False after the timeout."""

    signal: Signal
    timeout: int | None = None


class Timer(Protocol):
    def cancel(self) -> None: ...


class Clock(Protocol):
    """The ticks of a polling loop. Ticks on which nothing has changed are skipped."""

    def poke(self) -> None:
        """Something that the loop reads has changed: do not skip the next tick."""

    def restart(self, period: int) -> None:
        """Count ticks from now, with a new period."""

    def tick_after(self, moment: int) -> int:
        """The time of the first tick after `moment`."""


Wait: TypeAlias = Pause | Sleep | Until | Clock
Steps: TypeAlias = Generator[Wait, Any, T]


class Actor(Protocol):
    """One life of one component. A choice's label is (actor, subject, site, occurrence)."""

    @property
    def name(self) -> str: ...

    @property
    def now(self) -> int: ...

    @property
    def recording(self) -> bool:
        """Whether `record` keeps anything. If not, building a record is wasted work."""

    @property
    def polling(self) -> bool:
        """Whether loops must look at everything on every tick, as upstream's do."""

    def spawn(self, name: str) -> "Actor":
        """Another component."""

    def stop(self) -> None:
        """End this component's tasks and timers wherever they stand."""

    def start(self, subject: str, body: Steps[None]) -> None:
        """Start a goroutine that works on `subject`."""

    def after(
        self, delay: int, callback: Callable[[], None], purpose: Purpose = Purpose.DEADLINE
    ) -> Timer:
        """Set a timer. Retries are counted for the task that is running."""

    def schedule(self, delay: int, callback: Callable[[], None]) -> None:
        """Set a deadline that need not be cancelled, which costs less than a timer."""

    def clock(self, period: int, first: int) -> Clock:
        """A clock that ticks `first` from now, then every `period`."""

    def choose(self, subject: str, site: str, spread: Spread) -> int: ...

    def choose_fault(self, subject: str, site: str, kinds: Iterable[str]) -> str | None:
        """Which of these kinds of fault strikes here, if any."""

    def allows_fault(self, kind: str) -> bool:
        """Whether a fault of this kind can strike in this run at all."""

    def record(self, record: "Record") -> None: ...


def whole_milliseconds(duration: object) -> int:
    """Checks a time that a user's fix has given."""
    if not isinstance(duration, int | float) or duration < 0 or duration != int(duration):
        raise TypeError(
            f"a time is a whole number of milliseconds from 0, and not {duration!r:.40}"
        )
    return int(duration)
