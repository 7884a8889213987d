"""What the user saw, as lines that can be compared with a run's, whatever the names and times."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from volsim._errors import InputError
from volsim._scenario.reading.sources import text_of

MOST_LINES = 200  # that differ; a log keeps its last
LONGEST_LINE = 4000
LEAST_SHARE = 0.6  # of a line's words, and of those of its innermost error
DETAIL_WEIGHT = 0.3

_STATUS = re.compile(
    r"\b(Terminating|Pending|ContainerCreating|PodInitializing|CrashLoopBackOff|StartError"
    r"|CreateContainerConfigError|CreateContainerError|RunContainerError|Init:\d+/\d+)\b",
    re.IGNORECASE,
)
_KLOG = re.compile(r"\b([IWEF])\d{4} \d\d:\d\d:\d\d\.\d+ +\d+ [\w.-]+:\d+\] ")
_EVENT = re.compile(
    r"(?:^|\s)(Normal|Warning) +[A-Z]\w+ +(?:(?:\S+ (?:\(x\d+ over \S+\) )? +)?"
    r"(?:[\w-]+(?:, [\w.-]+)?  +|\w+/[\w.-]+ +))?"
)
_DESCRIBED = re.compile(r"^Name: .*?(?=^Events:|^Name: |\Z)", re.MULTILINE | re.DOTALL)
_STATE = re.compile(r"^ *(?:Status|Reason): .*", re.MULTILINE)
_HEADING = re.compile(
    r"\s*(Events:.*|Type +Reason .*|[- ]+|(LAST SEEN|NAME(SPACE)?) .*|\$ .*|```.*)"
)
_CONTINUATION = re.compile(r"\s*(Mounting (command|arguments)|Unmounting arguments|Output):|,")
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
    """A word counts if the other text has it beside one of its neighbours."""
    if len(words) < 2:
        return float(words in pairs)
    shared = [False, *(pair in pairs for pair in pairwise(words)), False]
    return sum(before or after for before, after in pairwise(shared)) / len(words)


class Line(NamedTuple):
    text: str
    status: str = ""  # if it is a pod's STATUS, and no message

    def likeness(self, message: str) -> float:
        """0 unless the message says what this line does, and 1 if it says all of it."""
        mine, theirs = wording(self.text), wording(message).pairs
        share = min(_share(mine.frame, theirs), _share(mine.innermost, theirs))
        if self.status or share < LEAST_SHARE:
            return 0
        unshared = 1 - _share(mine.detail, theirs) if mine.detail else 0
        return _share(mine.frame, theirs) * (1 - DETAIL_WEIGHT * unshared)


class Symptom(NamedTuple):
    text: str
    lines: list[Line]
    dropped: int  # lines beyond the limit


def read_symptom(given: str) -> Symptom:
    """The text itself, or @FILE."""
    text = text_of(Path(given[1:]), given[1:]) if given.startswith("@") else given
    if not (symptom := parse_symptom(text)).lines:
        place = given[1:] if given.startswith("@") else "--symptom"
        raise InputError(f"{place}: no warning, error or pod status here; give the message you saw")
    return symptom


def parse_symptom(text: str) -> Symptom:
    text = "\n".join(row[:LONGEST_LINE] for row in text.splitlines())
    rest = _DESCRIBED.sub(lambda found: "\n".join([*_statuses(found[0]), ""]), text)
    lines: dict[object, Line] = {}
    for message in dict.fromkeys(_messages(rest)):
        status, words = _STATUS.search(message), wording(message)
        if status and not re.search(r": .*: |\"", message):
            lines.setdefault(status[0].lower(), Line(message, status[0].lower()))
        elif words.frame:
            lines.setdefault(words, Line(message))
    return Symptom(text, list(lines.values())[-MOST_LINES:], max(0, len(lines) - MOST_LINES))


def _statuses(described: str) -> list[str]:
    """All that matters of `kubectl describe`, above its events."""
    return [row for row in _STATE.findall(described) if _STATUS.search(row)]


def _messages(text: str) -> Iterator[str]:
    """Without their headers, and without information. One may run over several rows."""
    message = ""
    for row in text.split("\n"):
        if message and _CONTINUATION.match(row):
            message = f"{message} {row.strip()}"[:LONGEST_LINE]
            continue
        if message:
            yield message
        header = _KLOG.search(row) or _EVENT.search(row)
        healthy = re.search(r"\d/\d+ +(Running|Completed) ", row)
        dull = (header and header[1] in ("I", "Normal")) or healthy or _HEADING.fullmatch(row)
        message = "" if dull else " ".join(row[header.end() if header else 0 :].split())
    if message:
        yield message
