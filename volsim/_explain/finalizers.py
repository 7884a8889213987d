"""What each finalizer of a deleted claim or volume waits for."""

from collections.abc import Iterator

from volsim._explain.outages import attacher_down, manager_down, provisioner_down
from volsim_models.api.finalizers import (
    CLAIM_PROTECTION,
    CLONING_PROTECTION,
    OF_AN_ATTACHER,
    RECLAIM_PROTECTION,
    VOLUME_PROTECTION,
)
from volsim_models.api.objects import Claim, Key, PersistentVolume, Pod
from volsim_models.controllers.persistentvolume.claims import protects
from volsim_models.core.causes.base import Cause, Causes
from volsim_models.core.causes.claims import (
    AwaitsReclaim,
    ClaimInUse,
    ClaimOfFinishedPod,
    ClaimOfTerminatingPod,
    CloneUnfinished,
    UnknownFinalizer,
    VolumeOfTerminatingClaim,
    VolumeStillAttached,
    VolumeStillBound,
)
from volsim_models.csi.sidecars.provisioner import pending_copies
from volsim_models.world.cluster import Cluster


def why_claim_stays(cluster: Cluster, key: Key) -> list[Causes]:
    if not (claim := cluster.api.find(Claim, key)):
        return []
    return [(cause,) for each in claim.finalizers for cause in _of_claim(cluster, claim, each)]


def why_volume_stays(cluster: Cluster, name: str) -> list[Causes]:
    """While it is Bound, the other finalizers have yet to come into play."""
    if not (volume := cluster.api.find(PersistentVolume, ("", name))):
        return []
    claim = cluster.api.by_uid.get(volume.claim_uid)
    if claim and volume.phase == "Bound":
        if claim.deleting:
            return [(VolumeOfTerminatingClaim(*claim.key),)]
        return [(VolumeStillBound(*claim.key).at(cluster.api.history.deleted_at(volume.uid)),)]
    return [(cause,) for each in volume.finalizers for cause in _of_volume(cluster, name, each)]


def _of_claim(cluster: Cluster, claim: Claim, finalizer: str) -> Iterator[Cause]:
    if finalizer == CLAIM_PROTECTION:
        users = [pod for pod in cluster.api.all(Pod) if protects(pod, claim)]
        yield from (_in_use_by(pod, cluster.api.history.deleted_at(claim.uid)) for pod in users)
        if not users and not cluster.manager:
            yield manager_down(cluster)
    elif finalizer != CLONING_PROTECTION:
        yield UnknownFinalizer(finalizer)
    elif not cluster.provisioner:
        yield provisioner_down(cluster)
    else:
        yield from (CloneUnfinished(*each.key) for each in pending_copies(cluster.api, claim))


def _in_use_by(pod: Pod, deleted_at: int | None) -> Cause:
    if pod.deleting:
        return ClaimOfTerminatingPod(pod.uid)
    return (ClaimOfFinishedPod if pod.status.finished else ClaimInUse)(pod.uid).at(deleted_at)


def _of_volume(cluster: Cluster, name: str, finalizer: str) -> Iterator[Cause]:
    if finalizer == VOLUME_PROTECTION:
        if not cluster.manager:
            yield manager_down(cluster)
    elif finalizer == RECLAIM_PROTECTION:
        yield AwaitsReclaim(name)
    elif not finalizer.startswith(OF_AN_ATTACHER):
        yield UnknownFinalizer(finalizer)
    elif not cluster.attacher:
        yield attacher_down(cluster)
    else:
        yield from (VolumeStillAttached(e.node, name) for e in cluster.api.attachments_of(name))
