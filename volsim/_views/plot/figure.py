"""Writes a sheet as PNG or PDF, through matplotlib."""

from contextlib import AbstractContextManager
from functools import cache
from io import BytesIO
from typing import Any

import matplotlib.style
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Polygon
from matplotlib.text import Text
from matplotlib.transforms import Affine2D

from volsim._views.plot.fonts import FAMILY, Font
from volsim._views.plot.sheet import WHITE, Disc, Hatch, Line, Pen, Shape, Sheet

_SETTINGS = {
    "text.hinting": "no_hinting",  # so that text has the width that was measured
    "hatch.linewidth": 0.7,
}
_DOTS_PER_POINT = 2
_MOST_DOTS = 30_000  # along one side of a PNG


def saved(sheet: Sheet, format: str) -> bytes:
    """Returns the content of a file. `format` is png or pdf."""
    with settings():
        file = BytesIO()
        metadata = {"CreationDate": None} if format == "pdf" else None
        figure_of(sheet).savefig(file, format=format, metadata=metadata)
        return file.getvalue()


def settings() -> AbstractContextManager[None]:
    """Sets the user's matplotlibrc aside while a figure is drawn and saved."""
    return matplotlib.style.context(["default", _SETTINGS])


def figure_of(sheet: Sheet) -> Figure:
    dpi = 72 * min(_DOTS_PER_POINT, _MOST_DOTS / max(sheet.width, sheet.height))
    figure = Figure(figsize=(sheet.width / 72, sheet.height / 72), dpi=dpi, facecolor=WHITE)
    FigureCanvasAgg(figure)
    to_figure = Affine2D().scale(1 / sheet.width, -1 / sheet.height).translate(0, 1)
    artists = [(artist, 1) for shape in sheet.shapes for artist in _artists(shape)]
    for x, y, text, font, colour, align in sheet.texts:
        known = "".join(char if ord(char) in _glyphs() else "\ufffd" for char in text)
        artist = Text(x, y, known, color=colour, horizontalalignment=align)
        artist.set(fontproperties=_properties(font), parse_math=False)
        artists.append((artist, 2))
    for each, layer in artists:
        each.set(transform=to_figure + figure.transFigure, zorder=layer)
        figure.add_artist(each)
    return figure


def _artists(shape: Line | Shape | Disc) -> list[Artist]:
    match shape:
        case Line(points, (colour, width, dashes)):
            xs, ys = zip(*points, strict=True)
            line = Line2D(xs, ys, color=colour, linewidth=width, solid_capstyle="butt")
            if dashes:
                line.set_dashes([length / width for length in dashes])
            return [line]
        case Disc(centre, radius, fill, outline):
            return [Circle(centre, radius, facecolor=fill, **_edge(outline))]
        case Shape(corners, fill, outline, hatch, opacity):
            body = Polygon(corners, facecolor=fill, alpha=opacity, **_edge(outline))
            if hatch is Hatch.NONE:
                return [body]
            return [body, Polygon(corners, fill=False, hatch=hatch.value, **_edge(Pen(WHITE, 0)))]


def _edge(pen: Pen | None) -> dict[str, Any]:
    return {"edgecolor": pen.colour, "linewidth": pen.width} if pen else {"linewidth": 0}


def _properties(font: Font) -> FontProperties:
    weight = "bold" if font.bold else "normal"
    return FontProperties(family=[FAMILY], weight=weight, size=font.size)


@cache
def _glyphs() -> set[int]:
    """Returns the characters that the font has, both plain and bold."""
    plain, bold = (get_font(findfont(_properties(Font(10, bold)))) for bold in (False, True))
    return plain.get_charmap().keys() & bold.get_charmap().keys()
