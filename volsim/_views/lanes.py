"""The lanes of a timeline, with their states and marks."""

from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple

from attrs import Factory, define

from volsim_models.core.causes.base import Thing

# The kinds of lane, in drawing order, each with what a cause calls the things on such a lane.
KINDS: dict[str, Thing | None] = {
    "outage": None,
    "delay": None,
    "pod": Thing.POD,
    "claim": None,
    "pv": None,
    "disk": None,
    "volume": Thing.VOLUME,
    "attachment": Thing.DISK,
    "mount": Thing.MOUNT,
    "references": None,  # each is drawn below its mount
    "filesystem": Thing.DISK,
    "holder": Thing.HOLDER,
    "other": None,
}
_ORDER = {kind: index for index, kind in enumerate(KINDS)}
OPEN = -1  # the end of a span that has not ended yet


class Tone(Enum):
    """A tone is a sort of state, and gives a span its colour. The value is the legend's word."""

    WAITING = "waiting"
    ACTIVE = "running, mounted, attached"
    HELD = "held busy"
    ENDING = "ending"
    UNSURE = "uncertain"
    BROKEN = "failing or dead"
    DOWN = "outage"
    DELAYED = "delay"


class Span(NamedTuple):
    start: int
    end: int
    text: str
    tone: Tone
    references: int = 0  # on a lane of references

    def looks_like(self, other: "Span") -> bool:
        return (self.text, self.tone, self.references) == (other.text, other.tone, other.references)


class Mark(NamedTuple):
    time: int
    text: str


class Key(NamedTuple):
    """A key names one lane, in a way that holds for two runs of one scenario."""

    kind: str  # one of KINDS
    name: str
    node: str = ""  # empty for what is on no node


@define(eq=False)
class Lane:
    key: Key
    label: str
    pod: str = ""  # the name of the pod that it belongs to, if any
    volume: str = ""
    spans: list[Span] = Factory(list)
    failures: list[Mark] = Factory(list)  # attempts that failed
    retries: list[Mark] = Factory(list)  # attempts that worked after a failure
    is_cause: bool = False  # whether it lies on the finding's chain of causes

    @property
    def kind(self) -> str:
        return self.key.kind

    @property
    def node(self) -> str:
        return self.key.node

    @property
    def names(self) -> tuple[str, ...]:
        """The words by which --lanes can choose this lane."""
        holder = self.key.name if self.kind == "holder" else ""
        return self.kind, self.node, self.pod, self.volume, holder

    @property
    def is_held(self) -> bool:
        return any(span.tone is Tone.HELD for span in self.spans)

    def become(self, time: int, text: str = "", tone: Tone = Tone.ACTIVE, count: int = 0) -> None:
        """Ends the open span and starts another. With no text, the lane goes empty."""
        new = Span(time, OPEN, text, tone, count)
        if self.spans and self.spans[-1].end == OPEN:
            if self.spans[-1].looks_like(new):
                return
            last = self.spans.pop()
            if time > last.start:
                self.spans.append(last._replace(end=time))
        if not text:
            return
        if self.spans and self.spans[-1].end == time and self.spans[-1].looks_like(new):
            new = self.spans.pop()._replace(end=OPEN)  # it was away for no time at all
        self.spans.append(new)


def spans_nodes(lanes: Iterable[Lane]) -> bool:
    """Says whether these lanes are on more than one node."""
    return len({lane.node for lane in lanes} - {""}) > 1


def without_idle_counts(lanes: list[Lane]) -> list[Lane]:
    """Leaves out the lane of references of each mount that is never held."""
    held = {lane.key._replace(kind="references") for lane in lanes if lane.is_held}
    return [lane for lane in lanes if lane.kind != "references" or lane.key in held]


def in_drawing_order(lanes: Iterable[Lane], nodes: list[str]) -> list[Lane]:
    """Sorts lanes by node and then by kind. Those that are on no node come first."""
    lanes = list(lanes)
    node_order = {node: index for index, node in enumerate(["", *nodes])}
    arrival = {lane.key: index for index, lane in enumerate(lanes)}

    def place(lane: Lane) -> tuple[int, str, int, int, int]:
        key = lane.key._replace(kind="mount") if lane.kind == "references" else lane.key
        node = node_order.get(key.node, len(node_order))
        return node, key.node, _ORDER[key.kind], arrival.get(key, 0), _ORDER[lane.kind]

    return sorted(lanes, key=place)
