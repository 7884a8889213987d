"""The volume manager's desired and actual state of the world. Both live only in memory."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator

from attrs import define, evolve, field

from volsim_models.api.objects import Pod
from volsim_models.core.causes.base import Cause, Causes
from volsim_models.core.causes.permissions import LabelsConflict
from volsim_models.core.causes.volume_manager import (
    MountDropped,
    TakenAsUnmounted,
    VolumeLeftActualState,
)
from volsim_models.core.errors import Failure
from volsim_models.core.extension import helper
from volsim_models.core.lifecycles import DEVICE_MOUNT, POD_MOUNT, Machine
from volsim_models.core.protocol import Signal
from volsim_models.core.topics import Topic
from volsim_models.volume.plugin import DevicePlugin, MountKey, VolumeHost, VolumePlugin, VolumeSpec


@define(eq=False)
class PodVolume:
    """One pod's use of one volume."""

    name: str  # the unique name, which keys both caches
    outer_name: str  # as the pod's spec has it
    spec: VolumeSpec
    plugin: VolumePlugin
    pod: Pod
    also_named: tuple[str, ...] = ()  # the other outer names of a claim that the pod names twice
    hides: "PodVolume | None" = None  # the pod's earlier use of the same volume, which it replaced

    @property
    def device_plugin(self) -> DevicePlugin | None:
        """Its plugin, if the volume is mounted once for all of the node's pods."""
        plugin = self.plugin
        if isinstance(plugin, DevicePlugin) and plugin.can_device_mount(self.spec):
            return plugin
        return None

    @property
    def attachable(self) -> bool:
        return isinstance(self.plugin, DevicePlugin) and self.plugin.can_attach(self.spec)

    @property
    def key(self) -> MountKey:
        return self.pod.uid, self.spec.name

    @property
    def path(self) -> str:
        return self.plugin.get_path(self.spec, self.pod.uid)


def for_mount(use: PodVolume) -> str:
    """The tail of GenerateMsgDetailed."""
    pod = f'pod "{use.pod.name}" (UID: "{use.pod.uid}")'
    return f'for volume "{use.spec.name}" (UniqueName: "{use.name}") {pod}'


def by_outer_name(uses: Iterable[PodVolume]) -> dict[str, PodVolume]:
    return {name: use for use in uses for name in (use.outer_name, *use.also_named)}


@define(eq=False)
class DesiredVolume:
    attachable: bool
    selinux_label: str  # that of the first pod
    pods: dict[str, PodVolume] = field(factory=dict)
    reported_in_use: bool = False


class DesiredState:
    """DesiredStateOfWorld."""

    def __init__(self, changed: Callable[[str], None]) -> None:
        self.volumes: dict[str, DesiredVolume] = {}
        self.by_pod: dict[str, dict[str, PodVolume]] = {}
        self.pod_errors: dict[str, dict[str, Failure]] = {}  # by UID and outer name
        self.last_errors: dict[str, Causes] = {}  # for explanations: a wait takes the others away
        self._changed = changed

    def digest(self) -> Hashable:
        """What counts as a change here, for telling when a run has come to rest."""
        return tuple((name, v.reported_in_use, *v.pods) for name, v in self.volumes.items())

    def pods_of(self, name: str) -> dict[str, PodVolume]:
        return self.volumes[name].pods if name in self.volumes else {}

    def add_pod_to_volume(self, use: PodVolume) -> None:
        """AddPodToVolume. A pod that names one claim twice keeps only the later outer name."""
        if use.name not in self.volumes:
            self.volumes[use.name] = DesiredVolume(use.attachable, use.spec.selinux_label)
        elif (label := self.volumes[use.name].selinux_label) != use.spec.selinux_label:
            labels = f'"{label}" and "{use.spec.selinux_label}"'
            first = next(iter(self.volumes[use.name].pods))
            text = f"conflicting SELinux labels of volume {use.spec.name}: {labels}"
            raise Failure(text, LabelsConflict(use.spec.name, first))
        pods, uid = self.volumes[use.name].pods, use.pod.uid
        is_new = uid not in pods
        pods[uid] = self.by_pod.setdefault(uid, {})[use.name] = use
        if is_new:
            self._changed(use.name)

    @helper
    def delete_pod_from_volume(self, use: PodVolume) -> None:
        """DeletePodFromVolume. The entry goes with its last pod, and its in-use flag with it."""
        uid = use.pod.uid
        del self.volumes[use.name].pods[uid], self.by_pod[uid][use.name]
        if not self.volumes[use.name].pods:
            del self.volumes[use.name]
        if not self.by_pod[uid]:
            del self.by_pod[uid]
        self._changed(use.name)

    @helper
    def volume_exists(self, name: str) -> bool:
        """VolumeExists."""
        return name in self.volumes

    @helper
    def pod_exists_in_volume(self, uid: str, name: str) -> bool:
        """PodExistsInVolume."""
        return name in self.by_pod.get(uid, ())

    def mark_volumes_reported_in_use(self, names: Collection[str]) -> None:
        """MarkVolumesReportedInUse."""
        for name, volume in self.volumes.items():
            if volume.reported_in_use != (name in names):
                volume.reported_in_use = name in names
                self._changed(name)


