"""Force an unmount that has hung for a minute, so that the call ends and frees its lock."""

from volsim.model import MINUTE, Call, NodeService, Steps, Store

KUBERNETES = "1.34"
SCENARIOS = ["driver-lock-never-released"]


class ForceHungUnmount(NodeService):
    def node_unpublish_volume(self, call: Call, store: Store, target: str) -> Steps[None]:
        if self.is_mounted(target):
            yield from self.unmount_with_force(target, MINUTE)
        yield from super().node_unpublish_volume(call, store, target)
