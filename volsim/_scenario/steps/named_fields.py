"""The fields that a patch sets even where it leaves the manifest as it was.

The object may differ from its manifest there: the cluster writes to it too, or has made it, or has
refused an earlier patch.
"""

from volsim._json import Json
from volsim._scenario.reading.document import Value
from volsim_models.api.objects import (
    ApiObject,
    Claim,
    Node,
    PersistentVolume,
    Pod,
    StorageClass,
    Workload,
)

SELECTED_NODE = "volume.kubernetes.io/selected-node"
_ANNOTATIONS = "metadata", "annotations"
_OF_STORAGE = {
    "access_modes": ("spec", "accessModes"),
    "storage_class": ("spec", "storageClassName"),
    "volume_mode": ("spec", "volumeMode"),
}
# For each kind, its attributes with their paths in a manifest.
_PATHS: dict[type[ApiObject], dict[str, tuple[str, ...]]] = {
    Node: {"unschedulable": ("spec", "unschedulable"), "taints": ("spec", "taints")},
    Claim: {
        **_OF_STORAGE,
        "request": ("spec", "resources", "requests", "storage"),
        "selector": ("spec", "selector"),
        "volume": ("spec", "volumeName"),
    },
    PersistentVolume: {
        **_OF_STORAGE,
        "capacity": ("spec", "capacity", "storage"),
        "mount_options": ("spec", "mountOptions"),
        "node_terms": ("spec", "nodeAffinity"),
        "reclaim_policy": ("spec", "persistentVolumeReclaimPolicy"),
        "provisioned_by": (*_ANNOTATIONS, "pv.kubernetes.io/provisioned-by"),
    },
    StorageClass: {
        "allows_expansion": ("allowVolumeExpansion",),
        "mount_options": ("mountOptions",),
    },
}


def named_changes(merge: Value, after: ApiObject) -> Json:
    """Returns those attributes. `labels` is itself a merge patch, in which None removes all."""
    paths, metadata = _PATHS.get(type(after), {}), merge["metadata"]
    changes = {name: getattr(after, name) for name, path in paths.items() if sets(merge, *path)}
    if sets(merge, "metadata", "finalizers"):
        changes["finalizers"] = metadata["finalizers"].texts()
    if isinstance(after, Node | PersistentVolume | Pod) and sets(merge, "metadata", "labels"):
        labels = {k: v.verbatim() if v else None for k, v in metadata["labels"].mapping().items()}
        changes["labels"] = labels if metadata["labels"] else None
    if isinstance(after, Pod | Workload) and (edited := _edited_metadata(metadata)):
        changes["edited_fields"] = edited
    if isinstance(after, Claim):
        if sets(merge, *_ANNOTATIONS, SELECTED_NODE):
            changes["selected_node"] = metadata["annotations"][SELECTED_NODE].text("")
        if sets(merge, "metadata", "ownerReferences") and not metadata["ownerReferences"].items():
            changes["owner"] = ""
    if isinstance(after, PersistentVolume):
        if any(sets(merge, "spec", "claimRef", key) for key in ("name", "namespace")):
            changes["claim"] = after.claim
        if sets(merge, "spec", "claimRef", "uid") and not merge["spec"]["claimRef"]["uid"].text(""):
            changes["claim_uid"] = ""
    return changes


def _edited_metadata(metadata: Value) -> tuple[str, ...]:
    """Names the labels and annotations in a patch, as the downward API does."""
    parts = "labels", "annotations"
    return tuple(f"metadata.{part}['{key}']" for part in parts for key in metadata[part].mapping())


def sets(merge: Value, *path: str) -> bool:
    """Says whether the patch names that field, or removes one that it lies in."""
    for key in path:
        if key not in merge.mapping():
            return False
        if not (merge := merge[key]):
            break
    return True
