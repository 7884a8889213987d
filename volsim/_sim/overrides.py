"""Names the method of a fix or a driver that decided a finding.

That an override ran does not make it a cause. It is named only if a replay without it lacks the
finding, and its link has the time of the call from which the finding follows.
"""

from bisect import bisect_left
from functools import cache, partial

from attrs import evolve

from volsim._engine.choices import Chooser
from volsim._errors import InputError
from volsim._explain.findings import Finding
from volsim._fixes.calls import Override
from volsim._sim.result import Result
from volsim._sim.simulation import Simulation
from volsim_models.core.causes.base import Cause
from volsim_models.core.causes.symptoms import OverrideDecided, Unexplained

MOST_SIGNATURES = 3  # that are tried for one run


def with_deciding_overrides(result: Result) -> Result:
    """Adds to each finding's chain the method of a fix without which it does not show.

    In a run without a trace only signatures matter, so only unexplained findings are tried.
    """
    if not result.override_calls or result.is_too_long_to_replay:
        return result
    wanted = [
        signature
        for signature in result.signatures
        if _may_be_decided(result.finding(signature), bool(result.trace))
    ]
    wanted.sort(key=lambda signature: not isinstance(result.finding(signature).root(), Unexplained))
    replays = _Replays(result)
    links = {signature: replays.decision(signature) for signature in wanted[:MOST_SIGNATURES]}
    findings = [_with_link(each, links.get(each.signature())) for each in result.findings]
    return evolve(result, findings=findings)


def _may_be_decided(finding: Finding, is_shown: bool) -> bool:
    if finding.verdict == "undecided" or isinstance(finding.root(), OverrideDecided):
        return False
    return is_shown or isinstance(finding.root(), Unexplained)


def _with_link(finding: Finding, link: Cause | None) -> Finding:
    """The link takes the place of `unexplained`. A recorded root cause stays the root."""
    if link is None:
        return finding
    *chain, root = finding.causes
    if isinstance(root, Unexplained):
        return evolve(finding, causes=(*chain, link))
    if not chain:  # a user's own property, whose only link is its symptom
        return finding
    return evolve(finding, causes=(*chain, link, root))


class _Replays:
    def __init__(self, result: Result) -> None:
        self._result = result
        self._signatures = cache(self._replay)

    def decision(self, signature: str) -> Cause | None:
        """The link for the override without which the signature does not show."""
        called = self._result.override_calls
        for patch in self._result.scenario.patches:
            own = tuple(each for each in called if each.patch == patch.name and called[each])
            if not own or self._shows(signature, own, 0):
                continue
            for override in own:
                if not self._shows(signature, (override,), 0):
                    link = OverrideDecided(patch.role, patch.name, override.method)
                    return link.at(self._deciding_time(signature, override))
            return OverrideDecided(patch.role, patch.name, " or ".join(o.method for o in own))
        return None

    def _deciding_time(self, signature: str, override: Override) -> int | None:
        """When the call was made that is the last one needed for the signature to show.

        There is no such time if the finding began earlier, and it takes every call to keep it up.
        """
        if not self._result.trace:
            return None
        times = self._result.override_calls[override]
        counts = range(1, len(times))
        last = bisect_left(counts, True, key=partial(self._shows, signature, (override,)))
        is_kept_up = last == len(counts) > 0 and times[last] > self._result.finding(signature).since
        return None if is_kept_up else times[last]

    def _shows(self, signature: str, overrides: tuple[Override, ...], calls: int) -> bool:
        """Whether it shows if those overrides stop after so many calls. In doubt, it does."""
        signatures = self._signatures(overrides, calls)
        return signatures is None or signature in signatures

    def _replay(self, overrides: tuple[Override, ...], calls: int) -> list[str] | None:
        """Returns the signatures of a replay in which those overrides get only so many calls.

        Returns None if the rest of the patch cannot run without them, or the run does not end.
        """
        scenario, limits = self._result.scenario, dict.fromkeys(overrides, calls)
        try:
            chooser = Chooser(self._result.plan)
            simulation = Simulation(scenario, chooser, recording=False, override_limits=limits)
            simulation.settle()
            return None if simulation.cut_short else simulation.result().signatures
        except InputError:
            return None
