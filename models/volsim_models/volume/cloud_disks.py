"""The kubelet's in-tree plugins for GCE PD and AWS EBS."""

from volsim_models.api.specs import CLOUD_DISKS, AwsEbsSource, CloudDiskSource, GcePdSource
from volsim_models.core.causes.attachments import DeviceMissing
from volsim_models.core.causes.base import Cause
from volsim_models.core.causes.origins import MountedForNode
from volsim_models.core.causes.plugins import DevicePathLearnedOnce
from volsim_models.core.errors import Failure
from volsim_models.core.protocol import MINUTE, SECOND, Purpose, Sleep, Steps
from volsim_models.linux import files
from volsim_models.linux.formatting import SafeFormat
from volsim_models.volume.bound import BoundPlugin
from volsim_models.volume.plugin import VolumeHost, VolumeSpec

WAIT_FOR_ATTACH, DEVICE_POLL = 10 * MINUTE, SECOND


def disk_of(spec: VolumeSpec) -> CloudDiskSource:
    assert isinstance(spec.source, CloudDiskSource)
    return spec.source


def global_path(spec: VolumeSpec, root: str) -> str:
    """Where the disk is mounted for the whole node."""
    disk = disk_of(spec)
    return f"{root}/plugins/{disk.plugin}/mounts/{disk.disk.replace('://', '/')}"


def mount_disk(host: VolumeHost, spec: VolumeSpec) -> Steps[None]:
    """Mounts the device for the whole node, unless it is mounted."""
    path, disk = global_path(spec, host.root), disk_of(spec)
    if path not in host.process.namespace.points:
        files.mkdir_all(host.process, path)
        read_only = spec.read_only or host.storage.is_device_read_only(disk)
        options = ["ro"] if read_only else []
        device = host.storage.device_path(disk, spec.name)
        commands = SafeFormat(host.process.kernel, device, path, "ext4", tuple(options))
        filesystem = yield from commands.prepare()
        yield from host.mounter.mount(filesystem, path, options, MountedForNode())


def found_spec(host: VolumeHost, plugin: str, name: str, path: str) -> VolumeSpec:
    """GetDeviceNameFromMount: only the mount table says which disk a pod's folder stands for."""
    mount = next((each for each in host.process.namespace.mounts if each.point == path), None)
    if mount and (disk := host.storage.device_of(mount.filesystem)):
        return VolumeSpec(name, disk, known_as=mount.filesystem.volume)
    return VolumeSpec(name, CLOUD_DISKS[plugin](""))


class GcePdPlugin(BoundPlugin):
    name, _title = GcePdSource.plugin, "GCE PD"

    def unique_name(self, spec: VolumeSpec, uid: str) -> str:
        return disk_of(spec).unique_name

    def can_attach(self, spec: VolumeSpec) -> bool:
        return True

    def construct_volume_spec(self, name: str, path: str) -> VolumeSpec:
        return found_spec(self.host, self.name, name, path)

    def get_device_mount_path(self, spec: VolumeSpec) -> str:
        return global_path(spec, self.host.root)

    def is_device_opened(self, spec: VolumeSpec) -> bool:
        return self.host.storage.is_device_open(disk_of(spec))

    def wait_for_attach(self, spec: VolumeSpec) -> Steps[None]:
        disk = disk_of(spec)
        for _ in range(WAIT_FOR_ATTACH // DEVICE_POLL):
            if self.host.storage.has_device(disk):
                return
            yield Sleep(DEVICE_POLL, Purpose.POLL)
        raise Failure(
            f'Could not find attached {self._title} "{disk.disk}". Timeout waiting for mount '
            "paths to be created.",
            self.host.storage.why_no_device(disk) or DeviceMissing(self.host.node, spec.known_as),
        )

    def mount_device(self, spec: VolumeSpec) -> Steps[None]:
        yield from mount_disk(self.host, spec)

    def unmount_device(self, spec: VolumeSpec) -> Steps[None]:
        yield from self.mounter.cleanup_mount_point(self.get_device_mount_path(spec), False)


class AwsEbsPlugin(GcePdPlugin):
    name, _title = AwsEbsSource.plugin, "AWS Volume"

    def check_device_path(self, spec: VolumeSpec, blanked: Cause | None) -> None:
        if blanked:
            text = f'WaitForAttach failed for AWS Volume "{disk_of(spec).disk}"'
            raise Failure(f"{text}: devicePath is empty.", DevicePathLearnedOnce(), blanked)
