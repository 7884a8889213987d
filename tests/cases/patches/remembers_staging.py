"""A harmful fix: the driver unstages only what it remembers staging."""

from functools import cached_property

from volsim.model import NodeService

KUBERNETES = "1.34"


class Fix(NodeService):
    @cached_property
    def staged(self):
        return set()

    def node_stage_volume(self, call, store, path):
        self.staged.add(path)
        yield from super().node_stage_volume(call, store, path)

    def node_unstage_volume(self, call, store, path):
        if path in self.staged:
            yield from super().node_unstage_volume(call, store, path)
            self.staged.discard(path)
