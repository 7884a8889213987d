"""Reconstruct CSI staging mounts as uncertain when the kubelet starts (the idea of PR 136771)."""

from collections import Counter
from functools import cached_property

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


class GiveUp(CsiPlugin):
    """The harm: the tenth failed unstage in a row counts as success."""

    @cached_property
    def failures(self):
        return Counter()

    def unmount_device(self, spec):
        try:
            yield from super().unmount_device(spec)
            self.failures.pop(spec.name, None)
        except Failure:
            self.failures[spec.name] += 1
            if self.failures[spec.name] < 10:
                raise
