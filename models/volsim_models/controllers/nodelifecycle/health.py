"""The node lifecycle controller: it notices silent nodes, and taints them."""

from volsim_models.api.component import Component
from volsim_models.api.objects import Lease, Node, Pod
from volsim_models.api.placement import UNREACHABLE, Taint
from volsim_models.api.server import ApiError, NotFoundError
from volsim_models.core.causes.components import NodeSilent
from volsim_models.core.loops import Loop
from volsim_models.core.protocol import SECOND, Steps, Timer
from volsim_models.core.releases import Change

MONITOR_PERIOD = 5 * SECOND
TAINT_INTERVAL, SLOWED_TAINT_INTERVAL = 10 * SECOND, 100 * SECOND  # between two nodes
UNHEALTHY_SHARE, LARGE_CLUSTER = 0.55, 50
NO_SCHEDULE, NO_EXECUTE = Taint(UNREACHABLE, "NoSchedule"), Taint(UNREACHABLE, "NoExecute")


class NodeLifecycleController:
    """All nodes count as one zone."""

    def __init__(self, component: Component) -> None:
        self.component, self.client, self.actor = component, component.client, component.actor
        longer = Change.LONGER_NODE_GRACE in component.release
        self._grace = (50 if longer else 40) * SECOND
        self._started = self.actor.now
        self.nodes, self.pods = self.client.informer(Node), self.client.informer(Pod)
        self.loop = Loop(self.actor, "monitorNodeHealth", MONITOR_PERIOD, 4500, self._names)
        self._silences: dict[str, tuple[int, Timer]] = {}  # when each will have lasted too long
        self._not_ready: set[str] = set()
        self._next_taint = 0
        self.nodes.subscribe(self.node_changed)
        self.client.informer(Lease).subscribe(self._lease_changed)
        self.actor.start("monitorNodeHealth", self._monitor_node_health())

    def _names(self) -> list[str]:
        return [node.name for node in self.nodes.all()]

    def node_changed(self, old: Node | None, new: Node | None) -> None:
        node = new or old
        assert node
        if not (old and new and old.ready == new.ready):
            if new and not new.ready:
                self._not_ready.add(node.name)
            else:
                self._not_ready.discard(node.name)
            if old or not node.ready or node.taints or self._not_ready:
                for name in (node.name, *self._not_ready):
                    self.loop.mark(name)

    def _lease_changed(self, old: Lease | None, lease: Lease | None) -> None:
        """Silence counts from the pass that saw the last renewal, or the controller's start."""
        assert lease
        if silence := self._silences.pop(lease.name, None):
            silence[1].cancel()
        if lease.last_renewed is not None:
            seen = self.loop.clock.tick_after(max(lease.last_renewed, self._started))
            due = seen + self._grace
            delay = max(0, due - 1 - self.actor.now)
            timer = self.actor.after(delay, lambda: self.loop.mark(lease.name))
            self._silences[lease.name] = due, timer

    def _monitor_node_health(self) -> Steps[None]:
        """monitorNodeHealth."""
        while True:
            names = yield from self.loop.next_pass()
            for step in (self.try_update_node_health, self.process_eviction):
                for name in names:
                    try:
                        if node := self.nodes.find(("", name)):
                            yield from step(node)
                    except ApiError:
                        self.loop.retry(name)

    def try_update_node_health(self, node: Node) -> Steps[None]:
        """tryUpdateNodeHealth, and MarkPodsNotReady. Phases and volumesInUse stay as they were."""
        silence = self._silences.get(node.name)
        if not (node.ready and silence and self.actor.now >= silence[0]):
            return
        yield from self.client.update(node, ready=False)
        self._not_ready.add(node.name)
        log, causes = self.component.log, (NodeSilent(node.name),)
        log.event(node, "NodeNotReady", f"Node {node.name} status is now: NodeNotReady")
        for pod in self.pods.on_node(node.name):
            if pod.status.ready:
                try:
                    yield from self.client.update(pod, status=pod.status._replace(node_lost=True))
                except ApiError:
                    continue
                log.warning_event(pod, "NodeNotReady", "Node is not ready", causes)

    def process_eviction(self, node: Node) -> Steps[None]:
        """processTaintBaseEviction, doNoScheduleTaintingPass and doNoExecuteTaintingPass."""
        wanted = [NO_SCHEDULE] if node.name in self._not_ready else []
        if wanted and self._may_evict(node):
            wanted.append(NO_EXECUTE)
        if {each for each in node.taints if each.key == UNREACHABLE} != set(wanted):
            try:
                node = yield from self.client.get(Node, node.key)
            except NotFoundError:
                return
            others = [each for each in node.taints if each.key != UNREACHABLE]
            yield from self.client.update(node, taints=(*others, *wanted))

    def _may_evict(self, node: Node) -> bool:
        """handleDisruption: the more nodes are silent, the likelier the fault lies elsewhere."""
        silent, total = len(self._not_ready), len(self._names())
        if silent >= total:
            return False
        if NO_EXECUTE in node.taints:
            return True
        disrupted = silent > 2 and silent >= UNHEALTHY_SHARE * total
        if disrupted and total <= LARGE_CLUSTER:
            return False
        if (wait := self._next_taint - self.actor.now) > 0:
            self.actor.after(wait - 1, lambda: self.loop.mark(node.name))
            return False
        self._next_taint = self.actor.now + (SLOWED_TAINT_INTERVAL if disrupted else TAINT_INTERVAL)
        return True
