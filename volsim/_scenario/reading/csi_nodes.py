"""Takes from a dump's CSINodes which drivers each node has, and how many volumes it may hold."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from attrs import evolve

from volsim._scenario.notes import Notes
from volsim._scenario.reading.absent_classes import STAND_IN_DRIVERS
from volsim._scenario.reading.assumed_nodes import pods_to_make
from volsim._scenario.reading.document import Value
from volsim._scenario.reading.manifests import name_of
from volsim._scenario.reading.working_plugins import as_seen_working
from volsim_models.api.objects import (
    ApiObject,
    Claim,
    DaemonSet,
    PersistentVolume,
    Pod,
    StatefulSet,
    StorageClass,
    pod_spec_of,
)
from volsim_models.api.specs import ClaimSource, CsiSource, DriverSpec, NodeSpec, PodSpec
from volsim_models.controllers.workloads.owned_pods import is_active

_Volume = tuple[object, ...]  # whatever tells it from the others
_ByNode = dict[str, set[_Volume]]  # "" stands for the pods that have no node yet


class CsiNodes:
    """The model has each driver on every node, with one limit. It says where a dump differs."""

    def __init__(
        self,
        documents: Sequence[Value],
        objects: Sequence[ApiObject],
        nodes: Sequence[NodeSpec],
        notes: Notes,
    ) -> None:
        self._notes, self._nodes = notes, [node.name for node in nodes]
        self._objects, self._specs = objects, nodes
        listed = {name_of(each): _limits_in(each) for each in documents}
        self._listed = {name: listed[name] for name in self._nodes if name in listed}
        self._in_use: dict[str, _ByNode] = defaultdict(lambda: defaultdict(set))
        self._wanted: dict[str, _ByNode] = defaultdict(lambda: defaultdict(set))
        is_needed = self._listed or any(isinstance(each, DaemonSet) for each in objects)
        if is_needed:
            for item, node, driver, volume in _uses(objects):
                was_running = isinstance(item, Pod) and item.dumped_phase == "Running"
                volumes = self._in_use if was_running else self._wanted
                volumes[driver][node].add(volume)

    def applied_to(self, driver: DriverSpec) -> DriverSpec:
        """Returns the driver as the dump shows it."""
        name = driver.name
        serving = {node for node, volumes in self._in_use[name].items() if volumes}
        listed = {node: name in drivers for node, drivers in self._listed.items()}
        nodes = [each for each in self._specs if listed.get(each.name, each.name in serving)]
        return self._limited(as_seen_working(driver, self._objects, nodes, self._notes))

    def _limited(self, driver: DriverSpec) -> DriverSpec:
        """Returns the driver with the limit that every node has, unless the Scenario gives one."""
        name = driver.name
        is_listed = any(name in drivers for drivers in self._listed.values())
        is_csi = is_listed or driver.has_object or ("." in name and "/" not in name)
        if not (self._listed and is_csi) or name in STAND_IN_DRIVERS:
            return driver
        lacking = [node for node, drivers in self._listed.items() if name not in drivers]
        self._note_absence(name, lacking)
        others = set(self._nodes) - set(lacking)
        limits = {n: self._listed.get(n, {}).get(name) for n in self._nodes if n in others}
        known = {node: most for node, most in limits.items() if most is not None}
        if driver.max_volumes is not None or not known:
            return driver
        is_kept = all(len(self._in_use[name][node]) <= most for node, most in known.items())
        if is_kept and len(set(limits.values())) == 1:
            return evolve(driver, max_volumes=max(known.values()))
        self._note_limits(name, known, are_all=len(known) == len(limits))
        return driver

    def _note_absence(self, driver: str, lacking: Sequence[str]) -> None:
        wanted = self._wanted[driver]
        is_nowhere = len(lacking) == len(self._nodes)
        if blocked := [node for node in lacking if wanted[node] or (is_nowhere and wanted[""])]:
            self._notes.leave_out(f"the absence of {driver} from csinode/{blocked[0]}")
        elif lacking:
            self._notes.assume(f"that each node has {driver}, though csinode/{lacking[0]} lacks it")

    def _note_limits(self, driver: str, limits: Mapping[str, int], are_all: bool) -> None:
        in_use, wanted = self._in_use[driver], self._wanted[driver]
        room = {node: most - len(in_use[node] | wanted[node]) for node, most in limits.items()}
        is_over = any(left < 0 and wanted[node] - in_use[node] for node, left in room.items())
        unplaced = wanted[""].difference(*(in_use[node] | wanted[node] for node in limits))
        if is_over or (are_all and len(unplaced) > sum(max(0, left) for left in room.values())):
            self._notes.leave_out(f"the CSINodes' limits on volumes of {driver}")
        else:
            self._notes.assume(f"that no pod waits for a CSINode's limit on volumes of {driver}")


def _limits_in(document: Value) -> dict[str, int | None]:
    counts = {
        e["name"].text(): e["allocatable"]["count"] for e in document["spec"]["drivers"].items()
    }
    return {name: count.number(most=2**31) if count else None for name, count in counts.items()}


class _Use(NamedTuple):
    user: ApiObject  # a pod or a workload
    node: str  # empty if its pods have none yet
    driver: str
    volume: _Volume


def _uses(objects: Sequence[ApiObject]) -> Iterator[_Use]:
    """Yields each use of a driver's volume by a pod that has not ended."""
    claims = {each.key: each for each in objects if isinstance(each, Claim)}
    sources = {each.name: each.source for each in objects if isinstance(each, PersistentVolume)}
    makers = {each.name: each.provisioner for each in objects if isinstance(each, StorageClass)}
    for item in objects:
        has_ended = isinstance(item, Pod) and not is_active(item)
        if has_ended or not (spec := pod_spec_of(item)) or pods_to_make(item) <= 0:
            continue
        for name, source in spec.volumes.items():
            if isinstance(source, CsiSource):
                yield _Use(item, spec.node_name, source.driver, (item.kind, *item.key, name))
        for volume, claim in _claims_of(item, spec, claims):
            bound = sources.get(claim.volume)
            if isinstance(bound, CsiSource):
                yield _Use(item, spec.node_name, bound.driver, volume)
            elif not bound:
                provisioner = makers.get(claim.storage_class or "", "")
                yield _Use(item, spec.node_name, provisioner, volume)


def _claims_of(
    item: ApiObject, spec: PodSpec, claims: Mapping[tuple[str, str], Claim]
) -> Iterator[tuple[_Volume, Claim]]:
    templates = {t.name: t for t in item.claim_templates} if isinstance(item, StatefulSet) else {}
    for name, source in spec.volumes.items():
        if not isinstance(source, ClaimSource):
            continue
        if template := source.template or templates.get(source.claim):
            for copy in range(pods_to_make(item)):
                yield (item.kind, *item.key, name, copy), template
        elif claim := claims.get((item.namespace, source.claim)):
            yield claim.key, claim
