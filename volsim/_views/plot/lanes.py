"""Draws a timeline's lanes and their marks, and lists them for the legend."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import pairwise, product
from typing import NamedTuple

from volsim._views.axis import Axis
from volsim._views.lanes import Lane, Mark, Span, Tone
from volsim._views.plot import sheet as colours
from volsim._views.plot.captions import LegendEntry
from volsim._views.plot.fonts import Font
from volsim._views.plot.sheet import GREY, HIGHLIGHT, INK, WHITE, Box, Hatch, Pen, Sheet
from volsim._views.timeline import Timeline

_MARK_SIZE = 9
_AFTERWARDS = {"pod": "gone", "attachment": "detached"}


class _Look(NamedTuple):
    fill: str
    hatch: Hatch
    ink: str = INK


_LOOKS = {
    Tone.WAITING: _Look(colours.SILVER, Hatch.DOTS),
    Tone.ACTIVE: _Look(colours.BLUE, Hatch.NONE, WHITE),
    Tone.HELD: _Look(colours.ORANGE, Hatch.RISING),
    Tone.ENDING: _Look(colours.PURPLE, Hatch.FALLING),
    Tone.UNSURE: _Look(colours.YELLOW, Hatch.UPRIGHT),
    Tone.BROKEN: _Look(colours.VERMILION, Hatch.CROSSED, "#000000"),
    Tone.DOWN: _Look(INK, Hatch.RISING, WHITE),
    Tone.DELAYED: _Look(colours.GREEN, Hatch.UPRIGHT, WHITE),
}


class LanePainter:
    """Draws one lane in `row`, whose sides are the ends of the axis."""

    def __init__(self, sheet: Sheet, axis: Axis, lane: Lane, row: Box) -> None:
        self._sheet, self._axis, self._lane, self._row = sheet, axis, lane, row
        half = min((row.bottom - row.top) * 0.4, 14)
        self._top, self._bottom = row.middle - half, row.middle + half
        self._font = Font(min(13, half * 1.5))
        self._peak = max((span.references for span in lane.spans), default=0)
        self._retries = self._thinned(lane.retries)
        self._failures = self._thinned(lane.failures)

    def draw_states(self) -> None:
        if self._lane.kind == "references":
            self._counts()
            return
        for span in self._lane.spans:
            draw_bar(self._sheet, self._box(span), span.tone)

    def draw_details(self, lines: list[float]) -> None:
        """Draws words and marks. The words keep clear of the vertical lines at `lines`."""
        for span in self._lane.spans:
            if self._lane.kind == "references":
                self._number(span, lines)
            else:
                self._write(span, lines)
        self._write_afterwards(lines)
        for x in self._failures:
            self._sheet.cross((x, self._row.middle))
        for x in self._retries:
            # A retry that works at once would hide the failure before it.
            near = [each for each in self._failures if abs(x - each) < _MARK_SIZE]
            _retry(self._sheet, max(near) + _MARK_SIZE if near else x, self._row.middle)

    def _x(self, time: int) -> float:
        return self._row.left + self._axis.place(time)

    def _box(self, span: Span) -> Box:
        left = self._x(span.start)
        return Box(left, self._top, max(self._x(span.end), left + 1.5), self._bottom)

    def _thinned(self, marks: list[Mark]) -> list[float]:
        kept: list[float] = []
        for x in (self._x(mark.time) for mark in marks):
            if not kept or x - kept[-1] >= _MARK_SIZE + 3:
                kept.append(x)
        return kept

    def _write(self, span: Span, lines: list[float]) -> None:
        box, look = self._box(span), _LOOKS[span.tone]
        if box.right - box.left < 20:
            return
        # If need be, the words displace the failures before the span's last, sparing its first.
        repeats = [x for x in self._failures if box.left <= x <= box.right][:-1]
        marks = self._failures + self._retries
        fewer = ([x for x in marks if x not in repeats[kept:]] for kept in (1, 0))
        choices = marks + lines, marks, *fewer
        for text, obstacles in product((span.text, span.text.partition(",")[0]), choices):
            half = self._font.width(text) / 2 + 3
            if (x := _room(box, 2 * half, obstacles)) is not None:
                covered = [each for each in repeats if abs(each - x) < half + _MARK_SIZE / 2]
                self._failures = [each for each in self._failures if each not in covered]
                self._sheet.box(Box(x - half, box.top + 0.9, x + half, box.bottom - 0.9), look.fill)
                self._sheet.text(x, box.middle, text, self._font, look.ink, "center")
                return

    def _write_afterwards(self, lines: list[float]) -> None:
        """Writes what came of the last span, which is often too short for its own label."""
        if self._lane.spans and (word := _AFTERWARDS.get(self._lane.kind)):
            left = self._x(self._lane.spans[-1].end) + 7
            right = left + self._font.width(word)
            obstacles = [*self._failures, *self._retries, *lines]
            if right < self._row.right and not any(left - 6 < x < right + 6 for x in obstacles):
                self._sheet.text(left, self._row.middle, word, self._font, GREY)

    def _step(self, span: Span) -> Box:
        base = self._row.bottom - 2
        unit = min((base - self._row.top - 2) / self._peak, 28)
        return Box(self._x(span.start), base - unit * span.references, self._x(span.end), base)

    def _counts(self) -> None:
        if not self._lane.spans:
            return
        outline: list[tuple[float, float]] = []
        for left, top, right, base in map(self._step, self._lane.spans):
            if outline and outline[-1] == (left, base):
                outline.pop()
            else:
                outline.append((left, base))
            outline += [(left, top), (right, top), (right, base)]
        self._sheet.shape(outline, colours.PALE_BLUE)
        lasts = self._lane.spans[-1].end == self._axis.end
        self._sheet.line(outline[:-1] if lasts else outline, Pen(colours.BLUE, 1.6))

    def _number(self, span: Span, lines: list[float]) -> None:
        box, font = self._step(span), Font(min(12, self._font.size), bold=True)
        size = font.width(span.text) + 2
        x = _room(box, size, lines) or _room(box, size, ())
        if x is not None:
            inside = box.bottom - box.top >= font.size
            middle = box.middle if inside else max(box.top - font.size * 0.6, self._row.top + 7)
            self._sheet.text(x, middle, span.text, font, INK, "center")


def _room(box: Box, size: float, obstacles: Iterable[float]) -> float | None:
    """Returns the middle of the widest stretch between the obstacles, if `size` fits there."""
    clear = _MARK_SIZE * 0.6
    near = sorted(x for x in obstacles if box.left - clear < x < box.right + clear)
    edges = [box.left - clear, *near, box.right + clear]
    left, right = max(pairwise(edges), key=lambda pair: pair[1] - pair[0])
    return (left + right) / 2 if right - left - 2 * clear >= size else None


def draw_bar(sheet: Sheet, box: Box, tone: Tone) -> None:
    edge = Pen(WHITE, 0.7) if box.right - box.left > 3 else None
    sheet.box(box, _LOOKS[tone].fill, edge, _LOOKS[tone].hatch)


def _retry(sheet: Sheet, x: float, y: float) -> None:
    sheet.disc((x, y), (_MARK_SIZE - 1) / 2, WHITE, Pen(INK, 1.8))


def draw_fold(sheet: Sheet, box: Box) -> None:
    sheet.box(box, INK, opacity=0.06)


def legend_entries(sides: Sequence[Timeline], axis: Axis) -> list[LegendEntry]:
    """Lists the colours and marks that these timelines use."""
    lanes = [lane for side in sides for lane in side.lanes]
    tones = {span.tone for lane in lanes if lane.kind != "references" for span in lane.spans}
    entries: list[LegendEntry] = [
        (tone.value, partial(draw_bar, tone=tone)) for tone in Tone if tone in tones
    ]
    if any(lane.failures for lane in lanes):
        entries.append(("failure", lambda sheet, box: sheet.cross((box.right - 6, box.middle))))
    if any(lane.retries for lane in lanes):
        entries.append(
            ("retry worked", lambda sheet, box: _retry(sheet, box.right - 6, box.middle))
        )
    if any(lane.is_cause for lane in lanes):
        entries.append(("part of the cause", lambda sheet, box: sheet.box(box, HIGHLIGHT)))
    if axis.folds:
        entries.append(("time shortened", draw_fold))
    return entries
