"""The catalogue of documented errors."""

import json
import re

import pytest

from tests.helpers import claim, volsim, workload
from volsim._tools.diagnose.documented.catalogue import Level, entries
from volsim._tools.diagnose.facts import KNOWN
from volsim._tools.diagnose.names import UNKNOWN, worded

MOUNT = 'MountVolume.SetUp failed for volume "v" : '
ATTACH = 'AttachVolume.Attach failed for volume "v" : rpc error: code = Internal desc = '
PROVISION = 'failed to provision volume with StorageClass "c": rpc error: code = Internal desc = '


def answer(symptom, manifests=""):
    arguments = ["diagnose", "--json", "--runs", 1, "--symptom", symptom, *["-"] * bool(manifests)]
    return json.loads(volsim(*arguments, stdin=manifests).stdout)


def first_cause(symptom, manifests=""):
    return answer(symptom, manifests)["causes"][0]


def kinds(symptom):
    found = json.loads(volsim("diagnose", "--json", "--symptom", symptom).stdout)
    return [each["kind"] for each in found["causes"]]


def test_each_entry_is_whole():
    assert len({each.kind for each in entries()}) == len(entries())
    for entry in entries():
        assert entry.source.startswith("https://github.com/"), entry.kind
        if entry.level > Level.FOLLOWS:
            assert entry.check.command, entry.kind
            has_cause = bool(entry.reasons or (entry.advice and entry.check.confirms))
            assert has_cause == bool(entry.cause_if or not entry.gather), entry.kind
        conditions = [*entry.when, *entry.cause_if]
        conditions += [c for r in entry.reasons for c in r.when + r.favoured_by]
        assert set(re.findall(r"[\w-]+", " ".join(conditions))) <= KNOWN, entry.kind
        assert set(entry.leads_to) <= {each.kind for each in entries()}, entry.kind
        assert {name for each in entry.patterns for name in each.groupindex} <= UNKNOWN.keys()
        texts = [entry.means, entry.advice, *(text for each in entry.reasons for text in each[:3])]
        assert "{" not in worded(" ".join(texts), {}), entry.kind


def test_no_check_writes():
    commands = " ; ".join(each.check.command for each in entries())
    assert set(re.findall(r"kubectl (\w+)", commands)) == {"get", "describe", "logs", "exec"}
    assert not re.search(
        r"(^|[;|&] )(rm|u?mount|kill|mkfs|fsck|chown)\b|get secrets? \S+ -o", commands
    )


