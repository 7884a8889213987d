"""Tells of what the model leaves out, where the steps would bring it into play."""

from collections.abc import Iterable

from volsim._scenario.notes import Notes, some_of
from volsim._scenario.reading.document import Value
from volsim._scenario.reading.manifests import is_mirror_pod
from volsim._scenario.reading.reach import Reach
from volsim_models.api.objects import ApiObject, Claim, Pod


def note_static_pods(
    manifests: Iterable[tuple[Value, ApiObject]], reach: Reach, notes: Notes
) -> None:
    """A kubelet runs a static pod without the API server, and the model's runs no pod so."""
    for document, pod in manifests:
        is_cut_off = isinstance(pod, Pod) and pod.node in reach.cut_off
        if is_cut_off and is_mirror_pod(document["metadata"]):
            notes.leave_out(f"the static pod/{pod.name} while its node cannot reach the API server")


def note_short_lived_claims(
    manifests: Iterable[tuple[Value, ApiObject]], reach: Reach, notes: Notes
) -> None:
    """The model's binder and provisioner read a claim as it is, and the real ones from a cache."""
    claims = (item for _, item in manifests if isinstance(item, Claim) and not item.volume)
    if names := [each.name for each in claims if reach.applies(each) and reach.removes(each)]:
        notes.assume(
            f"that no binder or provisioner acts on an old copy of the claim {some_of(names)} "
            "after its deletion, which is not modelled"
        )
