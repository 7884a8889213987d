"""What is known of real provisioners: which a release lacks, and what each refuses to make."""

from attrs import evolve

from volsim_models.api.objects import ApiObject, StorageClass
from volsim_models.api.specs import AwsEbsSource, GcePdSource
from volsim_models.core.releases import Release

_IN_TREE = "kubernetes.io/"
# Each in-tree provisioner, and the first minor release without it. None means that it remains.
_REMOVED_IN: dict[str, int | None] = {
    **dict.fromkeys(("gce-pd", "aws-ebs", "azure-disk", "azure-file", "cinder")),
    **dict.fromkeys(("vsphere-volume", "portworx-volume", "host-path")),
    **dict.fromkeys(("flocker", "quobyte", "storageos"), 25),
    "photon-pd": 16,
    "scaleio": 22,
    "glusterfs": 26,
    "rbd": 31,
}
_REFUSED_MODES = {
    AwsEbsSource.driver: ("ReadWriteMany", "ReadOnlyMany"),
    GcePdSource.driver: ("ReadWriteMany",),
    GcePdSource.plugin: ("ReadWriteMany",),
    "disk.csi.azure.com": ("ReadWriteMany",),
    "rbd.csi.ceph.com": ("ReadWriteMany",),
}


def with_known_limits(item: ApiObject, release: Release) -> ApiObject:
    """Returns a StorageClass with what its provisioner cannot do. Other objects pass unchanged."""
    if not isinstance(item, StorageClass):
        return item
    name = item.provisioner
    if name.startswith(_IN_TREE):
        removed_in = _REMOVED_IN.get(name.removeprefix(_IN_TREE), 0)
        if removed_in is not None and release.minor >= removed_in:
            return evolve(item, provisioner="", absent_plugin=name)
    known = (modes for each, modes in _REFUSED_MODES.items() if f".{name}".endswith(f".{each}"))
    return evolve(item, refused_modes=next(known, ()))
