"""Remedies are tried, and what comes of each is reported."""

import pytest

from tests.helpers import (
    ROOT,
    RUNNING,
    TWO_NODES,
    claim,
    header,
    on,
    pod,
    recorded_scenario,
    scenario_of,
    volsim,
    workload,
)
from volsim._engine.choices import Chooser
from volsim._scenario.scenario import Overrides, load
from volsim._search.counterexample import load_counterexample
from volsim._sim.runs import run
from volsim._tools.remedies.trial import with_remedies
from volsim._views.result_json import result_json

SUBPATH = "/var/lib/kubelet/pods/<a>/volume-subpaths/pv-1/app/0"
HELD = (RUNNING, f"open: {{as: backup, node: node-1, path: {SUBPATH}/log}}", "delete: pod/a")
WEB_RUNNING = "wait: {pod: web-1, status: Running}"
ROLL_OUT = "patch: {object: deploy/web, merge: {spec: {template: {metadata: {labels: {v: b}}}}}}"


def remedies(scenario):
    finding = result_json(with_remedies(run(scenario)))["findings"][0]
    return {each["remedy"]: each for each in finding["remedies"]}


def outcomes(scenario):
    return {name: (each["works"], each["breaks"]) for name, each in remedies(scenario).items()}


def held(*more):
    return scenario_of(header(*HELD, *more) + claim() + pod(mount="subPath: x"), "1.34")


def test_each_remedy_for_an_open_file_says_what_it_breaks():
    assert outcomes(held()) == {
        'End process "backup"': (True, []),
        f"Unmount {SUBPATH} lazily": (
            True,
            ["no-detach-under-live-filesystem/held-after-lazy-unmount"],
        ),
        "Restart the kubelet on node-1": (False, []),
        "Force-delete pod a": (True, ["nothing-leaks/open-file"]),
        "Run 1.37 instead": (False, []),
    }
    summary = remedies(held())["Force-delete pod a"]["summary"]
    assert summary.startswith(
        "Force-delete pod a: the pod is removed after 1s, but the mount leaks"
    )
    assert "the disk never detaches. First confirm that its containers have stopped" in summary


def test_a_remedys_steps_can_be_pasted_into_the_scenario():
    (step,) = remedies(held())['End process "backup"']["steps"]
    assert run(held(str(step))).verdict == "ok"


def test_on_a_dead_node_the_taint_is_quick_and_a_force_delete_takes_six_minutes():
    tried = remedies(recorded_scenario("node-crash-deployment", "1.34"))
    assert tried["Taint node-1 out-of-service"]["works"]
    result = with_remedies(run(recorded_scenario("node-crash-deployment", "1.34")))
    took = {each.action: each.took for each in result.finding("pods-start/node-off").remedies}
    assert took["Taint node-1 out-of-service"] < 60_000 < 360_000 < took["Force-delete pod web-1"]


def test_the_first_release_without_the_bug_is_named():
    assert outcomes(load(["overlay-subpath"]))["Run 1.25 instead"] == (True, [])


def test_deleting_the_neighbour_is_tried_when_it_holds_the_file():
    assert outcomes(load(["shared-fuse-subpath"]))["Delete the neighbour, pod web-1"] == (True, [])


def test_a_pod_that_is_only_deleted_is_not_said_to_run():
    scenario = scenario_of(header(RUNNING, "stop: node/node-1") + claim() + pod())
    taint = remedies(scenario)["Taint node-1 out-of-service"]
    assert (taint["works"], "nothing makes another" in taint["summary"]) == (False, True)
    assert outcomes(scenario)["Power node-1 on"] == (True, [])


def test_what_is_down_or_cordoned_is_brought_back():
    hung = header(RUNNING, "stop: storage/pv-1") + claim() + pod()
    assert outcomes(scenario_of(hung))["Bring the server of pv-1 back"] == (True, [])
    cordoned = header("drain: node-1", "apply: pod/a") + claim() + pod()
    assert outcomes(scenario_of(cordoned))["Uncordon node-1"] == (True, [])


