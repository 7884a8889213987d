"""Draws sequence diagrams. Several stand side by side, with each moment at one height in all."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import groupby, zip_longest
from math import atan2, cos, sin
from typing import NamedTuple

from volsim._views.diagram.parts import Bar, BarKind, Diagram, Kind, Participant, Row, exact_time
from volsim._views.lanes import Tone
from volsim._views.plot.captions import (
    TITLE_HEIGHT,
    Chain,
    Legend,
    LegendEntry,
    badges,
    draw_badge,
    draw_title,
)
from volsim._views.plot.fonts import Font
from volsim._views.plot.lanes import draw_bar
from volsim._views.plot.sheet import (
    ALARM,
    BLUE,
    GREEN,
    GREY,
    HIGHLIGHT,
    INK,
    MARGIN,
    PALE,
    PALE_BLUE,
    PALE_GREEN,
    PALE_SLATE,
    SILVER,
    WHITE,
    Box,
    Pen,
    Point,
    Sheet,
)

_WIDTH, _WIDTH_BESIDE_ANOTHER, _NARROWEST_COLUMN = 1120, 900, 100
_GUTTER = 104  # for the times and the numbers of causes
_PLAIN, _BOLD, _SMALL = Font(13), Font(13, bold=True), Font(11.5)
_LINE, _ARROW_ROOM, _PADDING = 15.5, 6, 4
_BAR = 4.5  # half the width of one
_WIDEST_NOTE = 620


class _Look(NamedTuple):
    font: Font
    ink: str
    ground: str = ""  # the colour behind its text, if not that of its surroundings
    pen: Pen | None = None  # of its arrow, or of its line across the diagram


_LOOKS = {
    Kind.CALL: _Look(_PLAIN, INK, pen=Pen(INK, 1.3)),
    Kind.REPLY: _Look(_PLAIN, INK, pen=Pen(INK, 1.2, (5, 3))),
    Kind.ERROR: _Look(_BOLD, ALARM, pen=Pen(ALARM, 1.6, (5, 3))),
    Kind.NOTE: _Look(_PLAIN, GREY),
    Kind.OPERATION: _Look(_PLAIN, BLUE),
    Kind.FAILURE: _Look(_PLAIN, ALARM),
    Kind.OUTAGE: _Look(_BOLD, INK),
    Kind.DELAY: _Look(_BOLD, GREEN),
    Kind.STEP: _Look(_PLAIN, INK, PALE_SLATE, Pen(GREY, 1, (4, 2))),
    Kind.FAULT: _Look(_BOLD, WHITE, INK, Pen(INK, 1.4)),
    Kind.ROOT_CAUSE: _Look(_BOLD, ALARM, HIGHLIGHT, Pen(ALARM, 1.4, (2, 2.5))),
    Kind.FINDING: _Look(_BOLD, WHITE, ALARM, Pen(ALARM, 2.4)),
}


def draw(diagrams: Sequence[Diagram]) -> Sheet:
    """Draws diagrams that were built together."""
    least = _WIDTH if len(diagrams) == 1 else _WIDTH_BESIDE_ANOTHER
    width = max(least, 2 * MARGIN + _GUTTER + len(diagrams[0].participants) * _NARROWEST_COLUMN)
    title = " and ".join(f"{each.title}: {each.verdict}" for each in diagrams)
    sheet = Sheet(title, width * len(diagrams))
    panels = [
        _Panel(sheet, each, index * width + MARGIN, (index + 1) * width - MARGIN)
        for index, each in enumerate(diagrams)
    ]
    legend = Legend(_legend_entries(diagrams), sheet.width)
    below = legend.height + max(panel.chain.height for panel in panels) + 22
    top = max(panel.draw_heads() for panel in panels)
    bottom = _place_rows(panels, top + 4, sheet.height - below) + 6
    for panel in panels:
        panel.draw(top, bottom)
        panel.chain.draw(sheet, panel.left, bottom + legend.height + 4, panel.right)
    legend.draw(sheet, bottom + 2)
    if left_out := max(each.left_out for each in diagrams):
        note = f"Not to scale. {left_out:,} events are left out; --from and --to show them."
        sheet.text(sheet.width - MARGIN, bottom + 12, note, Font(11), GREY, "right")
    sheet.extend_to(bottom + below - 6)
    return sheet


def _place_rows(panels: list["_Panel"], top: float, bottom: float) -> float:
    """Gives each row its height, spreads them out if there is room, and returns where they end."""
    by_time = [
        {time: list(rows) for time, rows in groupby(panel.diagram.rows, lambda r: r.position.time)}
        for panel in panels
    ]
    levels = [
        [(panel, row) for panel, row in zip(panels, level, strict=True) if row]
        for time in sorted({time for each in by_time for time in each})
        for level in zip_longest(*(each.get(time, ()) for each in by_time))
    ]
    heights = [max(panel.height_of(row) for panel, row in level) for level in levels]
    spare = max(0, min((bottom - top - sum(heights)) / max(len(levels), 1), 12))
    for level, height in zip(levels, heights, strict=True):
        top += height + spare
        for panel, row in level:
            panel.bottoms[row] = top - spare / 2
    return top


class _Panel:
    """Draws the diagram of one run."""

    def __init__(self, sheet: Sheet, diagram: Diagram, left: float, right: float) -> None:
        self.diagram, self.left, self.right = diagram, left, right
        self.chain = Chain(diagram.causes, diagram.cause_times, exact_time, right - left)
        self.bottoms: dict[Row, float] = {}
        self._sheet, self._inner = sheet, left + _GUTTER
        self._column = (right - self._inner) / len(diagram.participants)
        self._xs = {
            each: self._inner + (index + 0.5) * self._column
            for index, each in enumerate(diagram.participants)
        }
        self._lines = {row: self._wrapped(row) for row in diagram.rows}
        self._tinted: list[Box] = []

    def height_of(self, row: Row) -> float:
        return len(self._lines[row]) * _LINE + _PADDING + (_ARROW_ROOM if row.target else 0)

    def draw_heads(self) -> float:
        """Draws the title and the participants' names, and returns where they end."""
        sheet, room = self._sheet, self._column - 10
        draw_title(
            sheet, Box(self.left, 0, self.right, 0), self.diagram.verdict, self.diagram.title
        )
        font = Font(12.5, bold=True)
        heads = {
            each: [(line, font) for line in font.wrap(each.name, room)]
            + [(line, _SMALL) for line in _SMALL.wrap(each.node, room) if line]
            for each in self._xs
        }
        top = TITLE_HEIGHT + 2
        bottom = top + max(map(len, heads.values())) * 14.5 + 6
        for each, lines in heads.items():
            x, half = self._xs[each], self._column / 2 - 3
            box = Box(x - half, top, x + half, bottom)
            sheet.box(box, PALE_BLUE if each.node else PALE, Pen(GREY, 0.8))
            for index, (line, font) in enumerate(lines):
                sheet.text(
                    x, box.middle + (index - (len(lines) - 1) / 2) * 14.5, line, font, INK, "center"
                )
        return bottom

    def draw(self, top: float, bottom: float) -> None:
        sheet = self._sheet
        bars = [bar for bar in self.diagram.bars if bar.participant in self._xs]
        for bar in (bar for bar in bars if bar.kind is BarKind.DELAY):
            start = self.bottoms[bar.first] - self.height_of(bar.first)
            end = self.bottoms.get(bar.first.partner or bar.first, bottom)
            self._tinted.append(Box(self.left, start, self.right, end))
            sheet.box(self._tinted[-1], PALE_GREEN)
        for x in self._xs.values():
            sheet.line([(x, top), (x, bottom)], Pen(SILVER, 1.2))
        self._draw_bars(bars, bottom)
        for row in self.diagram.rows:
            self._draw_row(row)
        self._draw_times()

    def _wrapped(self, row: Row) -> list[str]:
        width = self.right - self._inner - 16
        if row.source and not row.target:
            x = self._xs[row.source]
            width = min(_WIDEST_NOTE, max(x - self._inner, self.right - x) - 20)
        return _LOOKS[row.kind].font.wrap(row.text, width)

    def _y(self, row: Row) -> float:
        """Returns the height of a row's arrow, or else of its middle."""
        bottom = self.bottoms[row]
        return bottom - _ARROW_ROOM + 1 if row.target else bottom - self.height_of(row) / 2

    def _draw_bars(self, bars: list[Bar], bottom: float) -> None:
        """Draws the bars. Those of one participant that overlap are moved to the right."""
        drawn: list[tuple[Participant, float]] = []
        for bar in sorted(bars, key=lambda bar: (bar.kind is not BarKind.WORK, bar.first.position)):
            x, start = self._xs[bar.participant], self._y(bar.first)
            end = max(self._end_of(bar, bottom), start + 7)
            if bar.sender and bar.sender in self._xs:
                _arrow(self._sheet, (self._xs[bar.sender], start), (x, end), Pen(GREEN, 2.6))
            elif bar.kind is BarKind.WORK:
                x += 4 * min(2, sum(who == bar.participant and y > start for who, y in drawn))
                drawn.append((bar.participant, end))
                _draw_work(self._sheet, Box(x - _BAR, start - 2, x + _BAR, end))
            else:
                tone = Tone.DELAYED if bar.kind is BarKind.DELAY else Tone.DOWN
                draw_bar(self._sheet, Box(x - _BAR - 1, start, x + _BAR + 1, end), tone)

    def _end_of(self, bar: Bar, bottom: float) -> float:
        """Returns where a bar ends: at its row, or else just below the last row before its end."""
        if bar.end is None:
            return bottom
        rows = self.diagram.rows
        last = rows[bisect_right(rows, bar.end, key=lambda row: row.position) - 1]
        return self._y(last) if last.position == bar.end else self.bottoms[last]

    def _draw_row(self, row: Row) -> None:
        sheet, look, y = self._sheet, _LOOKS[row.kind], self._y(row)
        width = max(map(look.font.width, self._lines[row]))
        if row.source and row.target:
            start, end = self._xs[row.source], self._xs[row.target]
            inset = _BAR if start < end else -_BAR
            self._write(row, (start + end - width) / 2, width)
            _arrow(sheet, (start + inset, y), (end - inset, y), look.pen or Pen())
        elif row.source:
            x = self._xs[row.source]
            self._write(row, x + 16 if x + 20 + width <= self.right else x - 16 - width, width)
            if row.kind is Kind.FAILURE:
                sheet.cross((x, y), ALARM)
            elif row.kind is Kind.NOTE:
                sheet.disc((x, y), 3, GREY)
        else:
            sheet.line([(self._inner, y), (self.right, y)], look.pen or Pen())
            self._write(row, (self._inner + self.right - width) / 2, width)

    def _write(self, row: Row, left: float, width: float) -> None:
        """Writes a row's text on a ground of its own, which hides the lines behind it."""
        look, lines = _LOOKS[row.kind], self._lines[row]
        left = max(self._inner + 4, min(left, self.right - width - 4))
        top = self.bottoms[row] - self.height_of(row) + _PADDING / 2
        box = Box(left - 3, top, left + width + 3, top + len(lines) * _LINE)
        if look.ground:
            self._sheet.box(Box(left - 6, top - 1, left + width + 6, box.bottom + 1), look.ground)
        else:
            is_tinted = any(each.touches(box) for each in self._tinted)
            self._sheet.box(box, PALE_GREEN if is_tinted else WHITE, opacity=0.85)
        for index, line in enumerate(lines):
            self._sheet.text(left, top + (index + 0.5) * _LINE, line, look.font, look.ink)

    def _draw_times(self) -> None:
        """Writes each moment once, with the number of the cause that happened then, if one did."""
        numbered, verdict = badges(self.diagram.cause_times), self.diagram.verdict
        for time, at_once in groupby(self.diagram.rows, lambda row: row.position.time):
            row = next(at_once)
            is_ending = row.kind is Kind.FINDING and verdict != "unsafe"
            text = "in the end" if is_ending else exact_time(time)
            self._sheet.text(self._inner - 6, self._y(row), text, _SMALL, GREY, "right")
            if time in numbered:
                draw_badge(self._sheet, (self.left + 8, self._y(row)), *numbered[time])


