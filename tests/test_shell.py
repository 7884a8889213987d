"""The shell from a pipe: its tools, its steps, moving through time, and bad input."""

import json
import re
from pathlib import Path

import pytest
import yaml

from tests.helpers import ROOT, TWO_NODES, claim, header, pod, volsim, workload
from volsim._scenario.steps.registry import STEPS
from volsim._shell.commands import COMMANDS

MOUNT = "/var/lib/kubelet/pods/<a>/volumes/kubernetes.io~csi/pv-1/mount"
MANUAL = ROOT / "docs/shell.md"
UP = "advance -q 20s"
HOLD = f"open: {{as: backup, path: {MOUNT}/log}}"
SECRET = "\n---\nkind: Secret\nmetadata: {name: tls}\nstringData: {key: hunter2}\n"
PROMPT = re.compile(r"^\[\S+\] \S+\$ .*\n", re.M)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.yaml").write_text(header(spec=TWO_NODES) + pod(spec="nodeName: node-1") + claim())
    Path("web.yaml").write_text(workload(volume="emptyDir: {}") + SECRET)


def shell(*lines, source="a.yaml"):
    return volsim("shell", *source.split(), stdin="".join(f"{line}\n" for line in lines))


def answers(*lines, source="a.yaml"):
    """Returns what each command printed."""
    outcome = shell(*lines, source=source)
    assert outcome.exit_code == 0, outcome.output
    return PROMPT.split(outcome.stdout)[1:]


def last(*lines, source="a.yaml"):
    return answers(*lines, source=source)[-1]


def test_get_has_the_columns_of_kubectl():
    assert answers(UP, "kubectl get pods", "k get pvc data", "k get po/b")[1:] == [
        "NAME   READY   STATUS    RESTARTS   AGE\na      1/1     Running   0          20s\n",
        "NAME   STATUS   VOLUME   CAPACITY   ACCESS MODES   STORAGECLASS   VOLUMEATTRIBUTESCLASS"
        "   AGE\ndata   Bound    pv-1     1Gi        RWO                           <unset>"
        "                 20s\n",
        'Error from server (NotFound): pods "b" not found\n',
    ]


def test_describe_has_the_layout_of_kubectl():
    text = last(UP, HOLD, "kubectl delete pod a", "advance -q 1m", "kubectl describe pod a")
    assert "\nStatus:                    Terminating (lasts 30s)\n" in text
    assert "\n    Mounts:\n      /data from data (rw)\n" in text
    assert "\n    ClaimName:  data\n" in text
    assert re.search(r"\nEvents:\n  Type +Reason +Age +From +Message\n  ---- ", text)
    assert re.search(r"Normal +SuccessfulAttachVolume +79s +attachdetach-controller ", text)


def test_every_kind_and_source_can_be_listed_described_and_dumped():
    sources = (
        *("emptyDir: {}", "hostPath: {path: /x}", "secret: {secretName: tls}", "downwardAPI: {}"),
        *("configMap: {name: c}", "projected: {sources: [{secret: {name: tls}}]}"),
        *("nfs: {server: s, path: /}", "glusterfs: {endpoints: e, path: p}", "csi: {driver: d}"),
        "ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce]}}}",
    )
    kinds = "Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "ReplicationController"
    text = "".join(pod(f"p{number}", source) for number, source in enumerate(sources))
    text += "".join(workload(kind, volume=sources[0], name=kind.lower()) for kind in kinds)
    text += workload("Job", template="restartPolicy: Never", volume=sources[0])
    Path("all.yaml").write_text(text + SECRET)
    rows = last("kubectl api-resources").splitlines()[1:]
    every = ",".join(row.split()[0] for row in rows if not row.startswith("events"))
    forms = "get {} -o name", "get {} -o wide", "describe {}", "get {} -o json", "get {} -o yaml"
    commands = [f"kubectl {form.format(every)}" for form in forms]
    _, names, wide, described, as_json, as_yaml = answers(UP, *commands, source="all.yaml")
    assert len({name.split("/")[0] for name in names.split()}) == len(rows) - 1
    assert all(name in wide for name in names.split())
    assert re.search(r"^daemonset.apps/daemonset +1 +1 +1 ", wide, re.M)
    assert len(re.findall("^Name: ", described, re.M)) == len(names.split())
    assert len(json.loads(as_json)["items"]) == len(names.split())
    assert yaml.safe_load(as_yaml) == json.loads(as_json)
    assert "hunter2" not in described + as_json


