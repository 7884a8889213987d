"""The lab's only container image, built from a static busybox, and pods adapted to use it."""

import copy
import hashlib
import io
import json
import os
import platform
import subprocess
import tarfile
from pathlib import Path

from volsim._json import Json
from volsim._tools.confirm.lab.common import STATE

NAME = "localhost/busybox:lab"
ARCHIVE = STATE / "image.tar"
_POD_FIELDS = {
    *("containers", "initContainers", "volumes", "restartPolicy", "terminationGracePeriodSeconds"),
    *("nodeName", "nodeSelector", "affinity", "tolerations"),
}
_CONTAINER_FIELDS = ("name", "volumeMounts", "restartPolicy", "terminationMessagePath")
_IDLE = "trap 'exit 0' TERM; while :; do sleep 86400 & wait; done"


def build() -> None:
    busybox = os.environ["LAB_BUSYBOX"]
    applets = set(subprocess.check_output([busybox, "--list"], text=True).split()) - {"busybox"}
    layer = _tar({"bin/busybox": Path(busybox).read_bytes()}, [f"bin/{name}" for name in applets])
    config = {
        "architecture": {"x86_64": "amd64", "aarch64": "arm64"}[platform.machine()],
        "os": "linux",
        "config": {"Env": ["PATH=/bin"], "Cmd": ["sh", "-c", _IDLE]},
        "rootfs": {"type": "layers", "diff_ids": [f"sha256:{hashlib.sha256(layer).hexdigest()}"]},
    }
    manifest = [{"Config": "config.json", "RepoTags": [NAME], "Layers": ["layer.tar"]}]
    documents = {"config.json": config, "manifest.json": manifest}
    files = {name: json.dumps(document).encode() for name, document in documents.items()}
    ARCHIVE.write_bytes(_tar({"layer.tar": layer, **files}, []))


def pod_spec(manifest: Json) -> Json | None:
    """The pod spec of a pod or a workload; None for other kinds."""
    spec: Json = manifest.get("spec") or {}
    return spec if manifest["kind"] == "Pod" else (spec.get("template") or {}).get("spec")


def adapted(manifest: Json) -> Json:
    """With the lab's image and network, and with containers that do what the model's do.

    No command of a manifest is run, and nothing is kept that asks for rights or for other objects.
    """
    manifest = copy.deepcopy(manifest)
    if spec := pod_spec(manifest):
        security = {k: v for k, v in (spec.get("securityContext") or {}).items() if "fsGroup" in k}
        for key in spec.keys() - _POD_FIELDS:
            del spec[key]
        spec |= {"hostNetwork": True, "securityContext": security}
        spec["initContainers"] = [
            _container(each, "restartPolicy" not in each)
            for each in spec.get("initContainers") or ()
        ]
        spec["containers"] = [_container(c, manifest["kind"] == "Job") for c in spec["containers"]]
    return manifest


def _container(given: Json, exits: bool) -> Json:
    container = {key: value for key, value in given.items() if key in _CONTAINER_FIELDS}
    if exits or given.get("command"):  # as the first process, `sleep` ignores SIGTERM
        container["command"] = ["sleep", "1" if exits else "86400"]
    if any("subPathExpr" in each for each in given.get("volumeMounts") or ()):
        container["env"] = [_variable(each) for each in given.get("env") or ()]
    return container | {"image": NAME, "imagePullPolicy": "Never"}


def _variable(given: Json) -> Json:
    source = given.get("valueFrom")
    literal = {"name": given["name"], "value": given["name"].lower()}
    return literal if source and "fieldRef" not in source else given


def secret_adapted(secret: Json) -> Json:
    """Its values were replaced by stand-ins as it was read, and those are plain text."""
    values = (secret.get("data") or {}) | (secret.get("stringData") or {})
    removed = {key: None for key, value in values.items() if value is None}
    kept = {key: value for key, value in values.items() if value is not None}
    return (
        secret
        | {"data": removed, "stringData": kept}
        | ({"type": "Opaque"} if "type" in secret else {})
    )


def merged(target: object, patch: Json) -> Json:
    """A JSON merge patch."""
    result = dict(target) if isinstance(target, dict) else {}
    for key, value in patch.items():
        result[key] = merged(result.get(key), value) if isinstance(value, dict) else value
    return {key: value for key, value in result.items() if value is not None}


def _tar(files: dict[str, bytes], busybox_links: list[str]) -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size, entry.mode = len(content), 0o755
            archive.addfile(entry, io.BytesIO(content))
        for name in busybox_links:
            entry = tarfile.TarInfo(name)
            entry.type, entry.linkname = tarfile.SYMTYPE, "busybox"
            archive.addfile(entry)
    return buffer.getvalue()
