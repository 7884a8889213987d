"""The shipped lessons say what their commands print, and their exercises tell right from wrong."""

import re
import textwrap
from pathlib import Path

import pytest

from tests.helpers import CASES, ROOT, volsim
from volsim._learn.folders import shipped
from volsim._learn.lesson import Transcript, read_lesson

LESSONS = range(9)
SEARCHES_LONG = 6
QUICK_OR_MARKED = [
    pytest.param(n, marks=[pytest.mark.site] if n == SEARCHES_LONG else []) for n in LESSONS
]
PLACE = "    - note: your steps go here\n"
BLANKS = {
    3: '        type: ""\n',
    6: "        super().unmount_device(volume)\n",
    7: "  accessModes: [ReadWriteMany]\n  resources: {requests: {storage: 10Gi}}\n",
    8: "    type: RollingUpdate\n",
}
TAINT = "- taint: {node: node-1, key: node.kubernetes.io/out-of-service, effect: NoExecute}"


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def teachers_answer(number):
    page = (ROOT / "docs/workshop.md").read_text()
    return re.search(rf"^### {number}\. .*?^```\w+\n(.*?)^```", page, re.S | re.M)[1]


def started(number):
    """Starts the exercise, and returns the file that the command says to edit."""
    outcome = volsim("learn", number, "--start")
    assert outcome.exit_code == 0
    return Path(outcome.stderr.split()[-1])


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new, 1))


def answered(number, answer):
    file, blank = started(number), BLANKS.get(number, PLACE)
    indent = " " * (len(blank) - len(blank.lstrip()))
    edit(file, blank, textwrap.indent(answer.strip() + "\n", indent))
    return file


def test_they_are_listed_and_go_by_number_name_or_folder():
    listed = volsim("learn").stdout.splitlines()
    assert [line.split()[0] for line in listed[:9]] == list("012345678")
    names = "3", "03", "subpath", "03-subpath", ROOT / "lessons/03-subpath"
    for name in names:
        assert "my-subpath" in volsim("learn", name, "--start").stderr


@pytest.mark.parametrize("number", QUICK_OR_MARKED)
def test_every_command_prints_what_its_lesson_says(number):
    outcome = volsim("learn", number)
    assert outcome.exit_code == 0, outcome.output
    assert list(Path().iterdir()) == []
    parts = read_lesson(shipped()[number]).parts
    transcripts = [each for each in parts if isinstance(each, Transcript)]
    assert sum(each.predicted or bool(each.goal) for each in transcripts) >= 2
    for command in (command for each in transcripts for command in each.commands):
        assert f"{command.prompt} {command.text}\n" in outcome.stdout
    assert [line for line in outcome.stdout.splitlines() if len(line) > 80] == []


@pytest.mark.parametrize(
    "number", [pytest.param(n, marks=pytest.mark.site) if n == 6 else n for n in LESSONS]
)
def test_the_teachers_answer_is_right(number):
    outcome = volsim("learn", number, "--check", answered(number, teachers_answer(number)))
    assert (outcome.exit_code, outcome.stdout.split()[0]) == (0, "Right."), outcome.output
    assert (f"Next: volsim learn {number + 1}" in outcome.stdout) == (number < 8)


@pytest.mark.parametrize("number", LESSONS)
def test_the_start_is_wrong_and_so_is_an_idle_edit(number):
    outcome = volsim("learn", number, "--check", file := started(number))
    assert outcome.exit_code == 1
    assert "is as it started" in outcome.stdout
    assert "Hint: " in outcome.stdout
    if number != 6:  # which takes a whole check; a teacher's own lesson has that case
        edit(file, "  steps:\n", "  steps:\n    - note: idle\n")
        outcome = volsim("learn", number, "--check", file)
        assert (outcome.exit_code, "The run ends" in outcome.stdout) == (1, True)


@pytest.mark.parametrize(
    ("number", "answer", "reason"),
    [
        (0, "- stop: attacher", "attached to no node"),
        (
            1,
            "- inject: {call: NodeUnpublishVolume, code: Internal}",
            "pod web is stuck Terminating",
        ),
        (1, "- inject: {call: ControllerUnpublishVolume, code: Internal}", "mounts of pv-1 is 0"),
        (1, "- stop: driver/node-1", "a `stop` step may not be added"),
        (2, "- close: scanner\n- close: logger", 'process "bash"'),
        (2, "- close: scanner\n- close: bash\n- close: backup", "3 steps are too many"),
        (2, "- delete: {object: pod/web, force: true}", "a `delete` step may not be added"),
        (3, "type: Directory", "/data/app does not exist on the node"),
        (4, TAINT, "detached from node-1 under a live filesystem"),
        (4, "- stop: node/node-1\n- delete: {object: pod/db-0, force: true}", "timed out"),
        (4, "- start: network/node-1", "a `start` step may not be added"),
        (5, "- restart: kubelet/node-1", "The run ends ok, and the goal is unsafe"),
        (5, "- detach: {volume: pv-1, node: node-1}", "a `detach` step may not be added"),
        (6, "pass", "even the typical run shows"),
        (7, BLANKS[7].replace("10Gi", "5Gi").replace("\n  ", "\n"), "is not bound"),
        (8, "type: RollingUpdate\nrollingUpdate: {maxSurge: 2}", "RollingUpdate, unlike Recreate"),
    ],
)
def test_a_wrong_answer_is_told_why(number, answer, reason):
    outcome = volsim("learn", number, "--check", answered(number, answer))
    assert outcome.exit_code == 1
    assert reason in outcome.stdout


