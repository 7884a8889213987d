"""Names the fields that the reader skips. Only reports ask, so searches do not pay for it."""

from collections.abc import Iterator
from typing import Any

from volsim._scenario.reading.templates import is_template

_READ_OF_WORKLOAD = {
    *("replicas", "selector", "serviceName", "template", "strategy", "updateStrategy", "paused"),
    *("volumeClaimTemplates", "persistentVolumeClaimRetentionPolicy", "podManagementPolicy"),
    *("parallelism", "completions", "backoffLimit", "suspend"),
}
_READ_OF_POD = {
    *("containers", "initContainers", "volumes", "restartPolicy", "securityContext", "affinity"),
    *("terminationGracePeriodSeconds", "nodeName", "nodeSelector", "tolerations"),
    "topologySpreadConstraints",
}
_READ_OF_CONTAINER = {
    *("name", "image", "command", "volumeMounts", "volumeDevices", "restartPolicy"),
    "terminationMessagePath",
}


def skipped_fields(documents: list[Any]) -> list[str]:
    """Of a checked scenario's documents: each name once, in alphabetical order."""
    return sorted({name for each in documents for name in _of_document(each)})


def _of_document(document: dict[str, Any]) -> Iterator[str]:
    spec = document.get("spec")
    if document["kind"] == "Pod":
        yield from _of_pod(document["spec"])
    elif isinstance(spec, dict) and (pod := _at(spec, "template", "spec")):
        yield from _others(spec, _READ_OF_WORKLOAD)
        yield from _of_pod(pod)
    if _at(document, "metadata", "managedFields"):
        yield "managedFields"
    if document.get("status"):
        yield "status"


def _of_pod(spec: Any) -> Iterator[str]:
    for field in ("initContainers", "containers"):
        listed = _at(spec, field)
        for container in listed if isinstance(listed, list) else ():
            mounts = _at(container, "volumeMounts")
            expands = isinstance(mounts, list) and any(_at(m, "subPathExpr") for m in mounts)
            if is_template(_at(container, "image")):
                yield "image"
            read = _READ_OF_CONTAINER | ({"env", "envFrom"} if expands else set())
            yield from _others(container, read)
    yield from _others(spec, _READ_OF_POD)


def _others(data: Any, read: set[str]) -> list[str]:
    pairs = data.items() if isinstance(data, dict) else ()
    return [key for key, value in pairs if key not in read and value not in (None, {}, [])]


def _at(data: Any, *keys: str) -> Any:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data
