"""Small generated scenarios: one volume, one workload, one way to end, and one trouble."""

from collections.abc import Iterator
from itertools import product
from random import Random
from typing import Any

from attrs import evolve, frozen

from volsim._json import Json
from volsim_models.csi.drivers.profiles import JUICEFS, profile_for
from volsim_models.csi.requests import FORWARD_METHODS, Method

_CALLS = tuple(method.value for method in Method)
_DRIVERS: dict[str, Json] = {
    "disk": {"name": "disk.example.com", "kind": "disk"},
    "locking-disk": {"name": "disk.example.com", "kind": "disk", "lock": True},
    "network": {"name": "net.example.com", "kind": "network"},
    "unstaged": {"name": "net.example.com", "kind": "network", "stage": False},
    "fuse": {"name": "fuse.example.com", "kind": "fuse", "recover": "rebind"},
    "juicefs": {"name": JUICEFS},
}
_SOURCES: dict[str, Json] = {
    "nfs": {"nfs": {"server": "nas", "path": "/export"}},
    "gce-pd": {"gcePersistentDisk": {"pdName": "pv-1"}},
    "local": {"local": {"path": "/mnt/disk"}},
}
_IN_POD: dict[str, Json] = {
    "secret": {"secret": {"secretName": "keys"}},
    "empty-dir": {"emptyDir": {"medium": "Memory"}},
}
_INJECTIONS: dict[str, Json] = {
    "call-fails": {"code": "Internal", "times": 4},
    "call-times-out": {"code": "DeadlineExceeded", "effect": True, "times": 4},
    "call-is-slow": {"delay": "14s", "times": 1},
    "call-does-nothing": {"code": "OK", "effect": False, "times": 1},
}
_OUTAGES = {
    "kubelet-down": "kubelet/node-1",
    "controller-down": "controller-manager",
    "node-off": "node/node-1",
    "partition": "network/node-1",
}

# The values of each field, simplest first. One that is listed twice is twice as likely.
OPTIONS: dict[str, tuple[Any, ...]] = {
    "volume": (*["disk"] * 3, *_DRIVERS, *_SOURCES, *_IN_POD),
    "owner": ("Pod", "Pod", "StatefulSet", "Deployment"),
    "nodes": (1, 1, 2),
    "sub_path": (False, False, True),
    "stubborn": (False, False, True),
    "neighbour": (False, False, True),
    "call": _CALLS,
    "hasty": (False, True),
    "ending": ("delete", "delete", "force-delete", "force-delete", "kill-first", "drain"),
    "trouble": ("none", "none", *_INJECTIONS, *_OUTAGES, "restart", "holder", "daemon"),
}


