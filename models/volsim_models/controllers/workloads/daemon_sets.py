"""The DaemonSet controller."""

from attrs import evolve

from volsim_models.api.component import Component
from volsim_models.api.objects import DaemonSet, Node, Pod
from volsim_models.api.placement import (
    NODE_NAME,
    UNREACHABLE,
    UNSCHEDULABLE,
    Placement,
    Requirement,
    Toleration,
    matches_node,
)
from volsim_models.controllers.workloads.base import Controller, is_active, is_available
from volsim_models.core.protocol import Steps

_TOLERATIONS = (Toleration(UNREACHABLE, "NoExecute"), Toleration(UNSCHEDULABLE, "NoSchedule"))


class DaemonSetController(Controller[DaemonSet]):
    def __init__(self, component: Component) -> None:
        super().__init__(component, DaemonSet)
        self._nodes = self.client.informer(Node)
        self._nodes.subscribe(self._node_changed)

    def _node_changed(self, old: Node | None, new: Node | None) -> None:
        if not (old and new and (old.labels, old.taints) == (new.labels, new.taints)):
            for key in self.keys.values():
                self.queue.add(key)

    def sync(self, workload: DaemonSet) -> Steps[None]:
        """manage, then rollingUpdate. A node's pod is replaced only when its object has gone."""
        given = workload.template.placement
        placement = evolve(given, tolerations=(*_TOLERATIONS, *given.tolerations))
        pods: dict[str, Pod] = {_target(pod): pod for pod in self.api.owned_by(workload.uid)}
        settled = True
        for node in sorted(self._nodes.all(), key=lambda each: each.name):
            pod = pods.get(node.name)
            if pod is None and _suits(placement, node, ("NoSchedule", "NoExecute")):
                pinned = evolve(
                    placement, node_terms=((Requirement(NODE_NAME, "In", (node.name,)),),)
                )
                name, settled = self.next_name(workload, workload.name), False
                yield from self.create_pod(
                    workload, name, evolve(workload.template, placement=pinned)
                )
            elif pod and not (
                pod.deleting or (is_active(pod) and _suits(placement, node, ("NoExecute",)))
            ):
                yield from self.delete(pod)
        outdated = [p for p in pods.values() if p.revision != workload.revision and is_active(p)]
        if outdated and not workload.updates_on_delete:
            unavailable = [pod for pod in outdated if not is_available(pod)]
            settled &= all(map(is_available, pods.values()))
            for pod in unavailable or (outdated[:1] if settled else ()):
                yield from self.delete(pod)


def _target(pod: Pod) -> str:
    return pod.spec.placement.node_terms[0][0].values[0]


def _suits(placement: Placement, node: Node, effects: tuple[str, ...]) -> bool:
    """NodeShouldRunDaemonPod."""
    taints = [taint for taint in node.taints if taint.effect in effects]
    tolerated = all(map(placement.toleration_of, taints))
    return tolerated and matches_node(placement.node_terms, node.name, node.labels)
