"""What a real API server must be given: the input's manifests, and those that the model assumed."""

from collections.abc import Iterator

from volsim._json import Json
from volsim._scenario.scenario import Scenario
from volsim._sim.simulation import Simulation
from volsim._tools.confirm.lab import image
from volsim_models.api.objects import (
    ApiObject,
    Claim,
    ConfigMap,
    Endpoints,
    PersistentVolume,
    Secret,
)
from volsim_models.api.specs import CsiSource, HostPathSource

_NOT_CREATED = ("Scenario", "Node", "CSIDriver")  # the lab makes these from the scenario's spec
_GROUPS = {
    **dict.fromkeys(("Deployment", "ReplicaSet", "StatefulSet", "DaemonSet"), "apps/v1"),
    "Job": "batch/v1",
    "StorageClass": "storage.k8s.io/v1",
}
_ANY_NODE = {"key": "kubernetes.io/hostname", "operator": "Exists"}


def volumes_of(scenario: Scenario) -> list[PersistentVolume]:
    """Every volume that the model has or makes. The lab has them all from the start."""
    simulation = Simulation(scenario, recording=False)
    volumes = {each.name: each for each in simulation.cluster.api.all(PersistentVolume)}

    def keep(old: ApiObject | None, new: ApiObject | None) -> None:
        if isinstance(new, PersistentVolume):
            volumes.setdefault(new.name, new)

    simulation.cluster.api.observers.append(keep)
    simulation.settle()
    return list(volumes.values())


def manifests_for(scenario: Scenario) -> dict[str, Json]:
    anywhere = any(node.labels is None for node in scenario.cluster.nodes)
    given = [
        _fit(each, anywhere) for each in scenario.documents if each["kind"] not in _NOT_CREATED
    ]
    assumed = [*volumes_of(scenario), *scenario.objects]
    found: dict[str, Json] = {}
    for manifest in (*given, *(each for item in assumed for each in _written(item))):
        found.setdefault(f"{manifest['kind'].lower()}/{manifest['metadata']['name']}", manifest)
    return found


def _fit(document: Json, anywhere: bool) -> Json:
    """Without what a dump has of its own cluster. Nodes that match every selector need none."""
    kind, kept = document["kind"], ("name", "generateName", "namespace", "labels", "annotations")
    metadata = {key: value for key, value in document["metadata"].items() if key in kept}
    metadata.setdefault("name", f"{metadata.get('generateName')}1")
    fields = {key: value for key, value in document.items() if key != "status"}
    manifest = image.adapted(fields | {"apiVersion": _GROUPS.get(kind, "v1"), "metadata": metadata})
    spec, pod = manifest.get("spec") or {}, image.pod_spec(manifest)
    if kind == "PersistentVolume":
        metadata.pop("namespace", None)
        for key in ("uid", "resourceVersion"):
            (spec.get("claimRef") or {}).pop(key, None)
        if anywhere or "local" in spec:
            terms = {"required": {"nodeSelectorTerms": [{"matchExpressions": [_ANY_NODE]}]}}
            spec["nodeAffinity"] = terms if anywhere else spec.get("nodeAffinity", terms)
    if pod and anywhere:
        pod.pop("nodeSelector", None)
        (pod.get("affinity") or {}).pop("nodeAffinity", None)
    if _GROUPS.get(kind) == "apps/v1" and not spec.get("selector"):
        labels = spec["template"].setdefault("metadata", {}).setdefault("labels", {})
        labels.setdefault("app", metadata["name"])
        spec["selector"] = {"matchLabels": labels}
    return image.secret_adapted(manifest) if kind == "Secret" else manifest


def _written(item: ApiObject) -> Iterator[Json]:
    def manifest(kind: str, **fields: object) -> Json:
        metadata = {"name": item.name} | ({"namespace": item.namespace} if item.namespace else {})
        return {"apiVersion": "v1", "kind": kind, "metadata": metadata, **fields}

    match item:
        case Secret():
            yield manifest("Secret", stringData=item.data)
        case ConfigMap():
            yield manifest("ConfigMap", data=item.data)
        case Endpoints():
            addresses = [{"ip": each} for each in item.addresses]
            yield manifest("Endpoints", subsets=[{"addresses": addresses, "ports": [{"port": 1}]}])
        case Claim():
            size = {"requests": {"storage": max(1, round(item.request))}}
            spec = {"accessModes": item.access_modes, "resources": size, "volumeName": item.volume}
            yield manifest("PersistentVolumeClaim", spec=spec)
        case PersistentVolume(source=CsiSource() | HostPathSource()):
            yield manifest("PersistentVolume", spec=_volume_spec(item))


def _volume_spec(volume: PersistentVolume) -> Json:
    source = volume.source
    spec: Json = {
        "accessModes": volume.access_modes,
        "capacity": {"storage": max(1, round(volume.capacity))},
    }
    if volume.claim:
        spec["claimRef"] = dict(zip(("namespace", "name"), volume.claim, strict=True))
    if isinstance(source, HostPathSource):
        return spec | {"hostPath": {"path": source.path, "type": source.type}}
    assert isinstance(source, CsiSource)
    csi = {"driver": source.driver, "volumeHandle": source.handle, "fsType": source.fs_type}
    return spec | {"csi": csi}
