"""Tries remedies. Each is a replay of the run, with an operator's step at its end."""

from collections.abc import Sequence

from attrs import evolve

from volsim._engine.choices import Chooser, Plan
from volsim._errors import InputError
from volsim._explain.findings import Finding, Remedy, Rule
from volsim._observe.pods import PodLife
from volsim._scenario.scenario import Scenario, with_steps
from volsim._scenario.steps.base import Step
from volsim._scenario.steps.kubectl import ApplyStep, PatchStep
from volsim._sim.result import Result
from volsim._sim.simulation import Simulation
from volsim._tools.remedies.placements import Placement, avoiding, watch_placements
from volsim._tools.remedies.suggestions import Suggestion, Suggestions, failed_job
from volsim._tools.remedies.upgrades import newer_release, restored_changes
from volsim._tools.remedies.wording import CURES, OF_STORAGE, harm_in_words
from volsim_models.api.klog import go_duration
from volsim_models.api.objects import Claim, Job, PersistentVolume
from volsim_models.core.causes.resizes import FilesystemNotGrown, ResizeNeverEnds
from volsim_models.core.causes.symptoms import AttachmentLeaks
from volsim_models.core.protocol import SECOND

MOST_FINDINGS = 3  # that get remedies
MOST_OTHER_NODES = 2  # on which a remedy that places a pod is tried
_OF_A_PODS_WORK = Rule.PODS_START, Rule.VOLUMES_STAY_USABLE


def with_remedies(result: Result) -> Result:
    """Returns the result with remedies for the first finding of each stuck or leak signature."""
    firsts = [result.finding(signature) for signature in result.signatures]
    curable = [each for each in firsts if each.property in CURES][:MOST_FINDINGS]
    tried = {finding: with_remedies_for(result, finding) for finding in curable}
    return evolve(result, findings=[tried.get(each, each) for each in result.findings])


def with_remedies_for(result: Result, finding: Finding) -> Finding:
    """Returns the finding with each remedy's outcome. Replays keep the run's fixes and drivers."""
    if finding.property not in CURES or result.is_too_long_to_replay:
        return finding
    suggestions = Suggestions(_replay(result.scenario, result.plan), finding).all()
    tried = filter(None, (_try(result, finding, each) for each in suggestions))
    others = *restored_changes(result, finding), *newer_release(result, finding)
    return evolve(finding, remedies=(*tried, *others))


def _replay(scenario: Scenario, plan: Plan) -> Simulation:
    simulation = Simulation(scenario, Chooser(plan), recording=False)
    simulation.settle()
    return simulation


def _prepared(scenario: Scenario, steps: Sequence[Step]) -> tuple[Scenario, Sequence[Step]]:
    """Reads apply and patch steps against the scenario's manifests, which they may add to."""
    if not any(isinstance(step, ApplyStep | PatchStep) for step in steps):
        return scenario, steps
    extended = with_steps(scenario, [*scenario.written_steps, *(step.data for step in steps)])
    assert extended.steps
    return evolve(extended, steps=scenario.steps), extended.steps[-len(steps) :]


def _try(result: Result, finding: Finding, suggestion: Suggestion) -> Remedy | None:
    """Returns None if the input rules the steps out."""
    given = suggestion.step, *suggestion.then
    try:
        scenario, steps = _prepared(result.scenario, given)
    except InputError:
        return None
    remedy, placed = _attempt(result, finding, suggestion.action, scenario, steps)
    summary = remedy.summary
    if placed and _differs_elsewhere(result, finding, given, placed, remedy.works):
        summary += ". That depends on which node the scheduler picks"
    if suggestion.caution:
        summary += f". First confirm {suggestion.caution}"
    return evolve(remedy, steps=given, summary=summary, caution=suggestion.caution)


def _differs_elsewhere(
    result: Result, finding: Finding, steps: Sequence[Step], first: Placement, works: bool
) -> bool:
    """Says whether the steps end otherwise if the pod that they place goes to another node."""
    tried = [first]
    for _ in range(MOST_OTHER_NODES):
        scenario, steered = _prepared(result.scenario, avoiding(tried, steps))
        remedy, placed = _attempt(result, finding, "", scenario, steered)
        if not placed or any(each.node == placed.node for each in tried):
            break
        if remedy.works != works:
            return True
        tried.append(placed)
    return False


