"""How the provisioner and the resizer read the Secret for a call."""

from collections.abc import Mapping

from volsim_models.api.client import Client
from volsim_models.api.objects import Key, Secret
from volsim_models.api.server import ApiError
from volsim_models.core.protocol import Steps


def read_secret(client: Client, key: Key | None) -> Steps[Mapping[str, str]]:
    """getCredentials."""
    if key is None:
        return {}
    try:
        return (yield from client.get(Secret, key)).data
    except ApiError as error:
        raise error.within(f"error getting secret {key[1]} in namespace {key[0]}") from None
