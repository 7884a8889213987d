"""Writes a sheet as SVG. Its texts stay text, and it has no scripts, styles or links."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, tostring

from volsim._views.plot.fonts import FAMILY
from volsim._views.plot.sheet import WHITE, Disc, Hatch, Line, Pen, Point, Shape, Sheet

_ANCHORS = {"left": "start", "center": "middle", "right": "end"}
_TILE = 12
_RISING, _FALLING = "M-1 1L1 -1M-1 13L13 -1M11 13L13 11", "M-1 11L1 13M-1 -1L13 13M11 -1L13 1"
_HATCHES = {
    Hatch.DOTS: "M2 3h1.6M8 9h1.6M2 3.6h1.6M8 9.6h1.6",
    Hatch.RISING: _RISING,
    Hatch.FALLING: _FALLING,
    Hatch.UPRIGHT: "M3 0v12M9 0v12",
    Hatch.CROSSED: _RISING + _FALLING,
}


def svg_of(sheet: Sheet) -> str:
    width, height = round(sheet.width), round(sheet.height)
    root = Element("svg", xmlns="http://www.w3.org/2000/svg", role="img")
    _set(root, width=width, height=height, viewBox=f"0 0 {width} {height}")
    _set(root, font_family=f"{FAMILY}, Verdana, sans-serif", text_rendering="geometricPrecision")
    _add(root, "title").text = sheet.title
    for hatch, path in _HATCHES.items():
        size = {"width": _TILE, "height": _TILE, "patternUnits": "userSpaceOnUse"}
        _add(_add(root, "pattern", id=_id(hatch), **size), "path", d=path, stroke=WHITE)
    _add(root, "rect", width=width, height=height, fill=WHITE)
    for shape in sheet.shapes:
        match shape:
            case Line(points, pen):
                _add(root, "polyline", points=_points(points), fill="none", **_stroke(pen))
            case Disc((x, y), radius, fill, outline):
                _add(root, "circle", cx=x, cy=y, r=radius, fill=fill, **_stroke(outline))
            case Shape(corners, fill, outline, hatch, opacity):
                outer = _points(corners)
                _add(root, "polygon", points=outer, fill=fill, opacity=opacity, **_stroke(outline))
                if hatch is not Hatch.NONE:
                    _add(root, "polygon", points=outer, fill=f"url(#{_id(hatch)})")
    for x, y, text, font, colour, align in sheet.texts:
        element = _add(root, "text", x=x, y=y, fill=colour, text_anchor=_ANCHORS[align])
        _set(element, font_size=font.size, font_weight="bold" if font.bold else "normal")
        element.text = text
    return tostring(root, encoding="unicode")


def _add(parent: Element, tag: str, **attributes: object) -> Element:
    _set(element := SubElement(parent, tag), **attributes)
    return element


def _set(element: Element, **attributes: object) -> None:
    for name, value in attributes.items():
        text = _number(value) if isinstance(value, float) else str(value)
        element.set(name.replace("_", "-"), text)


def _number(value: float) -> str:
    return f"{round(value, 2):g}"


def _points(points: Sequence[Point]) -> str:
    return " ".join(f"{_number(x)},{_number(y)}" for x, y in points)


def _stroke(pen: Pen | None) -> dict[str, object]:
    if pen is None:
        return {}
    dashes = {"stroke_dasharray": " ".join(map(_number, pen.dashes))} if pen.dashes else {}
    return {"stroke": pen.colour, "stroke_width": pen.width, **dashes}


def _id(hatch: Hatch) -> str:
    return f"volsim-hatch-{hatch.name.lower()}"
