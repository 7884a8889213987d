"""A driver's registration, its DaemonSet as its node plugin, and how a node is set up."""

import json

import pytest
import yaml

from tests.helpers import (
    RUNNING,
    claim,
    header,
    messages,
    pod,
    pods_at,
    scenario_of,
    signatures,
    simulate,
    volsim,
)
from volsim._sim.runs import run
from volsim_models.core.protocol import SECOND
from volsim_models.core.records import FailedAttempt
from volsim_models.kubelet import plugin_manager

ROOT, MICROK8S = "/var/lib/kubelet", "/var/snap/microk8s/common/var/lib/kubelet"
DISK = "drivers: [{name: example.com, kind: disk}]"
APP = claim() + pod()


def plugin(root=ROOT, at=None, shares="", propagation="Bidirectional", socket=None, spec=""):
    """The DaemonSet of example.com. Its driver has the node's `root` + `shares` at `at`."""
    socket = socket or f"{root}/plugins/example.com/csi.sock"
    return f"""
---
kind: DaemonSet
metadata: {{name: csi-node}}
spec:
  template:
    spec:
      {spec}
      containers:
        - name: registrar
          args: [--v=2, "--kubelet-registration-path=$(SOCKET)"]
          env: [{{name: SOCKET, value: {socket}}}]
          volumeMounts: [{{name: own, mountPath: /csi}}, {{name: registry, mountPath: /registry}}]
        - name: driver
          securityContext: {{privileged: true}}
          volumeMounts:
            - {{name: own, mountPath: /csi}}
            - {{name: kubelet, mountPath: {at or root + shares}, mountPropagation: {propagation}}}
      volumes:
        - {{name: own, hostPath: {{path: {root}/plugins/example.com, type: DirectoryOrCreate}}}}
        - {{name: registry, hostPath: {{path: {root}/plugins_registry/, type: DirectoryOrCreate}}}}
        - {{name: kubelet, hostPath: {{path: {root}{shares}, type: DirectoryOrCreate}}}}
"""


def node(fields):
    return f"nodes: [{{name: node-1, {fields}}}]"


def working_remedies(text):
    (finding,) = json.loads(volsim("run", "-", "--json", stdin=text).stdout)["findings"]
    return [each["remedy"] for each in finding["remedies"] if each["outcome"] == "works"]


@pytest.mark.parametrize("root", [ROOT, MICROK8S])
def test_a_sound_plugin_serves_its_pods_and_outlasts_them(root):
    result = simulate(plugin(root) + claim() + pod(mount="subPath: sub"))
    assert (result["verdict"], list(pods_at(result))) == ("ok", ["csi-node-1"])
    assert "that the node plugin of example.com is daemonset/csi-node" in result["assumed"]


def test_a_dumped_pod_of_the_plugin_serves_before_it_is_adopted():
    daemon_set = yaml.safe_load(plugin())
    metadata = {
        "name": "csi-node-x",
        "ownerReferences": [{"kind": "DaemonSet", "name": "csi-node"}],
    }
    spec = daemon_set["spec"]["template"]["spec"] | {"nodeName": "node-1"}
    dumped = {"kind": "Pod", "metadata": metadata, "spec": spec, "status": {"phase": "Running"}}
    assert simulate(f"{plugin()}---\n{json.dumps(dumped)}{APP}")["verdict"] == "ok"


def test_another_kubelet_root_has_every_path_and_survives_a_restart():
    steps = (
        RUNNING,
        "checkpoint: up",
        "stop: kubelet/node-1",
        "delete: pod/a",
        "start: kubelet/node-1",
    )
    spec = node(f"kubeletRoot: {MICROK8S}")
    result = simulate(header(*steps, spec=spec) + claim() + pod(mount="subPath: sub"))
    mounts = result["checkpoints"]["up"]["nodes"]["node-1"]["mounts"]
    assert (result["verdict"], [each.startswith(MICROK8S) for each in mounts]) == ("ok", [True] * 3)


TAINTED = node("taints: [{key: pool, effect: NoSchedule}]")
TOLERANT = claim() + pod(spec="tolerations: [{key: pool, operator: Exists}]")
WITH_FS_GROUP = claim("csi: {driver: example.com, volumeHandle: v, fsType: ext4}") + pod(
    spec="securityContext: {fsGroup: 999}"
)
EMPTY = "no-container-on-empty-directory"


MOVED, PLAIN = header(spec=node(f"kubeletRoot: {MICROK8S}")), header(spec=node("labels: {}"))
WRONG = {
    "pods-start/wrong-kubelet-root": MOVED + plugin() + APP,
    "pods-start/plugin-lacks-toleration": header(spec=TAINTED) + plugin() + TOLERANT,
    "pods-start/plugin-selects-other-nodes": PLAIN + plugin(spec="nodeSelector: {a: b}") + APP,
    "pods-start/plugin-not-installed": header(spec="deferred: [ds/csi-node]") + plugin() + APP,
    "pods-start/wrong-registration-path": plugin(socket="/opt/csi.sock") + APP,
    "pods-start/wrong-host-path": PLAIN
    + plugin().replace("y/, type: DirectoryOrCreate", "y/, type: File")
    + APP,
    f"{EMPTY}/plugin-not-bidirectional": plugin(propagation="HostToContainer") + APP,
    f"{EMPTY}/plugin-lacks-folder": plugin(MICROK8S, at=ROOT) + APP,
    "pods-start/plugin-lacks-folder": plugin(MICROK8S, at=ROOT) + WITH_FS_GROUP,
}


