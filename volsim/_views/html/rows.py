"""Defines the rows of the panels. The page's scripts know them by their names and fields."""

from typing import NamedTuple


class About(NamedTuple):
    """Names the pod and the volume that something concerns. Either may be empty."""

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
    """One thing in a component's desired and actual state. Empty means no entry."""

    about: About
    component: str
    node: str
    thing: str
    desired: str
    actual: str
    settled: bool


class Fact(NamedTuple):
    about: About
    component: str
    text: str
    opposite: str  # what to say once it is no longer so
    is_trouble: bool = False  # whether it says that a component is down
    why: str = ""  # why it changes, if that is a step of its own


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
    is_cause: bool  # whether a finding's chain names it
    is_copy_held: bool  # whether it is such a mount, and busy through one of its copies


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
