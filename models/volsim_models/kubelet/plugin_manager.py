"""The kubelet's plugin manager: pkg/kubelet/pluginmanager, with the CSI plugin's handler."""

from contextlib import suppress

from volsim_models.api.component import Component
from volsim_models.api.objects import Node
from volsim_models.api.server import ApiError
from volsim_models.core.errors import Failure
from volsim_models.core.extension import overridable
from volsim_models.core.protocol import SECOND, Purpose, Sleep, Steps
from volsim_models.core.releases import Change
from volsim_models.csi.endpoint import Endpoint, RegistrationSocket

RECONCILE_PERIOD, FIRST_PASS = SECOND, 40
FIRST_BACKOFF, LONGEST_BACKOFF = 500, 122 * SECOND
UPDATE_WAITS = (10, 50, 250)  # between the four tries to write the CSINode


class PluginManager:
    """Registers each driver whose socket is in plugins_registry. It has `client`."""

    def __init__(
        self, component: Component, node: str, endpoints: dict[str, Endpoint], fresh: bool
    ) -> None:
        """Unless the kubelet is `fresh`, the sockets that are there have long been registered."""
        self._component, self._node, self._endpoints = component, node, endpoints
        self.client = component.client
        self._clock = component.actor.clock(RECONCILE_PERIOD, FIRST_PASS)
        self._actual = {name: None if fresh else each.socket for name, each in endpoints.items()}
        self._busy: set[str] = set()
        self._backoffs: dict[str, int] = {}
        found = self.client.server.find(Node, ("", node))
        self._unlisted = set(found.unlisted_drivers if found else endpoints)  # a CSINode goes too
        for name, endpoint in endpoints.items():
            endpoint.registered = self._actual[name] is not None
        component.actor.start("plugin manager", self._reconcile())

    def unlisted_drivers(self) -> tuple[str, ...]:
        """Those that a CSINode made now would lack."""
        return tuple(sorted(self._unlisted))

    def sockets_changed(self) -> None:
        self._clock.poke()

    def _reconcile(self) -> Steps[None]:
        """A socket that is gone or new is deregistered on one pass, and registered on the next."""
        actor = self._component.actor
        while True:
            yield self._clock
            for driver, endpoint in self._endpoints.items():
                known, socket = self._actual[driver], endpoint.socket
                if known is socket or driver in self._busy:
                    continue
                if known:
                    self._busy.add(driver)
                    actor.start(driver, self._unregister(driver))
                elif socket and socket.is_served:
                    self._busy.add(driver)
                    actor.start(driver, self._register(driver, socket))

    def _register(self, driver: str, socket: RegistrationSocket) -> Steps[None]:
        """GenerateRegisterPluginFunc."""
        self._actual[driver] = socket
        try:
            yield from self.register_plugin(driver)
            self._backoffs.pop(driver, None)
        except Failure as error:
            error.within("RegisterPlugin error -- plugin registration failed with err")
            self._component.log.error(error.message, error.causes)
            socket.notify_failure(error)
            if Change.REGISTRATION_RETRIED in self._component.release:
                self._actual[driver] = None
            wait = min(2 * self._backoffs.get(driver, 0) or FIRST_BACKOFF, LONGEST_BACKOFF)
            self._backoffs[driver] = wait
            yield Sleep(wait, Purpose.RETRY)
        self._finish(driver)

    def _unregister(self, driver: str) -> Steps[None]:
        self._actual[driver] = None
        yield from self.deregister_plugin(driver)
        self._finish(driver)

    def _finish(self, driver: str) -> None:
        self._busy.remove(driver)
        if self._actual[driver] is not self._endpoints[driver].socket:
            self._clock.poke()

    @overridable("RegisterPlugin")
    def register_plugin(self, driver: str) -> Steps[None]:
        """Lets mounts use the driver, calls NodeGetInfo, and lists the driver in the CSINode."""
        endpoint, socket = self._endpoints[driver], self._actual[driver]
        assert socket
        endpoint.registered, endpoint.restart = True, ()
        try:
            yield from socket.get_node_info()
            self._unlisted.discard(driver)
            yield from self._update_csi_node()
        except Failure:
            yield from self.deregister_plugin(driver)
            raise

    @overridable("DeRegisterPlugin")
    def deregister_plugin(self, driver: str) -> Steps[None]:
        """Takes the driver out of the kubelet's list and, if it can, out of the CSINode."""
        self._endpoints[driver].registered = False
        self._unlisted.add(driver)
        with suppress(ApiError):
            yield from self._update_csi_node()

    def _update_csi_node(self) -> Steps[None]:
        waits = list(UPDATE_WAITS)
        while node := self.client.server.find(Node, ("", self._node)):
            if set(node.unlisted_drivers) == self._unlisted:
                return
            try:
                yield from self.client.patch(node, unlisted_drivers=self.unlisted_drivers())
            except ApiError:
                if not waits:
                    raise
                yield Sleep(waits.pop(0), Purpose.POLL)
