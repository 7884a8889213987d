"""A search's progress, on standard error."""

import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from volsim._search.explore import Report

PLAIN_PERIOD = 10  # seconds between lines, where there is no terminal to redraw


@contextmanager
def progress() -> Iterator[Report]:
    console = Console(stderr=True, highlight=False, markup=False)
    status = TextColumn("{task.description}", markup=False)
    columns = TextColumn("Searching"), BarColumn(), TimeElapsedColumn(), status
    announced: set[str] = set()
    last_line = time.monotonic()

    def report(text: str, share: float, found: Collection[str]) -> None:
        nonlocal last_line
        bar.update(task, completed=share, description=text)
        for signature in (each for each in found if each not in announced):
            announced.add(signature)
            console.print(f"Searching: found {signature}", style="dim", soft_wrap=True)
        if not console.is_terminal and time.monotonic() >= last_line + PLAIN_PERIOD:
            last_line = time.monotonic()
            console.print(f"Searching: {text}")

    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("", total=1)
        yield report
