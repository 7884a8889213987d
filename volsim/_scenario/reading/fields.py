"""Checks that many fields of a manifest share."""

import re
from collections.abc import Collection

from volsim._scenario.reading.document import Value
from volsim._scenario.reading.templates import UNRENDERED, is_template
from volsim_models.core.protocol import SECOND

DATA_KEY = re.compile(r"(?!\.\.|\.$)[-._a-zA-Z0-9]+")
IF_A_PATCH = "if this is a patch, give the output of `kustomize build`"
NAME = re.compile(r"[a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?")


def read_seconds(value: Value) -> int | None:
    """Reads an optional number of seconds, as milliseconds."""
    return value.number() * SECOND if value else None


def owner_kinds(metadata: Value) -> set[str]:
    return {str(each.peek("kind")) for each in metadata["ownerReferences"].items()}


def read_name(value: Value) -> str:
    if not NAME.fullmatch(name := value.text()):
        value.fail(f"{name[:80]!r} is not a valid name: use a-z, 0-9, '-' and '.'")
    return name


def read_driver_name(value: Value) -> str:
    """Reads a driver's or a provisioner's name, which may have capitals and slashes."""
    read_name(value.replaced(value.text().lower().replace("/", ".").replace("_", ".")))
    return value.text()


def absolute_path(value: Value) -> str:
    path = value.text()
    if not path.startswith("/") or ".." in path.split("/") or path.count("/") > 100:
        value.fail(f"expected an absolute path without '..', but found {path[:80]!r}")
    return "/" + "/".join(part for part in path.split("/") if part not in ("", "."))


def refuse_misspelt(value: Value, fields: Collection[str]) -> None:
    """Refuses a key that is one of those fields but for its case, a plural or a hyphen."""
    for key, item in value.mapping().items():
        if key in fields:
            continue
        if is_template(key):
            item.fail(UNRENDERED)
        for field in fields:
            if _plainly(key) == _plainly(field):
                item.fail(f'unknown field; did you mean "{field}"?')


def _plainly(word: str) -> str:
    return word.lower().replace("_", "").replace("-", "").removesuffix("s")


def relative_path(value: Value, default: str | None = None) -> str:
    path = value.text(default)
    if path.startswith("/") or ".." in path.split("/") or path.count("/") > 100:
        value.fail(f"expected a relative path without '..', but found {path[:80]!r}")
    return path
