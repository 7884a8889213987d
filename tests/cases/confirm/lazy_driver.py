"""A wrong model of the lab's driver, which in truth does not unmount lazily."""

from volsim.model import NodeService


class Driver(NodeService):
    def node_unpublish_volume(self, call, store, target):
        yield from self.unmount_all(target, lazy=True)
        yield from super().node_unpublish_volume(call, store, target)
