"""Workloads, the scheduler's rules, binding and the node controllers."""

import pytest

from tests.helpers import (
    RUNNING,
    TWO_NODES,
    claim,
    first_seen,
    header,
    messages,
    pod,
    pods_at,
    signatures,
    simulate,
    workload,
)

SCRATCH = "emptyDir: {}"
ZONES = "nodes: [{name: node-1, labels: {zone: a}}, {name: node-2, labels: {zone: b}, directories: [/mnt]}]"
IN_B = "{nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [b]}]}]}"
REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
ROLL = "patch: {object: deploy/web, merge: {spec: {template: {metadata: {labels: {v: b}}}}}}"
EPHEMERAL = "ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce]}}}"


@pytest.mark.parametrize(
    "manifests",
    [
        pod(volume=SCRATCH, spec="nodeSelector: {zone: b}"),
        pod(volume=SCRATCH, spec=f"affinity: {{nodeAffinity: {{{REQUIRED}: {IN_B}}}}}"),
        claim(f"local: {{path: /mnt}}, nodeAffinity: {{required: {IN_B}}}") + pod(),
        "---\n{kind: Node, metadata: {name: node-1}, spec: {taints: [{key: k, effect: NoSchedule}]}}"
        + pod(volume=SCRATCH),
    ],
    ids=["selector", "node affinity", "volume affinity", "taint"],
)
def test_a_pod_goes_to_the_node_that_suits_it(manifests):
    assert pods_at(simulate(header(RUNNING, spec=ZONES) + manifests)) == {
        "a": ("Running", "node-2")
    }


def test_a_pod_that_is_put_on_the_wrong_node_by_name_does_not_mount():
    volume = claim(f"local: {{path: /mnt}}, nodeAffinity: {{required: {IN_B}}}")
    result = simulate(header(RUNNING, spec=ZONES) + volume + pod(spec="nodeName: node-1"))
    assert signatures(result) == ["pods-start/volume-affinity"]


def test_anti_affinity_leaves_a_third_replica_without_a_node():
    term = "{labelSelector: {matchLabels: {app: web}}, topologyKey: zone}"
    apart = f"affinity: {{podAntiAffinity: {{{REQUIRED}: [{term}]}}}}"
    result = simulate(
        header("sleep: 9s", spec=ZONES)
        + workload(spec="replicas: 3", template=apart, volume=SCRATCH)
    )
    assert signatures(result) == ["pods-start/pod-anti-affinity"]
    assert pods_at(result)["web-3"] == ("Pending", None)


def test_a_node_takes_no_more_volumes_than_its_driver_allows():
    limit = "drivers: [{name: disk.volsim.example, maxVolumes: 2}]"
    result = simulate(
        header("sleep: 20s", spec=limit) + workload(spec="replicas: 3", volume=EPHEMERAL)
    )
    assert signatures(result) == ["pods-start/attach-limit"]
    assert "0/1 nodes are available: 1 node(s) exceed max volume count." in messages(
        result, "FailedScheduling"
    )


@pytest.mark.parametrize(
    ("strategy", "found"), [("RollingUpdate", ["pods-start/rolling-update"]), ("Recreate", [])]
)
def test_a_rolling_update_of_one_disk_deadlocks_across_nodes(strategy, found):
    steps = header("wait: {pod: web-1, status: Running}", ROLL, spec=TWO_NODES)
    assert (
        signatures(simulate(steps + claim() + workload(spec=f"strategy: {{type: {strategy}}}")))
        == found
    )


def test_a_drain_moves_a_disk_and_spares_a_daemon_set():
    steps = header(
        "wait: {pod: web-0, status: Running}", "drain: node-1", "sleep: 1m", spec=TWO_NODES
    )
    result = simulate(
        steps
        + claim()
        + workload("StatefulSet")
        + workload("DaemonSet", volume=SCRATCH, name="agent")
    )
    assert pods_at(result) == {
        "web-0": ("Running", "node-2"),
        "agent-1": ("Running", "node-1"),
        "agent-2": ("Running", "node-2"),
    }
    assert result["verdict"] == "ok"


def test_a_job_runs_its_completions_and_each_ephemeral_disk_is_detached():
    job = workload("Job", "completions: 2", "restartPolicy: Never", EPHEMERAL)
    result = simulate(header("sleep: 2m") + job)
    assert pods_at(result) == dict.fromkeys(("web-1", "web-2"), ("Completed", "node-1"))
    assert (result["checkpoints"]["end"]["attachments"], result["verdict"]) == ([], "ok")


