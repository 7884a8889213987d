"""Rules that the components keep to, though one lapse seldom does harm by itself.

A lapse opens a race, or leaves something untrue in the API. It is no finding, since real releases
have lapses too. A check reports those that come only with a fix.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from enum import StrEnum
from functools import partial
from typing import NamedTuple

from volsim._observe.state import folder_at
from volsim_models.api.csi_driver import as_declared
from volsim_models.api.objects import (
    ApiObject,
    Claim,
    ConfigMap,
    Node,
    PersistentVolume,
    Pod,
    Secret,
    VolumeAttachment,
)
from volsim_models.api.server import ApiServer
from volsim_models.api.specs import FilesSource, NodeSpec
from volsim_models.backend.cloud import Store
from volsim_models.core import layout
from volsim_models.core.causes.base import name_in
from volsim_models.csi.calls import Call
from volsim_models.csi.requests import ExpandVolumeRequest, Method
from volsim_models.kubelet.runtime import RunningContainer, RuntimePod
from volsim_models.linux.errno import SyscallError, WouldBlock
from volsim_models.linux.inodes import DIRECTORY, FILE
from volsim_models.linux.kernel import Kernel
from volsim_models.linux.process import Process
from volsim_models.world.cluster import Cluster
from volsim_models.world.host import Host

_MOUNTING = Method.NODE_STAGE, Method.NODE_PUBLISH
_UNMOUNTING = Method.NODE_UNSTAGE, Method.NODE_UNPUBLISH


class Conduct(StrEnum):
    UNLISTS_FIRST = "a volume leaves its node's volumesAttached before it is detached"
    ATTACHES_FIRST = "a volume enters its node's volumesAttached only once it is attached"
    MARKS_FIRST = "a volume is in its node's volumesInUse before it is staged or published"
    KEEPS_MARK = "a volume stays in its node's volumesInUse while it is mounted"
    CALLS_WHAT_IS_SERVED = "a node plugin gets only the calls that it serves, once it is registered"
    SPARES_CONTROLLER = "a driver's controller gets only the calls that it serves"
    OMITS_CONTEXT = "a volume is mounted with an SELinux context only on a node that has SELinux"
    OMITS_POD_INFO = "a driver is told of the pod only if its CSIDriver has podInfoOnMount"
    TAKES_TURNS = "a volume is not mounted and unmounted on one node at once"
    CALLS_ONCE = "a call is not made again while its caller waits for it"
    SPARES_READ_ONLY = "a read-only mount is not expanded"
    LOCKS_DEVICE = "a loop device holds a raw block volume before a container gets it"
    RUNS_INIT_FIRST = "a container starts only after the init containers before it"
    STARTS_ONCE = "a container is not started while it runs"
    RUNS_ONCE = "a pod that never restarts runs no container twice, but for its sidecars"
    STOPS_FIRST = "a pod is Succeeded or Failed only once its containers have stopped"
    KEEPS_END = "a pod that is Succeeded or Failed stays so"
    OUTLASTS_CLAIM = "a PersistentVolume stays while a claim is bound to it"
    OUTLASTS_ATTACHMENT = "a PersistentVolume stays while it is attached"
    DELETES_RELEASED = "DeleteVolume is called only for a Released volume whose policy is Delete"
    DELETES_DETACHED = "DeleteVolume is called only once a volume has no VolumeAttachment"
    # These are judged once the run has come to rest.
    LISTS_ATTACHED = "a node's volumesAttached lists the volumes that are attached to it"
    REPORTS_READY = "a node whose kubelet is well is Ready"
    REPORTS_PODS = "a pod is Ready just when its containers run"
    REPORTS_END = "a pod whose containers have ended for good is Succeeded or Failed"
    REPORTS_DRIVERS = "a CSINode lists the drivers that are registered"
    REPORTS_BINDING = "a claim is Bound only while its volume is"
    REPORTS_RELEASE = "a PersistentVolume is Bound only while its claim exists"
    CLEARS_ERROR = "a VolumeAttachment that is attached shows no error of its attach"
    FOLLOWS_KEYS = "a running pod's files are the keys that its Secrets and ConfigMaps have"
    CLEARS_RESIZE = "a claim that has its size shows no resize"
    REMOVES_CONTAINERS = "the runtime keeps no containers of a pod that has gone"
    TIDIES_UP = "a node with no pods has no volume staged, and no volume's files in plugins/"


class Lapse(NamedTuple):
    time: int
    details: str


class ConductWatcher:
    def __init__(self, cluster: Cluster, nodes: Iterable[NodeSpec]) -> None:
        self._cluster = cluster
        self._with_selinux = {each.name for each in nodes if each.selinux}
        self._lapses: dict[Conduct, Lapse] = {}
        # The first process of each container that has run since its node's boot, by UID and name.
        self._started: dict[str, dict[tuple[str, str], Process]] = {n: {} for n in cluster.hosts}
        self._ever_started: set[tuple[str, str]] = set()
        self._staged: dict[str, set[str]] = {name: set() for name in cluster.hosts}
        cluster.api.observers.append(self._object_changed)
        cluster.journal.observers.append(self._call_changed)
        for host in cluster.hosts.values():
            host.runtime.observers.append(partial(self._container_started, host.name))
            host.power_cuts.append(self._power_cut)

    def lapses(self, is_at_rest: bool) -> dict[Conduct, Lapse]:
        """Gives one lapse from each rule that has any."""
        last = self._lapses_at_rest() if is_at_rest else ()
        return {rule: Lapse(self._cluster.actor.now, text) for rule, text in last} | self._lapses

    def _note(self, rule: Conduct, details: str) -> None:
        self._lapses.setdefault(rule, Lapse(self._cluster.actor.now, details))

    def _power_cut(self, node: str) -> None:
        self._started[node].clear()
        self._staged[node].clear()

    def _object_changed(self, old: ApiObject | None, new: ApiObject | None) -> None:
        if isinstance(old, Node) and isinstance(new, Node):
            self._node_changed(old, new)
        elif isinstance(old, VolumeAttachment) and not old.deleting and (not new or new.deleting):
            node = self._cluster.api.find(Node, ("", old.node))
            if node and old.source.unique_name in node.volumes_attached:
                details = f"the VolumeAttachment of {old.volume} to {old.node} is deleted"
                self._note(Conduct.UNLISTS_FIRST, details)
        elif isinstance(old, Pod) and isinstance(new, Pod) and old.status.phase != new.status.phase:
            self._phase_changed(old, new)
        elif isinstance(old, PersistentVolume) and not new:
            self._volume_removed(old)

    def _node_changed(self, old: Node, new: Node) -> None:
        kernel = self._cluster.hosts[new.name].kernel
        for name in sorted(set(old.volumes_in_use) - set(new.volumes_in_use)):
            if (store := self._cluster.cloud.stores.get(name)) and _is_used(store, kernel):
                self._note(Conduct.KEEPS_MARK, f"{new.name} drops {store.name}")
        if added := set(new.volumes_attached) - set(old.volumes_attached):
            for each in self._cluster.api.all(VolumeAttachment):
                if each.node == new.name and each.source.unique_name in added and not each.attached:
                    self._note(Conduct.ATTACHES_FIRST, f"{new.name} lists {each.volume}")

    def _volume_removed(self, volume: PersistentVolume) -> None:
        api = self._cluster.api
        claim = api.by_uid.get(volume.claim_uid)
        if isinstance(claim, Claim) and claim.volume == volume.name:
            self._note(Conduct.OUTLASTS_CLAIM, f"{volume.name} goes before claim {claim.name}")
        for node in (each.node for each in api.attachments_of(volume.name) if each.attached):
            self._note(Conduct.OUTLASTS_ATTACHMENT, f"{volume.name} goes while {node} has it")

    def _phase_changed(self, old: Pod, new: Pod) -> None:
        """The control plane fails the pods of a lost or deleted node, which does not count."""
        node = self._cluster.api.find(Node, ("", new.node))
        if not (node and node.ready):
            return
        becomes = f"pod {new.name} goes from {old.status.phase} to {new.status.phase}"
        entry = self._cluster.hosts[node.name].runtime.pods.get(new.uid)
        if old.status.finished:
            self._note(Conduct.KEEPS_END, becomes)
        elif new.status.finished and entry and entry.running:
            self._note(Conduct.STOPS_FIRST, becomes)

    def _call_changed(self, call: Call) -> None:
        if call.over:
            if call.worked_at is not None and call.method is Method.NODE_STAGE:
                self._staged[call.node].add(call.volume)
            elif call.worked_at is not None and call.method is Method.NODE_UNSTAGE:
                self._staged[call.node].discard(call.volume)
            return
        if any(_repeats(call, other) for other in self._cluster.journal.running):
            self._note(Conduct.CALLS_ONCE, f"{call.method} is called twice for {call.subject}")
        if not call.method.is_controller:
            self._node_called(call)
        elif not call.method.is_served_by(self._cluster.cloud.drivers[call.driver]):
            self._note(Conduct.SPARES_CONTROLLER, f"{call.method} is called for {call.volume}")
        elif call.method is Method.DELETE_VOLUME:
            self._deletion_called(call.volume)

    def _deletion_called(self, name: str) -> None:
        api = self._cluster.api
        if api.attachments_of(name):
            self._note(Conduct.DELETES_DETACHED, f"{name} still has one")
        volume = api.find(PersistentVolume, ("", name))
        if volume and (volume.phase, volume.reclaim_policy) != ("Released", "Delete"):
            details = f"{name} is {volume.phase}, with the policy {volume.reclaim_policy}"
            self._note(Conduct.DELETES_RELEASED, details)

    def _node_called(self, call: Call) -> None:
        node = self._cluster.api.find(Node, ("", call.node))
        name = call.source.unique_name
        called = f"{call.method} is called for {call.volume} on {call.node}"
        host = self._cluster.hosts[call.node]
        endpoint = host.endpoints[call.driver]
        if not (endpoint.registered and call.method.is_served_by(endpoint.driver)):
            self._note(Conduct.CALLS_WHAT_IS_SERVED, called)
        for other in self._cluster.journal.running:
            if _is_opposed(call, other) or _is_opposed(other, call):
                self._note(Conduct.TAKES_TURNS, f"{called} during a {other.method}")
        if call.method in _MOUNTING and node:
            if name in node.volumes_attached and name not in node.volumes_in_use:
                self._note(Conduct.MARKS_FIRST, called)
            has_context = any(flag.startswith("context=") for flag in call.request.mount_flags)
            if has_context and call.node not in self._with_selinux:
                self._note(Conduct.OMITS_CONTEXT, called)
            names_pod = "csi.storage.k8s.io/pod.name" in call.request.volume_context
            if names_pod and not as_declared(self._cluster.api, endpoint.driver).pod_info_on_mount:
                self._note(Conduct.OMITS_POD_INFO, called)
        elif isinstance(call.request, ExpandVolumeRequest):
            path = call.request.volume_path
            if any(each.point == path and each.read_only for each in host.kernel.host.mounts):
                self._note(Conduct.SPARES_READ_ONLY, called)

    def _container_started(self, node: str, entry: RuntimePod, running: RunningContainer) -> None:
        pod, name, started = entry.pod, running.spec.name, self._started[node]
        starts = f'container "{name}" of pod {pod.name} starts'
        if (earlier := started.get((pod.uid, name))) and earlier.alive:
            self._note(Conduct.STARTS_ONCE, starts)
        started[pod.uid, name] = running.processes[0]
        runs_once = pod.spec.restart_policy == "Never" and not running.spec.sidecar
        if runs_once and (pod.uid, name) in self._ever_started:
            self._note(Conduct.RUNS_ONCE, f"{starts} again")
        self._ever_started.add((pod.uid, name))
        loops = self._cluster.hosts[node].kernel.devices.loops
        locked = {each.file.place.mount.filesystem.volume for each in loops}
        for volume in (each.volume for each in running.devices if each.volume not in locked):
            self._note(Conduct.LOCKS_DEVICE, f"{starts} while none holds {volume}")
        for init in pod.spec.init_containers:
            if init.name == name:
                break
            process = started.get((pod.uid, init.name))
            if not process or (process.alive and not init.sidecar):
                self._note(Conduct.RUNS_INIT_FIRST, f'{starts} before "{init.name}"')

    def _lapses_at_rest(self) -> Iterator[tuple[Conduct, str]]:
        api = self._cluster.api
        for node in api.all(Node):
            if (host := self._cluster.hosts.get(node.name)) and not host.trouble():
                yield from self._lapses_of_node(node, host)
        for attachment in api.all(VolumeAttachment):
            if attachment.attached and attachment.attach_error:
                yield Conduct.CLEARS_ERROR, f"that of {attachment.volume} to {attachment.node} does"
        for each in api.all(PersistentVolume):
            if each.phase == "Bound" and each.claim_uid not in api.by_uid:
                yield Conduct.REPORTS_RELEASE, f"{each.name} stays Bound"
        for claim in api.all(Claim):
            volume = api.find(PersistentVolume, ("", claim.volume))
            if claim.phase == "Bound" and not (volume and volume.phase == "Bound"):
                state = volume.phase if volume else "gone"
                yield (
                    Conduct.REPORTS_BINDING,
                    f"claim {claim.name} is Bound, and its volume {state}",
                )
            if claim.capacity >= claim.request and (claim.resize_status or claim.conditions):
                shown = ", ".join(filter(None, (claim.resize_status, *claim.conditions)))
                yield Conduct.CLEARS_RESIZE, f"claim {claim.name} shows {shown}"

    def _lapses_of_node(self, node: Node, host: Host) -> Iterator[tuple[Conduct, str]]:
        api = self._cluster.api
        attachments = [each for each in api.all(VolumeAttachment) if each.node == node.name]
        attached = {each.source.unique_name for each in attachments if each.attached}
        # Releases differ on whether one whose detach keeps failing is listed.
        detaching = {each.source.unique_name for each in attachments if each.deleting}
        listed = {each for each in node.volumes_attached if each.startswith("kubernetes.io/csi/")}
        for name in sorted((attached ^ listed) - detaching):
            verb = "lists" if name in listed else "lacks"
            yield Conduct.LISTS_ATTACHED, f"{node.name} {verb} {name}"
        if not node.ready:
            yield Conduct.REPORTS_READY, f"{node.name} stays NotReady"
        for driver, endpoint in host.endpoints.items():
            if endpoint.registered == (driver in node.unlisted_drivers):
                verb = "lacks" if endpoint.registered else "lists"
                yield Conduct.REPORTS_DRIVERS, f"that of {node.name} {verb} {driver}"
        pods = [each for each in api.all(Pod) if each.node == node.name]
        for pod in pods:
            runs = all(host.runtime.running(pod.uid, each.name) for each in pod.spec.containers)
            if runs != pod.status.ready:
                yield (
                    Conduct.REPORTS_PODS,
                    f"pod {pod.name} stays {'not Ready' if runs else 'Ready'}",
                )
            if runs and not pod.deleting:
                for path in _outdated_files(pod, host, api):
                    yield Conduct.FOLLOWS_KEYS, f"{path} is out of date in pod {pod.name}"
            if _has_ended(pod) and not pod.status.finished:
                yield Conduct.REPORTS_END, f"pod {pod.name} stays {pod.status.phase}"
        for uid in sorted(host.runtime.pods.keys() - {each.uid for each in pods}):
            yield Conduct.REMOVES_CONTAINERS, f"those of pod {name_in(uid)} stay on {node.name}"
        if not pods and (left := _left_by_volumes(host)):
            yield Conduct.TIDIES_UP, f"{left[0]} stays on {node.name}"
        elif not pods and (staged := self._staged[node.name]):
            yield Conduct.TIDIES_UP, f"{min(staged)} stays staged on {node.name}"


def _has_ended(pod: Pod) -> bool:
    """Says whether its status shows that each container has ended, and none is to restart."""
    containers, policy = pod.status.containers, pod.spec.restart_policy
    return bool(containers) and all(
        each.state == "terminated"
        and (policy == "Never" or (policy == "OnFailure" and not each.exit_code))
        for each in containers
    )


def _outdated_files(pod: Pod, host: Host, api: ApiServer) -> Iterator[str]:
    """Yields the paths, each below its volume's name, that are missing, spare or not current."""
    for name, source in pod.spec.volumes.items():
        if not isinstance(source, FilesSource) or (due := _files_due(source, pod, api)) is None:
            continue
        plugin = f"kubernetes.io/{source.plugin}"
        folder = layout.volume_directory(pod.uid, plugin, name, host.kubelet_root)
        with suppress(SyscallError, WouldBlock):
            top = host.kernel.init.stat(f"{folder}/..data").inode
            has = {each.path(top)[1:]: each.data for each in top.walk() if each.kind is FILE}
            yield from sorted(f"{name}/{path}" for path, _ in has.items() ^ due.items())


