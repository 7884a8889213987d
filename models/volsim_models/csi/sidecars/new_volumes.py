"""From a claim to the request for its disk, and from the driver's answer to a PersistentVolume."""

from collections.abc import Mapping

from volsim_models.api.finalizers import RECLAIM_PROTECTION
from volsim_models.api.migration import migrated, migrated_provisioner
from volsim_models.api.objects import Claim, Key, Node, PersistentVolume, Secret, StorageClass
from volsim_models.api.placement import NODE_NAME, NodeTerms, Requirement
from volsim_models.api.server import ApiError, ApiServer
from volsim_models.api.specs import (
    BLOCK,
    CLOUD_DISKS,
    CsiSource,
    DriverSpec,
    GcePdSource,
    HostPathSource,
    NfsSource,
    Source,
)
from volsim_models.core.causes.base import Cause
from volsim_models.core.causes.claims import (
    NoNodeToProvisionOn,
    SelectorRefused,
    SourceUnbound,
    SourceUnfit,
)
from volsim_models.core.causes.devices import NoRawVolumes
from volsim_models.core.causes.objects import AccessModeRefused
from volsim_models.core.causes.registration import NotInCsiNode
from volsim_models.core.errors import Failure
from volsim_models.core.releases import Change, Release
from volsim_models.csi.drivers.limits import Stage, Use, limit_met
from volsim_models.csi.requests import (
    AccessMode,
    CreatedVolume,
    CreateVolumeRequest,
    VolumeCapability,
)
from volsim_models.csi.sidecars.parameters import FOR_THE_PROVISIONER, check_parameters
from volsim_models.csi.sidecars.secrets import secret_error, secrets_of
from volsim_models.csi.sidecars.topology import Segment, preferred_topologies

NODE_LOCAL = "folders on the nodes"  # stands for each provisioner that makes those
LOCAL_PATH = "rancher.io/local-path"


def makes_nfs_folders(provisioner: str) -> bool:
    """Says whether this is a usual name of the NFS subdir provisioner, which is no CSI driver."""
    names = "nfs-subdir-external-provisioner", "nfs-client-provisioner", "fuseim.pri/ifs"
    return provisioner.endswith(names)


def _check_local_path(claim: Claim, storage_class: StorageClass) -> None:
    """Raises Failure for a claim that local-path-provisioner refuses."""
    if claim.volume_mode == BLOCK and not storage_class.is_assumed:
        text = f"{LOCAL_PATH} does not support block volume provisioning"
        raise Failure(text, NoRawVolumes(LOCAL_PATH))
    if claim.selector:
        raise Failure("claim.Spec.Selector is not supported", SelectorRefused())
    for mode in claim.access_modes:
        if mode in storage_class.refused_modes:
            text = "NodePath only supports ReadWriteOnce and ReadWriteOncePod (1.22+) access modes"
            raise Failure(text, AccessModeRefused(LOCAL_PATH, mode))
    if not (claim.selected_node or storage_class.waits_for_consumer):
        cause = NoNodeToProvisionOn(storage_class.name, LOCAL_PATH)
        raise Failure("configuration error, no node was specified", cause)


def capabilities_of(
    claim: Claim, storage_class: StorageClass, default_type: str
) -> tuple[VolumeCapability, ...]:
    """getVolumeCapabilities."""
    given = dict(storage_class.attributes)
    fs_type = given.get(f"{FOR_THE_PROVISIONER}fstype", default_type)
    fs_type = next((given[key] for key in given if key.lower() == "fstype"), fs_type)
    is_block = claim.volume_mode == BLOCK
    fs_type, flags = ("", ()) if is_block else (fs_type, storage_class.mount_options)
    return tuple(
        VolumeCapability(AccessMode.for_controller([mode]), fs_type, flags, is_block)
        for mode in claim.access_modes or ("ReadWriteOnce",)
    )


