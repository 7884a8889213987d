"""Draws a timeline's labelled vertical lines: steps, faults, the root cause and the finding."""

from collections.abc import Iterator
from typing import NamedTuple

from volsim._views.axis import Axis
from volsim._views.plot.fonts import Font
from volsim._views.plot.sheet import ALARM, GREY, INK, MARGIN, Box, Pen, Sheet
from volsim._views.timeline import Timeline, clock_time

ROW = 17
KEY_FONT = Font(11)
_MOST_ROWS = 3
_WIDEST = 440
_MOST_TRIES = 3000


class _Look(NamedTuple):
    font: Font
    pen: Pen


_STEP = _Look(Font(12), Pen(GREY, 1, (4, 2)))
_FAULT = _Look(Font(12, bold=True), Pen(INK, 1.6, (10, 3, 2, 3)))
_FINDING = _Look(Font(13, bold=True), Pen(ALARM, 2.6))
_ROOT = _Look(Font(12, bold=True), Pen(ALARM, 1.6, (2, 2.5)))


class _Flag(NamedTuple):
    x: float
    text: str
    look: _Look


class _Placed(NamedTuple):
    """A label with its place. Heights count from the top of the lanes, and so are negative."""

    flag: _Flag
    label: Box

    @property
    def pole(self) -> Box:
        return Box(self.flag.x - 1, self.label.top, self.flag.x + 1, 0)

    def clashes(self, other: "_Placed") -> bool:
        mine = self.label._replace(left=self.label.left - 5, right=self.label.right + 5)
        crossed = self.label.touches(other.pole) or other.label.touches(self.pole)
        return crossed or mine.touches(other.label)


class Flags:
    """Draws the labels in staggered rows. If they do not fit, it draws numbers and a `key`."""

    def __init__(self, timeline: Timeline, axis: Axis, left: float, width: float) -> None:
        flags = [
            _Flag(left + axis.place(mark.time), mark.text, look)
            for marks, look in ((timeline.steps, _STEP), (timeline.faults, _FAULT))
            for mark in marks
        ]
        root, mark = timeline.root, timeline.finding
        if root and mark and root.time != mark.time and timeline.shows(root.time):
            text = f"root cause at {clock_time(root.time)}"
            flags.append(_Flag(left + axis.place(root.time), text, _ROOT))
        flags.sort(key=lambda flag: flag.x)
        finding = []
        if mark and timeline.shows(mark.time):
            word = "at" if timeline.verdict == "unsafe" else "since"
            text = f"{timeline.verdict} {word} {clock_time(mark.time)}"
            finding = [_Flag(left + axis.place(mark.time), text, _FINDING)]
        self.key: list[str] = []
        placed = _stagger(flags + finding, width)
        if placed is None:
            self.key = _key(flags, width)
            placed = [*_numbered(flags), *(next(_places(flag, 1, width)) for flag in finding)]
        self._placed = placed
        self.height = -min((each.label.top for each in placed), default=0)
        self.lines = [each.flag.x for each in placed]

    def draw(self, sheet: Sheet, top: float, bottom: float) -> None:
        for (x, text, look), label in self._placed:
            # Among numbers, which are not staggered, a pole could strike one through.
            start = top - 1 if self.key else top + label.top + 2
            sheet.line([(x, start), (x, bottom)], look.pen)
            if self.key and look is _FINDING:
                sheet.line([(x, top + label.top + 2), (x, top + label.bottom)], look.pen)
            sheet.text(label.left, top + label.middle, text, look.font, look.pen.colour)


def _places(flag: _Flag, row: int, width: float) -> Iterator[_Placed]:
    """Yields the places for a label in one row: to the right of its line, and to the left."""
    flag = flag._replace(text=flag.look.font.fit(flag.text, _WIDEST))
    size = flag.look.font.width(flag.text)
    for left in (flag.x + 5, flag.x - 5 - size):
        if left >= MARGIN and left + size <= width - MARGIN / 2:
            yield _Placed(flag, Box(left, -(row + 1) * ROW, left + size, -row * ROW))


def _stagger(flags: list[_Flag], width: float) -> list[_Placed] | None:
    """Searches for the fewest rows in which no label meets another, or another's line."""
    if len(flags) > 5 * _MOST_ROWS:
        return None
    for rows in range(1, _MOST_ROWS + 1):
        choices = [
            [each for row in range(rows) for each in _places(flag, row, width)] for flag in flags
        ]
        partial: list[list[_Placed]] = [[]]
        for _ in range(_MOST_TRIES):
            if not partial:
                break
            if len(placed := partial.pop()) == len(flags):
                return placed
            for each in reversed(choices[len(placed)]):
                if not any(map(each.clashes, placed)):
                    partial.append([*placed, each])
    return None


def _numbered(flags: list[_Flag]) -> Iterator[_Placed]:
    """Numbers the flags. Those too close to tell apart share a line and a range of numbers."""
    font, first = _STEP.font, 0
    room = font.width(f"{len(flags)}-{len(flags)}") + 6
    for index, flag in enumerate(flags, 1):
        if index == len(flags) or flags[index].x - flags[first].x >= room:
            text = f"{first + 1}-{index}" if index > first + 1 else str(index)
            x, half = flags[first].x, font.width(text) / 2
            look = flag.look._replace(font=font) if index == first + 1 else _STEP
            yield _Placed(_Flag(x, text, look), Box(x - half, -ROW, x + half, 0))
            first = index


def _key(flags: list[_Flag], width: float) -> list[str]:
    """Explains the numbers in two lines at most. Steps come last, and so are cut first."""
    numbered = sorted(enumerate(flags, 1), key=lambda pair: pair[1].look is _STEP)
    lines = [""]
    for done, (number, flag) in enumerate(numbered):
        entry = f"{number}: {KEY_FONT.fit(flag.text, _WIDEST)}; "
        if KEY_FONT.width(lines[-1] + entry) > width - 2 * MARGIN - 110 * (len(lines) - 1):
            if len(lines) == 2:
                return [lines[0], f"{lines[1]}and {len(flags) - done:,} more"]
            lines.append("")
        lines[-1] += entry
    return [*lines[:-1], lines[-1].removesuffix("; ")]
