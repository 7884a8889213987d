"""Formats and mounts a disk only if its device can be read."""

from volsim.model import NodeService, RpcError

KUBERNETES = "1.37"
SCENARIOS = ["unreadable-disk-formatted"]


class ReadFirst(NodeService):
    def format_and_mount(self, call, store, device, path):
        if not self.can_read_device(device):
            raise RpcError("Internal", f"cannot read {device}")
        yield from super().format_and_mount(call, store, device, path)
