"""The kubelet: its parts, and the sync loop that feeds them."""

from collections.abc import Hashable

from attrs import frozen

from volsim_models.api.component import Component
from volsim_models.api.objects import ApiObject, Claim, ConfigMap, Pod, Secret
from volsim_models.api.specs import CsiSource, NodeSpec
from volsim_models.core.causes.base import Cause, Causes
from volsim_models.core.causes.origins import BoundByKubelet
from volsim_models.core.goals import TerminatePod
from volsim_models.core.notes import Tracking
from volsim_models.core.protocol import SECOND, Pause, Signal, Spread, Steps, Until, phase
from volsim_models.core.records import KubeletStopped
from volsim_models.core.releases import Change
from volsim_models.csi.endpoint import Endpoint
from volsim_models.kubelet.container_mounts import ContainerMounts
from volsim_models.kubelet.node_status import NodeStatus
from volsim_models.kubelet.pleg import Pleg
from volsim_models.kubelet.plugin_manager import PluginManager
from volsim_models.kubelet.pod_directories import PodDirectories
from volsim_models.kubelet.pod_manager import PodManager
from volsim_models.kubelet.podworkers.base import KubeletParts, Workers
from volsim_models.kubelet.podworkers.phased import PodWorkers
from volsim_models.kubelet.podworkers.unphased import UnphasedPodWorkers
from volsim_models.kubelet.runtime import Runtime
from volsim_models.kubelet.runtime_manager import RuntimeManager
from volsim_models.kubelet.status_manager import StatusManager
from volsim_models.kubelet.sync_loop import SyncLoop
from volsim_models.kubelet.volumemanager.base import Volumes
from volsim_models.kubelet.volumemanager.manager import VolumeManager
from volsim_models.kubelet.volumemanager.plugins import Plugins
from volsim_models.linux import files
from volsim_models.volume.mount_utils import Mounter
from volsim_models.volume.node_storage import NodeStorage
from volsim_models.volume.plugin import MountKey, VolumeHost

HOUSEKEEPING_PERIOD = 2 * SECOND
FIRST_PODS = Spread(100, 100, 10 * SECOND)  # from a start to the API server's list of pods
FIRST_PODS_AFTER_NODE = Spread(750, 750, 10 * SECOND)


@frozen
class NodeParts:
    """What a machine has for each kubelet that runs on it."""

    spec: NodeSpec
    runtime: Runtime
    endpoints: dict[str, Endpoint]  # by driver
    storage: NodeStorage
    tracking: Tracking[MountKey]


