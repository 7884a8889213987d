"""Reads volume sources, and the specs of claims."""

import re

from attrs import evolve

from volsim._scenario.notes import Notes
from volsim._scenario.reading.document import Value
from volsim._scenario.reading.fields import (
    absolute_path,
    read_driver_name,
    read_name,
    refuse_misspelt,
    relative_path,
)
from volsim._scenario.reading.placements import read_selector
from volsim_models.api.objects import Claim
from volsim_models.api.specs import (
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
    SecretRefs,
    Source,
)
from volsim_models.volume.local import HOST_PATH_KINDS

_SHARED_SOURCES = (
    *("csi", "hostPath", "nfs", "glusterfs"),
    *("gcePersistentDisk", "awsElasticBlockStore"),
)
PERSISTENT_SOURCES = (*_SHARED_SOURCES, "local")
_POD_SOURCES = (
    *("persistentVolumeClaim", "ephemeral", "emptyDir"),
    *("secret", "configMap", "projected", "downwardAPI"),
    *_SHARED_SOURCES,
)
UNMODELLED_SOURCES = (
    *("azureDisk", "azureFile", "cephfs", "cinder", "fc", "flexVolume"),
    *("flocker", "gitRepo", "image", "iscsi", "photonPersistentDisk", "portworxVolume"),
    *("quobyte", "rbd", "scaleIO", "storageos", "vsphereVolume"),
)
_ACCESS_MODES = ("ReadWriteOnce", "ReadOnlyMany", "ReadWriteMany", "ReadWriteOncePod")
_QUANTITY = re.compile(r"(\d+\.?\d*|\.\d+)(?:([kMGTPE])|([KMGTPE])i|m|[eE](\d{1,2}))?")
_CLASS_ANNOTATION = "volume.beta.kubernetes.io/storage-class"


def read_quantity(value: Value) -> float:
    if not (found := _QUANTITY.fullmatch(value.text("0"))):
        value.fail(f"expected a size such as 10Gi, but found {value.text()[:40]!r}")
    amount, decimal, binary, exponent = found.groups()
    power = " KMGTPE".index((decimal or binary or " ").upper())
    return float(float(amount) * (1024 if binary else 1000) ** power * 10 ** int(exponent or 0))


def read_access_modes(spec: Value) -> tuple[str, ...]:
    return tuple(each.one_of(_ACCESS_MODES, "access mode") for each in spec["accessModes"].items())


def read_storage_class(document: Value) -> str | None:
    named = (
        document["spec"]["storageClassName"]
        or document["metadata"]["annotations"][_CLASS_ANNOTATION]
    )
    return named.text() if named else None


def note_block_mode(spec: Value, described: str, notes: Notes) -> None:
    if spec["volumeMode"].text("") == "Block":
        notes.leave_out(f"the raw block mode of {described}")


def read_claim(document: Value, described: str, notes: Notes) -> Claim:
    """Reads a claim or a claim template. The result has no name yet."""
    spec = document["spec"].required()
    refuse_misspelt(spec, ("accessModes", "storageClassName", "volumeName"))
    note_block_mode(spec, described, notes)
    if spec["dataSource"] or spec["dataSourceRef"]:
        notes.leave_out(f"the data source of {described}")
    if spec["volumeAttributesClassName"].text(""):
        notes.leave_out(f"the volume attributes class of {described}")
    request = read_quantity(spec["resources"]["requests"]["storage"])
    if status := document["status"]:
        size = read_quantity(status["capacity"]["storage"]) or request
        conditions = (str(each.peek("type")) for each in status["conditions"].items())
        if size < request or any("Resiz" in each for each in conditions):
            notes.leave_out(f"the resizing of {described}")
            request = min(size, request)  # with which it was bound
    return Claim(
        name="",
        access_modes=read_access_modes(spec),
        request=request,
        storage_class=read_storage_class(document),
        selector=read_selector(spec["selector"]),
        volume=read_name(spec["volumeName"]) if spec["volumeName"].text("") else "",
    )


def read_attributes(given: Value) -> tuple[tuple[str, str], ...]:
    return tuple(given.text_mapping().items())


def read_volume(volume: Value, owner: str, notes: Notes) -> Source | ClaimSource:
    volume.only("name", *_POD_SOURCES, *UNMODELLED_SOURCES)
    kinds = [key for key, value in volume.mapping().items() if key != "name" and value]
    if len(kinds) > 1:
        volume.fail(f"a volume has one source, but this has {' and '.join(kinds)}")
    kind = kinds[0] if kinds else "emptyDir"
    source = volume[kind]
    match kind:
        case "persistentVolumeClaim":
            source.only("claimName", "readOnly")
            return ClaimSource(read_name(source["claimName"]), source["readOnly"].flag())
        case "emptyDir":
            return EmptyDirSource(source.only("medium", "sizeLimit")["medium"].text("") == "Memory")
        case "secret":
            return FilesSource("secret", (_read_projection(kind, source, "secretName"),))
        case "configMap":
            return FilesSource("configmap", (_read_projection(kind, source),))
        case "downwardAPI":
            return FilesSource("downward-api", (_read_projection(kind, source),))
        case "projected":
            parts = [pair for each in source["sources"].items() for pair in each.mapping().items()]
            return FilesSource("projected", tuple(_read_projection(*pair) for pair in parts))
        case "ephemeral":
            template = source["volumeClaimTemplate"].required()
            return ClaimSource("", template=read_claim(template, f"a volume of {owner}", notes))
        case "csi":
            return evolve(_read_csi(source, ""), inline=True)
        case _ if kind in _SHARED_SOURCES:
            return read_persistent_source(kind, source)
    name = volume["name"].text()
    notes.leave_out(f'the {kind} volume "{name}" of {owner}; an emptyDir stands in')
    return EmptyDirSource()


def read_persistent_source(kind: str, source: Value) -> Source:
    """Reads one of the sources that a PersistentVolume can have."""
    read_only = source["readOnly"].flag()
    if kind == "hostPath":
        type = source.only("path", "type")["type"].one_of(HOST_PATH_KINDS, "hostPath type", "")
        return HostPathSource(absolute_path(source["path"]), type)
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
    if kind == "local":
        return LocalSource(absolute_path(source["path"]))
    return _read_csi(source, source["volumeHandle"].text())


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
        ),
    )


def _read_secret_ref(reference: Value) -> tuple[str, str] | None:
    if not reference:
        return None
    return reference["namespace"].text("default"), reference["name"].text()


def _read_projection(kind: str, source: Value, name_field: str = "name") -> Projection:
    items = source["items"].items()
    if kind in ("secret", "configMap"):
        source.only(name_field, "items", "optional", "defaultMode")
        pairs = tuple((item["key"].text(), _file_path(item["path"])) for item in items)
        name, optional = source[name_field].text(), source["optional"].flag()
        return Projection("secret" if kind == "secret" else "configmap", name, pairs, optional)
    paths = [_file_path(item["path"]) for item in (items if kind == "downwardAPI" else [source])]
    return Projection("", items=tuple((path, path) for path in paths))


def _file_path(value: Value) -> str:
    parts = [part for part in relative_path(value).split("/") if part not in ("", ".")]
    if not parts or parts[0].startswith(".."):
        value.fail("expected the path of a file, which does not start with '..'")
    return "/".join(parts)
