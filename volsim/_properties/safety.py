"""The safety properties, checked at every moment. They watch kernels and disks, never a belief."""

from contextlib import suppress
from functools import partial

from attrs import evolve

from volsim._explain.chains import explain, findings_for
from volsim._explain.findings import Finding, Rule
from volsim._explain.left_behind import why_alive
from volsim._properties.csi_rules import CsiRules
from volsim_models.api.objects import PersistentVolume
from volsim_models.api.specs import CsiSource, EmptyDirSource, FilesSource, HostPathSource
from volsim_models.backend.cloud import Store
from volsim_models.core import layout
from volsim_models.core.causes.attachments import DetachedByHand, ForcedAfterTimeout, UnfencedDisk
from volsim_models.core.causes.base import Cause, Causes, stamped
from volsim_models.core.causes.devices import DeviceNameReused
from volsim_models.core.causes.drivers import LateUnmount
from volsim_models.core.causes.kernel import IsMountPoint, RemovalCrossesMount
from volsim_models.core.causes.origins import MountedByCall
from volsim_models.core.causes.plugins import CleanupCrossesMounts, HostPathRemade
from volsim_models.core.causes.pods import WritesLandOnNode
from volsim_models.core.causes.symptoms import (
    DataDeleted,
    DataFormatted,
    DetachedWhileMounted,
    RunsOnEmptyDirectory,
    TwoPods,
    TwoWriters,
    Unexplained,
    VolumeTaken,
    WrongDiskMounted,
)
from volsim_models.core.causes.volume_manager import BelievedMounted
from volsim_models.core.topics import Topic
from volsim_models.csi.calls import Call
from volsim_models.kubelet.runtime import ContainerMount, RunningContainer, RuntimePod
from volsim_models.linux.devices import Disk
from volsim_models.linux.errno import SyscallError, WouldBlock
from volsim_models.linux.inodes import DIRECTORY, Health
from volsim_models.linux.kernel import Audited
from volsim_models.linux.mounts import Mount, Place
from volsim_models.linux.process import Process
from volsim_models.volume.local import HOST_PATH_KINDS
from volsim_models.world.cluster import Cluster
from volsim_models.world.host import Host

_KUBERNETES = ("kubelet", "driver")  # the processes whose acts count, unlike an operator's


