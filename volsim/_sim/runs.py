"""One run: scenario, world, trace, findings."""

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from attrs import evolve, frozen

from volsim._engine.choices import Chooser, Departure, Plan, Point, Survey
from volsim._engine.engine import Engine, Entry
from volsim._explain.findings import Finding, severity
from volsim._fixes.patch import CALLS, blame
from volsim._observe.coverage import Coverage, Edge
from volsim._observe.ground_truth import GroundTruthRecorder
from volsim._observe.pods import PodHistory
from volsim._observe.state import digest
from volsim._properties.deadlines import Deadlines
from volsim._properties.leaks import Leaks
from volsim._properties.liveness import Liveness
from volsim._properties.own import OwnProperties
from volsim._properties.safety import Safety
from volsim._scenario.scenario import Expectation, Scenario
from volsim._scenario.steps import Step
from volsim._sim.faults import Strike, WorldFaults
from volsim._sim.script import FalseAssertionError, Operator, Performed
from volsim._sim.switches import Switches
from volsim_models.api.objects import pod_spec_of
from volsim_models.core.errors import Cause, RunawayError
from volsim_models.core.lifecycles import IllegalTransitionError
from volsim_models.core.protocol import HOUR
from volsim_models.world.cluster import Cluster

MOST_EVENTS_IN_STEPS = 5_000_000
MOST_EVENTS_TO_SETTLE = 200_000
MORE_FOR_EACH_POD = 2_000
LONGEST_SETTLING = 100 * HOUR


@frozen
class Result:
    scenario: Scenario
    findings: list[Finding]  # worst first
    departures: list[Departure]
    steps: list[Performed]
    checkpoints: dict[str, Any]  # these and the trace are empty unless the run was recorded
    trace: list[Entry]
    during_steps: int  # how many of its entries came before the last step ended
    ended: int
    events: int  # a measure of its cost
    strikes: list[Strike]  # the faults that struck the world, in order
    started: int  # how many pods came to run
    calls: Counter[str]  # of each fix's and driver's overrides
    coverage: tuple[set[int], set[Edge]]

    @property
    def verdict(self) -> str:
        return self.findings[0].verdict if self.findings else "ok"

    @property
    def signatures(self) -> list[str]:
        return list(dict.fromkeys(finding.signature() for finding in self.findings))

    def finding(self, signature: str) -> Finding:
        return next(each for each in self.findings if each.signature() == signature)

    @property
    def plan(self) -> Plan:
        """The choices that took effect: what it takes to run this again."""
        return {each.label: each.value for each in self.departures}

    @property
    def assertions_hold(self) -> bool:
        return not any(isinstance(each.error, FalseAssertionError) for each in self.steps)

    def meets(self, expected: Expectation, signatures: list[str] | None = None) -> bool:
        named = expected.signature in ("", *(signatures or self.signatures))
        return named and expected.verdict in ("", self.verdict)


