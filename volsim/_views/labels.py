"""Names pods, mounts and components as every picture and page shows them."""

import re
from collections import Counter
from collections.abc import Iterable

from volsim._engine.actors import Entry
from volsim._observe.ground_truth import MountChange, PodChange, StorageChange
from volsim_models.core import layout
from volsim_models.core.causes.base import name_in
from volsim_models.csi.drivers.fuse import FuseService
from volsim_models.csi.drivers.juicefs import JuiceFsService
from volsim_models.csi.drivers.mountpoint import MountpointService
from volsim_models.world.components import ComponentName, Part

_UID = re.compile(r"<[^<>\s]+>")
_CLUTTER = re.compile(
    r"(?<=volumes/)[^/\s]*~[^/\s]*|(?<=plugins/)kubernetes\.io/\S*(?=/globalmount)"
)
_HASH = re.compile(r"(?<=[0-9a-f]{6})[0-9a-f]{26,}")
_PROGRAMS = {
    "controller-manager": "controller manager",
    "driver": "node plugin",
    "fuse": "FUSE daemon",
    "runtime": "container runtime",
    "server": "file server",
    "dns": "DNS name",
}
_STORAGE = {"claim": "claim", "pv": "PV", "disk": "disk of"}
_OUTAGES = {
    Part.NODE: "powered off",
    Part.NETWORK: "cut off from the API server",
    Part.STORAGE: "not answering",
    Part.DEVICE: "gone",
    Part.EXPORT: "withdrawn",
    Part.DNS: "not resolving",
    Part.CREDENTIALS: "revoked",
}


class PodLabels:
    """Names the pods of a trace by UID, each with its namespace if the run has several."""

    def __init__(self, trace: Iterable[Entry]) -> None:
        records = (entry.record for entry in trace)
        pods = {each.uid: each for each in records if isinstance(each, PodChange)}
        self._has_namespaces = len({pod.namespace for pod in pods.values()}) > 1
        self.names: dict[str, str] = {}  # by UID
        self._pods: dict[str, PodChange] = {}
        self._labels: dict[str, str] = {}
        self._lives = Counter[str]()
        for pod in pods.values():
            self.add(pod)

    def add(self, pod: PodChange) -> None:
        """Names one more pod."""
        name = f"{pod.namespace}/{pod.name}" if self._has_namespaces else pod.name
        self._lives[name] += 1
        self._pods[pod.uid], self.names[pod.uid] = pod, name
        self._labels[pod.uid] = name if self._lives[name] == 1 else f"{name}#{self._lives[name]}"

    def name(self, uid: str) -> str:
        """Returns the name that a pod shares with those that replace it, such as web-0."""
        return self.names.get(uid) or name_in(uid)

    def label(self, uid: str) -> str:
        """Returns the name of this one pod: web-0, and then web-0#2 for the next of that name."""
        return self._labels.get(uid) or uid.strip("<>")

    def node(self, uid: str) -> str:
        return self._pods[uid].node if uid in self._pods else ""

    def named(self, name: str) -> list[str]:
        """Returns the UIDs of the pods that a step may mean by NAME or NAMESPACE/NAME."""
        pods = self._pods.values()
        return [pod.uid for pod in pods if name in (pod.name, f"{pod.namespace}/{pod.name}")]


def uid_in(text: str) -> str:
    """Returns the first pod's UID in a path or a message, if it has one."""
    found = _UID.search(text)
    return found[0] if found else ""


def short_paths(text: str) -> str:
    """Leaves out of the kubelet's paths its own folder, the names of plugins, and hashes."""
    return short_hashes(_CLUTTER.sub("…", text.replace(f"{layout.KUBELET}/", "")))


def short_hashes(text: str) -> str:
    return _HASH.sub("…", text)


def program_of(actor: str) -> tuple[str, str]:
    """Returns what an actor's program is called, and its node if it runs on one."""
    if actor == "driver/controller":
        return "controller plugin", ""
    kind, _, node = actor.partition("/")
    return _PROGRAMS.get(kind, kind), node


def component_label(component: ComponentName) -> str:
    """Names a component, without its node."""
    name = "server" if component.part is Part.STORAGE else program_of(component.part.value)[0]
    return f"{name} of {component.volume}" if component.volume else name


def outage_words(component: ComponentName) -> str:
    """Says what state a component is in while it is stopped."""
    return _OUTAGES.get(component.part, "down")


def storage_label(change: StorageChange) -> str:
    return f"{_STORAGE[change.kind]} {change.name}"


def mount_label(mount: MountChange, pods: PodLabels) -> str:
    """Names a mount by what it is for. Any other mount goes by its path."""
    for home in (f"{each.home}/" for each in (FuseService, JuiceFsService, MountpointService)):
        if mount.path.startswith(home):
            _, *inside = mount.path.removeprefix(home).split("/")
            return "/".join([mount.volume, *inside]) + " FUSE mount"
    match layout.below_root(mount.path).split("/"):
        case ["pods", uid, "volumes", plugin, name, *inside]:
            inside = inside[1:] if plugin.endswith("~csi") else inside
            return f"{pods.label(uid)}: {'/'.join([name, *inside])} mount"
        case ["pods", uid, "volume-subpaths", _, *rest]:
            return f"{pods.label(uid)}: subPath {'/'.join(rest)}"
        case ["plugins", _, _, "volumeDevices", "publish", name, uid]:
            return f"{pods.label(uid)}: {name} device"
        case ["plugins", _, _, "volumeDevices", name, "dev", uid]:
            return f"{pods.label(uid)}: {name} map"
        case ["plugins", _, "gce-pd", "mounts", _]:
            return f"{mount.volume} device mount"
        case ["plugins", *rest] if "globalmount" in rest:
            inside = rest[rest.index("globalmount") + 1 :]
            return "/".join([mount.volume, *inside]) + " staging mount"
    return mount.path
