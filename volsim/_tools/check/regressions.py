"""The search for what else a fix breaks: on generated workloads and on the shipped experiments.

Each run is made with the fix. Only one that calls the fix and ends in a finding is made again
without it, since no other can show that something has come.
"""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from random import Random
from typing import NamedTuple

from attrs import Factory, define, evolve

from volsim._engine.choices import Plan, Survey
from volsim._errors import InputError
from volsim._scenario.faults import FAULTS
from volsim._scenario.scenario import Overrides, Property, Scenario, from_data, load
from volsim._search.explore import Budget
from volsim._search.portfolio import Portfolio
from volsim._search.trial import Outcome, Tally, outcome_of, trial
from volsim._sim.result import Result
from volsim._sim.runs import quiet_run, run
from volsim._tools.check.comparison import Evidence, Fix, evidence, is_new, smallest
from volsim._tools.check.workloads import Workload, every_trouble, mutated, random_workload

KINDS_IN_A_CASE = 4  # of fault; looking for the chances of each takes time
ROUND = 24  # cases that are chosen at once
MOST_NEW = 3  # signatures, after which the verdict needs no more
MOST_SUSPICIONS = 2  # of one signature, that turn out to be there without the fix too


class Case(NamedTuple):
    source: str | Workload  # a shipped experiment's name, or a generated workload
    seed: int


class Setting(NamedTuple):
    """What all cases share."""

    fix: Fix
    overrides: Overrides
    properties: tuple[Property, ...]

    def base(self, source: str | Workload) -> Scenario | None:
        """None if the release lacks something that it needs."""
        try:
            if isinstance(source, str):
                scenario = load([source], self.overrides)
            else:
                scenario = from_data(source.documents(), "generated", self.overrides)
        except InputError:
            return None
        if isinstance(source, Workload) and self.overrides.faults is None:
            scenario = evolve(scenario, most_faults=1, fault_kinds=FAULTS)
        return evolve(scenario, properties=self.properties)


@define
class Probe:
    tally: Tally = Factory(Tally)
    paired: int = 0
    shared: set[str] = Factory(set)  # signatures that one plan shows on both sides
    suspects: dict[str, Plan] = Factory(dict)  # and those that it shows only with the fix


@define
class Regressions:
    workloads: int = 0
    experiments: int = 0
    paired: int = 0  # runs that were made without the fix too
    cut_short: bool = False
    tally: Tally = Factory(Tally)
    shared: set[str] = Factory(set)
    came: dict[str, Evidence] = Factory(dict)


def search_for_regressions(
    found: Regressions,
    fix: Fix,
    overrides: Overrides,
    properties: tuple[Property, ...],
    experiments: Sequence[str],
    budget: Budget,
) -> None:
    """Fills `found` as it goes, so that an interruption keeps it."""
    setting = Setting(fix, overrides, properties)
    began, dismissed = time.monotonic(), Counter[str]()
    telling: list[Workload] = []
    cases = _cases(setting, experiments, telling, Random(budget.seed))
    while batch := list(islice(cases, ROUND)):
        probes = [budget.workers.start(partial(_probe, setting), [case]) for case in batch]
        for (source, seed), (probe,) in zip(batch, probes, strict=True):
            found.workloads += bool(probe.tally.runs) and isinstance(source, Workload)
            found.experiments += bool(probe.tally.runs) and isinstance(source, str)
            found.paired += probe.paired
            found.tally.merge(probe.tally)
            found.shared |= probe.shared
            if isinstance(source, Workload) and probe.tally.calls[fix.name]:
                telling.append(source)
            for signature, plan in probe.suspects.items():
                if signature not in found.came and dismissed[signature] < MOST_SUSPICIONS:
                    if proof := _confirm(setting, Case(source, seed), signature, plan):
                        found.came[signature] = proof
                    else:
                        dismissed[signature] += 1
                        found.shared.add(signature)
                endless = any(each.verdict == "undecided" for each in found.came.values())
                if len(found.came) >= MOST_NEW or endless:
                    found.cut_short = True
                    return
            share = budget.share_spent(found.tally.runs, time.monotonic() - began)
            budget.report(
                f"regressions: {found.tally.runs:,} runs, {len(found.came)} new", share, ()
            )
            if share >= 1:
                return


def _cases(
    setting: Setting, experiments: Sequence[str], telling: list[Workload], random: Random
) -> Iterator[Case]:
    """Every other workload is systematic. Most of the rest are like one that called the fix."""
    patches = (*setting.overrides.patches, *filter(None, [setting.fix.patch]))
    drivers = ["", *(name for patch in patches for name in patch.drivers)]
    left = random.sample(experiments, len(experiments))
    for systematic in every_trouble(random):
        if left:
            yield Case(left.pop(), random.getrandbits(32))
        other = random_workload(random)
        if telling and random.random() < 0.7:
            other = mutated(random.choice(telling), random)
        for workload in (systematic, other):
            yield Case(evolve(workload, driver=random.choice(drivers)), random.getrandbits(32))


def _probe(setting: Setting, case: Case) -> Probe:
    probe, fix = Probe(), setting.fix
    if not (base := setting.base(case.source)):
        return probe
    for outcome in _outcomes(fix.applied_to(base), case.seed):
        probe.tally.add(outcome)
        before = outcome.signatures
        if outcome.signatures and (fix.pr or outcome.calls[fix.name]):
            probe.paired += 1
            before = quiet_run(base, outcome.plan).signatures
        for signature in outcome.signatures:
            if signature in before:
                probe.shared.add(signature)
            else:
                probe.suspects.setdefault(signature, outcome.plan)
    return probe


def _outcomes(scenario: Scenario, seed: int) -> Iterator[Outcome]:
    kinds = Random(seed).sample(
        scenario.fault_kinds, min(KINDS_IN_A_CASE, len(scenario.fault_kinds))
    )
    scenario = evolve(scenario, fault_kinds=tuple(kinds))
    typical = run(scenario, survey := Survey({}, scenario.fault_kinds), recording=False)
    yield outcome_of(typical, len(survey.points))
    strategies = Random(seed).choice(["scatter", "slow-sites"]), "late-watches"
    schedules = Portfolio(scenario, survey.points, seed).schedules(strategies)
    yield from (trial(scenario, each) for each in islice(schedules, len(strategies)))


def _confirm(setting: Setting, case: Case, signature: str, plan: Plan) -> Evidence | None:
    fix, source, base = setting.fix, case.source, setting.base(case.source)
    assert base
    shown = smallest(quiet_run(fix.applied_to(base), plan), signature)
    if not is_new(base, shown, signature, case.seed):
        return None
    if isinstance(source, Workload):
        simple, again = _simplest(setting, source, base, shown, signature)
        if simple is not base and is_new(
            simple, again := smallest(again, signature), signature, case.seed
        ):
            base, shown = simple, again
    return evidence(signature, base, fix, shown.plan)


def _simplest(
    setting: Setting, workload: Workload, base: Scenario, shown: Result, signature: str
) -> tuple[Scenario, Result]:
    for simpler in workload.simpler():
        if other := setting.base(simpler):
            _, before, after = evidence(signature, other, setting.fix, shown.plan)
            if signature in after.signatures and signature not in before.signatures:
                return _simplest(setting, simpler, other, after, signature)
    return base, shown
