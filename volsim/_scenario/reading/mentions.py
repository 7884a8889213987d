"""Tells which manifests a Scenario's steps name, before those steps can be read."""

from collections.abc import Iterator

from volsim._scenario.reading.document import Value


def words_in(value: Value) -> Iterator[str]:
    """Yields each text in a part of a Scenario, split at its slashes."""
    content = value.content
    if isinstance(content, str):
        yield from content.lower().split("/")
    elif content:
        for item in content.values() if isinstance(content, dict) else content:
            yield from words_in(item)


def names_in(value: Value, verb: str = "") -> Iterator[str]:
    """Yields the NAME of each KIND/NAME in a part of a Scenario, or only in that verb's steps."""
    content = value.content
    if isinstance(content, dict):
        for key, item in content.items():
            yield from names_in(item, "" if key.lower() == verb else verb)
    elif isinstance(content, list):
        for item in content:
            yield from names_in(item, verb)
    elif content and "/" in content and not verb:
        yield content.rpartition("/")[2].lower()
