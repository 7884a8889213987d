"""Users' own properties, and the view of the ground truth that they are given."""

from collections.abc import Sequence
from typing import NamedTuple

from volsim._explain.findings import Finding
from volsim._fixes.patch import IN_PROPERTY
from volsim._observe.pods import PodHistory
from volsim._observe.state import node_state, pod_states, seconds
from volsim._scenario.scenario import Property
from volsim_models.core.causes.symptoms import PropertyBroken, PropertyNeverHolds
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


class State(NamedTuple):
    """The cluster at one moment. Pods that have gone are left out."""

    time: float
    pods: dict[str, PodState]
    nodes: dict[str, NodeState]


class OwnProperties:
    def __init__(
        self, cluster: Cluster, pod_history: PodHistory, properties: Sequence[Property]
    ) -> None:
        self._cluster, self._pod_history, self._properties = cluster, pod_history, properties
        self._unbroken = [each for each in properties if each.always]
        self._found: list[Finding] = []
        if self._unbroken:
            cluster.api.observers.append(self._check)
            cluster.cloud.observers.append(self._check)
            for host in cluster.hosts.values():
                host.kernel.mounts_changed.listeners.append(self._check)

    def findings(self, at_rest: bool) -> list[Finding]:
        due = [each for each in self._properties if at_rest and not each.always]
        return self._found + [
            self._finding(each)
            for each in due
            if not _holds(each, current_state(self._cluster, self._pod_history))
        ]

    def _check(self, *_: object) -> None:
        if self._unbroken:
            state = current_state(self._cluster, self._pod_history)
            for broken in [each for each in self._unbroken if not _holds(each, state)]:
                self._unbroken.remove(broken)
                self._found.append(self._finding(broken))

    def _finding(self, broken: Property) -> Finding:
        verdict = "unsafe" if broken.always else "stuck"
        cause = PropertyBroken(broken.name) if broken.always else PropertyNeverHolds(broken.name)
        return Finding(verdict, broken.name, "cluster", self._cluster.actor.now, (cause,))


def current_state(cluster: Cluster, pod_history: PodHistory) -> State:
    nodes = {}
    for name, host in cluster.hosts.items():
        seen = node_state(cluster, host)
        disks = sorted(each.name for each in cluster.cloud.stores.values() if name in each.attached)
        reported = seen["volumesInUse"], seen["volumesAttached"]
        nodes[name] = NodeState(seen["mounts"], *reported, disks, host.kernel.running)
    pods = {name: PodState(**pod) for name, pod in pod_states(pod_history).items()}
    return State(seconds(cluster.actor.now), pods, nodes)


def _holds(own: Property, state: State) -> bool:
    try:
        return bool(own.holds(state))
    except Exception as error:
        error.add_note(f"{IN_PROPERTY} {own.name}, at {state.time} s")
        raise
