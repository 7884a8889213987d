"""Which calls of a driver keep each other out. One that finds its lock taken gets Aborted."""

from collections.abc import Hashable, Mapping

from volsim_models.api.specs import DriverSpec
from volsim_models.csi.calls import Call
from volsim_models.csi.requests import Method

_ON_STAGING = Method.NODE_STAGE, Method.NODE_UNSTAGE, Method.NODE_EXPAND
_ON_CONTROLLER = Method.CONTROLLER_PUBLISH, Method.CONTROLLER_UNPUBLISH


def lock_of(drivers: Mapping[str, DriverSpec], call: Call) -> Hashable | None:
    """Returns the key of the lock that the call takes, or None if it takes none."""
    driver, volume = drivers[call.driver], call.request.volume_id
    if call.method in _ON_CONTROLLER:
        return (driver.name, volume, call.node) if driver.locks_controller else None
    if not driver.lock:
        return None
    if driver.lock_scope == "staging":
        return volume if call.method in _ON_STAGING else None
    if driver.lock_scope == "target":
        return volume, call.path
    return volume
