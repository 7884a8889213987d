"""The plugins that write API data into an emptyDir: secret, configMap, projected, downwardAPI."""

from contextlib import suppress

from volsim_models.api.klog import wall_clock
from volsim_models.api.objects import ConfigMap, Pod, Secret
from volsim_models.api.specs import FilesSource, Projection
from volsim_models.core import layout
from volsim_models.core.causes.base import Cause
from volsim_models.core.causes.kernel import NestedMountPoint
from volsim_models.core.causes.objects import ImmutableCopyKept, MissingKey
from volsim_models.core.causes.plugins import LinksNotMade, NoLongerWatched, RefreshFailed
from volsim_models.core.errors import Failure
from volsim_models.core.protocol import Pause, Steps
from volsim_models.core.releases import Change
from volsim_models.core.topics import Topic
from volsim_models.linux import files
from volsim_models.linux.errno import SyscallError
from volsim_models.linux.files import patiently
from volsim_models.linux.inodes import FILE
from volsim_models.volume.kubelet_files import fail_by_fault
from volsim_models.volume.local import EmptyDirPlugin
from volsim_models.volume.plugin import Occasion, VolumeHost, VolumeSpec

KINDS: dict[str, type[Secret] | type[ConfigMap]] = {"secret": Secret, "configmap": ConfigMap}
_MISSING_KEY = {
    "secret": "references non-existent secret key",
    "configmap": "configmap references non-existent config key",
}


