"""What the API server fills in when an object is created, and what it lets nobody change."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from volsim_models.api.objects import ApiObject, Claim, PersistentVolume, StorageClass
from volsim_models.core.errors import Failure

# For each kind, the attributes that cannot be changed and that the cluster may have set, with their
# fields. The others are checked against the manifest, when a patch is read.
_IMMUTABLE: dict[type[ApiObject], dict[str, str]] = {
    Claim: dict.fromkeys(
        ("access_modes", "storage_class", "selector", "volume", "volume_mode", "data_source"),
        "spec",
    ),
    PersistentVolume: {"node_terms": "spec.nodeAffinity", "volume_mode": "spec.volumeMode"},
}
_SET_ONCE = ("volume", "node_terms")  # these may be given a value while they have none


def default_class(
    classes: Iterable[StorageClass], created_at: Callable[[str], int] = lambda uid: 0
) -> StorageClass | None:
    """GetDefaultClass: of those that are marked, the newest, and then the first by name."""
    marked = sorted((each for each in classes if each.is_default), key=lambda each: each.name)
    return max(marked, key=lambda c: (created_at(c.uid), c.creation_timestamp), default=None)


def invalid(item: ApiObject, field: str, reason: str = "field is immutable") -> str:
    """Returns the API server's error for a field of an object."""
    return f'{item.kind} "{item.name}" is invalid: {field}: {reason}'


def validate_update(item: ApiObject, changes: Mapping[str, Any]) -> None:
    """Raises Failure if a user's patch changes a field that is immutable."""
    lacks_class = isinstance(item, Claim) and item.takes_default_class and not item.storage_class
    if lacks_class and changes.get("storage_class"):
        raise Failure("giving a claim a class is not modelled; make one the default")
    if item.deleting and set(changes.get("finalizers", ())) - set(item.finalizers):
        reason = "Forbidden: no new finalizers can be added if the object is being deleted"
        raise Failure(invalid(item, "metadata.finalizers", reason))
    for name, field in _IMMUTABLE.get(type(item), {}).items():
        present = getattr(item, name)
        if changes.get(name, present) != present and (present or name not in _SET_ONCE):
            raise Failure(invalid(item, field))
