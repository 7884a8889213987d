"""How soon `explore` finds each shipped race, and how small it gets. Exits with 1 on a miss.

Usage: python benchmarks/incidents.py [NAME...]
"""

import statistics
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from itertools import product

from strategies import Done

from volsim._collector import tune_collector
from volsim._scenario.reading.sources import experiments
from volsim._scenario.scenario import load
from volsim._search.explore import Budget, explore

SEEDS, LEAST_FOUND, MOST_SECONDS, MOST_MEDIAN, MOST_CHOICES = 10, 9, 30, 5, 5


def find(case):
    """The CPU seconds to the first run that shows it, and its choices once that is shrunk."""
    name, seed = case
    scenario, began, took, size = load([name]), time.process_time(), None, None

    def look(text, _, found):
        nonlocal took, size
        if scenario.known_signature in found:
            took = took or (time.process_time() - began, text)
            size = len(found[scenario.known_signature].plan)
        if (took and text != took[1]) or time.process_time() - began > MOST_SECONDS:
            raise Done  # the next run has been counted, so the shrinking is over

    with suppress(Done):
        explore(scenario, Budget(None, seed=seed, report=look))
    return (took[0], size) if took else None


def main(*names):
    shipped = [load([name]) for name in experiments() if "/" not in name]
    races = [each.name for each in shipped if each.expect_run != each.expect_explore]
    print("| race | seeds | median | slowest | choices |\n| --- | --- | --- | --- | --- |")
    met = True
    with ProcessPoolExecutor(initializer=tune_collector) as pool:
        for name in names or races:
            found = list(filter(None, pool.map(find, product([name], range(SEEDS)))))
            times, sizes = zip(*found or [(MOST_SECONDS, 0)], strict=True)
            median = statistics.median([*times, *[MOST_SECONDS] * (SEEDS - len(times))])
            choices = " to ".join(map(str, sorted({min(sizes), max(sizes)})))
            cells = f"{len(found)}/{SEEDS} | {median:.1f} s | {max(times):.1f} s | {choices}"
            print(f"| {name} | {cells} |", flush=True)
            met &= len(found) >= LEAST_FOUND and median < MOST_MEDIAN and max(sizes) <= MOST_CHOICES
    return met


if __name__ == "__main__":
    sys.exit(0 if main(*sys.argv[1:]) else 1)
