"""YAML values that remember where they were written, so that every error can say so."""

import gc
import json
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from datetime import timedelta
from typing import Any, NoReturn

import durationpy
import yaml

from volsim._errors import InputError
from volsim._scenario.reading import scalars, templates
from volsim._scenario.reading.scalars import TAG, Loader
from volsim._scenario.reading.snippets import json_objects, unwrapped
from volsim._scenario.reading.templates import UNRENDERED, is_template
from volsim._text import did_you_mean

MOST_DEPTH = 100
MOST_VALUES = 2_000_000  # in one file, counting each alias as a copy
MOST_OBJECTS = 20_000
_LONGEST_HOURS = 1000
_UNITS_THAT_GO_LACKS = re.compile(r"[dwy]|mm")
_SURROGATES = re.compile(r"(?<!\\)(?:\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2})+", re.IGNORECASE)
# In these kinds a repeated key is refused. In others the last one counts, as with kubectl.
_KINDS_WITHOUT_REPEATS = ("Scenario", "Counterexample", "Secret")


class Value:
    """A mapping, a list, a scalar's text, or None for something null or absent."""

    __slots__ = ("content", "file", "line", "overrides", "path", "remarks", "tag")

    def __init__(
        self,
        content: "dict[str, Value] | list[Value] | str | None",
        file: str,
        line: int,
        path: str = "",
        tag: str = "str",
    ) -> None:
        self.content, self.file, self.line, self.path, self.tag = content, file, line, path, tag
        self.overrides = 0  # the line on which its key was given before, if it was
        self.remarks: tuple[str, ...] = ()  # of a document: what was assumed to read its folder

    def __bool__(self) -> bool:
        return self.content is not None

    def __getitem__(self, key: str) -> "Value":
        found = self.mapping().get(key)
        if found is None:
            return Value(None, self.file, self.line, f"{self.path}.{key}".lstrip("."))
        return found

    def peek(self, *keys: str) -> "dict[str, Value] | list[Value] | str | None":
        """Returns the content at that path, or None. It never fails, whatever the shape."""
        content = self.content
        for key in keys:
            content = content[key].content if isinstance(content, dict) and key in content else None
        return content

    def peek_items(self, *keys: str) -> "list[Value]":
        """Returns the items of the list at that path, or none if anything else is there."""
        content = self.peek(*keys)
        return content if isinstance(content, list) else []

    def fail(self, cause: str) -> NoReturn:
        where = f"{self.file}:{self.line}" if self.line else self.file
        raise InputError(f"{where}: {self.path + ': ' if self.path else ''}{cause}")

    def required(self) -> "Value":
        if not self:
            self.fail("this is required")
        return self

    def mapping(self) -> "dict[str, Value]":
        if isinstance(self.content, dict):
            return self.content
        if self:
            self._expected("a mapping")
        return {}

    def only(self, *fields: str) -> "Value":
        for key, value in self.mapping().items():
            if key not in fields:
                if is_template(key):
                    self._at(value).fail(UNRENDERED)
                self._at(value).fail(f'unknown field "{key}"{did_you_mean(key, fields)}')
        return self

    def items(self) -> "list[Value]":
        if self and not isinstance(self.content, list):
            self._expected("a list")
        return self.content if isinstance(self.content, list) else []

    def text(self, default: str | None = None) -> str:
        """Returns the text as written, so 1.20 stays 1.20. With no default it is required."""
        text = self.verbatim(default)
        if "{{" in text and is_template(text):
            self.fail(UNRENDERED)
        return text

    def verbatim(self, default: str | None = None) -> str:
        """Returns text whose meaning does not matter, and which may therefore be a template."""
        if not self and default is not None:
            return default
        if not isinstance(self.required().content, str):
            self._expected("text")
        if self.tag != "str" and json.dumps(self.plain()) != self.content:
            self.tag = "str"  # so that a name such as `y` or `010` is saved as it was written
        return str(self.content)

    def texts(self) -> tuple[str, ...]:
        return tuple(item.text() for item in self.items())

    def text_mapping(self) -> dict[str, str]:
        """Returns a mapping such as labels. Its values are only compared, and may be templates."""
        pairs = () if is_template(self.content) else self.mapping().items()
        return {key: value.verbatim("") for key, value in pairs}

    def one_of(self, known: Collection[str], what: str, default: str | None = None) -> str:
        word = self.text(default)
        if word not in known and word != default:
            self.fail(f'unknown {what} "{word}"{did_you_mean(word, known)}')
        return word

    def in_any_case(self, known: Collection[str], what: str, default: str | None = None) -> str:
        """Does as `one_of` in any letter case, and leaves the value in its usual spelling."""
        if self and (word := self.text()) not in known:
            self.content = next((each for each in known if each.lower() == word.lower()), word)
        return self.one_of(known, what, default)

    def flag(self, default: bool = False) -> bool:
        if self and self.tag != "bool":
            self._expected("true or false")
        return str(self.content).lower() in scalars.TRUE_WORDS if self else default

    def is_true(self) -> bool:
        """Says whether it is the boolean true. Unlike `flag`, it refuses nothing."""
        return self.tag == "bool" and self.flag()

    def number(self, default: int | None = None, least: int = 0, most: int = 10**9) -> int:
        if not self and default is not None:
            return default
        content = self.required().content
        number = scalars.whole_number(content) if isinstance(content, str) else None
        if number is None:
            self._expected("a whole number")
        if not least <= number <= most:
            self.fail(f"must be between {least} and {most:,}")
        return number

    def quantity(self) -> float:
        """Returns the amount of a quantity such as 10Gi or 500m. One that is absent is 0."""
        if not self:
            return 0
        written = self.plain() if self.tag == "int" else self.content
        amount = scalars.quantity(str(written)) if isinstance(self.content, str) else None
        if amount is None or amount < 0:
            self._expected("a quantity such as 10Gi or 500m")
        return amount

    def duration(self, default: int | None = None) -> int:
        """Returns the milliseconds of a Go duration, such as 1m30s, or of a number of seconds."""
        if not self and default is not None:
            return default
        if self.tag == "float":
            self.content, self.tag = f"{self.content}s", "str"  # so that it is saved with its unit
        text = f"{self.plain()}s" if self.tag == "int" else self.text()
        length = None
        with suppress(durationpy.DurationError):
            length = durationpy.from_str(text)
        if length is None or length < timedelta(0) or _UNITS_THAT_GO_LACKS.search(text):
            self._expected("a duration such as 500ms, 30s or 1m30s")
        if length > timedelta(hours=_LONGEST_HOURS):
            self.fail(f"must be at most {_LONGEST_HOURS}h")
        return round(length / timedelta(milliseconds=1))

    def plain(self) -> Any:
        """Returns the value as JSON would hold it. Fractions stay text, as they were written."""
        content = self.content
        if isinstance(content, dict):
            return {key: value.plain() for key, value in content.items()}
        if isinstance(content, list):
            return [item.plain() for item in content]
        if content is None or self.tag == "str":
            return content
        if self.tag == "bool":
            return self.flag()
        if self.tag == "int" and (number := scalars.whole_number(content)) is not None:
            return number
        return f"{content}s" if self._is_fractional_duration() else content

    def replaced(self, content: "dict[str, Value] | list[Value] | str | None") -> "Value":
        return Value(content, self.file, self.line, self.path)

    def merged(self, patch: "Value") -> "Value":
        """Returns the value with a JSON merge patch (RFC 7386) applied."""
        if not isinstance(patch.content, dict):
            return patch
        merged = dict(self.content) if isinstance(self.content, dict) else {}
        for key, value in patch.content.items():
            merged[key] = merged.get(key, value.replaced(None)).merged(value)
        return self.replaced({key: value for key, value in merged.items() if value})

    def _is_fractional_duration(self) -> bool:
        fields = "sleep", "delay", "timeout", "deadline", "attachTime", "detachTime", "stageTime"
        return self.tag == "float" and self.path.endswith(fields)

    def _at(self, other: "Value") -> "Value":
        return Value(None, other.file, other.line, self.path)

    def _expected(self, what: str) -> NoReturn:
        if is_template(self.content):
            self.fail(UNRENDERED)
        found = {"dict": "a mapping", "list": "a list"}.get(type(self.content).__name__)
        self.fail(f"expected {what}, but found {found or repr(str(self.content)[:40])}")


