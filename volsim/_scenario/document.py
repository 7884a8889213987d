"""YAML values that remember where they were written, so that every error can say so."""

import codecs
import re
from collections.abc import Collection, Iterator
from difflib import get_close_matches
from typing import Any, NoReturn

import yaml

from volsim._errors import InputError
from volsim_models.protocol import HOUR, MILLISECOND, MINUTE, SECOND

MOST_DEPTH = 100
MOST_VALUES = 2_000_000  # in one file, counting each alias as a copy
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_TAG = "tag:yaml.org,2002:"
_UNITS = {"ms": MILLISECOND, "s": SECOND, "m": MINUTE, "h": HOUR}
_DURATION = re.compile(r"(\d+\.?\d*|\.\d+)(ms|s|m|h)")
_LONGEST = 1000 * HOUR


def did_you_mean(word: str, known: Collection[str]) -> str:
    by_lower = {each.lower(): each for each in known}
    if close := get_close_matches(word.lower(), by_lower, n=1):
        return f'; did you mean "{by_lower[close[0]]}"?'
    return f"; expected one of: {', '.join(known)}" if 0 < len(known) <= 30 else ""


class Value:
    """A mapping, a list, a scalar's text, or None for something null or absent."""

    __slots__ = ("content", "file", "line", "path", "tag")

    def __init__(
        self,
        content: "dict[str, Value] | list[Value] | str | None",
        file: str,
        line: int,
        path: str = "",
        tag: str = "str",
    ) -> None:
        self.content, self.file, self.line, self.path, self.tag = content, file, line, path, tag

    def __bool__(self) -> bool:
        return self.content is not None

    def __getitem__(self, key: str) -> "Value":
        absent = Value(None, self.file, self.line, f"{self.path}.{key}".lstrip("."))
        return self.mapping().get(key, absent)

    def fail(self, cause: str) -> NoReturn:
        where = f"{self.file}:{self.line}" if self.line else self.file
        raise InputError(f"{where}: {self.path + ': ' if self.path else ''}{cause}")

    def required(self) -> "Value":
        if not self:
            self.fail("this is required")
        return self

    def mapping(self) -> "dict[str, Value]":
        if self and not isinstance(self.content, dict):
            self._expected("a mapping")
        return self.content if isinstance(self.content, dict) else {}

    def only(self, *fields: str) -> "Value":
        for key, value in self.mapping().items():
            if key not in fields:
                self._at(value).fail(f'unknown field "{key}"{did_you_mean(key, fields)}')
        return self

    def items(self) -> "list[Value]":
        if self and not isinstance(self.content, list):
            self._expected("a list")
        return self.content if isinstance(self.content, list) else []

    def text(self, default: str | None = None) -> str:
        """As written, so that an unquoted 1.20 stays 1.20. Required if there is no default."""
        if not self and default is not None:
            return default
        if not isinstance(self.required().content, str):
            self._expected("text")
        return str(self.content)

    def texts(self) -> tuple[str, ...]:
        return tuple(item.text() for item in self.items())

    def text_mapping(self) -> dict[str, str]:
        return {key: value.text("") for key, value in self.mapping().items()}

    def one_of(self, known: Collection[str], what: str, default: str | None = None) -> str:
        word = self.text(default)
        if word not in known and word != default:
            self.fail(f'unknown {what} "{word}"{did_you_mean(word, known)}')
        return word

    def flag(self, default: bool = False) -> bool:
        if self and self.tag != "bool":
            self._expected("true or false")
        return self.text().lower() in ("true", "yes", "on") if self else default

    def number(self, default: int | None = None, least: int = 0, most: int = 10**9) -> int:
        if not self and default is not None:
            return default
        if not re.fullmatch(r"-?[0-9]{1,18}", self.text()):
            self._expected("a whole number")
        if not least <= int(self.text()) <= most:
            self.fail(f"must be between {least} and {most:,}")
        return int(self.text())

    def duration(self, default: int | None = None) -> int:
        """Go's form, such as 1m30s, or a number of seconds. Returns milliseconds."""
        if not self and default is not None:
            return default
        text = self.text() + "s" * (self.tag in ("int", "float"))
        if _DURATION.sub("", text) or not text:
            self._expected("a duration such as 500ms, 30s or 1m30s")
        total = sum(float(amount) * _UNITS[unit] for amount, unit in _DURATION.findall(text))
        if total > _LONGEST:
            self.fail(f"must be at most {_LONGEST // HOUR}h")
        return round(total)

    def plain(self) -> Any:
        """As JSON would hold it. Fractions stay text, as they were written."""
        if isinstance(self.content, dict):
            return {key: value.plain() for key, value in self.content.items()}
        if isinstance(self.content, list):
            return [item.plain() for item in self.content]
        if self.tag == "bool":
            return self.flag()
        if self.tag == "int" and re.fullmatch(r"0|-?[1-9][0-9]{0,17}", self.text()):
            return int(self.text())
        return self.text() + "s" * self._is_fractional_duration() if self else None

    def replaced(self, content: "dict[str, Value] | list[Value] | str | None") -> "Value":
        return Value(content, self.file, self.line, self.path)

    def merged(self, patch: "Value") -> "Value":
        """A JSON merge patch (RFC 7386)."""
        if not isinstance(patch.content, dict):
            return patch
        merged = dict(self.content) if isinstance(self.content, dict) else {}
        for key, value in patch.content.items():
            merged[key] = merged.get(key, value.replaced(None)).merged(value)
        return self.replaced({key: value for key, value in merged.items() if value})

    def _is_fractional_duration(self) -> bool:
        return self.tag == "float" and self.path.endswith(("sleep", "delay", "timeout", "deadline"))

    def _at(self, other: "Value") -> "Value":
        return Value(None, other.file, other.line, self.path)

    def _expected(self, what: str) -> NoReturn:
        found = {"dict": "a mapping", "list": "a list"}.get(type(self.content).__name__)
        self.fail(f"expected {what}, but found {found or repr(str(self.content)[:40])}")


