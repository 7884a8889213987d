"""How soon a plain `@given(orderings(...))` finds each shipped race, and how far it shrinks it.

Usage: python benchmarks/orderings.py [SEED] [NAME...]. Exits with 1 if more than two are missed.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial

from hypothesis import HealthCheck, Phase, given, seed, settings

import volsim
from volsim._scenario.reading.sources import experiments
from volsim._scenario.scenario import load
from volsim.strategies import orderings

MOST_EXAMPLES, MOST_DEPARTURES, MOST_MISSED = 2000, 5, 2


def find(number, name):
    """Gives the examples until the first failure, and the departures of the shrunk one."""
    scenario, signature = volsim.load(name), load([name]).known_signature
    results = []

    @seed(number)
    @settings(
        max_examples=MOST_EXAMPLES,
        phases=[Phase.generate, Phase.shrink],
        database=None,
        deadline=None,
        suppress_health_check=[HealthCheck.too_slow],
    )
    @given(orderings(scenario))
    def test(ordering):
        result = volsim.run(scenario, ordering)
        results.append(len(result.departures) if signature in result.signatures else None)
        assert results[-1] is None

    with suppress(AssertionError):
        test()
    failures = [count for count, size in enumerate(results, 1) if size is not None]
    return (failures[0], results[-1]) if failures else None


def main(number="0", *names):
    shipped = [load([name]) for name in experiments() if "/" not in name]
    names = names or [each.name for each in shipped if each.expect_run != each.expect_explore]
    missed = 0
    with ProcessPoolExecutor() as pool:
        for name, found in zip(names, pool.map(partial(find, int(number)), names), strict=True):
            text = "example {}, {} departures".format(*found) if found else "not found"
            print(f"{name:34}{text}", flush=True)
            missed += not found or found[1] > MOST_DEPARTURES
    print(f"{len(names) - missed} of {len(names)} found and shrunk with seed {number}")
    return missed <= MOST_MISSED


if __name__ == "__main__":
    sys.exit(0 if main(*sys.argv[1:]) else 1)
