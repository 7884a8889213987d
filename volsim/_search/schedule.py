"""Random schedules. Each choice is a hash of the seed and its label, and of nothing else."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from hashlib import blake2b
from struct import Struct

from attrs import Factory, frozen

from volsim._engine.choices import PARTICULARS, Chooser, Label, Plan
from volsim._sim.faults import OUTAGES
from volsim_models.core.protocol import WATCH, Spread

SHORTEST_DELAY = 20  # a shorter one seldom lets anything overtake
TIMING_SHARE = 0.5  # of phases, jitters and orders that vary, in a run that varies anything
_HALVES = Struct(">II")  # of a digest


@frozen
class Schedule:
    seed: int = 0
    density: float = 0  # the chance that any one pause is stretched
    slow_sites: float = 0  # the share of sites in the code that are stretched on every visit
    faults: tuple[tuple[int, str], ...] = ()  # which of the run's chances for a kind, and that kind
    plan: Plan = Factory(dict)  # choices that are kept from an earlier run
    nudge: int | None = None  # which of the run's numeric choices to vary as well
    follows: bool = False  # whether those two count from the plan's last choice, not the start
    late_watches: float = 0  # the share of watches on which all news comes late


@lru_cache(maxsize=4096)
def _written(key: tuple[object, ...]) -> bytes:
    return repr(tuple(key)).encode()


def _varied(spread: Spread, share: float) -> int:
    if spread.kind == "outage":
        return OUTAGES[int(share * len(OUTAGES))]
    if spread.kind != "delay":
        return spread.least + int(share * (spread.most - spread.least + 1))
    shortest = max(spread.least, SHORTEST_DELAY)
    return int(shortest * (spread.most / shortest) ** share)  # as likely 0.1 s as 10 s


class RandomChooser(Chooser):
    def __init__(self, schedule: Schedule) -> None:
        super().__init__(schedule.plan)
        self._schedule = schedule
        self._seeded = blake2b(b"%d" % schedule.seed, digest_size=8)
        self.fault_kinds = {*self.fault_kinds, *(kind for _, kind in schedule.faults)}
        self.numbers = 0  # how many numeric choices it has made
        self._chances: Counter[str] = Counter()  # for each kind of fault, and with "" for a nudge
        self._faults_to_come = set(schedule.faults)
        self._awaited = len(schedule.plan) if schedule.follows else 0
        self._slowness: dict[tuple[str, str], float] = {}
        self._has_struck = False  # whether the latest fault is one of its own, and not the plan's

    def number(self, label: Label, spread: Spread) -> int:
        schedule, kind = self._schedule, spread.kind
        self.numbers += 1
        if label in self._plan:
            self._awaited -= 1
            return super().number(label, spread)
        if schedule.nudge is not None and self._awaited <= 0:
            self._chances[""] += 1
            if self._chances[""] - 1 == schedule.nudge:
                # Only this choice varies, so a long delay is made likelier.
                share = self._shares(label)[1]
                return _varied(spread, share**0.5 if kind == "delay" else share)
        if kind == "delay":
            if (
                spread is WATCH
                and schedule.late_watches
                and self._is_slow(label, schedule.late_watches)
            ):
                # A third of these outlast the 10 s between a kubelet's reports of its node.
                return _varied(spread, self._shares(label)[1] ** (1 / 3))
            chance = (
                1
                if schedule.slow_sites and self._is_slow(label, schedule.slow_sites)
                else schedule.density
            )
        elif kind in PARTICULARS:
            chance = self._has_struck
        else:
            chance = TIMING_SHARE if schedule.density or schedule.slow_sites else 0
        if chance:
            whether, how_much = self._shares(label)
            if whether < chance:
                return _varied(spread, how_much)
        return spread.typical

    def fault(self, label: Label, kinds: Iterable[str]) -> str | None:
        self._has_struck = False
        if label in self._plan:
            self._awaited -= 1
            return super().fault(label, kinds)
        if not self._faults_to_come or self._awaited > 0:
            return None
        due = None
        for kind in kinds:
            if (chance := (self._chances[kind], kind)) in self._faults_to_come:
                self._faults_to_come.remove(chance)
                due, self._has_struck = kind, True
            self._chances[kind] += 1
        return due

    def _shares(self, key: tuple[object, ...]) -> tuple[float, float]:
        """Gives two numbers from 0 to 1, which depend only on the seed and the key."""
        hashed = self._seeded.copy()
        hashed.update(_written(key))
        one, other = _HALVES.unpack(hashed.digest())
        return one / 2**32, other / 2**32

    def _is_slow(self, label: Label, share: float) -> bool:
        site = label.actor, label.site
        if site not in self._slowness:
            self._slowness[site] = self._shares(site)[0]
        return self._slowness[site] < share
