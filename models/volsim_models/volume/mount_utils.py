"""k8s.io/mount-utils: how the kubelet mounts, unmounts, and tells what is mounted."""

from collections.abc import Callable, Collection

from volsim_models.api.component import Component
from volsim_models.api.klog import quote
from volsim_models.core import layout
from volsim_models.core.causes.base import Causes
from volsim_models.core.causes.kernel import MountRefused
from volsim_models.core.causes.origins import BoundByKubelet, Origin
from volsim_models.core.causes.plugins import (
    FileTakenForMountPoint,
    NothingLeftToUnmount,
    NotMountedIsAnError,
    OverlayDeviceNumber,
    StillLooksMounted,
)
from volsim_models.core.errors import Failure
from volsim_models.core.extension import helper, overridable
from volsim_models.core.protocol import COMMAND, Pause, Steps, Until
from volsim_models.core.releases import Change, Phrase
from volsim_models.core.topics import Topic
from volsim_models.linux import busy, commands, files
from volsim_models.linux.commands import CommandError
from volsim_models.linux.errno import Errno, SyscallError
from volsim_models.linux.files import patiently
from volsim_models.linux.inodes import Filesystem, Health, Inode
from volsim_models.linux.mounts import Mount, Place
from volsim_models.linux.process import Process
from volsim_models.volume.kubelet_files import KubeletFiles, fail_by_fault


