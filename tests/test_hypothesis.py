"""Orderings as Hypothesis's own data, and the state machine over a live cluster."""

import os
import subprocess
import sys

import pytest
import yaml
from hypothesis import HealthCheck, Phase, example, given, seed, settings
from hypothesis.database import InMemoryExampleDatabase
from hypothesis.stateful import run_state_machine_as_test

import volsim
from volsim import strategies
from volsim.stateful import ClusterMachine

QUIET = settings(
    deadline=None,
    database=None,
    report_multiple_bugs=False,
    phases=[Phase.explicit, Phase.reuse, Phase.generate, Phase.shrink],
    suppress_health_check=[HealthCheck.too_slow],
)
RACE = volsim.load("stage-timeout-forgotten")
HARM = "no-detach-under-live-filesystem/forgotten-mount"


def runs_until_failure(*decorators):
    """Gives the runs of a property test that the race must not show in."""
    results = []

    def test(ordering):
        results.append(volsim.run(RACE, ordering))
        assert HARM not in results[-1].signatures

    test = given(strategies.orderings(RACE))(test)
    for decorator in decorators:
        test = decorator(test)
    with pytest.raises(AssertionError):
        test()
    return results


def test_hypothesis_shrinks_an_ordering_and_takes_it_back_as_an_example():
    minimal = runs_until_failure(settings(QUIET, max_examples=200), seed(0))[-1]
    assert len(minimal.departures) == 1
    again = runs_until_failure(
        settings(QUIET, phases=[Phase.explicit]), example(minimal.departures)
    )
    assert [each.departures for each in again] == [minimal.departures]


def test_the_example_database_keeps_a_failing_ordering():
    """A seed would turn the database off. One ordering in twenty fails, so 500 are plenty."""
    database = InMemoryExampleDatabase()
    kept = settings(QUIET, database=database, max_examples=500, phases=[Phase.generate])
    runs_until_failure(kept)
    reused = runs_until_failure(settings(kept, phases=[Phase.reuse]))
    assert HARM in reused[0].signatures


def test_a_failing_schedule_shrinks_to_a_short_story():
    scenario = volsim.load("double-unstage")
    results = (volsim.run(scenario, volsim.Schedule(each, 0.3, 0)) for each in range(300))
    failing = next(each for each in results if each.verdict != "ok")
    minimal = failing.shrink()
    assert len(failing.departures) > 10
    assert len(minimal.departures) <= 2
    assert minimal.signatures[0] == failing.signatures[0]


def test_explore_works_inside_given():
    runs = []

    @seed(0)
    @settings(QUIET, max_examples=2)
    @given(strategies.workloads("1.34", troubled=False))
    def test(workload):
        runs.append(volsim.explore(workload, runs=4).runs)

    test()
    assert runs == [4, 4]


def test_explore_leaves_the_hypothesis_home_and_profile_alone(tmp_path):
    program = """
import hypothesis.configuration, volsim
from hypothesis import settings
settings.register_profile("mine", max_examples=7)
settings.load_profile("mine")
volsim.explore("double-unstage", runs=4)
assert settings.default.max_examples == 7
print(hypothesis.configuration.storage_directory(intent_to_write=False).path)
"""
    environment = os.environ | {"HYPOTHESIS_STORAGE_DIRECTORY": str(tmp_path / "home")}
    command = [sys.executable, "-c", program]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert str(tmp_path / "home") in done.stdout, done.stderr
    assert list(tmp_path.iterdir()) == []


def test_the_machine_finds_a_race_from_manifests_alone_and_prints_a_scenario_that_replays():
    head, *manifests = yaml.safe_load_all(volsim.load("restart-forgets-staging").to_yaml())
    head["spec"] = {key: head["spec"][key] for key in ("kubernetes", "nodes", "drivers")}

    class Machine(ClusterMachine):
        scenario = volsim.loads(yaml.safe_dump_all([head, *manifests]))

    options = settings(QUIET, max_examples=200, stateful_step_count=8, phases=[Phase.generate])
    with pytest.raises(AssertionError, match="staging-not-found") as failure:
        run_state_machine_as_test(seed(0)(Machine), settings=options)
    printed = str(failure.value).partition("This scenario replays it:\n")[2]
    signature = str(failure.value).partition(":")[0]
    assert signature in volsim.run(volsim.loads(printed)).signatures