class FilesPlugin(EmptyDirPlugin):
    def __init__(self, host: VolumeHost, plugin: str) -> None:
        super().__init__(host)
        self.name = f"kubernetes.io/{plugin}"

    def requires_remount(self, spec: VolumeSpec) -> bool:
        """Which is how the files come to be refreshed."""
        return True

    def set_up(self, spec: VolumeSpec, pod: Pod, occasion: Occasion) -> Steps[None]:
        assert isinstance(spec.source, FilesSource)
        try:
            payload = self._collect_data(spec.source, pod)
        except Failure as error:
            if spec.source.plugin == "projected":
                where = f"projected volume {spec.name} for pod {pod.namespace}/{pod.name}"
                self.log.error(f"Error preparing data for {where}: {error}", error.causes)
            raise
        path = self.get_path(spec, pod.uid)
        yield from self.set_up_at(spec, pod, memory=spec.source.plugin != "configmap")
        yield from patiently(self._make_nested_mountpoints, spec.name, path, pod)
        yield Pause("AtomicWriter.Write")
        try:
            self._new_atomic_writer(path)
            yield from self._write(path, payload)
        except SyscallError as error:
            notes = self.host.component.notes
            notes.write(Topic.UNMOUNT_BEGUN, pod.uid, spec.name, RefreshFailed(), *error.causes)
            with suppress(Failure):
                yield from self.tear_down(spec, pod)
            raise

    def _meta_dir(self, name: str, uid: str) -> str:
        return super()._meta_dir(f"wrapped_{name}", uid)

    def _collect_data(self, source: FilesSource, pod: Pod) -> dict[str, str]:
        """collectData. It goes on after a source fails, and reports all that did."""
        payload: dict[str, str] = {}
        errors: dict[str, Failure] = {}
        for projection in source.projections:
            try:
                payload |= self._make_payload(projection, pod)
            except Failure as error:
                errors.setdefault(error.message, error)
        if not errors:
            return payload
        first = next(iter(errors.values()))
        raise Failure(f"[{', '.join(errors)}]", *first.causes) if len(errors) > 1 else first

    def _make_payload(self, projection: Projection, pod: Pod) -> dict[str, str]:
        """MakePayload: each file's path and content."""
        kind, name = projection.kind, projection.name
        if not kind:
            return {path: _value_of(field, pod) for field, path in projection.items}
        host = self.host
        if pod.uid not in host.registered and not host.is_named_by_a_pod(kind, pod.namespace, name):
            cause: Cause = NoLongerWatched(kind)
            raise Failure(f'object "{pod.namespace}"/"{name}" not registered', cause)
        client, found = self.client, self._get(kind, pod.namespace, name)
        if found is None and not projection.optional:
            cause = client.server.history.why_missing(KINDS[kind], (pod.namespace, name))
            raise Failure(f'{kind} "{name}" not found', cause)
        data = found.data if found else {}
        for key, _ in projection.items:
            if key not in data and not projection.optional:
                assert found
                since = client.server.history.revised_at(found)
                cause = MissingKey(kind, pod.namespace, name, key).at(since)
                present = client.server.find(type(found), found.key)
                if found.immutable and present and key in present.data:
                    cause = ImmutableCopyKept(host.node, kind, name, key)
                raise Failure(f"{_MISSING_KEY[kind]}: {key}", cause)
        if not projection.items:
            return data
        return {path: data[key] for key, path in projection.items if key in data}

    def _get(self, kind: str, namespace: str, name: str) -> Secret | ConfigMap | None:
        """objectCache.Get. It keeps an immutable object, whatever becomes of that in the API."""
        if kept := self.host.immutables.get((kind, namespace, name)):
            return kept
        found = self.client.informer(KINDS[kind]).find((namespace, name))
        if not isinstance(found, Secret | ConfigMap):
            return None
        if found.immutable and Change.IMMUTABLE_OBJECTS_KEPT in self.release:
            self.host.immutables[kind, namespace, name] = found
        return found

    def _make_nested_mountpoints(self, name: str, path: str, pod: Pod) -> None:
        """MakeNestedMountpoints: the container sees this volume read-only, so could not."""
        for container in pod.spec.all_containers:
            for outer in (m.path.rstrip("/") for m in container.mounts if m.volume == name):
                for inner in container.mounts:
                    if inner.path.startswith(f"{outer}/"):
                        point = path + inner.path.removeprefix(outer)
                        files.mkdir_all(self.process, point)
                        folder = self.process.resolve(point).inode
                        self.process.kernel.made_as_mount_point[folder] = NestedMountPoint(name)

    def _new_atomic_writer(self, path: str) -> None:
        """NewAtomicWriter, which needs the volume's folder."""
        try:
            self.process.stat(path)
        except SyscallError as error:
            error.causes = (self._why_missing(path),)
            self.log.error(f"Error creating atomic writer: {error}", error.causes)
            raise

    def _write(self, path: str, payload: dict[str, str]) -> Steps[None]:
        """AtomicWriter.Write: a new folder, the ..data link, the visible links, the old folder."""
        process, notes = self.process, self.host.component.notes
        old, written = self._current(path)
        visible = {name.partition("/")[0] for name in payload}
        if old and written == payload:
            if Change.KEY_LINKS_MADE_AGAIN in self.release:
                self._create_user_visible_files(path, visible)
            elif visible and visible.isdisjoint(process.listdir(path)):
                cause = LinksNotMade(path).after(
                    process.kernel.deletion_of(f"{path}/{min(visible)}")
                )
                notes.write(Topic.LINKS_MISSING, self.host.node, path, cause)
            return
        self._write_data(path, payload, old)
        yield Pause("createUserVisibleFiles")
        self._create_user_visible_files(path, visible)
        notes.write(Topic.LINKS_MISSING, self.host.node, path)
        for name in sorted({name.partition("/")[0] for name in written} - visible):
            files.remove(process, f"{path}/{name}", missing_ok=True)
        if old:
            files.remove_all(process, f"{path}/{old}")

    def _write_data(self, path: str, payload: dict[str, str], old: str) -> None:
        """Writes the files to a new folder, and points ..data at that."""
        process = self.process
        fail_by_fault(self.host.component.actor, "write", path)
        new = f"..{wall_clock(self.host.component.actor.now):%Y_%m_%d_%H_%M_%S.%f}"
        if new == old:
            new += "0"
        process.mkdir(f"{path}/{new}")
        for name, content in payload.items():
            files.mkdir_all(process, layout.parent(f"{path}/{new}/{name}"))
            process.write(f"{path}/{new}/{name}", content)
        files.remove(process, f"{path}/..data", missing_ok=True)
        process.symlink(new, f"{path}/..data")

    def _create_user_visible_files(self, path: str, names: set[str]) -> None:
        """createUserVisibleFiles, which leaves alone whatever has one of the names."""
        for name in sorted(names - set(self.process.listdir(path))):
            self.process.symlink(f"..data/{name}", f"{path}/{name}")

    def _current(self, path: str) -> tuple[str, dict[str, str]]:
        """The folder that ..data points to, and the files in it."""
        try:
            folder = self.process.stat(f"{path}/..data").inode
        except SyscallError:
            return "", {}
        contents = {each.path(folder)[1:]: each.data for each in folder.walk() if each.kind is FILE}
        return folder.name, contents


def _value_of(field: str, pod: Pod) -> str:
    """Stands for a field of the pod: a text that changes whenever the field is patched."""
    edits = sum(each.startswith(field) for each in pod.edited_fields)
    return f"{field}, after patch {edits}" if edits else field
