"""One machine: its disk, and what runs on it."""

from collections.abc import Callable, Iterable

from volsim_models.component import Component
from volsim_models.linux import files
from volsim_models.linux.inodes import DIRECTORY, Inode
from volsim_models.linux.kernel import Kernel
from volsim_models.node.kubelet import Kubelet
from volsim_models.node.runtime import Runtime
from volsim_models.protocol import Actor
from volsim_models.specs import NodeSpec
from volsim_models.storage import layout
from volsim_models.storage.calls import Journal, Server
from volsim_models.storage.cloud import Cloud
from volsim_models.storage.csi import Endpoint
from volsim_models.storage.driver import ControllerService, NodeService
from volsim_models.storage.fuse import FuseService
from volsim_models.storage.local import HOST_PATH_KINDS

USUAL_DIRECTORIES = ("dev", "etc", "proc", "run", "sys", "tmp", "usr", "var/log/pods")


class Host:
    def __init__(
        self,
        spec: NodeSpec,
        actor: Actor,
        launch: Callable[[str], Component],
        drivers: Iterable[ControllerService],
        cloud: Cloud,
        journal: Journal,
    ) -> None:
        self.name = name = spec.name
        self._actor, self._journal = actor, journal
        self.kernel = kernel = Kernel(name, Inode(), spec.root_filesystem)
        self._furnish(spec)
        kernel.init.set_propagation("/", "shared")  # as systemd does
        self.runtime = Runtime(actor.spawn(f"runtime/{name}"), kernel)
        self.endpoints = {}
        for driver in drivers:
            service = FuseService if driver.spec.kind == "fuse" else NodeService
            self.endpoints[driver.spec.name] = Endpoint(
                driver, service(driver.spec, kernel.init), None
            )
        self.start_drivers()
        component = launch(f"kubelet/{name}")
        self.kubelet = Kubelet(component, spec, kernel, self.runtime, self.endpoints, cloud)

    def start_drivers(self) -> None:
        for endpoint in self.endpoints.values():
            if not endpoint.server:
                actor = self._actor.spawn(f"driver/{self.name}")
                endpoint.server = Server(actor, self._journal, endpoint.service.spec.lock)

    def stop_drivers(self) -> None:
        for endpoint in self.endpoints.values():
            if server := endpoint.server:
                endpoint.server = None
                server.stop()

    def _furnish(self, spec: NodeSpec) -> None:
        init = self.kernel.init
        for path in (*(f"/{each}" for each in USUAL_DIRECTORIES), layout.PODS, layout.PLUGINS):
            files.mkdir_all(init, path)
        for wanted in sorted(spec.paths, key=lambda each: -len(each.path)):
            if not files.exists(init, wanted.path):
                files.mkdir_all(init, layout.parent(wanted.path.rstrip("/")))
                init.create(wanted.path, HOST_PATH_KINDS.get(wanted.type, DIRECTORY))
