"""The commands that make one run."""

from typing import Any

import click

from volsim._cli.options import (
    check_outputs,
    model_options,
    overrides_of,
    result_options,
    scenario_argument,
)
from volsim._cli.showing import end, show, tell
from volsim._collector import keeping_everything
from volsim._engine.choices import Chooser
from volsim._scenario.scenario import load
from volsim._search.counterexample import load_counterexample
from volsim._sim.runs import run


@click.command("run")
@scenario_argument
@model_options
@result_options
def run_command(sources: tuple[str, ...], **options: Any) -> None:
    """Run once, in the default order and with typical latencies.

    SCENARIO is a file, several files, a folder, - for standard input, or an experiment's name.

    \b
    volsim run pod.yaml --kubernetes 1.29
    volsim run overlay-subpath --plot timeline.png
    """
    scenario = load(sources, overrides_of(options))
    check_outputs(options, sources)
    if options["html"]:
        from volsim._views.html.frames import run_with_frames

        result, replay = run_with_frames(scenario)
    else:
        with keeping_everything():
            result, replay = run(scenario), None
    show(result, options, replay=replay)
    end(result, scenario.expect_run, result.assertions_hold)


@click.command("replay")
@click.argument("file")
@model_options
@result_options
def replay_command(file: str, **options: Any) -> None:
    """Run a saved counterexample again, exactly.

    \b
    volsim replay race.json --html race.html
    volsim replay race.json --fix 82492
    """
    scenario, plan, expected, missing = load_counterexample(file, overrides_of(options))
    check_outputs(options, [file])
    result = run(scenario, Chooser(plan))
    show(result, options)
    for name in missing:
        tell(f"It was saved with {name}.py, and ran without it. Give that to --fix or --driver.")
    if unused := len(plan.keys() - result.plan.keys()):
        tell(f"{unused} of the {len(plan)} saved choices did not come up in this run.")
    end(result, expected)


COMMANDS = run_command, replay_command
