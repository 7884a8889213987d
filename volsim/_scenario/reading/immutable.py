"""What a patch or a later manifest cannot change, as far as the manifests alone tell.

What depends on a claim's or a volume's state is checked in the run, by `api/admission.py`.
"""

import re
from collections.abc import Iterator
from typing import Any

from volsim._json import Json
from volsim._scenario.reading.document import Value
from volsim._scenario.reading.dumps import Manifest
from volsim_models.api.admission import invalid
from volsim_models.api.objects import (
    ApiObject,
    Claim,
    ConfigMap,
    Job,
    PersistentVolume,
    Pod,
    Secret,
    StatefulSet,
    StorageClass,
)
from volsim_models.core.releases import Change, Release

# For each kind, its immutable fields with their defaults. None is for one that must be given.
_SELECTOR: dict[str, str | None] = {"spec.selector": None}
_IMMUTABLE: dict[str, dict[str, str | None]] = {
    **dict.fromkeys(("deployment", "replicaset", "daemonset"), _SELECTOR),
    "statefulset": _SELECTOR | {"spec.serviceName": "", "spec.podManagementPolicy": "OrderedReady"},
    "job": _SELECTOR | {"spec.completionMode": "NonIndexed"},
    "secret": {"type": "Opaque"},
    "storageclass": {
        "provisioner": None,
        "parameters": "",
        "reclaimPolicy": "Delete",
        "volumeBindingMode": "Immediate",
    },
}
_NEVER_REPLACED = (Pod, Job, Claim, PersistentVolume)  # by a later manifest that differs
# The attributes that the model never changes, with the fields that they are read from.
_FIXED = {
    "name": "metadata.name",
    "namespace": "metadata.namespace",
    "source": "spec",
    "claim_templates": "spec.volumeClaimTemplates",
    "spec": "spec",
}
_MUTABLE_IN_A_POD = re.compile(
    r"metadata\.|spec\.((initC|c)ontainers\[\d+\]\.image$|tolerations|activeDeadlineSeconds"
    r"|schedulingGates)"
)


def why_refused(item: ApiObject, before: Value, after: Value, changes: Json) -> str:
    """Returns the API server's error for a patch of that manifest, if it has one."""
    if before["immutable"].flag():
        for name in sorted(changes.keys() & {"data", "immutable"}):
            return invalid(item, name, "field is immutable when `immutable` is set")
    if isinstance(item, Job) and (field := _changed_in_a_job(before, after)):
        return invalid(item, field)
    field = _changed_field(item.kind, before, after)
    return invalid(item, field) if field else ""


def immutable_difference(earlier: Manifest, later: Manifest) -> str:
    """Names what keeps the later manifest of an object from replacing the earlier one."""
    old, new = earlier.item, later.item
    if isinstance(old, StorageClass) and isinstance(new, StorageClass):
        return "provisioning" if _provisioning(old) != _provisioning(new) else ""
    if isinstance(new, _NEVER_REPLACED):
        return "spec" if new != old else ""
    if isinstance(old, StatefulSet) and isinstance(new, StatefulSet):
        if old.claim_templates != new.claim_templates:
            return "spec.volumeClaimTemplates"
    elif isinstance(old, Secret | ConfigMap) and old.immutable and new != old:
        return "immutable data"
    return _changed_field(new.kind, earlier.document, later.document)


def _provisioning(item: StorageClass) -> tuple[object, ...]:
    return item.provisioner, dict(item.attributes), item.reclaim_policy, item.waits_for_consumer


def immutable_in_a_csi_driver(release: Release) -> tuple[str, ...]:
    """Returns the attributes of a CSIDriver that the release does not let a patch change."""
    always = "attach_required", "lifecycle_modes"
    if Change.DRIVER_OBJECT_MUTABLE in release:
        return always
    return *always, "pod_info_on_mount", "fs_group_policy"


def _changed_field(kind: str, before: Value, after: Value) -> str:
    """Returns an immutable field in which the two manifests differ, if there is one."""
    for field, default in _IMMUTABLE.get(kind, {}).items():
        old, new = (_at(each, field) or default for each in (before, after))
        is_beta = field in _SELECTOR and before["apiVersion"].text("").endswith("v1beta1")
        if old not in (None, new) and not is_beta:
            return field
    return ""


def _changed_in_a_job(before: Value, after: Value) -> str:
    """Returns the immutable field of a Job that differs, if one does.

    A suspended Job's template may change, and so may an indexed one's completions.
    """
    spec = before["spec"]
    is_fixed = {
        "spec.template": not spec["suspend"].flag(),
        "spec.completions": spec["completionMode"].text("") != "Indexed",
    }
    changed = (field for field in is_fixed if _at(before, field) != _at(after, field))
    return next((field for field in changed if is_fixed[field]), "")


def check_fixed(merge: Value, before: Value, after: Value, changes: Json) -> None:
    """Refuses a patch of what the model cannot change, and says whether Kubernetes could."""
    for name, field in _FIXED.items():
        if name in changes:
            paths = list(_differences(_at(before, field), _at(after, field), field))
            fixed = [each for each in paths if name != "spec" or not _MUTABLE_IN_A_POD.match(each)]
            if fixed:
                merge.fail(f"Kubernetes does not allow {fixed[0]} to be changed")
            path = paths[0] if paths else "metadata that the spec refers to"
            merge.fail(f"a change of a pod's {path} is not modelled; delete it and apply it anew")


def _at(document: Value, field: str) -> Any:
    for key in field.split("."):
        document = document[key]
    return document.plain()


def _differences(old: object, new: object, path: str) -> Iterator[str]:
    """Yields the path of each field that differs."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from _differences(old.get(key), new.get(key), f"{path}.{key}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, (one, other) in enumerate(zip(old, new, strict=True)):
            yield from _differences(one, other, f"{path}[{index}]")
    elif old != new:
        yield path