@pytest.mark.parametrize(
    ("symptom", "kind"),
    [
        (f"{MOUNT}mount.nfs: access denied by server while mounting n:/x", "nfs-access-denied"),
        (f"{MOUNT}mount -t efs: mount.nfs4: access denied by server while mounting", "efs-access-denied"),
        (f"{MOUNT}//a.file.core.windows.net/s: mount error(13): Permission denied", "azure-file-refused"),
        (f"{MOUNT}-t ceph: mount error 13 = Permission denied", "ceph-refuses"),
        (f"{MOUNT}mount.nfs: Connection timed out", "server-unreachable"),
        (f"{MOUNT}iscsiadm: initiator reported error (24 - iSCSI login failed due to authorization failure)", "iscsi-refused"),
        (f"{MOUNT}'fsck' found errors on device /dev/sdb but could not correct them", "filesystem-damaged"),
        (f'{MOUNT}error connecting to provider "vault": provider not found', "missing-provider"),
        (f"{MOUNT}failed to mount secrets store objects: Failed fetching secret db: AccessDeniedException: User: a is not authorized to perform: b", "secret-store-refuses"),
        (f"{ATTACH}InvalidVolume.NotFound: The volume 'vol-1' does not exist", "disk-gone"),
        (f"{PROVISION}failed to get an available volume in EC2: InvalidVolume.NotFound", "aws-kms"),
        (f"{ATTACH}googleapi: Error 400: RESOURCE_IN_USE_BY_ANOTHER_RESOURCE", "disk-in-use"),
        (f"{ATTACH}InvalidParameter: Storage Account type UltraSSD_LRS is not supported with caching type ReadWrite", "azure-disk-caching"),
        (f"{PROVISION}failed to get shared datastores in kubernetes cluster", "vsphere-no-datastore"),
        ("[12.5] XFS (sdb): Filesystem has duplicate UUID 1 - can't mount", "duplicate-uuid"),
        ("We upgraded, and now: Transport endpoint is not connected. Help?", "dead-fuse"),
        ("TearDown failed: openfdat /var/lib/kubelet/pods/a/volumes/kubernetes.io~empty-dir/w/b: transport endpoint is not connected", "dead-fuse-in-empty-dir"),
        ("UnmountDevice failed: rbd: failed to unmap device /dev/rbd1, error exit status 16, rbd output: [114 98]", "rbd-unmap-busy"),
        (f"{MOUNT}rpc error: code = Aborted desc = no Pending workload pods for volume v to be mounted: map[Failed:[a]]", "longhorn-no-pending-pod"),
        ("mkdir: cannot create directory '/data/x': Permission denied", "no-permission"),
        (f"{PROVISION}the array said: 403 Forbidden", "backend-refuses"),
        (f"{PROVISION}dial tcp: lookup api.example on 10.0.0.2:53: no such host", "backend-name-unknown"),
        (f"{PROVISION}storage pool 'gold' not found", "pool-missing"),
        (f"{PROVISION}InvalidParameterValue: size must be at least 10", "size-refused"),
        (f"{MOUNT}rpc error: code = Internal desc = iSCSI login failed", "iscsi-no-path"),
        (f"{MOUNT}rpc error: code = Internal desc = sh: mkfs.xfs: not found", "missing-tool"),
        (f"{MOUNT}mount: wrong fs type, bad option, bad superblock on nas:/x", "no-mount-program"),
        ("sed: cannot rename /etc/app/sed1: Device or resource busy", "mount-point-replaced"),
        ("rm: cannot remove '/data/.nfs0000000a': Device or resource busy", "open-file-removed"),
        ("TearDown failed: remove /var/lib/kubelet/a: device or resource busy", "still-a-mount-point"),
        ("F0101 00:00:00.000000 1 main.go:9] open /data/db: permission denied", "no-permission"),
        ("rpc error: code = Unknown desc = mkdir /srv: read-only file system", "plugin-path-read-only"),
        ("rpc error: code = Internal desc = storage pool gold not found", "pool-missing"),
        ('I0101 00:00:00.000000 1 h.go:9] Error processing "csi-1": x is forbidden: User "system:serviceaccount:a:b" cannot patch', "rbac-forbidden"),
        ("web-0   0/1   ImagePullBackOff   0   5m", "image-pull"),
        ("0/3 nodes are available: 3 Insufficient cpu.", "unschedulable"),
        ("0/3 nodes are available: 1 Insufficient cpu, 2 node(s) had volume node affinity conflict.", "volume-affinity"),
    ],
)  # fmt: skip
def test_an_error_is_told_by_its_innermost_words_and_its_storage(symptom, kind):
    assert kinds(symptom) == [kind]


def test_a_refusal_that_is_not_about_a_file_has_no_cause():
    assert kinds("bind() to 0.0.0.0:80 failed (13: Permission denied)") == []


def test_an_error_that_follows_from_another_is_no_second_cause():
    helper = "rpc.statd is not running. mount.nfs: an incorrect mount option was specified"
    assert kinds(MOUNT + helper) == ["nfs-no-statd"]
    kernel = "[9.1] EXT4-fs (sdb): Remounting filesystem read-only"
    assert kinds(f"{kernel}\ntouch: /data/a: Read-only file system") == ["device-lost"]


def test_no_reason_blames_a_node_where_all_are_ready():
    taken = 'Multi-Attach error for volume "v" Volume is already exclusively attached to one node'
    nodes = "n1  Ready  <none>  9d  v1.34.1\nn2  Ready  <none>  9d  v1.34.1"
    assert "out-of-service" in volsim("diagnose", "--symptom", taken).stdout
    assert "out-of-service" not in volsim("diagnose", "--symptom", f"{nodes}\n{taken}").stdout


def test_a_drivers_log_explains_the_timeout_in_its_event():
    late = 'failed to provision volume with StorageClass "c": rpc error: code = DeadlineExceeded'
    log = "E0101 00:00:00.000000 1 a.go:1] cannot call: x509: certificate has expired"
    assert (kinds(log), kinds(f"{late}\n{log}")) == ([], ["untrusted-certificate"])


def test_a_claim_lacks_a_consumer_only_until_a_pod_is_placed():
    waiting = (
        "Normal WaitForFirstConsumer 9s waiting for first consumer to be created before binding"
    )
    placed = "Normal Scheduled 5s default-scheduler Successfully assigned a/b to n1"
    assert (kinds(waiting), kinds(f"{waiting}\n{placed}")) == (["no-consumer"], [])


