"""The parts of the lab that need no cluster: its proxy, its driver, and `make fidelity`."""

import threading
from dataclasses import replace
from random import Random

import pytest

from tests.fidelity import generator
from tests.fidelity.draft import Draft
from tests.fidelity.trial import Outcome, judge
from tests.helpers import claim, header, pod, scenario_of
from volsim._scenario.steps.registry import STEPS
from volsim._tools.confirm.lab import api, common, control_plane, journal, names, settings
from volsim._tools.confirm.lab.cluster import may_attach
from volsim._tools.confirm.lab.csi import csi_pb2 as csi
from volsim._tools.confirm.lab.csi import transport
from volsim._tools.confirm.lab.csi.proxy import LabDriver, Proxy
from volsim._tools.confirm.lab.pods import Pod, Pods
from volsim._tools.confirm.lab.sidecars import topology
from volsim._tools.confirm.lab.sidecars.machinery import WorkQueue
from volsim._tools.confirm.lab.steps import Steps
from volsim._tools.confirm.preparation import Choices, lab_input

UNKNOWN_FIELD = bytes.fromhex("f80701")  # number 127


@pytest.fixture
def driver(tmp_path, monkeypatch):
    """The lab's disk driver, with the lab's shared state in a temporary folder."""
    given = lab_input(scenario_of(claim() + pod()), Choices()).settings
    monkeypatch.setattr(common, "STATE", tmp_path)
    monkeypatch.setattr(journal, "_JOURNAL", tmp_path / "calls.jsonl")
    monkeypatch.setattr(settings, "current", lambda: given)
    return LabDriver(given.drivers["example.com"], "node-1")


def attach(proxy, node):
    request = csi.ControllerPublishVolumeRequest(
        volume_id="vol-a", node_id=node, secrets={"k": "v"}
    )
    try:
        proxy.call("ControllerPublishVolume", request.SerializeToString(), node, 10, lambda: True)
    except journal.CallError as error:
        return error.code
    return "OK"


def test_the_proxy_injects_by_a_volumes_name_and_records_no_secret_value(driver):
    proxy = Proxy(driver)
    proxy.call("CreateVolume", csi.CreateVolumeRequest(name="a").SerializeToString(), "", 10, bool)
    assert names.name_of("vol-a") == "a"
    for volume, code in (("b", "Internal"), ("a", "DeadlineExceeded")):
        journal.inject(journal.Injection("ControllerPublishVolume", code, times=1, volume=volume))
    codes = [attach(proxy, node) for node in ("node-1", "node-2", "node-1")]
    assert codes == ["DeadlineExceeded", "FailedPrecondition", "OK"]
    assert [(each["code"], each["secrets"]) for each in journal.calls()[1:]] == [
        (code, ["k"]) for code in codes
    ]


def test_unknown_fields_and_codes_pass_through_the_proxy_to_a_separate_driver(driver, tmp_path):
    def separate(method, request, context):
        if method == "NodeUnstageVolume":
            raise journal.CallError("Canceled", "no")
        return request

    server = transport.listen(socket := tmp_path / "s", separate)
    proxy = Proxy(transport.RemoteDriver(lambda: socket))
    request = csi.NodeStageVolumeRequest(volume_id="vol-a").SerializeToString() + UNKNOWN_FIELD
    assert proxy.call("NodeStageVolume", request, "node-1", 60, lambda: True) == request
    with pytest.raises(journal.CallError, match="code = Canceled desc = no"):
        proxy.call("NodeUnstageVolume", request, "node-1", 60, lambda: True)
    server.stop(0)
    assert [each["code"] for each in journal.calls()] == ["OK", "Canceled"]


def test_a_key_that_is_added_while_it_is_worked_on_is_worked_on_once_more():
    seen, done = [], threading.Event()

    def sync(key):
        seen.append(key)
        if len(seen) == 1:
            queue.add(key)
            queue.add(key)
            queue.add("last")
        elif key == "a":
            done.set()

    (queue := WorkQueue(sync, workers=1)).add("a")
    assert (done.wait(60), seen) == (True, ["a", "last", "a"])


