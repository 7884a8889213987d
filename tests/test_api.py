"""The Python API."""

import runpy
import subprocess
import sys

import pytest
from hypothesis import Phase, find, given, seed, settings

import volsim
from tests.helpers import RUNNING, claim, header, pod, workload
from volsim import strategies

LIFE = header(RUNNING, "delete: pod/a") + claim() + pod()
QUICK = settings(max_examples=25, deadline=None, database=None)


@volsim.always
def staged_only_with_a_pod(state):
    return bool(state.pods) or not state.nodes["node-1"].mounts


def test_an_always_property_is_checked_between_steps_and_a_search_breaks_it(tmp_path):
    scenario, signature = volsim.loads(LIFE), "staged-only-with-a-pod/broken"
    assert volsim.run(scenario, properties=[staged_only_with_a_pod]).verdict == "ok"
    result = volsim.explore(scenario, properties=[staged_only_with_a_pod], runs=40).found[signature]
    assert (result.verdict, len(result.story)) == ("unsafe", 3)
    result.write_test(tmp_path / "test_it.py")
    runpy.run_path(str(tmp_path / "test_it.py"))["test_staged_only_with_a_pod_broken_reproduces"]()


def test_an_eventually_property_is_checked_at_rest_only():
    gone = volsim.eventually(lambda state: not state.pods, "gone")
    assert volsim.run(volsim.loads(LIFE), properties=[gone]).verdict == "ok"
    kept = volsim.run(volsim.loads(header(RUNNING) + pod()), properties=[gone])
    assert (kept.verdict, kept.signatures) == ("stuck", ["gone/never-holds"])


def test_a_property_reaches_other_processes_and_its_own_error_is_not_hidden():
    never = volsim.eventually(lambda state: state.time < 20, "soon")
    assert volsim.explore(volsim.loads(LIFE), properties=[never], runs=12, jobs=2).signatures == [
        "soon/never-holds"
    ]
    with pytest.raises(KeyError):
        volsim.run(
            "overlay-subpath",
            fixes=["trust-umount"],
            properties=[volsim.always(lambda s: s.pods["x"])],
        )


def test_a_written_test_passes_with_a_cure_and_fails_with_none(tmp_path):
    volsim.run("overlay-subpath").write_test(path := tmp_path / "test_it.py")
    text = path.read_text().replace("properties=PROPERTIES)\n    assert", "runs=3)\n    assert")

    def cured_by(name):
        path.write_text(text.replace("Path] = []", f"Path] = [{name!r}]"))
        runpy.run_path(str(path))["test_pods_terminate_overlay_device_number_is_cured"]()

    cured_by("trust-umount")
    with pytest.raises(AssertionError):
        cured_by("recheck-mount-point")


@seed(0)
@QUICK
@given(strategies.workloads("1.24"), strategies.schedules(), strategies.faults(most=2))
def test_whatever_is_drawn_runs_and_replays(tmp_path_factory, workload, schedule, faults):
    result, path = (
        volsim.run(workload, schedule, faults=faults),
        tmp_path_factory.getbasetemp() / "drawn.json",
    )
    result.save(path)
    assert volsim.replay(path).findings == result.findings


def test_hypothesis_shrinks_a_workload_to_what_matters():
    patient = settings(database=None, derandomize=True, phases=[Phase.generate, Phase.shrink])
    found = find(strategies.workloads(), lambda each: "subPath" in each.to_yaml(), settings=patient)
    assert repr(found).endswith(": sub_path=True>")


def test_a_fault_strikes_from_its_first_chance_to_its_last():
    def failed(when):
        result = volsim.run(volsim.loads(LIFE), faults=[volsim.Fault("csi-error", when)]).to_json()
        calls = result["calls"] + result["afterwards"]["calls"]
        return [call["call"] for call in calls if call["code"] == "Internal"]

    assert failed(0) + failed(1) == ["ControllerPublishVolume", "ControllerUnpublishVolume"]


@pytest.mark.parametrize(
    "call",
    [
        lambda: volsim.load("nowhere"),
        lambda: volsim.load("overlay-subpath", kubernetes=1.20),
        lambda: volsim.run("overlay-subpath", fixes=[1]),
        lambda: volsim.run("overlay-subpath", properties=[print]),
        lambda: volsim.explore("overlay-subpath", faults=["meteor"]),
        lambda: volsim.explore("overlay-subpath", runs=0),
        lambda: strategies.workloads("1.5"),
    ],
)
def test_bad_input_raises_one_error(call):
    with pytest.raises(volsim.InputError):
        call()


def test_the_command_starts_without_the_slow_libraries():
    code = (
        "import sys, volsim._cli; print(*{'hypothesis', 'matplotlib', 'networkx'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b""


@pytest.mark.parametrize(
    ("scenario", "faults", "message"),
    [(["overlay-subpath"], [], "or one path"), ("overlay-subpath", ["csi-error"], "volsim.Fault")],
)
def test_a_likely_slip_in_an_argument_is_named(scenario, faults, message):
    with pytest.raises(volsim.InputError, match=message):
        volsim.run(scenario, faults=faults)


def test_an_unknown_pod_is_told_of_every_replica():
    with pytest.raises(volsim.InputError, match="web-1, web-2"):
        volsim.Simulation(volsim.loads(workload(spec="replicas: 2"))).do("delete: pod/zzz")
