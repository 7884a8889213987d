"""A driver's socket on a node: all that the kubelet has of the driver."""

from attrs import define

from volsim_models.api.specs import DriverSpec
from volsim_models.csi.calls import Server


@define
class Endpoint:
    driver: DriverSpec  # what its CSIDriver object and its capabilities say
    server: Server | None = None  # None while the node plugin is down
    registered: bool = False  # with the kubelet that is running now
    down_since: int | None = None  # for explanations
