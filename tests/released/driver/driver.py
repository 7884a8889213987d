"""The node plugin of mine.example.com. Override only what it does differently from a plain driver."""

from volsim.model import Call, NodeService, Steps, Store


class Driver(NodeService):  # for a driver of kind fuse, subclass FuseService
    driver = "mine.example.com"  # without this, it would stand for every driver

    def node_unpublish_volume(self, call: Call, store: Store, target: str) -> Steps[None]:
        """As an example, this one unmounts lazily, so that an open file never holds a pod up."""
        yield from self.unmount_all(target, lazy=True)
        yield from super().node_unpublish_volume(call, store, target)
