"""How kubectl writes ages, sizes and columns."""

from collections.abc import Iterable, Sequence

from volsim._text import printable
from volsim_models.core.protocol import SECOND

NONE, UNKNOWN = "<none>", "<unknown>"  # the second is for what is not modelled
_MODES = {"ReadWriteOnce": "RWO", "ReadOnlyMany": "ROX", "ReadWriteMany": "RWX"}
_MODES["ReadWriteOncePod"] = "RWOP"
_MINUTE, _HOUR, _DAY = 60, 3600, 86400
# Below each bound: the unit, and the smaller one if that is shown too.
_AGES = (
    (2 * _MINUTE, (1, "s"), None),
    (10 * _MINUTE, (_MINUTE, "m"), (1, "s")),
    (3 * _HOUR, (_MINUTE, "m"), None),
    (8 * _HOUR, (_HOUR, "h"), (_MINUTE, "m")),
    (2 * _DAY, (_HOUR, "h"), None),
    (8 * _DAY, (_DAY, "d"), (_HOUR, "h")),
)


def human(duration: int) -> str:
    """Writes an age as kubectl's HumanDuration does."""
    if duration <= -2 * SECOND:
        return "<invalid>"
    seconds = max(0, duration // SECOND)
    for bound, (size, unit), smaller in _AGES:
        if seconds < bound:
            rest = seconds % size // smaller[0] if smaller else 0
            return f"{seconds // size}{unit}" + (f"{rest}{smaller[1]}" if rest and smaller else "")
    return f"{seconds // _DAY}d"


def quantity(size: float) -> str:
    """Writes a size. An assumed volume has none, or one byte once a resize has been asked for."""
    if size <= 1:
        return UNKNOWN
    units = [(1024**n, f"{letter}i") for n, letter in enumerate("KMGTPE", 1)]
    units += [(1000**n, letter) for n, letter in enumerate("kMGTPE", 1)]
    factor, unit = max((each for each in units if size % each[0] == 0), default=(1, ""))
    return f"{size / factor:.0f}{unit}"


def modes(access_modes: Iterable[str]) -> str:
    return ",".join(short for mode, short in _MODES.items() if mode in access_modes)


def pairs(mapping: dict[str, str]) -> str:
    return ",".join(f"{key}={value}" for key, value in sorted(mapping.items())) or NONE


def aligned(rows: Sequence[Sequence[object]], gap: int = 3, least: int = 6) -> list[str]:
    """Aligns the columns as Go's tabwriter does."""
    cells = [[printable(str(cell)).replace("\n", " ") for cell in row] for row in rows]
    widths = [max(least, max(map(len, column)) + gap) for column in zip(*cells, strict=True)]
    return ["".join(map(str.ljust, row, widths)).rstrip() for row in cells]
