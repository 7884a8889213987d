"""Plain scalars as kubectl reads them, where that differs from PyYAML.

To kubectl, `y` and `n` are booleans, `0o17` and `1e3` are numbers, and `1:30` is text.
"""

import re
from functools import lru_cache

import yaml

TAG = "tag:yaml.org,2002:"
TRUE_WORDS = ("y", "yes", "true", "on")
_DIGITS = "-+.0123456789"
# Each tag's pattern, and the characters with which it can start.
_RESOLVERS = {
    "bool": (
        r"[yYnN]|[Yy]es|YES|[Nn]o|NO|[Tt]rue|TRUE|[Ff]alse|FALSE|[Oo]n|ON|[Oo]ff|OFF",
        "yYnNtTfFoO",
    ),
    "int": (r"[-+]?(0[xX][\da-fA-F_]+|0[oO][0-7_]+|0[bB][01_]+|0[0-7_]*|[1-9][\d_]*)", _DIGITS),
    "float": (r"[-+]?(\.\d+|\d[\d_]*(\.[\d_]*)?)([eE][-+]?\d+)?", _DIGITS),
    "null": (r"~|[Nn]ull|NULL|", ["~", "n", "N", ""]),
    "merge": (r"<<", "<"),
}


class Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    """Gives each plain scalar the type that kubectl would."""

    yaml_implicit_resolvers: dict[str, object] = {}  # noqa: RUF012


class Dumper(yaml.SafeDumper):
    """Quotes any text that kubectl or PyYAML would read as something else."""

    def ignore_aliases(self, data: object) -> bool:
        return True


for _name, (_pattern, _first) in _RESOLVERS.items():
    _whole = re.compile(f"(?:{_pattern})$", re.ASCII)
    Loader.add_implicit_resolver(TAG + _name, _whole, list(_first))
    Dumper.add_implicit_resolver(TAG + _name, _whole, list(_first))


def whole_number(text: str) -> int | None:
    """Returns the integer that text such as 420, 0644, 0x1A4 or 4.2e2 stands for, if any."""
    digits = text.replace("_", "")
    if len(digits) > 70 or not digits.isascii():
        return None
    try:
        return int(digits, 8 if re.fullmatch(r"[-+]?0[0-7]+", digits) else 0)
    except ValueError:
        pass
    try:
        return int(float(digits)) if float(digits).is_integer() else None
    except ValueError:
        return None


@lru_cache(maxsize=1024)
def quantity(text: str) -> float | None:
    """Returns the amount of a Kubernetes quantity such as 10Gi, 500m or 1e9, if it is one."""
    from quantiphy import Quantity  # only input with a quantity pays for the import

    if not re.fullmatch(r"\s*[-+]?[\d.]{1,60}([eE][-+]?\d+|[numkMGTPE]|[KMGTPE]i)?\s*", text, re.A):
        return None  # the library also knows other prefixes, constants, currencies and comments
    try:
        amount = Quantity(text, binary=True)
    except ValueError:
        return None
    return None if amount.units or amount.is_infinite() else float(amount)
