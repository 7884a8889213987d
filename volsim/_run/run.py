"""One run: scenario, world, trace, findings."""

from typing import Any

from attrs import frozen

from volsim._run.census import Census
from volsim._run.choices import Chooser, Deviation, Plan
from volsim._run.engine import Engine, Entry
from volsim._run.findings import Finding, severity
from volsim._run.operator import FalseAssertionError, Operator, Performed
from volsim._run.properties import Properties
from volsim._run.state import digest
from volsim._run.witness import Witness
from volsim._scenario.scenario import Expectation, Scenario
from volsim_models.cluster import Cluster
from volsim_models.errors import Cause
from volsim_models.objects import pod_spec_of
from volsim_models.protocol import HOUR

MOST_EVENTS_IN_STEPS = 5_000_000
MOST_EVENTS_TO_SETTLE = 200_000
MORE_FOR_EACH_POD = 2_000
LONGEST_SETTLING = 100 * HOUR


@frozen
class Result:
    scenario: Scenario
    findings: list[Finding]  # worst first
    deviations: list[Deviation]
    steps: list[Performed]
    checkpoints: dict[str, Any]  # these and the trace are empty unless the run was recorded
    trace: list[Entry]
    during_steps: int  # how many of its entries came before the last step ended
    ended: int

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
        return {each.label: each.value for each in self.deviations}

    @property
    def assertions_hold(self) -> bool:
        return not any(isinstance(each.error, FalseAssertionError) for each in self.steps)

    def meets(self, expected: Expectation, signatures: list[str] | None = None) -> bool:
        named = expected.signature in ("", *(signatures or self.signatures))
        return named and expected.verdict in ("", self.verdict)


def run(
    scenario: Scenario,
    chooser: Chooser | None = None,
    recording: bool = True,
    polling: bool = False,
) -> Result:
    engine = Engine(chooser or Chooser({}), recording, polling)
    initial = [item for item in scenario.objects if (item.kind, item.name) not in scenario.deferred]
    standing = [item for item in initial if not pod_spec_of(item)]
    cluster = Cluster(
        engine.actor("operator"), scenario.release, scenario.nodes, scenario.drivers, standing
    )
    census = Census(cluster)
    if recording:
        Witness(cluster)
    properties = Properties(cluster, census, scenario.deadline)
    for item in initial:
        if pod_spec_of(item):
            cluster.api.create(item)
    operator = Operator(scenario, cluster, census, engine.trace)
    cluster.actor.start("steps", operator.perform_all())

    settled = engine.run_until(lambda: operator.done, MOST_EVENTS_IN_STEPS)
    if settled:
        most_events = engine.events + MOST_EVENTS_TO_SETTLE + MORE_FOR_EACH_POD * len(census.lives)
        settled = engine.settle(lambda: digest(cluster), most_events, engine.now + LONGEST_SETTLING)
    findings = properties.violations + (properties.at_rest() if settled else [_unsettled(engine)])
    findings += map(_unmodelled, scenario.notes.unmodelled)
    findings.sort(key=lambda finding: severity(finding.verdict))
    return Result(
        scenario,
        findings,
        engine.deviations,
        operator.performed,
        operator.checkpoints,
        engine.trace,
        len(engine.trace) if operator.trace_length is None else operator.trace_length,
        engine.now,
    )


def _unsettled(engine: Engine) -> Finding:
    text = f"the run had not come to rest after {engine.events:,} events"
    return Finding("undecided", "run-settles", "run", engine.now, (Cause(text, "limit"),))


def _unmodelled(what: str) -> Finding:
    cause = Cause(f"volsim does not model {what}", "not-modelled")
    return Finding("undecided", "input-is-modelled", "input", 0, (cause,))
