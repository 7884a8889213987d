"""What may be wrong with a node, a volume or a driver. Each follows from the pod's volumes alone.

They are listed in the order in which two of them happen.
"""

from collections.abc import Iterator

from volsim._json import Json
from volsim._tools.diagnose.simulated.assumptions import SETTLE, Assumption, Steps
from volsim._tools.diagnose.simulated.cast import Cast, Volume
from volsim._tools.diagnose.simulated.storage_troubles import expansions, storage_troubles
from volsim_models.api.specs import (
    AttachableSource,
    FilesSource,
    GlusterfsSource,
    HostPathSource,
    LocalSource,
    NfsSource,
    RemoteSource,
)
from volsim_models.csi.requests import MOUNTING_METHODS

_AWHILE = {"sleep": "2m"}


def troubles(cast: Cast, topics: set[str]) -> list[Assumption]:
    """Returns those of the topics, and the traits of drivers, which have none."""
    growing = [each for each in cast.volumes if each.driver and "resize" in topics]
    found = [
        Assumption("the cluster has a second node", 0.2, "attach", spare_node=True, pairs=False),
        Assumption(
            f"the root of {cast.node} is overlayfs",
            1.2,
            "overlay",
            node={"rootFilesystem": "overlay"},
        ),
        *(each for volume in cast.volumes for each in _traits(cast, volume)),
        *(each for volume in cast.volumes for each in _objects(cast, volume)),
        *(each for volume in cast.volumes for each in _storage(cast, volume)),
        *(each for volume in cast.volumes for each in storage_troubles(cast, volume)),
        *(each for volume in growing for each in expansions(cast, volume, _entry(volume))),
        *_driver_errors(cast),
        *(each for volume in cast.volumes for each in _holders(cast, volume)),
        *(each._replace(outage=True, topic="outage") for each in _outages(cast)),
    ]
    fitting = (each for each in found if "all" in topics or each.topic in ("", *topics))
    return list({each.text: each for each in fitting}.values())


def _traits(cast: Cast, volume: Volume) -> Iterator[Assumption]:
    source, node, name = volume.source, cast.node, volume.name
    if isinstance(source, HostPathSource | LocalSource):
        yield Assumption(
            f"{node} lacks {source.path}", 0.8, "host-path", node={"missingPaths": [source.path]}
        )
    if isinstance(source, LocalSource):
        removal = ({"remove": {"node": node, "path": source.path}},)
        yield Assumption(f"{source.path} is removed under the pod", 1.2, "host-path", then=removal)
    if isinstance(source, NfsSource | GlusterfsSource):
        helper = "nfs" if isinstance(source, NfsSource) else "glusterfs"
        yield Assumption(
            f"{node} lacks mount.{helper}", 0.8, "helper", node={"missingMountHelpers": [helper]}
        )
    if isinstance(source, NfsSource) and volume.mount.sub_path:
        nested = {"volumes": [{"name": name, "automounts": [volume.mount.sub_path]}]}
        yield Assumption(
            f"{volume.mount.sub_path} is a nested filesystem", 1.8, "busy", spec=nested
        )
    if cast.pod.spec.fs_group is not None and volume.claim:
        large = {"volumes": [{"name": name, "files": 1_000_000}], "deadline": "2m"}
        yield Assumption(f"{name} has a million files", 0.8, "files", spec=large)
    if (driver := volume.driver) and not driver.profile:
        entry = _entry(volume)
        yield Assumption(f"{driver.name} locks each volume", 0.2, driver=entry | {"lock": True})
        trusting = entry | {"checksStaging": False}
        yield Assumption(f"{driver.name} trusts its staging path", 0.2, driver=trusting)


def _entry(volume: Volume) -> Json:
    """Returns the volume's driver as an entry of a Scenario's `drivers`."""
    assert volume.driver
    return {key: getattr(volume.driver, key) for key in ("name", "kind", "attach", "stage")}


