"""Shows a search's progress on standard error, and lets Ctrl-C or SIGTERM stop it cleanly."""

import signal
import threading
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

if TYPE_CHECKING:  # a search is slow to import, and the site needs this module before any search
    from volsim._search.explore import Report

PLAIN_PERIOD = 10  # seconds between lines, where there is no terminal to redraw
ECHO_SECONDS = 0.05  # `timeout` sends its signal twice: to the command, and to its group
# Where there is no terminal at all, as in a browser, this is told of a search's progress instead.
# It may raise KeyboardInterrupt to stop the search.
REPORT_INSTEAD: ContextVar["Report | None"] = ContextVar("REPORT_INSTEAD", default=None)


@contextmanager
def _noting_interrupts() -> Iterator[list[int]]:
    """Makes the first Ctrl-C or SIGTERM wait for the next report. A second does not wait.

    Python drops a KeyboardInterrupt that is raised inside the garbage collector.
    """
    interrupts: list[int] = []
    first_at = 0.0

    def note(number: int, frame: object) -> None:
        nonlocal first_at
        if not interrupts:
            first_at = time.monotonic()
        elif time.monotonic() - first_at > ECHO_SECONDS:
            raise KeyboardInterrupt
        interrupts.append(number)

    is_main = threading.current_thread() is threading.main_thread()
    numbers = (signal.SIGINT, signal.SIGTERM) if is_main else ()
    usual = [each for each in numbers if signal.getsignal(each) is signal.default_int_handler]
    for each in usual:
        signal.signal(each, note)
    try:
        yield interrupts
    finally:
        for each in usual:
            signal.signal(each, signal.default_int_handler)


@contextmanager
def progress() -> Iterator["Report"]:
    if instead := REPORT_INSTEAD.get():
        yield instead
        return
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
