"""What a transcript says that a command prints, held against what it did print."""

import re
from collections.abc import Sequence
from typing import NamedTuple

GAP = "..."
_GAPS = re.compile(r"(?<!\.)\.\.\.(?!\.)")


class Written(NamedTuple):
    line: int
    text: str


class Excerpt(NamedTuple):
    lines: list[str]
    missing: Written | None = None  # if so, the lines are the whole output


def excerpt(written: Sequence[Written], output: str) -> Excerpt:
    """Finds each written line in the output, in order, and leaves out what lies at a `...`."""
    printed, shown, at, hiding = output.strip("\n").splitlines(), [], 0, False
    for each in written:
        if each.text.strip() == GAP:
            if not hiding:
                shown.append(each.text)
            hiding = True
        elif each.text.strip():
            rest = range(at, len(printed))
            found = next((n for n in rest if _matches(each.text, printed[n])), None)
            if found is None:
                return Excerpt(printed, each)
            shown += [] if hiding else printed[at:found]
            shown.append(each.text if _GAPS.search(each.text) else printed[found])
            at, hiding = found + 1, False
    return Excerpt(shown + ([] if hiding else printed[at:]))


def _matches(written: str, printed: str) -> bool:
    """Compares two lines without their spacing, so that a table's columns may move."""
    first, *parts = ("".join(part.split()) for part in _GAPS.split(written))
    text = "".join(printed.split())
    if not parts or not text.startswith(first):
        return text == first and not parts
    text = text.removeprefix(first)
    for part in parts[:-1]:
        if part not in text:
            return False
        text = text[text.index(part) + len(part) :]
    return text.endswith(parts[-1])
