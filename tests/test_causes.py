"""Chains say what happened, and nothing else. The inputs are in tests/cases/causes."""

import string
import subprocess

import pytest

import volsim
from tests.helpers import CASES, RUNNING, claim, header, pod
from tests.snapshots import surveyed
from volsim._scenario.reading.sources import experiments
from volsim._views.timeline import timeline
from volsim_models.core.causes.catalogue import entries

FOLDER = CASES / "causes"


def worst(name, release="1.34", **options):
    scenario = volsim.load(FOLDER / f"{name}.yaml", kubernetes=release, **options)
    return volsim.run(scenario).to_json()["findings"][0]


def kinds(finding):
    return [link["kind"] for link in finding["links"]]


def test_a_kubelet_that_is_killed_during_a_call_has_not_given_up():
    finding = worst("restart-mid-stage")
    assert "the kubelet was stopped 1s into NodeStageVolume" in finding["cause"]
    assert "driver-timeout" not in kinds(finding)


def test_a_restart_long_after_a_leak_is_not_its_cause():
    before, after = worst("leak"), worst("leak-then-restart")
    assert (before["signature"], before["cause"]) == (after["signature"], after["cause"])


def test_a_fix_that_took_the_decision_is_named_and_remedies_keep_it():
    finding = worst("attach-fails", fixes=[FOLDER / "never_uncertain.py"])
    assert "mark_volume_as_uncertain of the fix never_uncertain" in " ".join(finding["cause"])
    assert "controller-restarted" not in kinds(finding)
    (newer,) = (each for each in finding["remedies"] if not each["steps"])
    assert newer["outcome"] == "fails"


def test_a_lying_publish_and_an_unmount_by_hand_are_told_apart():
    assert kinds(worst("false-publish"))[-1] == "false-mount"
    assert kinds(worst("unmounted-by-hand"))[-1] == "manual-unmount"


def test_a_claim_that_was_being_deleted_at_a_restart():
    finding = worst("claim-deleted-two-volumes", "1.20")
    assert kinds(finding)[1:] == ["kubelet-restarted", "not-populated", "claim-deleted"]


def test_a_subpath_of_a_file():
    assert "the hostPath /etc/app.conf is a file" in worst("subpath-of-a-file")["cause"][-1]


def test_a_taint_is_not_a_node_selector():
    assert worst("tainted-node", None)["signature"] == "pods-start/node-tainted"


def test_a_pod_is_named_with_its_namespace_where_there_are_several():
    finding = worst("three-namespaces")
    assert finding["cause"][0] == "pod prod/db-0 cannot start"
    assert not any("cannot be done" in each["summary"] for each in finding["remedies"])


def test_a_remedy_that_detaches_a_live_disk_harms_though_it_cures_nothing():
    remedies = {each["remedy"]: each for each in worst("harmful-remedy")["remedies"]}
    detach = remedies["Detach pv-1 from node-1 by hand"]
    assert (detach["works"], detach["outcome"]) == (False, "harms")


def test_each_link_has_the_time_of_its_record_and_the_timeline_points_at_the_root():
    result = volsim.run(volsim.load(FOLDER / "unmounted-by-hand.yaml"))
    finding = result.findings[0]
    umount = next(each for each in result.to_json()["steps"] if "umount" in each["step"])
    assert len(finding.links) == len(finding.cause)
    assert finding.links[1].t is None
    assert finding.links[-1].t == pytest.approx(umount["t"], abs=0.01)
    assert timeline(result._recorded).root.time == round(finding.links[-1].t * 1000)


def test_a_damaged_volume_data_file_is_a_cause():
    path = "/var/lib/kubelet/pods/<a>/volumes/kubernetes.io~csi/pv-1/vol_data.json"
    emptied = (
        f"remove: {{node: node-1, path: {path}}}",
        f"open: {{as: x, node: node-1, path: {path}}}",
    )
    text = header(RUNNING, *emptied, "close: x", "delete: pod/a") + claim() + pod()
    assert "pods-terminate/volume-data-damaged" in volsim.run(volsim.loads(text)).signatures


def test_a_folder_in_place_of_the_volume_data_file_is_a_cause():
    path = "/var/lib/kubelet/pods/<a>/volumes/kubernetes.io~csi/pv-1/vol_data.json"
    replaced = (f"{verb}: {{node: node-1, path: {path}}}" for verb in ("remove", "mkdir"))
    result = volsim.run(volsim.loads(header(RUNNING, *replaced, "delete: pod/a") + claim() + pod()))
    assert "pods-terminate/volume-data-damaged" in result.signatures
    assert "vol_data.json: is a directory" in str(result.to_json())


def test_a_chain_names_the_node_name_that_keeps_a_claim_from_binding():
    finding = volsim.run("node-name-skips-binding").findings[0]
    assert finding.cause[1].startswith("its nodeName bypassed the scheduler")


def test_rewording_every_sentence_changes_no_result(monkeypatch):
    def results():
        runs = (volsim.run(name).to_json() for name in list(experiments())[::4])
        findings = (finding for each in runs for finding in each["findings"])
        return [
            (f["signature"], f["links"], f["upstream"], [r["outcome"] for r in f["remedies"]])
            for f in findings
        ], surveyed("unlisted-then-restart on 1.34")[1]

    before = results()
    for entry in entries():
        monkeypatch.setattr(entry, "sentence", "something")
    assert before[0]
    assert results() == before


def test_each_sentence_names_only_fields_that_its_entry_has():
    for entry in entries():
        named = {name for _, name, _, _ in string.Formatter().parse(entry.sentence) if name}
        assert {name.partition(".")[0] for name in named} <= set(entry.fields), entry


def test_every_check_is_valid_shell():
    script = "\n".join(entry.check.command for entry in entries() if entry.check)
    assert subprocess.run(["sh", "-n"], input=script, text=True).returncode == 0
