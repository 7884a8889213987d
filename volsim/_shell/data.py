"""Manifests and steps as plain data, which is how a session holds them."""

from typing import Any

from volsim._scenario.reading.document import value_of

Data = dict[str, Any]


def merged(document: Data, patch: Data) -> Data:
    result: Data = value_of(document, "").merged(value_of(patch, "")).plain()
    return result


def difference(current: Data, wanted: Data, applied: Any) -> Data:
    """Returns the merge patch from `current` to `wanted`.

    As with kubectl apply, it removes only the fields that were last `applied`.
    """
    applied = applied if isinstance(applied, dict) else {}
    patch: Data = {k: None for k in applied if wanted.get(k) is None and current.get(k) is not None}
    for key, value in wanted.items():
        if isinstance(value, dict) and isinstance(current.get(key), dict):
            if inner := difference(current[key], value, applied.get(key)):
                patch[key] = inner
        elif value is not None and value != current.get(key):
            patch[key] = value
    return patch
