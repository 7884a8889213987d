"""What a run has come to."""

from collections import Counter
from typing import Any

from attrs import frozen

from volsim._engine.actors import Entry
from volsim._engine.choices import Departure, Plan
from volsim._explain.findings import Finding, Rule
from volsim._explain.premises import with_reservations
from volsim._fixes.calls import Override
from volsim._observe.conduct import Conduct, Lapse
from volsim._observe.coverage import Edge
from volsim._observe.effort import Effort
from volsim._observe.handovers import Handover, Recipient
from volsim._scenario.scenario import Expectation, Scenario
from volsim._sim.context import FalseAssertionError
from volsim._sim.faults import Strike
from volsim._sim.script import Performed
from volsim_models.core.causes.symptoms import NotModelled

MOST_EVENTS_TO_REPLAY = 100_000  # in a run that is replayed many times, to explain or to mend it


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
    override_calls: dict[Override, list[int]]  # the times of each one's calls
    coverage: tuple[set[int], set[Edge]]
    lines: dict[str, Counter[int]]  # how often each line of each fix and driver ran
    effort: Effort
    lapses: dict[Conduct, Lapse]  # these two are empty unless the scenario is audited
    handovers: dict[Recipient, Handover]

    @property
    def verdict(self) -> str:
        return self.findings[0].verdict if self.findings else "ok"

    @property
    def signatures(self) -> list[str]:
        return list(dict.fromkeys(finding.signature() for finding in self.findings))

    @property
    def assumed(self) -> list[str]:
        """The scenario's assumptions, with a reservation on any that a finding contradicts."""
        return with_reservations(self.scenario.notes.assumed, self.findings)

    @property
    def unmodelled(self) -> list[str]:
        """What the input has, or the run came to, that is not modelled."""
        roots = (each.root() for each in self.findings if each.property == Rule.INPUT_IS_MODELLED)
        return [each.what for each in roots if isinstance(each, NotModelled)]

    def finding(self, signature: str) -> Finding:
        return next(each for each in self.findings if each.signature() == signature)

    @property
    def plan(self) -> Plan:
        """The choices that took effect: what it takes to run this again."""
        return {each.label: each.value for each in self.departures}

    @property
    def calls(self) -> Counter[str]:
        """How often each fix and driver was called, by its name."""
        counts = Counter[str]()
        for override, times in self.override_calls.items():
            counts[override.patch] += len(times)
        return counts

    @property
    def is_too_long_to_replay(self) -> bool:
        return self.events > MOST_EVENTS_TO_REPLAY

    @property
    def assertions_hold(self) -> bool:
        return not any(isinstance(each.error, FalseAssertionError) for each in self.steps)

    def meets(self, expected: Expectation, signatures: list[str] | None = None) -> bool:
        named = expected.signature in ("", *(signatures or self.signatures))
        return named and expected.verdict in ("", self.verdict)
