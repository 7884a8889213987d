"""What manifests ask for, as far as it touches volumes."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, Literal, NamedTuple

from attrs import evolve, field, frozen

from volsim_models.api.placement import Placement, Taint
from volsim_models.core.layout import KUBELET
from volsim_models.core.protocol import SECOND

if TYPE_CHECKING:
    from volsim_models.api.objects import Claim


FILESYSTEM, BLOCK = "Filesystem", "Block"  # the volume modes


@frozen
class ClaimSource:
    claim: str
    read_only: bool = False
    template: "Claim | None" = None  # of a generic ephemeral volume


class SecretRefs(NamedTuple):
    """The namespace and name of the Secret for each call. An inline volume's has only a name."""

    controller_publish: tuple[str, str] | None = None
    node_stage: tuple[str, str] | None = None
    node_publish: tuple[str, str] | None = None
    controller_expand: tuple[str, str] | None = None
    node_expand: tuple[str, str] | None = None
    provisioner: tuple[str, str] | None = None


@frozen
class CsiSource:
    driver: str
    handle: str
    read_only: bool = False
    fs_type: str = ""
    attributes: tuple[tuple[str, str], ...] = ()  # volumeAttributes
    inline: bool = False  # whether it is written in the pod, and lives as long as that
    secrets: SecretRefs = SecretRefs()  # noqa: RUF009
    in_tree: str = ""  # the volume source that it was migrated from when it was read, if any

    @property
    def unique_name(self) -> str:
        return f"kubernetes.io/csi/{self.driver}^{self.handle}"


@frozen
class CloudDiskSource:
    """A disk that an in-tree plugin attaches."""

    plugin: ClassVar[str]  # which is its provisioner's name too
    driver: ClassVar[str]  # that it migrates to
    disk: str
    read_only: bool = False

    @property
    def unique_name(self) -> str:
        return f"{self.plugin}/{self.disk}"


class GcePdSource(CloudDiskSource):
    plugin, driver = "kubernetes.io/gce-pd", "pd.csi.storage.gke.io"


class AwsEbsSource(CloudDiskSource):
    plugin, driver = "kubernetes.io/aws-ebs", "ebs.csi.aws.com"


CLOUD_DISKS = {each.plugin: each for each in (GcePdSource, AwsEbsSource)}


@frozen
class LocalSource:
    path: str


@frozen
class HostPathSource:
    path: str
    type: str = ""


@frozen
class EmptyDirSource:
    memory: bool = False
    unknown_medium: str = ""  # which the API server accepts, and the kubelet does not


@frozen
class Projection:
    """Files from a Secret or a ConfigMap, or, with no kind, from the pod itself."""

    kind: Literal["secret", "configmap", ""]
    name: str = ""
    items: tuple[tuple[str, str], ...] = ()  # a key or a field, and a path; none is every key
    optional: bool = False


@frozen
class FilesSource:
    plugin: Literal["secret", "configmap", "projected", "downward-api"]
    projections: tuple[Projection, ...]


@frozen
class NfsSource:
    server: str
    path: str
    read_only: bool = False


@frozen
class GlusterfsSource:
    endpoints: str
    path: str
    read_only: bool = False


@frozen
class RemovedSource:
    """A volume of an in-tree plugin that the release no longer has, or has turned off."""

    kind: str  # the name of its field, such as cephfs


AttachableSource = CsiSource | CloudDiskSource
RemoteSource = AttachableSource | NfsSource | GlusterfsSource
Source = RemoteSource | LocalSource | HostPathSource | EmptyDirSource | FilesSource | RemovedSource


def name_for(source: Source, outer_name: str) -> str:
    """Returns the name of a volume that is written in a pod, and so has no PV to be named by."""
    return source.disk.rpartition("/")[2] if isinstance(source, CloudDiskSource) else outer_name


@frozen
class VolumeMount:
    volume: str
    path: str
    sub_path: str = ""
    sub_path_expr: str = ""
    read_only: bool = False
    propagation: str = ""  # None, HostToContainer or Bidirectional


@frozen
class VolumeDevice:
    volume: str
    path: str


class SELinuxOptions(NamedTuple):
    user: str = ""
    type: str = ""
    level: str = ""


class Security(NamedTuple):
    """A container's security context, with what it takes from its pod's."""

    user: int = 0  # root stands for an image's own user too, which is not known
    groups: tuple[int, ...] = (0,)
    selinux: SELinuxOptions | None = None
    privileged: bool = False


