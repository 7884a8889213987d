"""`volsim check`: its outcomes, what it will not pass, and what it says of a broken fix."""

import json
import runpy

import pytest

import volsim as api
from tests.guards import source as source_of_mutant
from tests.helpers import ROOT, volsim
from volsim._scenario.scenario import Overrides
from volsim._search.explore import Budget
from volsim._sim.runs import quiet_run
from volsim._tools.check import steering
from volsim._tools.check.check import check, read_fix
from volsim._tools.check.probe import Case, Setting
from volsim._tools.check.workloads.parts import Workload
from volsim._views.terminal.check_report import SUPERFICIAL

OVERLAY = "pods-terminate/overlay-device-number"
DEMO, RACE = "stage-timeout-forgotten", "no-detach-under-live-filesystem/forgotten-mount"
HEAD = 'from volsim.model import *\nKUBERNETES = "1.17"\n'


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def few_regression_runs(monkeypatch):
    """For a test that looks only at the named scenario."""
    monkeypatch.setattr("volsim._tools.check.check.REGRESSION_FACTOR", 1)


def fix(owner, method, *body, head=HEAD):
    lines = "".join(f"        {line}\n" for line in body)
    with open("fix.py", "w") as file:
        file.write(f"{head}class Fix({owner}):\n    def {method}:\n{lines}")
    return "fix.py"


def checked(*arguments, runs=10):
    outcome = volsim("check", *arguments, "--runs", runs, "--json")
    result = json.loads(outcome.stdout)
    assert outcome.exit_code == (result["outcome"] != "fixes")
    return result


@pytest.mark.parametrize(
    ("name", "outcome", "fate", "signature"),
    [
        ("trust-umount", "fixes", "went", OVERLAY),
        ("recheck-mount-point", "does-not-fix", "stayed", OVERLAY),
        (
            "lazy-unmount",
            "regresses",
            "came",
            "no-detach-under-live-filesystem/held-after-lazy-unmount",
        ),
        ("own-peer-group", "fixes", "went", "pods-terminate/open-file-in-copy"),
    ],
)
def test_a_shipped_fix_gives_what_the_docs_say(name, outcome, fate, signature):
    result = checked(name, runs=6)
    assert (result["outcome"], result[fate][0]) == (outcome, signature)
    assert list(result["counterexamples"]) == result["came"] + result["stayed"]
    assert (
        f"| `{name}` | `{result['scenarios'][0]}` | `{outcome}` |"
        in (ROOT / "docs/fixes.md").read_text()
    )


def test_a_short_check_says_that_its_sweep_is_unfinished(monkeypatch):
    short = api.check("trust-umount", runs=1, jobs=1)
    assert SUPERFICIAL in str(short)
    assert SUPERFICIAL in short.to_markdown()
    monkeypatch.setattr(steering, "guarantees", list)
    monkeypatch.setattr(steering, "swept", lambda *_: [DEMO])
    assert SUPERFICIAL not in str(api.check("trust-umount", runs=6, jobs=1))


def test_a_fix_can_read_the_clock_and_post_an_event():
    body = (
        'self.client.post_warning(use.pod, "Slow", f"at {self.client.now() // SECOND} s")',
        "yield from super().mount_volume(use, remount)",
    )
    path = fix("OperationGenerator", "mount_volume(self, use, remount)", *body)
    events = api.run(api.load(DEMO, fixes=[path])).to_json()["events"]
    (event,) = (each for each in events if each["reason"] == "Slow")
    assert (event["type"], event["message"]) == ("Warning", f"at {int(event['t'])} s")


def test_an_override_that_changes_nothing_does_not_fix(few_regression_runs):
    assert volsim("new", "fix", "MountDevice", DEMO, "-o", "fix.py").exit_code == 0
    result = checked("fix.py", runs=3)
    assert (result["outcome"], result["went"], result["came"]) == ("does-not-fix", [], [])
    assert result["search"]["runsThatCalledFix"]
    assert RACE in result["stayed"]  # which takes more than three runs to find


