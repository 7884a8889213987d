"""Settles which nodes there are."""

import re
from collections.abc import Iterable
from posixpath import normpath

from attrs import evolve

from volsim._scenario.notes import Notes, some_of
from volsim._scenario.reading.document import Value
from volsim._scenario.reading.fields import absolute_path, read_name
from volsim._scenario.reading.placements import read_taint
from volsim._scenario.steps.nodes import MOUNT_HELPERS
from volsim._text import did_you_mean
from volsim_models.api.objects import ApiObject, Node, Pod, pod_spec_of
from volsim_models.api.specs import ClaimSource, HostPathSource, NodeSpec, PodSpec
from volsim_models.controllers.workloads.owned_pods import is_active
from volsim_models.core.layout import KUBELET

MOST_NODES = 1_000
PROPAGATIONS = ("shared", "private")
_NOT_ON_DISK = ("bin", "dev", "etc", "lib", "proc", "run", "sbin", "sys", "tmp", "usr")
FIELDS = (
    *("name", "labels", "taints", "rootFilesystem", "missingMountHelpers", "directories"),
    *("suitsAll", "missingPaths", "kubeletRoot", "rootPropagation", "selinux", "hasNfsModule"),
)


def read_nodes(
    given: Value, manifests: list[tuple[Value, ApiObject]], notes: Notes
) -> list[NodeSpec]:
    """Returns the nodes that the Scenario lists, or else those that the manifests name.

    A pod that has ended may outlive its node, and so adds none to those that are given.
    """
    if given and not 0 < len(given.items()) <= MOST_NODES:
        given.fail(f"list between 1 and {MOST_NODES:,} nodes")
    nodes: dict[str, NodeSpec] = {}
    for item in given.items():
        node = _read_node(item)
        if nodes.setdefault(node.name, node) is not node:
            item.fail(f'the node "{node.name}" is listed twice')
    dumped = {item.name for _, item in manifests if isinstance(item, Node)}
    for document, manifest in manifests:
        if (given or dumped) and isinstance(manifest, Pod) and not is_active(manifest):
            continue
        spec = pod_spec_of(manifest)
        name = manifest.name if isinstance(manifest, Node) else spec.node_name if spec else ""
        if name and name not in nodes:
            if given:
                document.fail(f'the Scenario has no node "{name}"{did_you_mean(name, nodes)}')
            nodes[name] = NodeSpec(name)
        if isinstance(manifest, Node):
            nodes[name] = _with_manifest(nodes[name], manifest)
    if dumped and not given and (others := [name for name in nodes if name not in dumped]):
        notes.of_nodes = (
            f"that beside the Nodes there is {some_of(others)}, matching every selector"
        )
        notes.assume(notes.of_nodes)
    return list(nodes.values())


def with_host_paths(
    nodes: list[NodeSpec], given: Value, paths: Iterable[HostPathSource]
) -> list[NodeSpec]:
    """Gives the paths that the manifests name to each node that is assumed or has `suitsAll`."""
    entries, named = {item["name"].text(): item for item in given.items()}, list(paths)

    def complete(node: NodeSpec) -> NodeSpec:
        entry = entries.get(node.name)
        missing = [absolute_path(each) for each in entry["missingPaths"].items()] if entry else []
        there = [*node.paths, *(named if not entry or entry["suitsAll"].flag() else ())]
        if not missing:
            return evolve(node, paths=tuple(there))
        kept = (p for p in there if not any(f"{p.path}/".startswith(f"{m}/") for m in missing))
        return evolve(node, paths=tuple(kept))

    return list(map(complete, nodes))


def with_stated_root(given: Value) -> list[str]:
    """Names the nodes whose kubelet root is known: those that are listed and do not suit all."""
    stated = (each for each in given.items() if each["kubeletRoot"] or not each["suitsAll"].flag())
    return [each["name"].text() for each in stated]


def with_selinux(
    nodes: list[NodeSpec], objects: Iterable[ApiObject], notes: Notes
) -> list[NodeSpec]:
    """Takes the nodes to enforce SELinux if a pod names a level, unless the Scenario says."""
    specs = filter(None, map(pod_spec_of, objects))
    if any(each.selinux is None for each in nodes) and any(map(_names_a_level, specs)):
        notes.assume(text := "that the nodes enforce SELinux, since a pod names a level")
        notes.of_selinux = text
        return [evolve(node, selinux=node.selinux is not False) for node in nodes]
    return nodes


def _names_a_level(spec: PodSpec) -> bool:
    """Leaves out agents that mount no claim and ask to be unconfined, as they do on any node."""
    for container in spec.all_containers:
        if (options := container.security.selinux) and options.level:
            is_confined = options.type in ("", "container_t") and not container.security.privileged
            sources = (spec.volumes.get(mount.volume) for mount in container.mounts)
            if is_confined or any(isinstance(each, ClaimSource) for each in sources):
                return True
    return False


def describe_assumed(nodes: list[NodeSpec], are_given: bool) -> str:
    """Says what is assumed of the nodes. They `are_given` if the input has Node manifests."""
    if are_given:
        return "that each node has every hostPath"
    names = ", ".join(node.name for node in nodes[:5]) + (", ..." if len(nodes) > 5 else "")
    traits = ["has every hostPath"] if nodes[0].paths else []
    if nodes[0].labels is None:
        traits.append("matches every selector")
    else:
        traits.append("has the labels that its pods ask for")
    if len(nodes) == 1:
        return f"one node, {names}, which {' and '.join(traits)}"
    return f"{len(nodes)} nodes, {names}, each of which {' and '.join(traits)}"


def usual_labels(name: str) -> dict[str, str]:
    return {
        "kubernetes.io/hostname": name,
        "kubernetes.io/os": "linux",
        "kubernetes.io/arch": "amd64",
    }


def _with_manifest(node: NodeSpec, manifest: Node) -> NodeSpec:
    labels = node.labels
    if manifest.labels:
        labels = (labels or usual_labels(node.name)) | manifest.labels
    return evolve(
        node,
        labels=labels,
        taints=(*node.taints, *manifest.taints),
        unschedulable=manifest.unschedulable,
        allocatable=manifest.allocatable,
    )


def _read_node(item: Value) -> NodeSpec:
    name, helpers = read_name(item.only(*FIELDS)["name"]), item["missingMountHelpers"].items()
    return NodeSpec(
        name,
        None if item["suitsAll"].flag() else usual_labels(name) | item["labels"].text_mapping(),
        item["rootFilesystem"].one_of(("ext4", "overlay"), "filesystem", "ext4"),
        tuple(each.one_of(MOUNT_HELPERS, "helper") for each in helpers),
        tuple(HostPathSource(absolute_path(each)) for each in item["directories"].items()),
        tuple(read_taint(each.only("key", "effect", "value")) for each in item["taints"].items()),
        has_nfs_module=item["hasNfsModule"].flag(),
        kubelet_root=_read_root(item["kubeletRoot"]),
        root_is_shared=item["rootPropagation"].one_of(PROPAGATIONS, "propagation", "") != "private",
        selinux=item["selinux"].flag() if item["selinux"] else None,
    )


def _read_root(given: Value) -> str:
    root = normpath(absolute_path(given)) if given else KUBELET
    if not re.fullmatch(r"(/[\w.-]+)+", root) or root.split("/")[1] in _NOT_ON_DISK:
        given.fail("expected a folder on the node's disk, such as /var/lib/k0s/kubelet")
    return root
