"""Unmount a subPath lazily, so that an open file cannot keep its pod from going."""

from volsim.model import Steps, Subpather

KUBERNETES = "1.34"
SCENARIOS = ["subpath-held-open"]


class LazyUnmount(Subpather):
    def clean_subpath(self, target: str) -> Steps[None]:
        if target in self.mounter.mount_points():
            yield from self.mounter.unmount(target, lazy=True)
        yield from super().clean_subpath(target)
