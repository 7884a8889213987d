"""The API server: objects, resource versions, graceful deletion and watches."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from volsim_models.api.admission import default_class
from volsim_models.api.finalizers import CLAIM_PROTECTION, VOLUME_PROTECTION, without
from volsim_models.api.history import History
from volsim_models.api.objects import (
    ApiObject,
    Claim,
    Key,
    PersistentVolume,
    Pod,
    StorageClass,
    VolumeAttachment,
)
from volsim_models.core.causes.base import Cause
from volsim_models.core.causes.components import WriteConflict
from volsim_models.core.errors import Failure
from volsim_models.core.protocol import Now

O = TypeVar("O", bound=ApiObject)  # noqa: E741
Handler = Callable[[O | None, O | None], None]  # an object before and after; None if absent

PROTECTIONS: dict[type[ApiObject], str] = {
    Claim: CLAIM_PROTECTION,
    PersistentVolume: VOLUME_PROTECTION,
}


class ApiError(Failure):
    pass


class NotFoundError(ApiError):
    def __init__(self, kind: type[ApiObject], name: str, cause: Cause) -> None:
        super().__init__(f'{_plural(kind)} "{name}" not found', cause)


class AlreadyExistsError(ApiError):
    def __init__(self, item: ApiObject) -> None:
        super().__init__(f'{_plural(type(item))} "{item.name}" already exists')


class ConflictError(ApiError):
    def __init__(self, item: ApiObject) -> None:
        super().__init__(
            f'Operation cannot be fulfilled on {_plural(type(item))} "{item.name}": the object has '
            "been modified; please apply your changes to the latest version and try again",
            WriteConflict(),
        )


def _plural(kind: type[ApiObject]) -> str:
    if kind.kind == "volumeattachment":
        return "volumeattachments.storage.k8s.io"
    return kind.kind if kind.kind.endswith("s") else f"{kind.kind}s"


def _changed(item: O, changes: dict[str, Any]) -> O:
    """Does what attrs.evolve does, without calling the class's `__init__`."""
    new = object.__new__(type(item))
    object.__setattr__(new, "__dict__", vars(item) | changes)
    if len(vars(new)) > len(vars(item)):
        raise TypeError(f"a {item.kind} has no {min(changes.keys() - vars(item).keys())}")
    return new


