"""Takes a volume that names a partition to be that partition, and not its whole disk."""

from collections.abc import Iterator, Mapping, Sequence

from attrs import evolve

from volsim._scenario.notes import Notes
from volsim._scenario.reading.document import Value
from volsim._scenario.reading.kinds import pod_in
from volsim_models.api.objects import ApiObject, PersistentVolume, pod_spec_of
from volsim_models.api.specs import (
    AwsEbsSource,
    ClaimSource,
    Contents,
    CsiSource,
    DriverSpec,
    GcePdSource,
    Source,
    name_for,
)
from volsim_models.csi.drivers.profiles import AZURE_DISK
from volsim_models.linux.devices import PARTITIONS

_MOUNT_PARTITIONS = (AwsEbsSource.driver, GcePdSource.driver, AZURE_DISK)
_IN_TREE = ("awsElasticBlockStore", "gcePersistentDisk")
_WHOLE_DISK = (None, "", "0")


def with_partitions(
    contents: Mapping[str, Contents],
    manifests: Sequence[tuple[Value, ApiObject]],
    drivers: Sequence[DriverSpec],
    notes: Notes,
) -> dict[str, Contents]:
    """Returns the contents, in which the `format` of such a disk is that of the partition."""
    changed, profiles = dict(contents), {each.name: each.profile for each in drivers}
    for name, source in _with_a_partition(manifests):
        profile = profiles.get(source.driver) if isinstance(source, CsiSource) else None
        if profile and profile not in _MOUNT_PARTITIONS:
            continue
        format = contents.get(name, Contents()).format
        if format == PARTITIONS:
            changed[name] = evolve(contents[name], format=None)
        if profile == "" and format == PARTITIONS:
            notes.leave_out(f"whether the driver of {name} mounts the partition that it names")
        elif profile and format in (None, PARTITIONS):
            notes.assume(f"that the partition that {name} names is there, and holds its fsType")
        elif profile:
            notes.leave_out(f"the partition that {name} names, though its disk has none")
    return changed


def _with_a_partition(manifests: Sequence[tuple[Value, ApiObject]]) -> Iterator[tuple[str, Source]]:
    for document, item in manifests:
        if isinstance(item, PersistentVolume):
            if _names_a_partition(document["spec"]):
                yield item.name, item.source
        elif spec := pod_spec_of(item):
            for volume in filter(_names_a_partition, pod_in(document)["spec"]["volumes"].items()):
                source = spec.volumes.get(outer := str(volume.peek("name")))
                if source and not isinstance(source, ClaimSource):
                    yield name_for(source, outer), source


def _names_a_partition(holder: Value) -> bool:
    places = ("csi", "volumeAttributes"), *((kind,) for kind in _IN_TREE)
    return any(holder.peek(*place, "partition") not in _WHOLE_DISK for place in places)
