"""Stands for node-driver-registrar: it serves the socket by which the kubelet finds a driver."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import grpc

from volsim._tools.confirm.lab.common import stop_file
from volsim._tools.confirm.lab.csi import csi_pb2 as csi
from volsim._tools.confirm.lab.csi import transport
from volsim._tools.confirm.lab.settings import Driver

_PERIOD = 0.2
_FIRST_BACKOFF, _LONGEST_BACKOFF = 10, 300
_IS_REGISTERED = b"\x08\x01"  # how a RegistrationStatus with plugin_registered begins


def has_container(name: str, folder: str) -> bool:
    """Says whether a container of that name runs on this node, and has that folder of it."""
    for table in Path("/proc").glob("[0-9]*/mountinfo"):
        with suppress(OSError):  # the process has ended
            roots = [line.split()[3] for line in table.read_text().splitlines()]
            if folder in roots and any(f"/containers/{name}/" in each for each in roots):
                return True
    return False


class Registrar:
    """If the driver has a DaemonSet, it serves only while that one's registrar container runs."""

    def __init__(self, driver: Driver, node: str, kubelet_root: str, endpoint: Path) -> None:
        self._driver, self._node = driver, node
        self._folder = driver.registry or f"{kubelet_root}/plugins_registry"
        self._info = csi.PluginInfo(
            type="CSIPlugin", name=driver.name, endpoint=str(endpoint), supported_versions=["1.0.0"]
        )
        self._refused = threading.Event()

    def run(self) -> None:
        """After a refusal it exits, and is started again with a container's back-off."""
        socket, backoff = Path(self._folder, f"{self._driver.name}-reg.sock"), 0
        while True:
            _wait_for(self._is_wanted)
            server = transport.listen(socket, self._answer)
            _wait_for(lambda: self._refused.is_set() or not self._is_wanted())
            if self._refused.is_set():
                time.sleep(backoff or 1)
                backoff = min(2 * backoff or _FIRST_BACKOFF, _LONGEST_BACKOFF)
                self._refused.clear()
            server.stop(None).wait()
            socket.unlink(missing_ok=True)

    def _is_wanted(self) -> bool:
        name = self._driver.registrar
        return not stop_file(self._node).exists() and (
            not name or has_container(name, self._folder)
        )

    def _answer(self, method: str, request: bytes, context: grpc.ServicerContext) -> bytes:
        if method == "GetInfo":
            return self._info.SerializeToString()
        if not (request.startswith(_IS_REGISTERED) or self._driver.registers_once):
            self._refused.set()
        return b""


def _wait_for(condition: Callable[[], bool]) -> None:
    while not condition():
        time.sleep(_PERIOD)
