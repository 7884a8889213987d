"""Follows each thing through its lifecycle, for as long as its component remembers it."""

from volsim._views.html.mount_tree import about_path
from volsim._views.html.rows import About, MachineRow, Rows
from volsim._views.html.scope import Scope
from volsim_models.api.component import Component
from volsim_models.core import lifecycles
from volsim_models.core.causes.base import name_in
from volsim_models.core.lifecycles import INITIAL_STATES
from volsim_models.core.records import Transition
from volsim_models.kubelet.podworkers.phased import PodWorkers
from volsim_models.world.cluster import Cluster

_WORKER = lifecycles.POD_WORKER.name


def identify(transition: Transition) -> tuple[About, str]:
    """Returns what a transition concerns, and a name for its state machine."""
    match transition.lifecycle, transition.subject:
        case lifecycles.ATTACHMENT.name | lifecycles.DEVICE_MOUNT.name, (node, volume):
            return About("", volume), f"{volume} on {node}"
        case lifecycles.POD_MOUNT.name, (uid, volume):
            return About(name_in(uid), volume), f"{volume} of {name_in(uid)}"
        case lifecycles.SUBPATH_BIND.name, (_, path):
            about = about_path(path)
            return about, f"{about.pod}: {'/'.join(path.split('/')[-2:])}"
        case lifecycles.OPERATION.name, (subject,):
            volume, _, pod = subject.partition(" of ")
            return About(pod, volume), subject
        case lifecycles.POD_WORKER.name, (uid,):
            return About(name_in(uid)), name_in(uid)
    return About(), " ".join(transition.subject)


class Machines:
    def __init__(self, cluster: Cluster, scope: Scope) -> None:
        self._cluster, self._scope = cluster, scope
        self._components: dict[str, tuple[Component | None, Rows]] = {}

    def fired(self, actor: str, transition: Transition) -> None:
        about, name = identify(transition)
        key = "machines", transition.lifecycle, *transition.subject, actor
        self._memory(actor)[key] = MachineRow(
            about, transition.lifecycle, name, transition.after, transition.before, transition.event
        )

    def rows(self) -> Rows:
        for node in self._scope.nodes:
            self._follow_workers(node)
        return {
            key: row for actor in list(self._components) for key, row in self._memory(actor).items()
        }

    def forget_the_idle(self) -> None:
        """Drops the machines that are back in their initial state, after one step there."""
        for _, rows in self._components.values():
            for key, row in list(rows.items()):
                assert isinstance(row, MachineRow)
                if row.state == INITIAL_STATES[row.lifecycle] and row.lifecycle != _WORKER:
                    del rows[key]

    def _follow_workers(self, node: str) -> None:
        """Adds and removes the rows of pod workers, whose start and end have no record."""
        host, actor = self._cluster.hosts.get(node), f"kubelet/{node}"
        if host and host.kubelet and isinstance(pool := host.kubelet._workers, PodWorkers):
            rows = self._memory(actor)
            for key in [key for key in rows if key[1] == _WORKER and key[2] not in pool.workers]:
                del rows[key]
            for uid in pool.workers:
                key = "machines", _WORKER, uid, actor
                if key not in rows and self._scope.shows(about := About(name_in(uid))):
                    rows[key] = MachineRow(about, _WORKER, about.pod, INITIAL_STATES[_WORKER])

    def _memory(self, actor: str) -> Rows:
        """Returns the machines of one component. They are forgotten when it restarts."""
        kind, _, node = actor.partition("/")
        component = self._cluster.manager if kind == "controller-manager" else None
        if kind == "kubelet" and (kubelet := self._cluster.hosts[node].kubelet):
            component = kubelet.component
        if actor not in self._components or self._components[actor][0] is not component:
            self._components[actor] = component, {}
        return self._components[actor][1]
