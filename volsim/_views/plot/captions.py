"""Draws what every picture has around it: a title, a legend and the chain of causes."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from volsim._views.labels import short_hashes
from volsim._views.plot.fonts import Font
from volsim._views.plot.sheet import (
    ALARM,
    BLUE,
    GREY,
    HIGHLIGHT,
    INK,
    MARGIN,
    PALE,
    WHITE,
    Box,
    Point,
    Sheet,
)

TITLE_HEIGHT, LEGEND_LINE = 46, 20
BADGE_RADIUS = 7.5

_VERDICTS = {"ok": BLUE, "slow": GREY, "undecided": GREY}
_LEGEND_FONT = Font(11)
_SWATCH, _GAP = 24, 14

LegendEntry = tuple[str, Callable[[Sheet, Box], None]]  # a word, and what draws its sample


def draw_title(sheet: Sheet, area: Box, verdict: str, title: str) -> None:
    font, word = Font(20, bold=True), verdict.upper()
    badge = Box(area.left, area.top + 10, area.left + font.width(word) + 20, area.top + 39)
    sheet.box(badge, _VERDICTS.get(verdict, ALARM))
    sheet.text(badge.left + 10, badge.middle, word, font, WHITE)
    room = area.right - badge.right - 12
    font = Font(max(13, min(20, room / max(Font(1).width(title), 1))))
    sheet.text(badge.right + 12, badge.middle, font.fit(title, room + 0.1), font)


def draw_badge(sheet: Sheet, centre: Point, number: int, is_root: bool) -> None:
    """Draws the number of a link, which stands both beside it and at its time in the picture."""
    sheet.disc(centre, BADGE_RADIUS, ALARM if is_root else GREY)
    sheet.text(*centre, str(number), Font(10.5 if number < 10 else 9, bold=True), WHITE, "center")


class Legend:
    """Draws the legend, in as many lines as its entries need."""

    def __init__(self, entries: Sequence[LegendEntry], width: float) -> None:
        self._placed: list[tuple[float, int, LegendEntry]] = []
        x, line = float(MARGIN), 0
        for entry in entries:
            size = _SWATCH + _LEGEND_FONT.width(entry[0])
            if x + size > width - MARGIN:
                x, line = MARGIN, line + 1
            self._placed.append((x, line, entry))
            x += size + _GAP
        self.height = (line + 1) * LEGEND_LINE if entries else 0

    def draw(self, sheet: Sheet, top: float) -> None:
        for x, line, (word, draw_sample) in self._placed:
            middle = top + (line + 0.5) * LEGEND_LINE
            draw_sample(sheet, Box(x, middle - 6, x + _SWATCH - 5, middle + 6))
            sheet.text(x + _SWATCH, middle, word, _LEGEND_FONT, GREY)


class _Line(NamedTuple):
    link: int  # its index in the chain
    is_first: bool
    text: str
    font: Font


class Chain:
    """Draws the chain of causes in full, in the largest type that keeps its panel low."""

    _INDENT, _PADDING, _USUAL_HEIGHT = 122, 6, 130

    def __init__(
        self,
        causes: Sequence[str],
        times: Sequence[int | None],
        clock: Callable[[int], str],
        width: float,
    ) -> None:
        self._numbers, self._last = link_numbers(times), len(causes) - 1
        texts = [short_hashes(cause) for cause in causes]
        for link, time in enumerate(times):
            if link and time is not None:
                texts[link] += f" (at {clock(time)})"
        for size in (14, 13, 12):
            self._lines, self._pitch = self._set(texts, size, width), size * 1.38
            self.height = len(self._lines) * self._pitch + 2 * self._PADDING if causes else 0
            if self.height <= self._USUAL_HEIGHT:
                break

    def _set(self, texts: list[str], size: float, width: float) -> list[_Line]:
        lines = []
        for link, text in enumerate(texts):
            font = Font(size, bold=link in (0, self._last))
            for number, line in enumerate(font.wrap(text, width - self._INDENT - 8)):
                lines.append(_Line(link, number == 0, line, font))
        return lines

    def draw(self, sheet: Sheet, left: float, top: float, right: float) -> None:
        if self._lines:
            sheet.box(Box(left, top, right, top + self.height), PALE)
        for index, (link, is_first, text, font) in enumerate(self._lines):
            y, is_root = top + self._PADDING + index * self._pitch, 0 < link == self._last
            row, x = Box(left, y, right, y + self._pitch), left + self._INDENT
            if is_root:
                sheet.box(row, HIGHLIGHT)
            if is_first:
                lead = "because" if link else "finding"
                if is_root:
                    lead = "root cause"
                sheet.text(x - 28, row.middle, lead, font, ALARM if is_root else GREY, "right")
                if link in self._numbers:
                    draw_badge(sheet, (x - 14, row.middle), self._numbers[link], is_root)
            sheet.text(x, row.middle, text, font, ALARM if is_root else INK)


def link_numbers(times: Sequence[int | None]) -> dict[int, int]:
    """Numbers the causes that have a time, by their index. Those of one moment share a number."""
    moments = sorted({time for time in times[1:] if time is not None})
    timed = ((link, time) for link, time in enumerate(times) if link and time is not None)
    return {link: moments.index(time) + 1 for link, time in timed}


class Badge(NamedTuple):
    number: int
    is_root: bool  # whether the root cause happened at its moment


def badges(times: Sequence[int | None]) -> dict[int, Badge]:
    """Returns the badge for each moment at which a cause happened."""
    timed = ((times[link], number) for link, number in link_numbers(times).items())
    return {time: Badge(number, time == times[-1]) for time, number in timed if time is not None}
