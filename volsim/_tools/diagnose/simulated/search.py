"""Tries hypotheses, the cheapest first, and keeps the runs that show the symptom.

First come single troubles with each ending, and then pairs. A documented error names the few
troubles that are worth trying. For one of Kubernetes' own that is not documented, all are tried,
and if none explains it, timings and faults are searched too.
"""

import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import combinations
from typing import NamedTuple

from attrs import Factory, define, evolve

from volsim._errors import InputError
from volsim._explain.findings import Finding, Rule
from volsim._json import Json
from volsim._scenario.scenario import Overrides, Scenario, from_data, header_for
from volsim._search.explore import Budget, explore
from volsim._search.shrink import shrink
from volsim._sim.result import Result
from volsim._sim.runs import quiet_run, recorded, run
from volsim._sim.time_limit import OutOfTime, time_limit
from volsim._tools.diagnose.errors import Error
from volsim._tools.diagnose.simulated.assumptions import (
    AS_GIVEN,
    Assumption,
    Hypothesis,
    cost_of,
    documents_for,
)
from volsim._tools.diagnose.simulated.cast import Cast, cast_of, suspected
from volsim._tools.diagnose.simulated.endings import endings, hasty_endings
from volsim._tools.diagnose.simulated.evidence import SAME_ERROR, Evidence, evidence
from volsim._tools.diagnose.simulated.topics import is_foreign
from volsim._tools.diagnose.simulated.troubles import troubles
from volsim._tools.diagnose.symptom import Line

PAIRS_SHARE = 0.45  # of the runs, that may have been made when the pairs end
RACE_COST, DEPARTURE_COST = 1, 0.3
NOISE_WEIGHT = 0.25  # of a line that a healthy run shows too
STATUS_WEIGHT = 0.5
COST_WEIGHT = 0.04  # against the share of the symptom that is explained
ENOUGH = 3  # causes that explain it all
EVENTS_IN_A_RUN = 300  # a longer one counts as several
SHRINKING_RUNS = 40
FAULTS = ["restart-kubelet", "restart-controller", "csi-timeout", "csi-error", "api-error"]
_OWN_FIELDS = ("steps", "deferred", "faults", "expect")


class Candidate(NamedTuple):
    hypothesis: Hypothesis
    result: Result
    finding: Finding
    evidence: Evidence

    @property
    def cost(self) -> float:
        departures = len(self.result.departures)
        return cost_of(self.hypothesis) + RACE_COST * bool(departures) + DEPARTURE_COST * departures

    @property
    def root(self) -> str:
        return self.finding.root().kind


class Question(NamedTuple):
    """What the runs are to show, and what narrows them down."""

    errors: list[Error]
    targets: frozenset[Line]  # the errors of which a cause must explain one
    statuses: list[Line]
    topics: set[str]
    suspect: tuple[str, ...]  # the kind in lower case, namespace and name of a pod or workload
    ruled_out: frozenset[str]  # kinds of root cause
    text: str


@define
class Search:
    scenario: Scenario
    question: Question
    cast: Cast | None = None
    candidates: list[Candidate] = Factory(list)
    noise: dict[Line, str] = Factory(dict)  # what the manifests give with nothing wrong
    tried: dict[str, None] = Factory(dict)
    runs: int = 0
    timings: int = 0  # of the runs
    seconds: float = 0
    interrupted: bool = False

    def share(self, candidate: Candidate) -> float:
        """Returns how much of the symptom it explains. A line that is noise counts for half."""
        explained, noise = candidate.evidence

        def weight(line: Line) -> float:
            return NOISE_WEIGHT if line in self.noise else STATUS_WEIGHT if line.status else 1

        covered = {**dict.fromkeys((*self.noise, *noise), 0.5), **explained}
        lines = [each.line for each in self.question.errors] + self.question.statuses
        return sum(weight(line) * covered.get(line, 0) for line in lines) / sum(map(weight, lines))

    @property
    def causes(self) -> list[Candidate]:
        """The best for each root cause, likeliest first."""
        targets = self.question.targets - self.noise.keys()
        telling = [each for each in self.candidates if targets & each.evidence.explained.keys()]
        best: dict[str, Candidate] = {}
        for each in sorted(telling, key=lambda each: COST_WEIGHT * each.cost - self.share(each)):
            best.setdefault(each.root, each)
        return list(best.values())


def simulate(
    scenario: Scenario, overrides: Overrides, question: Question, budget: Budget
) -> Search:
    """Ctrl-C ends it, and keeps what it has found."""
    search = _Searcher(Search(scenario, question), overrides, budget)
    try:
        search.try_all()
    except KeyboardInterrupt:
        search.done.interrupted = True
    search.done.seconds = search.elapsed
    return search.done


