"""A CSI driver that runs one FUSE daemon for each volume and node."""

from urllib.parse import quote

from attrs import define

from volsim_models.errors import Failure
from volsim_models.linux import files
from volsim_models.linux.inodes import Filesystem, Health
from volsim_models.linux.mounts import Origin
from volsim_models.linux.process import Process
from volsim_models.protocol import Steps
from volsim_models.specs import DriverSpec
from volsim_models.storage import commands
from volsim_models.storage.calls import Call
from volsim_models.storage.cloud import Store
from volsim_models.storage.driver import NodeService
from volsim_models.storage.layout import PODS


@define
class _Daemon:
    point: str
    origin: Origin
    filesystems: list[Filesystem]  # one for each of its lives


class FuseService(NodeService):
    """The daemons outlive the node plugin, as ones in pods of their own do."""

    def __init__(self, spec: DriverSpec, host: Process) -> None:
        super().__init__(spec, host)
        self._daemons: dict[Store, _Daemon] = {}

    def node_publish_volume(
        self, call: Call, store: Store, staging: str, target: str, read_only: bool
    ) -> Steps[None]:
        if not staging and not self.is_mounted(target):
            staging = _own_point(store)
            yield from self.node_stage_volume(call, store, staging)
        yield from super().node_publish_volume(call, store, staging, target, read_only)

    def node_unpublish_volume(self, call: Call, store: Store, target: str) -> Steps[None]:
        yield from super().node_unpublish_volume(call, store, target)
        mounts, point = self.host.namespace.mounts, _own_point(store)
        serving = {mount.filesystem for mount in mounts if mount.point == point}
        if sum(mount.filesystem in serving for mount in mounts) == 1:  # its last user has gone
            yield from self.unmount_all(point)

    def mount_store(self, store: Store, path: str, origin: Origin) -> None:
        if not self.is_mounted(path):
            filesystem = store.new_filesystem(self.host.kernel, "fuse", store.handle)
            self.host.mount(filesystem, path, origin)
            earlier = self._daemons[store].filesystems if store in self._daemons else []
            self._daemons[store] = _Daemon(path, origin, [*earlier, filesystem])

    def kill_daemon(self, store: Store) -> None:
        self._daemon(store).filesystems[-1].set_health(Health.DEAD)
        self.host.kernel.changed.fire()

    def restart_daemon(self, store: Store) -> Steps[None]:
        """Replace the dead mount. To recover, cover each dead target and subPath with the new."""
        daemon = self._daemon(store)
        yield from self.unmount_all(daemon.point, lazy=True)
        dead = {
            mount.point: mount.root.path()
            for mount in self.host.namespace.table()
            if mount.filesystem in daemon.filesystems and mount.point.startswith(f"{PODS}/")
        }
        files.mkdir_all(self.host, daemon.point)
        self.mount_store(store, daemon.point, daemon.origin)
        if self.spec.recover == "rebind":
            for point, root in dead.items():
                origin = Origin(f"bound over the dead {point} when the FUSE daemon restarted")
                yield from commands.bind(self.host, daemon.point + root, point, origin)

    def _daemon(self, store: Store) -> _Daemon:
        if store not in self._daemons:
            raise Failure(f"no FUSE daemon has served {store.name} on this node")
        return self._daemons[store]


def _own_point(store: Store) -> str:
    """Where a driver that does not stage keeps its one mount of a volume."""
    return f"/var/lib/fuse/{quote(store.handle, safe='')}"
