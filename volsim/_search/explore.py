"""The search. It goes on after a finding, and keeps the smallest run for each signature."""

import time
from collections import deque
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from itertools import islice

from attrs import Factory, define, frozen

from volsim._engine.choices import Chooser, Plan
from volsim._errors import InputError
from volsim._explain.findings import severity
from volsim._scenario.scenario import Scenario
from volsim._search.defaults import EXPLORE_RUNS
from volsim._search.exhaustive import all_schedules
from volsim._search.portfolio import STRATEGIES, Portfolio
from volsim._search.schedule import RandomChooser, Schedule
from volsim._search.shrink import SHRINKING_RUNS, shrink
from volsim._search.trial import Outcome, Tally, outcome_of, trial
from volsim._search.workers import Workers, available_cores, workers_for
from volsim._sim.result import Result
from volsim._sim.runs import quiet_run, recorded, run, survey
from volsim._sim.time_limit import OutOfTime, time_limit

LEAST_AHEAD, MOST_AHEAD = 16, 4096  # runs that are chosen before an earlier one's outcome is known
LEAST_RUNS_TO_SHARE = 50
LARGEST_BATCH = 5000  # in choices, which is about a quarter of a second
OVERTIME = 8  # times the runs of the budget, while a signature is awaited
LONG_RUN = 0.25  # seconds; a shorter one is never cut short

# It is told what has been done, what share of the whole that is, and the signatures found.
Report = Callable[[str, float, Collection[str]], None]


@frozen
class Budget:
    """A search stops at whichever limit comes first."""

    runs: int | None = EXPLORE_RUNS
    seconds: float | None = None
    seed: int = 0
    workers: Workers = Factory(Workers)
    report: Report = lambda *_: None

    def share_spent(self, runs: int, seconds: float) -> float:
        return max(
            runs / self.runs if self.runs else 0, seconds / self.seconds if self.seconds else 0
        )


@contextmanager
def budget_for(
    usual_runs: int | None,
    runs: int | None,
    seconds: float | None,
    seed: int,
    jobs: int | None,
    scheduler: str | None,
) -> Iterator[Budget]:
    """A limit on the time sets the usual limit on the runs aside.

    With no number of jobs, it uses every core, unless the search is too short to repay that.
    """
    for name, value in ("runs", runs), ("seconds", seconds), ("jobs", jobs):
        if value is not None and not value > 0:
            raise InputError(f"{name} must be above 0")
    if jobs is None:
        is_short = runs is not None and runs < LEAST_RUNS_TO_SHARE
        jobs = 1 if scheduler or is_short else available_cores()
    with closing(workers_for(jobs, scheduler)) as workers:
        yield Budget(runs or (None if seconds else usual_runs), seconds, seed, workers)


@define
class Exploration:
    """A search, as far as it has got."""

    scenario: Scenario
    seed: int
    bound: int | None = None  # of an exhaustive search
    finished: bool = False  # whether that has tried every plan
    interrupted: bool = False
    seconds: float = 0
    tally: Tally = Factory(Tally)
    found: dict[str, Result] = Factory(dict)  # the smallest run that shows each signature
    typical: Result | None = None

    @property
    def runs(self) -> int:
        return self.tally.runs

    @property
    def signatures(self) -> list[str]:
        return ranked(self.found)

    @property
    def worst_plan(self) -> Plan:
        """The worst finding's, or the default run's if there is none."""
        return self.found[self.signatures[0]].plan if self.found else {}

    def worst_run(self) -> Result:
        """Returns the run of that plan, with its trace."""
        if self.typical and not self.worst_plan:
            return recorded(self.typical)
        return run(self.scenario, Chooser(self.worst_plan))


def ranked(found: dict[str, Result]) -> list[str]:
    """Worst first; among equals the one that its scenario expects, and then the simplest."""

    def rank(signature: str) -> tuple[int, bool, int, int]:
        result, finding = found[signature], found[signature].finding(signature)
        unexpected = signature != result.scenario.known_signature
        return severity(finding.verdict), unexpected, len(result.departures), finding.since

    return sorted(found, key=rank)


