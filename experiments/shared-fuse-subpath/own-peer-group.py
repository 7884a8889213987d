"""Give each target a peer group of its own, so that no re-bind is copied into other pods."""

from volsim.model import Call, JuiceFsService, Steps, Store

KUBERNETES = "1.20"
SCENARIOS = ["shared-fuse-subpath"]


class OwnPeerGroup(JuiceFsService):
    def node_publish_volume(
        self, call: Call, store: Store, staging: str, target: str, read_only: bool
    ) -> Steps[None]:
        is_new = not self.is_mounted(target)
        yield from super().node_publish_volume(call, store, staging, target, read_only)
        if is_new:
            yield from self.set_propagation(target, "private")
            yield from self.set_propagation(target, "shared")
