"""findDeletablePlugin leaves a static CSI volume to its provisioner."""

from volsim.model import Binder

KUBERNETES = "1.29"
SCENARIOS = ["static-volume-failed"]


class Fix(Binder):
    def has_external_deleter(self, volume):
        return bool(volume.csi_driver) or super().has_external_deleter(volume)
