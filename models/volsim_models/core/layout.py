"""Where the kubelet keeps things on disk."""

KUBELET = "/var/lib/kubelet"
PODS = f"{KUBELET}/pods"
PLUGINS = f"{KUBELET}/plugins"


def pod_directory(uid: str) -> str:
    return f"{PODS}/{uid}"


def volume_directory(uid: str, plugin: str, name: str) -> str:
    return f"{PODS}/{uid}/volumes/{plugin_directory(plugin)}/{name}"


def subpaths_directory(uid: str) -> str:
    return f"{PODS}/{uid}/volume-subpaths"


def parent(path: str) -> str:
    return path.rpartition("/")[0] or "/"


def pod_of(path: str) -> str:
    """The UID of the pod in whose directory this path lies, if any."""
    return path.removeprefix(f"{PODS}/").partition("/")[0]


def plugin_directory(plugin: str) -> str:
    return plugin.replace("/", "~")


def pod_volume_of(path: str) -> tuple[str, str] | None:
    """The pod's UID and the volume's name, if this is a volume's mount point or a subPath's."""
    match path.removeprefix(f"{PODS}/").split("/"):
        case [uid, "volumes", _, name] | [uid, "volume-subpaths", name, _, _]:
            return uid, name
        case [uid, "volumes", "kubernetes.io~csi", name, "mount"]:
            return uid, name
    return None


def volume_above(path: str) -> str:
    """The name of the pod's volume in whose directories this path lies, if any."""
    match path.removeprefix(f"{PODS}/").split("/"):
        case [_, "volumes", _, name, *_] | [_, "volume-subpaths", name, *_]:
            return name
    return ""
