"""Remedies, tried: each is a replay of the run, with what an operator might do at its end."""

from collections.abc import Iterator

from attrs import evolve

from volsim._engine.choices import Chooser
from volsim._errors import InputError
from volsim._explain.findings import Finding, Remedy
from volsim._observe.pods import PodLife
from volsim._scenario.scenario import on_release
from volsim._sim.runs import Result, Run, quiet_run
from volsim._tools.remedies.suggestions import Attempt, Suggestions
from volsim_models.api.klog import go_duration
from volsim_models.core.protocol import SECOND
from volsim_models.core.releases import MINORS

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
    tried = {finding: with_remedies_for(result, finding) for finding in curable}
    return evolve(result, findings=[tried.get(each, each) for each in result.findings])


def with_remedies_for(result: Result, finding: Finding) -> Finding:
    if finding.property not in _CURES or is_too_long(result):
        return finding
    attempts = Suggestions(_replay(result), finding).all()
    tried = [_try(result, finding, each) for each in attempts]
    return evolve(finding, remedies=(*tried, *_newer_release(result, finding)))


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
    before = [life for life in run.pod_history.lives.values() if life.gone is None]
    run.go_on((attempt.step,))
    after = run.result()
    known = {(each.property, each.subject) for each in result.findings}
    new = [each for each in after.findings if (each.property, each.subject) not in known]
    stays = any(
        (each.property, each.subject) == (finding.property, finding.subject)
        for each in after.findings
    )
    subject = next((life for life in before if f"pod/{life.pod.name}" == finding.subject), None)
    runs_at = _runs_again(run, subject, began) if subject else None
    gone_at = subject.gone if subject else None
    cured_at = {"nothing-leaks": tidied, "pods-terminate": gone_at}.get(finding.property, runs_at)
    works = not stays and cured_at is not None and after.verdict != "undecided"
    if finding.property == "volumes-stay-usable" and subject and subject.gone is None:
        works, cured_at = not stays, max(began, runs_at or 0)
    took = max(0, cured_at - began) if works and cured_at is not None else None
    cured, uncured = _CURES[finding.property]
    outcome = uncured if took is None else f"{cured} after {_roughly(took)}"
    if works and finding.property == "pods-terminate" and runs_at:
        outcome += f", and its successor runs after {_roughly(runs_at - began)}"
    elif not works and subject and subject.gone and not subject.pod.owner:
        outcome = "the pod is deleted, and nothing makes another"
    if error := after.steps[-1].error:
        outcome = f"it cannot be done: {error}"
    breaks = tuple(each for each in new if works or each.property != finding.property)
    harm = _harm(breaks).replace(
        finding.subject.replace("/", " ") + " cannot start", "its successor cannot start"
    )
    summary = f"{attempt.action}: {outcome}" + f", {'but' if works else 'and'} {harm}" * bool(harm)
    return Remedy(attempt.action, (attempt.step,), works, took, breaks, summary)


def _harm(breaks: tuple[Finding, ...]) -> str:
    texts = [each.causes[0].text for each in breaks if not each.leaked][:2]
    leaked = {kind for each in breaks for kind in each.leaked}
    texts += [text for kind, text in _LEAKS.items() if kind in leaked]
    *others, last = dict.fromkeys(texts) or [""]
    return f"{', '.join(others)} and {last}" if others else last


def _runs_again(run: Run, life: PodLife, began: int) -> int | None:
    """When the pod, or another of its owner's, first came to run after the remedy."""
    owner = life.pod.owner
    lives = [
        each
        for each in run.pod_history.lives.values()
        if each is life or (owner and each.pod.owner == owner)
    ]
    moments = [each.ready_since or each.started or 0 for each in lives]
    return min((moment for moment in moments if moment > began), default=None)


def _roughly(duration: int) -> str:
    return go_duration(max(SECOND, round(duration / SECOND) * SECOND))


def _newer_release(result: Result, finding: Finding) -> Iterator[Remedy]:
    """The same run from its start, on the first release that has nothing of the kind."""
    scenario = result.scenario
    newer = [minor for minor in MINORS if minor > scenario.release.minor]

    def on(minor: int) -> Result | None:
        try:
            other = on_release(scenario, minor)
        except InputError:
            return None
        after = quiet_run(other, result.plan)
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