@pytest.mark.parametrize(
    ("number", "old", "new", "reason"),
    [
        (1, "verdict: leak", "verdict: ok", ":15: spec.expect.verdict of scenario must stay"),
        (1, "    - sleep: 1m\n", "", "`sleep: 1m` was changed"),
        (2, "    - delete: pod/web\n", "", "`delete: pod/web` was changed, moved or removed"),
        (
            2,
            "    - delete: pod/web\n",
            "    - close: bash\n    - delete: pod/web\n",
            "only at `note",
        ),
        (3, ", subPath: logs", "", "volumeMounts[0].subPath of pod/web must stay"),
        (3, "path: /data/app", "path: /data", "hostPath.path of pod/web must stay"),
        (3, "  steps:\n", "  steps:\n    - mkdir: {node: node-1, path: /data/app}\n", "no step"),
        (4, "stop: network/node-1", "stop: node/node-1", "`stop: network/node-1` was changed"),
        (4, "kind: StatefulSet", "kind: Deployment", "statefulset/db is missing"),
        (5, '"1.34"', '"1.17"', "spec.kubernetes of scenario must stay"),
    ],
)
def test_changing_the_question_is_no_answer(number, old, new, reason):
    edit(file := started(number), old, new)
    outcome = volsim("learn", number, "--check", file)
    assert outcome.exit_code == 1
    assert "That changes the question" in outcome.stdout
    assert reason in outcome.stdout


def test_an_answer_that_is_safe_only_by_luck_is_wrong():
    outcome = volsim("learn", 4, "--check", CASES / "teaching/lesson-4-taint-first.yaml")
    assert outcome.exit_code == 1
    assert "unsafe if 30s pass between `taint` and `stop`" in outcome.stdout
    assert "detached from node-1 under a live filesystem" in outcome.stdout


def test_the_usual_mistake_in_the_fix_is_named():
    outcome = volsim("learn", 6, "--check", CASES / "teaching/lesson_6_equals_mounted.py")
    assert outcome.exit_code == 1
    assert "An uncertain device may be mounted" in outcome.stdout


def test_no_exercise_names_its_answer():
    assert not re.search("Unstage|UnmountDevice", started(1).read_text())


@pytest.mark.site
def test_a_step_can_be_pasted_from_the_screen():
    (line,) = re.findall(r"^.*inject: .*$", volsim("learn", 1).stdout, re.M)
    edit(file := started(1), PLACE, line.replace("METHOD", "NodeUnstageVolume") + "\n")
    assert volsim("learn", 1, "--check", file).exit_code == 0


def test_a_step_that_is_none_is_bad_input():
    outcome = volsim("learn", 5, "--check", answered(5, "- restart kubelet"))
    assert outcome.exit_code == 2
    assert "exercise.yaml:13: spec.steps[3]: a step is a mapping with one key" in outcome.stderr


def test_the_start_overwrites_nothing():
    (file := started(1)).write_text("mine")
    outcome = volsim("learn", 1, "--start")
    assert (outcome.exit_code, file.read_text()) == (2, "mine")
    assert "exists already" in outcome.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("9", "`volsim learn` lists the lessons"),
        ("subpaths", 'did you mean "subpath"'),
        ("my-life", "has no README.md"),
        ("--start", "say which lesson"),
        ("1 --start --check x.yaml", "either --start or --check"),
        ("1 --check x.yaml", "x.yaml: no such file"),
        ("1 --check my-life", "give my-life/exercise.yaml"),
        ("6 --check my-life/exercise.yaml", "answer is a fix"),
        ("1 --check my-life/exercise.yaml", "exercise.yaml:10: spec.steps[0].inject.call: unknown"),
    ],
)
def test_bad_input(arguments, message):
    answered(1, "- inject: {call: Unstage}")
    outcome = volsim("learn", *arguments.split())
    assert outcome.exit_code == 2
    assert message in outcome.stderr
