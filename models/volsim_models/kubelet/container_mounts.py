"""makeMounts: from a container's volumeMounts to paths on the host."""

import re

from attrs import evolve

from volsim_models.api.objects import Pod
from volsim_models.api.specs import (
    Container,
    EmptyDirSource,
    FilesSource,
    HostPathSource,
    VolumeMount,
)
from volsim_models.core import layout
from volsim_models.core.causes.base import Cause
from volsim_models.core.causes.kernel import NotADirectory
from volsim_models.core.causes.plugins import (
    HostPathIsFile,
    MissingUntypedHostPath,
    MissingVolumePath,
    SubPathEscapes,
    SubPathNeedsRoot,
    SubPathNotBound,
    SubPathNotMade,
    SubPathVariableUnset,
)
from volsim_models.core.causes.volume_manager import VolumeNotMounted
from volsim_models.core.errors import Failure
from volsim_models.core.protocol import Pause, Steps
from volsim_models.kubelet.runtime import ContainerDevice, ContainerMount
from volsim_models.kubelet.selinux import SELinux, level_of
from volsim_models.kubelet.volumemanager.base import Volumes
from volsim_models.kubelet.volumemanager.cache import PodVolume
from volsim_models.linux import files
from volsim_models.linux.errno import Errno, SyscallError
from volsim_models.linux.files import patiently
from volsim_models.volume.plugin import VolumeHost

_VARIABLE = re.compile(r"\$\$|\$\(([^)]*)\)")  # or $$, which stands for one $
_NETWORK_FILES = ("hosts", "hostname", "resolv.conf")


