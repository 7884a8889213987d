"""A mutation test of the search: take one guard out of the newest model, and see `check` object.

Each mutant is a fix like any other. Exits with 1 if more than one in twelve survives.
Usage: python -m benchmarks.mutants [SEED] [NAME...]
"""

import os
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import volsim
from tests.guards import MUTANTS, source
from volsim._collector import tune_collector


def check(seed, name):
    tune_collector()
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, f"{name}.py")).write_text(source(name))
        return volsim.check(path, seed=seed).to_json()


def main(seed="0", *names):
    names, caught = names or list(MUTANTS), 0
    with ProcessPoolExecutor(os.cpu_count()) as pool:
        for name, result in zip(names, pool.map(partial(check, int(seed)), names), strict=True):
            caught += result["outcome"] == "regresses"
            search, came = result["search"], ", ".join(result["came"]) or "SURVIVED"
            print(
                f"{name:28}{search['runs']:4} runs {search['seconds']:3.0f} s  {came}", flush=True
            )
    print(f"{caught} of {len(names)} caught with seed {seed}")
    return 12 * caught >= 11 * len(names)


if __name__ == "__main__":
    sys.exit(0 if main(*sys.argv[1:]) else 1)
