"""Reads commands, from a terminal or from a pipe."""

import sys

import click

from volsim._errors import InputError
from volsim._shell.interpreter import interpret, open_shell
from volsim._shell.session import Session
from volsim._shell.shell import Shell
from volsim._text import printable


def converse(session: Session) -> int:
    """Runs commands until the input ends, and returns the exit status."""
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="replace")  # for terminals that lack the arrows and blocks
    if sys.stdin is None:
        raise InputError("standard input is closed, and the shell reads its commands from it")
    shell = open_shell(session)
    if sys.stdin.isatty():
        from volsim._shell.terminal import at_terminal

        click.echo(greeting(shell))
        at_terminal(shell)
        return 0
    while not shell.over and (line := _echoed(shell.prompt)) is not None:
        interpret(shell, line, lambda: _echoed("> ", blank=True))
    return shell.status


def _echoed(prompt: str, blank: bool = False) -> str | None:
    if not (data := sys.stdin.buffer.readline()):
        return None
    line = data.decode("utf-8-sig", "replace").rstrip("\r\n")
    if blank or line.strip():
        click.echo(prompt + printable(line))
    return line


def greeting(shell: Shell) -> str:
    session, scenario = shell.session, shell.run.scenario
    empty = f"An empty cluster on Kubernetes {scenario.release.name}"
    lines = [f"{scenario.title if session.state.manifests else empty}, at time 0."]
    if assumed := [*scenario.notes.assumed, *session.remarks]:
        lines.append(f"Assumed: {'; '.join(assumed)}.")
    if scenario.notes.unmodelled:
        lines.append(f"Not modelled: {'; '.join(scenario.notes.unmodelled)}.")
    if shell.namespace != "default":
        lines.append(f"kubectl's namespace is {shell.namespace}.")
    if session.script:
        lines.append("`steps` lists its steps, `next` performs one, and `play` all.")
    first = "kubectl get pods" if session.state.manifests else "kubectl apply -f FILE"
    lines.append(f"Time stands still until you `step` or `advance 30s`. Try `{first}`, or `help`.")
    return printable("\n".join(lines))
