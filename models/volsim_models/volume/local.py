"""The plugins for volumes that are plain paths on the node: hostPath, emptyDir and local."""

from contextlib import suppress

from volsim_models.api.klog import quote
from volsim_models.api.objects import Pod
from volsim_models.api.specs import EmptyDirSource, HostPathSource, LocalSource
from volsim_models.core import layout
from volsim_models.core.causes.base import Cause
from volsim_models.core.causes.kernel import NotADirectory
from volsim_models.core.causes.origins import MountedByKubelet
from volsim_models.core.causes.plugins import (
    MissingHostPath,
    MissingParentOfFile,
    MissingTypedHostPath,
    MissingVolumePath,
    QuotaWarning,
    UnknownMedium,
    WrongHostPath,
)
from volsim_models.core.errors import Failure
from volsim_models.core.extension import helper, overridable
from volsim_models.core.protocol import Pause, Steps
from volsim_models.core.releases import Change, Phrase
from volsim_models.linux import files
from volsim_models.linux.errno import Errno, SyscallError, WouldBlock
from volsim_models.linux.files import patiently
from volsim_models.linux.inodes import Kind
from volsim_models.linux.permissions import ROOTS_FILE, ROOTS_FOLDER
from volsim_models.volume.bound import BoundPlugin
from volsim_models.volume.ownership import set_volume_ownership
from volsim_models.volume.plugin import Occasion, VolumeHost, VolumePlugin, VolumeSpec

HOST_PATH_KINDS = {
    "Directory": Kind.DIRECTORY,
    "DirectoryOrCreate": Kind.DIRECTORY,
    "File": Kind.FILE,
    "FileOrCreate": Kind.FILE,
    "Socket": Kind.SOCKET,
    "CharDevice": Kind.CHARACTER_DEVICE,
    "BlockDevice": Kind.BLOCK_DEVICE,
}


def _apply_given_owner(host: VolumeHost, volume: str, path: str) -> None:
    """A folder on the node gets the owner that the scenario gives its volume when first used."""
    if owner := host.storage.given_owner(volume):
        with suppress(SyscallError, WouldBlock):
            inode = host.process.resolve(path).inode
            inode.owner = inode.owner or owner


class HostPathPlugin(VolumePlugin):
    name = "kubernetes.io/host-path"

    def get_path(self, spec: VolumeSpec, uid: str) -> str:
        assert isinstance(spec.source, HostPathSource)
        return spec.source.path

    def set_up(self, spec: VolumeSpec, pod: Pod, occasion: Occasion) -> Steps[None]:
        """With no type, nothing is checked and nothing is made."""
        assert isinstance(spec.source, HostPathSource)
        path, type = spec.source.path, spec.source.type
        if type:
            yield from self._check_type(spec, path, type)
        _apply_given_owner(self.host, spec.name, path)

    def _check_type(self, spec: VolumeSpec, path: str, type: str) -> Steps[None]:
        volume = spec.name
        try:
            found = (yield from patiently(self.process.stat, path)).kind
        except SyscallError:
            found = None
        if found is None and type == "DirectoryOrCreate":
            files.mkdir_all(self.process, path)
            if not (spec.is_provisioned or self.host.storage.given_owner(volume)):
                self.process.resolve(path).inode.owner = ROOTS_FOLDER  # a provisioner's is open
        elif found is None and type == "FileOrCreate":
            try:
                self.process.create(path)
            except SyscallError as error:
                if error.errno is Errno.ENOENT:
                    error.causes = (MissingParentOfFile(layout.parent(path), volume),)
                raise
            self.process.resolve(path).inode.owner = ROOTS_FILE
        elif found is not (wanted := HOST_PATH_KINDS[type]):
            cause: Cause = MissingTypedHostPath(path, volume, type).after(
                self.process.kernel.deletion_of(path)
            )
            if found:
                cause = WrongHostPath(type, path, found.value)
            raise Failure(f"hostPath type check failed: {path} is not a {wanted.value}", cause)

    def tear_down(self, spec: VolumeSpec, pod: Pod) -> Steps[None]:
        yield from ()


