"""What the controllers that make pods share, the simplest of them, and the garbage collector.

Each is woken by a late watch but then counts its pods afresh, which is what upstream's
expectations achieve.
"""

from collections import Counter
from contextlib import suppress
from typing import Generic, TypeVar

from volsim_models.api.component import Component
from volsim_models.api.objects import (
    ApiObject,
    Claim,
    DaemonSet,
    Deployment,
    Job,
    Key,
    Pod,
    ReplicaSet,
    ReplicationController,
    StatefulSet,
    Workload,
)
from volsim_models.api.server import NotFoundError
from volsim_models.api.specs import PodSpec
from volsim_models.api.workqueue import WorkQueue
from volsim_models.controllers.workloads.owned_pods import OwnedPods, is_active
from volsim_models.core.causes.base import folded
from volsim_models.core.causes.symptoms import ReplacedWithoutEnd
from volsim_models.core.errors import RunawayError
from volsim_models.core.protocol import SECOND, Steps
from volsim_models.core.topics import Topic

W = TypeVar("W", bound=Workload)
WORKLOADS = (ReplicaSet, ReplicationController, Deployment, StatefulSet, DaemonSet, Job)
MOST_REPLACEMENTS = 100  # of a ReplicaSet's pods, while none becomes ready


def share_of(amount: int | str, total: int) -> float:
    """Returns a number of pods that is given either as such or as a percentage of the total."""
    return amount if isinstance(amount, int) else int(amount.removesuffix("%")) * total / 100


class Controller(Generic[W]):
    def __init__(self, component: Component, kind: type[W]) -> None:
        self.component, self.client, self.api = component, component.client, component.client.server
        self._kind, actor = kind, component.actor
        self.families = OwnedPods.of(self.api, lambda: actor.now)
        self.queue = WorkQueue(actor, self._sync)
        self.keys: dict[str, Key] = {}  # by UID
        self._adopted: set[str] = set()  # the workloads that have taken their dumped pods
        self._seen: dict[str, tuple[int, int]] = {}  # each one's version, and its pods' changes
        self.client.informer(kind).subscribe(self._changed)
        self.client.informer(Pod).subscribe(self.dependent_changed)

    def sync(self, workload: W) -> Steps[None]:
        raise NotImplementedError

    def dependent_changed(self, old: ApiObject | None, new: ApiObject | None) -> None:
        if (item := new or old) and item.owner in self.keys:
            self.wake(item.owner, new)

    def wake(self, uid: str, changed: ApiObject | None = None) -> None:
        """Syncs the workload, and does so again when a pod that is now ready becomes available."""
        if uid not in self.keys:
            return
        self.queue.add(key := self.keys[uid])
        if isinstance(changed, Pod) and changed.status.ready:
            workload = self.api.find(self._kind, key)
            if workload and workload.min_ready:
                self.component.actor.after(workload.min_ready, lambda: self.wake(uid))

    def changed_pods(self, workload: W) -> list[Pod] | None:
        """Returns its pods that changed since the last call, or None if it changed itself."""
        changes = self.families[workload.uid].changes
        version, count = self._seen.get(workload.uid, (None, 0))
        self._seen[workload.uid] = workload.version, len(changes)
        return changes[count:] if version == workload.version else None

    def adopt(self, workload: Workload) -> None:
        """Takes over its pods from a dump. They were its own already, so this takes no time."""
        prefix = workload.pod_prefix if isinstance(workload, ReplicaSet) else workload.name
        for pod in self.orphans_of(workload):
            self.api.patch(pod, owner=workload.uid)
            if pod.alias:
                self.api.next_serial((workload.namespace, prefix))

    def orphans_of(self, workload: Workload) -> list[Pod]:
        pods = (self.api.find(Pod, (workload.namespace, name)) for name in workload.dumped_pods)
        return [pod for pod in pods if pod and pod.has_dumped_owner and not pod.owner]

    def next_name(self, workload: W, prefix: str) -> str:
        """Numbers pods in order of creation, past any name that is taken."""
        while True:
            name = f"{prefix}-{self.api.next_serial((workload.namespace, prefix))}"
            if not self.api.find(Pod, (workload.namespace, name)):
                return name

    def create_pod(self, workload: W, name: str, spec: PodSpec) -> Steps[Pod]:
        pod = yield from self.client.create(
            Pod(
                name=name,
                namespace=workload.namespace,
                owner=workload.uid,
                spec=spec.for_pod(name),
                node=spec.node_name,
                revision=workload.revision,
            )
        )
        self.component.log.event(workload, "SuccessfulCreate", self.creation_text(workload, name))
        return pod

    def creation_text(self, workload: W, name: str) -> str:
        return f"Created pod: {name}"

    def delete(self, item: ApiObject) -> Steps[None]:
        with suppress(NotFoundError):
            yield from self.client.delete(item)

    def _changed(self, old: W | None, new: W | None) -> None:
        if old:
            self.keys.pop(old.uid, None)
        if new:
            self.keys[new.uid] = new.key
            self.queue.add(new.key)

    def _sync(self, key: Key) -> Steps[None]:
        if workload := self.api.find(self._kind, key):
            if workload.uid not in self._adopted:
                self._adopted.add(workload.uid)
                self.adopt(workload)
            yield from self.sync(workload)


