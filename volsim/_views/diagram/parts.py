"""Defines what a sequence diagram is made of."""

from enum import Enum, IntEnum
from typing import NamedTuple

from attrs import define, frozen

from volsim._views.labels import program_of
from volsim_models.core.protocol import MINUTE, SECOND


class Participant(NamedTuple):
    """A participant is one column of the diagram. They sort from left to right."""

    side: int  # the control plane, the API server, the nodes, and last the ground truth
    node: str
    rank: int
    name: str

    def __str__(self) -> str:
        return f"{self.name} on {self.node}" if self.node else self.name


API_SERVER = Participant(1, "", 0, "API server")
GROUND_TRUTH = Participant(3, "", 0, "mounts and disks")
# Those that call each other stand side by side. Any other program has rank 1.
_RANKS = {"controller plugin": 0, "controller manager": 2, "kubelet": 0}


def participant_of(actor: str) -> Participant:
    name, node = program_of(actor)
    return Participant(2 if node else 0, node, _RANKS.get(name, 1), name)


class Position(NamedTuple):
    """A row's place in time, which also orders the rows of one millisecond."""

    time: int
    order: float  # an index in the trace, or a number between two


class Kind(Enum):
    CALL = "call"  # an arrow: a CSI call, or a write to the API server
    REPLY = "reply"  # a dashed arrow
    ERROR = "error"  # a reply other than OK
    NOTE = "note"  # a change in one participant
    OPERATION = "operation"  # the start of one
    FAILURE = "failure"
    OUTAGE = "outage"
    DELAY = "delay"  # the start or the end of one
    STEP = "step"  # this kind and those below it have no participant
    FAULT = "fault"
    ROOT_CAUSE = "root cause"
    FINDING = "finding"


class Detail(IntEnum):
    """Where there is too little room, rows of more detail are left out first."""

    ESSENTIAL = 0
    MAIN = 1
    USUAL = 3
    FINE = 5
    ROUTINE = 12


@define(eq=False)
class Row:
    """A row is one thing that happened. `pod` is a UID. Any of the three names may be empty."""

    position: Position
    kind: Kind
    text: str
    detail: Detail
    source: Participant | None = None
    target: Participant | None = None  # if it is an arrow
    pod: str = ""
    volume: str = ""
    node: str = ""
    partner: "Row | None" = None  # the row that it makes no sense without, such as a reply's call


class BarKind(Enum):
    WORK = "work"  # an operation or a call in progress
    DELAY = "delay"
    OUTAGE = "outage"


@define(eq=False)
class Bar:
    """A bar is something that lasts, on a participant's line. It is shown if its first row is."""

    kind: BarKind
    participant: Participant
    first: Row
    end: Position | None = None  # None if it never ends
    sender: Participant | None = None  # for a delay, if it is a message on its way


@frozen
class Diagram:
    """The sequence diagram of one run. Any text in it may come from the user's files."""

    title: str
    verdict: str
    participants: list[Participant]
    rows: list[Row]
    bars: list[Bar]
    causes: list[str]  # the finding's chain, from the symptom to the root
    cause_times: list[int | None]
    left_out: int  # how many more rows there were


def exact_time(time: int) -> str:
    """Formats a time to the millisecond, such as 16.194s or 6m12.364s."""
    minutes, rest = divmod(time, MINUTE)
    return f"{minutes}m{rest / SECOND:06.3f}s" if minutes else f"{rest / SECOND:.3f}s"
