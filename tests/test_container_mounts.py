"""What a container finds at its mount paths, and who may write there."""

import re

import pytest

from tests.helpers import (
    RUNNING,
    claim,
    header,
    messages,
    pod,
    signatures,
    simulate,
    volsim,
    workload,
)
from tests.test_diagnose_documented import first_cause

CONFIG = "configMap: {name: conf}"
CONFIG_MAP = "---\n{kind: ConfigMap, metadata: {name: conf}, data: {a: '1'}}\n"
WRITE = "write: {pod: a, path: /data/file}"
DENIED = ["volumes-stay-usable/permission-denied"]
DISK = "csi: {driver: example.com, volumeHandle: vol-1, fsType: ext4}"
ON_ANY_NODE = "{required: {nodeSelectorTerms: [{matchExpressions: [{key: k, operator: Exists}]}]}}"
LOCAL = f"local: {{path: /mnt/a}}, nodeAffinity: {ON_ANY_NODE}"
ROOTS = "volumes: [{name: pv-1, owner: 0, mode: '755'}]"


def user(more=""):
    return f"securityContext: {{runAsUser: 1000, {more}}}"


@pytest.mark.parametrize(
    ("manifest", "subjects"),
    [
        (pod(volume=CONFIG), ["pod/a"]),
        (pod(volume=CONFIG, spec="restartPolicy: Never"), ["pod/a"]),
        (workload("Job", "backoffLimit: 2", "restartPolicy: Never", CONFIG), ["pod/web-3"]),
    ],
    ids=["Always", "Never", "Job"],
)
def test_a_config_map_at_etc_leaves_no_place_for_the_hosts_file(manifest, subjects):
    result = simulate(manifest.replace("/data", "/etc") + CONFIG_MAP)
    assert [each["subject"] for each in result["findings"]] == subjects
    assert signatures(result) == ["pods-start/container-mount-error"]


@pytest.mark.parametrize(
    ("mount", "found"), [("readOnly: true", ["pods-start/container-mount-error"]), ("", [])]
)
def test_an_empty_dir_at_etc_must_be_writable_for_the_hosts_file(mount, found):
    manifest = pod(volume="emptyDir: {}", mount=mount).replace("/data", "/etc")
    assert signatures(simulate(manifest)) == found


@pytest.mark.parametrize("component", ["kubelet", "node"])
def test_a_config_map_stays_read_only_after_a_restart(component):
    steps = RUNNING, f"restart: {component}/node-1", "sleep: 2m", "kill: {pod: a}", "sleep: 1m"
    result = simulate(header(*steps, WRITE) + pod(volume=CONFIG) + CONFIG_MAP)
    assert result["steps"][-1]["error"].endswith("read-only file system")


@pytest.mark.parametrize(
    ("sub_path", "found"), [("dir", ["volumes-stay-usable/unlinked-source"]), ("dir/a", [])]
)
def test_an_update_empties_a_folder_that_is_a_subpath_of_a_config_map(sub_path, found):
    volume = "configMap: {name: conf, items: [{key: a, path: dir/a}]}"
    update = "patch: {object: cm/conf, merge: {data: {a: '2'}}}"
    manifests = pod(volume=volume, mount=f"subPath: {sub_path}") + CONFIG_MAP
    assert signatures(simulate(header(RUNNING, update, "sleep: 3m") + manifests)) == found


def test_no_restart_mends_a_mode_that_refuses_a_write():
    result = simulate(
        header(RUNNING, WRITE, "kill: {pod: a}", "sleep: 1m", spec=ROOTS)
        + claim(DISK)
        + pod(spec=user())
    )
    assert signatures(result) == DENIED


@pytest.mark.parametrize(
    ("source", "given", "found"),
    [
        ("hostPath: {path: /mnt/a}", ROOTS, DENIED),
        ("hostPath: {path: /mnt/a, type: DirectoryOrCreate}", "nodes: [{name: node-1}]", DENIED),
        ("hostPath: {path: /mnt/a}", "", []),
        (LOCAL, ROOTS, []),
        (DISK, ROOTS, []),
        ("csi: {driver: smb.csi.k8s.io, volumeHandle: share}", ROOTS, []),
    ],
    ids=["given", "made by the kubelet", "not known", "local", "disk", "mounted with the group"],
)
def test_fs_group_opens_any_volume_but_a_host_path(source, given, found):
    manifests = claim(source) + pod(spec=user("fsGroup: 2000"))
    assert signatures(simulate(header(RUNNING, WRITE, spec=given) + manifests)) == found


