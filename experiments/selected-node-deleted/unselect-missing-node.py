"""Give a claim back to the scheduler if the node that was selected for it has gone."""

from volsim.model import Claim, Failure, Node, Provisioner, StorageClass

KUBERNETES = "1.25"
SCENARIOS = ["selected-node-deleted"]


class UnselectMissingNode(Provisioner):
    def should_reschedule(self, claim: Claim, storage_class: StorageClass, error: Failure) -> bool:
        if self.client.cached(Node, ("", claim.selected_node)) is None:
            return True
        return super().should_reschedule(claim, storage_class, error)
