"""Random schedules. Each choice is a hash of the seed and its label, and of nothing else."""

from collections.abc import Sequence
from hashlib import blake2b

from attrs import frozen

from volsim._run.choices import Chooser, Label
from volsim_models.protocol import Spread

SHORTEST_DELAY = 20  # a shorter one seldom lets anything overtake
TIMING_SHARE = 0.5  # of phases, jitters and orders that vary, in a run that varies anything


@frozen
class Schedule:
    seed: int
    density: float  # the chance that any one pause is stretched
    slow_sites: frozenset[tuple[str, str]]  # actor and site: stretched on every visit
    faults: tuple[tuple[int, str], ...]  # which of the run's chances for a fault, and what kind


class RandomChooser(Chooser):
    def __init__(self, schedule: Schedule) -> None:
        self._schedule = schedule
        self._faults = dict(schedule.faults)
        self._chances = 0
        self._varies = bool(schedule.density or schedule.slow_sites)

    def number(self, label: Label, spread: Spread) -> int:
        if not self._varies:
            return spread.typical
        schedule = self._schedule
        digest = blake2b(f"{schedule.seed}{label[:]}".encode(), digest_size=8).digest()
        whether, how_much = divmod(int.from_bytes(digest), 1 << 32)
        share = how_much / (1 << 32)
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
        kind = self._faults.get(self._chances)
        self._chances += 1
        return kind if kind in kinds else None


class Survey(Chooser):
    """Takes every default, and notes where a schedule could have done otherwise."""

    def __init__(self) -> None:
        self.sites: dict[tuple[str, str], None] = {}
        self.chances = 0

    def number(self, label: Label, spread: Spread) -> int:
        if spread.kind == "delay":
            self.sites[label.actor, label.site] = None
        return spread.typical

    def fault(self, label: Label, kinds: Sequence[str]) -> str | None:
        self.chances += 1
        return None