def test_a_node_tells_what_is_in_use():
    status = yaml.safe_load(last(UP, "kubectl get node node-1 -o yaml"))["status"]
    assert status["volumesInUse"] == ["kubernetes.io/csi/example.com^vol-1"]


def test_apply_scale_and_delete():
    apply, names = "kubectl apply -f web.yaml", "kubectl get pods -l app=web -o name"
    scale, delete = "kubectl scale deploy/web --replicas=2", "kubectl delete -f web.yaml"
    said = answers(apply, apply, scale, UP, names, delete, UP, names)
    assert said[0] == "deployment.apps/web created\nsecret/tls created\n"
    assert said[1] == said[0].replace("created", "unchanged")
    assert said[2:5] == ["deployment.apps/web scaled\n", "", "pod/web-1\npod/web-2\n"]
    assert said[5:] == ['deployment.apps "web" deleted\nsecret "tls" deleted\n', "", ""]


def test_a_manifest_may_be_typed():
    lines = pod("b", "emptyDir: {}").splitlines()
    said = answers("kubectl apply -f - <<EOF", *lines, "EOF", UP, "k get po b", source="")
    assert "pod/b created" in said[0]
    assert "Running" in said[-1]


def test_drain_moves_a_workload():
    said = answers("k apply -f web.yaml", UP, "k drain node-2", UP, "k get no,po -o wide")
    assert said[2] == "node/node-2 cordoned\nevicting pod default/web-1\n"
    assert "Ready,SchedulingDisabled" in said[-1]
    assert re.search(r"pod/web-2 .* Running .* node-1 ", said[-1])


def test_findmnt_shows_the_view_of_the_node_or_of_a_container():
    commands = f"findmnt {MOUNT}", "k exec a -- findmnt -o TARGET", "ssh node-2 findmnt -t ext4 -n"
    _, node, container, other = answers(UP, *commands)
    assert node.split() == [
        *("TARGET", "SOURCE", "FSTYPE", "OPTIONS"),
        *(MOUNT, "/dev/disk/by-id/vol-1", "ext4", "rw"),
    ]
    assert container == "TARGET\n/\n└─/data\n"
    assert other == "/ root ext4 rw\n"


def test_lsof_names_who_keeps_umount_from_working():
    said = answers(UP, HOLD, f"lsof {MOUNT}", f"umount {MOUNT}", f"umount -l {MOUNT}", "findmnt")
    assert said[2].startswith("COMMAND PID USER   FD   TYPE DEVICE SIZE/OFF NODE NAME\nbackup ")
    assert said[3:5] == [f"umount: {MOUNT}: target is busy.\n", ""]
    assert MOUNT not in said[5]


def test_journalctl_has_the_kubelets_log():
    line = last(UP, "journalctl -u kubelet | grep SetUp | tail -1")
    assert re.match(
        r"Jan 01 00:00:\d\d node-1 kubelet\[\d+\]: I0101 .*\] MountVolume.SetUp s", line
    )


def test_every_step_can_be_typed_as_help_shows_it():
    lines = [f"{verb}: {step.example}" for verb, step in STEPS.items()]
    outcome = shell(*lines, "history", source="a.yaml web.yaml")
    assert outcome.stderr == ""
    assert outcome.stdout.endswith(f"{len(STEPS)}  {lines[-1]}\n")


