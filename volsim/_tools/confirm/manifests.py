"""What a real API server must be given: the input's manifests, and those that the model assumed."""

from collections.abc import Iterator

from volsim._json import Json
from volsim._scenario.scenario import Scenario
from volsim._sim.simulation import Simulation
from volsim._tools.confirm.lab import adapt
from volsim_models.api.objects import (
    ApiObject,
    Claim,
    ConfigMap,
    Endpoints,
    PersistentVolume,
    Secret,
    StorageClass,
)
from volsim_models.api.specs import CsiSource, DriverSpec, HostPathSource

API_VERSIONS = {
    **dict.fromkeys(("Pod", "ReplicationController", "Secret", "ConfigMap", "Endpoints"), "v1"),
    **dict.fromkeys(("PersistentVolume", "PersistentVolumeClaim"), "v1"),
    **dict.fromkeys(("Deployment", "ReplicaSet", "StatefulSet", "DaemonSet"), "apps/v1"),
    **dict.fromkeys(("StorageClass", "CSIDriver"), "storage.k8s.io/v1"),
    "Job": "batch/v1",
}
NOT_CREATED = ("Scenario", "Node", "CSINode")  # a node's kubelet creates the last two
_CLUSTER_WIDE = ("PersistentVolume", "StorageClass", "CSIDriver")
_METADATA = ("name", "generateName", "namespace", "labels", "annotations")
_ANY_NODE = {"key": "kubernetes.io/hostname", "operator": "Exists"}


def volumes_of(scenario: Scenario) -> list[PersistentVolume]:
    """Returns every volume that the model has, or makes in its typical run."""
    simulation = Simulation(scenario, recording=False)
    volumes = {each.name: each for each in simulation.cluster.api.all(PersistentVolume)}

    def keep(old: ApiObject | None, new: ApiObject | None) -> None:
        if isinstance(new, PersistentVolume):
            volumes.setdefault(new.name, new)

    simulation.cluster.api.observers.append(keep)
    simulation.settle()
    return list(volumes.values())


def node_local_volumes(scenario: Scenario) -> list[PersistentVolume]:
    """Returns the folders on nodes that the model provisions. The lab has them from the start."""
    given = {each.name for each in scenario.objects if isinstance(each, PersistentVolume)}
    made = (each for each in volumes_of(scenario) if each.name not in given)
    return [each for each in made if isinstance(each.source, HostPathSource)]


def manifests_for(scenario: Scenario, in_vm: bool = False) -> list[Json]:
    anywhere = adapt.runs_anywhere(scenario.cluster.nodes)
    given = (each for each in scenario.documents if each["kind"] not in NOT_CREATED)
    assumed = (*scenario.objects, *node_local_volumes(scenario))
    found: dict[tuple[str, str, str], Json] = {}
    for manifest in (
        *(_for_cluster(each, anywhere, in_vm) for each in given),
        *(each for item in assumed for each in _written(item)),
        *map(_driver_object, scenario.cluster.drivers),
    ):
        kind, metadata = manifest["kind"], manifest["metadata"]
        namespace = "" if kind in _CLUSTER_WIDE else metadata.get("namespace", "default")
        found.setdefault((kind.lower(), namespace, metadata["name"]), manifest)
        if kind == "CSIDriver" and scenario.release.minor < 18:
            manifest["apiVersion"] = "storage.k8s.io/v1beta1"
    defaults = adapt.default_classes(scenario.objects)
    for item in scenario.objects:
        if written := found.get((item.kind, *item.key)):
            adapt.name_classes(written, item, defaults)
    return list(found.values())


