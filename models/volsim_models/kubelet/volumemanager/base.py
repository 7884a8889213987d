"""What the rest of the kubelet asks about its volumes, in either design."""

from collections.abc import Callable

from volsim_models.api.objects import Pod
from volsim_models.core.errors import Cause, Causes, Goal
from volsim_models.core.protocol import Signal, Steps
from volsim_models.core.releases import Change
from volsim_models.kubelet.volumemanager.cache import (
    ActualState,
    DesiredState,
    PodVolume,
    by_outer_name,
)
from volsim_models.kubelet.volumemanager.plugins import Plugins
from volsim_models.volume.plugin import VolumeHost
from volsim_models.volume.subpath import Subpather


class Volumes:
    def __init__(self, host: VolumeHost, plugins: Plugins) -> None:
        self._component, self._host, self._plugins = host.component, host, plugins
        self.changed = Signal()
        self.desired = DesiredState(self._volume_changed)
        self.actual = ActualState(host.component.actor, host.node, self._volume_changed)
        self.subpather = host.component.release.patched(Subpather)(host)

    def wait_for_attach_and_mount(
        self, pod: Pod, cancelled: Callable[[], bool], cancel: Signal
    ) -> Steps[None]:
        """What a pod's sync does before it starts containers."""
        raise NotImplementedError

    def register_pod(self, pod: Pod) -> None:
        """RegisterPod, of the managers of Secrets and ConfigMaps."""
        self._host.registered[pod.uid] = pod

    def unregister_pod(self, uid: str) -> None:
        self._host.registered.pop(uid, None)

    def cleanup_orphaned_volumes(self, known: set[str]) -> Steps[None]:
        """What housekeeping does before it sweeps the directories of pods not in `known`."""
        yield from ()

    def get_volumes_in_use(self) -> tuple[str, ...] | None:
        """None while the kubelet cannot tell."""
        return None

    def get_mounted_volumes_for_pod(self, uid: str) -> dict[str, PodVolume]:
        """GetMountedVolumesForPod, by outer name."""
        return by_outer_name(each.use for each in self.actual.mounts_of(uid) if each.mounted)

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
            if volume.spec.known_as != volume_name:
                continue
            for uid, mount in volume.pods.items():
                text = f"the kubelet has it mounted for pod {mount.use.pod.name}"
                obstacles.append(
                    (Cause(text, "still-mounted", about, ("tear down", uid, mount.use.spec.name)),)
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

    def _volume_changed(self, name: str) -> None:
        self.changed.fire()
