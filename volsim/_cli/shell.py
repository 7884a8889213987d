"""The simulated cluster at a prompt."""

import click

COMMANDS: tuple[click.Command, ...] = ()
