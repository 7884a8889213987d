"""A component's connection to the API server: requests that take time, and late watches."""

from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from typing import Any, Generic

from volsim_models.api.klog import Log
from volsim_models.api.link import Link
from volsim_models.api.objects import ApiObject, Key
from volsim_models.api.server import ApiError, ApiServer, Handler, O
from volsim_models.core.causes.components import ApiServerUnreachable, RequestFailed
from volsim_models.core.extension import helper
from volsim_models.core.protocol import (
    REQUEST,
    SECOND,
    WATCH,
    Actor,
    Pause,
    Spread,
    Steps,
    Timer,
    Until,
)

API_FAULTS = ("api-error",)
QUICK_REQUEST = REQUEST._replace(typical=0, least=0)
REQUEST_TIMEOUT = 10 * SECOND
LONGEST_RECONNECT = 60 * SECOND
USUAL_RECONNECT = 2 * SECOND


class Informer(Generic[O]):
    """A cache of one kind of object. Changes arrive late, but in order."""

    def __init__(self, actor: Actor, api: ApiServer, kind: type[O], index: str | None) -> None:
        self._actor, self._api, self._kind, self._index = actor, api, kind, index
        self._site = f"watch {kind.kind}"
        self._cache: dict[Key, O] = {}
        self._indexed: dict[str | None, dict[Key, O]] = defaultdict(dict)
        self._has_index = kind.index is not ApiObject.index
        self._handlers: list[Handler[O]] = []
        self._last_due = 0
        self._watching = False

    def __len__(self) -> int:
        return len(self._cache)

    def find(self, key: Key) -> O | None:
        return self._cache.get(key)

    def all(self) -> Iterable[O]:
        return self._cache.values()

    def on_node(self, node: str) -> list[O]:
        return list(self._indexed.get(node, {}).values())

    def subscribe(self, handler: Handler[O]) -> None:
        """The handler is first told of each object that is already there."""
        self._handlers.append(handler)
        for item in list(self._cache.values()):
            handler(None, item)

    def list_and_watch(self) -> None:
        """After a break, the handlers learn the difference, and not each step of it."""
        if self._watching:
            return
        if self._last_due > self._actor.now:  # the old watch's last events come first
            self._actor.after(self._last_due - self._actor.now, self.list_and_watch)
            return
        self._watching = True
        self._api.watch(self._kind, self._index, self._sent)
        everything = self._api.all(self._kind)
        if not (everything or self._cache):
            return
        if self._index is None and not (self._cache or self._handlers or self._has_index):
            self._cache = self._api.by_key(self._kind)
            return
        listed = {each.key: each for each in everything if self._index in (None, each.index)}
        for key in {**self._cache, **listed}:
            if listed.get(key) is not self._cache.get(key):
                self._received(key, listed.get(key))

    def close(self) -> None:
        if self._watching:
            self._watching = False
            self._api.unwatch(self._kind, self._index, self._sent)

    def _sent(self, old: O | None, new: O | None) -> None:
        item, actor = new or old, self._actor
        assert item
        now = actor.now
        due = now + actor.choose(item.name, self._site, WATCH)
        if due > self._last_due:
            self._last_due = due
        actor.schedule(self._last_due - now, partial(self._received, item.key, new))

    def _received(self, key: Key, new: O | None) -> None:
        old = self._cache.get(key)
        if new:
            self._cache[key] = new
        elif old:
            del self._cache[key]
        else:
            return
        if self._has_index:
            index = new.index if new else None
            if old and old.index != index:
                del self._indexed[old.index][key]
            if new:
                self._indexed[index][key] = new
        for handler in self._handlers:
            handler(old, new)


