import json
import runpy

import pytest

from tests.helpers import ROOT, claim, pod, volsim
from volsim._tools.diagnose.symptom import Line, parse_symptom

BLIND = runpy.run_path(str(ROOT / "benchmarks/diagnose.py"))["blind"]
BUSY = "UnmountVolume.TearDown failed: rpc error: code = Internal desc = umount: target is busy"
DESCRIBED = """Name:         web-0
Status:       Terminating (lasts 14m)
Containers:
  app:
    Environment:
      PASSWORD: hunter2
Events:
  Type     Reason       Age                From     Message
  ----     ------       ----               ----     -------
  Normal   Killing      14m                kubelet  Stopping container app
  Warning  FailedMount  2m (x9 over 14m)   kubelet  MountVolume.SetUp failed for volume "a" : nope
"""
LOG = """Mar 14 09:26:53 n1 kubelet[7]: I0314 09:26:53.589793  7 a.go:1] all is well
Mar 14 09:26:54 n1 kubelet[7]: E0314 09:26:54.589793  7 a.go:2] pod "a-1" failed: unmount failed
Output: umount: /a/b: not mounted.
Mar 14 09:28:54 n1 kubelet[7]: E0314 09:28:54.589793  7 a.go:2] pod "a-2" failed: unmount failed
Output: umount: /a/c: not mounted.
"""


def diagnosed(manifests, symptom, *flags):
    outcome = volsim("diagnose", "-", "--symptom", symptom, "--json", *flags, stdin=manifests)
    return outcome.exit_code, json.loads(outcome.stdout)


def test_of_describe_output_only_the_status_and_the_warnings_count():
    assert parse_symptom(DESCRIBED).lines == [
        Line("Status: Terminating (lasts 14m)", "terminating"),
        Line('MountVolume.SetUp failed for volume "a" : nope'),
    ]


def test_a_log_gives_each_error_once_and_whole():
    (line,) = parse_symptom(LOG).lines
    assert line.text == 'pod "a-1" failed: unmount failed Output: umount: /a/b: not mounted.'


@pytest.mark.parametrize(
    ("seen", "alike"),
    [
        ('MountVolume.SetUp failed for volume "tls-2" : secret "shop" not found', True),
        ('secret "shop" not found', True),
        ('MountVolume.SetUp failed for volume "tls" : vault denied the request', False),
    ],
)
def test_names_do_not_matter_but_the_innermost_error_does(seen, alike):
    message = 'MountVolume.SetUp failed for volume "data" : secret "creds" not found'
    assert bool(Line(seen).likeness(message)) == alike


@pytest.mark.parametrize(
    ("name", "runs"),
    [
        ("overlay-subpath", 150),
        ("hostpath-missing-subpath", 60),
        ("missing-mount-helper", 60),
        ("gce-pd-second-reader", 20),
        ("subpath-stacked-automount", 200),
    ],
)
def test_manifests_a_release_and_a_symptom_give_the_mechanism(name, runs):
    assert BLIND(name, runs)[0] == 1


def test_a_cause_has_its_chain_check_remedies_and_a_scenario_that_runs(tmp_path):
    status, found = diagnosed(claim() + pod(), BUSY, "--runs", 250, "--save", tmp_path / "out")
    cause = next(each for each in found["causes"] if each["signature"].endswith("/open-file"))
    assert (status, cause["explains"], found["unexplained"]) == (0, [BUSY], [])
    assert "holds" in cause["assumes"][0]
    assert "/var/lib/kubelet/pods/*/volumes" in cause["check"]["command"]
    assert any(each["works"] and not each["breaks"] for each in cause["remedies"])
    saved = sorted((tmp_path / "out").glob("*.yaml"))
    assert len(saved) == len(found["causes"])
    assert volsim("run", saved[0]).exit_code == 0


def test_noise_is_set_aside_and_what_nothing_explains_is_listed():
    noise = "Volume has not been added to the list of VolumesInUse in the node's volume status"
    strange = "the flux capacitor overheats"
    _, found = diagnosed(
        claim() + pod(), f"{noise}\n{strange}", "--kubernetes", "1.20", "--runs", 8
    )
    assert [each["line"] for each in found["noise"]] == [noise]
    assert (found["causes"], found["unexplained"]) == ([], [strange])


def test_with_no_match_it_says_what_it_tried():
    outcome = volsim(
        "diagnose", "-", "--symptom", "[b]ad\x1b luck", "--runs", 30, stdin=claim() + pod()
    )
    assert outcome.exit_code == 1
    for text in ("nothing tried gives", "the kubelet on node-1 restarts", "[b]ad\\x1b luck"):
        assert text in outcome.stdout


@pytest.mark.parametrize(("symptom", "error"), [("@none.txt", "No such file"), (" ", "no warning")])
def test_a_bad_symptom_is_bad_input(symptom, error):
    outcome = volsim("diagnose", "overlay-subpath", "--symptom", symptom)
    assert (outcome.exit_code, error in outcome.stderr) == (2, True)
