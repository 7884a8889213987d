"""Driver profiles, CSIDriver objects, and the volumes that are not plain PVs."""

import pytest

from tests.helpers import RUNNING, TWO_NODES, claim, first_seen, header, pod, signatures, simulate
from volsim_models.csi.drivers.profiles import PROFILES, SECRETS_STORE, TITLES

ALL = ["ControllerPublishVolume", "NodeStageVolume", "NodePublishVolume"]
FORWARD_CALLS = {"AWS EFS": ALL[2:], "NFS": ALL[2:], "JuiceFS": ALL[2:], "SMB": ALL[1:]}
FORWARD_CALLS |= {"CephFS": ALL[1:], "Azure File": ALL[1:], "Mountpoint for S3": ALL[2:]}
FORWARD_CALLS[TITLES["rbd.csi.ceph.com"]] = ALL[1:]  # its attacher calls no driver


def of(driver, mode="ReadWriteOnce"):
    return claim(f"csi: {{driver: {driver}, volumeHandle: vol-1}}", mode)


def driver_object(spec):
    return f"---\n{{kind: CSIDriver, metadata: {{name: example.com}}, spec: {{{spec}}}}}"


def methods(result):
    return [call["call"] for call in result["calls"]]


@pytest.mark.parametrize("driver", [each for each in PROFILES if each != SECRETS_STORE])
def test_a_real_driver_needs_no_scenario(driver):
    result, title = simulate(of(driver) + pod()), TITLES[driver]
    assert result["verdict"] == "ok"
    called = dict.fromkeys(each for each in methods(result) if each in ALL)  # some republish
    assert list(called) == FORWARD_CALLS.get(title, ALL)
    assert f"that {driver} behaves as volsim's profile of {title}" in result["assumed"]


def test_an_adjusted_profile_is_still_stated():
    adjusted = header(RUNNING, spec="drivers: [{name: ebs.csi.aws.com, attachTime: 1s}]")
    assumed = simulate(adjusted + of("ebs.csi.aws.com") + pod())["assumed"]
    assert any("ebs.csi.aws.com otherwise behaves as volsim's profile" in each for each in assumed)


def test_an_unknown_driver_gets_a_default_that_is_stated():
    stated = "that example.com is a disk driver that attaches and stages"
    assert stated in simulate(claim() + pod())["assumed"]


def test_a_csi_driver_object_says_whether_to_attach_and_to_republish():
    manifests = driver_object("attachRequired: false, requiresRepublish: true") + claim() + pod()
    called = methods(simulate(header(RUNNING, "kill: {pod: a}", "sleep: 10s") + manifests))
    assert called[0] == "NodeStageVolume"
    assert called.count("NodePublishVolume") > 1


def test_ceph_stages_on_a_second_node_only_when_the_first_has_let_go():
    steps = header(RUNNING, "apply: pod/b", "sleep: 5m", "delete: pod/a", spec=TWO_NODES)
    result = simulate(steps + of("rook-ceph.rbd.csi.ceph.com", "ReadWriteMany") + pod() + pod("b"))
    assert result["verdict"] == "ok"
    assert first_seen(result, "b", "Running") > 300
    assert any("is still being used" in call.get("message", "") for call in result["calls"])


@pytest.mark.parametrize(
    ("driver", "found"), [("csi.juicefs.com", []), ("example.com", ["pods-terminate/open-file"])]
)
def test_juicefs_unpublishes_lazily_and_so_is_never_busy(driver, found):
    target = "/var/lib/kubelet/pods/<a>/volumes/kubernetes.io~csi/pv-1/mount"
    steps = header(RUNNING, f"open: {{as: x, node: node-1, path: {target}/f}}", "delete: pod/a")
    assert signatures(simulate(steps + of(driver, "ReadWriteMany") + pod())) == found


def test_juicefs_recovers_a_container_only_if_mounts_propagate_to_it():
    def after_restart(mount):
        steps = header(RUNNING, "restart: fuse/node-1/pv-1")
        return signatures(simulate(steps + of("csi.juicefs.com") + pod(mount=mount)))

    assert after_restart("mountPropagation: HostToContainer") == []
    assert after_restart("") == ["volumes-stay-usable/dead-fuse"]