def test_a_successors_wait_is_part_of_a_force_deletes_price():
    force = remedies(recorded_scenario("node-crash-out-of-service", "1.20"))[
        "Force-delete pod web-0"
    ]
    assert "the pod is removed after 1s, and its successor runs after 6m" in force["summary"]


@pytest.mark.parametrize(
    ("text", "mend"),
    [
        (
            header(spec="missing: [secret/tls]") + pod(volume="secret: {secretName: tls}"),
            "Create secret/tls",
        ),
        (
            header(spec="nodes: [{name: node-1, missingMountHelpers: [nfs]}]")
            + pod(volume="nfs: {server: nas, path: /export}"),
            "Install mount.nfs on node-1",
        ),
        (
            header(WEB_RUNNING, ROLL_OUT, spec=TWO_NODES) + claim() + workload(),
            "Give deployment/web the Recreate strategy",
        ),
    ],
    ids=["secret", "helper", "recreate"],
)
def test_the_real_mend_is_offered_and_works(text, mend):
    assert remedies(scenario_of(text))[mend]["outcome"] == "works"


def test_a_force_delete_and_the_out_of_service_taint_say_what_to_confirm_first():
    found = remedies(load(["gce-pd-dead-node"], on("1.34")))
    risky = [each for name, each in found.items() if name.startswith(("Force-delete", "Taint"))]
    assert len(risky) == 2
    assert all(each["confirmFirst"] in each["summary"] for each in risky)


def test_a_report_fits_one_screen_and_verbose_has_the_rest():
    brief, whole = (volsim("run", "subpath-held-open", *more).stdout for more in ([], ["-v"]))
    assert len(brief.splitlines()) <= 40
    assert "    fails  " not in brief
    assert "    fails  " in whole


def stale_share():
    spec = "volumes: [{name: pv-1, forgetsHandles: true}]"
    steps = WEB_RUNNING, "sleep: 1h", "restart: server/pv-1"
    share = claim("csi: {driver: smb.csi.k8s.io, volumeHandle: a}", "ReadWriteMany")
    return scenario_of(header(*steps, spec=spec) + share + workload(), "1.34")


def test_only_a_new_staging_cures_a_stale_share():
    tried = remedies(stale_share())
    assert [name for name, each in tried.items() if each["works"]] == [
        "Scale deployment/web to 0, and back once its volumes are unmounted",
        "Reboot node-1",
    ]
    summary = tried["Restart the container of pod web-1"]["summary"]
    assert summary.endswith("the volume stays unusable, and pod web-1 cannot start again")


def test_a_volume_is_unusable_only_since_its_trouble():
    assert run(stale_share()).findings[0].since > 3_600_000


def test_making_a_deleted_claim_again_warns_of_its_data():
    steps = WEB_RUNNING, "delete: pvc/data", "delete: pod/web-1", "sleep: 2m"
    spec = "{accessModes: [ReadWriteOnce]}"
    given = f"---\n{{kind: PersistentVolumeClaim, metadata: {{name: data}}, spec: {spec}}}"
    tried = remedies(scenario_of(header(*steps) + given + workload()))
    assert "empty volume" in tried["Create persistentvolumeclaim/data"]["confirmFirst"]


def test_the_node_in_a_volumes_zone_is_uncordoned():
    nodes = "nodes: [{name: node-1, labels: {zone: a}}, {name: node-2, labels: {zone: b}}]"
    term = "{matchExpressions: [{key: zone, operator: In, values: [a]}]}"
    affinity = f"nodeAffinity: {{required: {{nodeSelectorTerms: [{term}]}}}}"
    disk = claim(f"csi: {{driver: example.com, volumeHandle: a}}, {affinity}")
    text = header(WEB_RUNNING, "drain: node-1", spec=nodes) + disk + workload()
    assert remedies(scenario_of(text))["Uncordon node-1"]["works"]


