"""Behaviour that was read from the source of Kubernetes, its sidecars and real drivers."""

import pytest

import volsim as api
from tests.helpers import ROOT

CASES = ROOT / "tests/cases/upstream"


def run(name, kubernetes=None):
    return api.run(api.load(CASES / f"{name}.yaml", kubernetes=kubernetes))


@pytest.mark.parametrize(
    ("name", "kubernetes", "signatures"),
    [
        (
            "attach-limit-fails-pod",
            None,
            ["pods-start/attach-limit", "nothing-leaks/finished-pod-keeps-volume"],
        ),
        ("ebs-controller-lock", None, []),
        ("gce-attacher-reconciles", None, []),
        ("nfs-driver-lock", None, ["pods-meet-deadline/driver-lock"]),
        ("profile-fsgroup-policy", None, ["pods-meet-deadline/fs-group"]),
        ("protected-claim-backport", None, []),
        ("rbd-trivial-attacher", None, []),
        ("republish-backport", None, []),
        ("rwop-fsgroup", None, []),
        ("rwop-fsgroup", "1.32", ["pods-meet-deadline/fs-group"]),
        ("terminating-pv-attaches", None, ["pods-start/volume-deleted"]),
        ("two-readers", None, []),
        ("two-readers-rbd", None, []),
    ],
)
def test_signatures(name, kubernetes, signatures):
    assert run(name, kubernetes).signatures == signatures


@pytest.mark.parametrize(
    ("kubernetes", "status"),
    [("1.34", "ContainerCreating"), ("1.35", "VolumeAttachmentLimitExceeded")],
)
def test_a_pod_over_the_attach_limit_is_failed(kubernetes, status):
    result = run("attach-limit-fails-pod", kubernetes).to_json()
    assert result["checkpoints"]["end"]["pods"]["b"]["status"] == status


def test_a_controller_lock_refuses_the_retry():
    assert "Aborted" in [each["code"] for each in run("ebs-controller-lock").to_json()["calls"]]


def test_the_first_event_of_an_ownership_walk_gives_advice():
    events = run("fsgroup-events").to_json()["events"]
    first, second, *_ = (e["message"] for e in events if "ownership" in e["message"])
    assert "is taking longer than expected" in first
    assert second.endswith(" files.")


def test_a_mount_option_makes_the_volume_read_only():
    assert "read-only file system" in str(run("read-only-mount-option")).lower()
