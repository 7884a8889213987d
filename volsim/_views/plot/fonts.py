"""Measures and wraps text without a font library, which a browser's Python lacks."""

import re
from typing import NamedTuple

from volsim._text import printable

FAMILY = "DejaVu Sans"  # it ships with matplotlib, and is wider than a browser's usual stand-ins

# The width of each ASCII character from the space on, in hundredths of the font's size.
_PLAIN = """
    32 40 46 84 64 95 78 27 39 39 50 84 32 36 32 34 64 64 64 64 64 64 64 64 64 64 34 34 84 84 84 53
    100 68 69 70 77 63 58 77 75 29 29 66 56 86 75 79 60 79 69 63 61 73 68 99 69 61 69 39 34 39 84 50
    50 61 63 55 63 62 35 63 63 28 28 58 28 97 63 61 63 63 41 52 39 63 59 82 59 59 52 64 34 64 84
"""
_BOLD = """
    35 46 52 84 70 100 87 31 46 46 52 84 38 42 38 37 70 70 70 70 70 70 70 70 70 70 40 40 84 84 84 58
    100 77 76 73 83 68 68 82 84 37 37 77 64 100 84 85 73 85 77 72 68 81 77 110 77 72 73 46 37 46 84
    50 50 67 72 59 72 68 44 72 71 34 34 67 34 104 71 69 72 72 49 60 48 71 65 92 65 65 58 71 37 71 84
"""
_WIDTHS = {
    is_bold: {chr(code): int(width) / 100 for code, width in enumerate(table.split(), ord(" "))}
    for is_bold, table in ((False, _PLAIN), (True, _BOLD))
}
_OTHER_WIDTH = 1.05  # enough for nearly every other character
_LONGEST_TEXT = 600  # which bounds the size of a picture
_PARTS = re.compile(r"[^/-]*[/-]|[^/-]+")


class Font(NamedTuple):
    size: float
    bold: bool = False

    def width(self, text: str) -> float:
        widths = _WIDTHS[self.bold]
        return self.size * sum(widths.get(char, _OTHER_WIDTH) for char in drawable(text))

    def fit(self, text: str, width: float) -> str:
        """Shortens a text to a width. It cuts the middle, since names differ at their ends."""
        text = drawable(text)
        cut, keep = text, len(text)
        while keep and (size := self.width(cut)) > width:
            keep = max(0, min(keep - 1, int(keep * width / size) + 1))
            cut = f"{text[: keep - keep // 2]}…{text[len(text) - keep // 2 :]}"
        return cut

    def wrap(self, text: str, width: float) -> list[str]:
        """Breaks a text into lines, and leaves nothing out."""
        lines = [""]
        for word in drawable(text).split():
            for index, piece in enumerate(self._pieces(word, width)):
                longer = lines[-1] + (" " if lines[-1] and not index else "") + piece
                if self.width(longer) <= width:
                    lines[-1] = longer
                else:
                    lines.append(piece)
        return lines

    def _pieces(self, word: str, width: float) -> list[str]:
        """Splits a word that is too long after its slashes and hyphens, or else anywhere."""
        if self.width(word) <= width:
            return [word]
        parts = _PARTS.findall(word)
        return [each for part in parts for each in ([part] if self.width(part) <= width else part)]


def drawable(text: str) -> str:
    """Makes a text one line of bounded length, with unprintable characters spelled out."""
    if not text.isprintable():
        chars = printable(text).replace("\n", " ")
        text = "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in chars)
    half = _LONGEST_TEXT // 2
    return text if len(text) <= _LONGEST_TEXT else f"{text[: half - 1]}…{text[-half:]}"
