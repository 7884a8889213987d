"""The search for what else a fix breaks: on generated workloads and on the shipped experiments."""

import time
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from attrs import Factory, define

from volsim._engine.choices import Plan
from volsim._explain.findings import Finding
from volsim._scenario.scenario import Scenario
from volsim._search.explore import Budget
from volsim._search.trial import Tally
from volsim._sim.result import Result
from volsim._sim.runs import quiet_run
from volsim._tools.check.comparison import Difference, Evidence, evidence
from volsim._tools.check.costs import holds_under_other_timings, is_ahead
from volsim._tools.check.harms import (
    Standing,
    is_rare_race,
    judge,
    needs_fault_out_of_reach,
    never_rests,
    same_harm,
)
from volsim._tools.check.probe import Case, Probe, Setting, probe
from volsim._tools.check.races import (
    Mechanism,
    is_late_work,
    mechanism_of,
    mechanisms,
    shown_by_experiments,
)
from volsim._tools.check.steering import Steering
from volsim._tools.check.workloads.parts import Workload, simpler

T = TypeVar("T")

AHEAD = 16  # cases that are chosen before an earlier one's outcome is known
MOST_NEW = 3  # signatures and differences, after which the outcome needs no more
LEFT_AFTER_FIRST = 0.2  # the share of the budget that is still spent once something has come
MOST_SUSPICIONS = 4  # of one kind, that turn out to hold without the fix too
COST_OF_A_SUSPICION = 15  # in runs
MOST_SIMPLIFICATIONS = 120  # that are tried on one workload


@define
class Regressions:
    workloads: int = 0
    experiments: int = 0
    paired: int = 0  # runs that were made without the fix too
    cut_short: bool = False
    has_swept: bool = False  # whether it has made the whole sweep
    tally: Tally = Factory(Tally)
    shared: set[str] = Factory(set)
    came: dict[str, Evidence] = Factory(dict)
    worse: dict[str, Difference] = Factory(dict)
    known: set[Mechanism] = Factory(set)  # that some run without the fix has shown
    # Harms that the fix may only have led a run into. They have come unless they are known.
    chance_harms: dict[str, Evidence] = Factory(dict)

    @property
    def count(self) -> int:
        return len(self.came) + len(self.worse)

    def add(self, case: Case, probe: Probe) -> None:
        if probe.tally.runs:
            self.workloads += not isinstance(case.source, str)
            self.experiments += isinstance(case.source, str)
        self.has_swept |= case.ends_sweep
        self.paired += probe.paired
        self.tally.merge(probe.tally)
        self.shared |= probe.shared
        self.known |= probe.known

    def new_chance_harms(self) -> dict[str, Evidence]:
        return {
            signature: each
            for signature, each in self.chance_harms.items()
            if mechanism_of(each.after.finding(signature)) not in self.known
        }


def search_for_regressions(
    found: Regressions, setting: Setting, experiments: Sequence[str], budget: Budget
) -> None:
    """Fills `found` as it goes, so that an interruption keeps it."""
    began, cost, last_share = time.monotonic(), 0, 1.0
    budget.workers.deadline = began + budget.seconds if budget.seconds else None
    inquiry = _Inquiry(found, setting)
    for case, probed in _probes(setting, Steering(setting, experiments, budget.seed), budget):
        found.add(case, probed)
        inquiry.follow_up(case, probed)
        cost += probed.cost
        spent = cost + COST_OF_A_SUSPICION * inquiry.dismissed.total()
        share = budget.share_spent(spent, time.monotonic() - began)
        budget.report(f"regressions: {found.tally.runs:,} runs, {found.count} new", share, ())
        if found.count:
            last_share = min(last_share, share + LEFT_AFTER_FIRST)
        endless = any(each.verdict == "undecided" for each in found.came.values())
        if share >= last_share or found.count >= MOST_NEW or endless:
            found.cut_short = share < 1
            break
    left = [each.after.finding(signature) for signature, each in found.new_chance_harms().items()]
    found.known.update(shown_by_experiments(left, setting.experiments(experiments), budget))


def _probes(setting: Setting, steering: Steering, budget: Budget) -> Iterator[tuple[Case, Probe]]:
    """Yields the same cases for any number of workers."""
    started: deque[tuple[Case, Iterator[Probe]]] = deque()
    for case in steering.cases():
        started.append((case, budget.workers.start(partial(probe, setting), [case])))
        if len(started) > AHEAD:
            oldest, (probed,) = started.popleft()
            steering.learn(oldest, probed)
            yield oldest, probed


