"""All of `confirm` that needs no cluster. `make confirm` has the rest."""

import json
import signal
from itertools import pairwise
from pathlib import Path

import pytest

from tests.helpers import (
    RECORDINGS,
    ROOT,
    RUNNING,
    TWO_NODES,
    claim,
    header,
    pod,
    recorded_scenario,
    recording,
    scenario_of,
    simulate,
    volsim,
    workload,
)
from tests.test_recordings import RACES
from volsim._engine.choices import Chooser, Departure, Label
from volsim._scenario.scenario import Overrides
from volsim._search.counterexample import load_counterexample
from volsim._sim.runs import run
from volsim._tools.confirm import cgroups, launch, parts, staging, vm
from volsim._tools.confirm.agreement import compare
from volsim._tools.confirm.lab import adapt
from volsim._tools.confirm.manifests import manifests_for
from volsim._tools.confirm.preparation import Choices, assumptions, lab_input
from volsim._tools.confirm.races import is_plausible, plan_that_agrees
from volsim._tools.confirm.staging import stage
from volsim._views.result_json import result_json
from volsim_models.core.protocol import GOROUTINE, REQUEST, WATCH, phase

SAVED = ROOT / "tests/counterexamples"


def named(manifests, kind):
    (found,) = (each for each in manifests if each["kind"] == kind)
    return found


def staged(name):
    saved = load_counterexample(str(SAVED / f"{name}.json"), Overrides())
    return saved.scenario.known_signature, stage(saved.scenario, saved.plan)


@pytest.mark.parametrize(
    ("name", "step"),
    [("stage-timeout-forgotten", "DeadlineExceeded"), ("terminating-pod-unmounted", "kubelet/")],
)
def test_a_fault_becomes_steps_that_show_the_same_with_no_plan(name, step):
    signature, found = staged(name)
    assert (signature in found.result.signatures, found.result.plan) == (True, {})
    assert step in str(found.result.scenario.written_spec["steps"])


def test_a_pause_inside_the_kubelet_is_named_and_nothing_starts():
    outcome = volsim("confirm", SAVED / "double-unstage.json")
    assert outcome.exit_code == 2
    assert "cannot be staged" in outcome.stderr
    assert '"unmountDetachDevices" in kubelet/node-1' in outcome.stderr


@pytest.mark.parametrize(
    ("text", "refusal"),
    [
        (header("umount: {node: node-1, path: /proc/sys}") + pod(), "belongs to the lab"),
        (header("stop: storage/pv-1") + claim() + pod(), "add --vm, for storage that hangs"),
        (pod(mount="mountPropagation: Bidirectional"), "privileged"),
        (pod(volume="gcePersistentDisk: {pdName: a}"), "in-tree disks"),
    ],
)
def test_what_the_lab_cannot_or_must_not_do_is_refused(text, refusal):
    outcome = volsim("confirm", "-", stdin=text)
    assert (outcome.exit_code, refusal in outcome.stderr) == (2, True)