def value_of(data: Any, where: str, path: str = "") -> Value:
    """Turns plain data into a Value, whose errors will name `where`."""
    value = Value(None, where, 0, path)
    if isinstance(data, Mapping):
        value.content = {
            str(k): value_of(v, where, f"{path}.{k}".lstrip(".")) for k, v in data.items()
        }
    elif isinstance(data, list | tuple):
        value.content = [value_of(each, where, f"{path}[{n}]") for n, each in enumerate(data)]
    elif isinstance(data, int | float):
        value.content, value.tag = str(data).lower(), type(data).__name__
    elif data is not None:
        value.content = str(data)
    return value


def decoded(data: bytes, file: str) -> str:
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data[: error.start].count(b"\n") + 1
        raise InputError(f"{file}:{line}: not text in UTF-8 or UTF-16") from None


def read_documents(data: bytes, file: str) -> list[Value]:
    return documents_in(decoded(data, file), file)


def documents_in(text: str, file: str) -> list[Value]:
    """Returns each document that is not empty. Tags construct nothing, so no file can run code."""
    text = unwrapped(text)
    if "\\ud" in text or "\\uD" in text:  # JSON's escape for an emoji, which libyaml refuses
        text = _SURROGATES.sub(lambda found: json.loads(f'"{found[0]}"'), text)
    if len(objects := json_objects(text)) > 1:
        return _read_yaml(f"[{','.join(objects)}]", file, as_stream=True)
    return _read_yaml(text, file)


