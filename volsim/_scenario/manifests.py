"""Reads Kubernetes manifests into API objects."""

import json
import re
from collections.abc import Callable
from hashlib import sha256
from typing import TypedDict

from volsim._scenario.document import Value
from volsim._scenario.notes import Notes
from volsim._scenario.pod_specs import (
    SHARED_SOURCES,
    UNMODELLED_SOURCES,
    read_name,
    read_pod_spec,
    read_shared_source,
    refuse_misspelt,
)
from volsim_models.objects import (
    ApiObject,
    Claim,
    ConfigMap,
    Deployment,
    Endpoints,
    Node,
    PersistentVolume,
    Pod,
    ReplicaSet,
    Secret,
    StatefulSet,
    StorageClass,
)
from volsim_models.specs import EmptyDirSource, PodSpec, Source

MOST_REPLICAS = 10_000
UNMODELLED_KINDS = (
    *("CronJob", "DaemonSet", "Job", "ReplicationController", "VolumeAttachment"),
    *("VolumeAttributesClass", "VolumeSnapshot", "VolumeSnapshotContent"),
)
_ACCESS_MODES = ("ReadWriteOnce", "ReadOnlyMany", "ReadWriteMany", "ReadWriteOncePod")
_RECLAIM_POLICIES = ("Retain", "Delete", "Recycle")
_QUANTITY = re.compile(r"(\d+\.?\d*|\.\d+)(?:([kMGTPE])|([KMGTPE])i|m|[eE](\d{1,2}))?")
_CLASS_ANNOTATION = "volume.beta.kubernetes.io/storage-class"
_KEY = re.compile(r"(?!\.\.|\.$)[-._a-zA-Z0-9]+")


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


def _quantity(value: Value) -> float:
    if not (found := _QUANTITY.fullmatch(value.text("0"))):
        value.fail(f"expected a size such as 10Gi, but found {value.text()[:40]!r}")
    amount, decimal, binary, exponent = found.groups()
    power = " KMGTPE".index((decimal or binary or " ").upper())
    return float(float(amount) * (1024 if binary else 1000) ** power * 10 ** int(exponent or 0))


def _access_modes(spec: Value) -> tuple[str, ...]:
    return tuple(each.one_of(_ACCESS_MODES, "access mode") for each in spec["accessModes"].items())


def _storage_class(document: Value) -> str | None:
    named = (
        document["spec"]["storageClassName"]
        or document["metadata"]["annotations"][_CLASS_ANNOTATION]
    )
    return named.text() if named else None


def _note_block_mode(spec: Value, described: str, notes: Notes) -> None:
    if spec["volumeMode"].text("") == "Block":
        notes.leave_out(f"the raw block mode of {described}")


def _pod(document: Value, notes: Notes) -> Pod:
    spec = read_pod_spec(document["spec"], _described(document), notes)
    if document["metadata"]["finalizers"].items():
        notes.leave_out(f"the finalizers of {_described(document)}")
    return Pod(**_identity(document), spec=spec, node=spec.node_name)


def _persistent_volume(document: Value, notes: Notes) -> PersistentVolume:
    spec, described = document["spec"].required(), _described(document)
    refuse_misspelt(spec, ("accessModes", "storageClassName", "claimRef", *SHARED_SOURCES))
    _note_block_mode(spec, described, notes)
    kinds = [kind for kind in (*SHARED_SOURCES, *UNMODELLED_SOURCES) if spec[kind]]
    if len(kinds) != 1:
        spec.fail(f"expected one volume source, such as {', '.join(SHARED_SOURCES)}")
    source: Source = EmptyDirSource()
    if kinds[0] in SHARED_SOURCES:
        source = read_shared_source(kinds[0], spec[kinds[0]])
    else:
        notes.leave_out(f"the {kinds[0]} source of {described}; an emptyDir stands in")
    if spec["nodeAffinity"]:
        notes.assume(f"that the node affinity of {described} is met")
    reference = spec["claimRef"]
    return PersistentVolume(
        name=name_of(document),
        source=source,
        access_modes=_access_modes(spec),
        capacity=_quantity(spec["capacity"]["storage"]),
        storage_class=_storage_class(document) or "",
        labels=document["metadata"]["labels"].text_mapping(),
        mount_options=spec["mountOptions"].texts(),
        reclaim_policy=spec["persistentVolumeReclaimPolicy"].one_of(
            _RECLAIM_POLICIES, "policy", "Retain"
        ),
        claim=(reference["namespace"].text("default"), reference["name"].text())
        if reference
        else None,
    )


def _claim(document: Value, notes: Notes) -> Claim:
    spec, described = document["spec"].required(), f"persistentvolumeclaim/{name_of(document)}"
    refuse_misspelt(spec, ("accessModes", "storageClassName", "volumeName"))
    _note_block_mode(spec, described, notes)
    if spec["dataSource"] or spec["dataSourceRef"]:
        notes.leave_out(f"the data source of {described}")
    if spec["selector"]["matchExpressions"]:
        notes.assume(f"that every volume meets the matchExpressions of {described}")
    return Claim(
        **_identity(document),
        access_modes=_access_modes(spec),
        request=_quantity(spec["resources"]["requests"]["storage"]),
        storage_class=_storage_class(document),
        selector=spec["selector"]["matchLabels"].text_mapping(),
        volume=spec["volumeName"].text(""),
    )


def _storage_class_object(document: Value, notes: Notes) -> StorageClass:
    provisioner = document["provisioner"].text()
    modes = ("Immediate", "WaitForFirstConsumer")
    annotations = document["metadata"]["annotations"].mapping()
    return StorageClass(
        name=name_of(document),
        provisioner="" if provisioner == "kubernetes.io/no-provisioner" else provisioner,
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
            if not _KEY.fullmatch(key):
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
        "template": read_pod_spec(template["spec"], _described(document), notes, claimed),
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
        max_surge=_share(strategy["rollingUpdate"]["maxSurge"]),
        max_unavailable=_share(strategy["rollingUpdate"]["maxUnavailable"]),
    )


def _stateful_set(document: Value, notes: Notes) -> StatefulSet:
    spec = document["spec"]
    claims = tuple(_claim(each, notes) for each in spec["volumeClaimTemplates"].items())
    return StatefulSet(
        **_template(document, notes, tuple(claim.name for claim in claims)),
        claim_templates=claims,
        parallel=spec["podManagementPolicy"].text("") == "Parallel",
        updates_on_delete=spec["updateStrategy"]["type"].text("") == "OnDelete",
    )


def _node(document: Value, notes: Notes) -> Node:
    if document["spec"]["taints"].items():
        notes.leave_out(f"the taints of {_described(document)}")
    labels = document["metadata"]["labels"].text_mapping()
    return Node(
        name=name_of(document),
        labels=labels,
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
    "StatefulSet": _stateful_set,
    "Node": _node,
}


def read_manifest(document: Value, notes: Notes) -> ApiObject:
    return READERS[document["kind"].text()](document, notes)
