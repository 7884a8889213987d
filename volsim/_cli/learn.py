"""The lessons."""

import click

COMMANDS: tuple[click.Command, ...] = ()
