"""A slide to draw on, measured in points from its top left corner."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import Any, Literal, NamedTuple

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D

from volsim._text import printable

WIDTH, HEIGHT, MARGIN = 960, 540, 20

# The colours are Okabe and Ito's, with greys and pale tints.
BLUE, YELLOW = "#0072B2", "#F0E442"
ORANGE, VERMILION, PURPLE = "#E69F00", "#D55E00", "#CC79A7"
INK, GREY, SILVER, HIGHLIGHT = "#1A1A1A", "#5C5C5C", "#D4D4D4", "#FFF1CC"
ALARM = "#B04400"  # vermilion, dark enough for type

_LONGEST_TEXT = 600  # more than any line holds, and a bound on the cost of measuring


class Font(NamedTuple):
    size: float
    bold: bool = False

    def width(self, text: str) -> float:
        return _width_at_one_point(_drawable(text), self.bold) * self.size

    def fit(self, text: str, width: float) -> str:
        """Cuts the middle, since names tend to differ at their ends."""
        text = _drawable(text)
        cut, keep = text, len(text)
        while keep and (size := self.width(cut)) > width:
            keep = max(0, min(keep - 1, int(keep * width / size) + 1))
            cut = f"{text[: keep - keep // 2]}…{text[len(text) - keep // 2 :]}"
        return cut

    def wrap(self, text: str, width: float, most: int) -> list[str]:
        lines: list[str] = []
        for word in _drawable(text).split():
            if lines and (len(lines) == most or self.width(f"{lines[-1]} {word}") <= width):
                lines[-1] += f" {word}"
            else:
                lines.append(word)
        return [self.fit(line, width) for line in lines]


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    def touches(self, other: "Box") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom


def new_figure(slides: int) -> Figure:
    figure = Figure(figsize=(WIDTH / 72, slides * HEIGHT / 72), dpi=144, facecolor="white")
    FigureCanvasAgg(figure)
    return figure


class Sheet:
    """What is drawn later lies on top, except that text lies above every shape."""

    def __init__(self, figure: Figure, row: int = 0) -> None:
        """It is one of the figure's slides, counted from the top."""
        self.figure, rows = figure, round(figure.get_figheight() * 72 / HEIGHT)
        to_figure = Affine2D().scale(1 / WIDTH, -1 / HEIGHT / rows).translate(0, 1 - row / rows)
        self._points = to_figure + self.figure.transFigure

    def text(
        self,
        x: float,
        middle: float,
        text: str,
        font: Font,
        colour: str = INK,
        align: Literal["left", "center", "right"] = "left",
    ) -> None:
        baseline = middle + font.size * 0.33
        artist = Text(x, baseline, _drawable(text), color=colour, horizontalalignment=align)
        artist.set(fontproperties=_properties(font), parse_math=False, zorder=2)
        artist.set_transform(self._points)
        self.figure.add_artist(artist)

    def box(self, box: Box, colour: str, **style: Any) -> None:
        left, top, right, bottom = box
        self.shape([(left, top), (right, top), (right, bottom), (left, bottom)], colour, **style)

    def shape(self, corners: Sequence[tuple[float, float]], colour: str, **style: Any) -> None:
        usual: dict[str, Any] = {"linewidth": 0, "facecolor": colour, "zorder": 1}
        self.figure.add_artist(Polygon(corners, transform=self._points, **(usual | style)))

    def line(self, points: Sequence[tuple[float, float]], colour: str, **style: Any) -> None:
        xs, ys = [x for x, _ in points], [y for _, y in points]
        style = {"linewidth": 1, "solid_capstyle": "butt", "zorder": 1, **style}
        self.figure.add_artist(Line2D(xs, ys, color=colour, transform=self._points, **style))


def _properties(font: Font) -> FontProperties:
    """The one family that ships with matplotlib, so every machine draws the same."""
    weight = "bold" if font.bold else "normal"
    return FontProperties(family=["DejaVu Sans"], weight=weight, size=font.size)


@lru_cache(maxsize=4096)
def _width_at_one_point(text: str, bold: bool) -> float:
    size = 100
    font = _properties(Font(size, bold))
    return text_to_path.get_text_width_height_descent(text, font, ismath=False)[0] / size


@cache
def _glyphs() -> set[int]:
    plain, bold = (get_font(findfont(_properties(Font(10, bold)))) for bold in (False, True))
    return plain.get_charmap().keys() & bold.get_charmap().keys()


def _drawable(text: str) -> str:
    """One line, with whatever the font lacks spelled out."""
    text = "".join(_spelled(printable(text).replace("\n", " ")))
    half = _LONGEST_TEXT // 2
    return text if len(text) <= _LONGEST_TEXT else f"{text[: half - 1]}…{text[-half:]}"


def _spelled(text: str) -> Iterator[str]:
    for char in text:
        known = char.isprintable() and ord(char) in _glyphs()
        yield char if known else char.encode("unicode_escape").decode()
