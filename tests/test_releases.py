"""Upstream changes that no recording shows: each alters what it should, and can be switched."""

import json

import pytest
from click.testing import CliRunner

from tests.helpers import (
    RUNNING,
    TWO_NODES,
    claim,
    header,
    messages,
    pod,
    pods_at,
    recorded_scenario,
    signatures,
    simulate,
    workload,
)
from volsim._cli import main
from volsim._sim.runs import run
from volsim_models.core.releases import MINORS

FUSE = "drivers: [{name: example.com, kind: fuse}]"
FORCE = "delete: {object: pod/a, force: true}"
HOLD = "open: {as: x, node: node-1, path: /var/lib/kubelet/pods/<a>/volume-subpaths/conf/app/0}"
TWICE = """
---
kind: Pod
metadata: {name: a}
spec:
  containers: [{name: app, volumeMounts: [{name: x, mountPath: /x}, {name: y, mountPath: /y}]}]
  volumes: [{name: x, persistentVolumeClaim: {claimName: data}}, {name: y, persistentVolumeClaim: {claimName: data}}]
"""
CONFIGURED = "---\n{kind: ConfigMap, metadata: {name: conf}, data: {key: old}}" + pod(
    volume="configMap: {name: conf}", mount="subPath: key"
).replace("name: data", "name: conf")
DEAD_NODE = (RUNNING, "stop: node/node-1", FORCE, "apply: pod/b")
MOVED = claim() + pod(spec="nodeName: node-1") + pod("b", spec="nodeName: node-2")

# The pull request, a release that has it, steps, more of the Scenario, manifests, and what its absence gives.
CHANGES = [
    (122140, "1.35", (RUNNING,), "", claim() + TWICE, "pods-start/claim-named-twice"),
    (120344, "1.30", (*DEAD_NODE, "sleep: 10m", "assert: {pod: b, status: ContainerCreating}", "start: node/node-1"),
     f"{TWO_NODES}\n  disableForceDetachOnTimeout: true", MOVED, "a false assertion"),
    (139275, "1.37", (RUNNING, HOLD, "patch: {object: cm/conf, merge: {data: {key: new}}}", "sleep: 2m", "kill: {pod: a}"),
     "", CONFIGURED, "pods-start/open-file"),
    (138856, "1.37", (RUNNING, "restart: fuse/node-1/pv-1", "umount: {node: node-1, path: /var/lib/kubelet/pods/<a>/volumes/kubernetes.io~csi/pv-1/mount}",
                      "restart: kubelet/node-1", "sleep: 10s", "kill: {pod: a}"),
     FUSE, claim() + pod(mount="subPath: x"), "pods-start/dead-fuse"),
    (135930, "1.36", ("inject: {call: NodeStageVolume, code: DeadlineExceeded, effect: true}", "apply: pod/a", "wait: {call: NodeStageVolume}",
                      "stop: driver/node-1", "sleep: 5s", "delete: pod/a", "sleep: 1s", "start: driver/node-1"),
     "", claim() + pod(), "no-detach-under-live-filesystem/forgotten-mount"),
    (130335, "1.33", (RUNNING, "delete: pvc/data", "restart: kubelet/node-1"), "", claim() + pod(), "no-volume-taken-from-container/claim-deleted"),
    (116134, "1.28", (RUNNING, "stop: node/node-1", FORCE, "start: node/node-1"), "", claim() + pod(), "nothing-leaks/not-reconstructed"),
    (96617, "1.21", ("apply: pod/a", "wait: {call: ControllerPublishVolume}", "stop: controller-manager", FORCE, "start: controller-manager"),
     "", claim() + pod(), "nothing-leaks/attachment-forgotten"),
    (122807, "1.30", ("delay: {site: createUserVisibleFiles, duration: 3s, times: 1}", "apply: pod/a", "sleep: 2s", "restart: kubelet/node-1"),
     "", CONFIGURED, "no-container-on-empty-directory/links-not-made"),
    (97659, "1.21", ("delay: {site: makeMounts, duration: 3s, times: 1}", "apply: pod/a", "sleep: 2s", "delete: pod/a"),
     "", pod(volume="hostPath: {path: /logs}", mount="subPath: x"), "nothing-leaks/untracked-mount"),
]  # fmt: skip


