"""The search: Hypothesis draws each run's schedule up front, and findings are kept by signature."""

import tempfile
import time
from collections.abc import Callable
from contextlib import suppress

import hypothesis
from attrs import Factory, define
from hypothesis import strategies as st
from hypothesis.configuration import set_hypothesis_home_dir

from volsim._run.choices import Chooser, Plan
from volsim._run.findings import severity
from volsim._run.run import Result, run
from volsim._scenario.scenario import Scenario
from volsim._search.schedule import RandomChooser, Schedule, Survey
from volsim._search.shrink import shrink

DENSITIES = (0.0, 0.01, 0.03, 0.1, 0.3)
MOST_SLOW_SITES = 3
SPARE_CHANCES = 2  # for calls that only a fault or a delay brings about
MOST_SHRINKING_RUNS = 600  # for each signature


@define
class Exploration:
    """A search, as far as it has got."""

    scenario: Scenario
    seed: int
    runs: int = 0
    shrinking_runs: int = 0
    seconds: float = 0
    interrupted: bool = False
    found: dict[str, Result] = Factory(dict)  # the smallest run that shows each signature

    @property
    def signatures(self) -> list[str]:
        """Worst first, then simplest."""

        def rank(signature: str) -> tuple[int, int, int]:
            result = self.found[signature]
            finding = result.finding(signature)
            return severity(finding.verdict), len(result.deviations), finding.since

        return sorted(self.found, key=rank)

    @property
    def worst_plan(self) -> Plan:
        """The worst finding's, or the default run's if there is none."""
        return self.found[self.signatures[0]].plan if self.found else {}


class _OutOfBudget(BaseException):
    """Not an Exception, so that Hypothesis lets it through."""


def explore(
    scenario: Scenario,
    seed: int,
    runs: int | None,
    seconds: float | None,
    report: Callable[[Exploration], None] = lambda _: None,
) -> Exploration:
    """Stops at whichever limit comes first, or at Ctrl-C. It goes on after a finding."""
    search, began = Exploration(scenario, seed), time.monotonic()

    def spend() -> None:
        search.seconds = time.monotonic() - began
        report(search)
        if seconds is not None and search.seconds >= seconds:
            raise _OutOfBudget

    def try_schedule(chooser: Chooser) -> None:
        result = run(scenario, chooser, recording=False)
        search.runs += 1
        fresh = [signature for signature in result.signatures if signature not in search.found]
        search.found |= dict.fromkeys(fresh, result)
        for signature in fresh:
            _shrink(search, signature, report)
        spend()
        if runs is not None and search.runs >= runs:
            raise _OutOfBudget

    try:
        with suppress(_OutOfBudget):
            try_schedule(survey := Survey(scenario.fault_kinds))
            _draw(
                _schedules(scenario, survey), seed, lambda each: try_schedule(RandomChooser(each))
            )
    except KeyboardInterrupt:
        search.interrupted = True
    search.seconds = time.monotonic() - began
    return search


def _schedules(scenario: Scenario, survey: Survey) -> st.SearchStrategy[Schedule]:
    faults = st.one_of(
        *(
            st.tuples(st.integers(0, survey.chances[kind] + SPARE_CHANCES), st.just(kind))
            for kind in scenario.fault_kinds or [""]
        )
    )
    return st.builds(
        Schedule,
        seed=st.integers(0, 2**32),
        density=st.sampled_from(DENSITIES),
        slow_sites=st.frozensets(st.sampled_from(list(survey.sites)), max_size=MOST_SLOW_SITES),
        faults=st.lists(faults, max_size=scenario.most_faults).map(tuple),
    )


def _draw(
    schedules: st.SearchStrategy[Schedule], seed: int, use: Callable[[Schedule], None]
) -> None:
    """Hypothesis only generates here: its own shrinker is far slower than one by label."""

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=10**9,
        phases=[hypothesis.Phase.generate],
        database=None,
        deadline=None,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(schedules)
    def each(schedule: Schedule) -> None:
        use(schedule)

    with tempfile.TemporaryDirectory() as scratch:  # it would leave a cache in the user's folder
        set_hypothesis_home_dir(scratch)
        try:
            each()
        finally:
            set_hypothesis_home_dir(None)


def _shrink(search: Exploration, signature: str, report: Callable[[Exploration], None]) -> None:
    allowance = search.shrinking_runs + MOST_SHRINKING_RUNS

    def attempt(plan: Plan) -> Result | None:
        if search.shrinking_runs >= allowance:
            return None
        search.shrinking_runs += 1
        report(search)
        result = run(search.scenario, Chooser(plan), recording=False)
        return result if signature in result.signatures else None

    for smaller in shrink(search.found[signature], attempt):
        search.found[signature] = smaller
