"""A generic ephemeral volume may use only the claim that was made for its pod."""

from volsim_models.api.objects import Claim, Pod
from volsim_models.api.specs import ClaimSource
from volsim_models.core.causes.objects import ClaimNotOwned
from volsim_models.core.errors import Failure


def check_is_for_pod(claim: Claim, pod: Pod) -> None:
    """VolumeIsForPod."""
    if claim.owner != pod.uid:
        text = f"PVC {'/'.join(claim.key)} was not created for pod {'/'.join(pod.key)}"
        raise Failure(f"{text} (pod is not owner)", ClaimNotOwned(claim.name))


def may_use(pod: Pod, claim: Claim) -> bool:
    """Says whether the pod names the claim outright, or as an ephemeral one that it owns."""
    return any(
        isinstance(source, ClaimSource)
        and source.claim == claim.name
        and (not source.template or claim.owner == pod.uid)
        for source in pod.spec.all_volumes.values()
    )
