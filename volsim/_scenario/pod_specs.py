"""Reads pod specs and volume sources."""

import re
from collections.abc import Collection

from volsim._scenario.document import Value, did_you_mean
from volsim._scenario.notes import Notes
from volsim_models.protocol import SECOND
from volsim_models.specs import (
    ClaimSource,
    Container,
    CsiSource,
    EmptyDirSource,
    FilesSource,
    GlusterfsSource,
    HostPathSource,
    NfsSource,
    PodSpec,
    Projection,
    Source,
    VolumeMount,
)
from volsim_models.storage.local import HOST_PATH_KINDS

SHARED_SOURCES = ("csi", "hostPath", "nfs", "glusterfs")
POD_SOURCES = (
    "persistentVolumeClaim",
    "emptyDir",
    "secret",
    "configMap",
    "projected",
    "downwardAPI",
)
UNMODELLED_SOURCES = (
    *("awsElasticBlockStore", "azureDisk", "azureFile", "cephfs", "cinder", "ephemeral", "fc"),
    *("flexVolume", "flocker", "gcePersistentDisk", "gitRepo", "image", "iscsi", "local"),
    *("photonPersistentDisk", "portworxVolume", "quobyte", "rbd", "scaleIO", "storageos"),
    "vsphereVolume",
)
_MOUNT_FIELDS = ("name", "mountPath", "subPath", "subPathExpr", "readOnly", "mountPropagation")
_POD_FIELDS = ("volumes", "containers", "initContainers", "nodeName", "restartPolicy")
_NAME = re.compile(r"[a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?")


def read_name(value: Value) -> str:
    if not _NAME.fullmatch(name := value.text()):
        value.fail(f"{name[:80]!r} is not a valid name: use a-z, 0-9, '-' and '.'")
    return name


def absolute_path(value: Value) -> str:
    path = value.text()
    if not path.startswith("/") or ".." in path.split("/") or path.count("/") > 100:
        value.fail(f"expected an absolute path without '..', but found {path[:80]!r}")
    return "/" + "/".join(part for part in path.split("/") if part not in ("", "."))


def refuse_misspelt(value: Value, fields: Collection[str]) -> None:
    """Most fields of a manifest are skipped, but a slip in one that matters must not be."""
    for key, item in value.mapping().items():
        for field in fields:
            if key != field and _plainly(key) == _plainly(field) and key not in fields:
                item.fail(f'unknown field; did you mean "{field}"?')


def _plainly(word: str) -> str:
    return word.lower().replace("_", "").replace("-", "").removesuffix("s")


def read_pod_spec(spec: Value, owner: str, notes: Notes, claimed: Collection[str] = ()) -> PodSpec:
    """`claimed` are the volumes that a StatefulSet's claim templates provide."""
    refuse_misspelt(spec.required(), _POD_FIELDS)
    declared = {read_name(volume["name"]): volume for volume in spec["volumes"].items()}
    if not spec["containers"].items():
        spec["containers"].fail("a pod needs at least one container")
    known = [*declared, *claimed]
    inits = tuple(
        _read_container(each, known, owner, notes) for each in spec["initContainers"].items()
    )
    containers = tuple(
        _read_container(each, known, owner, notes) for each in spec["containers"].items()
    )
    names = [each.name for each in inits + containers]
    if len(set(names)) < len(names):
        spec["containers"].fail("two containers have the same name")
    used = {mount.volume for container in inits + containers for mount in container.mounts}
    volumes: dict[str, Source | ClaimSource] = {}
    for name in (name for name in known if name in used):
        volumes[name] = (
            ClaimSource(name) if name in claimed else _read_volume(declared[name], owner, notes)
        )
    if spec["securityContext"]["fsGroup"] and volumes:
        notes.assume(f"that the fsGroup of {owner} takes no time to apply")
    if spec["affinity"] or spec["topologySpreadConstraints"]:
        notes.assume(f"that the affinity and spread rules of {owner} are met")
    return PodSpec(
        containers,
        inits,
        volumes,
        spec["restartPolicy"].one_of(("Always", "OnFailure", "Never"), "policy", "Always"),
        spec["terminationGracePeriodSeconds"].number(30) * SECOND,
        spec["nodeName"].text(""),
        spec["nodeSelector"].text_mapping(),
    )


