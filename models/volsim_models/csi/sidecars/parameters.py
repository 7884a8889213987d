"""The parameters of a StorageClass that are meant for external-provisioner itself."""

from volsim_models.api.objects import StorageClass
from volsim_models.core.causes.claims import ParameterRefused
from volsim_models.core.errors import Failure

FOR_THE_PROVISIONER = "csi.storage.k8s.io/"  # the driver is given none with this prefix
_CALLS = (
    *("provisioner", "controller-publish", "node-stage", "node-publish"),
    *("controller-expand", "node-expand", "controller-modify"),
)
_SECRETS = [f"{FOR_THE_PROVISIONER}{each}" for each in ("secret", *(f"{c}-secret" for c in _CALLS))]
_PAIRS = [(f"{secret}-name", f"{secret}-namespace") for secret in _SECRETS]
_PARTNERS = dict(_PAIRS) | {namespace: name for name, namespace in _PAIRS}


def check_parameters(storage_class: StorageClass) -> None:
    """removePrefixedParameters and verifyAndGetSecretNameAndNamespaceTemplate."""
    given = dict(storage_class.attributes)
    for key in given:
        if key in _PARTNERS and _PARTNERS[key] not in given:
            text = "either name and namespace for secrets specified, Both must be specified"
            reason = f"needs {_PARTNERS[key]} too"
            raise Failure(text, ParameterRefused(storage_class.name, key, reason))
        is_known = key in _PARTNERS or key == f"{FOR_THE_PROVISIONER}fstype"
        if key.startswith(FOR_THE_PROVISIONER) and not is_known:
            text = (
                f'found unknown parameter key "{key}" with reserved namespace {FOR_THE_PROVISIONER}'
            )
            reason = "is not one that the provisioner knows"
            raise Failure(text, ParameterRefused(storage_class.name, key, reason))
