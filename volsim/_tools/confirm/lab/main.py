"""Runs the brief in /in, and writes the result and the components' logs to /out."""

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
from volsim._tools.confirm.lab import api, logs
from volsim._tools.confirm.lab.brief import Brief
from volsim._tools.confirm.lab.cluster import Cluster
from volsim._tools.confirm.lab.common import LOGS
from volsim._tools.confirm.lab.observer import Observer
from volsim._tools.confirm.lab.steps import Steps

OUT = Path("/out")


def record(brief: Brief) -> Json:
    began, scenario = time.time(), from_data(brief.documents, brief.name, Overrides())
    cluster = Cluster(scenario, brief)
    cluster.start()
    cluster.create_storage()
    observer = Observer(cluster.nodes, brief.volume_names())
    steps, given = Steps(scenario, brief, cluster, observer), scenario.steps or ()
    early = list(takewhile(lambda step: isinstance(step, InjectStep), given))  # before any call
    steps.run(early)
    cluster.create_pods()
    steps.run(given[len(early) :])
    observer.checkpoint("end")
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
        (OUT / "result.json").write_text(
            json.dumps(record(Brief.read(Path("/in"))), indent=1) + "\n"
        )
    except Exception as error:
        (LOGS / "lab.log").write_text(traceback.format_exc())
        (OUT / "failure.txt").write_text(str(error))
        sys.exit(1)
    finally:
        shutil.copytree(LOGS, OUT / "logs")


if __name__ == "__main__":
    main()
