"""How long each strategy takes to find each race of benchmarks/races, on one core.

Three are not in the product, and are here to be compared with it: Hypothesis drawing every
decision, Hypothesis drawing a list of at most five departures, and PCT's priorities.
"""

import statistics
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from itertools import product
from pathlib import Path
from random import Random

import hypothesis
from hypothesis import strategies as st

from volsim._collector import tune_collector
from volsim._engine.choices import Chooser
from volsim._scenario.scenario import load
from volsim._search.exhaustive import alternatives
from volsim._search.explore import Budget, explore
from volsim._search.portfolio import STRATEGIES
from volsim._sim.runs import run, survey

RACES = ["stage-timeout-forgotten", *map(str, sorted(Path(__file__).parent.glob("races/*.yaml")))]
SEEDS, SECONDS = 5, 5


class Done(BaseException):
    """Not an Exception, so that Hypothesis lets it through."""


def under_hypothesis(strategy, seed, use):
    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=10**9,
        phases=[hypothesis.Phase.generate],
        database=None,
        deadline=None,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(strategy)
    def each(value):
        use(value)

    each()


class Drawing(Chooser):
    """One draw for each decision: the typical value, or one of the others."""

    def __init__(self, data, scenario):
        self._draw, self.fault_kinds, self._left = (
            data.draw,
            scenario.fault_kinds,
            scenario.most_faults,
        )

    def number(self, label, spread):
        values = [spread.typical] * 17 + [
            spread.least,
            (spread.least + spread.most) // 15,
            spread.most,
        ]
        return max(spread.least, self._draw(st.sampled_from(values)))

    def fault(self, label, kinds):
        if not (kinds := [each for each in kinds if self._left and each in self.fault_kinds]):
            return None
        kind = self._draw(st.sampled_from([None] * 9 * len(kinds) + kinds))
        self._left -= bool(kind)
        return kind


class Priorities(Chooser):
    """PCT: each task has a priority, which a few points lower. A low one waits at each pause."""

    def __init__(self, random, points, plan):
        super().__init__(plan)
        self._random, self._delays, self._visits = random, {}, 0
        self._changes = {random.randrange(len(points)) for _ in range(2)}

    def number(self, label, spread):
        if spread.kind != "delay":
            return super().number(label, spread)
        self._visits += 1
        delay = self._delays.setdefault(label[:2], self._random.randrange(10))
        if self._visits in self._changes:
            self._delays[label[:2]] = delay = spread.most
        return min(max(spread.typical, delay), spread.most)


def every_decision(scenario, seed, attempt):
    under_hypothesis(st.data(), seed, lambda data: attempt(Drawing(data, scenario)))


def _departures(scenario):
    """The faults, and the others."""
    points = survey(scenario, {}, scenario.fault_kinds)
    return [
        [d for p in points if bool(p.spread) == other for d in alternatives(p)]
        for other in (False, True)
    ]


def _joined(plans):
    return {label: value for plan in plans for label, value in plan.items()}


def short_list(scenario, seed, attempt):
    faults, others = _departures(scenario)
    struck = st.lists(st.sampled_from(faults or [{}]), max_size=scenario.most_faults)
    plans = st.tuples(struck, st.lists(st.sampled_from(others), max_size=5))
    under_hypothesis(plans, seed, lambda both: attempt(Chooser(_joined(both[0] + both[1]))))


def pct(scenario, seed, attempt):
    random, (faults, _), points = Random(seed), _departures(scenario), survey(scenario, {})
    while True:
        struck = random.sample(faults, random.randint(0, scenario.most_faults))
        attempt(Priorities(random, points, _joined(struck)))


OTHERS = {"every-decision": every_decision, "short-list": short_list, "pct": pct}
NAMES = [*OTHERS, *dict.fromkeys(n for n in STRATEGIES if n != "two-faults"), "portfolio"]


def time_to_find(case):
    """In CPU seconds, without shrinking, or None."""
    name, race, seed = case
    scenario, began, took = load([race]), time.process_time(), []

    def look(signatures):
        if scenario.known_signature in signatures:
            took.append(time.process_time() - began)
        if took or time.process_time() - began > SECONDS:
            raise Done

    with suppress(Done):
        if name in OTHERS:
            OTHERS[name](
                scenario, seed, lambda chooser: look(run(scenario, chooser, False).signatures)
            )
        else:
            budget = Budget(None, seed=seed, report=lambda _, __, found: look(found))
            explore(scenario, budget, None, 0, STRATEGIES if name == "portfolio" else [name])
    return took[0] if took else None


def cell(times):
    found = [each for each in times if each is not None]
    median = statistics.median(SECONDS * 9 if each is None else each for each in times)
    return f"{len(found)}/{len(times)}" + (f", {median:.1f} s" if median <= SECONDS else "")


def main(*names):
    print(f"Seeds that find the race within {SECONDS} CPU seconds, and the median time")
    print(f"| strategy | {' | '.join(Path(race).stem for race in RACES)} |")
    print("| --- " * (len(RACES) + 1) + "|")
    with ProcessPoolExecutor(initializer=tune_collector) as pool:
        for name in names or NAMES:
            times = list(pool.map(time_to_find, product([name], RACES, range(SEEDS))))
            cells = [cell(times[index : index + SEEDS]) for index in range(0, len(times), SEEDS)]
            print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
