"""Behaviour that was read from the source of Kubernetes, its sidecars and real drivers."""

import pytest

import volsim as api
from tests.helpers import (
    RECORDINGS,
    ROOT,
    RUNNING,
    TWO_NODES,
    claim,
    header,
    pod,
    recorded_scenario,
    scenario_of,
    simulate,
    volsim,
    workload,
)
from tests.test_claims import asking, storage_class
from volsim._engine.choices import Chooser, Label
from volsim._sim import runs
from volsim._views.result_json import result_json

CASES = ROOT / "tests/cases/upstream"


def run(name, kubernetes=None):
    return api.run(api.load(CASES / f"{name}.yaml", kubernetes=kubernetes))


@pytest.mark.parametrize(
    ("name", "kubernetes", "signatures"),
    [
        (
            "attach-limit-fails-pod",
            None,
            ["pods-start/attach-limit", "nothing-leaks/finished-pod-keeps-volume"],
        ),
        ("attachment-deleted-while-down", None, ["pods-start/manual-detach"]),
        ("ebs-controller-lock", None, []),
        ("gce-attacher-reconciles", None, []),
        ("in-tree-disk-read-only-in-its-volume", None, ["pods-start/wanted-elsewhere"]),
        ("in-tree-disk-read-only-in-its-volume", "1.23", []),
        ("vsphere-in-wrong-root", None, ["pods-start/plugin-lacks-folder"]),
        ("nfs-driver-lock", None, ["pods-meet-deadline/driver-lock"]),
        ("profile-fsgroup-policy", None, ["pods-meet-deadline/fs-group"]),
        ("protected-claim-backport", None, []),
        ("cephfs-one-path-twice", None, ["nothing-leaks/deadlock"]),
        ("cephfs-relabelled", None, ["volumes-stay-usable/selinux-relabelled"]),
        ("cifs-subpath-deleted", "1.23", ["pods-terminate/unlinked-source"]),
        ("cifs-subpath-deleted", "1.24", []),
        ("driver-object-comes-late", "1.19", ["pods-start/attach-no-longer-required"]),
        ("driver-object-comes-late", "1.20", []),
        ("ended-pod-without-claim", None, []),
        ("ephemeral-claim-dumped-without-owner", None, []),
        ("ephemeral-claim-dumped-without-pod", None, []),
        ("ephemeral-claim-unmounted", None, []),
        ("rbd-trivial-attacher", None, []),
        ("republish-backport", None, []),
        ("rwop-fsgroup", None, []),
        ("rwop-fsgroup", "1.32", ["pods-meet-deadline/fs-group"]),
        ("single-pod-claim-preempts", "1.26", ["pods-start/single-pod-volume"]),
        ("single-pod-claim-preempts", "1.27", []),
        ("statefulset-applied-again", None, []),
        ("terminating-pv-attaches", None, ["pods-start/volume-deleted"]),
        ("two-readers", None, []),
        ("two-readers-rbd", None, []),
    ],
)
def test_signatures(name, kubernetes, signatures):
    assert run(name, kubernetes).signatures == signatures


@pytest.mark.parametrize(
    ("kubernetes", "status"),
    [("1.34", "ContainerCreating"), ("1.35", "VolumeAttachmentLimitExceeded")],
)
def test_a_pod_over_the_attach_limit_is_failed(kubernetes, status):
    result = run("attach-limit-fails-pod", kubernetes).to_json()
    assert result["checkpoints"]["end"]["pods"]["b"]["status"] == status


def test_a_new_controller_passes_over_the_attachment_of_a_driver_that_needs_none():
    assert "the CSIDriver needs no attach" in str(run("attachment-passed-over"))


def test_a_release_that_spares_only_the_typical_run_is_not_offered_as_a_cure():
    shown = volsim("run", CASES / "reattached-after-partition.yaml", "--verbose").stdout
    assert "this does not happen. With other timing it still does" in " ".join(shown.split())


def test_a_release_on_which_the_pod_never_starts_is_no_cure():
    shown = volsim("run", CASES / "glusterfs-stray-files.yaml", "--verbose").stdout
    assert "fails Run 1.37 instead: pod a does not start at all" in " ".join(shown.split())


