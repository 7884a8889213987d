"""Record an attach under the volume's name, whatever its driver requires by then."""

from volsim.model import AttachDetachController

KUBERNETES = "1.35"
SCENARIOS = ["pr129664-share.yaml"]


class Fix(AttachDetachController):
    def attach(self, volume, node):
        yield from super().attach(volume, node)
        self.mark_volume_as_attached(volume, node)
