"""Longhorn's node plugin."""

from volsim_models.backend.cloud import Store
from volsim_models.core.errors import Failure
from volsim_models.core.protocol import Steps
from volsim_models.csi.calls import Call
from volsim_models.csi.drivers.plain import NodeService
from volsim_models.linux import commands


class LonghornService(NodeService):
    """It replaces a corrupted staging mount, and is never kept from unmounting."""

    def node_stage_volume(self, call: Call, store: Store, path: str) -> Steps[None]:
        """ensureMountPoint, and then the mount. A share is mounted with the host's own helper."""
        if not (store.is_disk or self.is_mounted(path)):
            commands.check_helper(self.host, "nfs", path)
        if self.is_mounted(path) and (yield from self.is_corrupted(path)):
            yield from self.unmount_all(path)
        yield from super().node_stage_volume(call, store, path)

    def unmount_all(self, path: str, lazy: bool = False) -> Steps[None]:
        """Falls back on `umount -l` after any failure."""
        try:
            yield from super().unmount_all(path, lazy)
        except Failure:
            yield from super().unmount_all(path, lazy=True)
