"""A running tally of each workload's pods, so that a sync need not go through them all."""

from collections import Counter

from volsim_models.api.objects import ApiObject, Pod, StatefulSet, Workload
from volsim_models.api.server import ApiServer
from volsim_models.core.protocol import Now


def is_active(pod: Pod) -> bool:
    """Says whether the pod is neither finished nor being deleted (IsPodActive)."""
    return not pod.deleting and not pod.status.finished


class Family:
    """The pods of one owner, as the API server has them now. Each mapping is by UID."""

    def __init__(self, now: Now) -> None:
        self._now = now
        self.pods: dict[str, Pod] = {}  # in order of creation
        self.inactive: set[str] = set()
        self.gone: dict[str, Pod] = {}  # as each last was
        self.succeeded: set[str] = set()  # also those that have gone
        self.finished: set[str] = set()
        self.ready_since: dict[str, int] = {}  # of the active ones, the latest last
        self.restarts: dict[str, int] = {}  # of the unfinished OnFailure pods that have had any
        self.revisions = Counter[str]()
        self.changes: list[Pod] = []  # each version of each pod, and its last again when it goes
        self.untracked: set[str] = set()  # those that a Job has deleted, which count for nothing
        self.made_since_ready = 0  # how many were made since one was ready or the owner changed
        self.last_synced: Workload | None = None  # the owner, as its controller last saw it
        self.started_at: int | None = None  # a Job's status.startTime, and when it ended
        self.ended_at: int | None = None
        self.rolled_out: StatefulSet | None = None  # the owner as of its status.currentRevision

    @property
    def active(self) -> int:
        return len(self.pods) - len(self.inactive)

    def is_available(self, pod: Pod, min_ready: int) -> bool:
        since = self.ready_since.get(pod.uid)
        return since is not None and since + min_ready <= self._now()

    def available(self, min_ready: int) -> int:
        count = len(self.ready_since)
        for since in reversed(self.ready_since.values()):
            if since + min_ready <= self._now():
                break
            count -= 1
        return count

    def has_outdated(self, revision: str) -> bool:
        return self.revisions[revision] < len(self.pods)

    def store(self, pod: Pod) -> None:
        if pod.uid not in self.pods:
            self.revisions[pod.revision] += 1
            self.made_since_ready += 1
        self.pods[pod.uid] = pod
        self.changes.append(pod)
        if not is_active(pod):
            self.inactive.add(pod.uid)
        if pod.status.finished:
            self.finished.add(pod.uid)
        if pod.status.phase == "Succeeded":
            self.succeeded.add(pod.uid)
        if pod.status.finished:
            self.restarts.pop(pod.uid, None)
        elif pod.spec.restart_policy == "OnFailure":
            statuses = pod.status.init_containers + pod.status.containers
            if restarts := sum(each.restarts for each in statuses):
                self.restarts[pod.uid] = restarts
        if is_active(pod) and pod.status.ready:
            self.ready_since.setdefault(pod.uid, self._now())
            self.made_since_ready = 0
        else:
            self.ready_since.pop(pod.uid, None)

    def remove(self, pod: Pod) -> None:
        del self.pods[pod.uid]
        self.revisions[pod.revision] -= 1
        self.changes.append(pod)
        self.ready_since.pop(pod.uid, None)
        self.restarts.pop(pod.uid, None)
        self.gone[pod.uid] = pod
        self.inactive.discard(pod.uid)
        self.finished.discard(pod.uid)


class OwnedPods:
    """It observes the API server, and so outlives the controllers that share it."""

    def __init__(self, now: Now) -> None:
        self._now = now
        self._families: dict[str, Family] = {}

    @staticmethod
    def of(api: ApiServer, now: Now) -> "OwnedPods":
        """Returns the server's tally. The first call must come before any pod has an owner."""
        for observer in api.observers:
            if isinstance(observer, OwnedPods):
                return observer
        api.observers.append(tally := OwnedPods(now))
        return tally

    def __getitem__(self, owner: str) -> Family:
        if owner not in self._families:
            self._families[owner] = Family(self._now)
        return self._families[owner]

    def __call__(self, old: ApiObject | None, new: ApiObject | None) -> None:
        pod = new or old
        if isinstance(pod, Pod) and pod.owner:
            if new:
                self[pod.owner].store(pod)
            else:
                self[pod.owner].remove(pod)
