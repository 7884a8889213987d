"""Reads Kubernetes manifests into API objects."""

import json
import re
from collections.abc import Callable
from hashlib import sha256
from typing import TypedDict

from attrs import evolve

from volsim._scenario.notes import Notes
from volsim._scenario.reading.cleaning import MOUNT_OPTIONS
from volsim._scenario.reading.document import Value
from volsim._scenario.reading.fields import (
    DATA_KEY,
    IF_A_PATCH,
    owner_kinds,
    read_driver_name,
    read_name,
    read_seconds,
)
from volsim._scenario.reading.kinds import CRON_JOB
from volsim._scenario.reading.placements import (
    equalities,
    is_on_host_network,
    read_amounts,
    read_node_terms,
    read_selector,
    read_taint,
)
from volsim._scenario.reading.pod_specs import read_pod_spec
from volsim._scenario.reading.provisioners import read_allowed_topologies
from volsim._scenario.reading.scalars import whole_number
from volsim._scenario.reading.unread import note_unread
from volsim._scenario.reading.validation import note_invalid_namespace
from volsim._scenario.reading.volume_sources import (
    PERSISTENT_SOURCES,
    read_access_modes,
    read_attributes,
    read_claim,
    read_persistent_source,
    read_storage_class,
    read_volume_mode,
    sources_in,
)
from volsim_models.api.objects import (
    ApiObject,
    Claim,
    ConfigMap,
    ContainerStatus,
    DaemonSet,
    Deployment,
    Endpoints,
    Job,
    Node,
    PersistentVolume,
    Pod,
    PodStatus,
    ReplicaSet,
    ReplicationController,
    Secret,
    StatefulSet,
    StorageClass,
    pod_spec_of,
)
from volsim_models.api.placement import Toleration, matches
from volsim_models.api.specs import BLOCK, CsiSource, PodSpec
from volsim_models.core.protocol import SECOND
from volsim_models.csi.sidecars.new_volumes import LOCAL_PATH, NODE_LOCAL

MOST_REPLICAS = 10_000
UNMODELLED_KINDS = (
    *("CronJob", "VolumeAttachment", "VolumeAttributesClass"),
    *("VolumeSnapshot", "VolumeSnapshotContent"),
)
_GROUP = "pv.beta.kubernetes.io/gid"
_MIRROR = "kubernetes.io/config.mirror"
# The controller gives this to a DaemonSet's pods on the host's network.
_NEEDS_NO_NETWORK = Toleration("node.kubernetes.io/network-unavailable", "NoSchedule")
_PROVISIONED_BY = "pv.kubernetes.io/provisioned-by"
_RECLAIM_POLICIES = ("Retain", "Delete", "Recycle")
# Those that make folders, and what in-tree ones were migrated to. GCE PD's is modelled itself.
_PROVISIONERS = {
    **dict.fromkeys((LOCAL_PATH, "openebs.io/local"), NODE_LOCAL),
    **dict.fromkeys(("k8s.io/minikube-hostpath", "microk8s.io/hostpath"), NODE_LOCAL),
    "docker.io/hostpath": NODE_LOCAL,
    "kubernetes.io/no-provisioner": "",
    "kubernetes.io/aws-ebs": "ebs.csi.aws.com",
    "kubernetes.io/azure-disk": "disk.csi.azure.com",
}
# Kubernetes itself and its CSI sidecars remove these.
_USUAL_FINALIZERS = re.compile(
    r"batch\.kubernetes\.io/job-tracking|foregroundDeletion|orphan|external-attacher/.*"
    r"|kubernetes\.io/pvc?-(protection|controller)|external-provisioner\..*"
    r"|provisioner\.storage\.kubernetes\.io/cloning-protection"
)


class _Identity(TypedDict):
    name: str
    namespace: str


class _Template(_Identity):
    replicas: int
    template: PodSpec
    revision: str
    min_ready: int


def name_of(document: Value) -> str:
    metadata = document["metadata"]
    if not metadata["name"] and metadata["generateName"]:
        return read_name(metadata["generateName"].replaced(metadata["generateName"].text() + "1"))
    return read_name(metadata["name"])


def _identity(document: Value) -> _Identity:
    return {
        "name": name_of(document),
        "namespace": document["metadata"]["namespace"].text("") or "default",
    }


def _described(document: Value) -> str:
    return f"{document['kind'].text().lower()}/{name_of(document)}"


