"""Plans that disturb a run at chosen places: where the fix is at work, or at each site in turn."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import NamedTuple

from volsim._engine.choices import Label, Plan, Point, by_site, particular
from volsim._sim.faults import OUTAGES

NEAR = 16  # choices, from a moment on
FAULT_SHARE, DELAY_SHARE = 0.7, 0.5
SINGLE_FAILURES = ("api-error", "syscall-error")
RESTARTS = {"kubelet": "restart-kubelet", "controller-manager": "restart-controller"}
MOST_AT_A_SITE = 4
TRIES_IN_A_ROW = 3


def aimed_plan(points: Sequence[Point], moment: int, random: Random) -> Plan:
    """Gives a fault, a long delay or both, at the typical run's choices soon after the moment."""
    first = bisect_left(points, moment, key=lambda point: point.time)
    near = points[first : first + NEAR]
    plan = _fault(near, random) if random.random() < FAULT_SHARE else {}
    if not plan or random.random() < DELAY_SHARE:
        plan |= _delay(near, random)
    return plan


def single_failures(points: Sequence[Point]) -> Iterator[Plan]:
    """Yields plans in which a request or a syscall fails, for the first few at each site.

    A request of the controller manager's also fails together with its next two tries, and so does
    the first request at each other site.
    """
    for kind in SINGLE_FAILURES:
        for visits in by_site(each for each in points if kind in each.faults):
            for label in (each.label for each in visits[:MOST_AT_A_SITE]):
                yield {label: kind}
                is_first = kind == "api-error" and label == visits[0].label
                if label.actor == "controller-manager" or is_first:
                    tries = range(label.occurrence, label.occurrence + TRIES_IN_A_ROW)
                    yield {label._replace(occurrence=each): kind for each in tries}


def single_restarts(points: Sequence[Point]) -> Iterator[Plan]:
    """Yields plans in which a component dies at its first visit of a site, briefly or for long."""
    for component, kind in RESTARTS.items():
        own = (each for each in points if each.label.actor.partition("/")[0] == component)
        for first, *_ in by_site(each for each in own if kind in each.faults):
            for outage in (OUTAGES[0], OUTAGES[2]):
                yield {first.label: kind, particular(first.label, "outage"): outage}


def slow_sites(points: Sequence[Point]) -> Iterator[Plan]:
    """Yields, for each site, a plan in which every visit of it takes as long as it can."""
    for visits in by_site(each for each in points if each.spread and each.spread.kind == "delay"):
        yield {each.label: each.spread.most for each in visits if each.spread}


class Sweep(NamedTuple):
    """A way to disturb a run at each site in turn."""

    faults: tuple[str, ...]  # the kinds that its plans use
    plans: Callable[[Sequence[Point]], Iterator[Plan]]  # from the typical run's choices


EACH_FAILURE = Sweep(SINGLE_FAILURES, single_failures)
EACH_RESTART = Sweep(tuple(RESTARTS.values()), single_restarts)
EACH_SITE_SLOW = Sweep((), slow_sites)


def _fault(points: Sequence[Point], random: Random) -> dict[Label, int | str]:
    """Each kind is as likely, so that a request's failure is not lost among the restarts."""
    if not (kinds := sorted({kind for point in points for kind in point.faults})):
        return {}
    kind = random.choice(kinds)
    point = random.choice([point for point in points if kind in point.faults])
    _, is_outage = point.faults[kind]
    outage = {particular(point.label, "outage"): random.choice(OUTAGES)} if is_outage else {}
    return {point.label: kind, **outage}


def _delay(points: Sequence[Point], random: Random) -> dict[Label, int]:
    delays = [(each.label, s.most) for each in points if (s := each.spread) and s.kind == "delay"]
    return dict([random.choice(delays)]) if delays else {}
