"""The kubelet's report on its node. The volumes that it uses are half of the handshake."""

from collections.abc import Callable

from attrs import evolve

from volsim_models.api.component import Component
from volsim_models.api.objects import Node
from volsim_models.api.server import ApiError, NotFoundError
from volsim_models.api.specs import NodeSpec
from volsim_models.core.protocol import MINUTE, SECOND, Purpose, Steps, phase
from volsim_models.kubelet.volumemanager.base import Volumes

UPDATE_PERIOD = 10 * SECOND
REPORT_PERIOD = 5 * MINUTE  # an unchanged status is written this often
FIRST_UPDATE = 9200  # after time 0, where the recordings have it
FIRST_AFTER_START = 100  # registerWithAPIServer sleeps that long first


def node_object(spec: NodeSpec) -> Node:
    """initialNode."""
    return Node(
        name=spec.name, labels=spec.labels, taints=spec.taints, unschedulable=spec.unschedulable
    )


class NodeStatus:
    def __init__(
        self,
        component: Component,
        spec: NodeSpec,
        volumes: Volumes,
        fresh: bool,
        unlisted_drivers: Callable[[], tuple[str, ...]],
    ) -> None:
        """A kubelet registers its node only when it is `fresh`, that is, has just started."""
        self._component, self._spec, self._volumes = component, spec, volumes
        self._registered, self._unlisted_drivers = not fresh, unlisted_drivers
        actor, client = component.actor, component.client
        typical = FIRST_AFTER_START if fresh else FIRST_UPDATE
        first = actor.choose("node status", "phase", phase(typical, UPDATE_PERIOD))
        self._clock = actor.clock(UPDATE_PERIOD, first)
        self._reported_at = actor.now - REPORT_PERIOD * fresh
        self._reminder = actor.after(REPORT_PERIOD - 1, self._clock.poke, Purpose.REPEAT)
        volumes.changed.listeners.append(self._clock.poke)
        client.link.changed.listeners.append(self._clock.poke)
        client.notice(Node, spec.name, self._node_changed)
        if fresh:
            self._clock.poke()
        actor.start("node status", self._sync_node_status())

    def _node_changed(self, old: Node | None, new: Node | None) -> None:
        if new and not new.ready:
            self._clock.poke()

    def _sync_node_status(self) -> Steps[None]:
        client = self._component.client
        while True:
            yield self._clock
            try:
                if client.link.up:
                    yield from self.register_with_api_server()
                    yield from self.try_update_node_status()
            except NotFoundError:
                pass
            except ApiError:
                self._component.actor.after(0, self._clock.poke, Purpose.RETRY)

    def register_with_api_server(self) -> Steps[None]:
        """registerWithAPIServer."""
        client = self._component.client
        if not (self._registered or client.server.find(Node, ("", self._spec.name))):
            node = evolve(node_object(self._spec), unlisted_drivers=self._unlisted_drivers())
            yield from client.create(node)
        self._registered = True

    def try_update_node_status(self) -> Steps[None]:
        """tryUpdateNodeStatus, and markVolumesFromNode."""
        actor, client = self._component.actor, self._component.client
        node, began = client.server.get(Node, ("", self._spec.name)), actor.now
        if (in_use := self._volumes.get_volumes_in_use()) is None:
            in_use = node.volumes_in_use
        due = began - self._reported_at >= REPORT_PERIOD
        if due or in_use != node.volumes_in_use or not node.ready:
            yield from client.patch(node, volumes_in_use=in_use, heartbeat=began, ready=True)
            if not node.ready:
                text = f"Node {node.name} status is now: NodeReady"
                self._component.log.event(node, "NodeReady", text)
            self._reported_at = began
            self._reminder.cancel()
            wait = max(0, began + REPORT_PERIOD - 1 - actor.now)
            self._reminder = actor.after(wait, self._clock.poke, Purpose.REPEAT)
        self._volumes.desired.mark_volumes_reported_in_use(in_use)
