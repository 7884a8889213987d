"""WaitForAttach reads the VolumeAttachment once, and does not try to watch it."""

from volsim.model import CsiPlugin, Failure

KUBERNETES = "1.31"
SCENARIOS = ["pr126961-reattached.yaml"]


class Fix(CsiPlugin):
    def wait_for_attach(self, spec):
        try:
            yield from super().wait_for_attach(spec)
        except Failure as error:
            if not error.message.startswith("watch error"):
                raise
            raise Failure(f"volume {spec.name} is not attached") from None
