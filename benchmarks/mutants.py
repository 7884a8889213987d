"""A mutation test of `check`: does it say `regresses` of each generated mutant of the model?

A mutant with which the model raises an exception is reported as an error, and is not counted.
Usage: python -m benchmarks.mutants [--half HALF] [--sample N] [--skip N] [--jobs N] [NAME...]
"""

import argparse
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, as_completed

from benchmarks.mutation import mutants, sample
from volsim._collector import tune_collector
from volsim._errors import InputError
from volsim._scenario.scenario import Overrides
from volsim._search.defaults import CHECK_RUNS
from volsim._search.explore import Budget
from volsim._tools.check.check import check
from volsim._tools.check.comparison import Fix


def stop_at_first(text, share, found):
    if not text.endswith(" 0 new"):
        raise KeyboardInterrupt


def outcome_of(options, mutant):
    began = time.process_time()
    budget = Budget(options.runs, seed=options.seed, report=stop_at_first)
    try:
        done = check(Fix(mutant), [], Overrides(), budget)
    except InputError as error:
        return "error", str(error)[-100:]
    spent = f"{done.tally.runs} runs, {time.process_time() - began:.0f} s"
    if done.outcome == "regresses":
        return "caught", f"{spent}: {', '.join([*done.came, *done.worse])}"
    return "survived", f"{spent}, ran in {done.tally.calls[mutant.name]}: {mutant.change[:110]}"


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("names", nargs="*")
    parser.add_argument("--half", choices=["tuning", "held-out"], default="held-out")
    parser.add_argument("--sample", type=int, default=150)
    parser.add_argument("--skip", type=int, default=0, help="how many of the sample to leave out")
    parser.add_argument("--runs", type=int, default=CHECK_RUNS)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    names, counts = options.names, Counter()
    by_name = {mutant.name: mutant for mutant in mutants()}
    sampled = sample(options.half, options.sample)[options.skip :]
    chosen = [by_name[name] for name in names] or sampled
    with ProcessPoolExecutor(options.jobs, initializer=tune_collector) as pool:
        started = {pool.submit(outcome_of, options, each): each for each in chosen}
        for future in as_completed(started):
            mutant, (outcome, details) = started[future], future.result()
            counts[outcome] += 1
            print(f"{outcome:9}{mutant.name}  {details}", flush=True)
    print(f"Of {len(chosen)}: {dict(counts)}")


if __name__ == "__main__":
    main()
