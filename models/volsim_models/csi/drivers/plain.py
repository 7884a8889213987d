"""A CSI driver for disks or network filesystems. Every call is idempotent."""

from volsim_models.api.server import ApiServer
from volsim_models.api.specs import DriverSpec
from volsim_models.backend.cloud import Cloud, Store
from volsim_models.core.errors import Cause, Causes, Failure
from volsim_models.core.extension import helper, overridable
from volsim_models.core.protocol import COMMAND, SECOND, Pause, Sleep, Spread, Steps, Until
from volsim_models.csi.calls import Call, RpcError
from volsim_models.linux import commands, files
from volsim_models.linux.errno import Errno, SyscallError
from volsim_models.linux.files import patiently
from volsim_models.linux.inodes import Health
from volsim_models.linux.mounts import Origin
from volsim_models.linux.process import Process
from volsim_models.linux.propagation import Propagation
from volsim_models.volume.mount_utils import is_corrupted_mnt

WATCHER_WAIT = 49 * SECOND  # ten tries, from 1 s apart, each wait 1.4 times the last


def _lasting(typical: int) -> Spread:
    return Spread(typical, typical, max(3 * SECOND, 6 * typical))


class ControllerService:
    """A CSI driver's controller plugin."""

    def __init__(self, spec: DriverSpec, cloud: Cloud) -> None:
        self.spec, self._cloud = spec, cloud

    @overridable("ControllerPublishVolume")
    def controller_publish_volume(self, call: Call, store: Store, read_only: bool) -> Steps[None]:
        """A disk refuses a second node."""
        read_only &= self.spec.many_readers
        if call.node not in store.attached:
            self._check_free(call, store, read_only)
            yield Pause("attach", _lasting(self.spec.attach_time))
            self._check_free(call, store, read_only)
            self._cloud.attach(store, call.node, read_only)

    @overridable("ControllerUnpublishVolume")
    def controller_unpublish_volume(self, call: Call, store: Store) -> Steps[None]:
        yield Pause("detach", _lasting(self.spec.detach_time * (call.node in store.attached)))
        why: Causes = ()
        if call.abandoned_at is not None:
            text = "a ControllerUnpublishVolume did its work after its caller had given up"
            why = (Cause(text, "late-detach", ("attachment", store.name)),)
        self._cloud.detach(store, call.node, why)

    def _check_free(self, call: Call, store: Store, read_only: bool) -> None:
        if store.needs_attachment and (other := store.in_the_way(call.node, read_only)):
            text = f"{store.handle} is attached to {other}"
            raise RpcError("FailedPrecondition", text, store.held_by(other))
        if (most := self.spec.max_volumes) is not None:
            here = [each for each in self._cloud.stores.values() if call.node in each.attached]
            if sum(getattr(each.source, "driver", "") == self.spec.name for each in here) >= most:
                cause = Cause(
                    f"{call.node} has reached its limit of {most} for volumes", "attach-limit"
                )
                raise RpcError("ResourceExhausted", "attachment limit exceeded", cause)


