"""The CSIDriver object, which tells the kubelet and the controller how to treat a driver."""

from attrs import evolve, frozen

from volsim_models.api.objects import ApiObject
from volsim_models.api.server import ApiServer
from volsim_models.api.specs import DriverSpec


@frozen(kw_only=True, slots=False)
class CsiDriver(ApiObject):
    """The defaults are also what holds while there is no such object."""

    kind = "csidriver"

    attach_required: bool = True
    pod_info_on_mount: bool = False
    requires_republish: bool = False
    fs_group_policy: str = "ReadWriteOnceWithFSType"
    lifecycle_modes: tuple[str, ...] = ("Persistent",)
    selinux_mount: bool = False
    keeps_pods_away: bool = False  # preventPodSchedulingIfMissing

    def applied_to(self, driver: DriverSpec) -> DriverSpec:
        return evolve(
            driver,
            attach=self.attach_required,
            pod_info_on_mount=self.pod_info_on_mount,
            republish=self.requires_republish,
            fs_group_policy=self.fs_group_policy,
            lifecycle_modes=self.lifecycle_modes,
            selinux_mount=self.selinux_mount,
            keeps_pods_away=self.keeps_pods_away,
            has_object=True,
        )


def as_declared(api: ApiServer, driver: DriverSpec) -> DriverSpec:
    """Returns the driver as its CSIDriver object describes it at this moment."""
    if not driver.has_object:
        return driver
    found = api.find(CsiDriver, ("", driver.name)) or CsiDriver(name=driver.name)
    return found.applied_to(driver)
