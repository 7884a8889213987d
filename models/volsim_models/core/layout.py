"""Where the kubelet keeps things on disk. `root` is its --root-dir."""

import re

KUBELET = "/var/lib/kubelet"
PODS = f"{KUBELET}/pods"
PLUGINS = f"{KUBELET}/plugins"
_OTHER_ROOT = re.compile(r"^/.*?/(?=pods/<|plugins/kubernetes\.io/)")


def pod_directory(uid: str, root: str = KUBELET) -> str:
    return f"{root}/pods/{uid}"


def volume_directory(uid: str, plugin: str, name: str, root: str = KUBELET) -> str:
    return f"{root}/pods/{uid}/volumes/{plugin_directory(plugin)}/{name}"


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


def parent(path: str) -> str:
    return path.rpartition("/")[0] or "/"


def pod_of(path: str) -> str:
    """The UID of the pod in whose directory this path lies, if any."""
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
    return None


def volume_above(path: str) -> str:
    """The name of the pod's volume in whose directories this path lies, if any."""
    match below_pods(path).split("/"):
        case [_, "volumes", _, name, *_] | [_, "volume-subpaths", name, *_]:
            return name
    return ""
