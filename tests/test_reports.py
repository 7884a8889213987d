"""What operators have reported in public, each as a scenario that gives that error for that reason.

The reasons are model-labelled, from the reports' threads.
"""

from typing import NamedTuple

import pytest

from tests.helpers import (
    RUNNING,
    TWO_NODES,
    claim,
    header,
    pod,
    signatures,
    simulate,
    workload,
)
from tests.test_claims import LATE, ZONES, asking, storage_class
from tests.test_registration import MICROK8S, TAINTED, node, plugin
from tests.test_resizing import grow

EBS, MANY = "ebs.csi.aws.com", "ReadWriteMany"
WEB_RUNS = "wait: {pod: web-1, status: Running}"
WRITE = "write: {pod: a, path: /data/x, text: x}"
NAS = "nfs: {server: 192.0.2.50, path: /share}"
NFS_TARGET = "/var/lib/kubelet/pods/<a>/volumes/kubernetes.io~nfs/pv-1"
STORE = "secrets-store.csi.k8s.io"


class Report(NamedTuple):
    release: str
    scenario: str
    error: str
    signature: str


def of(driver, mode="ReadWriteOnce", more=""):
    return claim(f"csi: {{driver: {driver}, volumeHandle: vol-1, {more}}}", mode)


def before_the_pod(*steps, spec=""):
    return header(*steps, "apply: pod/a", "sleep: 5m", spec=spec)


