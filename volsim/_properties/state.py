"""The view of the ground truth that users' own properties are given."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from volsim._engine.actors import Entry
from volsim._observe.pods import PodHistory
from volsim._observe.state import node_state, pod_states, seconds
from volsim_models.api.objects import VolumeAttachment
from volsim_models.core.records import Event, LogLine
from volsim_models.world.cluster import Cluster


class PodState(NamedTuple):
    status: str  # kubectl's STATUS column
    node: str | None
    restarts: int
    deleting: bool


class NodeState(NamedTuple):
    mounts: list[str]  # below /var/lib/kubelet, one for each layer
    volumes_in_use: list[str]
    volumes_attached: list[str]  # as its status has them
    disks: list[str]  # that are attached to it in the cloud
    powered: bool


class AttachmentState(NamedTuple):
    """A VolumeAttachment."""

    volume: str
    node: str
    attached: bool
    deleting: bool


class CallState(NamedTuple):
    """A CSI call that has reached its driver."""

    time: float
    method: str
    volume: str
    node: str
    pod: str
    code: str | None  # None until it is answered


class LogEntry(NamedTuple):
    time: float
    component: str
    level: str  # klog's letter: I, W or E
    message: str


class EventEntry(NamedTuple):
    time: float
    object: str  # such as pod/web
    type: str
    reason: str
    message: str


class _Standing(NamedTuple):
    time: float
    pods: dict[str, PodState]
    nodes: dict[str, NodeState]


class State(_Standing):
    """The cluster at one moment, and what has led to it. Pods that have gone are left out."""

    attachments: Sequence[AttachmentState] = ()
    calls: Sequence[CallState] = ()
    _trace: Sequence[Entry] = ()
    _trace_length = 0

    @cached_property
    def log(self) -> list[LogEntry]:
        """Every line that a component has logged so far."""
        return [
            LogEntry(seconds(time), actor, record.level, record.message)
            for time, actor, record, _ in self._entries()
            if isinstance(record, LogLine)
        ]

    @cached_property
    def events(self) -> list[EventEntry]:
        """Every Kubernetes event so far."""
        return [
            EventEntry(seconds(time), record.object, record.type, record.reason, record.message)
            for time, _, record, _ in self._entries()
            if isinstance(record, Event)
        ]

    def _entries(self) -> Iterator[Entry]:
        return islice(self._trace, self._trace_length)


def current_state(cluster: Cluster, pod_history: PodHistory, trace: Sequence[Entry]) -> State:
    nodes = {}
    for name, host in cluster.hosts.items():
        seen = node_state(cluster, host)
        disks = sorted(each.name for each in cluster.cloud.stores.values() if name in each.attached)
        reported = seen["volumesInUse"], seen["volumesAttached"]
        nodes[name] = NodeState(seen["mounts"], *reported, disks, host.kernel.running)
    pods = {name: PodState(**pod) for name, pod in pod_states(pod_history).items()}
    state = State(seconds(cluster.actor.now), pods, nodes)
    state.attachments = [
        AttachmentState(each.volume, each.node, each.attached, each.deleting)
        for each in cluster.api.all(VolumeAttachment)
    ]
    state.calls = [
        CallState(
            seconds(call.arrived),
            call.method.value,
            call.volume,
            call.node,
            call.pod,
            call.code.value if call.code else None,
        )
        for call in cluster.journal.calls
    ]
    state._trace, state._trace_length = trace, len(trace)
    return state
