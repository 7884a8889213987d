"""Exhaustive search, stories, bisection, and workers."""

import json
import os
import re
import signal
import time
from contextlib import closing
from itertools import count

import pytest

import volsim as api
from tests.helpers import ROOT, claim, header, pod, scenario_of, volsim
from volsim._engine.choices import Chooser, Label
from volsim._scenario.scenario import load
from volsim._search import dask_workers
from volsim._search.exhaustive import all_schedules
from volsim._search.explore import Budget, explore
from volsim._search.shrink import shrink
from volsim._search.workers import workers_for
from volsim._sim.runs import quiet_run, run
from volsim._views.story import story

DEMO, RACE = "stage-timeout-forgotten", "no-detach-under-live-filesystem/forgotten-mount"
SMALL = header("wait: {pod: a, status: Running}") + pod(volume="emptyDir: {}")
IN_THIS_PROCESS = {
    "processes": False,
    "n_workers": 1,
    "threads_per_worker": 1,
    "protocol": "tcp",
    "host": "127.0.0.1",
    "dashboard_address": "127.0.0.1:0",
}
SECOND_UNSTAGE = {
    Label("kubelet/node-1", "pv-1", "NodeUnstageVolume.answer", 1): 100,
    Label("kubelet/node-1", "pv-1", "unmountDetachDevices", 2): 20,
}


def summary(search):
    return {key: result.plan for key, result in search.found.items()}, search.tally


@pytest.fixture(scope="module")
def alone():
    return summary(explore(load([DEMO]), Budget(80, seed=1), shrinking_runs=20))


def test_an_exhaustive_search_says_its_bound_and_whether_it_finished():
    whole = json.loads(volsim("explore", "-", "--exhaustive", "--json", stdin=SMALL).stdout)[
        "search"
    ]
    assert (whole["bound"], whole["finished"]) == (1, True)
    assert whole["runs"] == 1 + len(list(all_schedules(scenario_of(SMALL), 1)))
    assert {"lifecycle": "holder", "state": "idle", "event": "opened"} in whole["unreached"]
    exact = volsim("explore", "-", "--exhaustive", "--runs", whole["runs"], stdin=SMALL).stdout
    assert f"Finished: all {whole['runs']} plans with at most 1 departure" in exact
    cut = volsim("explore", "-", "--bound", 2, "--runs", 9, stdin=SMALL).stdout
    assert "Not finished: 9 of the plans with at most 2 departures" in cut
    assert all("not a proof" in each for each in (exact, cut))


