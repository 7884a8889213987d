"""The node plugin of Mountpoint for Amazon S3, from version 2."""

from volsim_models.backend.cloud import Store
from volsim_models.core import layout
from volsim_models.core.protocol import Steps
from volsim_models.csi.calls import Call
from volsim_models.csi.drivers.fuse import FuseService


class MountpointService(FuseService):
    """Each daemon is a Mountpoint pod, whose mount is bound to the targets."""

    home = f"{layout.PLUGINS}/s3.csi.aws.com/mnt"

    def node_publish_volume(
        self, call: Call, store: Store, staging: str, target: str, read_only: bool
    ) -> Steps[None]:
        """verifyOrSetupMountTarget: a dead target or source is unmounted, and then mounted anew."""
        for path in (target, self.own_point(store)):
            if self.is_mounted(path) and (yield from self.is_corrupted(path)):
                yield from self.unmount(path)
        yield from super().node_publish_volume(call, store, staging, target, read_only)