class ContainerMounts:
    def __init__(self, host: VolumeHost, volumes: Volumes) -> None:
        self._process, self._log, self._volumes = host.process, host.component.log, volumes
        self._root = host.root
        self._selinux = host.component.release.patched(SELinux)(host) if host.selinux else None

    def make_block_volumes(self, pod: Pod, container: Container) -> list[ContainerDevice]:
        """makeBlockVolumes. A device whose symlink is missing is left out."""
        made = []
        for device in container.devices:
            if not (use := self._volumes.get_mounted_volumes_for_pod(pod.uid).get(device.volume)):
                into = f'to pass into container "{container.name}"'
                text = f'cannot find volume "{device.volume}" {into}'
                raise Failure(text, VolumeNotMounted(device.volume))
            link = layout.device_link(pod.uid, use.spec.name, self._root)
            if files.exists(self._process, link, follow=False):
                made.append(ContainerDevice(use.spec.name, link, device.path))
        return made

    def with_volume_groups(self, pod: Pod, container: Container) -> Container:
        """GetExtraSupplementalGroupsForPod: adds the groups that its volumes' annotations give."""
        uses = self._volumes.get_mounted_volumes_for_pod(pod.uid).values()
        if not (extra := [use.spec.group for use in uses if use.spec.group is not None]):
            return container
        groups = *container.security.groups, *extra
        return evolve(container, security=container.security._replace(groups=groups))

    def label(self, pod: Pod, container: Container, mounts: list[ContainerMount]) -> Steps[str]:
        """Relabels the volumes for the container, and returns its SELinux level, if it has one."""
        if not self._selinux or not (level := level_of(pod, container)):
            return ""
        uses = self._volumes.get_mounted_volumes_for_pod(pod.uid).values()
        managed = {
            use.spec.name
            for use in uses
            if not (use.spec.read_only or isinstance(use.spec.source, HostPathSource))
        }
        for mount in (each for each in mounts if each.volume in managed):
            yield from self._selinux.relabel(pod, level, mount.volume, mount.source)
        return level

    def make_mounts(self, pod: Pod, container: Container) -> Steps[list[ContainerMount]]:
        """makeMounts."""
        mounted = self._volumes.get_mounted_volumes_for_pod(pod.uid)
        made = []
        for index, mount in enumerate(container.mounts):
            if not (use := mounted.get(mount.volume)):
                into = f'to mount into container "{container.name}"'
                text = f'cannot find volume "{mount.volume}" {into}'
                raise Failure(text, VolumeNotMounted(mount.volume))
            source = use.path
            if sub_path := mount.sub_path or _expand(mount.sub_path_expr, pod, container):
                top = layout.subpaths_directory(pod.uid, self._root)
                source = f"{top}/{use.spec.name}/{container.name}/{index}"
                yield from self._bind_subpath(use, container, mount, sub_path, source)
            read_only = (
                mount.read_only or use.spec.read_only or isinstance(use.spec.source, FilesSource)
            )
            made.append(
                ContainerMount(
                    use.spec.name,
                    source,
                    mount.path,
                    read_only,
                    mount.propagation,
                    use.spec.source,
                    use.path,
                )
            )
        return made + self._termination_log(pod, container) + self._network_files(pod, made)

    def _termination_log(self, pod: Pod, container: Container) -> list[ContainerMount]:
        """It is left out unless it lies in a volume, where it may propagate."""
        target = container.termination_log
        if not any(target.startswith(f"{each.path.rstrip('/')}/") for each in container.mounts):
            return []
        source = f"{layout.pod_directory(pod.uid, self._root)}/containers/{container.name}/log"
        files.mkdir_all(self._process, layout.parent(source))
        self._process.write(source, "")
        return [ContainerMount("", source, target, False, "")]

    def _network_files(self, pod: Pod, mounts: list[ContainerMount]) -> list[ContainerMount]:
        """The kubelet and the runtime bind three files into /etc.

        They are left out unless an emptyDir or a volume of files lies there, and lacks them.
        """
        by_target = {each.target.rstrip("/"): each for each in mounts}
        etc = by_target.get("/etc")
        if not (etc and isinstance(etc.volume_source, EmptyDirSource | FilesSource)):
            return []
        source = f"{layout.pod_directory(pod.uid, self._root)}/etc-hosts"
        self._process.write(source, "")
        present = files.entries(self._process, etc.source)
        targets = (f"/etc/{name}" for name in _NETWORK_FILES if name not in present)
        return [ContainerMount("", source, t, False, "") for t in targets if t not in by_target]

    def _bind_subpath(
        self, use: PodVolume, container: Container, mount: VolumeMount, sub_path: str, target: str
    ) -> Steps[None]:
        if sub_path.startswith("/"):
            text = f"error SubPath `{sub_path}` must not be an absolute path"
            raise Failure(text, SubPathEscapes(sub_path))
        if ".." in sub_path.split("/"):
            text = f"unable to provision SubPath `{sub_path}`: must not contain '..'"
            raise Failure(text, SubPathEscapes(sub_path))
        path = f"{use.path.rstrip('/')}/{sub_path.rstrip('/')}"
        where = f'for volumeMount "{mount.volume}" of container "{container.name}"'
        pairs = {"containerName": container.name, "volumeMountName": mount.volume}
        yield Pause("makeMounts")
        if (yield from self._is_missing(path)):
            yield from self._get_mode(use)
            try:
                yield from patiently(self._make_like_root, use.path, path)
            except SyscallError as error:
                text = f"failed to create subPath directory {where}"
                message = "Failed to create subPath directory for volumeMount of the container"
                error.causes = error.behind(SubPathNotMade(path, error.errno.value))
                self._log.error_s(f"{text}: {error}", message, error, **pairs)
                raise Failure(text, *error.causes) from None
        try:
            yield from self._volumes.subpather.prepare_safe_subpath(use.path, path, target)
        except Failure as error:
            text = f"failed to prepare subPath {where}"
            message = "Failed to prepare subPath for volumeMount of the container"
            self._log.error_s(f"{text}: {error}", message, error, **pairs)
            causes = error.causes
            if isinstance(use.spec.source, HostPathSource) and NotADirectory(use.path) in causes:
                causes = (HostPathIsFile(use.path),)
            raise Failure(text, SubPathNotBound(), *causes) from None

    def _make_like_root(self, root: str, path: str) -> None:
        """SafeMakeDir, which gives each folder that it makes the mode of the volume's root."""
        missing, folder = [], path
        try:
            while not files.exists(self._process, folder):
                missing.append(folder)
                folder = layout.parent(folder)
            files.mkdir_all(self._process, path)
        except SyscallError as error:
            if error.call == "mkdir":
                error.message = f"cannot create directory {error.path}: {error.errno.value}"
            raise
        model = self._process.resolve(root).inode
        for made in (self._process.resolve(folder).inode for folder in missing):
            if made.owner and model.owner:
                made.owner = made.owner._replace(mode=model.owner.mode)

    def _is_missing(self, path: str) -> Steps[bool]:
        try:
            return not (yield from patiently(files.exists, self._process, path))
        except SyscallError:
            permissions = "will not attempt to change its permissions"
            plain = f"Could not determine if subPath {path} exists; {permissions}"
            message = f"Could not determine if subPath exists, {permissions}"
            self._log.error_s(plain, message, None, path=path)
            return False

    def _get_mode(self, use: PodVolume) -> Steps[None]:
        """A new subPath takes the mode of the volume's root. That error reaches the user raw."""
        try:
            yield from patiently(self._process.stat, use.path)
        except SyscallError as error:
            if error.errno is Errno.ENOENT:
                why: Cause = MissingVolumePath(use.path)
                if isinstance(use.spec.source, HostPathSource):
                    why = MissingUntypedHostPath(use.path, use.spec.name)
                deletion = self._process.kernel.deletion_of(use.path)
                error.causes = SubPathNeedsRoot(), why.after(deletion)
            raise


def _expand(expression: str, pod: Pod, container: Container) -> str:
    """ExpandContainerVolumeMounts."""
    if not expression:
        return ""
    fields = {
        "metadata.name": pod.name,
        "metadata.namespace": pod.namespace,
        "metadata.uid": pod.uid,
        "spec.nodeName": pod.node,
    }
    values: dict[str, str] = {}
    for name, value in container.env:
        values[name] = _substitute(value, fields | values)
    names = {found[1] for found in _VARIABLE.finditer(expression) if found[0] != "$$"}
    if missing := sorted(name for name in names if not values.get(name)):
        cause = SubPathVariableUnset(missing[0])
        raise Failure(f"missing value for {', '.join(missing)}", cause)
    return _substitute(expression, values)


def _substitute(text: str, values: dict[str, str]) -> str:
    """expansion.Expand. A variable that has no value stays as it is written."""
    return _VARIABLE.sub(lambda m: "$" if m[0] == "$$" else values.get(m[1], m[0]), text)
