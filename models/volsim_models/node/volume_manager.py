"""The volume manager: its caches, its two loops, and the waits that pod workers make."""

from collections.abc import Callable

from volsim_models.errors import Cause, Causes, Failure, Goal
from volsim_models.klog import go_list
from volsim_models.loops import poll
from volsim_models.node.caches import ActualState, DesiredState, PodVolume
from volsim_models.node.operation_generator import OperationGenerator
from volsim_models.node.pods import PodManager
from volsim_models.node.populator import Populator
from volsim_models.node.reconciler import Reconciler
from volsim_models.node.subpath import Subpather
from volsim_models.objects import Pod
from volsim_models.protocol import MILLISECOND, MINUTE, SECOND, Signal, Steps
from volsim_models.releases import Change
from volsim_models.specs import (
    CsiSource,
    EmptyDirSource,
    FilesSource,
    GlusterfsSource,
    HostPathSource,
    NfsSource,
    Source,
)
from volsim_models.storage.csi import CsiPlugin, Endpoint
from volsim_models.storage.local import EmptyDirPlugin, HostPathPlugin
from volsim_models.storage.network import GlusterfsPlugin, NfsPlugin
from volsim_models.storage.plugin import VolumeHost, VolumePlugin
from volsim_models.storage.projected import FilesPlugin

WAIT_POLL = 300 * MILLISECOND
WAIT_TIMEOUT = 2 * MINUTE + 3 * SECOND


class WaitInterruptedError(Failure):
    """A wait ended with nothing to report but its own end."""


