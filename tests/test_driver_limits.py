"""What the real drivers refuse, and when that is not held against the input."""

import re

import pytest

from tests.helpers import claim, header, messages, pod, signatures, simulate, workload
from tests.test_classes import EBS, EFS, GCE, asking, storage_class
from volsim_models.csi.drivers.profiles import (
    AZURE_DISK,
    CINDER,
    JUICEFS,
    LONGHORN,
    MOUNTPOINT,
    RBD,
    VSPHERE,
)

NFS, SMB, CEPHFS = "nfs.csi.k8s.io", "smb.csi.k8s.io", "rook-ceph.cephfs.csi.ceph.com"
AZURE_FILE, LOCAL_PATH = "file.csi.azure.com", "rancher.io/local-path"
FS_TYPE, MANY = "csi.storage.k8s.io/fstype", "ReadWriteMany"
LATE = "volumeBindingMode: WaitForFirstConsumer"
HAS_RUN = "status: {phase: Running}\n"
RAW_POD = pod().replace("volumeMounts", "volumeDevices").replace("mountPath", "devicePath")
COPY = "dataSource: {kind: PersistentVolumeClaim, name: original}"


def of_class(driver, parameters="", more=""):
    return storage_class(driver=driver, more=f"parameters: {{{parameters}}}, {more}")


def static(driver, more=""):
    return claim(f"csi: {{driver: {driver}, volumeHandle: vol-1, {more}}}")


def inline(driver):
    attributes = "{server: nas, share: /x, source: //nas/x, bucketName: x}"
    return pod(volume=f"csi: {{driver: {driver}, volumeAttributes: {attributes}}}")


def raw(mode="ReadWriteOnce", more=""):
    return asking(mode, f"volumeMode: Block, {more}") + RAW_POD


def outcome(manifests):
    """The root cause of the worst finding, or else the verdict."""
    result = simulate(manifests)
    is_stuck = result["verdict"] == "stuck"
    return signatures(result)[0].partition("/")[2] if is_stuck else result["verdict"]


@pytest.mark.parametrize(
    ("drivers", "expected"),
    [
        ((EBS, EFS, GCE, AZURE_DISK, RBD, CEPHFS), "lifecycle-mode"),
        ((JUICEFS, LONGHORN, VSPHERE, MOUNTPOINT), "lifecycle-mode"),
        ((NFS, SMB, AZURE_FILE), "ok"),
        ((CINDER,), "undecided"),
    ],
)
def test_an_inline_volume_needs_a_driver_that_ships_that_mode(drivers, expected):
    assert {outcome(inline(each)) for each in drivers} == {expected}


def test_a_csi_driver_object_allows_an_inline_volume():
    spec = "{attachRequired: false, volumeLifecycleModes: [Ephemeral]}"
    given = f"---\n{{kind: CSIDriver, metadata: {{name: {EFS}}}, spec: {spec}}}"
    assert outcome(given + inline(EFS)) == "ok"


@pytest.mark.parametrize("driver", [EFS, CINDER])
def test_a_running_pod_proves_its_inline_volume(driver):
    assert outcome(inline(driver) + HAS_RUN) == "ok"


@pytest.mark.parametrize("driver", [EFS, NFS, SMB, JUICEFS, CEPHFS, AZURE_FILE, LOCAL_PATH])
def test_a_claim_for_a_raw_disk_stays_pending_where_there_are_only_folders(driver):
    result = simulate(of_class(driver, more=LATE) + raw())
    assert signatures(result) == ["pods-start/no-raw-device"]
    assert messages(result, "ProvisioningFailed")
    assert not messages(result, "FailedMapVolume")


@pytest.mark.parametrize(
    ("driver", "parameters", "mode", "expected"),
    [
        (EBS, "", MANY, "access-mode-refused"),
        (EBS, "type: gp3", MANY, "access-mode-refused"),
        (EBS, "type: io2", MANY, "ok"),
        (EBS, "type: '${TYPE}'", MANY, "ok"),
        (EBS, "type: io2", "ReadOnlyMany", "access-mode-refused"),
        (EBS, "type: gp3", "ReadWriteOnce", "ok"),
        (AZURE_DISK, "maxShares: '1'", MANY, "access-mode-refused"),
        (AZURE_DISK, "maxshares: '10'", MANY, "ok"),
        (VSPHERE, "", MANY, "undecided"),
    ],
)
def test_a_raw_disk_for_several_nodes(driver, parameters, mode, expected):
    assert outcome(of_class(driver, parameters) + raw(mode)) == expected


def test_a_volume_attributes_class_may_set_the_type():
    assert outcome(of_class(EBS) + raw(MANY, "volumeAttributesClassName: io2")) == "undecided"


