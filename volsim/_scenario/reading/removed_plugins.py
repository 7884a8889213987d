"""In-tree plugins that are not modelled, and that Kubernetes removed with no migration."""

from typing import NamedTuple

from attrs import evolve

from volsim._scenario.notes import Notes
from volsim_models.api.objects import ApiObject, PersistentVolume, pod_spec_of, with_pod_spec
from volsim_models.api.specs import EmptyDirSource, RemovedSource
from volsim_models.core.releases import Release


class Removal(NamedTuple):
    plugin: str  # which is its provisioner's name too
    first_minor: int  # the first release without it


# By the name of the volume source.
REMOVALS = {
    "photonPersistentDisk": Removal("photon-pd", 16),
    "scaleIO": Removal("scaleio", 22),
    "flocker": Removal("flocker", 25),
    "quobyte": Removal("quobyte", 25),
    "storageos": Removal("storageos", 25),
    "cephfs": Removal("cephfs", 31),
    "rbd": Removal("rbd", 31),
}


def with_stand_ins(item: ApiObject, release: Release, notes: Notes) -> ApiObject:
    """Puts an emptyDir for each such volume whose plugin the release still has, and says so."""

    def is_served(source: object) -> bool:
        return (
            isinstance(source, RemovedSource) and release.minor < REMOVALS[source.kind].first_minor
        )

    def stand_in(what: str) -> EmptyDirSource:
        notes.leave_out(f"the {what} of {item.kind}/{item.name}; an emptyDir stands in")
        return EmptyDirSource()

    if isinstance(item, PersistentVolume):
        if isinstance(item.source, RemovedSource) and is_served(item.source):
            return evolve(item, source=stand_in(f"{item.source.kind} source"))
    elif spec := pod_spec_of(item):
        changed = {
            name: stand_in(f'{source.kind} volume "{name}"')
            for name, source in spec.volumes.items()
            if isinstance(source, RemovedSource) and is_served(source)
        }
        if changed:
            return with_pod_spec(item, evolve(spec, volumes=spec.volumes | changed))
    return item
