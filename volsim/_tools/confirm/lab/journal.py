"""The journal of CSI calls, and the faults that are injected into them."""

import json
import time
import uuid
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import NamedTuple

from volsim._json import Json
from volsim._tools.confirm.lab import names
from volsim._tools.confirm.lab.common import STATE, shared

_JOURNAL = STATE / "calls.jsonl"


class CallError(Exception):
    """A gRPC status other than OK. Its code is spelt as Go prints it, such as DeadlineExceeded."""

    def __init__(self, code: str, description: str) -> None:
        super().__init__(f"rpc error: code = {code} desc = {description}")
        self.code, self.description = code, description


class Injection(NamedTuple):
    """An `inject` step. An empty node or volume matches any."""

    call: str
    code: str = "OK"
    delay: float = 0
    effect: bool = True
    times: int | None = None
    node: str = ""
    volume: str = ""


def inject(injection: Injection) -> None:
    with shared("injections") as active:
        active.setdefault(injection.call, []).append(injection._asdict())


def heal(method: str) -> None:
    with shared("injections") as active:
        active.pop(method, None)


def serve(
    call: Json,
    work: Callable[[], bytes],
    caller_waits: Callable[[], bool],
    lock: AbstractContextManager[None],
) -> bytes:
    """Writes a call to the journal, and does its work as far as an injection lets it."""
    key = uuid.uuid4().hex
    _append({"id": key, "t": time.time(), **call, "code": None})
    answer: Json = {"code": "OK"}
    try:
        with lock:
            injection = _take_injection(call)
            time.sleep(injection.delay)
            reply = work() if injection.effect else b""
            if injection.code != "OK":
                raise CallError(injection.code, "injected fault")
            return reply
    except CallError as error:
        answer = {"code": error.code, "message": error.description}
        raise
    finally:
        abandoned = {} if caller_waits() else {"abandoned": True}
        _append({"id": key, **answer, "answered": time.time(), **abandoned})


def suffer(call: Json) -> None:
    """Applies an injection to a call that is not recorded."""
    injection = _take_injection(call)
    time.sleep(injection.delay)
    if injection.code != "OK":
        raise CallError(injection.code, "injected fault")


def calls() -> list[Json]:
    """Returns the calls in their order of arrival."""
    if not _JOURNAL.exists():
        return []
    merged: dict[str, Json] = {}
    for line in _JOURNAL.read_text().split("\n")[:-1]:
        entry = json.loads(line)
        merged.setdefault(entry.pop("id"), {}).update(entry)
    return list(merged.values())


def _take_injection(call: Json) -> Injection:
    known_as = names.by_handle().get(call["volume"], [call["volume"]])
    with shared("injections") as active:
        for fields in active.get(call["call"], []):
            if fields["node"] in ("", call["node"]) and fields["volume"] in ("", *known_as):
                if fields["times"] == 1:
                    active[call["call"]].remove(fields)
                elif fields["times"]:
                    fields["times"] -= 1
                return Injection(**fields)
    return Injection(call["call"])


def _append(entry: Json) -> None:
    with _JOURNAL.open("a") as file:
        file.write(json.dumps(entry) + "\n")
