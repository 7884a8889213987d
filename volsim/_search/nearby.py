"""A short search around one plan. A race that has only moved a little has not gone, or come."""

from collections.abc import Iterator
from itertools import chain, islice, zip_longest
from random import Random

from volsim._engine.choices import PARTICULARS, Chooser, Departure, Label, Plan, particular
from volsim._scenario.scenario import Scenario
from volsim._search.schedule import RandomChooser, Schedule
from volsim._sim.result import Result
from volsim._sim.runs import run, survey

MOVES, VARIATIONS = 30, 50


def look_nearby(scenario: Scenario, shown: Result, signature: str, seed: int = 0) -> Result | None:
    """Returns a run of `scenario` that shows what `shown` does on another model."""
    runs = runs_nearby(scenario, shown, seed)
    return next((each for each in runs if signature in each.signatures), None)


def runs_nearby(scenario: Scenario, shown: Result, seed: int) -> Iterator[Result]:
    """Yields the run with the same plan, and then some like it that have no other faults."""
    plan, random = shown.plan, Random(seed)
    faults = faults_of(shown)
    each_moved = zip_longest(*(moved(scenario, plan, each) for each in shown.departures))
    moves = islice(filter(None, chain.from_iterable(each_moved)), MOVES)
    variations = (
        Schedule(
            random.getrandbits(32),
            *random.choice([(0.003, 0), (0.02, 0), (0.1, 0), (0, 0.05)]),
            plan=random.choice([plan, faults]),
        )
        for _ in range(VARIATIONS)
    )
    for chooser in chain([Chooser(plan)], map(Chooser, moves), map(RandomChooser, variations)):
        yield run(scenario, chooser, recording=False)


def faults_of(result: Result) -> Plan:
    """Returns its plan without the delays and orders."""
    return {d.label: d.value for d in result.departures if d.kind in ("fault", *PARTICULARS)}


def without(plan: Plan, label: Label) -> Plan:
    dropped = label, *(particular(label, which) for which in PARTICULARS)
    return {key: value for key, value in plan.items() if key not in dropped}


def moved(scenario: Scenario, plan: Plan, departure: Departure) -> Iterator[Plan]:
    """The plan with one delay or fault elsewhere, nearest first."""
    time, label, value, spread = departure
    if spread and spread.kind != "delay":
        return
    rest = without(plan, label)
    points = survey(scenario, rest, () if spread else [str(value)])
    points.sort(
        key=lambda point: (
            bool(spread) and point.label.actor != label.actor,
            abs(point.time - time),
        )
    )
    for point in (each for each in points if each.label not in rest):
        if spread and point.spread and point.spread.kind == "delay":
            yield {**rest, point.label: min(2 * int(value), point.spread.most)}
        elif value in point.faults:
            given = [which for which in PARTICULARS if particular(label, which) in plan]
            details = {particular(point.label, w): plan[particular(label, w)] for w in given}
            yield {**rest, point.label: value, **details}
