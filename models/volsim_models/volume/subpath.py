"""subPath binds: made at each container start, and cleared only by UnmountVolume."""

from contextlib import suppress

from volsim_models.api.klog import quote
from volsim_models.core import layout
from volsim_models.core.causes.origins import BoundBeforeAutomount, BoundForSubPath
from volsim_models.core.causes.plugins import (
    OldSubPathUnmounted,
    SubPathChangedKind,
    SubPathEscapes,
    SubPathNotStatted,
    UnmountSkipped,
)
from volsim_models.core.errors import Failure
from volsim_models.core.extension import overridable
from volsim_models.core.lifecycles import SUBPATH_BIND, Machine
from volsim_models.core.protocol import Pause, Steps
from volsim_models.core.releases import Change
from volsim_models.linux import busy, files
from volsim_models.linux.errno import Errno, SyscallError, WouldBlock
from volsim_models.linux.files import patiently
from volsim_models.linux.inodes import DIRECTORY
from volsim_models.linux.mounts import Place
from volsim_models.volume.plugin import VolumeHost


class Subpather:
    """pkg/volume/util/subpath. It has `mounter` and `files`."""

    def __init__(self, host: VolumeHost) -> None:
        self._root = host.root
        self._component, self._node = host.component, host.node
        self._process, self.mounter, self.files = host.process, host.mounter, host.files
        self._binds: dict[str, Machine] = {}

    @overridable("doBindSubPath")
    def prepare_safe_subpath(self, volume_path: str, path: str, target: str) -> Steps[None]:
        base = yield from self._eval_symlinks(volume_path)
        source = yield from self._eval_symlinks(path)
        if not f"{source.path}/".startswith(f"{base.path.rstrip('/')}/"):
            text = f"subpath {quote(source.path)} not within volume path {quote(base.path)}"
            raise Failure(text, SubPathEscapes(path))
        if Change.SUBPATH_AUTOMOUNTED in self._component.release:
            source = self._process.automount(source)
        if (yield from self.prepare_subpath_target(source, target)):
            return
        origin = BoundBeforeAutomount() if source.inode.nested else BoundForSubPath()
        try:
            yield from self.mounter.bind(source, target, origin)
        except Failure as error:
            with suppress(Failure):
                yield from self.clean_subpath(target)
            raise error.within(f"error mounting {path}") from None
        if target in self._binds:
            self._binds[target].fire("bound")

    @overridable("prepareSubpathTarget")
    def prepare_subpath_target(self, source: Place, target: str) -> Steps[bool]:
        """Returns whether a bind that is already there will do."""
        try:
            mounted = not (yield from patiently(self.mounter.is_not_mount_point, target))
        except SyscallError as error:
            if error.errno is not Errno.ENOENT:
                raise error.within(f"error checking path {target} for mount") from None
            mounted = False
        if mounted:
            release = self._component.release
            dead = Change.DEAD_SUBPATH_REBOUND in release and (yield from self._is_dead(target))
            if not dead and (yield from self._is_same_subpath(source, target)):
                self._bind(target).fire("reused")
                return True
            try:
                lazy = not dead and Change.CHANGED_SUBPATH_DETACHED in release
                yield from self.mounter.unmount(target, lazy=lazy)
            except Failure as error:
                cause = OldSubPathUnmounted()
                raise error.within(f"error ummounting {target}", cause) from None
        files.mkdir_all(self._process, layout.parent(target))
        with suppress(SyscallError):  # it may be there already
            self._process.create(target, source.inode.kind)
        self._bind(target).fire("prepared")
        self._check_kind(source, target)
        return False

    def _check_kind(self, source: Place, target: str) -> None:
        """The mount point of a file is opened for writing, which fails if it is a folder."""
        if source.inode.kind is not DIRECTORY and self._process.stat(target).kind is DIRECTORY:
            error = SyscallError(Errno.EISDIR, "open", target, SubPathChangedKind())
            raise error.within(f"error creating file {target}")

    @overridable("doCleanSubPaths")
    def clean_subpaths(self, uid: str, volume: str) -> Steps[None]:
        """It stops at the first error, and is never lazy or forced."""
        top = layout.subpaths_directory(uid, self._root)
        folder = f"{top}/{volume}"
        if not files.exists(self._process, folder):
            return
        for container in self._process.listdir(folder):
            inner = f"{folder}/{container}"
            if Change.STALE_SUBPATH_UNMOUNTED not in self._component.release:
                yield from self._read_dir(inner)
            try:
                for index in files.entries(self._process, inner):
                    self._walk_into(f"{inner}/{index}")
                    yield from self.clean_subpath(f"{inner}/{index}")
            except Failure as error:
                raise error.within(f"error processing {inner}") from None
            self._delete(inner)
        self._delete(folder)
        with suppress(SyscallError):  # other volumes may still have subPaths
            self._process.rmdir(top)

    @overridable("doCleanSubPath")
    def clean_subpath(self, target: str) -> Steps[None]:
        yield Pause("doCleanSubPath")
        try:
            yield from self.mounter.cleanup_mount_point(target, extensive=True)
        except Failure as error:
            if target in self._binds:
                self._binds[target].fire("clean-up failed")
            raise error.within(f"error cleaning subpath mount {target}") from None
        if target in self._binds:
            self._binds.pop(target).fire("cleaned")

    def _read_dir(self, folder: str) -> Steps[None]:
        """ioutil.ReadDir, which stats each entry."""
        try:
            for name in files.entries(self._process, folder):
                yield from patiently(self._process.stat, f"{folder}/{name}", follow=False)
        except SyscallError as error:
            cause = SubPathNotStatted()
            raise error.within(f"error reading {folder}", cause) from None

    def _walk_into(self, target: str) -> None:
        """filepath.Walk opens a folder before it calls back, and errors are ignored."""
        with suppress(SyscallError, WouldBlock):
            self._process.listdir(target)

    def _is_dead(self, target: str) -> Steps[bool]:
        try:
            yield from patiently(self._process.stat, target)
        except SyscallError as error:
            return error.errno.is_corruption
        return False

    def _is_same_subpath(self, source: Place, target: str) -> Steps[bool]:
        release = self._component.release
        if Change.SUBPATH_REBOUND not in release:
            return True
        if Change.SUBPATH_COMPARED_BY_INODE not in release:
            # mountinfo's root is relative to its filesystem, so this holds only on the root one.
            return self._process.resolve(target).mount.root_path == source.path
        try:
            bound = yield from patiently(self._process.stat, target, follow=False)
        except SyscallError as error:
            error.within(f"lstat {target} failed")
            raise error.within(f"error checking subpath mount info for {target}") from None
        return bound == self._process.stat(source.path)

    def _eval_symlinks(self, path: str) -> Steps[Place]:
        try:
            yield from patiently(self._process.stat, path, follow=False)
            yield from patiently(self._process.stat, path)
        except SyscallError as error:
            if error.errno is Errno.ENOTDIR:  # EvalSymlinks sees that without a call
                error.message = error.errno.value
            raise error.within(f"error resolving symlinks in {quote(path)}") from None
        return self._process.resolve(path)

    def _delete(self, folder: str) -> None:
        try:
            files.remove(self._process, folder, missing_ok=True)
        except SyscallError as error:
            mounts = self._process.namespace.mounts
            for mount in (each for each in mounts if layout.parent(each.point) == folder):
                if mount.root.unlinked:
                    error.causes = UnmountSkipped(mount.point), busy.why_unlinked(mount)
            raise error.within(f"error deleting {folder}") from None

    def _bind(self, target: str) -> Machine:
        if target not in self._binds:
            self._binds[target] = Machine(self._component.actor, SUBPATH_BIND, self._node, target)
        return self._binds[target]
