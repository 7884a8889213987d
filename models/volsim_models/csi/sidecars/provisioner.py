"""external-provisioner: makes the volumes that the binder asks for, and deletes released ones."""

from contextlib import suppress

from volsim_models.api.binding import (
    VolumeIndex,
    provisioning_class,
    waits_for_consumer,
)
from volsim_models.api.component import Component
from volsim_models.api.objects import Claim, Key, Node, PersistentVolume
from volsim_models.api.placement import NODE_NAME, ZONE, Requirement
from volsim_models.api.server import ApiServer, NotFoundError
from volsim_models.api.specs import (
    CLOUD_DISKS,
    AttachableSource,
    CsiSource,
    GcePdSource,
    HostPathSource,
    Source,
)
from volsim_models.api.workqueue import WorkQueue
from volsim_models.backend.cloud import Cloud
from volsim_models.core.errors import Failure
from volsim_models.core.protocol import MINUTE, SECOND, Steps

NODE_LOCAL = "folders on the nodes"  # stands for each provisioner that makes those


def _new_volume(api: ApiServer, cloud: Cloud, claim: Claim) -> PersistentVolume:
    """A disk stays in the zone of the node that it was made for, and a folder on that node."""
    storage_class = provisioning_class(api, claim)
    serial = api.next_serial(("", f"pvc-{claim.name}"))
    name = f"pvc-{claim.name}" + (f"-{serial}" if serial > 1 else "")
    driver, is_disk = cloud.drivers.get(storage_class.provisioner), True
    source: Source = CLOUD_DISKS.get(storage_class.provisioner, GcePdSource)(f"vol-{name}")
    if driver:
        is_disk = driver.kind == "disk"
        attributes = (*storage_class.attributes, ("subdir", name))
        source = CsiSource(driver.name, f"vol-{name}", False, "ext4" if is_disk else "", attributes)
    node = api.find(Node, ("", claim.selected_node)) or next(iter(api.all(Node)), None)
    zone = (node.labels or {}).get(ZONE) if node and is_disk else None
    pinned = Requirement(ZONE, "In", (zone,)) if zone else None
    if storage_class.provisioner == NODE_LOCAL:
        source = HostPathSource(f"/opt/local-path-provisioner/{name}", "DirectoryOrCreate")
        pinned = Requirement(NODE_NAME, "In", (node.name,)) if node else None
    return PersistentVolume(
        name=name,
        source=source,
        access_modes=claim.access_modes,
        capacity=claim.request,
        storage_class=storage_class.name,
        node_terms=((pinned,),) if pinned else (),
        reclaim_policy=storage_class.reclaim_policy,
        claim=claim.key,
        claim_uid=claim.uid,
    )


def bind_at_once(api: ApiServer, cloud: Cloud) -> None:
    """Bind what can be bound, as a cluster would have before time 0."""
    volumes = VolumeIndex(api.all(PersistentVolume))
    for claim in sorted(api.all(Claim), key=lambda each: not each.volume):
        if volumes.reserved_for(claim) or not waits_for_consumer(api, claim):
            try:
                volume = volumes.best_match(claim) or api.create(_new_volume(api, cloud, claim))
            except Failure:
                continue
            volumes.remember(api.patch(volume, claim=claim.key, claim_uid=claim.uid, phase="Bound"))
            api.patch(claim, volume=volume.name, phase="Bound")


class Provisioner:
    def __init__(self, component: Component, cloud: Cloud) -> None:
        self._client, self._cloud = component.client, cloud
        self._served: set[str] = set()  # claims' UIDs
        self._claims = WorkQueue(component.actor, self.provision, SECOND, 5 * MINUTE)
        self._volumes = WorkQueue(component.actor, self.delete, SECOND, 5 * MINUTE)
        self._client.informer(Claim).subscribe(self._claim_changed)
        self._client.informer(PersistentVolume).subscribe(self._volume_changed)

    def _claim_changed(self, old: Claim | None, new: Claim | None) -> None:
        if new and new.provisioner and new.uid not in self._served:
            self._claims.add(new.key)

    def _volume_changed(self, old: PersistentVolume | None, new: PersistentVolume | None) -> None:
        if new and new.phase == "Released" and new.reclaim_policy == "Delete" and not new.deleting:
            self._volumes.add(new.key)

    def provision(self, key: Key) -> Steps[None]:
        """Provision."""
        api = self._client.server
        claim = api.find(Claim, key)
        if claim and claim.provisioner and not claim.volume and claim.uid not in self._served:
            yield from self._client.create(_new_volume(api, self._cloud, claim))
            self._served.add(claim.uid)

    def delete(self, key: Key) -> Steps[None]:
        """Delete, which is refused while the volume is attached anywhere."""
        with suppress(NotFoundError):
            volume = self._client.server.get(PersistentVolume, key)
            if isinstance(volume.source, AttachableSource):
                store = self._cloud.stores.get(volume.source.unique_name)
                if store and store.attached:
                    raise Failure(f"persistentvolume {volume.name} is still attached")
            yield from self._client.delete(volume)