class Client:
    """A component's API client. An error is a Failure.

    A kind is a class such as Claim. A key is a namespace and a name, and the namespace of a
    PersistentVolume or a Node is empty.
    """

    def __init__(self, actor: Actor, api: ApiServer, link: Link, log: Log) -> None:
        self.server = api  # for reads that upstream keeps fresh by other means
        self.link = link
        self._actor, self._log = actor, log
        self._informers: dict[tuple[type[ApiObject], str | None], Informer[Any]] = {}
        self._notices: dict[tuple[type[ApiObject], str | None, Handler[Any]], None] = {}
        self._cut_at = 0
        self._reconnecting: Timer | None = None
        self.link.changed.listeners.append(self._link_changed)

    def informer(self, kind: type[O], index: str | None = None) -> Informer[O]:
        """Shared by all parts of the component. With a node's name, only that node or its pods."""
        informer = self._informers.get((kind, index))
        if informer is None:
            self._informers[kind, index] = informer = Informer(
                self._actor, self.server, kind, index
            )
            if self.link.up:
                informer.list_and_watch()
        return informer

    def notice(self, kind: type[O], index: str | None, handler: Handler[O]) -> None:
        """Not a watch: it wakes a loop that upstream runs whether or not anything changed."""
        if (kind, index, handler) not in self._notices:
            self._notices[kind, index, handler] = None
            self.server.watch(kind, index, handler)

    def close(self) -> None:
        self.link.changed.listeners.remove(self._link_changed)
        for informer in self._informers.values():
            informer.close()
        for kind, index, handler in self._notices:
            self.server.unwatch(kind, index, handler)

    @helper
    def now(self) -> int:
        """Gives the simulated time, in milliseconds."""
        return self._actor.now

    @helper
    def post_warning(self, item: ApiObject, reason: str, message: str) -> None:
        """Posts a Warning event about an object."""
        self._log.warning_event(item, reason, message, ())

    @helper
    def cached(self, kind: type[O], key: Key) -> O | None:
        """Gives the informer's copy of an object, which may be out of date."""
        return self.informer(kind).find(key)

    @helper
    def cached_list(self, kind: type[O]) -> list[O]:
        """Gives the informer's copies of all objects of a kind."""
        return list(self.informer(kind).all())

    @helper
    def get(self, kind: type[O], key: Key) -> Steps[O]:
        """Reads an object from the API server. Raises NotFoundError if it is missing."""
        yield from self._request(f"get {kind.kind}", key[1])
        return self.server.get(kind, key)

    def create(self, item: O) -> Steps[O]:
        yield from self._request(f"create {item.kind}", item.name)
        return self.server.create(item)

    @helper
    def update(self, item: O, **changes: object) -> Steps[O]:
        """Changes these attributes, unless the object has changed since `item` was read."""
        yield from self._request(f"update {item.kind}", item.name)
        return self.server.update(item, **changes)

    @helper
    def patch(self, item: O, **changes: object) -> Steps[O]:
        """Changes these attributes, whatever else has changed."""
        yield from self._request(f"patch {item.kind}", item.name)
        return self.server.patch(item, **changes)

    @helper
    def set_finalizer(self, item: O, finalizer: str, is_present: bool) -> Steps[O]:
        """Adds or removes one finalizer, and leaves the others as they are by then."""
        yield from self._request(f"patch {item.kind}", item.name)
        return self.server.set_finalizer(item, finalizer, is_present)

    @helper
    def delete(self, item: ApiObject, grace: int | None = None) -> Steps[None]:
        """Deletes an object. `grace` is for a pod."""
        yield from self._request(f"delete {item.kind}", item.name)
        self.server.delete(item, grace)

    def quick_request(self, site: str, name: str) -> Steps[None]:
        """Stands for a request that takes no time in the typical run, though it may in others."""
        yield from self._request(site, name, QUICK_REQUEST)

    def _request(self, site: str, name: str, spread: Spread = REQUEST) -> Steps[None]:
        self.server.requests[site] += 1
        yield Pause(site, spread)
        if not self.link.up and not (yield Until(self.link.changed, REQUEST_TIMEOUT)):
            cause = ApiServerUnreachable().at(self._cut_at)
            raise ApiError("Client.Timeout exceeded while awaiting headers", cause)
        if self._actor.choose_fault(name, f"{site}.fault", API_FAULTS):
            raise ApiError("etcdserver: request timed out", RequestFailed(site).at(self._actor.now))

    def _link_changed(self) -> None:
        """Retransmissions and reconnects both back off, so a longer break takes longer to mend."""
        actor = self._actor
        if self._reconnecting:
            self._reconnecting.cancel()
        if not self.link.up:
            self._cut_at = actor.now
            for informer in self._informers.values():
                informer.close()
            return
        most = min(actor.now - self._cut_at, LONGEST_RECONNECT)
        spread = Spread(min(most // 2, USUAL_RECONNECT), 0, most, "timing")
        self._reconnecting = actor.after(actor.choose("watches", "relist", spread), self._relist)

    def _relist(self) -> None:
        for informer in list(self._informers.values()):
            informer.list_and_watch()