class Safety:
    def __init__(self, cluster: Cluster) -> None:
        self._cluster, self._rules = cluster, CsiRules(cluster)
        self._violations: dict[tuple[str, str], Finding] = {}  # the first of each kind and subject
        self._promised: set[Process] = set()  # containers that began before their pod's deletion
        cluster.cloud.observers.append(self._no_detach_under_live_filesystem)
        for host in cluster.hosts.values():
            host.kernel.auditors.append(partial(self._audit, host))
            host.kernel.format_observers.append(partial(self._no_data_formatted, host))
            host.runtime.observers.append(partial(self._container_started, host))

    def findings(self) -> list[Finding]:
        """A call that breaks a CSI rule is left out if the harm that it did is reported."""
        found = list(self._violations.values())
        harmed = {finding.subject for finding in found}
        return found + [each for each in self._rules.findings() if each.subject not in harmed]

    def _report(self, rule: Rule, volume: str, *causes: Cause, over_force: bool = False) -> None:
        subject, now = f"volume/{volume}", self._cluster.actor.now
        causes = stamped(causes, now)
        for finding in findings_for(self._cluster, "unsafe", rule, subject, now, *causes):
            finding = evolve(finding, over_force=over_force)
            self._violations.setdefault((finding.signature(), subject), finding)

    def _no_detach_under_live_filesystem(
        self, store: Store, node: str, attached: bool, why: Causes
    ) -> None:
        cluster = self._cluster
        host = cluster.hosts[node]
        if attached or not store.needs_attachment or not (live := store.live_on(host.kernel)):
            return
        symptom = DetachedWhileMounted(store.name, node), *why_alive(cluster, host, live)
        begun = cluster.notes.read(Topic.DETACH_BEGUN, node, store.name)
        forced = not why and bool(begun) and isinstance(begun[0], ForcedAfterTimeout)
        if forced or (begun and isinstance(begun[0], DetachedByHand)):
            why = begun
        elif not why and isinstance(explain(cluster, *symptom)[0][-1], Unexplained):
            # The kubelet knows of the mount, so what failed is the handshake.
            why = *begun, *cluster.notes.read(Topic.NOT_IN_USE, node, store.name)
        rule = Rule.NO_DETACH_UNDER_FILESYSTEM
        self._report(rule, store.name, *symptom, *why, over_force=forced)

    def _audit(self, host: Host, action: Audited, process: Process, place: Place) -> None:
        if process.removing and f"{place.mount.point}/".startswith(f"{process.removing}/"):
            self._no_data_deleted(host, process, place)  # `rm -rf` has crossed into a mount
        if process.name not in _KUBERNETES:
            return
        if action == "mount":
            self._single_writer(host, place)
            self._no_wrong_disk(host, place.mount)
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
        self._single_pod(host, entry, running)

    def _single_pod(self, host: Host, entry: RuntimePod, running: RunningContainer) -> None:
        """A node runs only one pod on a ReadWriteOncePod volume."""
        for name in {mount.volume: None for mount in running.mounts}:
            volume = self._cluster.api.find(PersistentVolume, ("", name))
            if not volume or "ReadWriteOncePod" not in volume.access_modes:
                continue
            for uid, other in host.runtime.pods.items():
                mounts = (mount for each in other.running.values() for mount in each.mounts)
                if other is not entry and any(mount.volume == name for mount in mounts):
                    symptom = TwoPods(name, entry.pod.uid, uid)
                    self._report(Rule.SINGLE_WRITER, name, symptom, Unexplained())

    def _single_writer(self, host: Host, place: Place) -> None:
        store = self._cluster.cloud.disks.get(place.mount.filesystem.root)
        if store is None or place.mount.read_only:
            return
        fenced = store.needs_attachment and store.attached
        others = [each.name for each in store.writers() if each is not host.kernel]
        for other in (each for each in others if each in store.attached or not fenced):
            symptom = TwoWriters(store.name, host.name, other)
            self._report(Rule.SINGLE_WRITER, store.name, symptom, *self._why_unfenced(store, other))

    def _no_data_formatted(self, host: Host, disk: Disk, why: Causes) -> None:
        symptom = DataFormatted(host.name, disk.volume)
        self._report(Rule.NO_DATA_FORMATTED, disk.volume, symptom, *why)

    def _no_wrong_disk(self, host: Host, mount: Mount) -> None:
        origin, filesystem = mount.origin, mount.filesystem
        if filesystem.disk and isinstance(origin, MountedByCall) and isinstance(origin.call, Call):
            wanted = self._cluster.cloud.store(origin.call.source, origin.call.volume)
            if wanted.disk is not filesystem.disk:
                reused = DeviceNameReused(filesystem.source, filesystem.volume)
                symptom = WrongDiskMounted(host.name, wanted.name)
                self._report(Rule.NO_WRONG_DISK, wanted.name, symptom, reused)

    def _why_unfenced(self, store: Store, other: str) -> Causes:
        """Why no attachment kept a second writer from the disk."""
        if isinstance(store.source, CsiSource):
            driver = self._cluster.cloud.drivers[store.source.driver]
            if store.is_inline or not driver.attach or driver.attach_is_no_op:
                return (UnfencedDisk(driver.name),)
        return self._cluster.notes.read(Topic.NOT_ATTACHED, other, store.name)

    def _no_data_deleted(self, host: Host, process: Process, place: Place) -> None:
        mount, inode = place
        bound_from_disk = mount.filesystem.root is host.kernel.disk and not _is_kubelets(
            host, inode.path()
        )
        if _is_kubelets(host, mount.point) and (mount.filesystem.volume or bound_from_disk):
            volume = mount.filesystem.volume or mount.root.path()
            symptom = DataDeleted(process.name, volume), CleanupCrossesMounts(place.path)
            inside = IsMountPoint(mount.point).after(mount.origin)
            if process.removing:
                by_hand = (
                    DataDeleted("operator", volume),
                    RemovalCrossesMount(process.removing, mount.point),
                )
                self._report(Rule.NO_DATA_DELETED, volume, *by_hand)
            else:
                self._report(Rule.NO_DATA_DELETED, volume, *symptom, inside)

    def _no_volume_taken_from_container(self, host: Host, process: Process, place: Place) -> None:
        """A force delete gives that guarantee up, and a dead mount is no loss."""
        path = place.path
        entry = host.runtime.pods.get(uid := layout.pod_of(path))
        if not entry or uid not in self._cluster.api.by_uid:
            return
        for name, running in entry.running.items():
            if running.processes[0] not in self._promised:
                continue
            for mount in running.mounts:
                if mount.source == path and place.mount.filesystem.health is not Health.DEAD:
                    symptom = VolumeTaken(process.name, mount.volume, name, uid)
                    why = self._why_taken(host, uid, mount.volume, path)
                    self._report(Rule.NO_VOLUME_TAKEN, mount.volume, symptom, *why)

    def _why_taken(self, host: Host, uid: str, volume: str, path: str) -> Causes:
        for call in self._cluster.journal.running:
            if (call.node, call.path) == (host.name, path) and call.abandoned:
                return call.abandoned, LateUnmount(call.method)
        return self._cluster.notes.read(Topic.UNMOUNT_BEGUN, uid, volume)

    def _no_container_on_empty_directory(
        self, host: Host, entry: RuntimePod, running: RunningContainer
    ) -> None:
        for mount in running.mounts:
            unlinked = self._cluster.notes.read(Topic.LINKS_MISSING, host.name, mount.volume_path)
            why = unlinked or _why_no_host_file(host, mount)
            if not why and _is_stand_in(host, mount):
                why = WritesLandOnNode(mount.target, host.name), *self._why_empty(host, mount)
            if why:
                symptom = RunsOnEmptyDirectory(entry.pod.uid, mount.volume)
                self._report(Rule.NO_EMPTY_DIRECTORY, mount.volume, symptom, *why)

    def _why_empty(self, host: Host, mount: ContainerMount) -> Causes:
        """Why nothing of the volume is where the kubelet takes it to be mounted."""
        read = partial(self._cluster.notes.read, Topic.NOT_MOUNTED, host.name)
        deletion = host.kernel.deletion_of(f"{mount.volume_path}/..data")
        why = read(mount.volume_path) or read(mount.source) or ((deletion,) if deletion else ())
        believed = BelievedMounted(mount.volume)
        if why and not why[-1].explains:
            return *why[:-1], believed.after(why[-1])
        return (believed, *why) if why else (believed, Unexplained())


