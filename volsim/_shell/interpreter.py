"""Carries out one line. After an error, the shell goes on."""

import re
from collections.abc import Callable
from typing import NamedTuple

import click

from volsim._errors import InputError
from volsim._scenario.steps.registry import STEPS
from volsim._shell.advice import INSTEAD
from volsim._shell.commands import COMMANDS
from volsim._shell.filters import FILTERS, read_filter
from volsim._shell.node.files import filter_files, write_file
from volsim._shell.session import Session
from volsim._shell.shell import Refusal, Shell
from volsim._shell.syntax import Pipeline, pipelines
from volsim._shell.typed_steps import as_step, perform_typed
from volsim._text import did_you_mean, printable

ALIASES = {
    "k": "kubectl",
    "?": "help",
    "logout": "exit",
    "bash": "sh",
    "/bin/sh": "sh",
    "/bin/bash": "sh",
    "less": "cat",
    "more": "cat",
}
HERE_DOCUMENT = re.compile(r"""\s*<<-?\s*(['"]?)(\w+)\1""")
MOST_NESTED = 10  # of `ssh` and `sh -c` inside each other
_PASS_ON = ("help", "ssh", "sh", "echo")  # their arguments are not their own flags
_HUMAN_READABLE = ("df", "ls")  # for these, -h is no call for help


class Reply(NamedTuple):
    """What a line printed, and what was wrong with it if it was bad input."""

    lines: list[str]
    error: str


def open_shell(session: Session) -> Shell:
    return Shell(session, _invoke, _run_line)


def execute(shell: Shell, line: str, more: Callable[[], str | None] = lambda: None) -> Reply:
    """Carries out a line. `more` reads a further line, for a here-document."""
    shell.printed, shell.output, shell.complaints, shell.here_document = [], [], [], ""
    shell.line, error = line.strip(), ""
    try:
        if step := as_step(shell.line, COMMANDS):
            shell.filtered = False
            perform_typed(shell, *step)
        elif not shell.line.startswith("#"):
            _run_line(shell, _take_here_document(shell, shell.line, more))
    except (InputError, click.ClickException) as problem:
        error = _worded(problem)
    except Exception as problem:
        error = f"volsim failed, which is a bug in it: {type(problem).__name__}: {problem}"
    shell.leave_ended_containers()
    if error:
        shell.status = 2
    return Reply([*shell.printed, *shell.output, *shell.complaints], printable(error))


def interpret(shell: Shell, line: str, more: Callable[[], str | None]) -> None:
    """Carries out a line, and prints its reply."""
    reply = execute(shell, line, more)
    for row in reply.lines:
        click.echo(row)
    if reply.error:
        click.echo(f"Error: {reply.error}", err=True)


def _run_line(shell: Shell, line: str) -> None:
    """Runs each command of a line. For `sh -c` and `ssh`, the output stays open to filters."""
    is_nested, failed, outputs = shell.depth > 0, False, list[str]()
    for pipeline in pipelines(line):
        if failed and pipeline.needs_success:
            continue
        if not is_nested:
            shell.line = pipeline.text
        earlier, shell.complaints, shell.has_failed = shell.complaints, [], False
        try:
            _run_pipeline(shell, pipeline)
        finally:
            failed, shell.complaints = shell.has_failed, [*earlier, *shell.complaints]
        outputs, shell.output = [*outputs, *shell.output], []
        if not is_nested:
            shell.printed += [*outputs, *shell.complaints]
            outputs, shell.complaints = [], []
    shell.output = outputs


def _run_pipeline(shell: Shell, pipeline: Pipeline) -> None:
    words, *rest = pipeline.commands
    filters = [read_filter(each) for each in rest]
    if any(each.files for each in filters):
        raise InputError("a command after a | reads no files")
    shell.filtered = bool(filters or pipeline.target)
    try:
        _invoke(shell, words)
    except Refusal as refusal:
        shell.complain(str(refusal))
    if pipeline.joins_errors:
        shell.output += shell.complaints
    if pipeline.joins_errors or pipeline.hides_errors:
        shell.complaints = []
    for each in filters:
        shell.output = each.apply(shell.output)
        shell.has_failed = shell.output == each.no_match  # the last command decides
    if pipeline.target:
        text, shell.output = "".join(f"{row}\n" for row in shell.output), []
        if pipeline.target != "/dev/null":
            write_file(shell, pipeline.target, text, pipeline.appends)


def _invoke(shell: Shell, words: list[str]) -> None:
    if words[:1] == ["sudo"]:
        words = words[1:]
    if not words:
        raise InputError("a command is missing")
    if shell.depth >= MOST_NESTED:
        raise InputError(f"commands are nested over {MOST_NESTED} deep")
    name, *arguments = words
    name = ALIASES.get(name, name)
    own = arguments[: arguments.index("--")] if "--" in arguments else arguments
    asks_for_help = "--help" in own or ("-h" in own and name not in _HUMAN_READABLE)
    shell.depth += 1
    try:
        if name in INSTEAD:
            raise InputError(f"{name} is not modelled; {INSTEAD[name]}")
        if asks_for_help and name not in _PASS_ON:
            _invoke(shell, ["help", name, *(word for word in own if not word.startswith("-"))])
        elif command := COMMANDS.get(name):
            with command.make_context(name, arguments, obj=shell, help_option_names=[]) as context:
                command.invoke(context)
        elif name in FILTERS:
            filter_files(shell, name, read_filter([name, *arguments]))
        else:
            raise InputError(_unknown(name))
    finally:
        shell.depth -= 1


def _unknown(name: str) -> str:
    hint = did_you_mean(name.rstrip(":"), [*COMMANDS, *STEPS], "`help` lists them")
    if name in getattr(COMMANDS["kubectl"], "commands", ()):
        hint = f'; did you mean "kubectl {name}"?'
    elif name.rstrip(":") in STEPS:
        hint = "; a scenario's step goes on a line of its own"
    return f'unknown command "{name}"{hint}'


def _take_here_document(shell: Shell, line: str, more: Callable[[], str | None]) -> str:
    if not (found := HERE_DOCUMENT.search(line)):
        return line
    while (row := more()) is not None and row.strip() != found[2]:
        shell.here_document += f"{row}\n"
    if row is None:
        raise InputError(f"the input ended before {found[2]}")
    return re.sub(r"^cat\s*\|", "", line[: found.start()] + line[found.end() :])


def _worded(error: InputError | click.ClickException) -> str:
    if isinstance(error, InputError):
        return str(error)
    context = getattr(error, "ctx", None)
    path = context.command_path if context else ""
    return (
        f"{path}: {error.format_message().rstrip('.')}; see `help {path}`" if path else str(error)
    )
