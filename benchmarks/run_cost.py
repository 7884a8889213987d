"""What one run costs, in CPU and as a whole process. Exits with 1 if a target is missed.

The unit is a bare timeout: one turn of a SimPy process that loops on `yield env.timeout(1)`.
The unit and the runs are timed in turns in one process, so the machine's speed cancels out.
"""

import compileall
import platform
import statistics
import subprocess
import sys
import time
from pathlib import Path

import simpy
from attrs import evolve

from volsim._scenario.scenario import load
from volsim._scenario.steps.control import SleepStep
from volsim._sim.runs import run
from volsim_models.core.protocol import HOUR

SCENARIO = Path(__file__).parents[1] / "tests/recordings/csi-happy-path/scenario.yaml"
MOST_TIMEOUTS, MOST_IDLE_FACTOR, MOST_SECONDS = 7_000, 2, 0.6
ROUNDS, RUNS, TIMEOUTS = 15, 40, 100_000


def bare_timeout():
    env = simpy.Environment()

    def loop():
        while True:
            yield env.timeout(1)

    env.process(loop())
    began = time.process_time()
    env.run(until=TIMEOUTS)
    return (time.process_time() - began) / TIMEOUTS


def one_run(scenario):
    began = time.process_time()
    for _ in range(RUNS):
        assert run(scenario, recording=False).verdict == "ok"
    return (time.process_time() - began) / RUNS


def whole_process():
    began = time.perf_counter()
    command = [Path(sys.executable).with_name("volsim"), "run", SCENARIO]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - began


def main():
    for folder in ("volsim", "models"):  # as an install does
        compileall.compile_dir(Path(__file__).parents[1] / folder, quiet=1)
    plain = load([str(SCENARIO)])
    running, *rest = plain.steps
    idle = evolve(plain, steps=(running, SleepStep(HOUR), *rest))
    rounds = [(bare_timeout(), one_run(plain), one_run(idle)) for _ in range(ROUNDS)]
    unit, seconds, _ = map(statistics.median, zip(*rounds, strict=True))
    cost = statistics.median(each / unit for unit, each, _ in rounds)
    idle_cost = statistics.median(each / unit for unit, _, each in rounds)
    process = statistics.median(whole_process() for _ in range(ROUNDS))
    print(f"Python {platform.python_version()} on {platform.machine()}; medians of {ROUNDS} rounds")
    print(f"a bare timeout       {unit * 1e6:.2f} us")
    print(f"a run                {cost:,.0f} timeouts (at most {MOST_TIMEOUTS:,})")
    print(f"                     {seconds * 1e3:.1f} ms")
    print(f"with an idle hour    {idle_cost / cost:.2f} times that (under {MOST_IDLE_FACTOR})")
    print(f"volsim run           {process:.2f} s (under {MOST_SECONDS})")
    return cost <= MOST_TIMEOUTS and idle_cost < MOST_IDLE_FACTOR * cost and process < MOST_SECONDS


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
