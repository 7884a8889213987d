"""One machine: its disk, and what runs on it."""

from collections.abc import Callable
from contextlib import suppress

from volsim_models.api.client import Link
from volsim_models.api.component import Component
from volsim_models.api.objects import Lease
from volsim_models.api.server import ApiServer
from volsim_models.api.specs import DriverSpec, HostPathSource, NodeSpec
from volsim_models.backend.cloud import Cloud, Store
from volsim_models.core import layout
from volsim_models.core.errors import Cause, Failure
from volsim_models.core.protocol import SECOND, Actor, Pause, Spread, Steps, Until
from volsim_models.core.releases import Change, Release
from volsim_models.csi.calls import Journal, Server
from volsim_models.csi.drivers.fuse import FuseService
from volsim_models.csi.drivers.juicefs import JuiceFsService
from volsim_models.csi.drivers.plain import NodeService
from volsim_models.csi.drivers.profiles import JUICEFS
from volsim_models.kubelet.kubelet import Kubelet
from volsim_models.kubelet.runtime import Runtime
from volsim_models.linux import files
from volsim_models.linux.inodes import DIRECTORY, Inode
from volsim_models.linux.kernel import Kernel
from volsim_models.volume.csi_plugin import Endpoint
from volsim_models.volume.local import HOST_PATH_KINDS

USUAL_DIRECTORIES = (
    *("dev", "etc", "proc", "run", "sys", "tmp", "usr", "lib/modules", "var/log/pods"),
    "var/lib/kubelet/plugins_registry",
)
USUAL_FILES = (
    HostPathSource("/run/containerd/containerd.sock", "Socket"),
    *(HostPathSource(f"/etc/{name}", "File") for name in ("localtime", "machine-id", "os-release")),
)
KUBELET_START = Spread(300, 300, 10 * SECOND)
KUBELET_START_WITH_PROBE = Spread(5 * SECOND, 5 * SECOND, 20 * SECOND)
DRIVER_START = Spread(600, 0, 30 * SECOND, "timing")  # after a boot: a little after the kubelet
LEASE_PERIOD = 10 * SECOND


