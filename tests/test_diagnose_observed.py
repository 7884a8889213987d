"""Causes that a bundle shows."""

import json

import pytest

from tests.helpers import volsim
from volsim._tools.collect import bundle
from volsim._tools.collect.bundle import FileEntry, ProcessEntry

DRIVER = "disk.acme.io"
KINDS = ["Pod", "Node", "CSINode", "CSIDriver", "StorageClass", "PersistentVolume"]
UIDS = {
    "web": "aaaaaaaa-0000-0000-0000-000000000000",
    "old": "bbbbbbbb-0000-0000-0000-000000000000",
}
UNREGISTERED = f'MountVolume.MountDevice failed for volume "pv" : driver name {DRIVER} not found in the list of registered CSI drivers'
TAKEN = 'Multi-Attach error for volume "pv" Volume is already used by pod(s) old'
UNBOUND = "0/2 nodes are available: pod has unbound immediate PersistentVolumeClaims."


def made(kind, name, spec=None, status=None, **metadata):
    metadata = {"name": name, "uid": UIDS.get(name, name), **metadata}
    return {
        "apiVersion": "v1",
        "kind": kind,
        "metadata": metadata,
        "spec": spec or {},
        "status": status or {},
    }


def ready(status):
    return {"conditions": [{"type": "Ready", "status": status}]}


def pod(name="web", node="n1", claims=("data",), **metadata):
    volumes = [
        {"name": f"v{n}", "persistentVolumeClaim": {"claimName": c}} for n, c in enumerate(claims)
    ]
    spec = {"nodeName": node, "containers": [{"name": "app", "image": "app"}], "volumes": volumes}
    return made("Pod", name, spec, **metadata)


def storage(claim="data", name="pv", zone="a", **metadata):
    term = {"matchExpressions": [{"key": "zone", "operator": "In", "values": [zone]}]}
    source = {
        "csi": {"driver": DRIVER, "volumeHandle": name},
        "nodeAffinity": {"required": {"nodeSelectorTerms": [term]}},
    }
    return [
        made("PersistentVolumeClaim", claim, {"volumeName": name}, {"phase": "Bound"}, **metadata),
        made("PersistentVolume", name, source),
    ]


def node(name="n1", status="True", taints=(), **labels):
    return made("Node", name, {"taints": list(taints)}, ready(status), labels=labels)


def plugin(root="/var/lib/kubelet", on=None, status="True"):
    paths = f"{root}/plugins_registry/", f"{root}/plugins/{DRIVER}"
    spec = {"volumes": [{"name": "a", "hostPath": {"path": each}} for each in paths]}
    if on:
        return made("Pod", "plugin-x", spec | {"nodeName": on}, ready(status))
    return made("DaemonSet", "plugin", {"template": {"spec": spec}})


def causes(folder, items, message="", snapshot=None):
    event = {
        "kind": "Event",
        "type": "Warning",
        "reason": "Failed",
        "message": message,
        "involvedObject": {"kind": "Pod", "name": "web"},
    }
    cluster = bundle.ClusterSnapshot(
        "web", "default", [*items, *([event] if message else [])], KINDS, []
    )
    (folder / "cluster.json").write_text(bundle.snapshot_text(cluster))
    if snapshot:
        (folder / "node.json").write_text(bundle.snapshot_text(snapshot))
    return json.loads(volsim("diagnose", folder, "--json", "--runs", 1).stdout)["causes"]


SMALL = [
    made("PersistentVolumeClaim", "data", {"resources": {"requests": {"storage": "2Gi"}}}),
    made("PersistentVolume", "small", {"capacity": {"storage": "1Gi"}}),
]
RAW = [
    made("PersistentVolumeClaim", "data", {"storageClassName": "local"}),
    made("PersistentVolume", "raw", {"storageClassName": "local", "volumeMode": "Block"}),
]
GONE = {"deletionTimestamp": "2026-01-01T00:00:00Z"}


