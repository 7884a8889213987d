"""Reads the in-tree volumes whose plugins are not modelled as the CSI volumes that they become."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from attrs import evolve

from volsim._scenario.notes import Notes
from volsim._scenario.reading.document import Value
from volsim_models.api.objects import (
    ApiObject,
    Claim,
    PersistentVolume,
    pod_spec_of,
    with_pod_spec,
)
from volsim_models.api.specs import CsiSource, SecretRefs
from volsim_models.backend.exports import AZURE_FILE_DRIVER
from volsim_models.core.releases import Release


class Migration(NamedTuple):
    plugin: str  # which is its provisioner's name too
    driver: str
    first_minor: int  # the first release that hands its work over by default
    handle_field: str


# By the name of the volume source.
MIGRATIONS = {
    "cinder": Migration("cinder", "cinder.csi.openstack.org", 21, "volumeID"),
    "azureDisk": Migration("azure-disk", "disk.csi.azure.com", 23, "diskURI"),
    "azureFile": Migration("azure-file", AZURE_FILE_DRIVER, 24, "shareName"),
    "vsphereVolume": Migration("vsphere-volume", "csi.vsphere.vmware.com", 25, "volumePath"),
}


def read_migrated(kind: str, source: Value) -> CsiSource:
    """Reads one of MIGRATIONS. `with_migrated_sources` completes an Azure file share."""
    migration, secrets = MIGRATIONS[kind], SecretRefs()
    if kind == "azureFile":
        key = source["secretNamespace"].text(""), source["secretName"].text()
        secrets = SecretRefs(node_stage=key)
    return CsiSource(
        migration.driver,
        source[migration.handle_field].text(),
        source["readOnly"].flag(),
        source["fsType"].text("" if kind == "azureFile" else "ext4"),
        secrets=secrets,
        in_tree=kind,
    )


def with_migrated_sources(
    item: ApiObject, objects: Sequence[ApiObject], release: Release, notes: Notes
) -> ApiObject:
    """Completes each migrated source, and notes those that the release still serves in-tree."""

    def completed(source: CsiSource, name: str, namespace: str) -> CsiSource:
        migration = MIGRATIONS[source.in_tree]
        if release.minor < migration.first_minor:
            notes.leave_out(f"the in-tree plugin {migration.plugin}; {migration.driver} stands in")
        if not source.secrets.node_stage:
            return source
        namespace, secret = source.secrets.node_stage[0] or namespace, source.secrets.node_stage[1]
        account = re.sub(r"^azure-storage-account-(.+)-secret$", r"\1", secret)
        handle = f"#{account}#{source.handle}#{name}#{namespace}"
        return evolve(source, handle=handle, secrets=SecretRefs(node_stage=(namespace, secret)))

    if isinstance(item, PersistentVolume):
        if isinstance(item.source, CsiSource) and item.source.in_tree:
            source = completed(item.source, item.name, _claims_namespace(item, objects))
            return evolve(item, source=source)
    elif spec := pod_spec_of(item):
        changed = {
            name: completed(source, name, item.namespace)
            for name, source in spec.volumes.items()
            if isinstance(source, CsiSource) and source.in_tree
        }
        if changed:
            return with_pod_spec(item, evolve(spec, volumes=spec.volumes | changed))
    return item


def _claims_namespace(volume: PersistentVolume, objects: Sequence[ApiObject]) -> str:
    """Returns the namespace of the volume's claim, or else that of the first claim or pod."""
    if volume.claim:
        return volume.claim[0]
    claims = [each for each in objects if isinstance(each, Claim)]
    own = [each for each in claims if each.volume == volume.name]
    users = [*own, *claims, *(each for each in objects if pod_spec_of(each))]
    return users[0].namespace if users else "default"
