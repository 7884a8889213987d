"""The scheduler's queue, and its choice among the nodes that pass the filters."""

from collections import Counter
from contextlib import suppress

from volsim_models.api.component import Component
from volsim_models.api.objects import Claim, Key, Node, PersistentVolume, Pod, VolumeAttachment
from volsim_models.api.server import NotFoundError
from volsim_models.api.specs import DriverSpec
from volsim_models.api.workqueue import WorkQueue
from volsim_models.controllers.scheduler.filters import ClaimError, Filters, Refusal
from volsim_models.core.causes.base import Cause, Causes
from volsim_models.core.causes.objects import ClaimUnbound
from volsim_models.core.causes.scheduling import NoNode, OtherNodesRefused, Unschedulable
from volsim_models.core.errors import Failure
from volsim_models.core.goals import SchedulePod
from volsim_models.core.protocol import SECOND, Spread, Steps


class Scheduler:
    def __init__(self, component: Component, drivers: dict[str, DriverSpec]) -> None:
        self._component, client = component, component.client
        self._pods, self._nodes = client.informer(Pod), client.informer(Node)
        self._filters = Filters(component, drivers)
        self._queue = WorkQueue(component.actor, self.schedule_one, SECOND, 10 * SECOND)
        # The pods that wait for a change to one claim, or with None for any other change.
        self._parked: dict[Key | None, dict[Key, None]] = {}
        self._last_removal: Cause | None = None  # of a node
        self._pods.subscribe(self._pod_changed)
        self._nodes.subscribe(self._node_changed)
        client.informer(Claim).subscribe(self._claim_changed)
        client.informer(PersistentVolume).subscribe(lambda *_: self._try_again())
        if any(driver.max_volumes is not None for driver in drivers.values()):
            client.informer(VolumeAttachment).subscribe(lambda *_: self._try_again())

    def _node_changed(self, old: Node | None, new: Node | None) -> None:
        if old and not new:
            self._last_removal = self._component.client.server.history.removal_of(Node, old.key)
        traits = [n and (n.unschedulable, n.labels, n.taints, n.ready) for n in (old, new)]
        if traits[0] != traits[1]:
            self._try_again()

    def _pod_changed(self, old: Pod | None, new: Pod | None) -> None:
        placed = self._filters.placed
        if old and (not new or new.uid != old.uid or new.status.finished):
            placed.forget(old.uid)
            self._try_again()
        if new and not new.node:
            self._queue.add(new.key)
        elif new and not new.status.finished and not (old and old.node and old.uid == new.uid):
            placed.assume(new, new.node)
            self._component.waits.clear(SchedulePod(new.uid))
            self._try_again()

    def _claim_changed(self, old: Claim | None, new: Claim | None) -> None:
        if claim := new or old:
            self._try_again(claim.key)

    def _try_again(self, awaited: Key | None = None) -> None:
        for key in self._parked.pop(awaited, ()):
            self._queue.add(key)

    def schedule_one(self, key: Key) -> Steps[None]:
        """ScheduleOne. Claims that wait for a consumer are bound before the pod is."""
        component, client, filters = self._component, self._component.client, self._filters
        pod = self._pods.find(key)
        if not pod or client.server.by_uid.get(pod.uid, pod) is not pod or pod.node:
            return
        assumed = self._nodes.find(("", filters.placed.forget(pod.uid)))
        try:
            claims = filters.pre_filter(pod)
            node = self.select_host(pod, claims, assumed)
        except Failure as error:
            text = f"0/{len(self._nodes)} nodes are available: {error}."
            component.log.warning_event(pod, "FailedScheduling", text, error.causes)
            awaited = error.claim if isinstance(error, ClaimError) else None
            self._park(
                pod,
                awaited,
                Unschedulable(),
                *error.causes,
            )
            return
        filters.placed.assume(pod, node.name)
        with suppress(NotFoundError):
            if waiting := [claim for claim in claims if claim.phase != "Bound"]:
                self._park(pod, waiting[0].key, ClaimUnbound(*waiting[0].key))
                for claim in waiting:
                    yield from self._bind_pod_volume(claim, node)
            else:
                yield from client.patch(pod, node=node.name)
                text = f"Successfully assigned {pod.namespace}/{pod.name} to {node.name}"
                component.log.event(pod, "Scheduled", text)

    def select_host(self, pod: Pod, claims: list[Claim], assumed: Node | None) -> Node:
        """Spread a workload's pods, then all pods. Upstream breaks a tie at random."""
        filters, placed = self._filters, self._filters.placed
        if assumed and not filters.filter(pod, claims, assumed):
            return assumed
        siblings = placed.of_owner.get(pod.owner, Counter()) if pod.owner else Counter[str]()

        def load(node: Node) -> tuple[int, int]:
            return siblings.get(node.name, 0), len(placed.on_node.get(node.name, ()))

        nodes = sorted(self._nodes.all(), key=lambda node: node.name)
        if len(nodes) > 1:
            spread = Spread(0, 0, len(nodes) - 1, "order")
            first = self._component.actor.choose(pod.name, "selectHost", spread) % len(nodes)
            nodes = nodes[first:] + nodes[:first]
        refusals = []
        for node in sorted(nodes, key=load):
            if not (refusal := filters.filter(pod, claims, node)):
                return node
            refusals.append(refusal)
        if not refusals:
            raise Failure("no nodes available to schedule pods", NoNode().after(self._last_removal))
        counts = Counter(refusal.message for refusal in refusals)
        text = ", ".join(sorted(f"{count} {message}" for message, count in counts.items()))
        raise Failure(text, *_why_refused(refusals))

    def _bind_pod_volume(self, claim: Claim, node: Node) -> Steps[None]:
        """BindPodVolumes: set a volume aside for the claim, or have one made for that node."""
        client, volumes = self._component.client, self._filters.volumes
        volume = self._filters.volume_for(claim, node)
        if volume and not volume.claim:
            volumes.remember(
                (yield from client.update(volume, claim=claim.key, claim_uid=claim.uid))
            )
        elif not volume and not claim.selected_node:
            yield from client.patch(claim, selected_node=node.name)

    def _park(self, pod: Pod, awaited: Key | None, *causes: Cause) -> None:
        self._component.waits.fail(SchedulePod(pod.uid), causes)
        self._parked.setdefault(awaited, {})[pod.key] = None


def _why_refused(refusals: list[Refusal]) -> Causes:
    """The objection of the node that came nearest to taking the pod, after the others'.

    A node that the pod's selector rules out was never meant for it, and so is the furthest.
    """
    nearest = max(refusals, key=lambda each: (each.is_selected, each.depth))
    others = {each.message: each.cause for each in refusals if each.message != nearest.message}
    return *map(OtherNodesRefused, others.values()), nearest.cause