class Mounter:
    """k8s.io/mount-utils, as the kubelet uses it. It has `files`."""

    def __init__(self, component: Component, host: Process, missing_helpers: Collection[str]):
        host.kernel.missing_helpers.update(missing_helpers)
        self._release, self._log, self._actor = component.release, component.log, component.actor
        self.files = KubeletFiles(host)
        self._host, self._notes = host, component.notes

    def mount(
        self,
        filesystem: Filesystem,
        target: str,
        options: list[str],
        origin: Origin,
        export: tuple[str, Inode] | None = None,
        connect: Callable[[], Steps[Filesystem]] | None = None,
    ) -> Steps[None]:
        """Mount. `export` is the name and the root of the part of the filesystem to show.

        `connect` is a mount helper's talk with its server, which decides on the superblock.
        """
        source, root = export or (filesystem.source, None)
        yield Pause("mount", COMMAND)
        flags = f"-o {','.join(options)} " if options else ""
        arguments = f"-t {filesystem.type} {flags}{source} {target}"
        kind = filesystem.type.removeprefix("fuse.")
        try:
            commands.check_helper(self._host, kind, target)
            filesystem = (yield from connect()) if connect else filesystem
        except CommandError as failure:
            raise self._mount_failed(arguments.replace("fuse.", "", 1), failure) from None
        while filesystem.health is Health.HUNG:
            yield Until(filesystem.changed)
        try:
            fail_by_fault(self._actor, "mount", target)
            self._host.mount(filesystem, target, origin, "ro" in options, root)
        except SyscallError as refusal:
            cause = MountRefused("mount", refusal.errno.name, target)
            error = commands.mount_error(target, refusal.errno.value, cause, *refusal.causes)
            raise self._mount_failed(arguments, error) from None

    def bind(self, source: str | Place, target: str, origin: Origin) -> Steps[Mount]:
        """Mount, of a path or of a source that the kubelet has open."""
        try:
            self._fail_command_by_fault("mount", target)
            return (yield from commands.bind(self._host, source, target, origin))
        except CommandError as error:
            arguments = f"--no-canonicalize -o bind /proc/{self._host.pid}/fd/3 {target}"
            if isinstance(source, str):
                arguments = f"-o bind {source} {target}"
            raise self._mount_failed(arguments, error) from None

    def bind_once(self, source: str, target: str, read_only: bool) -> Steps[bool]:
        """What the in-tree SetUpAts share. Returns whether the target was not mounted yet."""
        if target in self._host.namespace.points:
            return False
        yield from patiently(files.mkdir_all, self._host, target)
        mount = yield from self.bind(source, target, BoundByKubelet())
        mount.read_only |= read_only
        return True

    @overridable("Unmount")
    def unmount(self, path: str, force_after: int | None = None, lazy: bool = False) -> Steps[None]:
        """With `force_after`, UnmountWithForce. `lazy` is `umount -l`."""
        try:
            self._fail_command_by_fault("umount", path)
            yield from commands.umount(self._host, path, lazy, force_after)
        except CommandError as error:
            safe = Change.FORCED_UNMOUNT_SAFE if force_after else Change.SAFE_UNMOUNT
            if not (error.not_mounted and safe in self._release):
                output = f"Unmounting arguments: {path}\nOutput: {error}\n"
                causes = error.causes + (self._why_not_mounted(path) if error.not_mounted else ())
                raise Failure(f"unmount failed: exit status 32\n{output}", *causes) from None

    @overridable("IsLikelyNotMountPoint")
    def is_likely_not_mount_point(self, path: str) -> bool:
        """Device numbers miss binds within one filesystem."""
        if Change.STATX_MOUNT_CHECK in self._release:  # which asks nothing of the filesystem
            return not self._is_mount_root(path)
        return self._host.stat(path).device == self._host.stat(layout.parent(path)).device

    @overridable("IsNotMountPoint")
    def is_not_mount_point(self, path: str) -> bool:
        """Without openat2 it believes a "mounted" from the quick check."""
        exact = Change.EXACT_MOUNT_CHECK in self._release
        return (exact or self.is_likely_not_mount_point(path)) and not self._is_mount_root(path)

    @overridable("CleanupMountPoint")
    def cleanup_mount_point(
        self, path: str, extensive: bool, force_after: int | None = None
    ) -> Steps[None]:
        """Each call peels one layer. With `force_after`, it is CleanupMountWithForce."""
        # The forced variant too begins with a stat, which blocks once the attributes have expired.
        corrupted = bool(force_after) and commands.hangs_but_answers_stat(self._host, path)
        if not corrupted:
            exists, corrupted = yield from self.path_exists(path)
            if not exists:
                skipped = self._release.says(Phrase.CLEANUP_SKIPPED)
                self._log.warning(f"Warning: {skipped} because path does not exist: {path}")
                return
        if Change.SAFE_UNMOUNT in self._release:
            yield from self.unmount(path, force_after)
            yield from self.remove(path)
            return
        if not corrupted and (yield from self._remove_if_not_mount_point(path, extensive, True)):
            return
        yield from self.unmount(path, force_after)
        extensive &= Change.CLEANUP_RECHECKS_FULLY in self._release
        noisy = Change.NFS_UNMOUNT_FORCED in self._release
        if not (yield from self._remove_if_not_mount_point(path, extensive, noisy)):
            raise self.failed_to_unmount(path)

    @overridable("PathExists")
    def path_exists(self, path: str) -> Steps[tuple[bool, bool]]:
        """Returns whether it exists, and whether it is a corrupted mount."""
        try:
            yield from patiently(self._host.stat, path)
        except SyscallError as error:
            if error.errno is Errno.ENOENT:
                is_stale = Change.STALE_PATH_EXISTS in self._release and self._is_cifs(path)
                if is_stale:
                    self._log.warning(f"Potential stale file handle detected: {path}")
                return is_stale, is_stale
            if not error.errno.is_corruption:
                raise error.within("Error checking path") from None
            return True, True
        return True, False

    def _is_cifs(self, path: str) -> bool:
        """access(2) still finds a CIFS mount whose folder has been deleted on the server."""
        namespace = self._host.namespace
        mounts = namespace.mounts if path in namespace.points else ()
        return any(each.point == path and each.filesystem.type == "cifs" for each in mounts)

    @helper
    def failed_to_unmount(self, path: str) -> Failure:
        """The error to raise for a path that still looks mounted after its unmount."""
        causes = self._why_mistaken(path) or busy.why_mount_point(self._host.resolve(path).mount)
        return Failure(f"Failed to unmount path {path}", StillLooksMounted(), *causes)

    @helper
    def mount_points(self) -> list[str]:
        """List: each line of the node's mount table, oldest first."""
        return [mount.point for mount in self._host.namespace.table()]

    @overridable("GetMountRefs")
    def get_mount_refs(self, path: str) -> Steps[list[str]]:
        """The other mounts with the same device and the same root."""
        try:
            yield from patiently(self._host.stat, path)
        except SyscallError as error:
            if error.errno.is_corruption:
                text = f"GetMountRefs found corrupted mount at {path}, treating as unmounted path"
                self._log.warning(text, error.causes)
            return []
        own, inode = self._host.resolve(path)
        others = [m for m in own.filesystem.mounts if m.namespace is own.namespace and m is not own]
        return [mount.point for mount in others if mount.root is inode]

    def _remove_if_not_mount_point(self, path: str, extensive: bool, noisy: bool) -> Steps[bool]:
        check = self.is_not_mount_point if extensive else self.is_likely_not_mount_point
        if not (yield from patiently(check, path)):
            return False
        if noisy:
            self._log.warning(
                f"Warning: {quote(path)} is not a mountpoint, deleting", (NothingLeftToUnmount(),)
            )
        yield from self.remove(path)
        return True

    @helper
    def remove(self, path: str) -> Steps[None]:
        """os.Remove, of a file or an empty folder. One that is missing is no error."""
        yield Pause("remove")
        fail_by_fault(self._actor, "remove", path)
        yield from patiently(files.remove, self._host, path, missing_ok=True)

    def _is_mount_root(self, path: str) -> bool:
        mount, inode = self._host.resolve(path)
        return inode is mount.root

    def _fail_command_by_fault(self, command: str, path: str) -> None:
        try:
            fail_by_fault(self._actor, command, path)
        except SyscallError as error:
            raise CommandError(
                f"{command}: {path}: {error.errno.in_libc}.", *error.causes
            ) from None

    def _why_not_mounted(self, path: str) -> Causes:
        """Says why `umount` has found nothing at a path that the kubelet took to be mounted."""
        unmount = self._notes.read(Topic.NOT_MOUNTED, self._host.kernel.name, path)
        return self._why_mistaken(path) or (NotMountedIsAnError(path).after(unmount),)

    def _why_mistaken(self, path: str) -> Causes:
        """Why a path that is no mount point was taken for one."""
        if path in self._host.namespace.points or not files.exists(self._host, path):
            return ()
        if self._host.stat(path).device == self._host.stat(layout.parent(path)).device:
            return ()
        return FileTakenForMountPoint(path), OverlayDeviceNumber()

    def _mount_failed(self, arguments: str, error: CommandError) -> Failure:
        details = f"exit status 32\nMounting command: mount\nMounting arguments: {arguments}\n"
        self._log.error(f"Mount failed: {details}Output: {error}", error.causes)
        return Failure(f"mount failed: {details}Output: {error}\n", *error.causes)