@frozen
class Container:
    name: str
    image: str = ""
    command: tuple[str, ...] = ()
    mounts: tuple[VolumeMount, ...] = ()
    env: tuple[tuple[str, str], ...] = ()  # a field of the pod stands as $(metadata.name)
    sidecar: bool = False
    termination_log: str = "/dev/termination-log"
    registration_path: str = ""  # a registrar's --kubelet-registration-path
    devices: tuple[VolumeDevice, ...] = ()
    security: Security = Security()  # noqa: RUF009
    has_args: bool = field(default=False, eq=False)


@frozen(slots=False)
class PodSpec:
    containers: tuple[Container, ...]
    init_containers: tuple[Container, ...]
    volumes: dict[str, Source | ClaimSource]  # only those that a container mounts
    restart_policy: str
    grace_period: int
    node_name: str
    placement: Placement
    labels: dict[str, str]
    fs_group: int | None = None
    skips_matching_root: bool = False  # fsGroupChangePolicy: OnRootMismatch
    completes: bool = False  # whether its containers exit by themselves, as a Job's do
    unmounted: dict[str, ClaimSource] = field(factory=dict)  # claims that no container mounts
    # The kind and the name of each Secret and ConfigMap that its containers' variables need.
    variable_sources: tuple[tuple[str, str], ...] = ()
    relabels: bool = False  # seLinuxChangePolicy: Recursive
    active_deadline: int | None = None  # at which a real kubelet fails the pod; this one does not

    def for_pod(self, name: str) -> "PodSpec":
        """Returns the spec with the claims of its ephemeral volumes named after that pod."""
        return self.with_ephemeral(lambda outer, source: evolve(source, claim=f"{name}-{outer}"))

    def with_ephemeral(self, changed: Callable[[str, ClaimSource], ClaimSource]) -> "PodSpec":
        """Returns the spec with each ephemeral volume changed, given its name and its source."""
        mounted, unmounted = (
            {
                outer: changed(outer, source)
                for outer, source in volumes.items()
                if isinstance(source, ClaimSource) and source.template
            }
            for volumes in (self.volumes, self.unmounted)
        )
        if not (mounted or unmounted):
            return self
        return evolve(self, volumes=self.volumes | mounted, unmounted=self.unmounted | unmounted)

    @property
    def all_containers(self) -> tuple[Container, ...]:
        return self.init_containers + self.containers

    @cached_property
    def claims(self) -> list[str]:
        """Names its claims. One that is mounted under two names comes twice."""
        mounted = [each.claim for each in self.volumes.values() if isinstance(each, ClaimSource)]
        if not self.unmounted:
            return mounted
        others = dict.fromkeys(each.claim for each in self.unmounted.values())
        return mounted + [name for name in others if name not in mounted]

    @property
    def all_volumes(self) -> "dict[str, Source | ClaimSource]":
        """Returns its volumes as controllers see them, with claims that no container mounts."""
        return self.volumes | self.unmounted if self.unmounted else self.volumes

    @property
    def ephemeral(self) -> "dict[str, Claim]":
        """Returns the claim template of each generic ephemeral volume, by the volume's name."""
        return {
            outer: source.template
            for outer, source in self.all_volumes.items()
            if isinstance(source, ClaimSource) and source.template
        }

    @property
    def projections(self) -> list[Projection]:
        sources = [source for source in self.volumes.values() if isinstance(source, FilesSource)]
        return [projection for source in sources for projection in source.projections]


