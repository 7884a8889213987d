"""gRPC over Unix sockets, with messages as bytes."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc

from volsim._tools.confirm.lab.common import STATE
from volsim._tools.confirm.lab.csi.proxy import snake_case
from volsim._tools.confirm.lab.journal import CallError

Handler = Callable[[str, bytes, grpc.ServicerContext], bytes]  # of a method's name and its request
_IDENTITY = ("GetPluginInfo", "GetPluginCapabilities", "Probe")


def users_socket(node: str) -> Path:
    """Returns the socket that the user's own driver serves on that node."""
    return STATE / f"{node}.sock"


class RemoteDriver:
    """A driver in another process. It connects anew for each call, as the kubelet does."""

    def __init__(self, socket: Callable[[], Path]) -> None:
        self._socket = socket

    def call(self, method: str, request: bytes, timeout: float | None = None) -> bytes:
        service = "Node" if method.startswith("Node") else "Controller"
        path = f"/csi.v1.{'Identity' if method in _IDENTITY else service}/{method}"
        options = [("grpc.default_authority", "localhost"), ("grpc.use_local_subchannel_pool", 1)]
        with grpc.insecure_channel(f"unix://{self._socket()}", options) as channel:
            try:
                stub: grpc.UnaryUnaryMultiCallable[bytes, bytes] = channel.unary_unary(path)
                return stub(request, timeout)
            except grpc.RpcError as error:
                code = error.code().name.title().replace("_", "").replace("Cancelled", "Canceled")
                raise CallError(code, error.details() or "") from None


class _EveryMethod(grpc.GenericRpcHandler):
    def __init__(self, handler: Handler) -> None:
        self._handler = handler

    def service(self, details: grpc.HandlerCallDetails) -> "grpc.RpcMethodHandler[bytes, bytes]":
        def handle(request: bytes, context: grpc.ServicerContext) -> bytes:
            try:
                return self._handler(details.method.rpartition("/")[2], request, context)
            except CallError as error:
                name = snake_case(error.code).upper().replace("CANCELED", "CANCELLED")
                context.abort(grpc.StatusCode[name], error.description)

        return grpc.unary_unary_rpc_method_handler(handle)


def listen(socket: Path, handler: Handler) -> grpc.Server:
    """Serves every method on the socket, for as long as the returned server is kept."""
    socket.parent.mkdir(parents=True, exist_ok=True)
    socket.unlink(missing_ok=True)
    server = grpc.server(ThreadPoolExecutor(64), [_EveryMethod(handler)])
    server.add_insecure_port(f"unix://{socket}")
    server.start()
    return server
