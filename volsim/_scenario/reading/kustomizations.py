"""Follows a Kustomization's `resources` and `namespace`, and says what else of it is ignored."""

import os
import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from volsim._scenario.notes import some_of
from volsim._scenario.reading.document import Value
from volsim._scenario.reading.kinds import NAMESPACED_KINDS, is_custom
from volsim._scenario.reading.mentions import words_in
from volsim._scenario.reading.templates import is_template

_LISTS = ("resources", "bases", "components")
_IDENTITY = ("apiVersion", "kind", "metadata")
_PLAIN_PATH = re.compile(r"[\w./ +-]{1,200}")  # any other entry may be a URL with a password
_POD_PATHS = (("spec", "containers"), ("spec", "template"), ("spec", "jobTemplate"))


def is_kustomization(document: Value) -> bool:
    """Flux has a kind of that name too, which is an object of the cluster."""
    group = str(document.peek("apiVersion") or "kustomize.config.k8s.io").partition("/")[0]
    return document.peek("kind") == "Kustomization" and group == "kustomize.config.k8s.io"


def with_implied_kind(document: Value) -> Value:
    """Gives the content of a kustomization.yaml its `kind`, which kustomize does not need."""
    content = document.content
    if not (isinstance(content, dict) and _is_own_file(document)) or document.peek("kind"):
        return document
    return document.replaced(content | {"kind": document["kind"].replaced("Kustomization")})


def has_pods(documents: Sequence[Value]) -> bool:
    """Says whether any seems to make pods. They need not be manifests, and may be Lists."""
    return any(e.peek(*path) for each in documents for e in _items(each) for path in _POD_PATHS)


class Kustomization:
    """One that needs no rendering. `documents` are those of the whole input."""

    def __init__(self, document: Value, documents: Sequence[Value]) -> None:
        self._document, folder = document, _absolute(document.file).parent
        self._headers = [each for each in documents if each.peek("kind") == "Scenario"]
        paths = {file: _absolute(file) for file in {each.file for each in documents}}
        entries = {_absolute(folder / each): each for each in _entries(document)}
        given = {each for path in paths.values() for each in (path, path.parent)}
        self._absent = [entry for path, entry in entries.items() if path not in given]
        listed = {file for file, path in paths.items() if entries.keys() & {path, path.parent}}
        self._listed = [each for each in documents if each.file in listed]
        self.is_overlay = any(map(is_kustomization, self._listed))
        is_own_file = _is_own_file(document)
        beside = {file for file, path in paths.items() if is_own_file and path.parent == folder}
        self._unlisted = [
            each
            for each in documents
            if each.file in beside and each.file not in listed
            if not (is_kustomization(each) or each.peek("kind") == "Scenario")
        ]

    def unused(self, in_folders: Collection[str]) -> list[Value]:
        """Returns the documents to leave out, of the files that were found in a folder.

        All stay if a Scenario may name them, or if no pod would be left.
        """
        if self._headers or not has_pods(self._listed):
            return []
        return [each for each in self._unlisted if each.file in in_folders]

    def apply(self, unused: Collection[Value]) -> Iterator[str]:
        """Puts the objects in its namespace. Yields each assumption that this reading makes."""
        file = self._document.file
        left_out = set(unused)
        others = [each for each in self._unlisted if each not in left_out]
        if unused:
            yield f"that nothing is applied from {_files_of(unused)}, which {file} does not list"
        if others:
            yield f"that the cluster also has {_files_of(others)}, which {file} does not list"
        if self._absent:
            shown = [e if _PLAIN_PATH.fullmatch(e) else "a remote resource" for e in self._absent]
            yield f"that the manifests need nothing from {some_of(shown)}, which {file} lists"
        followed = [*_IDENTITY, *_LISTS]
        if namespace := self._move(others):
            followed.append("namespace")
            yield f"that the namespace is {namespace}, as {file} says"
        fields = self._document.mapping().items()
        if ignored := [k for k, v in fields if v.content and k.isalnum() and k not in followed]:
            yield f"that the manifests work the same without the {some_of(ignored)} of {file}"

    def _move(self, others: Sequence[Value]) -> str:
        """Gives its namespace to what it lists, and to those `others` that have none. Returns it.

        It does nothing if two objects would become one, or a Scenario names a former namespace.
        """
        namespace = self._document.peek("namespace")
        if not (namespace and isinstance(namespace, str)) or is_template(namespace):
            return ""
        unplaced = (e for e in _namespaced(others) if not e.peek("metadata", "namespace"))
        moved = [*_namespaced(self._listed), *unplaced]
        keys = {_key(each) for each in moved}
        former = {key[0] for key in keys} - {namespace}
        is_named = any(word in former for each in self._headers for word in words_in(each["spec"]))
        if not moved or is_named or len({key[1:] for key in keys}) < len(keys):
            return ""
        for each in moved:
            each["metadata"].mapping()["namespace"] = each["metadata"]["namespace"].replaced(
                namespace
            )
        return namespace


def _is_own_file(document: Value) -> bool:
    return Path(document.file).stem.lower() == "kustomization"


def _absolute(path: str | Path) -> Path:
    return Path(os.path.abspath(path))


def _files_of(documents: Collection[Value]) -> str:
    return some_of(list(dict.fromkeys(Path(each.file).name for each in documents)))


def _entries(kustomization: Value) -> Iterator[str]:
    for field in _LISTS:
        yield from (str(each.content) for each in kustomization.peek_items(field))


def _items(document: Value) -> list[Value]:
    items = document.peek("items")
    return items if isinstance(items, list) else [document]


def _namespaced(documents: Sequence[Value]) -> Iterator[Value]:
    for each in (item for document in documents for item in _items(document)):
        has_metadata = isinstance(each.peek("metadata"), dict)
        if has_metadata and each.peek("kind") in NAMESPACED_KINDS and not is_custom(each):
            yield each


def _key(document: Value) -> tuple[str, ...]:
    namespace = document.peek("metadata", "namespace") or "default"
    return str(namespace), str(document.peek("kind")), str(document.peek("metadata", "name"))
