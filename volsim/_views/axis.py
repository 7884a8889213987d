"""Lays out the time axis of a timeline. It keeps order, stretches bursts and folds long waits."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from heapq import nlargest
from itertools import accumulate, pairwise
from math import log1p
from typing import NamedTuple

from volsim._views.timeline import Timeline, clock_time
from volsim_models.core.protocol import HOUR, SECOND

SHORTEST_FOLD = 5 * SECOND
_FOLDS_SHARE = 0.45  # of the width, at most
_OUTCOME_SHARE = 0.17  # for the last stretch, so that what a finding leaves can be read


class Fold(NamedTuple):
    """A fold is a long stretch in which no state changes, though attempts may go on failing."""

    left: float
    right: float
    text: str  # its length


class Tick(NamedTuple):
    at: float
    left: float  # where its text starts
    text: str


class Axis:
    """Places the times of one or more timelines between 0 and `width`.

    Each fold is at least `fold_width` wide.
    """

    def __init__(self, sides: Sequence[Timeline], width: float, fold_width: float) -> None:
        self.width, self.end, self._sides = width, sides[0].end, sides
        self._times = sorted({time for side in sides for time in side.moments()})
        gaps = [after - before for before, after in pairwise(self._times)]
        long = (index for index, gap in enumerate(gaps) if gap >= SHORTEST_FOLD)
        most = int(width * _FOLDS_SHARE / fold_width)
        self._folded = sorted(nlargest(most, long, key=gaps.__getitem__))
        least = dict.fromkeys(self._folded, fold_width)
        if any(side.finding for side in sides):
            least[len(gaps) - 1] = max(fold_width, width * _OUTCOME_SHARE)
        self._places = [0.0, *accumulate(_share_out(width, list(map(_weight, gaps)), least))]
        self.folds = [
            Fold(self._places[index], self._places[index + 1], _length(gaps[index]))
            for index in self._folded
        ]

    def place(self, time: int) -> float:
        index = min(bisect_right(self._times, time), len(self._times) - 1)
        start, end = self._times[index - 1 : index + 1]
        left, right = self._places[index - 1 : index + 1]
        return left + (right - left) * (time - start) / (end - start)

    def ticks(self, measure: Callable[[str], float], spacing: float) -> list[Tick]:
        """Labels as many moments as there is room for, the most important first."""
        ticks: dict[str, Tick] = {}  # by text, since two ticks that read alike would mislead
        taken: list[tuple[float, float]] = []
        for time in self._times_by_importance():
            if (text := clock_time(time)) in ticks:
                continue
            at, size = self.place(time), measure(text)
            left = max(0, min(at - size / 2, self.width - size))
            if all(left + size + spacing <= start or end + spacing <= left for start, end in taken):
                ticks[text] = Tick(at, left, text)
                taken.append((left, left + size))
        return sorted(ticks.values())

    def _times_by_importance(self) -> Iterable[int]:
        sides, times = self._sides, self._times
        yield from (s.finding.time for s in sides if s.finding and s.shows(s.finding.time))
        yield times[0]
        yield from (mark.time for side in sides for mark in side.faults + side.steps)
        yield from (times[index + edge] for edge in (1, 0) for index in self._folded)
        yield from times[:: len(times) // 200 + 1]


def _weight(gap: int) -> float:
    """Weighs a gap, so that a millisecond can be seen and a longer gap never gets less room."""
    return 2 + log1p(min(gap, SHORTEST_FOLD) / 40)


def _share_out(width: float, weights: Sequence[float], least: dict[int, float]) -> list[float]:
    """Divides the width in proportion to the weights, but gives some parts a least size."""
    fixed: dict[int, float] = {}
    while True:
        free = sum(weight for index, weight in enumerate(weights) if index not in fixed)
        unit = (width - sum(fixed.values())) / free
        short = {
            i: size for i, size in least.items() if i not in fixed and weights[i] * unit < size
        }
        if not short:
            return [fixed.get(index, weight * unit) for index, weight in enumerate(weights)]
        if len(fixed) + len(short) == len(weights):  # then no part is left to take the rest
            return [width * weight / sum(weights) for weight in weights]
        fixed |= short


def _length(gap: int) -> str:
    """Rounds a duration so that it fits a fold, such as 9s, 6m or 1h."""
    if gap < 100 * SECOND:
        return f"{gap / SECOND:.0f}s"
    if gap < HOUR - 30 * SECOND:
        return f"{gap / (60 * SECOND):.2g}m"
    return f"{gap / HOUR:.2g}h" if gap < 99 * HOUR else f"{gap / (24 * HOUR):.0f}d"
