"""The simulated cluster at a prompt."""

import sys
from typing import Any

import click

from volsim._cli.options import model_options, overrides_of


@click.command("shell")
@click.argument("sources", nargs=-1, metavar="[SCENARIO]...")
@model_options
def shell_command(sources: tuple[str, ...], **options: Any) -> None:
    """Poke a simulated cluster with kubectl, findmnt, lsof and scenario steps.

    It starts at time 0 with the manifests of SCENARIO in place, or else empty with one node.
    Commands may also come from a pipe. `help` lists them.

    \b
    volsim shell subpath-held-open
    """
    from volsim._shell.loop import converse
    from volsim._shell.session import Session

    sys.exit(converse(Session(sources, overrides_of(options))))


COMMANDS = (shell_command,)
