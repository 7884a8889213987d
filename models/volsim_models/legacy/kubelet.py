"""The kubelet of 1.2. A pod's own sync mounts its volumes, and housekeeping unmounts them."""

from collections.abc import Callable

from volsim_models.api.component import Component
from volsim_models.api.klog import quote
from volsim_models.api.objects import Pod, PodStatus
from volsim_models.api.specs import AwsEbsSource, CsiSource, GcePdSource, LocalSource
from volsim_models.backend.cloud import Cloud
from volsim_models.core import layout
from volsim_models.core.causes.base import Cause, Causes
from volsim_models.core.causes.volume_manager import (
    KeptForPod,
    NotTornDown,
    OperationFails,
    OperationInFlight,
    VolumeNotMounted,
)
from volsim_models.core.errors import Failure
from volsim_models.core.goals import SetUp, TearDown
from volsim_models.core.protocol import Purpose, Signal, Steps
from volsim_models.core.records import FailedAttempt
from volsim_models.kubelet.kubelet import Kubelet, NodeParts
from volsim_models.kubelet.pod_manager import PodManager
from volsim_models.kubelet.podworkers.base import KubeletParts, Workers
from volsim_models.kubelet.podworkers.unphased import UnphasedPodWorkers
from volsim_models.kubelet.runtime import RuntimeStatus
from volsim_models.kubelet.volumemanager.base import Volumes
from volsim_models.kubelet.volumemanager.cache import PodVolume
from volsim_models.kubelet.volumemanager.found_volumes import get_volumes_from_pod_dir
from volsim_models.kubelet.volumemanager.plugins import Plugins
from volsim_models.legacy.gce_pd import EarlyGcePdPlugin
from volsim_models.volume.plugin import Occasion, VolumeHost


class EarlyVolumes(Volumes):
    """Its actual state only remembers what each pod's last sync mounted."""

    def wait_for_attach_and_mount(
        self, pod: Pod, cancelled: Callable[[], bool], cancel: Signal
    ) -> Steps[None]:
        """mountExternalVolumes."""
        for name, source in pod.spec.volumes.items():
            use = yield from self._plugins.create_pod_volume(pod, name, source)
            use.name = f"{pod.uid}/{name}"
            try:
                yield from use.plugin.set_up(use.spec, pod, Occasion.FIRST)
            except Failure as error:
                error.because(VolumeNotMounted(use.spec.name))
                self._component.actor.record(FailedAttempt("SetUp", SetUp(*use.key), error.causes))
                raise
            self.actual.mark_volume_as_attached(use)
            self.actual.mark_pod(use, "mounted")

    def cleanup_orphaned_volumes(self, known: set[str]) -> Steps[None]:
        """cleanupOrphanedVolumes."""
        remembered = [m.use for each in self.actual.volumes.values() for m in each.pods.values()]
        for use in remembered:
            if use.pod.uid not in known:
                self.actual.mark_pod(use, "unmounted")
                self.actual.mark_volume_as_detached(use.name)
        for found in list(get_volumes_from_pod_dir(self._host, self._plugins)):
            if found.uid not in known:
                yield from self._tear_down(found.to_clean())

    def why_mounted(self, uid: str) -> list[Causes]:
        found = get_volumes_from_pod_dir(self._host, self._plugins)
        goals = [TearDown(uid, each.name) for each in found if each.uid == uid]
        return [causes for goal in goals for causes in self._component.waits.obstacles(goal)]

    def why_in_use(self, volume_name: str) -> list[Causes]:
        found = get_volumes_from_pod_dir(self._host, self._plugins)
        return [
            (KeptForPod(each.uid, each.name),)
            for each in found
            if each.to_clean().spec.known_as == volume_name
        ]

    def what_undoes(self, path: str) -> Cause | None:
        """Housekeeping tears down whatever a pod's directory has, and the device with the last."""
        uid, name = layout.pod_of(path), layout.volume_above(path)
        found = get_volumes_from_pod_dir(self._host, self._plugins)
        is_found = any((each.uid, each.name) == (uid, name) for each in found)
        return NotTornDown(uid, name) if is_found else None

    def _tear_down(self, use: PodVolume) -> Steps[None]:
        component, name = self._component, f"{use.pod.uid}/{use.spec.name}"
        goal = TearDown(*use.key)
        component.waits.block(goal, (OperationInFlight("TearDown", use.spec.name),))
        component.log.info(f"Orphaned volume {quote(name)} found, tearing down volume")
        try:
            yield from use.plugin.tear_down(use.spec, use.pod)
        except Failure as error:
            component.waits.fail(goal, (OperationFails("TearDown"), *error.causes))
            component.actor.record(FailedAttempt("TearDown", goal, error.causes))
            component.log.error(f"Could not tear down volume {quote(name)}: {error}", error.causes)
            component.actor.after(0, self.changed.fire, Purpose.RETRY)
        else:
            component.waits.clear(goal)


class EarlyPodWorkers(UnphasedPodWorkers):
    def why_leftovers_hold(self, pod: Pod) -> list[Causes]:
        """They do not: the object goes as soon as its containers have stopped."""
        return []

    def set_status(self, pod: Pod, runtime: RuntimeStatus, stopped: bool = False) -> PodStatus:
        """A pod that has no container yet is only Pending."""
        if runtime.containers:
            return super().set_status(pod, runtime, stopped)
        self.parts.statuses.set_pod_status(pod, PodStatus())
        return PodStatus()

    def report_unmounted(self, pod: Pod, error: Failure) -> None:
        log = self.parts.component.log
        text = f"Unable to mount volumes for pod {quote(pod.described)}"
        log.warning_event(pod, "FailedMount", f"{text}: {error}", error.causes)
        log.error(f"{text}: {error}; skipping pod", error.causes)
        log.warning_event(pod, "FailedSync", f"Error syncing pod, skipping: {error}", error.causes)


class EarlyKubelet(Kubelet):
    """It has no CSI, local or AWS EBS plugin, and it calls the cloud itself."""

    def __init__(self, component: Component, node: NodeParts, restart: Causes, cloud: Cloud):
        self._cloud = cloud
        super().__init__(component, node, restart)

    def _new_volumes(self, host: VolumeHost, plugins: Plugins, pods: PodManager) -> Volumes:
        plugins.by_source[GcePdSource] = EarlyGcePdPlugin(host, self._cloud)
        for source in (CsiSource, LocalSource, AwsEbsSource):
            del plugins.by_source[source]
        return EarlyVolumes(host, plugins)

    def _new_workers(self, parts: KubeletParts) -> Workers:
        return EarlyPodWorkers(parts)