def test_a_single_replicas_replacement_is_not_taken_for_a_rolling_update():
    placed = "Normal Scheduled 5s default-scheduler Successfully assigned default/web-7d-new to n2"
    taken = 'Multi-Attach error for volume "v" Volume is already used by pod(s) web-7d-old'
    arguments = "diagnose", "-", "--json", "--symptom", f"{placed}\n{taken}"
    found = json.loads(volsim(*arguments, stdin=claim() + workload("Deployment")).stdout)
    assert "node is down" in found["causes"][0]["alternatives"][0]["cause"]


def test_a_redacted_name_does_not_hide_an_error():
    error = f"{MOUNT}mount.nfs: Failed to resolve server <my server>: No address"
    assert kinds(error) == ["server-name-unknown"]


def test_a_described_claim_names_the_pod_that_its_finalizer_waits_for():
    claim = "Name: data\nStatus: Terminating (lasts 5m)\nFinalizers: [kubernetes.io/pvc-protection]"
    assert kinds(f"{claim}\nUsed By: web-0") == ["claim-deleted"]
    assert kinds(f"{claim}\nUsed By: <none>") == []


def test_a_kubelets_own_file_error_is_not_taken_for_a_containers():
    error = "E0101 00:00:00.000000 1 a.go:1] open /etc/a: permission denied"
    assert kinds(f"Jan  1 00:00:00 n1 kubelet[1]: {error}") == []


def test_a_mend_that_can_destroy_data_names_its_condition():
    destroys = (
        r"force-delete|out-of-service|-f -l|\bwipe|blocklist its|e2fsck|delete the (claim|PV)"
    )
    guard = r"only (once|if)|snapshot|gone for good|not needed"
    for entry in entries():
        for advice in (entry.advice, *(each.advice for each in entry.reasons)):
            if re.search(destroys, advice, re.IGNORECASE):
                assert re.search(guard, advice, re.IGNORECASE), entry.kind


def test_the_kind_of_storage_orders_reasons_and_makes_none_likely():
    cause = first_cause(f"{MOUNT}mount: /dev/longhorn/v already mounted or mount point busy")
    assert "multipathd" in cause["alternatives"][0]["cause"]
    assert cause["confidence"] == "possible"
    assert cause["advice"].startswith("Mend only what the check shows")


def test_replicas_that_share_a_claim_point_to_a_second_user_of_the_disk():
    error, one = f"{ATTACH}VolumeInUse", claim() + workload("Deployment")
    assert "never detached" in first_cause(error, one)["alternatives"][0]["cause"]
    cause = first_cause(error, claim() + workload("Deployment", "replicas: 2"))
    assert "still uses it" in cause["alternatives"][0]["cause"]
    assert cause["confidence"] == "likely"


@pytest.mark.parametrize(
    ("row", "kind"),
    [
        ("acme-csi-x1  2/2  Running  0  9d  10.0.0.1  n1", "other-kubelet-root"),
        ("acme-csi-x1  2/2  Running  0  9d  10.0.0.2  n2", "driver-not-registered"),
        ("other-csi-x1  2/2  Running  0  9d  10.0.0.1  n1", "driver-not-registered"),
    ],
)
def test_only_the_drivers_own_plugin_on_that_node_points_to_the_kubelets_root(row, kind):
    placed = "1m Normal Scheduled pod/web Successfully assigned a/web to n1"
    error = "driver name acme.io not found in the list of registered CSI drivers"
    assert kinds(f"{row}\n\n{placed}\n1m Warning FailedMount pod/web {MOUNT}{error}") == [kind]


def test_the_check_of_an_unmount_has_the_volumes_name_on_the_node():
    path = "/var/lib/kubelet/pods/1a/volumes/kubernetes.io~csi/pv-7/mount"
    cause = first_cause(f'TearDown failed for volume "data" : remove {path}: directory not empty')
    assert cause["check"]["command"].endswith("grep -F pv-7")


def test_an_errno_explains_nothing_if_another_call_fails_behind_it():
    error = f"{MOUNT}rpc error: stat /var/lib/kubelet/pods/a/mount: no such file or directory"
    assert kinds(error) == ["plugin-lacks-kubelet-root"]
    assert kinds(f"{error}; and then open /etc/table: bad address") == []


