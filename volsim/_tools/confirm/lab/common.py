"""Names and small helpers that all of the lab's programs use."""

import fcntl
import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from volsim._json import Json

STATE = Path("/state")  # the one folder that the control plane and all nodes share
LOGS = STATE / "logs"
UNSHARE = ("unshare", "--net", "--mount", "--pid", "--uts", "--ipc", "--fork", "--kill-child")
API_ADDRESS = "10.99.0.1"  # exists only in the lab's own network namespace
RESULT, FAILURE, DONE = "result.json", "failure.txt", "done"  # files in the output folder
START_TIMEOUT = 600  # seconds, which a loaded or an emulated machine may need


def wait_until(condition: Callable[[], object], timeout: float, period: float = 0.1) -> bool:
    """Polls the condition, and says whether it came to hold within the timeout."""
    deadline = time.monotonic() + timeout
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(period)
    return True


def require(
    condition: Callable[[], object], what: str, timeout: float = START_TIMEOUT, period: float = 0.1
) -> None:
    """Waits for the condition, and raises TimeoutError if it does not come to hold."""
    if not wait_until(condition, timeout, period):
        raise TimeoutError(f"gave up waiting for {what}")


def run(*command: str | Path, timeout: float | None = None) -> str:
    """Runs a command and returns its output. A failure is a ChildProcessError with its message."""
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=timeout)
    except subprocess.TimeoutExpired:
        raise TimeoutError(f"it did not end within {timeout:g} s") from None
    if done.returncode:
        raise ChildProcessError(done.stderr.strip() or f"{command[0]}: status {done.returncode}")
    return done.stdout


def program(module: str, *arguments: str) -> list[str]:
    """Returns the command that runs one of the lab's modules."""
    return [sys.executable, "-m", f"{__package__}.{module}", *arguments]


@contextmanager
def shared(name: str) -> Iterator[Json]:
    """Locks a mapping that all of the lab's processes share, and saves the changes to it."""
    with (STATE / f"{name}.json").open("a+") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        file.seek(0)
        before = file.read() or "{}"
        content = json.loads(before)
        yield content
        if (after := json.dumps(content)) != before:
            file.truncate(0)
            file.write(after)


def stop_file(node: str) -> Path:
    """Returns the file that exists while a step has stopped the node's registrars."""
    return STATE / f"registrar-{node}.stopped"
