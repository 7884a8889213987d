"""Runs the input in /in, and writes the result and the components' logs to /out."""

import json
import shutil
import sys
import time
import traceback
from itertools import takewhile
from pathlib import Path

from volsim._json import FORMAT, Json
from volsim._scenario.scenario import Overrides, from_data
from volsim._scenario.steps.failures import InjectStep
from volsim._tools.confirm.lab import api, logs, names
from volsim._tools.confirm.lab.cluster import Cluster
from volsim._tools.confirm.lab.common import DONE, FAILURE, LOGS, RESULT
from volsim._tools.confirm.lab.observer import Observer
from volsim._tools.confirm.lab.settings import LabInput
from volsim._tools.confirm.lab.steps import Steps

OUT = Path("/out")


def record(given: LabInput) -> Json:
    """Starts the cluster, performs the steps, and returns the recording."""
    began, scenario = time.time(), from_data(given.documents, given.name, Overrides())
    given.settings.publish()
    cluster = Cluster(scenario, given)
    cluster.start()
    print(f"The cluster is up after {time.time() - began:.0f} s.", file=sys.stderr, flush=True)
    static = set(names.by_handle())
    cluster.create_storage()
    observer = Observer(cluster.nodes, static)
    steps, written = Steps(scenario, given, cluster, observer), scenario.steps or ()
    early = list(takewhile(lambda step: isinstance(step, InjectStep), written))  # before any call
    steps.run(early)
    cluster.create_pods()
    steps.run(written[len(early) :])
    observer.checkpoint("end")
    cluster.check_sidecars()
    wall = {"startUp": round(observer.zero - began, 1), "total": round(time.time() - began, 1)}
    return {
        "format": FORMAT,
        "scenario": scenario.name,
        "kubernetes": scenario.release.name,
        "release": api.request("GET", "/version")["gitVersion"],
        "wallSeconds": wall,
        "checkpoints": observer.checkpoints,
        **observer.history(),
        "steps": steps.trace,
        "log": sorted(_problems(cluster, observer), key=lambda entry: entry["t"]),
    }


def _problems(cluster: Cluster, observer: Observer) -> list[Json]:
    """Returns the volume-related warnings and errors that Kubernetes has logged."""
    sources = {f"kubelet/{name}": node.kubelet for name, node in cluster.nodes.items()}
    sources["controller-manager"] = cluster.control_plane.controller_manager
    return [
        {"t": line.t, "source": source, "message": line.message}
        for source, process in sources.items()
        for line in logs.read(process.log, observer)
        if line.level != "I"
    ]


def main() -> None:
    LOGS.mkdir()
    try:
        recording = record(LabInput.read(Path("/in")))
        (OUT / RESULT).write_text(json.dumps(recording, indent=1) + "\n")
    except Exception as error:
        (LOGS / "lab.log").write_text(traceback.format_exc())
        (OUT / FAILURE).write_text(str(error))
    (OUT / "logs").mkdir()
    for log in LOGS.iterdir():
        shutil.copyfile(log, OUT / "logs" / log.name)
    (OUT / DONE).touch()


if __name__ == "__main__":
    main()
