"""JuiceFS's node plugin, as of 0.25. It shows what it takes to model a driver of one's own:
subclass the nearest service, and override what the driver does differently.
"""

from contextlib import suppress

from volsim_models.api.objects import Pod
from volsim_models.backend.cloud import Store
from volsim_models.core import layout
from volsim_models.core.errors import Failure
from volsim_models.core.protocol import SECOND, Pause, Spread, Steps
from volsim_models.csi.calls import Call
from volsim_models.csi.drivers.fuse import FuseService
from volsim_models.linux import commands
from volsim_models.linux.files import patiently

RECOVERY_TICK = Spread(2 * SECOND, 0, 5 * SECOND, "timing")  # its loop runs every 5 s
MOST_DEAD_LAYERS = 4


class JuiceFsService(FuseService):
    """JuiceFS's node plugin. Each daemon is a mount pod, which its targets keep alive."""

    home = "/var/lib/juicefs/volume"

    def node_publish_volume(
        self, call: Call, store: Store, staging: str, target: str, read_only: bool
    ) -> Steps[None]:
        """JMount, then BindTarget: a target on another device is first unmounted, lazily."""
        point = self.own_point(store)
        yield from self.node_stage_volume(call, store, point)
        yield from patiently(self.host.stat, point)  # it waits for the mount pod to be ready
        if self.is_mounted(target):
            if (
                self.host.resolve(target).mount.filesystem
                is self.host.resolve(point).mount.filesystem
            ):
                return
            yield from commands.umount(self.host, target, lazy=True)
        yield from super().node_publish_volume(call, store, point, target, read_only)

    def has_users(self, store: Store) -> bool:
        """JUmount counts targets, alive or dead, and leaves subPaths to the kubelet."""
        mounts = self.host.namespace.mounts
        return any(m.filesystem.root is store.root and m.point.endswith("/mount") for m in mounts)

    def unmount_all(self, path: str, lazy: bool = False) -> Steps[None]:
        """UmountTarget repeats `umount -l`, so it is never busy."""
        yield from super().unmount_all(path, lazy=True)

    def recover(self, dead: dict[str, str]) -> Steps[None]:
        """recoverTarget. One dead layer stays, to carry the new mount into containers."""
        yield Pause("recover", RECOVERY_TICK)
        for point, source in dead.items():
            pod = self.api.by_uid.get(layout.pod_of(point))
            if isinstance(pod, Pod) and not pod.deleting and self.is_mounted(point):
                with suppress(Failure):
                    while self.host.namespace.points.get(point, 0) > MOST_DEAD_LAYERS:
                        yield from commands.umount(self.host, point, lazy=True)
                    yield from self.cover(point, source)
