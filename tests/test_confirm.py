"""All of `confirm` that needs no cluster. `make confirm` has the rest."""

import pytest

from tests.helpers import ROOT, RUNNING, claim, header, pod, recording, scenario_of, volsim
from volsim._scenario.scenario import Overrides
from volsim._search.counterexample import load_counterexample
from volsim._tools.confirm import cgroups, parts
from volsim._tools.confirm.agreement import compare
from volsim._tools.confirm.lab import wire
from volsim._tools.confirm.manifests import manifests_for
from volsim._tools.confirm.staging import stage

SAVED = ROOT / "tests/counterexamples"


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
        (header("stop: storage/pv-1") + claim() + pod(), "storage that hangs"),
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
    spec = manifests["pod/a"]["spec"]
    assert spec["containers"][0]["command"] == ["sleep", "86400"]
    assert ("hostPID" in spec, "securityContext" in spec["containers"][0]) == (False, False)
    assert manifests["persistentvolume/pvc-data"]["spec"]["claimRef"]["name"] == "data"
    assert "persistentvolumeclaim/data" in manifests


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


def test_the_wire_format_is_protobufs():
    assert wire.encode({1: 150, 2: "ab"}) == bytes.fromhex("089601 12026162")
    assert wire.decode(bytes.fromhex("089601 12026162")) == {1: "150", 2: "ab"}
