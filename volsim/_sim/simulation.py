"""A live cluster, which can be stepped and observed."""

import weakref
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from math import inf

from attrs import evolve

from volsim._engine.actors import Entry
from volsim._engine.choices import Chooser, Departure
from volsim._engine.engine import Engine
from volsim._explain.doubts import unless_in_doubt
from volsim._explain.findings import Finding, Rule, severity
from volsim._explain.premises import assumptions_behind
from volsim._fixes.calls import CALLS, Override, OverrideCalls
from volsim._fixes.patch import blame, hang_in_override
from volsim._observe.conduct import ConductWatcher
from volsim._observe.coverage import Coverage
from volsim._observe.effort import EffortMeter
from volsim._observe.ground_truth import GroundTruthRecorder
from volsim._observe.handovers import Handovers
from volsim._observe.pods import PodHistory
from volsim._properties.active_deadlines import pods_past_deadline
from volsim._properties.claims import ClaimsAndDisks
from volsim._properties.deadlines import Deadlines
from volsim._properties.jobs import ExpiredJobs
from volsim._properties.leaks import Leaks
from volsim._properties.liveness import Liveness
from volsim._properties.own import OwnProperties
from volsim._properties.safety import Safety
from volsim._scenario.scenario import Scenario
from volsim._scenario.steps.base import Step
from volsim._sim.context import StepContext
from volsim._sim.faults import WorldFaults
from volsim._sim.result import Result
from volsim._sim.script import Performed, Script
from volsim._sim.time_limit import check_time, seconds_left
from volsim_models.api.objects import pod_spec_of
from volsim_models.core.causes.base import Causes, Thing, names_of
from volsim_models.core.causes.symptoms import IllegalTransition, LimitReached, NotModelled
from volsim_models.core.errors import RunawayError
from volsim_models.core.lifecycles import IllegalTransitionError
from volsim_models.core.protocol import HOUR
from volsim_models.linux.errno import WouldBlock
from volsim_models.world.cluster import Cluster
from volsim_models.world.components import ComponentName

MOST_EVENTS_IN_STEPS = 5_000_000
MOST_EVENTS_TO_SETTLE = 200_000
# The same for a check's own workloads, which are small, and which it runs many times.
MOST_AUDITED_IN_STEPS, MOST_AUDITED_TO_SETTLE = 200_000, 20_000
MOST_AUDITED_TURNS = 1_000_000  # of a fix's loops, which may go through a list that keeps growing
MORE_FOR_EACH_POD = 2_000
LONGEST_SETTLING = 100 * HOUR


