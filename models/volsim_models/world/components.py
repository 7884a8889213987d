"""The one table of what can be stopped and started."""

from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple


class Part(StrEnum):
    """A kind of component. `pattern` shows how a step names one."""

    KUBELET = "kubelet"
    NODE = "node"
    DRIVER = "driver"
    REGISTRAR = "registrar"
    NETWORK = "network"
    CONTROLLER_MANAGER = "controller-manager"
    ATTACHER = "attacher"
    PROVISIONER = "provisioner"
    RESIZER = "resizer"
    FUSE = "fuse"
    DEVICE = "device"
    STORAGE = "storage"
    SERVER = "server"
    EXPORT = "export"
    DNS = "dns"
    CREDENTIALS = "credentials"

    @property
    def is_on_node(self) -> bool:
        return self in (
            Part.KUBELET,
            Part.NODE,
            Part.DRIVER,
            Part.REGISTRAR,
            Part.NETWORK,
            Part.FUSE,
            Part.DEVICE,
        )

    @property
    def serves_volume(self) -> bool:
        return self in (
            Part.FUSE,
            Part.DEVICE,
            Part.STORAGE,
            Part.SERVER,
            Part.EXPORT,
            Part.DNS,
            Part.CREDENTIALS,
        )

    @property
    def pattern(self) -> str:
        """Such as fuse/NODE/PV."""
        node, volume = "NODE" if self.is_on_node else "", "PV" if self.serves_volume else ""
        return str(ComponentName(self, node, volume))


class ComponentName(NamedTuple):
    part: Part
    node: str = ""
    volume: str = ""

    def __str__(self) -> str:
        return "/".join(filter(None, self))


class OutageChange(NamedTuple):
    """A component has gone down, or is up again. The same may be recorded twice in a row."""

    component: ComponentName
    is_down: bool


class Switch(NamedTuple):
    """How to stop a component and start it. Doing either a second time has no effect."""

    stop: Callable[[], None]
    start: Callable[[], None]
