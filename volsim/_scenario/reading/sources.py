"""Where documents come from: files, folders, standard input and shipped experiments."""

import os
import re
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path

from volsim._errors import InputError
from volsim._scenario.notes import some_of
from volsim._scenario.reading.document import Value, decoded, documents_in, read_documents
from volsim._scenario.reading.kustomizations import (
    Kustomization,
    has_pods,
    is_kustomization,
    with_implied_kind,
)
from volsim._scenario.reading.templates import UNRENDERED, is_template
from volsim._text import did_you_mean

MOST_BYTES = 50_000_000
_SUFFIXES = (".yaml", ".yml", ".json")
_EDITS = ("patches", "patchesStrategicMerge", "patchesJson6902", "replacements", "replicas")
_VALUES = re.compile(r"(.*[-_.])?values([-_.].*|\d+)?", re.IGNORECASE)  # the stem of Helm's values
# The fields that show a manifest which has lost its `kind`, or a patch of one.
_OF_A_MANIFEST = {"kind", "metadata", "spec", "items", "op"}


def shipped_folder(in_checkout: str, in_wheel: str) -> Path:
    package = Path(__file__).parents[2]
    return package / in_wheel if (package / in_wheel).is_dir() else package.parent / in_checkout


def experiments_folder() -> Path:
    return shipped_folder("experiments", "_experiments")


def experiments() -> dict[str, Path]:
    """Returns each shipped scenario by name. An experiment's control is NAME/control."""
    found = {}
    for path in sorted(experiments_folder().glob("*/*.yaml")):
        name = path.parent.name
        found[name if path.stem == "scenario" else f"{name}/{path.stem}"] = path
    return dict(sorted(found.items()))


def text_of(source: Path | None, shown: str) -> str:
    """Returns the text of a file, or with None of standard input."""
    if source is None and sys.stdin is None:
        raise InputError(f"{shown}: standard input is closed")
    try:
        with source.open("rb") if source else nullcontext(sys.stdin.buffer) as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"{shown}: {error.strerror}") from None
    _check_size(len(data), shown)
    return decoded(data, shown)


def read_file(path: Path, shown: str = "") -> list[Value]:
    shown = shown or str(path)
    return documents_in(text_of(path, shown), shown)


def read_sources(sources: Sequence[str]) -> list[Value]:
    """Returns the documents of all the sources, with each `List` replaced by its items."""
    documents, in_folders = [], set[str]()
    for source in sources:
        documents += (found := _read_source(source))
        in_folders.update(each.file for each in found if os.path.isdir(source))
    return _manifests_in(documents, in_folders)


def read_text(text: str, shown: str) -> list[Value]:
    _check_size(len(text), shown)
    return _manifests_in(read_documents(text.encode(errors="replace"), shown), ())


def files_behind(sources: Iterable[str]) -> Iterator[Path]:
    """Yields the files that reading these sources would open."""
    for source in sources:
        if (path := Path(source)).is_dir():
            yield from _files_in(path)
        elif path.exists():
            yield path
        elif shipped := experiments().get(source):
            yield shipped


def _check_size(size: int, shown: str) -> None:
    if size > MOST_BYTES:
        raise InputError(f"{shown}: larger than {MOST_BYTES // 1_000_000} MB")


def _read_source(source: str) -> list[Value]:
    if source == "-":
        return documents_in(text_of(None, "<stdin>"), "<stdin>")
    path = Path(source)
    try:
        is_folder, exists = path.is_dir(), path.exists()
    except OSError as error:
        raise InputError(f"{source}: {error.strerror}") from None
    if is_folder:
        return [each for file in _files_in(path) for each in read_file(file)]
    if exists:
        return read_file(path)
    shipped = experiments()
    if source not in shipped:
        hint = did_you_mean(source, shipped, "`volsim list` shows the experiments")
        raise InputError(f"{source}: no such file, folder or experiment{hint}")
    return read_file(shipped[source], source)


def _files_in(folder: Path) -> list[Path]:
    """Lists a folder's files. Beside a scenario.yaml, those with another Scenario are left out."""
    files = sorted(
        each for each in folder.iterdir() if each.suffix.lower() in _SUFFIXES and each.is_file()
    )
    if not files:
        raise InputError(f"{folder}: this folder has no {', '.join(_SUFFIXES)} file")
    main = folder / "scenario.yaml"
    return [each for each in files if each == main or main not in files or not _has_scenario(each)]


