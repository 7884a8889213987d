"""Turns what the cluster does into a result, in the format of the model's."""

import re
import threading
import time
from collections.abc import Iterator

from volsim._json import Json
from volsim._tools.confirm.lab import api, calls
from volsim._tools.confirm.lab.attacher import ATTACHMENTS
from volsim._tools.confirm.lab.node import Node
from volsim._tools.confirm.lab.pods import Pods


class Observer:
    def __init__(self, nodes: dict[str, Node], volume_names: dict[str, str]) -> None:
        self.pods = Pods()
        self.checkpoints: dict[str, Json] = {}
        self._nodes, self._volume_names = nodes, volume_names
        self._events: list[Json] = []
        for follow, stream in (
            (self.pods.follow, api.watch("/api/v1/pods", api.TABLE)),
            (self._follow_events, api.watch("/api/v1/events")),
        ):
            threading.Thread(target=follow, args=(stream,), daemon=True).start()
        self.zero = time.time()

    def since_zero(self, moment: float) -> float:
        return round(moment - self.zero, 2)

    def checkpoint(self, name: str) -> None:
        self.checkpoints[name] = {
            "t": self.since_zero(time.time()),
            "pods": {
                pod.name: {
                    "status": pod.status,
                    "node": pod.manifest["spec"].get("nodeName"),
                    "restarts": sum(container["restartCount"] for container in pod.containers),
                    "deleting": "deletionTimestamp" in pod.manifest["metadata"],
                }
                for pod in self.pods.newest().values()
                if pod.status != "Gone"
            },
            "nodes": {name: self._node_state(node) for name, node in self._nodes.items()},
            "attachments": sorted(
                (
                    {
                        "volume": item["spec"]["source"]["persistentVolumeName"],
                        "node": item["spec"]["nodeName"],
                        "attached": item["status"]["attached"],
                    }
                    for item in api.items(ATTACHMENTS)
                ),
                key=lambda attachment: (attachment["volume"], attachment["node"]),
            ),
        }

    def history(self) -> Json:
        return {
            "calls": [self._call(call) for call in calls.journal()],
            "events": self._relative(self._events),
            "statuses": self._relative(self.pods.changes),
        }

    def _node_state(self, node: Node) -> Json:
        path = f"/api/v1/nodes/{node.name}"
        status = api.request("GET", path)["status"] if api.exists(path) else {}
        attached = [volume["name"] for volume in status.get("volumesAttached", [])]
        return {
            "mounts": sorted(map(self.pods.to_model, node.mounts())),
            "volumesInUse": sorted(map(self._volume, status.get("volumesInUse", []))),
            "volumesAttached": sorted(map(self._volume, attached)),
            "podDirectories": sorted(map(self.pods.to_model, node.pod_directories())),
        }

    def _volume(self, unique_name: str) -> str:
        handle = unique_name.rpartition("^")[2]
        return self._volume_names.get(handle, handle)

    def _call(self, call: Json) -> Json:
        if found := re.search(r"/pods/([^/]+)/volumes/[^/]+/([^/]+)", call.pop("path", "")):
            call["pod"] = self.pods.by_uid[found[1]].name
            self._volume_names.setdefault(call["volume"], found[2])  # an inline volume's
        for key in call.keys() & {"t", "answered"}:
            call[key] = self.since_zero(call[key])
        return {**call, "volume": self._volume(call["volume"])}

    def _relative(self, entries: list[Json]) -> list[Json]:
        return [
            {"t": self.since_zero(entry["t"])}
            | {key: self.pods.to_model(value) for key, value in entry.items() if key != "t"}
            for entry in list(entries)
        ]

    def _follow_events(self, stream: Iterator[tuple[str, Json]]) -> None:
        """One entry per write, so an event that repeats appears each time its count goes up."""
        for change, event in stream:
            subject = event["involvedObject"]
            if change != "DELETED":
                self._events.append({
                    "t": time.time(),
                    "object": f"{subject['kind'].lower()}/{subject['name']}",
                    **{key: event.get(key, "") for key in ("type", "reason", "message")},
                })  # fmt: skip
