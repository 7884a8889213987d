"""kubelet_volumes.go: what a pod has on disk, and the sweep that removes it. It never unmounts."""

from volsim_models.core import layout
from volsim_models.core.errors import Cause, Causes, Failure
from volsim_models.core.extension import overridable
from volsim_models.core.releases import Change, Phrase
from volsim_models.kubelet.volumemanager.base import Volumes
from volsim_models.linux import files
from volsim_models.linux.errno import Errno, SyscallError, WouldBlock
from volsim_models.linux.inodes import DIRECTORY
from volsim_models.volume.plugin import VolumeHost

_CSI = "kubernetes.io~csi"


class PodDirectories:
    """kubelet_volumes.go. It has `mounter`."""

    def __init__(self, host: VolumeHost, volumes: Volumes) -> None:
        self._component = host.component
        self._release = host.component.release
        self._node = host.node
        self._process, self.mounter, self._volumes = host.process, host.mounter, volumes
        self._last_complaint = ""

    def make_pod_data_dirs(self, uid: str) -> None:
        """makePodDataDirs."""
        files.mkdir_all(self._process, f"{layout.pod_directory(uid)}/volumes")

    @overridable("podVolumesExist")
    def pod_volumes_exist(self, uid: str) -> bool:
        """If so, the pod's object and its directory stay. It ignores subPaths and staging."""
        return bool(self._mounted(uid))

    def why_volumes_exist(self, uid: str) -> list[Causes]:
        if not self.pod_volumes_exist(uid):
            return []
        return self._mounted(uid) or [(Cause("podVolumesExist says so", "volumes-exist"),)]

    def _mounted(self, uid: str) -> list[Causes]:
        if believed := self._volumes.why_mounted(uid):
            return believed
        return [
            (
                Cause(
                    f"{path} is still mounted",
                    "still-mounted",
                    ("mount", path),
                    ("unmount", self._node, path),
                ),
            )
            for path in self._volume_paths(uid)
            if self._looks_mounted(path)
        ]

    @overridable("cleanupOrphanedPodDirs")
    def cleanup_orphaned_pod_dirs(self, known: set[str]) -> None:
        """Spares the `known` UIDs. Upstream logs each failure every 2 s; this logs it once."""
        waits, errors = self._component.waits, []
        for uid in files.entries(self._process, layout.PODS):
            if uid in known:
                continue
            if obstacles := self.why_volumes_exist(uid):
                waits.block(("sweep", uid), *obstacles)
                continue
            try:
                self._remove_volume_dirs(uid)
                self._remove_one_filesystem(layout.pod_directory(uid))
                waits.clear(("sweep", uid))
            except Failure as error:
                error.message = f'orphaned pod "{uid}" found, but {error}'
                waits.block(("sweep", uid), error.causes)
                errors.append(error)
        complaint = errors[0].message if errors else ""
        if errors and complaint != self._last_complaint:
            advice = "Turn up verbosity to see them."
            total = f"There were a total of {len(errors)} errors similar to this."
            plain = f"{complaint} : {total} {advice}"
            message = f"There were many similar errors. {advice}"
            self._component.log.error_s(plain, message, errors[0], numErrs=len(errors))
        self._last_complaint = complaint

    def _volume_paths(self, uid: str) -> list[str]:
        """getPodVolumePathListFromDisk."""
        top, paths = f"{layout.pod_directory(uid)}/volumes", []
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
            return not self.mounter.is_likely_not_mount_point(path)
        except (SyscallError, WouldBlock):
            return True

    def _remove_volume_dirs(self, uid: str) -> None:
        """removeOrphanedPodVolumeDirs."""
        top = layout.subpaths_directory(uid)
        volumes = self._volume_paths(uid)
        if Change.EMPTY_ORPHANS_REMOVED not in self._release:
            if volumes:
                raise Failure("volume paths are still present on disk", *self._left(volumes[0]))
            if Change.ORPHAN_SUBPATHS_SPARED in self._release and files.exists(self._process, top):
                raise Failure("volume subpaths are still present on disk", *self._left(top))
            return
        for path in volumes:
            self._remove(path, "failed to rmdir() volume at path", file_too=False)
        removes_files = Change.ORPHAN_FILE_SUBPATHS_REMOVED in self._release
        for volume in self._entries(top):
            for container in self._entries(f"{top}/{volume}"):
                for index in self._entries(folder := f"{top}/{volume}/{container}"):
                    self._remove(
                        f"{folder}/{index}", "failed to rmdir() subpath at path", removes_files
                    )
        if Change.ORPHANS_RMDIR_ONLY in self._release:
            try:
                self._remove_one_filesystem(f"{layout.pod_directory(uid)}/volumes", files_too=False)
            except Failure as error:
                error.message = self._release.says(Phrase.ORPHAN_VOLUMES_DIR).format(error)
                raise

    def _remove(self, path: str, failed: str, file_too: bool) -> None:
        try:
            files.remove(self._process, path) if file_too else self._process.rmdir(path)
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
            files.remove(self._process, path) if files_too else self._process.rmdir(path)
        except SyscallError as error:
            if error.errno is not Errno.ENOENT:
                raise Failure(error.errno.value, *self._left(path)) from None

    def _left(self, path: str) -> Causes:
        mounts = [
            point for point in self._process.namespace.points if f"{point}/".startswith(f"{path}/")
        ]
        if mounts:
            goal = "unmount", self._node, mounts[0]
            return (
                Cause(f"{mounts[0]} is still mounted", "still-mounted", ("mount", mounts[0]), goal),
            )
        text = f"no operation removes {path}, and the orphan sweep will not"
        return (Cause(text, "orphaned-directory"),)

    def _entries(self, path: str) -> list[str]:
        try:
            return self._process.listdir(path)
        except (SyscallError, WouldBlock):
            return []
