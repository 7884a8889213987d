"""A StatefulSet's claims, its revisions and its order."""

import pytest

from tests.helpers import header, messages, pod, pods_at, signatures, simulate, workload

CLAIM_SPEC = "{accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}"
TEMPLATES = f"volumeClaimTemplates: [{{metadata: {{name: data}}, spec: {CLAIM_SPEC}}}]"
STARTED = "wait: {pod: web-0, status: Running}"
PAUSE = "sleep: 2m"


def stateful_set(*fields):
    return workload("StatefulSet", "\n  ".join((TEMPLATES, *fields)))


def policy(text):
    return f"persistentVolumeClaimRetentionPolicy: {{{text}}}"


def patch(spec):
    return f"patch: {{object: sts/web, merge: {{spec: {{{spec}}}}}}}"


def given_claim(ordinal):
    metadata = f"{{name: data-web-{ordinal}}}"
    return f"---\n{{kind: PersistentVolumeClaim, metadata: {metadata}, spec: {CLAIM_SPEC}}}\n"


def deleted_disks(result):
    calls = result["calls"] + result["afterwards"]["calls"]
    return [each["volume"] for each in calls if each["call"] == "DeleteVolume"]


@pytest.mark.parametrize(
    ("first", "later", "claim", "release", "deleted"),
    [
        ("Delete", "Delete", given_claim(0), "1.34", ["pvc-data-web-0"]),
        ("Retain", "Delete", "", "1.34", ["pvc-data-web-0"]),
        ("Delete", "Retain", "", "1.34", []),
        ("Delete", "Delete", "", "1.26", []),
    ],
    ids=["a claim that was there", "set later", "taken back", "before the feature"],
)
def test_claims_go_with_the_set_by_its_latest_policy(first, later, claim, release, deleted):
    steps = STARTED, patch(policy(f"whenDeleted: {later}")), PAUSE, "delete: sts/web", PAUSE
    text = header(*steps) + stateful_set(policy(f"whenDeleted: {first}")) + claim
    assert deleted_disks(simulate(text, release)) == deleted


def test_when_scaled_spares_claims_that_no_scaled_down_pod_had():
    steps = PAUSE, patch("replicas: 2"), PAUSE, patch("replicas: 1"), PAUSE
    manifests = stateful_set("replicas: 0", policy("whenScaled: Delete"))
    result = simulate(header(*steps) + manifests + "".join(map(given_claim, range(3))))
    assert deleted_disks(result) == ["pvc-data-web-1"]


@pytest.mark.parametrize(
    ("release", "found"), [("1.19", ["pods-start/missing-persistentvolumeclaim"]), ("1.20", [])]
)
def test_a_pod_that_is_deleted_after_its_claim_comes_back_with_a_new_one(release, found):
    steps = STARTED, "delete: pvc/data-web-0", "delete: pod/web-0", PAUSE
    assert signatures(simulate(header(*steps) + stateful_set(), release)) == found


@pytest.mark.parametrize(
    ("release", "found"), [("1.26", ["pods-start/missing-persistentvolumeclaim"]), ("1.27", [])]
)
def test_a_pending_pod_gets_its_claim_again(release, found):
    uncordon = "patch: {object: node/node-1, merge: {spec: {unschedulable: false}}}"
    steps = STARTED, "drain: node-1", PAUSE, "delete: pvc/data-web-0", PAUSE, uncordon, PAUSE
    assert signatures(simulate(header(*steps) + stateful_set(), release)) == found


def test_a_set_lacks_its_pod_while_another_pod_keeps_the_deleted_claim():
    steps = STARTED, "apply: pod/a", PAUSE, "delete: pvc/data-web-0", "delete: pod/web-0", PAUSE
    other = pod(volume="persistentVolumeClaim: {claimName: data-web-0}")
    result = simulate(header(*steps) + stateful_set() + other)
    assert result["findings"][0]["cause"] == [
        "statefulset/web lacks a pod",
        'its claim "data-web-0" is being deleted',
    ]
    assert messages(result, "FailedCreate")[0].endswith("pvc data-web-0 is being deleted")


@pytest.mark.parametrize(
    ("fields", "left"), [((), ["web-0", "web-1"]), (("podManagementPolicy: Parallel",), [])]
)
def test_an_ordered_set_does_not_scale_down_past_two_unready_pods(fields, left):
    failing = "inject: {call: NodeStageVolume, code: Internal}", "restart: node/node-1"
    steps = "wait: {pod: web-1, status: Running}", *failing, PAUSE, patch("replicas: 0"), PAUSE
    result = simulate(header(*steps) + stateful_set("replicas: 2", *fields))
    assert sorted(pods_at(result)) == left


@pytest.mark.parametrize(("partition", "found"), [(1, []), (0, ["pods-start/missing-secret"])])
def test_a_pod_below_the_partition_comes_back_as_it_was(partition, found):
    mounts = "[{name: data, mountPath: /data}, {name: tls, mountPath: /tls}]"
    spec = (
        "volumes: [{name: tls, secret: {secretName: tls}}], "
        f"containers: [{{name: app, volumeMounts: {mounts}}}]"
    )
    steps = STARTED, patch(f"template: {{spec: {{{spec}}}}}"), "delete: pod/web-0", PAUSE
    strategy = f"updateStrategy: {{rollingUpdate: {{partition: {partition}}}}}"
    text = header(*steps, spec="missing: [secret/tls]") + stateful_set(strategy)
    assert signatures(simulate(text)) == found


@pytest.mark.parametrize("step", [patch("replicas: 0"), "delete: sts/web"])
def test_a_claim_that_has_another_owner_is_kept(step):
    owned = "{name: data-web-0, ownerReferences: [{kind: Database, name: db, controller: true}]}"
    manifests = stateful_set(policy("whenScaled: Delete, whenDeleted: Delete"))
    claim = given_claim(0).replace("{name: data-web-0}", owned)
    assert deleted_disks(simulate(header(STARTED, step, PAUSE) + manifests + claim)) == []


@pytest.mark.parametrize(("delay", "kept"), [("4ms", []), ("20s", ["data-web-0"])])
def test_a_set_that_goes_before_it_hears_of_its_claim_leaves_it(delay, kept):
    late = f"delay: {{site: watch persistentvolumeclaim, duration: {delay}, times: 20}}"
    steps = late, "apply: sts/web", "sleep: 2s", "delete: sts/web", PAUSE
    result = simulate(header(*steps) + stateful_set(policy("whenDeleted: Delete")))
    assert list(result["checkpoints"]["end"]["claims"]) == kept
