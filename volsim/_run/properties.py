"""The properties of a run. They watch the kernel, the disks and the API, never a belief."""

from collections.abc import Iterator

from attrs import evolve

from volsim._run.census import Census, Life
from volsim._run.diagnosis import explain, why_alive
from volsim._run.findings import Finding
from volsim._run.state import volume_names
from volsim_models.cluster import Cluster
from volsim_models.errors import Cause, Causes
from volsim_models.klog import go_duration
from volsim_models.linux import files
from volsim_models.linux.errno import SyscallError, WouldBlock
from volsim_models.linux.inodes import Health
from volsim_models.linux.mounts import Mount
from volsim_models.node.host import Host
from volsim_models.objects import Claim, Node, Pod
from volsim_models.specs import ClaimSource
from volsim_models.storage import layout
from volsim_models.storage.calls import Call
from volsim_models.storage.cloud import Store


class Properties:
    def __init__(self, cluster: Cluster, census: Census, deadline: int | None) -> None:
        self._cluster, self._census, self._deadline = cluster, census, deadline
        self.violations: list[Finding] = []
        cluster.cloud.observers.append(self._no_detach_under_live_filesystem)

    def at_rest(self) -> list[Finding]:
        """What is wrong once nothing more can change."""
        lives = [life for life in self._census.lives.values() if life.gone is None]
        return [
            *(finding for life in lives for finding in self._pod_findings(life)),
            *_merged(self._leaks([life.pod for life in lives])),
            *self._slow_pods(),
        ]

    def _findings(
        self, verdict: str, name: str, subject: str, since: int, *symptom: Cause
    ) -> list[Finding]:
        found = [
            Finding(verdict, name, subject, since, causes)
            for causes in explain(self._cluster, *symptom)
        ]
        return list({finding.signature(): finding for finding in reversed(found)}.values())[::-1]

    # Safety

    def _no_detach_under_live_filesystem(
        self, store: Store, node: str, attached: bool, why: Causes
    ) -> None:
        host = self._cluster.hosts[node]
        if attached or not store.is_disk or not (live := store.live_on(host.kernel)):
            return
        text = f"disk {store.name} is detached from {node} under a live filesystem"
        symptom = Cause(text, "", ("attachment", store.name))
        (*alive, last) = why_alive(host, [mount for each in live for mount in each.mounts])
        forced = () if why else self._cluster.waits.obstacles(("detaching", node, store.name))
        why = why or (forced[0] if forced else ())
        causes = (*alive, last._replace(waits_for=()), *why) if why else (*alive, last)
        name, now = "no-detach-under-live-filesystem", self._cluster.actor.now
        for finding in self._findings(
            "unsafe", name, f"volume/{store.name}", now, symptom, *causes
        ):
            self.violations.append(evolve(finding, manner="forced-over-" if forced and why else ""))

    # Liveness

    def _pod_findings(self, life: Life) -> list[Finding]:
        pod, subject, about = life.pod, f"pod/{life.pod.name}", ("pod", life.pod.uid)
        if life.deleted is not None:
            symptom = Cause(f"pod {pod.name} cannot go", "", about, ("go", pod.uid))
            return self._findings("stuck", "pods-terminate", subject, life.deleted, symptom)
        if pod.status.finished:
            return []
        if not self._runs(pod):
            again = "" if life.started is None else " again"
            symptom = Cause(f"pod {pod.name} cannot start{again}", "", about, ("start", pod.uid))
            return self._findings(
                "stuck", "pods-start", subject, life.running_until or life.created, symptom
            )
        for causes in self._unusable_volumes(pod):
            return [Finding("stuck", "volumes-stay-usable", subject, life.started or 0, causes)]
        return []

    def _runs(self, pod: Pod) -> bool:
        """Whether each container runs, or has ended and is not meant to run again."""
        host = self._cluster.hosts.get(pod.node)
        states = host.runtime.get_pod_status(pod.uid).containers if host else {}
        policy = pod.spec.restart_policy
        return all(
            (state := states.get(each.name))
            and (
                state.running
                or policy == "Never"
                or (policy == "OnFailure" and not state.exit_code)
            )
            for each in pod.spec.containers
        )

    def _unusable_volumes(self, pod: Pod) -> Iterator[Causes]:
        for running in self._cluster.hosts[pod.node].runtime.pods[pod.uid].running.values():
            for mount in running.mounts:
                text = (
                    f"pod {pod.name} runs, but can never use {mount.volume} at {mount.target} again"
                )
                symptom = Cause(text, "", ("pod", pod.uid))
                try:
                    running.processes[0].stat(mount.target)
                except SyscallError as error:
                    if error.causes:
                        yield (
                            symptom,
                            Cause(f"every access gives {error.errno.name}"),
                            *error.causes,
                        )
                except WouldBlock:
                    yield symptom, Cause("every access hangs"), Health.HUNG.trouble(mount.volume)

    def _slow_pods(self) -> Iterator[Finding]:
        if (deadline := self._deadline) is None:
            return
        for life in self._census.lives.values():
            spans = ("start", life.created, life.started), ("go", life.deleted, life.gone)
            for verb, began, ended in spans:
                if began is not None and ended is not None and ended - began > deadline:
                    took = f"took {go_duration(ended - began)} to {verb}"
                    text = (
                        f"pod {life.pod.name} {took}, and the deadline is {go_duration(deadline)}"
                    )
                    symptom = Cause(text, f"slow-to-{verb}", ("pod", life.pod.uid))
                    yield Finding(
                        "slow",
                        "pods-meet-deadline",
                        f"pod/{life.pod.name}",
                        began + deadline,
                        (symptom,),
                    )

    # Leaks

    def _leaks(self, pods: list[Pod]) -> Iterator[Finding]:
        api = self._cluster.api
        users = [pod for pod in pods if pod.deleting or not pod.status.finished]
        used = {(pod.node, volume) for pod in users for volume in self._volumes_of(pod)}
        for node, host in self._cluster.hosts.items():
            for mount in host.kernel.host.table():
                if self._is_leaked(mount, {pod.uid for pod in users}, used, node):
                    path = mount.point
                    yield from self._leak(
                        f"the mount at {path}", ("mount", path), ("unmount", node, path)
                    )
            yield from self._leaked_directories(host, {pod.uid for pod in pods})
            status = api.find(Node, ("", node))
            for volume in volume_names(self._cluster, status.volumes_in_use if status else ()):
                if (node, volume) not in used:
                    yield from self._leak(
                        f"the in-use mark of {volume}",
                        ("volume", volume),
                        ("release", node, volume),
                    )
        for store in self._cluster.cloud.stores.values():
            for node in store.attached:
                if (node, store.name) not in used:
                    yield from self._leaked_attachment(store.name, node)

    def _volumes_of(self, pod: Pod) -> Iterator[str]:
        for name, source in pod.spec.volumes.items():
            if not isinstance(source, ClaimSource):
                yield name
            elif claim := self._cluster.api.find(Claim, (pod.namespace, source.claim)):
                yield claim.volume

    @staticmethod
    def _is_leaked(mount: Mount, uids: set[str], used: set[tuple[str, str]], node: str) -> bool:
        if uid := layout.pod_of(mount.point):
            return uid not in uids
        maker = mount.origin.maker
        return isinstance(maker, Call) and (node, maker.volume) not in used

    def _leaked_directories(self, host: Host, uids: set[str]) -> Iterator[Finding]:
        for uid in files.entries(host.kernel.init, layout.PODS):
            if uid not in uids:
                path = layout.pod_directory(uid)
                yield from self._leak(f"the directory {path}", ("pod", uid), ("sweep", uid))

    def _leaked_attachment(self, volume: str, node: str) -> list[Finding]:
        what, about, goal = (
            f"the attachment of {volume} to {node}",
            ("attachment", volume),
            ("detach", node, volume),
        )
        if self._cluster.waits.obstacles(goal):
            return self._leak(what, about, goal)
        calls = [c for c in self._cluster.journal.calls if (c.node, c.volume) == (node, volume)]
        worked = [c for c in calls if c.method == "ControllerPublishVolume" and c.worked_at]
        why = Cause(
            "the driver answered ControllerUnpublishVolume with OK but did not detach it",
            "false-detach",
        )
        if any(call.abandoned_at is not None for call in worked):
            text = "a ControllerPublishVolume attached it after its caller had given up"
            why = Cause(text, "late-attach", about)
        return self._leak(what, about, (), Cause("the controller takes it to be detached"), why)

    def _leak(
        self, what: str, about: tuple[str, ...], goal: tuple[str, ...], *why: Cause
    ) -> list[Finding]:
        symptom = Cause(f"{what} outlives its last user", "", about, goal)
        since = max((life.gone or 0 for life in self._census.lives.values()), default=0)
        subject = f"{about[0]}/{about[1].lstrip('/')}"
        return self._findings("leak", "nothing-leaks", subject, since, symptom, *why)


def _merged(leaks: Iterator[Finding]) -> list[Finding]:
    """Things that leak for one root cause make one finding, which names the first."""
    groups: dict[Cause, list[Finding]] = {}
    for leak in leaks:
        groups.setdefault(leak.causes[-1], []).append(leak)
    merged = []
    for first, *others in groups.values():
        symptom = first.causes[0]
        if others:
            names = [
                other.causes[0].text.removesuffix(" outlives its last user") for other in others
            ]
            too = f"; so do{'es' * (len(set(names)) == 1)} {', '.join(dict.fromkeys(names))}"
            symptom = symptom._replace(text=symptom.text + too)
        merged.append(evolve(first, causes=(symptom, *first.causes[1:])))
    return merged
