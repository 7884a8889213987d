"""Real CSI drivers, by name. The latencies are typical ones that their users have reported."""

from attrs import evolve

from volsim_models.api.specs import AwsEbsSource, CsiSource, DriverSpec, GcePdSource
from volsim_models.core.protocol import MINUTE, SECOND

JUICEFS = "csi.juicefs.com"
_EFS, _NFS, _SMB = "efs.csi.aws.com", "nfs.csi.k8s.io", "smb.csi.k8s.io"
LOCATING_ATTRIBUTES = ("server", "share", "subdir", "source")

_SPECS = {
    "AWS EBS": DriverSpec(
        AwsEbsSource.driver,
        lock=True,
        attach_time=8 * SECOND,
        detach_time=8 * SECOND,
        attacher_timeout=6 * MINUTE,
    ),
    "AWS EFS": DriverSpec(_EFS, "network", attach=False, stage=False),
    "GCE PD": DriverSpec(
        GcePdSource.driver,
        lock=True,
        attach_time=5 * SECOND,
        detach_time=5 * SECOND,
        attacher_timeout=250 * SECOND,
        many_readers=True,
    ),
    "Azure Disk": DriverSpec(
        "disk.csi.azure.com",
        lock=True,
        attach_time=12 * SECOND,
        detach_time=20 * SECOND,
        attacher_timeout=20 * MINUTE,
    ),
    "Ceph RBD": DriverSpec("rbd.csi.ceph.com", lock=True, attach_is_no_op=True),
    "NFS": DriverSpec(
        _NFS,
        "network",
        attach=False,
        stage=False,
        mount_timeout=110 * SECOND,
        force_unmount_after=30 * SECOND,
    ),
    "SMB": DriverSpec(_SMB, "network", attach=False, filesystem="cifs", mount_timeout=110 * SECOND),
    "JuiceFS": DriverSpec(
        JUICEFS, "fuse", attach=False, stage=False, recover="rebind", mount_timeout=MINUTE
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


def export_of(driver: DriverSpec, source: CsiSource) -> tuple[str, str] | None:
    """The server's filesystem, and the volume's folder in it, if others may share the former."""
    given = dict(source.attributes)
    folder = given.get("subdir", "")
    if driver.profile == _EFS:
        filesystem, _, rest = source.handle.partition(":")
        return filesystem, rest.replace(":", "/")
    if driver.profile == _NFS and "server" in given:
        return given["server"], f"{given.get('share', '')}/{folder}"
    if driver.profile == _SMB and "source" in given:
        server, _, path = given["source"].replace("\\", "/").strip("/").partition("/")
        return f"//{server}", f"{path}/{folder}"
    return None
