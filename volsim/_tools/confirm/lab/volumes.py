"""What the driver's four node calls do to the mount table. All are idempotent."""

import os
import time
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import quote

from volsim._tools.confirm.lab import cloud, fuse, mounts
from volsim._tools.confirm.lab.calls import CallError
from volsim_models.api.specs import DriverSpec
from volsim_models.core.protocol import SECOND


@dataclass(frozen=True)
class Volumes:
    driver: DriverSpec
    node: str

    def stage(self, volume: str, path: str) -> None:
        inline = volume.startswith("csi-")
        if mounts.is_mounted(path):
            return
        if self.driver.attach and not inline and self.node not in cloud.attached_nodes(volume):
            raise CallError("NotFound", f"{volume} is not attached to {self.node}")
        os.makedirs(path, exist_ok=True)
        if self.driver.kind == "fuse":
            fuse.start(volume, path)
        else:
            mounts.bind(cloud.data(volume), path)
        time.sleep(self.driver.stage_time / SECOND)

    def unstage(self, path: str) -> None:
        mounts.unmount_all(path)

    def publish(self, volume: str, staging: str, target: str, readonly: bool) -> None:
        if mounts.is_mounted(target):
            return
        if not staging:
            if self.driver.kind != "fuse":
                self.stage(volume, target)
                return
            staging = _fuse_point(volume)
            self.stage(volume, staging)
        if self.driver.checks_staging and not mounts.is_mounted(staging):
            raise CallError("FailedPrecondition", f"{volume} is not staged")
        os.makedirs(target, exist_ok=True)
        mounts.bind(staging, target, readonly)

    def unpublish(self, volume: str, target: str) -> None:
        mounts.unmount_all(target)
        with suppress(FileNotFoundError):
            os.rmdir(target)
        table, point = mounts.table(), _fuse_point(volume)
        devices = {mount.device for mount in table if mount.point == point}
        if sum(mount.device in devices for mount in table) == 1:  # the daemon's last user has gone
            mounts.unmount_all(point)


def _fuse_point(volume: str) -> str:
    """Where a FUSE driver that does not stage keeps its one mount of a volume."""
    return f"/var/lib/fuse/{quote(volume, safe='')}"
