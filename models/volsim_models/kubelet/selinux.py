"""SELinux labels of volumes: the mount option `context`, and the runtime's relabelling."""

from zlib import crc32

from volsim_models.api.csi_driver import CsiDriver
from volsim_models.api.objects import Pod
from volsim_models.api.specs import Container, CsiSource, SELinuxOptions
from volsim_models.core.causes.permissions import ContainersDisagree, Relabelled, RelabelWalk
from volsim_models.core.errors import Failure
from volsim_models.core.extension import overridable
from volsim_models.core.goals import StartPod
from volsim_models.core.protocol import SECOND, Sleep, Steps
from volsim_models.core.releases import Change
from volsim_models.linux import refusals
from volsim_models.linux.errno import SyscallError, WouldBlock
from volsim_models.linux.permissions import Label
from volsim_models.volume.ownership import FILES_A_SECOND
from volsim_models.volume.plugin import VolumeHost, VolumeSpec

_UNCONFINED_TYPE = "spc_t"
_CATEGORIES = 1024


class SELinux:
    """The SELinux labels of volumes, on a node that enforces them."""

    def __init__(self, host: VolumeHost) -> None:
        self._host, self._release = host, host.component.release

    @overridable("VolumeSupportsSELinuxMount")
    def is_mounted_with_label(self, spec: VolumeSpec) -> bool:
        """Says whether the release mounts a volume with these access modes with a label."""
        if Change.SELINUX_MOUNT_SINGLE_POD not in self._release or not spec.claim or spec.is_block:
            return False
        return Change.SELINUX_MOUNT in self._release or spec.access_modes == ("ReadWriteOncePod",)

    @overridable("GetMountSELinuxLabel")
    def get_mount_label(self, pod: Pod, outer_name: str, spec: VolumeSpec) -> str:
        """Gives the label to mount the volume with. An empty one is a label like any other."""
        if not self.is_mounted_with_label(spec):
            return ""
        users = [
            each.security.selinux
            for each in pod.spec.all_containers
            if any(mount.volume == outer_name for mount in each.mounts)
        ]
        labels = sorted({_file_label(each) for each in users if each})
        if len(labels) > 1:
            text = f"multiple SELinux labels found: {','.join(labels)}"
            raise Failure(text, ContainersDisagree(spec.name))
        relabels = pod.spec.relabels and Change.SELINUX_CHANGE_POLICY in self._release
        return labels[0] if labels and self._driver_supports(spec) and not relabels else ""

    def relabel(self, pod: Pod, level: str, volume: str, path: str) -> Steps[None]:
        """Gives a container's level to all files at the path, if the filesystem keeps labels."""
        process, component = self._host.process, self._host.component
        try:
            mount, inode = process.resolve(path)
        except (SyscallError, WouldBlock):
            return
        filesystem = mount.filesystem
        is_local = filesystem.root is process.kernel.disk
        keeps_labels = filesystem.disk or is_local or filesystem.type == "ceph"
        if filesystem.context or mount.read_only or not keeps_labels:
            return
        if not inode.label or inode.label.level != level:
            refusals.check_space(filesystem, "lsetxattr", path)
        if count := self._host.storage.count_files(volume):
            walk = RelabelWalk(count, volume).at(component.actor.now)
            component.waits.block(StartPod(pod.uid), (walk,))
            yield Sleep(count * SECOND // FILES_A_SECOND)
            component.waits.clear(StartPod(pod.uid))
        for each in inode.walk():
            each.label = None
        inode.label = Label(level, Relabelled(level, pod.uid).at(component.actor.now))

    def _driver_supports(self, spec: VolumeSpec) -> bool:
        """SupportsSELinuxContextMount."""
        if not isinstance(spec.source, CsiSource):
            return False
        driver = self._host.component.client.server.find(CsiDriver, ("", spec.source.driver))
        return driver is not None and driver.selinux_mount


def level_of(pod: Pod, container: Container) -> str:
    """Gives the level of a container's processes, or nothing if they are unconfined.

    The runtime picks two categories for a pod that names no level.
    """
    options = container.security.selinux or SELinuxOptions()
    if container.security.privileged or options.type == _UNCONFINED_TYPE:
        return ""
    first, second = divmod(crc32(pod.uid.encode()) % _CATEGORIES**2, _CATEGORIES)
    return options.level or f"s0:c{min(first, second)},c{max(first, second)}"


def _file_label(options: SELinuxOptions) -> str:
    """SELinuxOptionsToFileLabel."""
    return f"{options.user or 'system_u'}:object_r:container_file_t:{options.level or 's0'}"
