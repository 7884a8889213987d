"""Background programs, and namespaces in which to run them."""

import os
import signal
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path

from volsim._tools.confirm.lab.common import LOGS, UNSHARE, require, run


class Process:
    """A program that has a log, and that can be stopped abruptly and started again."""

    def __init__(
        self, name: str, command: Sequence[str], prefix: Callable[[], list[str]] = list
    ) -> None:
        self.name, self.log = name, LOGS / f"{name}.log"
        self._command, self._prefix = command, prefix
        self._child: subprocess.Popen[bytes] | None = None
        self._is_meant_to_run = False

    @property
    def running(self) -> bool:
        return self._child is not None and self._child.poll() is None

    @property
    def pid(self) -> int:
        assert self._child
        return self._child.pid

    def start(self) -> None:
        self._is_meant_to_run = True
        if not self.running:
            with self.log.open("ab") as log:
                command = [*self._prefix(), *self._command]
                self._child = subprocess.Popen(command, stdout=log, stderr=log, process_group=0)

    def stop(self) -> None:
        if self._child and self.running:
            os.killpg(self._child.pid, signal.SIGKILL)
            self._child.wait()
        self._is_meant_to_run = False

    def check(self) -> None:
        """Ends the run with the last lines of its log, if it has exited by itself."""
        if self._is_meant_to_run and not self.running:
            last = self.log.read_text(errors="replace").strip().splitlines()[-3:]
            raise RuntimeError(f"{self.name} exited: {' '.join(last)[-500:]}")


class Machine(Process):
    """A first process in namespaces of its own. It creates /run/up when it is ready."""

    def __init__(self, name: str, command: Sequence[str]) -> None:
        super().__init__(name, [*UNSHARE, *command])

    @property
    def root(self) -> Path:
        return Path(f"/proc/{self.pid}/root")

    def boot(self) -> None:
        def is_ready() -> bool:
            self.check()
            return (self.root / "run/up").exists()

        self.start()
        require(is_ready, f"{self.name} to boot")

    def run(self, *command: str, timeout: float | None = None) -> str:
        return run(*self.nsenter(), *command, timeout=timeout)

    def nsenter(self) -> list[str]:
        """Returns the words that make the command after them run in its namespaces."""
        pid = self.pid
        return f"nsenter -t {pid} -m -n -u -i --pid=/proc/{pid}/ns/pid_for_children".split()
