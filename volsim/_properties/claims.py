"""Whether claims bind, deletions finish and disks are deleted, once nothing more can change."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from volsim._explain.chains import findings_for
from volsim._explain.findings import Finding, Rule
from volsim._properties.resizes import unfinished_resizes
from volsim_models.api.binding import class_of, waits_for_consumer
from volsim_models.api.migration import migrated
from volsim_models.api.objects import ApiObject, Claim, Key, PersistentVolume, Pod
from volsim_models.api.specs import CsiSource
from volsim_models.core.causes.base import Cause
from volsim_models.core.causes.claims import (
    ClaimStaysPending,
    ClaimStuckTerminating,
    DiskLeaks,
    VolumeNotReclaimed,
    VolumeStuckTerminating,
)
from volsim_models.core.causes.symptoms import NotModelled
from volsim_models.world.cluster import Cluster


class ClaimsAndDisks:
    def __init__(self, cluster: Cluster) -> None:
        self._cluster, self._api = cluster, cluster.api

    def findings(self, besides: Sequence[Finding]) -> list[Finding]:
        """Leaves out each finding whose root cause an earlier one has already given."""
        roots, found = {each.root() for each in besides}, []
        resizes = unfinished_resizes(self._cluster)
        for finding in (*self._of_claims(), *resizes, *self._of_volumes(), *self._of_disks()):
            if finding.root() not in roots or finding.property == Rule.NO_DISK_OUTLIVES_VOLUME:
                roots.add(finding.root())
                found.append(finding)
        return found

    def _of_claims(self) -> Iterator[Finding]:
        for claim in self._api.all(Claim):
            if (claim.phase == "Bound" and not claim.deleting) or claim.key in self._in_use:
                continue
            if claim.deleting:
                symptom = ClaimStuckTerminating(*claim.key)
                yield from self._stuck(Rule.DELETIONS_FINISH, claim, symptom)
            elif claim.phase == "Pending" and self._should_bind(claim):
                yield from self._stuck(Rule.CLAIMS_BIND, claim, ClaimStaysPending(*claim.key))

    def _should_bind(self, claim: Claim) -> bool:
        """Says whether its class is to make its volume now."""
        storage_class = class_of(self._api, claim)
        if claim.volume or not (storage_class and storage_class.provisioner):
            return False
        return bool(claim.selected_node) or not waits_for_consumer(self._api, claim)

    @cached_property
    def _in_use(self) -> set[Key]:
        """The claims that a pod still needs. It is right that they stay, and if one is not bound,
        the pod has the finding.
        """
        pods = (pod for pod in self._api.all(Pod) if not (pod.deleting or pod.status.finished))
        return {(pod.namespace, name) for pod in pods for name in pod.spec.claims}

    def _of_volumes(self) -> Iterator[Finding]:
        for volume in self._api.all(PersistentVolume):
            is_released = volume.phase in ("Released", "Failed") or (
                volume.claim_uid and volume.claim_uid not in self._api.by_uid
            )
            if volume.deleting:
                if volume.phase == "Bound" and not is_released and volume.claim in self._in_use:
                    continue
                symptom: Cause = VolumeStuckTerminating(volume.name)
                yield from self._stuck(Rule.DELETIONS_FINISH, volume, symptom)
            elif is_released and volume.reclaim_policy == "Delete":
                since = self._api.history.deleted_at(volume.claim_uid) or 0
                subject, symptom = f"{volume.kind}/{volume.name}", VolumeNotReclaimed(volume.name)
                rule = Rule.VOLUMES_ARE_RECLAIMED
                yield from findings_for(self._cluster, "leak", rule, subject, since, symptom)
            elif is_released and volume.reclaim_policy == "Recycle":
                causes = (NotModelled(f"the recycling of {volume.kind}/{volume.name}"),)
                yield Finding("undecided", Rule.INPUT_IS_MODELLED.value, "input", 0, causes)

    def _of_disks(self) -> Iterator[Finding]:
        """A disk is not left behind while a Pending claim may yet get it."""
        cluster = self._cluster
        sources = (migrated(e.source, cluster.release) for e in self._api.all(PersistentVolume))
        named = {source.unique_name for source in sources if isinstance(source, CsiSource)}
        for unique_name, disk in cluster.cloud.inventory.disks.items():
            if not disk.exists or disk.is_kept or unique_name in named:
                continue
            claim = self._api.by_uid.get(cluster.new_volumes.claims.get(disk.name, ""))
            if not (isinstance(claim, Claim) and claim.phase == "Pending"):
                removal = self._api.history.removal_of(PersistentVolume, ("", disk.name))
                since = max(disk.made_at, (removal and removal.time) or 0)
                rule, subject = Rule.NO_DISK_OUTLIVES_VOLUME, f"disk/{disk.name}"
                yield from findings_for(cluster, "leak", rule, subject, since, DiskLeaks(disk.name))

    def _stuck(self, rule: Rule, item: ApiObject, symptom: Cause) -> list[Finding]:
        since = self._api.history.deleted_at(item.uid) or self._api.history.created_at(item.uid)
        return findings_for(
            self._cluster, "stuck", rule, f"{item.kind}/{item.name}", since, symptom
        )