def has_foreign_finalizers(document: Value) -> bool:
    """Says whether something outside the model must agree before the object can go."""
    finalizers = document["metadata"]["finalizers"].texts()
    return not all(map(_USUAL_FINALIZERS.fullmatch, finalizers))


def _pod(document: Value, notes: Notes) -> Pod:
    spec = read_pod_spec(document, _described(document), notes)
    phase = document["status"]["phase"].verbatim("")
    pod = Pod(**_identity(document), spec=spec, node=spec.node_name, dumped_phase=phase)
    if _stays_in_drain(document["metadata"]):
        pod = evolve(pod, stays_in_drain=True)
    if phase not in ("Succeeded", "Failed"):
        return pod
    done = ContainerStatus("terminated", "Completed", has_run=True)
    end = done if phase == "Succeeded" else done._replace(reason="Error", exit_code=1)
    inits, containers = (done,) * len(spec.init_containers), (end,) * len(spec.containers)
    return evolve(pod, status=PodStatus(phase, inits, containers))


def _stays_in_drain(metadata: Value) -> bool:
    return is_mirror_pod(metadata) or "DaemonSet" in owner_kinds(metadata)


def is_mirror_pod(metadata: Value) -> bool:
    """Says whether the pod is the API server's copy of a static pod."""
    return "Node" in owner_kinds(metadata) or metadata.peek("annotations", _MIRROR) is not None


def _persistent_volume(document: Value, notes: Notes) -> PersistentVolume:
    spec = document["spec"].required()
    kinds = sources_in(spec, "PersistentVolumeSpec")
    if len(kinds) != 1:
        spec.fail(f"expected one volume source, such as {', '.join(PERSISTENT_SOURCES)}")
    source = read_persistent_source(kinds[0], spec[kinds[0]], _described(document), notes)
    annotated = document["metadata"]["annotations"][MOUNT_OPTIONS].text("")
    reference, volume_mode = spec["claimRef"], read_volume_mode(spec)
    if volume_mode == BLOCK and not isinstance(source, CsiSource):
        notes.leave_out(f"the raw block mode of {_described(document)}, which is no CSI volume")
    affinity = spec["nodeAffinity"]["required"]
    if any(term["matchFields"].items() for term in affinity["nodeSelectorTerms"].items()):
        notes.leave_out(
            f"the matchFields of {_described(document)}, which Kubernetes never compares with a "
            "node's name"
        )
    return PersistentVolume(
        name=name_of(document),
        source=source,
        access_modes=read_access_modes(spec),
        capacity=spec["capacity"]["storage"].quantity(),
        storage_class=read_storage_class(document) or "",
        labels=document["metadata"]["labels"].text_mapping(),
        mount_options=tuple(annotated.split(",")) if annotated else spec["mountOptions"].texts(),
        node_terms=read_node_terms(affinity),
        reclaim_policy=spec["persistentVolumeReclaimPolicy"].one_of(
            _RECLAIM_POLICIES, "policy", "Retain"
        ),
        claim=(reference["namespace"].text(""), reference["name"].text("")) if reference else None,
        volume_mode=volume_mode,
        provisioned_by=document["metadata"]["annotations"][_PROVISIONED_BY].text(""),
        group=whole_number(document["metadata"]["annotations"][_GROUP].text("")),
    )


def _claim(document: Value, notes: Notes) -> Claim:
    claim = read_claim(document, f"persistentvolumeclaim/{name_of(document)}", notes)
    return evolve(claim, **_identity(document))


def _storage_class_object(document: Value, notes: Notes) -> StorageClass:
    provisioner = read_driver_name(document["provisioner"])
    modes = ("Immediate", "WaitForFirstConsumer")
    annotations = document["metadata"]["annotations"].mapping()
    return StorageClass(
        name=name_of(document),
        provisioner=_PROVISIONERS.get(provisioner, provisioner),
        refused_modes=("ReadWriteMany", "ReadOnlyMany") if provisioner == LOCAL_PATH else (),
        attributes=read_attributes(document["parameters"]),
        mount_options=document["mountOptions"].texts(),
        allows_expansion=document["allowVolumeExpansion"].flag(),
        allowed_topologies=read_allowed_topologies(document["allowedTopologies"]),
        waits_for_consumer=document["volumeBindingMode"].one_of(modes, "mode", modes[0])
        == modes[1],
        reclaim_policy=document["reclaimPolicy"].one_of(_RECLAIM_POLICIES, "policy", "Delete"),
        creation_timestamp=document["metadata"]["creationTimestamp"].text(""),
        is_default=any(
            k.endswith("/is-default-class") and v.content == "true" for k, v in annotations.items()
        ),
    )