class _Searcher:
    def __init__(self, done: Search, overrides: Overrides, budget: Budget) -> None:
        self.done, self._budget, self._began = done, budget, time.monotonic()
        self._overrides = Overrides(None, overrides.fixes, patches=overrides.patches)
        self._given = {k: v for k, v in done.scenario.written_spec.items() if k not in _OWN_FIELDS}
        self._cheapest: dict[object, float] = {}  # for each chain that has been compared
        self._effort = 0.0

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._began

    def try_all(self) -> None:
        done = self.done
        as_given = run(done.scenario)
        done.noise = evidence(done.question.errors, [], as_given, None).noise
        self._count(as_given)
        self._compare((), as_given)
        seconds = self._budget.seconds
        with suppress(OutOfTime), time_limit(seconds and self._began + seconds):
            self._try_hypotheses()

    def _try_hypotheses(self) -> None:
        done = self.done
        documents, makers = suspected(done.scenario, done.question.suspect)
        plain = self._scenario([header_for(self._given), *documents])
        if not (cast := plain and cast_of(plain, documents, makers, done.question.text)):
            return
        done.cast, possible = cast, troubles(cast, done.question.topics)
        if done.question.topics == {AS_GIVEN}:
            return
        singles: list[Hypothesis] = [(end,) for end in endings(cast)]
        singles += [(trouble, end) for trouble in possible for end in endings(cast)]
        promising = [each for each in _by_cost(singles) if self._try(each, cast, 1)]
        is_broad = "all" in done.question.topics
        if is_broad and (self._explaining_all() or all(map(is_foreign, done.question.targets))):
            return
        for pair in _by_cost(
            _pairs([each for each in possible if each.pairs], endings(cast), promising)
        ):
            self._try(pair, cast, PAIRS_SHARE)
        racing = hasty_endings(cast) if is_broad and not self._explaining_all() else []
        for index, ending in enumerate(racing):
            self._search_timings(ending, cast, len(racing) - index)

    def _scenario(self, documents: list[Json]) -> Scenario | None:
        """None if the release or the input rules the hypothesis out."""
        with suppress(InputError):
            return from_data(documents, self.done.scenario.name, self._overrides)
        return None

    def _spent(self) -> float:
        share = self._budget.share_spent(round(self._effort), self.elapsed)
        self._budget.report(f"{self.done.runs:,} runs", share, ())
        return share

    def _count(self, result: Result) -> None:
        self.done.runs += 1
        self._effort += max(1, result.events / EVENTS_IN_A_RUN)

    def _is_settled(self, cost: float) -> bool:
        """Whether nothing that assumes so much could come among the first causes."""
        return sum(each.cost <= cost for each in self._explaining_all()) >= ENOUGH

    def _explaining_all(self) -> list[Candidate]:
        return [each for each in self.done.causes if self.done.share(each) >= SAME_ERROR - 0.01]

    def _try(self, hypothesis: Hypothesis, cast: Cast, most: float) -> bool:
        """Returns whether to build on it: it holds no pod up, or explains only some lines."""
        if self._spent() >= most or self._is_settled(cost_of(hypothesis)):
            return False
        if not (scenario := self._scenario(documents_for(hypothesis, cast, self._given))):
            return False
        self.done.tried |= {each.text: None for each in hypothesis if each.text}
        self._count(result := quiet_run(scenario, {}))
        known = len(self.done.candidates)
        self._compare(hypothesis, result)
        if any(0.5 <= self.done.share(each) < 1 for each in self.done.candidates[known:]):
            return True
        return all(each.property == Rule.VOLUMES_STAY_USABLE for each in _findings(result))

    def _search_timings(self, ending: Assumption, cast: Cast, searches_left: int) -> None:
        budget, left = self._budget, (1 - self._spent()) / searches_left
        racing = ending._replace(spec={"faults": {"max": 1, "kinds": FAULTS}})
        scenario = self._scenario(documents_for((racing,), cast, self._given))
        if left <= 0 or not scenario or self._is_settled(RACE_COST):
            return
        weight = max(1, quiet_run(scenario, {}).events / EVENTS_IN_A_RUN)
        part = evolve(
            budget,
            runs=budget.runs and max(1, round(budget.runs * left / weight)),
            seconds=budget.seconds and budget.seconds * left,
            report=lambda *_: budget.report(f"{self.done.runs:,} runs", self._spent(), ()),
        )
        search = explore(scenario, part, shrinking_runs=0)
        self.done.runs += search.runs
        self.done.timings += search.runs
        self._effort += search.runs * weight
        for signature, result in search.found.items():
            if self._candidates((racing,), result, [result.finding(signature)]):
                *_, smallest = result, *shrink(result, signature, SHRINKING_RUNS)
                self._compare((racing,), smallest)
        if search.interrupted:
            raise KeyboardInterrupt

    def _compare(self, hypothesis: Hypothesis, result: Result) -> None:
        """Adds the findings of a run to the candidates.

        Recording is slow, so a chain that was already seen at no greater cost is passed over.
        """
        cost, fresh = cost_of(hypothesis) + len(result.departures), []
        for finding in _findings(result):
            chain = finding.property, *map(type, finding.causes[1:])
            if cost < self._cheapest.get(chain, float("inf")):
                self._cheapest[chain] = cost
                fresh.append(finding)
        self.done.candidates += self._candidates(hypothesis, result, fresh)

    def _candidates(
        self, hypothesis: Hypothesis, result: Result, findings: list[Finding]
    ) -> list[Candidate]:
        question = self.done.question
        findings = [each for each in findings if each.root().kind not in question.ruled_out]
        if findings and not result.trace:
            self._effort += result.events / EVENTS_IN_A_RUN
            result = recorded(result)
        seen = question.errors, question.statuses
        found = (Candidate(hypothesis, result, f, evidence(*seen, result, f)) for f in findings)
        return [each for each in found if each.evidence.explained]


def _findings(result: Result) -> list[Finding]:
    return [each for each in result.findings if each.verdict != "undecided"]


def _by_cost(hypotheses: Iterable[Hypothesis]) -> list[Hypothesis]:
    return sorted(hypotheses, key=cost_of)


def _pairs(
    possible: list[Assumption], ends: list[Assumption], promising: list[Hypothesis]
) -> Iterator[Hypothesis]:
    """Two troubles that are each worth building on, or any with such a trait of its driver."""
    for end in ends:
        worth = [each[0] for each in promising if each[1:] == (end,)]
        for one, other in combinations(possible, 2):
            alike = one.outage and other.outage
            if one in worth and not alike and (other in worth or (one.driver and one.is_trait)):
                yield one, other, end
