"""A scenario's steps, one method each. They take the arguments that the model's do."""

import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from volsim._scenario.scenario import Scenario
from volsim._scenario.steps import Reference, Step
from volsim._text import printable
from volsim._tools.confirm.lab import api, calls, cloud, image
from volsim._tools.confirm.lab.brief import Brief
from volsim._tools.confirm.lab.cluster import Cluster
from volsim._tools.confirm.lab.common import Json, require, wait_until
from volsim._tools.confirm.lab.node import Node
from volsim._tools.confirm.lab.observer import Observer
from volsim._tools.confirm.lab.process import Process
from volsim_models.api.placement import Taint
from volsim_models.core.protocol import SECOND

_HOLD_OPEN = '[ -e "$0" ] || : >"$0"; exec 3<"$0"; echo holding; exec sleep 86400'
_HOLD_CWD = 'cd "$0"; echo holding; exec sleep 86400'


class Steps:
    """One that fails or times out is noted in `trace`, and the run goes on."""

    def __init__(
        self, scenario: Scenario, brief: Brief, cluster: Cluster, observer: Observer
    ) -> None:
        self.trace: list[Json] = []
        self._manifests, self._cluster, self._observer = brief.manifests, cluster, observer
        self._drivers = {driver.name: driver for driver in scenario.cluster.drivers}
        self._pods = observer.pods
        self._handles = {pv: handle for handle, pv in brief.volume_names().items()}
        self._holders: dict[str, Process] = {}

    def run(self, steps: Sequence[Step]) -> None:
        previous = self._observer.zero
        for step in steps:
            started = time.time()
            entry = {"t": self._observer.since_zero(started), "step": {step.verb: step.written}}
            self.trace.append(entry)
            if step.verb != "parallel":
                print(f"{entry['t']:6.0f} s  {printable(str(step))}", file=sys.stderr, flush=True)
            try:
                if step.verb in ("apply", "patch"):
                    getattr(self, f"_{step.verb}")(step.arguments["reference"], step.written)
                elif step.verb != "wait":
                    getattr(self, f"_{step.verb}")(**step.arguments)
                elif not self._wait(previous, **step.arguments):
                    entry["timedOut"] = True
            except (ChildProcessError, api.ApiError, LookupError, TimeoutError) as error:
                entry["error"] = self._pods.to_model(str(error))
            previous = started

    def _apply(self, reference: Reference, written: str | Json) -> None:
        manifest = self._manifests["/".join(reference)]
        if isinstance(written, dict):
            manifest = image.adapted(image.merged(manifest, written["merge"]))
        api.create(manifest)
        time.sleep(0.2)  # so that the watch sees a new pod before the next step names it

    def _patch(self, reference: Reference, written: Json) -> None:
        path, merge = self._path(reference), written["merge"]
        manifest = self._manifests.get("/".join(reference), {"kind": "Node"})
        if manifest["kind"] == "Secret":
            merge = image.secret_adapted(merge)
        elif image.pod_spec(merge | {"kind": manifest["kind"]}):
            changed = image.pod_spec(image.adapted(image.merged(manifest, merge)))
            merge = image.merged(merge, {"spec": {"template": {"spec": changed}}})
        api.request("PATCH", path, merge)

    def _delete(self, reference: Reference, force: bool) -> None:
        grace = {"gracePeriodSeconds": 0} if force else {}
        api.request("DELETE", self._path(reference), {"propagationPolicy": "Background", **grace})

    def _sleep(self, duration: int) -> None:
        time.sleep(duration / SECOND)

    def _checkpoint(self, name: str) -> None:
        self._observer.checkpoint(name)

    def _note(self, **_: str) -> None:
        """The comparison has more to say than an assertion, so those are passed over too."""

    _assert = _note

    def _kill(self, pod: str, container: str) -> None:
        node, found = self._container(pod, container)
        node.ctr("tasks", "kill", "--signal=KILL", found)

    def _stop(self, component: tuple[str, ...]) -> None:
        self._switch(component)[0]()

    def _start(self, component: tuple[str, ...]) -> None:
        self._switch(component)[1]()

    def _restart(self, component: tuple[str, ...]) -> None:
        self._stop(component)
        time.sleep(0.2)  # for the killed process to release its sockets
        self._start(component)

    def _taint(self, node: str, taint: Taint) -> None:
        path = self._path(("node", node))
        taints = api.request("GET", path)["spec"].get("taints", [])
        added = {"key": taint.key, "effect": taint.effect, "value": taint.value}
        api.request("PATCH", path, {"spec": {"taints": [*taints, added]}})

    def _drain(self, node: str) -> None:
        api.request("PATCH", self._path(("node", node)), {"spec": {"unschedulable": True}})
        for pod in self._pods.newest().values():
            owners = [each["kind"] for each in pod.manifest["metadata"].get("ownerReferences", ())]
            here = pod.status != "Gone" and pod.manifest["spec"].get("nodeName") == node
            if here and "DaemonSet" not in owners:
                self._delete(("pod", pod.name), force=False)

    def _open(
        self, name: str, path: str, cwd: bool, container: str, pod: str = "", node: str = ""
    ) -> None:
        script = _HOLD_CWD if cwd else _HOLD_OPEN
        command = ["/bin/sh", "-ec", script, self._pods.from_model(path)]
        if pod:
            host, found = self._container(pod, container)
            pids = dict(line.split()[:2] for line in host.ctr("tasks", "list").splitlines())
            self._hold(name, host, ["nsenter", "-t", pids[found], "-m", "-p", *command])
        else:
            self._hold(name, self._cluster.nodes[node], command)

    def _unshare(self, name: str, node: str, propagation: str) -> None:
        unshare = ["unshare", "--mount", f"--propagation={propagation}"]
        self._hold(name, self._cluster.nodes[node], [*unshare, "sh", "-ec", _HOLD_OPEN, "/"])

    def _close(self, name: str) -> None:
        self._holders.pop(name).stop()

    def _mkdir(self, node: str, path: str) -> None:
        self._on_host(node, path, "mkdir", "-p")

    def _remove(self, node: str, path: str) -> None:
        self._on_host(node, path, "rm", "-rf")

    def _mount(self, node: str, path: str) -> None:
        self._on_host(node, path, "mount", "--mkdir", "-t", "tmpfs", "tmpfs")

    def _umount(self, node: str, path: str, lazy: bool) -> None:
        self._on_host(node, path, "umount", *["--lazy"] * lazy)

    def _inject(self, method: str, delay: int, volume: str, node: str, **how: Any) -> None:
        where = {"volume": volume and self._handles[volume], "node": node}
        fault = {"call": method, "delay": delay / SECOND, **how}
        with calls.injections() as active:
            active.append(fault | {key: value for key, value in where.items() if value})

    def _heal(self, method: str) -> None:
        with calls.injections() as active:
            active[:] = [fault for fault in active if fault["call"] != method]

    def _detach(self, volume: str, node: str) -> None:
        cloud.detach(self._handles[volume], node)

    def _parallel(self, branches: tuple[tuple[Step, ...], ...]) -> None:
        with ThreadPoolExecutor(max(1, len(branches))) as pool:
            list(pool.map(self.run, branches))

    def _wait(
        self, since: float, timeout: int, call: str = "", pod: str = "", status: str = ""
    ) -> bool:
        def reached() -> bool:
            if call:
                return any(each["call"] == call and each["t"] >= since for each in calls.journal())
            return pod in (pods := self._pods.newest()) and pods[pod].status == status

        return wait_until(reached, timeout / SECOND)

    def _path(self, reference: Reference) -> str:
        kind, name = reference
        if kind == "pod":
            require(lambda: name in self._pods.newest(), f"pod {name}", timeout=5)
            metadata = self._pods.newest()[name].manifest["metadata"]
            return f"{api.collection(kind, namespace=metadata['namespace'])}/{metadata['name']}"
        manifest = self._manifests.get(f"{kind}/{name}")
        return f"{api.collection_of(manifest) if manifest else api.collection(kind)}/{name}"

    def _container(self, pod: str, container: str) -> tuple[Node, str]:
        found = self._pods.newest()[pod]
        name = container or found.manifest["spec"]["containers"][0]["name"]
        for status in found.containers:
            if status["name"] == name and "running" in status["state"]:
                node = self._cluster.nodes[found.manifest["spec"]["nodeName"]]
                return node, status["containerID"].removeprefix("containerd://")
        raise ChildProcessError(f"container {name} is not running")

    def _hold(self, name: str, node: Node, command: list[str]) -> None:
        holder = self._holders[name] = node.process(f"holder-{len(self.trace)}", command)
        holder.log.write_text("")
        holder.start()
        require(lambda: holder.log.read_text() or not holder.running, f"holder {name}")
        if (output := holder.log.read_text().strip()) != "holding":
            raise ChildProcessError(output)

    def _on_host(self, node: str, path: str, *command: str) -> None:
        self._cluster.nodes[node].run(*command, self._pods.from_model(path))

    def _switch(self, component: tuple[str, ...]) -> tuple[Callable[[], Any], Callable[[], Any]]:
        """How to stop a component, and how to start it."""
        nodes = self._cluster.nodes
        unit: Process | Node
        match component:
            case ["controller-manager"]:
                unit = self._cluster.control_plane.controller_manager
            case ["attacher"]:
                unit = self._cluster.attacher
            case ["network", node]:
                return lambda: nodes[node].connect(False), lambda: nodes[node].connect(True)
            case ["fuse", node, pv]:
                csi = self._manifests[f"persistentvolume/{pv}"]["spec"]["csi"]
                fuse, handle = (
                    (sys.executable, "-m", "volsim._tools.confirm.lab.fuse"),
                    csi["volumeHandle"],
                )
                return (
                    lambda: nodes[node].run(*fuse, "kill", handle),
                    lambda: nodes[node].run(*fuse, self._drivers[csi["driver"]].recover, handle),
                )
            case _:
                kind, host = component[0], nodes[component[1]]
                unit = (
                    host if kind == "node" else host.kubelet if kind == "kubelet" else host.plugin
                )
        return unit.stop, unit.start
