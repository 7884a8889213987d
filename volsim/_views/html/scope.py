"""Chooses the pods, volumes and nodes that a page follows. In a small cluster, that is all."""

from collections.abc import Iterable

from volsim._explain.findings import Finding
from volsim._views.html.rows import About
from volsim_models.api.objects import ApiObject, Claim, Pod
from volsim_models.api.specs import ClaimSource, name_for
from volsim_models.core.causes.base import Thing, name_in, names_of
from volsim_models.world.cluster import Cluster

MOST_PODS = 30  # at one time
MOST_NODES = 10  # beside those of its pods


def pods_of(findings: Iterable[Finding]) -> list[str]:
    """Returns the names of the pods on the chains of causes, worst finding first."""
    causes = (cause for finding in findings for cause in finding.causes)
    return list(dict.fromkeys(map(name_in, names_of(causes, Thing.POD))))


class Scope:
    """A pod is followed from its creation if there is room. The `preferred` have places kept."""

    def __init__(self, cluster: Cluster, preferred: list[str]) -> None:
        self._api, self._preferred = cluster.api, set(preferred[: MOST_PODS // 2])
        self.nodes = dict.fromkeys(list(cluster.hosts)[:MOST_NODES])
        self.live: dict[str, Pod] = {}  # by UID
        self.uses: dict[str, dict[str, None]] = {}  # the volumes of each pod that was ever followed
        self.left_out: set[str] = set()
        self._volumes: set[str] = set()
        for pod in cluster.api.all(Pod):
            self._observe(None, pod)
        cluster.api.observers.append(self._observe)

    def shows(self, about: About) -> bool:
        if not self.left_out:
            return True
        return about.pod in self.uses if about.pod else about.volume in self._volumes

    def note(self, about: About) -> None:
        """Notes that a pod uses a volume, which is then followed if the pod is."""
        if about.volume and about.pod in self.uses:
            self.uses[about.pod][about.volume] = None
            self._volumes.add(about.volume)

    def _observe(self, old: ApiObject | None, new: ApiObject | None) -> None:
        if isinstance(new, Pod):
            if new.uid in self.live or (old is None and self._has_room_for(new.name)):
                self._follow(new)
            elif old is None:
                self.left_out.add(new.name)
        elif isinstance(old, Pod):
            self.live.pop(old.uid, None)

    def _has_room_for(self, name: str) -> bool:
        others = sum(pod.name not in self._preferred for pod in self.live.values())
        known = name in self._preferred or name in self.uses
        return known or (name not in self.left_out and others < MOST_PODS - len(self._preferred))

    def _follow(self, pod: Pod) -> None:
        self.live[pod.uid] = pod
        self.uses.setdefault(pod.name, {})
        if pod.node:
            self.nodes[pod.node] = None
        for name, source in pod.spec.volumes.items():
            if not isinstance(source, ClaimSource):
                self.note(About(pod.name, name_for(source, name)))
            elif claim := self._api.find(Claim, (pod.namespace, source.claim)):
                self.note(About(pod.name, claim.volume))
