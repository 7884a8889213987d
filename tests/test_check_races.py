"""How a check tells a rare race that the release has anyway from one that came with the fix."""

from pathlib import Path

from volsim._scenario.reading.document import Value
from volsim._scenario.scenario import Overrides, load
from volsim._search.counterexample import load_counterexample
from volsim._search.explore import Budget
from volsim._sim.runs import quiet_run
from volsim._tools.check.check import _is_known_race
from volsim._tools.check.comparison import Evidence, Fix, evidence
from volsim._tools.check.harms import is_rare_race
from volsim._tools.check.probe import Case, Setting, probe
from volsim._tools.check.races import mechanisms, shown_by_experiments
from volsim._tools.check.regressions import Regressions, _Inquiry
from volsim._tools.check.workloads.parts import App, Scene, Workload


def saved_run(name):
    path = Path(__file__).parent / "counterexamples" / f"{name}.json"
    scenario, plan, *_ = load_counterexample(str(path), Overrides())
    return quiet_run(scenario, plan)


def test_a_race_has_come_only_until_a_run_without_the_fix_shows_its_mechanism():
    race = saved_run("double-unstage")
    signature = race.signatures[0]
    found = Regressions(chance_harms={signature: Evidence(signature, race, race)})
    found.known |= mechanisms(saved_run("orphan-sweep-eats-vol-data"))
    assert list(found.new_chance_harms()) == [signature]
    found.known |= mechanisms(race)
    assert found.new_chance_harms() == {}


def test_a_bug_has_gone_though_its_plan_now_meets_another_known_race():
    setting = Setting(Fix(pr=104526), Overrides(Value("1.21", "", 0)), ())
    race = saved_run("stale-node-hides-attachment")
    base = setting.base(Case("stale-node-hides-attachment", 0, ()))
    late = dict.fromkeys(race.plan, 20000)
    proof = evidence("pods-start/listed-only-in-cache", base, setting.fix, late)
    assert proof.signature in proof.after.signatures
    assert _is_known_race(setting, Budget(1), proof)


def test_a_harm_that_needs_no_delay_is_no_rare_race():
    race, certain = saved_run("double-unstage"), quiet_run(load(["overlay-subpath"]), {})
    assert is_rare_race(race.scenario, race, race.signatures[0], 0)
    assert not is_rare_race(certain.scenario, certain, certain.signatures[0], 0)


def test_an_experiment_shows_a_mechanism_only_on_a_release_that_has_its_bug():
    run = quiet_run(load(["overlay-subpath"]), {})

    def is_shown(release):
        experiment = load(["overlay-subpath"], Overrides(Value(release, "", 0)))
        return mechanisms(run) <= set(shown_by_experiments(run.findings, [experiment], Budget(1)))

    assert (is_shown("1.17"), is_shown("1.34")) == (True, False)


def test_a_fix_is_not_blamed_for_a_harm_that_it_only_lets_a_pod_meet_sooner(monkeypatch):
    setting = Setting(Fix(pr=115268), Overrides(Value("1.25", "", 0)), ())
    comes_back = Scene(1, "delete", "fails", length=1, is_reversed=True, rest=1)
    case = Case(Workload(apps=(App(), App()), scenes=(Scene(trouble="kubelet"), comes_back)), 0, ())
    probed = probe(setting, case._replace(varied_runs=0))

    def blamed():
        _Inquiry(found := Regressions(), setting).follow_up(case, probed)
        return list(found.came)

    assert blamed() == []
    monkeypatch.setattr("volsim._tools.check.regressions.is_ahead", lambda *_: False)
    assert blamed() == ["nothing-leaks/orphaned-directory"]
