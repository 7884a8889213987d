"""Takes a student through a lesson, one pause after another. The terminal and the site show it.

At each pause the student has a live shell. The lesson's text tells of one particular history, so
whatever the student has changed is undone before the lesson's next command.
"""

import shlex
from collections.abc import Callable
from typing import Literal, NamedTuple

from volsim._errors import InputError
from volsim._learn.excerpt import Written, excerpt
from volsim._learn.goals import lacking
from volsim._learn.lesson import Command, Lesson, Prose, Transcript
from volsim._learn.runner import Runner
from volsim._learn.vetting import vet, vet_command, words_of
from volsim._shell.commands import COMMANDS
from volsim._shell.completion import completions
from volsim._shell.filters import FILTERS
from volsim._shell.interpreter import ALIASES
from volsim._shell.session import State
from volsim._shell.shell import Login, Shell
from volsim._shell.syntax import pipelines

GOAL_WORDS = ("hint", "answer", "reset")
Kind = Literal["prose", "command", "output", "note", "error", "right", "picture", "untrue"]


class Event(NamedTuple):
    """Something to show. Prose is Markdown, and a picture's text is the path of an SVG file."""

    kind: Kind
    text: str
    prompt: str = ""  # of a command


class Pause(NamedTuple):
    """Where a lesson waits: for a prediction, for its next command, for a goal, or to go on."""

    kind: Literal["predict", "command", "goal", "look", "end"]
    commands: tuple[Command, ...] = ()  # what the lesson runs to get past it
    transcript: Transcript | None = None


class Snapshot(NamedTuple):
    """A shell as it was at some moment."""

    shell: Shell
    states: list[State]
    logins: list[Login]

    @classmethod
    def of(cls, shell: Shell) -> "Snapshot":
        return cls(shell, list(shell.session.states), shell.logins)

    def restore(self) -> None:
        if self.shell.session.states != self.states:
            self.shell.session.restore(self.states)
        self.shell.logins = self.logins


