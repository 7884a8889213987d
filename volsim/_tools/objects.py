"""The user's objects as they were given, status and all. Reading them never fails."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from volsim._json import Json

_TEMPLATES = {
    "Pod": (),
    "CronJob": ("spec", "jobTemplate", "spec", "template"),
    **dict.fromkeys(
        ("Deployment", "StatefulSet", "DaemonSet", "Job", "ReplicaSet", "ReplicationController"),
        ("spec", "template"),
    ),
}


class Item:
    """An object or a part of one. What is absent or has another shape reads as empty."""

    __slots__ = ("data",)

    def __init__(self, data: Any = None) -> None:
        self.data = data

    def __bool__(self) -> bool:
        return self.data is not None

    def at(self, *keys: str) -> "Item":
        data = self.data
        for key in keys:
            data = data.get(key) if isinstance(data, dict) else None
        return Item(data)

    def text(self, *keys: str) -> str:
        data = self.at(*keys).data
        return "" if data is None or isinstance(data, dict | list) else str(data)

    def is_true(self, *keys: str) -> bool:
        return self.text(*keys).lower() == "true"

    def each(self, *keys: str) -> list["Item"]:
        data = self.at(*keys).data
        return list(map(Item, data)) if isinstance(data, list) else []

    def texts(self, *keys: str) -> list[str]:
        return [each.text() for each in self.each(*keys)]

    def mapping(self, *keys: str) -> dict[str, str]:
        found = self.at(*keys)
        return {key: found.text(key) for key in found.data} if isinstance(found.data, dict) else {}

    @property
    def kind(self) -> str:
        return self.text("kind")

    @property
    def name(self) -> str:
        return self.text("metadata", "name")

    @property
    def namespace(self) -> str:
        return self.text("metadata", "namespace") or "default"

    @property
    def uid(self) -> str:
        return self.text("metadata", "uid")

    @property
    def labels(self) -> dict[str, str]:
        return self.mapping("metadata", "labels")

    @property
    def is_deleted(self) -> bool:
        return bool(self.text("metadata", "deletionTimestamp"))

    @property
    def pod_spec(self) -> "Item":
        """The spec of a pod, or of a workload's pods."""
        return self.at(*_TEMPLATES[self.kind], "spec") if self.kind in _TEMPLATES else Item()

    @property
    def node(self) -> str:
        return self.pod_spec.text("nodeName")

    @property
    def containers(self) -> list["Item"]:
        return self.pod_spec.each("containers") + self.pod_spec.each("initContainers")

    @property
    def claim_names(self) -> list[str]:
        """The claims of a pod or a workload, once for each volume that names one."""
        names = []
        for volume in self.pod_spec.each("volumes"):
            if volume.at("ephemeral"):
                names.append(f"{self.name}-{volume.text('name')}")
            elif name := volume.text("persistentVolumeClaim", "claimName"):
                names.append(name)
        return names

    @property
    def has_ended(self) -> bool:
        return self.text("status", "phase") in ("Succeeded", "Failed")

    def condition(self, type: str) -> "Item":
        found = (each for each in self.each("status", "conditions") if each.text("type") == type)
        return next(found, Item())

    @property
    def is_unready(self) -> bool:
        """Whether its status says that the pod or node is not ready."""
        return self.condition("Ready").text("status") in ("False", "Unknown")


class Objects:
    def __init__(self, documents: Iterable[Json], whole_kinds: Iterable[str] = ()) -> None:
        """Of `whole_kinds`, all that matter are here, so that one which is not does not exist."""
        self.whole_kinds = frozenset(whole_kinds)
        self._by_kind: dict[str, list[Item]] = defaultdict(list)
        self._by_name: dict[tuple[str, str], list[Item]] = defaultdict(list)
        for item in map(Item, documents):
            self._by_kind[item.kind].append(item)
            self._by_name[item.kind, item.name].append(item)

    def all(self, *kinds: str) -> list[Item]:
        return [item for kind in kinds for item in self._by_kind.get(kind, ())]

    def find(self, kind: str, name: str, namespace: str = "") -> Item:
        named = self._by_name.get((kind, name), ())
        return next((each for each in named if namespace in ("", each.namespace)), Item())

    @property
    def pod_makers(self) -> list[Item]:
        return [each for each in self.all(*_TEMPLATES) if each.pod_spec]

    def users_of(self, claim: Item) -> Iterator[Item]:
        """Yields the pods that name the claim."""
        pods = (each for each in self.all("Pod") if each.namespace == claim.namespace)
        return (each for each in pods if claim.name in each.claim_names)

    def volume_of(self, claim: Item) -> Item:
        if name := claim.text("spec", "volumeName"):
            return self.find("PersistentVolume", name)
        for volume in self.all("PersistentVolume"):
            reference = volume.at("spec", "claimRef")
            is_named = (reference.text("namespace"), reference.text("name"))
            is_released = volume.text("status", "phase") == "Released"
            if is_named == (claim.namespace, claim.name) and not is_released:
                return volume
        return Item()

    def class_of(self, claim: Item) -> Item:
        if claim.at("spec", "storageClassName"):
            return self.find("StorageClass", claim.text("spec", "storageClassName"))
        default = "metadata", "annotations", "storageclass.kubernetes.io/is-default-class"
        return next((each for each in self.all("StorageClass") if each.is_true(*default)), Item())
