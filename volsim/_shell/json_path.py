"""JSONPath as kubectl writes it. jsonpath-ng evaluates each expression."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from volsim._errors import InputError

_ACTION = re.compile(r"""\{((?:"(?:\\.|[^"\\])*"|'[^']*'|[^{}"'])*)\}""")
_STRING_OR_FIELD = re.compile(r"""("[^"]*"|'[^']*')|(?<!\d)\.([A-Za-z_](?:[\w/-]|\\\.)*)""")


def values_at(path: str, data: object) -> list[Any]:
    """Returns each value that a path such as `.items[*].metadata.name` leads to."""
    expression = _parsed(path.strip())
    try:
        return [each.value for each in expression.find(data)]
    except (KeyError, IndexError, TypeError):  # such as an index into a mapping
        return []


def as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))


def as_go_prints(value: object) -> str:
    """Writes a value as custom-columns does."""
    if isinstance(value, list):
        return f"[{' '.join(map(as_go_prints, value))}]"
    if isinstance(value, dict):
        return f"map[{' '.join(f'{key}:{as_go_prints(each)}' for key, each in value.items())}]"
    return as_text(value)


def filled(template: str, data: object) -> str:
    """Fills a template, which has {PATH}, {"TEXT"} and {range PATH}...{end} among plain text."""
    pieces = _ACTION.split(template)  # plain text and actions by turns
    if any("{" in text for text in pieces[::2]):
        raise InputError(f"jsonpath: a {{ is not closed in {template!r}")
    return "".join(_fill(pieces, data))


def _fill(pieces: list[str], data: object) -> Iterator[str]:
    yield pieces[0]
    index = 1
    while index < len(pieces):
        action = pieces[index].strip()
        if action.startswith("range "):
            end = _end_of_range(pieces, index)
            for value in values_at(action.removeprefix("range "), data):
                yield from _fill(pieces[index + 1 : end], value)
            index = end
        elif action == "end":
            raise InputError("jsonpath: an {end} has no {range}")
        elif action.startswith(('"', "'")):
            yield action[1:-1].replace("\\n", "\n").replace("\\t", "\t").replace('\\"', '"')
        else:
            yield " ".join(map(as_text, values_at(action, data)))
        yield pieces[index + 1]
        index += 2


def _end_of_range(pieces: list[str], start: int) -> int:
    depth = 0
    for index in range(start, len(pieces), 2):
        action = pieces[index].strip()
        if action.startswith("range "):
            depth += 1
        elif action == "end":
            depth -= 1
        if not depth:
            return index
    raise InputError("jsonpath: a {range} has no {end}")


@lru_cache
def _parsed(path: str) -> Any:
    from jsonpath_ng.exceptions import JSONPathError
    from jsonpath_ng.ext.parser import parse  # slow to import

    def quoted(found: re.Match[str]) -> str:
        """Quotes a field, whose name may have slashes and escaped dots."""
        return found[1] or ".'" + found[2].replace("\\.", ".") + "'"

    rest = path.removeprefix("$").removeprefix("@")
    if rest[:1].isalpha():
        rest = f".{rest}"
    try:
        return parse("$" if rest == "." else "$" + _STRING_OR_FIELD.sub(quoted, rest))
    except JSONPathError:
        raise InputError(f"cannot read the path {path!r}; try one like .metadata.name") from None
