"""When API objects changed, so that a cause that lies in one can say since when it does."""

from collections.abc import Hashable

from volsim_models.api.objects import (
    ApiObject,
    Claim,
    ConfigMap,
    Key,
    Node,
    Pod,
    Secret,
    StorageClass,
    Workload,
)
from volsim_models.api.placement import Taint
from volsim_models.core.causes.base import Cause
from volsim_models.core.causes.objects import ObjectDeleted, PodDeleted, PodForceDeleted, missing
from volsim_models.core.protocol import Now


class History:
    """The model's behaviour depends only on when a class or pod was made, and if a PV went."""

    def __init__(self, now: Now) -> None:
        self._now = now
        self._removed: dict[tuple[str, Key], int] = {}
        self._deletions: dict[str, Cause] = {}  # by UID
        self._changed: dict[tuple[str, Hashable], int] = {}  # by UID, and what changed

    def record(self, old: ApiObject | None, new: ApiObject | None) -> None:
        if old is None:
            if isinstance(new, Claim | Pod | StorageClass):
                self._changed[new.uid, _CREATED] = self._now()
            return
        if new is None:
            self._removed[old.kind, old.key] = self._now()
        elif isinstance(new, Pod):
            assert isinstance(old, Pod)
            if new.deleting and (not old.deleting or new.deletion_grace != old.deletion_grace):
                self._record_pod_deletion(new)
        elif new.deleting and not old.deleting:
            self._deletions[new.uid] = ObjectDeleted().at(self._now())
        elif isinstance(new, _WITH_TRAITS) and (traits := _traits(new)):
            for change in traits - _traits(old):
                self._changed[new.uid, change] = self._now()

    def why_missing(self, kind: type[ApiObject], key: Key) -> Cause:
        return missing(kind.kind, *key).after(self.removal_of(kind, key))

    def removal_of(self, kind: type[ApiObject], key: Key) -> Cause | None:
        """The last removal of an object with that name."""
        time = self._removed.get((kind.kind, key))
        return None if time is None else ObjectDeleted().at(time)

    def deletion_of(self, uid: str) -> Cause | None:
        """The request that set this object's deletionTimestamp."""
        return self._deletions.get(uid)

    def deleted_at(self, uid: str) -> int | None:
        return self._deletions[uid].time if uid in self._deletions else None

    def created_at(self, uid: str) -> int:
        """When the claim, the pod or the class with this UID was created."""
        return self._changed.get((uid, _CREATED), 0)

    def tainted_at(self, node: Node, taint: Taint) -> int | None:
        return self._changed.get((node.uid, taint))

    def cordoned_at(self, node: Node) -> int | None:
        return self._changed.get((node.uid, _CORDONED))

    def revised_at(self, item: ApiObject) -> int | None:
        """When a workload got its template, or a Secret or a ConfigMap its keys."""
        (revision,) = _traits(item)
        return self._changed.get((item.uid, revision))

    def _record_pod_deletion(self, pod: Pod) -> None:
        """The kubelet too ends a deletion with a grace period of 0, once nothing runs."""
        if pod.deletion_grace or not pod.node or pod.status.finished:
            self._deletions.setdefault(pod.uid, PodDeleted(pod.uid).at(self._now()))
        elif pod.uid not in self._deletions or pod.status.running:
            self._deletions[pod.uid] = PodForceDeleted(pod.uid).at(self._now())


_CORDONED, _CREATED = "cordoned", "created"
_WITH_TRAITS = Node | Workload | Secret | ConfigMap


def _traits(item: ApiObject) -> set[Hashable]:
    """What a cause may need the time of."""
    if isinstance(item, Node):
        return {*item.taints, _CORDONED} if item.unschedulable else set(item.taints)
    if isinstance(item, Secret | ConfigMap):
        return {frozenset(item.data)}
    return {item.revision} if isinstance(item, Workload) else set()
