"""Runs `volsim` commands and shells in this process, in a scratch folder."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout, suppress
from io import StringIO
from pathlib import Path
from typing import NamedTuple

import click

from volsim._errors import InputError
from volsim._scenario.fix_files import read_overrides
from volsim._shell.interpreter import Reply, execute, open_shell
from volsim._shell.session import Session
from volsim._shell.shell import Shell

# A browser has no processes, and a lesson must print the same on every machine.
_ONE_JOB = {command: {"jobs": 1} for command in ("explore", "check", "bisect")}


class Captured(NamedTuple):
    output: str
    messages: str  # from standard error


def _run_volsim(volsim: click.Group, arguments: list[str], columns: int) -> Captured:
    """Runs the command without colours, and returns what it printed.

    Its exit status is dropped, since most lessons are about what goes wrong.
    """
    out, err = StringIO(), StringIO()
    plain = {"COLUMNS": str(columns), "FORCE_COLOR": "", "TTY_COMPATIBLE": "0"}
    try:
        with _environment(plain), redirect_stdout(out), redirect_stderr(err), suppress(SystemExit):
            volsim.main(arguments, "volsim", standalone_mode=False, default_map=_ONE_JOB)
    except click.ClickException as error:
        raise InputError(error.format_message()) from None
    except click.Abort:
        raise KeyboardInterrupt from None
    return Captured(out.getvalue(), err.getvalue())


@contextmanager
def _environment(values: dict[str, str]) -> Iterator[None]:
    before = {name: os.environ.get(name) for name in values}
    os.environ.update(values)
    try:
        yield
    finally:
        for name, value in before.items():
            if value is None:
                del os.environ[name]
            else:
                os.environ[name] = value


class Runner:
    """Owns the scratch folder, until it is closed."""

    def __init__(self, volsim: click.Group, files: dict[str, bytes], columns: int) -> None:
        self.volsim, self._columns = volsim, columns
        self._scratch = tempfile.TemporaryDirectory(prefix="volsim-lesson-")
        self.folder = Path(self._scratch.name)
        self.put(files)

    def put(self, files: dict[str, bytes]) -> None:
        for name, content in files.items():
            (self.folder / name).write_bytes(content)
        self._seen = self._files()

    def close(self) -> None:
        self._scratch.cleanup()

    def run(self, arguments: list[str]) -> Captured:
        with chdir(self.folder):
            return _run_volsim(self.volsim, arguments, self._columns)

    def open_shell(self, arguments: list[str]) -> Shell:
        """Opens what `volsim shell` would with these arguments."""
        given = self.volsim.commands["shell"].make_context("shell", list(arguments)).params
        with chdir(self.folder):
            overrides = read_overrides(given["kubernetes"], given["fix"], given["revert"])
            shell = open_shell(Session(given["sources"], overrides))
        shell.width = self._columns
        return shell

    def execute(self, shell: Shell, text: str) -> Reply:
        """Carries out the first line. Any further lines are its here-document."""
        line, *more = text.split("\n")
        rest = iter(more)
        with chdir(self.folder):
            return execute(shell, line, lambda: next(rest, None))

    def new_files(self) -> list[Path]:
        """Returns the files that have been written since this was last asked."""
        before, self._seen = self._seen, self._files()
        return [path for path, written in self._seen.items() if before.get(path) != written]

    def _files(self) -> dict[Path, tuple[int, int]]:
        statuses = ((path, path.stat()) for path in sorted(self.folder.iterdir()))
        return {path: (status.st_ino, status.st_mtime_ns) for path, status in statuses}