def test_each_folder_of_a_new_subpath_gets_the_mode_of_the_root():
    mounts = "subPath: p/q}, {name: data, mountPath: /p, subPath: p"
    manifests = claim(DISK) + pod(mount=mounts, spec=user("fsGroup: 2000"))
    result = simulate(header(RUNNING, "write: {pod: a, path: /p/file}", spec=ROOTS) + manifests)
    assert result["verdict"] == "ok"


def test_on_root_mismatch_looks_at_the_mode_as_well_as_the_group():
    given = "volumes: [{name: pv-1, owner: 0, group: 2000, mode: '755'}]"
    manifests = claim(DISK) + pod(spec=user("fsGroup: 2000, fsGroupChangePolicy: OnRootMismatch"))
    assert simulate(header(RUNNING, WRITE, spec=given) + manifests)["verdict"] == "ok"


@pytest.mark.parametrize(("group", "found"), [(1234, []), (99, DENIED)])
def test_a_volumes_gid_annotation_adds_a_group(group, found):
    given = "volumes: [{name: pv-1, owner: 0, group: 1234, mode: '775'}]"
    annotated = f"{{name: pv-1, annotations: {{pv.beta.kubernetes.io/gid: '{group}'}}}}"
    manifests = claim("nfs: {server: nas, path: /a}").replace("{name: pv-1}", annotated)
    result = simulate(header(RUNNING, WRITE, spec=given) + manifests + pod(spec=user()))
    assert signatures(result) == found


def test_only_the_first_pod_gives_a_local_volume_to_its_group():
    steps = RUNNING, "apply: pod/b", "wait: {pod: b, status: Running}", WRITE.replace(" a,", " b,")
    pods = pod(spec=user("fsGroup: 1")) + pod("b", spec=user("fsGroup: 2"))
    result = simulate(header(*steps, spec=ROOTS) + claim(LOCAL) + pods)
    assert signatures(result) == DENIED
    assert "the volume pv-1 has GID 1." in messages(result, "AlreadyMountedVolume")[0]


def test_a_local_volume_is_bound_with_its_mount_options():
    result = simulate(header(RUNNING, WRITE) + claim(f"{LOCAL}, mountOptions: [ro]") + pod())
    assert result["steps"][-1]["error"].endswith("read-only file system")


def test_file_or_create_makes_no_folder():
    volume = "hostPath: {path: /opt/none/file, type: FileOrCreate}"
    result = simulate(header(spec="nodes: [{name: node-1}]") + pod(volume=volume))
    assert signatures(result) == ["pods-start/missing-host-path"]
    assert result["findings"][0]["cause"][-1].startswith("/opt/none is not on the node")


def test_a_claim_that_no_container_mounts_is_no_leak():
    unmounted = pod().replace("volumeMounts: [{name: data, mountPath: /data, }]", "image: app")
    result = simulate(header("sleep: 1m") + claim() + unmounted)
    assert result["checkpoints"]["end"]["nodes"]["node-1"]["volumesAttached"] == ["pv-1"]
    assert result["verdict"] == "ok"


def test_the_default_steps_keep_the_pod_whose_label_holds_another_back():
    driver = "---\n{kind: CSIDriver, metadata: {name: example.com}, spec: {seLinuxMount: true}}"
    pods = (
        pod(name, spec=f"securityContext: {{seLinuxOptions: {{level: 's0:{level}'}}}}")
        for name, level in (("a", "c1"), ("b", "c2"))
    )
    assert signatures(simulate(driver + claim() + "".join(pods))) == ["pods-start/selinux-conflict"]


def agent(inner):
    """A pod with the kubelet's root as a Bidirectional mount, and a folder of it at that path."""
    return f"""
---
kind: Pod
metadata: {{name: a}}
spec:
  containers:
    - name: app
      securityContext: {{privileged: true}}
      volumeMounts:
        - {{name: root, mountPath: /var/lib/kubelet, mountPropagation: Bidirectional}}
        - {{name: pods, mountPath: {inner}, mountPropagation: Bidirectional}}
  volumes:
    - {{name: root, hostPath: {{path: /var/lib/kubelet}}}}
    - {{name: pods, hostPath: {{path: /var/lib/kubelet/pods}}}}
"""


