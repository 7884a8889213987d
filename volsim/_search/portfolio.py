"""The ways of choosing a search's next run. docs/performance.md compares them with others."""

import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import cycle
from random import Random
from typing import NamedTuple

import hypothesis
from attrs import evolve
from hypothesis import strategies as st
from hypothesis.configuration import set_hypothesis_home_dir

from volsim._engine.choices import Plan, Point
from volsim._scenario.scenario import Scenario
from volsim._search.schedule import Schedule
from volsim._search.trial import Outcome

DENSITIES = (0.01, 0.03, 0.1, 0.3)
SLOW_SHARES = (0.02, 0.05, 0.1)
LATE_WATCHES = 0.3
SPARE_CHANCES = 2  # for calls that only a fault or a delay brings about
SHAPES = 64
MOST_PARENTS = 1000
LONGEST_PARENT = 6  # in choices
NEAR = 12  # choices, after a plan's last

_Size = tuple[int, int]  # how many faults, and how many other departures
STRATEGIES = ("scatter", "slow-sites", "late-watches", "frontier")


class Shape(NamedTuple):
    """What Hypothesis draws of a run. The hash of a seed fills in the rest."""

    density: float
    slow_sites: float
    calm: bool  # whether only its faults depart from the typical run
    faults: int


@lru_cache(maxsize=8)
def draw_shapes(seed: int, most_faults: int) -> list[Shape]:
    """Only small numbers: larger draws take constants from whichever modules are imported."""
    shapes: list[Shape] = []
    faults = st.sampled_from([*range(1, min(most_faults, 20) + 1)] * 4 + [0])
    parts = st.sampled_from(DENSITIES), st.sampled_from(SLOW_SHARES), st.booleans(), faults

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=SHAPES,
        phases=[hypothesis.Phase.generate],
        database=None,
        deadline=None,
        derandomize=False,
        verbosity=hypothesis.Verbosity.quiet,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(st.builds(Shape, *parts))
    def keep(shape: Shape) -> None:
        shapes.append(shape)

    with tempfile.TemporaryDirectory() as scratch:  # it would leave a cache in the user's folder
        set_hypothesis_home_dir(scratch)
        try:
            keep()
        finally:
            set_hypothesis_home_dir(None)
    return shapes


class Portfolio:
    def __init__(
        self, scenario: Scenario, points: list[Point], seed: int, shapes: Sequence[Shape]
    ) -> None:
        """`points` are the choices of the typical run."""
        self._scenario, self._random, self._shapes = scenario, Random(seed), shapes
        self._chances = Counter(kind for point in points for kind in point.faults)
        self._numbers = max(1, sum(point.spread is not None for point in points))
        self._parents: dict[_Size, list[tuple[Plan, int]]] = {(0, 0): [({}, self._numbers)]}

    def schedules(self, strategies: Sequence[str] = STRATEGIES) -> Iterator[Schedule]:
        for name in cycle(strategies):
            seed = self._random.getrandbits(32)
            yield self._extension(seed) if name == "frontier" else self._fresh(seed, name)

    def learn(self, outcome: Outcome) -> None:
        """A short plan that has reached a new state is worth extending."""
        if 0 < sum(size := _size(outcome.plan)) <= LONGEST_PARENT:
            peers = self._parents.setdefault(size, [])
            peers.append((outcome.plan, outcome.numbers))
            if len(peers) > MOST_PARENTS:
                del peers[self._random.randrange(len(peers))]

    def _fresh(self, seed: int, name: str) -> Schedule:
        shape = self._random.choice(self._shapes)
        count = min(shape.faults, self._scenario.most_faults)
        schedule = Schedule(seed, faults=tuple(self._fault(self._numbers) for _ in range(count)))
        if name == "late-watches":
            return evolve(schedule, late_watches=LATE_WATCHES, faults=schedule.faults * shape.calm)
        if count and shape.calm:
            return schedule
        if name == "scatter":
            return evolve(schedule, density=shape.density)
        return evolve(schedule, slow_sites=shape.slow_sites)

    def _extension(self, seed: int) -> Schedule:
        """One more departure, as often as not soon after the last. Short plans are likelier."""
        random, sizes = self._random, sorted(self._parents)
        (size,) = random.choices(sizes, [0.4 ** max(sum(each), 1) for each in sizes])
        plan, numbers = random.choice(self._parents[size])
        follows = bool(plan) and random.random() < 0.6
        schedule = Schedule(seed, plan=plan, follows=follows)
        numbers = NEAR if follows else max(1, numbers)
        if size[0] < self._scenario.most_faults and random.random() < 0.7:
            return evolve(schedule, faults=(self._fault(numbers),))
        return evolve(schedule, nudge=random.randrange(numbers))

    def _fault(self, numbers: int) -> tuple[int, str]:
        """A run with more choices than the typical one has more chances too."""
        kinds = self._scenario.fault_kinds
        (kind,) = self._random.choices(kinds, [1 if self._chances[k] else 0.1 for k in kinds])
        chances = self._chances[kind] * numbers // self._numbers + SPARE_CHANCES
        return self._random.randrange(chances), kind


def _size(plan: Plan) -> _Size:
    faults = sum(isinstance(value, str) for value in plan.values())
    return faults, sum(not label.site.endswith((".target", ".outage")) for label in plan) - faults
