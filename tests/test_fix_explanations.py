"""What a report says of a finding that a user's fix has brought about."""

import volsim
from tests.helpers import RUNNING, claim, header, pod
from volsim.model import RpcError

SKIPS_VOLUMES = "class Fix(Recovery):\n    def reconstruct_volumes(self): pass"
ALL_ERRORS_FINAL = "class Fix(CsiPlugin):\n    def is_final_error(self, error): return True"


def findings(steps, kubernetes, *fixes):
    scenario = volsim.loads(header(*steps) + claim() + pod(), kubernetes=kubernetes, fixes=fixes)
    return volsim.run(scenario).to_json()["findings"]


def written(tmp_path, source):
    head = 'from volsim.model import *\nKUBERNETES = "1.30"\n'
    (path := tmp_path / "fix.py").write_text(head + source)
    return path


def test_a_volume_that_is_not_recovered_is_not_taken_for_a_subpath(tmp_path):
    force = "delete: {object: pod/a, force: true}"
    steps = RUNNING, "stop: kubelet/node-1", force, "start: kubelet/node-1"
    found = findings(steps, "1.30", written(tmp_path, SKIPS_VOLUMES))
    roots = {each["links"][-1]["kind"] for each in found}
    assert roots == {"staging-not-found", "volume-not-found"}


def test_it_resembles_no_upstream_bug_though_one_has_its_signature(tmp_path):
    timeout = "inject: {call: NodeStageVolume, code: DeadlineExceeded, effect: true}"
    steps = timeout, "wait: {call: NodeStageVolume}", "delete: pod/a"
    bug, *_ = findings(steps, "1.17")
    caused, *_ = findings(steps, "1.17", 82492, written(tmp_path, ALL_ERRORS_FINAL))
    assert caused["signature"] == bug["signature"]
    assert (bool(bug["upstream"]), caused["upstream"]) == (True, [])


def test_an_override_that_keeps_a_pod_stuck_on_each_retry_is_given_no_time(tmp_path):
    source = "class Fix(Populator):\n    def process_pod_volumes(self, pod): self.client.now()"
    stuck, *_ = findings([RUNNING], "1.30", written(tmp_path, source))
    assert (stuck["links"][-1]["kind"], stuck["links"][-1]["t"]) == ("override", None)


def test_a_code_is_printed_as_go_spells_it():
    assert RpcError("FAILED_PRECONDITION", "no").message == (
        "rpc error: code = FailedPrecondition desc = no"
    )
