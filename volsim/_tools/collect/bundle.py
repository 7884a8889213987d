"""A bundle's files: what `collect` writes and `diagnose` reads."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from volsim._errors import InputError
from volsim._json import Json
from volsim._output import json_text
from volsim._scenario.reading.sources import text_of

FORMAT = 1
CLUSTER_FILE, NODE_FILE = "cluster.json", "node.json"


class ClusterSnapshot(NamedTuple):
    pod: str
    namespace: str
    items: list[Json]
    whole_kinds: list[str]  # those that could be listed
    notes: list[str]  # on what could not be read


class FileEntry(NamedTuple):
    path: str
    mount: int  # the ID of the mount through which it is open
    is_cwd: bool


class ProcessEntry(NamedTuple):
    pid: int
    name: str
    pod: str  # the UID in its cgroup's path, if it has one
    files: list[FileEntry]


class DeviceEntry(NamedTuple):
    paths: list[str]  # all that lead to it in /dev
    holders: list[str]  # the device-mapper UUIDs or names of the devices on top of it


class NodeSnapshot(NamedTuple):
    hostname: str
    kubelet_root: str
    host_namespace: str
    mountinfo: dict[str, str]  # by mount namespace
    processes: list[ProcessEntry]
    folders: list[str]  # below the kubelet's root, down to the mounts
    devices: list[DeviceEntry]
    journal: list[str]
    kernel_log: list[str]
    notes: list[str]


class Bundle(NamedTuple):
    cluster: ClusterSnapshot | None
    node: NodeSnapshot | None


def snapshot_text(snapshot: ClusterSnapshot | NodeSnapshot) -> str:
    """A cluster's snapshot is a List too, so that every command reads it as a dump."""
    kind = "List" if isinstance(snapshot, ClusterSnapshot) else "NodeSnapshot"
    return json_text({"apiVersion": "v1", "kind": kind, "bundle": FORMAT, **_plain(snapshot)})


def _plain(value: Any) -> Any:
    if hasattr(value, "_asdict"):
        return {name: _plain(each) for name, each in value._asdict().items()}
    return list(map(_plain, value)) if isinstance(value, list) else value


def is_snapshot(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return b'"bundle":' in file.read(200)
    except OSError:
        return False


def is_bundle(folder: Path) -> bool:
    return is_snapshot(folder / CLUSTER_FILE) or is_snapshot(folder / NODE_FILE)


def read_bundle(folder: Path) -> Bundle:
    cluster, node = folder / CLUSTER_FILE, folder / NODE_FILE
    return Bundle(
        _read(cluster, ClusterSnapshot) if cluster.exists() else None,
        _read(node, NodeSnapshot) if node.exists() else None,
    )


def _read(path: Path, kind: Any) -> Any:
    try:
        data = json.loads(text_of(path, str(path)))
    except json.JSONDecodeError as error:
        raise InputError(f"{path}:{error.lineno}: not valid JSON: {error.msg}") from None
    if not isinstance(data, dict) or data.get("bundle") != FORMAT:
        raise InputError(f"{path}: not a bundle of format {FORMAT}; collect it again")
    return _typed(data, kind, f"{path}: ")


def _typed(data: Any, kind: Any, place: str) -> Any:
    """Builds a value of one of the types above from JSON, or says where it has another shape."""
    shape = dict if hasattr(kind, "_fields") else getattr(kind, "__origin__", kind)
    if kind is Any:
        return data
    if not isinstance(data, shape):
        raise InputError(f"{place.rstrip('.')}: expected {shape.__name__}; collect it again")
    if hasattr(kind, "_fields"):
        fields = kind.__annotations__.items()
        return kind(*(_typed(data.get(name), each, f"{place}{name}.") for name, each in fields))
    if shape is list:
        return [_typed(each, kind.__args__[0], place) for each in data]
    if shape is dict:
        return {key: _typed(each, kind.__args__[1], place) for key, each in data.items()}
    return data