def _attempt(
    result: Result, finding: Finding, action: str, scenario: Scenario, steps: Sequence[Step]
) -> tuple[Remedy, Placement | None]:
    """Replays the run, and then performs the steps. Also returns where a pod was first placed."""
    simulation = _replay(scenario, result.plan)
    placements = watch_placements(simulation) if len(simulation.cluster.hosts) > 1 else []
    began, changes = simulation.now, _watch_changes(simulation, finding)
    sizes, job = _sizes(simulation), failed_job(simulation, finding)
    simulation.perform(*steps)
    simulation.settle()
    after = simulation.result()
    life = None if finding.verdict == "leak" else simulation.pods.lives.get(finding.pod())
    if job:
        life = _pod_of_new_job(simulation, job) or life
    runs_at = _runs_again(simulation, life, began) if life else None
    cured_at = _cured_at(finding, life, runs_at, began, last_change=changes[-1])
    # The finding of a Job that failed is history, and so is there whatever follows.
    stays = not job and any(_is_same(each, finding) for each in after.findings)
    new = [a for a in after.findings if not any(_is_same(a, each) for each in result.findings)]
    if life and finding.property == Rule.VOLUMES_STAY_USABLE:
        own = {each.pod.uid for each in _with_same_owner(simulation, life)}
        stays |= any(each.pod() in own and each.property in _OF_A_PODS_WORK for each in new)
    if isinstance(finding.causes[0], ResizeNeverEnds | FilesystemNotGrown):
        stays |= _sizes(simulation) == sizes  # without its pod, it may merely wait for the next
    works = not stays and cured_at is not None and not simulation.cut_short
    took = max(0, cured_at - began) if works and cured_at is not None else None
    cured, uncured = CURES[finding.property]
    outcome = uncured if took is None else f"{cured} after {_roughly(took)}"
    if error := after.steps[-1].error:
        outcome = f"it cannot be done: {error}"
    elif works and finding.property == Rule.PODS_TERMINATE and runs_at:
        outcome += f", and its successor runs after {_roughly(runs_at - began)}"
    elif not works and life and life.gone and not life.pod.owner:
        outcome = "the pod is deleted, and nothing makes another"
    breaks = tuple(each for each in new if works or each.property != finding.property)
    summary = f"{action}: {outcome}"
    if harm := harm_in_words(breaks, finding):
        summary += f", {'but' if works else 'and'} {harm}"
    return Remedy(action, tuple(steps), works, took, breaks, summary), next(iter(placements), None)


def _watch_changes(simulation: Simulation, finding: Finding) -> list[int]:
    """Returns a list that starts with the present time, and gains that of each later change.

    Changes to disks and kernels count, and for a finding about storage also those to API objects.
    """
    times = [simulation.now]

    def changed(*_: object) -> None:
        times.append(simulation.now)

    simulation.cluster.cloud.observers.append(changed)
    if finding.property in OF_STORAGE:
        simulation.cluster.api.observers.append(changed)
    for host in simulation.cluster.hosts.values():
        host.kernel.changed.listeners.append(changed)
    return times


def _pod_of_new_job(simulation: Simulation, old: Job) -> PodLife | None:
    new, lives = simulation.cluster.api.find(Job, old.key), simulation.pods.lives.values()
    return next((each for each in lives if new and each.pod.owner == new.uid), None)


def _sizes(simulation: Simulation) -> list[float]:
    """Returns the size of each claim, volume and filesystem that has one."""
    api, stores = simulation.cluster.api, simulation.cluster.cloud.stores.values()
    sizes = [each.capacity for each in api.all(Claim)]
    sizes += [each.capacity for each in api.all(PersistentVolume)]
    return [size for size in (*sizes, *(each.filesystem_size for each in stores)) if size]


def _is_same(one: Finding, other: Finding) -> bool:
    """Says whether two findings have the same property and subject, whatever their causes."""
    first, second = one.causes[0], other.causes[0]
    if isinstance(first, AttachmentLeaks) and isinstance(second, AttachmentLeaks):
        return (first.node, one.subject) == (second.node, other.subject)  # which names no node
    return (one.property, one.subject) == (other.property, other.subject)


def _cured_at(
    finding: Finding, life: PodLife | None, runs_at: int | None, began: int, last_change: int
) -> int | None:
    """Returns when the pod ran or went, or when the leak was cleared; None if it never did."""
    if life is None:
        return last_change
    if finding.property == Rule.PODS_TERMINATE:
        return life.gone
    if finding.property == Rule.VOLUMES_STAY_USABLE and life.gone is None:
        return runs_at or began
    return runs_at


def _runs_again(simulation: Simulation, life: PodLife, began: int) -> int | None:
    """Returns when the pod, or another of the same owner, first ran after the remedy."""
    moments = [each.ready_since or each.started or 0 for each in _with_same_owner(simulation, life)]
    return min((moment for moment in moments if moment > began), default=None)


def _with_same_owner(simulation: Simulation, life: PodLife) -> list[PodLife]:
    owner, lives = life.pod.owner, simulation.pods.lives.values()
    return [each for each in lives if each is life or (owner and each.pod.owner == owner)]


def _roughly(duration: int) -> str:
    return go_duration(max(SECOND, round(duration / SECOND) * SECOND))
