"""The parameters of a StorageClass that external-provisioner reads itself."""

import re

from volsim._json import Json
from volsim._tools.confirm.lab.sidecars.machinery import SyncError, annotations

_PREFIX = "csi.storage.k8s.io/"
# What each Secret is for, and the field of a PV that refers to it.
SECRET_FIELDS = {
    "controller-publish": "controllerPublishSecretRef",
    "node-stage": "nodeStageSecretRef",
    "node-publish": "nodePublishSecretRef",
    "controller-expand": "controllerExpandSecretRef",
    "node-expand": "nodeExpandSecretRef",
}
_KNOWN = re.compile(
    rf"fstype|((provisioner|controller-modify|{'|'.join(SECRET_FIELDS)})-)?secret-name(space)?"
)


def fs_type(parameters: dict[str, str]) -> str:
    given = (v for k, v in parameters.items() if k.lower() == "fstype" or k == f"{_PREFIX}fstype")
    return next(given, "")


def for_driver(parameters: dict[str, str]) -> dict[str, str]:
    """Stands for removePrefixedParameters."""
    for key in parameters:
        if key.startswith(_PREFIX) and not _KNOWN.fullmatch(key.removeprefix(_PREFIX)):
            raise SyncError(
                f'found unknown parameter key "{key}" with reserved namespace {_PREFIX}'
            )
    return {key: value for key, value in parameters.items() if not key.startswith(_PREFIX)}


def secret_reference(
    parameters: dict[str, str], purpose: str, volume: str, claim: Json
) -> Json | None:
    """Stands for getSecretReference. The default Secret serves a purpose that has none."""
    values = {
        "pv.name": volume,
        "pvc.name": claim["metadata"]["name"],
        "pvc.namespace": claim["metadata"]["namespace"],
        **{f"pvc.annotations['{key}']": value for key, value in annotations(claim).items()},
    }

    def resolved(template: str) -> str:
        if unknown := [each for each in re.findall(r"\$\{(.*?)\}", template) if each not in values]:
            tokens = " ".join(f'"{each}"' for each in sorted(unknown))
            raise SyncError(f'error resolving value "{template}": invalid tokens: [{tokens}]')
        return re.sub(r"\$\{(.*?)\}", lambda token: values[token[1]], template)

    for stem in (f"{_PREFIX}{purpose}-secret-", f"{_PREFIX}secret-"):
        name, namespace = parameters.get(f"{stem}name"), parameters.get(f"{stem}namespace")
        if name and namespace:
            return {"name": resolved(name), "namespace": resolved(namespace)}
        if name or namespace:
            raise SyncError(
                "failed to get name and namespace template from params: either name and namespace "
                f"for {purpose.title().replace('-', '')} secrets specified, Both must be specified"
            )
    return None
