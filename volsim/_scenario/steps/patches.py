"""The input's manifests, as `apply` and `patch` steps change them."""

from collections.abc import Callable
from typing import NamedTuple

from attrs import evolve, fields

from volsim._errors import InputError
from volsim._json import Json
from volsim._scenario.notes import Notes
from volsim._scenario.reading.document import Value, value_of
from volsim._scenario.reading.drivers import read_csi_driver
from volsim._scenario.reading.immutable import check_fixed, immutable_in_a_csi_driver, why_refused
from volsim._scenario.reading.manifests import has_foreign_finalizers, read_manifest
from volsim._scenario.reading.validation import note_invalid
from volsim._scenario.reading.versions import check_features
from volsim._scenario.references import Reference, references_to
from volsim._scenario.steps.named_fields import named_changes, sets
from volsim_models.api.objects import (
    ApiObject,
    Claim,
    Node,
    PersistentVolume,
    Pod,
    Secret,
    StorageClass,
    VolumeAttachment,
    pod_spec_of,
)
from volsim_models.core.releases import Release

# What a patch is merged into, for an object that the cluster makes.
_STAND_INS: dict[str, Json] = {
    Node.kind: {"kind": "Node"},
    Claim.kind: {"kind": "PersistentVolumeClaim", "spec": {"volumeMode": "Filesystem"}},
    PersistentVolume.kind: {"kind": "PersistentVolume", "spec": {"hostPath": {"path": "/"}}},
}
# Attributes that the merged manifest alone would give wrongly. A patch must name them to set them.
_SET_AT_CREATION = "is_work_queue", "claim"


class Patched(NamedTuple):
    changes: Json  # the model's fields
    merged_index: int | None = None  # in `merged_objects`
    refusal: str = ""  # the API server's error, if the manifests alone tell that it has one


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
        self._refused: set[Reference] = set()  # those that a refused patch has left unchanged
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

    def patch(self, reference: Reference, named: Value, merge: Value) -> Patched:
        """Reads a patch. Of a VolumeAttachment, only the finalizers can be patched."""
        if reference[0] == VolumeAttachment.kind:
            finalizers = merge.only("metadata")["metadata"].only("finalizers")["finalizers"]
            return Patched({"finalizers": finalizers.texts()})
        full, name = self._in_full(reference), "/".join(reference)
        document = self._patched.get(full) or self._manifest_of(reference, named)
        if reference[0] == Secret.kind:
            document, merge = _as_stored(document), _as_stored(merge)
        try:
            after = self._merge(reference, document, merge)
        except InputError as error:
            if full not in self._refused:
                raise
            self._patched[full] = document  # the patch may build on the one that was refused
            return Patched({}, refusal=str(error))
        changes = _differences(_read(document, Notes()), after)
        index, merged = len(self.merged_objects) - 1, self._patched[full]
        check_fixed(merge, document, merged, changes)
        if refusal := why_refused(after, document, merged, changes):
            self._patched[full] = document
            self._refused.add(full)
            return Patched({}, index, refusal)
        for fixed in _SET_AT_CREATION:
            changes.pop(fixed, None)
        if changes.keys() & immutable_in_a_csi_driver(self._release):
            self._notes.assume(f"that {name} is replaced, since Kubernetes refuses that patch")
        changes = ({} if isinstance(after, Node) else changes) | named_changes(merge, after)
        if sets(merge, "metadata", "ownerReferences") and "owner" not in changes:
            self._notes.leave_out(f"the patch of the ownerReferences of {name}")
        return Patched(changes, index)

    def _in_full(self, reference: Reference) -> Reference:
        """Returns the reference with its namespace, however a step has spelt it."""
        given = self._given.get(reference)
        return references_to(given[1])[1] if given else reference

    def _merge(self, reference: Reference, document: Value, merge: Value) -> ApiObject:
        self._patched[self._in_full(reference)] = merged = document.merged(merge)
        merged["kind"].one_of([document["kind"].text()], "kind")
        after = _read(merged, self._notes)
        if reference in self._given:  # a stand-in lacks most fields
            note_invalid(merged, after, self._notes)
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


def _as_stored(secret: Value) -> Value:
    """Moves a Secret's `stringData` into its `data`, as the API server does on each write."""
    if not (isinstance(secret.content, dict) and (written := secret["stringData"])):
        return secret
    data = written.replaced(secret["data"].mapping() | written.mapping())
    others = {key: each for key, each in secret.content.items() if key != "stringData"}
    return secret.replaced(others | {"data": data})


def _differences(before: ApiObject, after: ApiObject) -> Json:
    """Returns the attributes that differ. A pod's labels do not count as its spec."""
    if isinstance(before, Pod) and isinstance(after, Pod):
        after = evolve(after, spec=evolve(after.spec, labels=before.spec.labels))
    names = [each.name for each in fields(type(after))]
    return {n: getattr(after, n) for n in names if getattr(after, n) != getattr(before, n)}
