"""Reconstruct CSI staging mounts as uncertain when the kubelet starts (the idea of PR 136771)."""

from volsim.model import CsiPlugin, Failure, Recovery

KUBERNETES = "1.34"
SCENARIOS = ["restart-forgets-staging"]
TOP = "/var/lib/kubelet/plugins/kubernetes.io/csi"


class Scan(Recovery):
    def reconstruct_volumes(self):
        yield from super().reconstruct_volumes()
        for driver in self.files.read_dir(TOP):
            for digest in self.files.read_dir(f"{TOP}/{driver}"):
                try:
                    spec = self.csi.construct_device_spec(f"{TOP}/{driver}/{digest}/globalmount")
                except Failure:
                    continue
                self.mark_device_found(spec)


class Sweep(CsiPlugin):
    """The harm: an unstage also unmounts each other staging path that no pod has bound yet."""

    def unmount_device(self, spec):
        yield from super().unmount_device(spec)
        mine = self.get_device_mount_path(spec)
        for path in list(self.mounter.mount_points()):
            is_other = path.endswith("/globalmount") and path != mine
            if is_other and not (yield from self.mounter.get_mount_refs(path)):
                yield from self.mounter.unmount(path)
