"""Whether large inputs take time in line with their size. Exits with 1 if a target is missed.

`python -m benchmarks.scale [replicas] [dump] [restart]`. Each figure is that of a `volsim` process
of its own. Times are of the CPU, but for `--seconds`, which is a promise about the clock.
"""

import json
import os
import platform
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import yaml

from tests.dumps import dump

CASES = Path(__file__).parents[1] / "tests/cases/input"
MOST_FOR_TEN_TIMES = 13
DUMPED_PODS, SECONDS, MOST_OVERRUN = 2000, 30, 1.1
SYMPTOM = "Multi-Attach error for volume: Volume is already exclusively attached to one node"
SMALL, LARGE = (100, 3000), (300, 10_000)  # nodes and pods
MOST_BYTES, MOST_FACTOR = 2e9, 4


class Cost(NamedTuple):
    cpu: float
    wall: float
    peak: int  # resident bytes
    output: str


def volsim(*arguments):
    with tempfile.TemporaryFile("w+") as output:
        began = time.perf_counter()
        command = [sys.executable, "-m", "volsim", *map(str, arguments)]
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=output).pid, 0)
        wall = time.perf_counter() - began
        assert os.waitstatus_to_exitcode(status) in (0, 1)
        output.seek(0)
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        return Cost(usage.ru_utime + usage.ru_stime, wall, peak, output.read())


def judged(what, figure, most):
    print(f"{what:62}{figure:7.2f}  at most {most:g}{'' if figure <= most else ': MISSED'}")
    return figure <= most


def replicas(folder):
    """One Deployment on one node, whose pods share a claim or lack a Secret."""
    for verdict, name, given in (("ok", "replicas-100", 100), ("stuck", "stuck-30", 30)):
        text, times = (CASES / f"{name}.yaml").read_text(), []
        for count in (100, 1000):
            path = folder / "replicas.yaml"
            path.write_text(text.replace(f"replicas: {given}", f"replicas: {count}"))
            cost = volsim("run", path, "--json")
            result = json.loads(cost.output)
            assert (result["verdict"], len(result["checkpoints"]["end"]["pods"])) in (
                (verdict, count),
                (verdict, 0),
            )
            times.append(cost.cpu)
        what = f"1,000 replicas ({verdict}), {times[1]:.1f} s, against 100"
        yield judged(what, times[1] / times[0], MOST_FOR_TEN_TIMES)


def with_a_stuck_pod(listed):
    """Adds a pod that asks a ConfigMap for a key that it lacks."""
    volume = {"name": "config", "configMap": {"name": "odd", "items": [{"key": "b", "path": "b"}]}}
    container = {"name": "app", "volumeMounts": [{"name": "config", "mountPath": "/config"}]}
    spec = {"containers": [container], "volumes": [volume]}
    config = {"kind": "ConfigMap", "metadata": {"name": "odd"}, "data": {"a": ""}}
    pod = {"kind": "Pod", "metadata": {"name": "odd"}, "spec": spec}
    return listed | {"items": [*listed["items"], config, pod]}


def dumped(folder):
    path, healthy = folder / "dump.json", dump(DUMPED_PODS)
    for verdict, listed in (("stuck", with_a_stuck_pod(healthy)), ("ok", healthy)):
        path.write_text(json.dumps(listed))
        plain = volsim("run", path)
        assert plain.output.partition("\n")[0].endswith(f": {verdict}")
        size = f"{plain.cpu:.1f} s, {plain.peak / 1e6:.0f} MB"
        print(f"a dump of {DUMPED_PODS:,} pods ({verdict}): {size}")
        for flag, name in (("--html", "page.html"), ("--plot", "plot.png")):
            cost = volsim("run", path, flag, folder / name)
            assert (folder / name).stat().st_size
            yield judged(f"  what {flag} adds, as a share of that", cost.cpu / plain.cpu - 1, 1)
    for command in (["explore"], ["diagnose", "--symptom", SYMPTOM]):
        wall = volsim(*command, path, "--seconds", SECONDS).wall
        what = f"  seconds that {command[0]} --seconds {SECONDS} takes"
        yield judged(what, wall, SECONDS * MOST_OVERRUN)


def restarted(nodes, pods):
    """Yields a Deployment for each node, with a disk for each pod. All are restarted at once."""
    names = [f"app{number}" for number in range(nodes)]
    restart = {"spec": {"template": {"metadata": {"annotations": {"restartedAt": "now"}}}}}
    steps = [
        {"sleep": "5m"},  # the binder has one worker, and binds some 50 claims a second
        {"checkpoint": "before"},
        *({"patch": {"object": f"deployment/{name}", "merge": restart}} for name in names),
        {"sleep": "10m"},
    ]
    listed = [{"name": f"node-{number}"} for number in range(nodes)]
    yield {"apiVersion": "volsim/v1", "kind": "Scenario", "spec": {"nodes": listed, "steps": steps}}
    claim = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
    pod = {
        "containers": [{"name": "app", "volumeMounts": [{"name": "data", "mountPath": "/data"}]}],
        "volumes": [{"name": "data", "ephemeral": {"volumeClaimTemplate": {"spec": claim}}}],
    }
    for number, name in enumerate(names):
        spec = {"replicas": len(range(number, pods, nodes)), "template": {"spec": pod}}
        yield {"kind": "Deployment", "metadata": {"name": name}, "spec": spec}


def check_restart(result, pods):
    before, after = (result["checkpoints"][name] for name in ("before", "end"))
    for state in (before, after):
        assert [pod["status"] for pod in state["pods"].values()] == ["Running"] * pods
        assert len(state["attachments"]) == pods
    assert not before["pods"].keys() & after["pods"].keys()
    assert result["verdict"] == "ok"


def restart(folder):
    costs = []
    for nodes, pods in (SMALL, LARGE):
        (path := folder / "restart.yaml").write_text(yaml.safe_dump_all(restarted(nodes, pods)))
        costs.append(cost := volsim("run", path, "--json"))
        check_restart(json.loads(cost.output), pods)
        print(f"{pods:,} pods on {nodes} nodes restart: {cost.cpu:.0f} s, {cost.peak / 1e6:.0f} MB")
    small, large = costs
    yield judged("  GB for the larger", large.peak / 1e9, MOST_BYTES / 1e9)
    yield judged("  its time against the smaller's", large.cpu / small.cpu, MOST_FACTOR)


PARTS = {"replicas": replicas, "dump": dumped, "restart": restart}


def main(names):
    print(f"Python {platform.python_version()} on {platform.machine()}")
    with tempfile.TemporaryDirectory() as folder:
        met = [each for name in names or PARTS for each in PARTS[name](Path(folder))]
    return all(met)


if __name__ == "__main__":
    sys.exit(0 if main(sys.argv[1:]) else 1)
