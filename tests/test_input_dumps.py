"""A dump is a cluster as it stands, and what volsim assumes causes no finding."""

import json

import pytest

from tests.dumps import claimed, dump
from tests.helpers import claim, header, pod, pods_at, signatures, volsim, workload
from tests.test_input_files import owned, read, simulate, with_metadata
from volsim._scenario.scenario import Overrides, from_data

SCRATCH = "emptyDir: {}"
REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
APART = f"affinity: {{podAntiAffinity: {{{REQUIRED}: [{{labelSelector: {{matchLabels: {{app: web}}}}, topologyKey: kubernetes.io/hostname}}]}}}}"
CLUSTER = dump(21)
PODS = [each for each in CLUSTER["items"] if each["kind"] == "Pod"]


def with_steps(*steps, items=CLUSTER["items"]):
    return f"{header(*steps)}---\n{json.dumps(items)}"


def dumped(name, node, owner="web-5d4f", phase="Running", **fields):
    text = pod(name, spec=f"nodeName: {node}", **fields) + f"status: {{phase: {phase}}}\n"
    return owned(text, "ReplicaSet", owner)


def in_zone(zone):
    term = f"{{matchExpressions: [{{key: zone, operator: In, values: [{zone}]}}]}}"
    source = "csi: {driver: example.com, volumeHandle: v}"
    return claim(f"{source}, nodeAffinity: {{required: {{nodeSelectorTerms: [{term}]}}}}")


def test_every_pod_of_a_healthy_cluster_runs_on_its_node():
    result = simulate(with_steps("sleep: 1m"))
    pods = pods_at(result)
    assert result["verdict"] == "ok"
    assert sorted(pods.values()) == sorted(("Running", each["spec"]["nodeName"]) for each in PODS)
    assert {"logs-1", "team-0/web-5", "team-1/web-5", "team-0/db-2", "team-1/db-2"} <= set(pods)


@pytest.mark.parametrize(
    "absent", ["Node", "ReplicaSet", "PersistentVolume", "PersistentVolumeClaim"]
)
def test_so_it_does_with_a_kind_left_out(absent):
    items = [each for each in dump(12)["items"] if each["kind"] != absent]
    result = simulate(with_steps("sleep: 1m", items=items))
    assert (result["verdict"], len(pods_at(result))) == ("ok", 12)


def test_a_saved_dump_reads_back_the_same():
    given = read(json.dumps(CLUSTER))
    saved = from_data(given.documents, "test", Overrides())
    assert (saved.objects, saved.cluster) == (given.objects, given.cluster)
    assert "PWenv" not in str(given.documents)


@pytest.mark.parametrize("name", ["web-1", "web-5d4f-x7k2p", "default/web-1"])
def test_steps_take_either_name_and_reports_give_the_real_one(name):
    path = f"/var/lib/kubelet/pods/<{name}>/volume-subpaths/pvc-data/app/0/log"
    steps = header(
        f"wait: {{pod: {name}, status: Running}}",
        f"open: {{as: backup, node: n1, path: {path}}}",
        f"delete: pod/{name}",
        "sleep: 1m",
    )
    result = simulate(steps + workload() + dumped("web-5d4f-x7k2p", "n1", mount="subPath: x"))
    assert result["findings"][0]["cause"][0].startswith("pod web-5d4f-x7k2p ")
    assert pods_at(result) == {"web-1": ("Completed", "n1"), "web-2": ("Running", "n1")}
    assert {each["pod"] for each in result["statuses"]} == {"web-1", "web-2"}


def test_a_path_may_name_a_pod_with_its_namespace():
    twins = "".join(with_metadata(pod(volume=SCRATCH), f"namespace: {n}") for n in ("dev", "prod"))
    mount = "mount: {node: node-1, path: /var/lib/kubelet/pods/<prod/a>/x}"
    result = simulate(header("sleep: 5s", mount) + twins)
    assert result["checkpoints"]["end"]["nodes"]["node-1"]["mounts"] == [
        "/var/lib/kubelet/pods/<a#2>/x"
    ]
    assert set(pods_at(result)) == {"dev/a", "prod/a"}


def test_failed_and_terminating_pods_hold_no_disk_from_their_successor():
    going = with_metadata(dumped("web-5d4f-b", "n2"), "deletionTimestamp: '2024-01-01T00:00:00Z'")
    pods = dumped("web-5d4f-a", "n1", phase="Failed") + going + dumped("web-5d4f-c", "n3")
    result = simulate(header("sleep: 1m") + claim() + workload() + pods)
    assert pods_at(result) == {"web-5d4f-a": ("Error", "n1"), "web-1": ("Running", "n3")}
    assert (result["verdict"], simulate(claim() + workload() + pods)["verdict"]) == ("ok", "ok")


