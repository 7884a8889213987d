"""API objects. They never change: an update stores a new one."""

from collections.abc import Hashable
from functools import cached_property
from typing import ClassVar, NamedTuple

from attrs import evolve, field, frozen

from volsim_models.api.placement import Identity, NodeTerms, Selector, Taint
from volsim_models.api.specs import CsiSource, PodSpec, Source

Key = tuple[str, str]  # namespace and name


@frozen(kw_only=True, slots=False)
class ApiObject:
    """No kind has slots: the API server copies an object's `__dict__` for each write."""

    kind: ClassVar[str]

    name: str
    namespace: str = ""
    uid: str = ""
    version: int = 0
    deleting: bool = False
    finalizers: tuple[str, ...] = ()
    owner: str = ""  # the controlling object's UID

    @cached_property
    def key(self) -> Key:
        return self.namespace, self.name

    @property
    def index(self) -> str | None:
        """Returns what a watch may be narrowed to: a pod's node, or a node's or a claim's name."""
        return None

    def digest(self) -> Hashable:
        """Returns what counts as a change here, for telling when a run has come to rest."""
        return self.uid, self.version


class ContainerStatus(NamedTuple):
    state: str  # waiting, running or terminated
    reason: str = ""
    exit_code: int = 0
    restarts: int = 0
    has_run: bool = False
    sidecar: bool = False


class PodStatus(NamedTuple):
    phase: str = "Pending"
    init_containers: tuple[ContainerStatus, ...] = ()
    containers: tuple[ContainerStatus, ...] = ()
    node_lost: bool = False  # the node controller has marked it not ready
    reason: str = ""  # why the kubelet has rejected it, if it has

    @property
    def finished(self) -> bool:
        return self.phase in ("Succeeded", "Failed")

    @property
    def running(self) -> bool:
        return any(each.state == "running" for each in self.init_containers + self.containers)

    @property
    def ready(self) -> bool:
        for each in self.containers:
            if each.state != "running":
                return False
        return bool(self.containers) and not self.node_lost


@frozen(kw_only=True, slots=False)
class Pod(ApiObject):
    kind = "pod"

    spec: PodSpec
    node: str = ""
    revision: str = ""  # of the template that it was made from
    deletion_grace: int = 0
    status: PodStatus = field(factory=PodStatus)
    edited_fields: tuple[str, ...] = ()  # for each patch, such as metadata.labels['app']
    # These four are for a pod from a dump.
    dumped_phase: str = ""
    stays_in_drain: bool = False  # whether it is a mirror pod, or names a DaemonSet as its owner
    has_dumped_owner: bool = False  # whether a workload of the input is to adopt it
    alias: str = ""  # the name that it would have had from that workload, such as web-1

    @property
    def identity(self) -> Identity:
        return Identity(self.namespace, tuple(self.spec.labels.items()), self.revision)

    @property
    def index(self) -> str:
        """A pod that had ended when it was dumped has nothing on its node, and no kubelet."""
        return "" if self.dumped_phase in ("Succeeded", "Failed") else self.node

    @property
    def described(self) -> str:
        """Names the pod as format.Pod does in the kubelet's logs."""
        return f"{self.name}_{self.namespace}({self.uid})"

    def digest(self) -> Hashable:
        """Leaves out the containers' states, so that a crash loop counts as one state."""
        return self.uid, self.node, self.deleting, self.status.phase, self.status.ready


def is_pod_terminated(pod: Pod, status: PodStatus) -> bool:
    """Says whether the pod no longer needs its volumes (IsPodTerminated)."""
    return status.finished or (pod.deleting and not status.running)


@frozen(kw_only=True, slots=False)
class Node(ApiObject):
    kind = "node"

    labels: dict[str, str] | None = None  # None matches every selector
    unschedulable: bool = False
    taints: tuple[Taint, ...] = ()
    ready: bool = True
    volumes_in_use: tuple[str, ...] = ()
    volumes_attached: tuple[str, ...] = ()
    unlisted_drivers: tuple[str, ...] = ()  # those that its CSINode lacks
    heartbeat: int = 0
    allocatable: dict[str, float] | None = None  # None has room for every pod

    @property
    def index(self) -> str:
        return self.name

    def digest(self) -> Hashable:
        """Leaves out the heartbeat, which is no change."""
        volumes = self.volumes_in_use, self.volumes_attached
        return self.uid, self.ready, self.taints, volumes, self.unlisted_drivers

    def has_taint(self, key: str) -> bool:
        return any(taint.key == key for taint in self.taints)


