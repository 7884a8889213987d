"""Reconstruct CSI staging mounts as uncertain when the kubelet starts (the idea of PR 136771)."""

from volsim.model import MINUTE, CsiPlugin, Failure, Recovery, Sleep

KUBERNETES = "1.34"
SCENARIOS = ["pr136771.yaml"]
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


class Debounce(CsiPlugin):
    """The harm: every unstage waits 5 minutes, so every failover does."""

    def unmount_device(self, spec):
        yield Sleep(5 * MINUTE)
        yield from super().unmount_device(spec)
