"""The input's manifests, as `apply` and `patch` steps change them."""

from collections.abc import Callable

from attrs import fields

from volsim._json import Json
from volsim._scenario.notes import Notes
from volsim._scenario.reading.document import Value, value_of
from volsim._scenario.reading.drivers import read_csi_driver
from volsim._scenario.reading.manifests import has_foreign_finalizers, read_manifest
from volsim._scenario.reading.versions import check_features
from volsim._scenario.references import Reference, references_to
from volsim_models.api.objects import (
    ApiObject,
    Claim,
    Node,
    PersistentVolume,
    StorageClass,
    VolumeAttachment,
    pod_spec_of,
)
from volsim_models.core.releases import Release

_IMMUTABLE = {"name", "namespace", "spec", "source", "claim_templates", "node"}
SELECTED_NODE = "volume.kubernetes.io/selected-node"
# What a patch is merged into, for an object that the cluster makes.
_STAND_INS: dict[str, Json] = {
    Node.kind: {"kind": "Node"},
    Claim.kind: {"kind": "PersistentVolumeClaim", "spec": {"volumeMode": "Filesystem"}},
    PersistentVolume.kind: {"kind": "PersistentVolume", "spec": {"hostPath": {"path": "/"}}},
}


class Manifests:
    def __init__(
        self,
        manifests: list[tuple[Value, ApiObject]],
        release: Release,
        notes: Notes,
        check_node: Callable[[Value], str],
    ) -> None:
        self._given = {
            reference: (document, item)
            for document, item in manifests
            for reference in references_to(item)
        }
        self._release, self._notes, self._check_node = release, notes, check_node
        self._patched: dict[Reference, Value] = {}
        self.deleted: set[Reference] = set()  # by the steps so far, and not applied again
        self.merged_objects: list[ApiObject] = []  # each object as a step's merge leaves it

    def __contains__(self, reference: Reference) -> bool:
        return reference in self._given

    def forget_patches(self, reference: Reference) -> None:
        """Forgets the patches on an object, which is being created anew from its manifest."""
        self._patched.pop(self._in_full(reference), None)
        self.deleted.discard(self._in_full(reference))

    def note_deletion(self, reference: Reference) -> None:
        self.deleted.add(self._in_full(reference))
        if reference in self._given and has_foreign_finalizers(self._given[reference][0]):
            self._notes.leave_out(f"the finalizers of {'/'.join(reference)}")

    def apply_merged(self, reference: Reference, merge: Value) -> int:
        """Gives the index in `merged_objects` of the manifest with that patch on it."""
        if reference not in self._given:
            merge.fail("the input has no manifest to merge this into")
        document, given = self._given[reference]
        if isinstance(given, Claim | PersistentVolume | StorageClass):
            merge.fail(f"a {given.kind} can come back only as it was; give this one another name")
        changed = self._merge(reference, document, merge)
        if (changed.kind, changed.key) != (given.kind, given.key):
            merge.fail("the kind, the name and the namespace must stay")
        return len(self.merged_objects) - 1

    def patch(self, reference: Reference, named: Value, merge: Value) -> tuple[Json, int | None]:
        """Gives the fields that the patch changes, and the object's index in `merged_objects`.

        Of a VolumeAttachment, only the finalizers can be patched.
        """
        if reference[0] == VolumeAttachment.kind:
            finalizers = merge.only("metadata")["metadata"].only("finalizers")["finalizers"]
            return {"finalizers": finalizers.texts()}, None
        document = self._patched.get(self._in_full(reference)) or self._manifest_of(
            reference, named
        )
        before = _read(document, Notes())
        after = self._merge(reference, document, merge)
        names = [each.name for each in fields(type(after))]
        changes = {n: getattr(after, n) for n in names if getattr(after, n) != getattr(before, n)}
        is_frozen = "data" in changes and document["immutable"].flag()
        if changes.keys() & _IMMUTABLE or is_frozen:
            merge.fail("Kubernetes does not allow these fields to be changed")
        if changes.keys() & {"attach_required", "lifecycle_modes"}:
            self._notes.assume(
                f"that {'/'.join(reference)} is replaced, since Kubernetes refuses that patch"
            )
        if "finalizers" in merge["metadata"].mapping():
            changes["finalizers"] = merge["metadata"]["finalizers"].texts()
        if isinstance(after, Node):
            changes = _node_changes(merge, after)
        elif isinstance(after, Claim | PersistentVolume):
            changes |= _binding_changes(merge, after)
        return changes, len(self.merged_objects) - 1

    def _in_full(self, reference: Reference) -> Reference:
        """Returns the reference with its namespace, however a step has spelt it."""
        given = self._given.get(reference)
        return references_to(given[1])[1] if given else reference

    def _merge(self, reference: Reference, document: Value, merge: Value) -> ApiObject:
        self._patched[self._in_full(reference)] = merged = document.merged(merge)
        merged["kind"].one_of([document["kind"].text()], "kind")
        after = _read(merged, self._notes)
        check_features(merge, after, self._release)
        if (spec := pod_spec_of(after)) and spec.node_name:
            self._check_node(merge.replaced(spec.node_name))
        self.merged_objects.append(after)
        return after

    def _manifest_of(self, reference: Reference, value: Value) -> Value:
        if reference in self._given:
            return self._given[reference][0]
        if reference[0] not in _STAND_INS:
            value.fail(
                f"only what has a manifest in the input can be patched, and {value.text()} has none"
            )
        namespace, _, name = reference[1].rpartition("/")
        metadata = {"name": name, "namespace": namespace} if namespace else {"name": name}
        return value_of(_STAND_INS[reference[0]] | {"metadata": metadata}, value.file)


def _read(document: Value, notes: Notes) -> ApiObject:
    is_driver = document["kind"].text() == "CSIDriver"
    return read_csi_driver(document, notes) if is_driver else read_manifest(document, notes)


def _node_changes(merge: Value, after: Node) -> Json:
    """Returns only the fields that the patch names, as others write to a node too."""
    changes = {
        key: getattr(after, key)
        for key in ("unschedulable", "taints")
        if key in merge["spec"].mapping()
    }
    labels = {key: value.content for key, value in merge["metadata"]["labels"].mapping().items()}
    return changes | ({"labels": labels} if labels else {})


def _binding_changes(merge: Value, after: Claim | PersistentVolume) -> Json:
    """Returns the fields that the patch names and that the cluster, not the manifest, has set."""
    changes: Json = {}
    spec, annotations = merge["spec"].mapping(), merge["metadata"]["annotations"].mapping()
    if isinstance(after, Claim):
        if SELECTED_NODE in annotations:
            changes["selected_node"] = annotations[SELECTED_NODE].text("")
        return changes
    if "persistentVolumeReclaimPolicy" in spec:
        changes["reclaim_policy"] = after.reclaim_policy
    if "claimRef" in spec:
        reference = spec["claimRef"]
        if not reference or "name" in reference.mapping():
            changes["claim"] = after.claim
        if not reference or ("uid" in reference.mapping() and not reference["uid"].text("")):
            changes["claim_uid"] = ""
    return changes
