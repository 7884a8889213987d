"""Which states and transitions a run goes through.

A state is the set of facts that hold at once, whatever the names: "some pod is Terminating", "some
device mount is uncertain", "a NodeStageVolume is running". So their number does not grow with the
cluster. It leaves much out, and is a guide for the search and for its reader, not a proof.
"""

from collections import defaultdict
from collections.abc import Hashable
from functools import cache
from hashlib import blake2b

from volsim._engine.actors import Actor
from volsim._observe.pods import StatusChange
from volsim_models.api.objects import ApiObject, Node, VolumeAttachment
from volsim_models.backend.cloud import Store
from volsim_models.core.causes.base import Causes
from volsim_models.core.lifecycles import INITIAL_STATES, LIFECYCLES
from volsim_models.core.records import Record, Transition
from volsim_models.csi.calls import Call
from volsim_models.world.cluster import Cluster

Edge = tuple[str, str, str]  # a lifecycle, a state and an event
EDGES = [
    (lifecycle.name, state, event)
    for lifecycle in LIFECYCLES
    for state, events in lifecycle.table.items()
    for event in events
]


@cache
def _bits(*fact: str) -> int:
    return int.from_bytes(blake2b(repr(fact).encode(), digest_size=7).digest())


class Coverage:
    def __init__(self, cluster: Cluster) -> None:
        self.states: set[int] = set()
        self.edges: set[Edge] = set()
        self._state = 0
        self._holders: dict[int, int] = defaultdict(int)
        # By the component in whose memory they are.
        self._facts: dict[Actor | None, dict[Hashable, int]] = defaultdict(dict)
        cluster.api.observers.append(self._object_changed)
        cluster.journal.observers.append(self._call_changed)
        cluster.cloud.observers.append(self._disk_changed)

    def recorded(self, actor: Actor, record: Record) -> None:
        if isinstance(record, Transition):
            name = record.lifecycle
            self.edges.add((name, record.before, record.event))
            state = "" if record.after == INITIAL_STATES[name] else record.after
            self._set(actor, (name, record.subject), name, state)
        elif isinstance(record, StatusChange):
            self._set(None, record.uid, "pod", record.status)

    def stopped(self, actor: Actor) -> None:
        for fact in self._facts.pop(actor, {}).values():
            self._count(fact, -1)
        self._set(None, actor.name, "has stopped", actor.name.partition("/")[0])

    def _object_changed(self, old: ApiObject | None, new: ApiObject | None) -> None:
        if isinstance(item := new or old, Node):
            self._set(None, (item.uid, 0), "node", "in use" if item.volumes_in_use else "")
            self._set(None, (item.uid, 1), "node", "lists" if item.volumes_attached else "")
            self._set(None, (item.uid, 2), "node", "" if item.ready else "not ready")
        elif isinstance(item, VolumeAttachment):
            self._set(None, item.uid, "request", f"{item.deleting} {item.attached}" if new else "")

    def _call_changed(self, call: Call) -> None:
        self._set(None, call, "call", "" if call.over else call.method.value)

    def _disk_changed(self, store: Store, node: str, attached: bool, why: Causes) -> None:
        self._set(None, (store, node), "disk", "attached" if attached else "")

    def _set(self, owner: Actor | None, thing: Hashable, kind: str, value: str) -> None:
        facts = self._facts[owner]
        old, new = facts.get(thing), _bits(kind, value) if value else None
        if old != new:
            if old is not None:
                self._count(facts.pop(thing), -1)
            if new is not None:
                facts[thing] = new
                self._count(new, 1)
        self.states.add(self._state)

    def _count(self, fact: int, change: int) -> None:
        before = self._holders[fact]
        self._holders[fact] = before + change
        if not (before and before + change):
            self._state ^= fact
