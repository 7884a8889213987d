"""Lists a node's mounts: the host's tree, those of other namespaces, and those in none."""

import re

from volsim._views.html.rows import About, Key, MountRow, Rows
from volsim._views.html.scope import Scope
from volsim_models.core import layout
from volsim_models.core.causes.base import name_in
from volsim_models.linux.mounts import Mount
from volsim_models.linux.views import optional_fields
from volsim_models.world.host import Host

DETACHED = "no namespace: detached lazily"
_CLUTTER = re.compile(r"(?<=volumes/)[^/]*~[^/]*|(?<=plugins/)kubernetes\.io/.*(?=/globalmount)")
_HASH = re.compile(r"(?<=[0-9a-f]{6})[0-9a-f]{26,}")


def about_path(path: str, volume: str = "") -> About:
    match path.removeprefix(f"{layout.PODS}/").split("/"):
        case [uid, "volumes", _, name, *_] | [uid, "volume-subpaths", name, *_] if uid:
            return About(name_in(uid), volume or name)
    return About("", volume)


def short_path(path: str) -> str:
    return _HASH.sub("…", _CLUTTER.sub("…", path.replace(f"{layout.KUBELET}/", "")))


class MountTree:
    """Keeps a node's rows until its mounts change."""

    def __init__(self, host: Host, scope: Scope) -> None:
        self._host, self._scope, self._rows = host, scope, Rows()
        self._seen: list[object] | None = None
        host.kernel.changed.listeners.append(self._forget)

    def rows(self) -> Rows:
        # The kernel signals neither a boot nor a change of propagation.
        now: list[object] = [(m, m.group, m.master) for m in self._host.kernel.host.mounts]
        if now != self._seen:
            self._seen, self._rows = now, _mount_rows(self._host, self._scope)
        return self._rows

    def _forget(self) -> None:
        self._seen = None


def _mount_rows(host: Host, scope: Scope) -> Rows:
    kernel, rows = host.kernel, Rows()

    def add(mount: Mount, place: Key, namespace: str, pod: str = "", depth: int = 0) -> None:
        about = about_path(mount.point, mount.filesystem.volume)
        about = about._replace(pod=pod or about.pod)
        if not any(about) or scope.shows(about):
            place = (*place, mount.id)
            if mount.parent or not pod:  # a container's root is of no interest
                rows[place] = _row(mount, about, host.name, namespace, depth)
                depth += 1
            for child in mount.children.values():
                add(child, place, namespace, pod, depth)

    if kernel.running:
        add(kernel.host.root, ("mounts", host.name, 0), "")
    pods = {
        process.namespace: name_in(uid)
        for uid, entry in host.runtime.pods.items()
        for running in entry.running.values()
        for process in running.processes[:1]
    }
    for namespace in dict.fromkeys(each.namespace for each in kernel.processes.values()):
        if namespace is not kernel.host:
            # A container that is starting is not among those that run.
            is_container = namespace.owner.startswith("container ")
            starting = namespace.owner.split()[-1] if is_container else ""
            pod = pods.get(namespace, starting)
            add(namespace.root, ("mounts", host.name, 1), namespace.owner, pod)
    for process in kernel.processes.values():
        for file in process.files:
            if not file.place.mount.namespace:
                add(file.place.mount, ("mounts", host.name, 2), DETACHED)
    return rows


def _row(mount: Mount, about: About, node: str, namespace: str, depth: int) -> MountRow:
    above, filesystem = mount.parent.point if mount.parent else "/", mount.filesystem
    short = short_path(mount.point)
    if above != "/":
        short = f"…{mount.point.removeprefix(above)}" if mount.point != above else "(stacked on it)"
    inside = f"[{short_path(mount.root_path)}]" if mount.root_path != "/" else ""
    holders = tuple(
        f"{file.process.name} {'works in' if file.is_cwd else 'holds'} "
        f".{file.place.inode.path(mount.root)}"
        for file in mount.holders
    )
    return MountRow(
        about,
        node,
        namespace,
        depth,
        mount.point,
        short,
        f"{filesystem.volume or filesystem.type}{inside}{' ro' if mount.read_only else ''}",
        mount.references,
        " ".join(optional_fields(mount)) or "private",
        holders,
        filesystem.health.value,
        short_path(mount.origin.text),
        mount.propagated,
    )
