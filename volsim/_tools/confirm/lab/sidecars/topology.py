"""Where a new volume may lie: external-provisioner's GenerateAccessibilityRequirements."""

from itertools import product

from volsim._json import Json
from volsim._tools.confirm.lab import api
from volsim._tools.confirm.lab.csi import csi_pb2 as csi
from volsim._tools.confirm.lab.sidecars.machinery import SyncError
from volsim_models.csi.sidecars.topology import spread

Term = tuple[tuple[str, str], ...]  # labels and their values, sorted


class NodeGoneError(SyncError):
    """The node that the scheduler selected has no CSINode any more."""


def requirement(
    driver: str, claim: str, allowed: list[Json], selected: str
) -> csi.TopologyRequirement | None:
    """Returns the requisite and the preferred topologies, without --strict-topology."""
    keys = {each["metadata"]["name"]: _keys(each, driver) for each in api.items(api.CSI_NODES)}
    labels = {each["metadata"]["name"]: each["metadata"]["labels"] for each in api.items(api.NODES)}
    if selected and selected not in keys:
        reason = f'csinode.storage.k8s.io "{selected}" not found'
        raise NodeGoneError(f"failed to get selected CSINode {selected}: {reason}")
    if selected and not keys[selected]:
        raise _error(f"no topology key found for node {selected}")
    wanted = keys[selected] if selected else next(filter(None, keys.values()), [])
    of_nodes = {
        node: tuple(sorted((key, has[key]) for key in wanted))
        for node, has in labels.items()
        if wanted and has.keys() >= set(wanted)
    }
    terms = sorted(
        set(_flattened(allowed) or of_nodes.values()), key=lambda each: (len(each), each)
    )
    if not terms:
        raise _error("no available topology found")
    if not selected:
        first = spread(claim) % len(terms)
    elif fitting := [each for each in terms if set(each) <= set(of_nodes.get(selected, ()))]:
        first = terms.index(fitting[0])
    else:
        own, requisite = _go_text(of_nodes.get(selected, ())), " ".join(map(_go_text, terms))
        where = f'topology {own} from selected node "{selected}"'
        raise _error(f"{where} is not in requisite: [{requisite}]")
    topologies = [csi.Topology(segments=dict(each)) for each in terms]
    preferred = topologies[first:] + topologies[:first]
    return csi.TopologyRequirement(requisite=topologies, preferred=preferred)


def node_affinity(volume: csi.Volume) -> Json | None:
    terms = [
        {
            "matchExpressions": [
                {"key": key, "operator": "In", "values": [value]} for key, value in s
            ]
        }
        for s in (sorted(each.segments.items()) for each in volume.accessible_topology)
        if s
    ]
    return {"required": {"nodeSelectorTerms": terms}} if terms else None


def _keys(registered: Json, driver: str) -> list[str]:
    entries = (each for each in registered["spec"]["drivers"] or () if each["name"] == driver)
    return next((each["topologyKeys"] or [] for each in entries), [])


def _flattened(allowed: list[Json]) -> list[Term]:
    """Returns one term for each combination of the values that `allowedTopologies` lists."""
    terms = []
    for expressions in (each["matchLabelExpressions"] for each in allowed):
        choices = ([(each["key"], value) for value in each["values"]] for each in expressions)
        terms += [tuple(sorted(combination)) for combination in product(*choices)]
    return terms


def _go_text(term: Term) -> str:
    return "[" + " ".join(f"{{{key} {value}}}" for key, value in term) + "]"


def _error(text: str) -> SyncError:
    return SyncError(f"error generating accessibility requirements: {text}")
