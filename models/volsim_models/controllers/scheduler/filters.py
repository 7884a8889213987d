"""The scheduler's filters. A node whose allocatable resources are not given has room for all."""

from collections.abc import Iterator
from typing import NamedTuple

from attrs import evolve

from volsim_models.api.binding import (
    VolumeIndex,
    class_of,
    waits_for_consumer,
    why_reserved_is_unfit,
)
from volsim_models.api.component import Component
from volsim_models.api.ephemeral import check_is_for_pod
from volsim_models.api.migration import migrated, migrated_provisioner
from volsim_models.api.objects import Claim, Key, Node, PersistentVolume, Pod, VolumeAttachment
from volsim_models.api.placement import HOSTNAME, UNSCHEDULABLE, ZONE, Taint, matches_node
from volsim_models.api.specs import (
    ClaimSource,
    CloudDiskSource,
    CsiSource,
    DriverSpec,
    GcePdSource,
    Source,
)
from volsim_models.controllers.scheduler.placed import Placed
from volsim_models.controllers.scheduler.topology import Objection, Topology
from volsim_models.core.causes.base import Cause
from volsim_models.core.causes.claims import (
    MadeBeforeScheduling,
    OtherNodeSelected,
    TopologyNotAllowed,
)
from volsim_models.core.causes.objects import (
    ClaimDeleted,
    ClaimNotMadeYet,
    ClaimUnbound,
    NoVolumeOnNode,
)
from volsim_models.core.causes.registration import LimitUnknown, NotInCsiNode
from volsim_models.core.causes.scheduling import (
    AttachLimit,
    DiskConflict,
    HostnameTakenForName,
    HostPortTaken,
    InsufficientResource,
    NodeCordoned,
    NodeNotReady,
    NodeSelectorMismatch,
    NodeTainted,
    SinglePodClaim,
    VolumeAffinityMismatch,
    ZoneLabelMismatch,
)
from volsim_models.core.errors import Failure
from volsim_models.core.releases import Change, Phrase
from volsim_models.core.topics import Topic

_STABLE_LABELS = {  # by the beta label that each replaces
    "failure-domain.beta.kubernetes.io/zone": ZONE,
    "failure-domain.beta.kubernetes.io/region": "topology.kubernetes.io/region",
}
_ROUNDING = 1e-6  # of a sum of fractions of a CPU


class Attempt(NamedTuple):
    """One attempt to place a pod, with what holds for every node."""

    pod: Pod
    claims: list[Claim]
    topology: Topology


class Refusal(NamedTuple):
    message: str
    cause: Cause
    depth: int  # how many filters the node passed first
    is_selected: bool  # whether the pod's nodeSelector and node affinity allow the node


class ClaimError(Failure):
    """No node will do until this claim changes."""

    def __init__(self, claim: Key, message: str, *causes: Cause) -> None:
        super().__init__(message, *causes)
        self.claim = claim


