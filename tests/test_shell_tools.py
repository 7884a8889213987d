"""The commands that habit types: files, disks, pipes, jsonpath, watches, and `why`."""

import re
from pathlib import Path

import pytest

from tests.helpers import CASES, ROOT, TWO_NODES, claim, header, pod, workload
from volsim._scenario.scenario import Overrides
from volsim._shell.diagram import MOST_LINES, diagram_of
from volsim._shell.interpreter import execute, open_shell
from volsim._shell.session import Session
from volsim._shell.syntax import pipelines

MOUNT = "/var/lib/kubelet/pods/<a>/volumes/kubernetes.io~csi/pv-1/mount"
UP = "advance -q 20s"
HOLD = f"open: {{as: backup, path: {MOUNT}/log}}"


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def started(*lines, text=None):
    """Returns a shell in which those lines were typed, and a function that types one more."""
    Path("in.yaml").write_text(
        text or header(spec=TWO_NODES) + pod(spec="nodeName: node-1") + claim()
    )
    shell = open_shell(Session(["in.yaml"], Overrides()))

    def type(line):
        reply = execute(shell, line)
        assert not reply.error, f"{line}: {reply.error}"
        return "\n".join(reply.lines)

    for line in lines:
        type(line)
    return shell, type


def test_most_habitual_commands_work_and_the_rest_say_what_to_use():
    commands = (CASES / "teaching/shell-commands.txt").read_text().splitlines()
    shell, _ = started(UP, text=(ROOT / "lessons/04-attach/scenario.yaml").read_text())
    manifest, refused = iter([*pod("web", "emptyDir: {}").splitlines(), "EOF"]), {}
    for command in commands:
        logins = shell.logins
        if error := execute(shell, command, lambda: next(manifest)).error:
            refused[command] = error
        shell.logins = logins
        if command == "reboot":
            execute(shell, "kubectl uncordon node-1")
    assert (len(commands), len(refused) <= 22) == (112, True), refused
    assert {
        c: error for c, error in refused.items() if not re.search(r"use (the step )?`", error)
    } == {}


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (r"kubectl apply -f C:\Users\me\pod.yaml", [r"C:\Users\me\pod.yaml"]),
        (
            r'kubectl apply -f "D:\my files\a.yaml" \\nas\b.yaml',
            [r"D:\my files\a.yaml", r"\\nas\b.yaml"],
        ),
        (r"kubectl apply -f my\ pod.yaml 'a|b;c' # d", ["my pod.yaml", "a|b;c"]),
        ("kubectl apply -f /pods/<web#2>/x", ["/pods/<web#2>/x"]),
    ],
)
def test_words_keep_windows_paths_and_pod_uids(line, words):
    (only,) = pipelines(line)
    assert only.commands == [["kubectl", "apply", "-f", *words]]


def test_a_line_may_have_several_commands():
    _, type = started()
    assert type("echo a; ls /none && echo b; echo c && echo d").split("\n") == [
        *("a", "ls: cannot access '/none': No such file or directory", "c", "d")
    ]
    assert type("ls /none 2>/dev/null") == ""
    assert type("ls /none 2>&1 | wc -l") == "1"
    assert type("advance -q 1s; advance -q 2s; history").split() == (
        ["1", "advance", "-q", "1s", "2", "advance", "-q", "2s"]
    )


def test_what_a_container_writes_is_on_the_volume_and_outlives_the_container():
    shell, type = started(UP, "kubectl exec -it a -- sh", "cd /data")
    assert shell.prompt.endswith(" a:data$ ")
    assert type("touch /new/") == "touch: setting times of '/new/': No such file or directory"
    assert type("echo one > /new/") == "sh: cannot create /new/: Is a directory"
    assert type("echo one > x; echo two >> x; touch x y; cat x; ls") == "one\ntwo\nx\ny"
    assert "not in this container" in execute(shell, "lsof").error
    assert type("kill: {pod: a}") == "The container is not running, so its shell has ended."
    assert type(f"cat {MOUNT}/x") == "one\ntwo"
    assert type("back 2; ls /var/lib/kubelet/pods/*/volumes/*/*/mount | tail -1").endswith("\nx")
    assert sorted(each.name for each in Path().iterdir()) == ["in.yaml"]


