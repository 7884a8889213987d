"""Where a search's runs are made: here, on this machine's cores, or on a Dask cluster.

A batch is a pure function of its arguments, so one whose worker has died is simply made again.
"""

import gc
import logging
import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future
from importlib import import_module
from typing import Any, TypeVar

from volsim._collector import tune_collector
from volsim._errors import InputError

A = TypeVar("A")
R = TypeVar("R")

MOST_DEATHS = 5  # in a row
IDLE_SECONDS = 30  # after which a worker exits, so that none outlives a killed search
CONNECT_SECONDS = 10


class Workers:
    """Makes runs in this process, each only when its result is asked for."""

    def start(self, work: Callable[[A], R], batch: Sequence[A]) -> Iterator[R]:
        return map(work, batch)

    def close(self) -> None:
        pass


def _whole(work: Callable[[A], R], batch: Sequence[A]) -> list[R]:
    return list(map(work, batch))


def _prepare() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the search decides what Ctrl-C does
    tune_collector()
    import_module("volsim._search.trial")
    gc.freeze()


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

        return ProcessPoolExecutor(self._jobs, initializer=_prepare, timeout=IDLE_SECONDS)

    def _submit(self, ticket: object, arguments: tuple[Any, ...]) -> None:
        try:
            future = self._pool.submit(_whole, *arguments)
        except BrokenExecutor as error:
            (future := Future[Any]()).set_exception(error)
        self._open[ticket] = arguments, future

    def _results(self, ticket: object) -> Iterator[Any]:
        while isinstance(self._open[ticket][1].exception(), BrokenExecutor):
            self._start_over()
        self._deaths = 0
        yield from self._open.pop(ticket)[1].result()

    def _start_over(self) -> None:
        self._deaths += 1
        if self._deaths >= MOST_DEATHS:
            raise InputError(f"--jobs: workers died {MOST_DEATHS} times in a row; is memory short?")
        self.close()
        self._pool = self._new_pool()
        for ticket, (arguments, future) in list(self._open.items()):
            if not future.done() or future.cancelled() or future.exception():
                self._submit(ticket, arguments)


class _Dask(Workers):
    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise InputError("--scheduler needs Dask: pip install 'volsim[dask]'") from None
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        try:
            self._client: Any = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
            self._client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except (OSError, ValueError) as error:
            raise InputError(f"--scheduler {address}: {error}") from None

    def start(self, work: Callable[[A], R], batch: Sequence[A]) -> Iterator[R]:
        future = self._client.submit(lambda: _whole(work, batch), pure=False)  # keeps them opaque

        def results() -> Iterator[R]:
            yield from future.result()

        return results()

    def close(self) -> None:
        self._client.close()


def workers_for(jobs: int = 1, scheduler: str | None = None) -> Workers:
    if scheduler and jobs > 1:
        raise InputError("--jobs and --scheduler both say where to run; give one")
    return _Dask(scheduler) if scheduler else _Processes(jobs) if jobs > 1 else Workers()
