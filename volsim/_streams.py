"""Standard output and error that never stop a command, so that it goes on to write its files."""

import io
import os
import sys
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer


class GuardedFile(io.FileIO):
    """Keeps the first error of a write, and from then on discards what is written."""

    error: OSError | None = None

    def write(self, data: "ReadableBuffer", /) -> int:
        if not self.error:
            try:
                return super().write(data)
            except OSError as error:
                self.error = error
        return memoryview(data).nbytes


def guard_streams() -> GuardedFile:
    """Replaces sys.stdout and sys.stderr, and returns the file behind the former."""
    stdout, sys.stdout = _guarded(sys.stdout, 1)
    _, sys.stderr = _guarded(sys.stderr, 2)
    return stdout


def _guarded(stream: TextIO | None, descriptor: int) -> tuple[GuardedFile, TextIO]:
    if stream is None:  # it is closed, and the next file to be opened must not take its place
        os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
        os.set_inheritable(descriptor, True)
    file = GuardedFile(descriptor, "w", closefd=False)
    encoding, errors = (stream.encoding, stream.errors) if stream else ("utf-8", "replace")
    return file, io.TextIOWrapper(io.BufferedWriter(file), encoding, errors, line_buffering=True)