def test_a_jobs_sidecar_is_stopped_when_the_job_is_done():
    template = "restartPolicy: Never\n      initContainers: [{name: side, restartPolicy: Always}]"
    result = simulate(header("sleep: 1m") + claim() + workload("Job", template=template))
    assert messages(result, "Killing") == ["Stopping container side"]
    assert (pods_at(result)["web-1"][0], result["checkpoints"]["end"]["attachments"]) == (
        "Completed",
        [],
    )


def test_a_claim_outlasts_its_deletion_while_a_pod_names_it():
    steps = header(RUNNING, "delete: pvc/data", "sleep: 1m", "apply: pod/b", "sleep: 5s")
    result = simulate(steps + claim() + pod() + pod("b"))
    assert signatures(result) == ["pods-start/claim-deleted"]
    assert pods_at(result)["a"][0] == "Running"


@pytest.mark.parametrize(
    ("also", "status"), [("note: one node", "Terminating"), ("stop: node/node-2", "Running")]
)
def test_no_pod_is_evicted_when_every_node_is_silent(also, status):
    steps = header(RUNNING, "stop: node/node-1", also, "sleep: 10m", spec=TWO_NODES)
    assert pods_at(simulate(steps + pod(volume=SCRATCH)))["a"] == (status, "node-1")


def test_a_workload_without_its_controller_is_stuck():
    steps = header("stop: controller-manager", "apply: deploy/web")
    assert signatures(simulate(steps + workload(volume=SCRATCH))) == ["pods-start/controller-down"]


def test_the_periodic_check_attaches_again_a_disk_that_was_detached_by_hand():
    result = simulate(
        header(RUNNING, "detach: {volume: d, node: node-1}", "sleep: 2m")
        + pod(volume="gcePersistentDisk: {pdName: d}"),
        "1.20",
    )
    assert len(messages(result, "SuccessfulAttachVolume")) == 2


@pytest.mark.parametrize(("policy", "walks"), [("Always", 2), ("OnRootMismatch", 1)])
def test_fs_group_walks_every_file_for_each_pod_unless_the_root_matches(policy, walks):
    security = f"securityContext: {{fsGroup: 7, fsGroupChangePolicy: {policy}}}"
    steps = header(
        "wait: {pod: a, status: Running, timeout: 1h}",
        "apply: pod/b",
        spec="volumes: [{name: pv-1, files: 1000000}]",
    )
    volume = claim("csi: {driver: example.com, volumeHandle: v, fsType: ext4}")
    result = simulate(steps + volume + pod(spec=security) + pod("b", spec=security))
    assert 400 * walks < first_seen(result, "b", "Running") < 400 * walks + 60


@pytest.mark.parametrize("provisioner", ["rancher.io/local-path", "kubernetes.io/no-provisioner"])
def test_a_folder_on_a_node_does_not_follow_its_pod(provisioner):
    storage = f"""
---
{{kind: StorageClass, metadata: {{name: local}}, provisioner: {provisioner}, volumeBindingMode: WaitForFirstConsumer}}
---
{{kind: PersistentVolumeClaim, metadata: {{name: data}}, spec: {{storageClassName: local}}}}"""
    steps = header("wait: {pod: web-1, status: Running}", "drain: node-1", spec=TWO_NODES)
    (finding,) = simulate(steps + storage + workload())["findings"]
    assert finding["signature"] == "pods-start/volume-affinity"
    assert finding["cause"][-2].endswith("node-1 is cordoned")


@pytest.mark.parametrize(
    ("kind", "spec", "replaced"),
    [
        ("Deployment", "paused: false", 2),
        ("Deployment", "paused: true", 0),
        ("StatefulSet", "updateStrategy: {rollingUpdate: {partition: 1}}", 1),
    ],
)
def test_a_pause_or_a_partition_holds_a_rollout_back(kind, spec, replaced):
    template = "template: {metadata: {labels: {v: b}}}"
    roll = f"patch: {{object: {kind}/web, merge: {{spec: {{{spec}, {template}}}}}}}"
    result = simulate(
        header("sleep: 9s", roll, "sleep: 1m") + workload(kind, "replicas: 2", volume=SCRATCH)
    )
    assert [each["status"] for each in result["statuses"]].count("Gone") == replaced


