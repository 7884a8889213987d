"""A device that was found at start-up stays uncertain after a final error."""

from volsim.model import OperationGenerator

KUBERNETES = "1.27"
SCENARIOS = ["block-map-path-empty"]


class Fix(OperationGenerator):
    def mark_device_error_state(self, use, error):
        is_uncertain = self.actual.device_state(use.name) == "uncertain"
        if not (is_uncertain and self.actual.is_device_reconstructed(use.name)):
            super().mark_device_error_state(use, error)
