"""Names and small helpers used by the lab, and by its programs that run on a node."""

import time
from collections.abc import Callable
from pathlib import Path

STATE = Path("/state")  # the one folder that the control plane and all nodes share
LOGS = STATE / "logs"
KUBELET = "/var/lib/kubelet"
UNSHARE = ("unshare", "--net", "--mount", "--pid", "--uts", "--ipc", "--fork", "--kill-child")
API_ADDRESS = "10.99.0.1"  # exists only in the lab's own network namespace


def wait_until(condition: Callable[[], object], timeout: float) -> bool:
    deadline = time.monotonic() + timeout
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.1)
    return True


def require(condition: Callable[[], object], what: str, timeout: float = 120) -> None:
    if not wait_until(condition, timeout):
        raise TimeoutError(f"gave up waiting for {what}")
