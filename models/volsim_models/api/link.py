"""The network between a machine and the API server."""

from volsim_models.core.protocol import Signal


class Link:
    """While it is down, requests time out, and watches and events are lost."""

    def __init__(self) -> None:
        self.up = True
        self.changed = Signal()

    def set(self, up: bool) -> None:
        if up != self.up:
            self.up = up
            self.changed.fire()
