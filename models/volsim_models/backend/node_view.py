"""The back end as one node sees it. This implements `volume.node_storage.NodeStorage`."""

from volsim_models.api.specs import CloudDiskSource, Contents, GlusterfsSource, NfsSource, Source
from volsim_models.backend.cloud import Cloud, Store
from volsim_models.backend.servers import MountAttempt
from volsim_models.core.causes.base import Cause
from volsim_models.core.protocol import Steps, Until
from volsim_models.linux.inodes import Filesystem, Inode
from volsim_models.linux.kernel import Kernel
from volsim_models.linux.permissions import Owner


class NodeView:
    def __init__(self, cloud: Cloud, kernel: Kernel) -> None:
        self._cloud, self._kernel = cloud, kernel

    def known_as(self, source: Source, name: str) -> str:
        return self._cloud.known_as(source, name)

    def has_device(self, disk: CloudDiskSource) -> bool:
        store = self._attached(disk)
        return store is not None and self._kernel.name not in store.unplugged

    def why_no_device(self, disk: CloudDiskSource) -> Cause | None:
        store = self._attached(disk)
        return store.unplugged.get(self._kernel.name) if store else None

    def is_device_read_only(self, disk: CloudDiskSource) -> bool:
        store = self._attached(disk)
        return store is not None and store.attached[self._kernel.name]

    def is_device_open(self, disk: CloudDiskSource) -> bool:
        store = self._attached(disk)
        return store is not None and bool(store.live_on(self._kernel))

    def device_of(self, filesystem: Filesystem) -> Source | None:
        store = self._cloud.disks.get(filesystem.root)
        return store.source if store else None

    def device_path(self, disk: CloudDiskSource, name: str) -> str:
        store = self._cloud.store(disk, name)
        assert store.disk
        store.device_on(self._kernel)
        return store.disk.link

    def nfs_export(self, source: NfsSource, name: str) -> tuple[Filesystem, Inode]:
        store = self._cloud.store(source, name)
        return store.filesystem(self._kernel, "nfs", store.handle), store.root

    def connect(
        self, source: NfsSource | GlusterfsSource, name: str, type: str, options: list[str]
    ) -> Steps[None]:
        store = self._cloud.store(source, name)
        attempt = MountAttempt(store, self._kernel, type, store.handle, options, {})
        yield from attempt.reach()
        while not store.medium.answering:
            yield Until(store.medium.changed)
        attempt.log_in()

    def gluster_client(self, source: GlusterfsSource, name: str, server: str) -> Filesystem:
        store = self._cloud.store(source, name)
        return store.new_filesystem(self._kernel, "fuse.glusterfs", f"{server}:{source.path}")

    def count_files(self, volume: str) -> int:
        return self._cloud.contents.get(volume, Contents()).files

    def given_owner(self, volume: str) -> Owner | None:
        return self._cloud.given_owner(volume)

    def group_of(self, volume: str) -> int | None:
        return self._cloud.groups.get(volume)

    def set_group(self, volume: str, group: int) -> None:
        self._cloud.groups[volume] = group

    def _attached(self, disk: CloudDiskSource) -> Store | None:
        store = self._cloud.stores.get(disk.unique_name)
        return store if store and self._kernel.name in store.attached else None
