"""CSI migration of in-tree volumes."""

from volsim_models.api.specs import CloudDiskSource, CsiSource, GcePdSource, Source
from volsim_models.core.releases import Change, Release


def migrated(source: Source, release: Release) -> Source:
    """Returns the CSI source that serves an in-tree one, if any (TranslateInTreeSpecToCSI)."""
    if isinstance(source, CloudDiskSource) and Change.CLOUD_DISKS_MIGRATED in release:
        handle = source.disk.rpartition("/")[2]
        if isinstance(source, GcePdSource):
            handle = gce_pd_handle(handle)
        return CsiSource(source.driver, handle, source.read_only, "ext4")
    return source


def gce_pd_handle(disk: str) -> str:
    return f"projects/UNSPECIFIED/zones/UNSPECIFIED/disks/{disk}"