@pytest.mark.parametrize(
    ("policy", "volume"), [("Retain", "pvc-data-web-0"), ("Delete", "pvc-data-web-0-2")]
)
def test_the_retention_policy_says_whether_a_scaled_down_pods_claim_is_kept(policy, volume):
    spec = "volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce]}}]"
    spec += f"\n  persistentVolumeClaimRetentionPolicy: {{whenScaled: {policy}}}"
    down, up = (f"patch: {{object: sts/web, merge: {{spec: {{replicas: {n}}}}}}}" for n in (0, 1))
    result = simulate(
        header("sleep: 30s", down, "sleep: 1m", up, "sleep: 30s") + workload("StatefulSet", spec)
    )
    assert result["checkpoints"]["end"]["nodes"]["node-1"]["volumesAttached"] == [volume]


def node(name, cpu):
    return f"\n---\n{{kind: Node, metadata: {{name: {name}}}, status: {{allocatable: {{cpu: {cpu}}}}}}}"


def spread(key):
    return f"topologySpreadConstraints: [{{maxSkew: 1, topologyKey: {key}, labelSelector: {{matchLabels: {{app: web}}}}}}]"


ONE_CPU = "resources: {limits: {cpu: 1}}"
PORT = "ports: [{containerPort: 80, hostPort: 80}]"
ONE_NODE = header(spec="nodes: [{name: node-1}]")


@pytest.mark.parametrize(
    ("manifests", "cause"),
    [
        (ONE_NODE + pod("a", SCRATCH, app=PORT) + pod("b", SCRATCH, app=PORT), "host-port"),
        (pod("a", SCRATCH, app=ONE_CPU) + pod("b", SCRATCH, app=ONE_CPU) + node("n1", "1500m"), "insufficient-resource"),
        (ONE_NODE + workload(template=spread("rack"), volume=SCRATCH), "topology-spread"),
    ],
)  # fmt: skip
def test_ports_requests_and_spread_keep_a_pod_off_a_node(manifests, cause):
    assert signatures(simulate(manifests)) == [f"pods-start/{cause}"]


SIDECAR = f"initContainers: [{{name: proxy, restartPolicy: Always, {PORT}}}]"


@pytest.mark.parametrize(
    ("init", "release", "found"),
    [
        (SIDECAR, "1.34", ["pods-start/host-port"]),
        (SIDECAR, "1.33.6", ["pods-start/host-port"]),
        (SIDECAR, "1.33.5", []),
        (SIDECAR.replace("restartPolicy: Always, ", ""), "1.34", []),
        (SIDECAR.replace("hostPort: 80", "hostPort: '{{ .port }}'"), "1.34", []),
    ],
)
def test_a_sidecar_takes_its_host_port(init, release, found):
    pods = pod("a", SCRATCH, spec=init) + pod("b", SCRATCH, app=PORT)
    assert signatures(simulate(ONE_NODE + pods, release)) == found


def test_a_sidecars_host_port_keeps_a_rolling_update_off_its_node():
    steps = header("sleep: 9s", ROLL, "sleep: 1m", spec="nodes: [{name: node-1}]")
    result = simulate(steps + workload(template=SIDECAR, volume=SCRATCH))
    assert signatures(result) == ["pods-start/rolling-update"]
    assert "has the host port 80" in str(result["findings"][0]["cause"])


def test_nodes_are_assumed_for_the_host_ports_of_sidecars():
    web = workload(spec="replicas: 2", template=SIDECAR, volume=SCRATCH)
    placed = pods_at(simulate(header("sleep: 9s") + web))
    assert sorted(placed.values()) == [("Running", "node-1"), ("Running", "node-2")]


def test_a_spread_constraint_counts_zones_and_not_nodes():
    nodes = ZONES.replace("[{name: node-1", "[{name: node-0, labels: {zone: a}}, {name: node-1")
    web = workload(spec="replicas: 6", template=spread("zone"), volume=SCRATCH)
    placed = pods_at(simulate(header("sleep: 9s", spec=nodes) + web))
    assert list(placed.values()).count(("Running", "node-2")) == 3


def test_preferred_affinity_keeps_a_rolling_update_on_the_disks_node():
    term = "{weight: 1, podAffinityTerm: {labelSelector: {matchLabels: {app: web}}, topologyKey: zone}}"
    near = (
        f"affinity: {{podAffinity: {{preferredDuringSchedulingIgnoredDuringExecution: [{term}]}}}}"
    )
    steps = header("wait: {pod: web-1, status: Running}", ROLL, "sleep: 1m", spec=ZONES)
    assert pods_at(simulate(steps + claim() + workload(template=near))) == {
        "web-2": ("Running", "node-1")
    }


