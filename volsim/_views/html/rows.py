"""What the panels hold. The page's scripts know these by their names and fields."""

from typing import NamedTuple


class About(NamedTuple):
    """The pod and the volume that something concerns, by name. Either may be empty."""

    pod: str = ""
    volume: str = ""


class PodRow(NamedTuple):
    about: About
    ready: str
    status: str
    restarts: int
    created: int
    node: str


class Belief(NamedTuple):
    """What one keeper wants of one thing, and what it takes to be so. Empty means no entry."""

    about: About
    keeper: str
    node: str
    thing: str
    desired: str
    actual: str
    settled: bool


class Fact(NamedTuple):
    about: About
    keeper: str
    text: str
    opposite: str  # what to say once it is no longer so
    is_trouble: bool = False  # whether it says that a component is down
    why: str = ""  # it changes, if that is a step of its own


class MountRow(NamedTuple):
    about: About
    node: str
    namespace: str  # empty for the host's
    depth: int
    path: str
    short: str
    source: str
    references: int
    peers: str
    holders: tuple[str, ...]
    health: str
    origin: str  # says who made it
    propagated: bool


class MachineRow(NamedTuple):
    about: About
    lifecycle: str
    name: str
    state: str
    before: str = ""
    event: str = ""


class Obstacle(NamedTuple):
    reasons: tuple[str, ...]
    target: str  # the goal that it waits for, if that is blocked too


class WaitRow(NamedTuple):
    about: About
    goal: str
    obstacles: tuple[Obstacle, ...]


Row = PodRow | Belief | Fact | MountRow | MachineRow | WaitRow
Key = tuple[str | int, ...]  # a panel's name, and then what orders its rows
Rows = dict[Key, Row]
