"""The command that starts from a symptom."""

import sys
from pathlib import Path
from typing import Any

import click

from volsim._cli import showing
from volsim._cli.options import (
    budget_options,
    folder_option,
    json_option,
    model_options,
    overrides_of,
    scenario_argument,
    verbose_option,
)
from volsim._output import check_folder, check_writable
from volsim._scenario.scenario import load
from volsim._search.defaults import DIAGNOSE_RUNS


@click.command("diagnose")
@scenario_argument
@click.option(
    "--symptom",
    required=True,
    metavar="TEXT|@FILE",
    help="A message, `kubectl describe` output, or a kubelet's log.",
)
@model_options
@budget_options(f"Stop after about this many.  [default: {DIAGNOSE_RUNS}]")
@folder_option("Save a scenario for each cause there.")
@json_option
@verbose_option
def diagnose_command(
    sources: tuple[str, ...], symptom: str, folder: Path | None, **options: Any
) -> None:
    """Find what could give a symptom, from manifests and a release alone.

    It tries what the manifests cannot tell: node traits, holders, neighbours, drivers and faults.
    The exit status is 0 if a cause was found.

    \b
    volsim diagnose app.yaml --kubernetes 1.20 --symptom 'target is busy'
    volsim diagnose app.yaml --symptom @describe.txt --save causes
    """
    from volsim._tools.diagnose.search import diagnose
    from volsim._tools.diagnose.symptom import read_symptom
    from volsim._views.terminal import diagnose_report as report

    overrides = overrides_of(options)
    scenario, seen = load(sources, overrides), read_symptom(symptom)
    check_folder(folder)
    with showing.budget(options, DIAGNOSE_RUNS) as budget:
        done = diagnose(scenario, overrides, seen, budget)
    causes = report.leading(done)
    if options["as_json"]:
        showing.print_json(report.diagnosis_json(done, causes))
    else:
        report.print_diagnosis(showing.console(), done, causes, options["verbose"])
    if folder and causes:
        folder.mkdir(exist_ok=True)
        for number, cause in enumerate(causes, 1):
            for name, text in report.files_for(cause, number):
                check_writable(folder / name, sources)
                showing.write(folder / name, text)
    sys.exit(0 if causes else 1)


COMMANDS = (diagnose_command,)
