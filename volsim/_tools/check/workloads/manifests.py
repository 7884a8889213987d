"""A generated workload as a Scenario and its manifests."""

from collections.abc import Iterator

from volsim._json import Json
from volsim._tools.check.workloads.parts import (
    CSI_DISKS,
    DRIVER_OBJECT_CHANGES,
    IN_POD,
    PLAIN_DISK,
    App,
    Mount,
    Workload,
)
from volsim._tools.check.workloads.script import container_name, steps_of
from volsim_models.csi.drivers.profiles import JUICEFS, profile_for

_DRIVERS: dict[str, Json] = {
    **{
        kind: {"name": PLAIN_DISK, "kind": "disk"}
        for kind in ("disk", "single-pod-disk", "xfs-disk", "raw-disk")
    },
    "locking-disk": {"name": "locking.example.com", "kind": "disk", "lock": True},
    "rbd-disk": {"name": "rbd.csi.ceph.com"},
    "pd-disk": {"name": "pd.csi.storage.gke.io"},
    "many-readers-disk": {"name": "pd.csi.storage.gke.io"},
    "attached-share": {"name": "attached.example.com", "kind": "network", "attach": True},
    "network": {"name": "net.example.com", "kind": "network"},
    "unstaged": {"name": "unstaged.example.com", "kind": "network", "stage": False},
    "fuse": {"name": "fuse.example.com", "kind": "fuse", "recover": "rebind"},
    "juicefs": {"name": JUICEFS},
    "inline-csi": {"name": "inline.example.com", "kind": "network", "stage": False},
}


def documents_of(workload: Workload) -> list[Json]:
    used = sorted({mount.volume for app in workload.apps for mount in app.mounts})
    folders = [_local_path(workload, each) for each in used if workload.volumes[each] == "local"]
    drivers = {each["name"]: each for index in used if (each := _driver(workload, index))}
    node: Json = {"directories": folders} if folders else {}
    node |= {"selinux": True} if workload.has_selinux else {}
    spec = {
        "nodes": [{"name": workload.node_name(index), **node} for index in range(workload.nodes)],
        "drivers": list(drivers.values()),
        "steps": steps_of(workload),
    }
    return [
        _manifest("Scenario", _name(workload, used), spec, "volsim/v1"),
        *_driver_objects(workload, drivers),
        *(each for index in used for each in _storage(workload, index)),
        *(_app(workload, index) for index in range(len(workload.apps))),
    ]


def _name(workload: Workload, used: list[int]) -> str:
    """Names it by what its steps do not tell, such as generated-raw-disk-selinux."""
    kinds = dict.fromkeys(workload.volumes[each] for each in used)
    return "-".join(["generated", *kinds, *(["selinux"] if workload.has_selinux else [])])


def _manifest(kind: str, name: str, spec: Json, version: str = "v1") -> Json:
    return {"apiVersion": version, "kind": kind, "metadata": {"name": name}, "spec": spec}


def _driver(workload: Workload, volume: int) -> Json | None:
    driver = _DRIVERS.get(workload.volumes[volume])
    if driver and "kind" in driver and workload.provisions(volume):
        driver = driver | {"expand": workload.expansion}
    if not driver or not workload.driver or volume:
        return driver
    return ({} if profile_for(workload.driver) else driver) | {"name": workload.driver}


def _driver_objects(workload: Workload, drivers: Json) -> Iterator[Json]:
    """Yields the CSIDrivers of the plain disks, where the workload needs one."""
    changes = any(scene.trouble in DRIVER_OBJECT_CHANGES for scene in workload.scenes)
    if PLAIN_DISK in drivers and (changes or workload.has_selinux):
        spec = {"seLinuxMount": True} if workload.has_selinux else {}
        yield _manifest("CSIDriver", PLAIN_DISK, spec, "storage.k8s.io/v1")


def _local_path(workload: Workload, volume: int) -> str:
    return f"/mnt/{workload.volume_name(volume)}"


