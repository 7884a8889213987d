"""In-tree GCE PD and AWS EBS: the cloud's calls, the attacher, and the kubelet's plugins."""

from volsim_models.api.specs import (
    CLOUD_DISKS,
    AwsEbsSource,
    CloudDiskSource,
    CsiSource,
    GcePdSource,
    Source,
)
from volsim_models.backend.cloud import Cloud, Store
from volsim_models.core import layout
from volsim_models.core.errors import Cause, Failure
from volsim_models.core.protocol import MINUTE, SECOND, Pause, Purpose, Sleep, Spread, Steps
from volsim_models.core.releases import Change, Release
from volsim_models.linux import files
from volsim_models.linux.mounts import Origin
from volsim_models.volume.bound import BoundPlugin
from volsim_models.volume.plugin import VolumeHost, VolumeSpec

OPERATION = Spread(5 * SECOND, 5 * SECOND, 30 * SECOND)
WAIT_FOR_ATTACH, DEVICE_POLL = 10 * MINUTE, SECOND
_EBS_LINK = "nvme-Amazon_Elastic_Block_Store_"
# Of the disk, the node that wants it, and the node that has it.
_PD_IN_USE = "googleapi: Error 400: The disk resource '{0}' is already being used by '{2}'"
_EBS_IN_USE = (
    'Error attaching EBS volume "{0}" to instance "{1}" since volume is currently attached to "{2}"'
)


def migrated(source: Source, release: Release) -> Source:
    """TranslateInTreeSpecToCSI."""
    if isinstance(source, CloudDiskSource) and Change.CLOUD_DISKS_MIGRATED in release:
        handle = source.disk.rpartition("/")[2]
        if isinstance(source, GcePdSource):
            handle = f"projects/UNSPECIFIED/zones/UNSPECIFIED/disks/{handle}"
        return CsiSource(source.driver, handle, source.read_only, "ext4")
    return source


def attach_disk(cloud: Cloud, store: Store, node: str, read_only: bool) -> Steps[None]:
    """instances.attachDisk. It refuses even the instance that has the disk already."""
    is_ebs = isinstance(store.source, AwsEbsSource)
    read_only &= not is_ebs

    def check() -> None:
        if user := node if node in store.attached else store.in_the_way(node, read_only):
            text = f"the disk is attached to {node} already, and the kubelet attaches it again"
            again = Cause(f"{text} without checking", "attached-twice", ("attachment", store.name))
            raise Failure(
                (_EBS_IN_USE if is_ebs else _PD_IN_USE).format(store.handle, node, user),
                again if user == node else store.held_by(user),
            )

    check()
    yield Pause("attachDisk", OPERATION)
    check()
    cloud.attach(store, node, read_only)


def detach_disk(cloud: Cloud, store: Store, node: str) -> Steps[None]:
    """instances.detachDisk."""
    if node in store.attached:
        yield Pause("detachDisk", OPERATION)
        cloud.detach(store, node)


def global_path(store: Store) -> str:
    assert isinstance(store.source, CloudDiskSource)
    return f"{layout.PLUGINS}/{store.source.plugin}/mounts/{store.handle.replace('://', '/')}"


def mount_disk(host: VolumeHost, store: Store, read_only: bool) -> Steps[None]:
    """Mount the device for the whole node, unless it is."""
    path, kernel = global_path(store), host.process.kernel
    if path not in host.process.namespace.points:
        files.mkdir_all(host.process, path)
        maker = "google-" if isinstance(store.source, GcePdSource) else _EBS_LINK
        device = f"/dev/disk/by-id/{maker}{store.handle.rpartition('/')[2]}"
        filesystem = store.filesystem(kernel, "ext4", device)
        options = ["ro"] * (read_only or store.attached.get(host.node, False))
        origin = Origin("mounted by the kubelet for all of the node's pods", store)
        yield from host.mounter.mount(filesystem, path, options, origin)


