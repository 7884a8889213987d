"""Real CSI drivers, by name. The latencies are typical ones that their users have reported."""

from attrs import evolve

from volsim_models.api.specs import AwsEbsSource, DriverSpec, GcePdSource
from volsim_models.backend.exports import (
    AZURE_FILE_DRIVER,
    CEPHFS_DRIVER,
    EFS_DRIVER,
    NFS_DRIVER,
    SMB_DRIVER,
)
from volsim_models.core.protocol import MINUTE, SECOND

JUICEFS, LONGHORN, MOUNTPOINT = "csi.juicefs.com", "driver.longhorn.io", "s3.csi.aws.com"
SECRETS_STORE = "secrets-store.csi.k8s.io"
AZURE_DISK, RBD = "disk.csi.azure.com", "rbd.csi.ceph.com"
VSPHERE, CINDER = "csi.vsphere.vmware.com", "cinder.csi.openstack.org"

_SPECS = {
    "AWS EBS": DriverSpec(
        AwsEbsSource.driver,
        lock=True,
        attach_time=8 * SECOND,
        detach_time=8 * SECOND,
        attacher_timeout=6 * MINUTE,
        attacher_workers=100,
        provisioner_timeout=MINUTE,
        grows_at_stage=True,
        locks_controller=True,
        unmounts_once=True,
        updates_limit=True,
        fs_group_policy="File",
    ),
    "AWS EFS": DriverSpec(
        EFS_DRIVER, "network", attach=False, stage=False, unmounts_once=True, expand="none"
    ),
    "GCE PD": DriverSpec(
        GcePdSource.driver,
        lock=True,
        attach_time=5 * SECOND,
        detach_time=5 * SECOND,
        attacher_timeout=250 * SECOND,
        device_wait=3 * SECOND,
        grows_at_stage=True,
        many_readers=True,
        locks_controller=True,
        lists_attachments=True,
    ),
    "Azure Disk": DriverSpec(
        AZURE_DISK,
        lock=True,
        attach_time=12 * SECOND,
        detach_time=20 * SECOND,
        attacher_timeout=20 * MINUTE,
        attacher_workers=1000,
        device_wait=2 * MINUTE,
        grows_at_stage=True,
        lock_scope="staging",
        fs_group_policy="File",
    ),
    "Ceph RBD": DriverSpec(
        RBD,
        lock=True,
        lock_scope="staging",
        attach_is_no_op=True,
        grows_at_stage=True,
        fs_group_policy="File",
    ),
    "NFS": DriverSpec(
        NFS_DRIVER,
        "network",
        attach=False,
        stage=False,
        mount_timeout=110 * SECOND,
        force_unmount_after=30 * SECOND,
        lock=True,
        lock_scope="target",
        unmounts_once=True,
        fs_group_policy="File",
    ),
    "SMB": DriverSpec(
        SMB_DRIVER,
        "network",
        attach=False,
        filesystem="cifs",
        mount_timeout=110 * SECOND,
        mount_timeout_code="DeadlineExceeded",
        lock=True,
        lock_scope="staging",
        unmounts_once=True,
        sets_mount_group=True,
    ),
    "JuiceFS": DriverSpec(
        JUICEFS,
        "fuse",
        attach=False,
        stage=False,
        recover="rebind",
        mount_timeout=MINUTE,
        lock=True,
        lock_scope="target",
    ),
    "Longhorn": DriverSpec(
        LONGHORN,
        attach_time=2 * SECOND,
        detach_time=2 * SECOND,
        attacher_timeout=110 * SECOND,
        provisioner_timeout=110 * SECOND,
        force_unmount_after=30 * SECOND,
        has_zones=False,
        shares_files=True,
        grows_at_stage=True,
        pod_info_on_mount=True,
    ),
    "vSphere": DriverSpec(
        VSPHERE,
        lock=True,
        attacher_timeout=5 * MINUTE,
        provisioner_timeout=5 * MINUTE,
        lists_attachments=True,
        unmounts_once=True,
        shares_files=True,
        makes_staging_path=False,
    ),
    "Cinder": DriverSpec(
        CINDER,
        attacher_timeout=3 * MINUTE,
        provisioner_timeout=3 * MINUTE,
        lists_attachments=True,
        unmounts_once=True,
        pod_info_on_mount=True,
    ),
    "CephFS": DriverSpec(
        CEPHFS_DRIVER,
        "network",
        attach=False,
        attach_is_no_op=True,
        filesystem="ceph",
        provisioner_timeout=150 * SECOND,
        lock=True,
        lock_scope="staging",
        fs_group_policy="File",
    ),
    "Azure File": DriverSpec(
        AZURE_FILE_DRIVER,
        "network",
        attach=False,
        filesystem="cifs",
        mount_timeout=90 * SECOND,
        provisioner_timeout=20 * MINUTE,
        lock=True,
        lock_scope="staging",
        unmounts_once=True,
        sets_mount_group=True,
        pod_info_on_mount=True,
        republish=True,
    ),
    "Mountpoint for S3": DriverSpec(
        MOUNTPOINT,
        "fuse",
        attach=False,
        stage=False,
        sets_mount_group=True,
        expand="none",
        pod_info_on_mount=True,
        republish=True,
    ),
    "Secrets Store": DriverSpec(
        SECRETS_STORE,
        "network",
        attach=False,
        stage=False,
        filesystem="tmpfs",
        unmounts_once=True,
        expand="none",
        pod_info_on_mount=True,
        republish=True,
    ),
}
_IGNORE_ACCESS_MODES = (NFS_DRIVER, SMB_DRIVER, EFS_DRIVER, AZURE_FILE_DRIVER)
# The volumeLifecycleModes that are shipped or can be turned on. The others are Persistent alone.
_LIFECYCLE_MODES: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(
        (NFS_DRIVER, SMB_DRIVER, AZURE_FILE_DRIVER, CINDER), ("Persistent", "Ephemeral")
    ),
    SECRETS_STORE: ("Ephemeral",),
}
PROFILES = {
    each.name: evolve(
        each,
        profile=each.name,
        checks_staging=each.name in (VSPHERE, CEPHFS_DRIVER),
        protects_readers=each.name not in _IGNORE_ACCESS_MODES,
        lifecycle_modes=_LIFECYCLE_MODES.get(each.name, ("Persistent",)),
    )
    for each in _SPECS.values()
}
TITLES = {spec.name: title for title, spec in _SPECS.items()}


def profile_for(name: str) -> DriverSpec | None:
    """Operators such as Rook put a prefix before the driver's own name."""
    known = next((each for each in PROFILES if f".{name}".endswith(f".{each}")), None)
    return evolve(PROFILES[known], name=name) if known else None
