"""Carries out one line. After an error, the shell goes on."""

import re
import shlex
from collections.abc import Callable

import click

from volsim._errors import InputError
from volsim._scenario.steps.registry import STEPS
from volsim._shell.commands import COMMANDS
from volsim._shell.filters import read_filter
from volsim._shell.shell import Refusal, Shell
from volsim._shell.typed_steps import as_step, perform_typed
from volsim._text import did_you_mean, printable

ALIASES = {"k": "kubectl", "?": "help", "logout": "exit"}
_PIECE = re.compile(r"""(?:[^|'"\\]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")*""")
_HERE_DOCUMENT = re.compile(r"""\s*<<-?\s*(['"]?)(\w+)\1""")


def interpret(shell: Shell, line: str, more: Callable[[], str | None]) -> None:
    """`more` reads a further line, for a here-document."""
    shell.output, shell.complaints, shell.here_document, problem = [], [], "", ""
    shell.line = line = line.strip()
    try:
        if step := as_step(line, COMMANDS):
            shell.filtered = False
            perform_typed(shell, *step)
        elif line and not line.startswith("#"):
            _run_pipeline(shell, _take_here_document(shell, line, more))
    except (InputError, click.ClickException) as error:
        problem = _worded(error)
    except Exception as error:
        problem = f"volsim failed, which is a bug in it: {type(error).__name__}: {error}"
    for row in (*shell.output, *shell.complaints):
        click.echo(row)
    if problem:
        click.echo(f"Error: {printable(problem)}", err=True)
        shell.status = 2


def invoke(shell: Shell, words: list[str]) -> None:
    if not (words := words[words[:1] == ["sudo"] :]):
        raise InputError("a command is missing")
    name, *arguments = words
    name = ALIASES.get(name, name)
    command = COMMANDS.get(name)
    own = arguments[: arguments.index("--")] if "--" in arguments else arguments
    if name != "help" and name != "ssh" and {"-h", "--help"} & set(own):
        invoke(shell, ["help", name, *(word for word in own if not word.startswith("-"))])
    elif command:
        with command.make_context(name, arguments, obj=shell, help_option_names=[]) as context:
            command.invoke(context)
    else:
        hint = did_you_mean(name.rstrip(":"), [*COMMANDS, *STEPS])
        if name in getattr(COMMANDS["kubectl"], "commands", ()):
            hint = f'; did you mean "kubectl {name}"?'
        raise InputError(f'unknown command "{name}"{hint or "; `help` lists them"}')


def _take_here_document(shell: Shell, line: str, more: Callable[[], str | None]) -> str:
    if not (found := _HERE_DOCUMENT.search(line)):
        return line
    while (row := more()) is not None and row.strip() != found[2]:
        shell.here_document += f"{row}\n"
    if row is None:
        raise InputError(f"the input ended before {found[2]}")
    return re.sub(r"^cat\s*\|", "", line[: found.start()] + line[found.end() :])


def _run_pipeline(shell: Shell, line: str) -> None:
    words, *rest = _split(line)
    filters = [read_filter(each) for each in rest]
    shell.filtered = bool(filters)
    try:
        invoke(shell, words)
    except Refusal as refusal:
        shell.complain(str(refusal))
    for each in filters:
        shell.output = each(shell.output)


def _split(line: str) -> list[list[str]]:
    """The words of each part of a pipeline. < and > are plain characters, as in <web-0#2>."""
    parts, start = [], 0
    while start <= len(line):
        found = _PIECE.match(line, start)
        assert found
        if line[found.end() : found.end() + 1] not in ("", "|"):
            raise InputError("a quotation is not closed")
        words = shlex.split(found[0])
        comments = [n for n, word in enumerate(words) if word == "#"]
        parts.append(words[: comments[0]] if comments else words)
        if unknown := {";", "&&", "||", "&", ">", ">>", "<"}.intersection(parts[-1]):
            raise InputError(f"this shell has no {min(unknown)}; give one command a line")
        start = len(line) + 1 if comments else found.end() + 1
    return parts


def _worded(error: InputError | click.ClickException) -> str:
    if isinstance(error, InputError):
        return str(error)
    context = getattr(error, "ctx", None)
    path = context.command_path if context else ""
    return (
        f"{path}: {error.format_message().rstrip('.')}; see `help {path}`" if path else str(error)
    )
