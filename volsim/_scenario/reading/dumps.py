"""What a dump of a live cluster has beside what its owner wrote."""

from collections.abc import Iterator

from volsim._scenario.notes import Notes, some_of
from volsim._scenario.reading.document import Value

_Key = tuple[str, str, str]  # a kind, a namespace and a name
_MAKERS = ("Deployment", "ReplicaSet", "ReplicationController", "StatefulSet", "DaemonSet", "Job")


def without_derived(documents: list[Value], notes: Notes) -> list[Value]:
    """Leaves out what the run makes again: owned pods, ReplicaSets and claims, and attachments."""
    by_key: dict[_Key, Value] = {}
    kept, derived, terminating = [], [], []
    for document in documents:
        if document.peek("metadata", "ownerReferences") and not by_key:
            by_key = {_key(each): each for each in documents}
        if _is_derived(document, by_key):
            derived.append(_described(document))
            continue
        kept.append(document)
        if document.peek("metadata", "deletionTimestamp"):
            terminating.append(_described(document))
    if derived:
        notes.assume(f"that the cluster makes {some_of(derived)} anew from the other manifests")
    if terminating:
        notes.assume(f"that the deletion of {some_of(terminating)} has not yet begun at time 0")
    return kept


def _key(document: Value) -> _Key:
    namespace = document.peek("metadata", "namespace") or "default"
    return document["kind"].text(), str(namespace), str(document.peek("metadata", "name"))


def _described(document: Value) -> str:
    kind, _, name = _key(document)
    return f"{kind.lower()}/{name}"


def _is_derived(document: Value, by_key: dict[_Key, Value]) -> bool:
    kind = document["kind"].text()
    if kind == "VolumeAttachment":
        return bool(document.peek("status") or document.peek("metadata", "uid"))
    if not by_key or kind not in ("Pod", "ReplicaSet", "PersistentVolumeClaim"):
        return False
    owners = [by_key[key] for key in _owners(document) if key in by_key]
    if kind == "PersistentVolumeClaim":
        return any(_key(document)[2] in _ephemeral_claims(owner) for owner in owners)
    makers = [owner for owner in owners if owner["kind"].text() in _MAKERS]
    # A pod that outlives a scale to 0 is what its dump was taken for, and nothing would make it.
    return any(kind != "Pod" or each.peek("spec", "replicas") != "0" for each in makers)


def _owners(document: Value) -> Iterator[_Key]:
    namespace = _key(document)[1]
    for reference in document["metadata"]["ownerReferences"].items():
        kind, name = str(reference.peek("kind")), str(reference.peek("name"))
        yield kind, namespace, name
        if kind == "ReplicaSet":  # named for its Deployment and a hash
            yield "Deployment", namespace, name.rpartition("-")[0]


def _ephemeral_claims(pod: Value) -> list[str]:
    volumes = pod["spec"]["volumes"].items() if pod["kind"].text() == "Pod" else []
    return [f"{_key(pod)[2]}-{each.peek('name')}" for each in volumes if each.peek("ephemeral")]
