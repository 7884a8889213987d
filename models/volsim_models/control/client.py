"""A component's connection to the API server: requests that take time, and late watches."""

from collections.abc import Iterable
from typing import Any, Generic

from volsim_models.control.api import ApiServer, Handler, O, node_of
from volsim_models.objects import ApiObject, Key
from volsim_models.protocol import REQUEST, WATCH, Actor, Pause, Steps


class Informer(Generic[O]):
    """A cache of one kind of object. Changes arrive late, but in order."""

    def __init__(self, actor: Actor, api: ApiServer, kind: type[O], node: str | None) -> None:
        self._actor, self._api, self._kind, self._node = actor, api, kind, node
        self._site = f"watch {kind.kind}"
        self._cache = {i.key: i for i in api.all(kind) if node is None or node_of(i) == node}
        self._handlers: list[Handler[O]] = []
        self._last_due = 0
        api.watch(kind, node, self._sent)

    def find(self, key: Key) -> O | None:
        return self._cache.get(key)

    def all(self) -> Iterable[O]:
        return self._cache.values()

    def subscribe(self, handler: Handler[O]) -> None:
        """The handler is first told of each object that is already there."""
        self._handlers.append(handler)
        for item in list(self._cache.values()):
            handler(None, item)

    def close(self) -> None:
        self._api.unwatch(self._kind, self._node, self._sent)

    def _sent(self, old: O | None, new: O | None) -> None:
        item, actor = new or old, self._actor
        assert item
        delay = actor.choose(item.name, self._site, WATCH)
        self._last_due = max(self._last_due, actor.now + delay)
        actor.after(self._last_due - actor.now, lambda: self._received(item.key, new))

    def _received(self, key: Key, new: O | None) -> None:
        old = self._cache.get(key)
        if new:
            self._cache[key] = new
        else:
            self._cache.pop(key, None)
        for handler in self._handlers:
            handler(old, new)


class Client:
    def __init__(self, actor: Actor, api: ApiServer) -> None:
        self.server = api  # for reads that upstream keeps fresh by other means
        self._actor = actor
        self._informers: dict[tuple[type[ApiObject], str | None], Informer[Any]] = {}

    def informer(self, kind: type[O], node: str | None = None) -> Informer[O]:
        """Shared by all parts of the component. With `node`, only that node or its pods."""
        if (kind, node) not in self._informers:
            self._informers[kind, node] = Informer(self._actor, self.server, kind, node)
        return self._informers[kind, node]

    def close(self) -> None:
        for informer in self._informers.values():
            informer.close()

    def get(self, kind: type[O], key: Key) -> Steps[O]:
        yield from self._request(f"get {kind.kind}")
        return self.server.get(kind, key)

    def create(self, item: O) -> Steps[O]:
        yield from self._request(f"create {item.kind}")
        return self.server.create(item)

    def update(self, item: O, **changes: object) -> Steps[O]:
        yield from self._request(f"update {item.kind}")
        return self.server.update(item, **changes)

    def patch(self, item: O, **changes: object) -> Steps[O]:
        yield from self._request(f"patch {item.kind}")
        return self.server.patch(item, **changes)

    def delete(self, item: ApiObject, grace: int | None = None) -> Steps[None]:
        yield from self._request(f"delete {item.kind}")
        self.server.delete(item, grace)

    def _request(self, site: str) -> Steps[None]:
        yield Pause(site, REQUEST)
