"""A logged background program that can be stopped abruptly and started again."""

import os
import signal
import subprocess
from collections.abc import Callable

from volsim._tools.confirm.lab.common import LOGS


class Process:
    def __init__(
        self, name: str, command: list[str], prefix: Callable[[], list[str]] = list
    ) -> None:
        self.log = LOGS / f"{name}.log"
        self._command, self._prefix = command, prefix
        self._child: subprocess.Popen[bytes] | None = None

    @property
    def running(self) -> bool:
        return self._child is not None and self._child.poll() is None

    @property
    def pid(self) -> int:
        assert self._child
        return self._child.pid

    def start(self) -> None:
        if not self.running:
            with self.log.open("ab") as log:
                command = [*self._prefix(), *self._command]
                self._child = subprocess.Popen(command, stdout=log, stderr=log, process_group=0)

    def stop(self) -> None:
        if self._child and self.running:
            os.killpg(self._child.pid, signal.SIGKILL)
            self._child.wait()
