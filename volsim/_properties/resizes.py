"""Whether each resize has ended, once nothing more can change."""

from collections.abc import Iterator

from volsim._explain.chains import findings_for
from volsim._explain.findings import Finding, Rule
from volsim._explain.resizes import awaits_node, driver_of, running_users
from volsim_models.api.expansion import quantity
from volsim_models.api.objects import Claim, PersistentVolume
from volsim_models.api.specs import CloudDiskSource, LocalSource
from volsim_models.core.causes.base import Cause
from volsim_models.core.causes.resizes import ExpansionRepeats, FilesystemNotGrown, ResizeNeverEnds
from volsim_models.core.causes.symptoms import NotModelled
from volsim_models.core.goals import ExpandFilesystem
from volsim_models.world.cluster import Cluster


def unfinished_resizes(cluster: Cluster) -> Iterator[Finding]:
    """Yields a finding for each claim that never gets its size.

    A filesystem that waits for its next pod, while none is running, gives no finding.
    """
    for claim in cluster.api.all(Claim):
        volume = cluster.api.find(PersistentVolume, ("", claim.volume))
        if not volume or claim.phase != "Bound" or claim.deleting or not claim.capacity:
            continue
        subject = f"{claim.kind}/{claim.name}"
        is_asked = claim.resize_asked_at is not None or volume.capacity > claim.capacity
        if is_asked and _is_expanded_in_tree(cluster, volume):
            causes = (NotModelled(f"the resizing of {subject} by an in-tree plugin"),)
            yield Finding("undecided", Rule.INPUT_IS_MODELLED.value, "input", 0, causes)
        elif cluster.resizer.is_needed and (symptom := _symptom(cluster, claim, volume)):
            since = claim.resize_asked_at or cluster.api.history.created_at(claim.uid)
            yield from findings_for(cluster, "stuck", Rule.RESIZES_END, subject, since, symptom)


def _is_expanded_in_tree(cluster: Cluster, volume: PersistentVolume) -> bool:
    in_tree = isinstance(volume.source, CloudDiskSource | LocalSource)
    return in_tree and not driver_of(cluster, volume)


def _symptom(cluster: Cluster, claim: Claim, volume: PersistentVolume) -> Cause | None:
    users, size = running_users(cluster, claim), quantity(claim.capacity)
    if claim.request > claim.capacity:
        if claim.resize_asked_at is None or (awaits_node(claim, volume) and not users):
            return None
        return ResizeNeverEnds(*claim.key, quantity(claim.request), size)
    for pod in users:
        kubelet = cluster.hosts[pod.node].kubelet
        if kubelet and kubelet.component.waits.last_failure(ExpandFilesystem(pod.uid, volume.name)):
            return ExpansionRepeats(pod.uid, volume.name)
    store = cluster.store_of(volume.source, volume.name) if users else None
    if store and store.filesystem_size < store.size <= claim.capacity:
        return FilesystemNotGrown(claim.name, size, store.name)
    return None
