"""Makes a search's runs on a Dask cluster."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import volsim_models
from volsim._errors import InputError
from volsim._search.workers import A, R, Workers
from volsim._sim.time_limit import check_time

CONNECT_SECONDS = 10
POLL_SECONDS = 0.5
SILENCE_SECONDS = 5  # for which the scheduler may be silent, or have no worker
CLOSE_SECONDS = 1


@cache
def source_digest() -> str:
    """Returns a digest of volsim's code, which is the same wherever a run comes out the same."""
    digest = sha256()
    for package in (Path(__file__).parents[1], Path(volsim_models.__path__[0])):
        for path in sorted(package.rglob("*.py")):
            if not path.parent.match("_experiments/*") and "_lesson_files" not in path.parts:
                digest.update(path.read_text("utf-8").encode())
    return digest.hexdigest()


class DaskWorkers(Workers):
    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise InputError("--scheduler needs Dask: pip install 'volsim[dask]'") from None
        for name in ("distributed", "tornado"):
            logging.getLogger(name).setLevel(logging.CRITICAL)
        self._flag = f"--scheduler {address}"
        self._other_version = (
            f"{self._flag}: a worker has another version of volsim, or none; "
            "install this one on every worker"
        )
        try:
            self._client: Any = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
            self._client.wait_for_workers(1, timeout=CONNECT_SECONDS)
            agreeing = self._client.run(_checked(int, ()), callback_timeout=6 * CONNECT_SECONDS)
        except (OSError, ValueError) as error:
            raise InputError(f"{self._flag}: {error}") from None
        if None in agreeing.values():
            self.close()
            raise InputError(self._other_version)

    def start(self, work: Callable[[A], R], batch: Sequence[A]) -> Iterator[R]:
        if self.lost or self._client.status != "running":
            self.give_up(f"{self._flag}: the scheduler is gone")
        return self._results(self._client.submit(_checked(work, batch), pure=False))

    def close(self) -> None:
        with suppress(OSError):
            self._client.close(timeout=CLOSE_SECONDS)

    def _results(self, future: Any) -> Iterator[Any]:
        results = self._wait_for(future)
        if results is None:  # a worker may join at any time
            self.give_up(self._other_version)
        yield from results

    def _wait_for(self, future: Any) -> Any:
        from distributed import KilledWorker

        began = last_well = time.monotonic()
        while True:
            try:
                return self._client.sync(future._result, callback_timeout=POLL_SECONDS)
            except TimeoutError:
                pass
            except KilledWorker:
                self.give_up(f"{self._flag}: a batch of runs has killed each worker that took it")
            except (CancelledError, OSError):
                self.give_up(f"{self._flag}: the scheduler is gone")
            trouble, now = self._trouble(), time.monotonic()
            is_over = self.deadline is not None and now >= self.deadline
            if not trouble:
                check_time()
                last_well = now
            is_overdue = is_over and now - began >= SILENCE_SECONDS
            if (trouble and is_over) or is_overdue or now - last_well >= SILENCE_SECONDS:
                self.give_up(f"{self._flag}: {trouble or 'its workers did not answer in time'}")

    def _trouble(self) -> str:
        """Asks the scheduler, and says what is wrong with the cluster, if anything."""
        if self._client.status != "running":
            return "the scheduler is gone"
        try:
            threads = self._client.nthreads(callback_timeout=POLL_SECONDS)
        except OSError:
            return "the scheduler does not answer"
        return "" if threads else "it has no workers left"


def _checked(work: Callable[[A], R], batch: Sequence[A]) -> Callable[[], list[R] | None]:
    """Returns a task that gives the batch's results, or None on a worker with other code.

    The task is pickled by value, and its batch apart, so that it runs on any worker.
    """
    import cloudpickle

    expected, pickled = source_digest(), cloudpickle.dumps((work, batch))

    def task() -> list[R] | None:
        import pickle

        try:
            from volsim._search.dask_workers import source_digest
        except ImportError:
            return None
        if source_digest() != expected:
            return None
        function, arguments = pickle.loads(pickled)
        return list(map(function, arguments))

    return task
