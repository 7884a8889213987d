"""What each step does to the real cluster."""

import sys
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import singledispatchmethod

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
from volsim._scenario.steps.disks import DiskStep, HoldStep
from volsim._scenario.steps.failures import (
    DetachStep,
    HealStep,
    InjectStep,
    RestartStep,
    StartStep,
    StopStep,
)
from volsim._scenario.steps.files import WriteStep
from volsim._scenario.steps.kubectl import ApplyStep, DeleteStep, DrainStep, PatchStep, TaintStep
from volsim._scenario.steps.nodes import (
    CloseStep,
    InstallStep,
    KillStep,
    MkdirStep,
    MountStep,
    OpenStep,
    RemoveStep,
    ShareStep,
    UmountStep,
    UnshareStep,
)
from volsim._text import printable
from volsim._tools.confirm.lab import adapt, api, journal, names
from volsim._tools.confirm.lab.cluster import Cluster
from volsim._tools.confirm.lab.common import program, require, wait_until
from volsim._tools.confirm.lab.node import Node
from volsim._tools.confirm.lab.observer import Observer
from volsim._tools.confirm.lab.pods import Pod
from volsim._tools.confirm.lab.process import Process
from volsim._tools.confirm.lab.settings import LabInput
from volsim._tools.confirm.lab.sidecars.machinery import attachments_of
from volsim._tools.confirm.lab.storage import cloud, devices
from volsim._tools.confirm.lab.switches import SWITCHES
from volsim_models.core.protocol import SECOND

_COMMAND_TIME = 20  # seconds, after which a command is taken to hang on its storage
_HOLD_OPEN = '[ -e "$0" ] || : >"$0"; exec 3<"$0"; echo holding; exec sleep 86400'
_ON_FIRST_MOUNT = 'path=$(findmnt -nfo TARGET -S "$0") || exit 0; {}'
# The states that a step can give a disk here, and the command for each.
DISK_STATES = {
    "full": (
        'fallocate -l $(($(df --output=avail -k "$path" | tail -1) - 4096))k "$path/.filler"; '
        'cat /dev/zero >>"$path/.filler"; n=0; while mkdir "$path/.filler$n"; do n=$((n+1)); done'
    ),
    "healthy": 'rm -rf "$path"/.filler*',
    "shut-down": 'xfs_io -x -c shutdown "$path"',
}
_HOLD_CWD = 'cd "$0"; echo holding; exec sleep 86400'


