"""Where other pods are, as it bears on one pod: InterPodAffinity and PodTopologySpread."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from math import log
from typing import NamedTuple

from volsim_models.api.client import Informer
from volsim_models.api.objects import Node, Pod
from volsim_models.api.placement import HOSTNAME, ZONE, PodTerm, SpreadConstraint, matches_node
from volsim_models.controllers.scheduler.placed import Placed, PodsByNode
from volsim_models.core.causes.base import Cause
from volsim_models.core.causes.scheduling import (
    NoPodMeetsAllTerms,
    PodAffinityUnmet,
    PodAntiAffinity,
    SpreadUnmet,
    TopologyKeyMissing,
)

Objection = tuple[str, Cause]  # upstream's reason, and what lies behind it
# The weights of upstream's scoring plugins.
_TAINT_WEIGHT, _NODE_AFFINITY_WEIGHT, _POD_AFFINITY_WEIGHT, _SPREAD_WEIGHT = 3, 2, 2, 2
_FULL_SCORE = 100
_DEFAULT_HOST_SKEW, _DEFAULT_ZONE_SKEW = 3, 5
_Spread = tuple[str, int, Counter[str]]  # a topology key, its maxSkew, and the pods by domain


class _Plugin(NamedTuple):
    weight: int
    scale: Callable[[int, int, int], int]  # a node's score, from its points, the least and the most
    points: dict[str, int]  # by node; one that has none scores nothing

    def tells_apart(self, nodes: list[Node]) -> bool:
        return len(set(self.points.values())) > 1 or 0 < len(self.points) < len(nodes)


class Topology:
    """It is worked out once for each attempt to place the pod, as upstream's PreFilter does.

    A node whose labels are not known stands for any number of nodes, and so passes each filter.
    """

    def __init__(self, pod: Pod, placed: Placed, nodes: Informer[Node]) -> None:
        self._pod, self._placed, self._nodes = pod, placed, nodes
        self._identity, placement = pod.identity, pod.spec.placement
        near = placement.affinity  # a pod counts only if all of these select it
        self._attracting = [(term, self._selected(term, *near)) for term in near]
        self._is_first_of_its_kind = all(
            not domains and term.selects(self._identity, self._identity)
            for term, domains in self._attracting
        )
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
        text = "node(s) didn't match pod affinity rules"
        unmet = NoPodMeetsAllTerms if len(self._attracting) > 1 else PodAffinityUnmet
        for term, domains in self._attracting:
            if (domain := node.labels.get(term.topology_key)) is None:
                yield text, TopologyKeyMissing(node.name, term.topology_key)
            elif not (self._is_first_of_its_kind or domain in domains):
                yield text, unmet(node.name)
        for terms, text in (
            (self._avoided, "node(s) didn't match pod anti-affinity rules"),
            (self._repelling, "node(s) didn't satisfy existing pods anti-affinity rules"),
        ):
            for term, domains in terms:
                if others := domains.get(node.labels.get(term.topology_key, "")):
                    yield text, PodAntiAffinity(node.name, next(iter(others[0])))

    def scores(
        self, nodes: list[Node], is_replica: bool, fits: Callable[[Node], bool]
    ) -> Counter[str]:
        """Returns how much the pod's preferences favour each node, by the node's name.

        Where plugins compete, each one's points are scaled among the nodes that fit.
        """
        plugins = [each for each in self._plugins(nodes, is_replica) if each.tells_apart(nodes)]
        total, by_name = Counter[str](), {node.name: node for node in nodes if plugins}
        for weight, scale, points in plugins:
            rising = sorted(points, key=points.__getitem__)
            low, high = (
                next((points[n] for n in names if len(plugins) == 1 or fits(by_name[n])), 0)
                for names in (rising, reversed(rising))
            )
            for name, each in points.items():
                total[name] += weight * scale(each, low, high)
        return total

    def _plugins(self, nodes: list[Node], is_replica: bool) -> Iterator[_Plugin]:
        placement = self._pod.spec.placement
        if any(node.taints for node in nodes):
            points = {node.name: self._untolerated(node, ("PreferNoSchedule",)) for node in nodes}
            yield _Plugin(_TAINT_WEIGHT, _below_the_most, points)
        if placement.preferred_nodes:
            points = {node.name: self._node_affinity_score(node) for node in nodes}
            yield _Plugin(_NODE_AFFINITY_WEIGHT, _share_of_the_most, points)
        if weights := self._affinity_weights():
            points = {node.name: _sum_of_domains(node, weights) for node in nodes}
            yield _Plugin(_POD_AFFINITY_WEIGHT, _within_the_range, points)
        if soft := [
            (each.term.topology_key, each.max_skew, counts)
            for each, counts in self._spread
            if not each.is_required
        ]:
            keys = self._spread_keys(is_required=False)
            keyed = [node for node in nodes if node.labels is None or keys <= node.labels.keys()]
            yield _Plugin(_SPREAD_WEIGHT, _above_the_least, _crowding(keyed, soft))
        elif is_replica and not placement.spread:
            points = _crowding(nodes, self._default_spread(nodes))
            yield _Plugin(_SPREAD_WEIGHT, _above_the_least, points)

    def _affinity_weights(self) -> dict[str, Counter[str]]:
        """Sums the pod's own preferences and those of placed pods, by topology key and domain."""
        own = self._pod.spec.placement.preferred_pods
        found = [(term, weight, self._selected(term)) for weight, term in own]
        found += [
            (term, weight, self._by_domain(term, [pods]))
            for term, weight, pods in self._placed.preferring(self._identity)
        ]
        weights = defaultdict[str, Counter[str]](Counter)
        for term, weight, domains in found:
            for domain, groups in domains.items():
                weights[term.topology_key][domain] += weight * sum(map(len, groups))
        return weights

    def _default_spread(self, nodes: list[Node]) -> list[_Spread]:
        """buildDefaultConstraints: the owner's pods should keep apart, by node and by zone."""
        terms, on_node = self._pod.spec.placement.node_terms, self._placed.of_owner[self._pod.owner]
        hosts, zones = Counter[str](), Counter[str]()
        for node in nodes:
            count = on_node.get(node.name)
            if count and node.labels and matches_node(terms, node.name, node.labels):
                hosts[node.labels.get(HOSTNAME, "")] += count
                zones[node.labels.get(ZONE, "")] += count
        return [(HOSTNAME, _DEFAULT_HOST_SKEW, hosts), (ZONE, _DEFAULT_ZONE_SKEW, zones)]

    def _node_affinity_score(self, node: Node) -> int:
        preferred = self._pod.spec.placement.preferred_nodes
        return sum(w for w, term in preferred if matches_node((term,), node.name, node.labels))

    def _untolerated(self, node: Node, effects: tuple[str, ...]) -> int:
        tolerates = self._pod.spec.placement.toleration_of
        return sum(each.effect in effects and not tolerates(each) for each in node.taints)

    def _selected(self, term: PodTerm, *also: PodTerm) -> dict[str, list[dict[str, Pod]]]:
        return self._by_domain(term, self._placed.selected_by(term, self._identity, *also))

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

    def _spread_keys(self, is_required: bool) -> set[str]:
        """Returns the labels that a node must all have to count for constraints of that kind."""
        spread = self._pod.spec.placement.spread
        return {each.term.topology_key for each in spread if each.is_required == is_required}

    def _spread_counts(self, constraint: SpreadConstraint) -> Counter[str]:
        """Counts the selected pods that are not terminating, in each domain that would do."""
        groups = list(self._placed.selected_by(constraint.term, self._identity))
        going = list(
            self._placed.selected_by(constraint.term, self._identity, only_terminating=True)
        )
        terms, key = self._pod.spec.placement.node_terms, constraint.term.topology_key
        counts, keys = Counter[str](), self._spread_keys(constraint.is_required)
        for node in self._nodes.all():
            if not node.labels or not keys <= node.labels.keys():
                continue
            if constraint.honours_affinity and not matches_node(terms, node.name, node.labels):
                continue
            if constraint.honours_taints and self._untolerated(node, ("NoSchedule", "NoExecute")):
                continue
            counts[node.labels[key]] += sum(len(group.get(node.name, ())) for group in groups)
            counts[node.labels[key]] -= sum(len(group.get(node.name, ())) for group in going)
        return counts


