"""Describes what happens in a stretch of the trace, in a line for each change."""

from collections.abc import Iterable

from volsim._engine.actors import Entry
from volsim._observe.ground_truth import MountChange
from volsim._views.happenings import happening
from volsim._views.labels import short_hashes
from volsim_models.core.lifecycles import POD_MOUNT
from volsim_models.core.records import FailedAttempt, Transition

MOST_LINES = 60
News = list[tuple[int, str]]


def news(trace: Iterable[Entry], first: Entry | None = None, last: Entry | None = None) -> News:
    """Returns what happens in the whole trace, or between two of its entries."""
    layers: dict[tuple[str, str], int] = {}
    found: News = []
    for entry in trace:
        record, text = entry.record, ""
        if entry is first:
            found.clear()
        if isinstance(record, MountChange):
            before = layers.get((record.node, record.path), 0)
            layers[record.node, record.path] = record.layers
            if record.layers != before:
                verb = "mounts" if record.layers > before else "unmounts"
                text = f"{record.node} {verb} {short_hashes(record.path)}"
        elif isinstance(record, FailedAttempt):
            text = f"{record.what} fails" + "".join(f": {each.text}" for each in record.causes[-1:])
        elif not _is_remount(record):
            text = happening(record)
        if text:
            found.append((entry.time, text))
        if entry is last:
            break
    return found


def _is_remount(record: object) -> bool:
    """Says whether this is the routine SetUp that refreshes a Secret or the like at each sync."""
    match record:
        case Transition(POD_MOUNT.name, _, "mounted", _, "mounted"):
            return True
    return False


def stamp(time: int) -> str:
    """Writes a time to the millisecond, such as 0.25s or 6m20.004s."""
    minutes, rest = divmod(time, 60_000)
    seconds = f"{rest / 1000:.3f}".rstrip("0").rstrip(".")
    if minutes >= 60:
        return f"{minutes // 60}h{minutes % 60}m{seconds}s"
    return f"{minutes}m{seconds}s" if minutes else f"{seconds}s"


def narrate(happened: News) -> list[str]:
    """Returns a line for each thing. What happens more than twice gets one line, with a count."""
    times: dict[str, list[int]] = {}
    for time, text in happened:
        times.setdefault(text, []).append(time)
    rows, told = [], set()
    for time, text in happened:
        if (count := len(times[text])) <= 2:
            rows.append((stamp(time), text))
        elif text not in told:
            told.add(text)
            rows.append(
                (stamp(time), f"{text} ({count} times, the last at {stamp(times[text][-1])})")
            )
    if (more := len(rows) - MOST_LINES) > 1:
        rows[MOST_LINES // 2 : -MOST_LINES // 2] = [("...", f"{more:,} more")]
    width = max([8, *(len(when) for when, _ in rows)])
    return [f"{when:>{width}}  {text}" for when, text in rows]
