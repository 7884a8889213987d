"""The guarantees of a check: what a cluster must go on doing, and refusing, with any fix."""

import pytest
from attrs import evolve

import volsim
from tests.helpers import volsim as command
from volsim._scenario.fix_files import read_overrides
from volsim._scenario.scenario import load
from volsim._scenario.steps.control import AssertStep, CheckpointStep, NoteStep
from volsim._sim.runs import quiet_run, run
from volsim._tools.check import guarantees, steering
from volsim._views.terminal.check_report import steps_of
from volsim_models.api.klog import Log

BY_NAME = {path.stem: path for path in guarantees.guarantees()}
NEVER_REMOUNTS = '''"""Mount each volume once."""
from volsim.model import Reconciler
KUBERNETES = "1.34"
class Fix(Reconciler):
    def mount_attached_volume(self, use):
        if self.actual.pod_state(use) != "mounted":
            yield from super().mount_attached_volume(use)
'''


def audited_run(path, overrides=None):
    return quiet_run(evolve(load([str(path)], overrides), is_audited=True), {})


def sweep_only(monkeypatch, name):
    """Has a check take up that guarantee alone, so that a few runs reach it."""
    monkeypatch.setattr(steering, "guarantees", lambda: [BY_NAME[name]])


def broken_guarantees(before, after):
    return guarantees.broken_guarantees(BY_NAME[before.scenario.name], before, after)


@pytest.mark.parametrize("name", BY_NAME)
def test_it_holds_on_the_newest_release(name):
    result = quiet_run(load([str(BY_NAME[name])]), {})
    assert (result.verdict, [each for each in result.steps if each.error]) == ("ok", [])
    kinds = (type(each.step) for each in result.steps)
    assert (
        next(each for each in kinds if each in (NoteStep, AssertStep, CheckpointStep)) is NoteStep
    )


@pytest.mark.parametrize("name", ["containers-that-cannot-start", "objects-that-come-late"])
def test_warnings_are_known_without_a_recording(name):
    scenario = load([str(BY_NAME[name])])
    assert quiet_run(scenario, {}).effort.warned == run(scenario).effort.warned != {}


def run_edited(tmp_path, name, old, new):
    text = BY_NAME[name].read_text()
    assert old in text
    (path := tmp_path / "edited.yaml").write_text(text.replace(old, new))
    return audited_run(BY_NAME[name]), audited_run(path)


def test_only_an_assertion_that_held_without_the_fix_is_broken(tmp_path):
    refused, started = run_edited(tmp_path, "single-pod-volume", "OncePod]", "Once]")
    assert [str(each) for each in broken_guarantees(refused, started).values()] == [
        "it no longer holds that a second pod does not start on a ReadWriteOncePod volume: "
        "for pod b, it is Running"
    ]
    assert broken_guarantees(started, refused) == broken_guarantees(started, started) == {}


def test_a_write_that_could_not_be_tried_does_not_name_the_guarantee():
    path = BY_NAME["volume-with-a-group"]
    before, after = (audited_run(path, read_overrides("1.24", fixes)) for fixes in ([], ["110670"]))
    assert [str(each) for each in broken_guarantees(before, after).values()] == [
        "it no longer holds that a container is running in time, with its volume in reach: "
        "pod a cannot write: container app is not running"
    ]


def test_a_broken_guarantee_is_told_with_its_first_new_warning(tmp_path):
    runs = run_edited(tmp_path, "host-ports", "    - delete: pod/a\n", "    - sleep: 1s\n")
    (difference,) = broken_guarantees(*runs).values()
    *_, warning, last = steps_of(difference)
    assert "only with the fix, pod/c gets NodePorts" in warning
    assert last.endswith("this is false: assert: {pod: c, status: Running}")


def test_what_a_later_release_shows_otherwise_is_not_guaranteed():
    path = BY_NAME["volume-being-deleted"]
    before, after = (
        audited_run(path, read_overrides("1.22.0", fixes)) for fixes in ([], ["104526"])
    )
    listed = (each.checkpoints["detaching"]["nodes"]["node-1"] for each in (before, after))
    assert [each["volumesAttached"] for each in listed] == [[], ["pv-other"]]
    assert broken_guarantees(before, after) == {}


def test_a_pod_may_be_refused_in_another_way(tmp_path):
    selector = "  nodeName: node-1\n  nodeSelector: {zone: b}\n"
    waits, rejected = run_edited(
        tmp_path, "volume-of-another-zone", "  nodeName: node-1\n", selector
    )
    assert rejected.steps[2].error.message == "it is NodeAffinity"
    assert [each for each in broken_guarantees(waits, rejected) if "not start" in each] == []


@pytest.mark.parametrize("name", ["other-selinux-label", "containers-that-cannot-start"])
def test_a_warning_may_be_added_but_not_taken_away(monkeypatch, name):
    warned = audited_run(BY_NAME[name])
    monkeypatch.setattr(Log, "warning_event", lambda *arguments: None)
    silent = audited_run(BY_NAME[name])
    (difference,) = broken_guarantees(warned, silent).values()
    assert difference.details.endswith("has no Warning event")
    assert broken_guarantees(silent, warned) == {}


def test_a_pod_must_go_on_being_able_to_write(tmp_path):
    allowed, denied = run_edited(tmp_path, "volume-with-a-group", 'gid: "1234"', 'gid: "1"')
    (difference,) = broken_guarantees(allowed, denied).values()
    assert difference.details.startswith("pod a cannot write")


def test_a_fix_that_breaks_one_regresses(tmp_path, monkeypatch):
    sweep_only(monkeypatch, "change-during-a-sync")
    (path := tmp_path / "fix.py").write_text(NEVER_REMOUNTS)
    done = volsim.check(path, runs=4, jobs=1)
    assert (done.outcome, done.came, done.slower) == ("regresses", {}, [])
    assert "reaches a" in done.broken[0]
    assert done.to_json()["broken"] == done.broken
    assert "this is false: assert: {pod: a, canUse: /settings/second}" in str(done)
    assert "step: delete pod/a" not in str(done)  # which comes after it
    assert "| broken |" in done.to_markdown()


def test_the_run_that_breaks_one_is_saved_and_replays(tmp_path, monkeypatch):
    sweep_only(monkeypatch, "change-during-a-sync")
    (path := tmp_path / "fix.py").write_text(NEVER_REMOUNTS)
    command("check", path, "--runs", "4", "--jobs", "1", "--save", tmp_path / "found")
    replayed = command("replay", tmp_path / "found/broken-1.json", "--fix", path)
    assert "/settings/second" in replayed.output


def test_a_checkpoint_must_show_what_it_does_on_the_newest_release(tmp_path):
    waits, gone = run_edited(tmp_path, "grace-periods", "Seconds: 120", "Seconds: 10")
    gone = evolve(gone, steps=[evolve(each, error=None) for each in gone.steps])
    (difference,) = broken_guarantees(waits, gone).values()
    assert difference.details == "the status of pod a is absent, and without the fix Terminating"
    assert broken_guarantees(gone, waits) == {}
