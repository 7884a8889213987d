"""Plants one trouble, and judges each finding's chain.

`python -m tests.planted.trial 5000` runs that many, and exits with 1 unless the figures hold.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from random import Random
from typing import NamedTuple

from tests import guards
from tests.planted.trace import LATEST_EFFECT, Trace
from tests.planted.troubles import DRIVER_KINDS, KINDS_BY_FAULT, troubles
from tests.planted.workloads import Workload
from volsim._errors import InputError
from volsim._fixes.patch import Patch
from volsim._scenario.faults import FAULTS
from volsim._scenario.scenario import Overrides, from_data, with_steps
from volsim._search.schedule import RandomChooser, Schedule
from volsim._sim.runs import quiet_run, run, survey

LEAST_CITED = 0.98
HARMLESS = [{"sleep": "1h"}, {"mkdir": {"node": "node-1", "path": "/tmp/x"}}, {"checkpoint": "x"}]
RESTARTS = [{"restart": "kubelet/node-1"}, {"restart": "controller-manager"}]


class Trial(NamedTuple):
    trouble: str
    result: object  # recorded, with the trouble
    cites: Callable  # whether a link is the trouble's own record


class Judged(NamedTuple):
    seed: int
    trouble: str
    outcome: str  # cited, unexplained, uncited, untrue, or renamed
    chain: list


def scenario_of(workload, steps, patches=()):
    return from_data(workload.documents(steps), "planted", Overrides(patches=patches))


def plant(seed):
    """None if the trouble does not suit the workload, or that is not healthy without it."""
    random = Random(seed)
    workload = Workload(random)
    planter = random.choice([plant_step, plant_step, plant_fault, plant_guard])
    try:
        return planter(workload, random)
    except InputError:
        return None


def plant_step(workload, random):
    verb, (step, kinds) = random.choice(list(troubles(workload, random).items()))
    steps = workload.steps()
    if quiet_run(scenario_of(workload, steps), {}).findings:
        return None
    place = random.randint(0 if verb in ("inject", "stop") else 2, len(steps))
    result = run(scenario_of(workload, [*steps[:place], step, *steps[place:]]))
    began = result.steps[place].time
    latest = result.ended if kinds is DRIVER_KINDS else began + 3 * LATEST_EFFECT
    return Trial(verb, result, lambda link: link.kind in kinds and is_between(link, began, latest))


def plant_fault(workload, random):
    kind, scenario = random.choice(FAULTS), scenario_of(workload, workload.steps())
    chances = sum(kind in point.faults for point in survey(scenario, {}, [kind]))
    if not chances or quiet_run(scenario, {}).findings:
        return None
    schedule = Schedule(random.getrandbits(32), faults=((random.randrange(chances), kind),))
    result, kinds = run(scenario, RandomChooser(schedule)), KINDS_BY_FAULT[kind]
    began = result.departures[0].time
    latest = result.ended if kinds is DRIVER_KINDS else began
    return Trial(kind, result, lambda link: link.kind in kinds and is_between(link, began, latest))


def plant_guard(workload, random):
    """A guard matters only when something goes wrong, so both runs have delays and a fault."""
    name, steps = random.choice(list(guards.MUTANTS)), workload.steps()
    patch = Patch("mutant", "mutant.py", guards.source(name))
    fault = random.randrange(40), random.choice(FAULTS)
    schedule = Schedule(random.getrandbits(32), random.choice([0, 0.1]), faults=(fault,))
    result = run(scenario_of(workload, steps, (patch,)), RandomChooser(schedule))
    if quiet_run(scenario_of(workload, steps), result.plan).findings:
        return None
    return Trial(name, result, lambda link: link.kind == "override")


def is_between(link, first, last):
    return link.time is not None and first <= link.time <= last


def signatures_after_harmless_step(result, random):
    """By property and subject.

    A restart is harmless only where the kubelet tries nothing, before it or after. Otherwise it is
    a second trouble, which makes the kubelet forget a mount or find one.
    """
    step = random.choice(HARMLESS + RESTARTS)
    wait = {"sleep": f"{result.ended}ms"}
    longer = with_steps(result.scenario, [*result.scenario.written_steps, wait, step])
    findings, signatures = quiet_run(longer, result.plan).findings, defaultdict(set)
    if step in HARMLESS or not any(map(is_in_hand, result.findings + findings)):
        for each in findings:
            signatures[each.property, each.subject].add(each.signature())
    return signatures


def is_in_hand(finding):
    retries = any(link.kind == "operation-fails" for link in finding.causes)
    return retries or finding.verdict == "stuck"


def judge(seed):
    trial = plant(seed)
    if not trial or trial.result.verdict in ("ok", "undecided"):
        return []
    trace, judged = Trace(trial.result), []
    later = signatures_after_harmless_step(trial.result, Random(seed))
    for finding in trial.result.findings:
        if finding.verdict == "undecided":  # a run that never ends, which claims no cause
            continue
        links = [each for cause in finding.causes for each in cause.with_origins()]
        if lacking := [link for link in links if not trace.has(link)]:
            outcome = f"untrue: {lacking[0]!r} at {lacking[0].time}"
        elif (
            again := later[finding.property, finding.subject]
        ) and finding.signature() not in again:
            outcome = f"renamed: {finding.signature()} to {again}"
        elif any(map(trial.cites, links)):
            outcome = "cited"
        else:
            outcome = "unexplained" if finding.root().kind == "unexplained" else "uncited"
        judged.append(Judged(seed, trial.trouble, outcome, finding.sentences()))
    return judged


def main(count, first=0):
    with ProcessPoolExecutor() as pool:
        batches = pool.map(judge, range(first, first + count), chunksize=25)
        judged = [each for batch in batches for each in batch]
    for each in judged:
        if each.outcome != "cited":
            print(f"{each.seed} {each.trouble}: {each.outcome}: {' ← '.join(each.chain)}")
    outcomes = Counter(each.outcome.partition(":")[0] for each in judged)
    print(f"{count} runs, {len(judged)} findings: {dict(outcomes)}")
    enough = outcomes["cited"] >= LEAST_CITED * len(judged)
    return 0 if enough and outcomes.keys() <= {"cited", "unexplained"} else 1


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
