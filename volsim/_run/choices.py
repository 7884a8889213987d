"""Choices, their labels, and plans. A run is a function of a scenario and a plan."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from volsim_models.protocol import Spread


class Label(NamedTuple):
    """Names one choice, in a way that unrelated choices elsewhere do not shift."""

    actor: str
    subject: str
    site: str
    occurrence: int


# Milliseconds for a delay or a timing, a starting place for an order, or a kind of fault.
Plan = Mapping[Label, int | str]


class Deviation(NamedTuple):
    """A choice that was not the default."""

    time: int
    label: Label
    value: int | str
    spread: Spread | None  # None for a fault


class Chooser:
    """Follows a plan. Labels that the plan lacks take their defaults."""

    fault_kinds: Collection[str]  # those that it may choose

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self.fault_kinds = {value for value in plan.values() if isinstance(value, str)}

    def number(self, label: Label, spread: Spread) -> int:
        value = self._plan.get(label)
        return value if isinstance(value, int) else spread.typical

    def fault(self, label: Label, kinds: Sequence[str]) -> str | None:
        value = self._plan.get(label)
        return value if isinstance(value, str) and value in kinds else None
