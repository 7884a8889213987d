"""Events, with repeats counted as the API server has them."""

from attrs import define

from volsim._shell.kubectl.cells import human
from volsim._shell.kubectl.tables import Row
from volsim._shell.shell import Shell
from volsim_models.api.objects import ApiObject
from volsim_models.core.protocol import HOUR
from volsim_models.core.records import Event

TIME_TO_LIVE = HOUR
_CONTROLLERS = {
    "FailedAttachVolume": "attachdetach-controller",
    "SuccessfulAttachVolume": "attachdetach-controller",
    "TaintManagerEviction": "taint-eviction-controller",
    "NodeNotReady": "node-controller",
}


@define
class Series:
    event: Event
    uid: str
    namespace: str
    source: str
    node: str
    first: int
    last: int
    count: int = 1

    def age(self, now: int) -> str:
        repeats = f" (x{self.count} over {human(now - self.first)})" if self.count > 1 else ""
        return human(now - self.last) + repeats


def all_events(shell: Shell) -> list[Series]:
    """Returns the events that have not expired, ordered by when each was last seen."""
    found: dict[tuple[str, ...], Series] = {}
    for time, actor, event, _ in shell.run.trace:
        if isinstance(event, Event):
            named = shell.run.objects_named[event.object]
            item = next((each for since, each in reversed(named) if since <= time), named[0][1])
            key = item.uid, actor, event.reason, event.message
            if series := found.pop(key, None):
                series.last, series.count = time, series.count + 1
            source, node = _source(actor, event)
            fresh = Series(event, item.uid, item.namespace or "default", source, node, time, time)
            found[key] = series or fresh
    return [each for each in found.values() if shell.run.now - each.last < TIME_TO_LIVE]


def events_of(shell: Shell, item: ApiObject) -> list[Series]:
    return [each for each in all_events(shell) if each.uid == item.uid]


def event_row(series: Series, now: int, wide: bool) -> Row:
    event = series.event
    row: Row = {"LAST SEEN": human(now - series.last), "TYPE": event.type, "REASON": event.reason}
    row["OBJECT"] = event.object
    if not wide:
        return row | {"MESSAGE": event.message.strip()}
    return row | {
        "SOURCE": ", ".join(filter(None, (series.source, series.node))),
        "MESSAGE": event.message.strip(),
        "FIRST SEEN": human(now - series.first),
        "COUNT": series.count,
    }


def _source(actor: str, event: Event) -> tuple[str, str]:
    name, _, node = actor.partition("/")
    if name == "controller-manager":
        name = _CONTROLLERS.get(event.reason, f"{event.object.partition('/')[0]}-controller")
    return "default-scheduler" if name == "scheduler" else name, node
