"""Binding, provisioning, reclaiming and finalizers. tests/recordings has what was recorded."""

import pytest
from attrs import evolve

import volsim
from tests.helpers import (
    CASES,
    ROOT,
    RUNNING,
    claim,
    header,
    messages,
    pod,
    pods_at,
    scenario_of,
    signatures,
    simulate,
    workload,
)
from volsim._errors import InputError
from volsim._search.explore import Budget, explore
from volsim._sim.runs import run
from volsim_models.api.binding import VolumeIndex
from volsim_models.api.objects import Claim, PersistentVolume
from volsim_models.api.specs import EmptyDirSource

DRIVER = "drivers: [{name: example.com, kind: disk}]"
ZONE = "topology.kubernetes.io/zone"
ZONES = f"nodes: [{{name: n1, labels: {{{ZONE}: a}}}}, {{name: n2, labels: {{{ZONE}: b}}}}]"
LATE = "volumeBindingMode: WaitForFirstConsumer"
IDLE = pod("idle", volume="emptyDir: {}")
LATER_CLAIM = "apply: pvc/data", "sleep: 5s"


def storage_class(fields="", provisioner="example.com"):
    return f"""
---
kind: StorageClass
metadata: {{name: fast}}
provisioner: {provisioner}
{fields}
"""


def asking(name="data", mode="ReadWriteOnce", size="1Gi", spec=""):
    """A claim of the class fast."""
    return f"""
---
kind: PersistentVolumeClaim
metadata: {{name: {name}}}
spec:
  storageClassName: fast
  accessModes: [{mode}]
  resources: {{requests: {{storage: {size}}}}}
  {spec}
"""


def provisioning(*steps, fields="", rest=IDLE, spec=DRIVER, release=None):
    return simulate(header(*steps, spec=spec) + storage_class(fields) + asking() + rest, release)


def calls(result):
    made = result["calls"] + result["afterwards"]["calls"]
    return [(each["call"], each["code"]) for each in made if not each["node"]]


def at_end(result, key):
    return result["checkpoints"]["end"][key]


def working_remedies(text, release=None):
    finding = volsim.run(volsim.loads(text, kubernetes=release)).to_json()["findings"][0]
    return [each["remedy"] for each in finding["remedies"] if each["outcome"] == "works"]


# Binding


@pytest.mark.parametrize(
    ("name", "signature", "root"),
    [
        ("allowed-topologies", "pods-start/topology-not-allowed", "outside the allowedTopologies"),
        ("prebound-too-small", "pods-start/unbindable-claim", "requested PV is too small"),
    ],
)
def test_a_claim_that_upstream_leaves_pending(name, signature, root):
    result = simulate((CASES / "claims" / f"{name}.yaml").read_text())
    assert signatures(result) == [signature]
    assert root in result["findings"][0]["cause"][-1]


def test_allowed_topologies_by_a_drivers_own_zone_key_or_on_assumed_nodes():
    allowed = "allowedTopologies: [{matchLabelExpressions: [{key: a.example/zone, values: [b]}]}]"
    given = provisioning(RUNNING, fields=f"{LATE}\n{allowed}", rest=pod(), spec=ZONES)
    assert pods_at(given) == {"a": ("Running", "n2")}
    assumed = provisioning(RUNNING, fields=f"{LATE}\n{allowed}", rest=pod())
    assert assumed["verdict"] == "ok"
    assert "within the allowedTopologies" in str(assumed["assumed"])


@pytest.mark.parametrize(
    ("release", "text"),
    [("1.32", "had volume node affinity conflict"), ("1.33", "PersistentVolume's node affinity")],
)
def test_immediate_binding_picks_a_zone_with_no_regard_to_the_pod(release, text):
    def wanting(zone, fields=""):
        rest = pod(spec=f"nodeSelector: {{{ZONE}: {zone}}}")
        return provisioning(RUNNING, fields=fields, rest=rest, spec=ZONES, release=release)

    (stuck,) = (zone for zone in "ab" if wanting(zone)["verdict"] == "stuck")
    assert text in messages(wanting(stuck), "FailedScheduling")[0]
    assert "volumeBindingMode Immediate" in wanting(stuck)["findings"][0]["cause"][-1]
    assert wanting(stuck, LATE)["verdict"] == "ok"


