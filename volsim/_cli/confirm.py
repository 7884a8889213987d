"""The command that asks a real cluster."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import yaml

from volsim._cli import showing
from volsim._cli.options import Options, json_option, model_options, overrides_of, scenario_argument
from volsim._errors import InputError
from volsim._output import check_folder, check_writable, json_text
from volsim._scenario.scenario import Scenario, load
from volsim._search.counterexample import is_counterexample, load_counterexample
from volsim._views.result_json import result_json

if TYPE_CHECKING:
    from volsim._tools.confirm.staging import Staged

_PATH = click.Path(path_type=Path)


@click.command("confirm")
@scenario_argument
@model_options
@click.option("--kubelet", type=_PATH, metavar="PATH", help="Run this build of the kubelet.")
@click.option("--controller-manager", type=_PATH, metavar="PATH", help="Run this build of it.")
@click.option("--record", type=_PATH, metavar="DIR", help="Save the scenario and its recording.")
@click.option("--logs", type=_PATH, metavar="DIR", help="Keep every component's whole log.")
@json_option
def confirm_command(sources: tuple[str, ...], **options: Any) -> None:
    """Run on a real throwaway cluster too, and show where the model differs.

    SCENARIO may also be a saved counterexample. It needs Linux and root, and takes real time.
    --fix, --revert and --driver change the model alone.

    \b
    volsim confirm overlay-subpath
    volsim confirm race.json --fix fix.py --kubelet _output/bin/kubelet
    """
    from volsim._tools.confirm import launch, parts
    from volsim._tools.confirm.agreement import compare
    from volsim._tools.confirm.lab.brief import Brief
    from volsim._tools.confirm.manifests import manifests_for
    from volsim._views.terminal import confirm_report

    staged = _staged(sources, options)
    scenario, record = staged.result.scenario, options["record"]
    kubelet = _program(options, "kubelet", "kubelet")
    manager = _program(options, "controller_manager", "kube-controller-manager")
    check_folder(options["logs"], "--logs")
    if record:
        _check_recordable(record, scenario, sources)
    if needs := parts.missing_needs(scenario.release):
        raise InputError(f"confirm needs {'; '.join(needs)}")
    programs = parts.set_up(scenario.release, showing.tell)
    seconds = staged.result.checkpoints["end"]["t"]
    showing.tell(
        f"Starting Kubernetes {scenario.release.name}. The steps take about {seconds:.0f} s."
    )
    brief = Brief(scenario.name, scenario.documents, manifests_for(scenario), kubelet, manager)
    real, model = launch.run_for_real(brief, programs, options["logs"]), result_json(staged.result)
    rows = list(compare(real, model))
    if record:
        record.mkdir(exist_ok=True)
        if not (record / "scenario.yaml").exists():
            showing.write(record / "scenario.yaml", _as_yaml(scenario))
        showing.write(record / f"{scenario.release.name}.json", json_text(real))
    if options["as_json"]:
        showing.print_json(confirm_report.confirmation_json(staged, model, real, rows))
    else:
        confirm_report.print_confirmation(showing.console(), staged, real, rows)
    sys.exit(0 if all(row.agrees for row in rows) else 1)


def _staged(sources: tuple[str, ...], options: Options) -> "Staged":
    from volsim._tools.confirm.limits import obstacles
    from volsim._tools.confirm.staging import stage

    overrides = overrides_of(options)
    if len(sources) == 1 and is_counterexample(sources[0]):
        scenario, plan, *_ = load_counterexample(sources[0], overrides)
    else:
        scenario, plan = load(sources, overrides), {}
    staged = stage(scenario, plan)
    if found := obstacles(staged.result.scenario):
        raise InputError(f"{sources[0]}: a real cluster cannot be given {'; '.join(found)}")
    if "end" not in staged.result.checkpoints:
        raise InputError(f"{sources[0]}: the model stops before the last step; see `volsim run`")
    if staged.lost:
        from volsim._views.story import told

        lacking = list(map(told, staged.unstaged)) or ["an exact moment"]
        needs = "".join(f"\n  - {each}" for each in lacking)
        text = f"{staged.lost[0]} cannot be staged from outside Kubernetes, as it needs:{needs}"
        raise InputError(f"{sources[0]}: {text}")
    return staged


def _program(options: Options, name: str, usual: str) -> str:
    if not (path := options[name]):
        return usual
    if not (path.is_file() and os.access(path, os.X_OK)) or ":" in str(path.resolve()):
        raise InputError(f"--{name.replace('_', '-')} {path}: not a program that can be run")
    return str(path.resolve())


def _as_yaml(scenario: Scenario) -> str:
    """Without its release, so that one file serves the recordings of several."""
    header, *others = scenario.documents
    spec = {key: value for key, value in header["spec"].items() if key != "kubernetes"}
    return yaml.safe_dump_all([header | {"spec": spec}, *others], sort_keys=False, width=100)


def _check_recordable(folder: Path, scenario: Scenario, sources: tuple[str, ...]) -> None:
    """A recording is never replaced, and lies beside the scenario that it is of."""
    check_folder(folder, "--record")
    if (recording := folder / f"{scenario.release.name}.json").exists():
        raise InputError(f"{recording}: it exists; remove it to record again")
    if (saved := folder / "scenario.yaml").exists():
        check_writable(recording, sources)
        if load([str(saved)]).written_spec.get("steps") != scenario.written_spec["steps"]:
            raise InputError(
                f"{saved}: its steps are not those that would run; give another folder"
            )


COMMANDS = (confirm_command,)