def test_each_enumerated_plan_is_new_and_takes_effect():
    scenario = scenario_of(SMALL.replace("steps:", "faults: {kinds: [restart-kubelet]}\n  steps:"))
    plans = [each.plan for each in all_schedules(scenario, 2)]
    assert len({frozenset(each.items()) for each in plans}) == len(plans)
    assert max(sum(isinstance(value, str) for value in each.values()) for each in plans) == 1
    for plan in plans[:: len(plans) // 40]:
        assert quiet_run(scenario, plan).plan.keys() == {
            k for k, v in plan.items() if v != 1000 or "outage" not in k.site
        }


def test_a_story_says_what_overtook_what_and_by_how_much():
    scenario = load([str(ROOT / "benchmarks/races/second-unstage.yaml")])
    *_, overtaken, end = (line.text for line in story(run(scenario, Chooser(SECOND_UNSTAGE))))
    assert overtaken == (
        '"unmountDetachDevices" in kubelet/node-1 for pv-1 takes 20ms, not an instant; '
        "this overtakes it by 10ms: the kubelet marks pv-1 unstaged"
    )
    assert "in use after its last user" in end


def test_several_short_delays_shrink_to_one_long_one():
    scenario = scenario_of(header(spec="deadline: 4s") + pod(volume="emptyDir: {}"))
    sites = "RunPodSandbox", "StartContainer", "SyncPod"
    slow = quiet_run(scenario, {Label("kubelet/node-1", "<a>", site, 1): 1400 for site in sites})
    (signature,) = slow.signatures
    assert len([slow, *shrink(slow, signature)][-1].plan) == 1


def test_bisect_names_the_release_and_the_change():
    (finding,) = json.loads(volsim("bisect", "overlay-subpath", "--runs", 1, "--json").stdout)[
        "findings"
    ]
    assert finding["releases"] == [f"1.{minor}" for minor in range(17, 25)]
    (boundary,) = finding["boundaries"]
    assert (boundary["release"], boundary["what"]) == ("1.25", "goes")
    assert 109676 in [change["pr"] for change in boundary["changes"]]


def test_bisect_names_no_change_that_it_has_not_shown_to_matter(tmp_path):
    twice = ", ".join(f"{{name: {n}, persistentVolumeClaim: {{claimName: data}}}}" for n in "de")
    mounts = "[{name: d, mountPath: /d}, {name: e, mountPath: /e}]"
    spec = f"{{containers: [{{name: app, volumeMounts: {mounts}}}], volumes: [{twice}]}}"
    (path := tmp_path / "a.yaml").write_text(f"kind: Pod\nmetadata: {{name: a}}\nspec: {spec}")
    shown = volsim("bisect", path, "--runs", 1, "--jobs", 1).stdout
    assert "comes somewhere between 1.2 and 1.17" in shown
    assert "these whole designs could not be tried" in " ".join(shown.split())
    assert re.findall(r"with:\s+PR (\d+)", shown) == ["122140"]


def test_jobs_find_the_same_even_if_a_worker_is_killed(alone):
    killed = []

    def kill_one(text, share, found):
        if share > 0.2 and not killed:
            killed.append(next(iter(workers._pool._processes)))
            os.kill(killed[0], signal.SIGKILL)

    with closing(workers_for(jobs=2)) as workers:
        search = explore(load([DEMO]), Budget(80, None, 1, workers, kill_one), shrinking_runs=20)
        assert killed[0] not in workers._pool._processes
    assert RACE in search.found
    assert summary(search) == alone


def test_a_dask_cluster_finds_the_same_even_if_a_worker_is_killed(alone):
    distributed, killed = pytest.importorskip("distributed"), []

    def kill_one(text, share, found):
        if share > 0.2 and not killed:
            killed.append(cluster.workers[0].pid)
            os.kill(killed[0], signal.SIGKILL)

    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with distributed.LocalCluster(n_workers=2, **local) as cluster:
        with closing(workers_for(scheduler=cluster.scheduler_address)) as workers:
            search = explore(
                load([DEMO]), Budget(80, None, 1, workers, kill_one), shrinking_runs=20
            )
        done = api.check("trust-umount", runs=2, scheduler=cluster.scheduler_address)
    assert killed
    assert summary(search) == alone
    assert done.to_markdown() == api.check("trust-umount", runs=2).to_markdown()


def test_a_long_run_is_cut_short_when_the_time_is_up_and_its_finding_stays(monkeypatch):
    ticks = count()  # a clock on which each of the engine's events takes a second
    monkeypatch.setattr(time, "monotonic", lambda: next(ticks))
    search = explore(load(["subpath-held-open"]), Budget(None, seconds=50))
    assert (search.runs, search.signatures) == (1, ["pods-terminate/open-file"])
    assert search.seconds < 55
    assert search.worst_run() is search.typical


@pytest.mark.filterwarnings("ignore:Do not use the `random`")  # the threads of Dask do
def test_a_search_that_loses_its_dask_workers_keeps_its_findings(monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr(dask_workers, "SILENCE_SECONDS", 1)

    def lose(text, share, found):
        for each in cluster.workers.values() if found else ():
            cluster.sync(each.close)

    with (
        distributed.LocalCluster(**IN_THIS_PROCESS) as cluster,
        closing(workers_for(scheduler=cluster.scheduler_address)) as workers,
    ):
        budget = Budget(100_000, None, 1, workers, lose)
        search = explore(load(["subpath-held-open"]), budget, shrinking_runs=0)
    assert workers.lost.endswith("it has no workers left")
    assert search.interrupted
    assert "pods-terminate/open-file" in search.found


def test_a_dask_worker_with_other_code_is_refused(monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr(dask_workers, "source_digest", iter(["here", "there"]).__next__)
    with distributed.LocalCluster(**IN_THIS_PROCESS) as cluster:
        outcome = volsim("explore", DEMO, "--scheduler", cluster.scheduler_address)
    assert outcome.exit_code == 2
    assert "another version of volsim" in outcome.stderr


def test_a_config_map_can_change_between_a_subpaths_bind_and_its_containers_start(tmp_path):
    patch = "patch: {object: configmap/files, merge: {data: {key: new}}}"
    (path := tmp_path / "scenario.yaml").write_text(
        header("apply: pod/a", patch, "sleep: 1m", spec="kubernetes: '1.30'")
        + """---
kind: ConfigMap
metadata: {name: files}
data: {key: old}
---
kind: Pod
metadata: {name: a}
spec:
  restartPolicy: Never
  containers: [{name: app, volumeMounts: [{name: files, mountPath: /key, subPath: key}]}]
  volumes: [{name: files, configMap: {name: files}}]
"""
    )
    search = explore(load([str(path)]), Budget(100), awaited="pods-start/unlinked-source")
    assert search.typical.verdict == "ok"
    sites = {label.site for label in search.found["pods-start/unlinked-source"].plan}
    assert "EnsureExists" in sites


def test_a_long_story_keeps_its_troubles_and_counts_what_it_leaves_out():
    folders = [f"mkdir: {{node: node-1, path: /tmp/{number}}}" for number in range(9)]
    steps = folders[0], "stop: driver/node-1", *folders[1:], "apply: pod/a"
    lines = [text for _, text in story(run(scenario_of(header(*steps) + claim() + pod())))]
    assert lines[0].endswith("mkdir .../0 (and 3 more that this story leaves out)")
    assert (lines[1], len(lines)) == ("the scenario's step: stop driver/node-1", 9)