class ApiServer:
    """Calls take no time here; `client.Client` adds the way there."""

    def __init__(self, now: Now, protects: bool = True) -> None:
        self.history = History(now)
        self._protections = PROTECTIONS if protects else {}
        self.observers: list[Handler[ApiObject]] = []  # told at once, unlike watches
        self._objects: dict[type[ApiObject], dict[Key, Any]] = defaultdict(dict)
        self.by_uid: dict[str, ApiObject] = {}
        self._owned: dict[str, dict[str, Any]] = defaultdict(dict)
        self._attachments: dict[str, dict[str, VolumeAttachment]] = defaultdict(dict)  # by volume
        self._users: dict[Key, dict[str, None]] = defaultdict(dict)  # the pods' UIDs, by claim
        self._watches: dict[tuple[type[ApiObject], str | None], list[Handler[Any]]] = {}
        self._version = 0
        self.requests: Counter[str] = Counter()  # that the components have made, such as "get pod"
        self.warned: dict[tuple[str, str], int] = {}  # by UID and reason: the first Warning's time
        self._holders: Counter[str] = Counter()
        self._serials: Counter[Key] = Counter()

    def next_serial(self, family: Key) -> int:
        """Stands for generateName's random suffix."""
        self._serials[family] += 1
        return self._serials[family]

    def find(self, kind: type[O], key: Key) -> O | None:
        return self._objects[kind].get(key)

    def get(self, kind: type[O], key: Key) -> O:
        item: O | None = self._objects[kind].get(key)
        if item:
            return item
        raise NotFoundError(kind, key[1], self.history.why_missing(kind, key))

    def all(self, kind: type[O]) -> Iterable[O]:
        return self._objects[kind].values()

    def by_key(self, kind: type[O]) -> dict[Key, O]:
        return self._objects[kind].copy()

    def everything(self) -> Iterable[ApiObject]:
        return self.by_uid.values()

    def owned_by(self, uid: str) -> list[Any]:
        """In order of creation."""
        return list(self._owned.get(uid, {}).values())

    def attachments_of(self, volume: str) -> list[VolumeAttachment]:
        return list(self._attachments.get(volume, {}).values())

    def pods_naming(self, claim: Key) -> list[Pod]:
        pods = map(self.by_uid.get, self._users.get(claim, ()))
        return [each for each in pods if isinstance(each, Pod)]

    def watch(self, kind: type[O], index: str | None, handler: Handler[O]) -> None:
        self._watches.setdefault((kind, index), []).append(handler)

    def unwatch(self, kind: type[O], index: str | None, handler: Handler[O]) -> None:
        self._watches[kind, index].remove(handler)

    def create(self, item: O) -> O:
        """A pod's UID is its name in brackets: <a>, then <a#2> for the next pod called a."""
        if self.find(type(item), item.key):
            raise AlreadyExistsError(item)
        stem = item.name if isinstance(item, Pod) else f"{item.kind}/{item.name}"
        self._holders[stem] += 1
        uid = f"<{stem}>" if self._holders[stem] == 1 else f"<{stem}#{self._holders[stem]}>"
        protection = self._protections.get(type(item))
        finalizers = (*item.finalizers, protection) if protection else ()
        if isinstance(item, Pod):
            for claim in item.spec.claims:
                self._users[item.namespace, claim][uid] = None
        changes: dict[str, Any] = {"uid": uid, "finalizers": finalizers}
        if isinstance(item, Claim) and item.takes_default_class:
            changes["storage_class"] = self._class_for(item)
        return self._store(None, item, changes)

    def _class_for(self, claim: Claim) -> str:
        """Returns the default class, or else the one that was assumed for the claim, if any."""
        if default := default_class(self.all(StorageClass), self.history.created_at):
            return default.name
        found = self.find(StorageClass, ("", claim.storage_class or ""))
        return found.name if found and found.is_assumed else ""

    def update(self, item: O, **changes: object) -> O:
        """Refused unless `item` is the latest version."""
        if self.get(type(item), item.key).version != item.version:
            raise ConflictError(item)
        return self.patch(item, **changes)

    def patch(self, item: O, **changes: object) -> O:
        current = self._same(item)
        for name, value in changes.items():
            if getattr(current, name) != value:
                break
        else:
            return current
        # deleteDuringUpdate. Other kinds get a last update too, which saved plans count on.
        if isinstance(current, Claim) and current.deleting and changes.get("finalizers") == ():
            self._remove(current)
            return _changed(current, changes)
        stored = self._store(current, current, changes)
        if stored.deleting and not stored.finalizers and not isinstance(stored, Pod):
            self._remove(stored)
        return stored

    def add_finalizer_unwatched(self, item: ApiObject, finalizer: str) -> None:
        """Adds a finalizer with no new version and no news, for a write that nothing reacts to."""
        current = self._same(item)
        if finalizer not in current.finalizers and not current.deleting:
            new = _changed(current, {"finalizers": (*current.finalizers, finalizer)})
            self._objects[type(new)][new.key] = self.by_uid[new.uid] = new

    def set_finalizer(self, item: O, finalizer: str, is_present: bool) -> O:
        """Adds or removes one finalizer. An object that is being deleted gets no new one."""
        current = self._same(item)
        if not is_present:
            return self.patch(current, finalizers=without(current.finalizers, finalizer))
        if finalizer in current.finalizers or current.deleting:
            return current
        return self.patch(current, finalizers=(*current.finalizers, finalizer))

    def delete(self, item: ApiObject, grace: int | None = None) -> None:
        current = self._same(item)
        if isinstance(current, Pod):
            if grace is None and current.deleting:
                return
            if not current.node or current.status.finished:
                grace = 0
            grace = current.spec.grace_period if grace is None else grace
            current = self.patch(current, deleting=True, deletion_grace=grace)
            if not grace:
                self._remove(current)
        elif current.finalizers:
            self.patch(current, deleting=True)
        else:
            self._remove(current)

    def _same(self, item: O) -> O:
        current = self.get(type(item), item.key)
        if item.uid and current.uid != item.uid:
            why = self.history.why_missing(type(item), item.key)
            raise NotFoundError(type(item), item.name, why)
        return current

    def _store(self, old: O | None, base: O, changes: dict[str, Any]) -> O:
        self._version += 1
        changes["version"] = self._version
        new = _changed(base, changes)
        self._objects[type(new)][new.key] = self.by_uid[new.uid] = new
        if old and old.owner and old.owner != new.owner:
            del self._owned[old.owner][old.uid]
        if new.owner:
            self._owned[new.owner][new.uid] = new
        if isinstance(new, VolumeAttachment):
            self._attachments[new.volume][new.uid] = new
        self._announce(type(new), old, new)
        return new

    def _remove(self, old: ApiObject) -> None:
        del self._objects[type(old)][old.key], self.by_uid[old.uid]
        if old.owner:
            del self._owned[old.owner][old.uid]
        if isinstance(old, VolumeAttachment):
            del self._attachments[old.volume][old.uid]
        self._announce(type(old), old, None)

    def _announce(self, kind: type[O], old: O | None, new: O | None) -> None:
        self.history.record(old, new)
        for observer in self.observers:
            observer(old, new)
        for handler in self._watches.get((kind, None), ()):
            handler(old, new)
        before, after = old.index if old else None, new.index if new else None
        if before is not None and before != after:
            for handler in self._watches.get((kind, before), ()):
                handler(old, None)
        if after is not None:
            for handler in self._watches.get((kind, after), ()):
                handler(old, new)
