"""What the rest of the kubelet asks about its volumes, in either design."""

from collections.abc import Callable

from volsim_models.api.objects import Pod
from volsim_models.core import layout
from volsim_models.core.causes.base import Cause, Causes
from volsim_models.core.causes.volume_manager import (
    DesiredThoughNeverMounted,
    MountedForPod,
    NotTornDown,
    OperationInFlight,
    StagedForPods,
    StillDesired,
    StillStaged,
    UsedByPod,
    VolumeStillMounted,
)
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
        self.actual = ActualState(host, self._volume_changed)
        self.subpather = host.component.release.patched(Subpather)(host)

    def wait_for_attach_and_mount(
        self, pod: Pod, cancelled: Callable[[], bool], cancel: Signal
    ) -> Steps[None]:
        """What a pod's sync does before it starts containers."""
        raise NotImplementedError

    def why_reconciler_hangs(self) -> Causes:
        return ()

    def register_pod(self, pod: Pod) -> None:
        """RegisterPod, of the managers of Secrets and ConfigMaps."""
        self._host.registered[pod.uid] = pod

    def unregister_pod(self, uid: str) -> None:
        self._host.registered.pop(uid, None)
        for key in list(self._host.immutables):
            if not self._host.is_named_by_a_pod(*key):
                del self._host.immutables[key]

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
        return [(VolumeStillMounted(uid, name),) for name in names]

    def why_in_use(self, volume_name: str) -> list[Causes]:
        """Why this volume is still reported in use."""
        obstacles: list[Causes] = []
        for volume in self.actual.volumes.values():
            if volume.spec.known_as != volume_name:
                continue
            for uid, mount in volume.pods.items():
                is_needed = self.desired.pod_exists_in_volume(uid, volume.name)
                if is_needed and self._component.client.server.history.deletion_of(uid):
                    obstacles.append((StillDesired(uid),))
                else:
                    obstacles.append(((UsedByPod if is_needed else MountedForPod)(*mount.use.key),))
            if not obstacles and volume.device_may_be_mounted:
                obstacles.append((StillStaged(self._host.node, volume_name),))
                if desired := self.desired.volumes.get(volume.name):
                    obstacles += [(StillDesired(uid),) for uid in desired.pods]
            if not obstacles:
                in_flight = OperationInFlight("an operation on it", volume_name)
                obstacles += self._why_desired(volume_name) or [(in_flight,)]
        return obstacles or self._why_desired(volume_name)

    def _why_desired(self, volume_name: str) -> list[Causes]:
        return [
            (DesiredThoughNeverMounted(uid),)
            for volume in self.desired.volumes.values()
            for uid, use in volume.pods.items()
            if use.spec.known_as == volume_name and self.has_pod_ended(uid)
        ]

    def has_pod_ended(self, uid: str) -> bool:
        """Says whether the pod's containers have stopped for good."""
        return False

    def what_undoes(self, path: str) -> Cause | None:
        """What must happen for the mount at this path to go, if the kubelet is going to do it."""
        uid = layout.pod_of(path)
        for volume in self.actual.volumes.values():
            names = self._host.node, volume.spec.known_as
            if volume.device_key == ("", path) and volume.pods:
                return StagedForPods(*names)
            if volume.device_key == ("", path) and volume.device_may_be_mounted:
                return StillStaged(*names)
            if known := volume.pods.get(uid):
                top = layout.subpaths_directory(uid, self._host.root)
                subpaths = f"{top}/{known.use.spec.name}/"
                is_its_own = f"{path}/".startswith((f"{known.use.path}/", subpaths))
                if is_its_own or layout.pod_volume_of(path) == known.use.key:
                    return NotTornDown(*known.use.key)
        return None

    def _volume_changed(self, name: str) -> None:
        self.changed.fire()
