"""Turns a finding into `undecided` where something that is not modelled may well prevent it."""

from itertools import takewhile

from volsim._explain.findings import Finding, Rule
from volsim_models.api.objects import PersistentVolume, Pod
from volsim_models.api.specs import FilesSource
from volsim_models.core.causes.base import Cause, Thing
from volsim_models.core.causes.kernel import HungStorage, KindMismatch, ReadOnlyMount
from volsim_models.core.causes.permissions import ModeRefuses
from volsim_models.core.causes.pods import ContainerStartFails
from volsim_models.core.causes.servers import ServerDown
from volsim_models.core.causes.symptoms import NotModelled
from volsim_models.world.cluster import Cluster

_RECOVERY_OPTIONS = ("hard", "soft", "softerr")  # of which the last one given holds


def unless_in_doubt(finding: Finding, cluster: Cluster) -> Finding:
    """Returns the finding, or an undecided one if something that is not modelled could avert it.

    That one says what is not modelled, and what the finding would be without it.
    """
    *_, root = finding.root().with_origins()
    what = _init_container(finding, root, cluster) or _soft_mount(finding, root, cluster)
    if not what:
        return finding
    otherwise = f"{what}, {finding.sentences()[0]}: {root.text}"
    return Finding("undecided", Rule.INPUT_IS_MODELLED.value, "input", 0, (NotModelled(otherwise),))


def _init_container(finding: Finding, root: Cause, cluster: Cluster) -> str:
    """Names an earlier init container whose command may change the owner or the entry at fault."""
    pod = cluster.api.by_uid.get(finding.pod())
    if not (isinstance(pod, Pod) and isinstance(root, ModeRefuses | KindMismatch | ReadOnlyMount)):
        return ""
    path = root.name_of(Thing.PATH) or root.name_of(Thing.MOUNT)
    failing = {each.container for each in finding.causes if isinstance(each, ContainerStartFails)}
    named = [each for each in pod.spec.all_containers if each.name in failing]
    volumes = {
        mount.volume
        for container in named or pod.spec.containers
        for mount in container.mounts
        if f"{path}/".startswith(f"{mount.path.rstrip('/')}/")
        and not isinstance(pod.spec.volumes[mount.volume], FilesSource)
    }
    for container in takewhile(lambda each: each.name not in failing, pod.spec.init_containers):
        has_the_right = not (isinstance(root, ModeRefuses) and container.security.user)
        has_a_task = container.command or container.has_args
        if not (has_a_task and has_the_right):
            continue
        for mount in container.mounts:
            if mount.volume in volumes and not mount.read_only:
                what = f'what init container "{container.name}" does to the volume "{mount.volume}"'
                return f"{what}. If it changes nothing"
    return ""


def _soft_mount(finding: Finding, root: Cause, cluster: Cluster) -> str:
    """Names a volume on which a call would give up, where the model has it hang."""
    if finding.property == Rule.PODS_START or not isinstance(root, HungStorage | ServerDown):
        return ""
    volume = cluster.api.find(PersistentVolume, ("", root.volume))
    options = ",".join(volume.mount_options).split(",") if volume else []
    is_soft = next((e for e in reversed(options) if e in _RECOVERY_OPTIONS), "hard") != "hard"
    return f"the soft mount of {root.volume}. With a hard one" if is_soft else ""
