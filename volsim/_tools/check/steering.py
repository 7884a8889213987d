"""Chooses the cases of the search for regressions, and favours those that exercise the fix."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from random import Random

from attrs import evolve

from volsim._scenario.faults import FAULTS
from volsim._tools.check.guarantees import guarantees
from volsim._tools.check.probe import Case, Probe, Setting
from volsim._tools.check.workloads.answers import answered_with, codes_named_in
from volsim._tools.check.workloads.drawing import mutated, random_workload
from volsim._tools.check.workloads.parts import Workload
from volsim._tools.check.workloads.sweep import SITE_SWEEPS, swept
from volsim._tools.check.workloads.systematic import systematic_workloads

# A case has two of these kinds, and two of any. Looking for the chances of each takes time.
COMMON_FAULTS = (
    *("api-error", "syscall-error", "csi-error", "csi-timeout"),
    *("restart-kubelet", "restart-controller"),
)
MIX = (
    "systematic",
    "random",
    "steered",
    "systematic",
    "experiment",
    "steered",
    "random",
    "steered",
)
SWEPT_AT_A_TIME = 128  # after each round of those, until the sweep has ended
_Trait = int | tuple[int, int]  # a state that only the fix brings about, or how often a line ran


class Steering:
    """A case's children are drawn by trait, and a trait that few cases have had is likelier."""

    def __init__(self, setting: Setting, experiments: Sequence[str], seed: int) -> None:
        self._random = Random(seed)
        self._experiments = self._random.sample(experiments, len(experiments))
        patches = (*setting.overrides.patches, *filter(None, [setting.fix.patch]))
        self._drivers = ["", *(name for patch in patches for name in patch.drivers)]
        self._codes = codes_named_in(setting.fix.patch.source) if setting.fix.patch else []
        self._usual_states: set[int] = set()
        self._seen = Counter[_Trait]()
        self._bearers: dict[_Trait, tuple[Case, int]] = {}  # each with its cost

    def cases(self) -> Iterator[Case]:
        systematic = systematic_workloads(self._random)
        sweep = self._sweep()
        for way in cycle((*MIX, "sweep")):
            if way == "sweep":
                yield from islice(sweep, SWEPT_AT_A_TIME)
            elif way == "experiment" and self._experiments:
                yield Case(self._experiments.pop(), self._random.getrandbits(32), ())
            elif way == "systematic":
                yield self._case(next(systematic))
            elif way != "random" and self._bearers:
                yield self._child()
            else:
                yield self._case(random_workload(self._random))

    def _sweep(self) -> Iterator[Case]:
        """Yields the cases that need no random timing."""
        answered = (workload for code in self._codes for workload in answered_with(code))
        sources = *guarantees(), *answered, *swept(self._experiments[::-1], self._random)
        for number, source in enumerate(sources, 1):
            case = self._case(source) if isinstance(source, Workload) else Case(source, 0, ())
            case = case._replace(ends_sweep=number == len(sources))
            if isinstance(source, Workload) and (sweep := SITE_SWEEPS.get(source)):
                yield case._replace(faults=sweep.faults, plans=sweep.plans)
            else:
                yield case._replace(varied_runs=0)

    def learn(self, case: Case, probe: Probe) -> None:
        self._usual_states |= probe.states_without
        for state in probe.states_without & self._bearers.keys():
            del self._bearers[state]
        if isinstance(case.source, Workload):
            unusual = sorted(probe.states_only_with - self._usual_states)
            traits: list[_Trait] = [*sorted(probe.reach), *unusual[:3]]
            for trait in traits:
                self._seen[trait] += 1
                if trait not in self._bearers or self._takes_over(trait, probe.cost):
                    self._bearers[trait] = case, probe.cost

    def _takes_over(self, trait: _Trait, cost: int) -> bool:
        """A cheaper case replaces the one that stands for a trait, and an equal one may."""
        _, held = self._bearers[trait]
        return cost < held or (cost == held and self._random.random() < 2 / self._seen[trait])

    def _case(self, workload: Workload) -> Case:
        random = self._random
        workload = evolve(workload, driver=random.choice(self._drivers))
        return Case(workload, random.getrandbits(32), self._faults())

    def _faults(self) -> tuple[str, ...]:
        kinds = *self._random.sample(COMMON_FAULTS, 2), *self._random.sample(FAULTS, 2)
        return tuple(dict.fromkeys(kinds))

    def _child(self) -> Case:
        random, traits = self._random, list(self._bearers)
        of_lines = [each for each in traits if isinstance(each, tuple)]
        if of_lines and random.random() < 0.5:
            traits = list(of_lines)
        (trait,) = random.choices(traits, [self._weight(each) for each in traits])
        (workload, _, faults, *_), _ = self._bearers[trait]
        assert isinstance(workload, Workload)
        faults = faults if random.random() < 0.6 else self._faults()
        return Case(mutated(workload, random), random.getrandbits(32), faults)

    def _weight(self, trait: _Trait) -> float:
        """A line that runs at all counts for more than one that runs more often than before."""
        is_seldom = isinstance(trait, tuple) and trait[1] == 1
        return (3 if is_seldom else 1) / self._seen[trait] / self._bearers[trait][1] ** 2
