"""A CSI driver that runs one FUSE daemon for each volume and node."""

from typing import Self
from urllib.parse import quote

from attrs import define

from volsim_models.api.server import ApiServer
from volsim_models.api.specs import DriverSpec
from volsim_models.backend.cloud import Store
from volsim_models.core import layout
from volsim_models.core.causes.base import Cause
from volsim_models.core.causes.kernel import SlowStorage
from volsim_models.core.causes.origins import (
    Origin,
    ReboundAfterTimeout,
    ReboundByFuse,
    RemountedByFuse,
)
from volsim_models.core.extension import helper, overridable
from volsim_models.core.protocol import Actor, Steps
from volsim_models.csi.calls import Call
from volsim_models.csi.drivers.plain import NodeService
from volsim_models.linux import commands, files
from volsim_models.linux.inodes import Filesystem, Health
from volsim_models.linux.process import Process


@define
class _Daemon:
    point: str
    origin: Origin
    filesystems: list[Filesystem]  # one for each of its lives


class FuseService(NodeService):
    """A FUSE driver's node plugin. Its daemons outlive it, as ones in pods of their own do."""

    home = "/var/lib/fuse"  # where it keeps its one mount of each volume, if it does not stage

    def __init__(self, spec: DriverSpec, host: Process, api: ApiServer, actor: Actor) -> None:
        super().__init__(spec, host, api, actor)
        self._daemons: dict[Store, _Daemon] = {}

    def next_life(self) -> Self:
        service = super().next_life()
        service._daemons = self._daemons
        return service

    def node_publish_volume(
        self, call: Call, store: Store, staging: str, target: str, read_only: bool
    ) -> Steps[None]:
        if not staging and not self.is_mounted(target):
            staging = self.own_point(store)
            yield from self.node_stage_volume(call, store, staging)
        yield from super().node_publish_volume(call, store, staging, target, read_only)

    def node_unpublish_volume(self, call: Call, store: Store, target: str) -> Steps[None]:
        yield from super().node_unpublish_volume(call, store, target)
        if not self.has_users(store):
            yield from self.unmount_all(self.own_point(store))

    @helper
    def own_point(self, store: Store) -> str:
        """Gives the path of the plugin's own mount of a volume, if it does not stage."""
        return f"{self.home}/{quote(store.handle, safe='')}"

    @overridable("JUmount")
    def has_users(self, store: Store) -> bool:
        """Says whether anything but its own mount shows the daemon's filesystem."""
        mounts, point = self.host.namespace.mounts, self.own_point(store)
        serving = {mount.filesystem for mount in mounts if mount.point == point}
        return sum(mount.filesystem in serving for mount in mounts) != 1

    def mount_store(self, store: Store, path: str, origin: Origin) -> None:
        filesystem = store.new_filesystem(self.host.kernel, "fuse", store.handle)
        self.host.mount(filesystem, path, origin)
        earlier = self._daemons[store].filesystems if store in self._daemons else []
        self._daemons[store] = _Daemon(path, origin, [*earlier, filesystem])

    def has_served(self, store: Store) -> bool:
        return store in self._daemons

    @helper
    def serving(self) -> list[Store]:
        """Gives the volumes whose daemons run."""
        lives = ((store, daemon.filesystems[-1]) for store, daemon in self._daemons.items())
        return [store for store, last in lives if last.mounts and last.health is not Health.DEAD]

    def kill_daemon(self, store: Store, *why: Cause) -> None:
        self._daemons[store].filesystems[-1].set_health(Health.DEAD, self.host.kernel.now(), *why)
        self.host.kernel.mounts_changed.fire()

    def restart_daemon(self, store: Store) -> Steps[None]:
        """Replace the dead mount, then recover what was bound from it."""
        daemon = self._daemons[store]
        origin = daemon.origin
        if not self.is_mounted(daemon.point):
            deaths = (each.trouble for each in reversed(daemon.filesystems) if each.trouble)
            origin = RemountedByFuse().after(next(deaths, None))
        yield from self.unmount_all(daemon.point, lazy=True)
        dead = {
            mount.point: daemon.point + mount.root.path()
            for mount in self.host.namespace.table()
            if mount.filesystem in daemon.filesystems and layout.pod_of(mount.point)
        }
        if self.is_mounted(daemon.point):  # a call has started another meanwhile
            return
        files.mkdir_all(self.host, daemon.point)
        self.mount_store(store, daemon.point, origin)
        if self.spec.recover == "rebind":
            yield from self.recover(dead)

    @overridable("recoverTarget")
    def recover(self, dead: dict[str, str]) -> Steps[None]:
        """`dead` has each target and subPath, and the same folder in the new mount."""
        for point, source in dead.items():
            yield from self.cover(point, source)

    @overridable("recoverMount")
    def cover(self, point: str, source: str) -> Steps[None]:
        """Binds the new daemon's folder `source` over one mount that is taken for dead."""
        origin: Origin = ReboundByFuse()
        for store, daemon in self._daemons.items():
            live = daemon.filesystems[-1]
            if live.latency and any(each.point == point for each in live.mounts):
                slow = SlowStorage(store.name).at(store.medium.slow_since)
                origin = ReboundAfterTimeout().after(slow)
        yield from commands.bind(self.host, source, point, origin)