def _for_cluster(document: Json, anywhere: bool, in_vm: bool) -> Json:
    """Drops what a dump has of its own cluster, and the selectors if nodes match them all."""
    kind = document["kind"]
    kept = (*_METADATA, "finalizers") if kind.startswith("PersistentVolume") else _METADATA
    metadata = {key: value for key, value in document["metadata"].items() if key in kept}
    metadata.setdefault("name", f"{metadata.get('generateName')}1")
    if kind in _CLUSTER_WIDE:
        metadata.pop("namespace", None)
    fields = {key: value for key, value in document.items() if key != "status"}
    fields |= {"apiVersion": API_VERSIONS[kind], "metadata": metadata}
    manifest = adapt.with_lab_containers(fields, in_vm)
    spec = manifest.get("spec") or {}
    if kind == "PersistentVolume":
        for key in ("uid", "resourceVersion"):
            (spec.get("claimRef") or {}).pop(key, None)
        if anywhere or ("local" in spec and "nodeAffinity" not in spec):
            terms = [{"matchExpressions": [_ANY_NODE]}]
            spec["nodeAffinity"] = {"required": {"nodeSelectorTerms": terms}}
    if anywhere:
        manifest.pop("allowedTopologies", None)
        adapt.free_placement(manifest)
    if API_VERSIONS[kind] == "apps/v1" and not spec.get("selector"):
        labels = spec["template"].setdefault("metadata", {}).setdefault("labels", {})
        labels.setdefault("app", metadata["name"])
        spec["selector"] = {"matchLabels": labels}
    return adapt.with_plain_values(manifest) if kind == "Secret" else manifest


def _manifest(kind: str, name: str, namespace: str = "", **fields: object) -> Json:
    metadata = {"name": name} | ({"namespace": namespace} if namespace else {})
    return {"apiVersion": API_VERSIONS[kind], "kind": kind, "metadata": metadata, **fields}


def _driver_object(driver: DriverSpec) -> Json:
    """Returns the CSIDriver of a driver for which the input has none."""
    spec = {
        "attachRequired": driver.attach,
        "volumeLifecycleModes": ["Persistent", "Ephemeral"],
        "podInfoOnMount": driver.pod_info_on_mount,
        "requiresRepublish": driver.republish,
        "fsGroupPolicy": driver.fs_group_policy,
    }
    return _manifest("CSIDriver", driver.name, spec=spec)


def _written(item: ApiObject) -> Iterator[Json]:
    """Yields the manifest of an object of the model, if it is of a kind that can be assumed."""
    named = item.name, item.namespace
    match item:
        case Secret():
            yield _manifest("Secret", *named, stringData=item.data)
        case ConfigMap():
            yield _manifest("ConfigMap", *named, data=item.data)
        case Endpoints():
            subset = {
                "addresses": [{"ip": each} for each in item.addresses],
                "ports": [{"port": 1}],
            }
            yield _manifest("Endpoints", *named, subsets=[subset])
        case StorageClass():
            mode = "WaitForFirstConsumer" if item.waits_for_consumer else "Immediate"
            fields: Json = {"reclaimPolicy": item.reclaim_policy, "volumeBindingMode": mode}
            fields |= {"allowVolumeExpansion": True} if item.allows_expansion else {}
            yield _manifest("StorageClass", *named, provisioner=item.provisioner, **fields)
        case Claim():
            size = {"requests": {"storage": max(1, round(item.request))}}
            spec = {"accessModes": item.access_modes, "resources": size, "volumeName": item.volume}
            yield _manifest("PersistentVolumeClaim", *named, spec=spec)
        case PersistentVolume(source=CsiSource() | HostPathSource()):
            yield _manifest("PersistentVolume", *named, spec=_volume_spec(item))


def _volume_spec(volume: PersistentVolume) -> Json:
    source = volume.source
    spec: Json = {
        "accessModes": volume.access_modes,
        "capacity": {"storage": max(1, round(volume.capacity))},
        "storageClassName": volume.storage_class,
    }
    if volume.claim:
        spec["claimRef"] = dict(zip(("namespace", "name"), volume.claim, strict=True))
    if isinstance(source, HostPathSource):
        return spec | {"hostPath": {"path": source.path, "type": source.type}}
    assert isinstance(source, CsiSource)
    csi = {"driver": source.driver, "volumeHandle": source.handle, "fsType": source.fs_type}
    return spec | {"csi": csi}
