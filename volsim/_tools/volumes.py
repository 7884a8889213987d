"""A pod's volumes, each with its claim, PersistentVolume and class from a dump."""

from collections.abc import Iterator
from typing import NamedTuple

from volsim._tools.objects import Item, Objects

# The CSI drivers that serve in-tree volumes after migration, by source and by provisioner.
MIGRATED = {
    **dict.fromkeys(("awsElasticBlockStore", "kubernetes.io/aws-ebs"), "ebs.csi.aws.com"),
    **dict.fromkeys(("gcePersistentDisk", "kubernetes.io/gce-pd"), "pd.csi.storage.gke.io"),
    **dict.fromkeys(("azureDisk", "kubernetes.io/azure-disk"), "disk.csi.azure.com"),
    **dict.fromkeys(("azureFile", "kubernetes.io/azure-file"), "file.csi.azure.com"),
    **dict.fromkeys(("cinder", "kubernetes.io/cinder"), "cinder.csi.openstack.org"),
    **dict.fromkeys(("vsphereVolume", "kubernetes.io/vsphere-volume"), "csi.vsphere.vmware.com"),
}
_SOURCES = (
    *("csi", "nfs", "hostPath", "local", "iscsi", "fc", "rbd", "cephfs", "glusterfs"),
    *("flexVolume", "emptyDir", "configMap", "secret", "projected", "downwardAPI"),
    *(name for name in MIGRATED if "/" not in name),
)
CONFIG_SOURCES = ("configMap", "secret", "projected", "downwardAPI")


class Volume(NamedTuple):
    """One of the pod's volumes, with whichever of its objects were given."""

    name: str  # in the pod
    inline: Item
    claim_name: str
    claim: Item
    persistent: Item
    storage_class: Item
    mounts: list[Item]

    @property
    def _holder(self) -> Item:
        return self.persistent.at("spec") if self.persistent else self.inline

    @property
    def type(self) -> str:
        """The field that holds its source, such as `csi` or `nfs`."""
        return next((each for each in _SOURCES if self._holder.at(each)), "")

    @property
    def source(self) -> Item:
        return self._holder.at(self.type)

    @property
    def driver(self) -> str:
        provisioner = "" if self.type else self.storage_class.text("provisioner")
        return self.source.text("driver") or MIGRATED.get(self.type or provisioner, provisioner)

    @property
    def known_as(self) -> str:
        """Its name in the kubelet's messages."""
        return self.persistent.name or self.claim.text("spec", "volumeName") or self.name

    def is_named_in(self, words: set[str]) -> bool:
        return not words.isdisjoint((self.name, self.known_as, self.claim_name))

    def mount_of(self, path: str) -> Item:
        """Returns its mount that has that path of a container."""
        tops = ((each.text("mountPath").rstrip("/"), each) for each in self.mounts)
        return next((each for top, each in tops if f"{path}/".startswith(f"{top}/")), Item())


def volumes_of(maker: Item, pod: str, objects: Objects) -> Iterator[Volume]:
    mounts = [mount for each in maker.containers for mount in each.each("volumeMounts")]

    def volume(name: str, inline: Item, claim_name: str, template: Item) -> Volume:
        claim = objects.find("PersistentVolumeClaim", claim_name, maker.namespace) or template
        persistent = objects.volume_of(claim) if claim else Item()
        storage_class = objects.class_of(claim) if claim else Item()
        own = [each for each in mounts if each.text("name") == name]
        return Volume(name, inline, claim_name, claim, persistent, storage_class, own)

    for each in maker.pod_spec.each("volumes"):
        name, template = each.text("name"), each.at("ephemeral", "volumeClaimTemplate")
        claim = f"{pod}-{name}" if template else each.text("persistentVolumeClaim", "claimName")
        yield volume(name, each, claim, template)
    for each in maker.each("spec", "volumeClaimTemplates"):
        yield volume(each.name, Item(), f"{each.name}-{pod or f'{maker.name}-0'}", each)