def test_two_volumes_on_one_server_hang_together():
    def share(number):
        text = claim(f"nfs: {{server: nas, path: /export/{number}}}", "ReadWriteMany")
        return text.replace("pv-1", f"pv-{number}").replace("name: data", f"name: data-{number}")

    user = pod(volume="persistentVolumeClaim: {claimName: data-2}")
    result = simulate(header(RUNNING, "stop: storage/pv-1") + share(1) + share(2) + user)
    assert signatures(result) == ["volumes-stay-usable/hung-storage"]


def test_an_inline_volume_is_only_published():
    result = simulate(pod(volume="csi: {driver: secrets.example.com}"))
    assert (methods(result), result["verdict"]) == (
        ["NodePublishVolume", "NodeUnpublishVolume"],
        "ok",
    )


def test_sub_path_expr_gives_each_pod_its_own_folder():
    env = "env: [{name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]"
    target = "/var/lib/kubelet/pods/<a>/volumes/kubernetes.io~csi/pv-1/mount"
    steps = header(
        RUNNING,
        f"open: {{as: x, node: node-1, path: {target}/a/f}}",
        "assert: {pod: a, canUse: /data/f}",
    )
    result = simulate(steps + claim() + pod(mount='subPathExpr: "$(POD)"', app=env))
    assert [step.get("error") for step in result["steps"]] == [None] * 3


@pytest.mark.parametrize(
    ("fields", "found"),
    [
        ("readOnly: true, volumeAttributes: {secretProviderClass: vault}", []),
        ("volumeAttributes: {secretProviderClass: vault}", ["pods-start/volume-setting-lacking"]),
        ("readOnly: true", ["pods-start/volume-setting-lacking"]),
    ],
)
def test_secrets_store_needs_a_class_and_a_read_only_volume(fields, found):
    assert signatures(simulate(pod(volume=f"csi: {{driver: {SECRETS_STORE}, {fields}}}"))) == found


def test_longhorn_serves_a_volume_for_many_nodes_as_a_share():
    pods = pod(spec="nodeName: node-1") + pod("b", spec="nodeName: node-2")
    assert simulate(of("driver.longhorn.io", "ReadWriteMany") + pods)["verdict"] == "ok"


@pytest.mark.parametrize(
    ("source", "driver"),
    [
        ("cinder: {volumeID: v}", "cinder.csi.openstack.org"),
        ("azureDisk: {diskName: d, diskURI: /disks/d}", "disk.csi.azure.com"),
        ("azureFile: {secretName: key, shareName: s}", "file.csi.azure.com"),
        ("vsphereVolume: {volumePath: '[store] d.vmdk'}", "csi.vsphere.vmware.com"),
    ],
)
@pytest.mark.parametrize("is_in_pod", [False, True])
def test_a_migrated_volume_runs_through_its_driver(source, driver, is_in_pod):
    manifests = pod(volume=source) if is_in_pod else claim(source) + pod()
    result = simulate(manifests)
    assert (result["verdict"], "NodeStageVolume" in methods(result)) == ("ok", True)
    assert any(driver in each for each in result["assumed"])
    assert simulate(manifests, "1.20")["verdict"] == "undecided"


def test_the_nfs_subdir_provisioner_makes_nfs_volumes_and_no_calls():
    manifests = """---
kind: StorageClass
metadata: {name: nfs}
provisioner: k8s-sigs.io/nfs-subdir-external-provisioner
---
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {storageClassName: nfs, accessModes: [ReadWriteMany], resources: {requests: {storage: 1Gi}}}
"""
    result = simulate(header(RUNNING) + manifests + pod())
    (mount,) = result["checkpoints"]["end"]["nodes"]["node-1"]["mounts"]
    assert ("kubernetes.io~nfs" in mount, result["calls"]) == (True, [])


def test_a_disk_that_was_detached_by_hand_is_tried_again_each_minute_until_it_attaches():
    failing = "inject: {call: ControllerPublishVolume, code: Internal, times: 2}"
    steps = header(RUNNING, failing, "detach: {volume: pv-1, node: node-1}", "sleep: 10m")
    disk = of("pd.csi.storage.gke.io")
    calls = simulate(steps + disk + pod())["calls"]
    attaches = [(round(e["t"]), e["code"]) for e in calls if e["call"] == "ControllerPublishVolume"]
    assert attaches == [(0, "OK"), (60, "Internal"), (120, "Internal"), (180, "OK")]
