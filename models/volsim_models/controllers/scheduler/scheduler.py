"""The scheduler's queue, and its choice among the nodes that pass the filters."""

from collections import Counter
from contextlib import suppress
from enum import Enum, auto
from functools import partial

from attrs import evolve

from volsim_models.api.component import Component
from volsim_models.api.objects import (
    Claim,
    Key,
    Node,
    PersistentVolume,
    Pod,
    ReplicaSet,
    StatefulSet,
    StorageClass,
    VolumeAttachment,
)
from volsim_models.api.server import NotFoundError
from volsim_models.api.specs import DriverSpec
from volsim_models.api.workqueue import WorkQueue
from volsim_models.controllers.scheduler.filters import Attempt, ClaimError, Filters, Refusal
from volsim_models.controllers.scheduler.preemption import find_victims
from volsim_models.core.causes.base import Cause, Causes
from volsim_models.core.causes.objects import ClaimUnbound
from volsim_models.core.causes.scheduling import (
    AttachLimit,
    NodeCordoned,
    NodeNotReady,
    NodeSelectorMismatch,
    NodeTainted,
    NoNode,
    OtherNodesRefused,
    Unschedulable,
)
from volsim_models.core.errors import Failure
from volsim_models.core.goals import SchedulePod
from volsim_models.core.protocol import MINUTE, SECOND, Purpose, Sleep, Spread, Steps, Timer
from volsim_models.core.releases import Change, Phrase

BIND_TIMEOUT, LONGEST_BACKOFF = 10 * MINUTE, 10 * SECOND
_OF_THE_NODE_ALONE = (NodeCordoned, NodeNotReady, NodeSelectorMismatch, NodeTainted)


class _Event(Enum):
    """What may make room for a pod. It is tried again only then, as with queueing hints."""

    NODE_CHANGED = auto()
    VOLUME_CHANGED = auto()
    CLASS_CHANGED = auto()
    POD_LEFT = auto()
    POD_PLACED = auto()


_Awaited = Key | _Event  # a key is that of a claim


class _NoNodeFitsError(Failure):
    def __init__(self, refusals: list[Refusal]) -> None:
        counts = Counter(refusal.message for refusal in refusals)
        text = ", ".join(sorted(f"{count} {message}" for message, count in counts.items()))
        super().__init__(text, *_why_refused(refusals))
        self.only_nodes_matter = all(isinstance(e.cause, _OF_THE_NODE_ALONE) for e in refusals)
        self.meets_limit = any(isinstance(each.cause, AttachLimit) for each in refusals)


