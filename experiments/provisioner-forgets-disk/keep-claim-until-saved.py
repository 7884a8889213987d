"""Keep a claim from going until its volume has been saved, so that a restart loses nothing."""

from contextlib import suppress

from volsim.model import (
    Claim,
    Failure,
    NotFoundError,
    PersistentVolume,
    Provisioner,
    Steps,
    StorageClass,
)

KUBERNETES = "1.34"
SCENARIOS = ["provisioner-forgets-disk"]
FINALIZER = "example.com/provisioning"


class KeepClaimUntilSaved(Provisioner):
    def should_enqueue(self, claim: Claim) -> bool:
        return FINALIZER in claim.finalizers or super().should_enqueue(claim)

    def should_provision(self, claim: Claim, storage_class: StorageClass) -> bool:
        is_too_late = claim.deleting and FINALIZER not in claim.finalizers
        return not is_too_late and super().should_provision(claim, storage_class)

    def provision(self, claim: Claim, storage_class: StorageClass) -> Steps[PersistentVolume]:
        claim = yield from self.client.set_finalizer(claim, FINALIZER, True)
        if FINALIZER not in claim.finalizers:
            raise Failure("the claim is being deleted")
        return (yield from super().provision(claim, storage_class))

    def sync_claim(self, claim: Claim) -> Steps[None]:
        yield from super().sync_claim(claim)
        with suppress(NotFoundError):
            yield from self.client.set_finalizer(claim, FINALIZER, False)
