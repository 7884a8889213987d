"""Jobs, DaemonSets and Deployments in trouble, and the objects that their pods name."""

import pytest

from tests.helpers import (
    RUNNING,
    TWO_NODES,
    first_seen,
    header,
    pod,
    pods_at,
    signatures,
    simulate,
    workload,
)

SCRATCH, SECRET, NEVER = "emptyDir: {}", "secret: {secretName: s}", "restartPolicy: Never"
PAUSE = "sleep: 2m"
BROKEN = f"{{spec: {{volumes: [{{name: data, {SECRET}}}]}}}}"


def patch(kind, spec):
    return f"patch: {{object: {kind}/web, merge: {{spec: {{{spec}}}}}}}"


def statuses(result):
    return sorted(status for status, _ in pods_at(result).values())


@pytest.mark.parametrize(
    ("missing", "seconds", "found"),
    [("secret/s", 60, ["pods-start/missing-secret"]), ("", 60, []), ("", 0, []), ("", 5, [])],
)
def test_a_job_that_runs_out_of_time_for_want_of_a_volume_is_stuck(missing, seconds, found):
    job = workload("Job", f"activeDeadlineSeconds: {seconds}", NEVER, SECRET)
    assert signatures(simulate(header(PAUSE, spec=f"missing: [{missing}]") + job)) == found


def test_the_pods_that_a_suspension_deletes_are_no_failures():
    steps = "sleep: 500ms", patch("job", "suspend: true"), PAUSE, patch("job", "suspend: false")
    job = workload("Job", "backoffLimit: 0", NEVER, SCRATCH)
    assert pods_at(simulate(header(*steps, PAUSE) + job)) == {"web-2": ("Completed", "node-1")}


def test_a_daemon_set_that_names_a_node_has_one_pod():
    daemon_set = workload("DaemonSet", template="nodeName: node-2", volume=SCRATCH)
    result = simulate(header(PAUSE, spec=TWO_NODES) + daemon_set)
    assert pods_at(result) == {"web-1": ("Running", "node-2")}


def test_a_run_ends_when_each_new_pod_is_evicted_at_once():
    nodes = "nodes: [{name: node-1, taints: [{key: k, effect: NoExecute}]}]"
    pinned = workload(template="nodeName: node-1", volume=SCRATCH)
    result = simulate(header(PAUSE, spec=nodes) + pinned)
    assert signatures(result) == ["run-settles/replaced-without-end"]


def test_the_port_for_which_each_new_pod_is_refused_is_named():
    pinned = workload(spec="replicas: 2", template="nodeName: node-1", volume=SCRATCH)
    ports = "name: app, ports: [{containerPort: 80, hostPort: 8080}],"
    (finding,) = simulate(header(PAUSE) + pinned.replace("name: app,", ports))["findings"]
    assert finding["signature"] == "run-settles/replaced-without-end"
    assert "pod web-1 on node-1 has the host port 8080" in finding["cause"][-1]


@pytest.mark.parametrize(
    ("change", "running", "stuck"),
    [("replicas: 8", 5, 5), ("replicas: 0, paused: true", 0, 0)],
)
def test_a_change_of_size_is_shared_among_the_sets_of_a_rollout(change, running, stuck):
    steps = PAUSE, patch("deploy", f"template: {BROKEN}"), PAUSE, patch("deploy", change), PAUSE
    strategy = "strategy: {rollingUpdate: {maxSurge: 2, maxUnavailable: 1}}"
    deployment = workload(spec=f"replicas: 4\n  {strategy}", volume=SCRATCH)
    result = simulate(header(*steps, spec="missing: [secret/s]") + deployment)
    assert statuses(result) == ["ContainerCreating"] * stuck + ["Running"] * running


def test_taking_an_annotation_off_again_is_a_rollback():
    def annotate(value):
        return patch("deploy", f"template: {{metadata: {{annotations: {{a: {value}}}}}}}")

    steps = PAUSE, "drain: node-2", annotate("b"), PAUSE, annotate("null"), PAUSE
    deployment = workload(
        template="nodeName: node-1", volume="persistentVolumeClaim: {claimName: c}"
    )
    text = header(*steps, spec=TWO_NODES) + deployment
    created = [e["object"] for e in simulate(text)["events"] if e["reason"] == "SuccessfulCreate"]
    assert created[0] == created[2] != created[1]


def test_a_second_taint_does_not_bring_an_eviction_forward():
    def taint(key):
        return f"taint: {{node: node-1, key: {key}, effect: NoExecute}}"

    tolerations = ", ".join(
        f"{{key: {key}, operator: Exists, tolerationSeconds: {seconds}}}"
        for key, seconds in (("a", 300), ("b", 10))
    )
    manifest = pod(volume=SCRATCH, spec=f"tolerations: [{tolerations}]")
    result = simulate(header(RUNNING, taint("a"), "sleep: 5s", taint("b"), "sleep: 6m") + manifest)
    assert first_seen(result, "a", "Terminating") > 300


@pytest.mark.parametrize(
    ("between", "release", "found"),
    [
        ("sleep: 1s", "1.34", ["pods-start/immutable-copy-kept"]),
        ("delete: pod/a", "1.34", []),
        ("restart: kubelet/node-1", "1.34", []),
        ("sleep: 1s", "1.18", []),
    ],
)
def test_a_kubelet_keeps_an_immutable_object_while_a_pod_names_it(between, release, found):
    remade = "apply: {object: cm/c, merge: {data: {new: '2'}}}"
    steps = RUNNING, "delete: cm/c", remade, between, PAUSE, "apply: pod/b", PAUSE
    manifests = (
        "---\n{kind: ConfigMap, metadata: {name: c}, immutable: true, data: {old: '1'}}"
        + pod(volume="configMap: {name: c}")
        + pod("b", "configMap: {name: c, items: [{key: new, path: new}]}")
    )
    assert signatures(simulate(header(*steps) + manifests, release)) == found


@pytest.mark.parametrize(
    ("step", "unmodelled"),
    [
        ("delete: secret/s", ["the variables that need the deleted secret/s"]),
        ("delete: deploy/web", ["the deletion of secret/s with its owner"]),
        ("delete: secret/s\n    - apply: secret/s", []),
        ("delete: secret/s\n    - delete: pod/a", []),
    ],
)
def test_what_a_deletion_takes_with_it_is_not_passed_over(step, unmodelled):
    metadata = "{name: s, ownerReferences: [{kind: Deployment, name: web}]}"
    manifests = (
        f"---\n{{kind: Secret, metadata: {metadata}}}"
        + workload(volume=SCRATCH)
        + pod(volume=SECRET, app="envFrom: [{secretRef: {name: s}}]")
    )
    assert simulate(header(RUNNING, step) + manifests)["unmodelled"] == unmodelled
