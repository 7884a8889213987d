"""Each reproduced upstream bug has a saved counterexample, which its fix cures.

`volsim explore NAME --save tests/counterexamples/NAME.json` writes one.
"""

import json

import pytest

from tests.helpers import ROOT, claim, header, pod, simulate, volsim
from volsim._engine.choices import Chooser
from volsim._scenario.reading.sources import experiments
from volsim._scenario.reports import report_of
from volsim._scenario.scenario import Overrides, load
from volsim._search.counterexample import load_counterexample
from volsim._search.nearby import look_nearby
from volsim._sim.runs import run
from volsim._tools.check.check import read_fix
from volsim._views.result_json import result_json
from volsim_models.core.releases import STRUCTURAL

SAVED = ROOT / "tests/counterexamples"
REPORTS = {name: found for name, path in experiments().items() if (found := report_of(name, path))}


def replayed(name):
    saved = load_counterexample(str(SAVED / f"{name}.json"), Overrides())
    return saved, run(saved.scenario, Chooser(saved.plan))


def cures():
    for name, report in REPORTS.items():
        if report.fix and report.fix.pr and report.fix not in STRUCTURAL:
            yield name, str(report.fix.pr)
        elif not (report.fix and report.fix.pr):
            yield from ((name, each.stem) for each in experiments()[name].parent.glob("*.py"))


@pytest.mark.parametrize("name", REPORTS)
def test_the_counterexample_replays_and_links_to_its_report(name):
    saved, result = replayed(name)
    signature = load([name]).known_signature
    assert (result.verdict, result.plan) == (saved.expected.verdict, saved.plan)
    assert len(saved.plan) <= 5
    links = {each["signature"]: each["upstream"] for each in result_json(result)["findings"]}
    assert REPORTS[name].url in links[signature]


@pytest.mark.parametrize("name", REPORTS)
def test_the_counterexample_is_of_the_shipped_scenario(name):
    saved, _ = replayed(name)
    assert run(load([name]), Chooser(saved.plan)).signatures == replayed(name)[1].signatures


@pytest.mark.parametrize(("name", "fix"), list(cures()))
def test_with_its_fix_neither_the_counterexample_nor_a_run_like_it_shows_the_bug(
    name, fix, monkeypatch
):
    monkeypatch.setattr("volsim._search.nearby.VARIATIONS", 6)
    monkeypatch.setattr("volsim._search.nearby.MOVES", 15)
    saved, result = replayed(name)
    fixed = read_fix(fix).applied_to(saved.scenario)
    assert look_nearby(fixed, result, saved.scenario.known_signature) is None


def test_a_release_that_has_the_fix_gets_no_link():
    """A subPath on a hung server blocks before the forced unmount, with the same signature."""
    text = experiments()["nfs-umount-hangs"].read_text().replace("/data}", "/data, subPath: a}")
    links = {}
    for release in ("1.20", "1.34"):
        outcome = volsim("run", "-", "--json", "--kubernetes", release, stdin=text)
        (finding,) = json.loads(outcome.stdout)["findings"]
        assert finding["signature"] == "pods-terminate/hung-storage"
        links[release] = finding["upstream"]
    assert links == {"1.20": [REPORTS["nfs-umount-hangs"].url], "1.34": []}


def test_a_finding_with_another_cause_gets_no_link():
    """A pod can start on a mount that is believed to be there with no reboot too."""
    text = header(
        "wait: {call: NodePublishVolume}",
        "delay: {site: removeMountDir, duration: 3s}",
        "sleep: 1s",
        "delete: {object: pod/a, force: true}",
    )
    (finding,) = simulate(text + claim() + pod(), "1.20")["findings"]
    assert (finding["signature"].endswith("believed-mounted"), finding["upstream"]) == (True, [])


def test_the_terminal_names_the_report_and_its_fix():
    shown = " ".join(volsim("run", "subpath-configmap-restart").stdout.split())
    assert "issues/68211 (fixed in 1.19 by 89629)" in shown