def test_a_class_that_comes_late_wakes_the_scheduler():
    steps = "sleep: 5s", "apply: storageclass/fast", RUNNING
    assert provisioning(*steps, fields=LATE, rest=pod())["verdict"] == "ok"


def test_a_lost_claim_binds_again_when_its_volume_comes_back():
    lose = "delete: pv/pv-1", "patch: {object: pv/pv-1, merge: {metadata: {finalizers: null}}}"
    text = header(*lose, "sleep: 1s", "apply: pod/a", "sleep: 5s") + claim() + pod()
    lost = simulate(text)
    assert signatures(lost) == ["pods-start/claim-lost"]
    assert 'bound to non-existent persistentvolume "pv-1"' in messages(lost, "FailedScheduling")[0]
    assert working_remedies(text) == ["Create persistentvolume/pv-1 again"]


def test_a_released_volume_is_mended_by_clearing_its_claim_ref():
    steps = "delete: pvc/data", "sleep: 1s", "apply: pvc/data", "apply: pod/a"
    assert working_remedies(header(*steps) + claim() + pod()) == ["Clear the claimRef of pv-1"]


def test_a_deleted_claim_stays_for_a_pod_that_the_controller_has_yet_to_see():
    late = "delay: {site: watch pod, duration: 20s}"
    steps = late, "apply: pod/a", "delete: pvc/data", "sleep: 5s"
    result = simulate(header(*steps) + claim() + pod(spec="nodeName: node-1"))
    assert at_end(result, "claims")["data"]["deleting"]


# Provisioning


def test_what_is_provisioned_before_time_0_leaves_no_call():
    result = provisioning("inject: {call: CreateVolume, code: Internal}", RUNNING, rest=pod())
    assert (result["verdict"], calls(result), at_end(result, "disks")) == ("ok", [], ["pvc-data"])


@pytest.mark.parametrize(
    ("trouble", "root", "remedy"),
    [
        ("stop: provisioner", "provisioner-down", "Start the provisioner"),
        ("stop: controller-manager", "controller-down", "Start the controller-manager"),
        ("inject: {call: CreateVolume, code: Internal}", "driver-error", "Mend the driver's"),
        ("inject: {call: CreateVolume, code: InvalidArgument}", "driver-error", "Mend the"),
        ("inject: {call: CreateVolume, delay: 11s}", "driver-timeout", "Mend the driver's"),
    ],
)
def test_a_claim_that_gets_no_volume(trouble, root, remedy):
    text = header(trouble, *LATER_CLAIM, spec=DRIVER) + storage_class() + asking()
    assert signatures(simulate(text + pod())) == [f"pods-start/{root}"]
    assert signatures(simulate(text + IDLE)) == [f"claims-bind/{root}"]
    assert working_remedies(text + IDLE)[0].startswith(remedy)


def test_an_infeasible_claim_is_retried_slowly_from_1_34():
    def retried_after(release):
        refuse = "inject: {call: CreateVolume, code: InvalidArgument, times: 1}"
        result = provisioning(refuse, *LATER_CLAIM, release=release)
        first, second = result["calls"] + result["afterwards"]["calls"]
        return round(second["t"] - first["t"]), result["verdict"]

    assert (retried_after("1.33"), retried_after("1.34")) == ((1, "ok"), (511, "ok"))