class Tutor:
    def __init__(
        self,
        lesson: Lesson,
        runner: Runner,
        show: Callable[[Event], None],
        was_stopped: Callable[[], bool] = lambda: False,
    ) -> None:
        """`was_stopped` says whether the student has cut the last command's search short."""
        vet(lesson, runner.volsim)
        self.lesson, self._runner = lesson, runner
        self._show, self._was_stopped = show, was_stopped
        self._script = _script_of(lesson)
        self.position = 0  # in the script
        self.shell: Shell | None = None  # the one that the student types into
        self.is_true = True  # whether each command has printed what the lesson says
        self._own: Snapshot | None = None  # the shell as the lesson's own commands have left it
        self._prediction = ""
        self._goal_began = 0

    @property
    def pause(self) -> Pause:
        pause = self._script[self.position]
        assert isinstance(pause, Pause)
        return pause

    @property
    def share_done(self) -> float:
        return self.position / max(1, len(self._script) - 1)

    @property
    def prompt(self) -> str:
        at_system = self.pause.kind == "command" and self.pause.commands[0].prompt == "$"
        return "$ " if at_system or not self.shell else self.shell.prompt

    def start(self) -> None:
        self._run_to_pause()

    def resume(self, position: int) -> None:
        """Goes to a later pause without showing anything, and without needless searches."""
        if not (0 <= position < len(self._script) and isinstance(self._script[position], Pause)):
            raise InputError("the lesson has no such pause")
        commands = [command for each in self._script[:position] for command in _commands_in(each)]
        for command in commands:
            if command.prompt != "$" or _opens_shell(command) or "--save" in command.text:
                self._perform(command)
        self._runner.new_files()
        self.position = position
        self._run_to_pause()

    def go_on(self) -> None:
        """Gets past the pause by doing what the lesson does there."""
        pause = self.pause
        for command in pause.commands:
            if not self._demonstrate(command):
                return
        if pause.kind == "goal" and (missing := self._lacking()):
            self._untrue(pause.commands[0], f"this answer does not reach the goal: {missing}")
        self._next()

    def enter(self, text: str) -> None:
        """Takes what the student has typed at the pause. A here-document has further lines."""
        text, pause = text.strip(), self.pause
        if pause.kind == "goal":
            self._try_goal(text, pause)
        elif not text or (pause.kind == "command" and _is_same(text, pause.commands[0].text)):
            self.go_on()
        elif pause.kind == "predict" and not _is_command(text):
            self._prediction = text
            self._next()
        elif pause.kind in ("predict", "look") and self._is_next_command(text):
            self._next()
            self.enter(text)
        else:
            self._run_typed(text)

    def completions(self, text: str) -> list[str]:
        pause = self.pause
        if pause.kind == "command" and not text.strip():
            return [pause.commands[0].text]
        words = GOAL_WORDS if pause.kind == "goal" else ()
        offered = [word for word in words if word.startswith(text)]
        return offered + (completions(self.shell, text) if self.shell else [])

    # The lesson's own commands

    def _next(self) -> None:
        self.position = min(self.position + 1, len(self._script) - 1)
        self._run_to_pause()

    def _run_to_pause(self) -> None:
        while not isinstance(part := self._script[self.position], Pause):
            if isinstance(part, Prose):
                self._show(Event("prose", part.markdown))
            else:
                self._demonstrate(part)
            self.position += 1
        if part.kind == "goal":
            self._return_to_lesson()
            self._goal_began = self.shell.run.now if self.shell else 0
        elif part.kind in ("look", "end") and self._prediction:
            self._show(Event("note", f"You predicted: {self._prediction}"))
            self._prediction = ""

    def _is_next_command(self, text: str) -> bool:
        following = self._script[self.position + 1]
        return isinstance(following, Pause) and any(
            _is_same(text, command.text) for command in following.commands[:1]
        )

    def _return_to_lesson(self) -> None:
        if not (own := self._own):
            return
        if self.shell is not own.shell or own.shell.session.state.steps != own.states[-1].steps:
            self._show(Event("note", "The lesson goes on from its own commands, without yours."))
        own.restore()
        self.shell = own.shell

    def _demonstrate(self, command: Command) -> bool:
        """Runs a command of the lesson, and shows its output. Returns whether it ran to its end."""
        prompt = "$"
        if command.prompt != "$":
            self._return_to_lesson()
            prompt = self.shell.prompt.rstrip() if self.shell else prompt
        self._show(Event("command", command.text, prompt))
        output = self._perform(command)
        if self._was_stopped():
            self._show(Event("note", "Stopped. The lesson needs this command to run to its end."))
            return False
        shown = excerpt(command.written, output, self.lesson.stated_columns)
        self._show_output(shown.lines)
        self._show_new_files(by_student=False)
        if command.prompt not in (prompt, prompt.partition("] ")[2]):
            self._not_printed(command, Written(command.line, command.prompt))
        if shown.missing:
            self._not_printed(command, shown.missing)
        return True

    def _perform(self, command: Command) -> str:
        """Runs a command of the lesson, and returns all that it printed."""
        arguments = words_of(command)[1:] if command.prompt == "$" else []
        try:
            if command.prompt == "$" and not _opens_shell(command):
                return self._runner.run(arguments).output
            if command.prompt == "$":
                self.shell = self._runner.open_shell(arguments[1:])
                lines, error = list[str](), ""
            elif self.shell and not self.shell.over:
                lines, error = self._runner.execute(self.shell, command.text)
            else:
                raise InputError("the shell has ended before this")
        except InputError as problem:
            command.fail(str(problem))
        if error:
            command.fail(error)
        self._own = Snapshot.of(self.shell)
        return "\n".join(lines)

    def _not_printed(self, command: Command, missing: Written) -> None:
        text = f"the lesson expects what was not printed: {missing.text.strip()}"
        self._untrue(command, text, missing.line)

    def _untrue(self, command: Command, text: str, line: int = 0) -> None:
        self.is_true = False
        self._show(Event("untrue", f"{command.file}:{line or command.line}: {text}"))

    # The student's commands

    def _run_typed(self, text: str) -> None:
        self._show(Event("command", text, self.prompt.rstrip()))
        try:
            if text.split()[0] == "volsim":
                self._run_typed_volsim(text)
            else:
                self._run_typed_in_shell(text)
        except InputError as error:
            self._show(Event("error", str(error)))
        self._show_new_files(by_student=True)

    def _run_typed_volsim(self, text: str) -> None:
        command = Command("", 0, "$", text)
        vet_command(command, self._runner.volsim)
        if _opens_shell(command):
            self.shell = self._runner.open_shell(words_of(command)[2:])
        else:
            self._show_output(self._runner.run(words_of(command)[1:]).output.splitlines())

    def _run_typed_in_shell(self, text: str) -> None:
        if not self.shell:
            self.shell = self._runner.open_shell(["scenario.yaml"])
            self._show(Event("note", "This is a new cluster from scenario.yaml, at time 0."))
        lines, error = self._runner.execute(self.shell, text)
        self._show_output(lines)
        if self.shell.over:
            self.shell.over = False
            self._show(Event("note", "The lesson's shell stays open until the lesson ends."))
        if error:
            raise InputError(error)

    def _show_output(self, lines: list[str]) -> None:
        if lines:
            self._show(Event("output", "\n".join(lines)))

    def _show_new_files(self, by_student: bool) -> None:
        for path in self._runner.new_files():
            if path.suffix == ".svg":
                self._show(Event("picture", str(path)))
            elif by_student:
                self._show(Event("note", f"{path} is removed when the lesson ends."))

    # Goals

    def _try_goal(self, text: str, pause: Pause) -> None:
        assert pause.transcript and pause.transcript.goal and self._own
        if text == "answer":
            self.go_on()
        elif text == "hint":
            self._show(Event("note", f"Hint: {pause.transcript.goal.hint or 'there is none.'}"))
        elif text == "reset":
            self._own.restore()
            self.shell = self._own.shell
            self._show(Event("note", "The cluster is again as it was when the task began."))
        else:
            before = self.shell and self.shell.run
            if text:
                self._run_typed(text)
            if not text or (self.shell and self.shell.run) is not before:
                self._judge(pause)

    def _judge(self, pause: Pause) -> None:
        assert self._own and self.shell
        if self.shell is not self._own.shell:
            self._show(Event("note", "This is another cluster. `reset` goes back to the task's."))
        elif missing := self._lacking():
            self._show(Event("note", f"Not yet. {missing}"))
        else:
            self._show(Event("right", "You have reached the goal."))
            students = Snapshot.of(self.shell)
            self._own.restore()
            for command in pause.commands:
                self._perform(command)
            students.restore()
            self._next()

    def _lacking(self) -> str:
        transcript = self.pause.transcript
        assert transcript and transcript.goal and self.shell
        return lacking(transcript.goal.conditions, self.shell, self._goal_began)


