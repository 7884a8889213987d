"""The ways of choosing a search's next run. docs/performance.md compares them with others."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import cycle, islice
from random import Random

from attrs import evolve

from volsim._engine.choices import Label, Plan, Point, particular
from volsim._scenario.scenario import Scenario
from volsim._search.departures import Ordering, schedule_of
from volsim._search.orderings import drawer, orderings
from volsim._search.schedule import Schedule
from volsim._search.trial import Outcome
from volsim._sim.faults import OUTAGES

DENSITIES = (0.01, 0.03, 0.1, 0.3)
SLOW_SHARES = (0.02, 0.05, 0.1)
LATE_WATCHES = 0.3
SPARE_CHANCES = 2  # for calls that only a fault or a delay brings about
MOST_DRAWS = 10
MOST_PARENTS = 1000
LONGEST_PARENT = 6  # in choices
GOLDEN_STEP = (5**0.5 - 1) / 2
NEAR = 12  # choices, after a plan's last

_Size = tuple[int, int]  # how many faults, and how many other departures
STRATEGIES = (
    *("orderings", "scatter", "slow-sites", "two-faults"),
    *("late-watches", "frontier", "two-faults"),
)
BETWEEN_ORDERINGS = 3  # runs of the other strategies
FAULTLESS = 0.2  # of the runs that the strategies with a hash make


class Portfolio:
    def __init__(self, scenario: Scenario, points: list[Point], seed: int) -> None:
        """`points` are the choices of the typical run."""
        self._scenario, self._points, self._random = scenario, points, Random(seed)
        self._chances = Counter(kind for point in points for kind in point.faults)
        self._numbers = max(1, sum(point.spread is not None for point in points))
        self._parents: dict[_Size, list[tuple[Plan, int]]] = {(0, 0): [({}, self._numbers)]}
        self._shares: dict[str, float] = {}  # how far into a run each purpose's last place was

    def schedules(self, strategies: Sequence[str] = STRATEGIES) -> Iterator[Schedule]:
        """Takes the strategies in turn, without end. Every fourth run is an ordering."""
        if self._scenario.most_faults < 2 or not self._chances:
            strategies = [name for name in strategies if name != "two-faults"]
        for name in _in_turn(strategies):
            seed = self._random.getrandbits(32)
            if name == "orderings":
                yield schedule_of(self._next_ordering())
            elif name == "two-faults":
                yield self._two_faults(seed)
            else:
                yield self._extension(seed) if name == "frontier" else self._hashed(seed, name)

    def learn(self, outcome: Outcome) -> None:
        """Keeps a short plan that has reached a new state, so that later runs can extend it."""
        if 0 < sum(size := _size(outcome.plan)) <= LONGEST_PARENT:
            peers = self._parents.setdefault(size, [])
            peers.append((outcome.plan, outcome.numbers))
            if len(peers) > MOST_PARENTS:
                del peers[self._random.randrange(len(peers))]

    @cached_property
    def _draw(self) -> Callable[[Random], Ordering | None]:
        return drawer(orderings(self._scenario, self._points))

    def _next_ordering(self) -> Ordering:
        """Draws again if it gets the typical run, which has been made."""
        draws = (self._draw(self._random) for _ in range(MOST_DRAWS))
        return next(filter(None, draws), ())

    def _hashed(self, seed: int, name: str) -> Schedule:
        """Gives a run in which the hash of the seed and each label decides what is slow."""
        random, most = self._random, self._scenario.most_faults
        count = random.randint(1, most) if most and random.random() > FAULTLESS else 0
        schedule = Schedule(seed, faults=tuple(self._fault(self._numbers) for _ in range(count)))
        is_calm = random.random() < 0.5  # whether faults and delays are kept apart
        if name == "late-watches":
            faults = () if is_calm else schedule.faults
            return evolve(schedule, late_watches=LATE_WATCHES, faults=faults)
        if count and is_calm:
            return schedule
        if name == "scatter":
            return evolve(schedule, density=random.choice(DENSITIES))
        return evolve(schedule, slow_sites=random.choice(SLOW_SHARES))

    def _extension(self, seed: int) -> Schedule:
        """Returns a schedule that adds one departure to a kept plan, often soon after its last.

        Shorter plans are likelier to be picked.
        """
        random, sizes = self._random, sorted(self._parents)
        (size,) = random.choices(sizes, [0.4 ** max(sum(each), 1) for each in sizes])
        plan, numbers = random.choice(self._parents[size])
        follows = bool(plan) and random.random() < 0.6
        schedule = Schedule(seed, plan=plan, follows=follows)
        numbers = NEAR if follows else max(1, numbers)
        if size[0] < self._scenario.most_faults and random.random() < 0.7:
            return evolve(schedule, faults=(self._fault(numbers),))
        return evolve(schedule, nudge=self._next_among(numbers, "nudge"))

    def _two_faults(self, seed: int) -> Schedule:
        """Gives a run in which a second fault strikes during the recovery from a first.

        The first is more often of a kind with few chances, such as a call that fails.
        """
        random, kinds = self._random, sorted(self._chances)
        (kind,) = random.choices(kinds, [self._chances[each] ** -0.5 for each in kinds])
        point = random.choice([point for point in self._points if kind in point.faults])
        plan: dict[Label, int | str] = {point.label: kind}
        _, is_outage = point.faults[kind]
        if is_outage:
            plan[particular(point.label, "outage")] = random.choice(OUTAGES)
        others = [each for each in self._scenario.fault_kinds if each != kind]
        second = self._fault(NEAR, others if random.random() < 0.75 else ())
        return Schedule(seed, plan=plan, follows=True, faults=(second,))

    def _fault(self, numbers: int, among: Sequence[str] = ()) -> tuple[int, str]:
        """Picks which of its chances a fault takes, and the fault's kind.

        A run with more choices than the typical one has more chances too.
        """
        kinds = among or self._scenario.fault_kinds
        (kind,) = self._random.choices(kinds, [1 if self._chances[k] else 0.1 for k in kinds])
        chances = self._chances[kind] * numbers // self._numbers + SPARE_CHANCES
        return self._next_among(chances, kind), kind

    def _next_among(self, count: int, purpose: str) -> int:
        """Picks one of so many places in a run, far from those picked lately for that purpose.

        A race's window is a stretch of places, and even steps hit it sooner than random ones.
        """
        last = self._shares.get(purpose) or self._random.random()
        self._shares[purpose] = share = (last + GOLDEN_STEP) % 1
        return int(share * count)


def _in_turn(strategies: Sequence[str]) -> Iterator[str]:
    others = cycle(name for name in strategies if name != "orderings")
    while True:
        if "orderings" in strategies:
            yield "orderings"
        yield from islice(others, BETWEEN_ORDERINGS)


def _size(plan: Plan) -> _Size:
    faults = sum(isinstance(value, str) for value in plan.values())
    return faults, sum(not label.site.endswith((".target", ".outage")) for label in plan) - faults