class VolumeManager:
    def __init__(
        self,
        host: VolumeHost,
        pods: PodManager,
        endpoints: dict[str, Endpoint],
        on_pod_error: Callable[[str], None],
    ) -> None:
        self._component = component = host.component
        self._host, self._pods, self._on_pod_error = host, pods, on_pod_error
        self._plugins: dict[type, VolumePlugin] = {
            CsiSource: CsiPlugin(host, endpoints),
            HostPathSource: HostPathPlugin(host),
            EmptyDirSource: EmptyDirPlugin(host),
            NfsSource: NfsPlugin(host),
        }
        if Change.GLUSTERFS_REMOVED not in component.release:
            self._plugins[GlusterfsSource] = GlusterfsPlugin(host)
        self.changed = Signal()
        self.desired = DesiredState(self._volume_changed)
        self.actual = ActualState(component.actor, host.node, self._volume_changed)
        self.subpather = Subpather(host)
        caches = self.desired, self.actual
        generator = OperationGenerator(component, host, self.actual, self.subpather)
        self.populator = Populator(component, pods, caches, self._find_plugin, self._pod_error)
        self._reconciler = Reconciler(component, host.node, caches, generator)
        self.changed.listeners.append(self.populator.actual_state_changed)

    def get_volumes_in_use(self) -> tuple[str, ...]:
        """GetVolumesInUse: the attachable volumes of both caches."""
        desired = {name for name, each in self.desired.volumes.items() if each.attachable}
        actual = {name for name, each in self.actual.volumes.items() if each.attachable}
        return tuple(sorted(desired | actual))

    def get_mounted_volumes_for_pod(self, uid: str) -> dict[str, PodVolume]:
        """GetMountedVolumesForPod, by outer name."""
        return {m.use.outer_name: m.use for m in self.actual.mounts_of(uid) if m.mounted}

    def wait_for_attach_and_mount(
        self, pod: Pod, cancelled: Callable[[], bool], cancel: Signal
    ) -> Steps[None]:
        """WaitForAttachAndMount. Giving up cancels no operation."""
        if not pod.spec.volumes:
            return
        uid, errors = pod.uid, self.desired.pod_errors
        self.populator.reprocess_pod(uid)
        self._component.waits.guard(("start", uid), lambda: self._why_unmounted(pod))

        def settled() -> bool:
            return uid in errors or not self._unmounted(pod) or cancelled()

        actor = self._component.actor
        yield from poll(actor, WAIT_POLL, settled, (self.changed, cancel), WAIT_TIMEOUT)
        if failures := list(errors.pop(uid, {}).values()):
            text = "; ".join(sorted({failure.message for failure in failures}))
            error = Failure(text, *failures[0].causes)
        elif not self._unmounted(pod):
            return
        else:
            error = self._interruption(cancelled(), self._why_unmounted(pod)[0])
        if self._unmounted(pod):
            raise error.within(self._describe_unmounted(pod))

    def wait_for_unmount(self, pod: Pod) -> Steps[None]:
        """WaitForUnmount. It does not wait for uncertain mounts."""

        def mounted() -> list[str]:
            return sorted(self.get_mounted_volumes_for_pod(pod.uid))

        actor = self._component.actor
        if not (
            yield from poll(actor, WAIT_POLL, lambda: not mounted(), [self.changed], WAIT_TIMEOUT)
        ):
            error = self._interruption(False, self.why_mounted(pod.uid)[0])
            raise error.within(f"mounted volumes={go_list(mounted())}")

    def why_mounted(self, uid: str) -> list[Causes]:
        """One obstacle for each of the pod's volumes that the actual state has."""
        uncertain_counts = Change.FAILED_UNMOUNT_UNCERTAIN in self._component.release
        names = [
            m.use.spec.name for m in self.actual.mounts_of(uid) if m.mounted or uncertain_counts
        ]
        return [
            (
                Cause(
                    f"its volume {name} is still mounted",
                    "still-mounted",
                    ("volume", name),
                    ("tear down", uid, name),
                ),
            )
            for name in names
        ]

    def why_in_use(self, volume_name: str) -> list[Causes]:
        """Why this volume is still reported in use."""
        obstacles: list[Causes] = []
        about, node = ("volume", volume_name), self._host.node
        for volume in self.actual.volumes.values():
            if volume.spec.name != volume_name:
                continue
            for uid, mount in volume.pods.items():
                text = f"the kubelet has it mounted for pod {mount.use.pod.name}"
                obstacles.append(
                    (Cause(text, "still-mounted", about, ("tear down", uid, volume_name)),)
                )
            if not obstacles and volume.device_may_be_mounted:
                goal: Goal = "unstage", node, volume_name
                obstacles.append((Cause("the kubelet has it staged", "still-staged", about, goal),))
            if not obstacles:
                goal = "answer", volume_name
                obstacles.append(
                    (Cause("an operation on it is running", "call-in-flight", about, goal),)
                )
        return obstacles

    def _unmounted(self, pod: Pod) -> list[str]:
        mounted = self.get_mounted_volumes_for_pod(pod.uid)
        return sorted(name for name in pod.spec.volumes if name not in mounted)

    def _why_unmounted(self, pod: Pod) -> list[Causes]:
        desired = {use.outer_name: use for use in self.desired.by_pod.get(pod.uid, {}).values()}
        obstacles: list[Causes] = []
        for outer_name in self._unmounted(pod):
            if use := desired.get(outer_name):
                name = use.spec.name
                text, goal = f"its volume {name} is not mounted", ("set up", pod.uid, name)
                obstacles.append((Cause(text, "not-mounted", ("volume", name), goal),))
            elif pod.uid not in self._pods.by_uid or self._pods.by_uid[pod.uid].deleting:
                text = "its worker went on waiting after the pod was deleted"
                obstacles.append((Cause(text, "routine"),))
            elif len(set(pod.spec.claims)) < len(pod.spec.claims):
                text = f'it names one claim twice, and the kubelet loses track of "{outer_name}"'
                obstacles.append((Cause(text, "claim-named-twice"),))
            else:
                text = f'its volume "{outer_name}" is not in the desired state'
                obstacles.append((Cause(text, "not-desired"),))
        return obstacles

    def _describe_unmounted(self, pod: Pod) -> str:
        lists = {"unmounted": self._unmounted(pod), "unattached": sorted(pod.spec.volumes)}
        if Change.WAIT_LISTS_UNPROCESSED in self._component.release:
            desired = {use.outer_name: use for use in self.desired.by_pod.get(pod.uid, {}).values()}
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
            cause = Cause("the pod was deleted while it waited for its volumes", "routine")
            return WaitInterruptedError("context canceled", cause)
        return WaitInterruptedError("context deadline exceeded", *causes)

    def _find_plugin(self, source: Source) -> VolumePlugin | None:
        if isinstance(source, FilesSource):
            return FilesPlugin(self._host, source.plugin)
        return self._plugins.get(type(source))

    def _volume_changed(self, name: str) -> None:
        self._reconciler.loop.mark(name)
        self.changed.fire()

    def _pod_error(self, uid: str) -> None:
        self.changed.fire()
        self._on_pod_error(uid)
