"""From a symptom to its root causes, along the wait-for graph."""

from collections.abc import Sequence
from itertools import pairwise

from volsim._explain.findings import Finding
from volsim._observe.state import pod_directories
from volsim._sim.node_steps import NodeSteps
from volsim_models.api.objects import Deployment, Node, Pod
from volsim_models.core import layout
from volsim_models.core.errors import Cause, Causes, Goal
from volsim_models.csi.calls import Call
from volsim_models.linux import busy
from volsim_models.linux.mounts import Mount, Namespace
from volsim_models.volume.plugin import DevicePlugin
from volsim_models.world.cluster import Cluster
from volsim_models.world.host import Host

_UNDOING = {"NodeStageVolume": "NodeUnstageVolume", "NodePublishVolume": "NodeUnpublishVolume"}
_SYMPTOM: Goal = ("symptom",)
MANAGER_DOWN = Cause("the controller manager is down", "controller-down", ("manager", ""))
_UNCONFIRMED = Cause("only its kubelet can confirm that its containers have stopped")


def explain(cluster: Cluster, *symptom: Cause) -> list[Causes]:
    """One chain for each root cause. The last link of the symptom says what it waits for."""
    import networkx  # slow to import, and a run without findings never needs it

    graph: networkx.DiGraph[Goal] = networkx.DiGraph()
    unvisited = [_SYMPTOM]
    roots: list[Goal] = []
    loose_ends: list[Goal] = []
    while unvisited:
        goal = unvisited.pop(0)
        for index, causes in enumerate([symptom] if goal is _SYMPTOM else obstacles(cluster, goal)):
            target = causes[-1].waits_for if causes else ()
            if not (target and obstacles(cluster, target)):
                # A link that waits for something which is not blocked explains the least.
                ends = loose_ends if target or not causes else roots
                ends.append(target := (*goal, f"root {index}"))
            elif target not in graph:
                unvisited.append(target)
            graph.add_edge(goal, target, causes=causes)

    def along(path: list[Goal]) -> Causes:
        return tuple(cause for edge in pairwise(path) for cause in graph.edges[edge]["causes"])

    if ends := roots or loose_ends[:1]:
        return [along(networkx.shortest_path(graph, _SYMPTOM, end)) for end in ends]
    cycle = [edge[0] for edge in networkx.find_cycle(graph, _SYMPTOM)]
    path = networkx.shortest_path(graph, _SYMPTOM, cycle[0]) + cycle[1:] + cycle[:1]
    return [(*along(path), Cause("and so each of these waits for the next", "deadlock"))]


def obstacles(cluster: Cluster, goal: Goal) -> Sequence[Causes]:
    """What stands in a goal's way: first of all, that whoever would reach it is down."""
    host, pod = _host_behind(cluster, goal), cluster.api.by_uid.get(goal[1])
    if goal[0] == "go" and isinstance(pod, Pod) and not pod.deleting and _is_outdated(cluster, pod):
        text = "a RollingUpdate, unlike Recreate, deletes the old pod only once a new one is ready"
        return [(Cause(text, "rolling-update"),)]
    if host and (trouble := host.trouble()):
        return [(_UNCONFIRMED, trouble) if goal[0] == "go" else (trouble,)]
    if not cluster.manager and goal[0] in ("attach", "detach", "bind"):
        return [(MANAGER_DOWN,)]
    if not cluster.attacher and goal[0] == "attacher":
        return [(Cause("the attacher is down", "attacher-down", ("attacher", "")),)]
    match goal:
        case "start", uid if not host:
            goal = "place", uid
        case "release", _, volume if host and host.kubelet:
            return host.kubelet.volumes.why_in_use(volume) or _why_reported(cluster, host)
        case "detach", node, volume if _is_unknown_attachment(cluster, node, volume):
            return [why_left_attached(cluster, node, volume)]
        case "close", node, volume:
            stores = (each for each in cluster.cloud.stores.values() if each.name == volume)
            host = cluster.hosts[node]
            mounts = [
                m for each in stores for live in each.live_on(host.kernel) for m in live.mounts
            ]
            return [why_alive(host, mounts)] if mounts else []
        case "unmount", node, path:
            host = cluster.hosts[node]
            mount = next((each for each in host.kernel.host.mounts if each.point == path), None)
            return [_why_mounted(cluster, host, mount)] if mount else []
        case "sweep", uid if given_up := _said(cluster, ("reconstruct", uid)):
            said = _said(cluster, goal)
            ends = [each for each in said if not (each and each[-1].waits_for)]
            return [(*each, *given_up[0]) for each in ends] or said
    return _said(cluster, goal)


