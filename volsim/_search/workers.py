"""Where a search's runs are made: here, on this machine's cores, or on a Dask cluster.

A batch is a pure function of its arguments, so one whose worker has died is simply made again.
"""

import gc
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, wait
from importlib import import_module
from typing import Any, NoReturn, TypeVar

from volsim._collector import tune_collector
from volsim._errors import InputError
from volsim._sim.time_limit import OutOfTime, seconds_left

A = TypeVar("A")
R = TypeVar("R")

MOST_DEFAULT_JOBS = 16
MOST_DEATHS = 5  # in a row
IDLE_SECONDS = 30  # after which a worker exits
PARENT_CHECK_SECONDS = 0.2


class WorkersLost(KeyboardInterrupt):
    """No more runs can be made. It ends a search as Ctrl-C does, so that its findings are kept."""


class Workers:
    """Makes runs in this process, each only when its result is asked for."""

    lost = ""  # why the workers are gone, if they are
    deadline: float | None = None  # on the monotonic clock, after which no result is waited for

    def start(self, work: Callable[[A], R], batch: Sequence[A]) -> Iterator[R]:
        return map(work, batch)

    def close(self) -> None:
        pass

    def give_up(self, reason: str) -> NoReturn:
        self.lost = self.lost or reason
        raise WorkersLost


def _whole(work: Callable[[A], R], batch: Sequence[A]) -> list[R]:
    return list(map(work, batch))


def _exit_with(parent: int) -> None:
    """Ends this worker when the command has gone, even if that was killed outright."""
    while os.getppid() == parent:
        time.sleep(PARENT_CHECK_SECONDS)
    os._exit(1)


def _prepare(parent: int) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):  # the search decides what these do
        signal.signal(number, signal.SIG_IGN)
    threading.Thread(target=_exit_with, args=(parent,), daemon=True).start()
    tune_collector()
    import_module("volsim._search.trial")
    gc.freeze()


def _error_of(future: Future[Any]) -> BaseException | None:
    """Waits for a batch to end, but not past the time limit."""
    if wait([future], seconds_left()).not_done:
        raise OutOfTime
    return future.exception()


class _Processes(Workers):
    def __init__(self, jobs: int) -> None:
        self._jobs, self._deaths = jobs, 0
        self._open: dict[object, tuple[tuple[Any, ...], Future[Any]]] = {}
        self._pool = self._new_pool()
        self._pool.submit(int)  # so that the workers start while the search prepares

    def start(self, work: Callable[[A], R], batch: Sequence[A]) -> Iterator[R]:
        self._submit(ticket := object(), (work, batch))
        return self._results(ticket)

    def close(self) -> None:
        self._pool.shutdown(kill_workers=True)

    def _new_pool(self) -> Any:
        from loky import ProcessPoolExecutor

        return ProcessPoolExecutor(
            self._jobs, initializer=_prepare, initargs=(os.getpid(),), timeout=IDLE_SECONDS
        )

    def _submit(self, ticket: object, arguments: tuple[Any, ...]) -> None:
        try:
            future = self._pool.submit(_whole, *arguments)
        except BrokenExecutor as error:
            (future := Future[Any]()).set_exception(error)
        self._open[ticket] = arguments, future

    def _results(self, ticket: object) -> Iterator[Any]:
        while isinstance(_error_of(self._open[ticket][1]), BrokenExecutor):
            self._start_over()
        self._deaths = 0
        yield from self._open.pop(ticket)[1].result()

    def _start_over(self) -> None:
        self._deaths += 1
        if self._deaths >= MOST_DEATHS:
            self.give_up(f"--jobs: workers died {MOST_DEATHS} times in a row; is memory short?")
        self.close()
        self._pool = self._new_pool()
        for ticket, (arguments, future) in list(self._open.items()):
            if not future.done() or future.cancelled() or future.exception():
                self._submit(ticket, arguments)


def available_cores() -> int:
    """Returns how many cores this process may use. A daemon process may start no others."""
    from multiprocessing import current_process

    from loky import cpu_count

    return 1 if current_process().daemon else min(int(cpu_count()), MOST_DEFAULT_JOBS)


def workers_for(jobs: int = 1, scheduler: str | None = None) -> Workers:
    if scheduler and jobs > 1:
        raise InputError("--jobs and --scheduler both say where to run; give one")
    if scheduler:
        from volsim._search.dask_workers import DaskWorkers

        return DaskWorkers(scheduler)
    return _Processes(jobs) if jobs > 1 else Workers()