class NewVolumes:
    """One instance serves every life of the provisioner, so that a claim's volume has one name."""

    def __init__(self, api: ApiServer, drivers: Mapping[str, DriverSpec], release: Release) -> None:
        self._api, self._drivers, self._release = api, drivers, release
        self._names: dict[str, str] = {}  # by the claim's UID
        self.claims: dict[str, str] = {}  # their UIDs, by the volume's name

    def name_for(self, claim: Claim) -> str:
        """Names the volume after its claim: pvc-data, then pvc-data-2. Upstream uses the UID."""
        while claim.uid not in self._names:
            serial = self._api.next_serial(("", f"pvc-{claim.name}"))
            name = f"pvc-{claim.name}" + (f"-{serial}" if serial > 1 else "")
            if name not in self.claims and not self._api.find(PersistentVolume, ("", name)):
                self._names[claim.uid], self.claims[name] = name, claim.uid
        return self._names[claim.uid]

    def driver_of(self, storage_class: StorageClass) -> DriverSpec | None:
        """Returns the CSI driver of a class. An in-tree or a node-local provisioner has none."""
        return self._drivers.get(migrated_provisioner(storage_class.provisioner, self._release))

    def why_unserved(self, storage_class: StorageClass) -> Cause | None:
        """Says why no provisioner looks at the claims of a class, if its driver has none."""
        driver, use = self.driver_of(storage_class), Use({})
        if driver and (limit := limit_met(driver, Stage.CLAIM, use)):
            return limit.cause(driver.name, use)
        return None

    def topologies(self, claim: Claim, storage_class: StorageClass) -> tuple[Segment, ...]:
        """Returns where the volume may lie, the best first. Only a disk has a topology."""
        driver = self.driver_of(storage_class)
        is_zonal = self._makes_disks(storage_class) and (not driver or driver.has_zones)
        found = preferred_topologies(self._api, claim, storage_class) if is_zonal else ()
        node = self._api.find(Node, ("", claim.selected_node)) if found else None
        if driver and node and driver.name in node.unlisted_drivers:
            failed = "error generating accessibility requirements"
            text = f"{failed}: no topology key found for node {node.name}"
            raise Failure(text, NotInCsiNode(node.name, driver.name))
        return found

    def request(self, claim: Claim, storage_class: StorageClass) -> CreateVolumeRequest:
        """Builds the request (prepareProvision). It raises Failure for a claim that is refused."""
        driver = self.driver_of(storage_class)
        if cause := self.why_unserved(storage_class):
            raise Failure(f"nothing provisions for {storage_class.provisioner}", cause)
        use = Use({}, is_copy=bool(claim.data_source))
        if driver and (limit := limit_met(driver, Stage.PROVISIONER, use)):
            raise Failure(limit.message(use), limit.cause(driver.name, use))
        is_csi = driver and "/" not in storage_class.provisioner
        refuses_selector = is_csi or makes_nfs_folders(storage_class.provisioner)
        if claim.selector and refuses_selector and not storage_class.is_assumed:
            raise Failure("claim Selector is not supported", SelectorRefused())
        if is_csi:
            check_parameters(storage_class)
        if storage_class.provisioner == NODE_LOCAL and storage_class.refused_modes:
            _check_local_path(claim, storage_class)
        original = self._original(claim, driver) if claim.data_source and driver else None
        given = dict(storage_class.attributes)
        # Drivers of disks are deployed with --default-fstype=ext4.
        default_type = "ext4" if self._makes_disks(storage_class) else ""
        return CreateVolumeRequest(
            "",
            secrets=self._secret(secrets_of(storage_class, claim.namespace).provisioner),
            name=self.name_for(claim),
            required_bytes=round(claim.request),
            volume_capabilities=capabilities_of(claim, storage_class, default_type),
            parameters={k: v for k, v in given.items() if not k.startswith(FOR_THE_PROVISIONER)},
            preferred_topologies=self.topologies(claim, storage_class),
            source_volume=original,
            has_content_source=claim.names_a_source,
            is_migrated_gce_pd=bool(driver) and storage_class.provisioner == GcePdSource.plugin,
        )

    def volume(
        self,
        claim: Claim,
        storage_class: StorageClass,
        request: CreateVolumeRequest,
        created: CreatedVolume,
    ) -> PersistentVolume:
        """Builds the PersistentVolume. The disk's topology becomes its node affinity."""
        terms: NodeTerms = tuple(
            tuple(Requirement(key, "In", (value,)) for key, value in zone.items())
            for zone in filter(None, (created.topology, *created.replicas))
        )
        provisioner, driver = storage_class.provisioner, self.driver_of(storage_class)
        source: Source = CLOUD_DISKS.get(provisioner, GcePdSource)(
            created.volume_id.rpartition("/")[2]
        )
        if provisioner == NODE_LOCAL:
            folder = f"/opt/local-path-provisioner/{request.name}"
            source, terms = HostPathSource(folder, "DirectoryOrCreate"), self._one_node(claim)
        elif makes_nfs_folders(provisioner):
            folder = f"/export/{claim.namespace}-{claim.name}-{request.name}"
            source = NfsSource(f"server-of-{storage_class.name}", folder)
        elif provisioner in self._drivers:
            fs_type = request.volume_capabilities[0].fs_type
            attributes = tuple(created.volume_context.items())
            secrets = secrets_of(storage_class, claim.namespace)
            handle = created.volume_id
            source = CsiSource(provisioner, handle, False, fs_type, attributes, secrets=secrets)
        is_protected = driver and storage_class.reclaim_policy == "Delete"
        is_protected = is_protected and Change.RECLAIM_POLICY_HONORED in self._release
        return PersistentVolume(
            name=request.name,
            source=source,
            access_modes=claim.access_modes,
            capacity=claim.request,
            storage_class=storage_class.name,
            mount_options=storage_class.mount_options
            if driver or isinstance(source, NfsSource)
            else (),
            node_terms=terms,
            reclaim_policy=storage_class.reclaim_policy,
            claim=claim.key,
            claim_uid=claim.uid,
            provisioned_by=provisioner,
            volume_mode=claim.volume_mode,
            finalizers=(RECLAIM_PROTECTION,) if is_protected else (),
        )

    def _makes_disks(self, storage_class: StorageClass) -> bool:
        driver = self.driver_of(storage_class)
        if driver:
            return driver.kind == "disk"
        name = storage_class.provisioner
        return name != NODE_LOCAL and not makes_nfs_folders(name)

    def _secret(self, key: Key | None) -> Mapping[str, str]:
        try:
            return self._api.get(Secret, key).data if key else {}
        except ApiError as error:
            assert key
            raise secret_error(key, error) from None

    def _one_node(self, claim: Claim) -> NodeTerms:
        nodes = self._api.all(Node)
        node = self._api.find(Node, ("", claim.selected_node)) or next(iter(nodes), None)
        return ((Requirement(NODE_NAME, "In", (node.name,)),),) if node else ()

    def _original(self, claim: Claim, driver: DriverSpec) -> tuple[CsiSource, str]:
        """Finds the volume to copy (getPVCSource)."""
        api, name = self._api, claim.data_source

        def refused(text: str, cause: Cause) -> Failure:
            what = f"error getting handle for DataSource Type PersistentVolumeClaim by Name {name}"
            return Failure(f"{what}: {text}", cause)

        if not (original := api.find(Claim, key := (claim.namespace, name))):
            text = f'error getting PVC {name} (namespace "{claim.namespace}") from api server'
            missing = f'persistentvolumeclaim "{name}" not found'
            raise refused(f"{text}: {missing}", api.history.why_missing(Claim, key))
        if original.phase != "Bound":
            text = f"the PVC DataSource {name} must have a status of Bound."
            raise refused(f"{text}  Got {{{original.phase}}}", SourceUnbound(*key))
        if original.deleting:
            text = f"the PVC DataSource {name} is currently being deleted"
            raise refused(text, SourceUnfit(name, "is being deleted"))
        if claim.request < original.request:
            text = (
                "error, new PVC request must be greater than or equal in size to the specified PVC "
                f"data source, requested {claim.request:.0f} but source is {original.request:.0f}"
            )
            raise refused(text, SourceUnfit(name, "is larger than it"))
        if claim.volume_mode != original.volume_mode:
            text = "the source PVC and destination PVCs must have the same volume mode for cloning"
            raise refused(text, SourceUnfit(name, "has another volumeMode"))
        volume = api.find(PersistentVolume, ("", original.volume))
        source = migrated(volume.source, self._release) if volume else None
        if not isinstance(source, CsiSource) or source.driver != driver.name:
            cause = SourceUnfit(name, f"has no volume of {driver.name}")
            raise refused("claim in dataSource not bound or invalid", cause)
        return source, original.volume
