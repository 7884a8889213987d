"""One driver's node plugin and registrar on one node, from a boot to the next."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from volsim_models.api.objects import DaemonSet, Node, Pod
from volsim_models.api.placement import matches_node
from volsim_models.api.server import ApiServer
from volsim_models.backend.cloud import Cloud
from volsim_models.controllers.workloads.daemon_sets import taint_against, target_node
from volsim_models.core.causes.base import Cause, Causes
from volsim_models.core.causes.components import DriverNotRegistered, NodePluginDown
from volsim_models.core.causes.plugins import DaemonInNodePlugin
from volsim_models.core.causes.registration import (
    NodeInfoFails,
    PluginLacksToleration,
    PluginNotInstalled,
    PluginPodNotRunning,
    PluginSelectsOtherNodes,
    PluginStarting,
    RegistrarDown,
    RegistrationNotRetried,
    Unregistered,
    WrongKubeletRoot,
    WrongRegistrationPath,
)
from volsim_models.core.errors import Failure
from volsim_models.core.protocol import MINUTE, SECOND, Actor, Purpose, Sleep, Steps
from volsim_models.core.releases import Change, Phrase, Release
from volsim_models.csi import plugin_pods
from volsim_models.csi.calls import Call, Handler, Journal, RpcError, Server
from volsim_models.csi.drivers.background import start_background_loop
from volsim_models.csi.drivers.fuse import FuseService
from volsim_models.csi.drivers.locks import lock_of
from volsim_models.csi.drivers.plain import NodeService, node_handler
from volsim_models.csi.endpoint import Endpoint, RegistrationSocket
from volsim_models.csi.requests import Code, Method, Request
from volsim_models.kubelet.runtime import RunningContainer, Runtime, RuntimePod
from volsim_models.kubelet.runtime_manager import FIRST_BACKOFF, LONGEST_BACKOFF
from volsim_models.world.components import ComponentName, OutageChange, Part

INFO_TIMEOUT = 2 * MINUTE


class Machine(NamedTuple):
    """What a node has for its plugins."""

    name: str
    kubelet_root: str
    actor: Actor
    release: Release
    api: ApiServer
    cloud: Cloud
    journal: Journal
    runtime: Runtime
    sockets_changed: Callable[[], None]


class _Registrar(NamedTuple):
    """The running container of a registrar."""

    pod: Pod
    container: RunningContainer
    folder: str
    daemon_set: str


class NodePlugin:
    """It runs unless it is stopped. If the input has its DaemonSet, it runs in that one's pod.

    A plugin whose container shares the kubelet's folders both ways works in the node's own mount
    namespace, which comes to the same. Any other works in that of its container.
    """

    def __init__(self, machine: Machine, service: NodeService, down_since: int | None) -> None:
        """It starts with `Part.DRIVER` stopped."""
        self._machine, self.service, self._driver = machine, service, service.spec
        is_built_in = machine.name in service.spec.built_into
        self._daemon_sets = () if is_built_in else service.spec.daemon_sets
        self.endpoint = Endpoint(service.spec, self.why_unregistered, down_since=down_since)
        self.confinement: Cause | None = None  # why the node does not see its mounts
        self._on_node = service.host
        self._stopped = {Part.DRIVER: down_since}  # and since when
        self._container: RunningContainer | None = None
        self._registrar: _Registrar | None = None
        self._failure: Causes = ()  # of the last registration
        self._restart_delay = 0
        self._is_restarting = False  # of a registrar that has no pod

    def stop(self, part: Part) -> None:
        """The driver is killed along with its registrar. The registrar alone gets SIGTERM."""
        self._stopped.setdefault(part, self._machine.actor.now)
        if part is Part.REGISTRAR:
            self._remove_socket()
        self._update()

    def start(self, part: Part) -> None:
        self._stopped.pop(part, None)
        self._update()

    def container_started(self, entry: RuntimePod, running: RunningContainer) -> None:
        """Takes the container up if it is the driver's or the registrar's."""
        pod, root = entry.pod, self._machine.kubelet_root
        owner = self._daemon_set_of(pod)
        if not (owner and (found := plugin_pods.registrar_of(pod.spec))):
            return
        if running.spec == plugin_pods.driver_of(pod.spec, root):
            self._container = running
            stages = self._driver.stage
            self.confinement = plugin_pods.why_confined(pod.spec, running.spec, root, stages)
            if self.confinement:
                running.processes.append(process := running.processes[0].spawn("driver"))
                self.service.run_as(process)
        if running.spec == found[0]:
            self._remove_socket()
            self._registrar = _Registrar(pod, running, found[1], owner.name)
        running.terminated.listeners.append(partial(self._container_ends, running, True))
        running.processes[0].exited.listeners.append(partial(self._container_ends, running, False))
        self._update()

    def _daemon_set_of(self, pod: Pod) -> DaemonSet | None:
        """Finds it among the driver's. A dumped pod may start before it has been adopted."""
        for key in self._daemon_sets:
            found = self._machine.api.find(DaemonSet, key)
            if found and pod.namespace == found.namespace:
                is_dumped = pod.has_dumped_owner and pod.name in found.dumped_pods
                if is_dumped or pod.owner == found.uid:
                    return found
        return None

    def _container_ends(self, running: RunningContainer, by_sigterm: bool) -> None:
        if self._registrar and running is self._registrar.container:
            self._registrar = None
            if by_sigterm:
                self._remove_socket()
        if running is self._container:
            self._container = None
            self.service.run_as(self._on_node)
        self._update()

    def _update(self) -> None:
        endpoint, has_pod = self.endpoint, bool(self._daemon_sets)
        serves = Part.DRIVER not in self._stopped and bool(self._container or not has_pod)
        if serves and not endpoint.server:
            self._start_server()
        elif endpoint.server and not serves:
            self._stop_server(endpoint.server)
        listens = serves and Part.REGISTRAR not in self._stopped and not self._is_restarting
        listens = listens and (self._is_watched() or not has_pod)
        if listens and not (endpoint.socket and (endpoint.socket.is_served or endpoint.registered)):
            endpoint.socket = RegistrationSocket(self._get_node_info, self._registration_failed)
        if endpoint.socket:
            endpoint.socket.is_served = listens
        if listens:
            self._machine.sockets_changed()

    def _is_watched(self) -> bool:
        """Says whether the registrar runs, and has the folder that the kubelet watches."""
        watched = self._machine.kubelet_root + plugin_pods.REGISTRY
        return self._registrar is not None and self._registrar.folder == watched

    def _remove_socket(self) -> None:
        if self.endpoint.socket:
            self.endpoint.socket = None
            self._machine.sockets_changed()

    def _start_server(self) -> None:
        machine = self._machine
        actor = machine.actor.spawn(f"driver/{machine.name}")
        handler = node_handler(self.service, machine.cloud)
        if self.confinement:
            handler = partial(self._serve_confined, handler, self.confinement)
        locks = partial(lock_of, machine.cloud.drivers)
        self.endpoint.server = Server(actor, machine.journal, handler, locks)
        start_background_loop(self.service, actor)
        if self.endpoint.down_since is not None:
            self._record_outage(is_down=False)

    def _serve_confined(self, handler: Handler, why: Cause, call: Call) -> Steps[None]:
        """Says so if a publish fails because staging has gone with an earlier container."""
        try:
            yield from handler(call)
        except Failure as error:
            staging = call.request.staging_target_path
            if call.method is Method.NODE_PUBLISH and staging:
                error.causes += () if self.service.is_mounted(staging) else (why,)
            elif call.method is Method.NODE_STAGE and not self.service.files.exists(staging):
                error.causes = error.causes or (why,)
            raise

    def _stop_server(self, server: Server) -> None:
        now, service = self._machine.actor.now, self.service
        self.endpoint.server, self.endpoint.down_since = None, now
        self._record_outage(is_down=True)
        server.stop()
        if isinstance(service, FuseService) and self._driver.daemons_in_plugin:
            for store in service.serving():
                service.kill_daemon(store, DaemonInNodePlugin().at(now))
        self.service = service.next_life()

    def _record_outage(self, is_down: bool) -> None:
        name = ComponentName(Part.DRIVER, self._machine.name)
        self._machine.actor.record(OutageChange(name, is_down))

    def _get_node_info(self) -> Steps[None]:
        machine, registrar = self._machine, self._registrar
        self._failure = ()
        if registrar and plugin_pods.has_wrong_path(registrar.pod.spec, registrar.container.spec):
            path = registrar.container.spec.registration_path
            refusal = f"dial unix {path}: connect: no such file or directory"
            text = machine.release.says(Phrase.DIAL_ERROR).format(refusal)
            raise RpcError(Code.UNAVAILABLE, text, WrongRegistrationPath(path))
        call = Call(Method.NODE_GET_INFO, self._driver.name, machine.name, "", Request(""))
        if injection := machine.journal.take_injection(call):
            purpose = Purpose.DEADLINE if injection.times is not None else Purpose.REPEAT
            yield Sleep(min(injection.delay, INFO_TIMEOUT), purpose)
            code, text = injection.code, injection.description
            if injection.delay >= INFO_TIMEOUT:
                code, text = Code.DEADLINE_EXCEEDED, "context deadline exceeded"
            if code is not Code.OK:
                raise RpcError(code, text, NodeInfoFails(code).at(machine.actor.now))

    def _registration_failed(self, error: Failure) -> None:
        """node-driver-registrar exits, and makes a new socket when it is started again."""
        machine, self._failure = self._machine, error.causes
        if self._driver.registers_once:
            if Change.REGISTRATION_RETRIED not in machine.release:
                self._failure = (
                    RegistrationNotRetried().at(machine.actor.now).after(error.causes),
                )
        elif registrar := self._registrar:
            machine.runtime.end(registrar.pod.uid, registrar.container.spec.name, 1, error.causes)
        elif not (self._is_restarting or self._daemon_sets):
            self._is_restarting = True
            self._update()
            machine.actor.after(self._restart_delay or SECOND, self._restart, Purpose.RETRY)
            self._restart_delay = min(2 * self._restart_delay or FIRST_BACKOFF, LONGEST_BACKOFF)

    def _restart(self) -> None:
        self._is_restarting = False
        self._update()

    def why_unregistered(self) -> Causes:
        """Says why the kubelet does not have the driver now."""
        node = self._machine.name
        if (since := self._stopped.get(Part.REGISTRAR)) is not None:
            why: Causes = (RegistrarDown(node).at(since),)
        elif self._failure and Part.DRIVER not in self._stopped:
            why = self._failure
        elif self.endpoint.restart and self.endpoint.server:
            why = self.endpoint.restart
        elif not self._daemon_sets:
            return (DriverNotRegistered(node).at(self.endpoint.down_since),)
        elif Part.DRIVER in self._stopped:
            why = (NodePluginDown(node).at(self._stopped[Part.DRIVER]),)
        else:
            why = (self._why_no_socket(),)
        return Unregistered(node, self._driver.name), *why

    def _why_no_socket(self) -> Cause:
        machine, api, registrar = self._machine, self._machine.api, self._registrar
        if registrar and not self._is_watched():
            return WrongKubeletRoot(registrar.daemon_set, registrar.folder, machine.kubelet_root)
        sets = [each for key in self._daemon_sets if (each := api.find(DaemonSet, key))]
        if not sets:
            key = self._daemon_sets[0]
            return PluginNotInstalled(*key).after(api.history.removal_of(DaemonSet, key))
        for pod in (pod for each in sets for pod in api.owned_by(each.uid)):
            if isinstance(pod, Pod) and target_node(pod) == machine.name and not pod.deleting:
                if not (registrar and self._container):
                    return PluginPodNotRunning(pod.uid)
                return PluginStarting(machine.name)
        node = api.find(Node, ("", machine.name)) or Node(name=machine.name)
        for each in sets:
            if matches_node(each.template.placement.node_terms, node.name, node.labels):
                if taint := taint_against(each, node):
                    return PluginLacksToleration(*each.key, node.name, taint.key)
                return PluginStarting(node.name)
        return PluginSelectsOtherNodes(sets[0].name, node.name)
