"""Where a new disk may lie: external-provisioner's GenerateAccessibilityRequirements."""

from itertools import product

from volsim_models.api.objects import Claim, Node, StorageClass
from volsim_models.api.placement import ZONE
from volsim_models.api.server import ApiServer

Segment = dict[str, str]  # the labels that a group of nodes has in common


def preferred_topologies(
    api: ApiServer, claim: Claim, storage_class: StorageClass
) -> tuple[Segment, ...]:
    """Returns the allowed segments, the best first. There are none if no node has a topology.

    A node's topology is its zone, and its labels that `allowedTopologies` names. The best segment
    is that of the selected node, or else one that follows from the claim's name, whatever its pods
    need.
    """
    terms = storage_class.allowed_topologies
    keys = {ZONE, *(each.key for term in terms for each in term)}
    of_nodes = {
        node.name: tuple(sorted((key, node.labels[key]) for key in keys & node.labels.keys()))
        for node in api.all(Node)
        if node.labels and not keys.isdisjoint(node.labels)
    }
    if not of_nodes or (claim.selected_node and claim.selected_node not in of_nodes):
        return ()
    allowed = {
        tuple(sorted(labels))
        for term in terms
        for labels in product(*([(each.key, value) for value in each.values] for each in term))
    }
    segments = sorted(allowed or set(of_nodes.values()), key=lambda each: (len(each), each))
    if not claim.selected_node:
        first = spread(claim.name) % len(segments)
    else:
        own = of_nodes[claim.selected_node]
        first = next((i for i, each in enumerate(segments) if set(each) <= set(own)), -1)
        if first < 0:  # a dump shows the pod there, so the disk is too
            return (dict(own),)
    return tuple(map(dict, segments[first:] + segments[:first]))


def spread(claim: str) -> int:
    """Stands for getPVCNameHashAndIndexOffset, by which a StatefulSet's claims go round zones."""
    stem, dash, ordinal = claim.rpartition("-")
    has_ordinal = bool(dash) and ordinal.isdigit()
    digest = 2166136261  # 32-bit FNV-1
    for byte in (stem.rpartition("-")[2] if has_ordinal else claim).encode():
        digest = (digest * 16777619) % 2**32 ^ byte
    return (digest + (int(ordinal) if has_ordinal else 0)) % 2**32
