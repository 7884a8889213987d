"""Assumes the Secrets, ConfigMaps and Endpoints that the input needs and lacks."""

from collections import defaultdict
from collections.abc import Iterable

from volsim._scenario.notes import Notes
from volsim._scenario.reading.fields import DATA_KEY
from volsim._scenario.reading.known_objects import KnownObjects
from volsim_models.api.objects import (
    Claim,
    ConfigMap,
    Endpoints,
    Secret,
    StorageClass,
)
from volsim_models.api.specs import (
    CsiSource,
    FilesSource,
    GlusterfsSource,
    PodSpec,
)
from volsim_models.csi.sidecars.secrets import secrets_of


def assume_data(known: KnownObjects) -> None:
    """Assumes each Secret and ConfigMap that pods mount, with the keys that they ask of it."""
    wanted: dict[tuple[type[Secret] | type[ConfigMap], str, str], dict[str, str]] = {}
    for namespace, spec in known.pod_specs:
        mounted = _subpath_keys(spec)
        for name, source in spec.volumes.items():
            if not isinstance(source, FilesSource):
                continue
            for each in source.projections:
                kind = Secret if each.kind == "secret" else ConfigMap
                if each.kind and known.lacks(kind, namespace, each.name):
                    keys = [key for key, _ in each.items] or mounted[name]
                    data = wanted.setdefault((kind, namespace, each.name), {})
                    data.update(dict.fromkeys(keys, "assumed"))
    for (kind, namespace, name), data in wanted.items():
        known.assume(kind(name=name, namespace=namespace, data=data))


def assume_csi_secrets(known: KnownObjects, classes: Iterable[StorageClass]) -> None:
    """Assumes the Secrets that volumes and classes name for a driver's calls."""
    keys = [
        (pod_namespace if source.inline else namespace, name)
        for pod_namespace, source in known.sources()
        if isinstance(source, CsiSource)
        for namespace, name in filter(None, source.secrets)
    ]
    claims = (each for each in known.objects if isinstance(each, Claim))
    namespaces = dict.fromkeys((*known.namespaces, *(each.namespace for each in claims)))
    for storage_class in (each for each in classes if each.attributes):
        keys += [key for each in namespaces for key in secrets_of(storage_class, each) if key]
    for namespace, name in keys:
        if known.lacks(Secret, namespace, name):
            known.assume(Secret(name=name, namespace=namespace, data={"key": "assumed"}))


def assume_endpoints(known: KnownObjects) -> None:
    for namespace, source in known.sources():
        if isinstance(source, GlusterfsSource):
            name = source.endpoints
            if known.lacks(Endpoints, namespace, name):
                known.assume(Endpoints(name=name, namespace=namespace, addresses=("192.0.2.1",)))


def note_variable_sources(known: KnownObjects, notes: Notes) -> None:
    """Notes each absent Secret and ConfigMap that only variables need."""
    for namespace, spec in known.pod_specs:
        for kind, name in spec.variable_sources:
            is_mounted = any((each.kind, each.name) == (kind, name) for each in spec.projections)
            if known.is_missing(kind, namespace, name) and not is_mounted:
                notes.leave_out(f"the variables that need the missing {kind}/{name}")
            elif known.lacks(Secret if kind == Secret.kind else ConfigMap, namespace, name):
                known.note_assumed(kind, namespace, name)


def _subpath_keys(spec: PodSpec) -> dict[str, list[str]]:
    """Returns, for each volume, the subPaths that may be keys of a Secret or a ConfigMap."""
    keys = defaultdict(list)
    for mount in (mount for each in spec.all_containers for mount in each.mounts):
        if DATA_KEY.fullmatch(mount.sub_path):
            keys[mount.volume].append(mount.sub_path)
    return keys
