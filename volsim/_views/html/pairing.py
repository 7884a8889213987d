"""Puts two replays on one axis: step by step while they agree, and then by the clock."""

from typing import NamedTuple

from volsim._views.html.frames import Frame, Replay
from volsim._views.html.narration import CAUSE, DEPARTURE


class Pairing(NamedTuple):
    places: list[tuple[int, int]]  # at each place on the axis, the frame of each replay
    parting: int | None  # the first place at which they differ
    differing: tuple[int, int] | None  # the frame of each that differs there


def pair(left: Replay, right: Replay) -> Pairing:
    ones, others = left.frames, right.frames
    places, parting, differing = [(0, 0)], None, None
    last = len(ones) - 1, len(others) - 1
    while (at := places[-1]) != last:
        nexts = min(at[0] + 1, last[0]), min(at[1] + 1, last[1])
        one, other = ones[nexts[0]], others[nexts[1]]
        if nexts == last:
            moves = True, True
        elif not (_gist(one) and _gist(other)):  # a departure or a cause, which only one run has
            moves = not _gist(one), not _gist(other)
        elif _gist(one) == _gist(other) and (parting is None or one.time == other.time):
            moves = True, True
        else:
            # Each one's end waits for the other's.
            first = (nexts[0] == last[0], one.time) <= (nexts[1] == last[1], other.time)
            moves = (
                (True, True) if parting is None and one.time == other.time else (first, not first)
            )
        if parting is None and _gist(one) and _gist(other) and _gist(one) != _gist(other):
            parting, differing = len(places), nexts
        places.append((nexts[0] if moves[0] else at[0], nexts[1] if moves[1] else at[1]))
    return Pairing(places, parting, differing)


def _gist(frame: Frame) -> str:
    """Returns what a frame's sentence says, which is what tells two runs apart."""
    return next(
        (each.what for each in frame.statements if each.weight not in (DEPARTURE, CAUSE)), ""
    )
