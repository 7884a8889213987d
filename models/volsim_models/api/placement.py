"""Where a pod may run: selectors, affinity, taints and tolerations."""

from collections.abc import Mapping
from typing import NamedTuple

from attrs import frozen

from volsim_models.core.protocol import SECOND

NODE_NAME = "metadata.name"  # the key under which a node's name is matched
HOSTNAME = "kubernetes.io/hostname"
NAMESPACE_NAME = "kubernetes.io/metadata.name"  # the label that every namespace has
NOT_READY = "node.kubernetes.io/not-ready"
ZONE = "topology.kubernetes.io/zone"
UNREACHABLE = "node.kubernetes.io/unreachable"
UNSCHEDULABLE = "node.kubernetes.io/unschedulable"
OUT_OF_SERVICE = "node.kubernetes.io/out-of-service"
DEFAULT_TOLERATION = 300 * SECOND
OPERATORS = ("In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt")
EFFECTS = ("NoSchedule", "PreferNoSchedule", "NoExecute")


class Requirement(NamedTuple):
    key: str
    operator: str
    values: tuple[str, ...] = ()

    def is_met_by(self, labels: Mapping[str, str]) -> bool:
        value = labels.get(self.key)
        if self.operator in ("In", "NotIn"):
            return (value in self.values) == (self.operator == "In")
        if self.operator in ("Exists", "DoesNotExist"):
            return (value is not None) == (self.operator == "Exists")
        try:
            excess = int(value or "") - int(self.values[0])
        except (ValueError, IndexError):
            return False
        return excess > 0 if self.operator == "Gt" else excess < 0


Selector = tuple[Requirement, ...]  # all must be met
NodeTerms = tuple[Selector, ...]  # one must match, if there are any


def matches(selector: Selector, labels: Mapping[str, str]) -> bool:
    return all(requirement.is_met_by(labels) for requirement in selector)


def matches_node(terms: NodeTerms, name: str, labels: dict[str, str] | None) -> bool:
    """Says whether the node meets a term. One with unknown labels meets any need for labels."""
    if not terms:
        return True
    if labels is None:
        terms = tuple(tuple(each for each in term if each.key == NODE_NAME) for term in terms)
    known = (labels or {}) | {NODE_NAME: name}
    return any(matches(term, known) for term in terms)


class Taint(NamedTuple):
    key: str
    effect: str
    value: str = ""


class Toleration(NamedTuple):
    key: str = ""  # empty for every key
    effect: str = ""  # empty for every effect
    value: str | None = None  # None for every value
    duration: int | None = None  # None for ever

    def tolerates(self, taint: Taint) -> bool:
        return (
            self.key in ("", taint.key)
            and self.effect in ("", taint.effect)
            and self.value in (None, taint.value)
        )


class PodTerm(NamedTuple):
    """The pods that a pod must, or must not, share a domain with."""

    selector: Selector | None  # None selects no pod
    topology_key: str
    namespaces: tuple[str, ...] = ()  # with no namespace selector either, the pod's own
    namespace_selector: Selector | None = None
    same_revision: bool | None = None  # whether they must be, or must not be, of its revision

    def covers(self, own_namespace: str, namespace: str) -> bool:
        if self.namespace_selector is None:
            return namespace in (self.namespaces or (own_namespace,))
        by_label = matches(self.namespace_selector, {NAMESPACE_NAME: namespace})
        return by_label or namespace in self.namespaces

    def selects(self, own: "Identity", other: "Identity") -> bool:
        """Says whether this term of one pod selects another."""
        return (
            self.selector is not None
            and self.covers(own.namespace, other.namespace)
            and self.same_revision in (None, own.revision == other.revision)
            and matches(self.selector, dict(other.labels))
        )


class Identity(NamedTuple):
    """All of a pod that a term can select it by."""

    namespace: str
    labels: tuple[tuple[str, str], ...]
    revision: str


class SpreadConstraint(NamedTuple):
    term: PodTerm
    max_skew: int
    is_required: bool
    min_domains: int = 1
    honours_affinity: bool = True  # whether only the nodes that the pod's affinity allows count
    honours_taints: bool = False


class HostPort(NamedTuple):
    port: int
    protocol: str
    address: str  # empty for all of the node's

    def conflicts_with(self, other: "HostPort") -> bool:
        overlap = not self.address or not other.address or self.address == other.address
        return overlap and (self.port, self.protocol) == (other.port, other.protocol)


@frozen
class Placement:
    node_terms: NodeTerms = ()
    tolerations: tuple[Toleration, ...] = ()
    affinity: tuple[PodTerm, ...] = ()
    anti_affinity: tuple[PodTerm, ...] = ()
    preferred_nodes: tuple[tuple[int, Selector], ...] = ()  # each with its weight
    preferred_pods: tuple[tuple[int, PodTerm], ...] = ()  # anti-affinity has a negative weight
    spread: tuple[SpreadConstraint, ...] = ()
    host_ports: tuple[HostPort, ...] = ()
    sidecar_ports: tuple[HostPort, ...] = ()  # also in `host_ports`, if the release counts them
    requests: tuple[tuple[str, float], ...] = ()  # of the whole pod, by resource
    priority_class: str = ""
    priority: int = 0
    preempts: bool = True
    assumed_nodes: tuple[str, ...] = ()  # those that were assumed for this pod, which it prefers

    def port_shared_with(self, other: "Placement") -> int | None:
        """Finds a host port that two pods with these placements cannot both have on one node."""
        taken = (
            mine for mine in self.host_ports if any(map(mine.conflicts_with, other.host_ports))
        )
        return next((each.port for each in taken), None)

    def toleration_of(self, taint: Taint) -> Toleration | None:
        """Finds the toleration of a taint. Admission adds five minutes on an unreachable node."""
        default = Toleration(UNREACHABLE, "NoExecute", None, DEFAULT_TOLERATION)
        return next((each for each in (*self.tolerations, default) if each.tolerates(taint)), None)
