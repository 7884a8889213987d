"""The few runs that the search for regressions makes of one workload or experiment."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

from attrs import Factory, define, evolve

from volsim._engine.choices import Plan, Point, Survey
from volsim._errors import InputError
from volsim._scenario.scenario import Overrides, Property, Scenario, from_data, load
from volsim._search.nearby import faults_of
from volsim._search.portfolio import Portfolio
from volsim._search.schedule import RandomChooser
from volsim._search.trial import Tally, outcome_of
from volsim._sim.result import Result
from volsim._sim.runs import quiet_run, run
from volsim._tools.check.aiming import aimed_plan
from volsim._tools.check.audits import new_lapses
from volsim._tools.check.comparison import Difference, Fix
from volsim._tools.check.costs import slowdowns
from volsim._tools.check.guarantees import broken_guarantees
from volsim._tools.check.harms import same_harm
from volsim._tools.check.races import Mechanism, mechanisms
from volsim._tools.check.workloads.manifests import documents_of
from volsim._tools.check.workloads.parts import Workload

VARIED_RUNS = 3  # after the typical one
EVENTS_IN_A_RUN = 700  # a longer one counts as several
MOST_EVENTS_TO_VARY = 4000


class Case(NamedTuple):
    source: str | Path | Workload  # an experiment's name, a guarantee, or a generated workload
    seed: int
    faults: tuple[str, ...]  # the kinds that a generated workload may have
    varied_runs: int = VARIED_RUNS
    # Makes plans from the typical run's choices, in place of varied runs.
    plans: Callable[[Sequence[Point]], Iterator[Plan]] | None = None
    ends_sweep: bool = False

    def differences(self, before: Result, after: Result) -> dict[str, Difference]:
        """An experiment's assertions may describe its bug, so only a guarantee's count."""
        source = self.source
        broken = broken_guarantees(source, before, after) if isinstance(source, Path) else {}
        return broken or slowdowns(before, after) | new_lapses(before, after)


class Setting(NamedTuple):
    """What all cases share."""

    fix: Fix
    overrides: Overrides
    properties: tuple[Property, ...]

    def base(self, case: Case) -> Scenario | None:
        """Returns the scenario without the fix, or None if the release lacks what it needs."""
        try:
            if isinstance(case.source, Workload):
                scenario = from_data(documents_of(case.source), "generated", self.overrides)
            else:
                scenario = load([str(case.source)], self.overrides)
        except InputError:
            return None
        if isinstance(case.source, Workload):
            if case.source.needs and case.source.needs not in scenario.release:
                return None
            if self.overrides.faults is None:
                scenario = evolve(scenario, most_faults=1, fault_kinds=case.faults)
        return evolve(scenario, properties=self.properties, is_audited=True)

    def experiments(self, names: Iterable[str]) -> Iterator[Scenario]:
        """Yields those that the release can run, without the fix."""
        return filter(None, (self.base(Case(name, 0, ())) for name in names))


@define
class Probe:
    tally: Tally = Factory(Tally)  # of the runs with the fix
    cost: int = 0  # in runs, of which a long one counts as several
    paired: int = 0  # runs that were made without the fix too
    # Each line of the fix that ran, with the order of magnitude of how often it did in one run.
    reach: set[tuple[int, int]] = Factory(set)
    states_without: set[int] = Factory(set)  # that the paired runs reached without the fix
    states_only_with: set[int] = Factory(set)  # and those that they reached only with it
    shared: set[str] = Factory(set)  # signatures whose harm one plan shows on both sides
    known: set[Mechanism] = Factory(set)  # that the runs without the fix show
    suspects: dict[str, Plan] = Factory(dict)  # and those that it shows only with the fix
    worse: dict[str, Plan] = Factory(dict)  # the differences, by `what`


def probe(setting: Setting, case: Case) -> Probe:
    """Makes each run with the fix, and again without it if the two can differ in what matters."""
    found, fix = Probe(), setting.fix
    if not (base := setting.base(case)):
        return found
    for after in _runs(fix.applied_to(base), case, fix.name):
        found.tally.add(outcome_of(after, 0))
        found.cost += 1 + after.events // EVENTS_IN_A_RUN
        lines = after.lines.get(fix.name, Counter())
        reach = {(line, count.bit_length()) for line, count in lines.items()}
        has_run = bool(fix.pr or lines)
        has_typical_timing = after.plan == faults_of(after)
        if has_run and (after.findings or has_typical_timing or reach - found.reach):
            before = quiet_run(base, after.plan)
            _compare(found, before, after)
            if has_typical_timing:
                for what in case.differences(before, after):
                    found.worse.setdefault(what, after.plan)
        else:
            found.shared.update(after.signatures)
        found.reach |= reach
        is_beside_the_fix = case.plans and not (has_run or after.departures)
        if after.events > MOST_EVENTS_TO_VARY or is_beside_the_fix:
            break
    return found


def _compare(found: Probe, before: Result, after: Result) -> None:
    found.paired += 1
    found.known |= mechanisms(before)
    found.states_without |= before.coverage[0]
    found.states_only_with |= after.coverage[0] - before.coverage[0]
    # A run that the fix takes further may meet an injected fault that the other is spared.
    if not after.effort.injected.issubset(before.effort.injected):
        return
    for signature in after.signatures:
        if not same_harm(before, signature):
            found.suspects.setdefault(signature, after.plan)
        elif signature in before.signatures:
            found.shared.add(signature)


def _runs(scenario: Scenario, case: Case, fix: str) -> Iterator[Result]:
    """Yields the typical run, one with random timing, and others that disturb the fix's calls."""
    if not case.varied_runs:
        yield quiet_run(scenario, {})
        return
    yield (typical := run(scenario, survey := Survey({}, scenario.fault_kinds), recording=False))
    if case.plans:
        yield from (quiet_run(scenario, plan) for plan in case.plans(survey.points))
        return
    random = Random(case.seed)
    strategies = random.sample(["scatter", "slow-sites", "late-watches", "scatter"], 4)
    schedules = Portfolio(scenario, survey.points, case.seed).schedules(strategies)
    calls = typical.override_calls.items()
    moments = sorted({time for override, times in calls if override.patch == fix for time in times})
    for number in range(case.varied_runs):
        if number and moments:
            yield quiet_run(scenario, aimed_plan(survey.points, random.choice(moments), random))
        else:
            yield run(scenario, RandomChooser(next(schedules)), recording=False)
