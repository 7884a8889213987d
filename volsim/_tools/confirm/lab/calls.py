"""The journal of CSI calls and the faults injected into them, shared by processes as files."""

import fcntl
import json
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from volsim._json import Json
from volsim._tools.confirm.lab.common import STATE

_JOURNAL = STATE / "calls.jsonl"
_INJECTIONS = STATE / "injections.json"


class CallError(Exception):
    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code  # spelt as Go prints it: DeadlineExceeded


@contextmanager
def injections() -> Iterator[list[Json]]:
    """The active injections, locked; changes to the list are saved."""
    with _INJECTIONS.open("a+") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        file.seek(0)
        active = json.loads(file.read() or "[]")
        yield active
        file.truncate(0)
        json.dump(active, file)


def serve(
    call: Json,
    work: Callable[[], None],
    caller_waits: Callable[[], bool],
    lock: AbstractContextManager[None] | None = None,
) -> None:
    """Journal a call (keys: call, node, volume, path), and do its work subject to any injection."""
    key = uuid.uuid4().hex
    _append({"id": key, "t": time.time(), **call, "code": None})
    answer: Json = {"code": "OK"}
    try:
        with lock or nullcontext():
            _perform(work, _take_injection(call))
    except CallError as error:
        answer = {"code": error.code, "message": str(error)}
        raise
    finally:
        abandoned = {} if caller_waits() else {"abandoned": True}
        _append({"id": key, **answer, "answered": time.time(), **abandoned})


def journal() -> list[Json]:
    """Calls in order of arrival."""
    merged: dict[str, Json] = {}
    for line in _JOURNAL.read_text().splitlines() if _JOURNAL.exists() else []:
        entry = json.loads(line)
        merged.setdefault(entry.pop("id"), {}).update(entry)
    return list(merged.values())


def _perform(work: Callable[[], None], fault: Json) -> None:
    time.sleep(fault["delay"])
    if fault["effect"]:
        try:
            work()
        except OSError as error:
            raise CallError("Internal", str(error)) from error
    if fault["code"] != "OK":
        raise CallError(fault["code"], "injected fault")


def _take_injection(call: Json) -> Json:
    with injections() as active:
        for fault in active:
            if all(fault.get(key, call[key]) == call[key] for key in ("call", "node", "volume")):
                if fault["times"] is not None:
                    fault["times"] -= 1
                    if fault["times"] <= 0:
                        active.remove(fault)
                return fault
    return {"code": "OK", "delay": 0, "effect": True}


def _append(entry: Json) -> None:
    with _JOURNAL.open("a") as file:
        file.write(json.dumps(entry) + "\n")
