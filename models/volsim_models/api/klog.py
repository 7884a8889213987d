"""A component's log and its events, in the formats of its release."""

import json
from datetime import UTC, datetime, timedelta

from volsim_models.api.link import Link
from volsim_models.api.objects import ApiObject, Pod
from volsim_models.api.server import ApiServer
from volsim_models.core.causes.base import Causes
from volsim_models.core.errors import Failure
from volsim_models.core.protocol import MINUTE, SECOND, Actor
from volsim_models.core.records import Event, LogLine
from volsim_models.core.releases import Change, Release

TIME_ZERO = datetime(2026, 1, 1, tzinfo=UTC)
EVENT_BURST, EVENT_REFILL = 25, 5 * MINUTE  # client-go's spam filter, for each object


def quote(text: object) -> str:
    """Go's %q."""
    return json.dumps(str(text), ensure_ascii=False)


def go_list(items: list[str]) -> str:
    return f"[{' '.join(items)}]"


def go_duration(duration: int) -> str:
    if 0 < duration < SECOND:
        return f"{duration}ms"
    minutes, rest = divmod(duration, MINUTE)
    return (f"{minutes}m" if minutes else "") + f"{rest / SECOND:g}s"


def wall_clock(moment: int) -> datetime:
    return TIME_ZERO + timedelta(milliseconds=moment)


def go_time(moment: int) -> str:
    return f"{wall_clock(moment):%Y-%m-%d %H:%M:%S.%f}000 +0000 UTC m=+{moment / SECOND:.9f}"


class Log:
    def __init__(self, actor: Actor, release: Release, server: ApiServer, link: Link) -> None:
        self._actor, self._release, self._server, self._link = actor, release, server, link
        self._allowances: dict[str, tuple[float, int]] = {}

    def info(self, message: str) -> None:
        self._write("I", message, ())

    def warning(self, message: str, causes: Causes = ()) -> None:
        self._write("W", message, causes)

    def error(self, message: str, causes: Causes = ()) -> None:
        self._write("E", message, causes)

    def error_s(self, plain: str, message: str, error: Failure | None, **pairs: object) -> None:
        """klog.ErrorS, or the `plain` line that it replaced."""
        if not self._actor.recording:
            return
        if Change.STRUCTURED_LOGS in self._release:
            pairs = {"err": error, **pairs} if error else pairs
            plain = " ".join([quote(message), *(self._pair(*pair) for pair in pairs.items())])
        self.error(plain, error.causes if error else ())

    def event(self, subject: ApiObject, reason: str, message: str) -> None:
        self._post(subject, "Normal", reason, message, ())

    def warning_event(self, subject: ApiObject, reason: str, message: str, causes: Causes) -> None:
        if self._link.up:
            self._server.warned.setdefault((subject.uid, reason), self._actor.now)
        self._post(subject, "Warning", reason, message, causes)

    def _pair(self, key: str, value: object) -> str:
        if isinstance(value, Pod):
            value = f"{value.namespace}/{value.name}"
        if "\n" in str(value) and Change.LOG_LINES_KEPT in self._release:
            lines = "".join(f"\t{line}\n" for line in str(value).splitlines())
            return f"{key}=<\n{lines} >"
        bare = isinstance(value, int) or (
            key == "podUID" and Change.UIDS_QUOTED not in self._release
        )
        return f"{key}={value if bare else quote(value)}"

    def _write(self, level: str, message: str, causes: Causes) -> None:
        if self._actor.recording:
            self._actor.record(LogLine(level, message.strip(), causes))

    def _post(self, subject: ApiObject, type: str, reason: str, text: str, causes: Causes) -> None:
        if not (self._actor.recording and self._link.up):
            return
        now = self._actor.now
        allowance, since = self._allowances.get(subject.uid, (EVENT_BURST, now))
        allowance = min(EVENT_BURST, allowance + (now - since) / EVENT_REFILL)
        if allowance >= 1:
            allowance -= 1
            name = f"{subject.kind}/{subject.name}"
            self._actor.record(Event(name, type, reason, text, causes, subject.uid))
        self._allowances[subject.uid] = allowance, now
