"""Runs a lesson's commands in this process, in a scratch copy of its scenarios."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout, suppress
from io import StringIO
from pathlib import Path

import click

from volsim._lessons.folders import data_files
from volsim._lessons.lesson import Command, Lesson
from volsim._lessons.vetting import vet, words_of

_PLAIN = {"COLUMNS": "100", "FORCE_COLOR": "", "TTY_COMPATIBLE": "0"}  # the same bytes anywhere


class Bench:
    def __init__(self, volsim: click.Group, scratch: Path) -> None:
        self._volsim, self._scratch = volsim, scratch
        self._outputs: dict[Command, str] = {}

    def output(self, command: Command) -> str:
        if command not in self._outputs:
            self._outputs[command] = self._run(command, StringIO(), StringIO())
        return self._outputs[command]

    def _run(self, command: Command, typed: StringIO, printed: StringIO) -> str:
        """Its exit status is no matter, as most lessons are about what goes wrong."""
        try:
            with chdir(self._scratch), _piped(typed, printed), suppress(SystemExit):
                self._volsim.main(words_of(command)[1:], "volsim", standalone_mode=False)
        except click.ClickException as error:
            command.fail(error.format_message())
        return printed.getvalue()


@contextmanager
def bench_for(lesson: Lesson, volsim: click.Group) -> Iterator[Bench]:
    vet(lesson, volsim)
    with tempfile.TemporaryDirectory(prefix="volsim-lesson-") as scratch:
        for name, content in data_files(lesson.folder).items():
            Path(scratch, name).write_bytes(content)
        yield Bench(volsim, Path(scratch))


@contextmanager
def _piped(typed: StringIO, printed: StringIO) -> Iterator[None]:
    stdin, environment = sys.stdin, {name: os.environ.get(name) for name in _PLAIN}
    sys.stdin = typed
    os.environ.update(_PLAIN)
    try:
        with redirect_stdout(printed), redirect_stderr(StringIO()):
            yield
    finally:
        sys.stdin = stdin
        for name, value in environment.items():
            if value is None:
                del os.environ[name]
            else:
                os.environ[name] = value