def _has_scenario(path: Path) -> bool:
    documents = (each for each in read_file(path) if isinstance(each.content, dict))
    return any(document["kind"].content == "Scenario" for document in documents)


def _manifests_in(documents: list[Value], in_folders: Collection[str]) -> list[Value]:
    """Leaves out those of a folder's files that are not meant to be applied.

    What that assumes is put in the first manifest's `remarks`.
    """
    documents = list(map(with_implied_kind, documents))
    plain = (each for each in documents if is_kustomization(each) and not _renderer_of(each))
    kustomizations = [Kustomization(each, documents) for each in plain]
    remarks, unused = list[str](), set[Value]()
    for kustomization in sorted(kustomizations, key=lambda each: each.is_overlay):
        unlisted = [each for each in kustomization.unused(in_folders) if not _renderer_of(each)]
        remarks += kustomization.apply(unlisted)
        unused.update(unlisted)
    kept = [each for each in documents if each not in unused]
    values = [each for each in kept if each.file in in_folders and _is_values(each)]
    if values and has_pods(kept):
        files = some_of(list(dict.fromkeys(each.file for each in values)))
        remarks.append(f"that the manifests need nothing that Helm makes from {files}")
        kept = [each for each in kept if each not in values]
    strays = _stray_files([each for each in kept if each.file in in_folders])
    if strays and has_pods(kept):
        reason = "kubectl reports a file with no `kind`, and applies the others"
        remarks.append(f"that the manifests need nothing from {some_of(strays)} ({reason})")
        kept = [each for each in kept if each.file not in strays]
    manifests = [item for document in kept for item in _flatten(document)]
    if manifests:
        manifests[0].remarks = tuple(remarks)
    return manifests


def _is_values(document: Value) -> bool:
    is_plain = isinstance(document.content, dict) and not document.peek("kind")
    return is_plain and bool(_VALUES.fullmatch(Path(document.file).stem))


def _stray_files(documents: list[Value]) -> list[str]:
    """Returns the files that have only other programs' data, such as a CI's settings."""
    meant = {each.file for each in documents if _may_be_meant(each) or _renderer_of(each)}
    files = dict.fromkeys(each.file for each in documents)
    return [each for each in files if each not in meant and Path(each).stem != "scenario"]


def _may_be_meant(document: Value) -> bool:
    """Says whether it may be meant as a manifest or a patch, however faulty."""
    content = document.content
    if isinstance(content, list):
        return any(_may_be_meant(each) for each in content if isinstance(each.content, dict))
    if not isinstance(content, dict):
        return True
    has_version = bool(re.search(r"v\d", str(document.peek("apiVersion"))))
    return has_version or any(key.lower() in _OF_A_MANIFEST or is_template(key) for key in content)


def _renderer_of(document: Value) -> str:
    """Names the tool that the document is for, if skipping it would change the manifests."""
    if not document.peek("kind"):
        return "helm template" if Path(document.file).stem.lower() == "chart" else ""
    has_edits = document.peek("kind") == "Kustomization" and any(map(document.peek, _EDITS))
    return "kustomize build" if has_edits else ""


def _flatten(document: Value) -> Iterator[Value]:
    """Yields the items of a List, a PodList or a JSON array, or else the document itself."""
    content = document.content
    if isinstance(content, list) and content and all(each.peek("kind") for each in content):
        for item in content:
            yield from _flatten(item)
        return
    if is_template(content):
        document.fail(UNRENDERED)
    if not isinstance(content, dict):
        found = "a list" if isinstance(content, list) else "plain text"
        document.fail(f"expected a Kubernetes manifest or a Scenario, but found {found}")
    if advice := _renderer_of(document):
        document.fail(f"this is not a manifest; pipe in the output of `{advice}`")
    if _is_values(document):
        document.fail(
            "this is not a manifest, but a chart's values; give what `helm template` makes"
        )
    if not document["kind"] and not document["apiVersion"]:
        document.fail("this is not a manifest, as it has no `kind`; give only the manifests")
    if (kind := document["kind"].text()).endswith("List") and "items" in content:
        for item in document["items"].items():
            if kind != "List" and isinstance(item.content, dict) and not item["kind"]:
                item.content = {"kind": item.replaced(kind.removesuffix("List"))} | item.content
            yield from _flatten(item)
    else:
        yield document