def test_a_lost_staging_mount_cites_the_folder_that_was_deleted_by_hand():
    result = runs.run(recorded_scenario("volume-folder-cleared-by-hand", "1.30"))
    assert result.findings[0].sentences()[-1].endswith("the folder of pod a's mount by hand")


HUNG_ORPHAN = (RECORDINGS / "orphan-on-hung-server/scenario.yaml").read_text()


@pytest.mark.parametrize(("release", "hung"), [("1.17", "reconciler"), ("1.22", "sync loop")])
def test_a_pod_is_told_which_loop_hangs(release, hung):
    assert f"the kubelet's {hung} hangs" in str(simulate(HUNG_ORPHAN, release)["findings"][0])


def test_a_sync_loop_that_has_hung_goes_on_with_the_news_that_it_missed():
    text = HUNG_ORPHAN.replace(
        "- checkpoint: hung", "- start: storage/pv-1\n  - sleep: 1m\n  - checkpoint: back"
    )
    assert simulate(text, "1.22")["checkpoints"]["back"]["pods"]["b"]["status"] == "Running"


def test_a_controller_lock_refuses_the_retry():
    assert "Aborted" in [each["code"] for each in run("ebs-controller-lock").to_json()["calls"]]


def test_the_first_event_of_an_ownership_walk_gives_advice():
    events = run("fsgroup-events").to_json()["events"]
    first, second, *_ = (e["message"] for e in events if "ownership" in e["message"])
    assert "is taking longer than expected" in first
    assert second.endswith(" files.")


def test_a_mount_option_makes_the_volume_read_only():
    assert "read-only file system" in str(run("read-only-mount-option")).lower()


def test_two_volumes_with_one_handle_in_one_pod_name_the_handle():
    text = (RECORDINGS / "two-pvs-one-handle/scenario.yaml").read_text()
    (finding,) = simulate(text.replace("- {delete: pod/c}", ""), "1.34")["findings"]
    assert finding["signature"] == "pods-start/shared-handle"
    assert 'volumeHandle, "same"' in finding["cause"][-1]


def test_the_attacher_has_ten_workers():
    spec = "drivers: [{name: example.com, kind: disk, attachTime: 5s}]"
    rest = "".join(
        asking(f"c{n}") + pod(f"p{n}", f"persistentVolumeClaim: {{claimName: c{n}}}")
        for n in range(12)
    )
    result = simulate(header("sleep: 1m", spec=spec) + storage_class() + rest)
    times = [each["t"] for each in result["calls"] if each["call"] == "ControllerPublishVolume"]
    assert [time < times[0] + 5 for time in times] == [True] * 10 + [False] * 2


@pytest.mark.parametrize(("makes", "verdict"), [("true", "leak"), ("false", "ok")])
def test_a_late_stage_mounts_only_if_the_driver_makes_its_folder_again(makes, verdict):
    spec = f"drivers: [{{name: example.com, kind: network, makesStagingPath: {makes}}}]"
    late = "inject: {call: NodeStageVolume, delay: 150s, times: 1}"
    steps = late, "apply: pod/a", "wait: {call: NodeStageVolume}", "delete: pod/a"
    assert simulate(header(*steps, spec=spec) + claim() + pod())["verdict"] == verdict


@pytest.mark.parametrize(("kubernetes", "is_refused"), [("1.18", True), ("1.19", False)])
def test_an_early_provisioner_asks_to_delete_a_disk_that_is_attached(kubernetes, is_refused):
    steps = RUNNING, "delete: pvc/data", "delete: pod/a", "sleep: 3m"
    result = simulate(header(*steps) + storage_class() + asking() + pod(), kubernetes)
    codes = [each["code"] for each in result["calls"] if each["call"] == "DeleteVolume"]
    assert ("FailedPrecondition" in codes, codes[-1]) == (is_refused, "OK")


def test_a_lost_sandbox_that_is_slow_to_stop_leaves_time_to_publish_again():
    scenario = recorded_scenario("deleted-while-off", "1.34")
    slow = {Label("kubelet/node-1", "<a>", "StopPodSandbox", 1): 5000}
    for plan, is_tried in ({}, False), (slow, True):
        calls = result_json(runs.run(scenario, Chooser(plan)))["calls"]
        assert any(each["code"] == "Internal" for each in calls) == is_tried


