"""Resizing, by the resizer and by the kubelet. tests/recordings has what was recorded."""

import pytest

from tests.helpers import (
    RUNNING,
    TWO_NODES,
    header,
    messages,
    pod,
    scenario_of,
    signatures,
    simulate,
    volsim,
)
from tests.test_claims import asking, at_end, storage_class, working_remedies
from tests.test_docs import blocks
from volsim._sim.runs import run

GIB = 2**30
EXPANDABLE = "allowVolumeExpansion: true"
A_SYNC = "sleep: 2m"


def grow(size):
    request = f"{{spec: {{resources: {{requests: {{storage: {size}}}}}}}}}"
    return f"patch: {{object: pvc/data, merge: {request}}}"


def resizing(*steps, driver="kind: disk", fields=EXPANDABLE, pods=None, mode="ReadWriteOnce"):
    spec = f"{TWO_NODES}\n  drivers: [{{name: example.com, {driver}}}]"
    return header(*steps, spec=spec) + storage_class(fields) + asking(mode=mode) + (pods or pod())


def expansions(result):
    made = result["calls"] + result["afterwards"]["calls"]
    return [(each["call"], each["code"]) for each in made if "Expand" in each["call"]]


def the_claim(result, checkpoint="end"):
    state = result["checkpoints"][checkpoint]["claims"]["data"]
    return state["capacity"] / GIB, state["conditions"], state["resizeStatus"]


@pytest.mark.parametrize("release", ["1.17", "1.23", "1.24", "1.31", "1.32", None])
@pytest.mark.parametrize(
    ("expand", "made"),
    [
        ("online", ["ControllerExpandVolume", "NodeExpandVolume"]),
        ("controller", ["ControllerExpandVolume"]),
        ("node", ["NodeExpandVolume"]),
    ],
)
def test_a_volume_in_use_grows_by_the_calls_that_its_driver_has(expand, made, release):
    text = resizing(RUNNING, grow("2Gi"), A_SYNC, driver=f"kind: disk, expand: {expand}")
    result = simulate(text, release)
    assert expansions(result) == [(call, "OK") for call in made]
    assert the_claim(result) == (2, [], None)


def test_a_filesystem_rightly_waits_for_its_next_pod():
    result = simulate(resizing(grow("2Gi"), "sleep: 5s", "checkpoint: grown", "apply: pod/a"))
    waiting = 1, ["FileSystemResizePending", "Resizing"], "NodeResizePending"
    assert (the_claim(result, "grown"), result["verdict"]) == (waiting, "ok")


@pytest.mark.parametrize(
    ("fields", "sizes", "release", "refusal"),
    [
        ("", ["2Gi"], None, "the storageclass that provisions the pvc must support resize"),
        (EXPANDABLE, ["500Mi"], None, "can not be less than status.capacity"),
        (EXPANDABLE, ["3Gi", "2Gi"], "1.31", "can not be less than previous value"),
    ],
)
def test_a_size_that_the_api_server_refuses(fields, sizes, release, refusal):
    text = resizing(RUNNING, "stop: resizer", *map(grow, sizes), fields=fields)
    assert refusal in simulate(text, release)["steps"][-1]["error"]


@pytest.mark.parametrize(
    ("trouble", "driver", "root", "remedy"),
    [
        ("stop: resizer", "", "resizer-down", "Start the resizer"),
        ("sleep: 1s", "expand: none", "no-resizer", None),
        ("sleep: 1s", "expand: offline", "offline-expansion", "Delete pod a"),
        ("inject: {call: ControllerExpandVolume, code: Internal}", "", "driver-error", "Expand"),
        ("inject: {call: NodeExpandVolume, code: Internal}", "", "driver-error", "NodeExpand"),
        ("inject: {call: NodeExpandVolume, code: OutOfRange}", "", "driver-error", None),
        (
            "inject: {call: NodeExpandVolume, code: FailedPrecondition}",
            "",
            "node-expansion-refused",
            None,
        ),
        ("inject: {call: NodeExpandVolume, effect: false}", "", "false-expand", None),
        ("stop: kubelet/node-1", "", "kubelet-down", "kubelet"),
    ],
)
def test_a_resize_that_never_ends_has_its_cause(trouble, driver, root, remedy):
    pinned = pod(spec="nodeName: node-1\n  tolerations: [{operator: Exists}]")
    text = resizing(RUNNING, trouble, grow("2Gi"), driver=f"kind: disk, {driver}", pods=pinned)
    assert signatures(simulate(text)) == [f"resizes-end/{root}"]
    assert not remedy or any(remedy in each for each in working_remedies(text))


