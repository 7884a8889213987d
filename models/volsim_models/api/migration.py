"""CSI migration of in-tree volumes."""

from volsim_models.api.specs import CLOUD_DISKS, CloudDiskSource, CsiSource, GcePdSource, Source
from volsim_models.core.releases import Change, Release


def migrated(source: Source, release: Release) -> Source:
    """Returns the CSI source that serves an in-tree one, if any (TranslateInTreeSpecToCSI)."""
    if isinstance(source, CloudDiskSource) and Change.CLOUD_DISKS_MIGRATED in release:
        handle = source.disk.rpartition("/")[2]
        if isinstance(source, GcePdSource):
            handle = gce_pd_handle(handle)
        return CsiSource(source.driver, handle, source.read_only, "ext4")
    return source


def migrated_provisioner(name: str, release: Release) -> str:
    """Returns the CSI driver that makes an in-tree provisioner's volumes, or else that name."""
    if name in CLOUD_DISKS and Change.CLOUD_DISKS_MIGRATED in release:
        return CLOUD_DISKS[name].driver
    return name


def migrated_modes(source: Source, modes: tuple[str, ...], release: Release) -> tuple[str, ...]:
    """Returns the access modes that a volume has after migration. One in a pod is given none.

    GCE PD's are cut down to what the in-tree plugin could do (backwardCompatibleAccessModes).
    """
    if not (isinstance(source, CloudDiskSource) and Change.CLOUD_DISKS_MIGRATED in release):
        return modes
    if not isinstance(source, GcePdSource):
        return modes or ("ReadWriteOnce",)
    only_reads = set(modes) == {"ReadOnlyMany"} if modes else source.read_only
    return ("ReadOnlyMany",) if only_reads else ("ReadWriteOnce",)


def gce_pd_handle(disk: str) -> str:
    return f"projects/UNSPECIFIED/zones/UNSPECIFIED/disks/{disk}"