def test_a_write_fails_where_a_real_one_would():
    _, type = started(UP, text=pod(mount="readOnly: true") + claim())
    assert (
        type("k exec a -- touch /data/x") == "touch: cannot touch '/data/x': Read-only file system"
    )
    _, type = started(UP, "detach: {volume: pv-1}")
    assert "nput/output error" in type("k exec a -- sh -c 'echo hi > /data/x'")
    assert type("k exec a -- cat /data/.data") == "cat: /data/.data: Input/output error"
    assert "detached under its filesystem" in type("dmesg")
    assert "vol-1" not in type("lsblk; ls /dev/disk/by-id")


def test_a_file_of_a_config_map_or_a_secret_has_what_the_reader_kept():
    objects = "\n---\nkind: ConfigMap\nmetadata: {name: c}\ndata: {k: 'a\"b', long: hunter1}"
    objects += "\n---\nkind: Secret\nmetadata: {name: s}\nstringData: {k: hunter2}"
    pods = pod("a", "configMap: {name: c}") + pod("b", "secret: {secretName: s}")
    _, type = started(UP, text=pods + objects)
    assert type("k exec a -- cat /data/k") == 'a"b'
    assert type("k exec a -- cat /data/long") == "redacted-1"
    assert "l......... k -> ..data/k" in type("k exec a -- ls -l /data")
    assert type("k exec b -- cat /data/k") == "redacted-2"
    assert "hunter3" not in type("k create secret generic t --from-literal=k=hunter3; history")


def test_proc_tells_through_which_mount_a_file_is_open():
    _, type = started(UP, HOLD, "open: {as: app, pod: a, path: /data/log}")
    pid = type("ps | grep backup | awk '{print $1}'")
    assert type(f"cat /proc/{pid}/fdinfo/3").split() == ["mnt_id:", type(f"findmnt -no ID {MOUNT}")]
    assert type("find /proc/*/fd -lname '/var/lib/*'") == f"/proc/{pid}/fd/3"
    assert type(f"fuser -vm {MOUNT} | tail -2 | awk '{{print $NF}}'") == "backup\napp"
    assert type("grep pv-1 /proc/mounts") == f"/dev/disk/by-id/vol-1 {MOUNT} ext4 rw 0 0"


def test_the_disk_tools_follow_attach_and_mount():
    _, type = started()
    assert type("ls /dev/disk/by-id") == ""
    type("advance -q 5s")
    assert type("lsblk -n").split() == ["vol-1", "1G", "0", "disk"]
    assert "vol-1" not in type("df -h; ssh node-2 lsblk")
    type(UP)
    assert type("lsblk | tail -1").strip() == MOUNT
    assert type("df -h | grep -c vol-1; df -a | grep -c vol-1") == "1\n2"
    assert type(f"mountpoint {MOUNT}") == f"{MOUNT} is a mountpoint"


def test_listing_tools_report_a_dead_mount():
    fuse = header(spec="drivers: [{name: example.com, kind: fuse}]") + pod() + claim()
    _, type = started(UP, "stop: fuse/node-1/pv-1", text=fuse)
    for tool in "ls -lR", "find", "tree", "df", "stat":
        path = MOUNT if tool in ("df", "stat") else "/var/lib/kubelet/pods"
        assert "Transport endpoint is not connected" in type(f"{tool} {path}"), tool


def test_find_and_rm():
    _, type = started(UP, "cd /var/lib/kubelet/pods")
    file = "./<a>/volumes/kubernetes.io~csi/pv-1/vol_data.json"
    assert type("find . -type f -name '*.json'") == file
    assert type("find -maxdepth 1 -mindepth 1") == "./<a>"
    assert '"volumeHandle":"vol-1"' in type(f"cat {file}")
    assert type("rm '<a>'") == "rm: cannot remove '<a>': Is a directory"
    assert type(f"rm {file}; find . -name '*.json'") == ""


