"""What the pod spec of a driver's node plugin says: its containers' roles, and what they see."""

import re
from collections.abc import Iterator
from posixpath import normpath

from volsim_models.api.specs import Container, HostPathSource, PodSpec, VolumeMount
from volsim_models.core.causes.base import Cause
from volsim_models.core.causes.registration import PluginLacksFolder, PluginMountNotBidirectional

REGISTRY = "/plugins_registry"
STAGING = "/plugins/kubernetes.io/csi"
# With one of these, a container can enter the node's mount namespace or have systemd mount for it.
_WAYS_OUT = re.compile(r"/|/proc(/1(/ns(/mnt)?)?)?|(/var)?/run/systemd(/private)?")


def host_mounts(spec: PodSpec, container: Container) -> Iterator[tuple[str, VolumeMount]]:
    """Yields each mount of a hostPath, after the folder of the node that it shows."""
    for mount in container.mounts:
        if isinstance(source := spec.volumes.get(mount.volume), HostPathSource):
            yield normpath(f"{source.path.rstrip('/')}/{mount.sub_path}"), mount


def registrar_of(spec: PodSpec) -> tuple[Container, str] | None:
    """Returns the container that registers the driver, and the node's folder in which it does."""
    found = [
        (container, folder)
        for container in spec.containers
        for folder, _ in host_mounts(spec, container)
        if folder.endswith(REGISTRY)
    ]
    return min(found, key=lambda each: not each[0].registration_path, default=None)


def driver_of(spec: PodSpec, root: str) -> Container:
    """Returns the container that is best placed to mount volumes below that kubelet root."""

    def fitness(container: Container) -> tuple[bool, ...]:
        mounts = list(host_mounts(spec, container))
        return (
            not why_confined(spec, container, root, stages=False),
            any(_is_within(f"{root}/pods", folder) for folder, _ in mounts),
            any(mount.propagation == "Bidirectional" for _, mount in mounts),
            not any(folder.endswith(REGISTRY) for folder, _ in mounts),
        )

    return max(spec.containers, key=fitness)


def why_confined(spec: PodSpec, container: Container, root: str, stages: bool) -> Cause | None:
    """Says why the kubelet would not see what the container mounts, if it would not.

    A container that has the node's /, /proc or systemd socket is taken to mount on the node.
    """
    mounts = sorted(host_mounts(spec, container), key=lambda each: -len(each[1].path))
    if any(_WAYS_OUT.fullmatch(folder) for folder, _ in mounts):
        return None
    for needed in [f"{root}/pods", *([f"{root}{STAGING}"] if stages else [])]:
        above = (each for each in mounts if _is_within(needed, each[1].path))
        folder, mount = next(above, ("", None))
        if not mount or folder != normpath(mount.path):
            return PluginLacksFolder(needed)
        if mount.propagation != "Bidirectional":
            return PluginMountNotBidirectional(folder)
    return None


def has_wrong_path(spec: PodSpec, registrar: Container) -> bool:
    """Says whether the path that it gives the kubelet cannot be that of the socket that it has."""
    path, folders = registrar.registration_path, host_mounts(spec, registrar)
    return bool(path) and not any(_is_within(path, folder) for folder, _ in folders)


def _is_within(path: str, folder: str) -> bool:
    return f"{path}/".startswith(f"{folder.rstrip('/')}/")