def _read_yaml(text: str, file: str, as_stream: bool = False) -> list[Value]:
    """With `as_stream`, the text is one list, and each of its items is a document."""
    try:
        if "{{" in text:
            with suppress(yaml.MarkedYAMLError, _UnquotedTemplateError):
                return _parse(text, _Converter(file), as_stream)
            return _parse(templates.hidden(text), _Converter(file, templates.shown), as_stream)
        return _parse(text, _Converter(file), as_stream)
    except yaml.MarkedYAMLError as error:
        raise InputError(_describe(error, text, file)) from None
    except yaml.reader.ReaderError as error:
        line = text[: error.position].count("\n") + 1
        raise InputError(f"{file}:{line}: not valid YAML: {error.reason}") from None


class _UnquotedTemplateError(InputError):
    """To YAML, `{{ x }}` is a mapping whose key is a mapping."""


def _parse(text: str, converter: "_Converter", as_stream: bool) -> list[Value]:
    _check_limits(text, converter.file)
    nodes = yaml.compose_all(text, Loader)
    collecting = gc.isenabled()
    gc.disable()  # nothing here is garbage yet, and looking for it takes half of a large read
    try:
        if as_stream:
            nodes = next(nodes).value
        return [value for node in nodes if (value := converter.document(node))]
    finally:
        if collecting:
            gc.enable()


def _check_limits(text: str, file: str) -> None:
    """Refuses a file that is too large or too deep, before libyaml recurses through it."""
    halves = objects = 0  # a mapping's key and its value are each half a value
    weights = [2]
    for event in yaml.parse(text, Loader):
        if isinstance(event, yaml.CollectionEndEvent):
            weights.pop()
        elif isinstance(event, yaml.NodeEvent):
            halves += weights[-1]
            if isinstance(event, yaml.CollectionStartEvent):
                objects += len(weights) == 1
                weights.append(1 if isinstance(event, yaml.MappingStartEvent) else 2)
        if len(weights) > MOST_DEPTH + 1:
            cause = f"nested over {MOST_DEPTH} deep"
        elif objects > MOST_OBJECTS:
            cause = f"it has over {MOST_OBJECTS:,} objects; give fewer"
        elif halves > 2 * MOST_VALUES:
            cause = f"it has over {MOST_VALUES:,} values; give fewer objects"
        else:
            continue
        raise InputError(f"{file}:{event.start_mark.line + 1 if event.start_mark else 1}: {cause}")