def _data(document: Value, *fields: str) -> dict[str, str]:
    data = {}
    for field in fields:
        for key, value in document[field].mapping().items():
            if not DATA_KEY.fullmatch(key):
                value.fail("not a valid key: use letters, digits, '-', '_' and '.'")
            data[key] = json.dumps(value.plain())
    return data


def _endpoints(document: Value, notes: Notes) -> Endpoints:
    subsets = document["subsets"].items()
    addresses = tuple(
        each["ip"].text() for subset in subsets for each in subset["addresses"].items()
    )
    return Endpoints(**_identity(document), addresses=addresses or ("192.0.2.1",))


def _template(document: Value, notes: Notes, claimed: tuple[str, ...] = ()) -> _Template:
    spec = document["spec"].required()
    if not (template := spec["template"]):
        template.fail(f"this is required; {IF_A_PATCH}")
    identity = _identity(document)
    is_labelled = document.peek("kind") == "Job" and not spec["manualSelector"].is_true()
    job_name = identity["name"] if is_labelled else ""
    pod_spec = read_pod_spec(template, _described(document), notes, claimed, job_name)
    _check_selector(document, pod_spec)
    return {
        **identity,
        "replicas": spec["replicas"].number(1, most=MOST_REPLICAS),
        "template": pod_spec,
        "revision": _revision(template),
        "min_ready": spec["minReadySeconds"].number(0) * SECOND,
    }


def _revision(template: Value) -> str:
    """Gives a digest of a pod template. Annotations that are empty count as none."""
    plain = template.plain()
    if isinstance(metadata := plain.get("metadata"), dict) and not metadata.get("annotations"):
        metadata.pop("annotations", None)
    return sha256(json.dumps(plain, sort_keys=True).encode()).hexdigest()[:10]


def _check_selector(document: Value, template: PodSpec) -> None:
    kind, given = document.peek("kind"), document["spec"]["selector"]
    if kind != "Job" and given and "{{" not in json.dumps([given.plain(), template.labels]):
        selector = equalities(given) if kind == "ReplicationController" else read_selector(given)
        if template.labels and not matches(selector, template.labels):
            given.fail("this does not match the labels of the template")


def _share(value: Value, default: int | str = "25%") -> int | str:
    """Reads a number of pods, or a percentage of them."""
    if not value:
        return default
    return value.text() if re.fullmatch(r"[0-9]{1,3}%", value.text()) else value.number()


def _deployment(document: Value, notes: Notes) -> Deployment:
    strategy = document["spec"]["strategy"]
    return Deployment(
        **_template(document, notes),
        recreate=strategy["type"].one_of(("RollingUpdate", "Recreate"), "strategy", "")
        == "Recreate",
        paused=document["spec"]["paused"].flag(),
        max_surge=_share(strategy["rollingUpdate"]["maxSurge"]),
        max_unavailable=_share(strategy["rollingUpdate"]["maxUnavailable"]),
    )


def _stateful_set(document: Value, notes: Notes) -> StatefulSet:
    spec = document["spec"]
    claims = tuple(_claim(each, notes) for each in spec["volumeClaimTemplates"].items())
    retention, strategy = spec["persistentVolumeClaimRetentionPolicy"], spec["updateStrategy"]
    is_rolling = strategy["type"].text("") == "RollingUpdate"
    return StatefulSet(
        **_template(document, notes, tuple(claim.name for claim in claims)),
        claim_templates=claims,
        first_ordinal=spec["ordinals"]["start"].number(0),
        partition=strategy["rollingUpdate"]["partition"].number(0),
        lacks_partition=is_rolling and not strategy["rollingUpdate"],
        owns_claims=retention["whenDeleted"].text("") == "Delete",
        drops_spare_claims=retention["whenScaled"].text("") == "Delete",
        parallel=spec["podManagementPolicy"].text("") == "Parallel",
        updates_on_delete=strategy["type"].text("") == "OnDelete",
    )


