"""Follows every pod as kubectl would show it."""

from typing import NamedTuple

from attrs import define

from volsim_models.api.objects import ApiObject, Pod, StatefulSet
from volsim_models.core.protocol import Signal
from volsim_models.kubelet.pod_status import status_word
from volsim_models.world.cluster import Cluster


class StatusChange(NamedTuple):
    uid: str
    pod: str
    status: str


@define
class PodLife:
    pod: Pod  # its latest version
    created: int
    status: str = ""  # kubectl's STATUS column, or Gone
    started: int | None = None
    ready_since: int = 0
    running_until: int | None = None
    finished: int | None = None  # when it became Succeeded or Failed
    deleted: int | None = None
    gone: int | None = None


class PodHistory:
    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self.lives: dict[str, PodLife] = {}  # by UID
        self.newest: dict[str, PodLife] = {}  # by name
        self._by_other_name: dict[str, PodLife] = {}  # by NAMESPACE/NAME, and by alias
        self._namespaces: dict[str, set[str]] = {}  # in which each name has been used
        self._holders: dict[tuple[str, str], list[str]] = {}  # the UIDs that have had each name
        self._all_namespaces: set[str] = set()
        self._writes: dict[tuple[str, str, str], list[str]] = {}
        self.changed = Signal()
        cluster.api.observers.append(self._observe)

    def find(self, name: str) -> PodLife | None:
        """Returns the newest pod with that name or alias, which may begin with its namespace."""
        return self.newest.get(name) or self._by_other_name.get(name)

    def uid_for(self, written: str) -> str:
        """Returns the UID that <NAME#N> or <NAMESPACE/NAME#N> stands for. NAME may be an alias."""
        name, _, number = written.strip("<>").partition("#")
        if written in self.lives or not (life := self.find(name)):
            return written
        holders = self._holders[life.pod.namespace, name.rpartition("/")[2]]
        index = int(number) - 1 if number.isdecimal() else 0
        return holders[index] if 0 <= index < len(holders) else written

    def status(self, name: str) -> str:
        life = self.find(name)
        return life.status if life else ""

    def name_of(self, pod: Pod) -> str:
        """Returns the name by which a step can tell this pod from those in other namespaces."""
        return self._qualified_if_shared(pod, pod.name)

    def key_of(self, pod: Pod) -> str:
        """Returns the pod's key in results. For a dumped pod that is its alias, if it has one."""
        return self._qualified_if_shared(pod, pod.alias or pod.name)

    def writes_of(self, pod: Pod, container: str) -> list[str]:
        """Returns the list of the paths that steps have made a container write.

        It is taken to write them again after a restart, and in a pod that replaces its own.
        """
        api, name = self._cluster.api, pod.name
        owner = api.by_uid.get(pod.owner)
        while owner and not isinstance(owner, StatefulSet):
            name, owner = f"{owner.kind}/{owner.name}", api.by_uid.get(owner.owner)
        return self._writes.setdefault((pod.namespace, name, container), [])

    def _qualified_if_shared(self, pod: Pod, name: str) -> str:
        return f"{pod.namespace}/{name}" if len(self._namespaces[name]) > 1 else name

    @property
    def has_several_namespaces(self) -> bool:
        return len(self._all_namespaces) > 1

    def _add(self, life: PodLife) -> None:
        pod = life.pod
        self.lives[pod.uid] = self.newest[pod.name] = life
        self._all_namespaces.add(pod.namespace)
        for name in filter(None, (pod.name, pod.alias)):
            self._by_other_name[name] = self._by_other_name[f"{pod.namespace}/{name}"] = life
            self._namespaces.setdefault(name, set()).add(pod.namespace)
            self._holders.setdefault((pod.namespace, name), []).append(pod.uid)

    def _observe(self, old: ApiObject | None, new: ApiObject | None) -> None:
        pod, actor = new or old, self._cluster.actor
        if not isinstance(pod, Pod):
            return
        if pod.uid not in self.lives:
            self._add(PodLife(pod, actor.now))
        life = self.lives[pod.uid]
        status = status_word(pod, self._cluster.release) if new else "Gone"
        if life.started is None and (pod.status.ready or pod.status.phase == "Succeeded"):
            life.started = actor.now
        if pod.status.ready and pod.status != life.pod.status:  # or a container has restarted
            life.ready_since = actor.now
        if life.pod.status.ready and not pod.status.ready:
            life.running_until = actor.now
        if life.finished is None and pod.status.finished:
            life.finished = actor.now
        if life.deleted is None and pod.deleting:
            life.deleted = actor.now
        life.pod, life.gone = pod, None if new else actor.now
        if status != life.status:
            life.status = status
            actor.record(StatusChange(pod.uid, pod.name, status))
            self.changed.fire()
