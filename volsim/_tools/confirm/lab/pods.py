"""Follows every pod, and translates between real names and UIDs and the model's."""

import re
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from volsim._json import Json
from volsim._tools.confirm.lab import names


@dataclass
class Pod:
    name: str  # as the model names it
    alias: str  # stands for the UID: <name>, <name#2>, ...
    manifest: Json
    status: str = ""  # kubectl's STATUS column, or Gone

    @property
    def containers(self) -> list[Json]:
        return list(self.manifest["status"].get("containerStatuses", []))


class Pods:
    def __init__(self) -> None:
        self.by_uid: dict[str, Pod] = {}
        self.changes: list[Json] = []
        self._created: Counter[str] = Counter()

    def follow(self, tables: Iterator[tuple[str, Json]]) -> None:
        for change, table in tables:
            for row in table["rows"]:
                manifest = row["object"]
                uid = manifest["metadata"]["uid"]
                pod = self.by_uid.get(uid) or self.by_uid.setdefault(uid, self._name(manifest))
                status = "Gone" if change == "DELETED" else row["cells"][2]
                if status != pod.status:
                    self.changes.append({"t": time.time(), "pod": pod.name, "status": status})
                pod.manifest, pod.status = manifest, status

    def find(self, name: str) -> Pod | None:
        """Returns the newest pod with that name, which may begin with its namespace."""
        for pod in reversed(list(self.by_uid.values())):
            if name in (pod.name, f"{pod.manifest['metadata']['namespace']}/{pod.name}"):
                return pod
        return None

    def newest(self) -> dict[str, Pod]:
        """Returns the newest holder of each name."""
        return {pod.name: pod for pod in list(self.by_uid.values())}

    def to_model(self, text: str) -> str:
        """Puts the model's names in place of the real UIDs and generated names."""
        for uid, pod in list(self.by_uid.items()):
            text = text.replace(uid, pod.alias).replace(pod.manifest["metadata"]["name"], pod.name)
        return text

    def claim_named(self, name: str, claims: list[Json]) -> Json | None:
        """Returns the claim that the model calls so. An ephemeral one is named after its pod."""
        return next((e for e in claims if self.to_model(e["metadata"]["name"]) == name), None)

    def from_model(self, path: str) -> str:
        """Puts UIDs in place of their stand-ins. One that no pod has raises KeyError."""
        uids = {pod.alias: uid for uid, pod in list(self.by_uid.items())}
        return re.sub(r"<[^>]+>", lambda alias: uids[alias[0]], path)

    def _name(self, manifest: Json) -> Pod:
        metadata = manifest["metadata"]
        name = metadata["name"]
        for owner in metadata.get("ownerReferences", [])[:1]:
            if owner["kind"] != "StatefulSet":
                revision = metadata.get("labels", {}).get("pod-template-hash")
                workload = owner["name"].removesuffix(f"-{revision}")
                self._created[workload] += 1
                name = f"{workload}-{self._created[workload]}"
        names.add_pod(metadata["name"], name)
        holder = 1 + sum(pod.name == name for pod in self.by_uid.values())
        return Pod(name, f"<{name}>" if holder == 1 else f"<{name}#{holder}>", manifest)
