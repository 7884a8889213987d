"""Runs a lesson's commands in this process, in a scratch copy of its scenarios."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout, suppress
from io import BytesIO, StringIO, TextIOWrapper
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import click

from volsim._learn.folders import data_files
from volsim._learn.lesson import Command, Lesson
from volsim._learn.vetting import vet, words_of

_PLAIN = {"COLUMNS": "100", "FORCE_COLOR": "", "TTY_COMPATIBLE": "0"}  # the same bytes anywhere


class Output(NamedTuple):
    prompt: str
    text: str
    error: str = ""  # from the shell, which goes on after one


class _Keyboard(BytesIO):
    """Notes how much had been printed as each line was asked for."""

    def __init__(self, lines: list[str], *streams: StringIO) -> None:
        super().__init__("".join(f"{line}\n" for line in lines).encode())
        self.marks: list[list[int]] = []
        self._streams = streams

    def readline(self, size: int | None = -1, /) -> bytes:
        self.marks.append([stream.tell() for stream in self._streams])
        return super().readline(size)


class Bench:
    def __init__(self, volsim: click.Group, scratch: Path) -> None:
        self._volsim, self._scratch = volsim, scratch
        self._outputs: dict[Command, Output] = {}

    def output(self, command: Command) -> Output:
        """A shell is run at once with all that is typed into it."""
        if command.prompt == "$":
            self._run(command)
        output = self._outputs.get(command) or command.fail("the shell has ended before this")
        if output.error:
            command.fail(output.error.strip().removeprefix("Error: "))
        return output

    def _run(self, command: Command) -> None:
        """Its exit status is no matter, as most lessons are about what goes wrong."""
        out, err = StringIO(), StringIO()
        keyboard = _Keyboard([each.text for each in command.typed], out, err)
        try:
            with chdir(self._scratch), _piped(keyboard, out, err), suppress(SystemExit):
                self._volsim.main(words_of(command)[1:], "volsim", standalone_mode=False)
        except click.ClickException as error:
            command.fail(error.format_message())
        except click.Abort:
            raise KeyboardInterrupt from None
        marks = [*keyboard.marks, [out.tell(), err.tell()]]
        self._outputs[command] = Output("$", out.getvalue()[: marks[0][0]])
        for typed, (start, end) in zip(command.typed, pairwise(marks), strict=False):
            echo, _, text = out.getvalue()[start[0] : end[0]].partition("\n")
            prompt = echo.partition("$ ")[0] + "$"
            self._outputs[typed] = Output(prompt, text, err.getvalue()[start[1] : end[1]])


@contextmanager
def bench_for(lesson: Lesson, volsim: click.Group) -> Iterator[Bench]:
    vet(lesson, volsim)
    with tempfile.TemporaryDirectory(prefix="volsim-lesson-") as scratch:
        for name, content in data_files(lesson.folder).items():
            Path(scratch, name).write_bytes(content)
        yield Bench(volsim, Path(scratch))


@contextmanager
def _piped(typed: BytesIO, out: StringIO, err: StringIO) -> Iterator[None]:
    stdin, environment = sys.stdin, {name: os.environ.get(name) for name in _PLAIN}
    sys.stdin = TextIOWrapper(typed)
    os.environ.update(_PLAIN)
    try:
        with redirect_stdout(out), redirect_stderr(err):
            yield
    finally:
        sys.stdin = stdin
        for name, value in environment.items():
            if value is None:
                del os.environ[name]
            else:
                os.environ[name] = value
