"""Tells which manifests a Scenario's steps name, before those steps can be read."""

from collections.abc import Iterator

from volsim._scenario.reading.document import Value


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