class Scheduler:
    def __init__(self, component: Component, drivers: dict[str, DriverSpec]) -> None:
        self._component, client = component, component.client
        self._pods, self._nodes = client.informer(Pod), client.informer(Node)
        self._filters = Filters(component, drivers)
        self._queue = WorkQueue(component.actor, self.schedule_one, SECOND, 10 * SECOND)
        self._parked: dict[_Awaited, dict[Key, None]] = {}
        self._awaited: dict[Key, list[_Awaited]] = {}  # by each parked pod
        self._provisioning: dict[str, list[str]] = {}  # by a pod's UID, its claims that got a node
        self._backoffs: dict[str, int] = {}  # by a pod's UID
        self._bind_timeouts: dict[str, Timer] = {}  # by a pod's UID
        self._last_removal: Cause | None = None  # of a node
        self._pods.subscribe(self._pod_changed)
        self._nodes.subscribe(self._node_changed)
        client.informer(Claim).subscribe(self._claim_changed)
        client.informer(PersistentVolume).subscribe(self._volume_changed)
        client.notice(StorageClass, None, lambda *_: self._try_again(_Event.CLASS_CHANGED))
        if any(driver.max_volumes is not None for driver in drivers.values()):
            client.informer(VolumeAttachment).subscribe(self._volume_changed)

    def _node_changed(self, old: Node | None, new: Node | None) -> None:
        if old and not new:
            self._last_removal = self._component.client.server.history.removal_of(Node, old.key)
        traits = [n and (n.unschedulable, n.labels, n.taints, n.ready) for n in (old, new)]
        has_other_drivers = old and new and old.unlisted_drivers != new.unlisted_drivers
        if traits[0] != traits[1] or (has_other_drivers and self._filters.needed_drivers):
            self._try_again(_Event.NODE_CHANGED)

    def _pod_changed(self, old: Pod | None, new: Pod | None) -> None:
        placed = self._filters.placed
        if old and (not new or new.uid != old.uid or new.status.finished):
            placed.forget(old.uid)
            self._stop_waiting(old)
            if old.node:
                self._try_again(_Event.POD_LEFT)
        if not new or new.status.finished:
            return
        if not new.node:
            self._queue.add(new.key)
        elif not (old and old.node and (old.uid, old.owner) == (new.uid, new.owner)):
            placed.assume(new, new.node)
            self._component.waits.clear(SchedulePod(new.uid))
            self._try_again(_Event.POD_PLACED)
        elif new.deleting and not old.deleting:
            placed.assume(new, new.node)

    def _claim_changed(self, old: Claim | None, new: Claim | None) -> None:
        if claim := new or old:
            self._try_again(claim.key)

    def _volume_changed(self, old: object, new: object) -> None:
        self._try_again(_Event.VOLUME_CHANGED)

    def _try_again(self, event: _Awaited) -> None:
        """Queues the pods that waited for this, those of the highest priority first."""
        for key in sorted(self._parked.pop(event, ()), key=self._priority_of, reverse=True):
            for other in self._awaited.pop(key, ()):
                self._parked.get(other, {}).pop(key, None)
            self._queue.add(key)

    def _priority_of(self, key: Key) -> int:
        pod = self._pods.find(key)
        return pod.spec.placement.priority if pod else 0

    def schedule_one(self, key: Key) -> Steps[None]:
        """ScheduleOne. Claims that wait for a consumer are bound before the pod is."""
        component, client, filters = self._component, self._component.client, self._filters
        if (pod := self._pods.find(key)) and pod.uid in self._provisioning:
            yield from self._check_bindings(pod)
            pod = self._pods.find(key)
        if not pod or client.server.by_uid.get(pod.uid, pod) is not pod or pod.node:
            return
        assumed = self._nodes.find(("", filters.placed.forget(pod.uid)))
        try:
            attempt = filters.pre_filter(pod)
            node = self.select_host(attempt, assumed)
        except Failure as error:
            self._stop_waiting(pod)
            text = f"0/{len(self._nodes)} nodes are available: {error}."
            component.log.warning_event(pod, "FailedScheduling", text, error.causes)
            self._park(pod, _what_may_help(pod, error), Unschedulable(), *error.causes)
            if isinstance(error, _NoNodeFitsError) and not error.only_nodes_matter:
                yield from self._preempt(pod)
            return
        filters.placed.assume(pod, node.name)
        with suppress(NotFoundError):
            if waiting := [claim for claim in attempt.claims if claim.phase != "Bound"]:
                self._park(pod, [each.key for each in waiting], ClaimUnbound(*waiting[0].key))
                self._start_waiting(pod, waiting)
                yield from self._bind_pod_volumes(pod, waiting, node)
            else:
                self._stop_waiting(pod)
                yield from client.patch(pod, node=node.name)
                text = f"Successfully assigned {pod.namespace}/{pod.name} to {node.name}"
                component.log.event(pod, "Scheduled", text)

    def select_host(self, attempt: Attempt, assumed: Node | None) -> Node:
        """Follows the pod's preferences, then spreads a set's replicas, then all pods.

        Upstream breaks a tie at random, and here that is a choice.
        """
        pod, filters, placed = attempt.pod, self._filters, self._filters.placed
        # A pod that waits for its volumes has passed the filters, and meets them no more.
        is_waiting = pod.uid in self._bind_timeouts
        if assumed and is_waiting and filters.suits_volumes(attempt, assumed):
            return assumed
        if assumed and not filters.filter(attempt, assumed):
            return assumed
        nodes = list(self._nodes.all())
        if not nodes:
            raise Failure("no nodes available to schedule pods", NoNode().after(self._last_removal))
        if len(nodes) > 1:
            spread = Spread(0, 0, len(nodes) - 1, "order")
            first = self._component.actor.choose(pod.name, "selectHost", spread) % len(nodes)
            by_name = {node.name: node for node in nodes}
            names = sorted(by_name)
            names = sorted(names[first:] + names[:first], key=placed.counts.__getitem__)
            owner = self._component.client.server.by_uid.get(pod.owner)
            is_replica = isinstance(owner, ReplicaSet | StatefulSet)
            if is_replica:
                names.sort(key=placed.of_owner[pod.owner].__getitem__)
            nodes = [by_name[name] for name in names]
            if scores := attempt.topology.scores(
                nodes, is_replica, lambda node: not filters.filter(attempt, node)
            ):
                nodes.sort(key=lambda node: -scores[node.name])
            if meant := set(pod.spec.placement.assumed_nodes):
                nodes.sort(key=lambda node: node.name not in meant)
        refusals = []
        for node in nodes:
            if not (refusal := filters.filter(attempt, node)):
                return node
            refusals.append(refusal)
        raise _NoNodeFitsError(refusals)

    def _preempt(self, pod: Pod) -> Steps[None]:
        """Deletes the pods that must make room, and keeps their place for this one."""
        takes_claims = Change.SINGLE_POD_PREEMPTS in self._component.release
        if not takes_claims and self._filters.is_claim_taken(pod):
            return
        if not (found := find_victims(self._filters, pod, self._nodes.all())):
            return
        node, victims = found
        self._filters.placed.assume(pod, node.name)
        for victim in victims:
            latest = self._pods.find(victim.key)
            if latest and latest.uid == victim.uid and not latest.deleting:
                with suppress(NotFoundError):
                    yield from self._component.client.delete(victim)
                    text = f"Preempted by pod {pod.uid} on node {node.name}"
                    self._component.log.event(victim, "Preempted", text)

    def _bind_pod_volumes(self, pod: Pod, claims: list[Claim], node: Node) -> Steps[None]:
        """Sets a volume aside for each claim, or has one made for that node (BindPodVolumes).

        The cache has all of the volumes as taken before the first is written (AssumePodVolumes).
        """
        client, volumes = self._component.client, self._filters.volumes
        matches = self._filters.matching_volumes(claims, node)
        free = {key: volume for key, volume in matches.items() if not volume.claim}
        for key, volume in free.items():
            volumes.assume(evolve(volume, claim=key))
        try:
            for claim in {claim.key: claim for claim in claims}.values():
                if claim.key in free:
                    binding = {"claim": claim.key, "claim_uid": claim.uid}
                    volumes.remember((yield from client.update(free[claim.key], **binding)))
                elif claim.key not in matches and not claim.selected_node:
                    yield from client.patch(claim, selected_node=node.name)
                    self._provisioning.setdefault(pod.uid, []).append(claim.uid)
        except Failure:
            for volume in free.values():
                volumes.assume(volume)
            if free:
                self._try_again(_Event.VOLUME_CHANGED)
            raise

    def _check_bindings(self, pod: Pod) -> Steps[None]:
        """checkBindings. If a provisioner has taken the node off a claim, the pod backs off."""
        for claim in map(self._component.client.server.by_uid.get, self._provisioning[pod.uid]):
            if isinstance(claim, Claim) and not claim.selected_node and not claim.volume:
                self._binding_failed(pod, claim, f'provisioning failed for PVC "{claim.name}"')
                self._stop_waiting(pod)
                self._filters.placed.forget(pod.uid)
                backoff = min(2 * self._backoffs.get(pod.uid, 0) or SECOND, LONGEST_BACKOFF)
                self._backoffs[pod.uid] = backoff
                yield Sleep(backoff, Purpose.RETRY)
                return

    def _start_waiting(self, pod: Pod, claims: list[Claim]) -> None:
        """Upstream then starts again with the same node, so a timeout only posts an event."""
        if pod.uid not in self._bind_timeouts:
            text = self._component.release.says(Phrase.BINDING_TIMED_OUT)
            report = partial(self._binding_failed, pod, claims[0], text)
            self._bind_timeouts[pod.uid] = self._component.actor.after(BIND_TIMEOUT, report)

    def _stop_waiting(self, pod: Pod) -> None:
        self._provisioning.pop(pod.uid, None)
        if timer := self._bind_timeouts.pop(pod.uid, None):
            timer.cancel()

    def _binding_failed(self, pod: Pod, claim: Claim, reason: str) -> None:
        text = f'running PreBind plugin "VolumeBinding": binding volumes: {reason}'
        self._component.log.warning_event(
            pod, "FailedScheduling", text, (ClaimUnbound(*claim.key),)
        )

    def _park(self, pod: Pod, awaited: list[_Awaited], *causes: Cause) -> None:
        self._component.waits.fail(SchedulePod(pod.uid), causes)
        self._awaited[pod.key] = awaited
        for event in awaited:
            self._parked.setdefault(event, {})[pod.key] = None


