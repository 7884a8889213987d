"""The CPU that this tree takes, as a share of what a released commit takes.

`python -m benchmarks.side_by_side [COMMIT]`. The two trees take turns, each in a process of its
own, and each figure is the median of the rounds' ratios. Only the public API is used. It exits
with 1 if a target is missed.
"""

import compileall
import os
import resource
import statistics
import subprocess
import sys
import tarfile
import tempfile
from io import BytesIO
from pathlib import Path

import yaml

from benchmarks.scale import SMALL, judged, restarted

ROOT = Path(__file__).parents[1]
RELEASED = "6bbf026"
ROUNDS = 9
MOST_SHARE = 0.75
SCENARIO = ROOT / "tests/recordings/csi-happy-path/scenario.yaml"
TIMED = """
import time, volsim
scenario = volsim.load({scenario!r})
{work}
began = time.process_time()
{work}
print(time.process_time() - began)
"""
EXPLORE = "volsim.explore(scenario, runs=200, jobs=1)"


def python(tree, *arguments):
    path = os.pathsep.join([str(tree), str(tree / "models")])
    command = [sys.executable, *map(str, arguments)]
    environment = os.environ | {"PYTHONPATH": path}
    return subprocess.run(
        command, cwd=tree, env=environment, check=True, capture_output=True
    ).stdout


def in_process(work):
    return lambda tree: float(python(tree, "-c", TIMED.format(scenario=str(SCENARIO), work=work)))


def whole_command(*arguments):
    def measure(tree):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        python(tree, "-m", "volsim", *arguments)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    return measure


def main(commit=RELEASED):
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
        with tarfile.open(fileobj=BytesIO(archive)) as tar:
            tar.extractall(folder, filter="data")
        for tree in (ROOT, Path(folder)):
            for package in ("volsim", "models"):
                compileall.compile_dir(tree / package, quiet=1)
        (restart := Path(folder, "restart.yaml")).write_text(yaml.safe_dump_all(restarted(*SMALL)))
        print(f"CPU as a share of {commit}'s")
        met = []
        for name, measure, rounds, most in (
            ("volsim run, as a command", whole_command("run", SCENARIO), ROUNDS, 1),
            ("an explored run", in_process(EXPLORE), ROUNDS, MOST_SHARE),
            ("3,000 pods restart", whole_command("run", restart, "--json"), 1, MOST_SHARE),
        ):
            ratios = [measure(ROOT) / measure(Path(folder)) for _ in range(rounds)]
            met.append(judged(name, statistics.median(ratios), most))
    return all(met)


if __name__ == "__main__":
    sys.exit(0 if main(*sys.argv[1:]) else 1)
