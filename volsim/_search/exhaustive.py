"""Every plan with at most so many departures, on a grid of values."""

from collections.abc import Iterator

from volsim._engine.choices import Plan, Point, particular
from volsim._scenario.scenario import Scenario
from volsim._search.schedule import Schedule
from volsim._sim.faults import OUTAGES
from volsim._sim.runs import survey
from volsim_models.core.protocol import SECOND, Spread

DELAYS = (200, 3 * SECOND)  # past a pass of the fast loops, and past one of the slow ones
GRID = (
    "delays of 200ms, 3s and their longest; timings at each end and halfway; every order and fault"
)


def all_schedules(scenario: Scenario, bound: int) -> Iterator[Schedule]:
    """Shorter plans first, and without the typical run."""
    for size in range(1, bound + 1):
        for plan in _extensions(scenario, {}, size):
            yield Schedule(plan=plan)


def alternatives(point: Point) -> Iterator[Plan]:
    """What else could be chosen there. A fault with its target and its outage is one departure."""
    if point.spread:
        yield from ({point.label: value} for value in _values(point.spread))
    for kind, (targets, lasts) in point.faults.items():
        for target in range(max(1, targets)):
            for outage in OUTAGES if lasts else [0]:
                which = {"target": target, "outage": outage}
                details = {particular(point.label, key): n for key, n in which.items() if n}
                yield {point.label: kind, **details}


def _extensions(scenario: Scenario, plan: Plan, more: int) -> Iterator[Plan]:
    """Each departure comes after those before it, so that no plan is made twice."""
    struck = sum(isinstance(value, str) for value in plan.values())
    points = survey(scenario, plan, scenario.fault_kinds if struck < scenario.most_faults else ())
    last = max((index for index, point in enumerate(points) if point.label in plan), default=-1)
    for point in points[last + 1 :]:
        for departure in alternatives(point):
            longer = {**plan, **departure}
            yield from _extensions(scenario, longer, more - 1) if more > 1 else [longer]


def _values(spread: Spread) -> list[int]:
    typical, least, most, kind = spread
    values = {
        "delay": [each for each in (*DELAYS, most) if typical < each <= most],
        "timing": [least, (least + most) // 2, most],
        "order": list(range(least, most + 1)),
    }
    return [each for each in dict.fromkeys(values.get(kind, ())) if each != typical]
