"""Draws timelines as a slide: titles, lanes, one time axis and the chains of causes."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from volsim._views.axis import Axis
from volsim._views.lanes import Lane
from volsim._views.plot.captions import (
    BADGE_RADIUS,
    TITLE_HEIGHT,
    Chain,
    Legend,
    badges,
    draw_badge,
    draw_title,
)
from volsim._views.plot.flags import KEY_FONT, Flags
from volsim._views.plot.fonts import Font
from volsim._views.plot.formats import content_of
from volsim._views.plot.lanes import LanePainter, draw_fold, legend_entries
from volsim._views.plot.sheet import (
    ALARM,
    GREY,
    HIGHLIGHT,
    INK,
    MARGIN,
    PALE_SLATE,
    WHITE,
    Box,
    Pen,
    Sheet,
)
from volsim._views.timeline import Timeline, clock_time, narrowed

WIDTH = 960
USUAL_LANES = 16  # unless the user has chosen them
_THINNEST_LANE, _THICKEST_LANE = 18, 48
_LABEL_SIZE, _LABEL_LINE = 12.5, 14
_LABEL_WIDTHS = (260, 380)  # the wider is for labels that would take more than two lines
_FOLD_WIDTH = 40
_AXIS_HEIGHT, _HEADING_HEIGHT, _BADGES_HEIGHT, _KEY_LINE = 36, 18, 19, 15
_RIGHT = WIDTH - MARGIN


def render(format: str, *sides: Timeline) -> bytes:
    """Returns the content of a png, svg or pdf file with these timelines."""
    return content_of(draw(sides), format)


def draw(sides: Sequence[Timeline], most_lanes: int = USUAL_LANES) -> Sheet:
    """Draws timelines that were built together, one below the other and over one axis."""
    sides = narrowed(sides, most_lanes)
    sheet = Sheet(" and ".join(f"{side.title}: {side.verdict}" for side in sides), WIDTH)
    labels = _labels(sides[0].lanes)
    bold = Font(_LABEL_SIZE, bold=True)
    left = MARGIN + 24 + max([125, *(bold.width(line) for lines in labels for line in lines)])
    axis = Axis(sides, _RIGHT - left, _FOLD_WIDTH)
    panels = [_Panel(side, labels, axis, left) for side in sides]
    legend = Legend(legend_entries(sides, axis), WIDTH)
    fixed = sum(panel.fixed_height for panel in panels) + legend.height + 14
    lane_height = (sheet.height - fixed) / max(len(labels) * len(sides), 1)
    lane_height = max(_THINNEST_LANE, min(lane_height, _THICKEST_LANE))
    y = 0.0
    for panel in panels:
        y = panel.draw(sheet, y, lane_height)
    legend.draw(sheet, y + 2)
    sheet.extend_to(y + legend.height + 8)
    return sheet


def _labels(lanes: list[Lane]) -> list[list[str]]:
    """Breaks each lane's label into lines."""
    for width in _LABEL_WIDTHS:
        labels = [Font(_LABEL_SIZE, bold=True).wrap(lane.label, width) for lane in lanes]
        if all(len(label) <= 2 for label in labels):
            break
    return labels


class _Row(NamedTuple):
    lane: Lane
    label: list[str]
    box: Box  # without its label