class Steps:
    """Performs steps. One that fails or times out is noted in `trace`, and the run goes on."""

    def __init__(
        self, scenario: Scenario, given: LabInput, cluster: Cluster, observer: Observer
    ) -> None:
        self.trace: list[Json] = []
        self._scenario, self._cluster, self._observer = scenario, cluster, observer
        self._manifests, self._in_vm = given.manifests, given.settings.in_vm
        self._pods = observer.pods
        self._holders: dict[str, Process] = {}

    @classmethod
    def can_perform(cls, kind: type[Step]) -> bool:
        executors = vars(cls)["execute"].dispatcher.registry
        return kind is WaitStep or kind in executors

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
                entry["error"] = self._observer.to_model(str(error))
            previous = started

    @singledispatchmethod
    def execute(self, step: Step) -> None:
        raise NotImplementedError(f"the lab has no executor for `{step.verb}`")

    @execute.register
    def _apply(self, step: ApplyStep) -> None:
        if not (manifest := self._manifest(step.reference)):
            raise LookupError(f"nothing in the input needs {'/'.join(step.reference)}")
        if step.index is not None:
            manifest = self._merged(manifest, step)
        api.create(manifest)
        time.sleep(0.2)  # so that the watch sees a new pod before the next step names it

    @execute.register
    def _patch(self, step: PatchStep) -> None:
        path, merge = self._path(step.reference), step.merge
        if step.reference[0] == "secret":
            merge = adapt.with_plain_values(merge)
        elif (template := (merge.get("spec") or {}).get("template") or {}).get("spec"):
            changed = adapt.pod_spec(self._merged(api.request("GET", path), step))
            removed = {key: None for key, value in template["spec"].items() if value is None}
            template = template | {"spec": removed | (changed or {})}
            merge = merge | {"spec": merge["spec"] | {"template": template}}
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
        """Does nothing. An assertion is passed over, since the comparison says more."""

    @execute.register
    def _kill(self, step: KillStep) -> None:
        node, found = self._container(step.pod, step.container)
        node.ctr("tasks", "kill", "--signal=KILL", found)

    @execute.register
    def _stop(self, step: StopStep) -> None:
        SWITCHES[step.component.part](self._cluster, step.component, False)

    @execute.register
    def _start(self, step: StartStep) -> None:
        SWITCHES[step.component.part](self._cluster, step.component, True)

    @execute.register
    def _restart(self, step: RestartStep) -> None:
        self.execute(StopStep(step.component))
        time.sleep(0.2)  # for the killed process to release its sockets
        self.execute(StartStep(step.component))

    @execute.register
    def _taint(self, step: TaintStep) -> None:
        path = self._path(("node", step.node))
        taints = api.request("GET", path)["spec"].get("taints", [])
        added = {"key": step.taint.key, "effect": step.taint.effect, "value": step.taint.value}
        others = [e for e in taints if (e["key"], e["effect"]) != (step.key, step.effect)]
        api.request("PATCH", path, {"spec": {"taints": [*others, added]}})

    @execute.register
    def _drain(self, step: DrainStep) -> None:
        api.request("PATCH", self._path(("node", step.node)), {"spec": {"unschedulable": True}})
        for pod in api.items(f"{api.PODS}?fieldSelector=spec.nodeName={step.node}"):
            owners = [each["kind"] for each in pod["metadata"].get("ownerReferences", ())]
            if "DaemonSet" not in owners:
                with suppress(api.ApiError):  # it has gone meanwhile
                    api.request("DELETE", _pod_path(pod))

    @execute.register
    def _open(self, step: OpenStep) -> None:
        script = _HOLD_CWD if step.cwd else _HOLD_OPEN
        node, shell = self._shell(step)
        self._hold(step.name, node, [*shell, script, self._observer.from_model(step.path)])

    @execute.register
    def _write(self, step: WriteStep) -> None:
        node, shell = self._shell(step)
        path = self._observer.from_model(step.path)
        node.run(*shell, 'printf %s "$1" >"$0"; sync "$0"', path, step.text, timeout=_COMMAND_TIME)

    @execute.register
    def _unshare(self, step: UnshareStep) -> None:
        unshare = ["unshare", "--mount", f"--propagation={step.propagation}"]
        self._hold(
            step.name, self._cluster.nodes[step.node], [*unshare, "sh", "-ec", _HOLD_OPEN, "/"]
        )

    @execute.register
    def _close(self, step: CloseStep) -> None:
        if step.name not in self._holders:
            raise LookupError(f'process "{step.name}" never started')
        self._holders[step.name].stop()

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
    def _share(self, step: ShareStep) -> None:
        self._on_host(step.node, step.path, "mount", "--make-rshared")
        self._on_host(step.node, "/state", "mount", "--make-private")  # as at boot

    @execute.register
    def _install(self, step: InstallStep) -> None:
        self._cluster.nodes[step.node].check_power()
        self._cluster.nodes[step.node].install(step.helper)

    @execute.register
    def _inject(self, step: InjectStep) -> None:
        what = str(step.call), str(step.code), step.delay / SECOND, step.has_effect
        journal.inject(journal.Injection(*what, step.times, step.node, step.volume))

    @execute.register
    def _heal(self, step: HealStep) -> None:
        journal.heal(str(step.call))

    @execute.register
    def _detach(self, step: DetachStep) -> None:
        cloud.detach(names.handle_of(step.volume), step.node)

    @execute.register
    def _hold_device(self, step: HoldStep) -> None:
        command = program("storage.devices", names.handle_of(step.volume), step.node)
        self._hold(step.name, self._cluster.nodes[step.node], command)

    @execute.register
    def _disk(self, step: DiskStep) -> None:
        """Acts through the first mount of the disk on each node that has one."""
        for node in (each for each in self._cluster.nodes.values() if each.is_on):
            device = devices.path_on(node.name, names.handle_of(step.volume))
            node.run("sh", "-c", _ON_FIRST_MOUNT.format(DISK_STATES[step.state]), str(device))

    @execute.register
    def _parallel(self, step: ParallelStep) -> None:
        with ThreadPoolExecutor(max(1, len(step.branches))) as pool:
            list(pool.map(self.run, step.branches))

    def _wait(self, step: WaitStep, since: float) -> bool:
        def reached() -> bool:
            if step.call:
                return any(c["call"] == step.call and c["t"] >= since for c in journal.calls())
            pod = self._pods.find(step.pod)
            return pod is not None and pod.status == step.status

        return wait_until(reached, step.timeout / SECOND)

    def _manifest(self, reference: Reference) -> Json | None:
        return next((each for each in self._manifests if adapt.is_named(each, reference)), None)

    def _merged(self, manifest: Json, step: ApplyStep | PatchStep) -> Json:
        """Returns the manifest with the step's patch on it."""
        assert step.merge is not None and step.index is not None
        manifest = adapt.with_written_network(manifest, self._scenario.documents)
        changed = adapt.with_lab_containers(adapt.merged(manifest, step.merge), self._in_vm)
        if adapt.runs_anywhere(self._scenario.cluster.nodes):
            adapt.free_placement(changed)
        defaults = adapt.default_classes(self._scenario.objects)
        adapt.name_classes(changed, self._scenario.patched[step.index], defaults)
        return adapt.with_plain_values(changed) if changed["kind"] == "Secret" else changed

    def _path(self, reference: Reference) -> str:
        kind, qualified = reference
        namespace, _, name = qualified.rpartition("/")
        if kind == "pod":
            require(lambda: self._pods.find(qualified), f"pod {qualified}", timeout=5)
            return _pod_path(self._pod(qualified).manifest)
        if kind == "volumeattachment":  # by its PV, or by NODE/PV
            for each in attachments_of(name):
                if namespace in ("", each["spec"]["nodeName"]):
                    return f"{api.ATTACHMENTS}/{each['metadata']['name']}"
            return f"{api.ATTACHMENTS}/{name}"
        if manifest := self._manifest(reference):
            return f"{api.collection_of(manifest)}/{name}"
        if kind == "persistentvolumeclaim":  # one that a template has made
            claims = api.items(api.collection(kind, "v1", namespace) if namespace else api.CLAIMS)
            if claim := self._pods.claim_named(name, claims):
                return api.claim_path(claim)
        return f"{api.collection(kind, 'v1', namespace or 'default')}/{name}"

    def _pod(self, name: str) -> Pod:
        if pod := self._pods.find(name):
            return pod
        raise LookupError(f'pods "{name}" not found')

    def _container(self, pod: str, container: str) -> tuple[Node, str]:
        """Returns the node and the ID of a running container, by default the pod's first."""
        found = self._pod(pod)
        name = container or found.manifest["spec"]["containers"][0]["name"]
        inits = found.manifest["status"].get("initContainerStatuses", ())
        for status in (*found.containers, *inits):
            if status["name"] == name and "running" in status["state"]:
                node = self._cluster.nodes[found.manifest["spec"]["nodeName"]]
                return node, status["containerID"].removeprefix("containerd://")
        raise ChildProcessError(f"container {name} is not running")

    def _shell(self, step: OpenStep | WriteStep) -> tuple[Node, list[str]]:
        """Returns the node, and the words that run a script in the step's container or host."""
        if not step.pod:
            return self._cluster.nodes[step.node], ["/bin/sh", "-ec"]
        node, found = self._container(step.pod, step.container)
        pids = dict(line.split()[:2] for line in node.ctr("tasks", "list").splitlines())
        return node, ["nsenter", "-t", pids[found], "-m", "-p", "/bin/sh", "-ec"]

    def _hold(self, name: str, node: Node, command: list[str]) -> None:
        node.check_power()
        if name in self._holders and self._holders[name].running:
            raise ChildProcessError(f'process "{name}" is still running')
        holder = self._holders[name] = node.process(f"holder-{len(self.trace)}", command)
        holder.log.write_text("")
        holder.start()
        wait_until(lambda: holder.log.read_text() or not holder.running, _COMMAND_TIME)
        if (output := holder.log.read_text().strip()) != "holding":
            holder.stop()
            raise ChildProcessError(output or "it hangs")

    def _on_host(self, node: str, path: str, *command: str) -> None:
        real_path = self._observer.from_model(path)
        self._cluster.nodes[node].run(*command, real_path, timeout=_COMMAND_TIME)


def _pod_path(pod: Json) -> str:
    metadata = pod["metadata"]
    return f"{api.collection('Pod', 'v1', metadata['namespace'])}/{metadata['name']}"
