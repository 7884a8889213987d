"""A teacher's own lesson: its format, its errors, and all that it may not do."""

import os
import re
from pathlib import Path

import click
import pytest

from tests.helpers import CASES, ROOT, RUNNING, header, pod, volsim
from volsim._learn.excerpt import Written, excerpt
from volsim._learn.vetting import WRITING
from volsim._shell.commands import COMMANDS

SCENARIO = header(
    "inject: {call: NodeUnpublishVolume, code: Internal}",
    RUNNING,
    "delete: pod/a",
    "note: your steps go here",
    spec='kubernetes: "1.34"',
).replace("name: test", "name: slow")


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("own").mkdir()
    Path("own/scenario.yaml").write_text(SCENARIO + pod())


def learn(text, *arguments):
    Path("own/README.md").write_bytes(text if isinstance(text, bytes) else text.encode())
    return volsim("learn", "own", *arguments)


def transcript(*lines):
    """Returns a lesson whose first command is on line 4."""
    return "# Title\n\n```console\n" + "\n".join(lines) + "\n```\n"


def exercise(rules):
    """Returns a lesson whose first rule is on line 4."""
    return f"# Title\n\n<!-- exercise\n{rules}\n-->\n"


@pytest.mark.site
def test_the_example_in_the_docs():
    page = (ROOT / "docs/workshop.md").read_text()
    text = re.search(r"^````markdown\n(.*?)^````", page, re.S | re.M)[1]
    outcome = learn(text.replace("\n", "\r\n"))
    assert outcome.exit_code == 0, outcome.output
    assert "slow on Kubernetes 1.34: stuck\n...\n" in outcome.stdout
    assert re.search(r"node-1\$ kubectl get pods\nNAME .*\na ", outcome.stdout)
    assert "Which call" not in outcome.stdout
    assert outcome.stdout.endswith("Check: volsim learn own --check my-own/scenario.yaml\n")
    assert learn(text, "--start").exit_code == 0
    answer = Path("my-own/scenario.yaml")
    start = answer.read_text()
    for call, status in ("NodeStageVolume", 1), ("NodeUnpublishVolume", 0):
        answer.write_text(start.replace("note: your steps go here", f"heal: {call}"))
        outcome = learn(text, "--check", answer)
        assert (outcome.exit_code, "Hint: Which call fails?" in outcome.stdout) == (status, status)


def test_a_lesson_in_the_released_format_runs_and_is_graded():
    lesson = CASES / "teaching/released-lesson"
    assert volsim("learn", lesson).exit_code == 0
    text = (lesson / "exercise.yaml").read_text()
    Path("x.yaml").write_text(
        text.replace("note: your steps go here", "close: scanner\n    - close: bash")
    )
    assert volsim("learn", lesson, "--check", "x.yaml").exit_code == 0


def test_a_goal_that_its_own_answer_misses_is_reported():
    goal = "<!-- goal\nwant: [{pod: a, status: Gone}]\n-->\n\n```console"
    outcome = learn(
        transcript("$ volsim shell scenario.yaml", "node-1$ step").replace("```console", goal)
    )
    assert outcome.exit_code == 1
    assert "this answer does not reach the goal: Pod a is" in outcome.stdout


def test_a_fix_is_judged_on_the_lessons_scenario_whatever_it_says_itself():
    Path("own/scenario.yaml").write_text(
        (ROOT / "experiments/overlay-subpath/scenario.yaml").read_text()
    )
    Path("own/fix.py").write_text("raise SystemExit('from the lesson')")
    text = exercise("fix: CleanupMountPoint\nruns: 1")
    assert learn(text, "--start").exit_code == 0
    answer = Path("my-own/fix.py")
    assert "class Fix(Mounter)" in answer.read_text()
    answer.write_text(answer.read_text().replace('"1.17"', '"1.34"').replace("scenario.yaml", "x"))
    outcome = learn(text, "--check", answer)
    assert outcome.exit_code == 1
    assert "does-not-fix: pods-terminate/overlay-device-number stayed" in outcome.stdout


