"""The CSI node plugin, which registers itself. Its arguments are the node, and the drivers.

Field numbers are those of csi.proto (v1) and of the kubelet's pluginregistration/v1/api.proto.
"""

import json
import re
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import grpc

from volsim._tools.confirm.lab import calls, wire
from volsim._tools.confirm.lab.common import KUBELET
from volsim._tools.confirm.lab.volumes import Volumes
from volsim_models.api.specs import DriverSpec

Request = dict[int, str]
Handler = Callable[[Request, grpc.ServicerContext], wire.Message]
_STAGE_UNSTAGE: wire.Message = {1: {1: {1: 1}}}
_mounting = threading.Lock()
_volume_locks: dict[tuple[DriverSpec, str], threading.Lock] = {}


def _constant(reply: wire.Message) -> Handler:
    return lambda request, context: reply


@contextmanager
def _alone(driver: DriverSpec, volume: str) -> Iterator[None]:
    lock = _volume_locks.setdefault((driver, volume), threading.Lock())
    if not lock.acquire(blocking=False):
        raise calls.CallError("Aborted", f"another call for {volume} is running")
    try:
        yield
    finally:
        lock.release()


def _journalled(
    method: str, volumes: Volumes, path: int, work: Callable[[Request], None]
) -> Handler:
    def handle(request: Request, context: grpc.ServicerContext) -> wire.Message:
        def locked() -> None:
            with _mounting:
                work(request)

        call = {"call": method, "node": volumes.node, "volume": request[1], "path": request[path]}
        lock = _alone(volumes.driver, request[1]) if volumes.driver.lock else None
        try:
            calls.serve(call, locked, context.is_active, lock)
        except calls.CallError as error:
            name = re.sub(r"(?<=.)(?=[A-Z])", "_", error.code).upper()
            context.abort(grpc.StatusCode[name.replace("CANCELED", "CANCELLED")], str(error))
        return {}

    return handle


def _node_service(volumes: Volumes) -> dict[str, Handler]:
    work: dict[str, tuple[int, Callable[[Request], None]]] = {  # the path's field, and the work
        "NodeStageVolume": (3, lambda r: volumes.stage(r[1], r[3])),
        "NodeUnstageVolume": (2, lambda r: volumes.unstage(r[2])),
        "NodePublishVolume": (4, lambda r: volumes.publish(r[1], r.get(3, ""), r[4], 6 in r)),
        "NodeUnpublishVolume": (2, lambda r: volumes.unpublish(r[1], r[2])),
    }
    return {
        "NodeGetInfo": _constant({1: volumes.node, 2: volumes.driver.max_volumes or 0}),
        "NodeGetCapabilities": _constant(_STAGE_UNSTAGE if volumes.driver.stage else {}),
        **{method: _journalled(method, volumes, *how) for method, how in work.items()},
    }


def _listen(socket: Path, service: str, handlers: dict[str, Handler]) -> grpc.Server:
    socket.parent.mkdir(parents=True, exist_ok=True)
    socket.unlink(missing_ok=True)
    methods = {
        name: grpc.unary_unary_rpc_method_handler(handler, wire.decode, wire.encode)
        for name, handler in handlers.items()
    }
    server = grpc.server(
        ThreadPoolExecutor(64), [grpc.method_handlers_generic_handler(service, methods)]
    )
    server.add_insecure_port(f"unix://{socket}")
    server.start()
    return server


def main(node: str, drivers: str) -> None:
    servers = []
    for driver in (DriverSpec(**fields) for fields in json.loads(drivers)):
        endpoint = Path(KUBELET, "plugins", driver.name, "csi.sock")
        servers.append(_listen(endpoint, "csi.v1.Node", _node_service(Volumes(driver, node))))
        info = _constant({1: "CSIPlugin", 2: driver.name, 3: str(endpoint), 4: "1.0.0"})
        registration = {"GetInfo": info, "NotifyRegistrationStatus": _constant({})}
        socket = Path(KUBELET, "plugins_registry", f"{driver.name}-reg.sock")
        servers.append(_listen(socket, "pluginregistration.Registration", registration))
    threading.Event().wait()


if __name__ == "__main__":
    main(*sys.argv[1:])
