"""Changes manifests so that they run in the lab, and do there what the model's do."""

import copy
from collections.abc import Collection, Iterable, Iterator

from volsim._json import Json
from volsim._scenario.reading.cleaning import VARIABLE
from volsim._scenario.references import Reference
from volsim._tools.confirm.lab import image
from volsim_models.api.objects import ApiObject, Claim, StorageClass, pod_spec_of
from volsim_models.api.specs import NodeSpec

_POD_FIELDS = {
    *("containers", "initContainers", "volumes", "restartPolicy", "terminationGracePeriodSeconds"),
    *("nodeName", "nodeSelector", "affinity", "tolerations", "topologySpreadConstraints"),
    *("schedulingGates", "priorityClassName"),
}
_BUILT_IN_PRIORITIES = ("system-node-critical", "system-cluster-critical")
# The fields that the scheduler reads, and that the lab drops. Its nodes have the machine's room,
# and it has none of the objects or programs that the others name.
_LOST_PLACEMENT = (
    *("resources", "overhead", "resourceClaims", "runtimeClassName", "schedulerName"),
    *("priorityClassName", "priority", "preemptionPolicy"),
)
_DEFAULTS = {"schedulerName": "default-scheduler", "preemptionPolicy": "PreemptLowerPriority"}
# What it drops as well where the model's node stands for any number of nodes with any labels.
_NODE_RULES = ("nodeSelector", "nodeAffinity", "topologySpreadConstraints", "ports")
_CONTAINER_FIELDS = (
    *("name", "volumeMounts", "volumeDevices", "restartPolicy", "terminationMessagePath"),
)


def is_named(manifest: Json, reference: Reference) -> bool:
    """Says whether a step's KIND/NAME or KIND/NAMESPACE/NAME stands for the manifest."""
    metadata, (kind, name) = manifest["metadata"], reference
    qualified = f"{metadata.get('namespace', 'default')}/{metadata['name']}"
    return kind == manifest["kind"].lower() and name in (metadata["name"], qualified)


def pod_spec(manifest: Json) -> Json | None:
    """Returns the pod spec of a pod or a workload, and None for other kinds."""
    spec: Json = manifest.get("spec") or {}
    return spec if manifest["kind"] == "Pod" else (spec.get("template") or {}).get("spec")


def with_lab_containers(manifest: Json, in_vm: bool) -> Json:
    """Gives its pods the lab's image and network, and containers that idle or exit.

    No command of a manifest is run. A container stays privileged only in the virtual machine.
    """
    manifest = copy.deepcopy(manifest)
    if spec := pod_spec(manifest):
        security = {k: v for k, v in (spec.get("securityContext") or {}).items() if "fsGroup" in k}
        on_host = spec.get("hostNetwork") is True
        for key in spec.keys() - _POD_FIELDS:
            del spec[key]
        if spec.get("priorityClassName") not in _BUILT_IN_PRIORITIES:
            spec.pop("priorityClassName", None)
        spec |= {"hostNetwork": True, "securityContext": security}
        spec["initContainers"] = [
            _container(each, "restartPolicy" not in each, in_vm, on_host)
            for each in spec.get("initContainers") or ()
        ]
        completes = manifest["kind"] == "Job"
        spec["containers"] = [
            _container(each, completes, in_vm, on_host) for each in spec["containers"]
        ]
    return manifest


def with_written_network(manifest: Json, documents: Iterable[Json]) -> Json:
    """Puts back the input's `hostNetwork`, which decides what the ports of a patch mean."""
    manifest = copy.deepcopy(manifest)
    if spec := pod_spec(manifest):
        written = (pod_spec(each) for each in documents if _identity(each) == _identity(manifest))
        spec["hostNetwork"] = (next(written, None) or {}).get("hostNetwork")
    return manifest


def _identity(manifest: Json) -> tuple[str, str, str]:
    metadata = manifest.get("metadata") or {}
    return manifest["kind"], metadata.get("namespace", "default"), metadata.get("name", "")


def runs_anywhere(nodes: Iterable[NodeSpec]) -> bool:
    """Says whether a node of the model stands for any number of nodes, with any labels."""
    return any(node.labels is None for node in nodes)


def free_placement(manifest: Json) -> None:
    """Drops its pods' rules about nodes, which such a node of the model always meets."""
    for part in _parts(pod_spec(manifest) or {}):
        for key in _NODE_RULES:
            part.pop(key, None)


def lost_placement(spec: Json, anywhere: bool) -> Iterator[str]:
    """Yields the fields of a pod spec that could affect its placement, and that the lab drops."""
    for part in _parts(spec):
        for key in (*_LOST_PLACEMENT, *(_NODE_RULES if anywhere else ())):
            value = part.get(key)
            if key == "ports":
                value = _host_ports(part, spec.get("hostNetwork") is True)
            is_built_in = spec.get("priorityClassName") in _BUILT_IN_PRIORITIES
            is_kept = is_built_in and key in ("priorityClassName", "priority")
            if value and value != _DEFAULTS.get(key) and not is_kept:
                yield key