class Kubelet:
    def __init__(self, component: Component, node: NodeParts, restart: Causes) -> None:
        """`restart` says what stopped the last one. The first has run since before time 0."""
        runtime, endpoints, fresh = node.runtime, node.endpoints, bool(restart)
        self.component, self._node = component, node.spec.name
        self._tracking = node.tracking
        actor, release, kernel = component.actor, component.release, runtime.kernel
        self._process = kernel.init.spawn("kubelet")
        self._share_root(root := node.spec.kubelet_root)
        mounter = release.patched(Mounter)(component, self._process, kernel.missing_helpers)
        host = VolumeHost(
            component,
            self._node,
            self._process,
            mounter,
            node.storage,
            node.tracking,
            restart,
            root,
            selinux=bool(node.spec.selinux),
        )
        pods = PodManager()
        self.volumes = self._new_volumes(host, Plugins(host, endpoints), pods)
        self._disk_changed, self.sync_loop = Signal(), SyncLoop(component)
        self._parts = parts = KubeletParts(
            component,
            pods,
            runtime,
            Pleg(actor, runtime, self._handle_pleg_event),
            RuntimeManager(component, runtime, ContainerMounts(host, self.volumes)),
            self.volumes,
            release.patched(PodDirectories)(host, self.volumes),
            StatusManager(component, pods),
            self._disk_changed,
            self.sync_loop,
        )
        parts.statuses.states = self._workers = self._new_workers(parts)
        if isinstance(self.volumes, VolumeManager):
            self.volumes.populator.states = self._workers
        NodeStatus(
            component, node.spec, self.volumes, fresh, lambda: self._plugins.unlisted_drivers()
        )
        first = actor.choose("housekeeping", "phase", phase(1300, HOUSEKEEPING_PERIOD))
        self._housekeeping = actor.clock(HOUSEKEEPING_PERIOD, first)
        self._departed = set(runtime.pods)
        for signal in (self._disk_changed, self.volumes.changed):
            signal.listeners += [parts.statuses.volumes_changed, self._housekeeping.poke]
        pods.listeners.append(lambda _: self._housekeeping.poke())
        runtime.subscribe(pods.touch)
        kernel.changed.listeners.append(self._disk_changed.fire)
        self._plugins = release.patched(PluginManager)(component, self._node, endpoints, fresh)
        for endpoint in endpoints.values():
            endpoint.restart = restart if endpoint.socket and endpoint.socket.is_served else ()
        if fresh:
            self.sockets_changed()
            actor.start("syncLoop", self._start_sync_loop())
        else:
            self._sync_loop()

    def _share_root(self, root: str) -> None:
        """MakeRShared: unless its root is on a shared mount, it binds that onto itself."""
        files.mkdir_all(self._process, root)
        if not self._process.resolve(root).mount.group:
            self._process.bind(root, root, BoundByKubelet())
            self._process.set_propagation(root, "shared", recursive=True)

    def _new_volumes(self, host: VolumeHost, plugins: Plugins, pods: PodManager) -> Volumes:
        manager = self.component.release.patched(VolumeManager)
        return manager(host, plugins, pods, self._resync_may_matter)

    def _new_workers(self, parts: KubeletParts) -> Workers:
        release = self.component.release
        if Change.POD_WORKER_PHASES in release:
            return release.patched(PodWorkers)(parts)
        return UnphasedPodWorkers(parts)

    def digest(self) -> Hashable:
        """What counts as a change here, for telling when a run has come to rest."""
        return self.volumes.desired.digest(), self.volumes.actual.digest()

    def stop(self, why: Cause) -> None:
        self.component.actor.record(KubeletStopped(self._node, why))
        self._tracking.lose_memory(why)
        self.component.stop()
        self._parts.runtime.hang_up()
        self._process.kernel.changed.listeners.remove(self._disk_changed.fire)
        self._process.exit()

    def sockets_changed(self) -> None:
        self._plugins.sockets_changed()

    def disturbed(self) -> None:
        """Someone else has changed files or mounts, which a periodic sync may run into."""
        for uid in self._parts.pods.by_uid:
            self._resync_may_matter(uid)

    def driver_disturbed(self) -> None:
        """A driver may now answer otherwise, which a periodic republish would run into."""
        for uid, uses in self.volumes.desired.by_pod.items():
            from_drivers = (use for use in uses.values() if isinstance(use.spec.source, CsiSource))
            if any(use.plugin.requires_remount(use.spec) for use in from_drivers):
                self._resync_may_matter(uid)

    def _start_sync_loop(self) -> Steps[None]:
        later = Change.PODS_AFTER_NODE_SYNC in self.component.release
        yield Pause("first pods", FIRST_PODS_AFTER_NODE if later else FIRST_PODS)
        while not self.component.client.link.up:
            yield Until(self.component.client.link.changed)
        self._sync_loop()

    def _sync_loop(self) -> None:
        """syncLoop. Nothing is cleaned up until the first list of pods has come."""
        client, pods = self.component.client, self._parts.pods
        client.informer(Pod, self._node).subscribe(self._pod_changed)
        client.informer(Secret).subscribe(self._handle_data_change)
        client.informer(ConfigMap).subscribe(self._handle_data_change)
        client.link.changed.listeners.append(self.disturbed)
        self._departed -= pods.by_uid.keys()
        pods.ready = True
        pods.touch("")
        self.component.actor.start("housekeeping", self._handle_pod_cleanups())

    def _pod_changed(self, old: Pod | None, new: Pod | None) -> None:
        if pod := new or old:
            self.sync_loop.handle(pod.uid, self._handle_pod_update, old, new)

    def _handle_pod_update(self, old: Pod | None, new: Pod | None) -> None:
        """HandlePodAdditions, HandlePodUpdates and HandlePodRemoves."""
        pods = self._parts.pods
        if old and not (new and new.uid == old.uid):
            del pods.by_uid[old.uid]
            self._departed.add(old.uid)
            self._workers.remove_pod(old)
            if Change.POD_WORKER_PHASES not in self.component.release:
                self.volumes.unregister_pod(old.uid)
            pods.touch(old.uid)
            old = None
        if new:
            pods.by_uid[new.uid] = new
            if not self._workers.registers_pods:  # updatePodsInternal
                if new.status.finished:
                    self.volumes.unregister_pod(new.uid)
                elif not old:
                    self.volumes.register_pod(new)
            if not old or _differ_semantically(old, new):
                if old or self._workers.admit(new):
                    self._workers.update_pod(new)
                pods.touch(new.uid)
            if new.status.node_lost:
                self._parts.statuses.reconcile(new.uid)
            for claim in () if old else new.spec.claims:
                self.component.client.notice(Claim, claim, self._notice_claim)
            if new.deleting:
                status, why = self._parts.statuses.get_pod_status, self._workers.why_not_deleted
                self.component.waits.guard(TerminatePod(new.uid), lambda: why(new, status(new)))

    def _handle_pleg_event(self, uid: str) -> None:
        self.sync_loop.handle(uid, self._workers.sync_again, uid)

    def _handle_data_change(self, old: ApiObject | None, new: ApiObject | None) -> None:
        self.disturbed()

    def _notice_claim(self, old: Claim | None, new: Claim | None) -> None:
        if old and (not new or new.deleting):
            for uid, pod in self._parts.pods.by_uid.items():
                if old.name in pod.spec.claims:
                    self._resync_may_matter(uid)

    def _resync_may_matter(self, uid: str) -> None:
        self._workers.resync_may_matter(uid)

    def _handle_pod_cleanups(self) -> Steps[None]:
        """HandlePodCleanups."""
        parts = self._parts
        while True:
            yield self._housekeeping
            self._workers.clean_up()
            running = {uid for uid, entry in parts.runtime.pods.items() if entry.status.sandbox}
            known = running | parts.pods.by_uid.keys()
            yield from parts.volumes.cleanup_orphaned_volumes(known)
            if leaving := self._departed - known:
                yield Pause("cleanupOrphanedPodDirs")
            while hung := parts.directories.sweep(known | parts.pods.by_uid.keys()):
                yield from self.sync_loop.hang_in(hung)
            for uid in sorted(leaving - self._workers.workers.keys()):
                self._forget(uid)

    def _forget(self, uid: str) -> None:
        parts = self._parts
        if not parts.runtime.get_pod_status(uid).sandbox:
            self._departed.remove(uid)
            parts.runtime.remove_pod(uid)
            for part in (parts.pleg, parts.containers, parts.statuses):
                part.forget(uid)


def _differ_semantically(old: Pod, new: Pod) -> bool:
    """podsDifferSemantically: whether a change of a pod is more than one of its status."""
    return (
        old.deleting != new.deleting
        or old.deletion_grace != new.deletion_grace
        or old.edited_fields != new.edited_fields
    )