@pytest.mark.parametrize("signature", WRONG)
def test_a_wrong_deployment_has_its_own_cause(signature):
    assert set(signatures(simulate(WRONG[signature]))) == {signature}


def test_staging_inside_the_container_is_lost_with_it():
    spec = "drivers: [{name: example.com, kind: disk, checksStaging: false}]"
    kill = "kill: {pod: csi-node-1, container: driver}"
    steps = header(RUNNING, kill, "sleep: 30s", "apply: pod/b", spec=spec)
    result = simulate(steps + plugin(shares="/pods") + APP + pod("b"))
    assert signatures(result) == ["pods-start/plugin-lacks-folder"]


def test_an_unknown_driver_that_shares_only_pods_is_taken_not_to_stage():
    result = simulate(plugin(shares="/pods") + APP)
    assert result["verdict"] == "ok"
    assert "NodeStageVolume" not in [each["call"] for each in result["calls"]]


def test_a_daemon_set_that_names_another_driver_is_an_ordinary_one():
    other = plugin(propagation="None").replace("example.com", "other.example.org")
    result = simulate(other.replace("csi-node", "example-node") + APP)
    assert (result["verdict"], pods_at(result)) == ("ok", {})


def test_deleting_the_plugin_first_leaves_a_pod_terminating():
    text = header(RUNNING, "delete: ds/csi-node", "sleep: 10s", "delete: pod/a") + plugin() + APP
    assert signatures(simulate(text)) == ["pods-terminate/plugin-not-installed"]
    assert "Create daemonset/csi-node" in working_remedies(text)


def test_a_toleration_mends_a_tainted_node():
    remedies = working_remedies(header(spec=TAINTED) + plugin() + TOLERANT)
    assert "Have daemonset/csi-node tolerate every taint" in remedies


def test_without_its_registrar_a_driver_cannot_attach():
    text = (
        header("stop: registrar/node-1", "sleep: 2s", "apply: pod/a", "sleep: 5s", spec=DISK) + APP
    )
    result = simulate(text)
    assert signatures(result) == ["pods-start/registrar-down"]
    assert "CSINode node-1 does not contain driver" in messages(result, "FailedAttachVolume")[0]
    assert "Start the registrar on node-1" in working_remedies(text)


@pytest.mark.parametrize(
    ("once", "release", "found"),
    [
        ("false", "1.34", []),
        ("true", "1.36", []),
        ("true", "1.34", ["pods-start/socket-tried-once"]),
    ],
)
def test_a_failed_registration_is_retried_by_the_registrar_or_a_new_kubelet(once, release, found):
    spec = f"drivers: [{{name: example.com, kind: disk, registersOnce: {once}}}]"
    fail = "inject: {call: NodeGetInfo, code: Internal, times: 2}"
    steps = header(fail, "restart: kubelet/node-1", "sleep: 5s", "apply: pod/a", spec=spec)
    assert signatures(simulate(steps + APP, release)) == found


def test_a_driver_that_a_new_kubelet_has_yet_to_register_is_not_down(monkeypatch):
    monkeypatch.setattr(plugin_manager, "FIRST_PASS", 30 * SECOND)
    steps = header("restart: kubelet/node-1", "apply: pod/a", spec=DISK)
    trace = run(scenario_of(steps + APP)).trace
    failures = [each.record for each in trace if isinstance(each.record, FailedAttempt)]
    kinds = {cause.kind for failure in failures for cause in failure.causes}
    assert {"not-registered", "kubelet-restarted"} <= kinds
    assert "driver-down" not in kinds


@pytest.mark.parametrize("daemon_set", ["", plugin()], ids=["plain", "pod"])
def test_node_info_that_always_fails_comes_to_rest(daemon_set):
    fail = "inject: {call: NodeGetInfo, code: Internal}"
    steps = header(fail, "restart: kubelet/node-1", "sleep: 5s", "apply: pod/a")
    assert set(signatures(simulate(steps + daemon_set + APP))) == {"pods-start/node-info-fails"}


def test_a_private_root_refuses_propagation_outside_the_kubelets_own_folder():
    private = header(spec=node("rootPropagation: private, directories: [/srv]"))
    assert simulate(private + plugin() + APP)["verdict"] == "ok"
    text = private + pod(volume="hostPath: {path: /srv}", mount="mountPropagation: HostToContainer")
    assert 'on "/" but it is not a shared or slave mount' in messages(simulate(text), "Failed")[0]
    assert "Run `mount --make-rshared /` on node-1" in working_remedies(text)


def test_the_ownership_walk_fails_where_the_kubelet_sees_no_mount():
    result = simulate(plugin(MICROK8S, at=ROOT) + WITH_FS_GROUP)
    assert any(
        "applyFSGroup failed for vol v: lstat /" in e for e in messages(result, "FailedMount")
    )
