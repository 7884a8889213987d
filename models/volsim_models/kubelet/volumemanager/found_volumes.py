"""What a kubelet that has just started can learn of its volumes from the disk.

Only the pods' volume folders are read. Staging mounts, subPaths and hostPaths leave no trace there.
"""

from collections.abc import Iterator
from typing import NamedTuple

from volsim_models.api.klog import quote
from volsim_models.api.objects import Pod
from volsim_models.api.placement import Placement
from volsim_models.api.specs import CsiSource, EmptyDirSource, PodSpec
from volsim_models.core import layout
from volsim_models.core.causes.base import Cause, Causes, name_in
from volsim_models.core.causes.devices import DeviceLinkGone
from volsim_models.core.causes.kernel import DeletedByHand
from volsim_models.core.causes.pods import ReconcilerHangs
from volsim_models.core.causes.volume_manager import (
    InlineVolumeUnnamed,
    NothingMounted,
    StagingNotFound,
    SubPathNotFound,
    VolumeFolderDeleted,
    VolumeNotFound,
)
from volsim_models.core.errors import Failure
from volsim_models.core.extension import helper, overridable
from volsim_models.core.protocol import Signal, Steps
from volsim_models.core.releases import Change, Phrase
from volsim_models.kubelet.volumemanager.cache import (
    ActualState,
    DesiredState,
    PodVolume,
    device_key,
)
from volsim_models.kubelet.volumemanager.plugins import Plugins
from volsim_models.kubelet.volumemanager.populator import Populator
from volsim_models.linux import files
from volsim_models.linux.errno import SyscallError
from volsim_models.linux.files import patiently
from volsim_models.volume.csi_block import csi_of
from volsim_models.volume.plugin import DevicePlugin, VolumeHost, VolumePlugin, VolumeSpec

_NO_SPEC = PodSpec((), (), {}, "", 0, "", Placement(), {})


class Found(NamedTuple):
    """podVolume: one folder."""

    uid: str
    plugin: VolumePlugin
    name: str

    @property
    def pod(self) -> Pod:
        return Pod(name=name_in(self.uid), uid=self.uid, spec=_NO_SPEC)

    def construct_volume_spec(self) -> VolumeSpec:
        path = layout.volume_directory(self.uid, self.plugin.name, self.name, self.plugin.host.root)
        return self.plugin.construct_volume_spec(self.name, path)

    def to_clean(self) -> PodVolume:
        """As cleanupMounts names it. If no spec can be made, neither can an unmounter."""
        plugin = self.plugin
        try:
            spec = self.construct_volume_spec()
        except Failure:  # with no spec, even a block volume is taken for a filesystem
            spec, plugin = VolumeSpec(self.name, EmptyDirSource()), csi_of(plugin) or plugin
        return PodVolume(self.name, "", spec, plugin, self.pod)


def get_volumes_from_pod_dir(host: VolumeHost, plugins: Plugins) -> Iterator[Found]:
    """getVolumesFromPodDir."""
    by_folder = {layout.plugin_directory(plugin.name): plugin for plugin in plugins.all()}
    for uid in _entries(host, f"{host.root}/pods"):
        top = f"{layout.pod_directory(uid, host.root)}/volumes"
        for folder in _entries(host, top):
            if folder in by_folder:
                for name in _entries(host, f"{top}/{folder}"):
                    yield Found(uid, by_folder[folder], name)
        for name in _entries(host, layout.parent(layout.device_link(uid, "", host.root))):
            yield Found(uid, plugins.block, name)


def _entries(host: VolumeHost, path: str) -> list[str]:
    try:
        return files.entries(host.process, path)
    except SyscallError:
        return []


