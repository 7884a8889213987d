"""Tells a rare race that the release has anyway from one that came with the fix.

A fix shifts a run's timing, so a plan may hit such a race only with the fix. The race is then
recognised by its chain of causes, which some run without the fix shows too.
"""

from collections.abc import Iterable, Iterator

from attrs import evolve

from volsim._explain.findings import Finding
from volsim._scenario.scenario import Scenario
from volsim._search.explore import Budget, explore
from volsim._sim.result import Result
from volsim_models.core.causes.attachments import LateAttach, LateDetach
from volsim_models.core.causes.drivers import LateDirectory, LateMount, LateUnmount

LINKS = 3  # of a chain, from its root
RUNS_OF_AN_EXPERIMENT = 100

Mechanism = tuple[str, ...]  # a property, and the names of a chain's last links


def mechanism_of(finding: Finding) -> Mechanism:
    return finding.property, *(type(each).__name__ for each in finding.causes[-LINKS:])


def mechanisms(result: Result) -> set[Mechanism]:
    return set(map(mechanism_of, result.findings))


def is_late_work(finding: Finding) -> bool:
    """Says whether the root cause is a call that did its work after its caller gave up.

    Such work races with its undoing on every release, and any shift of timing can tip that.
    """
    late = LateAttach, LateDetach, LateDirectory, LateMount, LateUnmount
    return isinstance(finding.root(), late)


def shown_by_experiments(
    findings: Iterable[Finding], experiments: Iterable[Scenario], budget: Budget
) -> Iterator[Mechanism]:
    """Searches, without the fix, the experiments whose bug has one of the findings' root causes."""
    roots = tuple(f"/{each.root().kind}" for each in findings)
    if not roots:
        return
    short = evolve(budget, runs=RUNS_OF_AN_EXPERIMENT, seconds=None, report=lambda *_: None)
    for scenario in experiments:
        if scenario.known_signature.endswith(roots):
            search = explore(scenario, short, shrinking_runs=0, awaited=scenario.known_signature)
            if search.interrupted:
                raise KeyboardInterrupt
            for result in search.found.values():
                yield from mechanisms(result)
