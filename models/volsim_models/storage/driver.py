"""A CSI driver for disks or network filesystems. Every call is idempotent."""

from volsim_models.errors import Cause, Failure
from volsim_models.linux import files
from volsim_models.linux.errno import Errno, SyscallError
from volsim_models.linux.files import patiently
from volsim_models.linux.mounts import Origin
from volsim_models.linux.process import Process
from volsim_models.protocol import COMMAND, Pause, Steps
from volsim_models.specs import CsiSource, DriverSpec
from volsim_models.storage import commands
from volsim_models.storage.calls import Call, RpcError
from volsim_models.storage.cloud import Cloud, Store


def unique_name(source: CsiSource) -> str:
    return f"kubernetes.io/csi/{source.driver}^{source.handle}"


class ControllerService:
    def __init__(self, spec: DriverSpec, cloud: Cloud) -> None:
        self.spec, self._cloud = spec, cloud

    def store(self, source: CsiSource, name: str) -> Store:
        return self._cloud.store(unique_name(source), name, source.handle, self.spec.kind == "disk")

    def controller_publish_volume(self, call: Call, store: Store) -> Steps[None]:
        """ControllerPublishVolume. A disk refuses a second node."""
        yield Pause("attach")
        others = [node for node in store.attached if node != call.node]
        if others and store.is_disk:
            text, goal = f"the disk is attached to {others[0]}", ("detach", others[0], store.name)
            cause = Cause(text, "attached-elsewhere", ("attachment", store.name), goal)
            raise RpcError(
                "FailedPrecondition", f"{store.handle} is attached to {others[0]}", cause
            )
        self._cloud.set_attached(store, call.node, True)

    def controller_unpublish_volume(self, call: Call, store: Store) -> Steps[None]:
        """ControllerUnpublishVolume."""
        yield Pause("detach")
        why: tuple[Cause, ...] = ()
        if call.abandoned_at is not None:
            text = "a ControllerUnpublishVolume did its work after its caller had given up"
            why = (Cause(text, "late-detach", ("attachment", store.name)),)
        self._cloud.set_attached(store, call.node, False, why)


class NodeService:
    """The node plugin's work. It keeps nothing in memory: the mount table is its only state."""

    def __init__(self, spec: DriverSpec, host: Process) -> None:
        self.spec, self.host = spec, host

    def node_stage_volume(self, call: Call, store: Store, path: str) -> Steps[None]:
        """NodeStageVolume."""
        if self.is_mounted(path):
            return
        if self.spec.attach and call.node not in store.attached:
            text, about = f"{store.name} is not attached to {call.node}", ("attachment", store.name)
            cause = Cause(text, "not-attached", about)
            raise RpcError("NotFound", f"{store.handle} is not attached to {call.node}", cause)
        yield from patiently(files.mkdir_all, self.host, path)
        yield Pause("mount", COMMAND)
        self.mount_store(store, path, Origin(f"mounted by {call.method}", call))

    def node_unstage_volume(self, call: Call, store: Store, path: str) -> Steps[None]:
        """NodeUnstageVolume."""
        yield from self.unmount_all(path)

    def node_publish_volume(
        self, call: Call, store: Store, staging: str, target: str, read_only: bool
    ) -> Steps[None]:
        """NodePublishVolume. Without a staging path it mounts the volume itself."""
        if self.is_mounted(target):
            return
        if not staging:
            yield from self.node_stage_volume(call, store, target)
            return
        if not self.is_mounted(staging):
            text = f"{store.name} is not staged, though the kubelet takes it to be"
            cause = Cause(text, "not-staged", ("mount", staging))
            raise RpcError("FailedPrecondition", f"{store.handle} is not staged", cause)
        yield from patiently(files.mkdir_all, self.host, target)
        origin = Origin(f"bound by {call.method}", call)
        mount = yield from commands.bind(self.host, staging, target, origin)
        mount.read_only |= read_only

    def node_unpublish_volume(self, call: Call, store: Store, target: str) -> Steps[None]:
        """NodeUnpublishVolume."""
        yield from self.unmount_all(target)
        try:
            self.host.rmdir(target, "remove")
        except SyscallError as error:
            if error.errno is not Errno.ENOENT:
                raise error.because(stray_files(target)) from None

    def mount_store(self, store: Store, path: str, origin: Origin) -> None:
        if self.is_mounted(path):  # an overlapping call got there first
            return
        kernel = self.host.kernel
        if store.is_disk:
            filesystem = store.filesystem(kernel, "ext4", f"/dev/disk/by-id/{store.handle}")
        else:
            filesystem = store.filesystem(kernel, "nfs", f"{self.spec.name}:/{store.handle}")
        self.host.mount(filesystem, path, origin)

    def is_mounted(self, path: str) -> bool:
        return path in self.host.namespace.points

    def unmount_all(self, path: str, lazy: bool = False) -> Steps[None]:
        """Unmount every layer, and fail at the first that refuses."""
        while self.is_mounted(path):
            try:
                yield from commands.umount(self.host, path, lazy)
            except Failure:
                if self.is_mounted(path):  # else an overlapping call got there first
                    raise


def stray_files(path: str) -> Cause:
    text = f"files were written to {path} while nothing was mounted there"
    return Cause(text, "stray-files", ("mount", path))
