"""A JSON Schema of `Scenario`, for editors. The reader has the last word, and is more lenient."""

from collections.abc import Iterable
from typing import Any

from volsim._scenario.scenario import FAULTS, VERDICTS
from volsim._scenario.steps import STATUSES
from volsim_models.api.placement import EFFECTS
from volsim_models.csi.calls import CODES, METHODS

Json = dict[str, Any]

_TEXT, _FLAG, _COUNT = {"type": "string"}, {"type": "boolean"}, {"type": "integer", "minimum": 0}
_DURATION = {"type": ["string", "number"], "description": "Such as 500ms, 30s or 1m30s."}
_OBJECT = _TEXT | {"description": "KIND/NAME, such as pod/web-0."}
_COMPONENT = _TEXT | {
    "examples": [
        *("kubelet/NODE", "node/NODE", "driver/NODE", "network/NODE", "fuse/NODE/PV"),
        *("storage/PV", "controller-manager", "attacher"),
    ]
}


def _one_of(words: Iterable[str]) -> Json:
    return {"enum": list(words)}


def _list(items: Json) -> Json:
    return {"type": "array", "items": items}


def _fields(*required: str, **fields: Json) -> Json:
    """A required field that is not described is text."""
    return {
        "type": "object",
        "properties": dict.fromkeys(required, _TEXT) | fields,
        "required": list(required),
        "additionalProperties": False,
    }


def _either(*options: Json) -> Json:
    return {"anyOf": list(options)}


def _step() -> Json:
    status, call = _either(_one_of(STATUSES), {"pattern": "^Init:"}), _one_of(METHODS)
    on_host = _fields("node", "path")
    merge = _fields("object", "merge", object=_OBJECT, merge={"type": "object"})
    verbs = {
        "apply": _either(_OBJECT, merge),
        "patch": merge,
        "delete": _either(_OBJECT, _fields("object", object=_OBJECT, force=_FLAG)),
        "wait": _either(
            _fields("pod", "status", status=status, timeout=_DURATION),
            _fields("call", call=call, timeout=_DURATION),
        ),
        "sleep": _DURATION,
        "kill": _fields("pod", container=_TEXT),
        **dict.fromkeys(("stop", "start", "restart"), _COMPONENT),
        **dict.fromkeys(("checkpoint", "close", "drain", "note"), _TEXT),
        "open": _fields("as", "path", pod=_TEXT, container=_TEXT, node=_TEXT, cwd=_FLAG),
        "unshare": _fields("as", "node", propagation=_one_of(("private", "slave"))),
        **dict.fromkeys(("mkdir", "remove", "mount"), on_host),
        "umount": _fields("node", "path", lazy=_FLAG),
        "inject": _fields(
            "call",
            call=call,
            code=_one_of(CODES),
            delay=_DURATION,
            effect=_FLAG,
            times=_COUNT,
            node=_TEXT,
            volume=_TEXT,
        ),
        "heal": call,
        "detach": _fields("volume", "node"),
        "taint": _fields("node", "key", effect=_one_of(EFFECTS), value=_TEXT),
        "parallel": _list(_list({"$ref": "#/definitions/step"})),
        "assert": _fields(pod=_TEXT, status=status, canUse=_TEXT, event=_TEXT, log=_TEXT),
    }
    return _fields(**verbs) | {"minProperties": 1, "maxProperties": 1}


def _spec() -> Json:
    outcome = {"verdict": _one_of(VERDICTS), "signature": _TEXT}
    node = _fields(
        "name",
        labels={"type": "object"},
        taints=_list(_fields("key", effect=_one_of(EFFECTS), value=_TEXT)),
        rootFilesystem=_one_of(("ext4", "overlay")),
        missingMountHelpers=_list(_one_of(("glusterfs", "nfs"))),
        directories=_list(_TEXT),
        suitsAll=_FLAG,
        missingPaths=_list(_TEXT),
    )
    driver = _fields(
        "name",
        kind=_one_of(("disk", "network", "fuse")),
        recover=_one_of(("none", "rebind")),
        maxVolumes=_COUNT,
        **dict.fromkeys(("attach", "stage", "lock", "checksStaging"), _FLAG),
        **dict.fromkeys(("attachTime", "detachTime", "stageTime"), _DURATION),
    )
    folders = _list(_TEXT)
    return _fields(
        kubernetes={"type": ["string", "number"], "description": "Such as 1.34."},
        revert=_list(_COUNT),
        missing=_list(_OBJECT),
        deferred=_list(_OBJECT),
        nodes=_list(node),
        drivers=_list(driver),
        volumes=_list(
            _fields("name", files=_COUNT, group=_COUNT, folders=folders, automounts=folders)
        ),
        disableForceDetachOnTimeout=_FLAG,
        steps=_list({"$ref": "#/definitions/step"}),
        deadline=_DURATION,
        faults=_fields(max=_COUNT, kinds=_list(_one_of(FAULTS))),
        expect=_fields(**outcome, explore=_fields(**outcome)),
    )


def schema() -> Json:
    """The other documents of a file are manifests, which it lets be."""
    header = {"apiVersion": {"const": "volsim/v1"}, "metadata": {"type": "object"}}
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A volsim scenario",
        "if": {"properties": {"kind": {"const": "Scenario"}}, "required": ["kind"]},
        "then": _fields("apiVersion", "kind", **header, spec=_spec()),
        "definitions": {"step": _step()},
    }
