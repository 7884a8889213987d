"""The flags that several commands share."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

import click
from click.shell_completion import CompletionItem

from volsim._cli.pictures import picture_options, selection_of
from volsim._errors import InputError
from volsim._output import check_writable
from volsim._scenario.fix_files import read_overrides
from volsim._scenario.reading.sources import experiments
from volsim._scenario.scenario import Overrides
from volsim._views.plot.files import plot_format

Command = TypeVar("Command", bound=Callable[..., Any])
Options = dict[str, Any]

_OUTPUTS = ("plot", "html", "save", "pytest", "markdown")


def file_option(name: str, help: str) -> Callable[[Command], Command]:
    return click.option(f"--{name}", type=click.Path(path_type=Path), metavar="FILE", help=help)


def _together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def apply(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return apply


def completing(shipped: Callable[[], Iterable[str]]) -> Callable[..., list[CompletionItem]]:
    """Shipped names that start so, or else files."""

    def complete(context: object, parameter: object, start: str) -> list[CompletionItem]:
        names = [CompletionItem(name) for name in shipped() if start and name.startswith(start)]
        return names or [CompletionItem(start, type="file")]

    return complete


scenario_argument = click.argument(
    "sources",
    nargs=-1,
    required=True,
    metavar="SCENARIO...",
    shell_complete=completing(experiments),
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
verbose_option = click.option(
    "--verbose",
    "-v",
    is_flag=True,
    help="Also print noise, failed remedies and what was not reached.",
)
driver_option = click.option(
    "--driver", multiple=True, metavar="FILE", help="Use a driver of your own, in Python."
)
model_options = _together(
    click.option("--kubernetes", metavar="RELEASE", help="Use this release, such as 1.20."),
    click.option(
        "--fix",
        multiple=True,
        metavar="FIX",
        help="Apply a Python file, a shipped fix or an upstream PR.",
    ),
    click.option("--revert", multiple=True, metavar="PR", help="Take an upstream change out."),
    driver_option,
)
result_options = _together(
    file_option("plot", "Draw the run: .png, .svg or .pdf."),
    picture_options,
    file_option("html", "Write a page on which to step through the run."),
    file_option("pytest", "Write the worst finding as a pytest file."),
    json_option,
    verbose_option,
    click.option("--log", is_flag=True, help="Also print every event and log line."),
)


def folder_option(help: str) -> Callable[[Command], Command]:
    kind = click.Path(path_type=Path)
    return click.option("--save", "folder", type=kind, metavar="FOLDER", help=help)


def budget_options(runs: str, jobs: int | None = 1) -> Callable[[Command], Command]:
    return _together(
        click.option("--runs", type=click.IntRange(1), help=runs),
        click.option(
            "--seconds", type=click.FloatRange(0, min_open=True), help="Stop after this long."
        ),
        click.option("--seed", type=int, default=0, show_default=True, help="Which runs to try."),
        click.option(
            "--jobs",
            type=click.IntRange(1, 256),
            default=jobs,
            help=f"Use this many of this machine's cores.  [default: {jobs or 'all'}]",
        ),
        click.option(
            "--scheduler", metavar="ADDRESS", help="Use the Dask cluster at this address."
        ),
    )


def search_options(runs: str, jobs: int | None = 1) -> Callable[[Command], Command]:
    faults = click.option("--faults", metavar="KIND,...", help="Allow these faults, or none.")
    return _together(budget_options(runs, jobs), faults)


def overrides_of(options: Options) -> Overrides:
    faults = options.get("faults")
    return read_overrides(
        options.get("kubernetes"),
        options.get("fix", ()),
        options.get("revert", ()),
        None if faults is None else [] if faults in ("", "none") else faults.split(","),
        options["driver"],
    )


def check_outputs(options: Options, inputs: Iterable[str]) -> None:
    """Before the work, so that a long search does not end in an error."""
    selection_of(options)
    inputs, named = [*inputs, *options.get("fix", ()), *options["driver"]], dict[Path, str]()
    for flag, path in ((flag, options[flag]) for flag in _OUTPUTS if options.get(flag)):
        if flag == "plot":
            plot_format(path)
        check_writable(path, inputs)
        if flag == "html":
            from volsim._views.html.document import check_name

            check_name(path)
        if (other := named.setdefault(path.resolve(), flag)) != flag:
            raise InputError(f"--{other} and --{flag} both name {path}")
