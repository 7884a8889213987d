"""Puts two replays on one axis: step by step while they agree, and then by the clock."""

from typing import NamedTuple

from volsim._views.html.frames import Frame, Replay
from volsim._views.html.narration import CAUSE, DEPARTURE


class Pairing(NamedTuple):
    places: list[tuple[int, int]]  # at each place on the axis, the frame of each replay
    parting: int | None  # the first place at which they differ
    differing: tuple[int, int] | None  # the frame of each that differs there


def pair(left: Replay, right: Replay) -> Pairing:
    """Walks through both replays, and at each place moves on in one of them or in both."""
    places = [(0, 0)]
    parting, differing = None, None
    last = len(left.frames) - 1, len(right.frames) - 1
    while places[-1] != last:
        at_left, at_right = places[-1]
        next_left, next_right = min(at_left + 1, last[0]), min(at_right + 1, last[1])
        one, other = left.frames[next_left], right.frames[next_right]
        ends = next_left == last[0], next_right == last[1]
        left_moves, right_moves = _which_move(one, other, ends, has_parted=parting is not None)
        if parting is None and _event(one) and _event(other) and _event(one) != _event(other):
            parting, differing = len(places), (next_left, next_right)
        places.append(
            (next_left if left_moves else at_left, next_right if right_moves else at_right)
        )
    return Pairing(places, parting, differing)


def _which_move(
    one: Frame, other: Frame, ends: tuple[bool, bool], has_parted: bool
) -> tuple[bool, bool]:
    """Says which of two frames are shown next. `ends` says of each whether it is its run's last."""
    both = True, True
    if all(ends):
        return both
    if not (_event(one) and _event(other)):  # a departure or a cause, which only one run has
        return not _event(one), not _event(other)
    is_same_event, is_same_time = _event(one) == _event(other), one.time == other.time
    if is_same_event and is_same_time:
        return both
    if not has_parted and (is_same_event or is_same_time):
        return both
    # The earlier one moves, except that the end of a run waits for the end of the other.
    left_is_first = (ends[0], one.time) <= (ends[1], other.time)
    return left_is_first, not left_is_first


def _event(frame: Frame) -> str:
    """Returns what happens in a frame, leaving out departures and causes. It may be nothing."""
    return next(
        (each.what for each in frame.statements if each.weight not in (DEPARTURE, CAUSE)), ""
    )
