"""Turns a sheet into the content of a file."""

from volsim._errors import InputError
from volsim._views.plot.sheet import Sheet
from volsim._views.plot.svg import svg_of


def content_of(sheet: Sheet, format: str) -> bytes:
    if format == "svg":
        return svg_of(sheet).encode()
    try:
        from volsim._views.plot.figure import saved  # slow to import
    except ModuleNotFoundError:
        raise InputError(f"a .{format} file needs matplotlib; an .svg file does not") from None
    return saved(sheet, format)
