"""Reads Kubernetes manifests into API objects."""

import json
import re
from collections.abc import Callable
from hashlib import sha256
from typing import TypedDict

from attrs import evolve

from volsim._scenario.notes import Notes
from volsim._scenario.reading.document import Value
from volsim._scenario.reading.fields import DATA_KEY, read_driver_name, read_name, refuse_misspelt
from volsim._scenario.reading.placements import read_node_terms, read_taint
from volsim._scenario.reading.pod_specs import read_pod_spec
from volsim._scenario.reading.volume_sources import (
    PERSISTENT_SOURCES,
    UNMODELLED_SOURCES,
    note_block_mode,
    read_access_modes,
    read_attributes,
    read_claim,
    read_persistent_source,
    read_quantity,
    read_storage_class,
)
from volsim_models.api.objects import (
    ApiObject,
    Claim,
    ConfigMap,
    DaemonSet,
    Deployment,
    Endpoints,
    Job,
    Node,
    PersistentVolume,
    Pod,
    ReplicaSet,
    ReplicationController,
    Secret,
    StatefulSet,
    StorageClass,
)
from volsim_models.api.specs import EmptyDirSource, PodSpec, Source
from volsim_models.csi.sidecars.provisioner import NODE_LOCAL

MOST_REPLICAS = 10_000
UNMODELLED_KINDS = (
    *("CronJob", "VolumeAttachment", "VolumeAttributesClass"),
    *("VolumeSnapshot", "VolumeSnapshotContent"),
)
_RECLAIM_POLICIES = ("Retain", "Delete", "Recycle")
# Those that make folders, and what in-tree ones were migrated to. GCE PD's is modelled itself.
_PROVISIONERS = {
    **dict.fromkeys(("rancher.io/local-path", "openebs.io/local"), NODE_LOCAL),
    **dict.fromkeys(("k8s.io/minikube-hostpath", "microk8s.io/hostpath"), NODE_LOCAL),
    "docker.io/hostpath": NODE_LOCAL,
    "kubernetes.io/no-provisioner": "",
    "kubernetes.io/aws-ebs": "ebs.csi.aws.com",
    "kubernetes.io/azure-disk": "disk.csi.azure.com",
}
_HARMLESS_FINALIZERS = {"batch.kubernetes.io/job-tracking", "foregroundDeletion", "orphan"}


class _Identity(TypedDict):
    name: str
    namespace: str


class _Template(_Identity):
    replicas: int
    template: PodSpec
    revision: str


def name_of(document: Value) -> str:
    metadata = document["metadata"]
    if not metadata["name"] and metadata["generateName"]:
        return read_name(metadata["generateName"].replaced(metadata["generateName"].text() + "1"))
    return read_name(metadata["name"])


def _identity(document: Value) -> _Identity:
    return {
        "name": name_of(document),
        "namespace": document["metadata"]["namespace"].text("default"),
    }


def _described(document: Value) -> str:
    return f"{document['kind'].text().lower()}/{name_of(document)}"


def _pod(document: Value, notes: Notes) -> Pod:
    spec = read_pod_spec(document, _described(document), notes)
    if set(document["metadata"]["finalizers"].texts()) - _HARMLESS_FINALIZERS:
        notes.leave_out(f"the finalizers of {_described(document)}")
    return Pod(**_identity(document), spec=spec, node=spec.node_name)


def _persistent_volume(document: Value, notes: Notes) -> PersistentVolume:
    spec, described = document["spec"].required(), _described(document)
    refuse_misspelt(spec, ("accessModes", "storageClassName", "claimRef", *PERSISTENT_SOURCES))
    note_block_mode(spec, described, notes)
    kinds = [kind for kind in (*PERSISTENT_SOURCES, *UNMODELLED_SOURCES) if spec[kind]]
    if len(kinds) != 1:
        spec.fail(f"expected one volume source, such as {', '.join(PERSISTENT_SOURCES)}")
    source: Source = EmptyDirSource()
    if kinds[0] in PERSISTENT_SOURCES:
        source = read_persistent_source(kinds[0], spec[kinds[0]])
    else:
        notes.leave_out(f"the {kinds[0]} source of {described}; an emptyDir stands in")
    reference = spec["claimRef"]
    return PersistentVolume(
        name=name_of(document),
        source=source,
        access_modes=read_access_modes(spec),
        capacity=read_quantity(spec["capacity"]["storage"]),
        storage_class=read_storage_class(document) or "",
        labels=document["metadata"]["labels"].text_mapping(),
        mount_options=spec["mountOptions"].texts(),
        node_terms=read_node_terms(spec["nodeAffinity"]["required"]),
        reclaim_policy=spec["persistentVolumeReclaimPolicy"].one_of(
            _RECLAIM_POLICIES, "policy", "Retain"
        ),
        claim=(reference["namespace"].text("default"), reference["name"].text())
        if reference
        else None,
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
        attributes=read_attributes(document["parameters"]),
        waits_for_consumer=document["volumeBindingMode"].one_of(modes, "mode", modes[0])
        == modes[1],
        reclaim_policy=document["reclaimPolicy"].one_of(_RECLAIM_POLICIES, "policy", "Delete"),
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
    refuse_misspelt(spec, ("replicas", "volumeClaimTemplates"))
    template = spec["template"].required()
    return {
        **_identity(document),
        "replicas": spec["replicas"].number(1, most=MOST_REPLICAS),
        "template": read_pod_spec(template, _described(document), notes, claimed),
        "revision": sha256(json.dumps(template.plain(), sort_keys=True).encode()).hexdigest()[:10],
    }


def _share(value: Value) -> int | str:
    return value.text("25%") if re.fullmatch(r"[0-9]{1,3}%", value.text("25%")) else value.number()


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
    retention = spec["persistentVolumeClaimRetentionPolicy"]
    return StatefulSet(
        **_template(document, notes, tuple(claim.name for claim in claims)),
        claim_templates=claims,
        partition=spec["updateStrategy"]["rollingUpdate"]["partition"].number(0),
        owns_claims=retention["whenDeleted"].text("") == "Delete",
        drops_spare_claims=retention["whenScaled"].text("") == "Delete",
        parallel=spec["podManagementPolicy"].text("") == "Parallel",
        updates_on_delete=spec["updateStrategy"]["type"].text("") == "OnDelete",
    )


def _daemon_set(document: Value, notes: Notes) -> DaemonSet:
    on_delete = document["spec"]["updateStrategy"]["type"].text("") == "OnDelete"
    return DaemonSet(**_template(document, notes), updates_on_delete=on_delete)


def _job(document: Value, notes: Notes) -> Job:
    spec, job = document["spec"], Job(**_template(document, notes))
    if job.template.restart_policy == "Always":
        spec["template"]["spec"]["restartPolicy"].fail("a Job needs Never or OnFailure here")
    parallelism = spec["parallelism"].number(1, most=MOST_REPLICAS)
    return evolve(
        job,
        template=evolve(job.template, completes=True),
        replicas=0 if spec["suspend"].flag() else parallelism,
        completions=spec["completions"].number(parallelism, most=MOST_REPLICAS),
        backoff_limit=spec["backoffLimit"].number(6),
    )


def _node(document: Value, notes: Notes) -> Node:
    labels = document["metadata"]["labels"].text_mapping()
    return Node(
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
    "Secret": lambda each, _: Secret(**_identity(each), data=_data(each, "data", "stringData")),
    "ConfigMap": lambda each, _: ConfigMap(
        **_identity(each), data=_data(each, "data", "binaryData")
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
    return READERS[document["kind"].text()](document, notes)
