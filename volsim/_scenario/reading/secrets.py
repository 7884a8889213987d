"""Takes Secret values out of the input before anything else reads it."""

from volsim._scenario.reading.document import Value
from volsim._scenario.reading.fields import DATA_KEY, refuse_misspelt

_FIELDS = ("apiVersion", "kind", "metadata", "type", "immutable", "data", "stringData")
_METADATA = ("name", "generateName", "namespace", "labels", "finalizers", "deletionTimestamp")


class Redactor:
    """Equal values get equal stand-ins, which is all that the model needs of them."""

    def __init__(self) -> None:
        self._stand_ins: dict[str, str] = {}

    def redact(self, document: Value) -> None:
        kind = document["kind"].text()
        if kind == "Secret":
            self._redact_secret(document)
        elif kind == "Scenario":
            self._redact_patches(document)

    def _redact_secret(self, secret: Value) -> None:
        """Annotations hold kubectl's copy of the values, and a slip can put one in any field."""
        if secret and not isinstance(secret.content, dict):
            secret.fail("expected a mapping")
        refuse_misspelt(secret, ("data", "stringData"))
        for part, fields in ((secret, _FIELDS), (secret["metadata"], _METADATA)):
            if isinstance(part.content, dict):
                part.content = {key: each for key, each in part.content.items() if key in fields}
        for field in (secret["data"], secret["stringData"]):
            for key, value in field.content.items() if isinstance(field.content, dict) else ():
                if not DATA_KEY.fullmatch(key):  # as in {password:hunter2}, so it is not shown
                    place = Value(None, value.file, value.line, field.path)
                    place.fail("not a valid key: use letters, digits, '-', '_' and '.'")
            for value in field.content.values() if isinstance(field.content, dict) else [field]:
                if value:
                    fresh = f"redacted-{len(self._stand_ins) + 1}"
                    value.content = self._stand_ins.setdefault(repr(value.plain()), fresh)
                    value.tag = "str"

    def _redact_patches(self, value: Value) -> None:
        content = value.content
        if isinstance(content, dict):
            fields = [(key.lower(), each) for key, each in content.items()]
            targets = (str(each.content).lower() for key, each in fields if key == "object")
            if any(target.startswith("secret") for target in targets):
                for merge in (each for key, each in fields if key == "merge"):
                    self._redact_secret(merge)
            content = list(content.values())
        for item in content if isinstance(content, list) else ():
            self._redact_patches(item)