def test_a_line_that_is_not_printed_is_reported_with_the_whole_output():
    outcome = learn(transcript("$ volsim run scenario.yaml", "slow on Kubernetes 1.34: ok", "..."))
    assert outcome.exit_code == 1
    assert "pod a is stuck Terminating" in outcome.stdout
    assert "own/README.md:5: the lesson expects what was not printed" in outcome.stdout


def test_a_pasted_session_goes_on_from_block_to_block_and_its_times_are_checked():
    first = transcript("$ volsim shell scenario.yaml", "[0s] node-1$ advance -q 5s")
    for time, status in ("5s", 0), ("6s", 1):
        outcome = learn(f"{first}\n```console\n[{time}] node-1$ history\n```\n")
        assert outcome.exit_code == status
        assert re.search(r"\[5s\] node-1\$ history\n +1  advance -q 5s\n", outcome.stdout)


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("", "a  1|b 2|c 3"),
        ("b 2", "a  1|b 2|c 3"),
        ("a 1|...", "a  1|..."),
        ("...|b ...|...", "...|b ...|..."),
        ("...|... 2", "...|... 2|c 3"),
        ("b 2|a 1", None),
        ("b", None),
        ("b 2...2", None),
        ("b ....", None),
    ],
)
def test_excerpts(written, shown):
    found = excerpt([Written(1, each) for each in written.split("|")], "a  1\nb 2\nc 3\n")
    assert (None if found.missing else "|".join(found.lines)) == shown


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", ":1: a lesson starts with its title"),
        (b"# Title\n\n\xff", ":3: not text in UTF-8"),
        ("# Title\n\n```console\n$ volsim list\n", ":3: this block is never closed"),
        ("# Title\n\n- ```console\n  $ volsim list\n  ```", ":3: this may not be inside a list"),
        (transcript("volsim list"), ":4: expected a command"),
        (transcript("$ volsim list", "node-1$ step"), ":5: `node-1$` must follow `$ volsim shell`"),
        (transcript("$ volsim run 'scenario.yaml"), ":4: no closing quotation"),
        (transcript("$ volsim"), ":4: a lesson cannot run `volsim `"),
        (transcript("$ volsim run"), ":4: Missing argument"),
        (transcript("$ volsim run scenario.yaml --lag"), ":4: No such option"),
        (transcript("$ volsim run other.yaml"), ":4: other.yaml: no such file"),
        (transcript("$ volsim shell scenario.yaml", "node-1$ stpe"), ":5: "),
        ("# Title\n\n<!-- exercise\nadd: [heal]", ":3: this comment is never closed"),
        (exercise(""), ":3: an exercise has either `fix`, or `add` or `change`"),
        (exercise("add: [heal]\nwant: [{node: x}]"), ":5: want[0]: a condition has one of"),
        (exercise("add: [heal]\nwant: [{pod: a}]"), ":5: want[0].status: this is required"),
        (exercise("fix: Unmount\nmustNotBreak: {../x.yaml: y}"), ":5: mustNotBreak"),
        ("# Title\n\n<!-- goal\nwant: [{verdict: ok}]\n-->", ":4: a goal needs a `console` block"),
        ("# Title\n\n<!-- lesson columns: 8 -->", ":3: columns: must be between"),
        (exercise("add: [heal"), ":4: not valid YAML"),
        (exercise("add: [heal]\nhnit: x"), ':5: unknown field "hnit"; did you mean "hint"?'),
        (exercise("add: [parallel]"), ':4: add[0]: unknown step "parallel"'),
        (exercise("change: {pod/b: [spec]}"), ':4: change.pod/b: unknown document "pod/b"'),
        (exercise("fix: Unmunt"), ":4: fix: Unmunt: no method of that name"),
        (exercise("add: [heal]") + "\n<!-- exercise\n-->", ":7: a lesson has only one exercise"),
    ],
)
def test_a_malformed_lesson_names_its_file_and_line(text, message):
    outcome = learn(text)
    assert outcome.exit_code == 2
    assert f"own/README.md{message}" in outcome.stderr


