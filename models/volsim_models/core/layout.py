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
