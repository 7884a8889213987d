"""The volume manager: its caches, its two loops, and the waits that pod workers make."""

from collections.abc import Callable, Iterable

from volsim_models.api.klog import go_list
from volsim_models.api.objects import Pod
from volsim_models.api.specs import CsiSource
from volsim_models.core.causes.base import Cause, Causes
from volsim_models.core.causes.pods import WaitCancelled, WaitOutlivesPod
from volsim_models.core.causes.volume_manager import (
    AwaitsSetUp,
    ClaimNamedTwice,
    FoundMountMisnamed,
    SharedHandle,
    UnreportedWhileStaging,
    VolumeNotDesired,
)
from volsim_models.core.errors import Failure
from volsim_models.core.extension import overridable
from volsim_models.core.goals import StartPod
from volsim_models.core.loops import poll
from volsim_models.core.protocol import MILLISECOND, MINUTE, SECOND, Signal, Steps
from volsim_models.core.releases import Change
from volsim_models.core.topics import Topic
from volsim_models.kubelet.pod_manager import PodManager
from volsim_models.kubelet.volumemanager.base import Volumes
from volsim_models.kubelet.volumemanager.block_operations import BlockOperations
from volsim_models.kubelet.volumemanager.cache import PodVolume, by_outer_name
from volsim_models.kubelet.volumemanager.operation_generator import OperationGenerator
from volsim_models.kubelet.volumemanager.plugins import Plugins
from volsim_models.kubelet.volumemanager.populator import Populator
from volsim_models.kubelet.volumemanager.reconciler import Reconciler
from volsim_models.kubelet.volumemanager.reconstruction import Reconstruction
from volsim_models.kubelet.volumemanager.sync_states import SyncStates
from volsim_models.volume.csi_block import csi_of
from volsim_models.volume.plugin import VolumeHost

WAIT_POLL = 300 * MILLISECOND
WAIT_TIMEOUT = 2 * MINUTE + 3 * SECOND


class AttachLimitExceededError(Failure):
    """The node has no room for a volume of the pod, which is therefore failed."""


class WaitInterruptedError(Failure):
    """A wait ended with nothing to report but its own end."""


