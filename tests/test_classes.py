"""Default classes, their parameters, access modes, and the fields that cannot be changed."""

import pytest

from tests.helpers import (
    RUNNING,
    TWO_NODES,
    claim,
    header,
    messages,
    pod,
    pods_at,
    signatures,
    simulate,
)

EBS, EFS, GCE = "ebs.csi.aws.com", "efs.csi.aws.com", "pd.csi.storage.gke.io"
DEFAULT = "annotations: {storageclass.kubernetes.io/is-default-class: 'true'}"
ZONE = "topology.kubernetes.io/zone"
ZONES = ", ".join(f"{{name: node-{n}, labels: {{{ZONE}: z{n}}}}}" for n in (1, 2, 3))
PAUSE = "sleep: 2m"


def storage_class(name="fast", driver=EBS, metadata=DEFAULT, more=""):
    fields = f"metadata: {{name: {name}, {metadata}}}, provisioner: {driver}, {more}"
    return f"\n---\n{{kind: StorageClass, {fields}}}"


def asking(modes="ReadWriteOnce", more="", name="data"):
    spec = f"accessModes: [{modes}], resources: {{requests: {{storage: 1Gi}}}}, {more}"
    return f"\n---\n{{kind: PersistentVolumeClaim, metadata: {{name: {name}}}, spec: {{{spec}}}}}"


def made(year):
    return f"{DEFAULT}, creationTimestamp: '{year}-01-01T00:00:00Z'"


@pytest.mark.parametrize(("year", "verdict"), [(2021, "ok"), (2019, "stuck"), (2020, "stuck")])
def test_a_claim_takes_the_newest_default_class_and_then_the_first_by_name(year, verdict):
    classes = storage_class("share", EFS, made(year)) + storage_class("disk", EBS, made(2020))
    assert simulate(classes + asking("ReadWriteMany") + pod())["verdict"] == verdict


def test_a_claim_takes_the_class_that_is_the_default_when_it_is_made():
    steps = "apply: sc/share", "apply: pvc/data", "apply: pod/a", RUNNING
    classes = storage_class("disk") + storage_class("share", EFS)
    assert simulate(header(*steps) + classes + asking("ReadWriteMany") + pod())["verdict"] == "ok"


@pytest.mark.parametrize(
    ("release", "gates", "verdict"),
    [
        ("1.25", "", "stuck"),
        ("1.25", "featureGates: {RetroactiveDefaultStorageClass: true}", "ok"),
        ("1.26", "", "ok"),
    ],
)
def test_a_claim_takes_a_later_default_class_from_1_26(release, gates, verdict):
    steps = header(PAUSE, "apply: sc/fast", spec=gates)
    assert simulate(steps + storage_class() + asking() + pod(), release)["verdict"] == verdict


def test_several_default_classes_are_not_modelled_before_1_26():
    classes = storage_class() + storage_class("slow")
    assert simulate(classes + asking() + pod(), "1.25")["verdict"] == "undecided"
    named = asking(more="storageClassName: slow")
    assert simulate(classes + named + pod(), "1.25")["verdict"] == "ok"


@pytest.mark.parametrize(
    ("parameters", "found"),
    [
        ("csi.storage.k8s.io/fstype: xfs", []),
        ("csi.storage.k8s.io/fsType: xfs", ["pods-start/parameter-refused"]),
        ("csi.storage.k8s.io/node-stage-secret-name: s", ["pods-start/parameter-refused"]),
    ],
)
def test_the_provisioner_checks_its_own_parameters(parameters, found):
    manifests = storage_class(more=f"parameters: {{{parameters}}}") + asking() + pod()
    assert signatures(simulate(manifests)) == found


def test_a_copy_must_have_the_volume_mode_of_its_source():
    source = asking(more="volumeMode: Block", name="source")
    copy = asking(more="dataSource: {kind: PersistentVolumeClaim, name: source}")
    result = simulate(storage_class() + source + copy + pod())
    assert signatures(result) == ["pods-start/source-unfit"]