def _read_container(item: Value, volumes: list[str], owner: str, notes: Notes) -> Container:
    refuse_misspelt(item, ("volumeMounts", "command"))
    name = read_name(item["name"])
    if item["volumeDevices"]:
        notes.leave_out(f'the raw block devices of container "{name}" of {owner}')
    if item["restartPolicy"].text("") == "Always":
        notes.leave_out(f'that container "{name}" of {owner} is a sidecar; it exits after a second')
    mounts = tuple(_read_mount(each, volumes) for each in item["volumeMounts"].items())
    env = (
        tuple(map(_read_variable, item["env"].items()))
        if any(m.sub_path_expr for m in mounts)
        else ()
    )
    image = item["image"].content
    command = tuple(str(word.content) for word in item["command"].items())
    return Container(name, image if isinstance(image, str) else "", command, mounts, env)


def _read_variable(item: Value) -> tuple[str, str]:
    name, field = item["name"].text(), item["valueFrom"]["fieldRef"]["fieldPath"].text("")
    if (field.startswith("metadata.") and "[" not in field) or field == "spec.nodeName":
        return name, f"$({field})"
    return name, name.lower() if item["valueFrom"] else item["value"].text("")


def _read_mount(item: Value, volumes: list[str]) -> VolumeMount:
    item.only(*_MOUNT_FIELDS, "recursiveReadOnly")
    name = item["name"].text()
    if name not in volumes:
        item["name"].fail(f'the pod has no volume "{name}"{did_you_mean(name, volumes)}')
    for field in (item["subPath"], item["subPathExpr"]):
        _relative_path(field, "")
    modes = ("None", "HostToContainer", "Bidirectional")
    path = item["mountPath"].replaced("/" + item["mountPath"].text().lstrip("/"))
    return VolumeMount(
        name,
        absolute_path(path),
        item["subPath"].text(""),
        item["subPathExpr"].text(""),
        item["readOnly"].flag(),
        item["mountPropagation"].one_of(modes, "propagation", ""),
    )


def _relative_path(value: Value, default: str | None = None) -> str:
    path = value.text(default)
    if path.startswith("/") or ".." in path.split("/") or path.count("/") > 100:
        value.fail(f"expected a relative path without '..', but found {path[:80]!r}")
    return path


def _read_volume(volume: Value, owner: str, notes: Notes) -> Source | ClaimSource:
    volume.only("name", *POD_SOURCES, *SHARED_SOURCES, *UNMODELLED_SOURCES)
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
        case "hostPath" | "nfs" | "glusterfs":
            return read_shared_source(kind, source)
    what = "inline CSI" if kind == "csi" else kind
    notes.leave_out(
        f'the {what} volume "{volume["name"].text()}" of {owner}; an emptyDir stands in'
    )
    return EmptyDirSource()


def read_shared_source(kind: str, source: Value) -> Source:
    """The sources that a PersistentVolume can have too."""
    read_only = source["readOnly"].flag()
    if kind == "hostPath":
        type = source.only("path", "type")["type"].one_of(HOST_PATH_KINDS, "hostPath type", "")
        return HostPathSource(absolute_path(source["path"]), type)
    if kind == "nfs":
        return NfsSource(source["server"].text(), source["path"].text(), read_only)
    if kind == "glusterfs":
        return GlusterfsSource(source["endpoints"].text(), source["path"].text(), read_only)
    return CsiSource(source["driver"].text(), source["volumeHandle"].text(), read_only)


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
    parts = [part for part in _relative_path(value).split("/") if part not in ("", ".")]
    if not parts or parts[0].startswith(".."):
        value.fail("expected the path of a file, which does not start with '..'")
    return "/".join(parts)
