"""What stands in the way of a goal: the edges that leave it in the wait-for graph."""

from collections.abc import Sequence

from volsim._explain.finalizers import why_claim_stays, why_volume_stays
from volsim._explain.left_behind import why_alive, why_attached, why_mounted
from volsim._explain.outages import attacher_down, manager_down, provisioner_down
from volsim._explain.resizes import why_not_expanded, why_not_resized
from volsim._observe.state import pod_directories
from volsim_models.api.objects import Deployment, Node, PersistentVolume, Pod
from volsim_models.core.causes.base import Cause, Causes
from volsim_models.core.causes.components import NodeDeleted
from volsim_models.core.causes.pods import StopUnconfirmed
from volsim_models.core.causes.scheduling import RollingUpdate
from volsim_models.core.goals import (
    Attach,
    BindClaim,
    CloseDevice,
    Detach,
    ExpandFilesystem,
    Goal,
    NodeReady,
    PodGoal,
    ProvisionClaim,
    ReclaimVolume,
    RegisterDriver,
    RemoveClaim,
    RemoveVolume,
    ReportUnused,
    ResizeClaim,
    SchedulePod,
    SetUp,
    StartPod,
    SyncAttachment,
    TearDown,
    TerminatePod,
    Unmount,
    Unstage,
)
from volsim_models.world.cluster import Cluster
from volsim_models.world.host import Host

__all__ = ["manager_down", "obstacles"]


def obstacles(cluster: Cluster, goal: Goal) -> Sequence[Causes]:
    """A chain of causes for each obstacle. The first is that whoever would act is down."""
    if isinstance(goal, TerminatePod) and (rollout := _rollout_that_keeps(cluster, goal.pod)):
        return [(rollout,)]
    host = _host_behind(cluster, goal)
    if down := _why_nobody_acts(cluster, goal, host):
        return [down]
    if host and host.kubelet and (hung := host.kubelet.sync_loop.why_held_up(goal)):
        return [hung]
    match goal:
        case StartPod(pod) if not host:
            return _said(cluster, SchedulePod(pod))
        case ReportUnused(_, volume) if host and host.kubelet:
            return host.kubelet.volumes.why_in_use(volume) or _why_unreported(cluster, host)
        case SetUp() | TearDown() | Unstage() if host and host.kubelet:
            hung = host.kubelet.volumes.why_reconciler_hangs()
            return [hung] if hung else _said(cluster, goal)
        case Detach(node, volume):
            return _why_not_detached(cluster, node, volume)
        case RemoveClaim(namespace, claim):
            return why_claim_stays(cluster, (namespace, claim))
        case ResizeClaim(namespace, claim):
            return why_not_resized(cluster, (namespace, claim))
        case ExpandFilesystem() if host:
            return why_not_expanded(cluster, goal, host.name) or _said(cluster, goal)
        case RegisterDriver(_, driver) if host:
            return [host.plugins[driver].why_unregistered()]
        case RemoveVolume(volume):
            return why_volume_stays(cluster, volume)
        case ReclaimVolume():
            return _said(cluster, goal) or _why_not_reclaimed(cluster, goal.volume)
        case CloseDevice(node, volume):
            host = cluster.hosts[node]
            stores = [each for each in cluster.cloud.stores.values() if each.name == volume]
            live = [filesystem for each in stores for filesystem in each.live_on(host.kernel)]
            return [why_alive(cluster, host, live)] if live else []
        case Unmount(node, path):
            host = cluster.hosts[node]
            mount = next((each for each in host.kernel.host.mounts if each.point == path), None)
            return [why_mounted(cluster, host, mount)] if mount else []
    return _said(cluster, goal)


def _said(cluster: Cluster, goal: Goal) -> Sequence[Causes]:
    """What the component that works towards the goal says of it."""
    pod = cluster.api.by_uid.get(goal.pod) if isinstance(goal, PodGoal) else None
    node = pod.node if isinstance(pod, Pod) else getattr(goal, "node", "")
    asked = cluster.all_waits(cluster.hosts.get(node))
    return next(filter(None, (waits.obstacles(goal) for waits in asked)), ())


def _why_nobody_acts(cluster: Cluster, goal: Goal, host: Host | None) -> Causes:
    if host and (trouble := host.trouble()):
        return (StopUnconfirmed(), trouble) if isinstance(goal, TerminatePod) else (trouble,)
    if not cluster.manager and isinstance(goal, Attach | Detach | BindClaim):
        return (manager_down(cluster),)
    if not cluster.attacher and isinstance(goal, SyncAttachment):
        return (attacher_down(cluster),)
    if not cluster.provisioner and isinstance(goal, ProvisionClaim):
        return (provisioner_down(cluster),)
    return ()


def _host_behind(cluster: Cluster, goal: Goal) -> Host | None:
    """The machine whose kubelet would reach this goal, if it is a kubelet's."""
    if isinstance(goal, ReportUnused | Unstage | NodeReady | RegisterDriver):
        return cluster.hosts[goal.node]
    if isinstance(goal, PodGoal):
        if isinstance(pod := cluster.api.by_uid.get(goal.pod), Pod):
            return cluster.hosts.get(pod.node)
        return next((h for h in cluster.hosts.values() if goal.pod in pod_directories(h)), None)
    return None


def _rollout_that_keeps(cluster: Cluster, uid: str) -> Cause | None:
    """The rolling update that has yet to delete this outdated pod."""
    api = cluster.api
    pod = api.by_uid.get(uid)
    if not isinstance(pod, Pod) or pod.deleting or not (replica_set := api.by_uid.get(pod.owner)):
        return None
    top = api.by_uid.get(replica_set.owner)
    if not isinstance(top, Deployment) or top.recreate or top.paused:
        return None
    if top.revision == pod.revision:
        return None
    return RollingUpdate(top.namespace, top.name).at(api.history.revised_at(top))


def _why_unreported(cluster: Cluster, host: Host) -> list[Causes]:
    """Why a kubelet that no longer has a volume cannot say so."""
    if cluster.api.find(Node, key := ("", host.name)):
        return []
    removal = cluster.api.history.removal_of(Node, key)
    return [(NodeDeleted(host.name).at(removal.time if removal else None),)]


def _why_not_reclaimed(cluster: Cluster, name: str) -> list[Causes]:
    """The controller manager must release a volume before the provisioner deletes it."""
    volume = cluster.api.find(PersistentVolume, ("", name))
    if volume and volume.phase != "Released" and not cluster.manager:
        return [(manager_down(cluster),)]
    return [] if cluster.provisioner else [(provisioner_down(cluster),)]


def _why_not_detached(cluster: Cluster, node: str, volume: str) -> Sequence[Causes]:
    """The controller's own reasons count only while it knows of the attachment."""
    if controller := cluster.attach_detach:
        known = controller.state.on_node.get(node, {}).values()
        if all(each.name != volume for each in known):
            left = why_attached(cluster, node, volume)
            return [left] if left else []
    return _said(cluster, Detach(node, volume))