def test_claims_are_spread_over_zones_by_upstreams_hash():
    assert topology.spread("foobar") == 0x31F0B262  # a published value of 32-bit FNV-1
    assert topology.spread("data-foobar-2") == 0x31F0B262 + 2


@pytest.mark.parametrize(("text", "size"), [("1536Mi", 3 * 2**29), ("1G", 10**9), ("1e3", 1000)])
def test_quantities(text, size):
    assert api.storage({"storage": text}) == size == api.storage({"storage": api.quantity(size)})


def test_finished_jobs_expire(monkeypatch):
    monkeypatch.setattr(control_plane, "_write_credentials", lambda: None)
    monkeypatch.setattr(control_plane, "Process", lambda name, command: " ".join(command))
    given = lab_input(scenario_of(pod()), Choices()).settings
    assert "ttl-after-finished" in control_plane.ControlPlane(given, []).controller_manager


def test_an_ephemeral_claim_is_found_by_the_models_name_for_its_pod():
    pods = Pods()
    pods.by_uid["uid"] = Pod("j-1", "<j-1>", {"metadata": {"name": "j-x7k2p"}})
    claims = [{"metadata": {"name": name}} for name in ("data-web-0", "j-x7k2p-v0")]
    found = [pods.claim_named(name, claims) for name in ("data-web-0", "j-1-v0", "j-2-v0")]
    assert found == [*claims, None]


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ("delete: pod/a", False),
        ("parallel: [[{delete: csidriver/example.com}]]", True),
        ("apply: csidriver/example.com", True),
    ],
)
def test_the_attacher_runs_if_a_step_can_make_a_driver_attach(step, expected):
    given = "---\nkind: CSIDriver\nmetadata: {name: example.com}\nspec: {attachRequired: false}"
    assert may_attach(scenario_of(header(step) + claim() + pod() + given)) is expected


def test_a_driver_that_needs_no_attach_at_first_can_attach_later(driver):
    later = LabDriver(replace(settings.current().drivers["example.com"], attach=False), "node-1")
    reply = Proxy(later).call("ControllerGetCapabilities", b"", "", 10, bool)
    listed = csi.ControllerGetCapabilitiesResponse.FromString(reply).capabilities
    assert csi.ControllerServiceCapability.RPC.PUBLISH_UNPUBLISH_VOLUME in [
        each.rpc.type for each in listed
    ]


def test_a_seed_always_gives_the_same_usable_scenario():
    text = generator.generate(1).text
    assert text == generator.generate(1).text != generator.generate(2).text
    assert generator.is_usable(scenario_of(text), vm=False)


def test_the_generator_draws_every_step_that_the_lab_performs():
    drawn = ""
    for seed in range(300):
        draft = Draft(Random(seed), 34, vm=True)
        drawn += str(generator.documents(draft, "drawn")[0]["spec"]["steps"])
    performed = [verb for verb, kind in STEPS.items() if Steps.can_perform(kind)]
    assert [verb for verb in performed if f"{{'{verb}':" not in drawn] == ["assert"]  # passed over


AGREES, FAILED = {"outcome": "agrees", "facts": [], "race": None}, {"outcome": "failed", "why": "x"}
DIFFERS = AGREES | {"outcome": "differs"}
SETTLED = DIFFERS | {"race": [{"text": "a pause is long"}]}


@pytest.mark.parametrize(
    ("runs", "outcome"),
    [
        ([AGREES], Outcome.AGREES),
        ([SETTLED, AGREES], Outcome.RACE),
        ([DIFFERS, AGREES], Outcome.UNSETTLED),
        ([DIFFERS, DIFFERS], Outcome.DIFFERS),
        ([FAILED, DIFFERS], Outcome.DIFFERS),
        ([FAILED, FAILED], Outcome.FAILED),
    ],
)
def test_a_difference_is_repeated_and_kept(runs, outcome, tmp_path):
    (folder := tmp_path / "seed").mkdir()
    assert judge(folder, run=lambda _, number, vm: runs[number - 1]).outcome is outcome
    assert folder.exists() == (len(runs) > 1)