class ReplicaSetController(Controller[ReplicaSet]):
    """The controller of ReplicaSets, and of ReplicationControllers too."""

    def sync(self, workload: ReplicaSet) -> Steps[None]:
        """manageReplicas. A pod that is being deleted no longer counts, so the two overlap."""
        family = self.families[workload.uid]
        if family.last_synced is not workload:
            family.last_synced, family.made_since_ready = workload, 0
        if family.made_since_ready > 2 * workload.replicas + MOST_REPLACEMENTS:
            why = self.component.notes.read(Topic.POD_REJECTED, "", workload.uid)
            cause = ReplacedWithoutEnd(workload.pod_prefix, family.made_since_ready)
            raise RunawayError(cause.after(folded(why)))
        if family.active <= workload.replicas:
            for _ in range(workload.replicas - family.active):
                name = self.next_name(workload, workload.pod_prefix)
                yield from self.create_pod(workload, name, workload.template)
            return
        active = [pod for pod in family.pods.values() if is_active(pod)]
        active.reverse()  # among equals, the last to be ready goes first, and then the newest
        active.sort(key=lambda pod: -(family.ready_since.get(pod.uid, 0) // SECOND))
        crowds = self._pods_by_node(workload)
        active.sort(key=lambda p: (bool(p.node), p.status.running, p.status.ready, -crowds[p.node]))
        for pod in active[: len(active) - workload.replicas]:
            yield from self.delete(pod)

    def _pods_by_node(self, workload: ReplicaSet) -> Counter[str]:
        """Counts the active pods of all its owner's sets. A set with no owner has none."""
        sets = self.api.owned_by(workload.owner) if workload.owner else []
        pods = (pod for each in sets for pod in self.families[each.uid].pods.values())
        return Counter(pod.node for pod in pods if is_active(pod))


class GarbageCollector:
    """Deletes whatever has lost its owner."""

    def __init__(self, component: Component) -> None:
        self._client, self._api = component.client, component.client.server
        self._queue = WorkQueue(component.actor, self._collect)
        for kind in (*WORKLOADS, Pod, Claim):
            self._client.informer(kind).subscribe(self._changed)

    def _changed(self, old: ApiObject | None, new: ApiObject | None) -> None:
        if old and not (new and new.uid == old.uid) and self._api.owned_by(old.uid):
            self._queue.add(("", old.uid))
        if new and new.owner and not new.deleting and new.owner not in self._api.by_uid:
            self._queue.add(("", new.owner))

    def _collect(self, key: Key) -> Steps[None]:
        for dependent in self._api.owned_by(key[1]):
            if not dependent.deleting:
                with suppress(NotFoundError):
                    yield from self._client.delete(dependent)
