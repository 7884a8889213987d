"""The CPU that this tree takes, as a share of what a released commit takes.

`python benchmarks/side_by_side.py [COMMIT]`. The two trees take turns, each in a process of its
own, and each figure is the median of the rounds' ratios. Only the public API is used.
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

ROOT = Path(__file__).parents[1]
RELEASED = "6bbf026"
ROUNDS = 9
SCENARIO = ROOT / "tests/recordings/csi-happy-path/scenario.yaml"
TIMED = """
import time, volsim
scenario = volsim.load({scenario!r})
{work}
began = time.process_time()
{work}
print(time.process_time() - began)
"""
WORK = {
    "a run": "for _ in range(150): volsim.run(scenario)",
    "an explored run": "volsim.explore(scenario, runs=200)",
}


def python(tree, *arguments):
    path = os.pathsep.join([str(tree), str(tree / "models")])
    command = [sys.executable, *map(str, arguments)]
    environment = os.environ | {"PYTHONPATH": path}
    return subprocess.run(
        command, cwd=tree, env=environment, check=True, capture_output=True
    ).stdout


def in_process(work):
    return lambda tree: float(python(tree, "-c", TIMED.format(scenario=str(SCENARIO), work=work)))


def whole_command(tree):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    python(tree, "-m", "volsim", "run", SCENARIO)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main(commit=RELEASED):
    measures = {name: in_process(work) for name, work in WORK.items()}
    measures["volsim run, as a command"] = whole_command
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
        with tarfile.open(fileobj=BytesIO(archive)) as tar:
            tar.extractall(folder, filter="data")
        for tree in (ROOT, Path(folder)):
            for package in ("volsim", "models"):
                compileall.compile_dir(tree / package, quiet=1)
        print(f"CPU as a share of {commit}'s; medians of {ROUNDS} rounds")
        for name, measure in measures.items():
            ratios = [measure(ROOT) / measure(Path(folder)) for _ in range(ROUNDS)]
            print(f"{name:28}{statistics.median(ratios):.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
