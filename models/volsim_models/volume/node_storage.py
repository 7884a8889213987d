"""What a node can see of storage, without a driver or a cloud's API."""

from typing import Protocol

from volsim_models.api.specs import CloudDiskSource, GlusterfsSource, NfsSource, Source
from volsim_models.core.causes.base import Cause
from volsim_models.core.protocol import Steps
from volsim_models.linux.inodes import Filesystem, Inode
from volsim_models.linux.permissions import Owner


class NodeStorage(Protocol):
    """The node's block devices, and the servers that its mount helpers reach."""

    def known_as(self, source: Source, name: str) -> str:
        """What explanations call the volume, whichever name one pod gives it."""

    def has_device(self, disk: CloudDiskSource) -> bool: ...

    def is_device_read_only(self, disk: CloudDiskSource) -> bool: ...

    def is_device_open(self, disk: CloudDiskSource) -> bool:
        """Whether the device is there, and a filesystem on it is still referenced."""

    def device_of(self, filesystem: Filesystem) -> Source | None:
        """The disk that a mounted filesystem is on, if it is on one."""

    def device_path(self, disk: CloudDiskSource, name: str) -> str:
        """The link to the disk's device."""

    def why_no_device(self, disk: CloudDiskSource) -> Cause | None:
        """Why the node lacks the device of a disk that is attached."""

    def nfs_export(self, source: NfsSource, name: str) -> tuple[Filesystem, Inode]:
        """The server's filesystem, and the exported directory in it."""

    def connect(
        self, source: NfsSource | GlusterfsSource, name: str, type: str, options: list[str]
    ) -> Steps[None]:
        """Waits until the server has accepted a mount helper, or raises CommandError."""

    def gluster_client(self, source: GlusterfsSource, name: str, server: str) -> Filesystem:
        """The filesystem of a new FUSE daemon."""

    def count_files(self, volume: str) -> int: ...

    def given_owner(self, volume: str) -> Owner | None:
        """The owner and the mode with which the volume's root starts, if they are known."""

    def group_of(self, volume: str) -> int | None:
        """The group that owns the volume's root."""

    def set_group(self, volume: str, group: int) -> None: ...
