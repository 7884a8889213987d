"""Reads the pods as kubectl lists them, and each component's desired and actual state."""

from collections.abc import Iterator

from volsim._observe.pods import PodHistory
from volsim._observe.state import volume_names
from volsim._views.html.rows import About, Belief, Fact, Key, PodRow, Row
from volsim._views.html.scope import Scope
from volsim_models.api.objects import Node
from volsim_models.core.releases import Change
from volsim_models.kubelet.volumemanager.base import Volumes
from volsim_models.world.cluster import Cluster
from volsim_models.world.host import Host

CONTROLLER, REQUESTS, CLOUD = "attach/detach controller", "VolumeAttachments", "the cloud"
_WHY_LISTED = "the controller tells the kubelet there what it may mount"

Found = Iterator[tuple[Key, Row]]


def pod_rows(pod_history: PodHistory, scope: Scope) -> Found:
    for uid, pod in scope.live.items():
        life, containers = pod_history.lives[uid], pod.status.containers
        containers += tuple(each for each in pod.status.init_containers if each.sidecar)
        sidecars = sum(each.sidecar for each in pod.spec.init_containers)
        running = sum(each.state == "running" for each in containers)
        ready = f"{running}/{len(pod.spec.containers) + sidecars}"
        restarts = sum(each.restarts for each in containers)
        row = PodRow(scope.about(uid), ready, life.status, restarts, life.created, pod.node)
        yield ("pods", row.about.pod, uid), row


def control_plane_rows(cluster: Cluster, scope: Scope) -> Found:
    yield from _controller(cluster, scope)
    yield from _disks(cluster, scope)


def _controller(cluster: Cluster, scope: Scope) -> Found:
    if not cluster.manager:
        down, up = "the controller manager is down", "the controller manager is up again"
        yield ("state", 0), Fact(About(), CONTROLLER, down, up, is_trouble=True)
    if not cluster.attacher:
        down, up = "the attacher is down", "the attacher is up again"
        yield ("state", 1), Fact(About(), REQUESTS, down, up, is_trouble=True)
    volumes = cluster.attach_detach.state.volumes if cluster.attach_detach else {}
    for volume in volumes.values():
        if scope.shows_volume(volume.name):
            about = About("", volume.name)
            for node in volume.desired | volume.actual:
                wish, known = volume.desired.get(node), volume.actual.get(node)
                pods = [scope.labels.name(pod.uid) for pod in wish.pods.values()] if wish else []
                more = f" and {len(pods) - 3} more" if len(pods) > 3 else ""
                whom = f"{'pods' if len(pods) > 1 else 'pod'} {', '.join(pods[:3])}{more}"
                desired = f"attached, for {whom}" if pods else ""
                actual = known.machine.state if known else ""
                settled = bool(wish) and actual == "attached"
                thing = f"{volume.name} on {node}"
                row = Belief(about, CONTROLLER, node, thing, desired, actual, settled)
                yield ("state", 0, volume.name, node), row


def _disks(cluster: Cluster, scope: Scope) -> Found:
    for each in scope.attachments():
        about = About("", each.volume)
        desired = "detached" if each.deleting else "attached"
        actual = "attached" if each.attached else "detached"
        thing = f"{each.volume} on {each.node}"
        row = Belief(about, REQUESTS, each.node, thing, desired, actual, desired == actual)
        yield ("state", 1, each.volume, each.node), row
    for store in cluster.cloud.stores.values():
        if store.attached and scope.shows_volume(store.name):
            about = About("", store.name)
            for node, read_only in store.attached.items():
                mode = ", read-only" if read_only else ""
                text = f"{store.name} is attached to {node}{mode}"
                yield ("state", 2, store.name, node), Fact(about, CLOUD, text, "")


def node_rows(cluster: Cluster, host: Host, scope: Scope) -> Found:
    name, place = host.name, ("state", 3, host.name)
    if trouble := host.trouble():
        back = f"the kubelet on {name} is up, and reaches the API server"
        yield (*place, 0), Fact(About(), f"kubelet on {name}", trouble.text, back, is_trouble=True)
    if host.kubelet:
        has_desired = Change.VOLUME_MANAGER in cluster.release
        for key, row in _kubelet(name, host.kubelet.volumes, scope):
            yield (*place, 1, *key), row if has_desired else row._replace(desired="?", settled=True)
    if node := cluster.api.find(Node, ("", name)):
        component = f"status of {name}"
        if not node.ready:
            text, back = f"{name} is NotReady", f"{name} is Ready again"
            yield (*place, 2), Fact(About(), component, text, back)
        lists = {"volumesAttached": node.volumes_attached, "volumesInUse": node.volumes_in_use}
        for field, names in lists.items():
            if names:
                for volume in volume_names(cluster, names):
                    if scope.shows(about := About("", volume)):
                        texts = f"{field} lists {volume}", f"{field} no longer lists {volume}"
                        why = _WHY_LISTED if field == "volumesAttached" else ""
                        yield (*place, 2, volume, field), Fact(about, component, *texts, why=why)


def _kubelet(node: str, volumes: Volumes, scope: Scope) -> Iterator[tuple[Key, Belief]]:
    component = f"kubelet on {node}"
    for unique in volumes.desired.volumes | volumes.actual.volumes:
        wanted, known = volumes.desired.volumes.get(unique), volumes.actual.volumes.get(unique)
        uses = {uid: each.use for uid, each in known.pods.items()} if known else {}
        uses |= wanted.pods if wanted else {}
        spec = known.spec if known else next(iter(uses.values())).spec
        name = spec.known_as
        for uid, use in uses.items():
            if scope.shows(about := scope.about(uid, name)):
                scope.note(about)
                desired = "mounted" if wanted and uid in wanted.pods else ""
                actual = known.pods[uid].machine.state if known and uid in known.pods else ""
                thing = f"{use.spec.name} of {about.pod}"
                row = Belief(about, component, node, thing, desired, actual, desired == actual)
                yield (name, unique, uid), row
        shared = any(use.device_plugin for use in uses.values()) or (
            known and (known.attachable or known.device_may_be_mounted)
        )
        if shared and scope.shows(about := About("", name)):
            desired = "mounted" if wanted else ""
            attached = "attached" if known and known.attachable else ""
            actual = known.device.state if known and known.device_may_be_mounted else attached
            thing = f"{name} device"
            row = Belief(about, component, node, thing, desired, actual, desired == actual)
            yield (name, unique), row
