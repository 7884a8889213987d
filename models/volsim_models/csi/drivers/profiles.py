"""Real CSI drivers, by name. The latencies are typical ones that their users have reported."""

from attrs import evolve

from volsim_models.api.specs import AwsEbsSource, DriverSpec, GcePdSource
from volsim_models.backend.exports import EFS_DRIVER, NFS_DRIVER, SMB_DRIVER
from volsim_models.core.protocol import MINUTE, SECOND

JUICEFS = "csi.juicefs.com"

_SPECS = {
    "AWS EBS": DriverSpec(
        AwsEbsSource.driver,
        lock=True,
        attach_time=8 * SECOND,
        detach_time=8 * SECOND,
        attacher_timeout=6 * MINUTE,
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
        many_readers=True,
        locks_controller=True,
        lists_attachments=True,
    ),
    "Azure Disk": DriverSpec(
        "disk.csi.azure.com",
        lock=True,
        attach_time=12 * SECOND,
        detach_time=20 * SECOND,
        attacher_timeout=20 * MINUTE,
        lock_scope="staging",
        fs_group_policy="File",
    ),
    "Ceph RBD": DriverSpec(
        "rbd.csi.ceph.com",
        lock=True,
        lock_scope="staging",
        attach_is_no_op=True,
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
}
PROFILES = {
    each.name: evolve(each, profile=each.name, checks_staging=False) for each in _SPECS.values()
}
TITLES = {spec.name: title for title, spec in _SPECS.items()}


def profile_for(name: str) -> DriverSpec | None:
    """Operators such as Rook put a prefix before the driver's own name."""
    known = next((each for each in PROFILES if f".{name}".endswith(f".{each}")), None)
    return evolve(PROFILES[known], name=name) if known else None