@pytest.mark.parametrize(
    ("driver", "parameters", "zones"),
    [
        (GCE, "", 1),
        (GCE, "replication-type: regional-pd", 2),
        ("disk.csi.azure.com", "skuName: Premium_ZRS", 3),
    ],
)
def test_a_replicated_disk_follows_its_pod_to_another_zone(driver, parameters, zones):
    def verdict(zone):
        its_class = storage_class(driver=driver, more=f"parameters: {{{parameters}}}")
        manifests = its_class + asking() + pod(spec=f"nodeSelector: {{{ZONE}: {zone}}}")
        return simulate(header(spec=f"nodes: [{ZONES}]") + manifests)["verdict"]

    assert [verdict(zone) for zone in ("z1", "z2", "z3")].count("ok") == zones


@pytest.mark.parametrize(
    ("source", "modes", "found"),
    [
        (f"csi: {{driver: {GCE}, volumeHandle: a}}", "ReadWriteOnce, ReadOnlyMany", "modes-clash"),
        ("gcePersistentDisk: {pdName: a}", "ReadWriteOnce, ReadOnlyMany", None),
        (f"csi: {{driver: {EBS}, volumeHandle: a}}", "ReadWriteMany", "mode-refused"),
        ("gcePersistentDisk: {pdName: a}", "ReadWriteMany", None),
    ],
)
def test_a_static_volume_attaches_only_with_modes_that_its_driver_has(source, modes, found):
    expected = [f"pods-start/access-{found}"] if found else []
    assert signatures(simulate(claim(source, modes) + pod())) == expected


@pytest.mark.parametrize(("read_only", "verdict"), [("true", "ok"), ("false", "stuck")])
def test_only_the_volumes_own_read_only_lets_two_nodes_attach_it(read_only, verdict):
    source = f"csi: {{driver: {GCE}, volumeHandle: a, readOnly: {read_only}}}"
    pods = pod(spec="nodeName: node-1") + pod("b", spec="nodeName: node-2")
    text = header("sleep: 5m", spec=TWO_NODES) + claim(source, "ReadOnlyMany") + pods
    assert simulate(text)["verdict"] == verdict


def test_a_migrated_disk_in_a_pod_is_held_to_one_node_by_the_controller():
    disk = "awsElasticBlockStore: {volumeID: vol-1}"
    pods = pod(volume=disk, spec="nodeName: node-1") + pod("b", disk, spec="nodeName: node-2")
    result = simulate(header(RUNNING, "apply: pod/b", PAUSE, spec=TWO_NODES) + pods, "1.34")
    attaches = [each for each in result["calls"] if each["call"] == "ControllerPublishVolume"]
    assert [each["node"] for each in attaches] == ["node-1"]


@pytest.mark.parametrize(("driver", "is_refused"), [("nfs.csi.k8s.io", False), ("a.example", True)])
def test_read_only_many_protects_a_volume_only_if_its_driver_sees_to_that(driver, is_refused):
    manifests = claim(f"csi: {{driver: {driver}, volumeHandle: a}}", "ReadOnlyMany") + pod()
    result = simulate(header(RUNNING, "write: {pod: a, path: /data/file}") + manifests)
    assert ("error" in result["steps"][-1]) == is_refused


@pytest.mark.parametrize(
    ("name", "merge"),
    [
        ("pvc/data", "spec: {accessModes: [ReadWriteMany]}"),
        ("pvc/data", "spec: {storageClassName: other}"),
        ("sc/fast", "volumeBindingMode: WaitForFirstConsumer"),
    ],
)
def test_a_patch_of_an_immutable_field_fails(name, merge):
    steps = RUNNING, f"patch: {{object: {name}, merge: {{{merge}}}}}"
    result = simulate(header(*steps) + storage_class() + asking() + pod())
    assert result["steps"][-1]["error"].endswith("field is immutable")


def test_a_full_disk_has_room_once_it_has_grown():
    grow = "patch: {object: pvc/data, merge: {spec: {resources: {requests: {storage: 2Gi}}}}}"
    steps = RUNNING, "disk: {volume: pvc-data, state: full}"
    manifests = storage_class(more="allowVolumeExpansion: true") + asking() + pod()
    assert signatures(simulate(header(*steps) + manifests)) == ["volumes-stay-usable/disk-full"]
    assert signatures(simulate(header(*steps, grow, "sleep: 5m") + manifests)) == []


def csi_driver(spec):
    return f"\n---\n{{kind: CSIDriver, metadata: {{name: {EBS}}}, spec: {{{spec}}}}}"


