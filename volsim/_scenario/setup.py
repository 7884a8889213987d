"""Reads a scenario's cluster, objects and steps, and assumes what the input lacks."""

from collections.abc import Sequence
from typing import NamedTuple

from attrs import evolve

from volsim._scenario.notes import Notes
from volsim._scenario.reading import mount_settings
from volsim._scenario.reading.assumed_nodes import AssumedNodes
from volsim._scenario.reading.assumptions import Context
from volsim._scenario.reading.contents import AssumedContents
from volsim._scenario.reading.csi_nodes import CsiNodes
from volsim._scenario.reading.document import Value
from volsim._scenario.reading.dormant import Dormant, note_podless
from volsim._scenario.reading.driver_limits import with_waivers
from volsim._scenario.reading.drivers import read_csi_driver, read_drivers
from volsim._scenario.reading.left_out import note_short_lived_claims, note_static_pods
from volsim._scenario.reading.migration import with_migrated_sources
from volsim._scenario.reading.node_plugins import find_node_plugins, suit_nodes
from volsim._scenario.reading.nodes import (
    describe_assumed,
    read_nodes,
    with_host_paths,
    with_selinux,
    with_stated_root,
)
from volsim._scenario.reading.partitions import with_partitions
from volsim._scenario.reading.placements import with_sidecar_ports
from volsim._scenario.reading.priorities import Priorities
from volsim._scenario.reading.provisioners import with_known_limits, with_nodes_topology
from volsim._scenario.reading.removed_plugins import with_stand_ins
from volsim._scenario.reading.sorting import (
    Sorted,
    check_pod_count,
)
from volsim._scenario.reading.successors import note_successors
from volsim._scenario.reading.unmet_needs import (
    note_deletions,
    note_missing_keys,
    note_shared_handles,
)
from volsim._scenario.references import Reference, read_reference
from volsim._scenario.steps.base import Step
from volsim._scenario.steps.control import flattened
from volsim._scenario.steps.kubectl import DrainStep
from volsim._scenario.steps.reach import reach_of
from volsim._scenario.steps.reader import StepReader
from volsim_models.api.objects import ApiObject, Node
from volsim_models.api.specs import ClusterSpec, Contents, NodeSpec
from volsim_models.core.releases import Release


class Setup(NamedTuple):
    """The fields of those names in a Scenario."""

    cluster: ClusterSpec
    objects: tuple[ApiObject, ...]
    patched: tuple[ApiObject, ...]
    deferred: frozenset[Reference]
    steps: tuple[Step, ...] | None


def read_setup(spec: Value, found: Sorted, release: Release, notes: Notes) -> Setup:
    """Reads the nodes, then the steps, which name them, and then completes the objects."""
    manifests = found.manifests
    nodes = read_nodes(spec["nodes"], manifests, notes)
    check_pod_count(manifests, max(1, len(nodes)))
    objects = [with_sidecar_ports(e, release) for _, e in manifests if not isinstance(e, Node)]
    assumed = None
    if not spec["nodes"] and not any(isinstance(item, Node) for _, item in manifests):
        assumed = AssumedNodes(objects, [node.name for node in nodes], notes)
        nodes = assumed.nodes

    missing = {read_reference(item) for item in spec["missing"].items()}
    csi_drivers = [(each, read_csi_driver(each, notes)) for each in found.csi_drivers]
    named = [*manifests, *csi_drivers]
    reader = StepReader(named, [node.name for node in nodes], missing, release, notes)
    steps = reader.read(spec["steps"]) if spec["steps"] else None
    deferred = reader.read_deferred(spec["deferred"])
    never_created = missing - reader.created
    priorities = Priorities(found.priority_classes, notes)

    def admitted(item: ApiObject) -> ApiObject:
        """Fits an object to the release and to the nodes."""
        item = with_known_limits(priorities.resolved(item), release)
        item = with_migrated_sources(item, objects, release, notes)
        item = with_stand_ins(item, release, spec["featureGates"], notes)
        are_within = assumed is not None and item.name not in assumed.binding_classes
        item = with_nodes_topology(item, nodes, are_within, notes)
        return assumed.adjusted(item) if assumed else item

    given = list(map(admitted, objects))
    merged = [admitted(with_sidecar_ports(e, release)) for e in reader.manifests.merged_objects]
    context = Context(given, merged, never_created, release, nodes, notes)
    stated = dict(map(reader.read_contents, spec["volumes"].items()))
    cluster = _read_cluster(spec, found, context, nodes, stated, notes, assumes_nodes=bool(assumed))
    csi_nodes = CsiNodes(found.csi_nodes, context.objects, cluster.nodes, notes)

    note_missing_keys(manifests, merged, notes)
    note_deletions(manifests, reader.manifests.deleted, notes)
    note_shared_handles(objects, notes)
    _note_mount_settings(found, given, context, cluster, notes)
    mount_settings.note_missing_drivers(never_created, notes)
    _note_what_steps_affect(found, merged, steps or (), notes)
    return Setup(
        cluster=evolve(cluster, drivers=tuple(map(csi_nodes.applied_to, cluster.drivers))),
        objects=(*{item.name: item for _, item in csi_drivers}.values(), *context.objects),
        patched=tuple(context.patched),
        deferred=deferred,
        steps=steps,
    )


