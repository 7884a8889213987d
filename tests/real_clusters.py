"""`make confirm`: the model beside real clusters. It needs root, and takes about six minutes."""

import json
import signal
import time
from pathlib import Path

from tests.helpers import RECORDINGS, ROOT, process
from volsim._tools.confirm import cgroups

HAPPY = str(RECORDINGS / "csi-happy-path/scenario.yaml")


def confirmed(*arguments):
    child = process("confirm", *map(str, arguments), "--json")
    output, errors = child.communicate()
    assert output, errors.decode()
    return child.returncode, json.loads(output)


def differing(result):
    return [each for each in result["facts"] if not each["agrees"]]


def test_overlay_subpath_sticks_on_a_real_1_17():
    status, result = confirmed("overlay-subpath")
    assert (status, differing(result), result["real"]["release"]) == (0, [], "v1.17.5")
    assert result["real"]["checkpoints"]["end"]["pods"]["test"]["status"] == "Terminating"


def test_the_happy_path_agrees_on_a_real_1_34_and_is_recorded(tmp_path):
    status, result = confirmed(HAPPY, "--kubernetes", "1.34", "--record", tmp_path)
    assert (status, differing(result)) == (0, [])
    assert json.loads((tmp_path / "1.34.json").read_text()) == result["real"]
    assert process("run", str(tmp_path / "scenario.yaml")).wait() == 0


def test_the_demos_counterexample_happens_on_a_real_1_17():
    status, result = confirmed(ROOT / "tests/counterexamples/stage-timeout-forgotten.json")
    assert (status, differing(result)) == (0, [])
    end = result["real"]["checkpoints"]["end"]
    assert (end["attachments"], len(end["nodes"]["node-1"]["mounts"])) == ([], 1)


def test_a_wrong_model_differs():
    """With a fix that the real kubelet lacks."""
    status, result = confirmed("overlay-subpath", "--fix", "trust-umount")
    assert (status, result["outcome"]) == (1, "differs")
    assert "end: pod test" in [each["fact"] for each in differing(result)]


def test_ctrl_c_leaves_nothing_behind(tmp_path):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits "ignore"
    child = process("confirm", HAPPY, "--kubernetes", "1.34", TMPDIR=str(tmp_path))
    assert any(b"wait:" in line for line in child.stderr)
    groups = [each / f"volsim-lab-{child.pid}" for each in cgroups.parents()]
    pids = (groups[0] / "cgroup.procs").read_text().split()
    child.send_signal(signal.SIGINT)
    assert child.wait() != 0
    time.sleep(1)
    assert pids
    assert [each for each in pids if Path(f"/proc/{each}/exe").exists()] == []
    assert [each for each in (*groups, *tmp_path.iterdir()) if each.exists()] == []
