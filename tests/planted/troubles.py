"""The troubles, and for each the kinds of cause that cite it. With none, it must do no harm."""

from typing import NamedTuple

from tests.planted.workloads import IN_POD
from volsim_models.api.placement import OUT_OF_SERVICE
from volsim_models.csi.requests import MOUNTING_METHODS, Method
from volsim_models.world.components import Part
from volsim_models.world.disks import DiskState

DRIVER_KINDS = {
    *("driver-error", "driver-timeout", "driver-lock", "false-mount", "false-unmount"),
    *("false-attach", "false-detach", "late-mount", "late-unmount", "late-attach", "late-detach"),
    *("false-create", "false-delete", "late-create", "false-expand"),
}
KINDS_BY_PART = {
    "kubelet": {"kubelet-down", "kubelet-restarted", "caller-stopped"},
    "node": {"node-off", "node-rebooted", "lost-with-power", "caller-stopped"},
    "driver": {"driver-down"},
    "registrar": {"registrar-down"},
    "network": {"node-partitioned"},
    "controller-manager": {"controller-down", "controller-restarted"},
    "attacher": {"attacher-down", "driver-down"},
    "resizer": {"resizer-down"},
    "provisioner": {"provisioner-down", "creation-forgotten"},
    "device": {"device-absent", "device-lost"},
    "fuse": {"dead-fuse"},
    "storage": {"hung-storage"},
    "server": {"server-down", "server-restarted"},
    "export": {"not-exported"},
    "dns": {"server-not-resolved"},
    "credentials": {"credentials-refused", "identity-refused"},
}
HOLDER_KINDS = {"open-file", "open-file-in-copy", "held-after-lazy-unmount"}
DISK_KINDS = {
    *("disk-full", "disk-unreadable", "filesystem-damaged", "filesystem-read-only"),
    "filesystem-shut-down",
}
KINDS_BY_FAULT = {
    **dict.fromkeys(("csi-error", "csi-timeout", "csi-late"), DRIVER_KINDS),
    "api-error": {"api-error"},
    "restart-kubelet": KINDS_BY_PART["kubelet"],
    "restart-controller": KINDS_BY_PART["controller-manager"],
    "restart-resizer": KINDS_BY_PART["resizer"],
    "restart-provisioner": KINDS_BY_PART["provisioner"],
    "restart-driver": KINDS_BY_PART["driver"],
    "restart-registrar": KINDS_BY_PART["registrar"],
    "restart-fuse": KINDS_BY_PART["fuse"],
    "reboot-node": KINDS_BY_PART["node"],
    "crash-node": KINDS_BY_PART["node"],
    "partition-node": KINDS_BY_PART["network"],
    "hang-storage": KINDS_BY_PART["storage"],
    "restart-server": KINDS_BY_PART["server"],
    "refuse-access": KINDS_BY_PART["export"] | KINDS_BY_PART["dns"] | KINDS_BY_PART["credentials"],
    "lose-device": KINDS_BY_PART["device"],
    "hold-device": {"device-held"},
    "fail-disk": DISK_KINDS,
    "slow-storage": {"slow-storage"},
    "syscall-error": {"syscall-error"},
    "hold-open": HOLDER_KINDS,
    "kill-container": set(),
    "force-delete": {"pod-force-deleted"},
}


class Planted(NamedTuple):
    step: dict
    kinds: set


def troubles(workload, random):
    """By verb, one way in which each kind of step that does harm could do it here."""
    pick, pod = random.choice, workload.pod
    at = {"node": "node-1", "path": pick(workload.paths())}
    part = pick(list(Part))
    component = part.pattern.replace("NODE", "node-1").replace("PV", "pv-1")
    data = f"{workload.volume}/conf" if workload.volume in IN_POD else ""
    return {
        "stop": Planted({"stop": component}, KINDS_BY_PART[part]),
        "restart": Planted({"restart": component}, KINDS_BY_PART[part]),
        "inject": Planted({"inject": injection(workload, random)}, DRIVER_KINDS),
        "open": Planted({"open": {"as": "agent", **at, "cwd": pick([True, False])}}, HOLDER_KINDS),
        "unshare": Planted(
            {
                "unshare": {
                    "as": "agent",
                    "node": "node-1",
                    "propagation": pick(["private", "slave"]),
                }
            },
            {"mounted-in-other-namespace"},
        ),
        "mount": Planted(
            {"mount": {**at, "path": at["path"] + pick(["", "/inner"])}},
            {"mounted", "made-by-hand"},
        ),
        "umount": Planted({"umount": {**at, "lazy": pick([True, False])}}, {"manual-unmount"}),
        "mkdir": Planted({"mkdir": {**at, "path": at["path"] + "/../extra"}}, {"made-by-hand"}),
        "remove": Planted(
            {"remove": {**at, "path": removed(at["path"], pick)}}, {"manual-removal"}
        ),
        "detach": Planted({"detach": {"volume": "pv-1", "node": "node-1"}}, {"manual-detach"}),
        "slow": Planted({"slow": {"volume": "pv-1", "latency": "6s"}}, {"slow-storage"}),
        "disk": Planted(
            {"disk": {"volume": "pv-1", "state": pick(list(DiskState)).value}}, DISK_KINDS
        ),
        "hold": Planted(
            {"hold": {"as": "agent", "node": "node-1", "volume": "pv-1"}}, {"device-held"}
        ),
        "kill": Planted({"kill": {"pod": pod}}, set()),
        "drain": Planted({"drain": "node-1"}, {"node-cordoned", "pod-deleted"}),
        "taint": Planted(
            {"taint": {"node": "node-1", "key": pick(["example", OUT_OF_SERVICE])}},
            {"node-tainted", "forced-detach"},
        ),
        "delete": pick(
            [
                Planted({"delete": {"object": f"pod/{pod}", "force": True}}, {"pod-force-deleted"}),
                Planted({"delete": "node/node-1"}, {"object-deleted", "node-deleted"}),
                Planted(
                    {"delete": data or "pvc/data"},
                    {"object-deleted", "claim-deleted", "claim-in-use"},
                ),
                Planted({"delete": data or "pv/pv-1"}, {"object-deleted", "volume-bound"}),
                Planted(
                    {"delete": data or "volumeattachment/pv-1"}, {"object-deleted", "manual-detach"}
                ),
            ]
        ),
        "patch": patch(workload, data),
    }


def injection(workload, random):
    pick = random.choice
    about_claims = Method.CONTROLLER_EXPAND, Method.NODE_EXPAND, Method.DELETE_VOLUME
    return {
        "call": pick(about_claims if workload.resizes else MOUNTING_METHODS).value,
        **pick(
            [
                {"code": "Internal"},
                {"code": "Internal", "effect": True},
                {"code": "DeadlineExceeded", "effect": True},
                {"code": "OK", "effect": False},
                {"delay": "150s"},
            ]
        ),
        **pick([{}, {"times": 1}, {"times": 5}]),
    }


def removed(path, pick):
    return pick([path, f"{path}/sub", f"{path.rpartition('/')[0]}/vol_data.json"])


def patch(workload, data):
    if data:
        merge = {"data": {"sub": "Mg=="}}
        return Planted({"patch": {"object": data, "merge": merge}}, {"missing-key"})
    if workload.kind == "Pod":
        merge = {"spec": {"unschedulable": True}}
        return Planted({"patch": {"object": "node/node-1", "merge": merge}}, {"node-cordoned"})
    merge = {"spec": {"template": {"metadata": {"labels": {"revision": "2"}}}}}
    return Planted({"patch": {"object": workload.owner, "merge": merge}}, {"rolling-update"})
