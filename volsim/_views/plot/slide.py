"""The timeline as a picture: a slide with a title, lanes, a time axis and the chain of causes."""

from contextlib import AbstractContextManager
from io import BytesIO
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import matplotlib.style
from matplotlib.figure import Figure

from volsim._views.axis import Axis
from volsim._views.lanes import Lane
from volsim._views.plot import sheet as colours
from volsim._views.plot.flags import KEY_FONT, Flags
from volsim._views.plot.lanes import LanePainter, draw_fold, draw_legend
from volsim._views.plot.sheet import (
    ALARM,
    GREY,
    HEIGHT,
    HIGHLIGHT,
    INK,
    MARGIN,
    WIDTH,
    Box,
    Font,
    Sheet,
    new_figure,
)
from volsim._views.timeline import Timeline, with_time

_MOST_LANES = 22
_THINNEST_LANE, _THICKEST_LANE = 15.5, 44
_WIDEST_LABEL = 215
_FOLD_WIDTH = 40
_TITLE_HEIGHT, _AXIS_HEIGHT, _LEGEND_HEIGHT, _KEY_LINE = 48, 38, 24, 15
_TALLEST_CHAIN = 165
_RIGHT = WIDTH - MARGIN

_VERDICTS = {"ok": colours.BLUE, "slow": GREY, "undecided": GREY}
_SETTINGS = {
    "svg.hashsalt": "volsim",
    "text.hinting": "no_hinting",  # so that text has the measured width in every format
    "hatch.linewidth": 0.7,
}
_UNDATED: dict[str, dict[str, Any]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


def render(format: str, *timelines: Timeline) -> bytes:
    """`format` is png, svg or pdf."""
    with settings():
        file = BytesIO()
        draw(*timelines).savefig(file, format=format, metadata=_UNDATED.get(format))
        return file.getvalue()


def settings() -> AbstractContextManager[None]:
    """Sets the user's matplotlibrc aside while a figure is drawn and saved."""
    return matplotlib.style.context(["default", _SETTINGS])


def draw(*timelines: Timeline) -> Figure:
    """One below the other."""
    figure = new_figure(len(timelines))
    for row, timeline in enumerate(timelines):
        _slide(Sheet(figure, row), timeline)
    return figure


def _slide(sheet: Sheet, timeline: Timeline) -> None:
    chain = _Chain(list(map(with_time, timeline.causes, [None, *timeline.cause_times[1:]])))
    timeline, axis, flags, area = _lay_out(timeline, HEIGHT - 12 - chain.height)
    _title(sheet, timeline)
    _lanes(sheet, timeline, axis, flags, area)
    _axis(sheet, axis, area, timeline.left_out)
    y = area.bottom + _AXIS_HEIGHT
    draw_legend(sheet, timeline, axis, y + _LEGEND_HEIGHT / 2 - 2)
    for index, line in enumerate(flags.key):
        sheet.text(MARGIN, y + _LEGEND_HEIGHT + index * _KEY_LINE + 4, line, KEY_FONT, GREY)
    chain.draw(sheet, y + _LEGEND_HEIGHT + len(flags.key) * _KEY_LINE)


class _Layout(NamedTuple):
    timeline: Timeline
    axis: Axis
    flags: Flags
    area: Box  # of the lanes, without their labels


def _lay_out(whole: Timeline, bottom: float) -> _Layout:
    """Drops lanes until the rest fit. The axis and the flags depend on which are left."""
    most = _MOST_LANES
    while True:
        timeline = whole.narrowed(most)
        widths = [Font(13, lane.is_cause).width(lane.label) for lane in timeline.lanes]
        left = MARGIN + 24 + min(max([125, *widths]), _WIDEST_LABEL)
        axis = Axis(timeline, _RIGHT - left, _FOLD_WIDTH)
        flags = Flags(timeline, axis, left)
        top = _TITLE_HEIGHT + flags.height
        room = bottom - top - _AXIS_HEIGHT - _LEGEND_HEIGHT - len(flags.key) * _KEY_LINE
        units = sum(map(_thickness, timeline.lanes))
        if units * _THINNEST_LANE <= room:
            height = min(room, max(units, 2) * _THICKEST_LANE * 1.5)
            return _Layout(timeline, axis, flags, Box(left, top, _RIGHT, top + height))
        most = len(timeline.lanes) - 1


def _thickness(lane: Lane) -> float:
    peak = max((span.references for span in lane.spans), default=0)
    return min(2, 0.6 + 0.4 * peak) if lane.kind == "references" else 1


def _title(sheet: Sheet, timeline: Timeline) -> None:
    font, verdict = Font(21, bold=True), timeline.verdict.upper()
    badge = Box(MARGIN, 11, MARGIN + font.width(verdict) + 20, 41)
    sheet.box(badge, _VERDICTS.get(timeline.verdict, ALARM))
    sheet.text(MARGIN + 10, badge.middle, verdict, font, "white")
    left = badge.right + 12
    sheet.text(left, badge.middle, Font(21).fit(timeline.title, _RIGHT - left), Font(21))


def _lanes(sheet: Sheet, timeline: Timeline, axis: Axis, flags: Flags, area: Box) -> None:
    edges = [0.0, *accumulate(map(_thickness, timeline.lanes))]
    unit = (area.bottom - area.top) / max(edges[-1], 1)
    painters = []
    for lane, (above, below) in zip(timeline.lanes, pairwise(edges), strict=True):
        row = area._replace(top=area.top + above * unit, bottom=area.top + below * unit)
        _label(sheet, lane, row, Font(min(13, unit * 0.72), lane.is_cause))
        painters.append(LanePainter(sheet, axis, lane, row))
    if not painters:
        sheet.text(area.left + 10, area.middle, "No pod or volume did anything.", Font(13), GREY)
    for left, right, _ in axis.folds:
        draw_fold(sheet, area._replace(left=area.left + left + 2, right=area.left + right - 2))
    for painter in painters:
        painter.draw_states()
    flags.draw(sheet, area.top, area.bottom)
    for painter in painters:
        painter.draw_details(flags.lines)


def _label(sheet: Sheet, lane: Lane, row: Box, font: Font) -> None:
    if lane.is_cause:
        sheet.box(Box(MARGIN, row.top + 0.5, row.right, row.bottom - 0.5), HIGHLIGHT)
        sheet.text(MARGIN + 2, row.middle, "►", Font(font.size - 1), ALARM)
    sheet.line([(MARGIN, row.top), (row.right, row.top)], "#E8E8E8", linewidth=0.5)
    sheet.text(MARGIN + 16, row.middle, font.fit(lane.label, row.left - MARGIN - 23.9), font)


def _axis(sheet: Sheet, axis: Axis, area: Box, left_out: int) -> None:
    y, font = area.bottom + 8, Font(11.5)
    sheet.line([(area.left, y), (area.right, y)], INK)
    for left, right, text in axis.folds:
        x, half = area.left + (left + right) / 2, Font(10.5).width(text) / 2 + 4
        sheet.box(Box(x - half, y - 2, x + half, y + 2), "white")
        for edge in (x - half, x + half):
            sheet.line([(edge - 2, y + 6), (edge + 2, y - 6)], INK, linewidth=1.2)
        sheet.text(x, y, text, Font(10.5), GREY, "center")
    for at, left, text in axis.ticks(font.width, spacing=9):
        sheet.line([(area.left + at, area.bottom), (area.left + at, y + 8)], INK, linewidth=0.8)
        sheet.text(area.left + left, y + 17, text, font)
    sheet.text(MARGIN + 16, y + 17, "time, not to scale", font, GREY)
    if left_out:
        more = f"{left_out:,} lane{'s' * (left_out > 1)} left out"
        sheet.text(MARGIN + 16, y + 1, more, font, GREY)


class _Line(NamedTuple):
    lead: str
    text: str
    font: Font
    is_root: bool


class _Chain:
    """The panel of causes, in the largest type that leaves room for the lanes."""

    _INDENT = 108
    _PADDING = 6

    def __init__(self, causes: list[str]) -> None:
        if len(causes) > 10:
            causes = [*causes[:4], f"… {len(causes) - 9} more links …", *causes[-5:]]
        for size, most in ((14, 2), (13, 2), (12, 2), (11, 2), (11, 1)):
            self._lines, self._pitch = self._set(causes, size, most), size * 1.38
            self.height = len(self._lines) * self._pitch + 2 * self._PADDING if causes else 0
            if self.height <= _TALLEST_CHAIN * (0.78 if size > 12 else 1):
                break

    def _set(self, causes: list[str], size: float, most: int) -> list[_Line]:
        lines = []
        for index, cause in enumerate(causes):
            is_root = 0 < index == len(causes) - 1
            lead = "root cause" if is_root else "because" if index else "finding"
            font = Font(size, bold=is_root or not index)
            for text in font.wrap(cause, _RIGHT - MARGIN - self._INDENT - 8, most):
                lines.append(_Line(lead, text, font, is_root))
                lead = ""
        return lines

    def draw(self, sheet: Sheet, top: float) -> None:
        if self._lines:
            sheet.box(Box(MARGIN, top, _RIGHT, top + self.height), "#F5F5F5")
        for index, (lead, text, font, is_root) in enumerate(self._lines):
            y = top + self._PADDING + index * self._pitch
            row, x = Box(MARGIN, y, _RIGHT, y + self._pitch), MARGIN + self._INDENT
            if is_root:
                sheet.box(row, HIGHLIGHT)
            sheet.text(x - 12, row.middle, lead, font, ALARM if is_root else GREY, "right")
            sheet.text(x, row.middle, text, font, ALARM if is_root else INK)
