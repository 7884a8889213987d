"""Reads volume sources, and the specs of claims."""

import re

from attrs import evolve

from volsim._scenario.notes import Notes
from volsim._scenario.reading.document import Value
from volsim._scenario.reading.field_table import fields_of
from volsim._scenario.reading.fields import (
    absolute_path,
    owner_kinds,
    read_driver_name,
    read_name,
    relative_path,
)
from volsim._scenario.reading.migration import MIGRATIONS, read_migrated
from volsim._scenario.reading.placements import read_selector
from volsim._scenario.reading.removed_plugins import REMOVALS
from volsim_models.api.objects import Claim
from volsim_models.api.specs import (
    BLOCK,
    FILESYSTEM,
    AwsEbsSource,
    ClaimSource,
    CsiSource,
    EmptyDirSource,
    FilesSource,
    GcePdSource,
    GlusterfsSource,
    HostPathSource,
    LocalSource,
    NfsSource,
    Projection,
    RemovedSource,
    SecretRefs,
    Source,
)
from volsim_models.volume.local import HOST_PATH_KINDS

PERSISTENT_SOURCES = (
    *("csi", "hostPath", "nfs", "glusterfs"),
    *("gcePersistentDisk", "awsElasticBlockStore", "local"),
)
_ACCESS_MODES = ("ReadWriteOnce", "ReadOnlyMany", "ReadWriteMany", "ReadWriteOncePod")
_CLASS_ANNOTATION = "volume.beta.kubernetes.io/storage-class"
_FILE_FIELDS = ("path", "credentialBundlePath", "keyPath", "certificateChainPath")
_PLACEHOLDER = re.compile(r"[$<%]")  # as in ${MEDIUM}, <medium> or %MEDIUM%


def sources_in(holder: Value, type: str) -> list[str]:
    """Names the volume sources that a Volume or a PersistentVolumeSpec has."""
    fields = fields_of(type)
    given = (key for key, value in holder.mapping().items() if value and key in fields)
    return [key for key in given if fields[key].type.endswith("VolumeSource")]


def read_access_modes(spec: Value) -> tuple[str, ...]:
    return tuple(each.one_of(_ACCESS_MODES, "access mode") for each in spec["accessModes"].items())


def read_storage_class(document: Value) -> str | None:
    named = (
        document["metadata"]["annotations"][_CLASS_ANNOTATION]
        or document["spec"]["storageClassName"]
    )
    return named.text() if named else None


def read_claim(document: Value, described: str, notes: Notes) -> Claim:
    """Reads a claim or a claim template. The result has no name yet."""
    spec = document["spec"].required()
    request = spec["resources"]["requests"]["storage"].quantity()
    if status := document["status"]:
        size = status["capacity"]["storage"].quantity() or request
        conditions = (str(each.peek("type")) for each in status["conditions"].items())
        if size < request or any("Resiz" in each for each in conditions):
            notes.leave_out(f"the resizing of {described}")
            request = min(size, request)  # with which it was bound
        if status.peek("phase") == "Lost":
            notes.leave_out(f"the phase Lost of {described}")
    return Claim(
        name="",
        has_other_owner=bool(owner_kinds(document["metadata"]) - {"Pod", "StatefulSet"}),
        access_modes=read_access_modes(spec),
        request=request,
        storage_class=read_storage_class(document),
        selector=read_selector(spec["selector"]),
        volume=read_name(spec["volumeName"]) if spec["volumeName"].text("") else "",
        volume_mode=read_volume_mode(spec),
        data_source=_read_data_source(spec, described, notes),
        names_a_source=bool(spec["dataSource"].content or spec["dataSourceRef"].content),
    )


def read_volume_mode(spec: Value) -> str:
    return spec["volumeMode"].one_of((FILESYSTEM, BLOCK), "mode", FILESYSTEM)


def _read_data_source(spec: Value, described: str, notes: Notes) -> str:
    """Reads the claim to copy. Snapshots and populators are not modelled."""
    source = spec["dataSource"] if spec["dataSource"].content else spec["dataSourceRef"]
    if not source.content:
        return ""
    is_claim = source["kind"].verbatim("") == "PersistentVolumeClaim"
    if is_claim and not source["apiGroup"].verbatim("") and not source["namespace"].verbatim(""):
        return "" if spec["volumeName"].text("") else read_name(source["name"])
    notes.leave_out(f"the data source of {described}")
    return ""


def read_attributes(given: Value) -> tuple[tuple[str, str], ...]:
    return tuple(given.text_mapping().items())


