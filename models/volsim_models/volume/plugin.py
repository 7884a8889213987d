"""What a volume plugin offers the kubelet, and what it is given."""

from enum import Enum

from attrs import Factory, field, frozen

from volsim_models.api.component import Component
from volsim_models.api.objects import Claim, ConfigMap, Pod, Secret
from volsim_models.api.placement import NodeTerms
from volsim_models.api.specs import Source
from volsim_models.core import layout
from volsim_models.core.causes.base import Cause, Causes
from volsim_models.core.extension import helper
from volsim_models.core.notes import Tracking
from volsim_models.core.protocol import Steps
from volsim_models.linux.process import Process
from volsim_models.volume.kubelet_files import KubeletFiles
from volsim_models.volume.mount_utils import Mounter
from volsim_models.volume.node_storage import NodeStorage


@frozen
class VolumeSpec:
    """volume.Spec: a pod's own volume, or the PV behind its claim."""

    name: str  # the inner name, which directories use: the PV's for a claim
    source: Source
    read_only: bool = False
    access_modes: tuple[str, ...] = ()
    mount_options: tuple[str, ...] = ()
    node_terms: NodeTerms = ()
    # What explanations call it, which is the same for pods that give one disk two names.
    known_as: str = field(default=Factory(lambda self: self.name, takes_self=True), kw_only=True)
    is_block: bool = field(default=False, kw_only=True)
    selinux_label: str = field(default="", kw_only=True)  # to mount it with
    group: int | None = field(default=None, kw_only=True)  # that its pods' containers join
    is_provisioned: bool = field(default=False, kw_only=True, eq=False)
    # For a PV, its claim and its own capacity, as the populator has read them.
    claim: Claim | None = field(default=None, kw_only=True, eq=False)
    capacity: float = field(default=0, kw_only=True, eq=False)


class Occasion(Enum):
    """Why a volume is set up."""

    FIRST = "it is not known to be mounted"
    REMOUNT = "it is mounted, and its plugin refreshes it"
    FOUND = "it was found on disk when the kubelet started"


# A pod's UID and its volume's name, or "" and the path of a mount for the whole node.
MountKey = tuple[str, str]


@frozen
class VolumeHost:
    """volume.VolumeHost: what the kubelet gives its plugins."""

    component: Component
    node: str
    process: Process
    mounter: Mounter
    storage: NodeStorage
    tracking: Tracking[MountKey]
    restart: Causes  # what stopped the kubelet before this one, if there was one
    root: str  # the kubelet's
    registered: dict[str, Pod] = Factory(dict)  # by UID: whose Secrets and ConfigMaps it watches
    selinux: bool = False  # whether the node enforces it
    # The immutable ones among those, which it reads only once; by kind, namespace and name.
    immutables: dict[tuple[str, str, str], Secret | ConfigMap] = Factory(dict)

    @property
    def files(self) -> KubeletFiles:
        return KubeletFiles(self.process)

    def is_named_by_a_pod(self, kind: str, namespace: str, name: str) -> bool:
        """Whether a registered pod keeps that Secret or ConfigMap in the kubelet's cache."""
        specs = (pod.spec for pod in self.registered.values() if pod.namespace == namespace)
        return any((kind, name) == (p.kind, p.name) for spec in specs for p in spec.projections)


class VolumePlugin:
    """A plugin whose volumes belong to one pod each."""

    name: str

    def __init__(self, host: VolumeHost) -> None:
        self.host, self.process, self.mounter = host, host.process, host.mounter
        self.files, self.client = host.files, host.component.client
        self.release, self.log = host.component.release, host.component.log

    def unique_name(self, spec: VolumeSpec, uid: str) -> str:
        return f"{self.name}/{uid}-{spec.name}"

    @helper
    def get_path(self, spec: VolumeSpec, uid: str) -> str:
        """GetPath."""
        return layout.volume_directory(uid, self.name, spec.name, self.host.root)

    def requires_remount(self, spec: VolumeSpec) -> bool:
        """RequiresRemount."""
        return False

    def construct_volume_spec(self, name: str, path: str) -> VolumeSpec:
        """ConstructVolumeSpec: as much as a pod's folder at `path` tells of its volume."""
        raise NotImplementedError

    def new_mounter(self, spec: VolumeSpec, pod: Pod) -> None:
        """NewMounter."""

    def set_up(self, spec: VolumeSpec, pod: Pod, occasion: Occasion) -> Steps[None]:
        """SetUp."""
        raise NotImplementedError

    def new_unmounter(self, spec: VolumeSpec, uid: str) -> None:
        """NewUnmounter."""

    def tear_down(self, spec: VolumeSpec, pod: Pod) -> Steps[None]:
        """TearDown."""
        raise NotImplementedError


class DevicePlugin(VolumePlugin):
    """A plugin whose volumes are mounted once for the node, and shared by its pods."""

    def can_device_mount(self, spec: VolumeSpec) -> bool:
        """CanDeviceMount."""
        return True

    def is_device_opened(self, spec: VolumeSpec) -> bool:
        """isDeviceOpened, which can tell only if the kubelet knows a real device's path."""
        return False

    def can_attach(self, spec: VolumeSpec) -> bool:
        """CanAttach."""
        raise NotImplementedError

    def check_device_path(self, spec: VolumeSpec, blanked: Cause | None) -> None:
        """How WaitForAttach begins. `blanked` says why the kubelet lacks the device's path."""

    def wait_for_attach(self, spec: VolumeSpec) -> Steps[None]:
        """WaitForAttach."""
        raise NotImplementedError

    def get_device_mount_path(self, spec: VolumeSpec) -> str:
        """GetDeviceMountPath."""
        raise NotImplementedError

    def mount_device(self, spec: VolumeSpec) -> Steps[None]:
        """MountDevice."""
        raise NotImplementedError

    def unmount_device(self, spec: VolumeSpec) -> Steps[None]:
        """UnmountDevice."""
        raise NotImplementedError
