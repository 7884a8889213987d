"""How a remedy's outcome is put in words."""

from volsim._explain.findings import Finding, Rule
from volsim_models.core.causes.base import Cause
from volsim_models.core.causes.claims import DiskLeaks, VolumeNotReclaimed
from volsim_models.core.causes.symptoms import (
    AttachmentLeaks,
    DirectoryLeaks,
    InUseMarkLeaks,
    MountLeaks,
)

MOST_HARMS = 2  # that a summary names, apart from leaks
_LEAKS: dict[type[Cause], str] = {
    MountLeaks: "the mount leaks",
    DirectoryLeaks: "its directory stays",
    AttachmentLeaks: "the disk never detaches",
    VolumeNotReclaimed: "the volume is never deleted",
    DiskLeaks: "the disk is never deleted",
}
OF_STORAGE: dict[str, tuple[str, str]] = {
    Rule.CLAIMS_BIND: ("the claim is bound", "the claim stays Pending"),
    Rule.DELETIONS_FINISH: ("it is removed", "it stays Terminating"),
    Rule.VOLUMES_ARE_RECLAIMED: ("the volume is deleted", "the volume stays"),
    Rule.NO_DISK_OUTLIVES_VOLUME: ("the disk is deleted", "the disk stays"),
    Rule.RESIZES_END: ("the resize is no longer held up", "the resize is still held up"),
}
# What to say if a remedy works, and if it does not.
CURES: dict[str, tuple[str, str]] = {
    Rule.PODS_TERMINATE: ("the pod is removed", "the pod stays Terminating"),
    Rule.PODS_START: ("the pod runs", "the pod still does not run"),
    Rule.VOLUMES_STAY_USABLE: ("the volume can be used again", "the volume stays unusable"),
    Rule.NOTHING_LEAKS: ("the leak is cleared", "the leak stays"),
    **OF_STORAGE,
}


def harm_in_words(breaks: tuple[Finding, ...], cured: Finding) -> str:
    """Lists in words what a remedy breaks."""
    texts = []
    for each in [each for each in breaks if each.verdict != "leak"][:MOST_HARMS]:
        is_successor = each.property == Rule.PODS_START and each.subject == cured.subject
        is_successor &= each.pod() != cured.pod()
        texts.append("its successor cannot start" if is_successor else each.sentences()[0])
    leaked = {type(symptom) for each in breaks for symptom in (each.causes[0], *each.also_leaked)}
    texts += [text for kind, text in _LEAKS.items() if kind in leaked]
    if not texts and InUseMarkLeaks in leaked:
        return "the node still reports it in use"
    if not texts:
        return ""
    *others, last = dict.fromkeys(texts)
    return f"{', '.join(others)} and {last}" if others else last