def test_a_fix_that_only_moves_a_race_does_not_fix(few_regression_runs, monkeypatch):
    """It stages twice, and the saved fault strikes the first call, whose error it ignores."""
    monkeypatch.setattr("volsim._search.nearby.VARIATIONS", 15)
    body = (
        *("try:", "    yield from super().mount_device(spec)", "except Failure:", "    pass"),
        *("yield from self.unmount_device(spec)", "yield from super().mount_device(spec)"),
    )
    path = fix("CsiPlugin", "mount_device(self, spec)", *body)
    saved = ROOT / "tests/formats/counterexample-1.json"
    assert RACE in api.replay(saved).signatures
    assert RACE not in api.replay(saved, fixes=[path]).signatures
    assert RACE in checked(path, DEMO, runs=10)["stayed"]


def test_a_fix_that_never_ran_does_not_pass():
    result = checked(
        fix("Attacher", "sync_attach(self, a)", "pass", head=HEAD.replace("17", "2")),
        "gce-pd-second-reader",
    )
    assert result["outcome"] == "does-not-fix"
    assert "never ran" in result["why"]


def test_a_fix_that_lets_no_pod_start_does_not_pass():
    result = checked(
        fix("Reconciler", "mount_attached_volume(self, use)", "pass"), "overlay-subpath", runs=3
    )
    assert OVERLAY in result["went"]
    assert result["outcome"] == "regresses"
    assert "no pod of overlay-subpath ever starts" in result["why"]


def test_a_bad_flag_is_refused_even_where_no_scenario_is_named():
    outcome = volsim("check", fix("Mounter", "path_exists(self, path)", "pass"), "--revert", 5)
    assert (outcome.exit_code, "--revert" in outcome.stderr) == (2, True)


def test_an_interrupted_check_does_not_pass():
    def interrupt(text, share, found):
        if text.startswith("regressions"):
            raise KeyboardInterrupt

    done = check(read_fix("trust-umount"), [], Overrides(), Budget(2, report=interrupt))
    assert (list(done.went), done.outcome) == ([OVERLAY], "inconclusive")


def test_a_bug_that_was_not_there_is_not_cured():
    result = checked("trust-umount", "--kubernetes", "1.30", runs=2)
    assert result["outcome"] == "does-not-fix"
    assert "even without the fix" in result["why"]


def test_a_release_with_the_pull_request_is_compared_with_itself_without_it(few_regression_runs):
    assert RACE in checked("82492", DEMO, "--kubernetes", "1.18", runs=25)["went"]


@pytest.mark.parametrize("name", ["subpaths-first"])
def test_a_removed_guard_regresses_with_a_shrunk_workload(name, tmp_path):
    (tmp_path / "mutant.py").write_text(source_of_mutant(name))
    done = api.check("mutant.py", runs=8)
    assert done.outcome == "regresses"
    for signature, result in done.came.items():
        result.save("saved.json")
        assert signature in api.replay("saved.json", fixes=["mutant.py"]).signatures
        assert signature not in api.replay("saved.json").signatures


def test_what_it_writes(tmp_path):
    outputs = (
        "--markdown",
        "pr.md",
        "--save",
        "found",
        "--plot",
        "both.svg",
        "--pytest",
        "test_it.py",
    )
    shown = volsim("check", "lazy-unmount", "--runs", 1, *outputs).stdout
    assert all(text in shown for text in ("Without the fix", "With the fix", "not a proof"))
    summary = (tmp_path / "pr.md").read_text()
    assert "**regresses**" in summary
    assert r"pods/\<a\>/volume-subpaths" in summary
    came = next((tmp_path / "found").glob("came-no-detach*"))
    assert json.loads(volsim("replay", came, "--json").stdout)["verdict"] == "unsafe"
    test = runpy.run_path("test_it.py")
    next(each for name, each in test.items() if name.endswith("_reproduces"))()


