"""Finds what pods need and will not get, where the model would run them all the same."""

from collections.abc import Collection, Iterator, Sequence

from volsim._scenario.notes import Notes
from volsim._scenario.reading.assumed_nodes import pods_to_make
from volsim._scenario.reading.credentials import READ_AS_PLACES
from volsim._scenario.reading.document import Value
from volsim._scenario.reading.fields import DATA_KEY
from volsim._scenario.reading.kinds import pod_in
from volsim._scenario.references import Reference
from volsim_models.api.objects import (
    ApiObject,
    Claim,
    ConfigMap,
    PersistentVolume,
    Pod,
    Secret,
    StatefulSet,
    pod_spec_of,
)
from volsim_models.api.specs import CsiSource

_Manifests = Sequence[tuple[Value, ApiObject]]
_REFERENCES = {"secretKeyRef": Secret.kind, "configMapKeyRef": ConfigMap.kind}


def note_missing_keys(manifests: _Manifests, patched: Sequence[ApiObject], notes: Notes) -> None:
    """Notes each variable whose key the given Secret or ConfigMap never has.

    An object with no data is taken to be filled in by a controller.
    """
    data: dict[tuple[str, ...], set[str]] = {}
    for item in (*(item for _, item in manifests), *patched):
        if isinstance(item, Secret | ConfigMap) and item.data:
            data.setdefault((item.kind, *item.key), set()).update(item.data)
    for document, item in manifests:
        if data and _has_yet_to_start(item):
            for kind, name, key in _keys_needed(pod_in(document)["spec"]):
                if key not in data.get((kind, item.namespace, name), [key]):
                    needer = f"{item.kind}/{item.name}"
                    notes.leave_out(
                        f'the variable of {needer} whose key "{key}" {kind}/{name} lacks'
                    )


def note_deletions(manifests: _Manifests, deleted: Collection[Reference], notes: Notes) -> None:
    """Notes what the steps delete for good, or whose owner they do, while a pod still needs it."""

    def is_deleted(kind: str, namespace: str, name: str) -> bool:
        return (kind, f"{namespace}/{name}") in deleted or (kind, name) in deleted

    if not deleted:
        return
    mounted: set[tuple[str, ...]] = set()
    for _, item in manifests:
        if (spec := pod_spec_of(item)) and not is_deleted(item.kind, *item.key):
            for kind, name in spec.variable_sources:
                if is_deleted(kind, item.namespace, name):
                    notes.leave_out(f"the variables that need the deleted {kind}/{name}")
            mounted.update((Claim.kind, item.namespace, name) for name in spec.claims)
            mounted.update((each.kind, item.namespace, each.name) for each in spec.projections)
    for document, item in manifests:
        if (item.kind, *item.key) not in mounted:
            continue
        for owner in document["metadata"]["ownerReferences"].items():
            kind, name = str(owner.peek("kind")).lower(), str(owner.peek("name"))
            if kind != StatefulSet.kind and is_deleted(kind, item.namespace, name):
                notes.leave_out(f"the deletion of {item.kind}/{item.name} with its owner")


def note_shared_handles(objects: Sequence[ApiObject], notes: Notes) -> None:
    """Notes volumes for different shares with one handle, which a kubelet takes to be one."""
    first: dict[str, tuple[str, dict[str, str]]] = {}
    for volume in objects:
        if isinstance(volume, PersistentVolume) and isinstance(volume.source, CsiSource):
            place = {k: v for k, v in volume.source.attributes if k.lower() in READ_AS_PLACES}
            name, other = first.setdefault(volume.source.unique_name, (volume.name, place))
            if place != other:
                notes.leave_out(
                    f"one volumeHandle for the different shares of {name} and {volume.name}; "
                    "a node may mount either for both"
                )


def _has_yet_to_start(item: ApiObject) -> bool:
    if isinstance(item, Pod):
        return item.dumped_phase in ("", "Pending") and not item.deleting
    return pod_spec_of(item) is not None and pods_to_make(item) > 0


def _keys_needed(spec: Value) -> Iterator[tuple[str, str, str]]:
    for container in (*spec["initContainers"].items(), *spec["containers"].items()):
        for variable in container.peek_items("env"):
            for field, kind in _REFERENCES.items():
                name, key, optional = (
                    variable.peek("valueFrom", field, each) for each in ("name", "key", "optional")
                )
                is_required = str(optional).lower() in ("none", "false")
                if is_required and isinstance(key, str) and DATA_KEY.fullmatch(key):
                    yield kind, str(name), key
