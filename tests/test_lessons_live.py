"""A student types in a lesson: its commands, commands of their own, and the way to a goal."""

import os
import pty
import re
import select
import subprocess
import sys
from contextlib import closing

import pytest

from tests.helpers import claim, pod
from volsim._cli import main
from volsim._learn.folders import data_files
from volsim._learn.lesson import read_lesson
from volsim._learn.runner import Runner
from volsim._learn.tutor import Tutor

LESSON = """# Title

> Does it run?

```console
$ volsim shell scenario.yaml
node-1$ advance -q 20s
node-1$ kubectl get pods
a 1/1 Running 0 20s
```

Make it go.

<!-- goal
want: [{within: 1m}, {pod: a, status: Gone}, {verdict: ok}]
hint: Delete it.
-->

```console
node-1$ kubectl delete pod a
node-1$ advance -q 30s
```

It has gone.

```console
[50.004s] node-1$ why a
```
"""
AT_PROMPT = b"\x1b[?2004h"  # the prompt asks for bracketed paste as it starts to read


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "README.md").write_text(LESSON)
    (tmp_path / "scenario.yaml").write_text(pod() + claim())
    return tmp_path


class Student:
    def __init__(self, folder, runner):
        self._events = []
        self.tutor = Tutor(read_lesson(folder), runner, self._events.append)

    def types(self, *lines):
        """Returns all that is shown in reply."""
        self._events.clear()
        for line in lines:
            self.tutor.enter(line)
        return "\n".join(event.text for event in self._events)


@pytest.fixture
def student(folder):
    with closing(Runner(main, data_files(folder), 80)) as runner:
        student = Student(folder, runner)
        student.tutor.start()
        yield student


@pytest.fixture
def at_goal(student):
    student.types("", "", "", "")
    assert student.tutor.pause.kind == "goal"
    return student


def test_each_pause_is_a_shell_and_the_lesson_stays_true_whatever_is_done_there(student):
    assert "Pending" in student.types("k get pods")
    assert student.tutor.pause.kind == "predict"
    assert "deleted" in student.types("yes, it does", "kubectl delete pod a", "cd /var")
    assert 'unknown command "advnce"' in student.types("advnce")
    assert "without yours" in student.types("advance  -q '20s'")
    assert re.search(r"a .* Running .*\nYou predicted: yes, it does", student.types("k get pods"))
    assert student.tutor.is_true


def test_a_student_may_type_a_manifest_or_run_volsim_but_no_python(student):
    assert "pod/b created" in student.types(f"k apply -f - <<EOF{pod('b', 'emptyDir: {}')}EOF")
    assert "Kubernetes 1.30: ok" in student.types("volsim run scenario.yaml --kubernetes 1.30")
    assert "runs no Python" in student.types("volsim run scenario.yaml --fix x.py")


def test_a_goal_is_graded_on_the_clusters_state_however_it_came_about(at_goal):
    assert at_goal.types("") == "Not yet. Pod a is Running, not Gone."
    assert at_goal.types("hint") == "Hint: Delete it."
    assert "Not yet" not in at_goal.types("kubectl get pods")
    assert "You have reached the goal." in at_goal.types("kubectl drain node-1", "advance 5s")
    assert "SchedulingDisabled" in at_goal.types("kubectl get nodes")
    assert "pod a went at" in at_goal.types("", "")
    assert (at_goal.tutor.pause.kind, at_goal.tutor.is_true) == ("end", True)


def test_a_goal_is_not_reached_late_or_by_harm(at_goal):
    assert "the limit is 60s" in at_goal.types("advance 2m", "kubectl delete pod a --wait")
    at_goal.types("reset")
    assert "this ends unsafe" in at_goal.types("detach: {volume: pv-1}", "k delete pod a --wait")
    assert 'pod "a" deleted' in at_goal.types("answer")
    assert (at_goal.tutor.pause.kind, at_goal.tutor.is_true) == ("look", True)


def test_a_lesson_can_be_taken_up_again_at_any_pause(folder, student):
    while student.tutor.pause.kind != "end":
        with closing(Runner(main, data_files(folder), 80)) as runner:
            again = Student(folder, runner)
            again.tutor.resume(student.tutor.position)
            assert again.tutor.prompt == student.tutor.prompt
        student.tutor.go_on()


def test_at_a_terminal_the_student_types(folder):
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
    command = [sys.executable, "-m", "volsim", "learn", folder]
    process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment)

    def press(keys):
        """Returns all that is shown until the next prompt."""
        os.write(ours, keys.encode())
        seen = b""
        while AT_PROMPT not in seen:
            assert select.select([ours], [], [], 60)[0], seen
            seen += os.read(ours, 4096)
        return seen.decode(errors="replace")

    try:
        assert "Running" not in press("")
        press("it does\r")
        press("adv\t-q 20s\r")
        assert re.search("Running.*You predicted: it does", press("\r"), re.S)
        assert "Make it go." in press("\r")
        assert "You have reached the goal." in press("kubectl delete pod a --wait\r")
        os.write(ours, b"\x04")
        assert process.wait(60) == 0
    finally:
        process.kill()
        os.close(ours)
        os.close(theirs)
