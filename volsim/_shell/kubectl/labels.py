"""The labels of an object, of which the model keeps only those that it acts on."""

import re

from volsim._scenario.reading.pod_metadata import POD_NAME_LABEL
from volsim._shell.data import Data
from volsim._shell.shell import Shell
from volsim_models.api.objects import (
    ApiObject,
    Claim,
    Node,
    PersistentVolume,
    Pod,
    StatefulSet,
    Workload,
)


def labels_of(shell: Shell, item: ApiObject) -> dict[str, str]:
    if isinstance(item, Node | PersistentVolume):
        return item.labels or {}
    if isinstance(item, Workload) and item.owner:
        return item.template.labels
    if isinstance(item, Pod):
        is_stateful = item.owner.startswith(f"<{StatefulSet.kind}/")
        labels = item.spec.labels | ({POD_NAME_LABEL: item.name} if is_stateful else {})
    elif manifest := shell.session.current((item.kind, item.name), item.namespace):
        return _labels_in(manifest)
    else:
        labels = _from_stateful_set(shell, item) if isinstance(item, Claim) else {}
    return _labels_in(shell.session.with_patches(item, {"metadata": {"labels": labels}}))


def _from_stateful_set(shell: Shell, claim: Claim) -> dict[str, str]:
    """getPersistentVolumeClaims: a claim has its template's labels, and the selector's."""
    for each in shell.run.scenario.objects:
        if isinstance(each, StatefulSet) and each.namespace == claim.namespace:
            spec = (shell.session.given((each.kind, each.name), each.namespace) or {}).get("spec")
            for index, template in enumerate(each.claim_templates if spec else ()):
                if re.fullmatch(re.escape(f"{template.name}-{each.name}-") + r"\d+", claim.name):
                    assert spec
                    selected = (spec.get("selector") or {}).get("matchLabels")
                    return _labels_in(spec["volumeClaimTemplates"][index]) | _texts(selected)
    return {}


def _labels_in(manifest: Data) -> dict[str, str]:
    return _texts(manifest.get("metadata", {}).get("labels"))


def _texts(labels: object) -> dict[str, str]:
    return {k: str(v) for k, v in labels.items()} if isinstance(labels, dict) else {}
