"""A JSON Schema of `Scenario`, for editors. The reader has the last word, and is more lenient."""

from collections.abc import Iterable

from volsim._json import Json
from volsim._scenario.faults import FAULTS
from volsim._scenario.scenario import VERDICTS
from volsim._scenario.steps import arguments
from volsim._scenario.steps.base import Step
from volsim._scenario.steps.nodes import MOUNT_HELPERS
from volsim._scenario.steps.reader import FORMATS
from volsim._scenario.steps.registry import STEPS
from volsim_models.api.placement import EFFECTS
from volsim_models.api.specs import EXPANSIONS
from volsim_models.core.releases import GATES

_TEXT, _FLAG, _COUNT = {"type": "string"}, {"type": "boolean"}, {"type": "integer", "minimum": 0}
_DURATION, _OBJECT = arguments.DURATION.schema, arguments.OBJECT.schema


def _one_of(words: Iterable[str]) -> Json:
    return {"enum": list(words)}


def _list(items: Json) -> Json:
    return {"type": "array", "items": items}


def _fields(*required: str, **fields: Json) -> Json:
    """Describes a mapping. A required field that is not described is text."""
    return {
        "type": "object",
        "properties": dict.fromkeys(required, _TEXT) | fields,
        "required": list(required),
        "additionalProperties": False,
    }


def _arguments(step: type[Step]) -> Json:
    """Describes what may follow a step's verb."""
    declared = step.arguments()
    forms = [each.type.schema for each in declared if each.name == step.short]
    if step.has_long_form():
        required = [each.key for each in declared if each.is_required]
        forms.append(_fields(*required, **{each.key: each.type.schema for each in declared}))
        if step.needs_one_of:
            forms[-1]["anyOf"] = [{"required": list(keys)} for keys in step.needs_one_of]
    return {"description": step.__doc__, "anyOf": forms}


def _step() -> Json:
    verbs = {verb: _arguments(step) for verb, step in STEPS.items()}
    return _fields(**verbs) | {"minProperties": 1, "maxProperties": 1}


def _spec() -> Json:
    outcome = {"verdict": _one_of(VERDICTS), "signature": _TEXT}
    node = _fields(
        "name",
        labels={"type": "object"},
        taints=_list(_fields("key", effect=_one_of(EFFECTS), value=_TEXT)),
        rootFilesystem=_one_of(("ext4", "overlay")),
        missingMountHelpers=_list(_one_of(MOUNT_HELPERS)),
        directories=_list(_TEXT),
        suitsAll=_FLAG,
        hasNfsModule=_FLAG,
        kubeletRoot=_TEXT,
        rootPropagation=_one_of(("shared", "private")),
        selinux=_FLAG,
        missingPaths=_list(_TEXT),
    )
    driver = _fields(
        "name",
        kind=_one_of(("disk", "network", "fuse")),
        recover=_one_of(("none", "rebind")),
        expand=_one_of(EXPANSIONS),
        maxVolumes=_COUNT,
        registersOnce=_FLAG,
        **dict.fromkeys(("attach", "stage", "lock", "checksStaging", "daemonsInPlugin"), _FLAG),
        **dict.fromkeys(("attachTime", "detachTime", "stageTime", "deviceWait"), _DURATION),
        nouuid=_FLAG,
        makesStagingPath=_FLAG,
    )
    folders = _list(_TEXT)
    return _fields(
        kubernetes={"type": ["string", "number"], "description": "Such as 1.34."},
        revert=_list(_COUNT),
        featureGates={
            "type": "object",
            "properties": dict.fromkeys(GATES, _FLAG),
            "additionalProperties": _FLAG,
        },
        missing=_list(_OBJECT),
        deferred=_list(_OBJECT),
        nodes=_list(node),
        drivers=_list(driver),
        volumes=_list(
            _fields(
                "name",
                files=_COUNT,
                group=_COUNT,
                owner=_COUNT,
                mode={"type": ["string", "integer"], "description": 'In octal, such as "755".'},
                format=_one_of(FORMATS),
                folders=folders,
                automounts=folders,
                forgetsHandles=_FLAG,
                nameIsUnknown=_FLAG,
                needsMountOption=_TEXT,
            )
        ),
        disableForceDetachOnTimeout=_FLAG,
        steps=_list({"$ref": "#/definitions/step"}),
        deadline=_DURATION,
        faults=_fields(max=_COUNT, kinds=_list(_one_of(FAULTS))),
        expect=_fields(**outcome, explore=_fields(**outcome)),
    )


def schema() -> Json:
    """Returns the schema. It accepts any document that is not a Scenario."""
    header = {"apiVersion": {"const": "volsim/v1"}, "metadata": {"type": "object"}}
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A volsim scenario",
        "if": {"properties": {"kind": {"const": "Scenario"}}, "required": ["kind"]},
        "then": _fields("apiVersion", "kind", **header, spec=_spec()),
        "definitions": {"step": _step()},
    }
