"""The steps that act on a node or on storage, behind Kubernetes' back."""

import re

from volsim._observe.pods import PodHistory
from volsim._properties.access import why_unusable
from volsim._sim.switches import Name, Switches
from volsim_models.core.errors import Cause, Failure
from volsim_models.core.lifecycles import HOLDER, Machine
from volsim_models.core.protocol import COMMAND, Pause, Sleep, Steps
from volsim_models.kubelet.runtime import KILLED, RunningContainer
from volsim_models.linux import commands, files
from volsim_models.linux.errno import WouldBlock
from volsim_models.linux.mounts import Origin
from volsim_models.linux.process import Process
from volsim_models.linux.propagation import Propagation
from volsim_models.world.cluster import Cluster
from volsim_models.world.host import Host

RESTART_GAP = 200
STARTING = {"fuse": 200}  # how long the step waits, where it is one command


class NodeSteps:
    """A step that would hang on a dead server fails instead, so that the next one can run."""

    def __init__(self, cluster: Cluster, pod_history: PodHistory, switches: Switches) -> None:
        self._cluster, self._pod_history, self._switches = cluster, pod_history, switches
        self._holders: dict[str, Process] = {}

    def kill(self, pod: str, container: str) -> Steps[None]:
        yield Pause("kill", COMMAND)
        host, running = self._container(pod, container)
        host.runtime.end(self._pod_history.newest[pod].pod.uid, running.spec.name, KILLED)

    def open(
        self, name: str, path: str, cwd: bool, container: str, pod: str = "", node: str = ""
    ) -> Steps[None]:
        yield Pause("open", COMMAND)
        self._check_unused(name)
        family = self._container(pod, container)[1].processes if pod else [self._init(node, path)]
        process = family[0].spawn(name)
        try:
            if cwd:
                process.chdir(path)
            else:
                if not files.exists(process, path):
                    process.create(path)
                process.open(path)
        except (Failure, WouldBlock) as error:
            process.exit()
            raise _failure(error) from None
        family.append(process)
        self._hold(name, process)

    def unshare(self, name: str, node: str, propagation: Propagation) -> Steps[None]:
        yield Pause("unshare", COMMAND)
        self._check_unused(name)
        self._hold(name, self._init(node).unshare(name, propagation))

    def close(self, name: str) -> Steps[None]:
        yield Pause("close", COMMAND)
        if name not in self._holders:
            raise Failure(f'process "{name}" never started')
        self._holders[name].exit()

    def mkdir(self, node: str, path: str) -> Steps[None]:
        yield Pause("mkdir", COMMAND)
        try:
            files.mkdir_all(self._init(node, path), path)
        except WouldBlock as error:
            raise _failure(error) from None

    def remove(self, node: str, path: str) -> Steps[None]:
        yield Pause("remove", COMMAND)
        try:
            files.remove_all(self._init(node, path), path)
        except WouldBlock as error:
            raise _failure(error) from None

    def mount(self, node: str, path: str) -> Steps[None]:
        yield from self.mkdir(node, path)
        init = self._init(node, path)
        init.mount(init.kernel.new_filesystem("tmpfs"), path, Origin("mounted by hand", self))

    def umount(self, node: str, path: str, lazy: bool) -> Steps[None]:
        yield Pause("umount", COMMAND)
        try:
            commands.umount_now(self._init(node, path), path, lazy)
        except WouldBlock as error:
            raise _failure(error) from None

    def detach(self, volume: str, node: str) -> Steps[None]:
        yield Pause("detach", COMMAND)
        why = Cause("someone detached it in the cloud's console", "manual-detach")
        self._cluster.cloud.detach(self._switches.store(volume), node, (why,))

    def stop(self, component: Name) -> Steps[None]:
        yield Pause("stop", COMMAND)
        self._switches[component].stop()
        self._switches.left_off.add(component)

    def start(self, component: Name) -> Steps[None]:
        yield Pause("start", COMMAND)
        self._switches.left_off.discard(component)
        self._switches[component].start()
        yield Sleep(STARTING.get(component[0], 0))

    def restart(self, component: Name) -> Steps[None]:
        yield from self.stop(component)
        yield Sleep(RESTART_GAP)
        yield from self.start(component)

    def why_unusable(self, pod: str, path: str) -> str:
        """Why the pod's first container cannot use that path, if it cannot."""
        process = self._container(pod, "")[1].processes[0]
        error = why_unusable(self._cluster.cloud, process, path)
        return error.message if error else ""

    def _init(self, node: str, path: str = "") -> Process:
        for uid in re.findall(r"<[^>/]+>", path):
            if uid not in self._pod_history.lives:
                raise Failure(f"{uid} stands for a pod that has not been created")
        host = self._cluster.hosts[node]
        host.check_power()
        if host.kubelet:
            host.kubelet.disturbed()
        return host.kernel.init

    def _container(self, name: str, container: str) -> tuple[Host, RunningContainer]:
        if name not in self._pod_history.newest:
            raise Failure(f'there is no pod "{name}" at this point')
        pod = self._pod_history.newest[name].pod
        container = container or pod.spec.containers[0].name
        host = self._cluster.hosts.get(pod.node)
        if not host or not (running := host.runtime.running(pod.uid, container)):
            raise Failure(f"container {container} is not running")
        return host, running

    def _check_unused(self, name: str) -> None:
        if name in self._holders and self._holders[name].alive:
            raise Failure(f'process "{name}" is still running')

    def _hold(self, name: str, process: Process) -> None:
        self._holders[name] = process
        follow_holder(self._cluster, process)


def follow_holder(cluster: Cluster, process: Process) -> None:
    machine = Machine(cluster.actor, HOLDER, process.name)
    machine.fire("opened")
    process.exited.listeners.append(lambda: machine.fire("exited"))


def _failure(error: Failure | WouldBlock) -> Failure:
    if isinstance(error, Failure):
        return error
    return Failure(f"it would hang: the server of {error.filesystem.volume} does not answer")
