"""Choices, their labels, and plans. A run is a function of a scenario and a plan."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple, Protocol

from volsim_models.core.protocol import Spread


class Label(NamedTuple):
    """Names one choice, in a way that unrelated choices elsewhere do not shift."""

    actor: str
    subject: str
    site: str
    occurrence: int


# Milliseconds for a delay or a timing, a starting place for an order, or a kind of fault.
Plan = Mapping[Label, int | str]


PARTICULARS = ("target", "outage")  # the choices that go with a fault that strikes the world


class Departure(NamedTuple):
    """A choice that was not the default."""

    time: int
    label: Label
    value: int | str
    spread: Spread | None  # None for a fault

    @property
    def kind(self) -> str:
        return self.spread.kind if self.spread else "fault"


class World(Protocol):
    """What a chooser may ask of the run that it steers."""

    @property
    def now(self) -> int: ...

    def particulars(self, kind: str) -> tuple[int, bool]:
        """How many targets a kind of fault has at this moment, and whether it lasts a while."""


class Chooser:
    """Follows a plan. Labels that the plan lacks take their defaults."""

    fault_kinds: Collection[str]  # those that it may choose
    world: World  # set when the run begins

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self.fault_kinds = {value for value in plan.values() if isinstance(value, str)}

    @property
    def is_typical(self) -> bool:
        """Whether it takes every default, so that it need not be asked."""
        return type(self) is Chooser and not self._plan

    def number(self, label: Label, spread: Spread) -> int:
        value = self._plan.get(label)
        return value if isinstance(value, int) else spread.typical

    def fault(self, label: Label, kinds: Iterable[str]) -> str | None:
        value = self._plan.get(label)
        return value if isinstance(value, str) and value in kinds else None


class Point(NamedTuple):
    """A choice that came up in a run."""

    time: int
    label: Label
    spread: Spread | None
    faults: dict[str, tuple[int, bool]]  # the kinds that could strike, with their particulars


def by_site(points: Iterable[Point]) -> list[list[Point]]:
    """Groups the points by their actor and site, in the order of the first visits."""
    sites: dict[tuple[str, str], list[Point]] = {}
    for point in points:
        sites.setdefault((point.label.actor, point.label.site), []).append(point)
    return list(sites.values())


class Survey(Chooser):
    """Follows a plan, and notes where another could have done otherwise."""

    def __init__(self, plan: Plan, fault_kinds: Collection[str] = ()) -> None:
        super().__init__(plan)
        self._wanted = fault_kinds
        self.fault_kinds = {*self.fault_kinds, *fault_kinds}
        self.points: list[Point] = []

    def number(self, label: Label, spread: Spread) -> int:
        self.points.append(Point(self.world.now, label, spread, {}))
        return super().number(label, spread)

    def fault(self, label: Label, kinds: Iterable[str]) -> str | None:
        kinds = list(kinds)
        faults = {kind: self.world.particulars(kind) for kind in kinds if kind in self._wanted}
        self.points.append(Point(self.world.now, label, None, faults))
        return super().fault(label, kinds)


def particular(strike: Label, which: str) -> Label:
    """The label of the `target` or the `outage` of the fault that strikes the world there."""
    return strike._replace(site=f"{strike.site.removesuffix('.strike')}.{which}")
