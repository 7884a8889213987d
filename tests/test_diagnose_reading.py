"""How a symptom is read, and which of its lines count."""

import json

import pytest

from tests.helpers import volsim
from volsim._tools.diagnose.records import records_in
from volsim._tools.diagnose.symptom import symptom_of

NOPE = 'MountVolume.SetUp failed for volume "a" : nope'
DESCRIBED = f"""Name:         web-0
Status:       Terminating (lasts 14m)
Containers:
  app:
    Environment:
      PASSWORD: hunter2
Events:
  Type     Reason       Age                From     Message
  ----     ------       ----               ----     -------
  Normal   Killing      14m                kubelet  Stopping container app
  Warning  FailedMount  2m (x9 over 14m)   kubelet  {NOPE}
"""
LOG = """Mar 14 09:26:53 n1 kubelet[7]: I0314 09:26:53.589793  7 a.go:1] all is well
Mar 14 09:26:54 n1 kubelet[7]: E0314 09:26:54.589793  7 a.go:2] pod "a-1" failed: unmount failed
Mar 14 09:26:54 n1 kubelet[7]: Output: umount: /a/b1: not mounted.
Mar 14 09:28:54 n1 kubelet[7]: E0314 09:28:54.589793  7 a.go:2] pod "a-2" failed: unmount failed
Mar 14 09:28:54 n1 kubelet[7]: Output: umount: /a/b2: not mounted.
"""


def warnings_in(text):
    return [each for each in symptom_of(records_in(text)).lines if not each.is_info]


def answer(*events):
    rows = (f"  {type}  {reason}  1m  kubelet  {message}" for type, reason, message in events)
    return json.loads(volsim("diagnose", "--json", "--symptom", "\n".join(rows)).stdout)


def test_of_describe_output_only_the_status_and_the_warnings_count():
    assert [(each.text, each.status, each.pod) for each in warnings_in(DESCRIBED)] == [
        ("Status: Terminating (lasts 14m)", "terminating", "web-0"),
        (NOPE, "", "web-0"),
    ]


def test_a_journal_gives_each_error_once_and_whole():
    (line,) = warnings_in(LOG)
    assert line.text == 'pod "a-2" failed: unmount failed Output: umount: /a/b2: not mounted.'


@pytest.mark.parametrize(
    "start",
    [
        "  Warning  FailedMount  2m (x9 over 14m)  kubelet, node-1  ",
        "Warning FailedMount 13s kubelet ",
        "  Warning  FailedMount  <invalid>  kubelet  ",
        "prod  13s  Warning  FailedMount  pod/web-0  ",
        "4m (x5 over 44m)  Warning  FailedMount  Pod/web-0  ",
        "  5m\t1m\t3\tkubelet, node-1\t\tWarning\t\tFailedMount\t",
    ],
)
def test_an_event_is_read_in_each_of_kubectls_formats(start):
    (line,) = warnings_in(f"{start}{NOPE}\nMounting command: mount\n\tstatus code: 403")
    whole = f"{NOPE} Mounting command: mount status code: 403"
    assert (line.reason, line.text) == ("FailedMount", whole)


def test_events_as_objects_are_read():
    about = {"kind": "Pod", "name": "web-0", "namespace": "prod"}
    event = {"kind": "Event", "involvedObject": about, "message": "mount error(13): denied"}
    symptom = json.dumps({"apiVersion": "v1", "kind": "List", "items": [event]})
    found = json.loads(volsim("diagnose", "--json", "--symptom", symptom).stdout)
    assert (found["subject"]["pod"], found["causes"][0]["kind"]) == ("web-0", "smb-refused")


def test_an_error_of_a_stage_that_has_ended_is_no_cause():
    taken = 'Multi-Attach error for volume "a" Volume is already used by pod(s) old'
    found = answer(("Warning", "FailedAttachVolume", taken), ("Warning", "FailedMount", NOPE))
    assert (found["causes"], found["unexplained"]) == ([], [NOPE])
    assert [each["line"] for each in found["noise"]] == [taken]


def test_a_timeout_gives_no_cause_beside_an_unknown_error():
    late = 'MountVolume.SetUp failed for volume "nfs" : rpc error: code = DeadlineExceeded desc = x'
    alone = answer(("Warning", "FailedMount", late))
    beside = answer(("Warning", "FailedMount", NOPE), ("Warning", "FailedMount", late))
    assert ([each["kind"] for each in alone["causes"]], beside["causes"]) == (["call-hangs"], [])


@pytest.mark.parametrize(
    ("wrapped", "whole"),
    [
        ("rpc error: code = Internal\ndesc = nope", "rpc error: code = Internal desc = nope"),
        ("open /a/b/\nc: read-\nonly", "open /a/b/c: read-only"),
        ("it is not in the\nlist of drivers", "it is not in the list of drivers"),
        ("tried [a\nb]", "tried [a b]"),
        ("permis │\n│ sion denied", "permission denied"),
    ],
)
def test_a_wrapped_message_is_read_whole(wrapped, whole):
    (line,) = warnings_in(f"{NOPE}: {wrapped}")
    assert line.text == f"{NOPE}: {whole}"


def test_a_containers_output_after_an_event_is_a_record_of_its_own():
    assert len(warnings_in(f"{NOPE}\nmkdir: /data/a: Permission denied")) == 2


def test_a_drivers_answer_in_another_components_words_is_no_unknown_error():
    refusal = "rpc error: code = FailedPrecondition desc = nope"
    frames = 'AttachVolume.Attach failed for volume "a" ', "attachment failed"
    found = answer(*(("Warning", "FailedAttachVolume", f"{each}: {refusal}") for each in frames))
    assert found["established"]["kind"] == "attach-precondition"  # an unknown error would hide it


def test_a_clouds_answer_below_its_request_is_read_with_it():
    rows = f"{NOPE}: PUT https://cloud.example/disks/a", "-" * 80, "RESPONSE 403: 403 Forbidden"
    (line,) = warnings_in("\n".join(rows))
    assert line.text.endswith("disks/a RESPONSE 403: 403 Forbidden")


def test_a_failed_call_is_an_error_at_any_level_of_a_drivers_log():
    assert warnings_in('level=debug msg="NodeUnpublishVolume: rpc error: code = Internal"')
    assert not warnings_in('level=debug msg="NodeUnpublishVolume: no error"')