class Filters:
    def __init__(self, component: Component, drivers: dict[str, DriverSpec]) -> None:
        self._release, self._client = component.release, component.client
        self._history, self._notes = self._client.server.history, component.notes
        self._limits = {n: d.max_volumes for n, d in drivers.items() if d.max_volumes is not None}
        is_honoured = Change.MISSING_DRIVER_KEEPS_PODS_AWAY in self._release
        self.needed_drivers = [n for n, d in drivers.items() if d.keeps_pods_away and is_honoured]
        self._claims, self._nodes = self._client.informer(Claim), self._client.informer(Node)
        self.placed, self.volumes = Placed(), VolumeIndex()
        self._client.informer(PersistentVolume).subscribe(self.volumes.changed)

    def pre_filter(self, pod: Pod) -> Attempt:
        """Runs the PreFilter plugins. It raises Failure if the pod's claims rule out every node."""
        claims = []
        count = self._release.says(Phrase.UNSCHEDULABLE_COUNT).format(nodes=len(self._nodes))
        for source in pod.spec.all_volumes.values():
            if isinstance(source, ClaimSource):
                try:
                    claims.append(self._usable_claim(pod, source))
                except Failure as error:
                    key = pod.namespace, source.claim
                    raise ClaimError(key, f"{count}{error}", *error.causes) from None
        return Attempt(pod, claims, Topology(pod, self.placed, self._nodes))

    def filter(self, attempt: Attempt, node: Node) -> Refusal | None:
        """Returns the first objection to the node, in upstream's order."""
        pod, claims, topology = attempt
        checks = (
            self._taints(pod, node),
            self._node_affinity(pod, node),
            self._host_ports(pod, node),
            self._resources(pod, node),
            self._disk_conflicts(pod, node),
            self._single_pod_claims(claims),
            self._volume_limits(pod, node),
            self._volume_binding(claims, node),
            self._eligible_nodes(pod, claims, node),
            self._volume_zone(pod, node),
            topology.spread_objections(node),
            topology.affinity_objections(node),
        )
        for depth, objections in enumerate(checks):
            for message, cause in objections:
                is_selected = not any(self._node_affinity(pod, node))
                return Refusal(message, cause, depth, is_selected)
        return None

    def suits_volumes(self, attempt: Attempt, node: Node) -> bool:
        return not any(self._volume_binding(attempt.claims, node))

    def is_claim_taken(self, pod: Pod) -> bool:
        """Says whether another pod has a ReadWriteOncePod claim of this one's."""
        return any(self._single_pod_claims(self.pre_filter(pod).claims))

    def matching_volumes(self, claims: list[Claim], node: Node) -> dict[Key, PersistentVolume]:
        """findMatchingVolumes. The smallest claim chooses first, and no two get one volume.

        A claim that has a selected node is left to its provisioner, and takes no free volume.
        """
        matches: dict[Key, PersistentVolume] = {}

        def is_usable(volume: PersistentVolume) -> bool:
            is_chosen = any(volume is each for each in matches.values())
            return not is_chosen and matches_node(volume.node_terms, node.name, node.labels)

        for claim in sorted(claims, key=lambda claim: claim.request):
            if claim.selected_node and not (claim.volume or self.volumes.reserved_for(claim)):
                continue
            if claim.key not in matches and (volume := self.volumes.smallest(claim, is_usable)):
                matches[claim.key] = volume
        return matches

    def _usable_claim(self, pod: Pod, source: ClaimSource) -> Claim:
        name = source.claim
        claim, named = self._claims.find((pod.namespace, name)), f'persistentvolumeclaim "{name}"'
        if claim is None and source.template:
            text = f"waiting for ephemeral volume controller to create the {named}"
            raise Failure(text, ClaimNotMadeYet(pod.namespace, name))
        if claim is None:
            raise Failure(
                f"{named} not found", self._history.why_missing(Claim, (pod.namespace, name))
            )
        if claim.deleting:
            cause: Cause = ClaimDeleted(name).at(self._history.deleted_at(claim.uid))
            raise Failure(f"{named} is being deleted", cause)
        if source.template:
            check_is_for_pod(claim, pod)
        if claim.phase == "Lost":
            text = f'{named} bound to non-existent persistentvolume "{claim.volume}"'
            raise Failure(text, ClaimUnbound(*claim.key))
        unnamed = evolve(claim, volume="") if self.volumes.reserved_for(claim) else claim
        delayed = claim.selected_node or waits_for_consumer(self._client.server, unnamed)
        if claim.phase != "Bound" and not delayed:
            raise Failure(
                "pod has unbound immediate PersistentVolumeClaims", ClaimUnbound(*claim.key)
            )
        return claim

    def _taints(self, pod: Pod, node: Node) -> Iterator[Objection]:
        tolerates = pod.spec.placement.toleration_of
        if node.unschedulable and not tolerates(Taint(UNSCHEDULABLE, "NoSchedule")):
            since = self._history.cordoned_at(node)
            yield "node(s) were unschedulable", NodeCordoned(node.name).at(since)
        lost = NodeNotReady(node.name)
        for taint in node.taints:
            if taint.effect != "PreferNoSchedule" and not tolerates(taint):
                text = f"node(s) {self._release.says(Phrase.TAINTED)}"
                cause = NodeTainted(node.name, taint.key).at(self._history.tainted_at(node, taint))
                yield (
                    text.format(taint=f"{{{taint.key}: {taint.value}}}"),
                    cause if node.ready else lost,
                )
        if not node.ready and Change.TAINT_EVICTION not in self._release:
            yield "node(s) were not ready", lost

    def _node_affinity(self, pod: Pod, node: Node) -> Iterator[Objection]:
        if not matches_node(pod.spec.placement.node_terms, node.name, node.labels):
            text = f"node(s) {self._release.says(Phrase.NODE_MISMATCH)}"
            yield text, NodeSelectorMismatch(node.name)

    def _host_ports(self, pod: Pod, node: Node) -> Iterator[Objection]:
        """NodePorts. A node whose labels are not known stands for any number, and so passes."""
        if node.labels is None or not pod.spec.placement.host_ports:
            return
        for other in self.placed.on_node.get(node.name, {}).values():
            if port := pod.spec.placement.port_shared_with(other.spec.placement):
                text = "node(s) didn't have free ports for the requested pod ports"
                yield text, HostPortTaken(other.uid, node.name, port)

    def _resources(self, pod: Pod, node: Node) -> Iterator[Objection]:
        """NodeResourcesFit."""
        if (room := node.allocatable) is None:
            return
        if "pods" in room and len(self.placed.on_node.get(node.name, ())) >= room["pods"]:
            yield "Too many pods", InsufficientResource(node.name, "pods")
        requested = self.placed.requested.get(node.name, {})
        for resource, amount in pod.spec.placement.requests:
            if requested.get(resource, 0) + amount > room.get(resource, 0) + _ROUNDING:
                yield f"Insufficient {resource}", InsufficientResource(node.name, resource)

    def _disk_conflicts(self, pod: Pod, node: Node) -> Iterator[Objection]:
        """Compares only the disks that are written in the pods themselves (isVolumeConflict)."""
        for mine in _inline_disks(pod):
            for other in self.placed.on_node.get(node.name, {}).values():
                for theirs in _inline_disks(other):
                    shared = mine.read_only and theirs.read_only and isinstance(mine, GcePdSource)
                    if mine.disk == theirs.disk and not shared:
                        cause = DiskConflict(other.uid, node.name, mine.disk)
                        yield "node(s) had no available disk", cause

    def _single_pod_claims(self, claims: list[Claim]) -> Iterator[Objection]:
        """satisfyReadWriteOncePod, which rules out every node alike."""
        for claim in claims:
            users = self.placed.using_claim.get(claim.key)
            if users and "ReadWriteOncePod" in claim.access_modes:
                yield (
                    "node has pod using PersistentVolumeClaim with the same name and "
                    "ReadWriteOncePod access mode",
                    SinglePodClaim(claim.name, next(iter(users))),
                )

    def _volume_limits(self, pod: Pod, node: Node) -> Iterator[Objection]:
        for driver in self.needed_drivers:
            if driver in node.unlisted_drivers and self._volumes_of(pod, driver):
                text = f"{driver} CSI driver is not installed on the node"
                yield text, NotInCsiNode(node.name, driver)
        for driver, most in self._limits.items():
            if wanted := self._volumes_of(pod, driver):
                others = self.placed.on_node.get(node.name, {}).values()
                held = {name for other in others for name in self._volumes_of(other, driver)}
                new = wanted - held  # one that is still attached with no pod counts twice
                if Change.LIMITS_COUNT_ATTACHMENTS in self._release:
                    found = self._client.informer(VolumeAttachment).on_node(node.name)
                    held |= {e.source.unique_name for e in found if e.source.driver == driver}
                is_over = new and len(new) + len(held) > most
                if is_over and driver in node.unlisted_drivers:
                    self._notes.write(Topic.LIMIT_UNKNOWN, node.name, driver, LimitUnknown())
                elif is_over:
                    yield "node(s) exceed max volume count", AttachLimit(node.name, most, driver)

    def _volumes_of(self, pod: Pod, driver: str) -> set[str]:
        """Names the pod's volumes of that driver. An unbound claim counts for its provisioner."""
        names, sources = set[str](), list[Source]()
        counts_all = Change.LIMITS_COUNT_EPHEMERAL in self._release
        for each in pod.spec.all_volumes.values():
            if not isinstance(each, ClaimSource):
                is_in_tree = not isinstance(each, CsiSource) or each.in_tree
                if is_in_tree and Change.LIMITS_COUNT_INLINE in self._release:
                    sources.append(each)
            elif (counts_all or not each.template) and (
                claim := self._claims.find((pod.namespace, each.claim))
            ):
                if volume := self.volumes.find(claim.volume):
                    sources.append(volume.source)
                elif self._driver_to_provision(claim) == driver:
                    names.add(claim.uid)
        served = (migrated(each, self._release) for each in sources)
        return names | {
            e.unique_name for e in served if isinstance(e, CsiSource) and e.driver == driver
        }

    def _driver_to_provision(self, claim: Claim) -> str:
        """getCSIDriverInfoFromSC."""
        storage_class = class_of(self._client.server, claim)
        name = storage_class.provisioner if storage_class else ""
        return migrated_provisioner(name, self._release)

    def _volume_binding(self, claims: list[Claim], node: Node) -> Iterator[Objection]:
        """VolumeBinding."""
        matches = self.matching_volumes(claims, node)
        for claim in claims:
            if volume := matches.get(claim.key):
                cause: Cause = VolumeAffinityMismatch(node.name, volume.name)
                if not matches_node(volume.node_terms, node.name, node.labels):
                    yield (
                        f"node(s) {self._release.says(Phrase.VOLUME_AFFINITY)}",
                        cause.after(self._why_there(volume, claim)),
                    )
            elif claim.phase == "Bound":
                if not self.volumes.find(claim.volume):
                    text = (
                        "node(s) unavailable due to one or more pvc(s) bound to non-existent pv(s)"
                    )
                    yield text, self._history.why_missing(PersistentVolume, ("", claim.volume))
            elif why := self._why_not_provisioned(claim, node):
                yield "node(s) didn't find available persistent volumes to bind", why

    def _eligible_nodes(self, pod: Pod, claims: list[Claim], node: Node) -> Iterator[Objection]:
        """GetEligibleNodes. Upstream asks this first, but a plain mismatch explains more."""
        if (
            Change.VOLUME_HOSTS_PRESELECTED not in self._release
            or Change.VOLUME_HOSTS_NOT_PRESELECTED in self._release
            or _is_assumed(node, pod)
        ):
            return
        bound = (self.volumes.find(claim.volume) for claim in claims if claim.phase == "Bound")
        for volume in filter(None, bound):
            if (names := _hostnames(volume)) and node.name not in names:
                cause = HostnameTakenForName(node.name, volume.name)
                yield "node is filtered out by the prefilter result", cause

    def _volume_zone(self, pod: Pod, node: Node) -> Iterator[Objection]:
        """VolumeZone. A node with any zone or region label needs each one of a bound volume's.

        A regional volume's label joins its zones with `__`.
        """
        keys, labels = list(_STABLE_LABELS), node.labels or {}
        if Change.STABLE_ZONE_LABELS in self._release:
            keys += _STABLE_LABELS.values()
        if labels.keys().isdisjoint(keys):
            return
        is_assumed = _is_assumed(node, pod)
        if is_assumed or Change.BETA_ZONE_LABELS_TRANSLATED in self._release:
            labels = {
                old: labels[new] for old, new in _STABLE_LABELS.items() if new in labels
            } | labels
        for volume in self._named_volumes(pod):
            for key in filter(volume.labels.__contains__, keys):
                value = volume.labels[key]
                if labels.get(key) not in value.split("__") and (key in labels or not is_assumed):
                    cause = ZoneLabelMismatch(node.name, volume.name, key, value)
                    yield "node(s) had no available volume zone", cause

    def _named_volumes(self, pod: Pod) -> Iterator[PersistentVolume]:
        """Yields the volumes that the pod's claims name, but for those of ephemeral volumes."""
        for source in pod.spec.all_volumes.values():
            if isinstance(source, ClaimSource) and not source.template:
                claim = self._claims.find((pod.namespace, source.claim))
                if claim and (volume := self.volumes.find(claim.volume)):
                    yield volume

    def _why_there(self, volume: PersistentVolume, claim: Claim) -> Cause | None:
        """Says so if a provisioner picked the volume's zone before any pod had a node."""
        its_class = class_of(self._client.server, claim)
        needs = [each for term in volume.node_terms for each in term]
        zones = [zone for each in needs if each.key.endswith("/zone") for zone in each.values]
        if volume.provisioned_by and zones and its_class and not its_class.waits_for_consumer:
            return MadeBeforeScheduling(
                its_class.name, f"zone {' and '.join(dict.fromkeys(zones))}"
            )
        return None

    def _why_not_provisioned(self, claim: Claim, node: Node) -> Cause | None:
        """checkVolumeProvisions. The scheduler cannot know what a provisioner will refuse."""
        its_class = class_of(self._client.server, claim)
        provisions = its_class and (its_class.provisioner or its_class.absent_plugin)
        if not (its_class and provisions):
            unfit = why_reserved_is_unfit(self.volumes.meant_for(claim), claim)
            return unfit or NoVolumeOnNode(node.name, claim.name)
        if claim.selected_node not in ("", node.name):
            return OtherNodeSelected(*claim.key, claim.selected_node)
        if not matches_node(its_class.allowed_topologies, node.name, node.labels):
            return TopologyNotAllowed(node.name, its_class.name)
        return None


def _is_assumed(node: Node, pod: Pod) -> bool:
    """Says whether the node is made up, so that its name and the labels it lacks mean nothing."""
    return node.labels is None or bool(pod.spec.placement.assumed_nodes)


def _hostnames(volume: PersistentVolume) -> set[str]:
    """GetLocalPersistentVolumeNodeNames, which takes a volume of any kind."""
    names: set[str] = set()
    for term in volume.node_terms:
        if lists := [set(e.values) for e in term if (e.key, e.operator) == (HOSTNAME, "In")]:
            names |= set.intersection(*lists)
    return names


def _inline_disks(pod: Pod) -> list[CloudDiskSource]:
    return [source for source in pod.spec.volumes.values() if isinstance(source, CloudDiskSource)]
