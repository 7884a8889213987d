"""Checks a manifest against the table of fields, and keeps only what may be shared."""

import re
from collections.abc import Callable

from volsim._scenario.reading.credentials import without_credentials
from volsim._scenario.reading.document import Value, value_of
from volsim._scenario.reading.field_table import Field, Treatment, fields_of
from volsim._scenario.reading.scalars import whole_number
from volsim._scenario.reading.templates import UNRENDERED, is_template
from volsim._text import did_you_mean

LONGEST_KEPT = 3  # characters of free text, which are too few for a password
VARIABLE = re.compile(r"\$\(([^)]*)\)")
REGISTRATION_FLAG = "--kubelet-registration-path="
MOUNT_OPTIONS = "volume.beta.kubernetes.io/mount-options"
_READ_ANNOTATIONS = re.compile(
    r"volsim/.*|.*/is-default-class|volume\.beta\.kubernetes\.io/storage-class"
    r"|deployment\.kubernetes\.io/revision|pv\.kubernetes\.io/provisioned-by"
    r"|pv\.beta\.kubernetes\.io/gid"
)
_ROLLOUT_STATUS = {
    "StatefulSet": ("updateRevision",),
    "DaemonSet": ("currentNumberScheduled", "updatedNumberScheduled"),
}
_CREATION_ERRORS = "CreateContainerConfigError", "CreateContainerError", "RunContainerError"
_LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
_PROGRAM = re.compile(r"/[\w./-]+|bash|sleep")
_SLEEP_TIME = re.compile(r"\d+[smhd]?|infinity")


class Cleaner:
    """Copies a manifest, with stand-ins for its free text and with numbers in their usual form."""

    def __init__(
        self, stand_in: Callable[[str], str], remark: Callable[[str], None], is_strict: bool
    ) -> None:
        """Unless it `is_strict`, it drops a field that Kubernetes lacks instead of refusing it."""
        self._stand_in, self._remark, self._is_strict = stand_in, remark, is_strict

    def clean(self, value: Value, type: str, is_read: bool = True) -> Value:
        """Cleans a value of one of Kubernetes' types. Templates may stay where it is not read."""
        _refuse_text(value, "mapping")
        fields, kept = fields_of(type), {}
        for key, item in value.mapping().items():
            if item.overrides:
                place = f"{item.path} on line {item.line} of {item.file}"
                self._remark(f"that {place} replaces that on line {item.overrides}, as in kubectl")
            if not (field := fields.get(key)):
                self._refuse_unknown(value, type, key, is_read)
            elif field.type != "any":
                kept[key] = self._field(item, field, key, is_read and field.is_read)
            elif item.content and field.treatment is Treatment.UNDECIDED:
                kept[key] = item.replaced(self._stand_in(repr(item.plain())))
        if type == "Container":
            _restore_what_is_read(value, kept)
        elif type in _ROLLOUT_STATUS and (status := _rollout_status(value, type)):
            kept["status"] = value["status"].replaced(status)
        elif type == "PodStatus" and (reason := creation_error(value)):
            statuses = [{"state": {"waiting": {"reason": reason}}}]
            kept["containerStatuses"] = value_of(statuses, value.file)
        return value.replaced(kept)

    def _refuse_unknown(self, holder: Value, type: str, key: str, is_read: bool) -> None:
        item = holder[key]
        if is_template(key):
            if is_read:
                item.fail(UNRENDERED)
        elif item and self._is_strict and not type.endswith(("Status", "Condition", "Info")):
            place = Value(None, item.file, item.line, holder.path)
            shown = re.split(r"[=:\s]", key)[0][:60]  # a slip can put a value in a key
            place.fail(f'unknown field "{shown}"{_hint(key, type)}')

    def _field(self, value: Value, field: Field, name: str, is_read: bool) -> Value:
        if not value:
            return value
        is_nested = field.is_list or field.is_mapping or bool(fields_of(field.type))
        if is_nested and isinstance(value.content, str):
            if is_template(value.content):
                return value
            if self._is_strict:
                _refuse_text(value, "list" if field.is_list else "mapping")
        if not (self._is_strict or _has_its_shape(value, field)):
            return value.replaced(None)
        if field.is_list and field.type == "setting":
            return value.replaced(self._options(value.items(), field))
        if field.is_list:
            return value.replaced([self._item(each, field, "", is_read) for each in value.items()])
        if name == "annotations":
            return value.replaced(self._annotations(value))
        if field.is_mapping:
            pairs = value.mapping().items()
            return value.replaced({k: self._item(each, field, k, is_read) for k, each in pairs})
        return self._item(value, field, "", is_read)

    def _item(self, value: Value, field: Field, key: str, is_read: bool) -> Value:
        content = value.content
        if content is None:
            return value
        if field.type == "text":
            return self._hidden(value)
        if fields_of(field.type):
            return value if is_template(content) else self.clean(value, field.type, is_read)
        if not isinstance(content, str):
            if not self._is_strict:
                return value.replaced(None)
            value.verbatim()
            return value
        if field.type == "setting":
            hide = self._stand_in_if_long
            return value.replaced(without_credentials(key, content, hide))
        if field.type == "integer" and (number := whole_number(content)) is not None:
            return Value(str(number), value.file, value.line, value.path, "int")
        if field.type == "word" and value.tag != "str" and not _may_be_a_number(value):
            return value.replaced(content)
        return value

    def _options(self, options: list[Value], field: Field) -> list[Value]:
        """Cleans mount options, in which a flag and its value may be two items."""
        kept, previous = [], ""
        for option in options:
            if isinstance(text := option.content, str):
                cleaned = without_credentials("", text, self._stand_in_if_long, previous)
                kept.append(option.replaced(cleaned))
            else:
                kept.append(self._item(option, field, "", is_read=True))
            previous = text if isinstance(text, str) else ""
        return kept

    def _annotations(self, annotations: Value) -> dict[str, Value]:
        kept = {}
        for key, value in annotations.mapping().items():
            if isinstance(value.content, str) and key == MOUNT_OPTIONS:
                kept[key] = value.replaced(without_credentials("", value.content, self._stand_in))
            elif isinstance(value.content, str) and _READ_ANNOTATIONS.fullmatch(key):
                kept[key] = value.replaced(value.content)
            elif key != _LAST_APPLIED:
                kept[key] = self._hidden(value) if value else value
        return kept

    def _hidden(self, value: Value) -> Value:
        text = value.content if isinstance(value.content, str) else repr(value.plain())
        return value.replaced(self._stand_in_if_long(text))

    def _stand_in_if_long(self, text: str) -> str:
        is_harmless = len(text) <= LONGEST_KEPT or text in ("true", "false")
        return text if is_harmless else self._stand_in(text)