def _sum_of_domains(node: Node, weights: dict[str, Counter[str]]) -> int:
    labels = node.labels or {}
    return sum(by_domain[labels.get(key, "")] for key, by_domain in weights.items())


def _crowding(nodes: list[Node], constraints: list[_Spread]) -> dict[str, int]:
    """Gives PodTopologySpread's points. A pod weighs more where there are more domains."""
    points = dict.fromkeys((node.name for node in nodes), 0.0)
    for key, max_skew, counts in constraints:
        domains = {n.name: n.labels[key] for n in nodes if n.labels and key in n.labels}
        weight = log(len(set(domains.values())) + 2)
        for name, domain in domains.items():
            points[name] += counts.get(domain, 0) * weight + max_skew - 1
    return {name: round(each) for name, each in points.items()}


def _share_of_the_most(points: int, least: int, most: int) -> int:
    return _FULL_SCORE * points // most if most else 0


def _below_the_most(points: int, least: int, most: int) -> int:
    return _FULL_SCORE - _share_of_the_most(points, least, most)


def _above_the_least(points: int, least: int, most: int) -> int:
    return _FULL_SCORE * (most + least - points) // most if most else _FULL_SCORE


def _within_the_range(points: int, least: int, most: int) -> int:
    return _share_of_the_most(points - least, 0, most - least)
