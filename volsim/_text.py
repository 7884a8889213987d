"""Small helpers for the text that users read."""

import re
from collections.abc import Collection
from difflib import get_close_matches

_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Spells out the control characters with which a manifest could drive a terminal."""
    return _CONTROLS.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def plural(word: str, number: int) -> str:
    """Returns the form of a regular noun that goes with that number."""
    return word if number == 1 else f"{word}s"


def did_you_mean(word: str, known: Collection[str], otherwise: str = "") -> str:
    """Returns the end of an error about an unknown word: the nearest known one, or them all."""
    by_lower = {each.lower(): each for each in known}
    if close := get_close_matches(word.lower(), by_lower, n=1):
        return f'; did you mean "{by_lower[close[0]]}"?'
    if otherwise:
        return f"; {otherwise}"
    return f"; expected one of: {', '.join(known)}" if 0 < len(known) <= 30 else ""
