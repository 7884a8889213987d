"""Tells of what the model leaves out, where the steps would bring it into play."""

from collections.abc import Iterable

from volsim._scenario.notes import Notes
from volsim._scenario.reading.dumps import Manifest
from volsim._scenario.reading.manifests import is_mirror_pod
from volsim._scenario.reading.reach import Reach
from volsim_models.api.objects import Pod


def note_static_pods(manifests: Iterable[Manifest], reach: Reach, notes: Notes) -> None:
    """A kubelet runs a static pod without the API server, and the model's runs no pod so."""
    for document, pod in manifests:
        is_cut_off = isinstance(pod, Pod) and pod.node in reach.cut_off
        if is_cut_off and is_mirror_pod(document["metadata"]):
            notes.leave_out(f"the static pod/{pod.name} while its node cannot reach the API server")
