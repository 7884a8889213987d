"""Takes out of an object whatever could hold a credential, and is not needed for a diagnosis."""

import re
from itertools import pairwise
from typing import Any

from volsim._json import Json
from volsim._scenario.reading.credentials import without_credentials

HIDDEN = "<hidden>"
_CONTAINER_FIELDS = (
    *("name", "image", "volumeMounts", "volumeDevices", "securityContext", "resources"),
    "restartPolicy",
)
_KEPT_ANNOTATIONS = re.compile(r"(storageclass|volume|pv|deployment)\.(beta\.)?kubernetes\.io/")
_SETTINGS = ("volumeAttributes", "parameters", "options", "attachmentMetadata")
_PASSWORD = re.compile(r"(?i)\b(pass(?:word|wd)?\d?|secret|token|accountkey|sig)=[^,\s\"]+")


def without_passwords(message: str) -> str:
    return _PASSWORD.sub(rf"\1={HIDDEN}", message)


def scrubbed(value: Any, key: str = "") -> Any:
    if isinstance(value, list) and key == "mountOptions":
        pairs = pairwise(["", *map(str, value)])
        return [_setting("", option, previous) for previous, option in pairs]
    if isinstance(value, list):
        return [scrubbed(each, key) for each in value]
    if isinstance(value, str) and key == "mountOptions":
        return _setting("", value)
    if isinstance(value, str):
        return without_passwords(value)
    if not isinstance(value, dict):
        return value
    if key in ("containers", "initContainers", "ephemeralContainers"):
        return _container(value)
    if key == "annotations":
        return {name: text for name, text in value.items() if _KEPT_ANNOTATIONS.match(name)}
    if key in _SETTINGS:
        return {name: _setting(name, str(text)) for name, text in value.items()}
    kept = (name for name in value if name not in ("managedFields", "images", "gitRepo"))
    return {name: scrubbed(value[name], name) for name in kept}


def _setting(name: str, text: str, previous: str = "") -> str:
    return without_credentials(name, text, lambda _: HIDDEN, previous)


def _container(container: Json) -> Json:
    """Commands, arguments, probes and hooks go. Of the environment only the names stay."""
    kept = {name: container[name] for name in _CONTAINER_FIELDS if name in container}
    variables = [
        each if "valueFrom" in each else {"name": each.get("name"), "value": HIDDEN}
        for each in container.get("env") or ()
    ]
    return kept | ({"env": variables} if variables else {})
