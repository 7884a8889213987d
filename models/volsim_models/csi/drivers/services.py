"""Which class is the node plugin of a driver."""

from volsim_models.api.specs import DriverSpec
from volsim_models.csi.drivers.fuse import FuseService
from volsim_models.csi.drivers.juicefs import JuiceFsService
from volsim_models.csi.drivers.longhorn import LonghornService
from volsim_models.csi.drivers.mountpoint import MountpointService
from volsim_models.csi.drivers.plain import NodeService
from volsim_models.csi.drivers.profiles import JUICEFS, LONGHORN, MOUNTPOINT, SECRETS_STORE
from volsim_models.csi.drivers.secrets_store import SecretsStoreService

_BY_PROFILE: dict[str, type[NodeService]] = {
    JUICEFS: JuiceFsService,
    LONGHORN: LonghornService,
    MOUNTPOINT: MountpointService,
    SECRETS_STORE: SecretsStoreService,
}


def service_of(driver: DriverSpec) -> type[NodeService]:
    return _BY_PROFILE.get(driver.profile, FuseService if driver.kind == "fuse" else NodeService)
