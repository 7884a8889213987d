"""A live cluster, driven from Python."""

import pytest

import volsim
from tests.helpers import claim, pod
from volsim._scenario.steps import control, timing
from volsim._scenario.steps.registry import STEPS
from volsim._sim.executors import execute

BY_THE_SCRIPT = control.__name__, timing.__name__
RUNNING = {"wait": {"pod": "a", "status": "Running"}}
TARGET = "/var/lib/kubelet/pods/<a>/volumes/kubernetes.io~csi/pv-1/mount"


@pytest.fixture
def cluster():
    return volsim.Simulation(volsim.loads(claim() + pod(), kubernetes="1.34"))


def test_time_passes_only_when_it_is_asked_to(cluster):
    assert (cluster.state.time, cluster.state.pods["a"].status) == (0, "Pending")
    cluster.advance("30s")
    assert (cluster.state.time, cluster.state.pods["a"].status) == (30, "Running")
    assert TARGET in cluster.state.nodes["node-1"].mounts


def test_it_goes_on_after_a_finding_and_its_scenario_replays(cluster):
    cluster.do(RUNNING)
    cluster.do({"open": {"as": "backup", "node": "node-1", "path": TARGET}})
    cluster.do("delete: pod/a")
    stuck = cluster.settle()
    assert stuck.signatures == ["pods-terminate/open-file"]
    assert volsim.run(cluster.scenario).findings == stuck.findings
    assert any(each["works"] for each in stuck.to_json()["findings"][0]["remedies"])
    cluster.do("close: backup")
    assert cluster.settle().verdict == volsim.run(cluster.scenario).verdict == "ok"
    assert stuck.verdict == "stuck"


def test_a_step_that_fails_says_why_and_a_wrong_one_changes_nothing(cluster):
    assert cluster.do("kill: {pod: a}") == "container app is not running"
    with pytest.raises(volsim.InputError, match='did you mean "delete"'):
        cluster.do({"delet": "pod/a"})
    assert cluster.do(RUNNING) is None


def test_a_scenarios_own_steps_come_first():
    cluster = volsim.Simulation("subpath-held-open")
    assert cluster.state.pods["a"].deleting
    assert cluster.settle().signatures == volsim.run("subpath-held-open").signatures


def test_each_step_that_acts_has_an_executor():
    acting = [each for each in STEPS.values() if each.__module__ not in BY_THE_SCRIPT]
    assert [each for each in acting if each not in execute.registry] == []
