"""Says what is taken for granted about how volumes are mounted, where real ones often fail."""

from collections.abc import Collection, Mapping, Sequence

from volsim._scenario.notes import Notes, some_of
from volsim._scenario.reading.document import Value
from volsim._scenario.reading.kinds import pod_in
from volsim._scenario.references import Reference
from volsim_models.api.csi_driver import CsiDriver
from volsim_models.api.objects import (
    ApiObject,
    ConfigMap,
    PersistentVolume,
    Secret,
    StorageClass,
    pod_spec_of,
)
from volsim_models.api.specs import BLOCK, DriverSpec, FilesSource, HostPathSource, LocalSource

_ABOVE_THE_TOKEN = ("/run", "/run/secrets")  # in an image whose /var/run is a link to /run
_TOKEN = "/var/run/secrets/kubernetes.io/serviceaccount"
_ALLOWED_IN_PROC = (
    *("cpuinfo", "diskstats", "meminfo", "stat", "swaps", "uptime", "loadavg", "slabinfo"),
    *("net/dev", "sys/kernel/ns_last_pid", "sys/crypto/fips_enabled"),
)


def note_mount_options(objects: Sequence[ApiObject], notes: Notes) -> None:
    """Which options a mount refuses depends on the node's kernel and helpers."""
    holders = (each for each in objects if isinstance(each, PersistentVolume | StorageClass))
    if names := [f"{each.kind}/{each.name}" for each in holders if each.mount_options]:
        options = f"the mountOptions of {some_of(names)}"
        notes.assume(f"that `mount` accepts {options}, apart from any that a finding names")


def note_default_fs_types(
    objects: Sequence[ApiObject], drivers: Sequence[DriverSpec], notes: Notes
) -> None:
    """With the usual fsGroupPolicy, a kubelet skips the fsGroup of a volume that has no fsType."""
    if not any((spec := pod_spec_of(each)) and spec.fs_group is not None for each in objects):
        return
    usual = CsiDriver(name="").fs_group_policy
    needy = {each.name for each in drivers if each.kind == "disk" and each.fs_group_policy == usual}
    for each in objects:
        if isinstance(each, StorageClass) and each.provisioner in needy and not each.is_assumed:
            has_type = any(key.lower().endswith("fstype") for key, _ in each.attributes)
            if not has_type:
                notes.assume(
                    f"that the provisioner of storageclass/{each.name} has a --default-fstype, "
                    "without which fsGroup is skipped"
                )


def _gets_token(document: Value) -> bool:
    """Says whether the manifest leaves the service account's token on for its pods."""
    return str(pod_in(document).peek("spec", "automountServiceAccountToken")).lower() != "false"


def note_covered_tokens(manifests: Sequence[tuple[Value, ApiObject]], notes: Notes) -> None:
    """The service account's token needs a mount point below /var/run/secrets."""
    for document, item in manifests:
        if not (spec := pod_spec_of(item)) or getattr(item, "dumped_phase", "") == "Running":
            continue
        if not _gets_token(document):
            continue
        for mount in (mount for each in spec.all_containers for mount in each.mounts):
            is_of_files = isinstance(spec.volumes[mount.volume], FilesSource)
            if is_of_files and mount.path.rstrip("/") in _ABOVE_THE_TOKEN:
                notes.leave_out(
                    f"the service account's token in {item.kind}/{item.name}, which cannot be "
                    f"mounted below a read-only {mount.path} if the image links /var/run to /run"
                )


