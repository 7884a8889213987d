"""The steps that write to the API server."""

from typing import TYPE_CHECKING

from attrs import Factory, evolve, frozen

from volsim._json import Json
from volsim._scenario.reading.document import Value
from volsim._scenario.references import Reference
from volsim._scenario.steps import arguments as types
from volsim._scenario.steps.base import Step, argument
from volsim_models.api.placement import EFFECTS, Taint

if TYPE_CHECKING:
    from volsim._scenario.steps.reader import StepReader


@frozen
class ApplyStep(Step):
    """Create that manifest, or something that `missing` lists; again if it was deleted."""

    verb = "apply"
    example = "pod/a"
    short = "reference"
    reference: Reference = argument(types.MANIFEST, key="object")
    merge: Json | None = argument(types.MERGE, None)
    index: int | None = None  # of the merged object in the scenario's `patched`

    def checked(self, reader: "StepReader", value: Value) -> Step:
        reader.manifests.forget_patches(self.reference)
        if not isinstance(value.content, dict):
            return self
        index = reader.manifests.apply_merged(self.reference, value["merge"].required())
        return evolve(self, index=index)


@frozen
class PatchStep(Step):
    """Apply a JSON merge patch: scale, roll out, change a ConfigMap, edit a node."""

    verb = "patch"
    example = "{object: deployment/web, merge: {spec: {replicas: 2}}}"
    reference: Reference = argument(types.OBJECT, key="object")
    merge: Json = argument(types.MERGE)
    changes: Json = Factory(dict)  # the model's fields that it changes
    index: int | None = None  # of the patched object in the scenario's `patched`
    refusal: str = ""  # the API server's error, if that is known beforehand

    def checked(self, reader: "StepReader", value: Value) -> Step:
        read = reader.manifests.patch(self.reference, value["object"], value["merge"])
        return evolve(self, changes=read.changes, index=read.merged_index, refusal=read.refusal)


@frozen
class DeleteStep(Step):
    """Delete an object without waiting. With `force`, the grace period is 0."""

    verb = "delete"
    example = "pod/a"
    short = "reference"
    reference: Reference = argument(types.OBJECT, key="object")
    force: bool = argument(types.FLAG, False)

    def checked(self, reader: "StepReader", value: Value) -> Step:
        reader.manifests.note_deletion(self.reference)
        return self

    def brief(self) -> str:
        return f"force delete {'/'.join(self.reference)}" if self.force else Step.brief(self)


@frozen
class TaintStep(Step):
    """Add a taint to a node."""

    verb = "taint"
    example = "{node: node-1, key: node.kubernetes.io/out-of-service, effect: NoExecute}"
    node: str = argument(types.NODE)
    key: str = argument(types.TEXT)
    effect: str = argument(types.one_of(EFFECTS, "effect"), "NoExecute")
    value: str = argument(types.TEXT, "")

    @property
    def taint(self) -> Taint:
        return Taint(self.key, self.effect, self.value)


@frozen
class DrainStep(Step):
    """Cordon a node, and evict its pods but for mirror pods and those of DaemonSets."""

    verb = "drain"
    example = "node-1"
    short = "node"
    node: str = argument(types.NODE)
