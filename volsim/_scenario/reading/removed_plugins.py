"""In-tree plugins that are not modelled, and that Kubernetes removed or turned off."""

from collections.abc import Sequence
from typing import NamedTuple

from attrs import evolve

from volsim._scenario.notes import Notes
from volsim._scenario.reading.document import Value
from volsim_models.api.objects import (
    ApiObject,
    Claim,
    PersistentVolume,
    Pod,
    pod_spec_of,
    with_pod_spec,
)
from volsim_models.api.specs import EmptyDirSource, GlusterfsSource, RemovedSource
from volsim_models.core.releases import Change, Release


class Removal(NamedTuple):
    plugin: str  # which is its provisioner's name too
    first_minor: int  # the first release without it
    gate: str = ""  # that turns it on again


# By the name of the volume source.
REMOVALS = {
    "photonPersistentDisk": Removal("photon-pd", 16),
    "scaleIO": Removal("scaleio", 22),
    "flocker": Removal("flocker", 25),
    "quobyte": Removal("quobyte", 25),
    "storageos": Removal("storageos", 25),
    "cephfs": Removal("cephfs", 31),
    "rbd": Removal("rbd", 31),
    "gitRepo": Removal("git-repo", 33, "GitRepoVolumeDriver"),
}


def first_removal_in_use(objects: Sequence[ApiObject]) -> Removal | None:
    """Returns the first to be removed of the plugins that a dump's Running pods use."""
    pods = [each for each in objects if isinstance(each, Pod) and each.dumped_phase == "Running"]
    named = {(pod.namespace, name) for pod in pods for name in pod.spec.claims}
    bound = {each.volume for each in objects if isinstance(each, Claim) and each.key in named}
    volumes = [each for each in objects if isinstance(each, PersistentVolume)]
    sources = [source for pod in pods for source in pod.spec.volumes.values()]
    sources += [each.source for each in volumes if each.name in bound]
    found = [REMOVALS[each.kind] for each in sources if isinstance(each, RemovedSource)]
    if any(isinstance(each, GlusterfsSource) for each in sources):
        found.append(Removal("glusterfs", Change.GLUSTERFS_REMOVED.first_minor))
    return min(found, key=lambda each: each.first_minor, default=None)


def with_stand_ins(item: ApiObject, release: Release, gates: Value, notes: Notes) -> ApiObject:
    """Puts an emptyDir for each such volume whose plugin the release still has, and says so."""

    def is_served(source: object) -> bool:
        if not isinstance(source, RemovedSource):
            return False
        removal = REMOVALS[source.kind]
        return release.minor < removal.first_minor or gates[removal.gate].is_true()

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