class Simulation:
    """It starts at time 0, with the scenario's own steps still to come.

    Observers subscribe to `cluster` and `pods`, read `trace`, or join `after_event`.
    """

    def __init__(
        self,
        scenario: Scenario,
        chooser: Chooser | None = None,
        recording: bool = True,
        polling: bool = False,
        override_limits: Mapping[Override, int] | None = None,
    ) -> None:
        chooser = chooser or Chooser({})
        chooser.world = weakref.proxy(self)  # so that a chooser keeps no ended run in memory
        self.scenario = scenario
        self._engine = Engine(chooser, recording or bool(scenario.properties), polling)
        if seconds_left() is not None:
            check_time()
            self.after_event.append(check_time)
        self._overrides = OverrideCalls(
            lambda: self.now,
            lambda: self.events,
            {patch.name: Counter() for patch in scenario.patches},
            override_limits or {},
            MOST_AUDITED_TURNS if scenario.is_audited else inf,
        )
        self._at_rest = False
        self.cut_short: Finding | None = None  # why it cannot go on, if it cannot
        with self._users_code():
            self._build(is_plain=recording and chooser.is_typical)

    @property
    def now(self) -> int:
        return self._engine.now

    @property
    def trace(self) -> list[Entry]:
        return self._engine.trace

    @property
    def departures(self) -> list[Departure]:
        return self._engine.departures

    @property
    def performed(self) -> list[Performed]:
        return self._script.performed

    @property
    def events(self) -> int:
        return self._engine.events

    @property
    def latest_cause(self) -> int | None:
        """The index in the trace of the last record that led to the work in hand."""
        return self._engine.cause

    @property
    def after_event(self) -> list[Callable[[], None]]:
        """Listeners that are called after each of the engine's events."""
        return self._engine.after_event

    def particulars(self, kind: str) -> tuple[int, bool]:
        return self._faults.particulars(kind)

    def run_until(self, done: Callable[[], bool]) -> None:
        """Runs one event after another until the condition holds."""
        self._at_rest = False
        most = MOST_AUDITED_IN_STEPS if self.scenario.is_audited else MOST_EVENTS_IN_STEPS
        self._drive(lambda: self._engine.run_until(done, most))

    def finish_steps(self) -> None:
        """Runs until the last step that was given has ended."""
        self.run_until(lambda: self._script.done)

    def perform(self, *steps: Step) -> None:
        """Performs more steps, as if they had followed the last in the scenario."""
        self.finish_steps()
        if not self.cut_short:
            self._drive(lambda: self._script.go_on(steps))
            self.finish_steps()

    def adopt(self, extended: Scenario) -> None:
        """Goes on under a scenario that has more steps. What that assumes is created now."""
        known = {(item.kind, item.key) for item in self.scenario.objects}
        self.scenario = self._context.scenario = extended
        for item in extended.objects:
            if (item.kind, item.key) not in known and not extended.is_deferred(item):
                self.cluster.api.create(item)

    def settle(self) -> None:
        """Finishes the steps, and runs until nothing more can change."""
        self.finish_steps()
        engine = self._engine
        most = MOST_AUDITED_TO_SETTLE if self.scenario.is_audited else MOST_EVENTS_TO_SETTLE
        more = most + MORE_FOR_EACH_POD * len(self.pods.lives)
        limits = engine.events + more, engine.now + LONGEST_SETTLING
        self._drive(lambda: engine.settle(self._digest, *limits))
        self._at_rest = not self.cut_short
        if self._at_rest:
            self._script.fail_delays_never_met()

    def result(self) -> Result:
        """What has happened so far. Only a run that is at rest has more than safety findings."""
        engine, script = self._engine, self._script
        with self._users_code():
            findings = self._findings()
        return Result(
            self.scenario,
            findings,
            list(engine.departures),
            list(script.performed),
            dict(script.checkpoints),
            list(engine.trace),
            script.trace_length if script.done else len(engine.trace),
            engine.now,
            engine.events,
            list(self._faults.strikes),
            sum(life.started is not None for life in self.pods.lives.values()),
            {override: list(times) for override, times in self._overrides.times.items()},
            (self._coverage.states, self._coverage.edges) if self._coverage else (set(), set()),
            {name: lines.copy() for name, lines in self._overrides.lines.items()},
            self._meter.effort(engine.failures),
            self._conduct.lapses(self._at_rest) if self._conduct else {},
            dict(self._handovers.given) if self._handovers else {},
        )

    def _build(self, is_plain: bool) -> None:
        """A plain run is typical and recorded. It is no part of a search, and has no coverage."""
        scenario, engine = self.scenario, self._engine
        initial = [item for item in scenario.objects if not scenario.is_deferred(item)]
        standing = [item for item in initial if not pod_spec_of(item)]
        subclasses = tuple(each for patch in scenario.patches for each in patch.classes)
        release = evolve(scenario.release, subclasses=subclasses)
        actor = engine.actor("operator")
        cluster = Cluster(actor, release, scenario.cluster, standing)
        cluster.add_static_storage(scenario.objects)
        self.cluster, self.pods = cluster, PodHistory(cluster)
        if engine.recording:
            GroundTruthRecorder(cluster)
        engine.observer = self._coverage = None if is_plain else Coverage(cluster)
        self._meter = EffortMeter(cluster, self.pods)
        nodes = scenario.cluster.nodes
        self._conduct = ConductWatcher(cluster, nodes) if scenario.is_audited else None
        self._handovers = Handovers(cluster) if scenario.is_audited else None
        self._safety = Safety(cluster)
        self._deadlines = Deadlines(cluster, self.pods, scenario.deadline)
        self._expired_jobs = ExpiredJobs(cluster, self.pods)
        self._own = OwnProperties(cluster, self.pods, scenario.properties, engine)
        left_off: set[ComponentName] = set()  # for good, so that no fault's end starts them
        self._faults = WorldFaults(cluster, self.pods, left_off, engine.chooser.fault_kinds)
        if self._faults.kinds:
            engine.at_pause = self._faults.offer
        for item in initial:
            if pod_spec_of(item):
                cluster.api.create(item)
        self._context = StepContext(scenario, cluster, self.pods, left_off)
        self._script = Script(self._context, actor)

    def _digest(self) -> Hashable:
        """The end of a fault counts as a change, since the next retry may then succeed."""
        return self.cluster.digest(), self._faults.healed

    def _drive(self, run: Callable[[], bool | None]) -> None:
        """Runs the engine, and notes why if a limit or an error cuts the run short."""
        if self.cut_short:
            return
        rule, causes = Rule.RUN_SETTLES, Causes()
        with self._users_code():
            try:
                if run() is False:
                    causes = (LimitReached(self.events),)
            except RunawayError as error:
                causes = error.causes
            except WouldBlock as error:
                if not (hang := hang_in_override(error, self.scenario.patches)):
                    raise
                causes = (NotModelled(hang),)
            except IllegalTransitionError as error:
                if not self.scenario.patches:
                    raise
                rule, causes = Rule.LIFECYCLES_HOLD, (IllegalTransition(str(error)),)
        if causes:
            self.cut_short = Finding("undecided", rule.value, "run", self.now, causes)

    def _findings(self) -> list[Finding]:
        findings = self._safety.findings() + self._own.findings(self._at_rest)
        if self.cut_short:
            findings.append(self.cut_short)
        if self._at_rest:
            findings += Liveness(self.cluster, self.pods).findings()
            findings += self._expired_jobs.findings
            findings += self._deadlines.findings()
            findings += Leaks(self.cluster, self.pods).findings()
            findings += ClaimsAndDisks(self.cluster).findings(besides=findings)
        findings = [unless_in_doubt(each, self.cluster) for each in findings]
        overdue = pods_past_deadline(self.pods, None if self._at_rest else self.now)
        for what in (*self.scenario.notes.unmodelled, *overdue):
            rule = Rule.INPUT_IS_MODELLED.value
            findings.append(Finding("undecided", rule, "input", 0, (NotModelled(what),)))
        findings.sort(key=lambda finding: severity(finding.verdict))
        return [self._with_assumptions(self._with_namespaces(each)) for each in findings]

    def _with_assumptions(self, finding: Finding) -> Finding:
        assumes = assumptions_behind(finding.causes, self.cluster, self.scenario.notes)
        return evolve(finding, assumes=assumes) if assumes else finding

    def _with_namespaces(self, finding: Finding) -> Finding:
        """Where pods are in several namespaces, a finding names each with its own."""
        if not self.pods.has_several_namespaces:
            return finding
        uids = [uid for uid in names_of(finding.causes, Thing.POD) if uid in self.pods.lives]
        pods = [self.pods.lives[uid].pod for uid in uids]
        return evolve(finding, pod_names={pod.uid: f"{pod.namespace}/{pod.name}" for pod in pods})

    @contextmanager
    def _users_code(self) -> Iterator[None]:
        """Counts the calls of fixes and drivers, and makes their exceptions errors of input."""
        token = CALLS.set(self._overrides)
        try:
            yield
        except (Exception, SystemExit) as error:
            if not self.scenario.patches:
                raise
            raise blame(error, self.scenario.patches, self._overrides.last_line) from error
        finally:
            CALLS.reset(token)