def _what_may_help(pod: Pod, error: Failure) -> list[_Awaited]:
    if isinstance(error, ClaimError):
        return [error.claim, _Event.CLASS_CHANGED]
    if isinstance(error, _NoNodeFitsError) and error.only_nodes_matter:
        return [_Event.NODE_CHANGED]
    events: list[_Awaited] = [_Event.NODE_CHANGED, _Event.POD_LEFT]
    if pod.spec.claims:
        events += [_Event.VOLUME_CHANGED, _Event.CLASS_CHANGED]
        events += [(pod.namespace, name) for name in dict.fromkeys(pod.spec.claims)]
    elif isinstance(error, _NoNodeFitsError) and error.meets_limit:
        events.append(_Event.VOLUME_CHANGED)  # an attachment may go
    if pod.spec.placement.affinity or pod.spec.placement.spread:
        events.append(_Event.POD_PLACED)
    return events


def _why_refused(refusals: list[Refusal]) -> Causes:
    """Returns the objection of the node that came nearest to taking the pod, after the others'.

    A node that the pod's selector rules out was never meant for it, and so is the furthest.
    """
    nearest = max(refusals, key=lambda each: (each.is_selected, each.depth))
    others = {each.message: each.cause for each in refusals if each.message != nearest.message}
    return *map(OtherNodesRefused, others.values()), nearest.cause
