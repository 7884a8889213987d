"""The Secrets that a StorageClass names, and how the provisioner and the resizer read them."""

from collections.abc import Mapping

from volsim_models.api.client import Client
from volsim_models.api.objects import Key, Secret, StorageClass
from volsim_models.api.server import ApiError
from volsim_models.api.specs import SecretRefs
from volsim_models.core.protocol import Steps


def secrets_of(storage_class: StorageClass, claim_namespace: str) -> SecretRefs:
    """getSecretReference, for each call. A name that differs from claim to claim is left out."""
    given = dict(storage_class.attributes)

    def key_for(call: str) -> Key | None:
        prefix = f"csi.storage.k8s.io/{call.replace('_', '-')}-secret"
        name, namespace = (
            given.get(f"{prefix}-{part}", "").replace("${pvc.namespace}", claim_namespace)
            for part in ("name", "namespace")
        )
        return (namespace, name) if name and namespace and "$" not in name + namespace else None

    return SecretRefs(*map(key_for, SecretRefs._fields)) if given else SecretRefs()


def secret_error(key: Key, error: ApiError) -> ApiError:
    return error.within(f"error getting secret {key[1]} in namespace {key[0]}")


def read_secret(client: Client, key: Key | None) -> Steps[Mapping[str, str]]:
    """getCredentials."""
    if key is None:
        return {}
    try:
        return (yield from client.get(Secret, key)).data
    except ApiError as error:
        raise secret_error(key, error) from None