@pytest.mark.parametrize(("release", "node"), [("1.37", "node-2"), ("1.34", "node-1")])
def test_a_driver_can_keep_pods_from_a_node_that_lacks_it(release, node):
    steps = "stop: registrar/node-1", "sleep: 5s", "apply: pod/a", "sleep: 30s"
    manifests = csi_driver("preventPodSchedulingIfMissing: true") + storage_class() + asking()
    result = simulate(header(*steps, spec=TWO_NODES) + manifests + pod(), release)
    assert pods_at(result)["a"][1] == node


def test_a_known_disk_driver_that_is_said_to_need_no_attach_is_undecided():
    manifests = csi_driver("attachRequired: false") + storage_class() + asking() + pod()
    assert simulate(manifests)["verdict"] == "undecided"


@pytest.mark.parametrize(
    ("mode", "more", "found"),
    [
        ("WaitForFirstConsumer", "", []),
        ("WaitForFirstConsumer", "selector: {matchLabels: {a: b}}", ["selector-refused"]),
        ("Immediate", "", ["no-node-selected"]),
    ],
)
def test_local_path_needs_a_node_and_takes_no_selector(mode, more, found):
    its_class = storage_class(driver="rancher.io/local-path", more=f"volumeBindingMode: {mode}")
    result = simulate(its_class + asking(more=more) + pod())
    assert signatures(result) == [f"pods-start/{each}" for each in found]


@pytest.mark.parametrize(("other", "verdict"), [("hr", "ok"), ("public", "undecided")])
def test_one_handle_for_two_shares_is_not_passed_over(other, verdict):
    def share(name):
        attributes = f"volumeAttributes: {{source: //nas/{name}}}"
        return claim(f"csi: {{driver: smb.csi.k8s.io, volumeHandle: same, {attributes}}}")

    second = share(other).replace("pv-1", "pv-2").replace("{name: data}", "{name: more}")
    assert simulate(share("hr") + second + pod())["verdict"] == verdict


@pytest.mark.parametrize(("driver", "mode"), [(EBS, "ReadWriteMany"), (GCE, "ReadOnlyMany")])
def test_an_assumed_volume_suits_the_claim_that_names_it(driver, mode):
    pods = pod(spec="nodeName: node-1") + pod("b", spec="nodeName: node-2")
    manifests = storage_class(driver=driver) + asking(mode, "volumeName: absent") + pods
    assert simulate(manifests)["verdict"] == "ok"


@pytest.mark.parametrize("driver", [GCE, "rook-ceph.rbd.csi.ceph.com", "cephfs.csi.ceph.com"])
@pytest.mark.parametrize(
    ("source", "found"),
    [
        ("", ["pods-start/access-mode-refused"]),
        ("dataSource: {kind: PersistentVolumeClaim, name: absent}", []),
    ],
)
def test_a_volume_for_readers_needs_a_source(driver, source, found):
    manifests = storage_class(driver=driver) + asking("ReadOnlyMany", source) + pod()
    assert signatures(simulate(manifests)) == found


def test_anyone_may_write_to_a_folder_of_local_path():
    waits = "volumeBindingMode: WaitForFirstConsumer"
    its_class = storage_class(driver="rancher.io/local-path", more=waits)
    manifests = its_class + asking() + pod(spec="securityContext: {runAsUser: 1000}")
    result = simulate(header(RUNNING, "write: {pod: a, path: /data/file}") + manifests)
    assert result["verdict"] == "ok"


def test_a_provisioner_that_is_no_csi_driver_need_not_be_in_a_csi_node():
    node = "\n---\n{kind: Node, metadata: {name: n}}"
    listed = "\n---\n{kind: CSINode, metadata: {name: n}, spec: {drivers: []}}"
    manifests = node + listed + storage_class(driver="nfs-client") + asking() + pod()
    assert simulate(manifests)["verdict"] == "ok"


def test_longhorn_mounts_a_share_with_the_hosts_helper():
    nodes = header(spec="nodes: [{name: node-1, missingMountHelpers: [nfs]}]")
    longhorn = nodes + storage_class(driver="driver.longhorn.io")
    assert signatures(simulate(longhorn + asking() + pod())) == []
    shared = simulate(longhorn + asking("ReadWriteMany") + pod())
    assert signatures(shared) == ["pods-start/no-mount-program"]