def _is_outdated(cluster: Cluster, pod: Pod) -> bool:
    replica_set = cluster.api.by_uid.get(pod.owner)
    top = cluster.api.by_uid.get(replica_set.owner) if replica_set else None
    if not isinstance(top, Deployment) or top.recreate or top.paused:
        return False
    return top.revision != pod.revision


def _said(cluster: Cluster, goal: Goal) -> Sequence[Causes]:
    return next(filter(None, (waits.obstacles(goal) for waits in cluster.all_waits())), ())


def _host_behind(cluster: Cluster, goal: Goal) -> Host | None:
    """The machine whose kubelet would reach this goal, if it is a kubelet's."""
    if goal[0] in ("release", "unstage", "ready"):
        return cluster.hosts[goal[1]]
    if goal[0] in ("start", "go", "sweep", "set up", "tear down"):
        if isinstance(pod := cluster.api.by_uid.get(goal[1]), Pod):
            return cluster.hosts.get(pod.node)
        return next((h for h in cluster.hosts.values() if goal[1] in pod_directories(h)), None)
    return None


def _why_reported(cluster: Cluster, host: Host) -> list[Causes]:
    if cluster.api.find(Node, ("", host.name)):
        return []
    text = f"the object of {host.name} was deleted, and its kubelet registers only at start"
    return [(Cause(text, "node-deleted", ("node", host.name)),)]


def _is_unknown_attachment(cluster: Cluster, node: str, volume: str) -> bool:
    if not (controller := cluster.attach_detach):
        return False
    known = any(each.name == volume for each in controller.state.on_node.get(node, {}).values())
    stores = cluster.cloud.stores.values()
    return not known and any(each.name == volume and node in each.attached for each in stores)


def why_left_attached(cluster: Cluster, node: str, volume: str) -> Causes:
    """Why a disk is attached, though the controller has no record of that."""
    calls = [each for each in cluster.journal.calls if (each.node, each.volume) == (node, volume)]
    calls = [each for each in calls if each.method.startswith("Controller")]
    worked = [each for each in calls if each.method == "ControllerPublishVolume" and each.worked_at]
    if any(call.abandoned_at is not None for call in worked):
        kind = "late-attach"
        text = "a ControllerPublishVolume attached it after its caller had given up"
    elif calls and (calls[-1].method, calls[-1].code) == ("ControllerUnpublishVolume", "OK"):
        kind = "false-detach"
        text = "the driver answered ControllerUnpublishVolume with OK but did not detach it"
    else:
        kind = "attachment-forgotten"
        text = "it restarted after it had begun the attach, and no node's status lists the volume"
    belief = Cause("the controller takes it to be detached")
    return belief, Cause(text, kind, ("attachment", volume))


def why_alive(host: Host, mounts: list[Mount]) -> Causes:
    """What keeps a filesystem alive, given all of its mounts."""
    on_host = [mount for mount in mounts if mount.namespace is host.kernel.host]
    if on_host:
        path = on_host[-1].point
        goal = "unmount", host.name, path
        return (Cause(f"it is still mounted at {path}", "still-mounted", ("mount", path), goal),)
    for mount in mounts:
        if namespace := mount.namespace:
            text = f"the host has unmounted it, but {namespace.owner} has it at {mount.point}"
            return Cause(text, "mounted-in-other-namespace"), *why_running(host, namespace)
    held = next(mount for mount in mounts if mount.holders)
    text = "it is in no mount table, but a mount that was detached lazily is still in use"
    return Cause(text), busy.why_held(held, "that mount", "held-after-lazy-unmount")


def why_running(host: Host, namespace: Namespace) -> Causes:
    """Why a container runs although the kubelet has taken its pod's volumes down."""
    for uid, entry in host.runtime.pods.items():
        if any(each.processes[0].namespace is namespace for each in entry.running.values()):
            if not host.kubelet or host.kubelet.volumes.desired.by_pod.get(uid):
                return (Cause("that container has a copy of the host's mounts"),)
            if uid in host.kubelet.inherited and (
                errors := host.kubelet.volumes.desired.last_errors.get(uid)
            ):
                text = "the kubelet restarted, and could not put the volume in its desired state"
                return (Cause(text, "", ("pod", uid)), *errors[:1])
            if uid in host.kubelet.inherited:
                text = (
                    "the kubelet restarted while the pod was stopping, and did not want its volumes"
                )
                return (Cause(text, "restart-while-stopping", ("pod", uid)),)
            text = "the kubelet took the pod for stopped while a sync was starting that container"
            return (Cause(text, "container-outlives-volumes", ("pod", uid)),)
    return ()


