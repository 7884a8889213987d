"""Real patches, written with public names alone, and what `check` says of them."""

import pytest

import volsim as api
from tests.helpers import ROOT, RUNNING, claim, header, pod, volsim


@pytest.fixture(autouse=True)
def in_their_folder(monkeypatch):
    monkeypatch.chdir(ROOT / "tests/cases/patches")


@api.always
def no_flood(state):
    return sum("NewUnmounter failed" in line.message for line in state.log) < 5


@api.always
def one_unpublish(state):
    return sum(call.method == "ControllerUnpublishVolume" for call in state.calls) <= 1


WITH_BUG_624 = {"properties": [one_unpublish], "fixes": ["bug624.py"]}


@api.always
def no_forbidden_watch(state):
    return not any("watch error" in event.message for event in state.events)


@pytest.mark.parametrize(
    ("patch", "signature", "given"),
    [
        ("scan.py", "nothing-leaks/staging-not-found", {}),
        ("fix114736.py", "pods-terminate/not-mounted-is-an-error", {}),
        ("fix129664.py", "nothing-leaks/attach-no-longer-required", {}),
        ("fix131311.py", "nothing-leaks/volume-data-lost", {}),
        ("fix122211.py", "pods-terminate/map-path-forgotten", {}),
        ("fix125767.py", "volumes-are-reclaimed/failed-before-reclaim", {}),
        ("fix131907.py", "resizes-end/driver-error", {}),
        ("fix120086.py", "no-flood/broken", {"properties": [no_flood]}),
        ("fix126961.py", "no-forbidden-watch/broken", {"properties": [no_forbidden_watch]}),
        ("fix624.py", "one-unpublish/broken", WITH_BUG_624),
    ],
)  # fmt: skip
def test_a_pull_request_goes_end_to_end(patch, signature, given, monkeypatch):
    monkeypatch.setattr("volsim._search.nearby.VARIATIONS", 15)
    done = api.check(patch, **{"runs": 2} | given)
    assert (done.outcome, signature in done.went) == ("fixes", True), str(done)


@pytest.mark.parametrize(
    ("patch", "scenario", "signature"),
    [
        ("unmounts_neighbour.py", "two.yaml", "pods-start/not-staged"),
        ("gives_up.py", "busy.yaml", "no-detach-under-live-filesystem/override"),
        ("ignore_stage_error.py", "stage-times-out.yaml", "csi-order/step-skipped"),
    ],
)
def test_a_harmful_patch_breaks_its_scenario(patch, scenario, signature):
    assert signature in api.run(scenario, fixes=[patch]).signatures


def test_a_slowdown_regresses():
    done = api.check("slow_unstage.py", runs=1)
    assert done.outcome == "regresses"
    assert any(each.startswith("a disk takes longer to detach: 5m") for each in done.slower)
    assert "| slower |" in done.to_markdown()


def test_a_line_that_never_ran_is_shown_and_makes_a_strict_check_inconclusive(tmp_path):
    source = (ROOT / "tests/cases/patches/fix114736.py").read_text()
    unreached = '        if path == "/nowhere":\n            return\n        try:\n'
    (path := tmp_path / "fix.py").write_text(source.replace("        try:\n", unreached))
    outcome = volsim("check", path, "pr114736.yaml", "--runs", 1, "--strict")
    assert outcome.exit_code == 1
    assert outcome.stdout.splitlines()[0].endswith("inconclusive")
    assert "  12: return" in outcome.stdout.splitlines()[:6]


def test_a_driver_cleans_up_in_the_background():
    assert api.run(api.load("mountpoint.yaml", drivers=["mountpoint.py"])).verdict == "ok"


@pytest.mark.parametrize(
    ("step", "verdict"), [("sleep: 1s", "ok"), ("restart: driver/node-1", "unsafe")]
)
def test_a_node_plugin_loses_its_memory_in_a_restart(step, verdict):
    text = header(RUNNING, step, "sleep: 30s", "delete: pod/a") + claim() + pod()
    assert api.run(api.loads(text), fixes=["remembers_staging.py"]).verdict == verdict


def test_an_ownership_walk_fails_on_a_dead_mount():
    events = api.run("pr131311.yaml").to_json()["events"]
    assert any("applyFSGroup failed" in each["message"] for each in events)


def test_a_step_deletes_a_volume_attachment():
    calls = api.run("pr126961.yaml").to_json()["calls"]
    assert "ControllerUnpublishVolume" in [each["call"] for each in calls]


def test_a_step_changes_a_csi_driver():
    assert "nothing-leaks/attach-no-longer-required" in api.run("pr129664.yaml").signatures
    fixed = api.run(api.load("pr129664.yaml", kubernetes="1.36"))
    assert fixed.signatures == ["no-detach-under-live-filesystem/attach-no-longer-required"]


@pytest.mark.parametrize(
    ("patch", "message"),
    [
        ("loops.py", "loops.py:9: this loop never ends"),
        ("fractional_sleep.py", "fractional_sleep.py:10: mount_device yields a Sleep"),
    ],
)  # fmt: skip
def test_a_patch_that_cannot_run_gets_its_line(patch, message):
    outcome = volsim("check", patch, "--runs", 1)
    assert (outcome.exit_code, message in outcome.stderr) == (2, True)


def test_a_populator_that_waits_for_a_time_looks_again(tmp_path):
    (fix := tmp_path / "linger.py").write_text('''"""Keep a stopped pod's volumes until 100 s."""
from volsim.model import SECOND, Populator
KUBERNETES = "1.34"
class Fix(Populator):
    def should_runtime_be_removed(self, uid):
        has_stopped = super().should_runtime_be_removed(uid)
        if has_stopped and (left := 100 * SECOND - self.client.now()) > 0:
            self.look_again(uid, left)
            return False
        return has_stopped
''')

    @api.eventually
    def unpublished_then(state):
        calls = (each for each in state.calls if each.method == "NodeUnpublishVolume")
        return [round(each.time) for each in calls] == [100]

    scenario = ROOT / "tests/recordings/csi-happy-path/scenario.yaml"
    assert api.run(scenario, fixes=[fix], properties=[unpublished_then]).verdict == "ok"