def test_a_pod_of_higher_priority_preempts():
    urgent = pod("b", SCRATCH, spec="priorityClassName: system-node-critical", app=ONE_CPU)
    steps = header(RUNNING, "apply: pod/b", "sleep: 1m")
    result = simulate(steps + pod("a", SCRATCH, app=ONE_CPU) + urgent + node("n1", 1))
    assert pods_at(result) == {"b": ("Running", "n1")}


def test_a_stateful_set_starts_at_its_first_ordinal_and_waits_for_min_ready_seconds():
    spec = "replicas: 2\n  ordinals: {start: 5}\n  minReadySeconds: 40"
    result = simulate(workload("StatefulSet", spec, volume=SCRATCH))
    assert 40 < first_seen(result, "web-6", "Running") - first_seen(result, "web-5", "Running") < 42


@pytest.mark.parametrize(("most", "at_once"), [(1, False), (2, True)])
def test_a_daemon_set_replaces_as_many_pods_at_once_as_it_may(most, at_once):
    agent = workload(
        "DaemonSet",
        f"updateStrategy: {{rollingUpdate: {{maxUnavailable: {most}}}}}",
        volume=SCRATCH,
    )
    result = simulate(
        header("sleep: 9s", ROLL.replace("deploy", "ds"), "sleep: 1m", spec=TWO_NODES) + agent
    )
    assert (
        first_seen(result, "web-2", "Terminating") < first_seen(result, "web-1", "Gone")
    ) == at_once


def test_a_finished_job_goes_when_its_time_to_live_is_up():
    job = workload("Job", "ttlSecondsAfterFinished: 30", "restartPolicy: Never", SCRATCH)
    result = simulate(header("sleep: 1m") + job)
    assert 30 < first_seen(result, "web-1", "Gone") - first_seen(result, "web-1", "Completed") < 33


def test_a_jobs_deadline_ends_its_pods():
    job = workload(
        "Job", "activeDeadlineSeconds: 5\n  completions: 9", "restartPolicy: Never", SCRATCH
    )
    result = simulate(header("sleep: 1m") + job)
    assert len(messages(result, "DeadlineExceeded")) == 1
    assert len(pods_at(result)) < 9


def test_a_claim_that_no_container_mounts_is_attached_but_not_mounted():
    unmounted = pod().replace("volumeMounts: [{name: data, mountPath: /data, }]", "")
    result = simulate(header("sleep: 20s") + claim() + unmounted)
    assert [each["call"] for each in result["calls"]] == ["ControllerPublishVolume"]


@pytest.mark.parametrize("release", ["1.20", "1.34"])
def test_the_kubelet_refuses_a_pod_that_names_a_node_against_its_selector(release):
    spec = "nodeName: node-1\n  nodeSelector: {kubernetes.io/hostname: node-2}"
    result = simulate(header("sleep: 1m", spec=TWO_NODES) + claim() + pod(spec=spec), release)
    assert pods_at(result)["a"] == ("NodeAffinity", "node-1")
    assert signatures(result) == ["pods-start/node-selector"]
    assert not any(each["call"].startswith("Node") for each in result["calls"])


def local_volume(name, zone):
    terms = f"[{{matchExpressions: [{{key: zone, operator: In, values: [{zone}]}}]}}]"
    return f"""
---
kind: PersistentVolume
metadata: {{name: {name}}}
spec:
  capacity: {{storage: 1Gi}}
  accessModes: [ReadWriteOnce]
  storageClassName: local
  csi: {{driver: example.com, volumeHandle: {name}}}
  nodeAffinity: {{required: {{nodeSelectorTerms: {terms}}}}}
"""


@pytest.mark.parametrize("zones", ["abb", "aabb"])
def test_a_node_must_have_a_volume_for_each_of_a_pods_claims(zones):
    spec = "{accessModes: [ReadWriteOnce], storageClassName: local, resources: {requests: {storage: 1}}}"
    templates = ", ".join(
        f"{{metadata: {{name: {name}}}, spec: {spec}}}" for name in ("data", "wal")
    )
    fields = f"replicas: {len(zones) // 2}\n  podManagementPolicy: Parallel"
    result = simulate(
        header("sleep: 2m", spec=ZONES)
        + workload("StatefulSet", f"{fields}\n  volumeClaimTemplates: [{templates}]")
        + "---\n{kind: StorageClass, metadata: {name: local}, "
        + "provisioner: kubernetes.io/no-provisioner, volumeBindingMode: WaitForFirstConsumer}"
        + "".join(local_volume(f"pv-{number}", zone) for number, zone in enumerate(zones))
    )
    assert result["verdict"] == "ok"
    assert ("Running", "node-2") in pods_at(result).values()