def decoded(data: bytes, file: str) -> str:
    utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return data.decode("utf-16" if utf16 else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = data[: error.start].count(b"\n") + 1
        raise InputError(f"{file}:{line}: not text in UTF-8 or UTF-16") from None


def read_documents(data: bytes, file: str) -> list[Value]:
    """Every document that is not empty. Tags construct nothing, so no file can run code."""
    text = decoded(data, file)
    try:
        _check_depth(text, file)
        converter = _Converter(file)
        nodes = yaml.compose_all(text, _LOADER)
        return [value for node in nodes if (value := converter.convert(node, "", 0))]
    except yaml.MarkedYAMLError as error:
        raise InputError(_describe(error, text, file)) from None
    except yaml.reader.ReaderError as error:
        line = text[: error.position].count("\n") + 1
        raise InputError(f"{file}:{line}: not valid YAML: {error.reason}") from None


def _check_depth(text: str, file: str) -> None:
    """libyaml's composer recurses without a limit of its own."""
    depth = 0
    for event in yaml.parse(text, _LOADER):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > MOST_DEPTH and event.start_mark:
            raise InputError(f"{file}:{event.start_mark.line + 1}: nested over {MOST_DEPTH} deep")


def _describe(error: yaml.MarkedYAMLError, text: str, file: str) -> str:
    line = error.problem_mark.line if error.problem_mark else 0
    lines = text.splitlines()
    cause = error.problem or "it cannot be parsed"
    if line < len(lines) and re.match(r" *\t", lines[line]):
        cause = "a tab is used to indent; YAML needs spaces"
    elif error.context and error.context_mark and error.context_mark.line != line:
        cause += f" ({error.context} that starts on line {error.context_mark.line + 1})"
    return f"{file}:{min(line + 1, max(len(lines), 1))}: not valid YAML: {cause}"


class _Converter:
    def __init__(self, file: str) -> None:
        self._file, self._values = file, 0
        self._sizes: dict[yaml.Node, int] = {}

    def convert(self, node: yaml.Node, path: str, depth: int, line: int = 0) -> Value:
        value = Value(None, self._file, line or node.start_mark.line + 1, path)
        self._values += 0 if depth else self._size(node, 0)
        if self._values > MOST_VALUES or depth > MOST_DEPTH:
            value.path = ""
            value.fail(f"with its aliases expanded, it has over {MOST_VALUES:,} values or loops")
        if isinstance(node, yaml.MappingNode):
            value.content = dict(self._pairs(node, value, depth))
        elif isinstance(node, yaml.SequenceNode):
            items = enumerate(node.value)
            value.content = [self.convert(each, f"{path}[{n}]", depth + 1) for n, each in items]
        elif node.tag != f"{_TAG}null":
            value.content, value.tag = node.value, node.tag.removeprefix(_TAG)
        return value

    def _size(self, node: yaml.Node, depth: int) -> int:
        """With its aliases expanded, but without expanding them."""
        if isinstance(node, yaml.ScalarNode) or depth > MOST_DEPTH:
            return 1
        if node not in self._sizes:
            mapping = isinstance(node, yaml.MappingNode)
            items = [item for _, item in node.value] if mapping else node.value
            self._sizes[node] = MOST_VALUES  # which a loop finds
            self._sizes[node] = 1 + sum(self._size(item, depth + 1) for item in items)
        return self._sizes[node]

    def _pairs(self, node: yaml.Node, parent: Value, depth: int) -> Iterator[tuple[str, Value]]:
        """Merged keys come first, so that the mapping's own override them."""
        own: dict[str, Value] = {}
        for key, item in node.value:
            line = key.start_mark.line + 1
            name = key.value if isinstance(key, yaml.ScalarNode) else "{{ ... }}"
            if key.tag == f"{_TAG}merge":
                merged = self.convert(item, parent.path, depth + 1)
                for each in reversed(
                    merged.items() if isinstance(merged.content, list) else [merged]
                ):
                    yield from each.mapping().items()
            elif name in own:
                again = Value(None, self._file, line, parent.path)
                again.fail(f'duplicate key "{name}", first given on line {own[name].line}')
            else:
                path = f"{parent.path}.{name}".lstrip(".")
                own[name] = self.convert(item, path, depth + 1, line)
        yield from own.items()
