"""Each safety property, broken and kept."""

import pytest

from tests.helpers import RUNNING, TWO_NODES, claim, header, pod, signatures, simulate

ON_1, ON_2 = "nodeName: node-1", "nodeName: node-2"
TARGET = "/var/lib/kubelet/pods/<a>/volumes/kubernetes.io~csi/pv-1/mount"
FORCE = "delete: {object: pod/a, force: true}"
SLOW_TO_STOP = pod(app="command: [sleep]")
NESTED = """
---
kind: Pod
metadata: {name: a}
spec:
  containers:
    - name: app
      volumeMounts:
        - {name: scratch, mountPath: /work, mountPropagation: %s}
        - {name: data, mountPath: /work/data}
  volumes: [{name: scratch, emptyDir: {}}, {name: data, persistentVolumeClaim: {claimName: data}}]
"""


def driver(fields):
    return f"{TWO_NODES}\n  drivers: [{{name: example.com, {fields}}}]"


CASES = {
    "forced detach from a partitioned node": (
        header(RUNNING, "stop: network/node-1", FORCE, spec=TWO_NODES) + claim() + pod(spec=ON_1),
        "1.34", ["no-detach-under-live-filesystem/forced-over-node-partitioned", "nothing-leaks/node-partitioned"],
    ),
    "forced detach just after a partition has healed": (
        header(RUNNING, "stop: network/node-1", FORCE, "sleep: 359s", "start: network/node-1") + claim() + pod(),
        "1.34", ["no-detach-under-live-filesystem/forced-over-node-partitioned"],
    ),
    "forced detach just after a kubelet is back": (
        header(RUNNING, "stop: kubelet/node-1", FORCE, "sleep: 359s", "start: kubelet/node-1") + claim() + pod(),
        "1.20", ["no-detach-under-live-filesystem/forced-over-kubelet-down"],
    ),
    "forced detach from a node that is off": (
        header(RUNNING, "stop: node/node-1", FORCE, spec=TWO_NODES) + claim() + pod(spec=ON_1), "1.34", [],
    ),
    "two writers": (
        header(RUNNING, spec=driver("kind: disk, attach: false")) + claim() + pod(spec=ON_1) + pod("b", spec=ON_2),
        "1.34", ["single-writer/unfenced-disk"],
    ),
    "two writers of a network volume": (
        header(RUNNING, spec=driver("kind: network")) + claim() + pod(spec=ON_1) + pod("b", spec=ON_2), "1.34", [],
    ),
    "a container restarts on an empty directory": (
        header(RUNNING, f"umount: {{node: node-1, path: {TARGET}}}", "kill: {pod: a}") + claim() + pod(),
        "1.34", ["no-container-on-empty-directory/manual-unmount"],
    ),
    "a restart takes a stopping pod's volume": (
        header(RUNNING, "delete: pod/a", "sleep: 1s", "restart: kubelet/node-1", spec=driver("kind: network")) + claim() + SLOW_TO_STOP,
        "1.26", ["no-volume-taken-from-container/restart-while-stopping"],
    ),
    "a restart keeps a stopping pod's volume": (
        header(RUNNING, "delete: pod/a", "sleep: 1s", "restart: kubelet/node-1", spec=driver("kind: network")) + claim() + SLOW_TO_STOP,
        "1.27", [],
    ),
    "a clean-up descends into a volume": (
        header(RUNNING, "delete: pod/a") + claim() + NESTED % "Bidirectional",
        "1.34", ["no-data-deleted/submount", "pods-terminate/submount"],
    ),
    "a nested volume that does not propagate": (header(RUNNING, "delete: pod/a") + claim() + NESTED % "None", "1.34", []),
    "unpublished from the controller while staged": (
        header(RUNNING, "stop: kubelet/node-1", FORCE, "sleep: 8m", "start: kubelet/node-1", spec=driver("kind: network, attach: true"))
        + claim() + pod(spec=ON_1),
        "1.34", ["csi-order/kubelet-down"],
    ),
    "published without a stage after a reboot": (
        header(RUNNING, "stop: node/node-1", FORCE, "apply: pod/b", "start: node/node-1", spec=driver("kind: network"))
        + claim() + pod(spec=ON_1) + pod("b", spec=ON_1),
        "1.25", ["csi-order/step-skipped", "pods-start/not-staged"],
    ),
    "a call overlaps one that was given up": (
        header("inject: {call: NodeStageVolume, delay: 150s, times: 1}", "apply: pod/a") + claim() + pod(), "1.34", [],
    ),
}  # fmt: skip


@pytest.mark.parametrize(("text", "release", "expected"), CASES.values(), ids=CASES)
def test_signatures(text, release, expected):
    assert signatures(simulate(text, release)) == expected


def test_the_refresh_of_a_projected_volume_waits_for_a_hung_volume_inside_it():
    nested = (NESTED % "Bidirectional").replace("emptyDir: {}", "projected: {sources: []}")
    steps = RUNNING, "stop: storage/pv-1", "sleep: 3m", "start: storage/pv-1"
    assert signatures(simulate(header(*steps) + claim() + nested)) == []


@pytest.mark.parametrize("seconds", range(6, 60, 6))
def test_a_slow_server_that_hangs_while_a_subpath_is_bound_only_delays_the_pod(seconds):
    slow, hang = "slow: {volume: pv-1, latency: 6s}", "stop: storage/pv-1"
    steps = slow, "apply: pod/a", f"sleep: {seconds}s", hang, "sleep: 1m", "start: storage/pv-1"
    share = claim("nfs: {server: nas, path: /pv-1}")
    assert signatures(simulate(header(*steps) + share + pod(mount="subPath: sub"))) == []


def test_the_orphan_sweep_goes_on_when_the_pods_folder_is_a_file():
    at = "node: node-1, path: /var/lib/kubelet/pods"
    steps = f"remove: {{{at}}}", f"write: {{{at}, text: x}}", "apply: pod/a"
    (signature,) = signatures(simulate(header(*steps) + pod(volume="emptyDir: {}")))
    assert signature.startswith("pods-start/")
