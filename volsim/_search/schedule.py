"""Random schedules. Each choice is a hash of the seed and its label, and of nothing else."""

from collections import Counter
from collections.abc import Sequence
from hashlib import blake2b

from attrs import frozen

from volsim._run.choices import Chooser, Label
from volsim._run.faults import OUTAGES
from volsim_models.protocol import Spread

SHORTEST_DELAY = 20  # a shorter one seldom lets anything overtake
TIMING_SHARE = 0.5  # of phases, jitters and orders that vary, in a run that varies anything


@frozen
class Schedule:
    seed: int
    density: float  # the chance that any one pause is stretched
    slow_sites: frozenset[tuple[str, str]]  # actor and site: stretched on every visit
    faults: tuple[tuple[int, str], ...]  # which of the run's chances for a kind, and that kind


class RandomChooser(Chooser):
    def __init__(self, schedule: Schedule) -> None:
        self._schedule = schedule
        self.fault_kinds = {kind for _, kind in schedule.faults}
        self._chances: Counter[str] = Counter()
        self._varies = bool(schedule.density or schedule.slow_sites)

    def number(self, label: Label, spread: Spread) -> int:
        if not (self._varies or spread.kind in ("target", "outage")):
            return spread.typical
        schedule = self._schedule
        digest = blake2b(f"{schedule.seed}{label[:]}".encode(), digest_size=8).digest()
        whether, how_much = divmod(int.from_bytes(digest), 1 << 32)
        share = how_much / (1 << 32)
        if spread.kind == "outage":
            return OUTAGES[int(share * len(OUTAGES))]
        if spread.kind != "delay":
            varies = whether < TIMING_SHARE * (1 << 32)
            return (
                spread.least + int(share * (spread.most - spread.least + 1))
                if varies
                else spread.typical
            )
        slow = (label.actor, label.site) in schedule.slow_sites
        if not slow and whether >= schedule.density * (1 << 32):
            return spread.typical
        shortest = max(spread.least, SHORTEST_DELAY)
        return int(shortest * (spread.most / shortest) ** share)  # as likely 0.1 s as 10 s

    def fault(self, label: Label, kinds: Sequence[str]) -> str | None:
        chances, due = self._chances, None
        for kind in kinds:
            if (chances[kind], kind) in self._schedule.faults:
                due = kind
            chances[kind] += 1
        return due


class Survey(Chooser):
    """Takes every default, and notes where a schedule could have done otherwise."""

    def __init__(self, fault_kinds: Sequence[str]) -> None:
        self.fault_kinds = fault_kinds
        self.sites: dict[tuple[str, str], None] = {}
        self.chances: Counter[str] = Counter()

    def number(self, label: Label, spread: Spread) -> int:
        if spread.kind == "delay":
            self.sites[label.actor, label.site] = None
        return spread.typical

    def fault(self, label: Label, kinds: Sequence[str]) -> str | None:
        self.chances.update(kinds)
        return None