def test_a_rollout_that_was_dumped_half_way_goes_on():
    old, new = (
        with_metadata(dumped(f"web-{set}-x", "n1", f"web-{set}", volume=SCRATCH), f"creationTimestamp: '{year}'")
        for set, year in (("zz", 2023), ("aa", 2024))
    )  # fmt: skip
    result = simulate(header("sleep: 1m") + workload(volume=SCRATCH) + old + new)
    assert pods_at(result) == {"web-2": ("Running", "n1")}


def test_a_claim_that_runs_on_two_nodes_is_not_a_disk():
    pods = dumped("a", "n1") + dumped("b", "n2")
    assert simulate(claim() + pods)["verdict"] == "ok"


def test_a_released_volume_does_not_stand_in_the_way_of_its_successor():
    reserved = (
        "csi: {driver: example.com, volumeHandle: %s}, claimRef: {name: data, namespace: default}"
    )
    earlier = claim(reserved % "old").replace("pv-1", "pv-0").rpartition("---")[0]
    result = simulate(earlier + claim(reserved % "new") + pod())
    assert (result["verdict"], result["calls"][0]["volume"]) == ("ok", "pv-1")


def test_pods_that_need_different_zones_get_a_node_in_each():
    pods = "".join(pod(zone, SCRATCH, spec=f"nodeSelector: {{zone: {zone}}}") for zone in "ab")
    assert [each.labels["zone"] for each in read(pods).cluster.nodes] == ["a", "b"]
    assert simulate(pods + pod("c") + pod("d") + in_zone("b"))["verdict"] == "ok"


def test_no_node_is_in_both_a_pods_zone_and_its_volumes():
    result = simulate(pod(spec="nodeSelector: {zone: a}") + in_zone("b"))
    assert signatures(result) == ["pods-start/volume-affinity"]


def test_replicas_that_keep_apart_get_a_node_each_and_one_to_spare():
    roll = "patch: {object: deploy/web, merge: {spec: {template: {metadata: {labels: {v: b}}}}}}"
    result = simulate(
        header("sleep: 9s", roll, "sleep: 2m") + workload(spec="replicas: 3", template=APART)
    )
    assert (result["verdict"], len({node for _, node in pods_at(result).values()})) == ("ok", 3)


def test_a_finding_names_the_assumptions_that_it_rests_on():
    text = claim() + workload(spec="replicas: 2", template=APART)
    (finding,) = simulate(text)["findings"]
    assert [each[:20] for each in finding["assumes"]] == [
        "3 nodes, node-1, nod",
        "that example.com is ",
    ]
    assert "This rests on what was assumed: 3 nodes" in volsim("run", "-", stdin=text).output


def test_an_assumed_claim_takes_no_class_that_would_refuse_it():
    default = "annotations: {storageclass.kubernetes.io/is-default-class: 'true'}"
    ebs = f"---\n{{kind: StorageClass, metadata: {{name: g, {default}}}, provisioner: ebs.csi.aws.com}}"
    assert simulate(workload(spec="replicas: 2", template=APART) + ebs)["verdict"] == "ok"


@pytest.mark.parametrize(
    "outer",
    [{"hostPath": {"path": "/srv"}}, {"nfs": {"server": "s", "path": "/"}}, claimed("data")],
    ids=["hostPath", "nfs", "claim"],
)
@pytest.mark.parametrize("sub_path", ["", "key"], ids=["folder", "file"])
def test_a_read_only_volume_has_the_mount_points_inside_it(outer, sub_path):
    mounts = [
        {"name": "outer", "mountPath": "/a", "readOnly": True, "subPath": "s"},
        {"name": "inner", "mountPath": "/a/b/c", "subPath": sub_path},
    ]
    volumes = [{"name": "outer", **outer}, {"name": "inner", "configMap": {"name": "c"}}]
    spec = {"containers": [{"name": "app", "volumeMounts": mounts}], "volumes": volumes}
    assert (
        simulate(json.dumps({"kind": "Pod", "metadata": {"name": "a"}, "spec": spec}))["verdict"]
        == "ok"
    )


@pytest.mark.parametrize("owner", ["", workload(spec="replicas: 2")], ids=["alone", "owned"])
@pytest.mark.parametrize("order", [1, -1], ids=["listed first", "listed last"])
def test_a_disk_stays_with_the_pod_that_was_running(owner, order):
    pods = [dumped("web-5d4f-aaaaa", "n1", phase="Pending"), dumped("web-5d4f-zzzzz", "n2")]
    (finding,) = simulate(claim() + owner + "".join(pods[::order]))["findings"]
    assert finding["signature"] == "pods-start/wanted-elsewhere"
    assert "pod web-5d4f-aaaaa cannot start" in str(finding)


