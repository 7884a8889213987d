"""A driver's two sockets on a node: all that the kubelet has of the driver."""

from collections.abc import Callable

from attrs import define

from volsim_models.api.specs import DriverSpec
from volsim_models.core.causes.base import Causes
from volsim_models.core.errors import Failure
from volsim_models.core.protocol import Steps
from volsim_models.csi.calls import Server


@define(eq=False)
class RegistrationSocket:
    """One creation of the registrar's socket in plugins_registry."""

    get_node_info: Callable[[], Steps[None]]  # NodeGetInfo, at the path that the registrar gives
    notify_failure: Callable[[Failure], None]  # NotifyRegistrationStatus
    is_served: bool = True  # a registrar that is killed leaves its socket


@define
class Endpoint:
    driver: DriverSpec  # what its CSIDriver object and its capabilities say
    why_unregistered: Callable[[], Causes]  # for explanations
    server: Server | None = None  # None while the node plugin is down
    socket: RegistrationSocket | None = None
    registered: bool = False  # with the kubelet that is running now
    down_since: int | None = None  # for explanations
    restart: Causes = ()  # what stopped the last kubelet, while the next has yet to register it
