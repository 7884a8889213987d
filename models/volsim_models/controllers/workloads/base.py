"""What the controllers that make pods share, the simplest of them, and the garbage collector.

Each is woken by a late watch but then counts its pods afresh, which is what upstream's
expectations achieve.
"""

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
from volsim_models.core.protocol import Steps

W = TypeVar("W", bound=Workload)
WORKLOADS = (ReplicaSet, ReplicationController, Deployment, StatefulSet, DaemonSet, Job)


def is_active(pod: Pod) -> bool:
    """IsPodActive."""
    return not pod.deleting and not pod.status.finished


def is_available(pod: Pod) -> bool:
    return is_active(pod) and pod.status.ready


class Controller(Generic[W]):
    def __init__(self, component: Component, kind: type[W]) -> None:
        self.component, self.client, self.api = component, component.client, component.client.server
        self._kind = kind
        self.queue = WorkQueue(component.actor, self._sync)
        self.keys: dict[str, Key] = {}  # by UID
        self.client.informer(kind).subscribe(self._changed)
        self.client.informer(Pod).subscribe(self.dependent_changed)

    def sync(self, workload: W) -> Steps[None]:
        raise NotImplementedError

    def dependent_changed(self, old: ApiObject | None, new: ApiObject | None) -> None:
        if item := new or old:
            self.wake(item.owner)

    def wake(self, uid: str) -> None:
        if uid in self.keys:
            self.queue.add(self.keys[uid])

    def next_name(self, workload: W, prefix: str) -> str:
        """Pods are numbered in order of creation, past any name that is taken."""
        while True:
            name = f"{prefix}-{self.api.next_serial((workload.namespace, prefix))}"
            if not self.api.find(Pod, (workload.namespace, name)):
                return name

    def create_pod(self, workload: W, name: str, spec: PodSpec) -> Steps[None]:
        yield from self.client.create(
            Pod(
                name=name,
                namespace=workload.namespace,
                owner=workload.uid,
                spec=spec.for_pod(name),
                node=spec.node_name,
                revision=workload.revision,
            )
        )
        self.component.log.event(workload, "SuccessfulCreate", f"Created pod: {name}")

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
            yield from self.sync(workload)


class ReplicaSetController(Controller[ReplicaSet]):
    """It serves ReplicationControllers too."""

    def sync(self, workload: ReplicaSet) -> Steps[None]:
        """manageReplicas. A pod that is being deleted no longer counts, so the two overlap."""
        active = [pod for pod in self.api.owned_by(workload.uid) if is_active(pod)]
        for _ in range(workload.replicas - len(active)):
            name = self.next_name(workload, workload.pod_prefix)
            yield from self.create_pod(workload, name, workload.template)
        active.reverse()  # among equals, the newest goes first
        by_worth = sorted(active, key=lambda p: (bool(p.node), p.status.running, p.status.ready))
        for pod in by_worth[: max(0, len(active) - workload.replicas)]:
            yield from self.delete(pod)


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
