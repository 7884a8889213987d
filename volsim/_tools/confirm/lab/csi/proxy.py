"""The proxy before each driver, which records its calls and injects the scenario's faults.

Requests and answers pass through as bytes, so a field that the lab does not know stays.
"""

import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Protocol

from volsim._json import Json
from volsim._tools.confirm.lab import journal, names, settings
from volsim._tools.confirm.lab.common import STATE
from volsim._tools.confirm.lab.csi import csi_pb2 as csi
from volsim._tools.confirm.lab.csi.controller_service import ControllerService
from volsim._tools.confirm.lab.csi.node_service import NodeService
from volsim._tools.confirm.lab.journal import CallError

USERS_DRIVER = STATE / "users-driver"  # holds the name that the user's own driver has given
RECORDED = (
    *("CreateVolume", "DeleteVolume", "ControllerExpandVolume", "NodeExpandVolume"),
    *("ControllerPublishVolume", "NodeStageVolume", "NodePublishVolume"),
    *("NodeUnpublishVolume", "NodeUnstageVolume", "ControllerUnpublishVolume"),
)
_INLINE_TARGET = re.compile(r"/volumes/kubernetes\.io~csi/([^/]+)/mount$")


class Backend(Protocol):
    """A driver, in this process or in another."""

    def call(self, method: str, request: bytes, timeout: float | None = None) -> bytes:
        """Returns the answer to a method such as NodeStageVolume, or raises CallError."""


def snake_case(name: str) -> str:
    return re.sub(r"(?<=.)(?=[A-Z])", "_", name).lower()


def request_of(method: str, data: bytes) -> Any:
    return getattr(csi, f"{method}Request").FromString(data)


class LabDriver:
    """The lab's own driver. Its work goes on after the caller has given up."""

    def __init__(self, driver: settings.Driver, node: str) -> None:
        self._services = ControllerService(driver), NodeService(driver, node)

    def call(self, method: str, request: bytes, timeout: float | None = None) -> bytes:
        for service in self._services:
            if handler := getattr(service, snake_case(method), None):
                try:
                    return bytes(handler(request_of(method, request)).SerializeToString())
                except OSError as error:
                    raise CallError("Internal", str(error)) from error
        raise CallError("Unimplemented", f"unknown method {method}")


class Proxy:
    """With `locks`, a node call is Aborted while another for its volume is running or delayed."""

    def __init__(self, backend: Backend, locks: bool = False) -> None:
        self._backend, self._locks = backend, locks
        self._running: dict[str, threading.Lock] = {}

    def call(
        self, method: str, data: bytes, node: str, timeout: float, is_connected: Callable[[], bool]
    ) -> bytes:
        if method == "NodeGetInfo":
            journal.suffer({"call": method, "node": node, "volume": ""})
        if method not in RECORDED:
            return self._backend.call(method, data, timeout)
        request, deadline = request_of(method, data), time.monotonic() + timeout
        call = _described(method, request) | {"node": node}

        def caller_waits() -> bool:
            return is_connected() and time.monotonic() < deadline

        def work() -> bytes:
            remaining = deadline - time.monotonic()  # a call that is late on purpose gets none
            reply = self._backend.call(method, data, remaining if remaining > 0 else None)
            if method == "CreateVolume":
                names.add(csi.CreateVolumeResponse.FromString(reply).volume.volume_id, request.name)
            return reply

        return journal.serve(call, work, caller_waits, self._lock(call["volume"]))

    @contextmanager
    def _lock(self, handle: str) -> Iterator[None]:
        lock = self._running.setdefault(handle, threading.Lock()) if self._locks else None
        if lock and not lock.acquire(blocking=False):
            raise CallError("Aborted", f"another call for {handle} is running")
        try:
            yield
        finally:
            if lock:
                lock.release()


def _described(method: str, request: Any) -> Json:
    """Returns the journal's entry for a request. Of its secrets it has only the keys."""
    handle = request.name if method == "CreateVolume" else request.volume_id
    call = {"call": method, "node": "", "volume": handle}
    if target := getattr(request, "target_path", ""):
        call["target"] = target
        if handle not in names.by_handle() and (inline := _INLINE_TARGET.search(target)):
            names.add(handle, inline[1])
    if secrets := getattr(request, "secrets", None):
        call["secrets"] = sorted(secrets)
    return call
