"""Where a pod may run: selectors, affinity, taints and tolerations."""

from collections.abc import Mapping
from typing import NamedTuple

from attrs import frozen

from volsim_models.core.protocol import SECOND

NODE_NAME = "metadata.name"  # the key under which a node's name is matched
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

    selector: Selector
    topology_key: str


@frozen
class Placement:
    node_terms: NodeTerms = ()
    tolerations: tuple[Toleration, ...] = ()
    affinity: tuple[PodTerm, ...] = ()
    anti_affinity: tuple[PodTerm, ...] = ()

    def toleration_of(self, taint: Taint) -> Toleration | None:
        """Finds the toleration of a taint. Admission adds five minutes on an unreachable node."""
        default = Toleration(UNREACHABLE, "NoExecute", None, DEFAULT_TOLERATION)
        return next((each for each in (*self.tolerations, default) if each.tolerates(taint)), None)
