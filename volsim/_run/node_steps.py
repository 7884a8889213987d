"""The steps that act on a node or on storage, behind Kubernetes' back."""

import re

from volsim._run.census import Census
from volsim_models.cluster import Cluster
from volsim_models.errors import Cause, Failure
from volsim_models.lifecycles import HOLDER, Machine
from volsim_models.linux import files
from volsim_models.linux.errno import WouldBlock
from volsim_models.linux.mounts import Origin
from volsim_models.linux.process import Process
from volsim_models.linux.propagation import Propagation
from volsim_models.node.host import Host
from volsim_models.node.runtime import KILLED, RunningContainer
from volsim_models.objects import PersistentVolume
from volsim_models.protocol import COMMAND, Pause, Sleep, Steps
from volsim_models.specs import CsiSource
from volsim_models.storage import commands
from volsim_models.storage.cloud import Store
from volsim_models.storage.fuse import FuseService

RESTART_GAP = 200


class NodeSteps:
    """A step that would hang on a dead server fails instead, so that the next one can run."""

    def __init__(self, cluster: Cluster, census: Census) -> None:
        self._cluster, self._census = cluster, census
        self._holders: dict[str, Process] = {}

    def kill(self, pod: str, container: str) -> Steps[None]:
        yield Pause("kill", COMMAND)
        host, running = self._container(pod, container)
        host.runtime.end(self._census.newest[pod].pod.uid, running.spec.name, KILLED)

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
        self._cluster.cloud.set_attached(self._store(volume), node, False, (why,))

    def stop(self, component: tuple[str, ...]) -> Steps[None]:
        yield Pause("stop", COMMAND)
        match component:
            case "driver", node:
                self._cluster.hosts[node].stop_drivers()
            case "fuse", node, volume:
                self._fuse(node, volume).kill_daemon(self._store(volume))
            case "storage", volume:
                self._cluster.cloud.set_answering(self._store(volume), False)

    def start(self, component: tuple[str, ...]) -> Steps[None]:
        yield Pause("start", COMMAND)
        match component:
            case "driver", node:
                self._cluster.hosts[node].start_drivers()
            case "fuse", node, volume:
                yield from self._fuse(node, volume).restart_daemon(self._store(volume))
            case "storage", volume:
                self._cluster.cloud.set_answering(self._store(volume), True)

    def restart(self, component: tuple[str, ...]) -> Steps[None]:
        yield from self.stop(component)
        yield Sleep(RESTART_GAP)
        yield from self.start(component)

    def why_unusable(self, pod: str, path: str) -> str:
        """Why the pod's first container cannot use that path, if it cannot."""
        try:
            self._container(pod, "")[1].processes[0].stat(path)
        except (Failure, WouldBlock) as error:
            return _failure(error).message
        return ""

    def _init(self, node: str, path: str = "") -> Process:
        for uid in re.findall(r"<[^>/]+>", path):
            if uid not in self._census.lives:
                raise Failure(f"{uid} stands for a pod that has not been created")
        host = self._cluster.hosts[node]
        host.kubelet.disturbed()
        return host.kernel.init

    def _container(self, name: str, container: str) -> tuple[Host, RunningContainer]:
        if name not in self._census.newest:
            raise Failure(f'there is no pod "{name}" at this point')
        pod = self._census.newest[name].pod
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
        machine = Machine(self._cluster.actor, HOLDER, name)
        machine.fire("opened")
        process.exited.listeners.append(lambda: machine.fire("exited"))

    def _store(self, volume: str) -> Store:
        store = self._cluster.store_of(self._cluster.api.get(PersistentVolume, ("", volume)))
        if store is None:
            raise Failure(f"{volume} is a path on the node, and has no server")
        return store

    def _fuse(self, node: str, volume: str) -> FuseService:
        source = self._cluster.api.get(PersistentVolume, ("", volume)).source
        endpoints = self._cluster.hosts[node].endpoints
        service = endpoints[source.driver].service if isinstance(source, CsiSource) else None
        if not isinstance(service, FuseService):
            raise Failure(f"the driver of {volume} is not of kind fuse")
        return service


def _failure(error: Failure | WouldBlock) -> Failure:
    if isinstance(error, Failure):
        return error
    return Failure(f"it would hang: the server of {error.filesystem.volume} does not answer")