def _script_of(lesson: Lesson) -> list[Prose | Command | Pause]:
    """Lists what is shown, what runs by itself, and where the lesson waits."""
    script: list[Prose | Command | Pause] = []
    for part in lesson.parts:
        if isinstance(part, Prose):
            script.append(part)
            continue
        commands = list(part.commands)
        while commands and _opens_shell(commands[0]):
            script.append(commands.pop(0))
        if part.goal:
            script.append(Pause("goal", tuple(commands), part))
        else:
            script += [Pause("predict")] if part.predicted else []
            script += [c if _opens_shell(c) else Pause("command", (c,)) for c in commands]
        if commands and part is not lesson.parts[-1]:
            script.append(Pause("look"))
    return [*script, Pause("end")]


def _commands_in(part: Prose | Command | Pause) -> tuple[Command, ...]:
    if isinstance(part, Pause):
        return part.commands
    return (part,) if isinstance(part, Command) else ()


def _opens_shell(command: Command) -> bool:
    return command.prompt == "$" and shlex.split(command.text)[1:2] == ["shell"]


def _is_command(text: str) -> bool:
    first = text.split()[0]
    return first in ("volsim", "sudo", *COMMANDS, *FILTERS) or first in ALIASES


def _is_same(typed: str, wanted: str) -> bool:
    """Compares two lines by their words, so that spacing, quotes and `k` do not count."""

    def words(line: str) -> list[object]:
        return [
            (each.target, [[ALIASES.get(word, word) for word in part] for part in each.commands])
            for each in pipelines(line)
        ]

    try:
        return typed == wanted or words(typed) == words(wanted)
    except InputError:
        return False
