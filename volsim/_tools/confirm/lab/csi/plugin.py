"""The program on each node that registers the drivers with the kubelet, each behind a proxy."""

import os
import subprocess
import sys
import threading
from pathlib import Path

import grpc

from volsim._tools.confirm.lab import settings
from volsim._tools.confirm.lab.common import wait_until
from volsim._tools.confirm.lab.csi import csi_pb2 as csi
from volsim._tools.confirm.lab.csi import transport
from volsim._tools.confirm.lab.csi.proxy import USERS_DRIVER, LabDriver, Proxy
from volsim._tools.confirm.lab.csi.registrar import Registrar
from volsim._tools.confirm.lab.journal import CallError

_NO_DEADLINE = 86400
_DRIVER_START = 120


def _serve(name: str, node: str, root: str, proxy: Proxy) -> grpc.Server:
    """Serves the driver's socket, and starts its registrar."""
    endpoint = Path(root, "plugins", name, "csi.sock")

    def forward(method: str, request: bytes, context: grpc.ServicerContext) -> bytes:
        timeout = min(context.time_remaining(), _NO_DEADLINE)
        return proxy.call(method, request, node, timeout, context.is_active)

    server = transport.listen(endpoint, forward)
    registrar = Registrar(settings.current().drivers[name], node, root, endpoint)
    threading.Thread(target=registrar.run, daemon=True).start()
    return server


def _start_users_driver(node: str) -> tuple[str, Proxy]:
    """Starts it in this process's group, so that both are stopped as one, and asks its name."""
    given, socket = settings.current(), transport.users_socket(node)
    socket.unlink(missing_ok=True)
    os.makedirs(given.directory, exist_ok=True)
    environment = os.environ | {"CSI_ENDPOINT": f"unix://{socket}", "NODE_NAME": node}
    child = subprocess.Popen(["sh", "-c", given.csi_driver], cwd=given.directory, env=environment)
    driver = transport.RemoteDriver(lambda: socket)

    def ask_name() -> str:
        if child.poll() is not None:
            sys.exit(f"(--csi-driver ended with status {child.returncode})")
        try:
            return csi.GetPluginInfoResponse.FromString(driver.call("GetPluginInfo", b"", 10)).name
        except CallError:
            return ""

    if not wait_until(lambda: socket.exists() and ask_name(), _DRIVER_START):
        sys.exit(f"(--csi-driver did not answer at $CSI_ENDPOINT within {_DRIVER_START} s)")
    if (name := ask_name()) not in given.drivers:
        sys.exit(f"(--csi-driver is {name}, but the scenario uses {', '.join(given.drivers)})")
    USERS_DRIVER.write_text(name)
    return name, Proxy(driver)


def main(node: str, kubelet_root: str) -> None:
    given = settings.current()
    proxies = {name: Proxy(LabDriver(d, node), d.lock) for name, d in given.drivers.items()}
    if given.csi_driver:
        name, proxies[name] = _start_users_driver(node)
    servers = [_serve(name, node, kubelet_root, proxy) for name, proxy in proxies.items()]
    print(f"serving {len(servers)} drivers", flush=True)
    threading.Event().wait()


if __name__ == "__main__":
    main(*sys.argv[1:])
