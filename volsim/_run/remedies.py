"""Remedies, tried: each is a replay of the run, with what an operator might do at its end."""

from collections.abc import Iterator

from attrs import evolve

from volsim._errors import InputError
from volsim._run.choices import Chooser
from volsim._run.findings import Finding, Remedy
from volsim._run.run import Result, Run
from volsim._run.suggestions import Attempt, Suggestions
from volsim._scenario.document import Value
from volsim._scenario.scenario import Overrides, rebuild
from volsim_models.klog import go_duration
from volsim_models.protocol import SECOND
from volsim_models.releases import MINORS

MOST_FINDINGS = 3  # that get remedies
MOST_EVENTS = 100_000  # in a run that is worth replaying so often
_LEAKS = {
    "mount": "the mount leaks",
    "pod": "its directory stays",
    "attachment": "the disk never detaches",
}
_CURES = {
    "pods-terminate": ("the pod goes", "the pod stays"),
    "pods-start": ("the pod runs", "the pod still does not run"),
    "volumes-stay-usable": ("the volume can be used again", "the volume stays unusable"),
    "nothing-leaks": ("the leak is cleared", "the leak stays"),
}


def is_too_long(result: Result) -> bool:
    return result.events > MOST_EVENTS


def with_remedies(result: Result) -> Result:
    """For the first finding of each signature that is a stuck pod or a leak."""
    firsts = [result.finding(signature) for signature in result.signatures]
    curable = [each for each in firsts if each.property in _CURES][:MOST_FINDINGS]
    if not curable or is_too_long(result):
        return result
    at_rest = _replay(result)
    tried = {
        finding: (
            *(_try(result, finding, each) for each in Suggestions(at_rest, finding).all()),
            *_newer_release(result, finding),
        )
        for finding in curable
    }
    return evolve(result, findings=[evolve(f, remedies=tried.get(f, ())) for f in result.findings])


def _replay(result: Result) -> Run:
    return Run(result.scenario, Chooser(result.plan), recording=False)


def _try(result: Result, finding: Finding, attempt: Attempt) -> Remedy:
    run = _replay(result)
    began = tidied = run.engine.now

    def changed(*_: object) -> None:
        nonlocal tidied
        tidied = run.engine.now

    run.cluster.cloud.observers.append(changed)
    for host in run.cluster.hosts.values():
        host.kernel.changed.listeners.append(changed)
    run.go_on((attempt.step,))
    after = run.result()
    known = {(each.property, each.subject) for each in result.findings}
    new = [each for each in after.findings if (each.property, each.subject) not in known]
    stays = any(
        (each.property, each.subject) == (finding.property, finding.subject)
        or (each in new and each.property == finding.property and _is_successor(run, each, finding))
        for each in after.findings
    )
    works = not stays and after.verdict != "undecided"
    took = max(0, _cured_at(run, finding, tidied) - began) if works else None
    cured, uncured = _CURES[finding.property]
    outcome = uncured if took is None else f"{cured} after {_roughly(took)}"
    if error := after.steps[-1].error:
        outcome = f"it cannot be done: {error}"
    breaks = tuple(each for each in new if works or each.property != finding.property)
    harm = _harm(breaks)
    summary = f"{attempt.action}: {outcome}" + f", {'but' if works else 'and'} {harm}" * bool(harm)
    return Remedy(attempt.action, (attempt.step,), works, took, breaks, summary)


def _harm(breaks: tuple[Finding, ...]) -> str:
    texts = [each.causes[0].text for each in breaks if not each.leaked][:2]
    leaked = {kind for each in breaks for kind in each.leaked}
    texts += [text for kind, text in _LEAKS.items() if kind in leaked]
    *others, last = dict.fromkeys(texts) or [""]
    return f"{', '.join(others)} and {last}" if others else last


def _is_successor(run: Run, new: Finding, old: Finding) -> bool:
    """Whether it is about a pod that took the other's place."""
    pods = [run.census.newest.get(each.subject.removeprefix("pod/")) for each in (new, old)]
    return len({life and life.pod.owner for life in pods}) == 1 and old.property != "pods-terminate"


def _cured_at(run: Run, finding: Finding, tidied: int) -> int:
    lives = run.census.lives.values()
    if finding.property == "nothing-leaks":
        return tidied
    if finding.property == "pods-terminate":
        return max(life.gone or 0 for life in lives if f"pod/{life.pod.name}" == finding.subject)
    return max(life.ready_since for life in lives)


def _roughly(duration: int) -> str:
    return go_duration(max(SECOND, round(duration / SECOND) * SECOND))


def _newer_release(result: Result, finding: Finding) -> Iterator[Remedy]:
    """The same run from its start, on the first release that has nothing of the kind."""
    scenario = result.scenario
    newer = [minor for minor in MINORS if minor > scenario.release.minor]

    def on(minor: int) -> Result | None:
        try:
            other = rebuild(scenario, Overrides(Value(f"1.{minor}", "", 0)))
        except InputError:
            return None
        after = Run(other, Chooser(result.plan), recording=False).result()
        return None if any(each.property == finding.property for each in after.findings) else after

    if not newer:
        return
    if not on(newer[-1]):
        action = f"Run 1.{newer[-1]} instead"
        yield Remedy(action, (), False, None, (), f"{action}: {_CURES[finding.property][1]}")
        return
    minor, after = next((minor, after) for minor in newer if (after := on(minor)))
    breaks = tuple(each for each in after.findings if each.signature() not in result.signatures)
    action, harm = f"Run 1.{minor} instead", f", but {_harm(breaks)}" if breaks else ""
    yield Remedy(action, (), True, None, breaks, f"{action}: this does not happen{harm}")
