"""Takes Secret values out of the input before anything else reads it."""

from volsim._scenario.document import Value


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
        if isinstance(metadata := secret["metadata"].content, dict):
            metadata.pop("annotations", None)  # kubectl keeps a copy of the values there
        for field in (secret["data"], secret["stringData"]):
            for value in field.content.values() if isinstance(field.content, dict) else [field]:
                if value:
                    fresh = f"redacted-{len(self._stand_ins) + 1}"
                    value.content = self._stand_ins.setdefault(repr(value.plain()), fresh)
                    value.tag = "str"

    def _redact_patches(self, value: Value) -> None:
        content = value.content
        if isinstance(content, dict):
            if str(value["object"].content).lower().startswith("secret"):
                self._redact_secret(value["merge"])
            content = list(content.values())
        for item in content if isinstance(content, list) else ():
            self._redact_patches(item)
