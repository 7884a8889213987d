"""The command that asks a real cluster."""

import os
import signal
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
    from volsim._tools.confirm.confirmation import Confirmation
    from volsim._tools.confirm.lab.settings import LabInput
    from volsim._tools.confirm.staging import Staged

_PATH = click.Path(path_type=Path)


@click.command("confirm")
@scenario_argument
@model_options
@click.option("--vm", is_flag=True, help="Run the cluster in qemu: no root, real disks and NFS.")
@click.option(
    "--csi-driver",
    metavar="COMMAND",
    help="Run your own driver on each node, to serve $CSI_ENDPOINT. It implies --vm.",
)
@click.option(
    "--tries",
    type=click.IntRange(1, 100),
    default=1,
    metavar="N",
    help="Repeat a run that differs, up to N runs in all.",
)
@click.option("--kubelet", type=_PATH, metavar="PATH", help="Run this build of the kubelet.")
@click.option("--controller-manager", type=_PATH, metavar="PATH", help="Run this build of it.")
@click.option("--record", type=_PATH, metavar="DIR", help="Save the scenario and its recording.")
@click.option("--logs", type=_PATH, metavar="DIR", help="Keep every component's whole log.")
@json_option
def confirm_command(sources: tuple[str, ...], **options: Any) -> None:
    """Run on a real throwaway cluster too, and show where the model differs.

    SCENARIO may also be a saved counterexample. It needs Linux, and root or --vm, and takes real
    time. --fix, --revert and --driver change the model alone.

    \b
    volsim confirm overlay-subpath
    volsim confirm race.json --tries 5 --fix fix.py --kubelet _output/bin/kubelet
    volsim confirm app.yaml --driver driver.py --csi-driver './plugin --endpoint $CSI_ENDPOINT'
    """
    from volsim._tools.confirm.preparation import Choices, lab_input
    from volsim._views.terminal import confirm_report

    options["vm"] |= options["csi_driver"] is not None
    staged = _staged(sources, options)
    scenario, record = staged.result.scenario, options["record"]
    builds = _program(options, "kubelet"), _program(options, "controller_manager")
    if options["csi_driver"] is not None and not scenario.cluster.drivers:
        raise InputError(f"--csi-driver: {sources[0]} uses no CSI driver")
    given = lab_input(scenario, Choices(options["vm"], options["csi_driver"], *builds))
    check_folder(options["logs"], "--logs")
    if record:
        _check_recordable(record, scenario, sources)
    confirmation = _confirmed(staged, given, options)
    if record:
        _check_recordable(record, scenario, sources)  # another run may have saved there meanwhile
        record.mkdir(exist_ok=True)
        if not (record / "scenario.yaml").exists():
            showing.write(record / "scenario.yaml", _as_yaml(scenario))
        showing.write(record / f"{scenario.release.name}.json", json_text(confirmation.real))
    if options["as_json"]:
        showing.print_json(confirm_report.confirmation_json(confirmation))
    else:
        confirm_report.print_confirmation(showing.console(), confirmation)
    sys.exit(0 if confirmation.outcome == "agrees" else 1)


def _confirmed(staged: "Staged", given: "LabInput", options: Options) -> "Confirmation":
    """Runs the real cluster until it agrees with the model, or the tries are used up."""
    from volsim._tools.confirm import launch, parts, vm
    from volsim._tools.confirm.agreement import compare
    from volsim._tools.confirm.confirmation import Confirmation
    from volsim._tools.confirm.preparation import assumptions
    from volsim._tools.confirm.races import plan_that_agrees

    scenario, model = staged.result.scenario, result_json(staged.result)
    if needs := parts.missing_needs(scenario.release, options["vm"]):
        raise InputError(f"confirm needs {'; '.join(needs)}")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it cleans up, as at Ctrl-C
    programs = parts.set_up(scenario.release, options["vm"], showing.tell)
    runner, where = launch.in_namespaces, ""
    if options["vm"]:
        runner, where = (
            vm.in_vm,
            " in qemu" if vm.has_kvm() else " in qemu, slowly, as KVM is absent",
        )
    seconds = model["checkpoints"]["end"]["t"]
    for tries in range(1, options["tries"] + 1):
        starting = f"Try {tries} of {options['tries']}: starting" if tries > 1 else "Starting"
        showing.tell(
            f"{starting} Kubernetes {scenario.release.name}{where}. "
            f"The steps take about {seconds:.0f} s."
        )
        real = launch.run_for_real(given, programs, runner, options["logs"])
        rows = list(compare(real, model))
        if agrees := all(row.agrees for row in rows):
            break
    may_be_race = not agrees and not scenario.notes.unmodelled
    race = plan_that_agrees(staged.result, real, result_json) if may_be_race else None
    return Confirmation(staged, model, real, rows, tries, race, list(assumptions(scenario, given)))


def _staged(sources: tuple[str, ...], options: Options) -> "Staged":
    """Loads the scenario, turns its plan into steps, and refuses what the lab cannot be given."""
    from volsim._tools.confirm.limits import obstacles
    from volsim._tools.confirm.staging import stage

    overrides = overrides_of(options)
    if len(sources) == 1 and is_counterexample(sources[0]):
        scenario, plan, *_ = load_counterexample(sources[0], overrides)
    else:
        scenario, plan = load(sources, overrides), {}
    staged = stage(scenario, plan)
    found = obstacles(staged.result.scenario)
    if never := [each.text for each in found if not each.vm_helps]:
        raise InputError(f"{sources[0]}: a real cluster cannot be given {'; '.join(never)}")
    if found and not options["vm"]:
        raise InputError(f"{sources[0]}: add --vm, for {'; '.join(each.text for each in found)}")
    if scenario.notes.unmodelled and not options["record"]:
        left_out = "; ".join(scenario.notes.unmodelled)
        advice = "--record DIR runs it on a real cluster all the same"
        raise InputError(f"{sources[0]}: the model leaves out {left_out}; {advice}")
    if "end" not in staged.result.checkpoints:
        raise InputError(f"{sources[0]}: the model stops before the last step; see `volsim run`")
    if staged.lost:
        from volsim._views.story import describe_departure

        lacking = list(map(describe_departure, staged.unstaged)) or ["an exact moment"]
        needs = "".join(f"\n  - {each}" for each in lacking)
        text = f"{staged.lost[0]} cannot be staged from outside Kubernetes, as it needs:{needs}"
        raise InputError(f"{sources[0]}: {text}")
    return staged


def _program(options: Options, name: str) -> Path | None:
    if not (path := options[name]):
        return None
    if not (path.is_file() and os.access(path, os.X_OK)) or ":" in str(path.resolve()):
        raise InputError(f"--{name.replace('_', '-')} {path}: not a program that can be run")
    return Path(path).resolve()


def _as_yaml(scenario: Scenario) -> str:
    """Writes the scenario without its release, so that one file serves several recordings."""
    header, *others = scenario.documents
    spec = {key: value for key, value in header["spec"].items() if key != "kubernetes"}
    return yaml.safe_dump_all([header | {"spec": spec}, *others], sort_keys=False, width=100)


def _check_recordable(folder: Path, scenario: Scenario, sources: tuple[str, ...]) -> None:
    """Refuses to replace a recording, or to put one beside another scenario."""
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
