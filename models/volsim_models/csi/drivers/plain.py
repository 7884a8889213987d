"""The node plugin of a CSI driver for disks or network filesystems. Every call is idempotent."""

from typing import NamedTuple, Self

from volsim_models.api.objects import Pod
from volsim_models.api.server import ApiServer
from volsim_models.api.specs import CsiSource, DriverSpec
from volsim_models.backend.cloud import Cloud, Store
from volsim_models.backend.servers import MountAttempt
from volsim_models.core import layout
from volsim_models.core.causes.attachments import NotAttached
from volsim_models.core.causes.devices import NoRawDevice
from volsim_models.core.causes.drivers import MountedElsewhere, NotStaged
from volsim_models.core.causes.origins import BoundByCall, BoundByDriver, MountedByCall, Origin
from volsim_models.core.causes.permissions import MountedWithContext
from volsim_models.core.errors import Failure
from volsim_models.core.extension import helper, overridable
from volsim_models.core.loops import map_order
from volsim_models.core.protocol import (
    COMMAND,
    SECOND,
    Actor,
    Pause,
    Purpose,
    Sleep,
    Steps,
    T,
    Until,
    lasting,
    whole_milliseconds,
)
from volsim_models.csi.calls import Call, Handler, RpcError
from volsim_models.csi.drivers.limits import Stage, Use, check_limits
from volsim_models.csi.drivers.provisioning import check_capability, check_exists
from volsim_models.csi.requests import Code, ExpandVolumeRequest, Method
from volsim_models.linux import busy, commands, files
from volsim_models.linux.errno import Errno, SyscallError, WouldBlock
from volsim_models.linux.files import patiently
from volsim_models.linux.formatting import SafeFormat
from volsim_models.linux.node_files import NodeFiles
from volsim_models.linux.permissions import Label
from volsim_models.linux.process import Process
from volsim_models.linux.propagation import Propagation

DEVICE_POLL = SECOND
WATCHER_WAIT = 49 * SECOND  # ten tries, from 1 s apart, each wait 1.4 times the last


class MountInfo(NamedTuple):
    """One line of a mount table."""

    point: str
    root: str  # the folder of its filesystem that it shows
    device: int
    volume: str  # that its filesystem holds, if any


