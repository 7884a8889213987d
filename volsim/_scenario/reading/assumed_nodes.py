"""Works out which nodes to assume, so that each pod has one and none is impossible.

One node that matches every selector does for most input. Where it could not exist, as when two
pods need different zones or keep apart, there are several, each with labels of its own.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, product

from attrs import evolve

from volsim._scenario.notes import Notes
from volsim._scenario.reading.nodes import MOST_NODES, usual_labels
from volsim._scenario.reading.provisioners import with_usual_zone_key
from volsim_models.api.admission import default_class
from volsim_models.api.binding import VolumeIndex
from volsim_models.api.objects import (
    ApiObject,
    Claim,
    DaemonSet,
    Deployment,
    PersistentVolume,
    Pod,
    StatefulSet,
    StorageClass,
    Workload,
    pod_spec_of,
    with_pod_spec,
)
from volsim_models.api.placement import (
    HOSTNAME,
    NODE_NAME,
    Identity,
    NodeTerms,
    Placement,
    PodTerm,
    Requirement,
    Selector,
    matches,
)
from volsim_models.api.specs import NodeSpec, PodSpec

_MOST_COMBINATIONS = 100  # of a pod's terms with those of its volumes
_Key = tuple[str, str, str]  # a kind, a namespace and a name


class _Demand:
    """What the pods of one manifest ask of their nodes."""

    def __init__(self, item: ApiObject, spec: PodSpec) -> None:
        self.item, self.spec, self.placement = item, spec, spec.placement
        self.identity = Identity(item.namespace, tuple(spec.labels.items()), "")
        self.is_exclusive = bool(self.placement.anti_affinity or self.placement.host_ports)

    def selects(self, terms: Sequence[PodTerm], other: "_Demand") -> bool:
        return any(term.selects(self.identity, other.identity) for term in terms)

    def conflicts_with(self, other: "_Demand") -> bool:
        mine, theirs = self.placement, other.placement
        return (
            any(a.conflicts_with(b) for a in mine.host_ports for b in theirs.host_ports)
            or self.selects(mine.anti_affinity, other)
            or other.selects(theirs.anti_affinity, self)
            or (other is self and any(each.min_domains > 1 for each in mine.spread))
        )


class _Draft:
    """A node whose labels are not settled yet."""

    def __init__(self, *needs: Requirement) -> None:
        self.needs: dict[str, dict[Requirement, None]] = defaultdict(dict)  # by label
        self.demands: dict[_Demand, None] = {}
        self.exclusive: dict[_Demand, None] = {}
        self.require(needs)

    def require(self, selector: Selector) -> None:
        for each in selector:
            self.needs[each.key][each] = None

    def values_for(self, key: str, more: Selector = ()) -> list[str | None]:
        """Returns values of the label that meet all its needs. None stands for its absence."""
        needs = (*self.needs.get(key, ()), *(each for each in more if each.key == key))
        listed = [value for each in needs if each.operator == "In" for value in each.values]
        bounds = [v for each in needs if each.operator in ("Gt", "Lt") for v in each.values]
        near = [str(int(v) + step) for v in bounds if v.isdecimal() for step in (1, -1)]
        candidates: list[str | None] = [None, *(listed or near or ["assumed"])]
        return [v for v in candidates if matches(needs, {} if v is None else {key: v})]

    def admits(self, selector: Selector) -> bool:
        return all(self.values_for(each.key, selector) for each in selector)

    def has_room_for(self, demand: _Demand) -> bool:
        others = self.demands if demand.is_exclusive else self.exclusive
        itself = demand in self.demands and demand.conflicts_with(demand)
        return not itself and not any(map(demand.conflicts_with, others))


class AssumedNodes:
    def __init__(self, objects: Sequence[ApiObject], named: Sequence[str], notes: Notes) -> None:
        """`named` are the nodes that pods name."""
        self._demands = [_Demand(item, spec) for item in objects if (spec := _live_spec(item))]
        allowed = _topologies_in_the_way(objects, self._demands)
        self.binding_classes = set(allowed)  # whose allowedTopologies the nodes cannot all be in
        self._notes, self._volumes = notes, _VolumeTerms(objects, allowed)
        self._named = {name: _Draft(Requirement(NODE_NAME, "In", (name,))) for name in named}
        self._drafts = list(self._named.values()) or [_Draft()]
        self._together = _Draft()  # what one node would need to suit every pod
        self._is_one_kind_enough = True
        self._homes: dict[_Key, dict[_Draft, None]] = defaultdict(dict)
        self._claim_homes: dict[tuple[str, str], _Draft] = {}
        self._taken: dict[str, set[str]] = defaultdict(set)  # values of the distinct labels
        terms = [term for each in self._demands for term in each.placement.anti_affinity]
        spread = [each for demand in self._demands for each in demand.placement.spread]
        terms += [each.term for each in spread if each.min_domains > 1]
        # These labels differ from node to node, unless something says otherwise.
        self._distinct = {HOSTNAME, NODE_NAME, *(term.topology_key for term in terms)}
        self._place_all()
        self._names = self._choose_names()

    @property
    def nodes(self) -> list[NodeSpec]:
        if self._is_one_kind_enough:
            return [NodeSpec(name) for name in self._names.values()]
        placements = [each.placement for each in self._demands]
        terms = [term for each in placements for term in each.affinity]
        terms += [constraint.term for each in placements for constraint in each.spread]
        shared = dict.fromkeys(sorted({term.topology_key for term in terms}), "assumed")
        return [NodeSpec(n, self._labels(draft, n, shared)) for draft, n in self._names.items()]

    def adjusted(self, item: ApiObject) -> ApiObject:
        """Sends a manifest's pods to the nodes that were assumed for them."""
        if self._is_one_kind_enough or not (spec := pod_spec_of(item)):
            return item
        own = _Demand(item, spec)
        terms = spec.placement.affinity
        met = tuple(t for t in terms if any(own.selects([t], other) for other in self._demands))
        if met != terms:
            self._notes.assume(
                f"that the pods which {item.kind}/{item.name} must be near are there"
            )
        homes = tuple(self._names[each] for each in self._homes.get(_key(item), ()))
        placement = evolve(spec.placement, affinity=met, assumed_nodes=homes)
        return with_pod_spec(item, evolve(spec, placement=placement))

    def _place_all(self) -> None:
        for demand in self._demands:
            if demand.spec.node_name:
                self._place_pinned(demand)
        for name, draft in self._named.items():
            self._taken[NODE_NAME].add(name)
            if HOSTNAME not in draft.needs:
                draft.require((Requirement(HOSTNAME, "In", (name,)),))
                self._taken[HOSTNAME].add(name)
        free = [each for each in self._demands if not each.spec.node_name]
        for demand in sorted(free, key=lambda each: _turn(each.placement)):
            self._place(demand)

    def _place_pinned(self, demand: _Demand) -> None:
        draft = self._named[demand.spec.node_name]
        for volumes in self._volumes.for_each_pod(demand, 1):
            for terms in (demand.placement.node_terms, *volumes):
                if not self._settle(demand, [terms], [draft], checks_room=False):
                    self._is_one_kind_enough = False

    def _place(self, demand: _Demand) -> None:
        item, keeps_apart = demand.item, demand.conflicts_with(demand)
        count = pods_to_make(item)
        if isinstance(item, DaemonSet):
            count = min(count, 1)
        elif keeps_apart and isinstance(item, Deployment) and count > 1:
            count += 1  # a spare node, for a rolling update
        elif not (keeps_apart or isinstance(item, StatefulSet)):
            count = min(count, 1)
        first = 0  # of the drafts that may still have room for it
        for volumes in self._volumes.for_each_pod(demand, count):
            needs = [demand.placement.node_terms, *volumes]
            candidates = chain(self._drafts_beside(demand), islice(self._drafts, first, None))
            if not self._settle(demand, needs, candidates):
                self._is_one_kind_enough = False
                if not self._settle_on_new_node(demand, needs):
                    self._settle_separately(demand, needs)
                if keeps_apart and not volumes:
                    first = len(self._drafts)

    def _settle_separately(self, demand: _Demand, needs: list[NodeTerms]) -> None:
        """Finds a node for each of a pod's needs, when no one node could meet them all."""
        for terms in needs:
            if not self._settle(demand, [terms], self._drafts, checks_room=False):
                self._settle_on_new_node(demand, [terms])

    def _drafts_beside(self, demand: _Demand) -> Iterator[_Draft]:
        """Yields the nodes of the pods that it shares a claim with, or must be near."""
        keys = ((demand.item.namespace, name) for name in demand.spec.claims)
        yield from filter(None, map(self._claim_homes.get, keys))
        if terms := demand.placement.affinity:
            yield from (d for d in self._drafts if any(demand.selects(terms, o) for o in d.demands))

    def _settle_on_new_node(self, demand: _Demand, needs: list[NodeTerms]) -> bool:
        keys = {each.key for terms in needs for term in terms for each in term}
        unique = [key for key in (HOSTNAME, NODE_NAME) if key in keys]
        draft = _Draft(*(Requirement(key, "NotIn", tuple(self._taken[key])) for key in unique))
        if len(self._drafts) >= MOST_NODES or not self._settle(demand, needs, [draft]):
            return False
        self._drafts.append(draft)
        return True

    def _settle(
        self,
        demand: _Demand,
        needs: list[NodeTerms],
        drafts: Iterable[_Draft],
        checks_room: bool = True,
    ) -> bool:
        """Puts one pod on the first draft that can meet one term of each of `needs`."""
        selectors = _combined(needs)
        for draft in drafts:
            selector = next((each for each in selectors if draft.admits(each)), None)
            if selector is not None and (not checks_room or draft.has_room_for(demand)):
                self._commit(demand, selector, draft)
                return True
        return False

    def _commit(self, demand: _Demand, selector: Selector, draft: _Draft) -> None:
        draft.require(selector)
        for key in {each.key for each in selector if each.operator == "In"} & self._distinct:
            values = list(filter(None, draft.values_for(key))) or [""]
            value = next((each for each in values if each not in self._taken[key]), values[0])
            draft.require((Requirement(key, "In", (value,)),))
            self._taken[key].add(value)
        on_labels = tuple(each for each in selector if each.key != NODE_NAME)
        if self._is_one_kind_enough:
            self._is_one_kind_enough = self._together.admits(on_labels)
            self._together.require(on_labels)
        draft.demands[demand] = self._homes[_key(demand.item)][draft] = None
        if demand.is_exclusive:
            draft.exclusive[demand] = None
        if not isinstance(demand.item, StatefulSet):
            for name in demand.spec.claims:
                self._claim_homes.setdefault((demand.item.namespace, name), draft)

    def _choose_names(self) -> dict[_Draft, str]:
        numbered = (f"node-{number}" for number in range(1, 3 * MOST_NODES))
        unused = (name for name in numbered if name not in self._taken[NODE_NAME])
        names = {draft: next(iter(draft.values_for(NODE_NAME)), None) for draft in self._drafts}
        return {draft: name or next(unused) for draft, name in names.items()}

    def _labels(self, draft: _Draft, name: str, shared: dict[str, str]) -> dict[str, str]:
        labels = shared | dict.fromkeys(sorted(self._distinct - {NODE_NAME}), name)
        labels |= usual_labels(name)
        for key, needs in draft.needs.items():
            if key != NODE_NAME and not matches(tuple(needs), labels):
                labels.pop(key, None)
                if (value := draft.values_for(key)[0]) is not None:
                    labels[key] = value
        return labels