def test_the_runtime_and_systemd_tell_what_runs():
    _, type = started(UP)
    assert re.search(r"\n\w{13} .* Running +app +0 +\w{13} +a$", type("crictl ps"))
    before = type("systemctl status kubelet | grep PID")
    type("kill: {pod: a}")
    assert ("Exited" in type("crictl ps -a"), type("crictl ps -q")) == (True, "")
    assert type("systemctl stop kubelet; systemctl is-active kubelet") == "inactive"
    type("reboot; advance -q 1m")
    assert "active (running) since Thu 2026-01-01 00:00:20" in type("systemctl status kubelet")
    assert type("systemctl status kubelet | grep PID") != before


@pytest.mark.parametrize(
    ("rest", "printed"),
    [
        ("pod a -o jsonpath={.metadata.uid}", "<a>"),
        ("no -o jsonpath='{.items[*].metadata.name}'", "node-1 node-2"),
        (r"""no -o jsonpath='{range .items[*]}{.metadata.name}!{"\n"}{end}'""", "node-1!\nnode-2!"),
        ("""no node-1 -o jsonpath='{.status.conditions[?(@.type=="Ready")].status}'""", "True"),
        ("pv pv-1 -o jsonpath='{.spec.accessModes}'", '["ReadWriteOnce"]'),
        (r"no node-1 -o jsonpath='{.metadata.labels.kubernetes\.io/hostname}'", "node-1"),
        ("po -o custom-columns=N:.metadata.name,X:.spec.x", "N     X\na     <none>"),
        ("po -o json | jq -r '.items[].spec.nodeName'", "node-1"),
        ("po a -o json | jq .spec.x", "null"),
    ],
)
def test_paths_into_objects(rest, printed):
    assert started(UP)[1](f"kubectl get {rest}") == printed


def test_a_watch_shows_each_change_and_time_passes_to_the_last():
    shell, type = started()
    rows = type("kubectl get pods -w").split("\n")[1:-1]
    assert [row.split()[2] for row in rows] == ["Pending", "ContainerCreating", "Running"]
    assert shell.run.now == shell.run.pods.newest["a"].started + 1
    assert type("back; history") == "Undid: kubectl get pods -w"


def test_rollout_status_waits_until_the_rollout_ends_or_times_out():
    shell, type = started(text=header(spec=TWO_NODES) + workload() + claim())
    assert type("k rollout status deploy/web").endswith('deployment "web" successfully rolled out')
    assert "Running" in type("k get pods")
    began = shell.run.now
    said = type("k rollout restart deploy/web && k rollout status deploy/web --timeout=1m")
    assert said.endswith("pending termination...\nerror: timed out waiting for the condition")
    assert 60_000 <= shell.run.now - began < 60_100


def test_why_tells_a_leak_from_a_wait():
    _, type = started(UP, "kubectl delete pod a", "advance -q 2s")
    assert type("why pv-1").endswith("Left alone, that passes.")
    type(UP)
    assert (type("why leaks"), type("why")) == (
        "Nothing leaks.",
        "No pod waits, and nothing leaks.",
    )
    _, type = started(UP, "inject: {call: NodeUnstageVolume, code: Internal}", "delete pod/a", UP)
    for question in "why pv-1", "why pvc data", "why leaks", "why":
        assert "← the driver answers NodeUnstageVolume with Internal\n" in type(question)
        assert type(question).endswith("it leaks for good: nothing-leaks/driver-error.")


def test_the_diagram_has_the_calls_of_the_last_command_and_each_mounts_references():
    _, type = started("inject: {call: NodeStageVolume, delay: 5s}", "advance -q 10s")
    assert "↓ NodeStageVolume pv-1: running" in type("diagram")
    type(UP)
    assert "↓ NodeStageVolume pv-1: OK" in type("diagram")
    type(HOLD)
    assert "pv-1 for a, held by backup (references: 1)" in type("diagram")
    assert "↓" not in type("diagram")
    assert "pv-1 for a (references: 0)" in type("back; diagram")


def test_the_diagram_of_a_large_cluster_stays_small():
    shell, _ = started(UP, text=workload(spec="replicas: 30", volume="emptyDir: {}"))
    lines = diagram_of(shell.session).api_server.lines
    assert (len(lines), lines[-1].text) == (MOST_LINES, "and 21 more")


