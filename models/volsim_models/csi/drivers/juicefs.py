"""JuiceFS's node plugin, as of 0.25.

It shows what it takes to model a driver of one's own, and uses only what a driver's file may.
"""

from contextlib import suppress

from volsim_models.backend.cloud import Store
from volsim_models.core.errors import Failure
from volsim_models.core.protocol import MINUTE, SECOND, Pause, Sleep, Spread, Steps
from volsim_models.csi.calls import Call
from volsim_models.csi.drivers.fuse import FuseService
from volsim_models.linux.files import patiently

RECOVERY_TICK = Spread(2 * SECOND, 0, 5 * SECOND, "timing")  # its loop runs every 5 s
CHECK_PERIOD, CHECK_TIMEOUT = 10 * MINUTE, SECOND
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
        yield from patiently(self.files.exists, point)  # it waits for the mount pod to be ready
        devices = {each.point: each.device for each in self.mount_table()}
        if target in devices:
            if devices[target] == devices.get(point):
                return
            yield from self.unmount(target, lazy=True)
        yield from super().node_publish_volume(call, store, point, target, read_only)

    def has_users(self, store: Store) -> bool:
        """JUmount counts targets, alive or dead, and leaves subPaths to the kubelet."""
        mounts = self.mount_table()
        return any(each.volume == store.name and each.point.endswith("/mount") for each in mounts)

    def unmount_all(self, path: str, lazy: bool = False) -> Steps[None]:
        """UmountTarget repeats `umount -l`, so it is never busy."""
        yield from super().unmount_all(path, lazy=True)

    def run(self) -> Steps[None]:
        """Checks the targets and subPaths of each mount pod, every ten minutes."""
        while True:
            yield Sleep(CHECK_PERIOD)
            for store in self.serving():
                own = self.own_point(store)
                mounts = (each for each in self.mount_table() if each.volume == store.name)
                yield from self.recover(
                    {each.point: own + each.root.rstrip("/") for each in mounts}
                )

    def recover(self, dead: dict[str, str]) -> Steps[None]:
        """recoverTarget, pod by pod. It takes a mount whose `stat` times out for a dead one."""
        yield Pause("recover", RECOVERY_TICK)
        by_pod: dict[str, list[str]] = {}
        for point in dead:
            if pod := self.pod_at(point):
                by_pod.setdefault(pod.uid, []).append(point)
        for points in self.in_map_order("recover", list(by_pod.values())):
            broken = []
            for point in points:
                if not (yield from self.answers_within(point, CHECK_TIMEOUT)):
                    broken.append(point)
            for point in broken:
                with suppress(Failure):
                    yield from self._recover_one(point, dead[point])

    def _recover_one(self, point: str, source: str) -> Steps[None]:
        """Binds over a mount. A dead layer stays, to carry the new mount into containers."""
        pod = self.pod_at(point)
        if pod and not pod.deleting and self.is_mounted(point):
            while sum(each.point == point for each in self.mount_table()) > MOST_DEAD_LAYERS:
                yield from self.unmount(point, lazy=True)
            yield from self.cover(point, source)
