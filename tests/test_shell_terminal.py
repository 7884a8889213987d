"""The shell at a terminal: completion, Ctrl-C and Ctrl-D."""

import os
import pty
import select
import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers import ROOT, pod
from volsim._scenario.scenario import Overrides
from volsim._shell.completion import completions
from volsim._shell.interpreter import open_shell
from volsim._shell.session import Session

LIFE = str(ROOT / "lessons/01-life/scenario.yaml")
AT_PROMPT = "\x1b[?2004h"  # it asks for bracketed paste as it starts to read


@pytest.fixture(scope="module")
def running():
    shell = open_shell(Session([LIFE], Overrides()))
    shell.invoke(["advance", "20s"])
    return shell


@pytest.mark.parametrize(
    ("text", "offered"),
    [
        ("kub", "kubectl"),
        ("inj", "inject:"),
        ("k de", "delete describe"),
        ("kubectl get pv", "pv pvc"),
        ("kubectl describe pvc ", "data"),
        ("kubectl delete pod/", "pod/web"),
        ("kubectl get pods --show", "--show-labels"),
        ("kubectl drain ", "node-1"),
        ("kubectl apply -f p", "pod.yaml"),
        ("why ", "data leaks pv-1 web"),
        ("pwd; cat /proc/mo", "/proc/mounts"),
        ("restart: fu", "fuse/node-1/pv-1"),
        ("ssh node-1 lsof /var/lib/kubelet/pods/", "/var/lib/kubelet/pods/<web>/"),
        ("findmnt | gr", "grep"),
        ("help kubectl sc", "scale"),
        ("nonsense ", ""),
    ],
)
def test_completion(running, tmp_path, monkeypatch, text, offered):
    monkeypatch.chdir(tmp_path)
    Path("pod.yaml").touch()
    assert completions(running, text) == offered.split()


def test_a_session_at_the_keyboard():
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
    command = [sys.executable, "-m", "volsim", "shell", LIFE]
    process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment)

    def press(keys, awaited):
        """Returns at the next prompt after `awaited`."""
        os.write(ours, keys.encode())
        seen = b""
        while AT_PROMPT.encode() not in seen.partition(awaited.encode())[2]:
            assert select.select([ours], [], [], 60)[0], seen
            seen += os.read(ours, 4096)

    try:
        press("", "Time stands still")
        press("adv\t20s\r", "pod web becomes Running")
        press("kubectl delete pod web\x03", "\n")
        press("kub\tdescr\tpvc \t\r", "Used By:       web")
        press("kubectl apply -f - <<EOF\r", "\n")
        press("\x03", "Interrupted.")
        manifest = pod("b", "emptyDir: {}")
        press(f"\x1b[200~kubectl apply -f - <<EOF{manifest}EOF\x1b[201~\r", "pod/b created")
        press("advnce\r", 'did you mean "advance"')
        os.write(ours, b"\x04")
        assert process.wait(60) == 0
    finally:
        process.kill()
        os.close(ours)
        os.close(theirs)