@pytest.mark.parametrize(
    ("pr", "release", "steps", "spec", "manifests", "harm"),
    CHANGES,
    ids=[str(each[0]) for each in CHANGES],
)
def test_a_change_cures_what_its_revert_brings_back(pr, release, steps, spec, manifests, harm):
    def outcome(revert):
        result = simulate(header(*steps, spec=f"revert: {revert}\n  {spec}") + manifests, release)
        false = any("assert" in each["step"] and "error" in each for each in result["steps"])
        return signatures(result) + ["a false assertion"] * false

    assert outcome([]) == []
    assert outcome([pr])[0] == harm


@pytest.mark.parametrize("minor", MINORS[1:])
def test_every_release_takes_a_disk_through_its_life(minor):
    result = run(recorded_scenario("csi-happy-path", f"1.{minor}"))
    assert result.verdict == "ok"
    assert not any(each.error for each in result.steps)


@pytest.mark.parametrize("release", ["1.2", "1.17", "1.23"])
def test_a_gce_disk_works_by_the_kubelet_by_the_controller_and_migrated(release):
    result = simulate(
        workload("ReplicationController", volume="gcePersistentDisk: {pdName: d}"), release
    )
    assert (result["verdict"], bool(result["calls"])) == ("ok", release == "1.23")
    assert bool(messages(result, "SuccessfulAttachVolume")) == (release != "1.2")
    assert [each["status"] for each in result["statuses"]][-3:] == [
        "Running",
        "Terminating",
        "Gone",
    ]


@pytest.mark.parametrize(
    ("release", "text"), [("1.36", "Multi-Attach error"), ("1.37", "Waiting for detach")]
)
def test_the_multi_attach_event_is_worded_as_in_its_release(release, text):
    (message,) = messages(simulate(header("sleep: 5s") + MOVED, release), "FailedAttachVolume")
    assert message == f'{text} for volume "pv-1" Volume is already used by pod(s) a'


def test_changes_lists_what_a_release_has():
    def listed(*flags):
        return CliRunner().invoke(main, ["changes", *flags], catch_exceptions=False).stdout

    present = {
        each["pr"]: each["present"] for each in json.loads(listed("--kubernetes", "1.22", "--json"))
    }
    assert (present[105512], present[109676]) == (True, False)
    assert "109676" in listed()


def test_a_kubelet_from_before_csi_leaves_a_csi_folder_alone():
    path = "/var/lib/kubelet/pods/<a>/volumes/kubernetes.io~csi/pv-1"
    text = header(RUNNING, f"mkdir: {{node: node-1, path: {path}}}", "delete: pod/a", "sleep: 2m")
    result = simulate(text + pod(volume="emptyDir: {}"), "1.2")
    assert pods_at(result) == {}
    assert not any("pv-1" in each["message"] for each in result["log"])


def test_a_claim_that_is_named_twice_keeps_both_names_while_its_pod_is_processed_again():
    steps = (
        *(RUNNING, "sleep: 5s", "inject: {call: NodePublishVolume, code: Internal}"),
        *("kill: {pod: a}", "sleep: 5s"),
        "delay: {site: get persistentvolume, duration: 20s, times: 2}",
        "delay: {site: SyncPod, duration: 35s, times: 1}",
        *("kill: {pod: a}", "sleep: 22s", "heal: NodePublishVolume", "sleep: 5m"),
    )
    driver = "{kind: CSIDriver, metadata: {name: example.com}, spec: {requiresRepublish: true}}"
    result = simulate(f"{header(*steps)}{claim()}{TWICE}\n---\n{driver}", "1.35")
    assert result["verdict"] == "ok"
    assert "cannot find volume" not in str(result["events"])
