"""What manifests ask for, as far as it touches volumes."""

from typing import Literal

from attrs import frozen


@frozen
class ClaimSource:
    claim: str
    read_only: bool = False


@frozen
class CsiSource:
    driver: str
    handle: str
    read_only: bool = False


@frozen
class HostPathSource:
    path: str
    type: str = ""


@frozen
class EmptyDirSource:
    memory: bool = False


@frozen
class Projection:
    """Files from a Secret or a ConfigMap, or, with no kind, from the pod itself."""

    kind: Literal["secret", "configmap", ""]
    name: str = ""
    items: tuple[tuple[str, str], ...] = ()  # key and path; none means every key
    optional: bool = False


@frozen
class FilesSource:
    plugin: Literal["secret", "configmap", "projected", "downward-api"]
    projections: tuple[Projection, ...]


@frozen
class NfsSource:
    server: str
    path: str
    read_only: bool = False


@frozen
class GlusterfsSource:
    endpoints: str
    path: str
    read_only: bool = False


Source = CsiSource | HostPathSource | EmptyDirSource | FilesSource | NfsSource | GlusterfsSource


@frozen
class VolumeMount:
    volume: str
    path: str
    sub_path: str = ""
    sub_path_expr: str = ""
    read_only: bool = False
    propagation: str = ""  # None, HostToContainer or Bidirectional


@frozen
class Container:
    name: str
    image: str = ""
    command: tuple[str, ...] = ()
    mounts: tuple[VolumeMount, ...] = ()
    env: tuple[tuple[str, str], ...] = ()  # a field of the pod stands as $(metadata.name)


@frozen
class PodSpec:
    containers: tuple[Container, ...]
    init_containers: tuple[Container, ...]
    volumes: dict[str, Source | ClaimSource]  # only those that a container mounts
    restart_policy: str
    grace_period: int
    node_name: str
    node_selector: dict[str, str]

    @property
    def all_containers(self) -> tuple[Container, ...]:
        return self.init_containers + self.containers

    @property
    def claims(self) -> list[str]:
        return [source.claim for source in self.volumes.values() if isinstance(source, ClaimSource)]

    @property
    def projections(self) -> list[Projection]:
        sources = [source for source in self.volumes.values() if isinstance(source, FilesSource)]
        return [projection for source in sources for projection in source.projections]


@frozen
class DriverSpec:
    name: str
    kind: str = "disk"  # or network, or fuse
    attach: bool = True
    stage: bool = True
    recover: str = "none"  # or rebind
    lock: bool = False


@frozen
class NodeSpec:
    name: str
    labels: dict[str, str] | None = None  # None matches every selector
    root_filesystem: str = "ext4"
    missing_mount_helpers: tuple[str, ...] = ()
    paths: tuple[HostPathSource, ...] = ()  # what exists at boot