def _storage(workload: Workload, volume: int) -> Iterator[Json]:
    kind, name, claim = (
        workload.volumes[volume],
        workload.volume_name(volume),
        workload.claim_name(volume),
    )
    if kind in ("config-map", "projected"):
        data = dict.fromkeys(("sub", "sub2"), "first")
        yield {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": claim}, "data": data}
    if kind in IN_POD:
        return
    modes: Json = {"accessModes": [_access_mode(kind)]}
    modes |= {"volumeMode": "Block"} if kind == "raw-disk" else {}
    size, driver = {"storage": "1Gi"}, _driver(workload, volume)
    if driver and workload.provisions(volume):
        yield {
            "apiVersion": "storage.k8s.io/v1",
            "kind": "StorageClass",
            "metadata": {"name": claim},
            "provisioner": driver["name"],
            "allowVolumeExpansion": True,
        }
        asked = {**modes, "resources": {"requests": size}, "storageClassName": claim}
        yield _manifest("PersistentVolumeClaim", claim, asked)
        return
    source: Json
    if driver:
        source = {"csi": {"driver": driver["name"], "volumeHandle": name.replace("pv", "vol")}}
        source["csi"] |= {"fsType": "xfs"} if kind == "xfs-disk" else {}
        source["csi"] |= {"readOnly": True} if kind == "many-readers-disk" else {}
    elif kind == "nfs":
        source = {"nfs": {"server": "nas", "path": f"/{name}"}}
    elif kind == "gce-pd":
        source = {"gcePersistentDisk": {"pdName": name}}
    else:
        source = {"local": {"path": _local_path(workload, volume)}}
    yield _manifest("PersistentVolume", name, {**modes, "capacity": size, **source})
    request = {**modes, "resources": {"requests": size}, "volumeName": name}
    yield _manifest("PersistentVolumeClaim", claim, request)


def _access_mode(kind: str) -> str:
    if kind == "single-pod-disk":
        return "ReadWriteOncePod"
    if kind == "many-readers-disk":
        return "ReadOnlyMany"
    return "ReadWriteOnce" if kind in (*CSI_DISKS, "gce-pd", "local") else "ReadWriteMany"


def _app(workload: Workload, index: int) -> Json:
    app, name = workload.apps[index], workload.app_name(index)
    spec = _pod_spec(workload, app)
    if workload.has_selinux:
        spec.setdefault("securityContext", {})["seLinuxOptions"] = {"level": f"s0:c{index},c9"}
    if app.owner == "Pod":
        spec |= {"restartPolicy": "Never"} if app.never_restarts else {}
        return _manifest("Pod", name, {"nodeName": workload.node_name(app.node), **spec})
    if app.owner == "Job":
        job = {"template": {"spec": {"restartPolicy": "Never", **spec}}}
        return _manifest("Job", name, job, "batch/v1")
    labels = {"app": name}
    template = {"metadata": {"labels": labels}, "spec": spec}
    owned = {"replicas": 1, "selector": {"matchLabels": labels}, "template": template}
    return _manifest(app.owner, name, owned, "apps/v1")


def _pod_spec(workload: Workload, app: App) -> Json:
    containers: list[Json] = []
    for number in sorted({mount.container for mount in app.mounts}):
        own = [mount for mount in app.mounts if mount.container == number]
        raw = [each for each in own if workload.volumes[each.volume] == "raw-disk"]
        own = [each for each in own if each not in raw]
        mounts = [_volume_mount(workload, each, place) for place, each in enumerate(own)]
        container = {"name": container_name(number), "image": "busybox", "volumeMounts": mounts}
        if names := sorted({_name_in_pod(workload, each) for each in raw}):
            container["volumeDevices"] = [{"name": n, "devicePath": f"/dev/{n}"} for n in names]
        containers.append(container | ({"command": ["sleep", "1d"]} if app.ignores_sigterm else {}))
    named = sorted({(mount.volume, _name_in_pod(workload, mount)) for mount in app.mounts})
    only_read = {mount.volume for mount in app.mounts if mount.has_read_only_source}
    volumes = [{"name": name, **_source(workload, v, v in only_read)} for v, name in named]
    spec: Json = {"containers": containers, "volumes": volumes}
    if app.has_init_container:
        spec["initContainers"] = [containers[0] | {"name": "init"}]
    if app.has_fs_group:
        spec["securityContext"] = {"fsGroup": 1000}
    return spec


def _name_in_pod(workload: Workload, mount: Mount) -> str:
    has_claim = workload.volumes[mount.volume] not in IN_POD
    suffix = "-again" if mount.is_named_again and has_claim else ""
    return workload.claim_name(mount.volume) + suffix


def _volume_mount(workload: Workload, mount: Mount, place: int) -> Json:
    path = f"/data{place + 1}" if place else "/data"
    written: Json = {"name": _name_in_pod(workload, mount), "mountPath": path}
    if mount.sub_path:
        written["subPath"] = mount.sub_path
    if mount.read_only:
        written["readOnly"] = True
    if workload.volumes[mount.volume] in ("fuse", "juicefs"):
        written["mountPropagation"] = "HostToContainer"
    return written


def _source(workload: Workload, volume: int, is_read_only: bool) -> Json:
    name, driver = workload.claim_name(volume), _driver(workload, volume)
    access = {"readOnly": True} if is_read_only else {}
    sources: dict[str, Json] = {
        "secret": {"secret": {"secretName": name}},
        "config-map": {"configMap": {"name": name}},
        "projected": {"projected": {"sources": [{"configMap": {"name": name}}]}},
        "empty-dir": {"emptyDir": {"medium": "Memory"}},
        "inline-csi": {"csi": {"driver": driver and driver["name"], **access}},
    }
    claim = {"persistentVolumeClaim": {"claimName": name, **access}}
    return sources.get(workload.volumes[volume], claim)