def _objects(cast: Cast, volume: Volume) -> Iterator[Assumption]:
    given = {(each["kind"].lower(), each["metadata"].get("name")) for each in cast.documents}
    needed = [("persistentvolumeclaim", volume.claim)] if volume.claim else []
    if isinstance(volume.source, FilesSource):
        for each in (each for each in volume.source.projections if each.kind):
            needed.append((each.kind, each.name))
            if (each.kind, each.name) in given:
                keys = [volume.mount.sub_path or "key", *(key for key, _ in each.items)]
                merge = {"stringData" if each.kind == "secret" else "data": {keys[-1]: "changed"}}
                patch = {"patch": {"object": f"{each.kind}/{each.name}", "merge": merge}}
                yield Assumption(
                    f"{each.kind}/{each.name} changes", 0.4, "object", then=(patch, _AWHILE)
                )
    for kind, name in needed:
        if (kind, name) not in given:
            missing = {"missing": [f"{kind}/{name}"]}
            yield Assumption(f"{kind}/{name} does not exist", 0.5, "object", spec=missing)
        deletion = {"delete": f"{kind}/{name}"}, SETTLE
        yield Assumption(f"{kind}/{name} is deleted under the pod", 0.9, "object", then=deletion)


def _storage(cast: Cast, volume: Volume) -> Iterator[Assumption]:
    name, node, driver = volume.name, cast.node, volume.driver
    if isinstance(volume.source, RemoteSource):
        hang = ({"stop": f"storage/{name}"},)
        yield Assumption(f"the server of {name} does not answer", 1, "hang", first=hang)
        yield Assumption(f"the server of {name} stops answering", 1, "hang", then=hang)
    if isinstance(volume.source, AttachableSource):
        detach = {"detach": {"volume": name, "node": node}}
        yield Assumption(f"{name} is detached by hand", 1.6, "attach", then=(detach, SETTLE))
        off = ({"stop": f"node/{node}"}, detach, {"start": f"node/{node}"}, SETTLE)
        yield Assumption(f"{name} is detached while {node} is off", 1.4, "attach", then=off)
        remade = ({"stop": f"node/{node}"}, {"delete": f"node/{node}"}, detach, {"sleep": "55s"})
        text = f"{node} is deleted and made again"
        yield Assumption(text, 1.5, "attach", then=(*remade, {"start": f"node/{node}"}, SETTLE))
    if driver and (driver.kind == "fuse" or (driver.kind == "network" and not driver.profile)):
        daemon, unknown = f"fuse/{node}/{name}", driver.kind != "fuse"
        fuse = _entry(volume) | {"kind": "fuse"} if unknown else None
        text = f"{name} is FUSE, and its daemon" if unknown else "the FUSE daemon"
        cost = 0.4 * unknown
        yield Assumption(
            f"{text} dies", 1 + cost, "dead-fuse", then=({"stop": daemon}, SETTLE), driver=fuse
        )
        rebinding, restart = fuse and fuse | {"recover": "rebind"}, ({"restart": daemon}, SETTLE)
        yield Assumption(
            f"{text} restarts", 0.8 + cost, "dead-fuse", then=restart, driver=rebinding
        )
    if volume.path and (folder := volume.mount.sub_path):
        removal = ({"remove": {"node": node, "path": f"{volume.path}/{folder}"}},)
        yield Assumption(f"{folder} is removed from {name}", 1.3, "stale", then=removal)


def _driver_errors(cast: Cast) -> Iterator[Assumption]:
    """A driver's failure is no cause in itself, but what the kubelet makes of one can be."""
    for driver in (each.driver for each in cast.volumes if each.driver):
        for method in (each.value for each in MOUNTING_METHODS if each.is_served_by(driver)):
            late = {"call": method, "code": "DeadlineExceeded", "effect": True, "times": 8}
            text = f"{method} works, but times out for a while"
            yield Assumption(text, 1.1, "timeout", first=({"inject": late},))
        if driver.attach:
            failing = {"call": "ControllerUnpublishVolume", "code": "Internal"}
            yield Assumption("each detach fails", 1.1, "detach", first=({"inject": failing},))
        idle = {"call": "NodeUnpublishVolume", "effect": False, "times": 1}
        text = "NodeUnpublishVolume answers OK and does not unmount"
        yield Assumption(text, 1.3, "unpublish", first=({"inject": idle},))