def _parts(spec: Json) -> list[Json]:
    """Returns a pod spec, its affinity and its containers."""
    containers = (*(spec.get("initContainers") or ()), *(spec.get("containers") or ()))
    return [spec, spec.get("affinity") or {}, *containers]


def _host_ports(container: Json, on_host: bool) -> list[Json]:
    """Returns the ports that it takes on its node, as a pod on the host's network must write them.

    The others go, since on that network they would be taken too. So do those that are templates.
    """
    found = []
    for port in (each for each in container.get("ports") or () if isinstance(each, dict)):
        number = port.get("hostPort") or (port.get("containerPort") if on_host else None)
        if isinstance(number, int) and number:
            kept = {key: port[key] for key in ("protocol", "hostIP") if key in port}
            found.append(kept | {"containerPort": number, "hostPort": number})
    return found


def _container(given: Json, exits: bool, in_vm: bool, on_host: bool) -> Json:
    container = {key: value for key, value in given.items() if key in _CONTAINER_FIELDS}
    mounts = given.get("volumeMounts") or ()
    if ports := _host_ports(given, on_host):
        container["ports"] = ports
    if exits or given.get("command"):  # as the first process, `sleep` ignores SIGTERM
        container["command"] = ["sleep", "1" if exits else "86400"]
    if any("subPathExpr" in each for each in mounts):
        container["env"] = _variables(given)
    propagates = any(each.get("mountPropagation") == "Bidirectional" for each in mounts)
    if in_vm and (propagates or (given.get("securityContext") or {}).get("privileged")):
        container["securityContext"] = {"privileged": True}
    return container | {"image": image.NAME, "imagePullPolicy": "Never"}


def _variables(container: Json) -> list[Json]:
    """As in the model, `envFrom` is taken to have whatever no other entry sets."""
    env = [_variable(each) for each in container.get("env") or ()]
    if not container.get("envFrom"):
        return env
    texts = [each.get("subPathExpr") for each in container["volumeMounts"]]
    texts += [each.get("value") for each in env]
    named = {name for text in texts for name in VARIABLE.findall(str(text))}
    return [*map(_stand_in, sorted(named - {each["name"] for each in env})), *env]


def _variable(given: Json) -> Json:
    """A variable that would need another object gets a value of its own."""
    source = given.get("valueFrom")
    field = ((source or {}).get("fieldRef") or {}).get("fieldPath")
    needs_object = source and field in (None, "spec.serviceAccountName")
    return _stand_in(given["name"]) if needs_object else given


def _stand_in(name: str) -> Json:
    return {"name": name, "value": name.lower()}


def default_classes(objects: Iterable[ApiObject]) -> set[str]:
    return {each.name for each in objects if isinstance(each, StorageClass) and each.is_default}


def name_classes(manifest: Json, item: ApiObject, defaults: Collection[str]) -> None:
    """Writes into each claim and claim template the class that the model has assumed for it."""
    spec, pairs = manifest.get("spec") or {}, list[tuple[Json, Claim]]()
    if isinstance(item, Claim):
        pairs.append((manifest, item))
    templates = spec.get("volumeClaimTemplates") or ()
    pairs += zip(templates, getattr(item, "claim_templates", ()), strict=False)
    if (pod := pod_spec(manifest)) and (modelled := pod_spec_of(item)):
        for volume in pod.get("volumes") or ():
            if template := modelled.ephemeral.get(volume["name"]):
                pairs.append((volume["ephemeral"]["volumeClaimTemplate"], template))
    for written, claim in pairs:
        is_left_to_admission = claim.storage_class in defaults
        if not written["spec"].get("storageClassName") and not is_left_to_admission:
            written["spec"]["storageClassName"] = claim.storage_class


def with_plain_values(secret: Json) -> Json:
    """Moves a Secret's values to `stringData`, since the reader has left plain stand-ins there."""
    values = (secret.get("data") or {}) | (secret.get("stringData") or {})
    removed = {key: None for key, value in values.items() if value is None}
    kept = {key: value for key, value in values.items() if value is not None}
    untyped = {"type": "Opaque"} if "type" in secret else {}
    return secret | {"data": removed, "stringData": kept} | untyped


def merged(target: object, patch: Json) -> Json:
    """Applies a JSON merge patch."""
    result = dict(target) if isinstance(target, dict) else {}
    for key, value in patch.items():
        result[key] = merged(result.get(key), value) if isinstance(value, dict) else value
    return {key: value for key, value in result.items() if value is not None}