def test_a_missing_need_is_named_before_anything_is_set_up(monkeypatch, tmp_path):
    monkeypatch.setattr(parts.os, "geteuid", lambda: 1000)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    outcome = volsim("confirm", "overlay-subpath")
    assert (outcome.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert "confirm needs root" in outcome.stderr or "needs Linux" in outcome.stderr


def test_a_recording_is_not_replaced():
    folder = ROOT / "tests/recordings/csi-happy-path"
    outcome = volsim(
        "confirm", folder / "scenario.yaml", "--kubernetes", "1.34", "--record", folder
    )
    assert (outcome.exit_code, "1.34.json: it exists" in outcome.stderr) == (2, True)


def test_no_command_or_right_of_a_manifest_reaches_the_cluster():
    app = "command: [rm, -rf, /]\n      securityContext: {privileged: true}"
    manifests = manifests_for(scenario_of(header(RUNNING) + pod(app=app, spec="hostPID: true")))
    spec = named(manifests, "Pod")["spec"]
    assert spec["containers"][0]["command"] == ["sleep", "86400"]
    assert ("hostPID" in spec, "securityContext" in spec["containers"][0]) == (False, False)


def test_an_assumed_claim_is_left_to_the_provisioner_of_an_assumed_class():
    manifests = manifests_for(scenario_of(header(RUNNING) + pod()))
    storage_class = named(manifests, "StorageClass")
    wanted = named(manifests, "PersistentVolumeClaim")["spec"]["storageClassName"]
    assert wanted == storage_class["metadata"]["name"]
    assert storage_class["provisioner"] == named(manifests, "CSIDriver")["metadata"]["name"]
    assert "PersistentVolume" not in [each["kind"] for each in manifests]


def test_the_users_own_csi_driver_object_is_kept():
    given = "---\nkind: CSIDriver\nmetadata: {name: example.com}\nspec: {attachRequired: false}"
    manifests = manifests_for(scenario_of(claim() + pod() + given))
    assert named(manifests, "CSIDriver")["spec"] == {"attachRequired": False}


def test_a_plain_manifest_gets_a_checkpoint_while_its_pods_run():
    checkpoints = stage(scenario_of(pod()), {}).result.checkpoints
    assert checkpoints["running"]["pods"]["a"]["status"] == "Running"
    assert checkpoints["end"]["pods"] == {}


def test_the_comparison_has_both_sides_of_each_fact():
    old, new = (recording("stage-timeout-pod-deleted", each) for each in ("1.17", "1.34"))
    assert all(row.agrees for row in compare(old, old))
    leak = next(row for row in compare(old, new) if "globalmount" in row.fact and not row.agrees)
    assert (leak.real, leak.model) == (1, None)


def test_in_cgroup_v2_the_lab_goes_below_the_nearest_that_hands_controllers_down(tmp_path):
    (mine := tmp_path / "user.slice/session.scope").mkdir(parents=True)
    (tmp_path / "cgroup.controllers").touch()
    (own := tmp_path / "own").write_text("0::/user.slice/session.scope\n")
    for group, handed in (
        (mine, ""),
        (mine.parent, "memory pids"),
        (tmp_path, "cpu cpuset memory pids"),
    ):
        (group / "cgroup.subtree_control").write_text(handed)
    assert cgroups.parents(tmp_path, own) == [tmp_path]
    (tmp_path / "cgroup.subtree_control").write_text("memory")
    assert cgroups.parents(tmp_path, own) == []


def test_an_undecided_scenario_runs_only_to_be_recorded():
    text = pod() + "---\nkind: VolumeSnapshot\nmetadata: {name: s}\n"
    outcome = volsim("confirm", "-", stdin=text)
    assert (outcome.exit_code, "cannot be given a VolumeSnapshot" in outcome.stderr) == (2, True)
    outcome = volsim("confirm", "-", stdin=pod(volume="iscsi: {iqn: a}"))
    assert (outcome.exit_code, "--record DIR runs it" in outcome.stderr) == (2, True)


@pytest.mark.parametrize(
    ("command", "complaint"),
    [("no-such-driver --x", "not a program"), ("", "not a program"), ("sh 'a", "no closing")],
)
def test_a_driver_that_cannot_be_run_is_refused(command, complaint):
    outcome = volsim("confirm", "-", "--csi-driver", command, stdin=pod())
    assert (outcome.exit_code, complaint in outcome.stderr) == (2, True)


def test_the_virtual_machine_has_no_network_and_can_write_only_its_output(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    (boot := tmp_path / "volsim-lab/guest/boot").mkdir(parents=True)
    (boot / "vmlinuz-1").touch()
    command = vm.qemu_command(tmp_path, [Path("/usr"), Path("/a,b")], nodes=1)
    shares = [word for flag, word in pairwise(command) if flag == "-virtfs"]
    assert ("-nic", "none") in pairwise(command)
    assert [each.split(",")[1] for each in shares if "readonly=on" not in each] == [
        f"path={tmp_path}/out"
    ]
    assert "path=/a,,b," in shares[2]


def test_claims_and_their_calls_are_compared_only_as_far_as_both_sides_have_them():
    def differing(real_claims, model_claims):
        real, model = (recording("csi-happy-path", "1.34") for _ in range(2))
        for result, claims in ((real, real_claims), (model, model_claims)):
            result["checkpoints"]["end"] |= {"claims": claims} if claims is not None else {}
        return [row.fact for row in compare(real, model) if not row.agrees]

    bound = {"data": {"phase": "Bound", "capacity": 1}}
    assert differing(bound, None) == differing(bound, {"data": {"phase": "Bound"}}) == []
    assert differing(bound, {"data": {"phase": "Bound", "capacity": 2}}) == [
        "end: capacity of claim data"
    ]
    assert differing(bound, {}) == differing({}, bound) == ["end: phase of claim data"]


def test_a_race_is_settled_by_a_plan_and_an_error_is_not():
    name = "two-gone-while-down"
    typical = run(recorded_scenario(name, "1.24"))
    found = plan_that_agrees(typical, recording(name, "1.24"), result_json)
    assert [each.label.site for each in found.departures] == ["syncStates"]
    name = "secret-subpath-overlay"
    typical = run(recorded_scenario(name, "1.34"))
    assert plan_that_agrees(typical, recording(name, "1.17"), result_json, most_runs=10) is None


@pytest.mark.parametrize(("name", "release"), RACES)
def test_each_recorded_race_is_plausible(name, release):
    departures = run(recorded_scenario(name, release), Chooser(RACES[name, release])).departures
    assert departures and is_plausible(departures)


@pytest.mark.parametrize(
    ("choices", "expected"),
    [
        ([(WATCH, 900), (GOROUTINE, 3000), (phase(0, 60_000), 59_000)], True),
        ([(WATCH, 7000)], False),
        ([(REQUEST, 2000)], False),
        ([(GOROUTINE, 3000)] * 2, False),
        ([(None, "csi-error")], False),
    ],
)
def test_only_short_delays_are_plausible(choices, expected):
    label = Label("actor", "subject", "site", 1)
    assert is_plausible(Departure(0, label, value, spread) for spread, value in choices) is expected


def test_what_only_a_long_delay_explains_is_no_race():
    steps = "sleep: 1s", "apply: pod/a", "sleep: 12s"
    scenario = scenario_of(header(*steps) + pod(volume="emptyDir: {}"))

    class LateWatches(Chooser):
        def number(self, label, spread):
            return 25_000 if spread is WATCH and label.actor == "scheduler" else spread.typical

    typical, real = run(scenario), result_json(run(scenario, LateWatches({})))
    assert not all(row.agrees for row in compare(real, result_json(typical)))
    assert plan_that_agrees(typical, real, result_json) is None


def test_a_write_that_only_one_side_refuses_is_a_difference():
    text = header(RUNNING, "delete: pod/a", "sleep: 60s", "delete: pod/a") + pod()
    refusing, accepting = simulate(text), simulate(text)
    del accepting["steps"][-1]["error"]
    assert all(row.agrees for row in compare(refusing, refusing))
    for sides in ((refusing, accepting), (accepting, refusing)):
        assert [e.fact for e in compare(*sides) if not e.agrees] == ["refused: delete pod/a (#2)"]


PORTS = "ports: [{containerPort: 8080, hostPort: 80}, {containerPort: 53, protocol: UDP}]"
SPREAD = "topologySpreadConstraints: [{maxSkew: 1, topologyKey: kubernetes.io/hostname}]"


def dropped(scenario):
    said = assumptions(scenario, lab_input(scenario, Choices()))
    return [each.split("`")[1] for each in said if "is dropped" in each]


def test_host_ports_and_spread_constraints_are_kept():
    scenario = scenario_of(header(RUNNING, spec=TWO_NODES) + pod(spec=SPREAD, app=PORTS))
    spec = named(manifests_for(scenario), "Pod")["spec"]
    assert spec["containers"][0]["ports"] == [{"containerPort": 80, "hostPort": 80}]
    assert ("topologySpreadConstraints" in spec, dropped(scenario)) == (True, [])


@pytest.mark.parametrize(("network", "taken"), [("", []), ("hostNetwork: true", [53])])
def test_a_port_in_a_patch_is_taken_only_on_the_hosts_network(network, taken):
    scenario = scenario_of(header("sleep: 1s", spec=TWO_NODES) + workload(template=network))
    given = named(manifests_for(scenario), "Deployment")
    containers = [{"name": "app", "ports": [{"containerPort": 53}]}]
    merge = {"spec": {"template": {"spec": {"containers": containers}}}}
    patched = adapt.merged(adapt.with_written_network(given, scenario.documents), merge)
    (container,) = adapt.pod_spec(adapt.with_lab_containers(patched, False))["containers"]
    assert [each["hostPort"] for each in container.get("ports", ())] == taken


def test_what_is_dropped_and_could_place_a_pod_is_named():
    patch = "patch: {object: deployment/web, merge: {spec: {template: {spec: {priority: 5}}}}}"
    text = header(patch, spec=TWO_NODES) + pod(app="resources: {requests: {cpu: 1}}") + workload()
    assert dropped(scenario_of(text)) == ["resources", "priority"]


def test_rules_that_an_assumed_node_always_meets_are_dropped_and_named():
    scenario = scenario_of(pod(spec=SPREAD, app=PORTS))
    spec = named(manifests_for(scenario), "Pod")["spec"]
    assert ("topologySpreadConstraints" in spec, "ports" in spec["containers"][0]) == (False, False)
    assert dropped(scenario) == ["topologySpreadConstraints", "ports"]


@pytest.fixture
def cluster_that_records(monkeypatch):
    """Stands in for the real cluster, and gives these recordings of one scenario in turn."""

    def give(name, *releases):
        made = iter([recording(name, each) for each in releases])
        monkeypatch.setattr(parts, "missing_needs", lambda *_: [])
        monkeypatch.setattr(parts, "set_up", lambda *_: None)
        monkeypatch.setattr(signal, "signal", lambda *_: None)
        monkeypatch.setattr(launch, "run_for_real", lambda *_: next(made))
        monkeypatch.setattr(staging, "CLEARANCE", -(10**9))  # the recordings had no added wait
        return RECORDINGS / name / "scenario.yaml"

    return give


def test_tries_repeat_a_run_until_it_agrees(cluster_that_records):
    path = cluster_that_records("secret-subpath-overlay", "1.17", "1.34", "1.17")
    outcome = volsim("confirm", path, "--kubernetes", "1.34", "--tries", "3", "--json")
    assert (outcome.exit_code, json.loads(outcome.stdout)["tries"]) == (0, 2)


def test_a_missed_race_says_so_first_and_assumptions_are_printed(cluster_that_records):
    path = cluster_that_records("two-gone-while-down", "1.24")
    outcome = volsim("confirm", path, "--kubernetes", "1.24")
    assert (outcome.exit_code, outcome.stdout.startswith("This try missed a race.")) == (1, True)
    assert "the lab's own driver stands in for" in outcome.stdout