class _Inquiry:
    """Confirms or dismisses what a probe suspects."""

    def __init__(self, found: Regressions, setting: Setting) -> None:
        self._found, self._setting, self._fix = found, setting, setting.fix
        self.dismissed = Counter[tuple[str, bool]]()

    def follow_up(self, case: Case, probed: Probe) -> None:
        for signature, plan in probed.suspects.items():
            kind = signature, _is_troubled(case, plan)
            if self._is_open(kind) and not self._confirm_harm(case, signature, plan):
                self.dismissed[kind] += 1
        for what, plan in probed.worse.items():
            kind = what, _is_troubled(case, plan)
            if self._is_open(kind) and not self._confirm_difference(case, what, plan):
                self.dismissed[kind] += 1

    def _is_open(self, kind: tuple[str, bool]) -> bool:
        found = self._found
        if kind[0] in (*found.came, *found.worse) or found.count >= MOST_NEW:
            return False
        return self.dismissed[kind] < MOST_SUSPICIONS

    def _confirm_harm(self, case: Case, signature: str, plan: Plan) -> bool:
        base = self._setting.base(case)
        assert base
        shown = quiet_run(self._fix.applied_to(base), plan)
        if never_rests(shown, usual := quiet_run(base, plan)):  # each such run takes seconds
            self._found.came[signature] = Evidence(signature, usual, shown)
            return True
        standing, shown, without = judge(base, shown, signature, case.seed)
        if standing is Standing.KNOWN:
            assert without
            self._found.shared.update({signature}.intersection(without.signatures))
            return False
        is_by_chance = needs_fault_out_of_reach(base, shown) or (
            standing is Standing.NEW and is_rare_race(base, shown, signature, case.seed)
        )
        finding = shown.finding(signature)
        is_known = is_late_work(finding) or mechanism_of(finding) in self._found.known
        if is_by_chance and (is_known or signature in self._found.new_chance_harms()):
            return False
        if is_late_work(finding) and shown.strikes:  # the moment of a fault is timing too
            return False
        gets_further = is_by_chance or is_ahead(usual, shown, finding.since)
        if gets_further and self._shows_when_simpler(case, shown, finding):
            return False

        def differs(other: Scenario) -> tuple[Scenario, Result] | None:
            after = quiet_run(self._fix.applied_to(other), shown.plan)
            if signature in after.signatures and not same_harm(
                quiet_run(other, shown.plan), signature
            ):
                return other, after
            return None

        if simple := self._simplest(case, differs):
            again = judge(*simple, signature, case.seed)
            if again.standing is not Standing.KNOWN:
                base, standing, shown = simple[0], again.standing, again.shown
        proof = evidence(signature, base, self._fix, shown.plan)
        found = self._found.chance_harms if is_by_chance else self._found.came
        found[signature] = proof._replace(remark=standing.value)
        return not is_by_chance

    def _shows_when_simpler(self, case: Case, shown: Result, finding: Finding) -> bool:
        """Says whether the release has the same harm in a workload with one part less.

        That part may be what holds the run without the fix back from the harm.
        """
        workloads = simpler(case.source) if isinstance(case.source, Workload) else ()
        bases = (self._setting.base(case._replace(source=each)) for each in workloads)
        runs = (quiet_run(base, shown.plan) for base in bases if base)
        return any(mechanism_of(finding) in mechanisms(each) for each in runs)

    def _confirm_difference(self, case: Case, what: str, plan: Plan) -> bool:
        def difference(base: Scenario) -> Difference | None:
            pair = quiet_run(base, plan), quiet_run(self._fix.applied_to(base), plan)
            return case.differences(*pair).get(what)

        base = self._setting.base(case)
        first = difference(base) if base else None
        if not (first and holds_under_other_timings(first, case.differences, case.seed)):
            return False
        simple = self._simplest(case, difference)
        is_firm = simple and holds_under_other_timings(simple, case.differences, case.seed)
        self._found.worse[what] = simple if simple and is_firm else first
        return True

    def _simplest(self, case: Case, shows: Callable[[Scenario], T | None]) -> T | None:
        """Simplifies the workload while `shows` returns something, and returns the last."""
        if not isinstance(case.source, Workload):
            return None
        best, candidates = None, simpler(case.source)
        for _ in range(MOST_SIMPLIFICATIONS):
            if not (workload := next(candidates, None)):
                break
            base = self._setting.base(case._replace(source=workload))
            if base and (shown := shows(base)):
                best, candidates = shown, simpler(workload)
        return best


def _is_troubled(case: Case, plan: Plan) -> bool:
    """Says whether the run has a fault, in its plan or among its steps."""
    if not isinstance(case.source, Workload):
        return True
    has_fault = any(isinstance(each, str) for each in plan.values())
    return has_fault or any(scene.trouble != "none" for scene in case.source.scenes)
