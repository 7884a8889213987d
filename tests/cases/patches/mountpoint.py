"""Mountpoint for S3 v2: one daemon pod at a private source mount, bound to each target."""

from volsim.model import SECOND, FuseService, Sleep

SOURCES = "/var/lib/kubelet/plugins/s3.csi.aws.com/mnt"


class Driver(FuseService):
    driver = "s3.csi.aws.com"

    def node_publish_volume(self, call, store, staging, target, read_only):
        source = f"{SOURCES}/mp-{store.name}"
        if not self.is_mounted(source):
            yield Sleep(3 * SECOND)  # while the Mountpoint pod is scheduled and started
            yield from self.node_stage_volume(call, store, source)
        yield from super().node_publish_volume(call, store, source, target, read_only)

    def run(self):
        """Unmounts each source that no target shows any longer."""
        while True:
            yield Sleep(10 * SECOND)
            mounts = self.mount_table()
            for source in (each for each in mounts if each.point.startswith(SOURCES)):
                if sum(each.device == source.device for each in mounts) == 1:
                    yield from self.unmount_all(source.point)
