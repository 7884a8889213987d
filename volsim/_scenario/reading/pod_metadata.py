"""Gives a variable its value from a label or an annotation of its pod."""

import re

from volsim._scenario.notes import Notes
from volsim._scenario.reading.document import Value
from volsim._scenario.reading.templates import is_template

SUBSCRIPTED = re.compile(r"metadata\.(labels|annotations)\['(.+)'\]")
POD_NAME_LABEL = "statefulset.kubernetes.io/pod-name"
_COMPLETION_INDEX = "batch.kubernetes.io/job-completion-index"
JOB_NAME_LABEL = "job-name"
_JOB_LABELS = (
    *(JOB_NAME_LABEL, "batch.kubernetes.io/job-name"),
    *("controller-uid", "batch.kubernetes.io/controller-uid"),
)
# What Kubernetes adds to the pods of each kind. "" stands for every kind.
_ADDED = {
    ("labels", ""): ("topology.kubernetes.io/zone", "topology.kubernetes.io/region"),
    ("labels", "deployment"): ("pod-template-hash",),
    ("labels", "statefulset"): ("controller-revision-hash", "apps.kubernetes.io/pod-index"),
    ("labels", "daemonset"): ("controller-revision-hash", "pod-template-generation"),
    ("labels", "job"): (*_JOB_LABELS, _COMPLETION_INDEX),
    ("annotations", ""): ("kubernetes.io/config.seen", "kubernetes.io/config.source"),
    ("annotations", "job"): (_COMPLETION_INDEX,),
}


def labels_added_to(kind: str) -> set[str]:
    """Returns the keys of the labels that the controller of that kind gives to its pods."""
    keys = set(_ADDED.get(("labels", kind), ()))
    return keys | {POD_NAME_LABEL} if kind == "statefulset" else keys


def metadata_value(pod: Value, part: str, key: str, owner: str, notes: Notes) -> str | None:
    """Returns the value, which is empty if the pod lacks it. None means that it is not known.

    `part` is labels or annotations, and `owner` is the manifest's KIND/NAME.
    """
    kind, given = owner.partition("/")[0], pod["metadata"][part]
    if (part, kind, key) == ("labels", "statefulset", POD_NAME_LABEL):
        return "$(metadata.name)"
    if is_template(given.content) or any(map(is_template, given.mapping())):
        return None
    if value := given[key]:
        return None if is_template(value.content) else value.verbatim()
    if key in (*_ADDED[part, ""], *_ADDED.get((part, kind), ())):
        return None
    notes.assume(f"that no webhook adds the {part.removesuffix('s')} {key} to {owner}")
    return ""
