"""Objects as `-o yaml` and `-o json` show them: the manifest, under what the model holds now."""

import json
import math

import yaml

from volsim._shell.data import Data
from volsim._shell.kubectl import tables
from volsim._shell.kubectl.kinds import BY_NAME
from volsim._shell.kubectl.labels import labels_of
from volsim._shell.kubectl.nodes import taint_data
from volsim._shell.shell import Shell
from volsim_models.api import objects
from volsim_models.api.expansion import quantity
from volsim_models.api.klog import wall_clock
from volsim_models.api.objects import ApiObject, Pod, Workload
from volsim_models.api.specs import CsiSource


def as_data(shell: Shell, items: list[ApiObject], single: bool) -> Data:
    """Returns one object, or a List, with only the types that JSON has."""
    documents = [_document(shell, item) for item in items]
    whole = documents[0] if single else {"apiVersion": "v1", "items": documents, "kind": "List"}
    data: Data = json.loads(json.dumps(whole, sort_keys=True, default=str))
    return data


def dumped(data: Data, format: str) -> str:
    if format == "json":
        return json.dumps(data, indent=4)
    return yaml.safe_dump(data, width=1000).rstrip()


def _document(shell: Shell, item: ApiObject) -> Data:
    kind, given = BY_NAME[item.kind], _manifest(shell, item)
    metadata = {"name": item.name, "namespace": item.namespace, "uid": item.uid}
    live: Data = metadata | {"labels": labels_of(shell, item), "finalizers": item.finalizers}
    live["creationTimestamp"] = _timestamp(shell.run.created[item.uid])
    if item.deleting:
        grace = item.deletion_grace if isinstance(item, Pod) else 0
        live["deletionTimestamp"] = _timestamp(shell.run.deleted[item.uid] + grace)
    if owner := shell.cluster.api.by_uid.get(item.owner):
        title = BY_NAME[owner.kind].title
        live["ownerReferences"] = [{"kind": title, "name": owner.name, "uid": owner.uid}]
    document: Data = given | {"apiVersion": kind.version, "kind": kind.title, "status": None}
    spec, status = _spec_and_status(shell, item)
    for name, fields in ("metadata", live), ("spec", spec), ("status", status):
        document[name] = _present((document.get(name) or {}) | fields)
    return _present(document)


def _manifest(shell: Shell, item: ApiObject) -> Data:
    """Returns the manifest. A workload's pod gets the template, unless that has changed since."""
    top = item
    while owner := shell.cluster.api.by_uid.get(top.owner):
        top = owner
    if isinstance(item, Pod) and isinstance(top, Workload) and item.revision == top.revision:
        spec = tables.written(shell, top, "spec", "template", "spec")
        return {"spec": spec | _with_claims(spec, top, item) if isinstance(spec, dict) else spec}
    given = shell.session.current((item.kind, item.name), item.namespace)
    return given or shell.session.with_patches(item, {})


def _with_claims(spec: Data, workload: Workload, pod: Pod) -> Data:
    """updateStorage: a StatefulSet's claims come first, and replace volumes of their names."""
    if not isinstance(workload, objects.StatefulSet):
        return {}
    names = [each.name for each in workload.claim_templates]
    claims = [
        {"name": name, "persistentVolumeClaim": {"claimName": f"{name}-{pod.name}"}}
        for name in names
    ]
    others = [each for each in spec.get("volumes") or () if each.get("name") not in names]
    return {"volumes": claims + others}


def _present(fields: Data) -> Data:
    return {key: value for key, value in fields.items() if value not in (None, "", (), [], {})}


def _timestamp(time: int) -> str:
    return f"{wall_clock(time):%Y-%m-%dT%H:%M:%SZ}"


def _spec_and_status(shell: Shell, item: ApiObject) -> tuple[Data, Data]:
    match item:
        case Pod():
            pairs = zip(item.spec.containers, item.status.containers, strict=False)
            containers = [
                {"name": spec.name, "restartCount": each.restarts}
                | {"state": {each.state: _present({"reason": each.reason})}}
                for spec, each in pairs
            ]
            status = {"phase": item.status.phase, "containerStatuses": containers}
            return {"nodeName": item.node}, status
        case objects.Node():
            taints = [taint_data(each) for each in item.taints]
            return {"taints": taints, "unschedulable": item.unschedulable or None}, {
                "conditions": [{"type": "Ready", "status": "True" if item.ready else "Unknown"}],
                "volumesAttached": [{"name": name} for name in item.volumes_attached],
                "volumesInUse": item.volumes_in_use,
            }
        case objects.Claim():
            spec: Data = {"accessModes": item.access_modes, "volumeName": item.volume}
            is_unwritten = item.request > 1 and not tables.written(shell, item, "spec")
            if is_unwritten or item.resize_asked_at is not None:
                spec["resources"] = {"requests": {"storage": quantity(item.request)}}
            return spec | {"storageClassName": item.storage_class}, _claim_status(item)
        case objects.PersistentVolume():
            spec = {"accessModes": item.access_modes, "storageClassName": item.storage_class}
            spec["claimRef"] = item.claim and {"namespace": item.claim[0], "name": item.claim[1]}
            spec["persistentVolumeReclaimPolicy"] = item.reclaim_policy
            if 1 < item.capacity < math.inf:
                spec["capacity"] = {"storage": quantity(item.capacity)}
            if isinstance(item.source, CsiSource) and not tables.written(shell, item, "spec"):
                spec["csi"] = {"driver": item.source.driver, "volumeHandle": item.source.handle}
            return spec, {"phase": item.phase}
        case objects.VolumeAttachment():
            spec = {"attacher": item.source.driver, "nodeName": item.node}
            return spec | {"source": {"persistentVolumeName": item.volume}}, {
                "attached": item.attached,
                "attachError": _present({"message": item.attach_error}),
                "detachError": _present({"message": item.detach_error}),
            }
        case objects.Deployment() | objects.StatefulSet() | objects.ReplicaSet():
            ready = sum(pod.status.ready for pod in tables.pods_of(shell, item))
            return {"replicas": item.replicas}, {"readyReplicas": ready or None}
    return {}, {}


def _claim_status(claim: objects.Claim) -> Data:
    storage = {
        "capacity": claim.capacity > 1 and quantity(claim.capacity),
        "allocatedResources": claim.allocated and quantity(claim.allocated),
        "allocatedResourceStatuses": claim.resize_status,
    }
    status: Data = {key: {"storage": value} for key, value in storage.items() if value}
    conditions = [{"type": each, "status": "True"} for each in claim.conditions]
    return {"phase": claim.phase, **status} | ({"conditions": conditions} if conditions else {})