def test_step_goes_to_each_thing_that_advance_tells_of():
    *stepped, end = answers(*["step"] * 20)
    assert end == "Nothing more happens by itself.\n"
    assert "".join(stepped).replace(end, "") == last("advance 1m")


def test_back_undoes_commands():
    look = "kubectl describe pod a"
    said = answers(UP, look, "kubectl delete pod a", UP, look, "back 2", look)
    assert "NotFound" in said[4]
    assert said[5:] == [f"Undid: {UP}\nUndid: kubectl delete pod a\n", said[1]]


def test_why_gives_the_chain_and_the_outlook():
    said = answers(UP, "why a", HOLD, "delete: pod/a", UP, "why a", "close: backup", "why a")
    assert said[1] == "pod a is Running, and waits for nothing\n"
    assert '← process "backup" holds' in said[5]
    assert said[5].endswith("Left alone, it is stuck for good: pods-terminate/open-file.\n")
    assert re.search(r"So it was at the last attempt, at .*\nLeft alone, it goes at ", said[7])


def test_why_tells_of_a_wait_that_is_no_fault():
    assert re.search(
        r"containers stopped\nLeft alone, it goes at ", last(UP, "delete pod/a", "why a")
    )


def test_plot_ends_now():
    text = answers("advance -q 5m", "plot", "plot so-far.svg")[1]
    rows = text.splitlines()
    assert rows[0].startswith("  pod a ") and rows[0].endswith("=")
    assert len(rows[0]) == len(next(row for row in rows if "|_" in row))
    assert "<svg" in Path("so-far.svg").read_text()


def test_help_and_the_manual_have_every_command():
    overview, *each = answers("help", *(f"help {name}" for name in COMMANDS))
    manual = MANUAL.read_text()
    for name, text in zip(COMMANDS, each, strict=True):
        assert f"\n  {name} " in overview
        assert text.startswith(f"Usage: {name}")
    for name in (*COMMANDS, *COMMANDS["kubectl"].commands):
        assert re.search(rf"`(kubectl )?{name}\b", manual), name


def test_the_manuals_session_is_what_the_shell_prints():
    block = re.search(r"```console\n\$ volsim shell (\S+)\n(.*?)```", MANUAL.read_text(), re.S)
    typed = [line.partition("$ ")[2].strip() for line in PROMPT.findall(block[2])]
    assert shell(*typed, source=block[1]).stdout.split() == block[2].split()


def test_a_false_assertion_exits_with_1():
    outcome = shell("assert: {pod: a, status: Running}")
    assert (outcome.exit_code, "assert: false" in outcome.stdout) == (1, True)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("kubctl get pods", 'did you mean "kubectl"?'),
        ("get pods", 'did you mean "kubectl get"?'),
        ("kubectl logs a", "have no logs"),
        ("kubectl get pdos", 'did you mean "pods"?'),
        ("kubectl get pods -o go-template={{.x}}", "expected one of wide, name, yaml, json"),
        ("kubectl get pods -o jsonpath={.x[}", "cannot read the path"),
        ("kubectl get pods -o 'jsonpath={range .items[*]}'", "has no {end}"),
        ("kubectl get pods | awk '{system(1)}'", "only '{print"),
        ("find / -exec rm", "-exec is not modelled"),
        ("echo a >", "a file must follow >"),
        ("kubectl exec a -- umount /data", "containers run no programs"),
        ("kubectl apply -f none.yaml", "none.yaml: no such file"),
        ("kubectl apply -f bad.yaml", "bad.yaml:1: not valid YAML"),
        ("kubectl apply -f empty.yaml", "empty.yaml: there is no manifest"),
        ("kubectl scale pod a --replicas=2", "a pod cannot be scaled"),
        ("advance soon", "expected a duration"),
        ("back", "nothing to undo"),
        ("why b", 'there is no pod, claim or volume "b"'),
        ("inject: {call: Stage}", 'unknown call "Stage"'),
        ("wait: {", "not valid YAML"),
        ("plot x.txt", "must end in .png"),
        ("findmnt &", "this shell has no &"),
        ("ls '", "a quotation is not closed"),
    ],
)
def test_bad_input_changes_nothing_and_the_shell_goes_on(line, message):
    Path("bad.yaml").write_text("a: [")
    Path("empty.yaml").touch()
    outcome = shell(line, "history", "kubectl get pods -o name")
    assert outcome.exit_code == 2
    assert message in outcome.stderr
    assert outcome.stdout.endswith("history\n[0s] node-1$ kubectl get pods -o name\npod/a\n")


