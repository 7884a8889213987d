"""Follows each thing through its lifecycle, for as long as its component remembers it."""

from collections.abc import Iterable

from volsim._views.html.mount_tree import about_path
from volsim._views.html.rows import About, MachineRow, Rows
from volsim._views.html.scope import Scope
from volsim._views.labels import PodLabels
from volsim_models.api.component import Component
from volsim_models.core import lifecycles
from volsim_models.core.lifecycles import INITIAL_STATES
from volsim_models.core.records import Transition
from volsim_models.kubelet.podworkers.phased import PodWorkers
from volsim_models.world.cluster import Cluster

_WORKER = lifecycles.POD_WORKER.name


def identify(transition: Transition, labels: PodLabels) -> tuple[About, str]:
    """Returns what a transition concerns, and a name for its state machine."""
    match transition.lifecycle, transition.subject:
        case lifecycles.ATTACHMENT.name | lifecycles.DEVICE_MOUNT.name, (node, volume):
            return About("", volume), f"{volume} on {node}"
        case lifecycles.POD_MOUNT.name, (uid, volume):
            return About(labels.name(uid), volume), f"{volume} of {labels.name(uid)}"
        case lifecycles.SUBPATH_BIND.name, (_, path):
            about = about_path(path, labels)
            return about, f"{about.pod}: {'/'.join(path.split('/')[-2:])}"
        case lifecycles.POD_WORKER.name, (uid,):
            return About(labels.name(uid)), labels.name(uid)
    return About(), " ".join(transition.subject)


class Machines:
    def __init__(self, cluster: Cluster, scope: Scope) -> None:
        self._cluster, self._scope = cluster, scope
        self._components: dict[str, tuple[Component | None, Rows]] = {}

    def fired(self, actor: str, transition: Transition, about: About) -> None:
        name, subject = identify(transition, self._scope.labels)[1], transition.subject
        if transition.lifecycle == lifecycles.OPERATION.name:  # its subject has no namespace
            name = " of ".join(filter(None, (about.volume, about.pod))) or name
            subject = (name,)
        key = "machines", transition.lifecycle, *subject, actor
        self._memory(actor)[key] = MachineRow(
            about, transition.lifecycle, name, transition.after, transition.before, transition.event
        )

    def rows(self, nodes: Iterable[str]) -> Rows:
        """Returns every machine. Pod workers are looked for on those nodes only."""
        for node in nodes:
            self._follow_workers(node)
        rows = Rows()
        for actor in list(self._components):
            rows |= self._memory(actor)
        return rows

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
                if key not in rows and self._scope.shows(about := self._scope.about(uid)):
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
