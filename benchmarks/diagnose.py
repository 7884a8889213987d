"""Whether `diagnose` finds each experiment's mechanism from its manifests, release and symptom.

The Scenario is left out, and with it every step, node trait and driver. An experiment with no
symptom.txt shows no message. Usage: python benchmarks/diagnose.py [NAME...]
"""

import sys
import time
from concurrent.futures import ProcessPoolExecutor

from volsim._collector import tune_collector
from volsim._scenario.reading.sources import experiments
from volsim._scenario.scenario import Overrides, from_data, load
from volsim._search.defaults import DIAGNOSE_RUNS
from volsim._search.explore import Budget
from volsim._tools.diagnose.search import diagnose
from volsim._tools.diagnose.symptom import read_symptom
from volsim._views.terminal.diagnose_report import leading

AMONG, MOST_SECONDS = 3, 30


def symptom_file(name):
    return experiments()[name].with_name("symptom.txt")


def blind(name, runs=DIAGNOSE_RUNS):
    """The place of the experiment's root cause, and the causes."""
    whole = load([name])
    spec = {k: v for k, v in whole.written_spec.items() if k in ("kubernetes", "revert")}
    header = {"apiVersion": "volsim/v1", "kind": "Scenario", "spec": spec}
    manifests = [each for each in whole.documents if each["kind"] != "Scenario"]
    bare, symptom = from_data([header, *manifests], name, Overrides()), symptom_file(name)
    done = diagnose(bare, Overrides(), read_symptom(f"@{symptom}"), Budget(runs))
    roots = [each.root for each in leading(done)]
    wanted = whole.known_signature.partition("/")[2].removeprefix("forced-over-")
    return roots.index(wanted) + 1 if wanted in roots else None, roots


def timed(name):
    began = time.process_time()
    return *blind(name), time.process_time() - began


def main(*names):
    names = names or [n for n in experiments() if "/" not in n and symptom_file(n).exists()]
    found = 0
    with ProcessPoolExecutor(initializer=tune_collector) as pool:
        for name, (place, roots, seconds) in zip(names, pool.map(timed, names), strict=True):
            found += bool(place and place <= AMONG and seconds <= MOST_SECONDS)
            print(f"{name:32}{place or '-':2}{seconds:5.0f} s  {' '.join(roots)}", flush=True)
    print(f"{found} of {len(names)} among the first {AMONG} within {MOST_SECONDS} CPU seconds")


if __name__ == "__main__":
    main(*sys.argv[1:])
