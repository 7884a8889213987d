"""Makes a plan smaller while it still shows one signature.

Smaller means fewer departures from the default run, and then shorter, rounder delays. Labels are
stable, so taking one departure out leaves the others meaning what they did.
"""

from collections.abc import Iterator
from itertools import chain, islice

from volsim._engine.choices import PARTICULARS, Plan, Point
from volsim._search.nearby import moved, without
from volsim._sim.faults import OUTAGES
from volsim._sim.result import Result
from volsim._sim.runs import quiet_run, survey
from volsim_models.core.causes.base import Thing, names_of

SHRINKING_RUNS = 500  # for each signature
MOST_REPLACEMENTS = 120  # that are tried for one plan
EVENTS_IN_A_RUN = 5000  # a longer one counts as several
ROUND_DELAYS = (20, 50, 100, 200, 500, 1_000, 2_000, 3_000, 5_000, 10_000, 20_000, 30_000)
_SHORTER = {"delay": ROUND_DELAYS, "outage": OUTAGES}


def shrink(result: Result, signature: str, allowance: int = SHRINKING_RUNS) -> Iterator[Result]:
    """Yields each improvement, so that an interruption keeps the best so far."""
    tried: set[frozenset[object]] = set()
    while True:
        for plan in chain(_fewer(result), _shorter(result), _replaced(result, signature)):
            if allowance <= 0:
                return
            if (key := frozenset(plan.items())) in tried:
                continue
            tried.add(key)
            found = quiet_run(result.scenario, plan)
            allowance -= 1 + found.events // EVENTS_IN_A_RUN
            if signature in found.signatures and _size(found) < _size(result):
                yield (result := found)
                break
        else:
            return


def _size(result: Result) -> tuple[int, int]:
    delays = [each.value for each in result.departures if each.kind in _SHORTER]
    return len(result.departures), sum(map(int, delays))


def _only(result: Result, *kinds: str) -> Plan:
    """Its faults, and its departures of those kinds."""
    kept = ("fault", *PARTICULARS, *kinds)
    return {each.label: each.value for each in result.departures if each.kind in kept}


def _fewer(result: Result) -> Iterator[Plan]:
    plan = result.plan
    labels = list(plan)
    yield from (each for each in (_only(result), _only(result, "delay")) if each != plan)
    size = len(labels)
    while size := size // 2 if size > 1 else 0:  # delta debugging: drop halves, then quarters
        for start in range(0, len(labels), size):
            yield {label: plan[label] for label in labels[:start] + labels[start + size :]}
    if len(labels) == 1:
        yield {}
    delays = [each for each in result.departures if each.kind == "delay"]
    longest = {each.label: each.spread.most for each in delays if each.spread}
    if delays:  # several short delays may be one long one
        for dropped in result.departures:
            yield without({**plan, **longest}, dropped.label)


def _shorter(result: Result) -> Iterator[Plan]:
    for _, label, value, spread in result.departures:
        if spread and spread.kind in _SHORTER:
            for delay in _SHORTER[spread.kind]:
                if spread.typical < delay < int(value):
                    yield {**result.plan, label: delay}


def _replaced(result: Result, signature: str) -> Iterator[Plan]:
    """Other plans altogether: a fault that needs no delay, or one long delay for several."""
    faults, scenario = _only(result), result.scenario
    others = [each for each in result.departures if each.label not in faults]
    for fault in (each for each in result.departures if others and not each.spread):
        yield from islice(moved(scenario, faults, fault), MOST_REPLACEMENTS // 3)
    if len(others) > 1:
        causes = result.finding(signature).causes
        things = Thing.POD, Thing.VOLUME, Thing.DISK
        names = {name for thing in things for name in names_of(causes, thing)}
        words = {name.strip("<>") for name in names}
        actors = {each.label.actor for each in others}

        def remoteness(point: Point) -> tuple[bool, bool, int]:
            concerned = words & {word.strip("<>") for word in point.label.subject.split()}
            gap = min(abs(point.time - each.time) for each in others)
            return point.label.actor not in actors, not concerned, gap

        points = sorted(survey(scenario, faults), key=remoteness)
        delays = [(p.label, p.spread.most) for p in points if p.spread and p.spread.kind == "delay"]
        yield from ({**faults, label: most} for label, most in delays[:MOST_REPLACEMENTS])