@pytest.mark.parametrize("binding", ["", LATE])
def test_nothing_answers_a_claim_of_mountpoint(binding):
    result = simulate(of_class(MOUNTPOINT, more=binding) + asking() + pod())
    assert signatures(result) == ["pods-start/no-dynamic-provisioning"]
    assert not result["calls"]
    assert not messages(result, "ProvisioningFailed")


@pytest.mark.parametrize(
    ("driver", "expected"),
    [*((each, "no-cloning") for each in (EFS, JUICEFS, VSPHERE)), (EBS, "ok"), (GCE, "ok")],
)
def test_cloning(driver, expected):
    manifests = of_class(driver) + asking(name="original") + asking(more=COPY) + pod()
    assert outcome(manifests) == expected


@pytest.mark.parametrize(
    ("driver", "parameters", "expected"),
    [
        (EFS, f"provisioningMode: efs-ap, fileSystemId: fs-1, {FS_TYPE}: ext4", "fstype-refused"),
        (EBS, f"{FS_TYPE}: zfs", "fstype-refused"),
        (EBS, f"{FS_TYPE}: ext2", "undecided"),
        (EBS, f"{FS_TYPE}: Xfs", "ok"),
        (EBS, f"{FS_TYPE}: '{{{{ .Values.type }}}}'", "ok"),
        ("kubernetes.io/aws-ebs", "fsType: btrfs", "ok"),
        (AZURE_FILE, "fsType: zfs", "fstype-refused"),
        (AZURE_FILE, f"{FS_TYPE}: zfs", "ok"),
        (VSPHERE, f"{FS_TYPE}: btrfs", "undecided"),
        (GCE, f"{FS_TYPE}: btrfs", "ok"),
    ],
)
def test_the_parameters_of_a_class(driver, parameters, expected):
    assert outcome(of_class(driver, parameters) + asking() + pod()) == expected


@pytest.mark.parametrize(
    ("driver", "parameters", "lacking"),
    [
        (NFS, "share: /x", "server"),
        (NFS, "Server: nas, share: /x", None),
        (EFS, "provisioningMode: efs-ap", "fileSystemId"),
        (EFS, "provisioningMode: efs-ap, fileSystemIdSecretRef: a/b/c", None),
        (RBD, "clusterID: a", "pool"),
        (RBD, "clusterID: a, topologyConstrainedPools: x", None),
    ],
)
def test_a_parameter_that_a_class_lacks_is_named(driver, parameters, lacking):
    result = simulate(of_class(driver, parameters) + asking() + pod())
    assert result["verdict"] == "ok"
    named = re.findall(r"the lack of (\w+)", str(result["assumed"]))
    assert named == ([lacking] if lacking else [])


@pytest.mark.parametrize(("driver", "parameters"), [(EFS, ""), (VSPHERE, f"{FS_TYPE}: btrfs")])
def test_a_class_is_not_in_doubt_if_given_volumes_serve_its_claims(driver, parameters):
    volume = f"""
---
kind: PersistentVolume
metadata: {{name: pv-1}}
spec:
  storageClassName: fast
  accessModes: [ReadWriteOnce]
  capacity: {{storage: 1Gi}}
  csi: {{driver: {driver}, volumeHandle: vol-1}}
"""
    manifests = of_class(driver, parameters) + volume + asking() + pod()
    assert "refuse" not in str(simulate(manifests))
    assert "refuse" in str(simulate(manifests + asking(name="second")))


def test_one_assumption_covers_all_the_claims_that_meet_a_limit():
    others = "".join(asking(name=f"other-{number}") for number in range(8))
    assumed = str(simulate(of_class(RBD) + asking() + others + pod())["assumed"])
    assert assumed.count("the lack of clusterID") == 1
    assert "and 4 more" in assumed


def test_an_attribute_that_a_volume_lacks_is_named():
    result = simulate(static(SMB) + pod())
    assert result["verdict"] == "ok"
    assert "the lack of source in persistentvolume/pv-1" in str(result["assumed"])


def test_a_static_volume_is_refused_unless_a_pod_has_run_on_it():
    manifests = static(EBS, "fsType: zfs") + pod()
    assert outcome(manifests) == "fstype-refused"
    assert outcome(manifests + HAS_RUN) == "ok"
    assert outcome(header(spec=f"drivers: [{{name: {EBS}, kind: disk}}]") + manifests) == "ok"


def test_a_provisioned_claim_proves_its_class_but_not_that_it_mounts():
    bound = asking(more="volumeName: pvc-0123abcd-1", name="old")
    assert outcome(of_class(EFS, f"{FS_TYPE}: ext4") + bound + asking() + pod()) == "ok"
    assert outcome(of_class(EBS, f"{FS_TYPE}: zfs") + bound + asking() + pod()) == "fstype-refused"