class Run:
    """A run that has come to rest, or to a limit, and can be taken further."""

    def __init__(
        self, scenario: Scenario, chooser: Chooser, recording: bool, polling: bool = False
    ) -> None:
        self._scenario, self._calls = scenario, Counter[str]()
        self.engine = Engine(chooser, recording, polling)
        chooser.world = self
        with self._users_code():
            self._begin()
        self._unsettled = self._settle()

    @property
    def now(self) -> int:
        return self.engine.now

    def particulars(self, kind: str) -> tuple[int, bool]:
        return self._faults.particulars(kind)

    def go_on(self, steps: tuple[Step, ...]) -> None:
        self._operator.perform_more(steps)
        self._unsettled = self._settle()

    def result(self) -> Result:
        scenario, engine, operator = self._scenario, self.engine, self._operator
        with self._users_code():
            findings = self._safety.findings() + self._own.findings(not self._unsettled)
            if self._unsettled:
                findings.append(self._unsettled)
            else:
                findings += Liveness(self.cluster, self.pod_history).findings()
                findings += self._deadlines.findings()
                findings += Leaks(self.cluster, self.pod_history).findings()
        findings += map(_unmodelled, scenario.notes.unmodelled)
        findings.sort(key=lambda finding: severity(finding.verdict))
        return Result(
            scenario,
            findings,
            engine.departures,
            operator.performed,
            operator.checkpoints,
            engine.trace,
            len(engine.trace) if operator.trace_length is None else operator.trace_length,
            engine.now,
            engine.events,
            self._faults.strikes,
            sum(life.started is not None for life in self.pod_history.lives.values()),
            self._calls,
            (self._coverage.states, self._coverage.edges),
        )

    def _begin(self) -> None:
        scenario, engine = self._scenario, self.engine
        initial = [
            each for each in scenario.objects if (each.kind, each.name) not in scenario.deferred
        ]
        standing = [item for item in initial if not pod_spec_of(item)]
        subclasses = tuple(each for patch in scenario.patches for each in patch.classes)
        release = evolve(scenario.release, subclasses=subclasses)
        self.cluster = cluster = Cluster(
            engine.actor("operator"), release, scenario.cluster, standing
        )
        self.pod_history, switches = PodHistory(cluster), Switches(cluster)
        if engine.recording:
            GroundTruthRecorder(cluster)
        engine.observer = self._coverage = Coverage(cluster)
        self._safety = Safety(cluster)
        self._deadlines = Deadlines(cluster, self.pod_history, scenario.deadline)
        self._own = OwnProperties(cluster, self.pod_history, scenario.properties)
        self._faults = WorldFaults(cluster, self.pod_history, switches, engine.chooser.fault_kinds)
        if self._faults.kinds:
            engine.at_pause = self._faults.offer
        for item in initial:
            if pod_spec_of(item):
                cluster.api.create(item)
        self._operator = Operator(scenario, cluster, self.pod_history, switches, engine.trace)
        cluster.actor.start("steps", self._operator.perform_all())

    def _perform_steps(self) -> bool:
        """False if a limit came first."""
        return self.engine.run_until(lambda: self._operator.done, MOST_EVENTS_IN_STEPS)

    def _settle(self) -> Finding | None:
        """Says why, if it does not come to rest."""
        engine = self.engine
        with self._users_code():
            try:
                if self._perform_steps():
                    more = MOST_EVENTS_TO_SETTLE + MORE_FOR_EACH_POD * len(self.pod_history.lives)
                    limits = engine.events + more, engine.now + LONGEST_SETTLING
                    if engine.settle(lambda: digest(self.cluster), *limits):
                        return None
            except RunawayError as error:
                return Finding("undecided", "run-settles", "run", engine.now, error.causes)
            except IllegalTransitionError as error:
                if not self._scenario.patches:
                    raise
                cause = Cause(
                    f"it takes a step that its table lacks: {error}", "illegal-transition"
                )
                return Finding("undecided", "lifecycles-hold", "run", engine.now, (cause,))
        return _unsettled(engine)

    @contextmanager
    def _users_code(self) -> Iterator[None]:
        """Counts the calls of fixes and drivers, and makes their exceptions errors of input."""
        token = CALLS.set(self._calls)
        try:
            yield
        except (Exception, SystemExit) as error:
            if not self._scenario.patches:
                raise
            raise blame(error, self._scenario.patches) from error
        finally:
            CALLS.reset(token)


def run(
    scenario: Scenario,
    chooser: Chooser | None = None,
    recording: bool = True,
    polling: bool = False,
) -> Result:
    return Run(scenario, chooser or Chooser({}), recording, polling).result()


def quiet_run(scenario: Scenario, plan: Plan) -> Result:
    return run(scenario, Chooser(plan), recording=False)


def recorded(result: Result) -> Result:
    """The same run, with its trace."""
    return result if result.trace else run(result.scenario, Chooser(result.plan))


def survey(scenario: Scenario, plan: Plan, fault_kinds: Collection[str] = ()) -> list[Point]:
    """The choices that come up under a plan, in order."""
    run(scenario, chooser := Survey(plan, fault_kinds), recording=False)
    return chooser.points


def _unsettled(engine: Engine) -> Finding:
    text = f"the run had not come to rest after {engine.events:,} events"
    return Finding("undecided", "run-settles", "run", engine.now, (Cause(text, "limit"),))


def _unmodelled(what: str) -> Finding:
    cause = Cause(f"volsim does not model {what}", "not-modelled")
    return Finding("undecided", "input-is-modelled", "input", 0, (cause,))
