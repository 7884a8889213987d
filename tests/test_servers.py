"""Servers that refuse, stop, lose their names or forget their handles."""

import pytest

from tests.helpers import RUNNING, claim, header, messages, pod, signatures, simulate

NFS = claim("nfs: {server: nas, path: /export}", "ReadWriteMany")
SMB = claim(
    "csi: {driver: smb.csi.k8s.io, volumeHandle: share, volumeAttributes: {source: //files/share},"
    " nodeStageSecretRef: {name: login, namespace: default}}",
    "ReadWriteMany",
)


@pytest.mark.parametrize(
    ("volume", "part", "kind", "text"),
    [
        (NFS, "server", "server-down", "mount.nfs: Connection refused"),
        (NFS, "export", "not-exported", "access denied by server"),
        (NFS, "dns", "server-not-resolved", "mount.nfs: Resource temporarily unavailable"),
        (SMB, "server", "server-down", "mount error(111)"),
        (SMB, "export", "not-exported", "mount error(2)"),
        (SMB, "dns", "server-not-resolved", "could not resolve address for files"),
        (SMB, "credentials", "credentials-refused", "mount error(13): Permission denied"),
    ],
)
def test_a_mount_fails_with_its_helpers_words_until_the_server_is_mended(volume, part, kind, text):
    steps = f"stop: {part}/pv-1", "apply: pod/a", "sleep: 5m"
    result = simulate(header(*steps) + volume + pod())
    assert signatures(result) == [f"pods-start/{kind}"]
    assert text in messages(result, "FailedMount")[0]
    assert simulate(header(*steps, f"start: {part}/pv-1") + volume + pod())["verdict"] == "ok"


def test_the_server_of_a_volume_in_a_pod_can_be_down_before_the_pod_comes():
    steps = header("stop: server/data", "apply: pod/a", "sleep: 5m")
    result = simulate(steps + pod(volume="nfs: {server: nas, path: /export}"))
    assert signatures(result) == ["pods-start/server-down"]


def test_an_unknown_name_fails_an_nfs_mount_at_once():
    spec = "volumes: [{name: pv-1, nameIsUnknown: true}]"
    result = simulate(
        header("stop: dns/pv-1", "apply: pod/a", "sleep: 1s", spec=spec) + NFS + pod()
    )
    assert "Failed to resolve server nas" in messages(result, "FailedMount")[0]


def test_new_credentials_in_the_secret_reach_the_driver():
    renew = "patch: {object: secret/login, merge: {stringData: {password: renewed}}}"
    steps = header("stop: credentials/pv-1", "apply: pod/a", "sleep: 1m", renew)
    secret = "---\n{kind: Secret, metadata: {name: login}, stringData: {password: first}}\n"
    result = simulate(steps + secret + SMB + pod())
    assert (result["verdict"], "mount error(13)" in str(result["events"])) == ("ok", True)


@pytest.mark.parametrize(
    ("forgets", "found"), [("false", []), ("true", ["volumes-stay-usable/server-restarted"])]
)
def test_a_restart_leaves_stale_handles_only_if_the_server_forgets_them(forgets, found):
    spec = f"volumes: [{{name: pv-1, forgetsHandles: {forgets}}}]"
    steps = header(RUNNING, "restart: server/pv-1", spec=spec)
    assert signatures(simulate(steps + NFS + pod())) == found


def test_a_server_may_need_a_mount_option():
    steps = header(spec="volumes: [{name: pv-1, needsMountOption: vers=3}]")
    assert signatures(simulate(steps + NFS + pod())) == ["pods-start/mount-option-lacking"]
    with_option = NFS.replace("nfs:", "mountOptions: [nfsvers=3], nfs:")
    assert simulate(steps + with_option + pod())["verdict"] == "ok"


def test_a_disk_has_no_export():
    result = simulate(header("stop: export/pv-1") + claim() + pod())
    assert "is a disk, and has no file server" in result["steps"][0]["error"]
