"""The parts that `kubectl describe` shows for several kinds. A line is a tuple of cells."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from volsim._shell.kubectl.cells import NONE
from volsim._text import printable
from volsim_models.api import specs
from volsim_models.api.klog import wall_clock

Line = tuple[object, ...]
Lines = Iterator[Line]
_LIFETIME = "that shares a pod's lifetime"


def laid_out(lines: Iterable[Line]) -> list[str]:
    """Aligns each column within each run of lines that have it, as Go's tabwriter does."""
    rows = [[_cell(cell) for cell in line] for line in lines]
    for column in range(max(map(len, rows)) - 1):
        _align(rows, column)
    return ["".join(row).rstrip() for row in rows]


def _align(rows: list[list[str]], column: int) -> None:
    runs = groupby(rows, lambda row: len(row) > column + 1)
    for block in (list(group) for has_it, group in runs if has_it):
        width = max(len(row[column]) for row in block) + 2
        for row in block:
            row[column] = row[column].ljust(width)


def _cell(value: object) -> str:
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return printable(text).replace("\n", " ")


def indented(lines: Iterable[Line]) -> Lines:
    return ((f"  {first}", *rest) for first, *rest in lines)


def section(title: str, lines: Iterable[Line]) -> Lines:
    inner = list(indented(lines))
    yield (f"{title}:",) if inner else (f"{title}:", NONE)
    yield from inner


def listing(title: str, values: Iterable[str]) -> Lines:
    for number, value in enumerate(list(values) or [NONE]):
        yield "" if number else f"{title}:", value


def labelled(labels: dict[str, str]) -> Lines:
    return listing("Labels", (f"{key}={value}" for key, value in sorted(labels.items())))


def table(heading: Sequence[str], rows: Sequence[Line]) -> list[Line]:
    return [tuple(heading), tuple("-" * len(each) for each in heading), *rows] if rows else []


def date(time: int) -> str:
    return f"{wall_clock(time):%a, %d %b %Y %H:%M:%S} +0000"


def container_lines(container: specs.Container, state: Iterable[Line] = ()) -> Lines:
    yield "Image:", container.image
    if container.command:
        yield from section("Command", ((word,) for word in container.command))
    yield from state
    mounts = sorted(container.mounts, key=lambda each: each.path)
    yield from section("Mounts", ((_mount(each),) for each in mounts))


def _mount(mount: specs.VolumeMount) -> str:
    flags = ("ro" if mount.read_only else "rw") + (
        f',path="{mount.sub_path}"' if mount.sub_path else ""
    )
    return f"{mount.path} from {mount.volume} ({flags})"


def volume_lines(spec: specs.PodSpec) -> Lines:
    each = (section(name, source_lines(source)) for name, source in spec.volumes.items())
    return section("Volumes", (line for lines in each for line in lines))


def source_lines(source: specs.Source | specs.ClaimSource) -> Lines:
    kind, fields = _source(source)
    yield "Type:", kind
    yield from ((f"{name}:", value) for name, value in fields.items())


def _source(source: specs.Source | specs.ClaimSource) -> tuple[str, dict[str, object]]:
    read_only = {"ReadOnly": getattr(source, "read_only", False)}
    match source:
        case specs.ClaimSource(template=None):
            about = "a reference to a PersistentVolumeClaim in the same namespace"
            return f"PersistentVolumeClaim ({about})", {"ClaimName": source.claim, **read_only}
        case specs.ClaimSource():
            about = (
                "an inline specification for a volume that gets created and deleted with the pod"
            )
            return f"EphemeralVolume ({about})", {}
        case specs.CsiSource():
            handle = {} if source.inline else {"VolumeHandle": source.handle}
            fields = {"Driver": source.driver, "FSType": source.fs_type, **handle, **read_only}
            return "CSI (a Container Storage Interface (CSI) volume source)", fields
        case specs.CloudDiskSource() if isinstance(source, specs.GcePdSource):
            about = "a Persistent Disk resource in Google Compute Engine"
            return f"GCEPersistentDisk ({about})", {"PDName": source.disk, **read_only}
        case specs.CloudDiskSource():
            about = "a Persistent Disk resource in AWS"
            return f"AWSElasticBlockStore ({about})", {"VolumeID": source.disk, **read_only}
        case specs.LocalSource():
            about = "a persistent volume backed by local storage on a node"
            return f"LocalVolume ({about})", {"Path": source.path}
        case specs.HostPathSource():
            fields = {"Path": source.path, "HostPathType": source.type}
            return "HostPath (bare host directory volume)", fields
        case specs.EmptyDirSource():
            medium = "Memory" if source.memory else source.unknown_medium
            return f"EmptyDir (a temporary directory {_LIFETIME})", {"Medium": medium}
        case specs.NfsSource():
            fields = {"Server": source.server, "Path": source.path, **read_only}
            return "NFS (an NFS mount that lasts the lifetime of a pod)", fields
        case specs.GlusterfsSource():
            fields = {"EndpointsName": source.endpoints, "Path": source.path, **read_only}
            return f"Glusterfs (a Glusterfs mount on the host {_LIFETIME})", fields
        case specs.RemovedSource():
            return source.kind, {}
    return _files(source)


def _files(source: specs.FilesSource) -> tuple[str, dict[str, object]]:
    if source.plugin == "downward-api":
        return "DownwardAPI (a volume populated by information about the pod)", {}
    if source.plugin == "projected":
        names = {
            f"{title}Name": ", ".join(each.name for each in source.projections if each.kind == kind)
            for kind, title in (("secret", "Secret"), ("configmap", "ConfigMap"))
        }
        about = "a volume that contains injected data from multiple sources"
        return f"Projected ({about})", {key: value for key, value in names.items() if value}
    title, key = ("Secret", "SecretName") if source.plugin == "secret" else ("ConfigMap", "Name")
    (projection,) = source.projections
    fields = {key: projection.name, "Optional": projection.optional}
    return f"{title} (a volume populated by a {title})", fields
