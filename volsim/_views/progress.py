"""A search's progress, on standard error."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from volsim._search.explore import Exploration

PLAIN_PERIOD = 10  # seconds between lines, where there is no terminal to redraw


@contextmanager
def progress(runs: int | None, seconds: float | None) -> Iterator[Callable[[Exploration], None]]:
    console = Console(stderr=True, highlight=False, markup=False)
    columns = (
        TextColumn("Searching"),
        BarColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.description}"),
    )
    announced: set[str] = set()
    last_line = 0.0

    def report(search: Exploration) -> None:
        nonlocal last_line
        done = max(search.runs / runs if runs else 0, search.seconds / seconds if seconds else 0)
        status = f"{search.runs:,} runs, {len(search.found)} found"
        bar.update(task, completed=done, description=status)
        for signature in (each for each in search.found if each not in announced):
            announced.add(signature)
            console.print(f"Run {search.runs} found {signature}", style="dim", soft_wrap=True)
        if not console.is_terminal and search.seconds >= last_line + PLAIN_PERIOD:
            last_line = search.seconds
            console.print(f"Searching: {status}")

    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("", total=1)
        yield report
