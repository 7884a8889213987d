"""The write that marks a deleted attachment as detached needs no other sync."""

from volsim.model import Attacher

KUBERNETES = "1.34"
SCENARIOS = ["pr120086.yaml"]


class Fix(Attacher):
    def should_enqueue(self, old, new):
        is_own_write = new.deleting and old.attached and not new.attached
        return not is_own_write and super().should_enqueue(old, new)
