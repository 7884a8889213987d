"""The provisioner's pod, and what it did before time 0."""

from volsim_models.api.binding import VolumeIndex, provisioning_class, waits_for_consumer
from volsim_models.api.component import Component
from volsim_models.api.finalizers import RECLAIM_PROTECTION
from volsim_models.api.objects import Claim, PersistentVolume
from volsim_models.api.server import ApiServer
from volsim_models.backend.cloud import Cloud
from volsim_models.core.causes.claims import CreationForgotten
from volsim_models.core.errors import Failure
from volsim_models.core.releases import Release
from volsim_models.core.topics import Topic
from volsim_models.csi.calls import Journal, Server
from volsim_models.csi.drivers.provisioning import (
    ProvisioningService,
    check_access_modes,
    check_request,
    make_disk,
    provisioning_handler,
    usual_volume,
)
from volsim_models.csi.sidecars.deleter import Deleter, needs_finalizer
from volsim_models.csi.sidecars.new_volumes import NewVolumes
from volsim_models.csi.sidecars.provisioner import Provisioner


class ProvisionerPod:
    """One life of external-provisioner, and of the driver's service that it calls."""

    def __init__(
        self, component: Component, cloud: Cloud, journal: Journal, volumes: NewVolumes
    ) -> None:
        self.component, self._volumes = component, volumes
        patched = component.release.patched

        def service_of(driver: str) -> ProvisioningService:
            if driver not in services:
                services[driver] = patched(ProvisioningService, driver)(
                    cloud.drivers[driver], cloud
                )
            return services[driver]

        services: dict[str, ProvisioningService] = {}
        actor = component.actor.spawn("driver/controller")
        self._server = Server(actor, journal, provisioning_handler(service_of))
        self._provisioner = patched(Provisioner)(component, self._server, volumes)
        self._deleter = patched(Deleter)(component, self._server, cloud)

    @property
    def is_busy(self) -> bool:
        """Whether it is making or deleting a volume."""
        return bool(self._provisioner.unfinished or self._deleter.unfinished)

    def stop(self) -> None:
        self.component.stop()
        self._server.stop()
        for claim in self._provisioner.unfinished:
            name = self._volumes.name_for(claim)
            self.component.notes.write(Topic.DISK_LEFT, "", name, CreationForgotten())


def bind_at_once(api: ApiServer, cloud: Cloud, release: Release, new: NewVolumes) -> None:
    """Binds what can be bound, as a cluster would have before time 0. It makes no call."""
    volumes = VolumeIndex(api.all(PersistentVolume))
    for claim in sorted(api.all(Claim), key=lambda each: (not each.volume, bool(each.data_source))):
        if volumes.reserved_for(claim) or not waits_for_consumer(api, claim):
            try:
                volume = volumes.best_match(claim) or _provision(api, cloud, new, claim)
            except Failure:
                continue
            volume = api.patch(volume, claim=claim.key, claim_uid=claim.uid, phase="Bound")
            if needs_finalizer(volume, release):
                volume = api.set_finalizer(volume, RECLAIM_PROTECTION, True)
            volumes.remember(volume)
            api.patch(claim, volume=volume.name, phase="Bound", capacity=volume.capacity)


def _provision(api: ApiServer, cloud: Cloud, new: NewVolumes, claim: Claim) -> PersistentVolume:
    storage_class = provisioning_class(api, claim)
    request = new.request(claim, storage_class)
    check_access_modes(storage_class.provisioner, request)
    driver = new.driver_of(storage_class)
    created = usual_volume(request, driver)
    if driver:
        check_request(driver, request)
        make_disk(cloud, driver.name, request, created)
    return api.create(new.volume(claim, storage_class, request, created))
