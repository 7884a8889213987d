"""Notes what one kernel sees of disks and filesystems, for `dmesg`."""

from volsim_models.backend.cloud import Cloud, Store
from volsim_models.core.causes.base import Causes
from volsim_models.linux.inodes import Filesystem, Health
from volsim_models.linux.kernel import Kernel

_HEALTH = {
    Health.OK: "its server answers again",
    Health.DEAD: "its FUSE daemon has gone",
    Health.STALE: "its file handles are stale",
    Health.SHUT_DOWN: "Log I/O Error. Shutting down filesystem",
    Health.HUNG: "its server does not answer",
}


class KernelLog:
    def __init__(self, kernel: Kernel, cloud: Cloud) -> None:
        self.lines: list[tuple[int, str]] = []
        self._kernel = kernel
        self._mounted: dict[Filesystem, Health] = {}
        kernel.mounts_changed.listeners.append(self._mounts_changed)
        cloud.observers.append(self._attachment_changed)

    def _add(self, text: str) -> None:
        self.lines.append((self._kernel.now(), text))

    def _mounts_changed(self) -> None:
        for filesystem in (mount.filesystem for mount in self._kernel.host.mounts):
            if filesystem.volume and filesystem not in self._mounted:
                self._mounted[filesystem] = Health.OK
                self._add(f"{_named(filesystem)}: mounted")
        for filesystem, health in list(self._mounted.items()):
            if not filesystem.mounts:
                del self._mounted[filesystem]
                self._add(f"{_named(filesystem)}: unmounted")
            elif filesystem.health is not health:
                self._mounted[filesystem] = filesystem.health
                self._add(f"{_named(filesystem)}: {_HEALTH[filesystem.health]}")

    def _attachment_changed(self, store: Store, node: str, attached: bool, why: Causes) -> None:
        if node != self._kernel.name or not store.needs_attachment:
            return
        if attached:
            self._add(f"disk {store.handle}: attached")
        elif store.live_on(self._kernel):
            self._add(f"disk {store.handle}: detached under its filesystem, whose I/O now fails")
        else:
            self._add(f"disk {store.handle}: detached")


def _named(filesystem: Filesystem) -> str:
    return f"{filesystem.type} on {filesystem.source}"
