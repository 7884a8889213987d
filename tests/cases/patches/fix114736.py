"""UnmountWithForce ignores "not mounted"."""

from volsim.model import Failure, Mounter

KUBERNETES = "1.26.0"
SCENARIOS = ["pr114736.yaml"]


class Fix(Mounter):
    def unmount(self, path, force_after=None, lazy=False):
        try:
            yield from super().unmount(path, force_after, lazy)
        except Failure as error:
            if "not mounted" not in error.message:
                raise