def test_a_zone_that_stays_full_goes_round_the_scheduler_and_comes_to_rest():
    full = "inject: {call: CreateVolume, code: ResourceExhausted}"
    result = provisioning(full, "sleep: 5s", fields=LATE, rest=pod(), spec=f"{ZONES}\n  {DRIVER}")
    assert signatures(result) == ["pods-start/driver-error"]
    assert 'provisioning failed for PVC "data"' in messages(result, "FailedScheduling")[0]


@pytest.mark.parametrize(
    ("provisioner", "fields", "root", "text"),
    [
        ("ebs.csi.aws.com", "", "access-mode-refused", "Volume capabilities not supported"),
        ("ebs.csi.aws.com", LATE, "access-mode-refused", "Volume capabilities not supported"),
        ("kubernetes.io/gce-pd", "", "access-mode-refused", "specified multi writer"),
        ("kubernetes.io/rbd", LATE, "no-provisioner-plugin", "no volume plugin matched name"),
    ],
)
def test_a_class_that_cannot_make_the_volume(provisioner, fields, root, text):
    result = simulate(storage_class(fields, provisioner) + asking(mode="ReadWriteMany") + pod())
    assert signatures(result) == [f"pods-start/{root}"]
    assert text in messages(result, "ProvisioningFailed")[0]


@pytest.mark.parametrize(
    ("plugin", "release", "driver"),
    [("gce-pd", "1.22", None), ("gce-pd", "1.23", "pd.csi"), ("cinder", "1.21", "cinder.csi")],
)
def test_an_in_tree_class_is_served_by_its_driver_once_it_is_migrated(plugin, release, driver):
    steps = *LATER_CLAIM, RUNNING, "delete: pod/a", "delete: pvc/data", "sleep: 2m"
    text = header(*steps) + storage_class("", f"kubernetes.io/{plugin}") + asking() + pod()
    result = simulate(text, release)
    assert (result["verdict"], at_end(result, "volumes"), at_end(result, "disks")) == ("ok", {}, [])
    assert calls(result) == ([("CreateVolume", "OK"), ("DeleteVolume", "OK")] if driver else [])
    assert not driver or driver in messages(result, "ExternalProvisioning")[0]


def test_a_provisioned_volume_has_its_classs_filesystem_and_mount_options():
    fields = "parameters: {csi.storage.k8s.io/fstype: xfs, tier: a}\nmountOptions: [noatime]"
    text = header(RUNNING, spec=DRIVER) + storage_class(fields) + asking() + pod()
    requests = [
        e.record.request for e in run(scenario_of(text)).trace if hasattr(e.record, "request")
    ]
    request = next(each for each in requests if getattr(each, "staging_target_path", ""))
    assert (request.volume_capability.fs_type, request.mount_flags) == ("xfs", ("noatime",))
    assert request.volume_context.keys() == {"tier", "subdir"}


def test_an_injection_for_one_node_is_refused_for_a_call_that_has_none():
    with pytest.raises(InputError, match="CreateVolume is about no node"):
        provisioning("inject: {call: CreateVolume, node: node-1}")


# Data sources


def copying(size="1Gi", kind="PersistentVolumeClaim"):
    source = f"dataSource: {{kind: {kind}, name: data}}"
    volume = "persistentVolumeClaim: {claimName: copy}"
    return asking("copy", size=size, spec=source) + pod("b", volume=volume)


def test_a_clone_has_the_files_of_its_source_and_lets_that_go_afterwards():
    write = "write: {pod: a, path: /data/f, text: x}"
    clone = "apply: pvc/copy", "wait: {pod: b, status: Running}"
    steps = RUNNING, write, *clone, "assert: {pod: b, canUse: /data/f}"
    result = provisioning(*steps, rest=pod() + copying())
    assert [each for each in result["steps"] if len(each) > 2] == []
    assert at_end(result, "claims")["data"]["finalizers"] == ["kubernetes.io/pvc-protection"]