def test_a_higher_pod_preempts_the_holder_of_a_single_pod_claim():
    result = simulate(
        header(RUNNING, "apply: pod/b", "sleep: 2m")
        + claim(mode="ReadWriteOncePod")
        + pod()
        + pod("b", spec="priority: 1000")
    )
    assert pods_at(result) == {"b": ("Running", "node-1")}


def forced_away(name):
    return (
        f"delete: {name}",
        f"patch: {{object: {name}, merge: {{metadata: {{finalizers: null}}}}}}",
    )


def test_a_disk_whose_volume_was_removed_by_force_is_never_detached():
    result = simulate(header(RUNNING, *forced_away("pv/pv-1"), "delete: pod/a") + claim() + pod())
    assert signatures(result) == ["nothing-leaks/missing-persistentvolume"]


def test_a_running_pods_mount_is_no_leak_though_its_claim_was_removed_by_force():
    result = simulate(header(RUNNING, *forced_away("pvc/data"), "sleep: 2m") + claim() + pod())
    assert (result["verdict"], pods_at(result)) == ("ok", {"a": ("Running", "node-1")})


@pytest.mark.parametrize(
    ("uid", "found", "is_assumed"),
    [("old", [], False), ("new", ["pods-start/released-volume"], False), ("", [], True)],
)
def test_a_claim_ref_with_a_uid_binds_only_that_claim(uid, found, is_assumed):
    reference = "claimRef: {namespace: default, name: data, uid: old}"
    manifests = claim(f"csi: {{driver: example.com, volumeHandle: vol-1}}, {reference}")
    result = simulate(manifests.replace("{name: data}", f"{{name: data, uid: '{uid}'}}") + pod())
    assert signatures(result) == found
    assert (
        any("the UID in its volume's claimRef" in each for each in result["assumed"]) == is_assumed
    )


def test_a_volume_that_names_its_node_by_a_field_is_never_ok():
    term = "{matchFields: [{key: metadata.name, operator: In, values: [node-2]}]}"
    local = f"local: {{path: /mnt}}, nodeAffinity: {{required: {{nodeSelectorTerms: [{term}]}}}}"
    result = simulate(header(spec=ZONES) + claim(local) + pod())
    assert result["verdict"] == "undecided"
    assert "matchFields of persistentvolume/pv-1" in result["unmodelled"][0]


def labelled(name, labels, spec=""):
    given = f"labels: {{{labels}}}, name: {name}"
    return pod(name, SCRATCH, spec=spec).replace(f"{{name: {name}}}", f"{{{given}}}", 1)


def term_for(labels, key="zone"):
    return f"{{labelSelector: {{matchLabels: {{{labels}}}}}, topologyKey: {key}}}"


def test_the_preferences_of_unlike_pods_add_up_in_a_domain():
    def host(name, node, weight):
        terms = f"[{{weight: {weight}, podAffinityTerm: {term_for('app: guest')}}}]"
        near = f"{{podAffinity: {{preferredDuringSchedulingIgnoredDuringExecution: {terms}}}}}"
        return labelled(name, f"app: {name}", f"nodeName: {node}\n  affinity: {near}")

    hosts = host("a", "node-1", 30) + host("b", "node-2", 20) + host("c", "node-2", 20)
    steps = header(RUNNING, "apply: pod/guest", "sleep: 9s", spec=ZONES)
    result = simulate(steps + hosts + labelled("guest", "app: guest"))
    assert pods_at(result)["guest"] == ("Running", "node-2")


@pytest.mark.parametrize(
    ("terms", "said"),
    [
        ([term_for("app: none")], "no pod that it must be near"),
        ([term_for("app: db"), term_for("app: cache")], "meets all the terms"),
        ([term_for("app: a", "rack")], "lacks the label rack"),
    ],
)
def test_unmet_affinity_says_what_is_lacking(terms, said):
    near = f"affinity: {{podAffinity: {{{REQUIRED}: [{', '.join(terms)}]}}}}"
    others = (labelled(name, f"app: {name}", "nodeName: node-1") for name in ("db", "cache"))
    result = simulate(header(RUNNING, spec=ZONES) + "".join(others) + labelled("a", "app: a", near))
    assert signatures(result) == ["pods-start/pod-affinity"]
    assert said in result["findings"][0]["cause"][-1]


