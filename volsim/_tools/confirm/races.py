"""Settles a race, by finding the plan under which the model gives what was recorded.

The lab is idle, so only short delays count. Long ones could explain away an error of the model.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from random import Random

from volsim._engine.choices import Chooser, Departure, Label, Plan
from volsim._json import Json
from volsim._scenario.scenario import Scenario
from volsim._search.schedule import RandomChooser, Schedule
from volsim._sim.result import Result
from volsim._sim.runs import run, survey
from volsim._tools.confirm.agreement import differences
from volsim_models.core.protocol import REQUEST, SECOND, WATCH, Spread
from volsim_models.world.host import DRIVER_START

MOST_RUNS, MOST_EVENTS = 200, 600_000
# The chance that a pause is stretched, and the share of sites that are on every visit.
_SHAPES = ((0.002, 0), (0.01, 0), (0.05, 0), (0.15, 0), (0.002, 0.03))
# By how much longer than usual a request or a watch, another pause, and all together may take.
MOST_API_DELAY, MOST_DELAY, MOST_IN_ALL = SECOND, 3 * SECOND, 5 * SECOND


def is_plausible(departures: Iterable[Departure]) -> bool:
    """Says whether an idle lab can have had this timing: short delays, and any phase or order."""
    in_all = 0
    for _, _, value, spread in departures:
        if spread is None or not isinstance(value, int) or value > _narrowed(spread).most:
            return False
        in_all += max(0, value - spread.typical) if _is_delay(spread) else 0
    return in_all <= MOST_IN_ALL


def _is_delay(spread: Spread) -> bool:
    """Says whether a choice is a delay.

    A driver's start after a boot counts, since the lab starts the driver with the kubelet.
    """
    return spread.kind == "delay" or spread == DRIVER_START


def _narrowed(spread: Spread) -> Spread:
    """Returns the values that the choice can have in the lab."""
    if not _is_delay(spread):
        return spread
    longer = MOST_API_DELAY if spread in (REQUEST, WATCH) else MOST_DELAY
    return spread._replace(most=min(spread.most, spread.typical + longer))


class _LabChooser(RandomChooser):
    """Draws each choice from the values that it can have in the lab."""

    def number(self, label: Label, spread: Spread) -> int:
        return super().number(label, _narrowed(spread))


def plan_that_agrees(
    typical: Result, real: Json, as_json: Callable[[Result], Json], most_runs: int = MOST_RUNS
) -> Result | None:
    """Returns a run that has a plausible timing and agrees with the recording, with few departures.

    It first tries each other order of what Go or the scheduler leaves to chance, and then random
    timings. It builds on the closest run so far, so that several races can be settled.
    """

    def distance(result: Result) -> int:
        return len(list(differences(real, as_json(result))))

    def choosers() -> Iterator[Chooser]:
        orders = [p for p in survey(scenario, {}) if p.spread and p.spread.kind == "order"]
        for _, label, spread, _ in orders[: most_runs // 4]:
            assert spread
            yield from (Chooser({**best.plan, label: n}) for n in range(1, spread.most + 1))
        random = Random(0)
        while True:
            (density, slow_sites), start = random.choice(_SHAPES), random.choice([{}, best.plan])
            yield _LabChooser(Schedule(random.getrandbits(32), density, slow_sites, plan=start))

    scenario, best, least = typical.scenario, typical, distance(typical)
    for chooser in islice(choosers(), min(most_runs, MOST_EVENTS // max(1, typical.events))):
        if (found := distance(result := run(scenario, chooser))) < least:
            closer = _shrunk(result, distance, found)
            if is_plausible(closer.departures):
                best, least = closer, distance(closer)
        if least == 0:
            return best
    return None


def _shrunk(result: Result, distance: Callable[[Result], int], most: int) -> Result:
    """Drops departures, by halves and then by ever smaller parts, while the run stays as close."""
    size = len(result.plan)
    while size:
        smaller = (_replayed(result.scenario, each) for each in _without_parts(result.plan, size))
        if found := next((each for each in smaller if distance(each) <= most), None):
            result, size = found, min(size, len(found.plan))
        else:
            size //= 2
    return result


def _without_parts(plan: Plan, size: int) -> Iterator[Plan]:
    labels = list(plan)
    for start in range(0, len(labels), size):
        yield {label: plan[label] for label in labels[:start] + labels[start + size :]}


def _replayed(scenario: Scenario, plan: Plan) -> Result:
    return run(scenario, Chooser(plan))
