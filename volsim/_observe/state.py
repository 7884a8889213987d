"""The state of the cluster, as a checkpoint shows it."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from volsim._observe.pods import PodHistory
from volsim_models.api.migration import migrated
from volsim_models.api.objects import ApiObject, Claim, Node, PersistentVolume, VolumeAttachment
from volsim_models.core.protocol import SECOND
from volsim_models.linux.inodes import Inode
from volsim_models.world.cluster import Cluster
from volsim_models.world.host import Host


def seconds(time: int) -> float:
    return time / SECOND


def volume_names(cluster: Cluster, unique_names: Iterable[str]) -> list[str]:
    """Returns the names that users know these volumes by."""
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
        pod_history.key_of(life.pod): {
            "status": life.status,
            "node": life.pod.node or None,
            "restarts": sum(each.restarts for each in life.pod.status.containers),
            "deleting": life.pod.deleting,
        }
        for life in pod_history.lives.values()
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
        "claims": _claim_states(cluster),
        "volumes": {each.name: _volume_state(each) for each in cluster.api.all(PersistentVolume)},
        "disks": cluster.cloud.inventory.names(),
    }


def _claim_states(cluster: Cluster) -> dict[str, dict[str, Any]]:
    """A name that is in several namespaces is given with each."""
    api, states = cluster.api, {}
    holders = Counter(claim.name for claim in api.all(Claim))
    for claim in api.all(Claim):
        volume = api.find(PersistentVolume, ("", claim.volume)) if claim.phase == "Bound" else None
        states[claim.name if holders[claim.name] == 1 else "/".join(claim.key)] = {
            "phase": claim.phase,
            "volume": claim.volume or None,
            "capacity": round(claim.capacity) if volume and claim.capacity else _capacity(volume),
            "conditions": list(claim.conditions),
            "resizeStatus": str(claim.resize_status) or None,
            **_deletion_state(claim),
        }
    return states


def _volume_state(volume: PersistentVolume) -> dict[str, Any]:
    return {"phase": volume.phase, "capacity": _capacity(volume), **_deletion_state(volume)}


def _capacity(volume: PersistentVolume | None) -> int | None:
    """Returns its size in bytes, unless the input gives none."""
    return round(volume.capacity) if volume and volume.capacity else None


def _deletion_state(item: ApiObject) -> dict[str, Any]:
    return {"deleting": item.deleting, "finalizers": sorted(item.finalizers)}


def node_state(cluster: Cluster, host: Host) -> dict[str, Any]:
    node = cluster.api.find(Node, ("", host.name)) or Node(name=host.name)
    points, root = (mount.point for mount in host.kernel.host.mounts), f"{host.kubelet_root}/"
    return {
        "mounts": sorted(each for each in points if each.startswith(root) and not _is_token(each)),
        "volumesInUse": volume_names(cluster, node.volumes_in_use),
        "volumesAttached": volume_names(cluster, node.volumes_attached),
        "podDirectories": pod_directories(host),
    }


def pod_directories(host: Host) -> list[str]:
    folder = folder_at(host, f"{host.kubelet_root}/pods")
    return sorted(folder.entries) if folder else []


def folder_at(host: Host, path: str) -> Inode | None:
    """Looks on the disk itself, since the node may be off."""
    folder: Inode | None = host.kernel.disk
    for name in path.strip("/").split("/"):
        folder = folder.entries.get(name) if folder else None
    return folder


def _is_token(path: str) -> bool:
    """Says whether the path is a service account's token volume, as dumped pods have."""
    return "~projected/kube-api-access-" in path or "~secret/default-token-" in path
