"""The scheduler's filters, as far as they bear on volumes. Resources are taken to suffice."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from attrs import evolve

from volsim_models.api.binding import (
    VolumeIndex,
    class_of,
    waits_for_consumer,
)
from volsim_models.api.component import Component
from volsim_models.api.objects import Claim, Key, Node, PersistentVolume, Pod, VolumeAttachment
from volsim_models.api.placement import UNSCHEDULABLE, PodTerm, Taint, matches, matches_node
from volsim_models.api.specs import ClaimSource, CloudDiskSource, CsiSource, DriverSpec, GcePdSource
from volsim_models.core.causes.base import Cause
from volsim_models.core.causes.objects import (
    ClaimDeleted,
    ClaimNotMadeYet,
    ClaimNotOwned,
    ClaimUnbound,
    NoVolumeOnNode,
)
from volsim_models.core.causes.scheduling import (
    AttachLimit,
    DiskConflict,
    NodeCordoned,
    NodeNotReady,
    NodeSelectorMismatch,
    NodeTainted,
    PodAffinityUnmet,
    PodAntiAffinity,
    SinglePodClaim,
    VolumeAffinityMismatch,
)
from volsim_models.core.errors import Failure
from volsim_models.core.releases import Change, Phrase

_Objection = tuple[str, Cause]  # upstream's reason, and what lies behind it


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


class Placed:
    """The pods that have a node, or have just been given one."""

    def __init__(self) -> None:
        self.on_node: dict[str, dict[str, Pod]] = {}
        self.of_owner: dict[str, Counter[str]] = {}  # how many on each node
        self.repelling: dict[str, Pod] = {}  # those with anti-affinity
        self.nodes: dict[str, str] = {}  # by UID

    def assume(self, pod: Pod, node: str) -> None:
        self.forget(pod.uid)
        self.nodes[pod.uid] = node
        self.on_node.setdefault(node, {})[pod.uid] = pod
        self.of_owner.setdefault(pod.owner, Counter())[node] += 1
        if pod.spec.placement.anti_affinity:
            self.repelling[pod.uid] = pod

    def forget(self, uid: str) -> str:
        """Returns the node that it had, if any."""
        if node := self.nodes.pop(uid, ""):
            self.of_owner[self.on_node[node].pop(uid).owner][node] -= 1
            self.repelling.pop(uid, None)
        return node

    def all(self) -> Iterator[Pod]:
        return (pod for pods in self.on_node.values() for pod in pods.values())


class Filters:
    def __init__(self, component: Component, drivers: dict[str, DriverSpec]) -> None:
        self._release, self._client = component.release, component.client
        self._history = self._client.server.history
        self._limits = {n: d.max_volumes for n, d in drivers.items() if d.max_volumes is not None}
        self._claims, self._nodes = self._client.informer(Claim), self._client.informer(Node)
        self.placed, self.volumes = Placed(), VolumeIndex()
        self._client.informer(PersistentVolume).subscribe(self.volumes.changed)

    def pre_filter(self, pod: Pod) -> list[Claim]:
        """PreFilter of VolumeBinding and VolumeRestrictions. Returns the pod's claims."""
        claims = []
        count = self._release.says(Phrase.UNSCHEDULABLE_COUNT).format(nodes=len(self._nodes))
        for source in pod.spec.volumes.values():
            if isinstance(source, ClaimSource):
                try:
                    claims.append(self._usable_claim(pod, source))
                except Failure as error:
                    key = pod.namespace, source.claim
                    raise ClaimError(key, f"{count}{error}", *error.causes) from None
        for claim in claims:
            if "ReadWriteOncePod" in claim.access_modes:
                self._check_single_pod(pod, claim)
        return claims

    def filter(self, pod: Pod, claims: list[Claim], node: Node) -> Refusal | None:
        """The first objection, in upstream's order."""
        checks = (
            self._taints(pod, node),
            self._node_affinity(pod, node),
            self._disk_conflicts(pod, node),
            self._volume_limits(pod, node),
            self._volume_binding(claims, node),
            self._inter_pod_affinity(pod, node),
        )
        for depth, objections in enumerate(checks):
            for message, cause in objections:
                is_selected = not any(self._node_affinity(pod, node))
                return Refusal(f"node(s) {message}", cause, depth, is_selected)
        return None

    def volume_for(self, claim: Claim, node: Node) -> PersistentVolume | None:
        return self.volumes.best_match(
            claim, lambda each: matches_node(each.node_terms, node.name, node.labels)
        )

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
        if source.template and claim.owner != pod.uid:
            owner = f"pod {pod.namespace}/{pod.name} (pod is not owner)"
            cause = ClaimNotOwned(name)
            raise Failure(f"PVC {pod.namespace}/{name} was not created for {owner}", cause)
        unnamed = evolve(claim, volume="") if self.volumes.reserved_for(claim) else claim
        delayed = claim.selected_node or waits_for_consumer(self._client.server, unnamed)
        if claim.phase != "Bound" and not delayed:
            raise Failure(
                "pod has unbound immediate PersistentVolumeClaims", ClaimUnbound(*claim.key)
            )
        return claim

    def _check_single_pod(self, pod: Pod, claim: Claim) -> None:
        for other in self.placed.all():
            if other.namespace == pod.namespace and claim.name in other.spec.claims:
                raise Failure(
                    f"{len(self._nodes)} node has pod using PersistentVolumeClaim with the same "
                    "name and ReadWriteOncePod access mode",
                    SinglePodClaim(claim.name, other.uid),
                )

    def _taints(self, pod: Pod, node: Node) -> Iterator[_Objection]:
        tolerates = pod.spec.placement.toleration_of
        if node.unschedulable and not tolerates(Taint(UNSCHEDULABLE, "NoSchedule")):
            yield "were unschedulable", NodeCordoned(node.name).at(self._history.cordoned_at(node))
        lost = NodeNotReady(node.name)
        for taint in node.taints:
            if taint.effect != "PreferNoSchedule" and not tolerates(taint):
                text = self._release.says(Phrase.TAINTED)
                cause = NodeTainted(node.name, taint.key).at(self._history.tainted_at(node, taint))
                yield (
                    text.format(taint=f"{{{taint.key}: {taint.value}}}"),
                    cause if node.ready else lost,
                )
        if not node.ready and Change.TAINT_EVICTION not in self._release:
            yield "were not ready", lost

    def _node_affinity(self, pod: Pod, node: Node) -> Iterator[_Objection]:
        if not matches_node(pod.spec.placement.node_terms, node.name, node.labels):
            yield self._release.says(Phrase.NODE_MISMATCH), NodeSelectorMismatch(node.name)

    def _disk_conflicts(self, pod: Pod, node: Node) -> Iterator[_Objection]:
        """isVolumeConflict, which sees only disks that are written in the pods themselves."""
        for mine in _inline_disks(pod):
            for other in self.placed.on_node.get(node.name, {}).values():
                for theirs in _inline_disks(other):
                    shared = mine.read_only and theirs.read_only and isinstance(mine, GcePdSource)
                    if mine.disk == theirs.disk and not shared:
                        cause = DiskConflict(other.uid, node.name, mine.disk)
                        yield "had no available disk", cause

    def _volume_limits(self, pod: Pod, node: Node) -> Iterator[_Objection]:
        for driver, most in self._limits.items():
            if wanted := self._volumes_of(pod, driver):
                others = self.placed.on_node.get(node.name, {}).values()
                held = {name for other in others for name in self._volumes_of(other, driver)}
                if Change.LIMITS_COUNT_ATTACHMENTS in self._release:
                    found = self._client.informer(VolumeAttachment).on_node(node.name)
                    held |= {each.volume for each in found if each.source.driver == driver}
                if wanted - held and len(wanted | held) > most:
                    yield "exceed max volume count", AttachLimit(node.name, most, driver)

    def _volumes_of(self, pod: Pod, driver: str) -> set[str]:
        """A claim that is not bound yet counts for its provisioner."""
        names = set()
        for claim in filter(None, (self._claims.find((pod.namespace, n)) for n in pod.spec.claims)):
            volume = self.volumes.find(claim.volume)
            storage_class = class_of(self._client.server, claim)
            if volume and isinstance(volume.source, CsiSource) and volume.source.driver == driver:
                names.add(volume.name)
            elif not volume and storage_class and storage_class.provisioner == driver:
                names.add(claim.uid)
        return names

    def _volume_binding(self, claims: list[Claim], node: Node) -> Iterator[_Objection]:
        for claim in claims:
            storage_class = class_of(self._client.server, claim)
            if volume := self.volume_for(claim, node):
                if not matches_node(volume.node_terms, node.name, node.labels):
                    yield (
                        "had volume node affinity conflict",
                        VolumeAffinityMismatch(node.name, volume.name),
                    )
            elif claim.phase != "Bound" and not (
                storage_class
                and storage_class.provisioner
                and claim.selected_node in ("", node.name)
            ):
                message = "didn't find available persistent volumes to bind"
                yield message, NoVolumeOnNode(node.name, claim.name)

    def _inter_pod_affinity(self, pod: Pod, node: Node) -> Iterator[_Objection]:
        """A node whose labels are not known stands for any number of nodes, and so passes."""
        placement = pod.spec.placement
        if node.labels is None:
            return
        for term in placement.affinity:
            fellows = [each for each in self.placed.all() if _selects(term, pod, each)]
            first_of_its_kind = not fellows and _selects(term, pod, pod)
            if not (first_of_its_kind or any(self._is_near(term, each, node) for each in fellows)):
                yield "didn't match pod affinity rules", PodAffinityUnmet(node.name)
        repelled = [
            (other, "didn't match pod anti-affinity rules")
            for term in placement.anti_affinity
            for other in self.placed.all()
            if _selects(term, pod, other) and self._is_near(term, other, node)
        ] + [
            (other, "didn't satisfy existing pods anti-affinity rules")
            for other in self.placed.repelling.values()
            for term in other.spec.placement.anti_affinity
            if _selects(term, other, pod) and self._is_near(term, other, node)
        ]
        for other, message in repelled:
            yield message, PodAntiAffinity(node.name, other.uid)

    def _is_near(self, term: PodTerm, other: Pod, node: Node) -> bool:
        theirs = self._nodes.find(("", self.placed.nodes[other.uid]))
        domain = (node.labels or {}).get(term.topology_key)
        return bool(theirs and domain and (theirs.labels or {}).get(term.topology_key) == domain)


def _selects(term: PodTerm, owner: Pod, other: Pod) -> bool:
    return owner.namespace == other.namespace and matches(term.selector, other.spec.labels)


def _inline_disks(pod: Pod) -> list[CloudDiskSource]:
    return [source for source in pod.spec.volumes.values() if isinstance(source, CloudDiskSource)]
