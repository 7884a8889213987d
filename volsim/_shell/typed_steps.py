"""A scenario's steps, typed as a file has them."""

import re

import click

from volsim._errors import InputError
from volsim._scenario.reading.document import Value, read_documents, value_of
from volsim._scenario.steps.failures import InjectStep
from volsim._scenario.steps.nodes import PathStep
from volsim._scenario.steps.registry import STEPS
from volsim._shell.shell import Shell

_STEP = re.compile(r"(?:- +)?([a-z]+)(:|(?=\s)|$)\s*(.*)", re.DOTALL)


def as_step(line: str, commands: dict[str, click.Command]) -> tuple[str, str] | None:
    """Returns the verb and the argument if the line is a step.

    The colon may be left out, unless a command has the verb's name.
    """
    if not (found := _STEP.fullmatch(line)) or found[1] not in STEPS:
        return None
    verb, colon, rest = found.groups()
    is_tool = verb in commands and not colon and not rest.startswith("{")
    return None if is_tool or rest in ("-h", "--help") else (verb, rest)


def perform_typed(shell: Shell, verb: str, text: str) -> None:
    if not text:
        raise InputError(f"{verb} needs more, as in `{verb}: {STEPS[verb].example}`")
    argument = _argument(verb, text)
    keys = [each.key for each in STEPS[verb].arguments()]
    if issubclass(STEPS[verb], PathStep) and isinstance(argument.content, str):
        argument = argument.replaced({"path": argument})
    needs_node = "node" in keys and STEPS[verb] is not InjectStep  # which applies to all by default
    if needs_node and isinstance(argument.content, dict) and not argument["pod"]:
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
