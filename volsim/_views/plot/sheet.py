"""Collects the shapes and texts of a picture, measured in points from its top left corner."""

from collections.abc import Sequence
from enum import Enum
from typing import Literal, NamedTuple

from volsim._views.plot.fonts import Font, drawable

MARGIN = 20

# The colours are Okabe and Ito's, with greys and pale tints.
BLUE, GREEN, YELLOW = "#0072B2", "#007A59", "#F0E442"
ORANGE, VERMILION, PURPLE = "#E69F00", "#D55E00", "#CC79A7"
INK, GREY, SILVER, PALE, WHITE = "#1A1A1A", "#5C5C5C", "#D4D4D4", "#F5F5F5", "#FFFFFF"
HIGHLIGHT, PALE_BLUE, PALE_GREEN = "#FFF1CC", "#CDE8F8", "#DDF3EB"
PALE_SLATE = "#E4E9ED"
ALARM = "#B04400"  # vermilion, dark enough for type

Point = tuple[float, float]
Align = Literal["left", "center", "right"]


class Hatch(Enum):
    """A white pattern over a fill, for readers who cannot tell the colours apart."""

    NONE = ""
    DOTS = ".."
    RISING = "//"
    FALLING = "\\\\"
    UPRIGHT = "||"
    CROSSED = "xx"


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


class Pen(NamedTuple):
    colour: str = INK
    width: float = 1
    dashes: tuple[float, ...] = ()  # the lengths of strokes and gaps


class Line(NamedTuple):
    points: Sequence[Point]
    pen: Pen


class Shape(NamedTuple):
    corners: Sequence[Point]
    fill: str
    outline: Pen | None = None
    hatch: Hatch = Hatch.NONE
    opacity: float = 1


class Disc(NamedTuple):
    centre: Point
    radius: float
    fill: str
    outline: Pen | None = None


class Text(NamedTuple):
    x: float
    baseline: float
    text: str
    font: Font
    colour: str
    align: Align


class Sheet:
    """Holds shapes and texts. Later shapes lie on earlier ones, and text lies on every shape."""

    def __init__(self, title: str, width: float) -> None:
        self.title, self.width = drawable(title), width
        self.height = width * 9 / 16  # that of a slide, until more is needed
        self.shapes: list[Line | Shape | Disc] = []
        self.texts: list[Text] = []

    def extend_to(self, bottom: float) -> None:
        self.height = max(self.height, bottom)

    def text(
        self,
        x: float,
        middle: float,
        text: str,
        font: Font,
        colour: str = INK,
        align: Align = "left",
    ) -> None:
        if text:
            baseline = middle + font.size * 0.33
            self.texts.append(Text(x, baseline, drawable(text), font, colour, align))

    def box(
        self,
        box: Box,
        fill: str,
        outline: Pen | None = None,
        hatch: Hatch = Hatch.NONE,
        opacity: float = 1,
    ) -> None:
        left, top, right, bottom = box
        corners = [(left, top), (right, top), (right, bottom), (left, bottom)]
        self.shapes.append(Shape(corners, fill, outline, hatch, opacity))

    def shape(self, corners: Sequence[Point], fill: str) -> None:
        self.shapes.append(Shape(corners, fill))

    def line(self, points: Sequence[Point], pen: Pen) -> None:
        self.shapes.append(Line(points, pen))

    def disc(self, centre: Point, radius: float, fill: str, outline: Pen | None = None) -> None:
        self.shapes.append(Disc(centre, radius, fill, outline))

    def cross(self, centre: Point, colour: str = INK) -> None:
        """Draws the mark of a failure, with a white edge."""
        x, y = centre
        for reach, pen in ((4.6, Pen(WHITE, 4.6)), (4, Pen(colour, 2.8))):
            for slope in (reach, -reach):
                self.line([(x - reach, y - slope), (x + reach, y + slope)], pen)