@pytest.mark.parametrize(
    ("fields", "rest", "expected"),
    [
        ("", copying("1Mi"), "pods-start/source-unfit"),
        (LATE, copying(), "pods-start/claim-awaits-scheduler"),
        ("", copying(kind="VolumeSnapshot"), "input-is-modelled/not-modelled"),
    ],
)
def test_a_source_that_cannot_be_copied(fields, rest, expected):
    assert signatures(provisioning("sleep: 5s", fields=fields, rest=rest)) == [expected]


# Deleting


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        (["stop: provisioner"], "volumes-are-reclaimed/provisioner-down"),
        (["inject: {call: DeleteVolume, code: Internal}"], "volumes-are-reclaimed/driver-error"),
        (["inject: {call: DeleteVolume, effect: false}"], "no-disk-outlives-volume/false-delete"),
        (["stop: controller-manager"], "deletions-finish/controller-down"),
        (["stop: provisioner", "delete: pv/pvc-data"], "deletions-finish/provisioner-down"),
    ],
)
def test_a_disk_that_is_not_deleted(steps, expected):
    assert signatures(provisioning(*steps, "delete: pvc/data")) == [expected]


def test_a_retained_disk_is_no_leak():
    retain = "patch: {object: pv/pvc-data, merge: {spec: {persistentVolumeReclaimPolicy: Retain}}}"
    result = provisioning(
        retain, "delete: pvc/data", "sleep: 1s", "delete: pv/pvc-data", "sleep: 1s"
    )
    assert result["verdict"] == "ok"
    assert (at_end(result, "volumes"), at_end(result, "disks")) == ({}, ["pvc-data"])


def test_a_final_error_after_the_work_and_a_late_call_each_leave_a_disk():
    def left_by(injection):
        steps = f"inject: {{call: CreateVolume, {injection}}}", "apply: pvc/data", "sleep: 20s"
        return signatures(provisioning(*steps, "delete: pvc/data"))

    assert left_by("code: Internal, effect: true") == ["no-disk-outlives-volume/creation-given-up"]
    assert left_by("delay: 1m, times: 1") == ["no-disk-outlives-volume/late-create"]


def test_a_finished_pod_keeps_a_deleted_claim():
    job = workload("Job", template="restartPolicy: Never")
    text = header("sleep: 1m", "delete: pvc/data") + claim() + job
    result = simulate(text)
    assert signatures(result) == ["deletions-finish/claim-in-use"]
    assert "has finished" in result["findings"][0]["cause"][-1]
    assert "Delete pod web-1" in working_remedies(text)


def test_a_deleted_volume_waits_for_its_claim_and_then_for_the_attacher():
    def ending(*steps):
        return signatures(simulate(header(RUNNING, *steps) + claim() + pod()))

    unused, both = ("delete: pod/a", "sleep: 1m"), ("delete: pv/pv-1", "delete: pvc/data")
    assert ending(*both) == []  # the pod still runs
    assert ending(*unused, "delete: pv/pv-1") == ["deletions-finish/volume-bound"]
    assert ending(*unused, *both) == []
    assert ending(*unused, "stop: attacher", *both) == ["deletions-finish/attacher-down"]


def test_a_volume_that_is_applied_again_after_its_disk_was_deleted():
    source = "persistentVolumeReclaimPolicy: Delete, csi: {driver: example.com, volumeHandle: v}"
    again = "apply: pv/pv-1", "apply: pvc/data", "apply: pod/a"
    text = header("delete: pvc/data", "sleep: 5s", *again, spec="deferred: [pod/a]")
    assert signatures(simulate(text + claim(source) + pod())) == ["pods-start/disk-deleted"]


def test_recycling_is_said_not_to_be_modelled():
    source = "persistentVolumeReclaimPolicy: Recycle, nfs: {server: nas, path: /a}"
    assert simulate(header("delete: pvc/data") + claim(source) + IDLE)["verdict"] == "undecided"


