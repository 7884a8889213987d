"""Whether `diagnose` finds a known root cause from manifests, a release and what was seen.

The Scenario is left out, and with it every step, node trait and driver.

    python benchmarks/diagnose.py experiments   each experiment's symptom.txt
    python benchmarks/diagnose.py recordings    the real events and log of each stuck cluster
"""

import json
import statistics
import sys
import tempfile
import time
from pathlib import Path

from volsim._collector import tune_collector
from volsim._output import yaml_text
from volsim._scenario.fix_files import read_overrides
from volsim._scenario.reading.sources import experiments
from volsim._scenario.scenario import header_for, load
from volsim._search.defaults import DIAGNOSE_RUNS
from volsim._search.explore import Budget
from volsim._sim.runs import quiet_run
from volsim._tools.diagnose.diagnosis import diagnose
from volsim._tools.diagnose.given import read_given

AMONG = 3
RECORDINGS = Path(__file__).parents[1] / "tests/recordings"
# The observed and documented kinds that name the same cause as a root cause of the model.
SAME = {
    "node-off": {"node-down", "attachment-lingers", "attached-elsewhere"},
    "not-reconstructed": {"orphaned-directory"},
    "hung-storage": {"call-hangs", "unmount-hangs"},
}


def place_of(whole, roots, symptom, runs=DIAGNOSE_RUNS):
    """The place of the first cause that is one of the roots, and the kinds of all."""
    spec = {k: v for k, v in whole.written_spec.items() if k in ("kubernetes", "revert")}
    with tempfile.TemporaryDirectory() as folder:
        bare = Path(folder, "bare.yaml")
        bare.write_text(yaml_text([header_for(spec), *whole.manifests]))
        done = diagnose(read_given([str(bare)], symptom), "bare", read_overrides(), Budget(runs))
    kinds = [each.kind for each in done.causes]
    wanted = {same for root in roots for same in (root, *SAME.get(root, ()))}
    return next((n for n, kind in enumerate(kinds, 1) if kind in wanted), None), kinds


def blind(name, runs=DIAGNOSE_RUNS):
    whole, symptom = load([name]), experiments()[name].with_name("symptom.txt")
    root = whole.known_signature.partition("/")[2].removeprefix("forced-over-")
    return place_of(whole, {root}, f"@{symptom}", runs)


def recorded(name, release):
    """The truth is the root cause of the whole scenario's run, which agrees with the recording."""
    whole = load([str(RECORDINGS / name / "scenario.yaml")], read_overrides(release))
    real = json.loads((RECORDINGS / name / f"{release}.json").read_text())
    pods = real["checkpoints"]["end"]["pods"]
    rows = [f"{pod}  0/1  {state['status']}  0  9m" for pod, state in pods.items()]
    rows += [
        f"1m  {e['type']}  {e['reason']}  {e['object']}  {e['message']}" for e in real["events"]
    ]
    rows += [f"E0101 00:00:00.000000  1 log.go:1] {each['message']}" for each in real["log"]]
    roots = {each.root().kind for each in quiet_run(whole, {}).findings}
    return place_of(whole, roots, "\n".join(rows))


def cases(which):
    if which == "experiments":
        shown = (n for n, path in experiments().items() if path.with_name("symptom.txt").exists())
        return [(blind, name) for name in shown if "/" not in name]
    verdicts = json.loads((RECORDINGS / "verdicts.json").read_text())
    pairs = ((name, release) for name in verdicts for release in verdicts[name])
    return [(recorded, n, release) for n, release in pairs if verdicts[n][release] == "stuck"]


def main(which="experiments"):
    tune_collector()
    places, seconds = [], []
    for measure, *names in cases(which):
        began = time.process_time()
        place, kinds = measure(*names)
        places.append(place)
        seconds.append(time.process_time() - began)
        print(f"{' '.join(names):36}{place or '-':2}{seconds[-1]:5.1f} s  {' '.join(kinds)}")
    among = sum(bool(place and place <= AMONG) for place in places)
    print(f"{among} of {len(places)} among the first {AMONG}, and {places.count(1)} first")
    print(f"median {statistics.median(seconds):.1f} CPU seconds, most {max(seconds):.1f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