@define(eq=False)
class MountedPod:
    use: PodVolume
    machine: Machine
    remount_required: bool = False
    reconstructed: bool = False  # found on disk, and not set up since

    @property
    def mounted(self) -> bool:
        return self.machine.state == "mounted"


@define
class Sizes:
    """What the kubelet believes of a volume's size, in bytes. 0 is not known."""

    actual: float = 0
    desired: float = 0
    is_refused: bool = False  # volumeInUseErrorForExpansion
    has_failed: bool = False  # with a final error
    awaits_claim: bool = False  # whether another attempt would read the same claim

    @property
    def is_behind(self) -> bool:
        """volumeNeedsExpansion."""
        return 0 < self.actual < self.desired and not (self.is_refused or self.awaits_claim)


@define(eq=False)
class AttachedVolume:
    name: str
    spec: VolumeSpec
    plugin: VolumePlugin
    attachable: bool
    device: Machine
    pods: dict[str, MountedPod] = field(factory=dict)  # mounted or uncertain
    reconstructed: bool = False
    device_path_blanked: Cause | None = None
    sizes: Sizes = field(factory=Sizes)
    selinux_label: str | None = None  # that it is mounted with, once it is

    def has_other_label(self, label: str) -> bool:
        return self.selinux_label is not None and self.selinux_label != label

    @property
    def device_may_be_mounted(self) -> bool:
        return self.device.state != "not mounted"

    @property
    def device_key(self) -> MountKey:
        return device_key(self.plugin, self.spec)


def device_key(plugin: VolumePlugin, spec: VolumeSpec) -> MountKey:
    """The key of a volume's mount for the whole node, whose path is empty if it has none."""
    return "", plugin.get_device_mount_path(spec) if isinstance(plugin, DevicePlugin) else ""