class NodeService:
    """A CSI driver's node plugin. It keeps nothing in memory: its state is the mount table.

    It has `files`.
    """

    def __init__(self, spec: DriverSpec, host: Process, api: ApiServer, actor: Actor) -> None:
        self.spec, self.host, self.api, self._actor = spec, host, api, actor
        self.files = NodeFiles(host)

    def run_as(self, process: Process) -> None:
        """From now on it has that process's mount namespace."""
        self.host, self.files = process, NodeFiles(process)

    def next_life(self) -> Self:
        """Gives the plugin as it starts again, without what a subclass has kept in memory."""
        return type(self)(self.spec, self.host, self.api, self._actor)

    def _serve(self, call: Call, store: Store) -> Steps[None]:
        """Hands a request to its method."""
        request = call.request
        staging, target = request.staging_target_path, request.target_path
        if not call.method.undoes:
            check_exists(store)
        if call.method is Method.NODE_PUBLISH and not store.is_disk:
            check_capability(self.spec, request)
        if request.is_block and not store.is_disk:
            cause = NoRawDevice(store.name, self.spec.name)
            raise RpcError(Code.INVALID_ARGUMENT, "block volumes are not supported", cause)
        is_first = call.method is (Method.NODE_STAGE if staging else Method.NODE_PUBLISH)
        if is_first and (capability := request.volume_capability):
            use = Use(request.volume_context, (capability,), store.name)
            check_limits(self.spec, Stage.MOUNT, use)
        if isinstance(request, ExpandVolumeRequest):
            return self.node_expand_volume(call, store, request.volume_path, request.required_bytes)
        match call.method:
            case Method.NODE_STAGE:
                return self.node_stage_volume(call, store, staging)
            case Method.NODE_PUBLISH:
                return self.node_publish_volume(call, store, staging, target, request.readonly)
            case Method.NODE_UNPUBLISH:
                return self.node_unpublish_volume(call, store, target)
        return self.node_unstage_volume(call, store, staging)

    @overridable("NodeStageVolume")
    def node_stage_volume(self, call: Call, store: Store, path: str) -> Steps[None]:
        if self.is_mounted(path):
            return
        if self.spec.attach_is_no_op:
            yield from self._wait_out_other_writers(store)
        self._check_attached(call, store)
        device = (yield from self.find_device_path(call, store)) if store.is_disk else ""
        if call.request.is_block:
            return
        is_share = self.spec.shares_files and not device  # whose real driver stages nothing
        if self.spec.makes_staging_path or is_share or call.request.target_path:
            yield from patiently(files.mkdir_all, self.host, path)
        yield Pause("mount", COMMAND)
        yield from self.connect(call, store, path)
        if not self.is_mounted(path):  # else an overlapping call got there first
            if device:
                yield from self.format_and_mount(call, store, device, path)
            else:
                self.mount_store(store, path, MountedByCall(call))
            self._apply_context(call, path)
            if self._mounts_read_only(call):
                self.host.remount(path, read_only=True)
            if self.spec.grows_at_stage:
                store.grow_filesystem()
            if self.spec.stage_time:
                yield Pause("resize", lasting(self.spec.stage_time))

    @overridable("findDevicePath")
    def find_device_path(self, call: Call, store: Store) -> Steps[str]:
        """Gives the link to a disk's device. Some drivers wait a while for it to appear."""
        assert store.disk
        link, deadline = store.disk.link, self.now() + self.spec.device_wait
        while not store.device_on(self.host.kernel):
            if self.now() >= deadline:
                missing = f'no device path for device "{link}" volume "{store.handle}" found'
                text = f"Failed to find device path {link}. {missing}"
                raise RpcError(Code.NOT_FOUND, text, store.unplugged[call.node])
            yield Sleep(DEVICE_POLL, Purpose.POLL)
        return link

    @overridable("FormatAndMount")
    def format_and_mount(self, call: Call, store: Store, device: str, path: str) -> Steps[None]:
        """Formats the device at that name or link if it looks blank, checks it, and mounts it."""
        request, kernel = call.request, self.host.kernel
        capability, options = request.volume_capability, request.mount_flags
        type = (capability and capability.fs_type) or self.spec.filesystem or "ext4"
        read_only = store.attached.get(kernel.name, False)
        if (read_only or self._mounts_read_only(call)) and "ro" not in options:
            options = *options, "ro"
        if type == "xfs" and self.spec.nouuid:
            options = *options, "nouuid"
        try:
            # A driver with no profile may be no disk's, or may have options of its own.
            formatter = SafeFormat(kernel, device, path, type, options)
            filesystem = yield from formatter.prepare(checks_options=bool(self.spec.profile))
        except Failure as error:
            text = f'could not format "{device}" and mount it at "{path}": {error}'
            raise RpcError(Code.INTERNAL, text, *error.causes) from None
        if not self.is_mounted(path):
            self.host.mount(filesystem, path, MountedByCall(call), read_only)

    @helper
    def can_read_device(self, device: str) -> bool:
        """Says whether a read of the device at that name or link succeeds."""
        found = self.host.kernel.devices.at(device)
        return found is not None and not (found.loss or found.disk.unreadable)

    @helper
    def kernel_name_of(self, link: str) -> str:
        """Gives the name, such as /dev/sdb, that a device's link leads to now."""
        device = self.host.kernel.devices.at(link)
        return device.path if device and not device.loss else link

    @overridable("MountSensitive")
    def connect(self, call: Call, store: Store, path: str) -> Steps[None]:
        """Before a mount at the path, waits until the server has accepted the node."""
        if not (store.medium.troubles or store.needed_option):
            return
        capability, timeout = call.request.volume_capability, self.spec.mount_timeout
        flags = capability.mount_flags if capability else ()
        is_nfs = self.spec.kind != "fuse" and not store.is_disk
        type = self.spec.filesystem or ("nfs" if is_nfs else self.spec.kind)
        source = _export_name(self.spec, store)
        attempt = MountAttempt(store, self.host.kernel, type, source, flags, call.request.secrets)
        try:
            yield from attempt.reach(timeout)
            while not store.medium.answering:
                if not (yield Until(store.medium.changed, timeout)):
                    code = Code(self.spec.mount_timeout_code)
                    raise RpcError(code, "mount timed out", store.why_hung())
            if not store.needs_attachment:
                attempt.log_in()
        except commands.CommandError as error:
            options = f"-o {','.join(flags)} " if flags else ""
            command = f"Mounting command: mount\nMounting arguments: -t {type} {options}{source}"
            text = f"mount failed: exit status 32\n{command} {path}\nOutput: {error}"
            raise RpcError(Code.INTERNAL, text, *error.causes) from None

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
        if call.request.is_block:
            yield from self._publish_device(call, store, target, read_only)
            return
        if not staging:
            yield from self.node_stage_volume(call, store, target)
            return
        if self.spec.checks_staging and not self.is_mounted(staging):
            cause = NotStaged(call.node, store.name, staging)
            raise RpcError(Code.FAILED_PRECONDITION, f"{store.handle} is not staged", cause)
        yield from patiently(files.mkdir_all, self.host, target)
        mount = yield from commands.bind(self.host, staging, target, BoundByCall(call))
        mount.read_only |= read_only

    @overridable("NodeUnpublishVolume")
    def node_unpublish_volume(self, call: Call, store: Store, target: str) -> Steps[None]:
        yield from self.unmount_all(target)
        try:
            remove = self.host.unlink if layout.is_of_raw_device(target) else self.host.rmdir
            remove(target, "remove")
        except SyscallError as error:
            if error.errno is not Errno.ENOENT:
                raise

    @overridable("NodeExpandVolume")
    def node_expand_volume(self, call: Call, store: Store, path: str, size: int) -> Steps[None]:
        """Grows the filesystem that is mounted at the path to so many bytes."""
        if not self.is_mounted(path):
            cause = NotStaged(call.node, store.name, path)
            raise RpcError(Code.NOT_FOUND, f"{store.handle} is not mounted at {path}", cause)
        yield from patiently(self.host.stat, path)
        is_ext = self.host.resolve(path).mount.filesystem.type.startswith("ext")
        yield Pause("resize2fs", COMMAND)
        if is_ext and store.disk and store.disk.damage:  # the kernel grows none that has errors
            text = "resize2fs: Permission denied to resize filesystem"
            raise RpcError(Code.INTERNAL, text, store.disk.damage)
        store.size = max(store.size, size)
        store.grow_filesystem()

    @overridable("Run")
    def run(self) -> Steps[None]:
        """The plugin's background loop, which starts with each of its lives. By default, none.

        It may loop for ever, with a Sleep. A run goes on for 10 minutes after a mount has changed.
        """
        yield from ()

    def mount_store(self, store: Store, path: str, origin: Origin) -> None:
        """Mounts the export itself."""
        kernel, source = self.host.kernel, f"{self.spec.name}:/{store.handle}"
        filesystem = store.filesystem(kernel, self.spec.filesystem or "nfs", source)
        self.host.mount(
            filesystem, path, origin, store.attached.get(kernel.name, False), store.root
        )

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
            return error.errno.is_corruption
        return False

    @helper
    def answers_within(self, path: str, timeout: int) -> Steps[bool]:
        """Says whether `stat` succeeds before the timeout."""
        try:
            filesystem = self.host.resolve(path).mount.filesystem
            if filesystem.latency <= whole_milliseconds(timeout):
                self.host.stat(path)
                if filesystem.latency:
                    yield Sleep(filesystem.latency)
                return True
        except SyscallError:
            return False
        except WouldBlock:
            pass
        yield Sleep(timeout)
        return False

    @helper
    def mount_table(self) -> list[MountInfo]:
        """Gives the lines of the node's /proc/self/mountinfo, oldest first."""
        return [
            MountInfo(
                each.point, each.root.path() or "/", each.filesystem.device, each.filesystem.volume
            )
            for each in self.host.namespace.table()
        ]

    @helper
    def pod_at(self, path: str) -> Pod | None:
        """Gives the pod in whose folder a path lies, if the API server still has it."""
        pod = self.api.by_uid.get(layout.pod_of(path))
        return pod if isinstance(pod, Pod) else None

    @helper
    def now(self) -> int:
        """Gives the simulated time, in milliseconds."""
        return self._actor.now

    @helper
    def in_map_order(self, name: str, items: list[T]) -> list[T]:
        """Gives the items as a `range` over a Go map does. A search varies where it starts."""
        return map_order(self._actor, self.spec.name, name, items)

    @helper
    def unmount(self, path: str, lazy: bool = False) -> Steps[None]:
        """`umount`, of the top layer alone."""
        yield from commands.umount(self.host, path, lazy)

    @helper
    def bind(self, source: str, target: str) -> Steps[None]:
        """`mount --bind`."""
        yield from commands.bind(self.host, source, target, BoundByDriver())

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
        """Unmounts every layer, and fails at the first that refuses.

        A driver that unmounts only once fails if a layer is left, so that each retry takes one off.
        """
        would_force = self.spec.force_unmount_after and commands.hung_at(self.host, path)
        if would_force and not commands.hangs_but_answers_stat(self.host, path):
            yield from self.is_corrupted(path)  # CleanupMountWithForce begins with a stat
        while self.is_mounted(path):
            try:
                yield from commands.umount(self.host, path, lazy, self.spec.force_unmount_after)
            except Failure:
                if self.is_mounted(path):  # else an overlapping call got there first
                    raise
            if self.spec.unmounts_once and self.is_mounted(path):
                causes = busy.why_mount_point(self.host.resolve(path).mount)
                raise RpcError(Code.INTERNAL, f"failed to unmount path {path}", *causes)

    def _publish_device(
        self, call: Call, store: Store, target: str, read_only: bool
    ) -> Steps[None]:
        """Binds the device's node onto a file."""
        self._check_attached(call, store)
        link = yield from self.find_device_path(call, store)
        if not files.exists(self.host, target):
            self.host.create(target)
        yield Pause("mount", COMMAND)
        device = self.host.kernel.devices.at(link)
        if not device or device.loss:
            causes = (device.loss,) if device and device.loss else ()
            raise commands.mount_error(target, f"special device {link} does not exist", *causes)
        if not self.is_mounted(target):
            filesystem, node = device.bound_node(self.host.kernel)
            self.host.mount(filesystem, target, BoundByCall(call), read_only, node)

    def _mounts_read_only(self, call: Call) -> bool:
        """Whether the mount of the whole volume is to be read-only, and not only one pod's bind."""
        request = call.request
        is_unstaged = bool(request.target_path) and not request.staging_target_path
        is_reader = request.is_for_readers and self.spec.protects_readers
        return "ro" in request.mount_flags or is_reader or (is_unstaged and request.readonly)

    def _check_attached(self, call: Call, store: Store) -> None:
        is_attachable = self.spec.attach and not (self.spec.attach_is_no_op or store.is_inline)
        if is_attachable and call.node not in store.attached:
            cause = NotAttached(call.node, store.name)
            raise RpcError(Code.NOT_FOUND, f"{store.handle} is not attached to {call.node}", cause)

    def _apply_context(self, call: Call, path: str) -> None:
        """Gives a new superblock the SELinux level that the option `context` has."""
        for flag in call.request.mount_flags:
            if flag.startswith("context="):
                level = flag.strip('"').split(":", 3)[-1]
                filesystem = self.host.resolve(path).mount.filesystem
                filesystem.context = filesystem.context or Label(level, MountedWithContext(level))

    def _wait_out_other_writers(self, store: Store) -> Steps[None]:
        def others() -> list[str]:
            return [each.name for each in store.writers() if each is not self.host.kernel]

        if store.is_disk and others():
            yield Sleep(WATCHER_WAIT)
            for node in others():
                cause = MountedElsewhere(node, store.name)
                raise RpcError(
                    Code.INTERNAL, f"rbd image {store.handle} is still being used", cause
                )


def _export_name(driver: DriverSpec, store: Store) -> str:
    """Returns what a mount helper is asked for: SERVER:PATH, or //SERVER/SHARE."""
    server, path = store.medium.server, store.root.path() or "/"
    if isinstance(store.source, CsiSource) and server == store.source.unique_name:
        return f"{driver.name}:/{store.handle}"
    return f"{server}{path}" if server.startswith("//") else f"{server}:{path}"


def node_handler(service: NodeService, cloud: Cloud) -> Handler:
    """Serves each call with this node plugin. The driver is what finds the volume by its ID."""
    return lambda call: service._serve(call, cloud.store(call.source, call.volume))
