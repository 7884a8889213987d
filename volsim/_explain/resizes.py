"""What a resize waits for: the resizer, or the kubelets of the pods that use the claim."""

from collections.abc import Sequence

from volsim_models.api.expansion import FILESYSTEM_PENDING, NODE_ERROR
from volsim_models.api.migration import migrated
from volsim_models.api.objects import Claim, Key, PersistentVolume, Pod
from volsim_models.api.specs import ClaimSource, CsiSource, DriverSpec
from volsim_models.core.causes.base import Causes
from volsim_models.core.causes.resizes import (
    AwaitsNodeExpansion,
    NothingExpands,
    OnlyReadOnlyUsers,
    ResizerDown,
)
from volsim_models.core.goals import ExpandFilesystem, ResizeClaim
from volsim_models.core.topics import Topic
from volsim_models.csi.sidecars.resizer import users_of
from volsim_models.world.cluster import Cluster


def driver_of(cluster: Cluster, volume: PersistentVolume) -> DriverSpec | None:
    source = migrated(volume.source, cluster.release)
    return cluster.cloud.drivers[source.driver] if isinstance(source, CsiSource) else None


def running_users(cluster: Cluster, claim: Claim) -> list[Pod]:
    return [pod for pod in users_of(list(cluster.api.all(Pod)), claim) if pod.status.running]


def awaits_node(claim: Claim, volume: PersistentVolume) -> bool:
    """Says whether the resizer has done its part for the size that is being tried."""
    is_handed_over = FILESYSTEM_PENDING in claim.conditions or NODE_ERROR in claim.conditions
    return is_handed_over and volume.capacity >= (claim.allocated or claim.request)


def why_not_resized(cluster: Cluster, key: Key) -> Sequence[Causes]:
    claim = cluster.api.get(Claim, key)
    volume = cluster.api.get(PersistentVolume, ("", claim.volume))
    if not (driver := driver_of(cluster, volume)) or driver.expansion == "none":
        return [(NothingExpands(volume.name),)]
    if awaits_node(claim, volume):
        users = running_users(cluster, claim)
        if writers := [pod for pod in users if _writes(pod, claim)]:
            return [(AwaitsNodeExpansion(pod.uid, volume.name),) for pod in writers]
        return [(OnlyReadOnlyUsers(pod.uid),) for pod in users]
    if not (resizer := cluster.resizer.component):
        return [(ResizerDown().at(cluster.resizer.stopped_at),)]
    return resizer.waits.obstacles(ResizeClaim(*key))


def why_not_expanded(cluster: Cluster, goal: ExpandFilesystem, node: str) -> list[Causes]:
    """Gives the last failure, which an attempt that had to wait for the resizer does not hide."""
    kubelet = cluster.hosts[node].kubelet
    failure = kubelet.component.waits.last_failure(goal) if kubelet else ()
    failure = cluster.notes.read(Topic.EXPANSION_FAILED, node, goal.volume) or failure
    return [failure] if failure else []


def _writes(pod: Pod, claim: Claim) -> bool:
    sources = (each for each in pod.spec.volumes.values() if isinstance(each, ClaimSource))
    return any(each.claim == claim.name and not each.read_only for each in sources)