def test_a_counterexample_names_its_fix_but_never_runs_it(tmp_path):
    body = (
        "yield from self.mounter.unmount(target, lazy=True)",
        "yield from self.mounter.remove(target)",
    )
    fix("Subpather", "clean_subpath(self, target)", *body, head=HEAD + "open('ran', 'w').close()\n")
    volsim("explore", "subpath-held-open", "--fix", "fix.py", "--runs", 1, "--save", "saved.json")
    assert volsim("replay", "saved.json", "--fix", "fix.py").exit_code == 0
    (tmp_path / "ran").unlink()
    saved = json.loads((tmp_path / "saved.json").read_text())
    (tmp_path / "fix.py").write_text((tmp_path / "fix.py").read_text() + "\n")
    (tmp_path / "saved.json").write_text(json.dumps(saved | {"python": ["fix", "fix.py"]}))
    outcome = volsim("replay", "saved.json")
    assert (outcome.exit_code, (tmp_path / "ran").exists()) == (1, False)
    assert "It was saved with fix.py" in outcome.stderr


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("x = (", "fix.py:3: not Python"),
        ("1 / 0", "fix.py:3: the file raised ZeroDivisionError"),
        ("raise SystemExit(0)", "fix.py:3: the file raised SystemExit"),
        ("x = 1", "fix.py: this overrides nothing"),
        ("class F(Mounter):\n def unmont(self, path): pass", 'fix.py:4: Mounter has no method unmont, and nothing calls this one; did you mean "unmount"?'),
        ("class F(Mounter):\n def GetMountRefs(self, path): pass", 'did you mean "get_mount_refs"?'),
        ("class F(Mounter):\n def bind(self, *a): pass", "fix.py:4: Mounter.bind cannot be overridden"),
        ("class F(Pod):\n pass", "fix.py:3: Pod cannot be subclassed"),
        ("class F(Mounter):\n def unmount(self, path): pass", "fix.py:4: unmount must take (self, path, force_after=None, lazy=False)"),
        ("class F(Mounter):\n def is_not_mount_point(self, path): yield", "takes no time, so it cannot yield"),
        ("class F(Mounter):\n def path_exists(self, path):\n  self.unmount(path)", "fix.py:5: write `yield from self.unmount(...)`"),
        ("class F(Mounter):\n seen = []\n def path_exists(self, path): pass", "seen would be shared by all runs"),
        ("class F(Mounter):\n def path_exists(self, path):\n  return {}[path]", "fix.py:5: path_exists raised KeyError"),
        ("class F(Mounter):\n def path_exists(self, path):\n  return self.client", "no attribute 'client'; docs/overridable.md lists"),
        ("class F(Mounter):\n def path_exists(self, path):\n  return 3", "fix.py:5: after this, the model fails with TypeError"),
        ("class F(Mounter):\n def path_exists(self, path):\n  yield 3", "fix.py:5: path_exists yields 3"),
        ("KUBERNETES = 1.20\nclass F(Mounter):\n def path_exists(self, path): pass", "say which release this fix is written for"),
        ('KUBERNETES = "1.9"\nclass F(Mounter):\n def path_exists(self, path): pass', "fix.py: KUBERNETES: Kubernetes 1.9 is not modelled"),
    ],
)  # fmt: skip
def test_a_broken_fix_gets_its_line_and_cause(tmp_path, source, message):
    (tmp_path / "fix.py").write_text(HEAD + source + "\n")
    outcome = volsim("check", "fix.py", "overlay-subpath", "--runs", 1, "--markdown", "pr.md")
    assert (outcome.exit_code, outcome.stdout, (tmp_path / "pr.md").exists()) == (2, "", False)
    assert message in outcome.stderr


def test_a_fix_that_never_rests_is_not_searched(few_regression_runs, monkeypatch):
    monkeypatch.setattr("volsim._sim.simulation.MOST_EVENTS_TO_SETTLE", 2000)
    monkeypatch.setattr("volsim._sim.simulation.MOST_AUDITED_TO_SETTLE", 2000)
    method = "cleanup_mount_point(self, path, extensive, force_after=None)"
    endless = read_fix(fix("Mounter", method, "while True:", "    yield Sleep(1000)"))
    done = check(endless, ["overlay-subpath"], Overrides(), Budget(1))
    assert (done.outcome, done.searches) == ("regresses", [])
    assert done.came["run-settles/limit"].after.scenario.name == "overlay-subpath"


def test_a_fix_whose_loops_take_ever_longer_is_cut_short_in_a_generated_workload(monkeypatch):
    method = "path_exists(self, path)"
    body = "for _ in range(1000): pass", "return (yield from super().path_exists(path))"
    setting = Setting(read_fix(fix("Mounter", method, *body)), Overrides(), ())
    scenario = setting.fix.applied_to(setting.base(Case(Workload(("nfs",)), 0, ())))
    assert quiet_run(scenario, {}).signatures == []
    monkeypatch.setattr("volsim._sim.simulation.MOST_AUDITED_TURNS", 500)
    assert quiet_run(scenario, {}).signatures == ["run-settles/limit"]