def test_another_line_says_whose_nfs_it_is():
    assert kinds("using efs\nmount.nfs4: access denied by server while mounting") == [
        "efs-access-denied"
    ]


def test_a_server_that_answers_with_a_stale_handle_is_not_said_to_hang():
    log = "[1.0] nfs: server nas not responding, timed out\nls: /data: Stale file handle"
    assert kinds(log) == ["stale-handle"]


@pytest.mark.parametrize(
    ("symptom", "kind", "command"),
    [
        (f"{MOUNT}rpc error: code = DeadlineExceeded desc = too late", "call-hangs", "ps "),
        (f"{PROVISION}exit status 5", "program-output-missing", "kubectl logs"),
        (f"{MOUNT}Failed to fetch secret from all regions: db", "provider-error-missing", "kubectl logs"),
        ("pod has unbound immediate PersistentVolumeClaims", "unbound-claim", "kubectl describe pvc"),
        ("Unable to attach or mount volumes: unmounted volumes=[v]: context deadline exceeded", "wait-timed-out", "journalctl"),
    ],
)  # fmt: skip
def test_a_wrapper_or_a_bare_timeout_gives_no_cause_and_says_where_to_look(symptom, kind, command):
    found = answer(symptom)
    assert (found["causes"], found["unexplained"]) == ([], [symptom])
    assert found["established"]["kind"] == kind
    assert found["gather"][0]["command"].startswith(command)
    assert found["established"]["means"][:30] in volsim("diagnose", "--symptom", symptom).stdout


def test_a_share_whose_mount_times_out_does_have_reasons():
    share = workload() + claim("csi: {driver: nfs.csi.k8s.io, volumeHandle: a}")
    found = answer(f"{MOUNT}rpc error: code = DeadlineExceeded desc = too late", share)
    assert (found["causes"][0]["kind"], found["established"]) == ("call-hangs", None)


def test_a_timeout_does_not_bring_back_an_error_that_has_passed():
    taken = 'Warning FailedAttachVolume 5m a-d Multi-Attach error for volume "v"'
    late = f"Warning FailedMount 1m kubelet {MOUNT}rpc error: code = DeadlineExceeded desc = late"
    assert kinds(f"{taken}\n{late}") == []


@pytest.mark.parametrize("end", [", unatt", ": timed out wai"])
def test_an_autoscalers_event_passes_and_a_wait_that_is_cut_short_ends_nothing(end):
    events = f"""
Normal NotTriggerScaleUp 9m cluster-autoscaler pod didn't trigger scale-up: persistentvolumeclaim "c" not found
Warning FailedAttachVolume 5m a-d Multi-Attach error for volume "v" Volume is already used by pod(s) old
Warning FailedMount 1m kubelet Unable to attach or mount volumes: unmounted volumes=[v]{end}
"""
    assert kinds(events) == ["attached-elsewhere"]


def test_an_object_that_was_given_is_not_the_first_cause_beside_a_later_error():
    log = f'{MOUNT}configmap "settings" not found\n{MOUNT}stat /a: stale file handle'
    given = "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}"
    assert first_cause(log)["kind"] == "missing-configmap"
    assert first_cause(log, given)["kind"] == "stale-handle"


def test_reasons_that_nothing_tells_apart_stand_as_equals_under_the_mechanism():
    cause = first_cause(PROVISION.replace("Internal", "ResourceExhausted") + "no")
    assert (cause["kind"], cause["confidence"]) == ("resource-exhausted", "possible")
    assert cause["cause"][-1].startswith("the driver has run out")
    for each in cause["alternatives"]:
        assert each["cause"] in cause["cause"][-1]
        assert each["advice"].removesuffix(".") in cause["advice"]


@pytest.mark.parametrize(
    ("root", "confidence"), [("/var/lib/kubelet", "possible"), ("/data/kubelet", "likely")]
)
def test_only_a_root_that_is_not_the_default_is_blamed_for_a_missing_folder(root, confidence):
    error = f"{MOUNT}hostPath type check failed: {root}/plugins_registry is not a directory"
    assert first_cause(error)["confidence"] == confidence


def test_a_word_in_a_devices_path_does_not_say_that_the_disk_is_gone():
    assert kinds(f"{MOUNT}special device /dev/disk/by-id/a does not exist") == ["device-absent"]


