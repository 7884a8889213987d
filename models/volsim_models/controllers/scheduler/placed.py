"""The scheduler's cache of the pods that have a node, indexed for its filters."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from typing import Generic, TypeVar

from volsim_models.api.objects import Key, Pod
from volsim_models.api.placement import Identity, PodTerm

K = TypeVar("K", bound=Hashable)
PodsByNode = dict[str, dict[str, Pod]]  # by node, then by UID
_ANY_NAMESPACE = ""
_REQUIRED_AFFINITY_WEIGHT = 1  # hardPodAffinityWeight


class _Groups(Generic[K]):
    """Pods by namespace, by a key, and by node. It holds no empty group."""

    def __init__(self) -> None:
        self.by_namespace: dict[str, dict[K, PodsByNode]] = {}

    def add(self, namespace: str, key: K, node: str, pod: Pod) -> None:
        groups = self.by_namespace.setdefault(namespace, {})
        groups.setdefault(key, {}).setdefault(node, {})[pod.uid] = pod

    def remove(self, namespace: str, key: K, node: str, pod: Pod) -> None:
        groups = self.by_namespace[namespace]
        del groups[key][node][pod.uid]
        if not groups[key][node]:
            del groups[key][node]
        if not groups[key]:
            del groups[key]


class Placed:
    """The pods that have a node, or have just been given one."""

    def __init__(self) -> None:
        self.on_node: PodsByNode = {}
        self.nodes: dict[str, str] = {}  # by UID
        self.counts: dict[str, int] = defaultdict(int)  # how many are on each node
        # Likewise for each owner, of its pods that are not terminating.
        self.of_owner: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
        self.requested: dict[str, dict[str, float]] = {}  # on each node, by resource
        self.using_claim: dict[Key, dict[str, Pod]] = {}
        self.priorities = Counter[int]()
        self._alike = _Groups[Identity]()
        self._terminating = _Groups[Identity]()
        self._repelling = _Groups[tuple[Identity, PodTerm]]()  # by the namespace that is repelled
        self._preferring = _Groups[tuple[Identity, PodTerm, int]]()  # likewise, with a weight

    def assume(self, pod: Pod, node: str) -> None:
        self.forget(pod.uid)
        self.nodes[pod.uid] = node
        self.on_node.setdefault(node, {})[pod.uid] = pod
        self._count(pod, node, 1)
        for name in pod.spec.claims:
            self.using_claim.setdefault((pod.namespace, name), {})[pod.uid] = pod
        identity = pod.identity
        self._alike.add(pod.namespace, identity, node, pod)
        if pod.deleting:
            self._terminating.add(pod.namespace, identity, node, pod)
        for namespace, term in _repelled_by(pod):
            self._repelling.add(namespace, (identity, term), node, pod)
        for term, weight in _preferences_of(pod):
            self._preferring.add(_scope(pod, term), (identity, term, weight), node, pod)

    def forget(self, uid: str) -> str:
        """Returns the node that it had, if any."""
        if node := self.nodes.pop(uid, ""):
            pod = self.on_node[node].pop(uid)
            self._count(pod, node, -1)
            for name in pod.spec.claims:
                self.using_claim[pod.namespace, name].pop(uid, None)
            identity = pod.identity
            self._alike.remove(pod.namespace, identity, node, pod)
            if pod.deleting:
                self._terminating.remove(pod.namespace, identity, node, pod)
            for namespace, term in _repelled_by(pod):
                self._repelling.remove(namespace, (identity, term), node, pod)
            for term, weight in _preferences_of(pod):
                self._preferring.remove(_scope(pod, term), (identity, term, weight), node, pod)
        return node

    def selected_by(
        self, term: PodTerm, own: Identity, *also: PodTerm, only_terminating: bool = False
    ) -> Iterator[PodsByNode]:
        """Yields each group of pods that one pod's term selects, and its other terms `also`."""
        known = (self._terminating if only_terminating else self._alike).by_namespace
        is_listed = term.namespace_selector is None
        for namespace in (term.namespaces or (own.namespace,)) if is_listed else known:
            for other, pods in known.get(namespace, {}).items():
                if term.selects(own, other) and all(each.selects(own, other) for each in also):
                    yield pods

    def repelling(self, own: Identity) -> Iterator[tuple[PodTerm, PodsByNode]]:
        """Yields each anti-affinity term that selects this pod, with the pods that have it."""
        for namespace in (own.namespace, _ANY_NAMESPACE):
            for (other, term), pods in self._repelling.by_namespace.get(namespace, {}).items():
                if term.selects(other, own):
                    yield term, pods

    def preferring(self, own: Identity) -> Iterator[tuple[PodTerm, int, PodsByNode]]:
        """Yields each term that would have this pod near or far, with its weight and its pods."""
        for namespace in (own.namespace, _ANY_NAMESPACE):
            groups = self._preferring.by_namespace.get(namespace, {})
            for (other, term, weight), pods in groups.items():
                if term.selects(other, own):
                    yield term, weight, pods

    def _count(self, pod: Pod, node: str, sign: int) -> None:
        self.counts[node] += sign
        if not pod.deleting:
            self.of_owner[pod.owner][node] += sign
        self.priorities[pod.spec.placement.priority] += sign
        requested = self.requested.setdefault(node, {})
        for resource, amount in pod.spec.placement.requests:
            requested[resource] = requested.get(resource, 0) + sign * amount


def _repelled_by(pod: Pod) -> Iterator[tuple[str, PodTerm]]:
    for term in dict.fromkeys(pod.spec.placement.anti_affinity):
        yield _scope(pod, term), term


def _preferences_of(pod: Pod) -> Iterable[tuple[PodTerm, int]]:
    """Returns the terms by which the pod draws later ones or puts them off, with their weights."""
    placement, weights = pod.spec.placement, dict[PodTerm, int]()
    required = ((_REQUIRED_AFFINITY_WEIGHT, term) for term in placement.affinity)
    for weight, term in (*placement.preferred_pods, *required):
        weights[term] = weights.get(term, 0) + weight
    return weights.items()


def _scope(pod: Pod, term: PodTerm) -> str:
    is_own = not term.namespaces and term.namespace_selector is None
    return pod.namespace if is_own else _ANY_NAMESPACE
