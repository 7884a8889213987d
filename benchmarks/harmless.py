"""Whether `check` cries wolf: fixes that cure nothing and break nothing must give does-not-fix.

Usage: python benchmarks/harmless.py [SEEDS] [NAME...]
"""

import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import volsim
from volsim._collector import tune_collector

FIX = """from volsim.model import OperationGenerator, Pause, Sleep
KUBERNETES = "1.17"
SCENARIOS = ["stage-timeout-forgotten"]
class Fix(OperationGenerator):
    def mount_volume(self, use, remount):
        {}
        yield from super().mount_volume(use, remount)
"""
FIRST_LINES = {"no-change": "pass", "shifted-times": 'yield Sleep(30); yield Pause("new")'}


def check(name, seed):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "fix.py")).write_text(FIX.format(FIRST_LINES[name]))
        done = volsim.check(path, seed=seed)
    return " ".join([done.outcome, *done.came])


def main(seeds="20", *names):
    quiet = True
    with ProcessPoolExecutor(initializer=tune_collector) as pool:
        for name in names or FIRST_LINES:
            outcomes = Counter(pool.map(partial(check, name), range(int(seeds))))
            print(f"{name}: {dict(outcomes)}", flush=True)
            quiet &= set(outcomes) == {"does-not-fix"}
    return quiet


if __name__ == "__main__":
    sys.exit(0 if main(*sys.argv[1:]) else 1)