class ActualState:
    """What the kubelet believes. It never compares this with the mount table."""

    def __init__(self, host: VolumeHost, changed: Callable[[str], None]) -> None:
        self.volumes: dict[str, AttachedVolume] = {}
        self.pod_changed: dict[str, Signal] = defaultdict(Signal)  # by UID: one of its mounts has
        self._by_pod: dict[str, dict[str, MountedPod]] = {}
        self._actor, self._node, self._changed = host.component.actor, host.node, changed
        self._tracking, self._notes = host.tracking, host.component.notes

    def digest(self) -> Hashable:
        """What counts as a change here, for telling when a run has come to rest."""
        return tuple(
            (name, each.device.state, *((uid, pod.machine.state) for uid, pod in each.pods.items()))
            for name, each in self.volumes.items()
        )

    def pods_of(self, name: str) -> dict[str, MountedPod]:
        return self.volumes[name].pods if name in self.volumes else {}

    def mounts_of(self, uid: str) -> Iterator[MountedPod]:
        return iter(self._by_pod.get(uid, {}).values())

    def find(self, use: PodVolume) -> MountedPod | None:
        return self._by_pod.get(use.pod.uid, {}).get(use.name)

    @helper
    def device_state(self, name: str) -> str:
        """GetDeviceMountState: "mounted", "uncertain" or "not mounted"."""
        return self.volumes[name].device.state if name in self.volumes else "not mounted"

    @helper
    def is_device_reconstructed(self, name: str) -> bool:
        """IsVolumeDeviceReconstructed: whether the device was found when the kubelet started."""
        return name in self.volumes and self.volumes[name].reconstructed

    @helper
    def pod_state(self, use: PodVolume) -> str:
        """GetVolumeMountState, in the same words."""
        mount = self.find(use)
        return mount.machine.state if mount else "not mounted"

    @helper
    def mark_volume_as_attached(self, use: PodVolume) -> None:
        """MarkVolumeAsAttached."""
        if use.name not in self.volumes:
            device = Machine(self._actor, DEVICE_MOUNT, self._node, use.spec.known_as)
            volume = AttachedVolume(use.name, use.spec, use.plugin, use.attachable, device)
            self.volumes[use.name] = volume
            self._changed(use.name)

    @helper
    def mark_volume_as_detached(self, name: str) -> None:
        """MarkVolumeAsDetached."""
        if name in self.volumes and not self.volumes[name].pods:
            volume = self.volumes.pop(name)
            if volume.device_may_be_mounted:
                self._tracking.drop(volume.device_key, MountDropped(volume.spec.known_as))
            self._changed(name)

    @helper
    def mark_device(self, name: str, event: str) -> None:
        """MarkDeviceAsMounted, MarkDeviceAsUncertain and MarkDeviceAsUnmounted, by event."""
        volume = self._attached(name)
        volume.device.fire(event)
        self._track(volume.device_key, volume.spec, volume.device.state, event)
        self._changed(name)

    @helper
    def mark_pod(self, use: PodVolume, event: str) -> None:
        """MarkVolumeAsMounted, MarkVolumeMountAsUncertain and MarkVolumeAsUnmounted, by event."""
        volume, uid = self._attached(use.name), use.pod.uid
        mount = volume.pods.get(uid)
        if mount is None:
            mount = MountedPod(use, Machine(self._actor, POD_MOUNT, uid, use.spec.name))
            volume.pods[uid] = self._by_pod.setdefault(uid, {})[use.name] = mount
        mount.machine.fire(event)
        if volume.selinux_label is None:
            volume.selinux_label = use.spec.selinux_label
        self._track(use.key, use.spec, mount.machine.state, event)
        mount.remount_required = False
        if event == "mounted":
            for name in {use.spec.name, use.spec.known_as}:
                self._notes.write(Topic.UNMOUNT_BEGUN, uid, name)
            mount.reconstructed = False
            if mount.use is not use:  # it takes the newest mounter, but keeps its outer name
                mount.use = evolve(mount.use, spec=use.spec, plugin=use.plugin)
        if mount.machine.state == "not mounted":
            del volume.pods[uid], self._by_pod[uid][use.name]
            if not self._by_pod[uid]:
                del self._by_pod[uid]
        self._changed(use.name)
        self.pod_changed[uid].fire()

    def look_again(self, name: str) -> None:
        """Has the reconciler visit a volume whose entry has not changed."""
        self._changed(name)

    def mark_found(self, use: PodVolume, mounted: bool) -> None:
        """Enter a volume that was found on disk, as mounted or as uncertain."""
        self.mark_volume_as_attached(use)
        volume, event = self.volumes[use.name], "mounted" if mounted else "found"
        if not self.find(use):
            self.mark_pod(use, event)
            volume.pods[use.pod.uid].reconstructed = not mounted
            if use.device_plugin and not volume.device_may_be_mounted:
                self.mark_device(use.name, event)
                volume.reconstructed = not mounted

    def sync_reconstructed_volume(self, use: PodVolume) -> None:
        """SyncReconstructedVolume. The disk tells only a volume's inner name."""
        if (mount := self.find(use)) and mount.use.outer_name != use.outer_name:
            mount.use = use
            self._changed(use.name)
            self.pod_changed[use.pod.uid].fire()

    def mark_remount_required(self, uid: str) -> None:
        """MarkRemountRequired."""
        for mount in self.mounts_of(uid):
            if mount.use.plugin.requires_remount(mount.use.spec):
                mount.remount_required = True
                self._changed(mount.use.name)

    def _track(self, key: MountKey, spec: VolumeSpec, state: str, event: str) -> None:
        if state != "not mounted":
            self._tracking.adopt(key)
        elif event == "unmounted":
            self._tracking.drop(key, TakenAsUnmounted(spec.known_as))
        else:
            self._tracking.drop(key, MountDropped(spec.known_as))

    def _attached(self, name: str) -> AttachedVolume:
        if name not in self.volumes:
            text = f'no volume with the name "{name}" exists in the list of attached volumes'
            raise Failure(text, VolumeLeftActualState())
        return self.volumes[name]
