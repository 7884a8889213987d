"""The commands that start from a real cluster's trouble."""

import re
import shlex
import sys
from pathlib import Path
from typing import Any

import click

from volsim._cli import showing
from volsim._cli.options import (
    budget_options,
    completing,
    folder_option,
    json_option,
    model_options,
    overrides_of,
    verbose_option,
)
from volsim._errors import InputError
from volsim._output import check_folder, check_writable
from volsim._scenario.reading.sources import experiments
from volsim._scenario.scenario import name_after
from volsim._search.defaults import DIAGNOSE_RUNS


@click.command("diagnose")
@click.argument(
    "sources", nargs=-1, metavar="[SCENARIO|BUNDLE]...", shell_complete=completing(experiments)
)
@click.option(
    "--symptom",
    metavar="TEXT|@FILE",
    help="A message, kubectl's output, a log or dmesg. A bundle or a dump needs none.",
)
@model_options
@budget_options(f"Stop after about this many.  [default: {DIAGNOSE_RUNS}]")
@folder_option("Save a scenario for each simulated cause there.")
@json_option
@verbose_option
def diagnose_command(
    sources: tuple[str, ...], symptom: str | None, folder: Path | None, **options: Any
) -> None:
    """Find the cause of a symptom, with the check that settles it and the mend.

    Each cause is observed in what you gave, simulated, or documented by the error's author.
    The exit status is 0 if a cause was found.

    \b
    volsim diagnose --symptom @describe.txt
    volsim diagnose app.yaml --kubernetes 1.20 --symptom 'target is busy'
    volsim diagnose bundle
    """
    from volsim._tools.diagnose.diagnosis import diagnose
    from volsim._tools.diagnose.given import read_given
    from volsim._views.diagnosis_json import diagnosis_json, files_for
    from volsim._views.terminal.diagnose_report import print_diagnosis

    overrides, given = overrides_of(options), read_given(sources, symptom)
    check_folder(folder)
    with showing.budget(options, DIAGNOSE_RUNS) as budget:
        done = diagnose(given, name_after(sources[0]) if sources else "Symptom", overrides, budget)
    if options["as_json"]:
        showing.print_json(diagnosis_json(done))
    else:
        print_diagnosis(showing.console(), done, options["verbose"])
    if folder:
        files = [file for n, cause in enumerate(done.causes, 1) for file in files_for(cause, n)]
        for name, text in files:
            folder.mkdir(exist_ok=True)
            check_writable(folder / name, sources)
            showing.write(folder / name, text)
        if not files:
            showing.tell(f"Nothing to save in {folder}, as no cause is simulated")
    sys.exit(0 if done.causes else 1)


@click.command("collect")
@click.argument("pod", required=False)
@click.option("--namespace", "-n", metavar="NAMESPACE", help="The pod's namespace.")
@click.option("--context", metavar="NAME", help="Use this context of your kubeconfig.")
@click.option("--node", is_flag=True, help="Gather this machine's mounts and logs instead.")
@click.option(
    "--kubelet-log",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    metavar="FILE",
    help="With --node, read this file in place of the journal.",
)
@click.option(
    "--output",
    "-o",
    "folder",
    required=True,
    type=click.Path(path_type=Path),
    metavar="FOLDER",
    help="Write the bundle there.",
)
def collect_command(
    pod: str | None,
    namespace: str | None,
    context: str | None,
    node: bool,
    kubelet_log: Path | None,
    folder: Path,
) -> None:
    """Gather a bundle for `volsim diagnose`, by reading alone.

    It runs your kubectl, only with `get`, and never asks for a Secret. With --node, run it as root
    on the pod's node. Both can write to one folder.

    \b
    volsim collect web-0 -n prod -o bundle
    volsim collect --node -o bundle
    """
    from volsim._tools.collect import bundle
    from volsim._tools.collect.cluster import collect_cluster
    from volsim._tools.collect.node import collect_node

    name = (pod or "").removeprefix("pod/")
    if not (node or re.fullmatch(r"[a-z0-9][a-z0-9.-]*", name)):
        raise InputError(f'"{name}" is not the name of a pod' if name else "give a POD, or --node")
    if namespace is not None and not re.fullmatch(r"[a-z0-9][a-z0-9-]*", namespace):
        raise InputError(f'--namespace: "{namespace}" is not the name of a namespace')
    if kubelet_log and not node:
        raise InputError("--kubelet-log needs --node")
    check_folder(folder, "--output")
    path = folder / (bundle.NODE_FILE if node else bundle.CLUSTER_FILE)
    if path.exists() and not bundle.is_snapshot(path):
        raise InputError(f"{path}: this file is no part of a bundle; choose another folder")
    snapshot = collect_node(kubelet_log) if node else collect_cluster(name, namespace, context)
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}") from None
    showing.write(path, bundle.snapshot_text(snapshot))
    for note in snapshot.notes:
        showing.tell(f"Note: {note}")
    showing.tell(f"Next: volsim diagnose {shlex.quote(str(folder))}")


COMMANDS = (diagnose_command, collect_command)
