"""One machine: its disk, and what runs on it."""

from collections.abc import Callable, Hashable
from contextlib import suppress

from volsim_models.api.component import Component
from volsim_models.api.link import Link
from volsim_models.api.objects import Lease
from volsim_models.api.server import ApiServer
from volsim_models.api.specs import NodeSpec
from volsim_models.backend.cloud import Cloud, Store
from volsim_models.backend.node_view import NodeView
from volsim_models.core import layout
from volsim_models.core.causes.base import Cause, Causes
from volsim_models.core.causes.components import (
    JustBack,
    KubeletDown,
    KubeletRestarted,
    NodeOff,
    NodePartitioned,
    NodeRebooted,
)
from volsim_models.core.causes.kernel import LayerLeft, LostWithPower, Unmounted, UnmountedByHand
from volsim_models.core.errors import Failure
from volsim_models.core.notes import Notes, Tracking
from volsim_models.core.protocol import MINUTE, SECOND, Actor, Pause, Spread, Steps, Until
from volsim_models.core.releases import Change, Release
from volsim_models.core.topics import Topic
from volsim_models.csi.calls import Journal
from volsim_models.csi.drivers.fuse import FuseService
from volsim_models.csi.drivers.services import service_of
from volsim_models.kubelet.kubelet import Kubelet, NodeParts
from volsim_models.kubelet.runtime import RunningContainer, Runtime, RuntimePod
from volsim_models.legacy.kubelet import EarlyKubelet
from volsim_models.linux import files
from volsim_models.linux.inodes import DIRECTORY, FILE, SYMLINK, Inode, Kind
from volsim_models.linux.kernel import Audited, Kernel
from volsim_models.linux.mounts import Place
from volsim_models.linux.process import Process
from volsim_models.volume.local import HOST_PATH_KINDS
from volsim_models.volume.plugin import MountKey
from volsim_models.world.components import ComponentName, OutageChange, Part
from volsim_models.world.node_plugins import Machine, NodePlugin

