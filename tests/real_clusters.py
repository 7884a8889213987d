"""`make confirm`: the model beside real clusters.

The tests of --vm run as a user who is not root. The others need root.
"""

import json
import os
import shlex
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

from tests.helpers import CASES, RECORDINGS, ROOT, process
from volsim._scenario.scenario import load
from volsim._sim.runs import run
from volsim._tools.confirm import cgroups, parts
from volsim._tools.confirm.agreement import differences
from volsim._views.result_json import result_json

HAPPY = str(RECORDINGS / "csi-happy-path/scenario.yaml")
NOBODY = 65534
# Root's home is closed. This shows what is needed of it, in a private mount namespace.
OPEN_HOME = """mount -t tmpfs -o mode=755 home /mnt
for each in $NEEDED; do mount --mkdir --bind "$HOME/$each" "/mnt/$each"; done
mount --move /mnt "$HOME"
exec setpriv --reuid "$0" --regid "$0" --clear-groups "$@"
"""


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
    """The model is given a fix that the real kubelet lacks."""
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


@pytest.fixture
def scratch():
    """A temporary folder that any user may write, as pytest's own is not."""
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o777)
        yield Path(folder)


def start_in_vm(name, scratch, *arguments):
    """Starts `confirm --vm` on a case, as this user or, in place of root, as nobody."""
    path, home = str(CASES / f"confirm/{name}.yaml"), Path.home()
    command = [
        sys.executable,
        "-m",
        "volsim",
        "confirm",
        path,
        "--vm",
        "--json",
        *map(str, arguments),
    ]
    environment = os.environ | {"TMPDIR": str(scratch)}
    if os.geteuid() == 0:
        parts.set_up(load([path]).release, True, print)
        needed = (Path(sys.base_prefix), ROOT, Path(sys.prefix), parts.cache())
        below = (str(each.relative_to(home)) for each in needed if each.is_relative_to(home))
        environment["NEEDED"] = " ".join(below)
        command = ["unshare", "--mount", "sh", "-ec", OPEN_HOME, str(NOBODY), *command]
    return subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )


def confirmed_in_vm(name, scratch, *arguments):
    child = start_in_vm(name, scratch, *arguments)
    output, errors = child.communicate()
    assert output, errors.decode()
    return child.returncode, json.loads(output)


def test_vm_an_xfs_disk_that_is_detached_under_its_mount_fails(scratch):
    status, result = confirmed_in_vm("xfs-detached", scratch)
    assert (status, differing(result)) == (0, [])
    before, after = (each for each in result["real"]["steps"] if "write" in each["step"])
    assert ("error" in before, "Input/output error" in after["error"]) == (False, True)


def test_vm_a_hung_nfs_server_holds_a_pod_up(scratch):
    status, result = confirmed_in_vm("nfs-hung", scratch)
    assert (status, differing(result)) == (0, [])
    hung, end = (result["real"]["checkpoints"][each]["pods"] for each in ("hung", "end"))
    assert (hung["a"]["deleting"], end) == (True, {})


def test_vm_a_bidirectional_mount_reaches_the_node(scratch):
    status, result = confirmed_in_vm("bidirectional", scratch)
    assert (status, differing(result)) == (0, [])
    mounts = result["real"]["checkpoints"]["running"]["nodes"]["node-1"]["mounts"]
    assert [each for each in mounts if each.endswith("/outer/inner")]


def test_vm_a_wrong_model_of_a_separate_driver_differs_and_the_right_one_agrees(scratch):
    driver = shlex.join(
        [sys.executable, "-m", "volsim._tools.confirm.lab.csi.driver", "disk.example"]
    )
    flags = "--csi-driver", driver, "--driver", CASES / "confirm/lazy_driver.py"
    status, result = confirmed_in_vm("held-target", scratch, *flags)
    assert (status, result["outcome"], result["race"]) == (1, "differs", None)
    assert "held: pod a" in [each["fact"] for each in differing(result)]
    right = result_json(run(load([str(CASES / "confirm/held-target.yaml")])))
    assert list(differences(result["real"], right)) == []


def test_vm_ctrl_c_leaves_nothing_behind(scratch):
    signal.signal(signal.SIGINT, signal.default_int_handler)
    child = start_in_vm("xfs-detached", scratch)
    while not any(b"/init" in each.read_bytes() for each in scratch.glob("*/out/console.log")):
        assert child.poll() is None, child.stderr.read()
        time.sleep(1)
    (qemu,) = Path(f"/proc/{child.pid}/task/{child.pid}/children").read_text().split()
    assert Path(f"/proc/{qemu}").stat().st_uid != 0
    child.send_signal(signal.SIGINT)
    assert child.wait() != 0
    assert (Path(f"/proc/{qemu}").exists(), list(scratch.iterdir())) == (False, [])
