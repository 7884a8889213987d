"""Where the kubelet keeps things on disk. `root` is its --root-dir."""

import re

KUBELET = "/var/lib/kubelet"
PODS = f"{KUBELET}/pods"
PLUGINS = f"{KUBELET}/plugins"
_OTHER_ROOT = re.compile(r"^/.*?/(?=pods/<|plugins/kubernetes\.io/)")
_DEVICES = "plugins/kubernetes.io/csi/volumeDevices"


def pod_directory(uid: str, root: str = KUBELET) -> str:
    return f"{root}/pods/{uid}"


def volume_directory(uid: str, plugin: str, name: str, root: str = KUBELET) -> str:
    return f"{root}/pods/{uid}/volumes/{plugin_directory(plugin)}/{name}"


def pod_plugin_directory(uid: str, plugin: str, root: str = KUBELET) -> str:
    return f"{root}/pods/{uid}/plugins/{plugin_directory(plugin)}"


def subpaths_directory(uid: str, root: str = KUBELET) -> str:
    return f"{root}/pods/{uid}/volume-subpaths"


def below_root(path: str) -> str:
    """Takes the kubelet's root off a path, on whichever node. Any other path stays as it is."""
    if path.startswith(f"{KUBELET}/"):
        return path[len(KUBELET) + 1 :]
    return _OTHER_ROOT.sub("", path)


def below_pods(path: str) -> str:
    """Returns the part of a path from the pod's UID on. Any other path stays as it is."""
    rest = below_root(path)
    return rest[len("pods/") :] if rest.startswith("pods/") else path


def block_staging(name: str, root: str = KUBELET) -> str:
    return f"{root}/{_DEVICES}/staging/{name}"


def block_target(uid: str, name: str, root: str = KUBELET) -> str:
    """Where a driver publishes a raw block volume for a pod."""
    return f"{root}/{_DEVICES}/publish/{name}/{uid}"


def block_data(name: str, root: str = KUBELET) -> str:
    """The folder of a raw block volume's vol_data.json."""
    return f"{root}/{_DEVICES}/{name}/data"


def global_map_path(name: str, root: str = KUBELET) -> str:
    """The folder in which the kubelet binds a raw block volume once more for each pod."""
    return f"{root}/{_DEVICES}/{name}/dev"


def device_link(uid: str, name: str, root: str = KUBELET) -> str:
    return f"{root}/pods/{uid}/volumeDevices/kubernetes.io~csi/{name}"


def is_of_raw_device(path: str) -> bool:
    """Says whether the path lies in the kubelet's folder for raw block volumes."""
    return _DEVICES in path


def parent(path: str) -> str:
    return path.rpartition("/")[0] or "/"


def pod_of(path: str) -> str:
    """The UID of the pod in whose directory this path lies, or whose raw device it is, if any."""
    if is_of_raw_device(path):
        return (_device_use(path) or ("", ""))[0]
    return below_pods(path).partition("/")[0]


def plugin_directory(plugin: str) -> str:
    return plugin.replace("/", "~")


def pod_volume_of(path: str) -> tuple[str, str] | None:
    """The pod's UID and the volume's name, if this is a volume's mount point or a subPath's."""
    match below_pods(path).split("/"):
        case [uid, "volumes", _, name] | [uid, "volume-subpaths", name, _, _]:
            return uid, name
        case [uid, "volumes", "kubernetes.io~csi", name, "mount"]:
            return uid, name
    return _device_use(path)


def volume_above(path: str) -> str:
    """The name of the pod's volume in whose directories this path lies, if any."""
    match below_pods(path).split("/"):
        case [_, "volumes", _, name, *_] | [_, "volume-subpaths", name, *_]:
            return name
    return (_device_use(path) or ("", ""))[1]


def _device_use(path: str) -> tuple[str, str] | None:
    match path.partition(f"/{_DEVICES}/")[2].split("/"):
        case ["publish", name, uid] | [name, "dev", uid]:
            return uid, name
    return None
