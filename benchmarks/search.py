"""How fast the search is, and whether its memory grows. Exits with 1 if a target is missed.

Usage: python benchmarks/search.py [rate] [jobs] [memory]
"""

import resource
import statistics
import sys
import time

from run_cost import SCENARIO, bare_timeout, one_run

from volsim._collector import tune_collector
from volsim._scenario.scenario import load
from volsim._search.explore import Budget, budget_for, explore

LEAST_SHARE, LEAST_SPEEDUP, MOST_GROWTH = 0.5, 1.6, 1.1
ROUNDS, RUNS, LONG_SEARCH = 3, 2_000, 50_000


def rate(scenario):
    """All of a search's CPU counts: drawing, choosing, coverage and shrinking."""
    rounds = []
    for seed in range(ROUNDS):
        unit, alone, began = bare_timeout(), one_run(scenario), time.process_time()
        runs = explore(scenario, Budget(seed=seed)).runs
        each = (time.process_time() - began) / runs
        rounds.append((each / unit, (alone + one_run(scenario)) / 2 / each))
    cost, share = map(statistics.median, zip(*rounds, strict=True))
    print(f"a run of a search    {cost:,.0f} timeouts")
    print(f"its rate             {share:.2f} of a typical run's (at least {LEAST_SHARE})")
    return share >= LEAST_SHARE


def jobs(scenario):
    """In wall time, with the workers' start."""

    def seconds(count):
        began = time.perf_counter()
        with budget_for(RUNS, None, None, 0, count, None) as budget:
            explore(scenario, budget)
        return time.perf_counter() - began

    rounds = [(seconds(1), seconds(2)) for _ in range(ROUNDS)]
    one, two = map(statistics.median, zip(*rounds, strict=True))
    print(f"one job              {RUNS / one:.0f} runs a second")
    print(f"two jobs             {one / two:.2f} times that (at least {LEAST_SPEEDUP})")
    return one / two >= LEAST_SPEEDUP


def memory(scenario):
    peaks = {}

    def note(text, share, found):
        peaks[round(share * 10)] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024

    explore(scenario, Budget(LONG_SEARCH, report=note))
    print(f"peak memory          {peaks[0]:.0f} MB after {LONG_SEARCH // 20:,} runs")
    print(f"{'':21}{peaks[10]:.0f} MB after {LONG_SEARCH:,} (at most {MOST_GROWTH} times that)")
    return peaks[10] <= MOST_GROWTH * peaks[0]


def main(*names):
    tune_collector()
    parts = [each for each in (memory, rate, jobs) if each.__name__ in names or not names]
    return all([part(load([str(SCENARIO)])) for part in parts])  # noqa: C419


if __name__ == "__main__":
    sys.exit(0 if main(*sys.argv[1:]) else 1)
