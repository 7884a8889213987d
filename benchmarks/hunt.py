"""Searches the newest release over generated workloads, with up to two faults of any kinds.

It prints how often each signature came, and saves the smallest counterexample of each.
Usage: python benchmarks/hunt.py MINUTES FOLDER [FIRST_SEED]
"""

import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import count, islice
from pathlib import Path
from random import Random

from attrs import evolve

from volsim._collector import tune_collector
from volsim._errors import InputError
from volsim._output import json_text
from volsim._scenario.faults import FAULTS
from volsim._scenario.scenario import Overrides, from_data
from volsim._search.counterexample import counterexample_json
from volsim._search.explore import Budget, explore
from volsim._tools.check.workloads.drawing import random_workload
from volsim._tools.check.workloads.manifests import documents_of

RUNS, SHRINKING_RUNS, KINDS, BATCH = 100, 25, 3, 32


def search(seed):
    random = Random(seed)
    try:
        scenario = from_data(documents_of(random_workload(random)), f"hunt-{seed}", Overrides())
    except InputError:  # the release has lost its kind of volume
        return 0, {}
    scenario = evolve(scenario, most_faults=2, fault_kinds=tuple(random.sample(FAULTS, KINDS)))
    done = explore(scenario, Budget(RUNS, seed=seed), shrinking_runs=SHRINKING_RUNS)
    return done.runs, {key: counterexample_json(each) for key, each in done.found.items()}


def size(saved):
    return len(saved["plan"]), len(str(saved["documents"]))


def main(minutes, folder, first="0"):
    Path(folder).mkdir(parents=True, exist_ok=True)
    until, seeds = time.monotonic() + 60 * float(minutes), count(int(first))
    runs, workloads, smallest = [], Counter(), {}
    with ProcessPoolExecutor(initializer=tune_collector) as pool:
        while time.monotonic() < until:
            for made, found in pool.map(search, islice(seeds, BATCH)):
                if made:
                    runs.append(made)
                workloads.update(found.keys())
                for signature, saved in found.items():
                    if signature not in smallest or size(saved) < size(smallest[signature]):
                        smallest[signature] = saved
                        name = f"{signature.replace('/', '.')}.json"
                        Path(folder, name).write_text(json_text(saved))
    print(f"{sum(runs):,} runs of {len(runs):,} workloads, up to seed {next(seeds) - 1}")
    for signature, times in sorted(workloads.items()):
        print(f"{times:6}  {signature}")


if __name__ == "__main__":
    main(*sys.argv[1:])