class EmptyDirPlugin(VolumePlugin):
    """emptyDir, which Secret and ConfigMap volumes wrap. It has `mounter` and `files`."""

    name = "kubernetes.io/empty-dir"

    def construct_volume_spec(self, name: str, path: str) -> VolumeSpec:
        return VolumeSpec(name, EmptyDirSource())

    def set_up(self, spec: VolumeSpec, pod: Pod, occasion: Occasion) -> Steps[None]:
        assert isinstance(spec.source, EmptyDirSource)
        if medium := spec.source.unknown_medium:
            cause = UnknownMedium(spec.name, medium)
            raise Failure(f"unknown storage medium {quote(medium)}", cause)
        yield from self.set_up_at(spec, pod, spec.source.memory)

    def set_up_at(self, spec: VolumeSpec, pod: Pod, memory: bool) -> Steps[None]:
        """SetUpAt. A volume in memory gets no ready file, as its mount alone decides."""
        path, meta = self.get_path(spec, pod.uid), self._meta_dir(spec.name, pod.uid)
        yield Pause("mkdir")
        if files.exists(self.process, f"{meta}/ready"):
            exists = yield from patiently(files.exists, self.process, path)
            if exists or Change.EMPTY_DIR_MADE_AGAIN not in self.release:
                return
            text = f"volume ready file dir {meta} exist, but volume dir {path} does not"
            self.log.warning(f"{text}. Remove ready dir", (self._why_missing(path),))
        yield from patiently(files.mkdir_all, self.process, path)
        if not memory:
            files.mkdir_all(self.process, meta)
            self.process.write(f"{meta}/ready", "")
        elif (yield from patiently(self.mounter.is_likely_not_mount_point, path)):
            tmpfs = self.process.kernel.new_filesystem("tmpfs")
            yield from self.mounter.mount(tmpfs, path, [], MountedByKubelet())

    @overridable("TearDownAt")
    def tear_down(self, spec: VolumeSpec, pod: Pod) -> Steps[None]:
        """The removal descends into any mount that is left inside."""
        path = self.get_path(spec, pod.uid)
        if Change.EMPTY_DIR_MADE_AGAIN in self.release:
            files.remove_all(self.process, self._meta_dir(spec.name, pod.uid))
        if not (yield from patiently(files.exists, self.process, path)):
            text = f"Warning: Unmount skipped because path does not exist: {path}"
            self.log.warning(text, (self._why_missing(path),))
            return
        mounted = not (yield from patiently(self.mounter.is_likely_not_mount_point, path))
        if mounted and self.process.resolve(path).mount.filesystem.type == "tmpfs":
            yield from self.mounter.unmount(path)
        elif function := self.release.says(Phrase.QUOTA_WARNING):
            text = f"Failed to clear quota on {path}: {function} called, but quotas disabled"
            self.log.warning(f"Warning: {text}", (QuotaWarning(),))
        yield Pause("RemoveAll")
        yield from patiently(files.remove_all, self.process, path)

    def _why_missing(self, path: str) -> Cause:
        return MissingVolumePath(path).after(self.process.kernel.deletion_of(path))

    def _meta_dir(self, name: str, uid: str) -> str:
        """getMetaDir."""
        return f"{layout.pod_plugin_directory(uid, EmptyDirPlugin.name, self.host.root)}/{name}"


class LocalPlugin(BoundPlugin):
    """A folder on the node, which each pod binds. The folder itself stands for the device.

    It has `mounter` and `files`.
    """

    name = "kubernetes.io/local-volume"

    def unique_name(self, spec: VolumeSpec, uid: str) -> str:
        return f"{self.name}/{spec.name}"

    def can_attach(self, spec: VolumeSpec) -> bool:
        return False

    @overridable("ConstructVolumeSpec")
    def construct_volume_spec(self, name: str, path: str) -> VolumeSpec:
        """Gives what a pod's folder at `path` tells of its volume, which lacks the local path."""
        return self.spec_for(name, "")

    @helper
    def spec_for(self, name: str, local_path: str) -> VolumeSpec:
        """Gives the spec of a local volume with that name and path."""
        return VolumeSpec(name, LocalSource(local_path))

    @overridable("SetUpAt")
    def set_up(self, spec: VolumeSpec, pod: Pod, occasion: Occasion) -> Steps[None]:
        """Only the first pod that has it mounted gives it to its fsGroup."""
        source, path = self.get_device_mount_path(spec), self.get_path(spec, pod.uid)
        _apply_given_owner(self.host, spec.name, source)
        group = pod.spec.fs_group
        references = [] if group is None else (yield from self.mounter.get_mount_refs(source))
        is_shared = any(layout.pod_of(each) for each in references)
        read_only = spec.read_only or "ro" in spec.mount_options
        if not (yield from self.mounter.bind_once(source, path, read_only)):
            return
        if not is_shared:
            yield from set_volume_ownership(self.host, spec, pod, path)
        elif (present := self.host.storage.group_of(spec.name) or 0) != group:
            text = f"The requested fsGroup is {group}, but the volume {spec.name} has GID {present}"
            text += ". The volume may not be shareable."
            self.log.warning_event(pod, "AlreadyMountedVolume", text, ())

    @overridable("TearDownAt")
    def tear_down(self, spec: VolumeSpec, pod: Pod) -> Steps[None]:
        yield from super().tear_down(spec, pod)

    @helper
    def get_device_mount_path(self, spec: VolumeSpec) -> str:
        assert isinstance(spec.source, LocalSource)
        return spec.source.path

    @overridable("NewMounter")
    def new_mounter(self, spec: VolumeSpec, pod: Pod) -> None:
        if not (path := self.get_device_mount_path(spec)):
            raise Failure("local volume source is nil or local path is not set")
        try:
            kind = self.process.resolve(path).inode.kind
        except (SyscallError, WouldBlock):
            cause = MissingHostPath(path, spec.name).after(self.process.kernel.deletion_of(path))
            raise Failure(f'path "{path}" does not exist', cause) from None
        if kind not in (Kind.DIRECTORY, Kind.BLOCK_DEVICE):
            raise Failure("only directory and block device are supported", NotADirectory(path))

    def mount_device(self, spec: VolumeSpec) -> Steps[None]:
        yield from ()

    def unmount_device(self, spec: VolumeSpec) -> Steps[None]:
        yield from ()
