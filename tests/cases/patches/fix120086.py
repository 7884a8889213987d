"""Make no unmounter while an operation on the pod's volume is pending."""

from volsim.model import OperationKey, Reconciler

KUBERNETES = "1.28"
SCENARIOS = ["pr120086-slow.yaml"]


class Fix(Reconciler):
    def unmount_volume(self, use):
        if not self.operations.is_operation_pending(OperationKey(use.name, use.pod.uid)):
            yield from super().unmount_volume(use)