class Host:
    def __init__(
        self,
        spec: NodeSpec,
        actor: Actor,
        release: Release,
        launch: Callable[[str, Link], Component],
        api: ApiServer,
        cloud: Cloud,
        journal: Journal,
    ) -> None:
        self.name, self._spec, self._actor, self._release = spec.name, spec, actor, release
        self._launch, self._api, self._cloud, self._journal = launch, api, cloud, journal
        self.kernel = Kernel(spec.name, Inode(), spec.root_filesystem)
        self.runtime = Runtime(actor.spawn(f"runtime/{self.name}"), self.kernel)
        self.link = Link()
        self.link.changed.listeners.append(self._write_lease)
        self.power_cuts: list[Callable[[str], None]] = []  # told the node's name
        self.kubelet: Kubelet | None = None
        self._starting: dict[str, Actor] = {}
        self._renewing_since: int | None = actor.now - SECOND
        self._furnish()
        self._boot()
        self.start_drivers()
        self._run_kubelet(fresh=False)

    def trouble(self) -> Cause | None:
        """Why nothing that needs its kubelet can happen."""
        about = "node", self.name
        if not self.kernel.running:
            return Cause(f"{self.name} is powered off", "node-off", about)
        if not self.link.up:
            return Cause(f"{self.name} cannot reach the API server", "node-partitioned", about)
        if not self.kubelet:
            return Cause(f"the kubelet on {self.name} is down", "kubelet-down", about)
        return None

    def check_power(self) -> None:
        if not self.kernel.running:
            raise Failure(f"{self.name} is powered off")

    def power_off(self) -> None:
        """Every process and mount goes. The root filesystem and the cloud's attachments stay."""
        if self.kernel.running:
            self.stop_kubelet()
            self.stop_drivers()
            self._daemons.stop()
            self.runtime.lose_power()
            self.kernel.halt()
            for observer in self.power_cuts:
                observer(self.name)

    def power_on(self) -> None:
        if not self.kernel.running:
            self.kernel.boot()
            self._boot()
            self.link.set(True)
            self.start_kubelet()
            self._start_later("driver", self._start_drivers_after_boot())

    def stop_kubelet(self) -> None:
        self._cancel_start("kubelet")
        if kubelet := self.kubelet:
            self.kubelet = None
            kubelet.stop()
            self._write_lease()
            for endpoint in self.endpoints.values():
                if endpoint.server:
                    endpoint.server.hang_up()

    def start_kubelet(self) -> None:
        self.check_power()
        if not (self.kubelet or "kubelet" in self._starting):
            self._start_later("kubelet", self._start_kubelet())

    def stop_drivers(self) -> None:
        self._cancel_start("driver")
        for endpoint in self.endpoints.values():
            if server := endpoint.server:
                endpoint.server = None
                server.stop()

    def start_drivers(self) -> None:
        self.check_power()
        for endpoint in self.endpoints.values():
            if not endpoint.server:
                actor = self._actor.spawn(f"driver/{self.name}")
                endpoint.server = Server(actor, self._journal, endpoint.service.spec.lock)
        if self.kubelet:
            self.kubelet.sockets_changed()

    def fuse_services(self) -> list[FuseService]:
        services = (endpoint.service for endpoint in self.endpoints.values())
        return [service for service in services if isinstance(service, FuseService)]

    def stop_fuse(self, store: Store) -> None:
        self._serving(store).kill_daemon(store)

    def start_fuse(self, store: Store) -> None:
        def restart(service: FuseService) -> Steps[None]:
            with suppress(Failure):
                yield from service.restart_daemon(store)

        self._daemons.start(store.name, restart(self._serving(store)))

    def _serving(self, store: Store) -> FuseService:
        self.check_power()
        for service in self.fuse_services():
            if service.has_served(store):
                return service
        raise Failure(f"no FUSE daemon has served {store.name} on {self.name}")

    def _boot(self) -> None:
        init = self.kernel.init
        init.set_propagation("/", "shared")  # as systemd does
        self._daemons, process = self._actor.spawn(f"fuse/{self.name}"), init.spawn("driver")
        self.endpoints = {
            name: Endpoint(
                self._release.patched(_service_of(driver), name)(driver, process, self._api)
            )
            for name, driver in self._cloud.drivers.items()
        }

    def _start_later(self, name: str, body: Steps[None]) -> None:
        self._starting[name] = self._actor.spawn(f"{name}/{self.name}")
        self._starting[name].start(self.name, body)

    def _cancel_start(self, name: str) -> None:
        if name in self._starting:
            self._starting.pop(name).stop()

    def _start_drivers_after_boot(self) -> Steps[None]:
        yield Pause("start", DRIVER_START)
        self.start_drivers()

    def _start_kubelet(self) -> Steps[None]:
        """Without the API server a kubelet changes nothing, so it counts as not started."""
        release = self._release
        probes = (
            Change.CREDENTIALS_PROBED in release and Change.CREDENTIALS_NOT_PROBED not in release
        )
        yield Pause("start", KUBELET_START_WITH_PROBE if probes else KUBELET_START)
        while not self.link.up:
            yield Until(self.link.changed)
        del self._starting["kubelet"]
        self._run_kubelet(fresh=True)

    def _run_kubelet(self, fresh: bool) -> None:
        component = self._launch(f"kubelet/{self.name}", self.link)
        self.kubelet = Kubelet(
            component, self._spec, self.runtime, self.endpoints, self._cloud, fresh
        )
        self._write_lease()

    def _write_lease(self) -> None:
        now, since = self._actor.now, self._renewing_since
        renewing = bool(self.kubelet and self.link.up)
        if renewing != (since is not None):
            self._renewing_since = now if renewing else None
            last = None if since is None else now - (now - since) % LEASE_PERIOD
            self._api.patch(Lease(name=self.name), last_renewed=last)

    def _furnish(self) -> None:
        init = self.kernel.init
        for path in (*USUAL_DIRECTORIES, layout.PODS, layout.PLUGINS):
            self.kernel.disk.make_folders(path)
        init.symlink("/run", "/var/run")
        for wanted in sorted((*self._spec.paths, *USUAL_FILES), key=lambda each: -len(each.path)):
            with suppress(Failure):  # it is there already
                files.mkdir_all(init, layout.parent(wanted.path.rstrip("/")))
                init.create(wanted.path, HOST_PATH_KINDS.get(wanted.type, DIRECTORY))


def _service_of(driver: DriverSpec) -> type[NodeService]:
    if driver.profile == JUICEFS:
        return JuiceFsService
    return FuseService if driver.kind == "fuse" else NodeService