def test_steps_need_a_place_and_a_check_needs_an_exercise():
    Path("own/scenario.yaml").write_text(pod())
    assert "needs one step `note: your steps go here`" in learn(exercise("add: [heal]")).stderr
    assert "has no exercise" in learn("# Title", "--start").stderr


@pytest.mark.parametrize(
    "line",
    [
        "$ touch HERE/made",
        "$ volsim list > HERE/made",
        "$ volsim list ; touch HERE/made",
        "$ volsim learn HERE/own --start",
        "$ volsim new fix Unmount -o HERE/made.py",
        "$ volsim run scenario.yaml --fix code.py",
        "$ volsim run scenario.yaml --fix=HERE/own/code.py",
        "$ volsim run scenario.yaml --driver HERE/own/code.py",
        "$ volsim check HERE/own/code.py scenario.yaml",
        "$ volsim run HERE/own/scenario.yaml",
        "$ volsim run -",
        "$ volsim run scenario.yaml --plot HERE/made.png",
        "$ volsim run scenario.yaml --plot ../made.svg",
        "$ volsim run scenario.yaml --pytest made.py",
        "$ volsim explore scenario.yaml --runs 1 --save HERE/made.json",
        "$ volsim explore scenario.yaml --runs 1 --save ../made.json",
        "$ volsim explore scenario.yaml --runs 1 --jobs 2",
        "$ volsim check trust-umount --runs 1 --save HERE/made",
        "$ volsim shell scenario.yaml --fix HERE/own/code.py",
        "$ volsim shell scenario.yaml\nnode-1$ save HERE/made.yaml",
        "$ volsim shell scenario.yaml\nnode-1$ 'save' HERE/made.yaml",
        "$ volsim shell scenario.yaml\nnode-1$ ssh node-1 sa''ve HERE/made.yaml",
        "$ volsim shell scenario.yaml\nnode-1$ plot HERE/made.png",
        "$ volsim shell scenario.yaml\nnode-1$ step; plot HERE/made.svg",
        "$ volsim shell scenario.yaml\nnode-1$ sh -c 'save HERE/made.yaml'",
        "$ volsim shell scenario.yaml\nnode-1$ kubectl apply -f HERE/own/scenario.yaml",
    ],
)
def test_a_lesson_runs_no_code_and_stays_in_its_scratch_folder(line, tmp_path):
    Path("own/code.py").write_text(f"open({str(tmp_path / 'made')!r}, 'w')")
    outcome = learn(transcript(line.replace("HERE", str(tmp_path))))
    assert (outcome.exit_code, outcome.stdout) == (2, "")
    assert re.search(r"own/README.md:[45]: ", outcome.stderr)
    assert os.listdir() == ["own"]


def test_lessons_know_each_of_the_shells_commands_that_takes_a_file():
    def takes_a_file(command):
        inner = getattr(command, "commands", {}).values()
        typed = (isinstance(each.type, click.Path | click.File) for each in command.params)
        return any(typed) or any(map(takes_a_file, inner))

    assert {name for name, each in COMMANDS.items() if takes_a_file(each)} == set(WRITING)


def test_a_lessons_text_stays_text():
    text = "# A \x1b[2J\n\nB &#x202e; [bold]C `\x1b]0;` [D](http://x\x07)\n\n```sh\n\x9b\n```\n"
    outcome = learn(text + transcript("$ volsim list", "\x1b[2J"))
    assert not set(outcome.stdout) & set("\x1b\x07\x9b\u202e")
    assert "[bold]C" in outcome.stdout
    assert outcome.stdout.count("\\x1b[2J") == 2