def test_one_name_in_two_namespaces_gives_two_objects():
    sets = [workload("StatefulSet", volume="emptyDir: {}", name="db")] * 2
    spaced = [
        text.replace("{name: db}", f"{{name: db, namespace: {space}}}")
        for text, space in zip(sets, ("dev", "prod"), strict=True)
    ]
    _, type = started(
        UP,
        "kubectl scale sts db -n prod --replicas=2",
        "kubectl run db-0 --image busybox -n test",
        "kubectl delete sts db -n dev",
        "kubectl wait --for=condition=Ready pod/db-0 -n test",
        "advance -q 1m",
        text="".join(spaced),
    )
    rows = [line.split()[:2] for line in type("kubectl get pods -A --no-headers").splitlines()]
    assert rows == [["prod", "db-0"], ["prod", "db-1"], ["test", "db-0"]]
    assert type("kubectl get sts db -n prod -o jsonpath={.spec.replicas}") == "2"


def test_deleting_a_volume_attachment_detaches_its_disk():
    _, type = started(UP, "kubectl delete volumeattachment --all")
    assert "disk pv-1 is detached from node-1" in type("advance 5s")


def played(experiment):
    shell = open_shell(Session([experiment], Overrides()))
    execute(shell, "play -q; advance -q 3m")
    return lambda line: "\n".join(execute(shell, line).lines)


def test_the_tools_show_a_filesystem_that_has_not_grown_with_its_disk():
    type = played("resize-forgotten")
    assert type("lsblk -n").split()[1] == "2G"
    assert type("df -h | grep vol-1").split()[1] == "1G"
    for question in ("why", "why data"):
        assert "stuck for good: resizes-end/pending-resize-lost" in type(question)


def test_a_disk_that_has_leaked_already_is_not_said_to_leak_later():
    assert played("volume-deleted-first")("why leaks").startswith("the disk of pvc-data stays")


def test_the_diagram_tells_a_raw_devices_mounts_apart_and_says_that_it_has_gone():
    drawn = played("block-device-deleted")("diagram")
    for line in ("pv-1 device for a", "pv-1 map for a, held by loop0", "is gone from node-1"):
        assert line in drawn


@pytest.mark.parametrize(
    ("state", "shown"), [("read-only", "rw,emergency_ro"), ("shut-down", "rw,shutdown")]
)
def test_an_ext4_that_has_failed_still_says_rw_and_gains_an_option(state, shown):
    _, type = started(UP, f"disk: {{volume: pv-1, state: {state}}}")
    for line in ("mount", "findmnt -l", "cat /proc/mounts", "cat /proc/self/mountinfo"):
        rows = type(line).splitlines()
        assert {shown in row for row in rows if "pv-1/mount" in row} == {True}
        assert shown not in rows[0]


def test_touch_of_what_is_there_fails_where_a_write_would():
    shell, type = started(UP, "k exec a -- sh -c 'echo hi > /data/x'")
    assert type("k exec a -- sh -c 'touch /data/x /data; cat /data/x'") == "hi"
    for step, words in (
        ("disk: {volume: pv-1, state: read-only}", "Read-only file system"),
        ("detach: {volume: pv-1}", "Input/output error"),
    ):
        type(step)
        assert type("k exec a -- touch /data/x") == f"touch: cannot touch '/data/x': {words}"
        type("back")
    assert "not modelled" in execute(shell, "touch /proc/mounts").error
    _, type = started(UP, text=pod(mount="readOnly: true") + claim())
    assert type("k exec a -- touch /data").endswith("Read-only file system")


