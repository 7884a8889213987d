"""Where other pods are, as it bears on one pod: InterPodAffinity and PodTopologySpread."""

from collections import Counter
from collections.abc import Iterable, Iterator

from volsim_models.api.client import Informer
from volsim_models.api.objects import Node, Pod
from volsim_models.api.placement import PodTerm, SpreadConstraint, matches_node
from volsim_models.controllers.scheduler.placed import Placed, PodsByNode
from volsim_models.core.causes.base import Cause
from volsim_models.core.causes.scheduling import PodAffinityUnmet, PodAntiAffinity, SpreadUnmet

Objection = tuple[str, Cause]  # upstream's reason, and what lies behind it
# The weights of upstream's scoring plugins.
_TAINT_WEIGHT, _NODE_AFFINITY_WEIGHT, _POD_AFFINITY_WEIGHT, _SPREAD_WEIGHT = 3, 2, 2, 2


class Topology:
    """It is worked out once for each attempt to place the pod, as upstream's PreFilter does.

    A node whose labels are not known stands for any number of nodes, and so passes each filter.
    """

    def __init__(self, pod: Pod, placed: Placed, nodes: Informer[Node]) -> None:
        self._pod, self._placed, self._nodes = pod, placed, nodes
        self._identity, placement = pod.identity, pod.spec.placement
        self._attracting = [(term, self._selected(term)) for term in placement.affinity]
        self._avoided = [(term, self._selected(term)) for term in placement.anti_affinity]
        self._repelling = [
            (term, self._by_domain(term, [pods])) for term, pods in placed.repelling(self._identity)
        ]
        self._spread = [(each, self._spread_counts(each)) for each in placement.spread]
        self._fewest = [
            min(counts.values()) if len(counts) >= each.min_domains else 0
            for each, counts in self._spread
        ]

    def spread_objections(self, node: Node) -> Iterator[Objection]:
        if node.labels is None:
            return
        for (constraint, counts), fewest in zip(self._spread, self._fewest, strict=True):
            if not constraint.is_required:
                continue
            key = constraint.term.topology_key
            text = "node(s) didn't match pod topology spread constraints"
            itself = constraint.term.selects(self._identity, self._identity)
            if key not in node.labels:
                yield f"{text} (missing required label)", SpreadUnmet(node.name, key)
            elif counts[node.labels[key]] + itself - fewest > constraint.max_skew:
                yield text, SpreadUnmet(node.name, key)

    def affinity_objections(self, node: Node) -> Iterator[Objection]:
        if node.labels is None:
            return
        for term, domains in self._attracting:
            is_first_of_its_kind = not domains and term.selects(self._identity, self._identity)
            if not (is_first_of_its_kind or node.labels.get(term.topology_key) in domains):
                yield "node(s) didn't match pod affinity rules", PodAffinityUnmet(node.name)
        for terms, text in (
            (self._avoided, "node(s) didn't match pod anti-affinity rules"),
            (self._repelling, "node(s) didn't satisfy existing pods anti-affinity rules"),
        ):
            for term, domains in terms:
                if others := domains.get(node.labels.get(term.topology_key, "")):
                    yield text, PodAntiAffinity(node.name, next(iter(others[0])))

    def scores(self, nodes: list[Node]) -> Counter[str]:
        """Returns how much the pod's preferences favour each node, by the node's name."""
        placement, total = self._pod.spec.placement, Counter[str]()

        def add(weight: int, raw: list[int]) -> None:
            low, high = min(raw), max(raw)
            for node, score in zip(nodes, raw, strict=True) if low < high else ():
                total[node.name] += weight * 100 * (score - low) // (high - low)

        if any(node.taints for node in nodes):
            add(_TAINT_WEIGHT, [-self._untolerated(node, ("PreferNoSchedule",)) for node in nodes])
        if placement.preferred_nodes:
            add(_NODE_AFFINITY_WEIGHT, list(map(self._node_affinity_score, nodes)))
        if placement.preferred_pods:
            weighted = [
                (term.topology_key, _counted(self._selected(term)), weight)
                for weight, term in placement.preferred_pods
            ]
            add(_POD_AFFINITY_WEIGHT, [_weighted_sum(node, weighted) for node in nodes])
        soft = [
            (c.term.topology_key, counts, -1) for c, counts in self._spread if not c.is_required
        ]
        if soft:
            add(_SPREAD_WEIGHT, [_weighted_sum(node, soft) for node in nodes])
        return total

    def _node_affinity_score(self, node: Node) -> int:
        preferred = self._pod.spec.placement.preferred_nodes
        return sum(w for w, term in preferred if matches_node((term,), node.name, node.labels))

    def _untolerated(self, node: Node, effects: tuple[str, ...]) -> int:
        tolerates = self._pod.spec.placement.toleration_of
        return sum(each.effect in effects and not tolerates(each) for each in node.taints)

    def _selected(self, term: PodTerm) -> dict[str, list[dict[str, Pod]]]:
        return self._by_domain(term, self._placed.selected_by(term, self._identity))

    def _by_domain(
        self, term: PodTerm, groups: Iterable[PodsByNode]
    ) -> dict[str, list[dict[str, Pod]]]:
        domains: dict[str, list[dict[str, Pod]]] = {}
        for group in groups:
            for name, pods in group.items():
                node = self._nodes.find(("", name))
                if node and node.labels and (domain := node.labels.get(term.topology_key)):
                    domains.setdefault(domain, []).append(pods)
        return domains

    def _spread_counts(self, constraint: SpreadConstraint) -> Counter[str]:
        """Counts the selected pods that are not terminating, in each domain that would do."""
        groups = list(self._placed.selected_by(constraint.term, self._identity))
        going = list(
            self._placed.selected_by(constraint.term, self._identity, only_terminating=True)
        )
        terms, key = self._pod.spec.placement.node_terms, constraint.term.topology_key
        counts = Counter[str]()
        for node in self._nodes.all():
            if not node.labels or key not in node.labels:
                continue
            if constraint.honours_affinity and not matches_node(terms, node.name, node.labels):
                continue
            if constraint.honours_taints and self._untolerated(node, ("NoSchedule", "NoExecute")):
                continue
            counts[node.labels[key]] += sum(len(group.get(node.name, ())) for group in groups)
            counts[node.labels[key]] -= sum(len(group.get(node.name, ())) for group in going)
        return counts


def _counted(domains: dict[str, list[dict[str, Pod]]]) -> Counter[str]:
    return Counter({domain: sum(map(len, pods)) for domain, pods in domains.items()})


def _weighted_sum(node: Node, weighted: list[tuple[str, Counter[str], int]]) -> int:
    labels = node.labels or {}
    return sum(weight * counts[labels.get(key, "")] for key, counts, weight in weighted)
