"""Defines the flags that choose what `--plot` draws, and draws it."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import click

from volsim._errors import InputError
from volsim._sim.result import Result
from volsim._views.plot.files import write_plot
from volsim._views.selection import NO_SELECTION, Picture, Selection, read_selection

Command = TypeVar("Command", bound=Callable[..., Any])

_OPTIONS = (
    click.option(
        "--picture",
        type=click.Choice([each.value for each in Picture]),
        help="What --plot draws.  [default: sequence for a race, else timeline]",
    ),
    click.option(
        "--lanes",
        metavar="NAME,...",
        help="Draw only these pods, volumes, nodes or kinds of lane; or all.",
    ),
    click.option("--from", "plot_from", metavar="TIME", help="Draw from this time, such as 10s."),
    click.option("--to", "plot_to", metavar="TIME", help="Draw up to this time, such as 1m30s."),
)


def picture_options(command: Command) -> Command:
    """Adds the flags to a command that has `--plot`."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def selection_of(options: Mapping[str, Any]) -> Selection:
    """Reads the flags. A command calls this before its work too, so that an error comes early."""
    picture, lanes, start, end = map(options.get, ("picture", "lanes", "plot_from", "plot_to"))
    selection = read_selection(
        picture, () if lanes is None else lanes, start, end, ("--from", "--to")
    )
    if selection != NO_SELECTION and not options.get("plot"):
        raise InputError("--picture, --lanes, --from and --to are for a plot; add --plot FILE")
    return selection


def draw(options: Mapping[str, Any], *results: Result, signature: str = "") -> None:
    """Writes the file that `--plot` names, with one run or with several to compare."""
    write_plot(options["plot"], *results, signature=signature, selection=selection_of(options))