def test_a_volume_that_is_only_read_is_not_expanded():
    reader = pod(volume="persistentVolumeClaim: {claimName: data, readOnly: true}")
    result = simulate(resizing(grow("2Gi"), "sleep: 5s", "apply: pod/a", pods=reader))
    assert signatures(result) == ["resizes-end/read-only-resize"]


def test_an_expansion_that_fails_at_the_mount_keeps_the_pod_from_starting():
    fails = "inject: {call: NodeExpandVolume, code: Internal}"
    text = resizing(fails, grow("2Gi"), "sleep: 5s", "apply: pod/a", A_SYNC)
    for release, step in (("1.23", "MountDevice"), ("1.24", "Setup")):
        result = simulate(text, release)
        assert signatures(result) == ["pods-start/driver-error"]
        assert f"MountVolume.{step} failed while expanding" in messages(result, "FailedMount")[0]


def test_a_failed_size_can_be_lowered_but_not_one_that_may_be_in_progress():
    def size_after(code):
        fails = f"inject: {{call: ControllerExpandVolume, code: {code}}}"
        lower = "sleep: 10s", grow("2Gi"), "heal: ControllerExpandVolume", "sleep: 10m"
        return at_end(simulate(resizing(RUNNING, fails, grow("9Gi"), *lower)), "claims")["data"]

    assert size_after("OutOfRange")["capacity"] == 2 * GIB
    assert size_after("DeadlineExceeded")["capacity"] == 9 * GIB


def test_each_node_expands_a_shared_volume():
    pods = pod(spec="nodeName: node-1") + pod("b", spec="nodeName: node-2")
    steps = RUNNING, "wait: {pod: b, status: Running}", grow("2Gi"), A_SYNC
    text = resizing(*steps, driver="kind: network, expand: online", pods=pods, mode="ReadWriteMany")
    calls = simulate(text)["calls"]
    assert {each["node"] for each in calls if each["call"] == "NodeExpandVolume"} == {
        "node-1",
        "node-2",
    }


def test_a_resize_by_an_in_tree_plugin_is_undecided():
    text = header(RUNNING, grow("2Gi")) + storage_class(EXPANDABLE, "kubernetes.io/gce-pd")
    assert simulate(text + asking() + pod(), "1.20")["verdict"] == "undecided"
    assert simulate(text + asking() + pod(), "1.24")["verdict"] == "ok"


def test_the_manuals_example_gives_what_it_expects():
    scenario = scenario_of(blocks("resizing.md")[0][1])
    assert run(scenario).signatures == [scenario.expect_run.signature]


def test_an_assumed_claim_grows_too():
    result = simulate(header(RUNNING, grow("2Gi"), A_SYNC) + pod())
    assert [call for call, _ in expansions(result)] == [
        "ControllerExpandVolume",
        "NodeExpandVolume",
    ]
    assert the_claim(result) == (2, [], None)


def test_a_resize_has_a_lane_in_the_timeline():
    text = resizing(RUNNING, "stop: resizer", grow("2Gi"))
    assert "\n> claim data " in volsim("run", "-", stdin=text).stdout


def test_a_kubelet_that_sees_the_volume_grow_first_expands_when_the_claim_follows():
    late = "delay: {site: update persistentvolumeclaim, duration: 3m, times: 1}"
    slow = "inject: {call: ControllerExpandVolume, delay: 5s}"
    steps = RUNNING, slow, grow("2Gi"), "sleep: 1s", late, "sleep: 10m"
    result = simulate(resizing(*steps))
    assert (result["verdict"], the_claim(result)) == ("ok", (2, [], None))
