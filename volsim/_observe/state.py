"""The state of the cluster: as a checkpoint shows it, and as a digest for telling change."""

from collections.abc import Hashable, Iterable
from typing import Any

from volsim._observe.pods import PodHistory
from volsim_models.api.objects import ApiObject, Node, PersistentVolume, Pod, VolumeAttachment
from volsim_models.core import layout
from volsim_models.core.protocol import SECOND
from volsim_models.kubelet.volumemanager.base import Volumes
from volsim_models.linux.inodes import Inode
from volsim_models.volume.cloud_disks import migrated
from volsim_models.world.cluster import Cluster
from volsim_models.world.host import Host


def seconds(time: int) -> float:
    return time / SECOND


def volume_names(cluster: Cluster, unique_names: Iterable[str]) -> list[str]:
    """The names that users know these volumes by."""
    stores = cluster.cloud.stores
    volumes = cluster.attach_detach.state.volumes if cluster.attach_detach else {}

    def name_of(unique_name: str) -> str:
        if known := stores.get(unique_name) or volumes.get(unique_name):
            return known.name
        for volume in cluster.api.all(PersistentVolume):
            if getattr(migrated(volume.source, cluster.release), "unique_name", "") == unique_name:
                return volume.name
        return unique_name.rpartition("/")[2]

    return sorted(map(name_of, unique_names))


def pod_states(pod_history: PodHistory) -> dict[str, dict[str, Any]]:
    return {
        name: {
            "status": life.status,
            "node": life.pod.node or None,
            "restarts": sum(each.restarts for each in life.pod.status.containers),
            "deleting": life.pod.deleting,
        }
        for name, life in pod_history.newest.items()
        if life.gone is None
    }


def checkpoint(cluster: Cluster, pod_history: PodHistory) -> dict[str, Any]:
    attachments = sorted((a.volume, a.node, a.attached) for a in cluster.api.all(VolumeAttachment))
    return {
        "t": seconds(cluster.actor.now),
        "pods": pod_states(pod_history),
        "nodes": {name: node_state(cluster, host) for name, host in cluster.hosts.items()},
        "attachments": [
            dict(zip(("volume", "node", "attached"), a, strict=True)) for a in attachments
        ],
    }


def node_state(cluster: Cluster, host: Host) -> dict[str, Any]:
    node = cluster.api.find(Node, ("", host.name)) or Node(name=host.name)
    points = (mount.point for mount in host.kernel.host.mounts)
    return {
        "mounts": sorted(
            each for each in points if each.startswith(f"{layout.KUBELET}/") and not _is_token(each)
        ),
        "volumesInUse": volume_names(cluster, node.volumes_in_use),
        "volumesAttached": volume_names(cluster, node.volumes_attached),
        "podDirectories": pod_directories(host),
    }


def pod_directories(host: Host) -> list[str]:
    """From the disk itself, since the node may be off."""
    folder: Inode | None = host.kernel.disk
    for name in layout.PODS.strip("/").split("/"):
        folder = folder.entries.get(name) if folder else None
    return sorted(folder.entries) if folder else []


def _is_token(path: str) -> bool:
    """Whether it is a service account's token volume, as dumps of running pods have."""
    return "~projected/kube-api-access-" in path or "~secret/default-token-" in path


def digest(cluster: Cluster) -> Hashable:
    """What runs, mounts, files, attachments, caches and API objects, without versions or times."""
    attachments = cluster.attach_detach.state.volumes.values() if cluster.attach_detach else ()
    return (
        tuple(map(_host_digest, cluster.hosts.values())),
        (not cluster.manager, not cluster.attacher),
        tuple((store.medium.answering, *store.attached) for store in cluster.cloud.stores.values()),
        tuple(
            (v.name, node, each.machine.state)
            for v in attachments
            for node, each in v.actual.items()
        ),
        tuple(map(_object_digest, cluster.api.everything())),
        tuple(injection.times for injection in cluster.journal.injections),
        cluster.journal.delays_over,  # a slow call that ends lets go of its lock
    )


def _host_digest(host: Host) -> Hashable:
    return (
        tuple(sorted(host.kernel.host.points.items())),
        frozenset(inode.path() for inode in host.kernel.disk.walk()),
        tuple((uid, *entry.running) for uid, entry in host.runtime.pods.items()),
        tuple((mount.references, mount.filesystem.health) for mount in host.kernel.host.mounts),
        (
            len(host.kernel.processes),
            host.link.up,
            *(not e.server for e in host.endpoints.values()),
        ),
        host.kubelet and _caches_digest(host.kubelet.volumes),
    )


def _caches_digest(volumes: Volumes) -> Hashable:
    return (
        tuple(
            (name, each.reported_in_use, *each.pods)
            for name, each in volumes.desired.volumes.items()
        ),
        tuple(
            (name, each.device.state, *((uid, pod.machine.state) for uid, pod in each.pods.items()))
            for name, each in volumes.actual.volumes.items()
        ),
    )


def _object_digest(item: ApiObject) -> Hashable:
    if isinstance(item, Pod):  # a crash loop is one state
        return item.uid, item.node, item.deleting, item.status.phase, item.status.ready
    if isinstance(item, Node):
        return item.uid, item.ready, item.taints, item.volumes_in_use, item.volumes_attached
    if isinstance(item, VolumeAttachment):
        return item.uid, item.deleting, item.attached
    return item.uid, item.version
