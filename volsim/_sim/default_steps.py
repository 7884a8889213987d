"""What is done to a scenario that has no steps of its own."""

from collections import Counter
from collections.abc import Callable

from volsim._explain.chains import explain
from volsim._scenario.references import references_to
from volsim._scenario.steps.base import Step
from volsim._scenario.steps.control import WaitStep
from volsim._scenario.steps.kubectl import DeleteStep
from volsim._sim.context import StepContext
from volsim_models.api.objects import ApiObject, Pod, Workload
from volsim_models.api.server import ApiServer
from volsim_models.core.causes.base import Thing, names_of
from volsim_models.core.causes.symptoms import CannotStart
from volsim_models.core.protocol import SECOND, Sleep, Steps


def default_steps(
    context: StepContext, perform: Callable[[list[Step]], Steps[object]]
) -> Steps[None]:
    """Waits for the pods to run, then deletes them. One that does not run is left as it is."""
    api, lives = context.cluster.api, context.pods.lives
    waited: set[str] = set()
    yield Sleep(2 * SECOND)
    while fresh := [life.pod for uid, life in lives.items() if uid not in waited]:
        waited.update(pod.uid for pod in fresh)
        yield from perform([_wait_for(context, pod, "Running") for pod in fresh])
        yield Sleep(SECOND)
    kept = _to_keep(context)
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
    yield from perform([_wait_for(context, pod, "Gone") for pod in going])


def _wait_for(context: StepContext, pod: Pod, status: str) -> Step:
    return WaitStep(context.pods.name_of(pod), status, uid=pod.uid)


def _to_keep(context: StepContext) -> set[str]:
    """Returns the UIDs of the pods that never ran, of those they wait for, and of their owners."""
    cluster, lives = context.cluster, context.pods.lives
    unstarted = [uid for uid, life in lives.items() if life.started is None and life.gone is None]
    chains = [chain for uid in unstarted for chain in explain(cluster, CannotStart(uid))]
    waiting = [link for chain in chains for link in chain if link.waits_for]
    pods = [cluster.api.by_uid.get(uid) for uid in names_of(waiting, Thing.POD)]
    return {uid for pod in pods for uid in _lineage(cluster.api, pod)}


def _lineage(api: ApiServer, item: ApiObject | None) -> list[str]:
    """Returns the UIDs of the object, its owner, and so on."""
    return [item.uid, *_lineage(api, api.by_uid.get(item.owner))] if item else []