def _daemon_set(document: Value, notes: Notes) -> DaemonSet:
    strategy = document["spec"]["updateStrategy"]
    updates_on_delete = strategy["type"].text("") == "OnDelete"
    current, updated = (
        whole_number(str(document.peek("status", each))) or 0
        for each in ("currentNumberScheduled", "updatedNumberScheduled")
    )
    if updated < current and not updates_on_delete:
        notes.leave_out(f"the rollout that {_described(document)} has begun")
    item = DaemonSet(
        **_template(document, notes),
        updates_on_delete=updates_on_delete,
        max_unavailable=_share(strategy["rollingUpdate"]["maxUnavailable"], 1),
    )
    if not is_on_host_network(document["spec"]["template"]["spec"]):
        return item
    given = item.template.placement
    placement = evolve(given, tolerations=(*given.tolerations, _NEEDS_NO_NETWORK))
    return evolve(item, template=evolve(item.template, placement=placement))


def _job(document: Value, notes: Notes) -> Job:
    spec, job = document["spec"], Job(**_template(document, notes))
    if job.template.restart_policy == "Always":
        spec["template"]["spec"]["restartPolicy"].fail("a Job needs Never or OnFailure here")
    parallelism = spec["parallelism"].number(1, most=MOST_REPLICAS)
    cron_job = document.peek("metadata", "annotations", CRON_JOB)
    if cron_job and not spec["suspend"].flag():
        notes.assume(f"that cronjob/{cron_job} runs once, at time 0, as job/{job.name}")
    conditions = document["status"]["conditions"].items()
    states = {each.peek("type") for each in conditions if each.peek("status") == "True"}
    has_ended = not states.isdisjoint(("Complete", "Failed"))
    return evolve(
        job,
        template=evolve(job.template, completes=True),
        replicas=0 if spec["suspend"].flag() or has_ended else parallelism,
        completions=spec["completions"].number(1, most=MOST_REPLICAS),
        is_work_queue=bool(spec["parallelism"]) and not spec["completions"],
        is_suspended=spec["suspend"].flag(),
        backoff_limit=spec["backoffLimit"].number(6, most=2**31),
        active_deadline=read_seconds(spec["activeDeadlineSeconds"]),
        time_to_live=read_seconds(spec["ttlSecondsAfterFinished"]),
        replaces_terminating=spec["podReplacementPolicy"].text("") != "Failed",
    )


def _node(document: Value, notes: Notes) -> Node:
    labels, status = document["metadata"]["labels"].text_mapping(), document["status"]
    for condition in status["conditions"].items():
        if condition.peek("type") == "Ready" and condition.peek("status") != "True":
            notes.leave_out(f"whatever keeps {_described(document)} from being ready")
    return Node(
        allocatable=read_amounts(status["allocatable"]) or None,
        name=name_of(document),
        labels=labels,
        taints=tuple(map(read_taint, document["spec"]["taints"].items())),
        unschedulable=document["spec"]["unschedulable"].flag(),
    )


READERS: dict[str, Callable[[Value, Notes], ApiObject]] = {
    "Pod": _pod,
    "PersistentVolume": _persistent_volume,
    "PersistentVolumeClaim": _claim,
    "StorageClass": _storage_class_object,
    "Secret": lambda each, _: Secret(
        **_identity(each),
        data=_data(each, "data", "stringData"),
        immutable=each["immutable"].flag(),
    ),
    "ConfigMap": lambda each, _: ConfigMap(
        **_identity(each),
        data=_data(each, "data", "binaryData"),
        immutable=each["immutable"].flag(),
    ),
    "Endpoints": _endpoints,
    "Deployment": _deployment,
    "ReplicaSet": lambda each, notes: ReplicaSet(
        **_template(each, notes), pod_prefix=name_of(each)
    ),
    "ReplicationController": lambda each, notes: ReplicationController(
        **_template(each, notes), pod_prefix=name_of(each)
    ),
    "StatefulSet": _stateful_set,
    "DaemonSet": _daemon_set,
    "Job": _job,
    "Node": _node,
}


def read_manifest(document: Value, notes: Notes) -> ApiObject:
    kind = document["kind"].text()
    item = READERS[kind](document, notes)
    spec, owner = pod_spec_of(item), _described(document)
    note_unread(document, kind, owner, notes)
    note_invalid_namespace(item.namespace, notes)
    if spec and has_foreign_finalizers(document):
        notes.leave_out(f"the finalizers of {owner}")
    return item