class _VolumeTerms:
    """Foresees which of the given volumes each claim gets, for the node affinity of those."""

    def __init__(self, objects: Sequence[ApiObject], allowed: Mapping[str, NodeTerms]) -> None:
        """`allowed` has, by class, where the volumes that it makes may lie."""
        self._allowed = allowed
        volumes = [each for each in objects if isinstance(each, PersistentVolume)]
        classes = [each for each in objects if isinstance(each, StorageClass)]
        self._matter = bool(allowed) or any(each.node_terms for each in volumes)
        self._index = VolumeIndex(volumes)
        self._claims = {each.key: each for each in objects if isinstance(each, Claim)}
        self._default = default.name if (default := default_class(classes)) else ""
        self._delayed = {each.name for each in classes if each.waits_for_consumer}
        for claim in sorted(self._claims.values(), key=lambda each: not each.volume):
            if self._matter and (claim.volume or claim.storage_class not in self._delayed):
                self._bind(claim, ())

    def for_each_pod(self, demand: _Demand, count: int) -> Iterator[list[NodeTerms]]:
        """Yields the node affinity of the volumes of each of the manifest's first pods."""
        for ordinal in range(count):
            yield [terms for _, terms in self.of_pod(demand, ordinal) if terms]

    def of_pod(self, demand: _Demand, ordinal: int) -> Iterator[tuple[str, NodeTerms]]:
        """Yields for each claim the class that is to make its volume, if any, and its affinity."""
        if self._matter:
            for claim in self._claims_of(demand.item, demand.spec, ordinal):
                name = self._default if claim.storage_class is None else claim.storage_class
                if volume := self._bind(claim, demand.placement.node_terms):
                    yield "", volume.node_terms
                elif not claim.volume and name in self._allowed:
                    yield name, self._allowed[name]
        if self._allowed:
            for template in demand.spec.ephemeral.values():
                name = template.storage_class or self._default
                yield name, self._allowed.get(name, ())

    def _claims_of(self, item: ApiObject, spec: PodSpec, ordinal: int) -> Iterator[Claim]:
        templates = item.claim_templates if isinstance(item, StatefulSet) else ()
        if isinstance(item, StatefulSet):
            for made in item.claims_for(item.first_ordinal + ordinal):
                yield self._claims.get(made.key, made)
        for name in spec.claims:
            if all(name != each.name for each in templates):
                absent = Claim(name=name, namespace=item.namespace, storage_class="")
                claim = self._claims.get(absent.key)
                if claim or self._index.reserved_for(absent):
                    yield claim or absent

    def _bind(self, claim: Claim, terms: NodeTerms) -> PersistentVolume | None:
        def is_usable(volume: PersistentVolume) -> bool:
            pairs = product(terms or [()], volume.node_terms or [()])
            return any(_Draft().admits(mine + its) for mine, its in pairs)

        if claim.storage_class is None:
            named = self._index.find(claim.volume)
            claim = evolve(claim, storage_class=named.storage_class if named else self._default)
        volume = self._index.smallest(claim, is_usable)
        if volume and not volume.claim:
            self._index.remember(evolve(volume, claim=claim.key, version=volume.version + 1))
        return volume