def test_control_characters_stay_text():
    Path("odd.yaml").write_text(pod(app='image: "x\\e[2J[red]"', volume="emptyDir: {}"))
    said = "".join(answers(UP, "k describe po", "k get po -o yaml", "k events", source="odd.yaml"))
    assert "\x1b" not in said
    assert "[2J[red]" in said


# save

LOOK = "k get all,pv,pvc,volumeattachments,no -o wide -A", "k get events -A", "findmnt", "lsof"


def replays(*lines, source="a.yaml"):
    """Gives the saved scenario, once its replay has shown the same as the session."""
    look = *LOOK, "journalctl", "verdict"
    *_, saved = said = answers(*lines, *look, "save out.yaml", source=source)
    again = saved.partition("volsim run ")[2]
    assert answers("play -q", *look, source=again)[1:] == said[-len(look) - 1 : -1]
    assert volsim("run", *again.split()).stdout.split("\n")[0] == said[-2].split("\n")[0]
    return Path("out.yaml").read_text()


def test_what_was_done_replays():
    lines = "step 3", "k apply -f web.yaml", UP, HOLD, "k scale deploy web --replicas 3", "back"
    text = replays(*lines, "k delete pod a", "k drain node-2", "systemctl restart kubelet", UP)
    assert "hunter2" not in text


def test_a_session_with_no_steps_replays():
    assert "steps: []" in replays()


def test_an_empty_cluster_replays():
    assert "apply: deployment/web" in replays("k apply -f web.yaml", UP, source="")


def test_a_manifest_that_comes_back_changed_replays():
    Path("b.yaml").write_text(pod(volume="emptyDir: {}"))
    text = replays(UP, "k delete pod a --wait", "k apply -f b.yaml", UP)
    assert "- apply: {object: pod/a, merge:" in text


def test_a_manifest_that_never_came_replays():
    Path("late.yaml").write_text(header("sleep: 1s", "apply: pod/b") + pod() + pod("b") + claim())
    assert "deferred:\n  - pod/b" in replays("next", source="late.yaml")


@pytest.mark.parametrize(
    "source",
    [
        *("gce-pd-dead-node", "overlay-subpath", "shared-fuse-subpath", "missing-mount-helper"),
        "subpath-held-open --fix lazy-unmount --kubernetes 1.30",
    ],
)
def test_an_experiment_replays(source):
    assert "expect:" not in replays("play -q", UP, source=source)


@pytest.mark.parametrize("name", ["a.yaml", "web.yaml", "link.yaml"])
def test_save_overwrites_no_input(name):
    Path("link.yaml").symlink_to("a.yaml")
    before = Path(name).read_text()
    outcome = shell("kubectl apply -f web.yaml", f"save --force {name}")
    assert (outcome.exit_code, Path(name).read_text()) == (2, before)
    assert "this is the input" in outcome.stderr


def test_save_replaces_another_file_only_by_force():
    (file := Path("out.yaml")).write_text("mine")
    assert (shell("save out.yaml").exit_code, file.read_text()) == (2, "mine")
    assert (shell("save -f out.yaml").exit_code, file.read_text()[:10]) == (0, "apiVersion")