def test_a_mount_inside_a_bidirectional_host_path_outlives_its_pod():
    nested = agent("/var/lib/kubelet/pods")
    assert signatures(simulate(nested)) == ["nothing-leaks/nested-in-bidirectional"]
    assert signatures(simulate(header(RUNNING) + nested)) == []
    assert signatures(simulate(agent("/pods"))) == []
    assert "Unmount" not in volsim("run", "-", "--verbose", stdin=nested).stdout


def test_a_termination_log_inside_a_bidirectional_dev_is_named():
    (leak,) = simulate(agent("/pods").replace("/var/lib/kubelet,", "/dev,"))["findings"]
    assert "terminationMessagePath" in leak["cause"][-1]


def test_a_file_inside_a_config_map_meets_the_directory_that_the_kubelet_made():
    manifest = f"""{CONFIG_MAP}---
kind: Pod
metadata: {{name: a}}
spec:
  containers:
    - name: app
      volumeMounts:
        - {{name: outer, mountPath: /conf}}
        - {{name: inner, mountPath: /conf/b, subPath: a}}
  volumes: [{{name: outer, {CONFIG}}}, {{name: inner, {CONFIG}}}]
"""
    result = simulate(manifest)
    assert 'a directory for each mount inside "outer"' in result["findings"][0]["cause"][-1]
    error = next(each for each in messages(result, "Failed") if "not a directory" in each)
    cause = first_cause(error, manifest)
    assert (cause["kind"], cause["basis"]) == ("nested-mount-point", "observed")
    assert first_cause(error.replace("/conf/b", "/etc/conf/b"), manifest)["basis"] != "observed"
    assert "inside a ConfigMap's" in first_cause(error)["alternatives"][1]["cause"]


@pytest.mark.parametrize(
    ("sub_path", "given", "is_said"),
    [("b", CONFIG_MAP, True), ("a", CONFIG_MAP, False), ("b", "", False)],
)
def test_a_sub_path_that_is_no_key_is_said_to_become_a_directory(sub_path, given, is_said):
    result = simulate(pod(volume=CONFIG, mount=f"subPath: {sub_path}") + given)
    assert any("empty directory at /data" in each for each in result["assumed"]) == is_said


@pytest.mark.parametrize(
    ("type", "found"),
    [
        ("Socket", ["no-container-on-empty-directory/wrong-host-path"]),
        ("File", ["no-container-on-empty-directory/wrong-host-path"]),
        ("DirectoryOrCreate", []),
    ],
)
def test_a_restart_makes_a_directory_of_a_host_path_that_has_gone(type, found):
    steps = RUNNING, "remove: {node: node-1, path: /srv/x}", "kill: {pod: a}", "sleep: 1m"
    text = header(*steps) + pod(volume=f"hostPath: {{path: /srv/x, type: {type}}}")
    assert signatures(simulate(text)) == found


READ_ONLY_PARENT = """---
kind: Pod
metadata: {name: a}
spec:
  containers:
    - name: app
      volumeMounts:
        - {name: data, mountPath: /data, readOnly: true}
        - {name: conf, mountPath: /data/a, subPath: a}
  volumes: [{name: data, emptyDir: {}}, {name: conf, configMap: {name: conf}}]
"""


def test_a_files_mount_point_is_made_by_open():
    error = messages(simulate(READ_ONLY_PARENT + CONFIG_MAP), "Failed")[0]
    assert '"/data/a": open /run/containerd/' in error
    assert error.endswith("/app/rootfs/data/a: read-only file system: unknown")


def test_the_log_has_the_containers_id_where_the_event_has_its_name():
    log = simulate(READ_ONLY_PARENT + CONFIG_MAP)["log"]
    assert any(re.search("/[0-9a-f]{64}/rootfs/", each["message"]) for each in log)


def test_a_mount_point_below_a_file_cannot_be_opened():
    text = READ_ONLY_PARENT.replace("/data, readOnly: true", "/data/a/b")
    error = messages(simulate(text + CONFIG_MAP), "Failed")[0]
    assert '"/data/a/b": open o_path procfd: open /run/containerd/' in error
    assert error.endswith("/app/rootfs/data/a/b: not a directory: unknown")