class Recovery:
    """Reconstruction, old and new.

    It has `desired`, `actual`, `mounter`, `files`, `kubelet_root` and `csi`, the CsiPlugin.
    """

    def __init__(
        self,
        host: VolumeHost,
        plugins: Plugins,
        caches: tuple[DesiredState, ActualState],
        populator: Populator,
        changed: Signal,
    ) -> None:
        self.host, self.plugins, self.populator, self._changed = host, plugins, populator, changed
        self.desired, self.actual = caches
        self.release, self.log = host.component.release, host.component.log
        self.files, self.mounter, self.kubelet_root = host.files, host.mounter, host.root
        self.csi = plugins.by_source[CsiSource]
        self.synced = False  # StatesHasBeenSynced
        self.why_waiting: Causes = ()  # while it is in a stat, and the reconciler with it
        self.look_again = Signal()  # the reconciler needs a pass over everything
        populator.first_pass.listeners.append(self.look_again.fire)

    @property
    def ready_to_unmount(self) -> bool:
        return True

    def before_first_pass(self) -> Steps[None]:
        yield from ()

    def after_pass(self) -> Steps[list[PodVolume]]:
        """Returns the volumes to give to cleanupMounts."""
        raise NotImplementedError

    @overridable("reconstructVolumes")
    def reconstruct_volumes(self) -> Steps[None]:
        """Enters the volumes in the pod directories into the actual state; once syncStates."""
        yield from self._reconstruct_volumes()

    def _reconstruct_volumes(self) -> Steps[None]:
        raise NotImplementedError

    @helper
    def mark_device_found(self, spec: VolumeSpec) -> None:
        """Enters a staged CSI volume into the actual state as uncertain, unless it is there."""
        pod = Pod(name="", spec=_NO_SPEC)
        use = PodVolume(self.csi.unique_name(spec, ""), spec.name, spec, self.csi, pod)
        if use.name not in self.actual.volumes:
            self.actual.mark_volume_as_attached(use)
            self.actual.mark_device(use.name, "found")
            self.actual.volumes[use.name].reconstructed = True

    def mark_synced(self) -> None:
        """Ends reconstruction. Whatever the last kubelet had and this one did not find is lost."""
        self.synced = True
        if self.host.restart:
            self.log.info("Reconciler: start to sync state")
        lost = [
            (key, stop, self._why_not_found(*key)) for key, stop in self.host.tracking.lost.items()
        ]
        for key, stop, why in lost:
            self.host.tracking.drop(key, stop, why)
        self._changed.fire()
        self.look_again.fire()

    def _why_not_found(self, uid: str, name: str) -> Cause:
        if not uid and layout.is_of_raw_device(name):
            return DeviceLinkGone()
        if not uid:
            return StagingNotFound().after(self._removal_by_hand(name))
        target = layout.block_target(uid, name, self.host.root)
        if files.exists(self.host.process, layout.parent(target)):
            return DeviceLinkGone()
        subpaths = f"{layout.subpaths_directory(uid, self.host.root)}/"
        has_any = any(point.startswith(subpaths) for point in self.host.process.namespace.points)
        return SubPathNotFound() if has_any else VolumeNotFound()

    def _removal_by_hand(self, staging: str) -> Cause | None:
        """Says so if someone has deleted the folder of a pod's mount of that staged volume."""
        host, kernel = self.host, self.host.process.kernel
        if not kernel.deleted_by_hand:
            return None
        staged = {each.filesystem.volume for each in kernel.host.mounts if each.point == staging}
        for uid, name in (key for key in host.tracking.lost if key[0] and key[1] in staged):
            folder = layout.volume_directory(uid, self.csi.name, name, host.root)
            if isinstance(deletion := kernel.deletion_of(folder), DeletedByHand):
                return VolumeFolderDeleted(uid).at(deletion.time)
        return None

    def is_desired(self, found: Found) -> bool:
        """VolumeExistsWithSpecName."""
        uses = self.desired.by_pod.get(found.uid, {}).values()
        return any(use.spec.name == found.name for use in uses)

    @overridable("reconstructVolume")
    def reconstruct_volume(self, found: Found) -> Steps[PodVolume]:
        plugin, pod, spec = found.plugin, found.pod, found.construct_volume_spec()
        is_inline = isinstance(spec.source, CsiSource) and spec.source.inline
        if is_inline and Change.INLINE_RECONSTRUCTED not in self.release:
            raise Failure(
                f'failed to GetVolumeName from volumePlugin for volumeSpec "{spec.name}" err='
                f"{plugin.name}: plugin.GetVolumeName failed to extract volume source from spec: "
                "unexpected api.CSIVolumeSource found in volume.Spec",
                InlineVolumeUnnamed(),
            )
        use = PodVolume(plugin.unique_name(spec, pod.uid), found.name, spec, plugin, pod)
        try:
            plugin.new_mounter(spec, pod)
        except Failure as error:
            names = f'"{use.name}" (spec.Name: "{spec.name}") pod "{pod.uid}" (UID: "{pod.uid}")'
            raise error.within(
                f"reconstructVolume.NewMounter failed for volume {names} with"
            ) from None
        if self._must_be_mounted(use):
            yield from self._check_volume_existence(use)
        return use

    def note_loss(self, found: Found, why: Cause, use: PodVolume | None = None) -> None:
        """Notes why a volume that is on disk does not enter the actual state."""
        tracking = self.host.tracking
        keys = [(found.uid, found.name)]
        if use and (device := device_key(use.plugin, use.spec)) in tracking.lost:
            keys.append(device)
        elif (staging := ("", layout.block_staging(found.name, self.host.root))) in tracking.lost:
            keys.append(staging)
        for key in keys:
            stop = (tracking.lost[key],) if key in tracking.lost else self.host.restart
            tracking.drop(key, *stop, why)

    def _must_be_mounted(self, use: PodVolume) -> bool:
        if Change.RECONSTRUCTION_UNCHECKED in self.release or use.spec.is_block:
            return False
        by_spec = Change.MOUNT_CHECK_BY_SPEC in self.release
        return use.attachable if by_spec else isinstance(use.plugin, DevicePlugin)

    def _check_volume_existence(self, use: PodVolume) -> Steps[None]:
        """CheckVolumeExistenceOperation."""
        self.why_waiting = (ReconcilerHangs(use.spec.known_as).at(self.host.component.actor.now),)
        try:
            unmounted = yield from patiently(self.host.mounter.is_likely_not_mount_point, use.path)
        except SyscallError as error:
            uid = use.pod.uid
            names = f'"{use.name}" (spec.Name: "{use.spec.name}") pod "{uid}" (UID: "{uid}")'
            raise error.within(
                f"{self.release.says(Phrase.COULD_NOT)} check whether the volume {names} is "
                "mounted with"
            ) from None
        finally:
            self.why_waiting = ()
        if unmounted:
            cause = NothingMounted(use.path)
            raise Failure(f"volume: {quote(use.name)} is not mounted", cause)