def _files_due(source: FilesSource, pod: Pod, api: ApiServer) -> dict[str, str] | None:
    """Gives each file's content, unless a source is missing, immutable or the pod itself."""
    due: dict[str, str] = {}
    for projection in source.projections:
        key = pod.namespace, projection.name
        found = api.find(Secret, key) if projection.kind == "secret" else api.find(ConfigMap, key)
        if not found or found.immutable:
            return None
        items = projection.items or [(name, name) for name in found.data]
        due |= {path: found.data[name] for name, path in items if name in found.data}
    return due


def _is_used(store: Store, kernel: Kernel) -> bool:
    """Says whether a node has its filesystem mounted, or its raw device bound."""
    device = kernel.devices.present.get(store.disk) if store.disk else None
    return bool(store.live_on(kernel) or (device and device.is_in_use))


def _is_opposed(one: Call, other: Call) -> bool:
    """Says whether one call mounts what the other unmounts, and a kubelet waits for both."""
    return (
        one.method in _MOUNTING
        and other.method in _UNMOUNTING
        and (one.node, one.request.volume_id) == (other.node, other.request.volume_id)
        and not (one.abandoned or other.abandoned)
    )


def _repeats(call: Call, other: Call) -> bool:
    """Says whether another call that is still awaited has the same method, volume and place."""
    return (
        other is not call
        and not other.abandoned
        and (call.method, call.node, call.path) == (other.method, other.node, other.path)
        and (call.volume, call.request.volume_id) == (other.volume, other.request.volume_id)
    )


def _left_by_volumes(host: Host) -> list[str]:
    """Lists the files, loop devices and mount points that the CSI plugin has left."""
    folder = folder_at(host, f"{host.kubelet_root}/plugins/kubernetes.io/csi")
    left = [
        each.path()
        for each in (folder.walk() if folder else ())
        if each.kind is not DIRECTORY
        or each.name in ("globalmount", "dev")
        or (each.parent and each.parent.name in ("staging", "publish"))
    ]
    return left + [each.path for each in host.kernel.devices.loops]
