"""Departures as users see and write them, and their way to and from a plan."""

from collections.abc import Iterable, Sequence

from attrs import field, frozen

from volsim._engine import choices
from volsim._engine.choices import PARTICULARS, Label, particular
from volsim._observe.state import seconds
from volsim._search.schedule import Schedule


@frozen(repr=False)
class Departure:
    """A choice that differs from the typical run. The first four fields are its label."""

    actor: str
    subject: str
    site: str
    occurrence: int
    choice: int | str  # milliseconds, an index, or a kind of fault
    target: int = 0  # which of the things that a fault could strike
    outage: int | None = None  # for how many milliseconds, if not the usual second
    t: float | None = field(default=None, eq=False, kw_only=True)  # when it came up in a run

    def __repr__(self) -> str:
        values = [*map(repr, (self.actor, self.subject, self.site, self.occurrence, self.choice))]
        values += [f"{name}={getattr(self, name)}" for name in PARTICULARS if getattr(self, name)]
        return f"Departure({', '.join(values)})"


Ordering = tuple[Departure, ...]


def schedule_of(ordering: Iterable[Departure]) -> Schedule:
    """Gives the schedule that makes just these departures."""
    plan: dict[Label, int | str] = {}
    for each in ordering:
        label = Label(each.actor, each.subject, each.site, each.occurrence)
        plan[label] = each.choice
        for name in PARTICULARS:
            if value := getattr(each, name):
                plan[particular(label, name)] = value
    return Schedule(plan=plan)


def ordering_of(made: Sequence[choices.Departure]) -> Ordering:
    """Gives a run's departures. A fault with its target and its outage is one."""
    values = {each.label: each.value for each in made}

    def public(each: choices.Departure) -> Departure:
        target, outage = (values.get(particular(each.label, name)) for name in PARTICULARS)
        length = None if outage is None else int(outage)
        return Departure(*each.label, each.value, int(target or 0), length, t=seconds(each.time))

    return tuple(public(each) for each in made if each.kind not in PARTICULARS)