def test_faults_that_heal_leave_no_claim_pending_and_no_volume_behind():
    faults = "faults: {max: 2, kinds: [csi-error, csi-timeout, api-error, restart-provisioner]}"
    steps = "apply: pvc/data", "sleep: 20m", "delete: pvc/data"
    text = header(*steps, spec=f"{DRIVER}\n  {faults}") + storage_class() + asking() + IDLE
    assert explore(scenario_of(text), Budget(60)).signatures == []


def test_the_example_in_the_docs_gives_what_it_expects():
    page = (ROOT / "docs/claims.md").read_text()
    scenario = scenario_of(page.partition("```yaml\n")[2].partition("```")[0])
    assert run(scenario).signatures == [scenario.expect_run.signature]


# Feature gates


@pytest.mark.parametrize(("release", "is_on"), [("1.29", "true"), ("1.31", "false")])
def test_a_gate_turns_its_change_on_or_off(release, is_on):
    spec = f"{DRIVER}\n  featureGates: {{HonorPVReclaimPolicy: {is_on}}}"
    result = provisioning("delete: pv/pvc-data", "delete: pvc/data", spec=spec, release=release)
    assert result["verdict"] == ("ok" if is_on == "true" else "leak")


@pytest.mark.parametrize(
    ("release", "gates", "error"),
    [
        ("1.22", "HonorPVReclaimPolicy: true", "lacks this gate; try 1.23"),
        ("1.34", "HonorPVReclaimPolicy: false", "cannot be turned off"),
        ("1.34", "honorPVReclaimPolicy: true", "HonorPVReclaimPolicy"),
        ("1.34", "SidecarContainers: maybe", "true or false"),
    ],
)
def test_a_gate_that_kubernetes_would_refuse(release, gates, error):
    with pytest.raises(InputError, match=error):
        provisioning("sleep: 1s", spec=f"featureGates: {{{gates}}}", release=release)


def test_a_gate_that_is_not_modelled_is_undecided():
    result = provisioning("sleep: 1s", spec="featureGates: {VolumeAttributesClass: true}")
    assert result["unmodelled"] == ["the feature gate VolumeAttributesClass"]


NO_NAMESPACE = claim("csi: {driver: example.com, volumeHandle: vol-1}, claimRef: {name: data}")


@pytest.mark.parametrize(
    ("volume", "reference"),
    [(NO_NAMESPACE, "namespace: default"), (claim(), "name: data")],
    ids=["adds", "keeps"],
)
def test_a_patch_of_a_claim_ref_is_merged_into_the_stored_one(volume, reference):
    patch = f"patch: {{object: pv/pv-1, merge: {{spec: {{claimRef: {{{reference}}}}}}}}}"
    assert simulate(header(patch, "sleep: 1m", "apply: pod/a") + volume + pod())["verdict"] == "ok"


def test_a_claim_ref_with_no_namespace_matches_no_claim():
    (finding,) = simulate(NO_NAMESPACE + pod())["findings"]
    assert finding["signature"] == "pods-start/unbindable-claim"
    assert "no namespace" in str(finding)


def test_a_volume_whose_claim_ref_is_cleared_is_not_bound_until_it_is_available():
    volume = PersistentVolume(name="pv-1", source=EmptyDirSource(), phase="Released")
    assert VolumeIndex([volume]).best_match(Claim(name="data")) is None
    assert VolumeIndex([evolve(volume, phase="Available")]).best_match(Claim(name="data"))


@pytest.mark.parametrize("is_deleted", [True, False])
def test_old_copies_of_a_claim_that_comes_and_goes_are_said_to_be_left_out(is_deleted):
    steps = "apply: pvc/data", "sleep: 1s", *["delete: pvc/data"] * is_deleted
    result = simulate(header(*steps) + storage_class() + asking() + pod(volume="emptyDir: {}"))
    assert any("old copy of the claim data" in each for each in result["assumed"]) == is_deleted