def explore(
    scenario: Scenario,
    budget: Budget,
    bound: int | None = None,
    shrinking_runs: int = SHRINKING_RUNS,
    strategies: Sequence[str] = STRATEGIES,
    awaited: str | None = None,
) -> Exploration:
    """With a bound it is exhaustive. Ctrl-C ends it, and keeps what it has found.

    Until it has found the `awaited` signature, it may make more runs than the budget has.
    """
    search, began = Exploration(scenario, budget.seed, bound), time.monotonic()
    budget.workers.deadline = began + budget.seconds if budget.seconds else None
    most_runs = budget.runs and budget.runs * (OVERTIME if awaited else 1)

    def report() -> float:
        search.seconds = time.monotonic() - began
        overtime = OVERTIME if awaited and awaited not in search.found else 1
        share = budget.share_spent(search.runs // overtime, search.seconds)
        budget.report(f"{search.runs:,} runs, {len(search.found)} found", share, search.found)
        return share

    def take_in(outcome: Outcome) -> None:
        search.tally.add(outcome)
        for signature in outcome.signatures:
            best = search.found.get(signature)
            if best is None or len(outcome.plan) < len(best.departures):
                with time_limit(None):  # so that no finding is lost
                    first = quiet_run(scenario, outcome.plan) if outcome.plan else typical
                search.found[signature] = first
                for smaller in shrink(first, signature, shrinking_runs):
                    search.found[signature] = smaller
                    report()

    try:
        # Under a time limit it is recorded at once, so that a report need not make it again.
        chooser = RandomChooser(Schedule())
        search.typical = typical = run(scenario, chooser, recording=bool(budget.seconds))
        take_in(first_outcome := outcome_of(typical, chooser.numbers))
        with suppress(OutOfTime), time_limit(_last_moment(budget, began)):
            for outcome in _outcomes(search, first_outcome, budget, strategies, most_runs):
                if report() >= 1:
                    break
                take_in(outcome)
            else:
                search.finished = True
    except KeyboardInterrupt:
        search.interrupted = True
    search.seconds = time.monotonic() - began
    return search


def _last_moment(budget: Budget, began: float) -> float | None:
    """Returns when to cut long runs short, so that time is left to replay a finding.

    The typical run has just ended, and shows how long one takes.
    """
    one_run = time.monotonic() - began
    return began + budget.seconds - one_run if budget.seconds and one_run > LONG_RUN else None


def _outcomes(
    search: Exploration,
    typical: Outcome,
    budget: Budget,
    strategies: Sequence[str],
    most_runs: int | None,
) -> Iterator[Outcome]:
    """How far the choice of runs is ahead of their outcomes depends only on how many there have
    been, so that the same runs are made by any number of workers.
    """
    scenario, tally = search.scenario, search.tally
    points = survey(scenario, {}, scenario.fault_kinds) if search.bound is None else []
    portfolio = Portfolio(scenario, points, budget.seed)
    schedules = (
        portfolio.schedules(strategies) if points else all_schedules(scenario, search.bound or 0)
    )
    # With the typical run, that is one more than the budget has, which shows that more are left.
    schedules = islice(schedules, most_runs)
    batches: deque[Iterator[Outcome]] = deque()
    chosen = 1
    while True:
        while chosen - tally.runs < min(max(LEAST_AHEAD, tally.runs // 4), MOST_AHEAD):
            size = max(1, min(2 + tally.runs // 64, LARGEST_BATCH // max(1, typical.numbers)))
            if not (batch := list(islice(schedules, size))):
                break
            batches.append(budget.workers.start(partial(trial, scenario), batch))
            chosen += len(batch)
        if not batches:
            return
        for outcome in batches.popleft():
            if not outcome.states <= tally.states:
                portfolio.learn(outcome)
            yield outcome