@frozen
class Workload:
    volume: str = "disk"
    owner: str = "Pod"
    nodes: int = 1
    sub_path: bool = False
    stubborn: bool = False  # whether its container ignores SIGTERM
    neighbour: bool = False  # whether a second pod shares the volume
    call: str = Method.CONTROLLER_PUBLISH.value  # the one that haste and trouble are about
    hasty: bool = False  # whether the pod is deleted, or comes back, as soon as that call arrives
    ending: str = "delete"
    trouble: str = "none"
    driver: str = ""  # a name for the CSI driver, in place of the usual one

    def simpler(self) -> Iterator["Workload"]:
        for name, (simplest, *_) in OPTIONS.items():
            if getattr(self, name) != simplest:
                yield evolve(self, **{name: simplest})

    def documents(self) -> list[Json]:
        nodes = [{"name": f"node-{n + 1}", "directories": ["/mnt/disk"]} for n in range(self.nodes)]
        drivers = [driver] if (driver := self._driver()) else []
        spec = {"nodes": nodes, "drivers": drivers, "steps": list(self._steps())}
        pods = [self._workload()]
        if self.neighbour:
            pods.append(_manifest("Pod", "b", {"nodeName": "node-1", **self._pod_spec()}))
        return [_manifest("Scenario", "generated", spec, "volsim/v1"), *self._storage(), *pods]

    def _driver(self) -> Json | None:
        if not (driver := _DRIVERS.get(self.volume)) or not self.driver:
            return driver
        return ({} if profile_for(self.driver) else driver) | {"name": self.driver}

    def _storage(self) -> list[Json]:
        if self.volume in _IN_POD:
            return []
        driver, single = self._driver(), "disk" in self.volume or self.volume in ("gce-pd", "local")
        csi = {"csi": {"driver": driver["name"], "volumeHandle": "vol-1"}} if driver else None
        modes = {"accessModes": ["ReadWriteOnce" if single else "ReadWriteMany"]}
        size = {"storage": "1Gi"}
        volume = {**modes, "capacity": size, **(csi or _SOURCES[self.volume])}
        claim = {**modes, "resources": {"requests": size}, "volumeName": "pv-1"}
        return [
            _manifest("PersistentVolume", "pv-1", volume),
            _manifest("PersistentVolumeClaim", "data", claim),
        ]

    def _pod_spec(self) -> Json:
        mount = {"name": "data", "mountPath": "/data"} | (
            {"subPath": "sub"} if self.sub_path else {}
        )
        if self.volume in ("fuse", "juicefs"):
            mount["mountPropagation"] = "HostToContainer"
        app = {"name": "app", "image": "busybox", "volumeMounts": [mount]}
        app |= {"command": ["sleep", "infinity"]} if self.stubborn else {}
        source = _IN_POD.get(self.volume, {"persistentVolumeClaim": {"claimName": "data"}})
        return {"containers": [app], "volumes": [{"name": "data", **source}]}

    def _workload(self) -> Json:
        if self.owner == "Pod":
            return _manifest("Pod", "a", self._pod_spec())
        labels = {"app": "a"}
        template = {"metadata": {"labels": labels}, "spec": self._pod_spec()}
        spec = {"replicas": 1, "selector": {"matchLabels": labels}, "template": template}
        return _manifest(self.owner, "a", spec, "apps/v1")

    def _steps(self) -> Iterator[Json]:
        whole, trouble = f"{self.owner.lower()}/a", self.trouble
        pod = {"Pod": "a", "StatefulSet": "a-0", "Deployment": "a-1"}[self.owner]
        on_call = {"wait": {"call": self.call, "timeout": "1m"}}
        early = self.hasty and self.call in FORWARD_METHODS
        if trouble in _INJECTIONS:
            yield {"inject": {"call": self.call, **_INJECTIONS[trouble]}}
        yield {"apply": whole}
        yield on_call if early else {"wait": {"pod": pod, "status": "Running"}}
        yield from self._before_the_end(pod)
        if self.ending == "kill-first":
            yield from ({"kill": {"pod": pod}}, {"sleep": "5s"})
        forced = {"object": f"pod/{pod}", "force": self.ending == "force-delete"}
        yield (
            {"drain": "node-1"} if self.ending == "drain" and self.nodes > 1 else {"delete": forced}
        )
        if trouble in _OUTAGES:
            yield from ({"sleep": "15s"}, {"start": _OUTAGES[trouble]})
        if self.hasty and not early and self.owner == "Pod":
            yield from (on_call, {"apply": whole})
        yield {"sleep": "1m"}
        yield from ({"delete": each} for each in (whole, *(["pod/b"] if self.neighbour else [])))
        if trouble == "holder":
            yield from ({"sleep": "8m"}, {"close": "backup"})

    def _before_the_end(self, pod: str) -> Iterator[Json]:
        if self.trouble in _OUTAGES:
            yield {"stop": _OUTAGES[self.trouble]}
        elif self.trouble == "restart":
            yield from ({"restart": "kubelet/node-1"}, {"sleep": "15s"})
        elif self.trouble == "daemon" and self.volume in ("fuse", "juicefs"):
            yield from ({"restart": "fuse/node-1/pv-1"}, {"sleep": "10s"})
        elif self.trouble == "holder":
            name = "data" if self.volume in _IN_POD else "pv-1"
            below = "volumes/kubernetes.io~csi/pv-1/mount"
            below = f"volume-subpaths/{name}/app/0" if self.sub_path else below
            path = f"/var/lib/kubelet/pods/<{pod}>/{below}"
            yield {"open": {"as": "backup", "node": "node-1", "path": path, "cwd": True}}


def _manifest(kind: str, name: str, spec: Json, version: str = "v1") -> Json:
    return {"apiVersion": version, "kind": kind, "metadata": {"name": name}, "spec": spec}


def random_workload(random: Random) -> Workload:
    return Workload(**{name: random.choice(values) for name, values in OPTIONS.items()})


def mutated(workload: Workload, random: Random) -> Workload:
    """Like it, but for a few fields."""
    names = random.sample(sorted(OPTIONS), 4)
    return evolve(workload, **{name: random.choice(OPTIONS[name]) for name in names})


def every_trouble(random: Random) -> Iterator[Workload]:
    """A disk with each trouble at each call, again and again. The other fields are random."""
    cases: list[Json] = [
        {"trouble": trouble, "call": call, "hasty": hasty}
        for trouble, call, hasty in product(
            dict.fromkeys(OPTIONS["trouble"]), _CALLS, (False, True)
        )
        if hasty or trouble in _INJECTIONS or call == Method.CONTROLLER_PUBLISH.value
    ]
    while True:
        for case in random.sample(cases, len(cases)):
            yield evolve(random_workload(random), volume="disk", **case)
