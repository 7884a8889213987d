"""Finds the DaemonSets that are the node plugins of the drivers in use."""

import re
from collections.abc import Collection, Iterable, Sequence

from attrs import evolve

from volsim._scenario.notes import Notes
from volsim_models.api.objects import ApiObject, DaemonSet
from volsim_models.api.placement import matches_node
from volsim_models.api.specs import HostPathSource, NodeSpec
from volsim_models.csi import plugin_pods

_COMMON_WORDS = frozenset(("csi", "k8s", "io", "com", "org", "driver", "storage", "sigs", "x"))
_DRIVERS_FOLDER = re.compile(r"/plugins/((?!kubernetes\.io)[\w-]+(?:\.[\w-]+){2,})(?=/|$)")


def telling_word(driver: str) -> str:
    """Returns the first word of a driver's name that not every driver has, such as ebs."""
    return next((each for each in re.split(r"[./]", driver) if each not in _COMMON_WORDS), "")


def find_node_plugins(
    objects: Iterable[ApiObject], drivers: Collection[str]
) -> dict[str, list[DaemonSet]]:
    """Returns by driver the DaemonSets that mount plugins_registry and name it."""
    found: dict[str, list[DaemonSet]] = {}
    for item in objects:
        if isinstance(item, DaemonSet) and len(named := _drivers_named(item, drivers)) == 1:
            found.setdefault(named[0], []).append(item)
    return found


def _drivers_named(item: DaemonSet, drivers: Collection[str]) -> list[str]:
    """Goes by its paths, and by how its name's words begin only if those name no driver."""
    if not plugin_pods.registrar_of(spec := item.template):
        return []
    paths = [each.path for each in spec.volumes.values() if isinstance(each, HostPathSource)]
    paths += [each.registration_path for each in spec.containers]
    parts = {part for path in paths for part in path.split("/")}
    if (named := [each for each in drivers if each in parts]) or any(
        map(_DRIVERS_FOLDER.search, paths)
    ):
        return named
    words = f"-{item.name.replace('.', '-')}"
    return [each for each in drivers if (word := telling_word(each)) and f"-{word}" in words]


def root_of(item: DaemonSet) -> str:
    """Returns the kubelet root for which a node plugin was written."""
    registrar = plugin_pods.registrar_of(item.template)
    assert registrar
    return registrar[1].removesuffix(plugin_pods.REGISTRY)


def can_stage(item: DaemonSet) -> bool:
    spec, root = item.template, root_of(item)
    driver = plugin_pods.driver_of(spec, root)
    whys = (plugin_pods.why_confined(spec, driver, root, stages) for stages in (False, True))
    return len({why is None for why in whys}) == 1


def suit_nodes(
    plugins: dict[str, list[DaemonSet]],
    nodes: Sequence[NodeSpec],
    stated: Collection[str],
    are_assumed: bool,
    notes: Notes,
) -> tuple[dict[str, list[DaemonSet]], list[NodeSpec]]:
    """Gives the plugins' kubelet root to each node whose own is not `stated`.

    Returns the plugins that are to run as pods, and the nodes. Where only a guess about the nodes
    would keep a plugin from one, it runs there without its pod.
    """
    roots = [root_of(each) for sets in plugins.values() for each in sets]
    roots = [each for each in roots if re.fullmatch(r"(/[\w.-]+)+", each)]
    if not roots:
        return {}, list(nodes)
    root = max(roots, key=roots.count)
    suited = [each if each.name in stated else evolve(each, kubelet_root=root) for each in nodes]
    if suited != list(nodes):
        notes.assume(f"that the kubelet's root is {root}, as the node plugin has it")

    def suits(node: NodeSpec, sets: list[DaemonSet]) -> bool:
        terms = (each.template.placement.node_terms for each in sets)
        is_selected = not are_assumed or any(matches_node(t, node.name, node.labels) for t in terms)
        return is_selected and (node.name in stated or all(root_of(each) == root for each in sets))

    kept = {name: sets for name, sets in plugins.items() if all(suits(n, sets) for n in suited)}
    for driver, sets in plugins.items():
        names = " and ".join(f"daemonset/{each.name}" for each in sets)
        if driver in kept:
            notes.assume(f"that the node plugin of {driver} is {names}")
        else:
            notes.assume(
                f"that the node plugin of {driver} runs on each node, whatever {names} says"
            )
    return kept, suited
