"""Plans that disturb a run at chosen places: where the fix is at work, or at each site in turn."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from random import Random

from volsim._engine.choices import Label, Plan, Point, particular
from volsim._sim.faults import OUTAGES

NEAR = 16  # choices, from a moment on
FAULT_SHARE, DELAY_SHARE = 0.7, 0.5
SINGLE_FAILURES = ("api-error", "syscall-error")
RESTARTS = {"kubelet": "restart-kubelet", "controller-manager": "restart-controller"}
MOST_AT_A_SITE = 4


def aimed_plan(points: Sequence[Point], moment: int, random: Random) -> Plan:
    """Gives a fault, a long delay or both, at the typical run's choices soon after the moment."""
    first = bisect_left(points, moment, key=lambda point: point.time)
    near = points[first : first + NEAR]
    plan = _fault(near, random) if random.random() < FAULT_SHARE else {}
    if not plan or random.random() < DELAY_SHARE:
        plan |= _delay(near, random)
    return plan


def single_failures(points: Sequence[Point]) -> Iterator[Plan]:
    """Yields a plan in which one request or syscall fails, for the first few at each site."""
    tried = Counter[tuple[str, str]]()
    for point in points:
        for kind in (each for each in SINGLE_FAILURES if each in point.faults):
            tried[site := (point.label.actor, point.label.site)] += 1
            if tried[site] <= MOST_AT_A_SITE:
                yield {point.label: kind}


def single_restarts(points: Sequence[Point]) -> Iterator[Plan]:
    """Yields plans in which a component dies at its first visit of a site, briefly or for long."""
    firsts: dict[tuple[str, str], tuple[Label, str]] = {}
    for point in points:
        if (kind := RESTARTS.get(point.label.actor.partition("/")[0], "")) in point.faults:
            firsts.setdefault((point.label.actor, point.label.site), (point.label, kind))
    for (label, kind), outage in product(firsts.values(), (OUTAGES[0], OUTAGES[2])):
        yield {label: kind, particular(label, "outage"): outage}


def slow_sites(points: Sequence[Point]) -> Iterator[Plan]:
    """Yields, for each site, a plan in which every visit of it takes as long as it can."""
    plans: dict[tuple[str, str], dict[Label, int | str]] = defaultdict(dict)
    for point in points:
        if point.spread and point.spread.kind == "delay":
            plans[point.label.actor, point.label.site][point.label] = point.spread.most
    yield from plans.values()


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