@frozen
class DriverSpec:
    name: str
    kind: str = "disk"  # or network, or fuse
    attach: bool = True
    stage: bool = True
    recover: str = "none"  # or rebind
    lock: bool = False
    lock_scope: str = "volume"  # or staging, for those two calls alone; or target, for the others
    locks_controller: bool = False  # whether its controller calls lock a volume and a node
    unmounts_once: bool = False  # whether a call takes off one layer, and not all of them
    sets_mount_group: bool = False  # VOLUME_MOUNT_GROUP, which spares the kubelet the fsGroup walk
    lists_attachments: bool = False  # LIST_VOLUMES_PUBLISHED_NODES
    updates_limit: bool = False  # whether its CSIDriver has nodeAllocatableUpdatePeriodSeconds
    profile: str = ""  # the real driver that it stands for, if any
    waived: frozenset[str] = frozenset()  # the aspects of that driver's limits that do not apply
    filesystem: str = ""  # its mounts' type, if not the usual one for its kind
    attach_time: int = 0
    detach_time: int = 0
    stage_time: int = 0  # for which staging goes on after its mount
    attacher_timeout: int = 15 * SECOND
    attacher_workers: int = 10
    provisioner_timeout: int = 10 * SECOND  # which is the resizer's too
    max_volumes: int | None = None  # on one node
    many_readers: bool = False  # whether several nodes may attach a disk read-only
    protects_readers: bool = True  # whether ReadOnlyMany alone makes it mount read-only
    attach_is_no_op: bool = False  # no PUBLISH_UNPUBLISH_VOLUME; staging refuses a second node
    checks_staging: bool = True  # whether it refuses to publish from an empty staging path
    makes_staging_path: bool = True  # whether staging makes that folder again if it has gone
    mount_timeout: int | None = None
    mount_timeout_code: str = "Internal"
    force_unmount_after: int | None = None
    has_zones: bool = True  # whether a disk lies in one zone
    shares_files: bool = False  # whether a volume for many nodes is an NFS export, and no disk
    daemons_in_plugin: bool = False  # whether its FUSE daemons die with the node plugin
    grows_at_stage: bool = False  # whether staging grows a filesystem to the size of its disk
    registers_once: bool = False  # whether its registrar ignores a registration that has failed
    daemon_sets: tuple[tuple[str, str], ...] = ()  # those of its node plugin, if the input has any
    built_into: tuple[str, ...] = ()  # the nodes on which its plugin runs without those
    device_wait: int = 0  # how long it waits for an attached disk's device to appear
    nouuid: bool = True  # whether it mounts XFS with that option
    expand: str = ""  # one of EXPANSIONS, if not the usual one for its kind
    # What its CSIDriver object says:
    republish: bool = False
    pod_info_on_mount: bool = False
    fs_group_policy: str = "ReadWriteOnceWithFSType"
    lifecycle_modes: tuple[str, ...] = ("Persistent", "Ephemeral")
    selinux_mount: bool = False
    keeps_pods_away: bool = False  # from a node that lacks it: preventPodSchedulingIfMissing
    has_object: bool = False  # whether the input has that object, which steps may then change

    @property
    def expansion(self) -> str:
        return self.expand or ("online" if self.kind == "disk" else "controller")

    @property
    def expands_on_node(self) -> bool:
        return self.expansion in ("online", "offline", "node", "unneeded")


# Both parts; both, but only while detached; the controller alone; the node alone; neither.
EXPANSIONS = ("online", "offline", "controller", "node", "unneeded", "none")


@frozen
class NodeSpec:
    name: str
    labels: dict[str, str] | None = None  # None matches every selector
    root_filesystem: str = "ext4"
    missing_mount_helpers: tuple[str, ...] = ()
    paths: tuple[HostPathSource, ...] = ()  # what exists at boot
    taints: tuple[Taint, ...] = ()
    unschedulable: bool = False
    allocatable: dict[str, float] | None = None  # None has room for every pod
    has_nfs_module: bool = False  # which shows only if it lacks mount.nfs
    kubelet_root: str = KUBELET
    root_is_shared: bool = True  # whether / is a shared mount, as systemd makes it
    selinux: bool | None = None  # whether it enforces SELinux; None if the Scenario does not say


@frozen
class Contents:
    """What a volume holds before time 0, and how its server is set up."""

    files: int = 0  # for fsGroup's walk
    group: int | None = None  # that owns them
    automounts: tuple[str, ...] = ()  # the folders at which its server has other filesystems
    folders: tuple[str, ...] = ()
    empty_files: tuple[str, ...] = ()  # on which files of other volumes are mounted
    forgets_handles: bool = False  # whether its server does, when it restarts
    name_is_unknown: bool = False  # whether DNS says so of its server, or else does not answer
    needed_option: str = ""  # without which its server refuses a mount
    format: str | None = None  # what blkid finds on a disk; None is whatever its fsType says
    user: int = 0  # that owns its root
    mode: int | None = None  # of its root; if it is not known, anyone may write


@frozen
class ClusterSpec:
    nodes: tuple[NodeSpec, ...]
    drivers: tuple[DriverSpec, ...]
    contents: dict[str, Contents] = field(factory=dict)  # by volume
    force_detach_on_timeout: bool = True
