import json
import runpy

import pytest

from tests.helpers import ROOT, claim, pod, volsim
from tests.test_claims import asking, storage_class
from tests.test_registration import plugin
from volsim._tools.diagnose.errors import Error
from volsim._tools.diagnose.simulated.evidence import _as_line, _likeness
from volsim._tools.diagnose.simulated.wording import likeness

BLIND = runpy.run_path(str(ROOT / "benchmarks/diagnose.py"))["blind"]
BUSY = "UnmountVolume.TearDown failed: rpc error: code = Internal desc = umount: target is busy"
NFS = "nfs: {server: nas, path: /x}"
NOT_MADE = 'Error: failed to create subPath directory for volumeMount "data"'
SET_UP = 'MountVolume.SetUp failed for volume "data" : '


def diagnosed(manifests, symptom, *flags):
    outcome = volsim("diagnose", "-", "--symptom", symptom, "--json", *flags, stdin=manifests)
    return outcome.exit_code, json.loads(outcome.stdout)


@pytest.mark.parametrize(
    ("seen", "alike"),
    [
        ('MountVolume.SetUp failed for volume "tls-2" : secret "shop" not found', True),
        ('secret "shop" not found', True),
        ('MountVolume.SetUp failed for volume "tls" : vault denied the request', False),
    ],
)
def test_names_do_not_matter_but_the_innermost_error_does(seen, alike):
    assert bool(likeness(seen, f'{SET_UP}secret "creds" not found')) == alike


def test_a_vague_error_of_a_detach_is_unlike_a_mount_that_fails():
    failed = 'failed for volume "pv-1" : rpc error: code = Internal'
    seen = Error(_as_line(f"DetachVolume.Detach {failed}"), frozenset(), None, {})
    assert _likeness(seen, f"DetachVolume.Detach {failed} desc = injected fault")
    assert not _likeness(seen, f"MountVolume.MountDevice {failed} desc = injected fault")


def test_a_drivers_own_words_must_match_too():
    code = f"{SET_UP}rpc error: code = Internal desc = "
    assert not likeness(f"{code}the array is melting", f"{code}injected fault")


@pytest.mark.parametrize(
    "name", ["overlay-subpath", "hostpath-missing-subpath", "missing-mount-helper"]
)
def test_manifests_a_release_and_a_symptom_give_the_mechanism(name):
    assert BLIND(name)[0] == 1


def test_a_simulated_cause_has_its_chain_check_remedies_and_a_scenario_that_runs(tmp_path):
    status, found = diagnosed(claim() + pod(), BUSY, "--runs", 60, "--save", tmp_path / "out")
    cause = next(each for each in found["causes"] if each["signature"].endswith("/open-file"))
    assert (status, cause["explains"], found["unexplained"]) == (0, [BUSY], [])
    assert (cause["basis"], "holds" in cause["assumes"][0]) == ("simulated", True)
    assert "/var/lib/kubelet/pods/*/volumes" in cause["check"]["command"]
    assert any(each["works"] and not each["breaks"] for each in cause["remedies"])
    assert cause["advice"].startswith("End that process")
    assert "collect --node" in found["decidingCheck"]["command"]
    saved = sorted((tmp_path / "out").glob("*.yaml"))
    assert len(saved) == len(found["causes"])
    assert volsim("run", saved[0]).exit_code == 0


@pytest.mark.parametrize(
    ("manifests", "symptom", "kind"),
    [
        (claim(NFS) + pod(), "/data: Stale file handle", "server-restarted"),
        (claim() + pod(), "ls: /data: Input/output error", "device-lost"),
        (claim() + pod(mount="subPath: x"), NOT_MADE, "disk-full"),
    ],
)  # fmt: skip
def test_a_servers_or_a_disks_trouble_is_simulated(manifests, symptom, kind):
    _, found = diagnosed(manifests, symptom)
    assert kind in [each["kind"] for each in found["causes"] if each["basis"] == "simulated"]


def test_a_run_that_assumes_nothing_comes_before_an_errors_known_reasons():
    error = f"{SET_UP}driver name example.com not found in the list of registered CSI drivers"
    _, found = diagnosed(plugin(socket="/opt/csi.sock") + claim() + pod(), error)
    first = found["causes"][0]
    assert (first["kind"], first["assumes"]) == ("wrong-registration-path", [])
    assert found["search"]["runs"] == 1