def _refuse_text(value: Value, expected: str) -> None:
    """Refuses text in the place of a list or a mapping. It may be a password, so is not quoted."""
    if isinstance(value.content, str) and not is_template(value.content):
        value.fail(f"expected a {expected}, but found text")


def _has_its_shape(value: Value, field: Field) -> bool:
    if field.is_list:
        return isinstance(value.content, list)
    is_mapping = field.is_mapping or bool(fields_of(field.type))
    return isinstance(value.content, dict if is_mapping else str)


def _may_be_a_number(value: Value) -> bool:
    return value.path.endswith((".port", ".maxSurge", ".maxUnavailable"))


def _hint(key: str, type: str) -> str:
    """Says where a misplaced field belongs, or else which field is spelt most like it."""
    homes = {
        "Container": "a container",
        "PodSpec": "the pod's spec",
        "VolumeMount": "an entry of volumeMounts",
        "Volume": "an entry of volumes",
        "ObjectMeta": "metadata",
        "PersistentVolumeClaimSpec": "a claim's spec",
        "StatefulSetSpec": "a StatefulSet's spec",
        "DeploymentSpec": "a Deployment's spec",
        "PodSecurityContext": "the pod's securityContext",
        "SecurityContext": "a container's securityContext",
    }
    found = [words for home, words in homes.items() if key in fields_of(home)]
    if 0 < len(found) <= 2:
        return f"; it belongs in {' or '.join(found)}"
    return did_you_mean(key, fields_of(type), f"{type} has no such field")


def _rollout_status(workload: Value, type: str) -> dict[str, Value]:
    """Returns the fields of its status that say how far a rollout has come."""
    given = (key for key in _ROLLOUT_STATUS[type] if isinstance(workload.peek("status", key), str))
    return {key: workload["status"][key] for key in given}


def creation_error(status: Value) -> str:
    """Returns the reason why a pod's status shows a container that cannot be made, if it does."""
    containers = status.peek_items("containerStatuses")
    reasons = (each.peek("state", "waiting", "reason") for each in containers)
    return next((str(each) for each in reasons if each in _CREATION_ERRORS), "")


def _restore_what_is_read(container: Value, kept: dict[str, Value]) -> None:
    """Puts back a command's program, a registration path, and the variables of a subPathExpr."""
    if path := registration_path(container):
        args = [str(each.content) for each in container["args"].items()]
        place = next(i for i, each in enumerate(args) if each.startswith(REGISTRATION_FLAG))
        kept["args"].items()[place] = container["args"].replaced(REGISTRATION_FLAG + path)
    command = container.peek("command")
    if isinstance(command, list) and command and _PROGRAM.fullmatch(str(command[0].content)):
        words = kept["command"].items()
        words[0] = command[0]
        is_sleep = len(command) == 2 and command[0].content == "sleep"
        if is_sleep and _SLEEP_TIME.fullmatch(time := str(command[1].content)):
            words[1] = command[1].replaced(time)
    if isinstance(env := container.peek("env"), list) and (needed := variables_needed(container)):
        for given, cleaned in zip(env, kept["env"].items(), strict=True):
            if given.peek("name") in needed and isinstance(text := given.peek("value"), str):
                cleaned.mapping()["value"] = given["value"].replaced(text)


def registration_path(container: Value) -> str:
    """Returns the path in a registrar's --kubelet-registration-path, if it is plainly one."""
    for word in (each.content for each in container.peek_items("args")):
        if isinstance(word, str) and word.startswith(REGISTRATION_FLAG):
            values = {str(e.peek("name")): e.peek("value") for e in container.peek_items("env")}
            path = word.removeprefix(REGISTRATION_FLAG)
            if variable := VARIABLE.fullmatch(path):
                path = str(values.get(variable[1]))
            return path if re.fullmatch(r"(/[\w.-]+)+\.sock", path) else ""
    return ""


def variables_needed(container: Value) -> list[str]:
    """Returns the variables that the container's subPathExprs use, directly or through others."""
    needed = [
        name
        for mount in container.peek_items("volumeMounts")
        for name in VARIABLE.findall(str(mount.peek("subPathExpr")))
    ]
    for variable in reversed(container.peek_items("env")):
        if variable.peek("name") in needed:
            needed += VARIABLE.findall(str(variable.peek("value")))
    return needed
