"""fsGroup: a walk over every file of a volume, inside its SetUp."""

from volsim_models.api.objects import Pod
from volsim_models.core import layout
from volsim_models.core.causes.base import Causes
from volsim_models.core.causes.plugins import OwnershipWalk
from volsim_models.core.goals import StorageAnswers
from volsim_models.core.protocol import MINUTE, SECOND, Steps, Until
from volsim_models.core.releases import Change
from volsim_models.linux.files import patiently
from volsim_models.linux.inodes import DIRECTORY, Health, Inode
from volsim_models.volume.kubelet_files import fail_by_fault
from volsim_models.volume.plugin import VolumeHost, VolumeSpec

FILES_A_SECOND = 2_500  # an estimate for a cloud disk
WARNING_AFTER, PROGRESS_PERIOD = 30 * SECOND, MINUTE
_ADVICE = (
    "https://kubernetes.io/docs/tasks/configure-pod-container/security-context/"
    "#configure-volume-permission-and-ownership-change-policy-for-pods"
)


def set_volume_ownership(host: VolumeHost, spec: VolumeSpec, pod: Pod, path: str) -> Steps[None]:
    """SetVolumeOwnership. The root comes last, so a walk that is cut short starts over."""
    group, storage, component = pod.spec.fs_group, host.storage, host.component
    if group is None or spec.read_only:
        return
    root = (yield from patiently(host.process.stat, path, follow=False)).inode
    if pod.spec.skips_matching_root and Change.FS_GROUP_POLICY in component.release:
        owner = root.owner  # requiresPermissionChange looks at its mode too
        if owner and owner == owner.given_to(group, is_directory=True):
            return
        if not owner and storage.group_of(spec.name) == group:
            return
    count = storage.count_files(spec.name)
    duration = count * SECOND // FILES_A_SECOND
    causes = (OwnershipWalk(count, spec.name).at(component.actor.now),)
    keep_alive = component.actor.after(duration, lambda: None)  # no run ends during a long walk
    component.waits.block(StorageAnswers(spec.name), causes)
    began, warn_at = component.actor.now, component.actor.now + WARNING_AFTER
    filesystem = host.process.resolve(path).mount.filesystem
    try:
        while (left := began + duration - component.actor.now) > 0:
            yield Until(filesystem.changed, min(left, warn_at - component.actor.now))
            if filesystem.health is not Health.OK:
                yield from patiently(host.process.stat, path)
            if warn_at <= component.actor.now < began + duration:
                _report_progress(host, pod, path, warn_at - began, causes)
                warn_at = component.actor.now + PROGRESS_PERIOD
            warn_at = max(warn_at, component.actor.now)
    finally:
        keep_alive.cancel()
        component.waits.clear(StorageAnswers(spec.name))
    fail_by_fault(component.actor, "lchown", path)
    storage.set_group(spec.name, group)
    give_to_group(root, group)


def give_to_group(root: Inode, group: int) -> None:
    """Opens a folder and all in it to the group, as far as their modes are known."""
    if root.owner:
        for inode in root.walk():
            inode.owner = inode.owner and inode.owner.given_to(group, inode.kind is DIRECTORY)


def _report_progress(host: VolumeHost, pod: Pod, path: str, elapsed: int, causes: Causes) -> None:
    log, is_first = host.component.log, elapsed == WARNING_AFTER
    if is_first:
        log.warning(
            f"Setting volume ownership for {path} and fsGroup set. If the volume has a lot of "
            "files then setting volume ownership could be slow, see "
            "https://github.com/kubernetes/kubernetes/issues/69699",
            causes,
        )
    if Change.OWNERSHIP_PROGRESS in host.component.release:
        text = f"Setting volume ownership for {layout.below_pods(path)}"
        if is_first:
            text += f" is taking longer than expected, consider using OnRootMismatch - {_ADVICE}"
        else:
            text += f", processed {elapsed * FILES_A_SECOND // SECOND} files."
        log.warning_event(pod, "VolumePermissionChangeInProgress", text, causes)
