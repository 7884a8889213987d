"""The plot's lanes, their marks, and the legend that explains them."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import pairwise, product
from typing import NamedTuple

from volsim._views.axis import Axis
from volsim._views.lanes import Lane, Mark, Span, Tone
from volsim._views.plot import sheet as colours
from volsim._views.plot.sheet import ALARM, GREY, HIGHLIGHT, INK, MARGIN, Box, Font, Sheet
from volsim._views.timeline import Timeline

_MARK_SIZE = 9
_LEGEND_FONT = Font(11)
_COUNT_FILL = "#CDE8F8"
_AFTERWARDS = {"pod": "gone", "attachment": "detached"}


class _Look(NamedTuple):
    fill: str
    hatch: str  # the second cue, for those who cannot tell the colours apart
    ink: str = INK


_LOOKS = {
    Tone.WAITING: _Look(colours.SILVER, ".."),
    Tone.ACTIVE: _Look(colours.BLUE, "", "white"),
    Tone.HELD: _Look(colours.ORANGE, "//"),
    Tone.ENDING: _Look(colours.PURPLE, "\\\\"),
    Tone.UNSURE: _Look(colours.YELLOW, "||"),
    Tone.BROKEN: _Look(colours.VERMILION, "xx", "black"),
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
        self._roots = [self._x(mark.time) for mark in lane.failures if mark.is_root]
        self._failures = [
            x
            for x in self._thinned(lane.failures)
            if all(abs(x - root) > 2 * _MARK_SIZE for root in self._roots)
        ]

    def draw_states(self) -> None:
        if self._lane.kind == "references":
            self._counts()
            return
        for span in self._lane.spans:
            _bar(self._sheet, self._box(span), span.tone)

    def draw_details(self, lines: list[float]) -> None:
        """`lines` are where vertical lines cross the lane, which words keep clear of."""
        for span in self._lane.spans:
            (self._number if self._lane.kind == "references" else self._write)(span, lines)
        self._write_afterwards(lines)
        for x in self._failures:
            _failure(self._sheet, x, self._row.middle)
        for x in self._roots:
            _root_failure(self._sheet, x, self._row.middle)
        for x in self._retries:
            # A retry that works at once would hide the failure before it.
            near = [each for each in self._failures + self._roots if abs(x - each) < _MARK_SIZE]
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
        marks = self._marks()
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
        """Ending often takes too little time to be labelled, so its outcome is written."""
        if self._lane.spans and (word := _AFTERWARDS.get(self._lane.kind)):
            left = self._x(self._lane.spans[-1].end) + 7
            right = left + self._font.width(word)
            obstacles = [*self._marks(), *lines]
            if right < self._row.right and not any(left - 6 < x < right + 6 for x in obstacles):
                self._sheet.text(left, self._row.middle, word, self._font, GREY)

    def _marks(self) -> list[float]:
        rings = [x + side * _MARK_SIZE / 2 for x in self._roots for side in (-1, 1)]
        return self._failures + self._retries + rings

    def _step(self, span: Span) -> Box:
        base = self._row.bottom - 2
        unit = min((base - self._row.top - 2) / self._peak, 28)
        return Box(self._x(span.start), base - unit * span.references, self._x(span.end), base)

    def _counts(self) -> None:
        outline: list[tuple[float, float]] = []
        for left, top, right, base in map(self._step, self._lane.spans):
            if outline and outline[-1] == (left, base):
                outline.pop()
            else:
                outline.append((left, base))
            outline += [(left, top), (right, top), (right, base)]
        self._sheet.shape(outline, _COUNT_FILL)
        lasts = self._lane.spans[-1].end == self._axis.end
        self._sheet.line(outline[:-1] if lasts else outline, colours.BLUE, linewidth=1.6)

    def _number(self, span: Span, lines: list[float]) -> None:
        box, font = self._step(span), Font(min(12, self._font.size), bold=True)
        size = font.width(span.text) + 2
        x = _room(box, size, lines) or _room(box, size, ())
        if x is not None:
            inside = box.bottom - box.top >= font.size + 2
            middle = box.middle if inside else max(box.top - font.size * 0.6, self._row.top + 7)
            self._sheet.text(x, middle, span.text, font, INK, "center")


def _room(box: Box, size: float, obstacles: Iterable[float]) -> float | None:
    """The middle of the widest stretch between the obstacles, if `size` fits there."""
    clear = _MARK_SIZE * 0.6
    near = sorted(x for x in obstacles if box.left - clear < x < box.right + clear)
    edges = [box.left - clear, *near, box.right + clear]
    left, right = max(pairwise(edges), key=lambda pair: pair[1] - pair[0])
    return (left + right) / 2 if right - left - 2 * clear >= size else None


def _bar(sheet: Sheet, box: Box, tone: Tone) -> None:
    look = _LOOKS[tone]
    edge = 0.7 if box.right - box.left > 3 else 0
    sheet.box(box, look.fill, hatch=look.hatch, edgecolor="white", linewidth=edge)


def _failure(sheet: Sheet, x: float, y: float) -> None:
    style = {"markersize": _MARK_SIZE + 2, "markeredgecolor": "white", "markeredgewidth": 0.9}
    sheet.line([(x, y)], INK, marker="X", **style)


def _root_failure(sheet: Sheet, x: float, y: float) -> None:
    style = {"markersize": _MARK_SIZE + 7, "markeredgecolor": ALARM, "markeredgewidth": 2}
    sheet.line([(x, y)], "white", marker="o", **style)
    _failure(sheet, x, y)


def _retry(sheet: Sheet, x: float, y: float) -> None:
    style = {"markersize": _MARK_SIZE - 1, "markeredgecolor": INK, "markeredgewidth": 1.8}
    sheet.line([(x, y)], "white", marker="o", **style)


def draw_fold(sheet: Sheet, box: Box) -> None:
    sheet.box(box, "black", alpha=0.055)


def draw_legend(sheet: Sheet, timeline: Timeline, axis: Axis, middle: float) -> None:
    entries = list(_legend_entries(sheet, timeline, axis))
    swatch, gap = 24, 14
    words = sum(_LEGEND_FONT.width(word) for word, _ in entries)
    room = colours.WIDTH - 2 * MARGIN - len(entries) * (swatch + gap) + gap
    font, x = Font(_LEGEND_FONT.size * min(1, room / max(words, 1))), float(MARGIN)
    for word, draw in entries:
        draw(Box(x, middle - 6.5, x + swatch - 4, middle + 6.5))
        sheet.text(x + swatch, middle, word, font, GREY)
        x += swatch + font.width(word) + gap


def _legend_entries(
    sheet: Sheet, timeline: Timeline, axis: Axis
) -> Iterator[tuple[str, Callable[[Box], None]]]:
    lanes = timeline.lanes
    tones = {span.tone for lane in lanes if lane.kind != "references" for span in lane.spans}
    for tone in Tone:
        if tone in tones:
            yield tone.value, partial(_bar, sheet, tone=tone)
    failures = {mark.is_root for lane in lanes for mark in lane.failures}
    if False in failures:
        yield "failure", lambda box: _failure(sheet, box.right - 6, box.middle)
    if True in failures:
        yield "root cause first seen", lambda box: _root_failure(sheet, box.right - 9, box.middle)
    if any(lane.retries for lane in lanes):
        yield "retry worked", lambda box: _retry(sheet, box.right - 6, box.middle)
    if any(lane.is_cause for lane in lanes):
        yield "part of the cause", partial(sheet.box, colour=HIGHLIGHT)
    if axis.folds:
        yield "time shortened", partial(draw_fold, sheet)
