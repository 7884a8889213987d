"""The commands that list what volsim ships with."""

import click

from volsim._cli.options import json_option
from volsim._cli.showing import console, print_json
from volsim._scenario.reading.document import Value
from volsim._scenario.reading.sources import experiments
from volsim._scenario.reading.versions import read_version
from volsim_models.core import releases


@click.command("list")
@json_option
def list_command(as_json: bool) -> None:
    """List the shipped experiments and their fixes."""
    from volsim._views.terminal.listing import listing, print_listing

    rows = listing(experiments())
    if as_json:
        print_json(rows)
    else:
        print_listing(console(), rows)


@click.command("changes")
@click.option("--kubernetes", metavar="RELEASE", help="Say which of them this release has.")
@json_option
def changes_command(kubernetes: str | None, as_json: bool) -> None:
    """List the modelled upstream changes, for --fix and --revert.

    \b
    volsim changes --kubernetes 1.24
    """
    from volsim._views.terminal.listing import changes, print_changes

    release = None
    if kubernetes is not None:
        release = releases.release(*read_version(Value(kubernetes, "--kubernetes", 0)))
    if as_json:
        print_json(changes(release))
    else:
        print_changes(console(), changes(release))


@click.command("schema")
def schema_command() -> None:
    """Print a JSON Schema of Scenario, for an editor's completion.

    \b
    volsim schema > scenario.schema.json
    """
    from volsim._scenario.schema import schema

    print_json(schema())


COMMANDS = list_command, changes_command, schema_command