def test_a_message_that_is_cut_off_before_a_name_still_matches():
    cause = first_cause(f"{MOUNT}mount error: could not resolve address for [...]")
    assert cause["cause"][-1].startswith("the node cannot resolve the server;")


def test_a_refused_chown_on_a_disk_is_not_blamed_on_fs_group():
    cause = first_cause("chown: /data/a: Operation not permitted", workload() + claim())
    assert "without being root" in cause["alternatives"][0]["cause"]


def test_a_read_only_claims_resize_warning_may_be_about_nothing():
    warning = 'MountVolume.NodeExpandVolume failed for volume "v" requested read-only file system'
    cause = first_cause(warning)
    assert cause["confidence"] == "possible"
    assert cause["alternatives"][0]["cause"].startswith("nothing has to grow")


@pytest.mark.parametrize(
    ("driver", "other", "confidence", "reason"),
    [
        ("nfs.example.com", "/vault", "possible", "the same share"),
        ("example.com", "/var/lib/kubelet/plugins/kubernetes.io/csi/pv/b/globalmount", "likely", "the same share"),
        ("nfs.example.com", "/mnt/kubelet/plugins/kubernetes.io/csi/pv/a/globalmount", "likely", "the kubelet's root"),
    ],
)  # fmt: skip
def test_a_second_mount_of_a_share_is_a_reason_not_to_unstage(driver, other, confidence, reason):
    cause = first_cause(
        f'GetDeviceMountRefs check failed for volume "a" (UniqueName: "{driver}^a") : the device '
        'mount path "/var/lib/kubelet/plugins/kubernetes.io/csi/pv/a/globalmount" is still '
        f"mounted by other references [{other}]"
    )
    assert cause["confidence"] == confidence
    assert reason in cause["alternatives"][0]["cause"]


def test_a_missing_vm_beside_a_forced_detach_is_a_deleted_node():
    error = 'failed to find VirtualMachine for node:"old". Error: node wasn\'t found'
    cause = first_cause(f"maxWaitForUnmountDuration 6m0s expired, force detaching\n{error}")
    assert "were deleted" in cause["alternatives"][0]["cause"]
    assert "get node old" in cause["check"]["command"]
    assert "providerID" in first_cause(error)["alternatives"][0]["cause"]
    attach = f'expired, force detaching\nAttachVolume.Attach failed for volume "v" : {error}'
    assert "were deleted" not in str(first_cause(attach))


def test_a_reference_from_the_older_staging_path_is_left_by_an_upgrade():
    csi = "/var/lib/kubelet/plugins/kubernetes.io/csi"
    cause = first_cause(
        f'the device mount path "{csi}/ebs.csi.aws.com/9f3a1c/globalmount" is still mounted by '
        f"other references [{csi}/pv/a/globalmount]"
    )
    assert "upgraded" in cause["alternatives"][0]["cause"]


def test_a_described_volume_is_not_called_a_pod():
    described = (
        "Name: pv-1\nFinalizers: [kubernetes.io/pv-protection]\nStorageClass: c\n"
        "Status: Terminating (lasts 5m)\nClaim: default/data"
    )
    assert kinds(described) == ["volume-bound"]
    assert "Pod pv-1" not in volsim("diagnose", "--symptom", described).stdout


@pytest.mark.parametrize(
    ("source", "confidence"),
    [("", "possible"), ("emptyDir: {}", "likely"), ("nfs: {server: n, path: /x}", "likely")],
)
def test_a_reason_is_not_likely_for_want_of_knowing_the_storage(source, confidence):
    pod = f"""{{apiVersion: v1, kind: Pod, metadata: {{name: a}}, spec: {{volumes: [{{name: v, {source}}}],
      containers: [{{name: a, image: a, volumeMounts: [{{name: v, mountPath: /data}}]}}]}}}}"""
    cause = first_cause("chown: /data/a: Operation not permitted", pod if source else "")
    assert cause["confidence"] == confidence
    assert ("squash" in cause["cause"][-1]) == (source != "emptyDir: {}")


@pytest.mark.parametrize(
    ("answer", "kind"),
    [
        ("Internal desc = VolumeInUse: vol-1 is currently attached to i-1", "delete-in-use"),
        ("FailedPrecondition desc = nope", "delete-in-use"),
        ("FailedPrecondition desc = volume v has snapshots", "has-dependents"),
        ("Unknown desc = persistentvolume v is still attached to node n1", "delete-awaits-detach"),
    ],
)
def test_a_refused_delete_is_not_taken_for_a_refused_attach(answer, kind):
    assert kinds(f"Warning VolumeFailedDelete 9s rpc error: code = {answer}") == [kind]


