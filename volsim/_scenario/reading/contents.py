"""Assumes the folders that pods mount by subPath from read-only volumes.

The kubelet makes a missing subPath where it may write. Elsewhere it must be there already.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from volsim._scenario.notes import Notes, some_of
from volsim_models.api.objects import ApiObject, Claim, PersistentVolume, pod_spec_of
from volsim_models.api.specs import (
    ClaimSource,
    Container,
    Contents,
    HostPathSource,
    LocalSource,
    RemoteSource,
    VolumeMount,
    name_for,
)


class AssumedFolders:
    """Works out what volumes hold. Nothing is assumed of those that `given` describes."""

    def __init__(self, objects: Sequence[ApiObject], given: dict[str, Contents], notes: Notes):
        self.contents = dict(given)
        self.host_paths: list[HostPathSource] = []
        self._objects = objects
        wanted: dict[str, dict[str, None]] = defaultdict(dict)
        claimed: dict[tuple[str, str, bool], dict[str, None]] = defaultdict(dict)
        for item, outer, source, folder in self._sub_paths():
            if isinstance(source, ClaimSource):
                claimed[item.namespace, source.claim, source.read_only][folder] = None
            elif isinstance(source, RemoteSource) and source.read_only:
                wanted[name_for(source, outer)][folder] = None
        for name, folders in self._behind_claims(claimed) if claimed else ():
            wanted[name].update(folders)
        volumes = {each.name: each for each in objects if isinstance(each, PersistentVolume)}
        for name, folders in wanted.items():
            if name in given:
                continue
            self.contents[name] = Contents(folders=tuple(folders))
            notes.assume(f"that the read-only volume {name} has {some_of(list(folders))}")
            if name in volumes and isinstance(local := volumes[name].source, LocalSource):
                self.host_paths += [HostPathSource(f"{local.path}/{each}") for each in folders]

    def _sub_paths(self) -> Iterator[tuple[ApiObject, str, object, str]]:
        for item in self._objects:
            if not (spec := pod_spec_of(item)):
                continue
            for container in spec.all_containers:
                for mount in container.mounts:
                    if folder := mount.sub_path or _expanded(mount, container, item):
                        yield item, mount.volume, spec.volumes[mount.volume], folder

    def _behind_claims(
        self, claimed: dict[tuple[str, str, bool], dict[str, None]]
    ) -> Iterator[tuple[str, dict[str, None]]]:
        """Yields each volume that a claim may get, with the folders that it then needs."""
        claims = {each.key: each for each in self._objects if isinstance(each, Claim)}
        volumes = [each for each in self._objects if isinstance(each, PersistentVolume)]
        reserved = {each.claim: each.name for each in volumes if each.claim}
        taken = {*reserved.values(), *(each.volume for each in claims.values())}
        free = {each.storage_class for each in volumes if each.name not in taken}
        by_route: dict[tuple[str, str, bool], dict[str, None]] = defaultdict(dict)
        for (namespace, name, read_only), folders in claimed.items():
            if not (claim := claims.get((namespace, name))):
                continue
            if volume_name := claim.volume or reserved.get(claim.key):
                by_route["name", volume_name, read_only].update(folders)
            elif claim.storage_class in free:
                by_route["class", claim.storage_class, read_only].update(folders)
            elif read_only:
                yield f"pvc-{name}", folders
        for volume in volumes:
            by_name = volume.name in taken
            route = ("name", volume.name) if by_name else ("class", volume.storage_class)
            is_read_only = getattr(volume.source, "read_only", False) or (
                "ro" in volume.mount_options
            )
            for read_only in (True, False) if is_read_only else (True,):
                if found := by_route.get((*route, read_only)):
                    yield volume.name, found


def _expanded(mount: VolumeMount, container: Container, item: ApiObject) -> str:
    """Expands the mount's subPathExpr. Returns nothing if only the run can settle its value."""
    if not mount.sub_path_expr:
        return ""
    known = {"$(metadata.namespace)": item.namespace}
    known |= {"$(metadata.name)": item.name} if item.kind == "pod" else {}
    env = {name: known.get(value, value) for name, value in container.env}
    path = re.sub(r"\$\((\w+)\)", lambda found: env.get(found[1], found[0]), mount.sub_path_expr)
    return "" if "$(" in path or ".." in path.split("/") else path
