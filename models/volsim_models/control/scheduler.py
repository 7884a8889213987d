"""The scheduler, with the rules that concern volumes."""

from volsim_models.component import Component
from volsim_models.control.api import NotFoundError
from volsim_models.control.binder import waits_for_consumer
from volsim_models.control.workqueue import WorkQueue
from volsim_models.errors import Cause, Failure
from volsim_models.objects import ApiObject, Claim, Key, Node, Pod
from volsim_models.protocol import SECOND, Steps
from volsim_models.releases import Phrase


class Scheduler:
    def __init__(self, component: Component) -> None:
        self._component, client = component, component.client
        self._pending, self._claims = client.informer(Pod, node=""), client.informer(Claim)
        self._queue = WorkQueue(component.actor, self.schedule_one, SECOND, 10 * SECOND)
        self._unschedulable: dict[Key, None] = {}
        self._pending.subscribe(self._queue.add_changed)
        self._claims.subscribe(self._try_again)
        client.server.watch(Node, None, self._node_changed)
        client.server.watch(Pod, None, self._pod_changed)

    def _node_changed(self, old: Node | None, new: Node | None) -> None:
        if not old or not new or (old.unschedulable, old.labels) != (new.unschedulable, new.labels):
            self._try_again(old, new)

    def _pod_changed(self, old: Pod | None, new: Pod | None) -> None:
        if not new or new.status.finished:
            self._try_again(old, new)

    def _try_again(self, old: ApiObject | None, new: ApiObject | None) -> None:
        keys, self._unschedulable = self._unschedulable, {}
        for key in keys:
            self._queue.add(key)

    def schedule_one(self, key: Key) -> Steps[None]:
        """ScheduleOne. Claims that wait for a consumer are bound before the pod is."""
        component, client = self._component, self._component.client
        if not (pod := self._pending.find(key)):
            return
        nodes = list(client.server.all(Node))
        try:
            unbound = self._pre_filter(pod)
            node = self._filter(pod, nodes[0])
        except Failure as error:
            text = f"0/{len(nodes)} nodes are available: {error}."
            component.log.warning_event(pod, "FailedScheduling", text, error.causes)
            self._park(pod, Cause("the scheduler cannot place it"), *error.causes)
            return
        try:
            if unbound:
                self._park(pod, _unbound(unbound[0]))
                for claim in unbound:
                    if not claim.selected_node:
                        yield from client.patch(claim, selected_node=node.name)
            elif not client.server.get(Pod, key).node:
                yield from client.patch(pod, node=node.name)
                text = f"Successfully assigned {pod.namespace}/{pod.name} to {node.name}"
                component.log.event(pod, "Scheduled", text)
        except NotFoundError:
            pass

    def _park(self, pod: Pod, *causes: Cause) -> None:
        self._component.waits.block(("start", pod.uid), causes)
        self._unschedulable[pod.key] = None

    def _pre_filter(self, pod: Pod) -> list[Claim]:
        """VolumeBinding and VolumeRestrictions. Returns the claims that wait for a node."""
        api, unbound = self._component.client.server, []
        count = self._component.release.says(Phrase.UNSCHEDULABLE_COUNT).format(nodes=1)
        for name in pod.spec.claims:
            claim, named = (
                self._claims.find((pod.namespace, name)),
                f'persistentvolumeclaim "{name}"',
            )
            if claim is None:
                raise Failure(f"{count}{named} not found", *NotFoundError(Claim, name).causes)
            if claim.deleting:
                cause = Cause(f'its claim "{name}" is being deleted', "claim-deleted")
                raise Failure(f"{count}{named} is being deleted", cause)
            if claim.phase != "Bound":
                if not (claim.selected_node or waits_for_consumer(api, claim)):
                    text = f"{count}pod has unbound immediate PersistentVolumeClaims"
                    raise Failure(text, _unbound(claim))
                unbound.append(claim)
            if "ReadWriteOncePod" in claim.access_modes:
                self._check_single_pod(pod, claim)
        return unbound

    def _check_single_pod(self, pod: Pod, claim: Claim) -> None:
        for other in self._component.client.server.all(Pod):
            placed = other.node and not other.status.finished and other.uid != pod.uid
            if placed and other.namespace == pod.namespace and claim.name in other.spec.claims:
                text = f'its claim "{claim.name}" is ReadWriteOncePod, and pod {other.name} has it'
                raise Failure(
                    "1 node has pod using PersistentVolumeClaim with the same name and "
                    "ReadWriteOncePod access mode",
                    Cause(text, "single-pod-volume", ("pod", other.uid), ("go", other.uid)),
                )

    def _filter(self, pod: Pod, node: Node) -> Node:
        if node.unschedulable:
            cause = Cause(f"{node.name} is cordoned", "node-cordoned")
            raise Failure("1 node(s) were unschedulable", cause)
        if node.labels is not None and not pod.spec.node_selector.items() <= node.labels.items():
            cause = Cause(f"{node.name} does not match its nodeSelector", "node-selector")
            raise Failure("1 node(s) didn't match Pod's node affinity/selector", cause)
        return node


def _unbound(claim: Claim) -> Cause:
    return Cause(
        f'its claim "{claim.name}" is not bound', "unbound-claim", (), ("bind", *claim.key)
    )
