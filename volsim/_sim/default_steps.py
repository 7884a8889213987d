"""What is done to a scenario that has no steps of its own."""

from collections import Counter
from collections.abc import Callable
from itertools import islice

from attrs import evolve

from volsim._explain.chains import explain
from volsim._observe.pods import PodLife
from volsim._scenario.references import references_to
from volsim._scenario.steps.base import Step
from volsim._scenario.steps.control import WaitStep
from volsim._scenario.steps.kubectl import DeleteStep
from volsim._sim.context import StepContext
from volsim_models.api.objects import ApiObject, Claim, DaemonSet, Pod, StatefulSet, Workload
from volsim_models.api.server import ApiServer
from volsim_models.core.causes.base import Thing, names_of
from volsim_models.core.causes.scheduling import AttachLimit, InsufficientResource, SpreadUnmet
from volsim_models.core.causes.symptoms import CannotStart
from volsim_models.core.protocol import HOUR, SECOND, Sleep, Steps

# Any pod that goes may make room for one that has these causes.
_FOR_WANT_OF_ROOM = (AttachLimit, InsufficientResource, SpreadUnmet)
MOST_TIMEOUTS = 5  # after these, no more time is spent on pods that are late
LONGEST_GRACE, AFTER_GRACE = HOUR, 90 * SECOND  # how long it waits for a pod to go


def default_steps(
    context: StepContext, perform: Callable[[list[Step]], Steps[object]]
) -> Steps[None]:
    """Waits for the pods to run, then deletes them. One that does not run is left as it is."""
    api, lives = context.cluster.api, context.pods.lives
    ordered = (each for each in api.all(StatefulSet) if not each.parallel)
    next_pod_due = SECOND + max((each.min_ready for each in ordered), default=0)
    seen = 0
    yield Sleep(2 * SECOND)
    while fresh := list(islice(lives.values(), seen, None)):
        seen += len(fresh)
        starting = [life.pod for life in fresh if not _was_dumped_ended(life)]
        yield from _wait_for_each(context, perform, starting, "Running")
        yield Sleep(next_pod_due)
    kept = _to_keep(context) | _node_plugins(context) | _holding_claims(api)
    going = [life.pod for life in lives.values() if kept.isdisjoint(_lineage(api, life.pod))]
    tops = [
        each for each in api.everything() if isinstance(each, Pod | Workload) and not each.owner
    ]
    holders = Counter((item.kind, item.name) for item in tops)
    for item in tops:
        if item.uid not in kept:
            plain, qualified = references_to(item)
            is_shared = holders[plain] > 1 or (
                isinstance(item, Pod) and context.pods.name_of(item) != item.name
            )
            yield from perform([DeleteStep(qualified if is_shared else plain)])
    yield from _wait_for_each(context, perform, going, "Gone")


def _was_dumped_ended(life: PodLife) -> bool:
    """Says whether the pod had ended, or was being deleted, when it was dumped."""
    is_over = life.deleted == 0 or life.pod.dumped_phase == "Failed"
    return life.created == 0 and life.started is None and is_over


def _wait_for_each(
    context: StepContext,
    perform: Callable[[list[Step]], Steps[object]],
    pods: list[Pod],
    status: str,
) -> Steps[None]:
    timeouts = 0
    for pod in pods:
        life = context.pods.lives[pod.uid]
        if timeouts < MOST_TIMEOUTS or _has_reached(life, status):
            wait = WaitStep(context.pods.name_of(pod), status, uid=pod.uid)
            if status == "Gone":
                needed = min(pod.spec.grace_period, LONGEST_GRACE) + AFTER_GRACE
                wait = evolve(wait, timeout=max(wait.timeout, needed))
            yield from perform([wait])
            if not _has_reached(life, status):
                timeouts += 1


def _has_reached(life: PodLife, status: str) -> bool:
    return life.gone is not None or (status == "Running" and life.started is not None)


def _to_keep(context: StepContext) -> set[str]:
    """Returns the UIDs of the pods that never ran, of those in their way, and of their owners."""
    cluster, lives = context.cluster, context.pods.lives
    present = (life for life in lives.values() if life.gone is None and not _was_dumped_ended(life))
    unstarted = [life.pod.uid for life in present if life.started is None]
    chains = [chain for uid in unstarted for chain in explain(cluster, CannotStart(uid))]
    if any(isinstance(chain[-1], _FOR_WANT_OF_ROOM) for chain in chains):
        return {uid for life in lives.values() for uid in _lineage(cluster.api, life.pod)}
    links = [link for chain in chains for link in chain]
    pods = [cluster.api.by_uid.get(uid) for uid in names_of(links, Thing.POD)]
    return {uid for pod in pods for uid in _lineage(cluster.api, pod)}


def _holding_claims(api: ApiServer) -> set[str]:
    """Returns the UIDs of the pods that name a claim that is being deleted, and of their owners."""
    pods = (pod for claim in api.all(Claim) if claim.deleting for pod in api.pods_naming(claim.key))
    return {uid for pod in pods for uid in _lineage(api, pod)}


def _node_plugins(context: StepContext) -> set[str]:
    """Returns the UIDs of the drivers' DaemonSets, without which no volume could be unmounted."""
    keys = (key for each in context.cluster.cloud.drivers.values() for key in each.daemon_sets)
    return {found.uid for key in keys if (found := context.cluster.api.find(DaemonSet, key))}


def _lineage(api: ApiServer, item: ApiObject | None) -> list[str]:
    """Returns the UIDs of the object, its owner, and so on."""
    return [item.uid, *_lineage(api, api.by_uid.get(item.owner))] if item else []
