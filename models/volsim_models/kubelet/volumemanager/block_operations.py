"""The kubelet's operations on a raw block volume: MapVolume, UnmapVolume and UnmapDevice."""

from functools import partial

from volsim_models.core import layout
from volsim_models.core.causes.devices import MapPathForgotten
from volsim_models.core.causes.volume_manager import OperationFails
from volsim_models.core.errors import Failure, StepError, UncertainProgress
from volsim_models.core.extension import overridable
from volsim_models.core.protocol import Pause, Steps
from volsim_models.core.releases import Change
from volsim_models.core.topics import Topic
from volsim_models.kubelet.volumemanager.cache import (
    AttachedVolume,
    PodVolume,
    device_key,
    for_mount,
)
from volsim_models.kubelet.volumemanager.operation_generator import (
    OperationGenerator,
    for_device,
    for_unmount,
)
from volsim_models.linux import files
from volsim_models.volume.block_paths import BlockPathHandler
from volsim_models.volume.csi_block import CsiBlockMapper
from volsim_models.volume.plugin import VolumeHost, VolumePlugin


class BlockOperations:
    """The operation generator's part for raw block volumes. It has `actual` and `files`."""

    def __init__(self, host: VolumeHost, generator: OperationGenerator) -> None:
        self._host, self._generator = host, generator
        self._release, self._log = host.component.release, host.component.log
        self.actual, self.files = generator.actual, host.files
        self._paths = self._release.patched(BlockPathHandler)(host)

    @overridable("GenerateMapVolumeFunc")
    def map_volume(self, use: PodVolume) -> Steps[None]:
        """Stages and publishes the volume, and takes the kubelet's own references to it."""
        generator, mapper = self._generator, _mapper(use.plugin)
        step, reason = "NodeAffinity check", "FailedMount"
        try:
            generator.check_node_affinity(use)
            step, reason = "NewBlockVolumeMapper initialization", "FailedMapVolume"
            mapper.new_mounter(use.spec, use.pod)
            step = "SetUpDevice"
            generator.check_read_write_once_pod(use)
            if use.attachable:
                step = "WaitForAttach"
                yield from mapper.wait_for_attach(use.spec)
            step = "SetUpDevice"
            yield from self._set_up_device(use, mapper)
            step = "MapPodDevice"
            yield from self._map_pod_device(use, mapper)
        except Failure as error:
            self._host.component.notes.write(Topic.MOUNT_FAILED, *use.key, *error.causes)
            failed = error.failed if isinstance(error, StepError) else f"MapVolume.{step} failed"
            text = f'{failed} for volume "{use.spec.name}" : {error}'
            self._log.warning_event(use.pod, reason, text, error.causes)
            operation = OperationFails(failed.partition(" ")[0])
            raise error.within(f"{failed} {for_mount(use)} ", operation) from None
        self._host.component.notes.write(Topic.MOUNT_FAILED, *use.key)

    @overridable("GenerateUnmapVolumeFunc")
    def unmap_volume(self, use: PodVolume) -> Steps[None]:
        """The kubelet's references go first, and the driver's last."""
        name, uid = use.spec.name, use.pod.uid
        is_known = self.actual.device_state(use.name) != "not mounted"
        is_known |= Change.MAP_PATH_COMPUTED in self._release
        step = "UnmapVolume.MarkDeviceAsUncertain"
        try:
            if Change.FAILED_UNMOUNT_UNCERTAIN in self._release:
                self.actual.mark_pod(use, "unmapping")
            step = "UnmapVolume.UnmapBlockVolume"
            folder = layout.global_map_path(name, self._host.root) if is_known else ""
            yield from self._paths.unmap_block_volume(folder, uid, name)
            step = "UnmapVolume.UnmapPodDevice"
            yield from _mapper(use.plugin).unmap_pod_device(use.spec, use.pod)
        except Failure as error:
            if not is_known:
                drop = self._host.tracking.last_drop(device_key(use.plugin, use.spec))
                error.causes = (MapPathForgotten().after(drop.causes if drop else None),)
            raise error.within(f"{step} failed {for_unmount(use)} ", OperationFails(step)) from None
        self._log.info(
            f'UnmapVolume succeeded for volume "{use.name}" (OuterVolumeSpecName: '
            f'"{use.outer_name}") pod "{uid}" (UID: "{uid}"). InnerVolumeSpecName "{name}". '
            f'PluginName "{use.plugin.name}", VolumeGIDValue ""'
        )
        yield Pause("MarkVolumeAsUnmounted")
        if self.actual.find(use):
            self.actual.mark_pod(use, "unmounted")

    @overridable("GenerateUnmapDeviceFunc")
    def unmap_device(self, volume: AttachedVolume) -> Steps[None]:
        """Upstream's check for other pods' binds goes by directory entries, and so sees none."""
        mapper, spec, node = _mapper(volume.plugin), volume.spec, self._host.node
        described, step = for_device(volume, node), "UnmapDevice.NewUnmapper"
        try:
            mapper.new_unmounter(spec, "")
            if Change.FAILED_UNMOUNT_UNCERTAIN in self._release:
                self.actual.mark_device(volume.name, "unmapping")
            step = "UnmapDevice.TearDownDevice"
            yield from mapper.tear_down_device(spec)
            step = "UnmapDevice.RemoveMapPath"
            self._remove_map_path(layout.global_map_path(spec.name, self._host.root))
        except Failure as error:
            raise error.within(f"{step} failed {described} ", OperationFails(step)) from None
        self._log.info(f"UnmapDevice succeeded {described}")
        yield Pause("MarkDeviceAsUnmounted")
        self.actual.mark_device(volume.name, "unmounted")

    def _remove_map_path(self, path: str) -> None:
        try:
            files.remove_all(self._host.process, path)
        except Failure as error:
            raise error.within(f"failed to remove directory {path}") from None

    def _set_up_device(self, use: PodVolume, mapper: CsiBlockMapper) -> Steps[None]:
        generator, key = self._generator, device_key(mapper, use.spec)
        if self.actual.device_state(use.name) == "mounted":
            return
        self._host.tracking.begin(key)
        try:
            yield from mapper.set_up_device(use.spec)
        except Failure as error:
            self._host.tracking.end(key)
            generator.mark_device_error_state(use, error)
            state = self.actual.device_state(use.name)
            generator.note_failure(use, key, "SetUpDevice", state, error)
            raise
        yield Pause("MarkDeviceAsMounted")
        generator.mark_mounted(use, key, partial(self.actual.mark_device, use.name))

    def _map_pod_device(self, use: PodVolume, mapper: CsiBlockMapper) -> Steps[None]:
        """Once the driver has published the volume, any failure leaves its use uncertain."""
        generator = self._generator
        self._host.tracking.begin(use.key)
        try:
            yield from mapper.map_pod_device(use.spec, use.pod)
            yield from self._finish_mapping(use)
        except Failure as error:
            self._host.tracking.end(use.key)
            is_late = isinstance(error, StepError) and Change.UNCERTAIN_MOUNTS in self._release
            outcome = UncertainProgress(error.message, *error.causes) if is_late else error
            generator.mark_volume_error_state(use, outcome)
            generator.note_failure(use, use.key, "MapPodDevice", self.actual.pod_state(use), error)
            raise
        yield Pause("MarkVolumeAsMounted")
        generator.rename_found_mount(use)
        generator.mark_mounted(use, use.key, partial(self.actual.mark_pod, use))

    def _finish_mapping(self, use: PodVolume) -> Steps[None]:
        name, uid, failed = use.spec.name, use.pod.uid, "MapVolume.EvalHostSymlinks failed"
        try:
            self._host.process.stat(use.path, follow=False)
            failed = "MapVolume.MapBlockVolume failed"
            yield from self._paths.map_block_volume(use.path, uid, name)
            succeeded = f'MapVolume.MapPodDevice succeeded for volume "{name}"'
            link = layout.device_link(uid, name, self._host.root)
            for text in (
                f'{succeeded} globalMapPath "{layout.global_map_path(name, self._host.root)}"',
                f'{succeeded} volumeMapPath "{layout.parent(link)}"',
            ):
                self._log.event(use.pod, "SuccessfulMountVolume", text)
            failed = "MapVolume.MarkVolumeAsMounted failed while expanding volume"
            yield from self._generator.expander.after_publishing(use)
        except Failure as error:
            raise StepError(failed, error) from None


def _mapper(plugin: VolumePlugin) -> CsiBlockMapper:
    assert isinstance(plugin, CsiBlockMapper)
    return plugin
