"""A scenario's steps, typed as a file has them."""

import re

import click

from volsim._errors import InputError
from volsim._scenario.reading.document import Value, read_documents
from volsim._scenario.steps import VERBS
from volsim._shell.data import value_of
from volsim._shell.shell import Shell

EXAMPLES = {
    "apply": "pod/a",
    "patch": "{object: deployment/web, merge: {spec: {replicas: 2}}}",
    "delete": "pod/a",
    "wait": "{pod: a, status: Running, timeout: 2m}",
    "sleep": "30s",
    "checkpoint": "before",
    "kill": "{pod: a, container: app}",
    "stop": "node/node-1",
    "start": "node/node-1",
    "restart": "kubelet/node-1",
    "open": "{as: backup, node: node-1, path: /tmp/log}",
    "unshare": "{as: agent, node: node-1, propagation: private}",
    "close": "backup",
    "mkdir": "{node: node-1, path: /data}",
    "remove": "{node: node-1, path: /data}",
    "mount": "{node: node-1, path: /data}",
    "umount": "{node: node-1, path: /data, lazy: true}",
    "inject": "{call: NodeStageVolume, code: DeadlineExceeded, effect: true, times: 1}",
    "heal": "NodeStageVolume",
    "detach": "{volume: pv-1, node: node-1}",
    "taint": "{node: node-1, key: node.kubernetes.io/out-of-service, effect: NoExecute}",
    "drain": "node-1",
    "parallel": "[[delete: pod/a], [restart: kubelet/node-1]]",
    "assert": "{pod: a, status: Running}",
    "note": "the backup begins",
}
_ON_PATHS = ("mkdir", "remove", "mount", "umount")
_ON_NODES = (*_ON_PATHS, "open", "unshare", "detach", "taint")
_STEP = re.compile(r"(?:- +)?([a-z]+)(:|(?=\s)|$)\s*(.*)", re.DOTALL)


def as_step(line: str, commands: dict[str, click.Command]) -> tuple[str, str] | None:
    """Its verb and argument. The colon may be left out, unless a tool has that name."""
    if not (found := _STEP.fullmatch(line)) or found[1] not in VERBS:
        return None
    verb, colon, rest = found.groups()
    is_tool = verb in commands and not colon and not rest.startswith("{")
    return None if is_tool or rest in ("-h", "--help") else (verb, rest)


def perform_typed(shell: Shell, verb: str, text: str) -> None:
    if not text:
        raise InputError(f"{verb} needs more, as in `{verb}: {EXAMPLES.get(verb, '...')}`")
    argument = _argument(verb, text)
    if verb in _ON_PATHS and isinstance(argument.content, str):
        argument = argument.replaced({"path": argument})
    if verb in _ON_NODES and isinstance(argument.content, dict) and not argument["pod"]:
        argument.content = {"node": argument.replaced(shell.node)} | argument.content
    holder = Value({"kind": value_of("Scenario", verb), verb: argument}, verb, 0)
    (redacted,) = shell.session.redacted([holder])
    performed, entries = shell.session.perform(shell.line, [{verb: redacted[verb]}])
    if verb in ("wait", "sleep", "parallel"):
        shell.tell_news(entries)
    shell.tell_errors(performed)


def _argument(verb: str, text: str) -> Value:
    if verb == "note" and text[0] not in "'\"":
        return value_of(text, verb)
    try:
        (document, *_) = read_documents(f"{verb}: {text}".encode(errors="replace"), "")
    except InputError as error:
        raise InputError(re.sub(r"^:\d+", verb, str(error))) from None
    return value_of(document[verb].plain(), verb)
