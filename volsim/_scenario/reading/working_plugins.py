"""Takes a node plugin to run where a dump shows it, though its DaemonSet has no pod there."""

from collections.abc import Sequence

from attrs import evolve

from volsim._scenario.notes import Notes, some_of
from volsim_models.api.objects import ApiObject, DaemonSet, Node, Pod
from volsim_models.api.placement import matches_node
from volsim_models.api.specs import DriverSpec, NodeSpec
from volsim_models.controllers.workloads.daemon_sets import taint_against


def as_seen_working(
    driver: DriverSpec,
    objects: Sequence[ApiObject],
    nodes: Sequence[NodeSpec],
    notes: Notes,
) -> DriverSpec:
    """Returns the driver as built into those of `nodes`, which have it, that get no plugin pod."""
    if not (driver.daemon_sets and nodes):
        return driver
    sets = [e for e in objects if isinstance(e, DaemonSet) and e.key in driver.daemon_sets]
    keys = {(each.namespace, name) for each in sets for name in each.dumped_pods}
    served = {each.node for each in objects if isinstance(each, Pod) and each.key in keys}
    names = " and ".join(f"daemonset/{each.name}" for each in sets)
    bare = [n.name for n in nodes if n.name not in served and not any(_runs_on(s, n) for s in sets)]
    if bare:
        notes.assume(
            f"that {driver.name} runs on {some_of(bare)} without {names}, "
            "as the dump shows it there"
        )
    return evolve(driver, built_into=tuple(bare))


def _runs_on(item: DaemonSet, node: NodeSpec) -> bool:
    is_selected = matches_node(item.template.placement.node_terms, node.name, node.labels)
    return is_selected and not taint_against(item, Node(name=node.name, taints=node.taints))
