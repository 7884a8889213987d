"""Changes manifests so that they run in the lab, and do there what the model's do."""

import copy
from collections.abc import Collection, Iterable

from volsim._json import Json
from volsim._scenario.references import Reference
from volsim._tools.confirm.lab import image
from volsim_models.api.objects import ApiObject, Claim, StorageClass, pod_spec_of
from volsim_models.api.specs import ClaimSource

_POD_FIELDS = {
    *("containers", "initContainers", "volumes", "restartPolicy", "terminationGracePeriodSeconds"),
    *("nodeName", "nodeSelector", "affinity", "tolerations"),
}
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
        for key in spec.keys() - _POD_FIELDS:
            del spec[key]
        spec |= {"hostNetwork": True, "securityContext": security}
        spec["initContainers"] = [
            _container(each, "restartPolicy" not in each, in_vm)
            for each in spec.get("initContainers") or ()
        ]
        completes = manifest["kind"] == "Job"
        spec["containers"] = [_container(each, completes, in_vm) for each in spec["containers"]]
    return manifest


def _container(given: Json, exits: bool, in_vm: bool) -> Json:
    container = {key: value for key, value in given.items() if key in _CONTAINER_FIELDS}
    mounts = given.get("volumeMounts") or ()
    if exits or given.get("command"):  # as the first process, `sleep` ignores SIGTERM
        container["command"] = ["sleep", "1" if exits else "86400"]
    if any("subPathExpr" in each for each in mounts):
        container["env"] = [_variable(each) for each in given.get("env") or ()]
    propagates = any(each.get("mountPropagation") == "Bidirectional" for each in mounts)
    if in_vm and (propagates or (given.get("securityContext") or {}).get("privileged")):
        container["securityContext"] = {"privileged": True}
    return container | {"image": image.NAME, "imagePullPolicy": "Never"}


def _variable(given: Json) -> Json:
    """A variable that would need another object gets a value of its own."""
    source = given.get("valueFrom")
    literal = {"name": given["name"], "value": given["name"].lower()}
    return literal if source and "fieldRef" not in source else given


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
            source = modelled.volumes.get(volume["name"])
            if isinstance(source, ClaimSource) and source.template:
                pairs.append((volume["ephemeral"]["volumeClaimTemplate"], source.template))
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
