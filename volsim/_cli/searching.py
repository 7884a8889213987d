"""The commands that make many runs."""

import sys
from pathlib import Path
from typing import Any

import click

from volsim._cli import showing
from volsim._cli.options import (
    check_outputs,
    completing,
    driver_option,
    file_option,
    folder_option,
    json_option,
    model_options,
    overrides_of,
    result_options,
    scenario_argument,
    search_options,
    verbose_option,
)
from volsim._cli.pictures import picture_options
from volsim._output import check_folder, json_text
from volsim._scenario.fix_files import shipped_fixes
from volsim._scenario.scenario import load
from volsim._search.counterexample import counterexample_json
from volsim._search.defaults import BISECT_RUNS, CHECK_RUNS, EXPLORE_RUNS, REGRESSION_FACTOR


@click.command("explore")
@scenario_argument
@model_options
@search_options(f"Stop after this many.  [default: {EXPLORE_RUNS}]")
@click.option(
    "--exhaustive", is_flag=True, help="Try every plan up to --bound, in place of a sample."
)
@click.option(
    "--bound", type=click.IntRange(1, 9), metavar="K", help="At most K departures.  [default: 1]"
)
@file_option("save", "Save the worst counterexample.")
@result_options
def explore_command(
    sources: tuple[str, ...], exhaustive: bool, bound: int | None, **options: Any
) -> None:
    """Search delays, orders and faults, and show the worst finding, shrunk.

    Ctrl-C stops the search and keeps what it has found.

    \b
    volsim explore stage-timeout-forgotten --save race.json
    volsim explore pod.yaml --faults restart-kubelet --jobs 4
    """
    scenario = load(sources, overrides_of(options))
    check_outputs(options, sources)

    from volsim._search.explore import explore
    from volsim._views.terminal.search_report import print_search, search_json

    bound = bound or (1 if exhaustive else None)
    with showing.budget(options, None if bound else EXPLORE_RUNS) as budget:
        search = explore(scenario, budget, bound)
    result = search.worst_run()
    if options["save"]:
        showing.write(
            options["save"], json_text(counterexample_json(result)) if search.found else None
        )
    summary = {"search": search_json(search)}
    showing.show(
        result,
        options,
        summary,
        lambda console: print_search(console, search, options["verbose"]),
        search,
    )
    showing.end(result, scenario.expect_explore, signatures=search.signatures)


@click.command("check")
@click.argument("name", metavar="FIX", shell_complete=completing(shipped_fixes))
@click.argument("sources", nargs=-1, metavar="[SCENARIO]...")
@model_options
@search_options(
    f"Runs of each scenario on each side, and {REGRESSION_FACTOR} times as many for regressions."
    f"  [default: {CHECK_RUNS}]",
    jobs=None,
)
@click.option("--strict", is_flag=True, help="Say inconclusive if a line of the fix never ran.")
@folder_option("Save each counterexample there.")
@file_option("markdown", "Write a summary for a pull request.")
@file_option("plot", "Draw the run without and with the fix.")
@picture_options
@file_option("html", "Write a page on which to step through both.")
@file_option("pytest", "Write the main counterexample as a pytest file.")
@json_option
@verbose_option
def check_command(name: str, sources: tuple[str, ...], folder: Path | None, **options: Any) -> None:
    """Say whether a fix cures its scenarios, and what else it breaks.

    FIX is a Python file, a shipped fix's name, or the number of an upstream PR. Each SCENARIO is a
    file, a folder or an experiment; by default they are those that the fix names. What --fix,
    --revert and --driver give is there on both sides.

    \b
    volsim check trust-umount
    volsim check 109676 overlay-subpath --markdown summary.md
    """
    from volsim._tools.check.check import check, read_fix
    from volsim._views.check_markdown import markdown
    from volsim._views.terminal import check_report

    fix, overrides = read_fix(name), overrides_of(options)
    check_outputs(options, [name, *sources])
    check_folder(folder)
    with showing.budget(options, CHECK_RUNS) as budget:
        done = check(fix, sources, overrides, budget, is_strict=options["strict"])
    if options["as_json"]:
        showing.print_json(check_report.check_json(done))
    else:
        check_report.print_check(showing.console(), done, options["verbose"])
    if folder and done.example:
        folder.mkdir(exist_ok=True)
        for fate, each in check_report.groups(done):
            path = folder / f"{fate}-{each.signature.replace('/', '-')}.json"
            showing.write(path, json_text(counterexample_json(each.shown)))
        for number, worse in enumerate(done.worse.values(), 1):
            path = folder / f"{worse.kind}-{number}.json"
            showing.write(path, json_text(counterexample_json(worse.after)))
    elif folder:
        showing.write(folder, None)
    if options["markdown"]:
        showing.write(options["markdown"], markdown(done))
    example = done.example
    if options["pytest"]:
        showing.write_test(
            options["pytest"], example and example.shown, example.signature if example else ""
        )
    if options["html"]:
        from volsim._views.html.document import page_of_evidence

        showing.write(options["html"], page_of_evidence(example, done) if example else None)
    if options["plot"] and example:
        showing.draw(options, example.before, example.after, signature=example.signature)
    elif options["plot"]:
        showing.tell(f"Nothing to draw in {options['plot']}")
    sys.exit(0 if done.outcome == "fixes" else 1)


@click.command("bisect")
@scenario_argument
@driver_option
@search_options(f"Runs on each release.  [default: {BISECT_RUNS}]")
@json_option
@verbose_option
def bisect_command(sources: tuple[str, ...], **options: Any) -> None:
    """Name the releases, and the upstream changes, where findings come and go.

    \b
    volsim bisect overlay-subpath
    """
    scenario = load(sources, overrides_of(options))

    from volsim._tools.bisect import bisect
    from volsim._views.terminal.bisect_report import bisect_json, print_bisection

    with showing.budget(options, BISECT_RUNS) as budget:
        done = bisect(scenario, budget)
    if options["as_json"]:
        showing.print_json(bisect_json(done))
    else:
        print_bisection(showing.console(), done, options["verbose"])


COMMANDS = explore_command, check_command, bisect_command
