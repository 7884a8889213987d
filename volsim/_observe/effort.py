"""How long things took in a run, and how much was tried. A check compares two runs by these."""

from collections import Counter
from enum import Enum
from typing import NamedTuple

from volsim._observe.pods import PodHistory
from volsim_models.backend.cloud import Store
from volsim_models.core.causes.base import Causes
from volsim_models.csi.requests import Method
from volsim_models.world.cluster import Cluster


class Progress(Enum):
    """Something whose time is measured."""

    POD_STARTS = "a pod takes longer to start"
    POD_GOES = "a pod takes longer to go"
    DISK_DETACHES = "a disk takes longer to detach"


class Milestone(NamedTuple):
    progress: Progress
    subject: str
    occurrence: int = 1


class Span(NamedTuple):
    began: int  # the earliest moment at which it can have been asked for
    ended: int


class Effort(NamedTuple):
    spans: dict[Milestone, Span]
    calls: Counter[Method]
    injected: frozenset[Method]  # of the calls that met an `inject` step
    requests: Counter[str]  # to the API server, by verb and kind
    failures: list[int]  # the times at which an attempt failed
    unstarted: dict[str, Span]  # by UID: the lives of the pods that were deleted before they ran
    warned: dict[tuple[str, str], int]  # by UID and reason: the time of the first Warning event

    def has_same_attempts(self, other: "Effort") -> bool:
        """Says whether both runs made as many of each call, and had as many failures."""
        return (self.calls, len(self.failures)) == (other.calls, len(other.failures))


class EffortMeter:
    def __init__(self, cluster: Cluster, pods: PodHistory) -> None:
        self._cluster, self._pods = cluster, pods
        self._attached_at: dict[str, int] = {}
        self._detaches: dict[Milestone, Span] = {}
        self._counts = Counter[str]()
        cluster.cloud.observers.append(self._disk_changed)

    def effort(self, failures: list[int]) -> Effort:
        spans, unstarted = dict(self._detaches), {}
        for uid, life in self._pods.lives.items():
            if life.started is not None:
                spans[Milestone(Progress.POD_STARTS, uid)] = Span(life.created, life.started)
            elif life.deleted is not None:
                unstarted[uid] = Span(life.created, life.deleted)
            if life.deleted is not None and life.gone is not None:
                spans[Milestone(Progress.POD_GOES, uid)] = Span(life.deleted, life.gone)
        journal, requests = self._cluster.journal, self._cluster.api.requests.copy()
        calls = Counter(each.method for each in journal.calls)
        injected = frozenset(journal.injected)
        warned = dict(self._cluster.api.warned)
        return Effort(spans, calls, injected, requests, list(failures), unstarted, warned)

    def _disk_changed(self, store: Store, node: str, attached: bool, why: Causes) -> None:
        subject, now = f"{store.name} from {node}", self._cluster.actor.now
        if attached:
            self._attached_at[subject] = now
        else:
            self._counts[subject] += 1
            milestone = Milestone(Progress.DISK_DETACHES, subject, self._counts[subject])
            self._detaches[milestone] = Span(self._attached_at.get(subject, 0), now)
