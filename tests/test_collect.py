"""`volsim collect`, against a stand-in for kubectl and against this machine."""

import json
import os
import subprocess
import sys

import pytest

from tests.helpers import volsim
from tests.test_diagnose_observed import UNREGISTERED, made, node, plugin, pod, storage
from volsim._tools.collect import node as gathering
from volsim._tools.collect.mountinfo import parse_mountinfo, without_options

KUBECTL = """#!/bin/sh
folder=$(dirname "$0")
echo "$@" >> "$folder/calls"
cat "$folder/$2.json" 2>/dev/null || { echo "Error from server (Forbidden): $2" >&2; exit 1; }
"""
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")


@pytest.fixture
def cluster(tmp_path, monkeypatch):
    folder, web = tmp_path / "bin", pod(annotations={"applied": "PW1"})
    web["spec"]["containers"][0] |= {"env": [{"name": "A", "value": "PW2"}], "args": ["PW3"]}
    claim, volume = storage()
    volume["spec"]["mountOptions"] = ["password=PW4", "vers=3"]
    volume["spec"]["csi"]["volumeAttributes"] = {"accessKey": "PW5"}
    event = made("Event", "e") | {
        "message": UNREGISTERED,
        "involvedObject": {"kind": "Pod", "name": "web"},
    }
    lists = {
        "events": [event],
        "pods": [web, pod("stranger", claims=[])],
        "daemonsets": [plugin()],
        "persistentvolumeclaims": [claim],
        "persistentvolumes": [volume],
        "nodes": [node(taints=[{"key": "gpu", "effect": "NoSchedule"}])],
    }
    folder.mkdir()
    (folder / "pod.json").write_text(json.dumps(web))
    for resource, items in lists.items():
        (folder / f"{resource}.json").write_text(json.dumps({"items": items}))
    (folder / "kubectl").write_text(KUBECTL)
    (folder / "kubectl").chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    return folder


def test_it_only_gets_keeps_no_credential_and_notes_what_is_forbidden(cluster, tmp_path):
    outcome = volsim("collect", "web", "-o", tmp_path / "out")
    assert (outcome.exit_code, "csinodes could not be read" in outcome.stderr) == (0, True)
    calls = (cluster / "calls").read_text()
    assert ({call.split()[0] for call in calls.splitlines()}, "secret" in calls) == ({"get"}, False)
    written = (tmp_path / "out/cluster.json").read_text()
    assert ("PW" in written, "stranger" in written, "vers=3" in written) == (False, False, True)
    found = json.loads(volsim("diagnose", tmp_path / "out", "--json").stdout)
    assert found["causes"][0]["kind"] == "plugin-not-scheduled"
    assert "csinodes could not be read" in " ".join(found["notes"])


@pytest.mark.parametrize(
    ("arguments", "error"),
    [(["web"], "Forbidden"), ([], "give a POD"), (["--", "--all"], "not the name of a pod")],
)
def test_without_a_pod_nothing_is_written(cluster, tmp_path, arguments, error):
    (cluster / "pod.json").unlink()
    outcome = volsim("collect", "-o", tmp_path / "out", *arguments)
    assert (outcome.exit_code, error in outcome.stderr) == (2, True)
    assert not (tmp_path / "out").exists()


def test_another_file_of_that_name_is_not_overwritten(cluster, tmp_path):
    (tmp_path / "cluster.json").write_text("mine")
    assert volsim("collect", "web", "-o", tmp_path).exit_code == 2
    assert (tmp_path / "cluster.json").read_text() == "mine"


def test_a_mount_table_is_read_without_its_filesystems_options():
    kept = without_options(
        r"5 2 0:60 /a /mnt/my\040files rw shared:8 master:3 - cifs //s/x rw,pass=PW"
    )
    (entry,) = parse_mountinfo(kept)
    assert (entry.point, entry.shared, entry.master, "PW" in kept) == ("/mnt/my files", 8, 3, False)


@on_linux
def test_a_processs_working_directory_has_its_mount_id():
    with open("/proc/self/mountinfo") as table:
        dev = [each.id for each in parse_mountinfo(table.read()) if each.point == "/dev"]
    with subprocess.Popen(["cat"], cwd="/dev", stdin=subprocess.PIPE) as child:
        (process,) = gathering._processes([child.pid], set(dev), [])
    assert [each for each in process.files if each.is_cwd] == [("/dev", dev[-1], True)]


def test_the_kubelets_folders_are_listed_down_to_the_mounts(tmp_path):
    for path in ("pods/a/mounted/inside", "pods/a/volumes/kubernetes.io~secret/tls/key"):
        (tmp_path / path).mkdir(parents=True)
    listed = gathering._folders(str(tmp_path), {f"{tmp_path}/pods/a/mounted"}, 9)
    assert {each.rpartition("/")[2] for each in listed} & {"mounted", "inside", "tls", "key"} == {
        "mounted",
        "tls",
    }


def test_a_command_that_hangs_is_left_behind_with_what_it_has_printed(monkeypatch):
    monkeypatch.setattr(gathering, "TIMEOUT_SECONDS", 1)
    assert gathering._output(["sh", "-c", "echo begun; exec sleep 60"]) == ("begun\n", False)
