"""The kubelet of 1.2. A pod's own sync mounts its volumes, and housekeeping unmounts them."""

from collections.abc import Callable

from volsim_models.api.klog import quote
from volsim_models.api.objects import Pod, PodStatus
from volsim_models.core.errors import Cause, Causes, Failure
from volsim_models.core.protocol import Purpose, Signal, Steps
from volsim_models.core.records import FailedAttempt
from volsim_models.kubelet.podworkers.unphased import UnphasedPodWorkers
from volsim_models.kubelet.runtime import RuntimeStatus
from volsim_models.kubelet.volumemanager.base import Volumes
from volsim_models.kubelet.volumemanager.cache import PodVolume
from volsim_models.kubelet.volumemanager.found_volumes import get_volumes_from_pod_dir
from volsim_models.volume.plugin import Occasion


class EarlyVolumes(Volumes):
    """Its actual state only remembers what each pod's last sync mounted."""

    def wait_for_attach_and_mount(
        self, pod: Pod, cancelled: Callable[[], bool], cancel: Signal
    ) -> Steps[None]:
        """mountExternalVolumes."""
        for name, source in pod.spec.volumes.items():
            use = yield from self._plugins.create_pod_volume(pod, name, source)
            use.name = f"{pod.uid}/{name}"
            about, goal = ("volume", use.spec.name), ("set up", pod.uid, use.spec.name)
            try:
                yield from use.plugin.set_up(use.spec, pod, Occasion.FIRST)
            except Failure as error:
                error.because(Cause(f"its volume {use.spec.name} is not mounted", "", about))
                self._component.actor.record(FailedAttempt("SetUp", goal, error.causes))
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
        goals = [("tear down", uid, each.name) for each in found if each.uid == uid]
        return [causes for goal in goals for causes in self._component.waits.obstacles(goal)]

    def why_in_use(self, volume_name: str) -> list[Causes]:
        found = get_volumes_from_pod_dir(self._host, self._plugins)
        return [
            (Cause(f"pod {each.pod.name} has it", "wanted-elsewhere", ("pod", each.uid), goal),)
            for each in found
            if each.to_clean().spec.known_as == volume_name
            for goal in [("tear down", each.uid, each.name)]
        ]

    def _tear_down(self, use: PodVolume) -> Steps[None]:
        component, name = self._component, f"{use.pod.uid}/{use.spec.name}"
        goal = "tear down", use.pod.uid, use.spec.name
        hangs = Cause("TearDown has not returned", "call-in-flight", (), ("answer", use.spec.name))
        component.waits.block(goal, (hangs,))
        component.log.info(f"Orphaned volume {quote(name)} found, tearing down volume")
        try:
            yield from use.plugin.tear_down(use.spec, use.pod)
        except Failure as error:
            component.waits.block(goal, (Cause("TearDown fails"), *error.causes))
            component.actor.record(FailedAttempt("TearDown", goal, error.causes))
            component.log.error(f"Could not tear down volume {quote(name)}: {error}", error.causes)
            component.actor.after(0, self.changed.fire, Purpose.RETRY)
        else:
            component.waits.clear(goal)


class EarlyPodWorkers(UnphasedPodWorkers):
    def why_volumes_hold(self, pod: Pod) -> list[Causes]:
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
