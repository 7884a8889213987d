"""The kubelet: its parts, and the sync loop that feeds them."""

from volsim_models.component import Component
from volsim_models.linux.kernel import Kernel
from volsim_models.node.container_mounts import ContainerMounts
from volsim_models.node.legacy_pod_workers import LegacyPodWorkers
from volsim_models.node.node_status import NodeStatus
from volsim_models.node.pleg import Pleg
from volsim_models.node.pod_directories import PodDirectories
from volsim_models.node.pod_workers import PodWorkers
from volsim_models.node.pods import PodManager
from volsim_models.node.runtime import Runtime
from volsim_models.node.runtime_manager import RuntimeManager
from volsim_models.node.status_manager import StatusManager
from volsim_models.node.volume_manager import VolumeManager
from volsim_models.node.workers import KubeletParts
from volsim_models.objects import ApiObject, Claim, ConfigMap, Pod, Secret
from volsim_models.protocol import SECOND, Pause, Steps, phase
from volsim_models.releases import Change
from volsim_models.specs import NodeSpec
from volsim_models.storage.cloud import Cloud
from volsim_models.storage.csi import Endpoint
from volsim_models.storage.mount_utils import Mounter
from volsim_models.storage.plugin import VolumeHost

HOUSEKEEPING_PERIOD = 2 * SECOND


class Kubelet:
    def __init__(
        self,
        component: Component,
        node: NodeSpec,
        kernel: Kernel,
        runtime: Runtime,
        endpoints: dict[str, Endpoint],
        cloud: Cloud,
    ) -> None:
        self._component, actor = component, component.actor
        process = kernel.init.spawn("kubelet")
        mounter = Mounter(component, process, node.missing_mount_helpers)
        host = VolumeHost(component, node.name, process, mounter, cloud)
        pods = PodManager()
        self.volumes = volumes = VolumeManager(host, pods, endpoints, self._resync_may_matter)
        self._parts = parts = KubeletParts(
            component,
            pods,
            runtime,
            Pleg(actor, runtime, self._handle_pleg_event),
            RuntimeManager(component, runtime, ContainerMounts(host, volumes)),
            volumes,
            PodDirectories(host, volumes),
            StatusManager(component, pods),
            kernel.changed,
        )
        phased = Change.POD_WORKER_PHASES in component.release
        self._workers = PodWorkers(parts) if phased else LegacyPodWorkers(parts)
        parts.statuses.states = volumes.populator.states = self._workers
        NodeStatus(component, node.name, volumes)

        first = actor.choose("housekeeping", "phase", phase(1300, HOUSEKEEPING_PERIOD))
        self._housekeeping = actor.clock(HOUSEKEEPING_PERIOD, first)
        self._departed: set[str] = set()
        actor.start("housekeeping", self._handle_pod_cleanups())
        for signal in (kernel.changed, volumes.changed):
            signal.listeners += [parts.statuses.volumes_changed, self._housekeeping.poke]
        pods.listeners.append(lambda _: self._housekeeping.poke())
        runtime.listeners.append(pods.touch)

        client = component.client
        client.informer(Pod, node.name).subscribe(self._handle_pod_update)
        client.informer(Secret).subscribe(self._handle_data_change)
        client.informer(ConfigMap).subscribe(self._handle_data_change)
        client.server.watch(Claim, None, self._notice_claim)

    def disturbed(self) -> None:
        """Someone else has changed files or mounts, which a periodic sync may run into."""
        for uid in self._parts.pods.by_uid:
            self._resync_may_matter(uid)

    def _handle_pod_update(self, old: Pod | None, new: Pod | None) -> None:
        """HandlePodAdditions, HandlePodUpdates and HandlePodRemoves."""
        pods = self._parts.pods
        if old and not (new and new.uid == old.uid):
            del pods.by_uid[old.uid]
            self._departed.add(old.uid)
            self._workers.remove_pod(old)
            pods.touch(old.uid)
            old = None
        if new:
            pods.by_uid[new.uid] = new
            if not old or (old.deleting, old.deletion_grace) != (new.deleting, new.deletion_grace):
                self._workers.update_pod(new)
                pods.touch(new.uid)
            if new.deleting:
                status, why = self._parts.statuses.get_pod_status, self._workers.why_not_deleted
                self._component.waits.guard(("go", new.uid), lambda: why(new, status(new)))

    def _handle_pleg_event(self, uid: str) -> None:
        self._workers.sync_again(uid)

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
            if leaving := self._departed - known:
                yield Pause("cleanupOrphanedPodDirs")
            parts.directories.cleanup_orphaned_pod_dirs(known | parts.pods.by_uid.keys())
            for uid in sorted(leaving - self._workers.workers.keys()):
                self._forget(uid)

    def _forget(self, uid: str) -> None:
        parts = self._parts
        if not parts.runtime.get_pod_status(uid).sandbox:
            self._departed.remove(uid)
            parts.runtime.remove_pod(uid)
            for part in (parts.pleg, parts.containers, parts.statuses):
                part.forget(uid)