def store_behind(host: VolumeHost, spec: VolumeSpec) -> Store:
    assert isinstance(spec.source, CloudDiskSource)
    return host.cloud.store(spec.source, spec.name)


def found_spec(host: VolumeHost, plugin: str, name: str, path: str) -> VolumeSpec:
    """GetDeviceNameFromMount: only the mount table says which disk a pod's folder stands for."""
    mount = next((each for each in host.process.namespace.mounts if each.point == path), None)
    store = host.cloud.disks.get(mount.filesystem.root) if mount else None
    return (
        VolumeSpec(name, store.source, known_as=store.name)
        if store
        else VolumeSpec(name, CLOUD_DISKS[plugin](""))
    )


class CloudDiskAttacher:
    def __init__(self, cloud: Cloud) -> None:
        self._cloud = cloud

    def attach(self, volume: str, source: Source, node: str, read_only: bool) -> Steps[None]:
        """Attach, which first asks whether there is anything to do."""
        assert isinstance(source, CloudDiskSource)
        if not self.is_attached(source, node):
            yield from attach_disk(self._cloud, self._cloud.store(source, volume), node, read_only)

    def detach(self, volume: str, source: Source, node: str) -> Steps[None]:
        """Detach."""
        assert isinstance(source, CloudDiskSource)
        yield from detach_disk(self._cloud, self._cloud.store(source, volume), node)

    def is_attached(self, source: Source, node: str) -> bool:
        """DisksAreAttached. It asks the cloud."""
        assert isinstance(source, CloudDiskSource)
        store = self._cloud.stores.get(source.unique_name)
        return bool(store and node in store.attached)


class GcePdPlugin(BoundPlugin):
    name, _title = GcePdSource.plugin, "GCE PD"

    def unique_name(self, spec: VolumeSpec, uid: str) -> str:
        assert isinstance(spec.source, CloudDiskSource)
        return spec.source.unique_name

    def can_attach(self, spec: VolumeSpec) -> bool:
        return True

    def construct_volume_spec(self, name: str, path: str) -> VolumeSpec:
        return found_spec(self.host, self.name, name, path)

    def get_device_mount_path(self, spec: VolumeSpec) -> str:
        return global_path(store_behind(self.host, spec))

    def is_device_opened(self, spec: VolumeSpec) -> bool:
        store = store_behind(self.host, spec)
        return self.host.node in store.attached and bool(store.live_on(self.process.kernel))

    def wait_for_attach(self, spec: VolumeSpec) -> Steps[None]:
        store, node = store_behind(self.host, spec), self.host.node
        for _ in range(WAIT_FOR_ATTACH // DEVICE_POLL):
            if node in store.attached:
                return
            yield Sleep(DEVICE_POLL, Purpose.POLL)
        about, goal = ("attachment", store.name), ("attach", node, store.name)
        raise Failure(
            f'Could not find attached {self._title} "{store.handle}". Timeout waiting for mount '
            "paths to be created.",
            Cause(f"the disk is not attached to {node}", "not-attached", about, goal),
        )

    def mount_device(self, spec: VolumeSpec) -> Steps[None]:
        yield from mount_disk(self.host, store_behind(self.host, spec), spec.read_only)

    def unmount_device(self, spec: VolumeSpec) -> Steps[None]:
        yield from self.mounter.cleanup_mount_point(self.get_device_mount_path(spec), False)


class AwsEbsPlugin(GcePdPlugin):
    name, _title = AwsEbsSource.plugin, "AWS Volume"

    def check_device_path(self, spec: VolumeSpec, known: bool) -> None:
        if not known:
            text = f'WaitForAttach failed for AWS Volume "{store_behind(self.host, spec).handle}"'
            raise Failure(
                f"{text}: devicePath is empty.",
                Cause("the kubelet learns that path only as a volume enters its actual state"),
                Cause(
                    "UnmountDevice blanked the path, and the volume was wanted again before it "
                    "had left that state",
                    "device-path-blank",
                    ("volume", spec.known_as),
                ),
            )
