"""The controllers that delete a troubled node's pods: taint eviction, and pod GC."""

from contextlib import suppress

from volsim_models.api.component import Component
from volsim_models.api.objects import Key, Node, Pod
from volsim_models.api.placement import OUT_OF_SERVICE
from volsim_models.api.server import ApiError, NotFoundError
from volsim_models.api.workqueue import WorkQueue
from volsim_models.core.loops import Loop
from volsim_models.core.protocol import SECOND, Steps, Timer
from volsim_models.core.releases import Change

GC_PERIOD = 20 * SECOND
QUARANTINE = 40 * SECOND


class TaintEviction:
    """Its deletion is graceful, so only the node's own kubelet can finish it."""

    def __init__(self, component: Component) -> None:
        self._component, client = component, component.client
        self._nodes, self._pods = client.informer(Node), client.informer(Pod)
        self._queue = WorkQueue(component.actor, self._delete_pod)
        self._due: dict[str, tuple[int, Timer]] = {}  # by UID; a restart forgets them
        self._nodes.subscribe(self._node_changed)
        self._pods.subscribe(self._pod_changed)

    def _node_changed(self, old: Node | None, new: Node | None) -> None:
        if old and (not new or old.taints != new.taints):
            for pod in self._pods.on_node(old.name):
                self.process_pod_on_node(pod)

    def _pod_changed(self, old: Pod | None, new: Pod | None) -> None:
        if old and (not new or new.uid != old.uid):
            self._cancel(old)
        if new and not (old and (old.uid, old.node) == (new.uid, new.node)):
            self.process_pod_on_node(new)

    def process_pod_on_node(self, pod: Pod) -> None:
        """processPodOnNode. A deletion that is due stays so, unless a taint is not tolerated."""
        node, actor = self._nodes.find(("", pod.node)), self._component.actor
        taints = [each for each in (node.taints if node else ()) if each.effect == "NoExecute"]
        tolerations = list(map(pod.spec.placement.toleration_of, taints))
        limits = [each.duration if each else 0 for each in tolerations]
        if (limit := min((each for each in limits if each is not None), default=None)) is None:
            self._cancel(pod)
        elif pod.uid not in self._due or (
            not all(tolerations) and actor.now < self._due[pod.uid][0]
        ):
            self._cancel(pod)
            timer = actor.after(limit, lambda: self._queue.add(pod.key))
            self._due[pod.uid] = actor.now + limit, timer

    def _cancel(self, pod: Pod) -> None:
        if due := self._due.pop(pod.uid, None):
            due[1].cancel()

    def _delete_pod(self, key: Key) -> Steps[None]:
        pod = self._pods.find(key)
        if pod and pod.uid in self._due:
            text = f"Marking for deletion Pod {pod.namespace}/{pod.name}"
            self._component.log.event(pod, "TaintManagerEviction", text)
            with suppress(NotFoundError):
                yield from self._component.client.delete(pod)


class PodGc:
    """It force-deletes, and nothing here stops containers that may still run."""

    def __init__(self, component: Component) -> None:
        self._component, client = component, component.client
        self._nodes, self._pods = client.informer(Node), client.informer(Pod)
        self._loop = Loop(component.actor, "gc", GC_PERIOD, 18_900, self._names)
        self._missing_since: dict[str, int] = {}
        self._nodes.subscribe(self._node_changed)
        self._pods.subscribe(self._pod_changed)
        component.actor.start("gc", self._gc())

    def _names(self) -> set[str]:
        return {pod.node for pod in self._pods.all() if pod.node}

    def _node_changed(self, old: Node | None, new: Node | None) -> None:
        if node := new or old:
            self._missing_since.pop(node.name, None)
            self._look_at(node.name)

    def _pod_changed(self, old: Pod | None, new: Pod | None) -> None:
        if new and new.node:
            self._look_at(new.node)

    def _look_at(self, name: str) -> None:
        node = self._nodes.find(("", name))
        if not node or self._is_out_of_service(node):
            self._loop.mark(name)

    def _is_out_of_service(self, node: Node) -> bool:
        known = Change.OUT_OF_SERVICE_TAINT in self._component.release
        return known and not node.ready and node.has_taint(OUT_OF_SERVICE)

    def _gc(self) -> Steps[None]:
        while True:
            for name in (yield from self._loop.next_pass()):
                try:
                    for pod in self._garbage(name):
                        yield from self._mark_failed_and_delete_pod(pod)
                except ApiError:
                    self._loop.retry(name)

    def _garbage(self, name: str) -> list[Pod]:
        """gcTerminating and gcOrphaned."""
        actor, pods = self._component.actor, self._pods.on_node(name)
        if node := self._nodes.find(("", name)):
            return [pod for pod in pods if pod.deleting and self._is_out_of_service(node)]
        if pods and name not in self._missing_since:
            self._missing_since[name] = actor.now
            actor.after(QUARANTINE - 1, lambda: self._loop.mark(name))
        return pods if pods and actor.now - self._missing_since[name] >= QUARANTINE else []

    def _mark_failed_and_delete_pod(self, pod: Pod) -> Steps[None]:
        client = self._component.client
        with suppress(NotFoundError):
            if Change.COLLECTED_PODS_FAIL in self._component.release and not pod.status.finished:
                yield from client.patch(pod, status=pod.status._replace(phase="Failed"))
            yield from client.delete(pod, grace=0)
