"""Tries as remedies a newer release, and the upstream changes that a scenario reverts."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from volsim._errors import InputError
from volsim._explain.findings import Finding, Remedy
from volsim._scenario.reading.document import Value
from volsim._scenario.scenario import Scenario, on_release, with_fixes
from volsim._scenario.steps.control import WaitStep
from volsim._search.nearby import runs_nearby
from volsim._sim.result import Result
from volsim._sim.runs import quiet_run
from volsim._tools.remedies.wording import CURES, harm_in_words
from volsim_models.core.releases import MINORS

MOST_OTHER_TIMINGS, MOST_EVENTS_IN_THEM = 12, 4_000


class _Trial(NamedTuple):
    remedy: Remedy
    is_firm: bool  # whether it works with other timing too


def restored_changes(result: Result, finding: Finding) -> Iterator[Remedy]:
    """Tries the run with each upstream change that the scenario reverts put back."""
    for pr in result.scenario.reverts:
        restored = with_fixes(result.scenario, [Value(str(pr), "", 0)], ())
        yield _tried(result, finding, f"Apply upstream PR {pr}", restored).remedy


def newer_release(result: Result, finding: Finding) -> Iterator[Remedy]:
    """Yields the first newer release that cures it whatever the timing, or else the newest."""
    scenario = result.scenario
    still = "".join(f", still without {pr}" for pr in scenario.reverts)

    def on(minor: int) -> _Trial | None:
        try:
            other = on_release(scenario, minor)
        except InputError:
            return None
        return _tried(result, finding, f"Run 1.{minor} instead{still}", other)

    newer = [minor for minor in MINORS if minor > scenario.release.minor]
    if newer and (newest := on(newer[-1])):
        earlier = filter(None, map(on, newer[:-1] if newest.is_firm else ()))
        yield next((each for each in earlier if each.is_firm), newest).remedy


def _tried(result: Result, finding: Finding, action: str, scenario: Scenario) -> _Trial:
    """Follows the run's plan from its start, in the other scenario."""
    after = quiet_run(scenario, result.plan)
    works = all(each.property != finding.property for each in after.findings)
    if works and (pod := _pod_that_no_longer_starts(result, after)):
        summary = f"{action}: pod {pod} does not start at all"
        remedy = Remedy(action, steps=(), works=False, took=None, breaks=(), summary=summary)
        return _Trial(remedy, is_firm=False)
    is_firm = works and not _shows_with_other_timing(result, finding, scenario)
    new = [each for each in after.findings if each.signature() not in result.signatures]
    breaks = tuple(each for each in new if works or each.verdict == "unsafe")
    summary = f"{action}: {'this does not happen' if works else CURES[finding.property][1]}"
    if harm := harm_in_words(breaks, finding):
        summary += f", {'but' if works else 'and'} {harm}"
    if works and not is_firm:
        summary += ". With other timing it still does"
    return _Trial(Remedy(action, (), works, None, breaks, summary), is_firm)


def _pod_that_no_longer_starts(before: Result, after: Result) -> str:
    """Names the first pod for which a wait until it runs times out only in the later run."""
    for old, new in zip(before.steps, after.steps, strict=False):
        step = new.step
        if new.error and not old.error and isinstance(step, WaitStep) and step.status == "Running":
            return step.pod
    return ""


def _shows_with_other_timing(result: Result, finding: Finding, scenario: Scenario) -> bool:
    """Another release shifts a run's timing, and so may miss a race that it has too."""
    count = min(MOST_OTHER_TIMINGS, MOST_EVENTS_IN_THEM // max(1, result.events))
    others = islice(runs_nearby(scenario, result, seed=0), 1, count + 1)
    return any(finding.signature() in each.signatures for each in others)