@pytest.mark.parametrize(
    ("line", "reply"),
    [
        ("touch /f; mkdir /f", "mkdir: cannot create directory '/f': File exists"),
        ("mkdir /a /a/b && mkdir -p /a /a/c/d && ls /a", "b\nc"),
        ("touch /f; mkdir -p /f/g", "mkdir: cannot create directory '/f/g': Not a directory"),
        ("touch /f; cat /f/", "cat: /f/: Not a directory"),
        ("mount -t tmpfs tmpfs /a", "mount: /a: mount point does not exist."),
        ("mkdir /a; mount -t tmpfs tmpfs /a; mountpoint /a", "/a is a mountpoint"),
        ("umount /dev/disk/by-id/vol-1; mount | grep -c vol-1", "1"),
        ("rm -rf /", "rm: it is dangerous to operate recursively on '/'"),
        ("rm -r /tmp/.", "rm: refusing to remove '.' or '..' directory: skipping '/tmp/.'"),
        (r"echo -e 'a\nb' > /f; wc -l /f; cat /dev/null > /f; cat /f", "2"),
        ("grep nfs /proc/mounts && echo yes; mount | grep nfs && echo yes", ""),
        ("mount | grep -c nfs && echo no; grep -c csi /proc/mounts && echo yes", "0\n2\nyes"),
        ("touch /f /g; grep -c a /f /g && echo yes", "/f:0\n/g:0"),
        ("k get pvc -o custom-columns=M:.spec.accessModes", "M\n[ReadWriteOnce]"),
        (
            "k exec a -c b -- ls",
            "Error from server (BadRequest): container b is not valid for pod a",
        ),
    ],
)
def test_an_everyday_line_answers_as_the_real_tool_does(line, reply):
    assert started(UP)[1](line) == reply


@pytest.mark.parametrize("line", ["echo $HOME", 'ls "$(pwd)"', "ls `pwd`", "echo -n a"])
def test_what_the_shell_cannot_do_is_not_taken_as_text(line):
    shell, type = started()
    assert "use `" in execute(shell, line).error
    assert type("echo '$HOME'") == "$HOME"


def test_a_taint_is_replaced_only_with_overwrite():
    _, type = started("k taint node node-1 a=b:NoSchedule", "k label node node-1 a=b")
    assert type("k taint node node-1 a=c:NoSchedule").endswith("--overwrite is false")
    type("k taint node node-1 a=c:NoSchedule --overwrite; k label node node-1 a=c")
    paths = "{.spec.taints[*].value} {.metadata.labels.a}"
    assert type(f"k get node node-1 -o jsonpath='{paths}'") == "c c"


@pytest.mark.parametrize(
    ("part", "words"), [("kubelet", "connection refused"), ("network", "i/o timeout")]
)
def test_exec_goes_through_the_kubelet(part, words):
    _, type = started(UP, "k exec -it a -- sh")
    assert type(f"stop: {part}/node-1").endswith("the container's shell has ended.")
    assert type("k exec a -- pwd").endswith(words)
    type(f"start: {part}/node-1")
    type(UP)
    assert type("k exec a -- pwd") == "/"


def test_what_a_stateful_set_makes_shows_its_claims_and_sizes():
    spec = "{accessModes: [ReadWriteOnce], resources: {requests: {storage: 8Gi}}}"
    templates = f"volumeClaimTemplates: [{{metadata: {{name: data}}, spec: {spec}}}]"
    _, type = started(UP, text=workload("StatefulSet", templates, volume="emptyDir: {}"))
    volumes = '[{"name":"data","persistentVolumeClaim":{"claimName":"data-web-0"}}]'
    assert type("k get pod web-0 -o jsonpath='{.spec.volumes}'") == volumes
    assert type("k get pvc -o jsonpath='{.items[0].spec.resources.requests.storage}'") == "8Gi"
    assert type("k get pv -o jsonpath='{.items[0].spec.capacity.storage}'") == "8Gi"


def test_the_diagram_names_a_staging_mount_by_its_own_volume_as_the_timeline_does():
    source = "csi: {driver: smb.csi.k8s.io, volumeHandle: %s, volumeAttributes: {source: //nas/x}}"
    first, second = (claim(source % handle, "ReadWriteMany") for handle in ("one", "two"))
    second = (second + pod("b")).replace("pv-1", "pv-2").replace("ame: data", "ame: more")
    shown = started(UP, text=first + pod() + second)[1]("diagram")
    assert shown.count("pv-1 staging mount") == shown.count("pv-2 staging mount") == 1
