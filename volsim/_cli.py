"""The volsim command. Slow imports wait until a command needs them."""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from volsim._errors import InputError
from volsim._output import check_writable, write_whole
from volsim._run.choices import Chooser
from volsim._run.remedies import with_remedies
from volsim._run.run import Result, run
from volsim._scenario.document import Value
from volsim._scenario.scenario import Expectation, Overrides, load
from volsim._scenario.sources import experiments
from volsim._scenario.versions import read_version
from volsim._search.counterexample import counterexample_json, load_counterexample
from volsim._views.result_json import result_json
from volsim._views.text import printable
from volsim_models import releases

if TYPE_CHECKING:
    from rich.console import Console

Command = TypeVar("Command", bound=Callable[..., None])

DEFAULT_RUNS = 500
PLOT_FORMATS = ("png", "svg", "pdf")


class _BadInput(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise _BadInput(printable(str(error))) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="volsim")
def main() -> None:
    """Simulate the Kubernetes volume lifecycle, find where it sticks, and say why.

    \b
    volsim run pod.yaml
    volsim run overlay-subpath --plot timeline.png
    volsim explore stage-timeout-forgotten --save race.json
    volsim replay race.json --kubernetes 1.20

    The exit status is 0 for the expected outcome, 1 for another, and 2 for bad input.
    """


def _common_options(command: Command) -> Command:
    path = click.Path(path_type=Path)
    for option in (
        click.option("--log", is_flag=True, help="Also print every event and log line."),
        click.option("--json", "as_json", is_flag=True, help="Print the result as JSON."),
        click.option(
            "--plot", type=path, metavar="FILE", help="Draw the timeline: .png, .svg or .pdf."
        ),
        click.option("--revert", multiple=True, metavar="PR", help="Take an upstream change out."),
        click.option("--fix", multiple=True, metavar="PR", help="Backport an upstream change."),
        click.option("--kubernetes", metavar="RELEASE", help="Use this release, such as 1.20."),
    ):
        command = option(command)
    return command


_scenario_argument = click.argument("sources", nargs=-1, required=True, metavar="SCENARIO...")


@main.command("run")
@_scenario_argument
@_common_options
def run_command(sources: tuple[str, ...], **options: Any) -> None:
    """Run once, in the default order and with typical latencies.

    SCENARIO is a file, several files, a folder, - for standard input, or an experiment's name.
    """
    scenario = load(sources, _overrides(options))
    _check_outputs(options, sources)
    result = run(scenario)
    _show(result, options)
    _exit(result, scenario.expect_run, result.assertions_hold)


@main.command("explore")
@_scenario_argument
@_common_options
@click.option(
    "--runs", type=click.IntRange(1), help=f"Stop after this many.  [default: {DEFAULT_RUNS}]"
)
@click.option("--seconds", type=click.FloatRange(0, min_open=True), help="Stop after this long.")
@click.option("--seed", type=int, default=0, show_default=True, help="Which runs to try.")
@click.option("--faults", metavar="KIND,...", help="Allow these faults, or none.")
@click.option(
    "--save", type=click.Path(path_type=Path), metavar="FILE", help="Save the worst counterexample."
)
def explore_command(
    sources: tuple[str, ...], runs: int | None, seconds: float | None, seed: int, **options: Any
) -> None:
    """Search delays, orders and faults, and show the worst finding, shrunk.

    Ctrl-C stops the search and keeps what it has found.
    """
    scenario = load(sources, _overrides(options))
    _check_outputs(options, sources)
    from volsim._search.explore import explore
    from volsim._views.progress import progress
    from volsim._views.report import print_search

    runs = runs or (None if seconds else DEFAULT_RUNS)
    with progress(runs, seconds) as report:
        search = explore(scenario, seed, runs, seconds, report)
    result = run(scenario, Chooser(search.worst_plan))
    if save := options["save"]:
        if search.found:
            write_whole(save, _json(counterexample_json(result)).encode())
        click.echo(
            printable(f"Saved {save}" if search.found else f"Nothing to save in {save}"), err=True
        )
    summary = {
        "runs": search.runs,
        "seconds": round(search.seconds, 2),
        "signatures": search.signatures,
    }
    summary |= {"seed": seed, "interrupted": search.interrupted}
    _show(result, options, {"search": summary}, lambda console: print_search(console, search))
    _exit(result, scenario.expect_explore, signatures=search.signatures)


