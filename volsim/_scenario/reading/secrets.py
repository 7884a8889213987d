"""Takes whatever may be a password out of the input, before anything else reads it."""

import re
from collections.abc import Iterator, Sequence

from volsim._scenario.notes import some_of
from volsim._scenario.reading import kinds
from volsim._scenario.reading.cleaning import Cleaner
from volsim._scenario.reading.document import Value
from volsim._scenario.reading.fields import DATA_KEY, refuse_misspelt
from volsim._scenario.reading.templates import is_template
from volsim._scenario.reading.validation import accepted_though, is_base64
from volsim._scenario.references import KIND_SPELLINGS

_FIELDS = ("apiVersion", "kind", "metadata", "type", "immutable", "data", "stringData")
_METADATA = (
    "name",
    "generateName",
    "namespace",
    "labels",
    "finalizers",
    "deletionTimestamp",
    "ownerReferences",
)
_STAND_IN = re.compile(r"redacted-([0-9]{1,9})")
_TYPES = {kind.lower(): kind for kind in kinds.READ_KINDS}


class Redactor:
    """Gives equal values equal stand-ins, which is all that the model needs of them.

    A stand-in stays as it is, so a saved scenario reads back unchanged.
    """

    def __init__(self, is_strict: bool = True) -> None:
        self.remarks: list[str] = []  # for the list of assumptions, on what a clean copy hides
        self._cleaner = Cleaner(self._stand_in, self.remarks.append, is_strict)
        self._stand_ins: dict[str, str] = {}
        self._highest = 0

    def redacted(self, documents: Sequence[Value]) -> list[Value]:
        """Returns a clean copy of each document. The steps of a Scenario are changed in place."""
        for document in documents:
            self._reserve_stand_ins(document)
            self.remarks.extend(document.remarks)
        return [self._redacted(document) for document in documents]

    def redact(self, document: Value) -> None:
        """Cleans one document in place."""
        document.content = self.redacted([document])[0].content

    def _redacted(self, document: Value) -> Value:
        kind = document["kind"].text()
        if kind == "Scenario":
            for target, merge in _merges_in(document):
                self._redact_merge(target, merge)
            return document
        if not kinds.is_read(document):
            return kinds.outline(document)
        if kind == "Secret":
            redacted = self._redacted_secret(document)
            self._remark_on_encoding(document)
            return redacted
        cleaned = self._cleaner.clean(document, kind)
        return kinds.job_of(cleaned) if kind == "CronJob" else cleaned

    def _remark_on_encoding(self, secret: Value) -> None:
        """Names the keys of a Secret's `data` whose values are not base64."""
        data = secret.peek("data")
        keys = [
            f"data.{key}"
            for key, value in (data.items() if isinstance(data, dict) else ())
            if isinstance(text := value.content, str)
            and not (is_base64(text) or is_template(text) or _STAND_IN.fullmatch(text))
        ]
        if keys:
            owner = f"secret/{secret.peek('metadata', 'name') or '?'}"
            self.remarks.append(accepted_though(owner, some_of(keys), "illegal base64 data"))

    def _reserve_stand_ins(self, value: Value) -> None:
        """Sees that no new value gets a stand-in that the input has already."""
        content = value.content
        if isinstance(content, str):
            if "redacted-" in content:
                self._highest = max([self._highest, *map(int, _STAND_IN.findall(content))])
        elif content:
            for item in content.values() if isinstance(content, dict) else content:
                self._reserve_stand_ins(item)

    def _stand_in(self, text: str) -> str:
        if _STAND_IN.fullmatch(text):
            return text
        if text not in self._stand_ins:
            self._highest += 1
            self._stand_ins[text] = f"redacted-{self._highest}"
        return self._stand_ins[text]

    def _redact_merge(self, target: str, merge: Value) -> None:
        word = target.lower().partition("/")[0].partition(".")[0]
        if word.startswith("secret"):
            merge.content = self._redacted_secret(merge).content
        elif merge and (type := _TYPES.get(KIND_SPELLINGS.get(word, word))):
            merge.content = self._cleaner.clean(merge, type).content

    def _redacted_secret(self, secret: Value) -> Value:
        """Drops unknown fields without naming them, as a slip can put a value in any field."""
        if not isinstance(secret.content, dict):
            return secret.fail("expected a mapping") if secret else secret
        refuse_misspelt(secret, ("data", "stringData"))
        kept = {key: each for key, each in secret.content.items() if key in _FIELDS}
        if isinstance(metadata := secret.peek("metadata"), dict):
            known = {key: each for key, each in metadata.items() if key in _METADATA}
            kept["metadata"] = secret["metadata"].replaced(known)
        for name in ("data", "stringData"):
            if name in kept:
                kept[name] = self._redacted_data(kept[name])
        return secret.replaced(kept)

    def _redacted_data(self, data: Value) -> Value:
        if not isinstance(data.content, dict):
            return self._hidden(data)
        for key, value in data.content.items():
            if not DATA_KEY.fullmatch(key):  # as in {password:hunter2}, so it is not shown
                place = Value(None, value.file, value.line, data.path)
                place.fail("not a valid key: use letters, digits, '-', '_' and '.'")
        return data.replaced({key: self._hidden(value) for key, value in data.content.items()})

    def _hidden(self, value: Value) -> Value:
        return value.replaced(self._stand_in(str(value.plain()))) if value else value


def _merges_in(value: Value) -> Iterator[tuple[str, Value]]:
    """Yields the object and the `merge` of each step that has them."""
    content = value.content
    if isinstance(content, dict):
        fields = [(key.lower(), each) for key, each in content.items()]
        for target in (str(each.content) for key, each in fields if key == "object"):
            yield from ((target, each) for key, each in fields if key == "merge")
        content = [each for key, each in fields if key != "merge"]
    if isinstance(content, list):
        for item in content:
            yield from _merges_in(item)
