"""The kinds of argument that steps take."""

from collections.abc import Collection

from volsim._scenario.reading.document import Value
from volsim._scenario.reading.fields import absolute_path
from volsim._scenario.steps.base import ArgumentType
from volsim_models.api.klog import go_duration
from volsim_models.csi.requests import Code, Method
from volsim_models.world.components import Part

STATUSES = (
    *("Pending", "ContainerCreating", "PodInitializing", "Running", "NotReady", "Completed"),
    *("Error", "StartError", "CrashLoopBackOff", "CreateContainerConfigError"),
    *("CreateContainerError", "RunContainerError", "ContainerStatusUnknown", "Terminating"),
    *("Succeeded", "Failed", "Unknown", "NodeAffinity", "NodePorts"),
    *("VolumeAttachmentLimitExceeded", "Gone"),
)
_STRING = {"type": "string"}
_REFERENCE = _STRING | {"description": "KIND/NAME, such as pod/web-0, or KIND/NAMESPACE/NAME."}
_STEPS = {"type": "array", "items": {"$ref": "#/definitions/step"}}


def one_of(words: Collection[str], what: str) -> ArgumentType:
    """Returns the type of an argument that is one of these words, in any letter case."""
    return ArgumentType(lambda _, value: value.in_any_case(words, what), {"enum": list(words)})


def _read_status(reader: object, value: Value) -> str:
    if not value.text().lower().startswith("init:"):
        return value.in_any_case(STATUSES, "status")
    rest = value.text()[len("Init:") :]
    value.content = "Init:" + next((s for s in STATUSES if s.lower() == rest.lower()), rest)
    return value.text()


def _read_method(reader: object, value: Value) -> Method:
    return Method(value.in_any_case([each.value for each in Method], "call"))


def _read_code(reader: object, value: Value) -> Code:
    return Code.spelt(value.text()) or Code(value.one_of(list(Code), "gRPC code"))


TEXT = ArgumentType(lambda _, value: value.text(), _STRING)
FREE_TEXT = ArgumentType(lambda _, value: value.verbatim(), _STRING)
FLAG = ArgumentType(lambda _, value: value.flag(), {"type": "boolean"})
COUNT = ArgumentType(lambda _, value: value.number(least=1), {"type": "integer", "minimum": 1})
DURATION = ArgumentType(
    lambda _, value: value.duration(),
    {"type": ["string", "number"], "description": "Such as 500ms, 30s or 1m30s."},
    go_duration,
)
PATH = ArgumentType(lambda _, value: absolute_path(value), _STRING)
MERGE = ArgumentType(lambda _, value: value.plain(), {"type": "object"})
STATUS = ArgumentType(_read_status, {"anyOf": [{"enum": list(STATUSES)}, {"pattern": "^Init:"}]})
METHOD = ArgumentType(_read_method, {"enum": [each.value for each in Method]}, str)
CODE = ArgumentType(_read_code, {"enum": [each.value for each in Code]}, str)
CONTAINER = ArgumentType(lambda _, value: value.text().lower(), _STRING)

# Those that name something in the scenario.
OBJECT = ArgumentType(lambda reader, value: reader.object(value), _REFERENCE, "/".join)
MANIFEST = ArgumentType(lambda reader, value: reader.manifest(value), _REFERENCE, "/".join)
POD = ArgumentType(lambda reader, value: reader.pod(value), _STRING)
NODE = ArgumentType(lambda reader, value: reader.node(value), _STRING)
VOLUME = ArgumentType(lambda reader, value: reader.volume(value), _STRING)
NEW_PROCESS = ArgumentType(lambda reader, value: reader.new_process(value), _STRING)
PROCESS = ArgumentType(lambda reader, value: reader.process(value), _STRING)
COMPONENT = ArgumentType(
    lambda reader, value: reader.component(value),
    {**_STRING, "examples": [part.pattern for part in Part]},
    str,
)
BRANCHES = ArgumentType(
    lambda reader, value: tuple(reader.read(branch) for branch in value.items()),
    {"type": "array", "items": _STEPS},
    lambda branches: [[step.data for step in branch] for branch in branches],
)