class _Panel:
    """Draws the timeline of one run."""

    def __init__(self, side: Timeline, labels: list[list[str]], axis: Axis, left: float) -> None:
        self._side, self._labels, self._axis, self._left = side, labels, axis, left
        self._flags = Flags(side, axis, left, WIDTH)
        self._chain = Chain(side.causes, side.cause_times, clock_time, _RIGHT - MARGIN)
        self._badges = {t: each for t, each in badges(side.cause_times).items() if side.shows(t)}
        self._badges_height = _BADGES_HEIGHT if self._badges else 0
        headings = len({lane.node for lane in side.lanes} - {""}) if side.has_groups else 0
        self.fixed_height = (
            TITLE_HEIGHT
            + self._flags.height
            + headings * _HEADING_HEIGHT
            + sum(len(label) - 1 for label in labels) * _LABEL_LINE
            + self._badges_height
            + _AXIS_HEIGHT
            + len(self._flags.key) * _KEY_LINE
            + self._chain.height
        )

    def draw(self, sheet: Sheet, top: float, lane_height: float) -> float:
        """Draws the panel, and returns the height at which it ends."""
        draw_title(sheet, Box(MARGIN, top, _RIGHT, top), self._side.verdict, self._side.title)
        top += TITLE_HEIGHT + self._flags.height
        rows = self._draw_labels(sheet, top, lane_height)
        bottom = rows[-1].box.bottom if rows else top + lane_height
        area = Box(self._left, top, _RIGHT, bottom + self._badges_height)
        if not rows:
            sheet.text(
                area.left + 10, area.middle, "No pod or volume did anything.", Font(13), GREY
            )
        for left, right, _ in self._axis.folds:
            draw_fold(sheet, area._replace(left=area.left + left + 2, right=area.left + right - 2))
        painters = [LanePainter(sheet, self._axis, row.lane, row.box) for row in rows]
        for painter in painters:
            painter.draw_states()
        self._flags.draw(sheet, area.top, area.bottom)
        for painter in painters:
            painter.draw_details(self._flags.lines)
        self._draw_axis(sheet, area)
        self._draw_badges(sheet, area)
        y = area.bottom + _AXIS_HEIGHT
        for line in self._flags.key:
            sheet.text(MARGIN, y + _KEY_LINE / 2 - 2, line, KEY_FONT, GREY)
            y += _KEY_LINE
        self._chain.draw(sheet, MARGIN, y, _RIGHT)
        return y + self._chain.height

    def _draw_labels(self, sheet: Sheet, y: float, lane_height: float) -> list[_Row]:
        rows = []
        labelled = zip(self._side.lanes, self._labels, strict=True)
        for node, group in groupby(labelled, key=lambda pair: pair[0].node):
            if node and self._side.has_groups:
                heading, font = Box(MARGIN, y + 2, _RIGHT, y + _HEADING_HEIGHT), Font(12, bold=True)
                sheet.box(heading, PALE_SLATE)
                sheet.text(MARGIN + 4, heading.middle, font.fit(node, _RIGHT - 2 * MARGIN), font)
                y = heading.bottom
            for lane, label in group:
                box = Box(self._left, y, _RIGHT, y + lane_height + (len(label) - 1) * _LABEL_LINE)
                rows.append(_Row(lane, label, box))
                _draw_label(sheet, rows[-1])
                y = box.bottom
        return rows

    def _draw_badges(self, sheet: Sheet, area: Box) -> None:
        """Marks the time of each cause. Badges that would meet are moved apart."""
        y, step = area.bottom - _BADGES_HEIGHT / 2, 2 * BADGE_RADIUS + 1
        taken = area.left - step
        for index, (time, (number, is_root)) in enumerate(sorted(self._badges.items())):
            at = area.left + self._axis.place(time)
            taken = min(max(at, taken + step), _RIGHT - (len(self._badges) - 1 - index) * step)
            sheet.line([(at, area.bottom - _BADGES_HEIGHT - 2), (taken, y)], Pen(GREY))
            draw_badge(sheet, (taken, y), number, is_root)

    def _draw_axis(self, sheet: Sheet, area: Box) -> None:
        y, font = area.bottom + 8, Font(11.5)
        sheet.line([(area.left, y), (area.right, y)], Pen())
        for left, right, text in self._axis.folds:
            x, half = area.left + (left + right) / 2, Font(10.5).width(text) / 2 + 4
            sheet.box(Box(x - half, y - 2, x + half, y + 2), WHITE)
            for edge in (x - half, x + half):
                sheet.line([(edge - 2, y + 6), (edge + 2, y - 6)], Pen(INK, 1.2))
            sheet.text(x, y, text, Font(10.5), GREY, "center")
        for at, left, text in self._axis.ticks(font.width, spacing=9):
            sheet.line([(area.left + at, area.bottom), (area.left + at, y + 8)], Pen(INK, 0.8))
            sheet.text(area.left + left, y + 17, text, font)
        sheet.text(MARGIN, y + 17, "time, not to scale", font, GREY)
        if left_out := self._side.left_out:
            sheet.text(MARGIN, y + 1, f"{left_out:,} more: --lanes all", font, GREY)


def _draw_label(sheet: Sheet, row: _Row) -> None:
    lane, label, box = row
    if lane.is_cause:
        sheet.box(Box(MARGIN, box.top + 0.5, box.right, box.bottom - 0.5), HIGHLIGHT)
        x, y = MARGIN + 3, box.middle
        sheet.shape([(x, y - 4.5), (x + 9, y), (x, y + 4.5)], ALARM)
    sheet.line([(MARGIN, box.top), (box.right, box.top)], Pen("#E8E8E8", 0.5))
    for index, line in enumerate(label):
        middle = box.middle + (index - (len(label) - 1) / 2) * _LABEL_LINE
        sheet.text(MARGIN + 16, middle, line, Font(_LABEL_SIZE, lane.is_cause))
