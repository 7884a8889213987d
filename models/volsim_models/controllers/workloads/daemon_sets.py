"""The DaemonSet controller."""

from math import ceil

from attrs import evolve

from volsim_models.api.component import Component
from volsim_models.api.objects import DaemonSet, Node, Pod
from volsim_models.api.placement import (
    NODE_NAME,
    NOT_READY,
    UNREACHABLE,
    UNSCHEDULABLE,
    Placement,
    Requirement,
    Taint,
    Toleration,
    matches_node,
)
from volsim_models.controllers.workloads.base import Controller, share_of
from volsim_models.controllers.workloads.owned_pods import is_active
from volsim_models.core.protocol import Steps

_TOLERATIONS = (
    Toleration(UNREACHABLE, "NoExecute"),
    Toleration(NOT_READY, "NoExecute"),
    Toleration(UNSCHEDULABLE, "NoSchedule"),
    Toleration("node.kubernetes.io/disk-pressure", "NoSchedule"),
    Toleration("node.kubernetes.io/memory-pressure", "NoSchedule"),
    Toleration("node.kubernetes.io/pid-pressure", "NoSchedule"),
)


class DaemonSetController(Controller[DaemonSet]):
    def __init__(self, component: Component) -> None:
        # For each DaemonSet: its pods by node, and the nodes that it has yet to look at.
        self._pods: dict[str, dict[str, Pod]] = {}
        self._unvisited: dict[str, set[str]] = {}
        super().__init__(component, DaemonSet)
        self._nodes = self.client.informer(Node)
        self._nodes.subscribe(self._node_changed)

    def _node_changed(self, old: Node | None, new: Node | None) -> None:
        if not (old and new and (old.labels, old.taints) == (new.labels, new.taints)):
            for uid, key in self.keys.items():
                if new and uid in self._unvisited:
                    self._unvisited[uid].add(new.name)
                self.queue.add(key)

    def sync(self, workload: DaemonSet) -> Steps[None]:
        """manage, then rollingUpdate. A node's pod is replaced only when its object has gone."""
        pods, unvisited = self._catch_up(workload)
        has_created = False
        for name, node in [(name, self._nodes.find(("", name))) for name in sorted(unvisited)]:
            if node:
                has_created |= yield from self._manage(workload, node, pods.get(name))
            if self._nodes.find(("", name)) is node:
                unvisited.discard(name)
        is_outdated = self.families[workload.uid].has_outdated(workload.revision)
        if is_outdated and not workload.updates_on_delete:
            yield from self._rolling_update(workload, list(pods.values()), has_created)

    def _catch_up(self, workload: DaemonSet) -> tuple[dict[str, Pod], set[str]]:
        family, uid = self.families[workload.uid], workload.uid
        if (changed := self.changed_pods(workload)) is None:
            self._pods[uid] = {target_node(pod): pod for pod in family.pods.values()}
            self._unvisited[uid] = {node.name for node in self._nodes.all()}
        pods = self._pods[uid]
        for pod in changed or ():
            self._unvisited[uid].add(node := target_node(pod))
            if pod.uid in family.pods:
                pods[node] = pod
            elif node in pods and pods[node].uid == pod.uid:
                del pods[node]
        return pods, self._unvisited[uid]

    def _manage(self, workload: DaemonSet, node: Node, pod: Pod | None) -> Steps[bool]:
        """Creates or deletes the node's pod as needed. Says whether it created one."""
        given = workload.template.placement
        placement = evolve(given, tolerations=(*_TOLERATIONS, *given.tolerations))
        is_named = workload.template.node_name in ("", node.name)
        if pod is None and is_named and _suits(placement, node, ("NoSchedule", "NoExecute")):
            pinned = evolve(placement, node_terms=((Requirement(NODE_NAME, "In", (node.name,)),),))
            name = self.next_name(workload, workload.name)
            yield from self.create_pod(workload, name, evolve(workload.template, placement=pinned))
            return True
        may_stay = pod and is_active(pod) and is_named and _suits(placement, node, ("NoExecute",))
        if pod and not pod.deleting and not may_stay:
            yield from self.delete(pod)
        return False

    def _rolling_update(
        self, workload: DaemonSet, pods: list[Pod], has_created: bool
    ) -> Steps[None]:
        """Deletes the outdated pods that are not available anyway, or else as many as it may."""
        family = self.families[workload.uid]
        outdated = [p for p in pods if p.revision != workload.revision and is_active(p)]
        victims = [p for p in outdated if not family.is_available(p, workload.min_ready)]
        if not victims and not has_created:
            allowed = max(1, ceil(share_of(workload.max_unavailable, len(pods))))
            unavailable = len(pods) - family.available(workload.min_ready)
            victims = outdated[: max(0, allowed - unavailable)]
        for pod in victims:
            yield from self.delete(pod)


def target_node(pod: Pod) -> str:
    """Returns the node that the pod is meant for (GetTargetNodeName)."""
    required = (each for term in pod.spec.placement.node_terms for each in term)
    names = (name for each in required if each.key == NODE_NAME for name in each.values)
    return next(names, pod.node)


def taint_against(workload: DaemonSet, node: Node) -> Taint | None:
    """Returns a taint that keeps the node from getting a pod of the DaemonSet."""
    tolerations = *_TOLERATIONS, *workload.template.placement.tolerations
    hard = (taint for taint in node.taints if taint.effect != "PreferNoSchedule")
    return next((t for t in hard if not any(each.tolerates(t) for each in tolerations)), None)


def _suits(placement: Placement, node: Node, effects: tuple[str, ...]) -> bool:
    """Says whether the node should have a pod, given taints with those effects."""
    taints = [taint for taint in node.taints if taint.effect in effects]
    tolerated = all(map(placement.toleration_of, taints))
    return tolerated and matches_node(placement.node_terms, node.name, node.labels)
