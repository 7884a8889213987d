"""Why a mount or an attachment is still there: the notes that were filed under it."""

from volsim_models.core import layout
from volsim_models.core.causes.attachments import TakenAsDetached, UnknownToController
from volsim_models.core.causes.base import Causes
from volsim_models.core.causes.drivers import LateMount
from volsim_models.core.causes.kernel import DetachedLazily, HeldAfterLazyUnmount, InOtherNamespace
from volsim_models.core.causes.origins import (
    Automounted,
    BoundByRuntime,
    BoundForSubPath,
    BoundForTerminationLog,
    MountedByCall,
    MountedByHand,
    RemountedByFuse,
)
from volsim_models.core.causes.pods import LeftOnHost, TerminationLogLeftOnHost
from volsim_models.core.causes.volume_manager import (
    MountNotRecorded,
    OperationInFlight,
    PathStillMounted,
    TakenAsUnmounted,
    UntrackedMount,
)
from volsim_models.core.notes import Dropped
from volsim_models.core.topics import Topic
from volsim_models.linux import busy
from volsim_models.linux.inodes import Filesystem
from volsim_models.linux.mounts import Mount, Namespace
from volsim_models.volume.plugin import MountKey
from volsim_models.world.cluster import Cluster
from volsim_models.world.host import Host

# The mounts that no volume's clean-up is meant to know of.
_FOREIGN = MountedByHand | BoundByRuntime | RemountedByFuse | Automounted


def why_mounted(cluster: Cluster, host: Host, mount: Mount) -> Causes:
    """What the kubelet must still do to unmount it, or why it never will."""
    if host.kubelet and (undoing := host.kubelet.volumes.what_undoes(mount.point)):
        return (undoing,)
    origin, tracking = mount.origin, host.tracking
    path = origin.call.path if isinstance(origin, MountedByCall) else mount.point
    key = mount_key(path)
    if isinstance(origin, MountedByCall) and (abandoned := origin.call.abandoned):
        drop = tracking.drop_between(key, abandoned.time or 0, origin.time or 0)
        if drop and not tracking.is_being_made(key):
            return _why_mounted_after(mount, drop)
    if isinstance(origin, BoundByRuntime) and not layout.pod_of(mount.point):
        is_log = isinstance(origin, BoundForTerminationLog)
        left = TerminationLogLeftOnHost if is_log else LeftOnHost
        return (left(origin.container).at(origin.time),)
    is_foreign = isinstance(origin, _FOREIGN)
    if not is_foreign and (drop := tracking.drop_that_left(key, origin.time or 0)):
        if drop.time >= (origin.time or 0):
            return _why_dropped(cluster, host, mount, path, drop)
        if not tracking.is_being_made(key):
            return _why_mounted_after(mount, drop)
    if not host.kubelet and (trouble := host.trouble()):
        return (trouble,)
    if is_foreign:
        return (UntrackedMount(mount.point).after(origin),)
    if key in tracking.lost:
        return (tracking.lost[key],)
    if tracking.is_being_made(key):
        return (OperationInFlight("MountVolume", mount.filesystem.volume),)
    return (origin,)


def mount_key(path: str) -> MountKey:
    return layout.pod_volume_of(path) or ("", path)


def why_alive(cluster: Cluster, host: Host, filesystems: list[Filesystem]) -> Causes:
    """What keeps these filesystems of one volume referenced."""
    mounts = [mount for filesystem in filesystems for mount in filesystem.mounts]
    if on_host := [mount for mount in mounts if mount.namespace is host.kernel.host]:
        return (PathStillMounted(host.name, on_host[-1].point),)
    for mount in mounts:
        if namespace := mount.namespace:
            uid = _pod_in(host, namespace)
            processes = host.kernel.processes.values()
            holder = "" if uid else next(p.name for p in processes if p.namespace is namespace)
            elsewhere = InOtherNamespace(namespace.owner, mount.point, holder)
            why = cluster.notes.read(Topic.UNMOUNT_BEGUN, uid, mount.filesystem.volume)
            return elsewhere.at(mount.origin.time if uid else namespace.made_at), *why
    held = next(mount for mount in mounts if mount.holders)
    unmount = cluster.notes.read(Topic.NOT_MOUNTED, host.name, held.point)
    return DetachedLazily().after(unmount), busy.held(held, HeldAfterLazyUnmount)


def why_attached(cluster: Cluster, node: str, volume: str) -> Causes:
    """Why a disk or its VolumeAttachment is there, though the controller has no record of it."""
    stores = [each for each in cluster.cloud.stores.values() if each.name == volume]
    attached = next((each.attached_by[node] for each in stores if node in each.attached), None)
    since = attached.time if attached else 0
    unknown = UnknownToController(volume)
    if not (drop := cluster.attachment_tracking.drop_that_left((node, volume), since)):
        return (unknown,) if attached else ()
    was_detached = isinstance(drop.causes[-1], TakenAsDetached)
    still_attached = cluster.notes.read(Topic.STILL_ATTACHED, node, volume)
    # A late attach may also fall between the driver's detach and the controller's hearing of it.
    if attached and attached.why and (drop.time < since or (was_detached and not still_attached)):
        return unknown.at(drop.time), *attached.why
    if was_detached:
        return *drop.causes, *still_attached
    return unknown, *drop.causes


def _why_dropped(cluster: Cluster, host: Host, mount: Mount, path: str, drop: Dropped) -> Causes:
    if not isinstance(drop.causes[-1], TakenAsUnmounted):
        return drop.causes
    why = cluster.notes.read(Topic.STILL_MOUNTED, host.name, path)
    if not why and isinstance(mount.origin, BoundForSubPath):  # after the subPaths were cleaned
        return _why_mounted_after(mount, drop)
    return *drop.causes, *why


def _why_mounted_after(mount: Mount, drop: Dropped) -> Causes:
    """The mount was made after the kubelet had let go of its volume."""
    origin, volume, let_go = mount.origin, mount.filesystem.volume, drop.causes[0]
    if not isinstance(origin, MountedByCall):
        return let_go, UntrackedMount(mount.point).after(origin)
    if not (abandoned := origin.call.abandoned):
        return drop.causes
    if not isinstance(let_go, TakenAsUnmounted):
        let_go = MountNotRecorded(volume).at(drop.time)
    return let_go, abandoned, LateMount(origin.call.method, volume).at(origin.time)


def _pod_in(host: Host, namespace: Namespace) -> str:
    """The UID of the pod that has a container in this mount namespace, if any has."""
    for uid, entry in host.runtime.pods.items():
        if any(each.processes[0].namespace is namespace for each in entry.running.values()):
            return uid
    return ""
