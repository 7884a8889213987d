"""What is known of real provisioners: which a release lacks, and what each makes where."""

from collections.abc import Collection, Sequence
from math import prod

from attrs import evolve

from volsim._scenario.notes import Notes
from volsim._scenario.reading.document import Value
from volsim._scenario.reading.migration import MIGRATIONS
from volsim._scenario.reading.removed_plugins import REMOVALS
from volsim_models.api.objects import ApiObject, PersistentVolume, StorageClass
from volsim_models.api.placement import ZONE, NodeTerms, Requirement
from volsim_models.api.specs import CsiSource, NodeSpec
from volsim_models.backend.exports import SHARE
from volsim_models.core.releases import Release
from volsim_models.csi.drivers.profiles import profile_for
from volsim_models.csi.drivers.provisioning import refusal_of

MOST_TOPOLOGIES = 10_000
_IN_TREE = "kubernetes.io/"
# Each in-tree provisioner, and the first minor release without it. None means that it remains.
_REMOVED_IN: dict[str, int | None] = {
    **dict.fromkeys(("gce-pd", "aws-ebs", "azure-disk", "azure-file", "cinder")),
    **dict.fromkeys(("vsphere-volume", "portworx-volume", "host-path")),
    **{each.plugin: each.first_minor for each in REMOVALS.values()},
    "cephfs": 0,  # it never had a provisioner
    "glusterfs": 26,
}
# Each in-tree provisioner whose CSI driver is not modelled by itself: that driver, and the first
# minor release that hands its work over.
_MIGRATED = {
    **{each.plugin: (each.driver, each.first_minor) for each in MIGRATIONS.values()},
    "portworx-volume": ("pxd.portworx.com", 31),
}


def read_allowed_topologies(given: Value) -> NodeTerms:
    def requirement(item: Value) -> Requirement:
        if not item["values"].texts():
            item.fail("expected at least one value")
        return Requirement(item["key"].text(), "In", item["values"].texts())

    terms = (term["matchLabelExpressions"].items() for term in given.items())
    read = tuple(tuple(map(requirement, term)) for term in terms if term)
    if sum(prod(len(each.values) for each in term) for term in read) > MOST_TOPOLOGIES:
        given.fail(f"these combine to more than {MOST_TOPOLOGIES:,} topologies")
    return read


def with_known_limits(item: ApiObject, release: Release) -> ApiObject:
    """Returns a StorageClass with what its provisioner cannot do, or a volume marked as a share.

    Other objects pass unchanged.
    """
    if isinstance(item, PersistentVolume) and isinstance(source := item.source, CsiSource):
        profile = profile_for(source.driver)
        is_shared = any(mode.endswith("Many") for mode in item.access_modes) and not source.in_tree
        if profile and profile.shares_files and is_shared and SHARE not in source.attributes:
            return evolve(item, source=evolve(source, attributes=(*source.attributes, SHARE)))
    if not isinstance(item, StorageClass):
        return item
    name = item.provisioner
    if name.startswith(_IN_TREE):
        removed_in = _REMOVED_IN.get(name.removeprefix(_IN_TREE), 0)
        if removed_in is not None and release.minor >= removed_in:
            return evolve(item, provisioner="", absent_plugin=name)
        driver, first = _MIGRATED.get(name.removeprefix(_IN_TREE), (name, 0))
        if release.minor >= first:
            name = driver
    return evolve(
        item, provisioner=name, refused_modes=item.refused_modes or refusal_of(name).modes
    )


def with_nodes_topology(
    item: ApiObject, nodes: Sequence[NodeSpec], are_within: bool, notes: Notes
) -> ApiObject:
    """Fits a class's `allowedTopologies` to the nodes. Other objects pass unchanged.

    A driver labels each node with a zone key of its own, which a Scenario's nodes may lack.
    Assumed nodes `are_within` the topologies, unless some pod needs a node outside them.
    """
    if not isinstance(item, StorageClass) or not item.allowed_topologies:
        return item
    if are_within:
        notes.assume(f"that the nodes are within the allowedTopologies of storageclass/{item.name}")
        return evolve(item, allowed_topologies=())
    known = {key for node in nodes for key in node.labels or ()}
    terms = item.allowed_topologies
    if ZONE not in known:
        return item
    for key in (each.key for term in terms for each in term if _is_own_zone_key(each.key, known)):
        notes.assume(f"that each node's {key} is its {ZONE}")
    return evolve(item, allowed_topologies=with_usual_zone_key(terms, known))


def with_usual_zone_key(terms: NodeTerms, known: Collection[str]) -> NodeTerms:
    """Puts Kubernetes' label for a driver's own zone key, unless that key is a `known` one."""

    def fitted(each: Requirement) -> Requirement:
        return each._replace(key=ZONE) if _is_own_zone_key(each.key, known) else each

    return tuple(tuple(map(fitted, term)) for term in terms)


def _is_own_zone_key(key: str, known: Collection[str]) -> bool:
    return key.endswith("/zone") and key != ZONE and key not in known
