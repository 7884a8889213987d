"""From a symptom to its root causes, along the wait-for graph."""

from collections.abc import Sequence
from itertools import pairwise

from volsim_models.cluster import Cluster
from volsim_models.errors import Cause, Causes, Goal
from volsim_models.linux import busy
from volsim_models.linux.mounts import Mount, Namespace
from volsim_models.node.host import Host
from volsim_models.storage import layout
from volsim_models.storage.calls import Call
from volsim_models.storage.plugin import DevicePlugin

_UNDOING = {"NodeStageVolume": "NodeUnstageVolume", "NodePublishVolume": "NodeUnpublishVolume"}
_SYMPTOM: Goal = ("symptom",)


def explain(cluster: Cluster, *symptom: Cause) -> list[Causes]:
    """One chain for each root cause. The last link of the symptom says what it waits for."""
    import networkx  # slow to import, and a run without findings never needs it

    graph: networkx.DiGraph[Goal] = networkx.DiGraph()
    unvisited = [_SYMPTOM]
    roots: list[Goal] = []
    loose_ends: list[Goal] = []
    while unvisited:
        goal = unvisited.pop(0)
        for index, causes in enumerate(
            [symptom] if goal is _SYMPTOM else _obstacles(cluster, goal)
        ):
            target = causes[-1].waits_for if causes else ()
            if not (target and _obstacles(cluster, target)):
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


def _obstacles(cluster: Cluster, goal: Goal) -> Sequence[Causes]:
    match goal:
        case "release", node, volume:
            return cluster.hosts[node].kubelet.volumes.why_in_use(volume)
        case "unmount", node, path:
            host = cluster.hosts[node]
            mount = next((each for each in host.kernel.host.mounts if each.point == path), None)
            return [_why_mounted(cluster, host, mount)] if mount else []
    return cluster.waits.obstacles(goal)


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
            return Cause(text, "mounted-in-other-namespace"), *_why_running(host, namespace)
    held = next(mount for mount in mounts if mount.holders or mount.parent)
    text = "it is in no mount table, but a mount that was detached lazily is still in use"
    holder = [busy.why_held(held, "that mount", "held-after-lazy-unmount")] if held.holders else []
    return (Cause(text, "held-after-lazy-unmount"), *holder)


def _why_running(host: Host, namespace: Namespace) -> Causes:
    """Why a container runs although the kubelet has taken its pod's volumes down."""
    for uid, entry in host.runtime.pods.items():
        if any(each.processes[0].namespace is namespace for each in entry.running.values()):
            if host.kubelet.volumes.desired.by_pod.get(uid):
                return (Cause("that container has a copy of the host's mounts"),)
            text = "the kubelet took the pod for stopped while a sync was starting that container"
            return (Cause(text, "container-outlives-volumes", ("pod", uid)),)
    return ()


def _why_mounted(cluster: Cluster, host: Host, mount: Mount) -> Causes:
    path, about = mount.point, ("mount", mount.point)
    for volume in host.kubelet.volumes.actual.volumes.values():
        name, plugin = volume.spec.name, volume.plugin
        staging = (
            plugin.get_device_mount_path(volume.spec) if isinstance(plugin, DevicePlugin) else ""
        )
        if path == staging and (volume.device_may_be_mounted or volume.pods):
            goal = "release" if volume.pods else "unstage", host.name, name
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
    if isinstance(call := mount.origin.maker, Call):
        return _why_forgotten(cluster, call)
    return (
        Cause(
            f"it was {mount.origin.text}, and the kubelet knows nothing of it",
            "untracked-mount",
            about,
        ),
    )


def _why_forgotten(cluster: Cluster, made: Call) -> Causes:
    """Why no one undoes what this call mounted."""
    calls = [c for c in cluster.journal.calls if (c.node, c.path) == (made.node, made.path)]
    undoing, about = _UNDOING[made.method], ("volume", made.volume)
    worked = made.worked_at if made.worked_at is not None else cluster.actor.now
    if any(c.method == undoing and c.code == "OK" and c.arrived >= worked for c in calls):
        return (
            Cause(
                f"the driver answered {undoing} with OK but did not unmount it",
                "false-unmount",
                about,
            ),
        )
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
    if last.code == "OK" and last.abandoned_at is None:
        return (dropped,)
    misread = Cause(f"it took the failure of {made.method} to mean that nothing was mounted")
    root = last.causes[-1] if last.causes else Cause(f"the driver died during {made.method}")
    return dropped, misread, root._replace(kind="forgotten-mount", waits_for=())
