from volsim.model import AttachDetachController

KUBERNETES = "1.34"


class M(AttachDetachController):
    def mark_volume_as_uncertain(self, volume, node):
        pass
