"""fsGroup: a walk over every file of a volume, inside its SetUp."""

from volsim_models.api.objects import Pod
from volsim_models.core.causes.plugins import OwnershipWalk
from volsim_models.core.goals import StorageAnswers
from volsim_models.core.protocol import MINUTE, SECOND, Sleep, Steps
from volsim_models.core.releases import Change
from volsim_models.linux.files import patiently
from volsim_models.volume.plugin import VolumeHost, VolumeSpec

FILES_A_SECOND = 2_500  # an estimate for a cloud disk
WARNING_AFTER, PROGRESS_PERIOD = 30 * SECOND, MINUTE


def set_volume_ownership(host: VolumeHost, spec: VolumeSpec, pod: Pod, path: str) -> Steps[None]:
    """SetVolumeOwnership. The root comes last, so a walk that is cut short starts over."""
    group, storage, component = pod.spec.fs_group, host.storage, host.component
    if group is None or spec.read_only:
        return
    yield from patiently(host.process.stat, path)
    skips = pod.spec.skips_matching_root and Change.FS_GROUP_POLICY in component.release
    if skips and storage.group_of(spec.name) == group:
        return
    count = storage.count_files(spec.name)
    duration = count * SECOND // FILES_A_SECOND
    causes = (OwnershipWalk(count, spec.name).at(component.actor.now),)
    reports = Change.OWNERSHIP_PROGRESS in component.release
    component.actor.after(duration, lambda: None)  # so that no run ends during a long walk
    component.waits.block(StorageAnswers(spec.name), causes)
    elapsed = 0
    for moment in range(WARNING_AFTER, duration, PROGRESS_PERIOD):
        yield Sleep(moment - elapsed)
        if not elapsed:
            component.log.warning(
                f"Setting volume ownership for {path} and fsGroup set. If the volume has a lot of "
                "files then setting volume ownership could be slow, see "
                "https://github.com/kubernetes/kubernetes/issues/69699",
                causes,
            )
        elif reports:
            done = moment * FILES_A_SECOND // SECOND
            text = f"Setting volume ownership for {path}, processed {done} files"
            component.log.warning_event(pod, "VolumePermissionChangeInProgress", text, causes)
        elapsed = moment
    yield Sleep(duration - elapsed)
    storage.set_group(spec.name, group)
    component.waits.clear(StorageAnswers(spec.name))
