"""Tells of the fields that the model does not read, as the table of fields says."""

from collections.abc import Iterator
from typing import Any

from volsim._scenario.notes import Notes
from volsim._scenario.reading.document import Value
from volsim._scenario.reading.field_table import Field, Treatment, fields_of
from volsim._scenario.reading.kinds import READ_KINDS
from volsim._scenario.reading.templates import is_template

_USUAL_WORDS = "the {field} of {owner}"
_BOOKKEEPING = ("ObjectMeta", "ObjectReference")  # whose fields are not worth naming


def note_unread(value: Value, type: str, owner: str, notes: Notes) -> None:
    """Notes each field that is assumed away or undecided, at any depth."""
    for field, words in unread_fields(value, type, owner):
        (notes.assume if field.treatment is Treatment.ASSUMED else notes.leave_out)(words)


def unread_fields(value: Value, type: str, owner: str) -> Iterator[tuple[Field, str]]:
    """Yields each of those fields, and the words that tell of it."""
    if not isinstance(value.content, dict):
        return
    fields = fields_of(type)
    for name, item in value.content.items():
        if not (field := fields.get(name)) or not item.content:
            continue
        if field.is_read and fields_of(field.type):
            for each in item.content if isinstance(item.content, list) else [item]:
                yield from unread_fields(each, field.type, owner)
        elif field.treatment is Treatment.ASSUMED:
            yield field, field.words
        elif field.treatment is Treatment.UNDECIDED and not _is_excepted(item, field):
            words = field.words or _USUAL_WORDS
            yield field, words.format(field=name, name=value.peek("name"), owner=owner)


def _is_excepted(value: Value, field: Field) -> bool:
    return (str(value.flag()).lower() if value.tag == "bool" else value.content) in field.exceptions


def skipped_fields(documents: list[Any]) -> list[str]:
    """Names the irrelevant fields in a checked scenario's documents, in alphabetical order."""
    read = (each for each in documents if each["kind"] in READ_KINDS)
    return sorted({name for each in read for name in _skipped(each, each["kind"])})


def _skipped(data: Any, type: str) -> Iterator[str]:
    if not isinstance(data, dict) or type in _BOOKKEEPING:
        return
    fields = fields_of(type)
    for name, value in data.items():
        if not (field := fields.get(name)) or value in (None, {}, []):
            continue
        if field.treatment is Treatment.IRRELEVANT or (type == "Container" and _idle(data, name)):
            if name != "apiVersion":
                yield name
        elif field.is_read and fields_of(field.type):
            for item in value if isinstance(value, list) else [value]:
                yield from _skipped(item, field.type)


def _idle(container: dict[str, Any], name: str) -> bool:
    """Says whether a field that matters in some containers does not in this one."""
    if name == "ports":
        return not _any_has(container[name], "hostPort")
    if name in ("env", "envFrom"):
        return not _any_has(container.get("volumeMounts"), "subPathExpr")
    return name == "image" and is_template(container[name])


def _any_has(items: Any, key: str) -> bool:
    return isinstance(items, list) and any(isinstance(e, dict) and e.get(key) for e in items)