def _read_cluster(
    spec: Value,
    found: Sorted,
    context: Context,
    nodes: list[NodeSpec],
    stated: dict[str, Contents],
    notes: Notes,
    *,
    assumes_nodes: bool,
) -> ClusterSpec:
    """Gives the nodes, the drivers and the volumes' contents what the objects need of them."""
    every_object = context.objects + context.patched
    contents = AssumedContents(every_object, context.host_paths(), stated, notes)
    nodes = with_host_paths(nodes, spec["nodes"], contents.host_paths)
    if not spec["nodes"] and (assumes_nodes or contents.host_paths):
        description = describe_assumed(nodes, are_given=not assumes_nodes)
        notes.assumed.insert(0, description)
        if assumes_nodes:
            notes.of_nodes = description
        notes.of_paths = "that a path has the same type on every node, the first that is given"
    plugins = find_node_plugins(context.objects, context.drivers)
    stated_roots = with_stated_root(spec["nodes"])
    plugins, nodes = suit_nodes(plugins, nodes, stated_roots, assumes_nodes, notes)
    nodes = with_selinux(nodes, every_object, notes)
    drivers = read_drivers(spec["drivers"], found.csi_drivers, context.drivers, plugins, notes)
    drivers = with_waivers(drivers, found.manifests, every_object, notes)
    return ClusterSpec(
        nodes=tuple(nodes),
        drivers=tuple(drivers),
        contents=with_partitions(contents.contents, found.manifests, drivers, notes),
        force_detach_on_timeout=not spec["disableForceDetachOnTimeout"].flag(),
    )


def _note_mount_settings(
    found: Sorted, given: list[ApiObject], context: Context, cluster: ClusterSpec, notes: Notes
) -> None:
    mount_settings.note_mount_options(given, notes)
    mount_settings.note_default_fs_types(context.objects, cluster.drivers, notes)
    mount_settings.note_covered_tokens(found.manifests, notes)
    mount_settings.note_propagated_tokens(found.manifests, notes)
    mount_settings.note_local_devices(given, notes)
    mount_settings.note_mounts_in_proc(given, notes)
    mount_settings.note_sub_paths_without_keys(given, notes)


def _note_what_steps_affect(
    found: Sorted, merged: list[ApiObject], steps: Sequence[Step], notes: Notes
) -> None:
    """Settles the notes that depend on which objects the steps act on."""
    _note_disruption_budgets(found.kept, steps, notes)
    reach, members = reach_of(steps), [member for member, _ in found.members]
    note_successors(members, reach, notes)
    note_podless(members, reach, notes)
    note_static_pods(found.manifests, reach, notes)
    note_short_lived_claims(found.manifests, reach, notes)
    Dormant(found.members, merged, reach).withdraw(notes)


def _note_disruption_budgets(documents: list[Value], steps: Sequence[Step], notes: Notes) -> None:
    """Notes each PodDisruptionBudget as not modelled, if there is a drain for it to hold up."""
    if any(isinstance(step, DrainStep) for step in flattened(steps)):
        for each in documents:
            if each.peek("kind") == "PodDisruptionBudget":
                notes.leave_out(f"poddisruptionbudget/{each.peek('metadata', 'name')} in a drain")