@pytest.mark.parametrize(
    ("manifests", "verdict"),
    [
        (claim(f"csi: {{driver: {EFS}, volumeHandle: a}}", "ReadOnlyMany"), "stuck"),
        (csi_driver("").replace(EBS, EFS) + storage_class(driver=EFS) + asking(), "undecided"),
        (header(spec=f"missing: [csidriver/{EFS}]") + storage_class(driver=EFS), "undecided"),
    ],
    ids=["for readers", "attach required", "no CSIDriver"],
)
def test_what_efs_cannot_do_is_not_ok(manifests, verdict):
    assert simulate(manifests + pod())["verdict"] == verdict


@pytest.mark.parametrize(
    ("more", "said"),
    [
        ("mountOptions: [debug], parameters: {fsType: xfs}", ["accepts the mountOptions"]),
        ("", ["--default-fstype"]),
        ("parameters: {csi.storage.k8s.io/fstype: xfs}", []),
    ],
)
def test_what_a_mount_takes_for_granted_is_said(more, said):
    its_class = storage_class(driver="disk.example.com", more=more)
    result = simulate(its_class + asking() + pod(spec="securityContext: {fsGroup: 1}"))
    words = "accepts the mountOptions", "--default-fstype"
    assert [each for each in words if each in " ".join(result["assumed"])] == said


@pytest.mark.parametrize(
    ("path", "spec", "verdict"),
    [
        ("/run/secrets", "", "undecided"),
        ("/run/secrets", "automountServiceAccountToken: false", "ok"),
        ("/run/secrets/app", "", "ok"),
    ],
)
def test_a_secret_may_leave_no_place_for_the_token(path, spec, verdict):
    manifest = pod(volume="secret: {secretName: s}", spec=spec).replace("/data", path)
    assert simulate(manifest)["verdict"] == verdict


@pytest.mark.parametrize(
    ("release", "text"),
    [
        ("1.20", "attachdetachment timeout"),
        ("1.22", "Attach timeout"),
        ("1.24", "timed out waiting"),
    ],
)
def test_an_attach_times_out_in_the_words_of_its_release(release, text):
    text_of_run = header("stop: attacher", "apply: pod/a", "sleep: 3m") + claim() + pod()
    assert f" : {text}" in messages(simulate(text_of_run, release), "FailedAttachVolume")[0]


@pytest.mark.parametrize(
    ("path", "verdict"), [("/dev/vg/data", "undecided"), ("/dev/shm/a", "ok"), ("/mnt/a", "ok")]
)
def test_a_local_volume_on_a_device_is_not_taken_for_a_folder(path, verdict):
    assert simulate(claim(f"local: {{path: {path}}}") + pod())["verdict"] == verdict


@pytest.mark.parametrize(
    ("path", "spec", "more", "verdict"),
    [
        ("/run", "", "", "undecided"),
        ("/var/run/", "", "", "undecided"),
        ("/run", "automountServiceAccountToken: false", "", "ok"),
        ("/run", "", "status: {phase: Running}", "ok"),
        ("/run/netns", "", "", "ok"),
    ],
)
def test_the_token_may_leak_through_a_bidirectional_mount(path, spec, more, verdict):
    shared = "mountPropagation: Bidirectional"
    manifest = pod(volume="hostPath: {path: /run}", mount=shared, spec=spec)
    assert simulate(manifest.replace("/data", path) + more)["verdict"] == verdict


def test_a_smaller_claim_that_took_the_only_fitting_volume_is_named():
    taken = claim().replace("name: data", "name: small").replace("1Gi", "9Gi", 1)
    wanting = asking(more="storageClassName: ''").replace("1Gi", "9Gi")
    (finding,) = simulate(taken + wanting + pod())["findings"]
    assert finding["signature"] == "pods-start/unbindable-claim"
    assert 'pv-1 would fit it, but is bound to the claim "small"' in finding["cause"][-1]


def test_it_is_said_that_an_in_tree_disk_goes_by_the_read_only_of_its_pods():
    disk = claim("gcePersistentDisk: {pdName: d, readOnly: true}", "ReadOnlyMany")
    pods = pod(spec="nodeName: node-1") + pod("b", spec="nodeName: node-2")
    (finding,) = simulate(disk + pods, "1.17")["findings"]
    assert "only `readOnly` beside the pod's claimName counts" in " ".join(finding["cause"])
