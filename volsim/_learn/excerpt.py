"""What a transcript says that a command prints, held against what it did print."""

import re
from collections.abc import Sequence
from typing import NamedTuple

GAP = "..."
_GAPS = re.compile(r"(?<!\.)\.\.\.(?!\.)")
_TIME = re.compile(r" *[0-9][0-9hm.]*s  ")


class Written(NamedTuple):
    line: int
    text: str


class Excerpt(NamedTuple):
    lines: list[str]
    missing: Written | None = None  # if so, the lines are the whole output


def excerpt(written: Sequence[Written], output: str, width: int = 0) -> Excerpt:
    """Finds each written line in the output, in order, and leaves out what lies at a `...`.

    A printed line that fits in `width` is shown whole, though it is written shortened.
    """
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
            line = printed[found]
            shown.append(line if len(line) <= width else _shortened(each.text, line))
            at, hiding = found + 1, False
    return Excerpt(shown + ([] if hiding else printed[at:]))


def _shortened(written: str, printed: str) -> str:
    """Returns the line to show. A `...` that stands only for the line's time shows that time."""
    if written.lstrip().startswith(GAP) and (time := _TIME.match(printed)):
        rest = written.lstrip().removeprefix(GAP).lstrip()
        if _matches(rest, printed[time.end() :]):
            written = time[0] + rest
    return written if _GAPS.search(written) else printed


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