def on_host(name):
    need = f"{{key: kubernetes.io/hostname, operator: In, values: [{name}]}}"
    terms = f"{{nodeSelectorTerms: [{{matchExpressions: [{need}]}}]}}"
    return (
        f"csi: {{driver: example.com, volumeHandle: {name}}}, nodeAffinity: {{required: {terms}}}"
    )


@pytest.mark.parametrize(
    ("release", "is_stuck"), [("1.26", False), ("1.27", True), ("1.30.6", True), ("1.30.7", False)]
)
def test_a_volume_on_a_node_whose_hostname_is_not_its_name(release, is_stuck):
    nodes = "nodes: [{name: node-1, labels: {kubernetes.io/hostname: short}}]"
    result = simulate(header(RUNNING, spec=nodes) + claim(on_host("short")) + pod(), release)
    assert signatures(result) == ["pods-start/volume-affinity"] * is_stuck
    assert all("for names of nodes" in each["cause"][-1] for each in result["findings"])


@pytest.mark.parametrize(
    "others", ["", pod("b", SCRATCH, spec="nodeSelector: {kubernetes.io/hostname: x}")]
)
def test_an_assumed_node_is_taken_to_be_named_as_its_hostname(others):
    text = header("sleep: 30s", ROLL, "sleep: 1m") + claim(on_host("short")) + workload() + others
    assert signatures(simulate(text, "1.30")) == []


BETA_ZONE, ZONE = "failure-domain.beta.kubernetes.io/zone", "topology.kubernetes.io/zone"


@pytest.mark.parametrize(
    ("of_volume", "of_node", "release", "is_stuck"),
    [
        (f"{BETA_ZONE}: a", f"{ZONE}: a", "1.28", True),
        (f"{BETA_ZONE}: a", f"{ZONE}: a", "1.29", False),
        (f"{ZONE}: a", f"{BETA_ZONE}: a", "1.34", True),
        (f"{ZONE}: a, topology.kubernetes.io/region: r", f"{ZONE}: a", "1.34", True),
        (f"{ZONE}: a__b", f"{ZONE}: b", "1.34", False),
        (f"{ZONE}: a", "other: label", "1.34", False),
        (f"{ZONE}: a", f"{ZONE}: b", "1.18", False),
    ],
)
def test_a_node_needs_each_zone_label_of_a_volume(of_volume, of_node, release, is_stuck):
    volume = claim().replace("{name: pv-1}", f"{{name: pv-1, labels: {{{of_volume}}}}}")
    text = (
        header(RUNNING, spec=f"nodes: [{{name: node-1, labels: {{{of_node}}}}}]") + volume + pod()
    )
    assert signatures(simulate(text, release)) == ["pods-start/volume-affinity"] * is_stuck


@pytest.mark.parametrize(
    ("is_inline", "release", "node"),
    [(True, "1.24", "node-1"), (True, "1.25", None), (False, "1.23", None)],
)
def test_a_migrated_disk_counts_towards_its_drivers_limit(is_inline, release, node):
    first, second = (f"awsElasticBlockStore: {{volumeID: vol-{number}}}" for number in (1, 2))
    limited = "nodes: [{name: node-1}]\n  drivers: [{name: ebs.csi.aws.com, maxVolumes: 1}]"
    pods = pod(volume=first) + pod("b", second)
    if not is_inline:
        other = claim(second).replace("pv-1", "pv-2").replace("name: data", "name: more")
        pods = claim(first) + pod() + other + pod("b", "persistentVolumeClaim: {claimName: more}")
    result = simulate(header(RUNNING, "apply: pod/b", "sleep: 9s", spec=limited) + pods, release)
    assert pods_at(result)["b"][1] == node


def test_a_pod_with_an_inline_disk_is_placed_once_another_disk_has_detached():
    first, second = (f"awsElasticBlockStore: {{volumeID: vol-{number}}}" for number in (1, 2))
    limited = "nodes: [{name: node-1}]\n  drivers: [{name: ebs.csi.aws.com, maxVolumes: 1}]"
    text = header(RUNNING, "apply: pod/b", "delete: pod/a", "sleep: 2m", spec=limited)
    result = simulate(text + pod(volume=first) + pod("b", second), "1.34")
    assert pods_at(result) == {"b": ("Running", "node-1")}