@frozen(kw_only=True, slots=False)
class Lease(ApiObject):
    """A kubelet renews its lease every 10 s. Only the start and the end of that are written."""

    kind = "lease"

    last_renewed: int | None = None  # None while the renewals go on


@frozen(kw_only=True, slots=False)
class PersistentVolume(ApiObject):
    kind = "persistentvolume"

    source: Source
    access_modes: tuple[str, ...] = ()
    capacity: float = 0
    storage_class: str = ""
    labels: dict[str, str] = field(factory=dict)
    mount_options: tuple[str, ...] = ()
    node_terms: NodeTerms = ()
    reclaim_policy: str = "Retain"
    claim: Key | None = None
    claim_uid: str = ""
    phase: str = "Available"
    provisioned_by: str = ""  # empty if it is static
    volume_mode: str = "Filesystem"
    pre_resize_capacity: float = 0  # the annotation that says that its filesystem has yet to grow
    group: int | None = None  # the annotation pv.beta.kubernetes.io/gid

    @property
    def csi_driver(self) -> str:
        """Returns spec.csi.driver, which is empty for a volume of another kind."""
        return self.source.driver if isinstance(self.source, CsiSource) else ""


@frozen(kw_only=True, slots=False)
class Claim(ApiObject):
    kind = "persistentvolumeclaim"

    access_modes: tuple[str, ...] = ()
    request: float = 0
    storage_class: str | None = None  # None asks for the default
    takes_default_class: bool = False  # as it is at its creation; `storage_class` is the fallback
    selector: Selector = ()
    volume: str = ""
    volume_mode: str = "Filesystem"
    selected_node: str = ""
    provisioner: str = ""  # the one that the binder has asked for a volume
    phase: str = "Pending"
    data_source: str = ""  # the claim of which its volume is to be a copy
    names_a_source: bool = False  # of any kind, also one that is assumed or not modelled
    has_other_owner: bool = False  # one that is no pod or StatefulSet, such as a custom resource
    capacity: float = 0  # in its status
    # What a resize has written:
    resize_asked_at: int | None = None
    allocated: float = 0
    resize_status: str = ""
    conditions: tuple[str, ...] = ()
    skips_node_expansion: bool = False  # the annotation node-expansion-not-required

    @property
    def index(self) -> str:
        return self.name

    def digest(self) -> Hashable:
        """Leaves out the version, so that a node that is selected again and again is a circle."""
        binding = self.phase, self.volume, self.selected_node, self.provisioner
        sizes = self.request, self.capacity, self.allocated, self.resize_status
        return self.uid, self.deleting, self.finalizers, binding, sizes


@frozen(kw_only=True, slots=False)
class StorageClass(ApiObject):
    kind = "storageclass"

    provisioner: str = ""  # empty if it provisions nothing
    waits_for_consumer: bool = False
    reclaim_policy: str = "Delete"
    is_default: bool = False
    creation_timestamp: str = ""  # if its manifest has one
    attributes: tuple[tuple[str, str], ...] = ()
    mount_options: tuple[str, ...] = ()
    absent_plugin: str = ""  # the in-tree provisioner that it names, if the release has none such
    refused_modes: tuple[str, ...] = ()  # the access modes for which its driver makes no filesystem
    allowed_topologies: NodeTerms = ()
    allows_expansion: bool = False
    is_assumed: bool = False  # if so, it stands for whatever would provide its claims' volumes


@frozen(kw_only=True, slots=False)
class VolumeAttachment(ApiObject):
    kind = "volumeattachment"

    volume: str
    source: CsiSource
    node: str
    read_only: bool = False
    attached: bool = False
    publish_context: tuple[tuple[str, str], ...] = ()  # status.attachmentMetadata
    attach_error: str = ""
    attach_error_code: str = ""
    detach_error: str = ""

    @property
    def index(self) -> str:
        return self.node

    def digest(self) -> Hashable:
        """Leaves out the errors, since one that is written again is no change."""
        return self.uid, self.deleting, self.attached