def _describe(error: yaml.MarkedYAMLError, text: str, file: str) -> str:
    line = error.problem_mark.line if error.problem_mark else 0
    lines = text.splitlines()
    suspects = [line, error.context_mark.line] if error.context_mark else [line]
    cause = error.problem or "it cannot be parsed"
    conflicts = (n for n, each in enumerate(lines[: line + 1]) if each.startswith("<<<<<<< "))
    if (conflict := next(conflicts, None)) is not None:
        line, cause = conflict, "a merge conflict begins here"
    elif line < len(lines) and re.match(r" *\t", lines[line]):
        cause = "a tab is used to indent; YAML needs spaces"
    elif (blamed := templates.line_to_blame(lines, suspects)) is not None:
        return f"{file}:{blamed + 1}: {UNRENDERED}"
    elif error.context and error.context_mark and error.context_mark.line != line:
        cause += f" ({error.context} that starts on line {error.context_mark.line + 1})"
    return f"{file}:{min(line + 1, max(len(lines), 1))}: not valid YAML: {cause}"


def _is_same_version(first: Value, again: Value) -> bool:
    """Says whether a document's `apiVersion` is merely given again.

    That shows no missing `---`, as a second object would repeat `kind` too.
    """
    return again.path == "apiVersion" and again.content == first.content


class _Converter:
    def __init__(self, file: str, restore: Callable[[str], str] = str) -> None:
        self.file, self._restore, self._values = file, restore, 0
        self._sizes: dict[yaml.Node, int] = {}
        self._repeats: list[tuple[Value, str, Value]] = []  # a mapping, a key, and its last value

    def document(self, node: yaml.Node) -> Value:
        """A key that is repeated at the top means that a `---` is missing, and is refused."""
        self._repeats.clear()
        document = self.convert(node, "", 0)
        kind = document.peek("kind")
        for parent, key, value in self._repeats:
            if parent is document or not kind or kind in _KINDS_WITHOUT_REPEATS:
                again = Value(None, self.file, value.line, parent.path)
                again.fail(f'duplicate key "{key}", first given on line {value.overrides}')
        return document

    def convert(self, node: yaml.Node, path: str, depth: int, line: int = 0) -> Value:
        value = Value(None, self.file, line or node.start_mark.line + 1, path)
        self._values += 0 if depth else self._size(node, 0)
        if self._values > MOST_VALUES or depth > MOST_DEPTH:
            value.path = ""
            value.fail(f"with its aliases expanded, it has over {MOST_VALUES:,} values or loops")
        if isinstance(node, yaml.MappingNode):
            value.content = dict(self._pairs(node, value, depth))
        elif isinstance(node, yaml.SequenceNode):
            items = enumerate(node.value)
            value.content = [self.convert(each, f"{path}[{n}]", depth + 1) for n, each in items]
        elif node.tag != f"{TAG}null":
            value.content, value.tag = self._restore(node.value), node.tag.removeprefix(TAG)
        return value

    def _size(self, node: yaml.Node, depth: int) -> int:
        """Counts the values that the node would have with its aliases expanded."""
        if isinstance(node, yaml.ScalarNode) or depth > MOST_DEPTH:
            return 1
        if node not in self._sizes:
            mapping = isinstance(node, yaml.MappingNode)
            items = [item for _, item in node.value] if mapping else node.value
            self._sizes[node] = MOST_VALUES  # which a loop finds
            self._sizes[node] = 1 + sum(self._size(item, depth + 1) for item in items)
        return self._sizes[node]

    def _pairs(self, node: yaml.Node, parent: Value, depth: int) -> Iterator[tuple[str, Value]]:
        """Yields keys in the order of the text. As with kubectl, a later `<<` overrides them."""
        own: dict[str, Value] = {}
        for key, item in node.value:
            line = key.start_mark.line + 1
            if not isinstance(key, yaml.ScalarNode):
                raise _UnquotedTemplateError(f"{self.file}:{line}: a key must be plain text")
            name = self._restore(key.value)
            if key.tag == f"{TAG}merge":
                merged = self.convert(item, parent.path, depth + 1)
                for each in reversed(
                    merged.items() if isinstance(merged.content, list) else [merged]
                ):
                    yield from each.mapping().items()
            else:
                path = f"{parent.path}.{name}".lstrip(".")
                value = self.convert(item, path, depth + 1, line)
                if name in own and not _is_same_version(own[name], value):
                    value.overrides = own[name].line
                    self._repeats.append((parent, name, value))
                own[name] = value
                yield name, value