def _arrow(sheet: Sheet, start: Point, end: Point, pen: Pen) -> None:
    angle, size = atan2(end[1] - start[1], end[0] - start[0]), 7 + pen.width

    def behind(turn: float, length: float) -> Point:
        return end[0] - length * cos(angle + turn), end[1] - length * sin(angle + turn)

    sheet.line([start, behind(0, size / 2)], pen)
    sheet.shape([end, behind(0.42, size), behind(-0.42, size)], pen.colour)


def _draw_work(sheet: Sheet, box: Box) -> None:
    sheet.box(box, PALE_BLUE, Pen(BLUE))


def _legend_entries(diagrams: Sequence[Diagram]) -> list[LegendEntry]:
    samples: dict[BarKind, LegendEntry] = {
        BarKind.WORK: ("in progress", _draw_work),
        BarKind.DELAY: ("delay", lambda sheet, box: draw_bar(sheet, box, Tone.DELAYED)),
        BarKind.OUTAGE: ("outage", lambda sheet, box: draw_bar(sheet, box, Tone.DOWN)),
    }
    kinds = {bar.kind for each in diagrams for bar in each.bars}
    step: LegendEntry = "the scenario's step", lambda sheet, box: sheet.box(box, PALE_SLATE)
    return [*(entry for kind, entry in samples.items() if kind in kinds), step]
