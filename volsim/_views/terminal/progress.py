"""A search's progress, on standard error, and its Ctrl-C."""

import signal
import threading
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from volsim._search.explore import Report

PLAIN_PERIOD = 10  # seconds between lines, where there is no terminal to redraw


@contextmanager
def _noting_interrupts() -> Iterator[list[int]]:
    """The first Ctrl-C waits for the next report, since Python drops one that lands in the
    garbage collector. A second does not wait.
    """
    interrupts: list[int] = []

    def note(number: int, frame: object) -> None:
        interrupts.append(number)
        if len(interrupts) > 1:
            raise KeyboardInterrupt

    usual = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if not (usual and threading.current_thread() is threading.main_thread()):
        yield interrupts
        return
    signal.signal(signal.SIGINT, note)
    try:
        yield interrupts
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)


@contextmanager
def progress() -> Iterator[Report]:
    console = Console(stderr=True, highlight=False, markup=False)
    status = TextColumn("{task.description}", markup=False)
    columns = TextColumn("Searching"), BarColumn(), TimeElapsedColumn(), status
    announced: set[str] = set()
    last_line = time.monotonic()

    def report(text: str, share: float, found: Collection[str]) -> None:
        nonlocal last_line
        if interrupts:
            raise KeyboardInterrupt
        bar.update(task, completed=share, description=text)
        for signature in (each for each in found if each not in announced):
            announced.add(signature)
            console.print(f"Searching: found {signature}", style="dim", soft_wrap=True)
        if not console.is_terminal and time.monotonic() >= last_line + PLAIN_PERIOD:
            last_line = time.monotonic()
            console.print(f"Searching: {text}")

    with (
        _noting_interrupts() as interrupts,
        Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar,
    ):
        task = bar.add_task("", total=1)
        yield report