def _holders(cast: Cast, volume: Volume) -> Iterator[Assumption]:
    node = cast.node
    for point in volume.points:
        hold = {"open": {"as": "agent", "node": node, "path": point}}
        yield Assumption(f"a process on the host holds {point} open", 1, "busy", then=(hold,))
    if volume.path.startswith("/var/lib/kubelet/"):
        inside = ({"mount": {"node": node, "path": f"{volume.path}/inner"}},)
        yield Assumption(f"something is mounted inside {volume.name}", 1.5, "busy", then=inside)
    if volume.points:
        copy = ({"unshare": {"as": "daemon", "node": node}},)
        yield Assumption(
            "a process on the host has a copy of the mount table", 1.3, "busy", then=copy
        )
        unmount = ({"umount": {"node": node, "path": volume.points[0]}},)
        yield Assumption(f"{volume.points[0]} is unmounted by hand", 2, "unmounted", then=unmount)
    if volume.claim and volume.mount.path:
        name = cast.neighbour or "neighbour"
        extra = () if cast.neighbour else (_copy(cast, volume),)
        running = {"wait": {"pod": name, "status": "Running"}}
        writing = {"open": {"as": "writer", "pod": name, "path": volume.mount.path}}
        text = f"another pod on {node} uses {volume.name}, and has a file open"
        yield Assumption(
            text, 0.7 if extra else 0.3, "busy", then=(running, writing), manifests=extra
        )


def _copy(cast: Cast, volume: Volume) -> Json:
    """A pod that mounts the claim as the suspect does."""
    given = volume.mount
    mount = {"name": "data", "mountPath": given.path, "subPath": given.sub_path}
    mount = {k: v for k, v in (mount | {"mountPropagation": given.propagation}).items() if v}
    spec = {
        "nodeName": cast.node,
        "containers": [{"name": "app", "image": "busybox", "volumeMounts": [mount]}],
        "volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": volume.claim}}],
    }
    metadata = {"name": "neighbour", "namespace": cast.pod.namespace}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}


def _outages(cast: Cast) -> Iterator[Assumption]:
    node = cast.node
    kubelet, power = f"kubelet/{node}", f"node/{node}"

    def during(text: str, cost: float, part: str, *back: Json) -> Assumption:
        last: Steps = (*back, {"start": part}) if back else ()
        return Assumption(text, cost, then=({"stop": part},), last=last, spare_node=part == power)

    yield Assumption(f"the kubelet on {node} restarts", 0.6, then=({"restart": kubelet}, SETTLE))
    yield Assumption(
        f"the kubelet on {node} restarts right afterwards", 0.9, last=({"restart": kubelet},)
    )
    yield Assumption(f"{node} reboots", 0.8, then=({"restart": power}, SETTLE))
    yield during(f"the kubelet on {node} is down for a while", 0.9, kubelet, SETTLE)
    yield during(f"{node} is off for ten minutes", 1, power, {"sleep": "10m"})
    yield during(f"{node} is off for good", 0.9, power)
    yield during(f"the kubelet on {node} is down", 1.1, kubelet)
    yield during(f"{node} is cut off from the API server", 1.2, f"network/{node}")
    if drivers := [each.driver for each in cast.volumes if each.driver]:
        plugin = ({"stop": f"driver/{node}"},)
        yield Assumption(f"the node plugin on {node} goes down", 0.9, then=plugin)
        text = f"the node plugin on {node} never registers"
        yield Assumption(text, 0.9, first=(*plugin, {"restart": kubelet}))
    if any(each.attach for each in drivers):
        yield Assumption("the attacher is down", 1.2, first=({"stop": "attacher"},))