@pytest.mark.parametrize(
    ("items", "message", "kind", "root"),
    [
        ([pod(), *storage(), plugin(), node(taints=[{"key": "gpu", "effect": "NoSchedule"}])], UNREGISTERED, "plugin-not-scheduled", "has the taint gpu"),
        ([pod(), *storage(), plugin(on="n1", status="False"), node()], UNREGISTERED, "driver-down", "pod default/plugin-x, is not ready"),
        ([pod(), *storage(), plugin(on="n1"), node(**{"microk8s.io/cluster": "true"})], UNREGISTERED, "other-kubelet-root", "/var/snap/microk8s"),
        ([pod(), *storage(), node(), made("CSIDriver", "disk.acme.com")], UNREGISTERED, "driver-not-installed", "though disk.acme.com is"),
        ([pod(), pod("old", "n2", **GONE), *storage(), node(), node("n2", "Unknown")], TAKEN, "node-down", "node n2 is not ready"),
        ([pod(), pod("old", "n2"), *storage(), node(), node("n2")], TAKEN, "wanted-elsewhere", "two pods on different nodes"),
        ([pod(node="", claims=["data", "more"]), *storage(), *storage("more", "pv2", "b")], "1 node(s) had volume node affinity conflict", "volume-affinity", "pv is in a, and pv2 in b"),
        ([pod(node=""), *storage(), node(zone="b")], "1 node(s) had volume node affinity conflict", "volume-affinity", "no node is in that zone"),
        ([pod(node=""), *SMALL], UNBOUND, "unbindable-claim", "its capacity is 1Gi, and the claim asks for 2Gi"),
        ([pod(node=""), made("PersistentVolumeClaim", "data", {"storageClassName": "fast"})], UNBOUND, "missing-storageclass", '"fast" does not exist'),
        ([pod(node=""), made("PersistentVolumeClaim", "web-data")], UNBOUND, "missing-persistentvolumeclaim", 'has "web-data", which no volume uses'),
        ([pod(node=""), made("PersistentVolumeClaim", "data", namespace="test")], 'persistentvolumeclaim "data" not found', "missing-persistentvolumeclaim", "in the namespace test"),
        ([pod(node=""), *RAW], "waiting for first consumer to be created before binding", "unbindable-claim", "its volumeMode is Block"),
        ([pod(), *storage(**GONE), node()], "", "claim-deleted", "waits for pod web"),
        ([pod(**GONE), *storage(), node(status="Unknown")], "", "node-down", "node n1 is not ready"),
        ([pod(finalizers=["acme.io/hold"], **GONE), *storage(), node()], "", "pod-finalizer", "acme.io/hold"),
        ([pod(claims=["data", "data"]), *storage()], "Unable to attach or mount volumes: unmounted volumes=[v0]: timed out waiting for the condition", "claim-named-twice", "the same claim"),
    ],
)  # fmt: skip
def test_a_dump_shows_the_cause(tmp_path, items, message, kind, root):
    first = causes(tmp_path, items, message)[0]
    assert (first["basis"], first["kind"]) == ("observed", kind)
    assert root in first["cause"][-1]


def test_a_block_claim_under_volume_mounts_explains_a_bare_timeout(tmp_path):
    user, claim = pod(), made("PersistentVolumeClaim", "data", {"volumeMode": "Block"})
    user["spec"]["containers"][0]["volumeMounts"] = [{"name": "v0", "mountPath": "/data"}]
    late = "Unable to mount volumes: unmounted volumes=[v0]: timed out waiting for the condition"
    assert causes(tmp_path, [user, claim], late)[0]["kind"] == "volume-mode-mismatch"


def test_a_claim_that_another_pod_uses_is_not_taken_for_a_misnamed_one(tmp_path):
    other = [pod("db", "", ["data-2"]), made("PersistentVolumeClaim", "data-2")]
    assert "observed" not in [e["basis"] for e in causes(tmp_path, [pod(node=""), *other], UNBOUND)]


def test_a_healthy_plugin_and_a_healthy_node_are_not_blamed(tmp_path):
    items = [pod(), *storage(), plugin(), plugin(on="n1"), node()]
    assert [each["basis"] for each in causes(tmp_path, items, UNREGISTERED)] == ["documented"]
    assert causes(tmp_path, [pod(**GONE), *storage(), node()]) == []


OWN, OTHER = (f"/var/lib/kubelet/pods/{uid}/volume-subpaths/pv/app/0" for uid in UIDS.values())
HOST = f"""1 0 8:1 / / rw shared:1 - ext4 /dev/sda1
2 1 0:50 /m {OWN} rw shared:7 - fuse vol
3 1 0:50 /m/b {OTHER} rw shared:7 - fuse vol
"""


def on_node(folder, mountinfo, *processes):
    snapshot = bundle.NodeSnapshot(
        "n1", "/var/lib/kubelet", "host", {"host": mountinfo}, list(processes), [], [], [], [], []
    )
    items = [pod(**GONE), pod("old"), *storage(), node()]
    return causes(folder, items, f"unmount failed: umount: {OWN}: target is busy.", snapshot)[0]


def test_of_the_processes_on_a_filesystem_only_that_on_the_mount_is_named(tmp_path):
    bystander = ProcessEntry(10, "reader", "", [FileEntry(f"{OTHER}/f", 3, False)])
    holder = ProcessEntry(11, "backup", "", [FileEntry(f"{OWN}/f", 2, False)])
    found = on_node(tmp_path, HOST, bystander, holder)
    assert found["cause"][-1] == f'process "backup" (PID 11) has {OWN}/f open through it'


def test_a_mount_that_propagated_from_a_neighbour_is_traced_to_it(tmp_path):
    covers = f"4 3 0:60 / {OTHER} rw shared:8 - tmpfs tmpfs\n5 2 0:60 / {OWN}/b rw shared:8 - tmpfs tmpfs"
    found = on_node(tmp_path, HOST + covers)
    assert (
        found["cause"][-1] == f"propagation ties that to the mount at {OTHER}, of pod default/old"
    )