@pytest.mark.parametrize(
    ("kubernetes", "signatures"), [("1.29.3", ["pods-start/found-mount-misnamed"]), ("1.29.4", [])]
)
def test_a_found_mount_keeps_its_provisional_name_without_the_selinux_gate(kubernetes, signatures):
    scenario = recorded_scenario("reboot-without-selinux-gate", kubernetes)
    assert runs.run(scenario).signatures == signatures


def test_a_refresh_that_fails_tears_a_config_map_down(tmp_path):
    steps = RUNNING, "patch: {object: configmap/cm, merge: {data: {k: z}}}", "sleep: 5m"
    text = header(*steps, spec="faults: {max: 1, kinds: [syscall-error]}")
    text += pod(volume="configMap: {name: cm}") + "---\nkind: ConfigMap\nmetadata: {name: cm}\n"
    (path := tmp_path / "refresh.yaml").write_text(text + "data: {k: x}")
    found = api.explore(path, runs=200)
    assert "no-volume-taken-from-container/syscall-error" in found.signatures


@pytest.mark.parametrize(
    ("spec", "merge", "is_refused"),
    [
        ("", "completions: 3", True),
        ("", "parallelism: 3", False),
        ("", "template: {spec: {nodeSelector: {a: b}}}", True),
        ("suspend: true", "template: {spec: {nodeSelector: {a: b}}}", False),
    ],
)
def test_a_job_keeps_its_completions_and_template(spec, merge, is_refused):
    step = f"patch: {{object: job/web, merge: {{spec: {{{merge}}}}}}}"
    job = workload("Job", spec, "restartPolicy: Never", "emptyDir: {}")
    assert ("error" in simulate(header(step) + job)["steps"][-1]) == is_refused


@pytest.mark.parametrize(("kubernetes", "is_lost"), [("1.23", True), ("1.24", False)])
def test_a_failed_write_of_one_node_loses_the_update_of_another(tmp_path, kubernetes, is_lost):
    text = header(RUNNING, spec=f"{TWO_NODES}\n  faults: {{max: 1, kinds: [api-error]}}")
    text += pod(spec="nodeName: node-1")
    text += pod("b", "persistentVolumeClaim: {claimName: other}", spec="nodeName: node-2")
    (path := tmp_path / "two.yaml").write_text(text)
    found = api.explore(api.load(path, kubernetes=kubernetes), runs=200)
    assert ("pods-start/node-update-lost" in found.signatures) == is_lost


@pytest.mark.parametrize(
    ("kubernetes", "signatures"), [("1.24", ["pods-start/unlisted-without-detach"]), ("1.25", [])]
)
def test_a_volume_that_is_wanted_just_after_a_failed_unlisting(kubernetes, signatures):
    steps = RUNNING, "delete: pod/a", "sleep: 9040ms", "apply: pod/b"
    scenario = scenario_of(header(*steps) + claim() + pod() + pod("b"), kubernetes)
    plan = {Label("controller-manager", "node-1", "patch node.fault", 2): "api-error"}
    assert runs.run(scenario, Chooser(plan)).signatures == signatures


@pytest.mark.parametrize(
    ("kubernetes", "signatures"), [("1.22", ["pods-start/found-mount-misnamed"]), ("1.23", [])]
)
def test_a_mount_that_is_wanted_just_after_it_was_found(kubernetes, signatures):
    steps = RUNNING, "sleep: 5s", "restart: kubelet/node-1", "sleep: 1m", "kill: {pod: a}"
    scenario = scenario_of(header(*steps) + claim() + pod(), kubernetes)
    plan = {
        Label("kubelet/node-1", "<a>", "makePodDataDirs", 1): 1000,
        Label("kubelet/node-1", "pv-1", "get persistentvolume.fault", 4): "api-error",
    }
    assert runs.run(scenario, Chooser(plan)).signatures == signatures


def test_a_sub_path_that_is_bound_while_its_volume_is_torn_down_is_explained():
    sites = "makeMounts", "MarkVolumeAsUnmounted"
    delays = [f"delay: {{site: {site}, duration: 3s, times: 1}}" for site in sites]
    text = header(*delays, "apply: pod/a", "sleep: 2s", "delete: pod/a")
    text += pod(volume="hostPath: {path: /logs}", mount="subPath: x")
    assert runs.run(scenario_of(text, "1.20")).signatures == ["nothing-leaks/untracked-mount"]
