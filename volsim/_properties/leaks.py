"""What outlives its last user. Nothing does on a node that stays off."""

from collections.abc import Iterator
from functools import cached_property

from attrs import evolve

from volsim._explain.chains import findings_for
from volsim._explain.findings import Finding, Rule
from volsim._observe.pods import PodHistory
from volsim._observe.state import pod_directories, volume_names
from volsim_models.api.objects import Claim, Node, PersistentVolume, Pod, VolumeAttachment
from volsim_models.api.specs import ClaimSource, name_for
from volsim_models.core import layout
from volsim_models.core.causes.base import Cause
from volsim_models.core.causes.origins import BoundByRuntime
from volsim_models.core.causes.symptoms import (
    AttachmentLeaks,
    DirectoryLeaks,
    InUseMarkLeaks,
    MountLeaks,
)
from volsim_models.core.releases import Change
from volsim_models.linux.mounts import Mount
from volsim_models.world.cluster import Cluster
from volsim_models.world.host import Host


class Leaks:
    def __init__(self, cluster: Cluster, pod_history: PodHistory) -> None:
        self._cluster, self._pod_history = cluster, pod_history

    def findings(self) -> list[Finding]:
        return _merged(
            self._leaks(
                [life.pod for life in self._pod_history.lives.values() if life.gone is None]
            )
        )

    def _leaks(self, pods: list[Pod]) -> Iterator[Finding]:
        api = self._cluster.api
        keeps = Change.VOLUME_MANAGER not in self._cluster.release  # a finished pod's volumes
        users = [pod for pod in pods if keeps or pod.deleting or not pod.status.finished]
        used = {(pod.node, volume) for pod in users for volume in self._volumes_of(pod)}
        using, existing = {pod.uid for pod in users}, {pod.uid for pod in pods}
        hosts = {name: host for name, host in self._cluster.hosts.items() if host.kernel.running}
        for node, host in hosts.items():
            for mount in host.kernel.host.table():
                if self._is_leaked(mount, using, used, node):
                    symptom = MountLeaks(node, mount.point)
                    yield from self._leak(symptom, f"mount{mount.point}", mount.origin.time or 0)
            yield from self._leaked_directories(host, existing)
            status = api.find(Node, ("", node))
            for volume in volume_names(self._cluster, status.volumes_in_use if status else ()):
                if (node, volume) not in used:
                    yield from self._leak(InUseMarkLeaks(node, volume), f"volume/{volume}")
        stores = self._cluster.cloud.stores.values()
        attached = [(node, store.name) for store in stores for node in store.attached]
        attached += [(each.node, each.volume) for each in api.all(VolumeAttachment)]
        for node, volume in dict.fromkeys(attached):
            if node in hosts and (node, volume) not in used:
                yield from self._leak(AttachmentLeaks(node, volume), f"attachment/{volume}")

    def _volumes_of(self, pod: Pod) -> Iterator[str]:
        """Yields the store names of the pod's volumes.

        One that no container mounts counts, since it is attached all the same.
        """
        api, store_of = self._cluster.api, self._cluster.store_of
        for name, source in pod.spec.all_volumes.items():
            if not isinstance(source, ClaimSource):
                store = store_of(source, name_for(source, name))
                yield store.name if store else name
            elif claim := api.find(Claim, (pod.namespace, source.claim)):
                volume = api.find(PersistentVolume, ("", claim.volume))
                store = store_of(volume.source, volume.name) if volume else None
                yield store.name if store else claim.volume
            else:  # its finalizer was taken off
                key = pod.namespace, source.claim
                yield from (each.name for each in api.all(PersistentVolume) if each.claim == key)

    @staticmethod
    def _is_leaked(mount: Mount, uids: set[str], used: set[tuple[str, str]], node: str) -> bool:
        if uid := layout.pod_of(mount.point):
            return uid not in uids
        if isinstance(mount.origin, BoundByRuntime):
            return mount.origin.uid not in uids
        return mount.origin.serves_node and (node, mount.filesystem.volume) not in used

    def _leaked_directories(self, host: Host, uids: set[str]) -> Iterator[Finding]:
        for uid in pod_directories(host):
            if uid not in uids:
                symptom = DirectoryLeaks(
                    host.name, uid, layout.pod_directory(uid, host.kubelet_root)
                )
                yield from self._leak(symptom, f"pod/{uid}")

    def _leak(self, symptom: Cause, subject: str, made_at: int = 0) -> list[Finding]:
        since = max(self._last_pod_gone, made_at)
        return findings_for(self._cluster, "leak", Rule.NOTHING_LEAKS, subject, since, symptom)

    @cached_property
    def _last_pod_gone(self) -> int:
        return max((life.gone or 0 for life in self._pod_history.lives.values()), default=0)


def _merged(leaks: Iterator[Finding]) -> list[Finding]:
    """Things that leak for one root cause make one finding, which names the first."""
    groups: dict[Cause, list[Finding]] = {}
    for leak in leaks:
        groups.setdefault(leak.root(), []).append(leak)
    return [
        evolve(first, also_leaked=tuple(each.causes[0] for each in others))
        for first, *others in groups.values()
    ]