def _why_mounted(cluster: Cluster, host: Host, mount: Mount) -> Causes:
    path, about = mount.point, ("mount", mount.point)
    if not host.kubelet:
        return (Cause(f"the kubelet on {host.name} is down", "kubelet-down", ("node", host.name)),)
    for volume in host.kubelet.volumes.actual.volumes.values():
        name, plugin = volume.spec.name, volume.plugin
        staging = (
            plugin.get_device_mount_path(volume.spec) if isinstance(plugin, DevicePlugin) else ""
        )
        if path == staging and (volume.device_may_be_mounted or volume.pods):
            goal = "release" if volume.pods else "unstage", host.name, volume.spec.known_as
            return (Cause("the kubelet has not unstaged it", "still-staged", about, goal),)
        if known := volume.pods.get(uid := layout.pod_of(path)):
            subpaths = f"{layout.subpaths_directory(uid)}/{name}/"
            if f"{path}/".startswith((f"{known.use.path}/", subpaths)):
                return (
                    Cause(
                        "the kubelet has not torn it down",
                        "still-mounted",
                        about,
                        ("tear down", uid, name),
                    ),
                )
    if (uid := layout.pod_of(path)) and (given_up := _said(cluster, ("reconstruct", uid))):
        return given_up[0]
    if (
        uid
        and (failing := host.kubelet.volumes.why_mounted(uid))
        and not host.kubelet.volumes.actual.volumes
    ):
        return failing[0]
    maker = mount.origin.maker
    if isinstance(maker, Call) and (untrue := _false_unmount(cluster, maker)):
        return (untrue,)
    if mount.id < host.kubelet.first_mount_id and not isinstance(maker, NodeSteps):
        return (Cause("the kubelet has restarted since it was mounted"), _why_not_found(path))
    if isinstance(maker, Call):
        return _why_forgotten(cluster, maker)
    return (
        Cause(
            f"it was {mount.origin.text}, and the kubelet knows nothing of it",
            "untracked-mount",
            about,
        ),
    )


def _why_not_found(path: str) -> Cause:
    about = "mount", path
    if not layout.pod_of(path):
        text = (
            "a starting kubelet finds a staged volume only through a pod's mount, and it had none"
        )
        return Cause(text, "staging-not-found", about)
    if "/volume-subpaths/" in path:
        text = "a starting kubelet does not look for subPaths, and found no volume for this one"
        return Cause(text, "subpath-not-found", about)
    text = (
        "it left the mount that it found out of its actual state, and unmounts only what is there"
    )
    return Cause(text, "found-mount-skipped", about)


def _history(cluster: Cluster, made: Call) -> tuple[list[Call], int]:
    """Every call for that path, and when this one did its work."""
    calls = [c for c in cluster.journal.calls if (c.node, c.path) == (made.node, made.path)]
    return calls, made.worked_at if made.worked_at is not None else cluster.actor.now


def _false_unmount(cluster: Cluster, made: Call) -> Cause | None:
    (calls, worked), undoing = _history(cluster, made), _UNDOING[made.method]
    if not any(c.method == undoing and c.code == "OK" and c.arrived >= worked for c in calls):
        return None
    text = f"the driver answered {undoing} with OK but did not unmount it"
    return Cause(text, "false-unmount", ("volume", made.volume))


def _why_forgotten(cluster: Cluster, made: Call) -> Causes:
    """Why no one undoes what this call mounted."""
    calls, worked = _history(cluster, made)
    undoing, about = _UNDOING[made.method], ("volume", made.volume)
    if made.abandoned_at is not None and made.abandoned_at <= worked:
        undone = any(c.method == undoing and c.arrived > made.arrived for c in calls)
        reaction = (
            f"sent {undoing} before there was anything to undo" if undone else "forgot the call"
        )
        return (
            Cause(f"the kubelet gave up on {made.method} after 2 minutes, and {reaction}"),
            Cause(
                f"the driver's {made.method} went on, and mounted it afterwards",
                "late-mount",
                about,
            ),
        )
    last = [each for each in calls if each.method == made.method][-1]
    dropped = Cause(
        f"the kubelet dropped the volume without calling {undoing}", "mount-dropped", about
    )
    if (last.code == "OK" or not last.over) and last.abandoned_at is None:
        return (dropped,)
    misread = Cause(f"it took the failure of {made.method} to mean that nothing was mounted")
    root = last.causes[-1] if last.causes else Cause(f"the driver died during {made.method}")
    return dropped, misread, root._replace(kind="forgotten-mount", waits_for=())


def findings_for(
    cluster: Cluster, verdict: str, name: str, subject: str, since: int, *symptom: Cause
) -> list[Finding]:
    """One for each kind of root cause."""
    found = [Finding(verdict, name, subject, since, each) for each in explain(cluster, *symptom)]
    return list({finding.signature(): finding for finding in reversed(found)}.values())[::-1]