@pytest.mark.parametrize(("end", "left"), [("nope", 0), ("other", 1)])
def test_a_logged_copy_of_an_explained_error_is_not_left_unexplained(end, left):
    event = f"{ATTACH}InvalidVolume.ZoneMismatch: tool: target: nope"
    log = f"Discovery failed: tool: target: {end}"
    assert len(answer(f"{event}\n\n{log}")["unexplained"]) == left


def test_a_read_only_root_is_ruled_out_only_by_the_pods_spec():
    refused = "touch: /run/a: Read-only file system"
    assert "readOnlyRootFilesystem" in first_cause(refused)["cause"][-1]
    assert "readOnlyRootFilesystem" not in first_cause(refused, workload() + claim())["cause"][-1]


def test_a_described_attachment_is_not_called_a_pod():
    described = "Name: csi-1\nKind: VolumeAttachment\nStatus:\n  Detach Error:\n    Message: failed"
    assert "Pod csi-1" not in volsim("diagnose", "--symptom", described).stdout


UID = "97a388a2-3dd4-4ca0-9694-72683feeea4d"


@pytest.mark.parametrize(
    ("unique_name", "manifests", "name"),
    [
        (f"csi/example.com^pvc-{UID}", "", f"pvc-{UID}"),
        ("csi/example.com^vol-1", "", "VOLUME"),
        ("csi/example.com^vol-1", workload() + claim(), "pv-1"),
        (f"nfs/{UID}-pv-2", "", "pv-2"),
    ],
)
def test_a_check_does_not_take_the_pods_name_for_a_volume_as_its_own(unique_name, manifests, name):
    volume = f'volume "data" (UniqueName: "kubernetes.io/{unique_name}") pod "{UID}"'
    error = f"UnmountVolume.TearDown failed for {volume} : rpc error: code = NotFound desc = not mounted"
    assert first_cause(error, manifests)["check"]["command"].endswith(f"grep -F {name}")


def test_a_volume_that_is_gone_at_its_unmount_is_not_mended_by_deleting_its_claim():
    gone = "rpc error: code = NotFound desc = volume id v does not exist in the volumes list"
    unmount = 'UnmountVolume.TearDown failed for volume "v" : Unmounter.TearDownAt failed: '
    assert kinds(unmount + gone) == ["unpublish-unknown-volume"]
    assert kinds(MOUNT + gone) == ["disk-gone"]


@pytest.mark.parametrize(
    ("symptom", "found"),
    [
        ("mount: /k/pods/a/volumes/kubernetes.io~csi/v/mount: mount point does not exist.", ["plugin-lacks-kubelet-root"]),
        ("mount: /mnt/backup: mount point does not exist.", []),
        (f"{MOUNT}rpc error: code = Internal desc = stagingPath /k/globalmount is not mounted", ["staging-missing"]),
        (f"{MOUNT}rpc error: code = Internal desc = no mount for staging path /k/globalmount", ["staging-missing"]),
    ],
)  # fmt: skip
def test_a_path_that_a_node_plugin_lacks_is_known_in_its_own_words(symptom, found):
    assert kinds(symptom) == found


@pytest.mark.parametrize(
    "output",
    [
        "mkfs.ext4: Input/output error while writing out and closing file system",
        "error reading existing superblock: No data available",
        "mkfs.xfs: pwrite failed: Input/output error",
    ],
)
def test_mkfs_on_a_failing_device_warns_of_the_data(output):
    cause = first_cause(f'{MOUNT}format of disk "/dev/sdb" failed: output:({output})')
    assert cause["kind"] == "format-on-failing-device"
    assert "first stop its pods" in cause["advice"]


@pytest.mark.parametrize(
    ("symptom", "advice"),
    [
        (
            'error mounting "/k/volume-subpaths/c/app/0" to rootfs at "/a": no such file or directory',
            "Let the container restart",
        ),
        ("touch: cannot touch '/data/a': Permission denied", "dir_mode"),
        (f"{ATTACH}The disk resource 'd' is already being used by 'n'", "readOnly: true"),
    ],
)
def test_a_mend_does_not_rest_on_what_the_error_leaves_open(symptom, advice):
    assert any(advice in each["advice"] for each in first_cause(symptom)["alternatives"])