def test_an_expansion_is_simulated_for_an_error_of_resizing():
    error = "CSI driver example.com only supports offline expansion and volume is currently in-use"
    manifests = storage_class("allowVolumeExpansion: true") + asking() + pod()
    _, found = diagnosed(manifests, f"Warning VolumeResizeFailed 1m {error}")
    assert [(c["kind"], c["basis"]) for c in found["causes"]] == [
        ("offline-expansion", "simulated")
    ]


def test_every_basis_has_the_same_keys():
    _, simulated = diagnosed(pod(volume="secret: {secretName: tls}"), 'secret "tls" not found')
    _, documented = diagnosed(claim() + pod(), f"{SET_UP}mount error(13): Permission denied")
    one, other = simulated["causes"][0], documented["causes"][0]
    assert (one["basis"], other["basis"]) == ("simulated", "documented")
    assert one.keys() == other.keys()
    assert len(other["links"]) == len(other["cause"])


def test_a_status_alone_supports_no_cause():
    status, found = diagnosed(claim() + pod(), "a   0/1   Terminating   0   3d")
    assert (status, found["causes"], found["search"]["runs"]) == (1, [], 0)
    assert found["gather"][0]["command"].startswith("volsim collect a ")


def test_a_failing_driver_is_no_cause_of_its_own_error():
    error = f"{SET_UP}rpc error: code = Internal desc = injected fault"
    _, found = diagnosed(claim() + pod(), error, "--runs", 20)
    assert (found["causes"], found["unexplained"]) == ([], [error])


def test_noise_is_set_aside_and_what_nothing_explains_is_listed():
    noise = "Volume has not been added to the list of VolumesInUse in the node's volume status"
    strange = "the flux capacitor overheats"
    _, found = diagnosed(claim() + pod(), f"{noise}\n{strange}", "--runs", 4)
    assert [each["line"] for each in found["noise"]] == [noise]
    assert (found["causes"], found["unexplained"]) == ([], [strange])


def test_an_unexplained_error_is_said_first_and_stays_text():
    symptom = f"[b]ad\x1b luck failed\n{SET_UP}mount error(13): Permission denied password=hunter2"
    printed = volsim("diagnose", "--symptom", symptom).stdout
    assert printed.index("[b]ad\\x1b luck") < printed.index("smb-refused") < printed.index("Check")
    assert printed.index("Check") < printed.index("Mend")
    assert "hunter2" not in printed
    assert len(printed.splitlines()) <= 24


def test_the_symptoms_namespace_picks_the_pod():
    def web(namespace, volume):
        return pod("web", volume).replace("{name: web}", f"{{name: web, namespace: {namespace}}}")

    manifests = web("staging", "emptyDir: {}") + web("prod", "configMap: {name: settings}")
    described = "Name: web\nNamespace: prod\n\ntouch: /data/x: Read-only file system"
    _, found = diagnosed(manifests, described)
    assert found["subject"]["namespace"] == "prod"
    assert found["causes"][0]["cause"][-1] == "a configMap volume is always read-only"


def test_a_name_in_a_check_is_quoted_once():
    error = f"{SET_UP}hostPath type check failed: /srv/My {{path}};id; is not a directory"
    found = json.loads(volsim("diagnose", "--symptom", error, "--json").stdout)
    assert found["causes"][0]["check"]["command"] == "ls -ld '/srv/My {path};id;'"


def test_a_release_that_is_not_modelled_still_has_documented_causes():
    status, found = diagnosed(claim() + pod(), BUSY, "--kubernetes", "1.14")
    assert (status, found["causes"][0]["basis"]) == (0, "documented")
    assert "1.14 is not modelled" in found["notes"][0]


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        (["overlay-subpath", "--symptom", "@none.txt"], "No such file"),
        (["overlay-subpath", "--symptom", " "], "no warning"),
        (["overlay-subpath"], "give --symptom"),
        ([], "give --symptom"),
        (["--symptom", BUSY, "--kubernetes", "new"], "not a Kubernetes release"),
    ],
)
def test_bad_input_is_refused(arguments, error):
    outcome = volsim("diagnose", *arguments)
    assert (outcome.exit_code, error in outcome.stderr) == (2, True)
