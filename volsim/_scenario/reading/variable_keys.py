"""Finds the variables whose key the given Secret or ConfigMap lacks.

The kubelet starts no container with such a variable, and the model does not look them up.
"""

from collections.abc import Iterator, Sequence

from volsim._scenario.notes import Notes
from volsim._scenario.reading.assumed_nodes import pods_to_make
from volsim._scenario.reading.document import Value
from volsim._scenario.reading.fields import DATA_KEY
from volsim_models.api.objects import ApiObject, ConfigMap, Pod, Secret, pod_spec_of

_REFERENCES = {"secretKeyRef": Secret.kind, "configMapKeyRef": ConfigMap.kind}


def note_missing_keys(manifests: Sequence[tuple[Value, ApiObject]], notes: Notes) -> None:
    """An object with no data is taken to be filled in by a controller."""
    items = (item for _, item in manifests)
    data = {(i.kind, *i.key): i.data for i in items if isinstance(i, Secret | ConfigMap) and i.data}
    for document, item in manifests:
        if data and _has_yet_to_start(item):
            pod = document if isinstance(item, Pod) else document["spec"]["template"]
            for kind, name, key in _keys_needed(pod["spec"]):
                if key not in data.get((kind, item.namespace, name), [key]):
                    needer = f"{item.kind}/{item.name}"
                    notes.leave_out(
                        f'the variable of {needer} whose key "{key}" {kind}/{name} lacks'
                    )


def _has_yet_to_start(item: ApiObject) -> bool:
    if isinstance(item, Pod):
        return item.dumped_phase in ("", "Pending") and not item.deleting
    return pod_spec_of(item) is not None and pods_to_make(item) > 0


def _keys_needed(spec: Value) -> Iterator[tuple[str, str, str]]:
    for container in (*spec["initContainers"].items(), *spec["containers"].items()):
        env = container.peek("env")
        for variable in env if isinstance(env, list) else ():
            for field, kind in _REFERENCES.items():
                name, key, optional = (
                    variable.peek("valueFrom", field, each) for each in ("name", "key", "optional")
                )
                is_required = str(optional).lower() in ("none", "false")
                if is_required and isinstance(key, str) and DATA_KEY.fullmatch(key):
                    yield kind, str(name), key
