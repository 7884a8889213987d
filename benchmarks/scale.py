"""A large rollout, and a tenth of it. Exits with 1 if a target is missed.

Deployments of 30 pods, as many nodes as Deployments, and one ephemeral disk for each pod. When all
run, every Deployment is restarted at once. Each size is a `volsim run --json` process of its own.
"""

import json
import os
import platform
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import yaml

DEPLOYMENTS, PODS = 100, 30
MOST_SECONDS, MOST_BYTES, MOST_FACTOR = 120, 1.5e9, 13


def documents(count):
    names = [f"app{number}" for number in range(count)]
    restart = {"spec": {"template": {"metadata": {"annotations": {"restartedAt": "now"}}}}}
    steps = [
        {"sleep": "2m"},
        {"checkpoint": "before"},
        *({"patch": {"object": f"deployment/{name}", "merge": restart}} for name in names),
        {"sleep": "10m"},
    ]
    nodes = [{"name": f"node-{number}"} for number in range(count)]
    yield {"apiVersion": "volsim/v1", "kind": "Scenario", "spec": {"nodes": nodes, "steps": steps}}
    claim = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
    pod = {
        "containers": [{"name": "app", "volumeMounts": [{"name": "data", "mountPath": "/data"}]}],
        "volumes": [{"name": "data", "ephemeral": {"volumeClaimTemplate": {"spec": claim}}}],
    }
    for name in names:
        spec = {"replicas": PODS, "template": {"spec": pod}}
        yield {"kind": "Deployment", "metadata": {"name": name}, "spec": spec}


def check(result, pods):
    before, after = (result["checkpoints"][name] for name in ("before", "end"))
    for state in (before, after):
        assert [pod["status"] for pod in state["pods"].values()] == ["Running"] * pods
        assert len(state["attachments"]) == pods
    assert not before["pods"].keys() & after["pods"].keys()
    assert result["verdict"] == "ok"


def measure(count):
    """Seconds on the wall, and the peak of resident bytes."""
    with tempfile.TemporaryDirectory() as scratch:
        scenario, output = Path(scratch, "scale.yaml"), Path(scratch, "result.json")
        scenario.write_text(yaml.safe_dump_all(documents(count)))
        began = time.perf_counter()
        with output.open("w") as file:
            command = [sys.executable, "-m", "volsim", "run", scenario, "--json"]
            *_, usage = os.wait4(subprocess.Popen(command, stdout=file).pid, 0)
        seconds = time.perf_counter() - began
        check(json.loads(output.read_text()), count * PODS)
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(f"{count * PODS:5,} pods on {count:3} nodes  {seconds:6.1f} s  {peak / 1e6:5.0f} MB")
    return seconds, peak


def main():
    print(f"Python {platform.python_version()} on {platform.machine()}")
    (tenth, _), (seconds, peak) = measure(DEPLOYMENTS // 10), measure(DEPLOYMENTS)
    print(f"{seconds / tenth:.1f} times as long (at most {MOST_FACTOR})")
    print(f"targets: under {MOST_SECONDS} s and {MOST_BYTES / 1e9} GB")
    return seconds < MOST_SECONDS and peak < MOST_BYTES and seconds <= MOST_FACTOR * tenth


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
