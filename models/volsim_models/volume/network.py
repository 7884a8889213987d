"""The in-tree plugins for network filesystems. Each pod runs a `mount` of its own."""

from contextlib import suppress
from functools import partial

from volsim_models.api.objects import Endpoints, Pod
from volsim_models.api.server import ApiError
from volsim_models.api.specs import GlusterfsSource, NfsSource
from volsim_models.core.causes.origins import MountedByKubelet
from volsim_models.core.causes.plugins import DaemonInKubeletCgroup
from volsim_models.core.errors import Failure
from volsim_models.core.extension import overridable
from volsim_models.core.protocol import MINUTE, Steps
from volsim_models.core.releases import Change
from volsim_models.linux import files
from volsim_models.linux.errno import Errno, SyscallError
from volsim_models.linux.files import patiently
from volsim_models.linux.inodes import Filesystem, Health
from volsim_models.volume.plugin import Occasion, VolumePlugin, VolumeSpec

_ORIGIN = MountedByKubelet()


class _NetworkPlugin(VolumePlugin):
    @overridable("SetUpAt")
    def set_up(self, spec: VolumeSpec, pod: Pod, occasion: Occasion) -> Steps[None]:
        path = self.get_path(spec, pod.uid)
        try:
            if not (yield from patiently(self.mounter.is_not_mount_point, path)):
                return
        except SyscallError as error:
            if error.errno is not Errno.ENOENT:
                raise
        files.mkdir_all(self.process, path)
        options = [*spec.mount_options, *(["ro"] if spec.read_only else [])]
        yield from self._mount(spec, pod, path, options)

    def _mount(self, spec: VolumeSpec, pod: Pod, path: str, options: list[str]) -> Steps[None]:
        raise NotImplementedError


class NfsPlugin(_NetworkPlugin):
    """In-tree NFS. It has `mounter` and `files`."""

    name = "kubernetes.io/nfs"

    def construct_volume_spec(self, name: str, path: str) -> VolumeSpec:
        return VolumeSpec(name, NfsSource("", name))

    def _mount(self, spec: VolumeSpec, pod: Pod, path: str, options: list[str]) -> Steps[None]:
        source, storage = spec.source, self.host.storage
        assert isinstance(source, NfsSource)
        filesystem, root = storage.nfs_export(source, spec.name)

        def connect() -> Steps[Filesystem]:
            yield from storage.connect(source, spec.name, "nfs", options)
            return storage.nfs_export(source, spec.name)[0]

        try:
            export = f"{source.server}:{source.path}", root
            yield from self.mounter.mount(
                filesystem, path, sorted(options), _ORIGIN, export, connect
            )
        except Failure:
            with suppress(SyscallError):
                files.remove(self.process, path)
            raise

    @overridable("TearDownAt")
    def tear_down(self, spec: VolumeSpec, pod: Pod) -> Steps[None]:
        force_after = MINUTE if Change.NFS_UNMOUNT_FORCED in self.release else None
        yield from self.mounter.cleanup_mount_point(self.get_path(spec, pod.uid), True, force_after)


class GlusterfsPlugin(_NetworkPlugin):
    name = "kubernetes.io/glusterfs"

    def construct_volume_spec(self, name: str, path: str) -> VolumeSpec:
        return VolumeSpec(name, GlusterfsSource("", name))

    def _mount(self, spec: VolumeSpec, pod: Pod, path: str, options: list[str]) -> Steps[None]:
        source = spec.source
        assert isinstance(source, GlusterfsSource)
        try:
            key = pod.namespace, source.endpoints
            addresses = (yield from self.host.component.client.get(Endpoints, key)).addresses
        except ApiError:
            files.remove(self.process, path, missing_ok=True)
            raise
        log_file = f"{self.host.root}/plugins/{self.name}/{spec.name}/{pod.name}-glusterfs.log"
        options += ["auto_unmount", f"log-file={log_file}", "log-level=ERROR"]
        if len(addresses) > 1:
            options.append(f"backup-volfile-servers={':'.join(addresses)}")
        filesystem = self.host.storage.gluster_client(source, spec.name, addresses[0])

        def connect() -> Steps[Filesystem]:
            yield from self.host.storage.connect(source, spec.name, "glusterfs", options)
            return filesystem

        try:
            yield from self.mounter.mount(filesystem, path, sorted(options), _ORIGIN, None, connect)
        except Failure as error:
            with suppress(Failure):
                yield from self.mounter.cleanup_mount_point(path, extensive=False)
            raise Failure(
                f"mount failed: {error}, the following error information was pulled from the "
                f"glusterfs log to help diagnose this issue: could not open log file for pod "
                f"{pod.name}",
                *error.causes,
            ) from None
        if Change.MOUNTS_IN_OWN_SCOPE not in self.release:
            self.process.exited.listeners.append(partial(self._kill_daemon, filesystem))

    def _kill_daemon(self, filesystem: Filesystem) -> None:
        """It is in the cgroup of the kubelet's service, all of which systemd kills."""
        now = self.process.kernel.now()
        filesystem.set_health(Health.DEAD, now, DaemonInKubeletCgroup().at(now))
        self.process.kernel.mounts_changed.fire()

    def tear_down(self, spec: VolumeSpec, pod: Pod) -> Steps[None]:
        yield from self.mounter.cleanup_mount_point(self.get_path(spec, pod.uid), extensive=False)
