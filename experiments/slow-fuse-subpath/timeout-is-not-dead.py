"""Bind over a mount only if it answers that its daemon has gone, and not if it is merely slow."""

from volsim.model import JuiceFsService, Steps

KUBERNETES = "1.20"
SCENARIOS = ["slow-fuse-subpath"]


class TimeoutIsNotDead(JuiceFsService):
    def cover(self, point: str, source: str) -> Steps[None]:
        if (yield from self.is_corrupted(point)):
            yield from super().cover(point, source)