REPORTS = {
    "a storage account's key was rotated": Report(
        "1.20",
        before_the_pod("stop: credentials/pv-1")
        + claim("azureFile: {secretName: key, shareName: files}", MANY)
        + pod(),
        "mount error(13): Permission denied",
        "pods-start/credentials-refused",
    ),
    "Ceph's monitors have moved": Report(
        "1.18",
        before_the_pod("stop: storage/pv-1") + of("rook-ceph.cephfs.csi.ceph.com", MANY) + pod(),
        "code = Aborted",
        "pods-start/hung-storage",
    ),
    "the EBS controller's role may not attach": Report(
        "1.22",
        before_the_pod("stop: credentials/pv-1") + of(EBS) + pod(),
        "UnauthorizedOperation: You are not authorized",
        "pods-start/identity-refused",
    ),
    "an in-tree class is migrated to a driver that is not installed": Report(
        "1.23",
        before_the_pod("stop: provisioner")
        + storage_class(LATE, "kubernetes.io/aws-ebs")
        + asking()
        + pod(),
        f'either by external provisioner "{EBS}"',
        "pods-start/provisioner-down",
    ),
    "a security group drops EFS traffic": Report(
        "1.21",
        before_the_pod("stop: storage/pv-1") + of("efs.csi.aws.com", MANY) + pod(),
        "code = DeadlineExceeded desc = context deadline exceeded",
        "pods-start/hung-storage",
    ),
    "ext4 has remounted itself read-only after its replicas were cut off": Report(
        "1.21",
        header(RUNNING, "disk: {volume: pv-1, state: read-only}", WRITE)
        + of("driver.longhorn.io")
        + pod(),
        "read-only file system",
        "volumes-stay-usable/filesystem-read-only",
    ),
    "multipathd has claimed the device": Report(
        "1.21",
        before_the_pod("hold: {as: multipathd, node: node-1, volume: pv-1}")
        + of("driver.longhorn.io")
        + pod(),
        "already mounted or mount point busy",
        "pods-start/device-held",
    ),
    "a user other than root has no fsGroup": Report(
        "1.33",
        header(RUNNING, WRITE)
        + storage_class(provisioner="rook-ceph.rbd.csi.ceph.com")
        + asking()
        + pod(spec="securityContext: {runAsUser: 1001}"),
        "permission denied",
        "volumes-stay-usable/permission-denied",
    ),
    "errors in the filesystem block a pending resize": Report(
        "1.29",
        header(
            "wait: {pod: b, status: Running}",
            "disk: {volume: pvc-data, state: damaged}",
            grow("2Gi"),
            "sleep: 2m",
            "apply: pod/a",
            "sleep: 1m",
        )
        + storage_class("allowVolumeExpansion: true")
        + asking()
        + pod("b")
        + pod(),
        "failed to expand the volume : rpc error: code = Internal desc = resize2fs: Permission",
        "pods-start/filesystem-damaged",
    ),
    "fsGroup walks a large volume": Report(
        "1.17",
        header("sleep: 10m", spec="volumes: [{name: pv-1, files: 1000000}]\n  deadline: 2m")
        + claim("awsElasticBlockStore: {volumeID: vol-1}")
        + pod(spec="securityContext: {fsGroup: 1000}"),
        "Unable to attach or mount volumes: unmounted volumes=[data]",
        "pods-meet-deadline/fs-group",
    ),
    "the plugin is installed for another kubelet root": Report(
        "1.19",
        header(spec=node(f"kubeletRoot: {MICROK8S}")) + plugin() + claim(mode=MANY) + pod(),
        "newCsiDriverClient: driver name example.com not found in the list of registered",
        "pods-start/wrong-kubelet-root",
    ),
    "the old node was shut down": Report(
        "1.17",
        header(WEB_RUNS, "stop: node/node-1", "sleep: 20m", spec=TWO_NODES)
        + claim("vsphereVolume: {volumePath: '[store] disk.vmdk'}")
        + workload(),
        "Multi-Attach error for volume",
        "pods-start/node-off",
    ),
    "a rolling update moves a disk": Report(
        "1.26",
        header(
            WEB_RUNS,
            "patch: {object: node/node-1, merge: {spec: {unschedulable: true}}}",
            "patch: {object: deploy/web, merge: {spec: {template: {metadata: {labels: {v: b}}}}}}",
            "sleep: 5m",
            spec=TWO_NODES,
        )
        + of(EBS)
        + workload(),
        "Volume is already used by pod(s) web-1",
        "pods-start/rolling-update",
    ),
    "a filer exports only for NFSv3": Report(
        "1.22",
        header(spec="volumes: [{name: data, needsMountOption: nfsvers=3}]") + pod(volume=NAS),
        "mount.nfs: access denied by server while mounting 192.0.2.50:/share",
        "pods-start/mount-option-lacking",
    ),
    "a node has no NFS client": Report(
        "1.18",
        header(spec=node("missingMountHelpers: [nfs], hasNfsModule: true"))
        + claim(NAS, MANY)
        + pod(),
        "bad option; for several filesystems",
        "pods-start/no-mount-program",
    ),
    "an NFS volume is no longer mounted": Report(
        "1.26",
        header(RUNNING, f"umount: {{node: node-1, path: {NFS_TARGET}}}", "delete: pod/a")
        + claim(NAS, MANY)
        + pod(),
        "pv-1: not mounted.",
        "pods-terminate/not-mounted-is-an-error",
    ),
    "an unclean stop leaves vol_data.json": Report(
        "1.21.4",
        header(
            RUNNING,
            "stop: node/node-1",
            "delete: {object: pod/a, force: true}",
            "start: node/node-1",
            "sleep: 2m",
        )
        + plugin().replace("example.com", "driver.longhorn.io")
        + of("driver.longhorn.io")
        + pod(),
        "error not a directory occurred when trying to remove the volumes dir",
        "nothing-leaks/not-reconstructed",
    ),
    "a lost node still watches an RBD image": Report(
        "1.20",
        header(
            WEB_RUNS,
            "stop: network/node-1",
            "sleep: 1m",
            "delete: {object: pod/web-1, force: true}",
            "sleep: 10m",
            spec=TWO_NODES,
        )
        + of("rook-ceph.rbd.csi.ceph.com")
        + workload(),
        "is still being used",
        "pods-start/node-partitioned",
    ),
    "the root mount is private": Report(
        "1.20",
        header(spec=node("rootPropagation: private, directories: [/var/lib/agent]"))
        + pod(volume="hostPath: {path: /var/lib/agent}", mount="mountPropagation: Bidirectional"),
        'is mounted on "/" but it is not a shared mount',
        "pods-start/mount-not-shared",
    ),
    "a FUSE daemon runs in the node plugin's pod": Report(
        "1.21",
        header(
            RUNNING,
            "delete: pod/csi-node-1",
            "sleep: 1m",
            WRITE,
            spec="drivers: [{name: example.com, kind: fuse, daemonsInPlugin: true}]",
        )
        + plugin()
        + claim(mode=MANY)
        + pod(),
        "transport endpoint is not connected",
        "volumes-stay-usable/daemon-in-node-plugin",
    ),
    "a Secret was never created": Report(
        "1.22",
        header(spec="missing: [secret/tls]") + pod(volume="secret: {secretName: tls}"),
        'secret "tls" not found',
        "pods-start/missing-secret",
    ),
    "an SMB server has restarted": Report(
        "1.20",
        before_the_pod(
            "wait: {pod: b, status: Running}",
            "restart: server/pv-1",
            spec="volumes: [{name: pv-1, forgetsHandles: true}]",
        )
        + of("smb.csi.k8s.io", MANY, "volumeAttributes: {source: //files/share}")
        + pod("b")
        + pod(),
        "failed to generate spec: failed to stat",
        "pods-start/server-restarted",
    ),
    "the plugin does not tolerate a node's taint": Report(
        "1.17",
        header(spec=TAINTED)
        + plugin().replace("example.com", STORE)
        + pod(
            volume=f"csi: {{driver: {STORE}, readOnly: true}}",
            spec="tolerations: [{key: pool, operator: Exists}]",
        ),
        f"failed to get CSI client: driver name {STORE} not found in the list of registered",
        "pods-start/plugin-lacks-toleration",
    ),
    "two disks are made in two zones": Report(
        "1.22",
        header(spec=ZONES)
        + storage_class(provisioner=EBS)
        + asking("data-0")
        + asking("data-1")
        + """---
kind: Pod
metadata: {name: a}
spec:
  containers:
    - {name: app, volumeMounts: [{name: one, mountPath: /one}, {name: two, mountPath: /two}]}
  volumes:
    - {name: one, persistentVolumeClaim: {claimName: data-0}}
    - {name: two, persistentVolumeClaim: {claimName: data-1}}
""",
        "had volume node affinity conflict",
        "pods-start/volume-affinity",
    ),
}


def shown(result):
    """Returns all that the cluster shows: its events, its logs and the errors of steps."""
    records = (
        each for part in (result, result["afterwards"]) for each in (part["events"], part["log"])
    )
    texts = [line["message"] for lines in records for line in lines]
    return "\n".join([*texts, *(step.get("error", "") for step in result["steps"])])


@pytest.mark.parametrize("name", REPORTS)
def test_a_report_has_its_error_and_its_reason(name):
    release, scenario, error, signature = REPORTS[name]
    result = simulate(scenario, release)
    assert signature in signatures(result)
    assert error in shown(result)