def read_volume(volume: Value, owner: str, notes: Notes) -> Source | ClaimSource:
    """Reads a pod's volume. An emptyDir stands in for a source that is not modelled."""
    kinds = sources_in(volume, "Volume")
    if len(kinds) > 1:
        volume.fail(f"a volume has one source, but this has {' and '.join(kinds)}")
    kind = kinds[0] if kinds else "emptyDir"
    source = volume[kind]
    match kind:
        case "persistentVolumeClaim":
            if not source["claimName"].text():
                source["claimName"].fail("this is required")
            return ClaimSource(source["claimName"].text(), source["readOnly"].flag())
        case "emptyDir":
            return _read_empty_dir(source["medium"], owner, notes)
        case "secret":
            return FilesSource("secret", (_read_projection(kind, source, "secretName"),))
        case "configMap":
            return FilesSource("configmap", (_read_projection(kind, source),))
        case "downwardAPI":
            return FilesSource("downward-api", (_read_projection(kind, source),))
        case "projected":
            parts = [pair for each in source["sources"].items() for pair in each.mapping().items()]
            return FilesSource("projected", tuple(_read_projection(*p) for p in parts if p[1]))
        case "ephemeral":
            template = source["volumeClaimTemplate"].required()
            return ClaimSource("", template=read_claim(template, f"a volume of {owner}", notes))
        case "csi":
            return evolve(_read_csi(source, ""), inline=True)
    return read_persistent_source(kind, source, owner, notes)


def read_persistent_source(kind: str, source: Value, owner: str, notes: Notes) -> Source:
    """Reads a source that a PersistentVolume can have. An emptyDir stands in for any other."""
    read_only = source["readOnly"].flag()
    if kind == "hostPath":
        type = source["type"].one_of(HOST_PATH_KINDS, "hostPath type", "")
        return HostPathSource(_path_on_node(source["path"], owner, notes), type)
    if kind == "nfs":
        return NfsSource(source["server"].text(), source["path"].text(), read_only)
    if kind == "glusterfs":
        return GlusterfsSource(source["endpoints"].text(), source["path"].text(), read_only)
    if kind == "gcePersistentDisk":
        return GcePdSource(read_name(source["pdName"]), read_only)
    if kind == "awsElasticBlockStore":
        if not re.fullmatch(r"(aws://[\w-]*/)?[\w<>-]{1,200}", source["volumeID"].text()):
            source["volumeID"].fail("expected vol-ID, or aws://ZONE/vol-ID")
        return AwsEbsSource(source["volumeID"].text(), read_only)
    if kind in REMOVALS:
        return RemovedSource(kind)
    if kind in MIGRATIONS:
        return read_migrated(kind, source)
    if kind == "local":
        return LocalSource(_path_on_node(source["path"], owner, notes))
    if kind == "csi":
        return _read_csi(source, source["volumeHandle"].text())
    return EmptyDirSource()


def _read_empty_dir(value: Value, owner: str, notes: Notes) -> EmptyDirSource:
    medium = value.text("")
    if _PLACEHOLDER.search(medium):
        notes.assume(f"that the medium {medium} in {owner} stands for the default one")
        return EmptyDirSource()
    if medium in ("Memory", "HugePages") or medium.startswith("HugePages-"):
        return EmptyDirSource(memory=True)
    return EmptyDirSource(unknown_medium=medium)


def _path_on_node(value: Value, owner: str, notes: Notes) -> str:
    """The API server accepts a relative path, whose meaning depends on the node's set-up."""
    path = value.text()
    if re.match(r"[A-Za-z]:|\\", path):
        value.fail("this is a Windows path, and only Linux nodes are modelled; leave this pod out")
    if not path or path.startswith("/"):
        return absolute_path(value)
    notes.leave_out(f'the relative path "{path[:80]}" of {owner}')
    return absolute_path(value.replaced(f"/{path}"))


def _read_csi(source: Value, handle: str) -> CsiSource:
    return CsiSource(
        read_driver_name(source["driver"]),
        handle,
        source["readOnly"].flag(),
        source["fsType"].text(""),
        read_attributes(source["volumeAttributes"]),
        secrets=SecretRefs(
            _read_secret_ref(source["controllerPublishSecretRef"]),
            _read_secret_ref(source["nodeStageSecretRef"]),
            _read_secret_ref(source["nodePublishSecretRef"]),
            _read_secret_ref(source["controllerExpandSecretRef"]),
            _read_secret_ref(source["nodeExpandSecretRef"]),
        ),
    )


def _read_secret_ref(reference: Value) -> tuple[str, str] | None:
    if not reference:
        return None
    return reference["namespace"].text("default"), reference["name"].text()


def _read_projection(kind: str, source: Value, name_field: str = "name") -> Projection:
    items = source["items"].items()
    if kind in ("secret", "configMap"):
        pairs = tuple((item["key"].text(), _file_path(item["path"])) for item in items)
        name, optional = source[name_field].text(), source["optional"].flag()
        return Projection("secret" if kind == "secret" else "configmap", name, pairs, optional)
    if kind == "downwardAPI":
        files = ((item["fieldRef"]["fieldPath"], _file_path(item["path"])) for item in items)
        return Projection("", items=tuple((field.verbatim(path), path) for field, path in files))
    paths = [_file_path(source[field]) for field in _FILE_FIELDS if source[field]]
    return Projection("", items=tuple((path, path) for path in paths))


def _file_path(value: Value) -> str:
    parts = [part for part in relative_path(value).split("/") if part not in ("", ".")]
    if not parts or parts[0].startswith(".."):
        value.fail("expected the path of a file, which does not start with '..'")
    return "/".join(parts)