@frozen(kw_only=True, slots=False)
class Secret(ApiObject):
    kind = "secret"

    data: dict[str, str]  # digests: the values themselves never enter the model
    immutable: bool = False


@frozen(kw_only=True, slots=False)
class ConfigMap(ApiObject):
    kind = "configmap"

    data: dict[str, str]
    immutable: bool = False


@frozen(kw_only=True, slots=False)
class Endpoints(ApiObject):
    kind = "endpoints"

    addresses: tuple[str, ...]


@frozen(kw_only=True, slots=False)
class Workload(ApiObject):
    replicas: int
    template: PodSpec
    revision: str  # a digest of the whole template
    min_ready: int = 0  # for how long a pod must be ready before it counts as available
    dumped_pods: tuple[str, ...] = ()  # the names of those that it adopts at time 0
    edited_fields: tuple[str, ...] = ()  # as for a pod. Any edit makes its controller sync it


@frozen(kw_only=True, slots=False)
class ReplicaSet(Workload):
    kind = "replicaset"

    pod_prefix: str


@frozen(kw_only=True, slots=False)
class ReplicationController(ReplicaSet):
    kind = "replicationcontroller"


@frozen(kw_only=True, slots=False)
class DaemonSet(Workload):
    kind = "daemonset"

    max_unavailable: int | str = 1
    updates_on_delete: bool = False


@frozen(kw_only=True, slots=False)
class Job(Workload):
    """A Job, whose `replicas` is its parallelism."""

    kind = "job"

    completions: int = 1
    is_work_queue: bool = False  # with no `completions`, so that one success is enough
    is_suspended: bool = False
    backoff_limit: int = 6
    succeeded: frozenset[str] = frozenset()  # its pods' UIDs
    failed: frozenset[str] = frozenset()
    active_deadline: int | None = None
    time_to_live: int | None = None  # after it has finished
    replaces_terminating: bool = True  # false with podReplacementPolicy: Failed
    is_past_deadline: bool = False
    is_out_of_restarts: bool = False  # its containers' restarts in place have reached the limit

    @property
    def has_failed(self) -> bool:
        is_past_limit = len(self.failed) > self.backoff_limit or self.is_out_of_restarts
        return is_past_limit or self.is_past_deadline

    @property
    def has_enough(self) -> bool:
        """Says whether as many pods have succeeded as it needs."""
        return len(self.succeeded) >= self.completions


@frozen(kw_only=True, slots=False)
class Deployment(Workload):
    kind = "deployment"

    recreate: bool = False
    paused: bool = False
    max_surge: int | str = "25%"
    max_unavailable: int | str = "25%"
    dumped_sets: tuple[ReplicaSet, ...] = ()  # those that it has at time 0


@frozen(kw_only=True, slots=False)
class StatefulSet(Workload):
    kind = "statefulset"

    claim_templates: tuple[Claim, ...] = ()
    parallel: bool = False
    first_ordinal: int = 0
    partition: int = 0  # an update leaves the ordinals below it alone
    lacks_partition: bool = False  # a strategy with only its type gets no `rollingUpdate`
    owns_claims: bool = False  # so that they are deleted with it
    drops_spare_claims: bool = False  # those of pods that it has scaled down
    updates_on_delete: bool = False

    @property
    def ordinals(self) -> range:
        return range(self.first_ordinal, self.first_ordinal + self.replicas)

    def claim_name(self, template: str, ordinal: int) -> str:
        """getPersistentVolumeClaimName."""
        return f"{template}-{self.name}-{ordinal}"

    def claims_for(self, ordinal: int) -> list[Claim]:
        """getPersistentVolumeClaims: the claims of one pod, as they are to be created."""
        return [
            evolve(each, name=self.claim_name(each.name, ordinal), namespace=self.namespace)
            for each in self.claim_templates
        ]


def pod_spec_of(item: ApiObject) -> PodSpec | None:
    """Returns the spec of a pod, or of the pods that a workload makes."""
    if isinstance(item, Workload):
        return item.template
    return item.spec if isinstance(item, Pod) else None


def with_pod_spec(item: ApiObject, spec: PodSpec) -> ApiObject:
    """Returns the pod or the workload with another spec for its pods."""
    if isinstance(item, Pod):
        return evolve(item, spec=spec)
    assert isinstance(item, Workload)
    return evolve(item, template=spec)
