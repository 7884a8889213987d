"""kubelet_volumes.go: what a pod has on disk, and the sweep that removes it. It never unmounts."""

from functools import partial

from volsim_models.core import layout
from volsim_models.core.causes.base import Causes, folded
from volsim_models.core.causes.drivers import LateDirectory
from volsim_models.core.causes.volume_manager import (
    MountNeverFinished,
    NotReconstructed,
    OrphanedDirectory,
    PathStillMounted,
    PodVolumesExist,
    SweptDuringMount,
)
from volsim_models.core.errors import Failure
from volsim_models.core.extension import overridable
from volsim_models.core.goals import RemovePodDirectory
from volsim_models.core.releases import Change, Phrase
from volsim_models.core.topics import Topic
from volsim_models.kubelet.volumemanager.base import Volumes
from volsim_models.linux import files
from volsim_models.linux.errno import Errno, SyscallError, WouldBlock
from volsim_models.linux.inodes import DIRECTORY, Filesystem
from volsim_models.volume.plugin import VolumeHost

_CSI = "kubernetes.io~csi"


class PodDirectories:
    """kubelet_volumes.go. It has `mounter`, `files` and `kubelet_root`."""

    def __init__(self, host: VolumeHost, volumes: Volumes) -> None:
        self.kubelet_root = host.root
        self._component = host.component
        self._release = host.component.release
        self._node, self._tracking = host.node, host.tracking
        self._process, self.mounter, self._volumes = host.process, host.mounter, volumes
        self.files = host.files
        self._last_errors: list[str] = []
        self._hung: Filesystem | None = None  # the first whose `stat` has not returned

    def make_pod_data_dirs(self, uid: str) -> None:
        """makePodDataDirs."""
        files.mkdir_all(self._process, f"{layout.pod_directory(uid, self.kubelet_root)}/volumes")

    @overridable("podVolumesExist")
    def pod_volumes_exist(self, uid: str) -> bool:
        """If so, the pod's object and its directory stay. It ignores subPaths and staging."""
        return bool(self._mounted(uid))

    def why_volumes_exist(self, uid: str) -> list[Causes]:
        if not self.pod_volumes_exist(uid):
            return []
        return self._mounted(uid) or [(PodVolumesExist(),)]

    def _mounted(self, uid: str) -> list[Causes]:
        if believed := self._volumes.why_mounted(uid):
            return believed
        mounted = filter(self._looks_mounted, self._volume_paths(uid))
        return [(PathStillMounted(self._node, path),) for path in mounted]

    def sweep(self, known: set[str]) -> Filesystem | None:
        """Cleans up after the orphans. Returns the filesystem in which that hangs, if it does."""
        self._hung = None
        self.cleanup_orphaned_pod_dirs(known)
        return self._hung

    @overridable("cleanupOrphanedPodDirs")
    def cleanup_orphaned_pod_dirs(self, known: set[str]) -> None:
        """Spares the `known` UIDs. Upstream logs each failure every 2 s; this logs it once."""
        waits, errors = self._component.waits, []
        for uid in self._entries(f"{self.kubelet_root}/pods"):
            if uid in known:
                continue
            if obstacles := self.why_volumes_exist(uid):
                waits.block(RemovePodDirectory(uid), *obstacles)
                continue
            try:
                self._remove_volume_dirs(uid)
                self._component.log.info(f'Orphaned pod "{uid}" found, removing')
                self._remove_one_filesystem(layout.pod_directory(uid, self.kubelet_root))
                waits.clear(RemovePodDirectory(uid))
            except Failure as error:
                error.message = f'orphaned pod "{uid}" found, but {error}'
                waits.fail(goal := RemovePodDirectory(uid), error.causes)
                waits.guard(goal, partial(self._why_left, uid, waits.last_failure(goal)))
                errors.append(error)
        messages = [error.message for error in errors]
        if errors and messages != self._last_errors:
            advice = "Turn up verbosity to see them."
            total = f"There were a total of {len(errors)} errors similar to this."
            plain = f"{errors[0]} : {total} {advice}"
            message = f"There were many similar errors. {advice}"
            self._component.log.error_s(plain, message, errors[0], numErrs=len(errors))
        self._last_errors = messages

    def _volume_paths(self, uid: str) -> list[str]:
        """getPodVolumePathListFromDisk."""
        top, paths = f"{layout.pod_directory(uid, self.kubelet_root)}/volumes", []
        for plugin in self._entries(top):
            for name in self._entries(f"{top}/{plugin}"):
                path = f"{top}/{plugin}/{name}"
                if plugin != _CSI or Change.CSI_TARGET_LISTED not in self._release:
                    paths.append(path)
                elif "mount" in self._entries(path):
                    paths.append(f"{path}/mount")
        return paths

    def _looks_mounted(self, path: str) -> bool:
        try:
            if path.endswith("/mount") and _CSI in path:
                self._process.stat(path)  # PathExists, when the paths are listed
            return not self.mounter.is_likely_not_mount_point(path)
        except WouldBlock as blocked:
            self._hung = self._hung or blocked.filesystem
        except SyscallError:
            pass
        return True

    def _remove_volume_dirs(self, uid: str) -> None:
        """removeOrphanedPodVolumeDirs."""
        top = layout.subpaths_directory(uid, self.kubelet_root)
        volumes = self._volume_paths(uid)
        if Change.EMPTY_ORPHANS_REMOVED not in self._release:
            if volumes:
                raise Failure("volume paths are still present on disk", *self._left(volumes[0]))
            if Change.ORPHAN_SUBPATHS_SPARED in self._release and files.exists(self._process, top):
                left = "/".join([top, *self._entries(top)[:1]])
                raise Failure("volume subpaths are still present on disk", *self._left(left))
            return
        for path in volumes:
            self._remove(path, "failed to rmdir() volume at path", file_too=False)
        removes_files = Change.ORPHAN_FILE_SUBPATHS_REMOVED in self._release
        for volume in self._entries(top):
            for container in self._entries(f"{top}/{volume}"):
                for index in self._entries(folder := f"{top}/{volume}/{container}"):
                    failed = f"{self._release.says(Phrase.ORPHAN_SUBPATH)} at path"
                    self._remove(f"{folder}/{index}", failed, removes_files)
        if Change.ORPHANS_RMDIR_ONLY in self._release:
            try:
                folder = f"{layout.pod_directory(uid, self.kubelet_root)}/volumes"
                self._remove_one_filesystem(folder, files_too=False)
            except Failure as error:
                error.message = self._release.says(Phrase.ORPHAN_VOLUMES_DIR).format(error)
                raise

    def _remove(self, path: str, failed: str, file_too: bool) -> None:
        try:
            self._remove_entry(path, file_too)
        except SyscallError as error:
            reason = error.message if file_too else error.errno.value
            raise Failure(f"{failed} {path}: {reason}", *self._left(path)) from None

    def _remove_one_filesystem(self, path: str, files_too: bool = True) -> None:
        """RemoveAllOneFilesystem, or RemoveDirsOneFilesystem."""
        try:
            if path in self._process.namespace.points and self._looks_mounted(path):
                text = f"cannot delete directory {path}: it is a mount point"
                raise Failure(text, *self._left(path))
            if self._process.stat(path, follow=False).kind is DIRECTORY:
                for name in self._process.listdir(path):
                    self._remove_one_filesystem(f"{path}/{name}", files_too)
            self._remove_entry(path, files_too)
        except SyscallError as error:
            if error.errno is not Errno.ENOENT:
                raise Failure(error.errno.value, *self._left(path)) from None

    def _remove_entry(self, path: str, file_too: bool) -> None:
        if file_too:
            files.remove(self._process, path)
        else:
            self._process.rmdir(path)
        key, kernel = (layout.pod_of(path), layout.volume_above(path)), self._process.kernel
        if self._tracking.is_being_made(key):
            kernel.deletions[path] = SweptDuringMount(*key).at(kernel.now())

    def _left(self, path: str) -> Causes:
        mounts = [
            point for point in self._process.namespace.points if f"{point}/".startswith(f"{path}/")
        ]
        if mounts:
            return (PathStillMounted(self._node, mounts[0]),)
        return (OrphanedDirectory(path),)

    def _why_left(self, uid: str, causes: Causes) -> list[Causes]:
        """The sweep's failure, and the note on why no operation cleans that volume up."""
        if not (causes and isinstance(left := causes[-1], OrphanedDirectory)):
            return [causes]
        key = uid, layout.volume_above(left.path)
        drop = self._tracking.last_drop(key)
        failed = self._component.notes.read(Topic.MOUNT_FAILED, *key)
        if drop and isinstance(drop.causes[-1], NotReconstructed):
            return [(*causes, *drop.causes)]
        why = folded(drop.causes) if drop else None
        if failed and isinstance(failed[-1], LateDirectory):
            why = failed[-1]
        elif failed and not drop:
            why = MountNeverFinished().after(failed)
        return [(*causes[:-1], left.after(why))]

    def _entries(self, path: str) -> list[str]:
        try:
            return self._process.listdir(path)
        except (SyscallError, WouldBlock):
            return []
