"""`volsim new` writes a working start, and what a fix may use stays as it was released."""

import functools
import json

import pytest

import volsim as api
from tests.helpers import ROOT, RUNNING, claim, header, pod, volsim
from tests.test_disks import raw, sharing
from tests.test_resizing import EXPANDABLE, grow, resizing
from volsim._fixes.surface import introduced_by, offered_classes, overridable_methods
from volsim._tools.new_fix import usage

STEPS = (
    *(
        f"inject: {{call: {each}Volume, code: Internal, times: 1}}"
        for each in ("ControllerPublish", "NodeStage", "NodePublish")
    ),
    "apply: pvc/local",
    "wait: {pod: a, status: Running}",
    "wait: {pod: d, status: Running}",
    "restart: fuse/node-1/pv-1",
    "restart: kubelet/node-1",
    "restart: controller-manager",
    "sleep: 5s",
    "restart: registrar/node-1",
    "sleep: 2m",
    *(f"delete: pod/{name}" for name in "abcd"),
    "delete: pvc/local",
)
OTHERS = pod("b", "secret: {secretName: keys}") + pod("c", "nfs: {server: nas, path: /}")
OTHERS += pod("d", "persistentVolumeClaim: {claimName: local}")
OTHERS += """---
kind: PersistentVolume
metadata: {name: local}
spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], local: {path: /mnt/disk}}
---
kind: PersistentVolumeClaim
metadata: {name: local}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: local}
"""
FUSE = "drivers: [{name: example.com, kind: fuse, attach: true, recover: rebind}]"
EVERYTHING = header(*STEPS, spec=FUSE) + claim() + pod(mount="subPath: sub") + OTHERS
CLAIM_STEPS = (
    "inject: {call: CreateVolume, code: Internal, times: 1}",
    "apply: pvc/data",
    RUNNING,
    grow("2Gi"),
    "sleep: 2m",
    "delete: pod/a",
    "delete: pvc/data",
)
# Between them, these call every method that can be overridden.
SCENARIOS = (
    (EVERYTHING, "1.29"),
    (resizing(*CLAIM_STEPS), "1.29"),
    (
        resizing(*CLAIM_STEPS, fields=f"{EXPANDABLE}\nvolumeBindingMode: WaitForFirstConsumer"),
        "1.34",
    ),
    (raw(RUNNING, "delete: pod/a"), "1.34"),
    (sharing(second=pod("b")), "1.37"),
)


@functools.cache
def plain_run(text, release):
    return api.run(api.loads(text, kubernetes=release))._run


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("method", overridable_methods(), ids=str)
def test_a_new_fix_is_called_and_changes_nothing(method):
    assert volsim("new", "fix", method, "-o", "fix.py").exit_code == 0
    for text, release in SCENARIOS:
        plain = plain_run(text, release)
        fixed = api.run(api.loads(text, kubernetes=release), fixes=["fix.py"])._run
        assert (fixed.effort.spans, fixed.findings) == (plain.effort.spans, plain.findings)
        if method.name != "run":  # a run waits a while for a driver's background loop
            assert (fixed.events, fixed.ended) == (plain.events, plain.ended)
        if fixed.calls["fix"]:
            return
    pytest.fail("no scenario calls it")


def test_a_method_goes_by_its_go_name_and_nothing_is_overwritten(tmp_path):
    assert volsim("new", "fix", "GetMountRefs").exit_code == 0
    (path := tmp_path / "get-mount-refs.py").write_text("mine")
    assert (volsim("new", "fix", "get_mount_refs").exit_code, path.read_text()) == (2, "mine")
    assert "say which of" in volsim("new", "fix", "TearDownAt").stderr
    assert 'did you mean "CleanupMountPoint"?' in volsim("new", "fix", "CleanUpMountPoints").stderr
    assert "Mounter.unmount" in volsim("new", "fix").stdout


def test_a_new_experiment_runs():
    assert volsim("new", "experiment", "mine").exit_code == 0
    assert volsim("run", "mine").stdout.splitlines()[0].endswith(": ok")
    assert volsim("new", "experiment", "mine").exit_code == 2
    assert volsim("new", "experiment", "../mine").exit_code == 2


def test_a_new_driver_serves_its_own_volumes_and_no_others(tmp_path):
    assert volsim("new", "driver", "example.com").exit_code == 0
    driver = "--driver", "example.com/driver.py"
    assert "Never called" not in volsim("run", "example.com", *driver).stdout
    assert "Never called in this run: driver" in volsim("run", "subpath-held-open", *driver).stdout
    held = "open: {as: x, node: node-1, path: /var/lib/kubelet/pods/<a>/volumes/kubernetes.io~csi/pv-1/mount/f}"
    text = header("wait: {pod: a, status: Running}", held, "delete: pod/a") + claim() + pod()
    runs = (volsim("run", "-", "--json", *flags, stdin=text) for flags in ((), driver))
    assert [json.loads(each.stdout)["verdict"] for each in runs] == ["stuck", "unsafe"]


def test_every_released_method_is_still_there_with_its_arguments():
    now = {
        usage(each, f"{owner.__name__}.")
        for owner in offered_classes()
        for each in introduced_by(owner)
    }
    assert set((ROOT / "tests/formats/methods.txt").read_text().splitlines()) - now == set()
