"""Takes a node plugin to work where a dump shows it working, whatever its DaemonSet suggests."""

from collections.abc import Collection, Sequence

from attrs import evolve

from volsim._scenario.notes import Notes, some_of
from volsim_models.api.objects import ApiObject, DaemonSet, Node, Pod
from volsim_models.api.placement import matches_node
from volsim_models.api.specs import DriverSpec, NodeSpec
from volsim_models.controllers.workloads.daemon_sets import taint_against
from volsim_models.csi import plugin_pods


def as_seen_working(
    driver: DriverSpec,
    objects: Sequence[ApiObject],
    nodes: Sequence[NodeSpec],
    serving: Collection[str],
    notes: Notes,
) -> DriverSpec:
    """The dump shows the driver on `nodes`, and Running pods with its volumes on `serving`."""
    if not (driver.daemon_sets and nodes):
        return driver
    sets = [e for e in objects if isinstance(e, DaemonSet) and e.key in driver.daemon_sets]
    keys = {(each.namespace, name) for each in sets for name in each.dumped_pods}
    pods = {each.node: each for each in objects if isinstance(each, Pod) and each.key in keys}
    names = " and ".join(f"daemonset/{each.name}" for each in sets)
    bare = [n.name for n in nodes if n.name not in pods and not any(_runs_on(s, n) for s in sets)]
    if bare:
        notes.assume(
            f"that {driver.name} runs on {some_of(bare)} without {names}, "
            "as the dump shows it there"
        )
    working = (each for each in nodes if each.name in serving and each.name in pods)
    mounts_on_node = any(_seems_confined(pods[each.name], each, driver) for each in working)
    if mounts_on_node:
        notes.assume(
            f"that the mounts of {driver.name} reach the node, as its volumes' pods are Running, "
            f"though {names} does not share the kubelet's folders both ways"
        )
    return evolve(driver, built_into=tuple(bare), mounts_on_node=mounts_on_node)


def _runs_on(item: DaemonSet, node: NodeSpec) -> bool:
    is_selected = matches_node(item.template.placement.node_terms, node.name, node.labels)
    return is_selected and not taint_against(item, Node(name=node.name, taints=node.taints))


def _seems_confined(pod: Pod, node: NodeSpec, driver: DriverSpec) -> bool:
    container = plugin_pods.driver_of(pod.spec, node.kubelet_root)
    why = plugin_pods.why_confined(pod.spec, container, node.kubelet_root, driver.stage)
    return pod.dumped_phase == "Running" and why is not None