def test_a_damaged_bundle_is_refused(tmp_path):
    (tmp_path / "node.json").write_text('{"bundle": 1, "hostname": 7}')
    outcome = volsim("diagnose", tmp_path)
    assert (outcome.exit_code, "node.json: hostname: expected str" in outcome.stderr) == (2, True)


def of_dump(*items):
    dump = json.dumps({"apiVersion": "v1", "kind": "List", "items": items})
    return json.loads(volsim("diagnose", "-", "--json", "--runs", 1, stdin=dump).stdout)


def failing(field):
    message = "rpc error: code = Internal desc = InvalidVolume.ZoneMismatch"
    spec = {"nodeName": "n2", "source": {"persistentVolumeName": "pv"}}
    attachment = made("VolumeAttachment", "csi-1", spec, {field: {"message": message}})
    return attachment | {"apiVersion": "storage.k8s.io/v1"}


def running(name):
    return pod(name, claims=()) | {"status": {"phase": "Running", **ready("True")}}


@pytest.mark.parametrize("field", ["attachError", "detachError"])
@pytest.mark.parametrize(
    "items", [[], [running("a")], [running("a"), running("b")], [running("a"), pod(), *storage()]]
)
def test_an_attachments_error_needs_no_event_and_names_its_own_node(items, field):
    found = of_dump(*items, failing(field))
    assert "another zone than n2" in found["causes"][0]["cause"][-1]


def test_an_attachment_of_another_volume_is_no_cause_for_a_stuck_pod():
    found = of_dump(pod() | {"status": {"phase": "Pending"}}, failing("detachError"))
    assert found["causes"] == []
    assert any("ZoneMismatch" in each for each in found["notes"])


WAITING = {
    "phase": "Pending",
    "containerStatuses": [{"name": "app", "state": {"waiting": {"reason": "ContainerCreating"}}}],
}
TLS = {"secret": {"secretName": "tls"}}
ROOT_CA = {"projected": {"sources": [{"configMap": {"name": "kube-root-ca.crt"}}]}}


def mounting(*sources, name="web", status=WAITING):
    user = pod(name) | {"status": status}
    user["spec"]["volumes"] = [{"name": f"v{n}", **each} for n, each in enumerate(sources)]
    user["spec"]["containers"][0]["volumeMounts"] = [
        {"name": f"v{n}", "mountPath": f"/v{n}"} for n in range(len(sources))
    ]
    return user


def listed(kind, name, **metadata):
    return {"apiVersion": "v1", "kind": kind, "metadata": {"name": name, "uid": name, **metadata}}


def classless(**metadata):
    spec, pending = {"storageClassName": "fast"}, {"phase": "Pending"}
    other = listed("StorageClass", "standard") | {"provisioner": DRIVER}
    claim = made("PersistentVolumeClaim", "data", spec, pending, **metadata)
    return [pod(node="") | {"status": pending}, claim, other]


@pytest.mark.parametrize(
    ("items", "kind"),
    [
        ([mounting(TLS), listed("Secret", "db")], "missing-secret"),
        ([mounting({"projected": {"sources": [{"secret": {"name": "tls"}}]}}), listed("Secret", "db")], "missing-secret"),
        ([mounting({"configMap": {"name": "conf"}}, ROOT_CA), listed("ConfigMap", "kube-root-ca.crt")], "missing-configmap"),
        (classless(), "missing-storageclass"),
    ],
)  # fmt: skip
def test_a_dump_without_events_shows_an_absent_object(items, kind):
    (cause,) = of_dump(*items)["causes"]
    assert (cause["basis"], cause["kind"], cause["confidence"]) == ("observed", kind, "likely")


@pytest.mark.parametrize(
    "items",
    [
        [mounting(TLS)],
        [mounting(TLS), listed("Secret", "tls")],
        [mounting(TLS), listed("Secret", "db", namespace="other")],
        [mounting(TLS), listed("Secret", "db", uid="")],
        [mounting({"secret": {"secretName": "tls", "optional": True}}), listed("Secret", "db")],
        [mounting(TLS, status=WAITING | {"podIP": "10.0.0.1"}), listed("Secret", "db")],
        [mounting(TLS, status=WAITING | ready("False")), mounting(TLS, name="a", status={"phase": "Running"}), listed("Secret", "db")],
        [mounting({"configMap": {"name": "conf"}}, ROOT_CA), listed("ConfigMap", "other")],
        classless()[:2],
        classless(annotations={"volume.kubernetes.io/storage-provisioner": DRIVER}),
        [*classless(), made("PersistentVolume", "pv", {"storageClassName": "fast"})],
    ],
)  # fmt: skip
def test_an_object_is_not_missed_if_the_dump_may_omit_it_or_the_pod_does_not_wait_for_it(items):
    assert of_dump(*items)["causes"] == []