def _why_no_host_file(host: Host, mount: ContainerMount) -> Causes:
    """Says so if the runtime has made a directory where a hostPath's type rules one out."""
    source = mount.volume_source
    if isinstance(source, HostPathSource) and source.type:
        with suppress(SyscallError, WouldBlock):
            is_made = host.kernel.init.resolve(source.path).inode in host.runtime.made_sources
            if is_made and HOST_PATH_KINDS[source.type] is not DIRECTORY:
                return (HostPathRemade(source.type, source.path, DIRECTORY.value),)
    return ()


def _is_stand_in(host: Host, mount: ContainerMount) -> bool:
    """Says whether a container has an empty file or folder of the node's in place of its volume."""
    source, init = mount.volume_source, host.kernel.init
    try:
        bound, inode = init.resolve(mount.source)
        whole = init.resolve(mount.volume_path).inode
    except (SyscallError, WouldBlock):
        return False
    if mount.source != mount.volume_path and inode is not bound.root:
        return True  # the target of a subPath, with nothing bound on it
    if isinstance(source, FilesSource):
        return "..data" not in whole.entries
    if isinstance(source, CsiSource) and bound.filesystem.type == "overlay":
        return True  # a folder of the node's own root, or of the node plugin's
    is_on_disk = bound.filesystem.root is host.kernel.disk and _is_kubelets(host, inode.path())
    if isinstance(source, EmptyDirSource):
        return is_on_disk if source.memory else whole in host.runtime.made_sources
    return is_on_disk and not isinstance(source, HostPathSource)


def _is_kubelets(host: Host, path: str) -> bool:
    return path.startswith(f"{host.kubelet_root}/")
