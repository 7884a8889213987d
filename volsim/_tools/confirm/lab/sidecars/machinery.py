"""What the sidecars take from client-go: informers, a work queue, events and finalizers."""

import os
import threading
import time
import traceback
import uuid
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

from volsim._json import Json
from volsim._tools.confirm.lab import api, settings
from volsim._tools.confirm.lab.journal import CallError

FIRST_RETRY, LONGEST_RETRY = 1, 300
READY = "watching"  # what a sidecar prints once it has listed all that it watches


class SyncError(Exception):
    """An attempt failed, with upstream's text for it."""


FAILURES = (SyncError, CallError, api.ApiError)


def every(seconds: float, action: Callable[[], None]) -> None:
    """Repeats the action in the background, the first time after one period."""

    def repeat() -> None:
        while True:
            time.sleep(seconds)
            action()

    threading.Thread(target=repeat, daemon=True).start()


def inform(path: str, changed: Callable[[Json | None, Json | None], None], resync: float) -> None:
    """Tells of each object as it was and as it is. At a resync the two are the same."""
    listed, changes = api.watch(path)
    known = {item["metadata"]["uid"]: item for item in listed}
    for item in listed:
        changed(None, item)

    def follow() -> None:
        for change, item in changes:
            old = known.pop(item["metadata"]["uid"], None)
            if change != "DELETED":
                known[item["metadata"]["uid"]] = item
            changed(old, None if change == "DELETED" else item)

    def repeat_all() -> None:
        for item in list(known.values()):
            changed(item, item)

    threading.Thread(target=follow, daemon=True).start()
    every(resync, repeat_all)


class WorkQueue:
    """A key is worked on by one worker at a time, and is retried with a doubling delay."""

    def __init__(self, sync: Callable[[str], None], workers: int) -> None:
        self._sync, self._pool = sync, ThreadPoolExecutor(workers)
        self._lock = threading.Lock()
        self._dirty: set[str] = set()
        self._in_hand: set[str] = set()
        self._due: dict[str, float] = {}
        self._failures = Counter[str]()

    def add(self, key: str) -> None:
        with self._lock:
            self._dirty.add(key)
            if key not in self._in_hand:
                self._in_hand.add(key)
                self._pool.submit(self._work, key)

    def add_after(self, key: str, seconds: float) -> None:
        """Adds the key later. Of two such wishes for one key, only the earlier stands."""
        due = time.monotonic() + seconds

        def fire() -> None:
            with self._lock:
                if self._due.get(key) != due:
                    return
                del self._due[key]
            self.add(key)

        with self._lock:
            if due < self._due.get(key, float("inf")):
                self._due[key] = due
                threading.Timer(seconds, fire).start()

    def _work(self, key: str) -> None:
        with self._lock:
            self._dirty.discard(key)
        try:
            self._sync(key)
            del self._failures[key]
        except FAILURES as error:
            print(f"{now()} error syncing {key}: {error}", flush=True)
            self.add_after(key, min(FIRST_RETRY * 2 ** self._failures[key], LONGEST_RETRY))
            self._failures[key] += 1
        except Exception:  # a fault of the lab must end the run, and not change its recording
            traceback.print_exc()
            os._exit(1)
        with self._lock:
            if key in self._dirty:
                self._pool.submit(self._work, key)
            else:
                self._in_hand.remove(key)


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def post_event(kind: str, item: Json, type: str, reason: str, message: str) -> None:
    metadata = item["metadata"]
    subject = {key: metadata[key] for key in ("name", "namespace", "uid") if key in metadata}
    api.create({
        "apiVersion": "v1",
        "kind": "Event",
        "metadata": {"name": uuid.uuid4().hex, "namespace": metadata.get("namespace", "default")},
        "involvedObject": {"apiVersion": "v1", "kind": kind, **subject},
        "type": type,
        "reason": reason,
        "message": message,
    })  # fmt: skip


def annotations(item: Json) -> dict[str, str]:
    return dict(item["metadata"].get("annotations") or {})


def is_deleting(item: Json) -> bool:
    return "deletionTimestamp" in item["metadata"]


def has_finalizer(item: Json, finalizer: str) -> bool:
    return finalizer in item["metadata"].get("finalizers", ())


def set_finalizer(path: str, finalizer: str, present: bool) -> Json:
    """Adds or removes one finalizer, leaves the others, and returns the object."""
    key = "finalizers" if present else "$deleteFromPrimitiveList/finalizers"
    return api.request("PATCH", path, {"metadata": {key: [finalizer]}}, api.STRATEGIC)


def attachments_of(volume: str) -> list[Json]:
    listed = api.items(api.ATTACHMENTS)
    return [each for each in listed if each["spec"]["source"].get("persistentVolumeName") == volume]


def serve_each_driver(start: Callable[[settings.Driver], object]) -> None:
    """Starts a sidecar for each of the scenario's drivers, and never returns."""
    for driver in settings.current().drivers.values():
        start(driver)
    print(READY, flush=True)
    threading.Event().wait()