USUAL_DIRECTORIES = (
    "dev",
    "etc",
    "proc",
    "run",
    "sys",
    "tmp",
    "usr",
    "lib/modules",
    "var/log/pods",
)
KUBELET_DIRECTORIES = ("plugins_registry", "pods", "plugins")
USUAL_FILES = {
    "/run/containerd/containerd.sock": Kind.SOCKET,
    **{f"/etc/{name}": FILE for name in ("localtime", "machine-id", "os-release")},
}
KUBELET_START = Spread(300, 300, 10 * SECOND)
KUBELET_START_WITH_PROBE = Spread(5 * SECOND, 5 * SECOND, 20 * SECOND)
DRIVER_START = Spread(600, 0, 30 * SECOND, "timing")  # after a boot: a little after the kubelet
LEASE_PERIOD = 10 * SECOND
# An outage that long explains why a kubelet is behind, for that long after its end.
LONG_OUTAGE, CATCHING_UP = 3 * MINUTE, 2 * MINUTE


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
        notes: Notes,
    ) -> None:
        self.name, self._spec, self._actor, self._release = spec.name, spec, actor, release
        self._launch, self._api, self._cloud, self._journal = launch, api, cloud, journal
        self._notes, self.kubelet_root = notes, spec.kubelet_root
        self.kernel = Kernel(spec.name, Inode(), spec.root_filesystem, lambda: actor.now)
        self.kernel.auditors.append(self._note_unmount)
        self.kernel.modules |= {"nfs"} if spec.has_nfs_module else set()
        self.tracking: Tracking[MountKey] = Tracking(self.kernel.now)
        self.kernel.missing_helpers.update(spec.missing_mount_helpers)
        # For explanations: when each of these last happened.
        self._powered_off_at: int | None = None
        self._partitioned_at: int | None = None
        self._kubelet_stop: Causes = ()
        self._last_long_outage: tuple[int, Cause] | None = None  # and when it ended
        self.runtime = Runtime(actor.spawn(f"runtime/{self.name}"), self.kernel)
        if any(driver.daemon_sets for driver in cloud.drivers.values()):
            self.runtime.observers.append(self._container_started)
        self.link = Link()
        self.link.changed.listeners.append(self._link_changed)
        self.power_cuts: list[Callable[[str], None]] = []  # told the node's name
        self.kubelet: Kubelet | None = None
        self._starting: dict[str, Actor] = {}
        self._renewing_since: int | None = actor.now - SECOND
        self._lay_out_disk()
        self._boot()
        self.start_drivers()
        self._run_kubelet()

    def trouble(self) -> Cause | None:
        """Why nothing that needs its kubelet can happen."""
        if not self.kernel.running:
            return NodeOff(self.name).at(self._powered_off_at)
        if not self.link.up:
            return NodePartitioned(self.name).at(self._partitioned_at)
        if not self.kubelet:
            return KubeletDown(self.name).at(self._kubelet_stop[0].time)
        return None

    def why_behind(self) -> Causes:
        """Gives the long outage that has just ended, if there was one."""
        if not self._last_long_outage:
            return ()
        ended, outage = self._last_long_outage
        is_recent = self._actor.now - ended <= CATCHING_UP
        return (JustBack(self.name).at(ended), outage) if is_recent else ()

    def digest(self) -> Hashable:
        """What counts as a change here, for telling when a run has come to rest."""
        return (
            self.kernel.digest(),
            self.runtime.digest(),
            self.kubelet and self.kubelet.digest(),
            self.link.up,
            *(
                (endpoint.server is None, endpoint.registered)
                for endpoint in self.endpoints.values()
            ),
        )

    def check_power(self) -> None:
        if not self.kernel.running:
            raise Failure(f"{self.name} is powered off")

    def power_off(self) -> None:
        """Every process and mount goes. The root filesystem and the cloud's attachments stay."""
        if self.kernel.running:
            self._powered_off_at = self._actor.now
            self._record_outage(Part.NODE, is_down=True)
            self._stop_kubelet(NodeRebooted(self.name))
            self.stop_drivers()
            for point in self.kernel.host.points:
                self._notes.write(
                    Topic.NOT_MOUNTED, self.name, point, LostWithPower(point, self.name)
                )
            self._daemons.stop()
            self.runtime.lose_power()
            self.kernel.halt()
            for observer in self.power_cuts:
                observer(self.name)

    def power_on(self) -> None:
        if not self.kernel.running:
            self._record_outage(Part.NODE, is_down=False)
            self.kernel.boot()
            self._boot()
            self.link.set(True)
            self.start_kubelet()
            self._start_later("driver", self._start_drivers_after_boot())

    def stop_kubelet(self) -> None:
        self._stop_kubelet(KubeletRestarted(self.name))

    def _stop_kubelet(self, why: Cause) -> None:
        self._cancel_start("kubelet")
        if kubelet := self.kubelet:
            why = why.at(self._actor.now)
            self.kubelet, self._kubelet_stop = None, (why,)
            self._record_outage(Part.KUBELET, is_down=True)
            kubelet.stop(why)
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
        for plugin in self.plugins.values():
            plugin.stop(Part.DRIVER)
        self.driver_disturbed()

    def driver_disturbed(self) -> None:
        if self.kubelet:
            self.kubelet.driver_disturbed()

    def start_drivers(self) -> None:
        self.check_power()
        for plugin in self.plugins.values():
            plugin.start(Part.DRIVER)

    def set_registrars(self, is_down: bool) -> None:
        self.check_power()
        self._record_outage(Part.REGISTRAR, is_down)
        for plugin in self.plugins.values():
            (plugin.stop if is_down else plugin.start)(Part.REGISTRAR)

    def fuse_services(self) -> list[FuseService]:
        services = (each.service for each in self.plugins.values())
        return [each for each in services if isinstance(each, FuseService)]

    def stop_fuse(self, store: Store) -> None:
        self._serving(store).kill_daemon(store)
        self.driver_disturbed()

    def start_fuse(self, store: Store) -> None:
        def restart(service: FuseService) -> Steps[None]:
            with suppress(Failure):
                yield from service.restart_daemon(store)
            self.driver_disturbed()

        self._daemons.start(store.name, restart(self._serving(store)))

    def _serving(self, store: Store) -> FuseService:
        self.check_power()
        for service in self.fuse_services():
            if service.has_served(store):
                return service
        raise Failure(f"no FUSE daemon has served {store.name} on {self.name}")

    def _boot(self) -> None:
        init = self.kernel.init
        if self._spec.root_is_shared:
            init.set_propagation("/", "shared")
        self._daemons, process = self._actor.spawn(f"fuse/{self.name}"), init.spawn("driver")
        machine = Machine(
            self.name,
            self.kubelet_root,
            self._actor,
            self._release,
            self._api,
            self._cloud,
            self._journal,
            self.runtime,
            self._sockets_changed,
        )
        self.plugins: dict[str, NodePlugin] = {}
        for name, driver in self._cloud.drivers.items():
            service = self._release.patched(service_of(driver), name)(
                driver, process, self._api, self._daemons
            )
            self.plugins[name] = NodePlugin(machine, service, self._powered_off_at)
        self.endpoints = {name: each.endpoint for name, each in self.plugins.items()}

    def _sockets_changed(self) -> None:
        if self.kubelet:
            self.kubelet.sockets_changed()

    def _container_started(self, entry: RuntimePod, running: RunningContainer) -> None:
        for plugin in self.plugins.values():
            plugin.container_started(entry, running)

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
        (stop,) = self._kubelet_stop
        outage = NodeOff if isinstance(stop, NodeRebooted) else KubeletDown
        self._note_end_of(outage(self.name).at(stop.time))
        self._record_outage(Part.KUBELET, is_down=False)
        self._run_kubelet()

    def _run_kubelet(self) -> None:
        component = self._launch(f"kubelet/{self.name}", self.link)
        storage = NodeView(self._cloud, self.kernel)
        parts = NodeParts(self._spec, self.runtime, self.endpoints, storage, self.tracking)
        if Change.VOLUME_MANAGER in self._release:
            self.kubelet = Kubelet(component, parts, self._kubelet_stop)
        else:
            self.kubelet = EarlyKubelet(component, parts, self._kubelet_stop, self._cloud)
        self._write_lease()

    def _note_unmount(self, action: Audited, process: Process, place: Place) -> None:
        if action == "umount" and place.mount.namespace is self.kernel.host:
            top = place.mount.point
            why = UnmountedByHand(top) if process.is_by_hand else Unmounted(process.name, top)
            for mount in place.mount.tree():
                self._notes.write(Topic.NOT_MOUNTED, self.name, mount.point, why)
            left = [LayerLeft(top)] if self.kernel.host.points[top] > 1 else []
            self._notes.write(Topic.STILL_MOUNTED, self.name, top, *left)

    def _record_outage(self, part: Part, is_down: bool) -> None:
        self._actor.record(OutageChange(ComponentName(part, self.name), is_down))

    def _link_changed(self) -> None:
        self._record_outage(Part.NETWORK, is_down=not self.link.up)
        if self.link.up:
            self._note_end_of(NodePartitioned(self.name).at(self._partitioned_at))
        else:
            self._partitioned_at = self._actor.now
        self._write_lease()

    def _note_end_of(self, outage: Cause) -> None:
        now = self._actor.now
        if outage.time is not None and now - outage.time >= LONG_OUTAGE:
            self._last_long_outage = now, outage

    def _write_lease(self) -> None:
        now, since = self._actor.now, self._renewing_since
        renewing = bool(self.kubelet and self.link.up)
        if renewing != (since is not None):
            self._renewing_since = now if renewing else None
            last = None if since is None else now - (now - since) % LEASE_PERIOD
            self._api.patch(Lease(name=self.name), last_renewed=last)

    def _lay_out_disk(self) -> None:
        """Makes the paths that the node's spec lists, and those that every node has."""
        init, disk = self.kernel.init, self.kernel.disk
        kubelets = (f"{self.kubelet_root}/{each}" for each in KUBELET_DIRECTORIES)
        for path in (*USUAL_DIRECTORIES, *kubelets):
            disk.make_folders(path)
        Inode(SYMLINK, disk.entries["var"], "run", "/run")
        for wanted in sorted(self._spec.paths, key=lambda each: -len(each.path)):
            with suppress(Failure):  # it is there already
                files.mkdir_all(init, layout.parent(wanted.path.rstrip("/")))
                init.create(wanted.path, HOST_PATH_KINDS.get(wanted.type, DIRECTORY))
        for path, kind in USUAL_FILES.items():
            parent, _, name = path.rpartition("/")
            folder = disk.make_folders(parent)
            if folder.kind is DIRECTORY and name not in folder.entries:
                Inode(kind, folder, name)
