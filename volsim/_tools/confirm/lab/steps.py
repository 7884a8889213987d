"""What each step does to the real cluster."""

import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import singledispatchmethod
from typing import Any

from volsim._json import Json
from volsim._scenario.references import Reference
from volsim._scenario.scenario import Scenario
from volsim._scenario.steps.base import Step
from volsim._scenario.steps.control import (
    AssertStep,
    CheckpointStep,
    NoteStep,
    ParallelStep,
    SleepStep,
    WaitStep,
)
from volsim._scenario.steps.failures import (
    DetachStep,
    HealStep,
    InjectStep,
    RestartStep,
    StartStep,
    StopStep,
)
from volsim._scenario.steps.kubectl import ApplyStep, DeleteStep, DrainStep, PatchStep, TaintStep
from volsim._scenario.steps.nodes import (
    CloseStep,
    KillStep,
    MkdirStep,
    MountStep,
    OpenStep,
    RemoveStep,
    UmountStep,
    UnshareStep,
)
from volsim._text import printable
from volsim._tools.confirm.lab import api, calls, cloud, image
from volsim._tools.confirm.lab.brief import Brief
from volsim._tools.confirm.lab.cluster import Cluster
from volsim._tools.confirm.lab.common import require, wait_until
from volsim._tools.confirm.lab.node import Node
from volsim._tools.confirm.lab.observer import Observer
from volsim._tools.confirm.lab.process import Process
from volsim_models.core.protocol import SECOND
from volsim_models.world.components import ComponentName, Part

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
            entry = {"t": self._observer.since_zero(started), "step": step.data}
            self.trace.append(entry)
            if not isinstance(step, ParallelStep):
                print(f"{entry['t']:6.0f} s  {printable(str(step))}", file=sys.stderr, flush=True)
            try:
                if not isinstance(step, WaitStep):
                    self.execute(step)
                elif not self._wait(step, previous):
                    entry["timedOut"] = True
            except (ChildProcessError, api.ApiError, LookupError, TimeoutError) as error:
                entry["error"] = self._pods.to_model(str(error))
            previous = started

    @singledispatchmethod
    def execute(self, step: Step) -> None:
        raise NotImplementedError(f"the lab has no executor for `{step.verb}`")

    @execute.register
    def _apply(self, step: ApplyStep) -> None:
        manifest = self._manifests["/".join(step.reference)]
        if step.merge is not None:
            manifest = image.adapted(image.merged(manifest, step.merge))
        api.create(manifest)
        time.sleep(0.2)  # so that the watch sees a new pod before the next step names it

    @execute.register
    def _patch(self, step: PatchStep) -> None:
        path, merge = self._path(step.reference), step.merge
        manifest = self._manifests.get("/".join(step.reference), {"kind": "Node"})
        if manifest["kind"] == "Secret":
            merge = image.secret_adapted(merge)
        elif image.pod_spec(merge | {"kind": manifest["kind"]}):
            changed = image.pod_spec(image.adapted(image.merged(manifest, merge)))
            merge = image.merged(merge, {"spec": {"template": {"spec": changed}}})
        api.request("PATCH", path, merge)

    @execute.register
    def _delete(self, step: DeleteStep) -> None:
        grace = {"gracePeriodSeconds": 0} if step.force else {}
        api.request(
            "DELETE", self._path(step.reference), {"propagationPolicy": "Background", **grace}
        )

    @execute.register
    def _sleep(self, step: SleepStep) -> None:
        time.sleep(step.duration / SECOND)

    @execute.register
    def _checkpoint(self, step: CheckpointStep) -> None:
        self._observer.checkpoint(step.name)

    @execute.register
    def _note(self, step: NoteStep | AssertStep) -> None:
        """The comparison has more to say than an assertion, so those are passed over too."""

    @execute.register
    def _kill(self, step: KillStep) -> None:
        node, found = self._container(step.pod, step.container)
        node.ctr("tasks", "kill", "--signal=KILL", found)

    @execute.register
    def _stop(self, step: StopStep) -> None:
        self._switch(step.component)[0]()

    @execute.register
    def _start(self, step: StartStep) -> None:
        self._switch(step.component)[1]()

    @execute.register
    def _restart(self, step: RestartStep) -> None:
        self._switch(step.component)[0]()
        time.sleep(0.2)  # for the killed process to release its sockets
        self._switch(step.component)[1]()

    @execute.register
    def _taint(self, step: TaintStep) -> None:
        path = self._path(("node", step.node))
        taints = api.request("GET", path)["spec"].get("taints", [])
        added = {"key": step.taint.key, "effect": step.taint.effect, "value": step.taint.value}
        api.request("PATCH", path, {"spec": {"taints": [*taints, added]}})

    @execute.register
    def _drain(self, step: DrainStep) -> None:
        api.request("PATCH", self._path(("node", step.node)), {"spec": {"unschedulable": True}})
        for pod in self._pods.newest().values():
            owners = [each["kind"] for each in pod.manifest["metadata"].get("ownerReferences", ())]
            here = pod.status != "Gone" and pod.manifest["spec"].get("nodeName") == step.node
            if here and "DaemonSet" not in owners:
                self.execute(DeleteStep(("pod", pod.name)))

    @execute.register
    def _open(self, step: OpenStep) -> None:
        script = _HOLD_CWD if step.cwd else _HOLD_OPEN
        command = ["/bin/sh", "-ec", script, self._pods.from_model(step.path)]
        if step.pod:
            host, found = self._container(step.pod, step.container)
            pids = dict(line.split()[:2] for line in host.ctr("tasks", "list").splitlines())
            self._hold(step.name, host, ["nsenter", "-t", pids[found], "-m", "-p", *command])
        else:
            self._hold(step.name, self._cluster.nodes[step.node], command)

    @execute.register
    def _unshare(self, step: UnshareStep) -> None:
        unshare = ["unshare", "--mount", f"--propagation={step.propagation}"]
        self._hold(
            step.name, self._cluster.nodes[step.node], [*unshare, "sh", "-ec", _HOLD_OPEN, "/"]
        )

    @execute.register
    def _close(self, step: CloseStep) -> None:
        self._holders.pop(step.name).stop()

    @execute.register
    def _mkdir(self, step: MkdirStep) -> None:
        self._on_host(step.node, step.path, "mkdir", "-p")

    @execute.register
    def _remove(self, step: RemoveStep) -> None:
        self._on_host(step.node, step.path, "rm", "-rf")

    @execute.register
    def _mount(self, step: MountStep) -> None:
        self._on_host(step.node, step.path, "mount", "--mkdir", "-t", "tmpfs", "tmpfs")

    @execute.register
    def _umount(self, step: UmountStep) -> None:
        self._on_host(step.node, step.path, "umount", *(["--lazy"] if step.lazy else []))

    @execute.register
    def _inject(self, step: InjectStep) -> None:
        where = {"volume": step.volume and self._handles[step.volume], "node": step.node}
        fault: Json = {
            "call": step.call.value,
            "delay": step.delay / SECOND,
            "code": step.code.value,
        }
        fault |= {"effect": step.has_effect, "times": step.times}
        with calls.injections() as active:
            active.append(fault | {key: value for key, value in where.items() if value})

    @execute.register
    def _heal(self, step: HealStep) -> None:
        with calls.injections() as active:
            active[:] = [fault for fault in active if fault["call"] != step.call]

    @execute.register
    def _detach(self, step: DetachStep) -> None:
        cloud.detach(self._handles[step.volume], step.node)

    @execute.register
    def _parallel(self, step: ParallelStep) -> None:
        with ThreadPoolExecutor(max(1, len(step.branches))) as pool:
            list(pool.map(self.run, step.branches))

    def _wait(self, step: WaitStep, since: float) -> bool:
        def reached() -> bool:
            if step.call:
                return any(c["call"] == step.call and c["t"] >= since for c in calls.journal())
            return (
                step.pod in (pods := self._pods.newest()) and pods[step.pod].status == step.status
            )

        return wait_until(reached, step.timeout / SECOND)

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

    def _switch(self, component: ComponentName) -> tuple[Callable[[], Any], Callable[[], Any]]:
        """How to stop a component, and how to start it."""
        nodes = self._cluster.nodes
        unit: Process | Node
        match component:
            case Part.CONTROLLER_MANAGER, _, _:
                unit = self._cluster.control_plane.controller_manager
            case Part.ATTACHER, _, _:
                unit = self._cluster.attacher
            case Part.NETWORK, node, _:
                return lambda: nodes[node].connect(False), lambda: nodes[node].connect(True)
            case Part.FUSE, node, pv:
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
                host = nodes[component.node]
                units: dict[Part, Process | Node] = {Part.NODE: host, Part.KUBELET: host.kubelet}
                unit = units.get(component.part, host.plugin)
        return unit.stop, unit.start
