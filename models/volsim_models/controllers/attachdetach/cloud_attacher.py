"""The attacher of the in-tree plugins for cloud disks. It calls the cloud itself."""

from volsim_models.api.specs import CloudDiskSource, Source
from volsim_models.backend.cloud import Cloud
from volsim_models.backend.disk_api import attach_disk, detach_disk
from volsim_models.core.protocol import Steps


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
