"""The kubelet's report of the volumes that it uses: the first half of the handshake."""

from volsim_models.component import Component
from volsim_models.control.api import ApiError
from volsim_models.node.volume_manager import VolumeManager
from volsim_models.objects import Node
from volsim_models.protocol import MINUTE, SECOND, Purpose, Steps, phase

UPDATE_PERIOD = 10 * SECOND
REPORT_PERIOD = 5 * MINUTE  # an unchanged status is written this often
FIRST_UPDATE = 9200  # where the recordings have it


class NodeStatus:
    def __init__(self, component: Component, name: str, volumes: VolumeManager) -> None:
        self._component, self._node, self._volumes = component, Node(name=name), volumes
        actor = component.actor
        first = actor.choose("node status", "phase", phase(FIRST_UPDATE, UPDATE_PERIOD))
        self._clock = actor.clock(UPDATE_PERIOD, first)
        self._reported: tuple[str, ...] = ()
        self._reported_at = actor.now
        self._reminder = actor.after(REPORT_PERIOD - 1, self._clock.poke, Purpose.REPEAT)
        volumes.changed.listeners.append(self._clock.poke)
        actor.start("node status", self._sync_node_status())

    def _sync_node_status(self) -> Steps[None]:
        while True:
            yield self._clock
            try:
                yield from self.try_update_node_status()
            except ApiError:
                self._component.actor.after(0, self._clock.poke, Purpose.RETRY)

    def try_update_node_status(self) -> Steps[None]:
        """tryUpdateNodeStatus, and markVolumesFromNode."""
        actor, in_use = self._component.actor, self._volumes.get_volumes_in_use()
        if in_use != self._reported or actor.now - self._reported_at >= REPORT_PERIOD:
            began = actor.now
            yield from self._component.client.patch(
                self._node, volumes_in_use=in_use, heartbeat=began
            )
            self._reported, self._reported_at = in_use, began
            self._reminder.cancel()
            due = began + REPORT_PERIOD - 1 - actor.now
            self._reminder = actor.after(due, self._clock.poke, Purpose.REPEAT)
        self._volumes.desired.mark_volumes_reported_in_use(in_use)
