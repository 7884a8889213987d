"""DefaultPreemption: which pods of lower priority must go so that a pod fits."""

from collections.abc import Iterable

from volsim_models.api.objects import Node, Pod
from volsim_models.controllers.scheduler.filters import Filters


def find_victims(
    filters: Filters, pod: Pod, nodes: Iterable[Node]
) -> tuple[Node, list[Pod]] | None:
    """Returns the node at which preemption costs least, and the pods that must leave it."""
    placement = pod.spec.placement
    present = (priority for priority, count in filters.placed.priorities.items() if count)
    if not placement.preempts or min(present, default=placement.priority) >= placement.priority:
        return None
    candidates = [(node, victims) for node in nodes if (victims := _victims_on(filters, pod, node))]
    return min(candidates, key=lambda each: (_priority(each[1][0]), len(each[1])), default=None)


def _victims_on(filters: Filters, pod: Pod, node: Node) -> list[Pod]:
    """Takes all lower pods away, then spares as many as it can (SelectVictimsOnNode)."""
    placed = filters.placed
    others = placed.on_node.get(node.name, {}).values()
    lower = [each for each in others if _priority(each) < _priority(pod)]
    for each in lower:
        placed.forget(each.uid)

    def fits() -> bool:
        return not filters.filter(filters.pre_filter(pod), node)

    victims = []
    if lower and fits():
        for each in sorted(lower, key=_priority, reverse=True):
            placed.assume(each, node.name)
            if not fits():
                placed.forget(each.uid)
                victims.append(each)
    for each in lower:
        placed.assume(each, node.name)
    return victims


def _priority(pod: Pod) -> int:
    return pod.spec.placement.priority
