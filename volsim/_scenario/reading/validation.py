"""Tells of what the API server would refuse, and the model can run all the same."""

import re
from collections.abc import Iterator

from volsim._scenario.notes import Notes
from volsim._scenario.reading.document import Value
from volsim._scenario.reading.kinds import pod_in
from volsim._scenario.reading.scalars import whole_number
from volsim._scenario.reading.templates import is_template
from volsim_models.api.objects import ApiObject, pod_spec_of

_Complaint = tuple[str, str]  # a field, and the API server's words
_BASE64 = re.compile(r"[A-Za-z0-9+/]*={0,2}")
_LABEL = re.compile(r"[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?")
_HIGHEST_MODE = 0o777
_WITH_MODES = ("secret", "configMap", "downwardAPI", "projected")


def accepted_though(owner: str, field: str, words: str) -> str:
    """Words the assumption that something is accepted. `words` are the API server's."""
    return f"that {owner} is accepted, though kubectl would refuse its {field} ({words})"


def note_invalid(document: Value, item: ApiObject, notes: Notes) -> None:
    """`item` has been read from `document`, so its shape is sound."""
    for field, words in _complaints(document, has_pod=pod_spec_of(item) is not None):
        notes.assume(accepted_though(f"{item.kind}/{item.name}", field, words))


def note_invalid_namespace(namespace: str, notes: Notes) -> None:
    if namespace and not _LABEL.fullmatch(namespace):
        words = "must be a lowercase RFC 1123 label"
        notes.assume(accepted_though(f'the namespace "{namespace[:80]}"', "name", words))


def is_base64(text: str) -> bool:
    """Says whether Go decodes the text. It needs the padding, and passes over line breaks."""
    joined = text.replace("\r", "").replace("\n", "")
    return len(joined) % 4 == 0 and bool(_BASE64.fullmatch(joined))


def _complaints(document: Value, has_pod: bool) -> Iterator[_Complaint]:
    kind = document.peek("kind")
    if kind == "PersistentVolume":
        yield from _of_persistent_volume(document["spec"])
    elif kind == "PersistentVolumeClaim":
        yield from _of_claim(document["spec"])
    elif kind == "StorageClass" and document.peek("reclaimPolicy") == "Recycle":
        yield "reclaimPolicy", 'supported values: "Delete", "Retain"'
    elif has_pod:
        yield from _of_pod(pod := pod_in(document)["spec"])
        if pod["activeDeadlineSeconds"] and kind not in ("Pod", "Job", "CronJob"):
            owner = "ReplicaSet" if kind == "Deployment" else kind
            yield "activeDeadlineSeconds", f"activeDeadlineSeconds in {owner} is not Supported"
        for template in document["spec"]["volumeClaimTemplates"].items():
            yield from _of_claim(template["spec"])


def _of_claim(spec: Value) -> Iterator[_Complaint]:
    yield from _of_access_modes(spec)
    yield from _of_size(spec["resources"]["requests"]["storage"], "resources.requests.storage")


def _of_access_modes(spec: Value) -> Iterator[_Complaint]:
    modes = set(spec["accessModes"].texts())
    if not modes:
        yield "missing accessModes", "at least 1 access mode is required"
    elif "ReadWriteOncePod" in modes and len(modes) > 1:
        yield "accessModes", "may not use ReadWriteOncePod with other access modes"


def _of_size(size: Value, field: str) -> Iterator[_Complaint]:
    if not size:
        yield f"missing {field}", "Required value"
    elif not is_template(size.content) and size.quantity() <= 0:
        yield field, "must be greater than zero"


def _of_persistent_volume(spec: Value) -> Iterator[_Complaint]:
    yield from _of_access_modes(spec)
    yield from _of_size(spec["capacity"]["storage"], "capacity.storage")
    if spec["local"] and not spec["nodeAffinity"]:
        yield "missing nodeAffinity", "Local volume requires node affinity"
    yield from _of_nfs(spec)


def _of_nfs(holder: Value) -> Iterator[_Complaint]:
    path = holder.peek("nfs", "path")
    if isinstance(path, str) and not (path.startswith("/") or is_template(path)):
        yield "nfs.path", "must be an absolute path"


def _of_pod(spec: Value) -> Iterator[_Complaint]:
    for volume in spec["volumes"].items():
        if "." in (name := volume["name"].text()):
            yield f"volume name {name}", "must not contain dots"
        yield from _of_nfs(volume)
        if template := volume["ephemeral"]["volumeClaimTemplate"]:
            yield from _of_claim(template["spec"])
        for source in _WITH_MODES:
            yield from _of_modes(volume[source])
    for container in (*spec["initContainers"].items(), *spec["containers"].items()):
        yield from _of_mounts(container)


def _of_modes(value: Value) -> Iterator[_Complaint]:
    """Looks at the modes of files, at any depth of a volume's source."""
    content = value.content
    if isinstance(content, list):
        for item in content:
            yield from _of_modes(item)
    if isinstance(content, dict):
        for key, item in content.items():
            if key in ("mode", "defaultMode") and isinstance(item.content, str):
                if not 0 <= (mode := whole_number(item.content) or 0) <= _HIGHEST_MODE:
                    yield f"{key} {mode}", "must be a number between 0 and 0777 (octal)"
            else:
                yield from _of_modes(item)


def _of_mounts(container: Value) -> Iterator[_Complaint]:
    paths = set()
    for mount in container["volumeMounts"].items():
        if (path := mount["mountPath"].text()) in paths:
            yield f"mountPath {path}", "must be unique"
        paths.add(path)
        is_bidirectional = mount.peek("mountPropagation") == "Bidirectional"
        if is_bidirectional and not container["securityContext"]["privileged"].flag():
            yield "Bidirectional mount", "available only to privileged containers"
