"""A NodeGetCapabilities that fails before a publish says nothing of an earlier publish."""

from volsim.model import CsiPlugin, Failure, Occasion, Pod, Steps, TransientFailure, VolumeSpec

KUBERNETES = "1.37"
SCENARIOS = ["publish-timeout-driver-down"]


class TransientCapabilityError(CsiPlugin):
    def set_up(self, spec: VolumeSpec, pod: Pod, occasion: Occasion) -> Steps[None]:
        try:
            yield from super().set_up(spec, pod, occasion)
        except Failure as error:
            if "failed to check for STAGE_UNSTAGE_VOLUME capability" in error.message:
                raise TransientFailure(error.message, *error.causes) from None
            raise
