"""How each component of the real cluster is stopped and started."""

from collections.abc import Callable
from functools import partial

from volsim._tools.confirm.lab import names, settings
from volsim._tools.confirm.lab.cluster import Cluster
from volsim._tools.confirm.lab.common import program, stop_file
from volsim._tools.confirm.lab.node import Node
from volsim._tools.confirm.lab.process import Process
from volsim._tools.confirm.lab.storage import cloud, devices, nfs
from volsim_models.world.components import ComponentName

Switch = Callable[[Cluster, ComponentName, bool], None]  # the flag is whether it is to be on


def _set(unit: Process | Node, on: bool) -> None:
    if on:
        unit.start()
    else:
        unit.stop()


def _on_node(service: str, cluster: Cluster, component: ComponentName, on: bool) -> None:
    node = cluster.nodes[component.node]
    node.check_power()
    _set(getattr(node, service), on)


def _sidecar(cluster: Cluster, component: ComponentName, on: bool) -> None:
    _set(cluster.sidecars[component.part], on)


def _fuse(cluster: Cluster, component: ComponentName, on: bool) -> None:
    handle = names.handle_of(component.volume)
    action = settings.current().drivers[cloud.find(handle).driver].recover if on else "kill"
    cluster.nodes[component.node].run(*program("storage.fuse", action, handle))


def _storage(cluster: Cluster, component: ComponentName, on: bool) -> None:
    """Makes an NFS server, a disk or a volume's FUSE daemons hang, or answer again."""
    if component.volume in settings.current().exports:
        _server_of(cluster, component).set_hung(not on)
        return
    with cloud.editing(handle := names.handle_of(component.volume)) as volume:
        volume.hung = not on
    devices.set_hung(handle, not on)
    if settings.current().drivers[volume.driver].kind == "fuse":
        for node in (each for each in cluster.nodes.values() if each.is_on):
            node.run(*program("storage.fuse", "answer" if on else "hang", handle))


def _device(cluster: Cluster, component: ComponentName, on: bool) -> None:
    node = component.node
    with cloud.editing(handle := names.handle_of(component.volume)) as volume:
        volume.unplugged = [each for each in volume.unplugged if each != node]
        if not on:
            volume.unplugged.append(node)
    if not on:
        devices.disconnect(handle, node)
    elif node in volume.attached:
        devices.connect(handle, node, volume.capacity)


def _server_of(cluster: Cluster, component: ComponentName) -> nfs.Server:
    if not (export := settings.current().exports.get(component.volume)):
        raise LookupError(f"{component.volume} has no NFS server")
    return cluster.servers[export[0]]


def _dns(cluster: Cluster, component: ComponentName, on: bool) -> None:
    server = _server_of(cluster, component)
    for node in cluster.nodes.values():
        node.set_resolving(server, on)


def _registrar(cluster: Cluster, component: ComponentName, on: bool) -> None:
    cluster.nodes[component.node].check_power()
    if on:
        stop_file(component.node).unlink(missing_ok=True)
    else:
        stop_file(component.node).touch()


# By the first word of a component's name.
SWITCHES: dict[str, Switch] = {
    "controller-manager": lambda cluster, _, on: _set(cluster.control_plane.controller_manager, on),
    **dict.fromkeys(("attacher", "provisioner", "resizer"), _sidecar),
    "node": lambda cluster, name, on: _set(cluster.nodes[name.node], on),
    "network": lambda cluster, name, on: cluster.nodes[name.node].connect(on),
    "kubelet": partial(_on_node, "kubelet"),
    "driver": partial(_on_node, "plugin"),
    "registrar": _registrar,
    "fuse": _fuse,
    "device": _device,
    "storage": _storage,
    "server": lambda cluster, name, on: _server_of(cluster, name).set_running(on),
    "export": lambda cluster, name, on: _server_of(cluster, name).set_exported(on),
    "dns": _dns,
}
NEED_VM = ("device", "storage", "server", "export", "dns")
