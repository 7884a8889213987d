"""How alike two messages are, whatever their names, paths and times."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

LEAST_SHARE = 0.6  # of a line's words, of its innermost error's, and of another program's

# What follows these is in the words of a driver, a cloud or a runtime, which differ from ours.
_FOREIGN = re.compile(r"desc = |OCI runtime create failed|(?=googleapi: )")
_NAMELESS = [
    (re.compile(pattern), stand_in)
    for pattern, stand_in in {
        r"\\+n": " ",
        r"\\+": "",
        r"Operation for .{0,800}?\)\. Error: ": "",
        r"&Container\{.*\}": "",
        r"\b\w+=(\[[^\]]*\]|\"[^\s\"]*\"|[^\s\"]+)": " ",
        r"\((Unique|spec\.)?(Name|UID): [^)]*\)": " ",
        r"\"[^\s\"]*\"|<[^\s>]*>": " ",
        r"\S*/(volume-subpaths|globalmount|vol_data)\b[^\s:]*": r" \1",
        r"(?<![\w/])/[^\s:]*|\S*\w\.\w+/[^\s:]*": " path",
        r"(?<![\w.-])[\w.-]*\d[\w.-]*": " ",
    }.items()
]

Words = tuple[str, ...]


class Wording(NamedTuple):
    frame: Words  # what Kubernetes says
    innermost: Words  # the end of that
    detail: Words  # what someone else's program says
    pairs: frozenset[Words]


@lru_cache(maxsize=8192)
def wording(text: str) -> Wording:
    for pattern, stand_in in _NAMELESS:
        text = pattern.sub(stand_in, text)
    found = _FOREIGN.search(text)
    cut = found.end() if found else len(text)
    parts = [words for part in text[:cut].split(": ") if (words := _words(part))]
    frame, detail = sum(parts, ()), _words(text[cut:])
    pairs = frozenset((*pairwise(frame + detail), *zip(frame + detail)))
    return Wording(frame, parts[-1] if parts else (), detail, pairs)


def _words(text: str) -> Words:
    return tuple(re.findall(r"[a-z]+", text.lower()))


def _share(words: Words, pairs: frozenset[Words]) -> float:
    """Returns the share of the words that the other text has beside one of the same neighbours."""
    if len(words) < 2:
        return float(words in pairs)
    shared = [False, *(pair in pairs for pair in pairwise(words)), False]
    return sum(before or after for before, after in pairwise(shared)) / len(words)


def likeness(seen: str, message: str) -> float:
    """Returns 0 unless the message says what was seen, and 1 if it says all of it."""
    mine, theirs = wording(seen), wording(message).pairs
    parts = [mine.frame, mine.innermost, *([mine.detail] if mine.detail else [])]
    if min(_share(part, theirs) for part in parts) < LEAST_SHARE:
        return 0
    return _share(mine.frame, theirs)
