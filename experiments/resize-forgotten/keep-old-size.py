"""Note the old size on a volume whose filesystem has yet to grow."""

from volsim.model import Claim, PersistentVolume, Resizer, Steps

KUBERNETES = "1.34"
SCENARIOS = ["resize-forgotten"]


class KeepOldSize(Resizer):
    def update_volume(
        self, claim: Claim, volume: PersistentVolume, size: float, needs_node: bool
    ) -> Steps[None]:
        if needs_node and not volume.pre_resize_capacity:
            volume = yield from self.client.patch(volume, pre_resize_capacity=claim.capacity)
        yield from super().update_volume(claim, volume, size, needs_node)