def note_propagated_tokens(manifests: Sequence[tuple[Value, ApiObject]], notes: Notes) -> None:
    """The token's mount is left on the host if it lies inside a Bidirectional one."""
    is_dump = any(getattr(item, "dumped_phase", "") == "Running" for _, item in manifests)
    for document, item in manifests:
        if not (spec := pod_spec_of(item)) or not _gets_token(document):
            continue
        for mount in (mount for each in spec.all_containers for mount in each.mounts):
            path = mount.path.rstrip("/")
            is_above = path in _ABOVE_THE_TOKEN or _TOKEN.startswith(f"{path}/")
            is_of_host = isinstance(spec.volumes[mount.volume], HostPathSource)
            if is_above and is_of_host and mount.propagation == "Bidirectional":
                what = (
                    f"the service account's token in {item.kind}/{item.name}, whose mount may "
                    f"propagate through {mount.path} to the host and multiply at each start"
                )
                if is_dump:
                    notes.assume(f"that nothing here depends on {what}")
                else:
                    notes.leave_out(what)


def note_local_devices(objects: Sequence[ApiObject], notes: Notes) -> None:
    """The kubelet formats and mounts a `local` volume that is a device. volsim has only folders."""
    for each in objects:
        if isinstance(each, PersistentVolume) and isinstance(source := each.source, LocalSource):
            is_device = source.path.startswith("/dev/") and not source.path.startswith("/dev/shm")
            if is_device and each.volume_mode != BLOCK:
                notes.leave_out(
                    f"the formatting and mounting of {source.path} for {each.kind}/{each.name}, "
                    "as ext4 unless its local.fsType says otherwise"
                )


def note_mounts_in_proc(objects: Sequence[ApiObject], notes: Notes) -> None:
    """runc allows a mount in /proc only on a few files, such as those that LXCFS provides."""
    for item in objects:
        containers = spec.all_containers if (spec := pod_spec_of(item)) else ()
        for path in (mount.path.rstrip("/") for each in containers for mount in each.mounts):
            is_refused = path.startswith("/proc/") and path[len("/proc/") :] not in _ALLOWED_IN_PROC
            if is_refused and getattr(item, "dumped_phase", "") != "Running":
                owner = f"{item.kind}/{item.name}"
                notes.leave_out(f"the mount at {path} in {owner}, which runc refuses inside /proc")


def note_sub_paths_without_keys(objects: Sequence[ApiObject], notes: Notes) -> None:
    """A subPath that is no file of a given Secret or ConfigMap becomes an empty directory."""
    holders = (each for each in objects if isinstance(each, Secret | ConfigMap))
    keys = {(each.kind, *each.key): each.data.keys() for each in holders if each.data}
    wanting: dict[tuple[str, str, str], list[str]] = {}  # by mount path, volume and missing name
    for item in objects:
        if not (spec := pod_spec_of(item)):
            continue
        for mount in (mount for each in spec.all_containers for mount in each.mounts):
            source, top = spec.volumes.get(mount.volume), mount.sub_path.removeprefix("./")
            top = top.partition("/")[0]
            if isinstance(source, FilesSource) and top and not top.startswith(".."):
                names = _top_names(source, item.namespace, keys)
                if names is not None and top not in (*names, "."):
                    makers = wanting.setdefault((mount.path, mount.volume, top), [])
                    makers.append(f"{item.kind}/{item.name}")
    for (path, volume, top), makers in wanting.items():
        notes.assume(
            f"that an empty directory at {path} is what {some_of(list(dict.fromkeys(makers)))} "
            f'should get, as the volume {volume} is given no "{top}" for the subPath'
        )


def _top_names(
    source: FilesSource, namespace: str, keys: Mapping[tuple[str, str, str], Collection[str]]
) -> set[str] | None:
    """Returns the names in the volume's root, or None if an object's keys are not known."""
    names: set[str] = set()
    for each in source.projections:
        if each.items:
            names |= {path.removeprefix("./").partition("/")[0] for _, path in each.items}
        elif (each.kind, namespace, each.name) in keys:
            names.update(keys[each.kind, namespace, each.name])
        else:
            return None
    return names


def note_missing_drivers(missing: Collection[Reference], notes: Notes) -> None:
    for kind, name in sorted(missing):
        if kind == CsiDriver.kind:
            notes.leave_out(f"the absence of {kind}/{name} from the start; delete it in a step")