@main.command("replay")
@click.argument("file")
@_common_options
def replay_command(file: str, **options: Any) -> None:
    """Run a saved counterexample again, exactly."""
    scenario, plan, expected = load_counterexample(file, _overrides(options))
    _check_outputs(options, [file])
    result = run(scenario, Chooser(plan))
    _show(result, options)
    if unused := len(plan.keys() - result.plan.keys()):
        click.echo(
            f"{unused} of the {len(plan)} saved choices did not come up in this run.", err=True
        )
    _exit(result, expected)


@main.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print the list as JSON.")
def list_command(as_json: bool) -> None:
    """List the shipped experiments."""
    from volsim._views.listing import listing, print_listing

    rows = listing(experiments())
    if as_json:
        click.echo(_json(rows), nl=False)
    else:
        print_listing(_console(), rows)


@main.command("changes")
@click.option("--kubernetes", metavar="RELEASE", help="Say which of them this release has.")
@click.option("--json", "as_json", is_flag=True, help="Print the list as JSON.")
def changes_command(kubernetes: str | None, as_json: bool) -> None:
    """List the modelled upstream changes, for --fix and --revert."""
    from volsim._views.listing import changes, print_changes

    release = None
    if kubernetes is not None:
        release = releases.release(*read_version(Value(kubernetes, "--kubernetes", 0)))
    if as_json:
        click.echo(_json(changes(release)), nl=False)
    else:
        print_changes(_console(), changes(release))


def _overrides(options: dict[str, Any]) -> Overrides:
    def given(flag: str, texts: Any) -> tuple[Value, ...]:
        return tuple(Value(text.strip(), f"--{flag}", 0) for text in texts)

    release, faults = options["kubernetes"], options.get("faults")
    kinds = [] if faults in (None, "", "none") else str(faults).split(",")
    return Overrides(
        None if release is None else Value(release, "--kubernetes", 0),
        given("fix", options["fix"]),
        given("revert", options["revert"]),
        None if faults is None else given("faults", kinds),
    )


def _check_outputs(options: dict[str, Any], inputs: Any) -> None:
    plot, save = options["plot"], options.get("save")
    if plot and plot.suffix.lower().lstrip(".") not in PLOT_FORMATS:
        raise InputError(f"--plot {plot}: the name must end in .png, .svg or .pdf")
    if plot and plot == save:
        raise InputError(f"--plot and --save both name {plot}")
    for path in filter(None, (plot, save)):
        check_writable(path, inputs)


def _show(
    result: Result,
    options: dict[str, Any],
    more_json: dict[str, Any] | None = None,
    more_text: "Callable[[Console], None] | None" = None,
) -> None:
    result = with_remedies(result)
    if options["as_json"]:
        click.echo(_json(result_json(result) | (more_json or {})), nl=False)
    else:
        from volsim._views.report import print_result

        print_result(console := _console(), result, options["log"])
        if more_text:
            more_text(console)
    if plot := options["plot"]:
        from volsim._views.plot import render
        from volsim._views.timeline import timeline

        write_whole(plot, render(timeline(result), plot.suffix.lower().lstrip(".")))
        click.echo(printable(f"Drew {plot}"), err=True)


def _exit(
    result: Result, expected: Expectation, holds: bool = True, signatures: list[str] | None = None
) -> None:
    met = result.meets(expected, signatures)
    if not met and expected != Expectation():
        wanted = " ".join(filter(None, expected))
        click.echo(printable(f"Expected {wanted}, but the verdict is {result.verdict}."), err=True)
    sys.exit(0 if met and holds else 1)


def _console() -> "Console":
    from rich.console import Console

    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="replace")  # for terminals that lack the arrows and blocks
    return Console(highlight=False, markup=False, emoji=False)


def _json(content: object) -> str:
    return json.dumps(content, indent=1) + "\n"