class VolumeManager(Volumes):
    """The kubelet's volume manager. It has `desired` and `actual`."""

    def __init__(
        self,
        host: VolumeHost,
        plugins: Plugins,
        pods: PodManager,
        on_pod_error: Callable[[str], None],
    ) -> None:
        super().__init__(host, plugins)
        self._pods, self._on_pod_error = pods, on_pod_error
        component, caches = host.component, (self.desired, self.actual)
        patched = component.release.patched
        generator = patched(OperationGenerator)(component, host, self.actual, self.subpather)
        self.populator = patched(Populator)(host, pods, caches, plugins, self._pod_error)
        self.populator.check_size = generator.expander.check_size
        design = Reconstruction if Change.NEW_RECONSTRUCTION in component.release else SyncStates
        self._recovery = patched(design)(host, plugins, caches, self.populator, self.changed)
        generators = generator, patched(BlockOperations)(host, generator)
        self._reconciler = patched(Reconciler)(
            component, host.node, caches, generators, self._recovery
        )
        self.changed.listeners.append(self.populator.actual_state_changed)

    def why_reconciler_hangs(self) -> Causes:
        return self._recovery.why_waiting

    @overridable("GetVolumesInUse")
    def get_volumes_in_use(self) -> tuple[str, ...] | None:
        """The attachable volumes of both caches, or None until the state is synced."""
        if not self._recovery.synced:
            return None
        desired = {name for name, each in self.desired.volumes.items() if each.attachable}
        actual = {name for name, each in self.actual.volumes.items() if each.attachable}
        if Change.IN_USE_WHILE_ATTACHED not in self._component.release:
            for name in list(actual):
                volume = self.actual.volumes[name]
                unreported = name not in desired and not volume.device_may_be_mounted
                if unreported:
                    actual.remove(name)
                why = [UnreportedWhileStaging()] if unreported else []
                node, notes = self._host.node, self._component.notes
                notes.write(Topic.NOT_IN_USE, node, volume.spec.known_as, *why)
        return tuple(sorted(desired | actual))

    def has_pod_ended(self, uid: str) -> bool:
        return self.populator.states.should_runtime_be_removed(uid)

    def wait_for_attach_and_mount(
        self, pod: Pod, cancelled: Callable[[], bool], cancel: Signal
    ) -> Steps[None]:
        """WaitForAttachAndMount. Giving up cancels no operation."""
        if not pod.spec.volumes:
            return
        uid, errors = pod.uid, self.desired.pod_errors
        self.populator.reprocess_pod(uid)
        self._component.waits.guard(StartPod(uid), lambda: self._why_unmounted(pod))

        def settled() -> bool:
            return uid in errors or not self._unmounted(pod) or cancelled()

        actor, reads = self._component.actor, (self.actual.pod_changed[uid], cancel)
        yield from poll(actor, WAIT_POLL, settled, reads, WAIT_TIMEOUT)
        if failures := list(errors.pop(uid, {}).values()):
            text = "; ".join(sorted({failure.message for failure in failures}))
            error = Failure(text, *failures[0].causes)
        elif not self._unmounted(pod):
            return
        else:
            error = self._interruption(cancelled(), self._why_unmounted(pod)[0])
        if self._unmounted(pod):
            error = error.within(self._describe_unmounted(pod))
            if causes := self._why_attach_limit_exceeded(pod):
                raise AttachLimitExceededError(error.message, *causes)
            raise error

    def _why_attach_limit_exceeded(self, pod: Pod) -> Causes:
        """Returns the attacher's error if the node has no room for one of the pod's volumes."""
        if Change.ATTACH_LIMIT_FAILS_POD in self._component.release:
            for use in self.desired.by_pod.get(pod.uid, {}).values():
                if (csi := csi_of(use.plugin)) and csi.has_exhausted_resource(use.spec):
                    where = self._host.node, use.spec.known_as
                    return self._component.notes.read(Topic.ATTACHER_FAILED, *where)
        return ()

    @overridable("WaitForUnmount")
    def wait_for_unmount(self, pod: Pod) -> Steps[None]:
        """It does not wait for uncertain mounts."""

        def mounted() -> list[str]:
            return sorted(self.get_mounted_volumes_for_pod(pod.uid))

        actor, reads = self._component.actor, [self.actual.pod_changed[pod.uid]]
        if not (yield from poll(actor, WAIT_POLL, lambda: not mounted(), reads, WAIT_TIMEOUT)):
            error = self._interruption(False, self.why_mounted(pod.uid)[0])
            raise error.within(f"mounted volumes={go_list(mounted())}")

    def _unmounted(self, pod: Pod) -> list[str]:
        mounted = self.get_mounted_volumes_for_pod(pod.uid)
        return sorted(name for name in pod.spec.volumes if name not in mounted)

    def _why_unmounted(self, pod: Pod) -> list[Causes]:
        desired = by_outer_name(self.desired.by_pod.get(pod.uid, {}).values())
        obstacles: list[Causes] = []
        for outer_name in self._unmounted(pod):
            use = desired.get(outer_name)
            if use and (mount := self.actual.find(use)) and mount.mounted:
                misnamed = FoundMountMisnamed(outer_name, mount.use.outer_name)
                obstacles.append((*self._host.restart, misnamed))
            elif use:
                obstacles.append((AwaitsSetUp(use.spec.name, pod.uid),))
            elif pod.uid not in self._pods.by_uid or self._pods.by_uid[pod.uid].deleting:
                obstacles.append((WaitOutlivesPod(),))
            elif hidden := _why_hidden(outer_name, desired.values()):
                obstacles.append((hidden,))
            else:
                why = self.desired.last_errors.get(pod.uid, ())
                obstacles.append((VolumeNotDesired(outer_name), *why))
        return obstacles

    def _describe_unmounted(self, pod: Pod) -> str:
        lists = {"unmounted": self._unmounted(pod), "unattached": sorted(pod.spec.volumes)}
        if Change.WAIT_LISTS_UNPROCESSED in self._component.release:
            desired = by_outer_name(self.desired.by_pod.get(pod.uid, {}).values())
            attached = self.actual.volumes
            lists["unattached"] = sorted(
                n for n, use in desired.items() if use.name not in attached
            )
            lists["failed to process"] = sorted(pod.spec.volumes.keys() - desired.keys())
        return ", ".join(f"{what} volumes={go_list(names)}" for what, names in lists.items())

    def _interruption(self, cancelled: bool, causes: Causes) -> Failure:
        if Change.WAIT_IS_CANCELLED not in self._component.release:
            return Failure("timed out waiting for the condition", *causes)
        if cancelled:
            cause = WaitCancelled()
            return WaitInterruptedError("context canceled", cause)
        return WaitInterruptedError("context deadline exceeded", *causes)

    def _volume_changed(self, name: str) -> None:
        self._reconciler.loop.mark(name)
        self.changed.fire()

    def _pod_error(self, uid: str) -> None:
        self.changed.fire()
        self.actual.pod_changed[uid].fire()
        self._on_pod_error(uid)


def _why_hidden(outer_name: str, uses: Iterable[PodVolume]) -> Cause | None:
    """Says so if another of the pod's volumes has taken this one's place in the desired state."""
    for use in uses:
        lost = use.hides
        while lost and lost.outer_name != outer_name:
            lost = lost.hides
        source = use.spec.source
        if lost and lost.spec.name != use.spec.name and isinstance(source, CsiSource):
            return SharedHandle(lost.spec.name, use.spec.name, source.handle)
        if lost:
            return ClaimNamedTwice(outer_name)
    return None
