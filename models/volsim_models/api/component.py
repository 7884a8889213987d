"""What every part of a running component is handed."""

from attrs import frozen

from volsim_models.api.client import Client
from volsim_models.api.klog import Log
from volsim_models.core.notes import Notes
from volsim_models.core.protocol import Actor
from volsim_models.core.releases import Release
from volsim_models.core.waits import Waits


@frozen
class Component:
    """One life of one program. A restart makes a new one."""

    actor: Actor
    release: Release
    client: Client
    log: Log
    waits: Waits
    notes: Notes  # shared by the whole cluster

    def stop(self) -> None:
        """It dies where it stands, and its memory with it."""
        self.actor.stop()
        self.client.close()
