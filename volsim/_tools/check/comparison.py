"""Two models, one without a fix and one with it, and the evidence that tells them apart."""

from collections.abc import Callable
from typing import NamedTuple

from attrs import frozen

from volsim._engine.choices import Plan
from volsim._fixes.patch import Patch
from volsim._scenario.reading.document import Value
from volsim._scenario.scenario import Scenario, with_fixes
from volsim._search.shrink import shrink
from volsim._sim.result import Result
from volsim._sim.runs import quiet_run
from volsim._sim.script import Performed

SHRINKING_RUNS = 150
SHRINKING_EVENTS = 400_000  # in all, so that a very long run is shrunk less


@frozen
class Fix:
    """A Python file, or an upstream pull request."""

    patch: Patch | None = None
    pr: int = 0

    @property
    def name(self) -> str:
        return self.patch.name if self.patch else str(self.pr)

    def applied_to(self, scenario: Scenario) -> Scenario:
        return with_fixes(
            scenario,
            ([Value(str(self.pr), "FIX", 0)] if self.pr else []),
            [self.patch] if self.patch else [],
        )


class Evidence(NamedTuple):
    """One plan, run without the fix and with it. At least one of the two shows the signature."""

    signature: str
    before: Result
    after: Result
    remark: str = ""  # such as that it is far likelier, where it is not simply new

    @property
    def shown(self) -> Result:
        return self.after if self.signature in self.after.signatures else self.before

    @property
    def verdict(self) -> str:
        return self.shown.finding(self.signature).verdict


class Difference(NamedTuple):
    """Something that is worse with the fix though no property breaks, and the runs that show it."""

    what: str
    details: str
    before: Result
    after: Result
    broken_at: int | None = None  # when the run shows that a guarantee does not hold
    assertion: Performed | None = None  # the step that shows it, if one does

    @property
    def kind(self) -> str:
        """Says whether a guarantee does not hold, or a cost is markedly higher."""
        return "slower" if self.broken_at is None else "broken"

    def __str__(self) -> str:
        return f"{self.what}: {self.details}"


Comparison = Callable[[Result, Result], dict[str, Difference]]  # by `what`


def broken(
    guarantee: str,
    details: str,
    before: Result,
    after: Result,
    time: int,
    assertion: Performed | None = None,
) -> Difference:
    what = f"it no longer holds that {guarantee}"
    return Difference(what, details, before, after, time, assertion)


def smallest(result: Result, signature: str) -> Result:
    runs = min(SHRINKING_RUNS, SHRINKING_EVENTS // max(1, result.events))
    return [result, *shrink(result, signature, runs)][-1]


def evidence(signature: str, base: Scenario, fix: Fix, plan: Plan) -> Evidence:
    return Evidence(signature, quiet_run(base, plan), quiet_run(fix.applied_to(base), plan))
