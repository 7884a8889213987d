"""The switches of a volume's server: its answers, process, export, name and credentials."""

import re
from functools import partial

from volsim_models.api.objects import Secret
from volsim_models.api.server import ApiServer
from volsim_models.api.specs import CloudDiskSource
from volsim_models.backend.cloud import Cloud, Store
from volsim_models.backend.medium import Trouble
from volsim_models.core.errors import Failure
from volsim_models.core.protocol import Actor
from volsim_models.world.components import ComponentName, OutageChange, Part, Switch

TROUBLES = {
    Part.STORAGE: Trouble.HUNG,
    Part.SERVER: Trouble.DOWN,
    Part.EXPORT: Trouble.UNEXPORTED,
    Part.DNS: Trouble.UNRESOLVED,
    Part.CREDENTIALS: Trouble.REVOKED,
}


def why_lacking(part: Part, store: Store) -> str:
    """Says why a volume has no such part, if it has none."""
    if part is Part.CREDENTIALS and isinstance(store.source, CloudDiskSource):
        return "the credentials of an in-tree plugin are not modelled"
    if store.is_disk and part not in (Part.STORAGE, Part.CREDENTIALS):
        return f"{store.name} is a disk, and has no file server; try storage/{store.name}"
    if part is Part.DNS and re.fullmatch(
        r"/*([\d.]+|\[?[\da-f]*:[\da-f:]*\]?)", store.medium.server
    ):
        return f"the server of {store.name} goes by its address, not by a name"
    return ""


def server_switch(
    actor: Actor, api: ApiServer, cloud: Cloud, name: ComponentName, store: Store
) -> Switch:
    """Stopping the credentials revokes what each Secret holds at that moment."""
    if reason := why_lacking(name.part, store):
        raise Failure(reason)

    def set_down(is_down: bool) -> None:
        actor.record(OutageChange(name, is_down))
        if name.part is Part.CREDENTIALS:
            store.medium.revoked = [each.data for each in api.all(Secret)] if is_down else []
        cloud.set_trouble(store.medium, TROUBLES[name.part], is_down)

    return Switch(partial(set_down, True), partial(set_down, False))
