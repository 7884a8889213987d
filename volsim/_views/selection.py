"""Holds a user's choice of what to draw: the picture, its lanes and its time window."""

from collections.abc import Sequence
from enum import StrEnum
from fnmatch import fnmatchcase
from typing import NamedTuple

from volsim._errors import InputError
from volsim._scenario.reading.document import Value
from volsim._text import did_you_mean

ALL_LANES = "all"


class Picture(StrEnum):
    SEQUENCE = "sequence"
    TIMELINE = "timeline"


class Selection(NamedTuple):
    """What a user asks to have drawn, with times in milliseconds. The rest suits the run."""

    picture: Picture | None = None
    lanes: tuple[str, ...] = ()  # kinds of lane, and names or patterns of pods, volumes and nodes
    start: int | None = None
    end: int | None = None

    @property
    def has_window(self) -> bool:
        return self.start is not None or self.end is not None

    def includes_time(self, time: int) -> bool:
        return (self.start or 0) <= time and (self.end is None or time <= self.end)

    def includes(self, names: Sequence[str]) -> bool:
        """Says whether a lane that goes by these names was asked for."""
        return not self.lanes or any(_matches(word, names) for word in self.lanes)

    def check_lanes(self, names: Sequence[str]) -> None:
        """Refuses a word that matches none of the names that the run has."""
        for word in self.lanes:
            if not _matches(word, names):
                hint = did_you_mean(word, list(dict.fromkeys(filter(None, names))))
                raise InputError(f'lanes: nothing in this run is called "{word}"{hint}')


NO_SELECTION = Selection()


def read_selection(
    picture: str | None,
    lanes: str | Sequence[str],
    start: str | float | None,
    end: str | float | None,
    time_names: tuple[str, str] = ("start", "end"),
) -> Selection:
    """Checks what a user has given. A time is a duration such as 1m30s, or a number of seconds."""
    if picture is not None:
        Value(picture, "picture", 0).one_of([each.value for each in Picture], "picture")
    words = tuple(word.strip() for word in (lanes.split(",") if isinstance(lanes, str) else lanes))
    if not all(words):
        raise InputError("lanes: a name is empty")
    first, last = map(_read_time, (start, end), time_names)
    if last is not None and last <= (first or 0):
        raise InputError(f"{time_names[1]}: must be later than {start or 0}")
    return Selection(Picture(picture) if picture else None, words, first, last)


def _read_time(time: str | float | None, name: str) -> int | None:
    if time is None:
        return None
    has_unit = not str(time)[-1:].isdigit()
    return Value(str(time) if has_unit else f"{time}s", name, 0).duration()


def _matches(word: str, names: Sequence[str]) -> bool:
    """Says whether a pattern matches one of the names, with or without its namespace."""
    forms = (form for name in filter(None, names) for form in (name, name.rpartition("/")[2]))
    return word == ALL_LANES or any(fnmatchcase(form, word) for form in forms)