class NodeService:
    """A CSI driver's node plugin. It keeps nothing in memory: its state is the mount table."""

    def __init__(self, spec: DriverSpec, host: Process, api: ApiServer) -> None:
        self.spec, self.host, self.api = spec, host, api

    @overridable("NodeStageVolume")
    def node_stage_volume(self, call: Call, store: Store, path: str) -> Steps[None]:
        if self.is_mounted(path):
            return
        if self.spec.attach_is_no_op:
            yield from self._wait_out_other_writers(store)
        elif self.spec.attach and not call.inline and call.node not in store.attached:
            text, about = f"{store.name} is not attached to {call.node}", ("attachment", store.name)
            cause = Cause(text, "not-attached", about)
            raise RpcError("NotFound", f"{store.handle} is not attached to {call.node}", cause)
        yield from patiently(files.mkdir_all, self.host, path)
        yield Pause("mount", COMMAND)
        while not store.medium.answering:
            if not (yield Until(store.medium.changed, self.spec.mount_timeout)):
                raise RpcError("Internal", "mount timed out", Health.HUNG.trouble(store.name))
        if not self.is_mounted(path):  # else an overlapping call got there first
            self.mount_store(store, path, Origin(f"mounted by {call.method}", call))
            if self.spec.stage_time:
                yield Pause("resize", _lasting(self.spec.stage_time))

    @overridable("NodeUnstageVolume")
    def node_unstage_volume(self, call: Call, store: Store, path: str) -> Steps[None]:
        yield from self.unmount_all(path)

    @overridable("NodePublishVolume")
    def node_publish_volume(
        self, call: Call, store: Store, staging: str, target: str, read_only: bool
    ) -> Steps[None]:
        """Without a staging path it mounts the volume itself."""
        if self.is_mounted(target):
            return
        if not staging:
            yield from self.node_stage_volume(call, store, target)
            return
        if self.spec.checks_staging and not self.is_mounted(staging):
            text = f"{store.name} is not staged, though the kubelet takes it to be"
            cause = Cause(text, "not-staged", ("mount", staging))
            raise RpcError("FailedPrecondition", f"{store.handle} is not staged", cause)
        yield from patiently(files.mkdir_all, self.host, target)
        origin = Origin(f"bound by {call.method}", call)
        mount = yield from commands.bind(self.host, staging, target, origin)
        mount.read_only |= read_only

    @overridable("NodeUnpublishVolume")
    def node_unpublish_volume(self, call: Call, store: Store, target: str) -> Steps[None]:
        yield from self.unmount_all(target)
        try:
            self.host.rmdir(target, "remove")
        except SyscallError as error:
            if error.errno is not Errno.ENOENT:
                raise error.because(stray_files(target)) from None

    def mount_store(self, store: Store, path: str, origin: Origin) -> None:
        """Mount the device or the export itself."""
        kernel, type = self.host.kernel, self.spec.filesystem
        if store.is_disk:
            filesystem = store.filesystem(kernel, type or "ext4", f"/dev/disk/by-id/{store.handle}")
        else:
            filesystem = store.filesystem(
                kernel, type or "nfs", f"{self.spec.name}:/{store.handle}"
            )
        read_only = store.attached.get(kernel.name, False)
        self.host.mount(filesystem, path, origin, read_only, store.root)

    @helper
    def is_mounted(self, path: str) -> bool:
        """Whether the node's mount table lists it."""
        return path in self.host.namespace.points

    @helper
    def is_corrupted(self, path: str) -> Steps[bool]:
        """Whether `stat` says that its FUSE daemon has died or its handle is stale."""
        try:
            yield from patiently(self.host.stat, path)
        except SyscallError as error:
            return is_corrupted_mnt(error)
        return False

    @helper
    def bind(self, source: str, target: str) -> Steps[None]:
        """`mount --bind`."""
        yield from commands.bind(self.host, source, target, Origin("bound by the driver"))

    @helper
    def set_propagation(self, path: str, propagation: Propagation) -> Steps[None]:
        """`mount --make-shared`, `--make-slave` or `--make-private`, by that last word."""
        yield Pause("mount", COMMAND)
        yield from patiently(self.host.set_propagation, path, propagation)

    @helper
    def unmount_with_force(self, path: str, after: int) -> Steps[None]:
        """UnmountWithForce: `umount`, and `umount -f` if that hangs for so long."""
        yield from commands.umount(self.host, path, force_after=after)

    @overridable("UnmountTarget")
    def unmount_all(self, path: str, lazy: bool = False) -> Steps[None]:
        """Unmount every layer, and fail at the first that refuses."""
        while self.is_mounted(path):
            try:
                yield from commands.umount(self.host, path, lazy, self.spec.force_unmount_after)
            except Failure:
                if self.is_mounted(path):  # else an overlapping call got there first
                    raise

    def _wait_out_other_writers(self, store: Store) -> Steps[None]:
        def others() -> list[str]:
            return [each.name for each in store.writers() if each is not self.host.kernel]

        if store.is_disk and others():
            yield Sleep(WATCHER_WAIT)
            for node in others():
                text, goal = f"{node} still has it mounted", ("release", node, store.name)
                cause = Cause(text, "mounted-elsewhere", ("volume", store.name), goal)
                raise RpcError("Internal", f"rbd image {store.handle} is still being used", cause)


def stray_files(path: str) -> Cause:
    text = f"files were written to {path} while nothing was mounted there"
    return Cause(text, "stray-files", ("mount", path))
