"""Assumes what must be on the nodes and in the volumes for the manifests' mounts to work.

The kubelet makes a missing subPath, and the runtime a missing mount point, where they may write.
In a read-only volume those must be there already.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from volsim._scenario.notes import Notes, some_of
from volsim._scenario.reading.cleaning import VARIABLE
from volsim_models.api.objects import (
    ApiObject,
    Claim,
    PersistentVolume,
    StatefulSet,
    StorageClass,
    pod_spec_of,
)
from volsim_models.api.specs import (
    ClaimSource,
    Container,
    Contents,
    EmptyDirSource,
    FilesSource,
    HostPathSource,
    LocalSource,
    PodSpec,
    RemoteSource,
    VolumeMount,
    name_for,
)
from volsim_models.csi.sidecars.provisioner import NODE_LOCAL

_Entries = dict[str, bool]  # paths in a volume, and whether each is a file
_ONLY_READ = ("ReadOnlyMany",)  # as the first access mode, it makes a driver mount read-only
_PROVISIONED_FOLDERS = "/opt/local-path-provisioner"


class AssumedContents:
    """Works out what volumes hold. Nothing is assumed of those that `given` describes."""

    def __init__(
        self,
        objects: Sequence[ApiObject],
        host_paths: Iterable[HostPathSource],
        given: dict[str, Contents],
        notes: Notes,
    ) -> None:
        self.contents = dict(given)
        self._objects, self._notes = objects, notes
        self._types: dict[str, str] = {}  # of each path on the nodes
        for each in host_paths:
            self._add_host_path(each.path, each.type)
        self._wanted: dict[str, _Entries] = defaultdict(dict)  # by volume
        # By a claim's namespace and name, and by whether the pod makes its volume read-only.
        self._claimed: dict[tuple[str, str, bool], _Entries] = defaultdict(dict)
        for item in objects:
            if spec := pod_spec_of(item):
                for container in spec.all_containers:
                    self._add_container(item, spec, container)
        if self._claimed:
            for name, entries in self._behind_claims():
                self._wanted[name].update(entries)
        volumes = {each.name: each for each in objects if isinstance(each, PersistentVolume)}
        for name, entries in self._wanted.items():
            if name not in given:
                self._fill(name, volumes.get(name), entries)

    @property
    def host_paths(self) -> list[HostPathSource]:
        return [HostPathSource(path, type) for path, type in self._types.items()]

    def _add_host_path(self, path: str, type: str) -> None:
        """A path gets the first type that any manifest gives it."""
        path = _without_link(path)
        self._types[path] = self._types.get(path) or type

    def _add_container(self, item: ApiObject, spec: PodSpec, container: Container) -> None:
        holders = [(inner, _holder_of(inner, container)) for inner in container.mounts]
        for mount in container.mounts:
            source = spec.volumes[mount.volume]
            is_read_only = bool(getattr(source, "read_only", False))
            if folder := _sub_path(mount, container, item):
                self._want(item, mount, source, {folder: False}, is_read_only)
            inside = {
                f"{folder}/{inner.path.removeprefix(mount.path)}": self._is_file(spec, inner)
                for inner, holder in holders
                if holder is mount
            }
            entries = {"/".join(filter(None, path.split("/"))): v for path, v in inside.items()}
            holds_mounts = entries or mount.path.rstrip("/") == "/etc"  # such as /etc/hosts
            if holds_mounts and isinstance(source, EmptyDirSource) and mount.read_only:
                self._note_if_written(item, spec, mount)
            elif entries:
                self._want(item, mount, source, entries, is_read_only or mount.read_only)

    def _want(
        self,
        item: ApiObject,
        mount: VolumeMount,
        source: object,
        entries: _Entries,
        is_read_only: bool,
    ) -> None:
        if isinstance(source, ClaimSource):
            for name in _claim_names(item, source):
                self._claimed[item.namespace, name, is_read_only].update(entries)
        elif isinstance(source, RemoteSource) and is_read_only:
            self._wanted[name_for(source, mount.volume)].update(entries)
        elif isinstance(source, HostPathSource) and is_read_only:
            self._add_below(source.path, entries)

    def _note_if_written(self, item: ApiObject, spec: PodSpec, mount: VolumeMount) -> None:
        mounts = (each for container in spec.all_containers for each in container.mounts)
        if any(each.volume == mount.volume and not each.read_only for each in mounts):
            what = f'the mount points that {item.kind}/{item.name} may write into "{mount.volume}"'
            self._notes.leave_out(what)

    def _is_file(self, spec: PodSpec, mount: VolumeMount) -> bool:
        source = spec.volumes[mount.volume]
        if isinstance(source, HostPathSource):
            path = _without_link(f"{source.path}/{mount.sub_path}".rstrip("/"))
            return self._types.get(path, "") not in ("", "Directory", "DirectoryOrCreate")
        if not isinstance(source, FilesSource) or not mount.sub_path:
            return False
        paths = [path for each in source.projections for _, path in each.items]
        return not any(path.startswith(f"{mount.sub_path}/") for path in paths)

    def _add_below(self, folder: str, entries: _Entries) -> None:
        for path, is_file in entries.items():
            self._add_host_path(f"{folder.rstrip('/')}/{path}", "File" if is_file else "")

    def _fill(self, name: str, volume: PersistentVolume | None, entries: _Entries) -> None:
        self._notes.assume(f"that the read-only volume {name} has {some_of(list(entries))}")
        if volume and isinstance(volume.source, LocalSource | HostPathSource):
            self._add_below(volume.source.path, entries)
            return
        folders = tuple(path for path, is_file in entries.items() if not is_file)
        files = tuple(path for path, is_file in entries.items() if is_file)
        self.contents[name] = Contents(folders=folders, empty_files=files)

    def _behind_claims(self) -> Iterator[tuple[str, _Entries]]:
        """Yields each volume that a claim may get, with the entries that it then needs."""
        claims = {claim.key: claim for item in self._objects for claim in _claims_made_by(item)}
        claims |= {each.key: each for each in self._objects if isinstance(each, Claim)}
        volumes = [each for each in self._objects if isinstance(each, PersistentVolume)]
        classes = (each for each in self._objects if isinstance(each, StorageClass))
        local = {each.name for each in classes if each.provisioner == NODE_LOCAL}
        reserved = {each.claim: each.name for each in volumes if each.claim}
        taken = {*reserved.values(), *(each.volume for each in claims.values())}
        free = {each.storage_class for each in volumes if each.name not in taken}
        by_route: dict[tuple[str, str, bool], _Entries] = defaultdict(dict)
        for (namespace, name, read_only), entries in self._claimed.items():
            if not (claim := claims.get((namespace, name))):
                continue
            if volume_name := claim.volume or reserved.get(claim.key):
                by_route["name", volume_name, read_only].update(entries)
            elif claim.storage_class in free:
                by_route["class", claim.storage_class, read_only].update(entries)
            elif read_only or claim.access_modes[:1] == _ONLY_READ:
                yield f"pvc-{name}", entries
                if claim.storage_class in local:
                    self._add_below(f"{_PROVISIONED_FOLDERS}/pvc-{name}", entries)
        for volume in volumes:
            by_name = volume.name in taken
            route = ("name", volume.name) if by_name else ("class", volume.storage_class)
            is_read_only = (
                getattr(volume.source, "read_only", False)
                or "ro" in volume.mount_options
                or volume.access_modes[:1] == _ONLY_READ
            )
            for read_only in (True, False) if is_read_only else (True,):
                if found := by_route.get((*route, read_only)):
                    yield volume.name, found


def _without_link(path: str) -> str:
    """On every node, /var/run is a link to /run."""
    return path.removeprefix("/var") if path.startswith("/var/run/") else path


def _holder_of(inner: VolumeMount, container: Container) -> VolumeMount | None:
    """Returns the mount in whose volume this one's mount point lies."""
    outer = (m for m in container.mounts if inner.path.startswith(f"{m.path.rstrip('/')}/"))
    return max((m for m in outer if m is not inner), key=lambda m: len(m.path), default=None)


def _claims_made_by(item: ApiObject) -> Iterator[Claim]:
    if isinstance(item, StatefulSet):
        for ordinal in item.ordinals:
            yield from item.claims_for(ordinal)


def _claim_names(item: ApiObject, source: ClaimSource) -> list[str]:
    if isinstance(item, StatefulSet) and any(t.name == source.claim for t in item.claim_templates):
        return [item.claim_name(source.claim, ordinal) for ordinal in item.ordinals]
    return [source.claim]


def _sub_path(mount: VolumeMount, container: Container, item: ApiObject) -> str:
    """Returns the mount's subPath. Returns nothing if only the run can settle its value."""
    if not mount.sub_path_expr:
        return mount.sub_path
    known = {"$(metadata.namespace)": item.namespace}
    known |= {"$(metadata.name)": item.name} if item.kind == "pod" else {}
    env = {name: known.get(value, value) for name, value in container.env}
    path = VARIABLE.sub(lambda found: env.get(found[1], found[0]), mount.sub_path_expr)
    return "" if "$(" in path or ".." in path.split("/") else path