def test_a_new_pod_does_not_take_the_disk_of_a_dumped_one():
    new = pod("new", spec="nodeName: n1")
    (finding,) = simulate(claim() + new + dumped("web-5d4f-zzzzz", "n2"))["findings"]
    assert "pod new cannot start" in str(finding)


def test_an_assumption_tells_namesakes_apart():
    going = "namespace: prod, deletionTimestamp: '2024-01-01T00:00:00Z'"
    text = with_metadata(pod("db-0", SCRATCH), going) + pod("db-0", SCRATCH)
    assert (
        "that the deletion of pod/prod/db-0 has not yet begun at time 0" in read(text).notes.assumed
    )


@pytest.mark.parametrize(("phase", "is_named"), [("Pending", True), ("Running", False)])
def test_a_pending_pod_that_comes_to_run_is_named(phase, is_named):
    result = simulate(dumped("web-5d4f-x7k2p", "n1", phase=phase, volume="secret: {secretName: a}"))
    assert result["verdict"] == "ok"
    assert ("the dump shows pod/web-5d4f-x7k2p Pending" in str(result["assumed"])) == is_named


@pytest.mark.parametrize("error", ["attachError", "detachError"])
def test_a_failing_attachment_is_named_by_its_volume_and_its_message_is_dropped(error):
    attachment = f"""
---
kind: VolumeAttachment
metadata: {{name: csi-0a1b}}
spec: {{source: {{persistentVolumeName: pv-1}}}}
status: {{{error}: {{message: PWerror}}}}
"""
    result = simulate(claim() + pod() + attachment)
    assert result["verdict"] == "undecided"
    assert result["unmodelled"] == [f"the {error} of pv-1 (`volsim diagnose` reads it)"]
    assert "PWerror" not in str(result)
    assert "csi-0a1b" not in str(result["assumed"])


def with_terminating(name):
    going = f"{{name: {name}, deletionTimestamp: '2024-01-01T00:00:00Z'}}"
    source = (
        "csi: {driver: example.com, volumeHandle: v}, claimRef: {namespace: default, name: data}"
    )
    return claim(source).replace(f"{{name: {name}}}", going)


@pytest.mark.parametrize(
    ("name", "phases", "signature"),
    [
        ("data", ["Running"], None),
        ("pv-1", ["Running"], None),
        ("data", ["Succeeded"], "deletions-finish/claim-in-use"),
        ("data", ["Running", "Pending"], "input-is-modelled/not-modelled"),
        ("pv-1", ["Pending"], "input-is-modelled/not-modelled"),
    ],
)
def test_a_deletion_that_a_dump_shows_is_ok_only_while_a_pod_runs(name, phases, signature):
    pods = [
        pod(f"p{n}", spec="nodeName: n1") + f"status: {{phase: {each}}}"
        for n, each in enumerate(phases)
    ]
    result = simulate(with_terminating(name) + "".join(pods))
    assert signatures(result) == ([signature] if signature else [])


def test_a_pod_with_no_node_cannot_use_a_claim_that_is_being_deleted():
    result = simulate(with_terminating("data") + pod() + "status: {phase: Pending}")
    assert signatures(result) == ["pods-start/missing-persistentvolumeclaim"]


def test_a_running_pod_that_could_not_start_again_says_what_is_assumed():
    volume = "configMap: {name: a, items: [{key: old, path: old}]}"
    given = "---\nkind: ConfigMap\nmetadata: {name: a}\ndata: {new: x}\n"
    (finding,) = simulate(given + dumped("web", "n1", volume=volume))["findings"]
    assert finding["assumes"] == ["that pod/web, which the dump shows Running, has to start anew"]


def test_a_container_that_cannot_be_made_is_named_and_its_message_is_dropped():
    waiting = "{state: {waiting: {reason: CreateContainerConfigError, message: PWerror}}}"
    given = read(
        pod(volume=SCRATCH) + f"status: {{phase: Running, containerStatuses: [{waiting}]}}"
    )
    assert "a container of pod/a failing to start" in str(given.notes.assumed)
    assert "PWerror" not in str(given.documents)
    assert from_data(given.documents, "test", Overrides()).notes.assumed == given.notes.assumed


@pytest.mark.parametrize(("part", "verdict"), [("network", "undecided"), ("kubelet", "ok")])
def test_a_static_pod_without_the_api_server_is_not_modelled(part, verdict):
    static = owned(pod(volume=SCRATCH, spec="nodeName: node-1"), "Node", "node-1")
    steps = "sleep: 10s", f"stop: {part}/node-1", "sleep: 10s", f"start: {part}/node-1"
    assert simulate(header(*steps) + static)["verdict"] == verdict