def test_a_remedy_says_when_it_hangs_on_the_schedulers_choice():
    lacking = (f"{{name: node-{number}, missingMountHelpers: [nfs]}}" for number in (2, 3))
    nodes = f"nodes: [{{name: node-1}}, {', '.join(lacking)}]"
    uncordon = "patch: {object: node/node-1, merge: {spec: {unschedulable: false}}}"
    steps = WEB_RUNNING, "drain: node-1", "sleep: 1m", uncordon
    text = header(*steps, spec=nodes) + workload(volume="nfs: {server: nas, path: /a}")
    tried = remedies(scenario_of(text))
    assert tried["Delete pod web-2"]["summary"].endswith("which node the scheduler picks")
    assert "scheduler" not in tried["Install mount.nfs on node-2"]["summary"]


def test_a_remedy_is_tried_on_a_node_that_the_scheduler_did_not_prefer():
    text = header(WEB_RUNNING, ROLL_OUT, spec=TWO_NODES) + claim() + workload()
    tried = remedies(scenario_of(text))
    for name in ("web-1", "web-2"):  # each one's successor may go where it was
        assert tried[f"Delete pod {name}"]["summary"].endswith("which node the scheduler picks")
    assert "scheduler" not in tried["Give deployment/web the Recreate strategy"]["summary"]


def test_a_remedy_whose_pod_fits_only_one_node_does_not_hang_on_the_scheduler():
    cordon = "patch: {object: node/node-2, merge: {spec: {unschedulable: true}}}"
    text = header(WEB_RUNNING, ROLL_OUT, "sleep: 1m", cordon, spec=TWO_NODES) + claim() + workload()
    remedy = remedies(scenario_of(text))["Delete pod web-2"]
    assert remedy["works"]
    assert "scheduler" not in remedy["summary"]


def test_a_finalizer_that_is_taken_off_an_attachment_is_the_root_of_its_leak():
    clear = "patch: {object: volumeattachment/pv-1, merge: {metadata: {finalizers: null}}}"
    steps = RUNNING, "stop: attacher", "delete: pod/a", "sleep: 1m", clear, "start: attacher"
    result = run(scenario_of(header(*steps) + claim() + pod()))
    assert result.signatures == ["nothing-leaks/attachment-finalizer-removed"]


def test_a_release_that_only_moves_a_race_is_not_offered_as_its_cure():
    path = ROOT / "tests/counterexamples/in-use-dropped-during-stage.json"
    saved = load_counterexample(str(path), Overrides())
    result = with_remedies(run(saved.scenario, Chooser(saved.plan)))
    remedies = result.finding("nothing-leaks/orphaned-directory").remedies
    (upgrade,) = (each for each in remedies if each.summary.startswith("Run 1."))
    assert upgrade.summary.endswith("With other timing it still does")


def test_deleting_its_claim_frees_a_deleted_volume():
    steps = header(RUNNING, "delete: pod/a", "sleep: 1m", "delete: pv/pv-1")
    remedy = remedies(scenario_of(steps + claim() + pod()))["Delete claim data"]
    assert remedy["works"]
    assert "First confirm that its data is not needed" in remedy["summary"]


def test_a_job_that_has_failed_is_made_again_after_each_remedy():
    again = "job/web and create it again"
    job = workload(
        "Job", "activeDeadlineSeconds: 90", "restartPolicy: Never", "secret: {secretName: s}"
    )
    assert outcomes(scenario_of(header("sleep: 3m", spec="missing: [secret/s]") + job)) == {
        f"Create secret/s, then delete {again}": (True, []),
        f"Delete {again}": (False, []),
    }
    tried = outcomes(recorded_scenario("job-restarts-reach-backoff-limit"))
    assert tried["Delete job/work and create it again"] == (False, [])
