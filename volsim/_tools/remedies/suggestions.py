"""What an operator might try against a finding, as steps."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from volsim._explain.findings import Finding
from volsim._observe.state import pod_directories
from volsim._scenario.steps import Step
from volsim._sim.runs import Run
from volsim_models.api.objects import Node, Pod
from volsim_models.api.placement import OUT_OF_SERVICE, Taint
from volsim_models.core.releases import Change

_DOWN = {"node-off": "node", "kubelet-down": "kubelet", "node-partitioned": "network"}

_BRINGING_BACK = {
    "node": "Power {} on",
    "kubelet": "Start the kubelet on {}",
    "network": "Reconnect {}",
}


class Attempt(NamedTuple):
    action: str
    step: Step


class Suggestions:
    """What is plausible follows from the things that the chain of causes is about."""

    def __init__(self, run: Run, finding: Finding) -> None:
        self._run, self._cluster, self._finding = run, run.cluster, finding
        uids = self._about("pod")
        self._pods = [
            pod for uid in uids if isinstance(pod := run.cluster.api.by_uid.get(uid), Pod)
        ]
        goals = [cause.waits_for for cause in finding.causes if cause.waits_for]
        named = {*self._about("node"), *(pod.node for pod in self._pods), *(g[1] for g in goals)}
        self._hosts = [
            host
            for name, host in run.cluster.hosts.items()
            if name in named or any(uid in pod_directories(host) for uid in uids)
        ]

    def all(self) -> Iterator[Attempt]:
        yield from self._for_holders()
        yield from self._for_mounts()
        yield from self._for_components()
        yield from self._for_pods()
        yield from self._for_attachments()

    def _about(self, kind: str) -> list[str]:
        abouts = (cause.about for cause in self._finding.causes)
        return list(dict.fromkeys(about[1] for about in abouts if about[:1] == (kind,)))

    def _for_holders(self) -> Iterator[Attempt]:
        for name in self._about("holder"):
            yield _attempt(f'End process "{name}"', "close", name, name=name)
            for host in self._hosts:
                for entry in host.runtime.pods.values():
                    joined = [p.name for each in entry.running.values() for p in each.processes]
                    if name in joined and entry.pod.uid not in self._about("pod"):
                        yield _deletion("Delete the neighbour,", entry.pod, force=False)

    def _for_mounts(self) -> Iterator[Attempt]:
        for path in self._about("mount")[-1:]:
            for host in self._hosts:
                if path in host.kernel.host.points:
                    given = {"node": host.name, "path": path, "lazy": True}
                    yield _attempt(f"Unmount {path} lazily", "umount", given, **given)

    def _for_components(self) -> Iterator[Attempt]:
        kinds = {cause.kind for cause in self._finding.causes}
        for host in self._hosts:
            if trouble := host.trouble():
                name = _DOWN[trouble.kind], host.name
                yield _switch(_BRINGING_BACK[name[0]].format(host.name), "start", name)
                continue
            yield _switch(f"Restart the kubelet on {host.name}", "restart", ("kubelet", host.name))
            if kinds & {"driver-down", "driver-lock", "driver-timeout"}:
                action = f"Restart the node plugin on {host.name}"
                yield _switch(action, "restart", ("driver", host.name))
        for volume in self._about("volume") if "hung-storage" in kinds else ():
            yield _switch(f"Bring the server of {volume} back", "start", ("storage", volume))
        for node in self._cluster.api.all(Node) if self._about("scheduler") else ():
            if node.unschedulable:
                written = {
                    "object": f"node/{node.name}",
                    "merge": {"spec": {"unschedulable": False}},
                }
                changes = {"unschedulable": False}
                yield _attempt(
                    f"Uncordon {node.name}",
                    "patch",
                    written,
                    reference=("node", node.name),
                    changes=changes,
                )
        for kind, part in ("controller-down", "controller-manager"), ("attacher-down", "attacher"):
            if kind in kinds:
                yield _switch(f"Start the {part}", "start", (part,))

    def _for_pods(self) -> Iterator[Attempt]:
        for pod in self._pods:
            if self._finding.property == "volumes-stay-usable":
                action = f"Restart the container of pod {pod.name}"
                yield _attempt(action, "kill", {"pod": pod.name}, pod=pod.name, container="")
            if pod.deleting:
                yield _deletion("Force-delete", pod, force=True)
            elif pod.owner or f"pod/{pod.name}" != self._finding.subject:
                yield _deletion("Delete", pod, force=False)

    def _for_attachments(self) -> Iterator[Attempt]:
        cluster, volumes = self._cluster, self._about("attachment")
        for host in self._hosts:
            known = Change.OUT_OF_SERVICE_TAINT in cluster.release
            if host.trouble() and known and cluster.api.find(Node, ("", host.name)):
                given = {"node": host.name, "key": OUT_OF_SERVICE, "effect": "NoExecute"}
                taint = Taint(OUT_OF_SERVICE, "NoExecute")
                action = f"Taint {host.name} out-of-service"
                yield _attempt(action, "taint", given, node=host.name, taint=taint)
        for store in (each for each in cluster.cloud.stores.values() if each.name in volumes):
            for node in store.attached:
                given = {"volume": store.name, "node": node}
                yield _attempt(f"Detach {store.name} from {node} by hand", "detach", given, **given)


def _attempt(action: str, verb: str, written: object, **arguments: Any) -> Attempt:
    return Attempt(action, Step(verb, arguments, written))


def _switch(action: str, verb: str, name: tuple[str, ...]) -> Attempt:
    return _attempt(action, verb, "/".join(name), component=name)


def _deletion(words: str, pod: Pod, force: bool) -> Attempt:
    written = {"object": f"pod/{pod.name}", "force": True} if force else f"pod/{pod.name}"
    return _attempt(
        f"{words} pod {pod.name}", "delete", written, reference=("pod", pod.name), force=force
    )
