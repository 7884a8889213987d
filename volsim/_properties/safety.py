"""The safety properties, checked at every moment. They watch kernels and disks, never a belief."""

from functools import partial

from attrs import evolve

from volsim._explain.chains import findings_for, obstacles, why_alive, why_running
from volsim._explain.findings import Finding
from volsim._properties.csi_rules import CsiRules
from volsim_models.backend.cloud import Store
from volsim_models.core import layout
from volsim_models.core.errors import Cause, Causes
from volsim_models.kubelet.runtime import RunningContainer, RuntimePod
from volsim_models.linux import busy
from volsim_models.linux.errno import SyscallError, WouldBlock
from volsim_models.linux.inodes import DIRECTORY, Health
from volsim_models.linux.kernel import Audited
from volsim_models.linux.mounts import Place
from volsim_models.linux.process import Process
from volsim_models.world.cluster import Cluster
from volsim_models.world.host import Host

_NO_DETACH = "no-detach-under-live-filesystem"
_KUBERNETES = ("kubelet", "driver")  # the processes whose acts count, unlike an operator's


class Safety:
    def __init__(self, cluster: Cluster) -> None:
        self._cluster, self._rules = cluster, CsiRules(cluster)
        self._violations: dict[tuple[str, str], Finding] = {}  # the first of each kind and subject
        self._promised: set[Process] = set()  # containers that began before their pod's deletion
        cluster.cloud.observers.append(self._no_detach_under_live_filesystem)
        for host in cluster.hosts.values():
            host.kernel.auditors.append(partial(self._audit, host))
            host.runtime.observers.append(partial(self._container_started, host))

    def findings(self) -> list[Finding]:
        """A call that breaks a CSI rule is left out if the harm that it did is reported."""
        found = list(self._violations.values())
        harmed = {finding.subject for finding in found}
        return found + [each for each in self._rules.findings() if each.subject not in harmed]

    def _report(self, name: str, volume: str, *causes: Cause, manner: str = "") -> None:
        cluster, subject = self._cluster, f"volume/{volume}"
        for finding in findings_for(cluster, "unsafe", name, subject, cluster.actor.now, *causes):
            finding = evolve(finding, manner=manner)
            self._violations.setdefault((finding.signature(), subject), finding)

    def _no_detach_under_live_filesystem(
        self, store: Store, node: str, attached: bool, why: Causes
    ) -> None:
        host = self._cluster.hosts[node]
        if attached or not store.needs_attachment or not (live := store.live_on(host.kernel)):
            return
        text = f"disk {store.name} is detached from {node} under a live filesystem"
        symptom = Cause(text, "", ("attachment", store.name))
        (*alive, last) = why_alive(host, [mount for each in live for mount in each.mounts])
        forced = () if why else self._cluster.cloud.waits.obstacles(("detaching", node, store.name))
        why = why or (forced[0] if forced else ())
        causes = (*alive, last._replace(waits_for=()), *why) if why else (*alive, last)
        manner = "forced-over-" if forced and why else ""
        if not why and (unreported := obstacles(self._cluster, ("unreported", node, store.name))):
            causes = (*alive, last._replace(waits_for=()), *unreported[0])
        self._report(_NO_DETACH, store.name, symptom, *causes, manner=manner)

    def _audit(self, host: Host, action: Audited, process: Process, place: Place) -> None:
        if process.name not in _KUBERNETES:
            return
        if action == "mount":
            self._single_writer(host, place)
            return
        if action == "delete" and place.mount.parent:
            self._no_data_deleted(host, process, place)
        if action == "umount" or place.inode.kind is DIRECTORY:
            self._no_volume_taken_from_container(host, process, place)

    def _container_started(self, host: Host, entry: RuntimePod, running: RunningContainer) -> None:
        pod, process = self._cluster.api.by_uid.get(entry.pod.uid), running.processes[0]
        if pod and not pod.deleting:
            self._promised.add(process)
            process.exited.listeners.append(partial(self._promised.remove, process))
        self._no_container_on_empty_directory(host, entry, running)

    def _single_writer(self, host: Host, place: Place) -> None:
        store = self._cluster.cloud.disks.get(place.mount.filesystem.root)
        if store is None or place.mount.read_only:
            return
        fenced = store.needs_attachment and store.attached
        others = [each.name for each in store.writers() if each is not host.kernel]
        for other in (each for each in others if each in store.attached or not fenced):
            text = f"disk {store.name} is mounted for writing on {host.name} and on {other}"
            self._report(
                "single-writer",
                store.name,
                Cause(text, "", ("volume", store.name)),
                Cause("no attachment keeps a second node from this disk", "unfenced-disk"),
            )

    def _no_data_deleted(self, host: Host, process: Process, place: Place) -> None:
        mount, inode = place
        bound_from_disk = mount.filesystem.root is host.kernel.disk and not _is_kubelets(
            inode.path()
        )
        if _is_kubelets(mount.point) and (mount.filesystem.volume or bound_from_disk):
            volume = mount.filesystem.volume or mount.root.path()
            self._report(
                "no-data-deleted",
                volume,
                Cause(f"the {process.name} deletes data of {volume}", "", ("volume", volume)),
                Cause(f"its clean-up removes {place.path}, and does not stop at mounts"),
                busy.why_mount_point(mount)[0],
            )

    def _no_volume_taken_from_container(self, host: Host, process: Process, place: Place) -> None:
        """A force delete gives that guarantee up, and a dead mount is no loss."""
        path = place.path
        entry = host.runtime.pods.get(uid := layout.pod_of(path))
        if not entry or uid not in self._cluster.api.by_uid:
            return
        for name, running in entry.running.items():
            for mount in running.mounts if running.processes[0] in self._promised else ():
                if mount.source == path and place.mount.filesystem.health is not Health.DEAD:
                    text = f'the {process.name} takes {mount.volume} from under container "{name}"'
                    self._report(
                        "no-volume-taken-from-container",
                        mount.volume,
                        Cause(
                            f"{text} of pod {entry.pod.name}, which still runs", "", ("pod", uid)
                        ),
                        *_why_taken(host, running),
                    )

    def _no_container_on_empty_directory(
        self, host: Host, entry: RuntimePod, running: RunningContainer
    ) -> None:
        for mount in (each for each in running.mounts if each.persistent):
            try:
                bound, inode = host.kernel.init.resolve(mount.source)
            except (SyscallError, WouldBlock):
                continue
            if bound.filesystem.root is host.kernel.disk and _is_kubelets(inode.path()):
                text = f"pod {entry.pod.name} runs on an empty directory in place of {mount.volume}"
                self._report(
                    "no-container-on-empty-directory",
                    mount.volume,
                    Cause(text, "", ("pod", entry.pod.uid)),
                    Cause(f"what it writes to {mount.target} lands on {host.name}'s own disk"),
                    Cause(
                        "the kubelet takes the volume to be mounted, and never checks",
                        "believed-mounted",
                        ("volume", mount.volume),
                    ),
                )


def _why_taken(host: Host, running: RunningContainer) -> Causes:
    causes = why_running(host, running.processes[0].namespace)
    if causes[-1].kind:
        return causes
    return (Cause("an unmount that was begun earlier does its work only now", "late-unmount"),)


def _is_kubelets(path: str) -> bool:
    return path.startswith(f"{layout.KUBELET}/")