def _combined(needs: Iterable[NodeTerms]) -> list[Selector]:
    """Returns the ways to meet one term of each."""
    combinations = islice(product(*filter(None, needs)), _MOST_COMBINATIONS)
    return [tuple(chain.from_iterable(each)) for each in combinations]


def _topologies_in_the_way(
    objects: Sequence[ApiObject], demands: Sequence[_Demand]
) -> dict[str, NodeTerms]:
    """Returns, by class, the allowedTopologies that leave a pod no possible node."""
    classes = [e for e in objects if isinstance(e, StorageClass) and e.allowed_topologies]
    if not classes:
        return {}
    asked = [each.placement.node_terms for each in demands]
    asked += [each.node_terms for each in objects if isinstance(each, PersistentVolume)]
    keys = {each.key for terms in asked for term in terms for each in term}
    allowed = {each.name: with_usual_zone_key(each.allowed_topologies, keys) for each in classes}
    volumes, found = _VolumeTerms(objects, allowed), dict[str, NodeTerms]()
    for demand in demands:
        needs = list(volumes.of_pod(demand, 0))
        ways = _combined([demand.placement.node_terms, *(terms for _, terms in needs)])
        if not any(map(_Draft().admits, ways)):
            found |= {name: terms for name, terms in needs if name in allowed}
    return found


def _live_spec(item: ApiObject) -> PodSpec | None:
    return None if isinstance(item, Pod) and item.status.finished else pod_spec_of(item)


def pods_to_make(item: ApiObject) -> int:
    """Counts a manifest's pods, but for those that a dump has as manifests of their own."""
    if not isinstance(item, Workload):
        return 1
    owners = (item, *item.dumped_sets) if isinstance(item, Deployment) else (item,)
    return item.replicas - sum(len(each.dumped_pods) for each in owners)


def _turn(placement: Placement) -> tuple[bool, bool]:
    """Pods that need certain nodes are placed first, and those that follow other pods last."""
    return bool(placement.affinity), not placement.node_terms


def _key(item: ApiObject) -> _Key:
    return item.kind, item.namespace, item.name