def test_a_running_pod_proves_the_template_of_its_stateful_set():
    spec = "{accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}"
    templates = f"volumeClaimTemplates: [{{metadata: {{name: data}}, spec: {spec}}}]"
    manifests = of_class(EFS, f"{FS_TYPE}: ext4") + workload("StatefulSet", templates)
    member = pod("web-0, ownerReferences: [{kind: StatefulSet, name: web}]").replace(
        "claimName: data", "claimName: data-web-0"
    )
    assert outcome(manifests) == "fstype-refused"
    assert outcome(manifests + member + HAS_RUN) == "ok"


@pytest.mark.parametrize("driver", [NFS, SMB, EFS, MOUNTPOINT, LOCAL_PATH])
@pytest.mark.parametrize(
    "user",
    [pod(), RAW_POD, asking(more="volumeName: pv-1") + pod(), raw(more="volumeName: pv-1")],
    ids=["claim", "raw claim", "volume", "raw volume"],
)
def test_what_is_assumed_is_never_refused(driver, user):
    assert outcome(of_class(driver, "other: x", LATE) + user) == "ok"


def test_an_assumed_class_can_clone():
    original = static(EFS).replace("name: data", "name: original")
    assert outcome(original + asking(more=COPY) + pod()) == "ok"


@pytest.mark.parametrize(
    ("source", "format", "expected"),
    [
        *(
            (static(e, "volumeAttributes: {partition: '1'}"), "partitions", "ok")
            for e in (EBS, GCE)
        ),
        (static(EBS, "volumeAttributes: {partition: '0'}"), "partitions", "other-format"),
        (static(EBS, "volumeAttributes: {partition: '1'}"), "ext4", "undecided"),
        (static(CINDER, "volumeAttributes: {partition: '1'}"), "partitions", "other-format"),
        (static("example.com", "volumeAttributes: {partition: '1'}"), "partitions", "undecided"),
        (claim("awsElasticBlockStore: {volumeID: a, partition: 1}"), "partitions", "undecided"),
    ],
    ids=["EBS", "GCE", "whole", "none", "Cinder", "unknown", "in-tree"],
)
def test_a_volume_that_names_a_partition(source, format, expected):
    scenario = header(spec=f"volumes: [{{name: pv-1, format: {format}}}]")
    assert outcome(scenario + source + pod()) == expected


@pytest.mark.parametrize(
    ("mounter", "drivers", "verdict"),
    [
        ("kernel", "", "ok"),
        ("fuse", "", "undecided"),
        ("fuse", f"drivers: [{{name: {CEPHFS}, kind: fuse, daemonsInPlugin: true}}]", "stuck"),
    ],
)
def test_the_profile_of_cephfs_does_not_stand_for_its_fuse_client(mounter, drivers, verdict):
    steps = header("wait: {pod: a, status: Running}", "restart: driver/node-1", spec=drivers)
    source = f"csi: {{driver: {CEPHFS}, volumeHandle: v, volumeAttributes: {{mounter: {mounter}}}}}"
    assert simulate(steps + claim(source, MANY) + pod())["verdict"] == verdict


@pytest.mark.parametrize(
    ("driver", "fs_type", "options", "expected"),
    [
        (EBS, "xfs", "debug", "mount-option-refused"),
        (EBS, "ext4", "debug", "ok"),
        (AZURE_DISK, "ext4", "'noatime,dir_mode=0777'", "mount-option-refused"),
        (AZURE_DISK, "xfs", "noatime, nouuid", "ok"),
        (AZURE_FILE, "cifs", "dir_mode=0777", "ok"),
        ("example.com", "ext4", "nfsvers=4.1", "ok"),
    ],
)
def test_a_disk_refuses_the_options_of_other_filesystems(driver, fs_type, options, expected):
    its_class = of_class(driver, f"{FS_TYPE}: {fs_type}", f"mountOptions: [{options}]")
    assert outcome(its_class + asking() + pod()) == expected


def test_azure_disk_serves_no_filesystem_to_many_readers():
    result = simulate(of_class(AZURE_DISK, "maxShares: '2'", LATE) + asking("ReadOnlyMany") + pod())
    assert signatures(result) == ["pods-start/access-mode-refused"]
    assert messages(result, "ProvisioningFailed")[0].endswith("mode: MULTI_NODE_READER_ONLY")
    volume = claim(f"csi: {{driver: {AZURE_DISK}, volumeHandle: vol-1}}", "ReadOnlyMany")
    assert outcome(volume + pod()) == "access-mode-refused"


@pytest.mark.parametrize(
    ("parameters", "expected"),
    [
        ("skuname: PremiumV2_LRS, cachingMode: ReadOnly", "parameter-refused"),
        ("skuName: PremiumV2_LRS, cachingMode: None", "ok"),
        ("skuName: Premium_LRS, cachingMode: ReadOnly", "ok"),
    ],
)
def test_azure_disk_refuses_caching_for_a_type_that_has_none(parameters, expected):
    assert outcome(of_class(AZURE_DISK, parameters) + asking() + pod()) == expected
